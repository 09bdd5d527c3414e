"""Chromium, TeX and Virtuoso are installed and used only by `scripts/test --all`, and in CI."""

import os
import re
import subprocess
import sys

from support import ROOT, TestCase

LARGE = {"chromium", "chromium-driver", "python3-selenium", "texlive-base", "texlive-binaries",
         "virtuoso-opensource-7-bin"}
PROBE = """import unittest
from support import require_all
class Probe(unittest.TestCase):
    def test(self):
        require_all("a loom")
"""


class Scripts(TestCase):
    def setUp(self):
        super().setUp()
        # On this system no package is installed, and installing and building do nothing.
        for name in "dpkg-query", "apt-get", "sudo", "cmake":
            self.stub(name, "exit 0")
        self.write("modules/probe.py", PROBE)

    def stub(self, name, command):
        self.write(f"bin/{name}", f"#!/bin/sh\n{command}\n").chmod(0o755)

    def call(self, *command, **env):
        env = {**os.environ, "CI": "", "PATH": f"{self.folder / 'bin'}:{os.environ['PATH']}",
               "BIBWEAVE_BUILD_DIR": str(self.folder / "build"),
               "PYTHONPATH": str(self.folder / "modules"), **env}
        return subprocess.run(command, cwd=ROOT, env=env, capture_output=True, text=True, timeout=120)

    def installed(self, result):
        packages = set(re.search(r"^Installing (.*)", result.stderr, re.M)[1].split())
        self.assertIn("libcmocka-dev", packages)
        return packages

    def test_without_all_their_tests_are_reported_as_skipped(self):
        result = self.call("scripts/test", "probe")
        self.assertEqual(self.installed(result) & LARGE, set())
        self.assertRegex(result.stdout, r"(?m)^skipped .*needs a loom: run scripts/test --all$")
        self.assertIn("0 passed, 0 failed, 1 skipped", result.stdout)
        self.assertEqual(result.returncode, 0)

    def test_with_all_or_in_ci_their_tests_run(self):
        for result in self.call("scripts/test", "--all", "probe"), self.call("scripts/test", "probe", CI="true"):
            self.assertLessEqual(LARGE, self.installed(result))
            self.assertIn("1 passed, 0 failed, 0 skipped", result.stdout)

    def test_in_ci_a_skip_is_a_failure(self):
        result = self.call(sys.executable, "-B", "tests/cli/runner.py", "probe", CI="true", BIBWEAVE_TEST_ALL="")
        self.assertIn("0 passed, 1 failed, 0 skipped", result.stdout)
        self.assertEqual(result.returncode, 1)

    def test_the_lint_does_not_install_them(self):
        self.stub("cmake", "exit 1")  # which ends the script before the linters
        self.assertEqual(self.installed(self.call("scripts/lint")) & LARGE, set())
