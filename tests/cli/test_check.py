"""`bibweave check`: what it finds, where, and its exit status."""

import json
import re

from support import TestCase, run

FINDING = re.compile(r"^(.+?):(\d+)(?::\d+)?: warning: (.*) \[([\w-]+)\]$", re.M)


class Check(TestCase):
    def findings(self, *names, stdin=""):
        result = run("check", *names, stdin=stdin, cwd=self.folder)
        self.assertEqual(result.stdout, "")
        found = [(f, int(line), code, text) for f, line, text, code in FINDING.findall(result.stderr)]
        self.assertRegex(result.stderr, rf"bibweave: {len(found)} problems? found\n$")
        return sorted(found)

    def test_missing_fields(self):
        found = self.findings(
            stdin="@article{a, title={One}, year=2001}\n@book{b, title={Two}, publisher={P}, year=2002}"
        )
        self.assertEqual(
            [(line, text) for _, line, _, text in found],
            [
                (1, "the article 'a' has no author"),
                (1, "the article 'a' has no journal"),
                (2, "the book 'b' has no author or editor"),
            ],
        )

    def test_synonyms_and_inherited_fields_count(self):
        text = """@article{a, author={A, B}, title={One}, journaltitle={J}, date={2001-02}}
            @phdthesis{b, author={C, D}, title={Two}, institution={U}, year={in press}}
            @inproceedings{c, author={E, F}, title={Three}, crossref={d}}
            @proceedings{d, title={Four}, year=2004, isbn={978-0-306-40615-7}, issn={0378-5955}}"""
        self.assertEqual(self.findings(stdin=text), [])

    def test_identifiers_and_macros(self):
        text = """@misc{a, doi={none}}
            @misc{b, isbn={978-0-306-40615-8}}
            @misc{c, isbn={0-306-40615-2; 12345}}
            @misc{d, issn={0378-5954 (print)}}
            @misc{e, issn={unknown}}
            @misc{f, orcid-numbers={Doe, J/0000-0002-1825-0097; Roe, R/0000-0002-1825-0098}}
            @misc{g, title=nowhere}
            @misc{h, crossref={b}}"""
        codes = "doi isbn isbn issn issn orcid".split()
        self.assertEqual(
            [(line, code) for _, line, code, _ in self.findings(stdin=text)],
            list(enumerate([f"invalid-{code}" for code in codes] + ["undefined-macro"], 1)),
        )

    def test_a_value_without_digits_is_one_finding(self):
        (finding,) = self.findings(stdin="@misc{a, isbn={none, so far; ask}}")
        self.assertIn("'none, so far; ask' is no valid ISBN", finding[-1])

    def test_orcid_of_an_author(self):
        authors = [{"family": f"N{d}", "ORCID": f"0000-0002-1825-009{d}"} for d in "78"]
        found = self.findings(stdin=json.dumps([{"type": "document", "author": authors}]))
        self.assertEqual(
            [text for *_, text in found],
            ["'0000-0002-1825-0098' is no valid ORCID: its check digit does not fit"],
        )

    def test_each_repeated_key_once(self):
        self.write("a.bib", "@misc{k, title={One}}\n@misc{k, title={Two}}\n@misc{K, title={Three}}")
        self.write("b.bib", "@misc{k, title={One}}")
        self.assertEqual(
            self.findings("a.bib", "b.bib"),
            [
                ("a.bib", 2, "repeated-key", "the key 'k' is already used at a.bib:1"),
                ("a.bib", 3, "repeated-key", "the key 'K' differs only in case from 'k' at a.bib:1"),
                ("b.bib", 1, "repeated-key", "the key 'k' is already used at a.bib:1"),
            ],
        )
        self.assertEqual(run("convert", self.folder / "a.bib").stderr.count("[repeated-key]"), 1)

    def test_one_work_may_have_its_key_in_two_formats(self):
        entry = "@misc{k, title={One Loom}, doi={10.5555/1}}\n"
        item = {"id": "k", "type": "document", "title": "One Loom", "DOI": "10.5555/1"}
        self.write("a.bib", entry)
        self.write("twice.bib", entry * 2)
        self.write("same.json", json.dumps([item]))
        self.write("other.json", json.dumps([item | {"title": "Knots", "DOI": "10.5555/2"}]))
        self.assertEqual(self.findings("a.bib", "same.json"), [])
        self.assertEqual(
            self.findings("a.bib", "other.json"),
            [("other.json", 1, "repeated-key", "the key 'k' is already used at a.bib:1")],
        )
        self.assertEqual(
            self.findings("same.json", "twice.bib"),
            [("twice.bib", 2, "repeated-key", "the key 'k' is already used at twice.bib:1")],
        )

    def test_status(self):
        clean = "@misc{a, title={One}}\n"
        self.assertEqual(run("check", "--strict", "--quiet", stdin=clean).stderr, "")
        run("check", "--strict", stdin="@article{a, title={One}}", status=1)
        run("check", stdin=clean + "@misc{b, title={Cut", status=3)
        run("check", self.folder / "absent.bib", status=1)
