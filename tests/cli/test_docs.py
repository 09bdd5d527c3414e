"""The README and docs/ show what the program does.

The commands of a page's `console` blocks run in order, on a terminal, in a copy of docs/examples.
In their output `…` stands for any text, and on a line of its own for any lines. A `sh` block is not
run, so it may hold only the kinds of command in NOT_RUN. No other block may hold a command.
`fetch` gets stand-ins on loopback for its services, and VIRTUOSO stands for a server that the test starts.
"""

import functools
import os
import pty
import re
import shlex
import shutil
import subprocess
import tty
from collections import Counter

from providers import Paper, Providers
from remotes import ANONYMOUS, DROP, Mock, start_virtuoso
from serving import Server
from support import PROGRAM, ROOT, SAMPLES, SANITIZER_REPORT, TestCase, run

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# Its examples need the installed library, so test_library.py runs them.
LIBRARY = ROOT / "docs/library.md"
# Its examples need a program that has the format which it adds.
NEW_FORMAT = ROOT / "docs/adding-a-format.md"
SCALE = ROOT / "docs/scale.md"
FENCE = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.M | re.S)
NOT_RUN = re.compile(r"(sudo )?(apt install|cmake|ldconfig)\b|(scripts|bench)/[\w.-]+( |$)")
SHOWN_ADDRESS = "127.0.0.1:8080"
VIRTUOSO = "http://localhost:8890"


def name(page):
    return str(page.relative_to(ROOT))


def blocks(page, *languages):
    found = FENCE.findall(page.read_text("utf-8"))
    return [text for language, text in found if language in languages]


def prose(page):
    return FENCE.sub("", page.read_text("utf-8"))


def steps(block):
    """Each command of a console block, with the output that is shown for it."""
    before, *parts = re.split(r"^\$ ((?:.*\\\n)*.*)\n", block, flags=re.M)
    if before or not parts:
        raise AssertionError(f"a console block must start with a command:\n{block}")
    return zip(parts[::2], parts[1::2])


def commands(block):
    lines = block.replace("\\\n", " ").splitlines()
    return [part.strip() for line in lines for part in line.split("&&") if part.strip()]


def is_shown(output, shown):
    pattern = "".join(
        r"(?:.*\n)*" if line == "…" else ".*".join(map(re.escape, line.split("…"))) + r"\n"
        for line in shown.rstrip("\n").splitlines()
    )
    # A progress line is written over, and blanks at the end of a line cannot be seen.
    lines = [line.rstrip().rpartition("\r")[2] for line in output.rstrip().split("\n")]
    seen = "".join(line.removeprefix("\x1b[K") + "\n" for line in lines) if output.strip() else ""
    return re.fullmatch(pattern, seen) is not None


def on_terminal(command, folder, path):
    """The exit status of a shell command, and all that it shows."""
    screen, terminal = pty.openpty()
    tty.setraw(terminal)
    with subprocess.Popen(
        ["timeout", "120", "bash", "-o", "pipefail", "-c", command],
        cwd=folder,
        env={**os.environ, "PATH": f"{path}:{os.environ['PATH']}", "no_proxy": "*"},
        stdin=subprocess.DEVNULL,
        stdout=terminal,
        stderr=terminal,
    ) as process:
        os.close(terminal)
        output = b""
        try:
            while chunk := os.read(screen, 65536):
                output += chunk
        except OSError:  # how Linux tells that the last writer has gone
            pass
        os.close(screen)
    return process.returncode, output.decode()


@functools.cache
def options(command=None):
    """The options in a command's --help; without a command, those of the program and all commands."""
    text = run(*filter(None, [command]), "--help").stdout
    found = set(re.findall(r"(?<![\w-])--?[a-z][a-z-]*", text)) | {"--help"}
    if command:
        return found
    listed = text.partition("Commands:\n")[2].partition("\n\n")[0]
    return found.union(*map(options, re.findall(r"^  (\w+)", listed, re.M)))


def anchors(page):
    seen = Counter()
    for heading in re.findall(r"^#+ (.*)", prose(page), re.M):
        slug = re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
        yield f"{slug}-{seen[slug]}" if seen[slug] else slug
        seen[slug] += 1


class Examples(TestCase):
    def stand_ins(self):
        host = Providers(self)
        host.papers["crossref"] += [Paper("10.5555/aw.2020.4", "Looms of Lyon"), Paper("10.5555/aw.2023.9", "Dyeing by Gradient Descent", ("Eva Lund",), 2023)]
        host.papers["datacite"].append(Paper("10.48550/arxiv.2202.00002", "Dyeing by gradient descent", ("Eva Lund",), 2022, "arXiv"))
        return host

    def run_page(self, page, program=PROGRAM, virtuoso=None):
        """Without `virtuoso`, the commands that need it are left out."""
        folder = shutil.copytree(ROOT / "docs/examples", self.folder / page.stem)
        shutil.copytree(SAMPLES, folder / "samples")
        scripts = folder / "scripts"
        scripts.mkdir()
        for alias in "run", "bibweave":
            (scripts / alias).symlink_to(program)
        address = None
        for command, shown in (step for block in blocks(page, "console") for step in steps(block)):
            for endpoint in re.findall(r"--(?:endpoint|allow-service)[ =](\S+)", command):
                self.assertTrue(endpoint.startswith((f"{VIRTUOSO}/", f"http://{SHOWN_ADDRESS}/")), command)
            if VIRTUOSO in command:
                self.assertEqual(page, SCALE, "only this page is run with Virtuoso")
                if not virtuoso:
                    continue
                command = command.replace(VIRTUOSO, virtuoso)
            if command.startswith("bibweave serve "):
                words = shlex.split(command)[2:]
                server = Server(PROGRAM, *(folder / w if (folder / w).exists() else w for w in words))
                self.addCleanup(server.stop)
                address = f"127.0.0.1:{server.port}"
                status, output = 0, server.stderr()
            elif "bibweave fetch" in command:
                self.assertNotRegex(command, "[|;&]")
                status, output = on_terminal(shlex.join([*shlex.split(command), *self.stand_ins().options]), folder, scripts)
            else:
                self.assertTrue(address or SHOWN_ADDRESS not in command, "no server was started")
                status, output = on_terminal(command.replace(SHOWN_ADDRESS, address or ""), folder, scripts)
            output = output.replace(address or SHOWN_ADDRESS, SHOWN_ADDRESS)
            report = f"\n$ {command}\n{output}(status {status})\nbut the page shows:\n{shown}"
            self.assertTrue(is_shown(output, shown) and not SANITIZER_REPORT.search(output), report)
            # A command may fail only if the page shows its complaint.
            self.assertTrue(status == 0 or re.search(r"(error|warning): ", shown), report)

    def test_commands_give_what_is_shown(self):
        self.assertTrue(blocks(PAGES[0], "console"))
        for page in PAGES:
            if page not in (LIBRARY, NEW_FORMAT):
                with self.subTest(name(page)):
                    self.run_page(page)

    def test_the_commands_for_virtuoso(self):
        self.run_page(SCALE, virtuoso=start_virtuoso(self.addCleanup))

    def test_the_report_of_an_incomplete_push(self):
        (shown,) = blocks(SCALE, "text")
        # A batch with blank nodes is not sent again when its connection is lost.
        triples = self.write("a.nt", "".join(f'_:b{n} <urn:p> "{n}" .\n' for n in range(61250)))
        mock = Mock(self, (204, {}, ""), (204, {}, ""), DROP)
        self.assertIn(shown, run("push", "--raw", triples, "--endpoint", mock.url, env=ANONYMOUS, status=1).stderr)

    def test_the_table_of_maths(self):
        section = prose(ROOT / "docs/text.md").partition("## Maths")[2].partition("\n## ")[0]
        rows = re.findall(r"^\| (`.*`) \| (.*) \|$", section, re.M)
        self.assertGreater(len(rows), 5)
        for sources, shown in rows:
            entries = (f"@misc{{k{n}, title = {{{source}}}}}\n" for n, source in enumerate(re.findall("`(.*?)`", sources)))
            titles = re.findall(r"^TI  - (.*?)\r?$", run("convert", "-", "--no-merge", "-t", "ris", stdin="".join(entries)).stdout, re.M)
            self.assertEqual(", ".join(titles), re.split(", since |: ", shown.replace("`", ""))[0], sources)

    def test_the_comparison_can_fail(self):
        self.assertTrue(is_shown("a 12 b\nc\nd\n", "a … b\n…\n"))
        for output in "a 12 c\n", "a 1\n2 b\n", "a 12 b\nmore\n", "":
            self.assertFalse(is_shown(output, "a … b\n"), output)
        self.assertFalse(is_shown("a warning\n", ""))

    def test_the_new_format(self):
        """Links the page's file and a table that names it before the build's own objects."""
        (source,) = blocks(NEW_FORMAT, "c")
        table = (ROOT / "src/formats/table.c").read_text("utf-8").replace("#define FORMATS(X)", "#define FORMATS(X) X(BW_REFLIST)")
        flags = subprocess.check_output(["pkg-config", "--cflags", "redland", "jansson"], text=True).split()
        compiler = ["cc", "-Wall", "-Wextra", "-Werror", "-D_GNU_SOURCE", *flags, "-I", ROOT / "src"]
        objects = [PROGRAM.parent / f"CMakeFiles/bibweave.dir/src/cli/{path.name}.o" for path in (ROOT / "src/cli").glob("*.c")]
        needed = re.findall(r"\(NEEDED\).*\[(.*)\]", subprocess.check_output(["readelf", "-d", PROGRAM], text=True))
        libraries = [PROGRAM.parent / "libbibweave_core.a", *(f"-l:{library}" for library in needed)]
        program = self.folder / "bibweave"
        subprocess.run([*compiler, self.write("reflist.c", source), self.write("table.c", table), *objects, *libraries, "-o", program], check=True)
        self.run_page(NEW_FORMAT, program)


class WhatIsNotRun(TestCase):
    def assertOptionsExist(self, text, page):
        words = re.sub(r"'[^']*'", "", text).split()
        has_command = words[0] == "bibweave" and words[1:] and re.fullmatch("[a-z]+", words[1])
        known = options(words[1] if has_command else None)
        used = {word for word in words if re.fullmatch(r"--?[a-z][a-z-]*", word)}
        self.assertEqual(used - known, set(), f"{name(page)}: {text}")

    def test_no_block_escapes(self):
        self.assertIn("library.md", (ROOT / "tests/cli/test_library.py").read_text("utf-8"))
        for page in PAGES:
            self.assertNotRegex(prose(page), r"(?m)```|~~~|^ {4,}(\$|bibweave) ", name(page))
            for language, text in FENCE.findall(page.read_text("utf-8")):
                self.assertIn(language, ("console", "sh", "text", "c", "cmake"), f"{name(page)}: {text}")
                is_diagram = language == "text" and "->" in text
                if language not in ("console", "sh") and not is_diagram:
                    tested = [(NEW_FORMAT, "c"), (SCALE, "text")]
                    self.assertTrue(page == LIBRARY or (page, language) in tested, f"{name(page)} has an untested example: {text}")
                if language not in ("console", "sh"):
                    self.assertNotRegex(text, r"(?m)^\s*(\$|bibweave) ", name(page))
                elif language == "sh" and page != LIBRARY:
                    for command in commands(text):
                        self.assertTrue(NOT_RUN.match(command), f"{name(page)} must run: {command}")

    def test_options_and_scripts_exist(self):
        for page in PAGES:
            quoted = re.findall(r"`([^`]+)`", prose(page))
            for text in quoted + [command for block in blocks(page, "sh") for command in commands(block)]:
                # "bibweave store 1" is the first line of a file.
                if re.match(r"bibweave (?!store 1$)|--[a-z]|-[a-z]( |$)", text):
                    self.assertOptionsExist(text, page)
                elif re.match(r"(scripts|bench|src|tests|\.ci)/", text) and "reflist" not in text:
                    path, *words = text.split()
                    self.assertTrue(any(ROOT.glob(re.sub(r"/[A-Z]+$", "/*", path))), f"{name(page)}: {text}")
                    for option in (word for word in words if word.startswith("--") and path != "scripts/run"):
                        self.assertIn(option, (ROOT / path).read_text("utf-8"), name(page))

    def test_the_manual_names_every_option(self):
        named = {word for page in PAGES for word in re.findall(r"--[a-z][a-z-]*", page.read_text("utf-8"))}
        self.assertEqual({option for option in options() if option.startswith("--")} - named, set())

    def test_the_readme_has_the_packages_of_the_build(self):
        script = 'source scripts/common.sh && echo ${packages[build]}'
        needed = subprocess.check_output(["bash", "-c", script], cwd=ROOT, text=True).split()
        install = next(block for block in blocks(PAGES[0], "sh") if block.startswith("sudo apt install"))
        self.assertEqual(commands(install)[0].split(), ["sudo", "apt", "install", *needed])


class Links(TestCase):
    def targets(self, page):
        links = re.findall(r"\]\(([^)]+)\)", re.sub(r"`[^`]+`", "", prose(page)))
        for link in (link for link in links if "://" not in link):
            path, _, anchor = link.partition("#")
            yield (page.parent / path).resolve() if path else page, anchor

    def test_links_and_anchors_lead_somewhere(self):
        for page in PAGES:
            for target, anchor in self.targets(page):
                self.assertTrue(target.exists(), f"{name(page)}: {target}")
                if anchor:
                    self.assertIn(anchor, list(anchors(target)), name(page))

    def test_the_readme_leads_to_every_page(self):
        self.assertEqual(set(PAGES[1:]) - {target for target, _ in self.targets(PAGES[0])}, set())
