"""The installed library, as docs/library.md shows it. tests/unit/test_library.c tries its calls."""

import json
import re

from installed import InstalledTestCase, call
from support import PROGRAM, ROOT

PAGE = (ROOT / "docs/library.md").read_text("utf-8")
SANITIZERS = {b"__asan_init": "-fsanitize=address,undefined", b"__tsan_init": "-fsanitize=thread"}
FLAGS = " ".join(
    ["-Wall -Wextra -Werror"]
    + [flag for symbol, flag in SANITIZERS.items() if symbol in PROGRAM.read_bytes()]
)
PROMISED = """add_bytes add_path built_in close model open query_bind query_free query_limit
    query_new query_rows query_write search_rows search_write version world write write_file
    write_report""".split()

WITH_A_COMMA = r"""
#include <bibweave.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
static int print(void *context, const bibweave_term *const *terms, size_t count) {
    return fprintf(context, "%s %.1f ", terms[count - 1]->text, 0.5) < 0;
}
int main(void) {
    setlocale(LC_NUMERIC, "comma");
    bibweave_corpus *corpus = bibweave_open(NULL, NULL, NULL);
    printf("%d ", bibweave_add_path(corpus, getenv("WORKS"), NULL));
    bibweave_query *query = bibweave_query_new("SELECT (1.25e0 * 2 = 2.5 AS ?x) {}");
    bibweave_query_rows(corpus, query, print, stdout);
    bibweave_query_free(query);
    bibweave_close(corpus);
    printf("%.1f %s", 0.5, bibweave_version());
}
"""


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGE, re.M | re.S)


class Library(InstalledTestCase):
    def setUp(self):
        super().setUp()
        [self.library] = self.prefix.glob("**/libbibweave.so")
        self.env = {
            "PKG_CONFIG_PATH": str(self.library.parent / "pkgconfig"),
            "LD_LIBRARY_PATH": str(self.library.parent),
        }

    def build(self, source, compiler="cc -std=c99 -pedantic", packages="bibweave"):
        self.write("example.c", source)
        line = blocks("sh")[0].replace("cc", f"{compiler} {FLAGS}", 1).replace("bibweave", packages)
        call("sh", "-c", line, env=self.env, cwd=self.folder)
        return self.folder / "example"

    def assertPrints(self, expected, *command, env=None):
        result = call(*command, env=env)
        self.assertEqual((result.stdout, result.stderr), (expected, ""))

    def test_the_example_with_pkg_config_as_c_and_as_cxx(self):
        for compiler in "cc -std=c99 -pedantic", "c++ -std=c++11 -pedantic":
            self.assertPrints(blocks("text")[0], self.build(blocks("c")[0], compiler), env=self.env)

    def test_the_example_with_cmake(self):
        self.write("example.c", blocks("c")[0])
        self.write("CMakeLists.txt", blocks("cmake")[0])
        build = self.folder / "build"
        settings = f"-DCMAKE_PREFIX_PATH={self.prefix}", f"-DCMAKE_C_FLAGS={FLAGS}"
        call("cmake", "-S", self.folder, "-B", build, *settings)
        call("cmake", "--build", build)
        self.assertPrints(blocks("text")[0], build / "example")

    def test_the_example_of_a_search_and_the_report(self):
        result = call(self.build(blocks("c")[1]), env=self.env)
        self.assertEqual((result.stdout.splitlines(), result.stderr), (blocks("text")[1].splitlines(), ""))

    def test_the_redland_example(self):
        program = self.build(blocks("c")[2], packages="bibweave redland")
        path = self.write("a.bib", "@book{a, title={One}} @book{b, title={Two}}")
        self.assertPrints("One.\nTwo.\n", program, path, env=self.env)

    def test_a_locale_with_a_decimal_comma_changes_no_answer(self):
        rows = "".join(f"<U{code:04X}> \\x{code:02x}\n" for code in range(128))
        charmap = self.write("map", f"<code_set_name> ASCII\nCHARMAP\n{rows}END CHARMAP\n")
        numbers = 'LC_NUMERIC\ndecimal_point ","\nthousands_sep ""\ngrouping -1\nEND LC_NUMERIC\n'
        source = self.write("numbers", numbers)
        # Status 1 is for the categories that are left out.
        define = 'localedef -f "$0" -i "$1" "$2"; [ $? -le 1 ]'
        call("sh", "-c", define, charmap, source, self.folder / "comma")
        version = call(PROGRAM, "--version").stdout.split()[1]
        work = {"type": "journal-article", "score": [1.25] * 100}
        works = [{"DOI": f"10.1000/{n}", "title": [f"Work {n}"], **work} for n in range(3)]
        self.env["WORKS"] = str(self.write("works.json", json.dumps(works)))
        # glibc leaks its copy of LOCPATH.
        env = {**self.env, "LOCPATH": str(self.folder), "ASAN_OPTIONS": "detect_leaks=0"}
        self.assertPrints(f"0 true 0,5 0,5 {version}", self.build(WITH_A_COMMA), env=env)

    def test_it_exports_what_is_promised_and_nothing_else(self):
        promised = {f"bibweave_{name}" for name in PROMISED}
        symbols = call("nm", "-D", "--defined-only", "-j", self.library).stdout.split()
        self.assertEqual(set(symbols) - {"BIBWEAVE_0"}, {f"{name}@@BIBWEAVE_0" for name in promised})
        header = (self.prefix / "include/bibweave.h").read_text()
        self.assertEqual(set(re.findall(r"\b(bibweave_\w+)(?<!_fn)\(", header)), promised)
        self.assertLessEqual(promised, set(re.findall(r"`(\w+)`", PAGE)))

    def test_it_has_a_soname(self):
        dynamic = call("readelf", "-d", self.library).stdout
        self.assertRegex(dynamic, r"SONAME.*\[libbibweave\.so\.0\]")
