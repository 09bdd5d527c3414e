"""The limits of tables, YAML, XML records, cited documents, searches and replies."""

import gzip

from capped import run_capped
from support import TestCase
from test_fetch import FetchCase

MEGABYTE = 1 << 20
HEADER, ROW = "Title,DOI,Year", "Moss,10.5555/a,2020"
YAML = "references:\n- id: a\n  type: book\n  title: A\n%s\n- {id: good, type: book, title: Moss}\n"
MODS = ('<modsCollection xmlns="http://www.loc.gov/mods/v3"><mods><titleInfo><title>A</title></titleInfo>%s</mods>'
        "<mods><titleInfo><title>Moss</title></titleInfo></mods></modsCollection>")


def numbered(template, count):
    return "".join(template.format(i, i + 1) for i in range(count))


class LimitCase(TestCase):
    def assertOutcome(self, status, cause, *args):
        """Unless the status is 1, the work called Moss must come out."""
        result = run_capped(*args, "-t", "ris")
        self.assertEqual(result.returncode, status, result.stderr[:500])
        self.assertIn(cause, result.stderr)
        self.assertEqual("TI  - Moss" in result.stdout, status != 1)
        return result

    def assertRead(self, status, cause, content, *options):
        return self.assertOutcome(status, cause, "convert", self.write("in", content), *options)


class Tables(LimitCase):
    def wide(self, count, heading="c{}"):
        return f"{HEADER}{numbered(',' + heading, count - 3)}\n{ROW}{',1' * (count - 3)}\n"

    def test_columns(self):
        self.assertRead(0, "0 skipped", self.wide(1000))
        self.assertRead(1, "limit of 1,000 columns", self.wide(1001))
        self.assertRead(1, "limit of 1,000 columns", self.wide(1001), "-f", "csv")
        self.assertRead(3, "limit of 1,000 columns", self.wide(1001), self.write("b.bib", "@misc{a, title={Moss}}"))

    def test_headings_may_be_whole_questions(self):
        self.assertRead(0, "0 skipped", self.wide(1000, "{} " + "why " * 200))
        self.assertRead(1, "or 1 MB", self.wide(1000, "{} " + "why " * 300))

    def test_a_long_row(self):
        self.assertRead(3, "limit of 64 MB", f"{HEADER}\n{ROW}\n{'x' * 65 * MEGABYTE},,\n")

    def test_remarks_above_the_header(self):
        self.assertRead(0, "0 skipped", "remark\n" * 200 + self.wide(3))
        self.assertRead(1, "no known format", "remark\n" * 201 + self.wide(3))
        self.assertRead(0, "0 skipped", "remark\n" * 201 + self.wide(3), "-f", "csv")

    def test_web_of_science(self):
        self.assertRead(1, "limit of 1000", "PT\tAU\tTI" + "\tZ1" * 998 + "\nJ\tA, B\tMoss" + "\t1" * 998)
        self.assertRead(3, "1,000 tags", "FN Clarivate\nVR 1.0\nPT J\n" + "Z1 a\nZ2 b\n" * 600 + "ER\n\nPT J\nTI Moss\nER\n")

    def test_kept_columns_that_are_written(self):
        header, row = run_capped("convert", self.write("in", self.wide(204)), "-t", "csv").stdout.splitlines()
        headings = header.split(",")
        self.assertEqual(sum(heading[1:].isdigit() for heading in headings), 200)
        self.assertRegex(row.split(",")[headings.index("Other Fields")], r"^c\d+: 1$")


class Records(LimitCase):
    def test_yaml(self):
        forgotten = numbered("- {{id: b{0}, type: book, title: B, x: &n{0} " + "x" * 14 * MEGABYTE + "}}\n", 6)
        for cause, text in (
            ("nested past the limit of 200", "  x: " + "[" * 100000 + "]" * 100000),
            ("aliases are nested past the limit of 200", "  a0: &a0 [x]\n" + numbered("  a{1}: &a{1} [*a{0}]\n", 300)),
            ("aliases add more than the limit of 64 MB", "  a0: &a0 [x]\n" + numbered("  a{1}: &a{1} [*a{0}, *a{0}]\n", 60)),
            ("limit of 16 MB", "  x: " + "x" * 17 * MEGABYTE),
            ("limit of 2,000,000", "  x: [" + "a," * 2100000 + "]"),
            ("limit of the last 64 MB", f"  x: &first a\n{forgotten}- {{id: z, type: book, title: *first}}"),
        ):
            with self.subTest(cause):
                self.assertRead(3, cause, YAML % text)

    def test_xml(self):
        self.assertRead(3, "limit of 256", MODS % ("<a>" * 300 + "</a>" * 300))
        self.assertRead(3, "limit of 10 MB", MODS % f"<abstract>{'x' * 11 * MEGABYTE}</abstract>")
        self.assertRead(3, "2,000,000 elements", MODS % ("<a></a>" * 2100000))

    def test_unknown_elements_of_endnote(self):
        record = '<xml><records><record><ref-type name="Book">6</ref-type><titles><title>Moss</title></titles>%s</record></records></xml>'
        self.assertRead(0, "limit of 64", record % numbered("<u{0}>v</u{0}>", 65))
        self.assertRead(0, "0 skipped", record % numbered("<u{0}>v</u{0}>", 64), "--strict")

    def test_lines_of_tagged_records(self):
        self.assertRead(3, "2,000,000 lines", "PMID- 1\nTI  - A\n" + "OT  - a\n" * 2100000 + "\nPMID- 2\nTI  - Moss\n")
        self.assertRead(3, "2,000,000 lines", "%0 Book\n%T A\n" + "%K a\n" * 2100000 + "\n%0 Book\n%T Moss\n")

    def test_xdata_holds_a_large_byline(self):
        entries = "@book{a, title={Moss}, xdata={x}} @xdata{x, author={%sPell, Ivo}}"
        result = self.assertRead(0, "0 skipped", entries % numbered("Vorn{}, Ila and ", 9999), "--strict")
        self.assertEqual(result.stdout.count("AU  - "), 10000)
        self.assertRead(0, "256 KB", entries % numbered("Vorn{}, Ila and ", 30000))

    def test_a_byline_that_works_share(self):
        text = "@prefix b: <http://purl.org/ontology/bibo/> . @prefix t: <http://purl.org/dc/terms/> .\n"
        text += numbered('<urn:w{0}> a b:Book ; t:title "Moss" ; b:doi "10.5555/{0}" ; b:authorList _:l0 .\n', 2)
        text += "@prefix r: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> .\n"
        text += numbered('_:l{0} r:first "Vorn{0}, Ila" ; r:rest _:l{1} .\n', 3000) + '_:l3000 r:first "Pell, Ivo" ; r:rest r:nil .\n'
        records = self.assertRead(0, "2 works", text).stdout.split("ER  -")[:2]
        later, first = sorted(record.count("AU  - ") for record in records)
        self.assertEqual(first, 3001)
        self.assertIn(later, range(900, 2001))

    def test_the_reasons_in_a_row_of_the_report(self):
        entries = numbered("@book{{k{0}, title={{Moss}}, doi={{10.5555/a}}, note={{{0}}}}}\n", 30)
        self.assertRead(0, "1 work", entries, "--report", self.folder / "report.csv")
        longest = max((self.folder / "report.csv").read_text().splitlines(), key=len).rstrip('"')
        self.assertEqual((longest.count("merged with"), longest.rpartition("; ")[2]), (20, "and 9 more"))

    def test_the_window_of_zstd(self):
        def frame(window_bits, text=b"@misc{a, title={Moss}}"):
            return b"\x28\xb5\x2f\xfd\0" + bytes([window_bits - 10 << 3]) + (len(text) << 3 | 1).to_bytes(3, "little") + text

        self.assertRead(0, "0 skipped", frame(27))
        self.assertRead(1, "limit of 128 MB", frame(28))


class Documents(LimitCase):
    def assertCites(self, status, cause, name, text):
        library = self.write("a.bib", "@misc{good, title={Moss}}")
        self.assertOutcome(status, cause, "convert", library, "--cited", self.write(name, text))

    def test_the_keys_of_one_command(self):
        self.assertCites(0, "1 work", "p.tex", "\\nocite{" + "good," * 200000 + "good}")
        self.assertCites(0, "limit of 1 MB", "p.tex", "\\nocite{" + "good," * 220000 + "} \\cite{good}")

    def test_arguments_that_never_close(self):
        self.assertCites(0, "1 work", "p.tex", "\\cite[" * 100 + "\\cite{good}")
        self.assertCites(1, "limit of 100", "p.tex", "\\cite[" * 300000 + "\\cite{good}")

    def test_what_only_looks_like_too_much(self):
        self.assertCites(0, "1 work", "p.tex", "\\iffalse\\fi " * 500000 + "\\cite{good}")
        self.assertCites(0, "1 work", "p.md", "\\``` a " * 500000 + "@good\n\n``@not`` `@this`")

    def test_size(self):
        self.assertCites(1, "limit of 64 MB", "p.md", "x" * 65 * MEGABYTE)

    def test_included_files(self):
        for i in range(1000):
            self.write(f"{i}.tex", "\\cite{good}")
        self.assertCites(0, "1 work", "p.tex", numbered("\\input{{{}}}", 999))
        self.assertCites(1, "limit of 1000 files", "p.tex", numbered("\\input{{{}}}", 1000))

    def test_the_words_of_a_search(self):
        library = self.write("a.bib", "@misc{good, title={Moss}}")
        self.assertOutcome(0, "", "search", "moss " * 200, library)
        self.assertOutcome(1, "200 words at most", "search", "moss " * 201, library)


class Replies(FetchCase):
    def test_a_reply_counts_as_it_is_unpacked(self):
        packer = gzip.GzipFile(self.folder / "reply.gz", "wb", 1)
        with packer:
            for _ in range(513):
                packer.write(b" " * MEGABYTE)
        self.host.faults["pubmed"].append((200, {"Content-Encoding": "gzip"}, (self.folder / "reply.gz").read_bytes()))
        self.assertIn("limit of 512 MiB", self.fetch("PMID:31000001", status=1).stderr)
        self.assertEqual(self.files(), [])
