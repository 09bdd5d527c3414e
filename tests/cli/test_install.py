"""What `cmake --install` and the Debian package give."""

import gzip
import os
import pty
import re
import subprocess
import threading

from installed import BUILD, InstalledTestCase, call
from support import ROOT, run

# What is typed before a tab, and what the tab adds.
COMPLETIONS = [
    ("conv", "ert"),
    ("--vers", "ion"),
    ("help pub", "lish"),
    ("--generate z", "sh"),
    ("convert --stre", "am"),
    ("publish --stre", ""),
    ("publish --temp", "lates"),
    ("convert -t turt", "le"),
    ("convert --to=turt", "le"),
    ("convert -f opena", "lex"),
    ("convert -t opena", ""),
    ("convert -t ts", ""),
    ("query -t ts", "v"),
    ("query refs.bib -n papers-p", "er-year"),
    ("query --vocab sch", "ema"),
    ("query --engine ra", "sqal"),
    ("convert --strict ref", "s.bib"),
    ("convert my", r"\ papers.bib"),
    ("convert --rules=ref", "s.bib"),
    ("convert -o ref", "s.bib"),
    ("publish -o s", "ite"),
    ("publish --title ref", ""),
    ("formats ref", ""),
]
# Control-T notes the line, and clears it.
BASH = r"""source "$SHARE/bash-completion/completions/bibweave"
bind -x '"\C-t": printf "%s\n" "$READLINE_LINE" >>lines; READLINE_LINE='
"""
ZSH = r"""fpath=($SHARE/zsh/site-functions $fpath)
autoload -U compinit && compinit -u -D
note() { print -r -- $BUFFER >>lines; BUFFER= }
zle -N note && bindkey -e && bindkey '^T' note
"""


def files_under(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if not path.is_dir()}


class Install(InstalledTestCase):
    def assertWorksAlone(self, program):
        self.write("empty/refs.bib", "@book{a, title={Alone}, author={Ann Lee}, year=2001}")
        here = self.folder / "empty"
        years = call(program, "query", "refs.bib", "-n", "papers-per-year", "-t", "csv", cwd=here)
        self.assertIn("2001,1", years.stdout)
        call(program, "publish", "refs.bib", "--base", "https://example.org/", "-o", "site", cwd=here)
        self.assertIn("Alone", (here / "site/index.html").read_text())
        self.assertNotRegex(call("readelf", "-d", program).stdout, "RUNPATH|RPATH|libbibweave")

    def test_the_program_needs_no_checkout(self):
        self.assertWorksAlone(self.prefix / "bin/bibweave")

    def test_no_file_for_builds_names_the_checkout(self):
        paths = [*self.prefix.rglob("*.pc"), *self.prefix.rglob("*.cmake")]
        self.assertGreater(len(paths), 3)
        for path in paths:
            for folder in ROOT, BUILD, self.prefix.parent:
                self.assertNotIn(f"{folder}/", path.read_text())

    def test_the_man_page_is_clean_and_has_all_of_the_help(self):
        path = self.prefix / "share/man/man1/bibweave.1"
        page = call("groff", "-man", "-ww", "-Tutf8", "-P-cbou", path)
        self.assertEqual(page.stderr, "")
        text = " ".join(page.stdout.split())
        commands = re.findall(r"^  (\w+)  ", run("--help").stdout, re.M)
        self.assertIn("publish", commands)
        for command in commands:
            for line in re.findall(r"^  .*", run("help", command).stdout, re.M):
                self.assertIn(" ".join(line.split()), text)
        for listing in run("formats").stdout.splitlines()[1:], run("query", "--list").stdout.splitlines():
            for line in listing:
                self.assertIn(f" {line.split()[0]} ", text)

    def assertCompletes(self, *shell):
        for name in "refs.bib", "my papers.bib", "site/index.html", "some.bib":
            self.write(name, "")
        env = {"PATH": os.environ["PATH"], "HOME": self.folder, "SHARE": self.prefix / "share", "TERM": "xterm"}
        keyboard, terminal = pty.openpty()
        self.addCleanup(os.close, keyboard)
        streams = dict.fromkeys(["stdin", "stdout", "stderr"], terminal)
        process = subprocess.Popen(["setsid", "-c", *shell], env=env, cwd=self.folder, **streams)
        self.addCleanup(process.kill)
        os.close(terminal)

        def drain():
            try:
                while os.read(keyboard, 4096):
                    pass
            except OSError:  # the shell has gone
                pass

        threading.Thread(target=drain, daemon=True).start()
        keys = "".join(f"bibweave {typed}\t\x14" for typed, _ in COMPLETIONS)
        os.write(keyboard, f"{keys}exit\n".encode())
        process.wait(120)
        self.assertEqual(
            [line.rstrip(" =/") for line in (self.folder / "lines").read_text().splitlines()],
            [f"bibweave {typed}{added}" for typed, added in COMPLETIONS],
        )

    def test_bash_completes(self):
        self.assertCompletes("bash", "--rcfile", self.write(".bashrc", BASH), "-i")

    def test_zsh_completes(self):
        self.write(".zshrc", ZSH)
        self.assertCompletes("zsh", "-d", "-i")

    def test_the_debian_package(self):
        call("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", self.folder, cwd=self.folder)
        [package] = self.folder.glob("bibweave_*.deb")
        depends = call("dpkg-deb", "-f", package, "Depends").stdout
        for name in "libc6", "librdf0", "libraptor2", "librasqal3", "libjansson4", "liblmdb0":
            self.assertIn(name, depends)
        self.assertNotIn("-dev", depends)
        listing = call("dpkg-deb", "-c", package).stdout.splitlines()
        self.assertEqual({line.split()[1] for line in listing}, {"root/root"})
        call("dpkg-deb", "-R", package, self.folder / "tree")
        self.assertIn("ldconfig", (self.folder / "tree/DEBIAN/postinst").read_text())
        usr = self.folder / "tree/usr"
        expected = {
            re.sub(r"bibweave\.1$", r"\g<0>.gz", name).replace("site-functions", "vendor-completions")
            for name in files_under(self.prefix)
        }
        self.assertEqual(files_under(usr), expected)
        self.assertIn("share/doc/bibweave/docs/library.md", expected)
        page = gzip.decompress((usr / "share/man/man1/bibweave.1.gz").read_bytes())
        self.assertEqual(page.decode(), run("--generate", "man").stdout)
        self.assertWorksAlone(usr / "bin/bibweave")
