"""What fuzzing brought to light, with the right outcome. Most inputs are in tests/fuzz/inputs."""

from pathlib import Path

from support import TestCase, run

INPUTS = Path(__file__).resolve().parent.parent / "fuzz" / "inputs"
RDF_XML = (
    '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:x="urn:x:">'
    '<rdf:Description rdf:about="urn:s"><x:p>&t;</x:p></rdf:Description></rdf:RDF>'
)


def convert(name, *options, status=None):
    return run("convert", INPUTS / name, *options, status=status)


class XmlProlog(TestCase):
    def assertRefused(self, content):
        result = run("convert", "--raw", "-f", "rdfxml", self.write("in.rdf", content), status=None)
        self.assertNotIn("from another file", result.stdout)
        self.assertIn("refused the file", result.stderr)
        self.assertEqual(result.returncode, 1)

    def assertBroken(self, text):
        result = run("convert", "--raw", "-f", "rdfxml", "-", stdin=text, status=None)
        self.assertNotIn("from another file", result.stdout)
        self.assertIn("[rdf-syntax]", result.stderr)

    def entity(self):
        other = self.write("other.dtd", '<!ENTITY t "from another file">')
        return f'<!ENTITY % e SYSTEM "{other}"> %e;'

    def test_a_false_root_element_hides_no_entity(self):
        for start in (
            "<!DOCTYPE r [ <!--> <x -->",
            "<!DOCTYPE r [ <!---> <x -->",
            "<!DOCTYPE r SYSTEM <!-- [ <!ENTITY a ' --> <x '>",
            '<!DOCTYPE r SYSTEM "[<!--"> <x -->',
        ):
            with self.subTest(start):
                self.assertRefused(f"{start} {self.entity()} ]>{RDF_XML}")

    def test_a_second_encoding_hides_no_entity(self):
        text = f'<?xml version="1.0"?><!DOCTYPE r [ {self.entity()} ]>{RDF_XML}'
        self.assertRefused(text.encode("utf-16-le").decode("ascii").encode("utf-16"))

    def test_a_late_byte_order_mark_hides_no_encoding(self):
        hidden = self.entity().replace("<!", "+ADwAIQ-")
        text = f' \ufeff<?xml version="1.0" encoding="UTF-7"?><!DOCTYPE r [ {hidden} ]>{RDF_XML}'
        self.assertBroken(text)

    def test_a_declaration_without_an_end_sets_no_encoding(self):
        hidden = self.entity().replace("<!", "+ADwAIQ-")
        text = f'<?xml version="1.0" encoding="UTF-7" +AD8APg-<!DOCTYPE r [ {hidden} ]>{RDF_XML}'
        self.assertBroken(text)

    def test_a_doctype_in_a_comment_is_none(self):
        text = f'<!-- <!DOCTYPE x SYSTEM --><!DOCTYPE r SYSTEM "r.dtd" [<!ENTITY t "own">]>{RDF_XML}'
        result = run("convert", "--raw", "-f", "rdfxml", "-t", "ntriples", "-", stdin=text)
        self.assertEqual(result.stdout, '<urn:s> <urn:x:p> "own" .\n')

    def test_a_quote_that_never_closes(self):
        result = convert("dblp/open-quote.xml", "-f", "dblp-xml", status=1)
        self.assertIn("no record could be read", result.stderr)


class Texts(TestCase):
    def test_a_citation_of_biblatex_without_a_key(self):
        entries = "@misc{silt, title={Silt}} @misc{clay, title={Clay}}"
        result = run("convert", "-t", "ris", "--cited", INPUTS / "texts/no-key.aux", stdin=entries)
        self.assertEqual([line for line in result.stdout.splitlines() if line.startswith("TI")], ["TI  - Silt"])
