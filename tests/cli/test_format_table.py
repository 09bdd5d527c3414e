"""The manual's table of formats says what `bibweave formats` says."""

import re

from support import ROOT, TestCase, run


class FormatTable(TestCase):
    def test_the_manual_agrees_with_the_program(self):
        expected = []
        for line in run("formats").stdout.splitlines()[1:]:
            name, read, write, extension, *_ = line.split()
            written = "no" if write == "-" else "yes" if extension == "-" else f"`.{extension}`"
            expected.append((name, "no" if read == "-" else "yes", written))
        table = (ROOT / "docs/formats.md").read_text("utf-8").partition("\n## ")[0]
        self.assertGreater(len(expected), 10)
        self.assertEqual(re.findall(r"^\| `(\S+)` \| (\S+) \| (\S+) \|", table, re.M), expected)
