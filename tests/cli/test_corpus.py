"""A large real bibliography converts whole."""

import gzip
import re

from support import TestCase, data, run

KEY = re.compile(rb"@\w+\{(DBLP:[^,\s]+),")


def keys(lines):
    return [match[1] for match in map(KEY.match, lines) if match]


class Corpus(TestCase):
    def test_every_entry_comes_back(self):
        source, output = data("dblp-bibtex/corpus.bib.gz"), self.folder / "corpus.bib"
        run("convert", source, "--no-merge", "-o", output, timeout=900)
        with gzip.open(source) as before, output.open("rb") as after:
            written = [line for line in after if re.match(rb"@\w+\{", line)]
            self.assertEqual(len(written), 164701)
            self.assertEqual(set(keys(before)) - set(keys(written)), set())
