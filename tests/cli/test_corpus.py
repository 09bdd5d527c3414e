"""A large real bibliography converts whole."""

import gzip
import re

from support import TestCase, corpus, run

ENTRY = re.compile(rb"^@(?!string|preamble|comment)\w+\{([^,\s]*)", re.MULTILINE | re.IGNORECASE)


class Corpus(TestCase):
    def test_every_entry_comes_back(self):
        text, output = corpus(), self.folder / "corpus.bib"
        source = self.write("corpus.bib.gz", gzip.compress(text, compresslevel=1))
        run("convert", source, "--no-merge", "-o", output, timeout=900)
        before, after = ENTRY.findall(text), ENTRY.findall(output.read_bytes())
        self.assertGreater(len(before), 15000)
        self.assertEqual(len(after), len(before))
        self.assertEqual(set(before) - set(after), set())
