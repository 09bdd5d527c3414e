"""Bytes become text as docs/formats.md says, and colour codes go, except from RDF literals."""

import re

from support import TestCase, csl, run

RIS = "TY  - BOOK\nTI  - {}\nER  - \n"
RED = "\x1b[31m"
PLAIN = "\x1b[0m"


class Encodings(TestCase):
    def titles(self, content, *options):
        return [work["title"] for work in csl(self.write("input", content), "--stream", *options)]

    def test_unicode_in_each_form_with_each_line_end(self):
        # Long enough for characters to lie across the ends of chunks.
        titles = [f"Gödel 中 😀 {number}" for number in range(4000)]
        text = "".join(map(RIS.format, titles))
        forms = [(name, "\ufeff") for name in ("utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be")]
        for encoding, mark in forms + [("utf-8", ""), ("utf-16-le", ""), ("utf-16-be", "")]:
            for end in "\n", "\r\n", "\r":
                with self.subTest(encoding=encoding, mark=mark, end=end):
                    self.assertTrue(self.titles((mark + text.replace("\n", end)).encode(encoding)) == titles)

    def test_joined_files_each_have_a_mark(self):
        self.assertEqual(self.titles("\ufeff" + RIS.format("A") + "\ufeff" + RIS.format("B")), ["A", "B"])

    def test_stray_bytes_are_windows_1252_and_the_first_has_a_note(self):
        text = RIS.format("é X Y").encode().replace(b"X Y", b"\x93caf\xe9\x94 \xed\xa0\x80")
        self.assertEqual(self.titles(text), ["é “café” í €"])
        messages = run("convert", self.write("a.ris", text)).stderr
        self.assertEqual(re.findall(r"a\.ris:(\d+:\d+): (\w+): .*\[encoding\]", messages), [("2:9", "note")])

    def test_a_declaration_counts_and_the_option_overrules_it(self):
        bibtex = "% Encoding: ISO8859_2\n@book{a, title={Łódź}}".encode("iso-8859-2")
        xml = '<?xml version="1.0" encoding="KOI8-R"?><dblp><book key="b/a"><title>Мох</title></book></dblp>'
        self.assertEqual(self.titles(bibtex), ["Łódź"])
        self.assertEqual(self.titles(xml.encode("koi8-r")), ["Мох"])
        self.assertEqual(self.titles(bibtex, "--encoding", "latin1"), ["£ód¼"])

    def test_an_unknown_encoding_fails_only_as_an_option(self):
        path = self.write("a.bib", "% Encoding: moss\n@book{a, title={é}}")
        result = run("convert", path, "-t", "ris")
        self.assertIn("TI  - é\n", result.stdout)
        self.assertIn("warning: the encoding 'moss' is unknown", result.stderr)
        self.assertIn("error: the encoding 'fern' is unknown", run("convert", path, "--encoding", "fern", status=1).stderr)

    def test_half_a_surrogate_pair_costs_one_character(self):
        text = RIS.format("中" * 70000 + "\ud83d end") + RIS.format("Next")
        titles = self.titles(text.encode("utf-16", "surrogatepass"))
        self.assertEqual([title[-6:] for title in titles], ["中\ufffd end", "Next"])


class ColourCodes(TestCase):
    def test_they_cost_no_tag(self):
        record = "\x1b[1;32mTY\x1b[0m  - JOUR\n\x1b[01;31m\x1b[KTI  - Moss {}\x1b[m\nER  - \n"
        result = run("convert", self.write("a.ris", "".join(map(record.format, range(9000)))), "-t", "ris")
        self.assertEqual(set(re.findall("TI  - (.*)", result.stdout)), {f"Moss {i}" for i in range(9000)})
        self.assertEqual(result.stderr.count("colour codes"), 1)

    def test_they_leave_the_quoted_values_of_records(self):
        title = f"{RED}Moss{PLAIN}"
        for text in (
            f'@book{{a, title="{title}"}}',
            f'{{"id": "a", "type": "book", "title": "{title}"}}',
            f'<dblp><book key="b/a"><title>{title}</title></book></dblp>',
        ):
            self.assertEqual([work["title"] for work in csl(self.write("input", text))], ["Moss"])

    def test_they_stay_in_rdf_literals(self):
        literal = f"a{RED}b"
        for name, text in (
            ("a.nt", f'<urn:s> <urn:p> "{literal}" .\n'),
            ("a.nq", f'<urn:s> <urn:p> "{literal}" <urn:g> .\n'),
            ("comment.nt", f'# """ and\nAda\'s title\n<urn:s> <urn:p> "{literal}" .\n'),
            ("a.ttl", f"@prefix u: <urn:> .\nu:s u:p '{literal}' .\n"),
            ("long.ttl", f'@prefix u: <urn:> .\nu:s u:p """\n{literal}""" .\n'),
            ("a.jsonld", '{"@id": "urn:s", "urn:p": "a\\u001b[31mb"}'),
        ):
            for options in (), ("--raw",):
                with self.subTest(name, options=options):
                    result = run("convert", self.write(name, text), "-t", "nquads", *options)
                    self.assertIn('a\\u001B[31mb"', result.stdout)
                    self.assertNotIn("colour", result.stderr)

    def test_they_leave_the_rest_of_rdf(self):
        # Enough lines for codes and quotes to lie across the ends of chunks.
        count = 6000
        for line in (
            f'{RED}<urn:s%d> <urn:{RED}p{PLAIN}> "\\"{RED}\'" <urn:g\'#> .{PLAIN} # it\'s\n',
            f'{RED}@prefix{PLAIN} u: <urn:> .\n{RED}u:s%d u:p """\\"{RED}\'"""{PLAIN} .\n',
        ):
            source = self.write("input", "".join(line % number for number in range(count)))
            result = run("convert", "--raw", source, "-t", "ntriples")
            expected = [f'<urn:s{number}> <urn:p> "\\"\\u001B[31m\'" .' for number in range(count)]
            self.assertTrue(result.stdout.splitlines() == expected, result.stdout[:200])
            self.assertEqual(result.stderr.count("[colour-codes]"), 1)
