"""CSV as databases and people write it, and the spreadsheet that we write."""

import csv
import io
import json
import random

from support import ROOT, TestCase, csl, run

SCOPUS = ROOT / "tests/fuzz/inputs/exports/scopus.csv"
PLAIN = [["Title", "Authors", "Year", "DOI", "Decision"],
         ["Silt, and reeds", "Okafor, Ada; Pell, Ivo", "2020", "10.5555/a", "include"]]


def table(rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


def sheet(*args, **options):
    text = run(*args, **options).stdout
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"), newline="")))


def names(item):
    return [name.get("literal") or f"{name['family']}/{name.get('given', '')}" for name in item.get("author", [])]


class Reading(TestCase):
    def test_layout_changes_nothing(self):
        expected = csl(stdin=table(PLAIN))
        self.assertEqual(names(expected[0]), ["Okafor/Ada", "Pell/Ivo"])
        for text in (table(PLAIN, ";"), table(PLAIN, "\t"), "sep=;\n" + table(PLAIN, ";"),
                     table([[""] + row for row in PLAIN], "\t"), table(PLAIN).rstrip(),
                     table([["My review", ""], [], [h.upper() for h in PLAIN[0]], [""] * 5, PLAIN[1]]),
                     table([PLAIN[0], *PLAIN])):
            with self.subTest(text):
                self.assertEqual(csl(stdin=text), expected)

    def test_names(self):
        both = ["Okafor/Ada", "Pell/Ivo"]
        for cell, expected, is_ambiguous in [
                ("Okafor, Ada, Pell, Ivo", both, True), ("Ada Okafor, Ivo Pell", both, True),
                ("Okafor, Ada and Pell, Ivo", both, False), ("Ada Okafor & Ivo Pell", both, False),
                ("Okafor, A., & Pell, I. K.", ["Okafor/A.", "Pell/I. K."], False),
                ("Okafor AB, Pell I", ["Okafor/AB", "Pell/I"], False), ("Okafor, Ada M.", ["Okafor/Ada M."], False),
                ("Office for Looms and Reeds", ["Office for Looms and Reeds"], False)]:
            with self.subTest(cell):
                result = run("convert", "-t", "csl", stdin=table([["Title", "Authors"], ["Silt", cell]]))
                self.assertEqual(names(json.loads(result.stdout)[0]), expected)
                self.assertEqual(":2:1: warning: the commas" in result.stderr, is_ambiguous)

    def test_ambiguous_date(self):
        result = run("convert", "-t", "csl", stdin="Title,Author,Date\nSilt,Vorn,01/02/2024\n")
        self.assertEqual(json.loads(result.stdout)[0]["issued"], {"date-parts": [[2024]]})
        self.assertRegex(result.stderr, ":2:1: warning: .*01/02/2024.*YYYY-MM-DD")

    def test_a_broken_row_costs_only_itself(self):
        for broken in '"Silt,Vorn,2020', "Silt, reeds,Vorn,2020", '"Silt,"Vorn, Ila",2020':
            for last in '"Knots","Pell, Ivo",2022', "Knots,Pell,2022":
                with self.subTest(broken + last):
                    text = f'Title,Author,Year\nA 5" reed,Vorn,2019\n{broken}\nWarps,Vorn,2021\n{last}\n'
                    result = run("convert", "-t", "csl", stdin=text, status=3)
                    self.assertEqual(sorted(i["title"] for i in json.loads(result.stdout)),
                                     ['A 5" reed', "Knots", "Warps"])
                    self.assertIn(":3:1: ", result.stderr)

    def test_totals_and_dashes_are_no_works(self):
        text = "Title,Author,Year,Cited By\nTotal,Vorn,2019,3\nTotal recall,,2020,4\n1984,,1949,0\n"
        for row, cause in [("Total,,,7", "a total"), ('GRAND TOTAL:,,5988,"1,007"', "a total"), (",Sum,,7", "a total"),
                           (",,-,-", "no title"), ("---,---,:-:,===", "no title")]:
            with self.subTest(row):
                result = run("convert", "-t", "csl", stdin=f"{text}{row}\n", status=3)
                self.assertEqual(sorted(i["title"] for i in json.loads(result.stdout)), ["1984", "Total", "Total recall"])
                self.assertRegex(result.stderr, f":5:1: .*{cause}")

    def test_other_tables_are_not_claimed(self):
        for text in ("Name,Title,Email\nAda,Dr,a@example.org\n", "?title\t?year\nSilt\t2020\n",
                     "work,title,year\nhttps://example.org/a,Silt,2020\n"):
            run("convert", stdin=text, status=1)
        self.assertEqual(csl(stdin="Author, Title, Year\n@book{a, title={Silt}, year=2020}\n")[0]["title"], "Silt")
        self.assertEqual(csl("-f", "csv", stdin="DOI\n10.5555/a\n")[0]["DOI"], "10.5555/a")

    def test_scopus(self):
        silt, reeds = json.loads(run("convert", SCOPUS, "--stream", "-t", "crossref").stdout)["message"]["items"]
        self.assertEqual([(a["family"], a.get("suffix"), [x["name"] for x in a["affiliation"]]) for a in silt["author"]],
                         [("Okafor", "Jr.", ["Reed Inst, Chile", "Univ Silt, Norway"]),
                          ("de Pell", None, ["Reed Inst, Chile"])])
        self.assertEqual([r["year"] for r in silt["reference"]], ["2001", "1999"])
        self.assertEqual([(f["name"], f["award"]) for f in silt["funder"] + reeds["funder"]],
                         [("Weaving Council", ["W-1"]), ("Weaving Council", ["W-2"]), ("Reed Fund", ["R-1"])])
        self.assertEqual((silt["type"], reeds.get("author")), ("proceedings-article", None))

    def test_other_exports(self):
        for text, expected in [
                ('PMID,Title,Authors,Citation,Journal/Book,Publication Year\n'
                 '12,Silt,"Vorn I, Pell IK.",J Looms. 2020 Mar 5;12(3):45-67. doi: x,J Looms,2020\n',
                 {"PMID": "12", "volume": "12", "issue": "3", "page": "45-67", "issued": {"date-parts": [[2020, 3, 5]]}}),
                ("Document Title,Authors,Document Identifier\nSilt,I. Vorn; I. Pell,IEEE Conferences\n",
                 {"type": "paper-conference"}),
                ("Lens ID,Title,Author/s,Publication Type\n000-1,Silt,Ila Vorn; Ivo Pell,book chapter\n",
                 {"type": "chapter"}),
                ('Key,Item Type,Author,Title,Abstract Note,Extra\nAB12,thesis,"Vorn, I; Pell, I",Silt,,PMID: 12 x\n',
                 {"type": "thesis", "PMID": "12"}),
                ('Authors,Title,EID\n"I., Vorn, Ila; I.K., Pell, Ivo K.",Silt,2-s2.0-1\n', {}),
                ('Item Type,Author,Title,Manual Tags,Issue,Number\nreport,"Vorn, I; Pell, I",Silt,,,R7\n',
                 {"number": "R7"}),
                ('Cites,Authors,Title,Source,GSRank\n3,"Ila Vorn, Ivo Pell",Silt,Looms,1\n', {"container-title": "Looms"})]:
            with self.subTest(text):
                [item] = csl("--strict", stdin=text)
                self.assertEqual([name["family"] for name in item["author"]], ["Vorn", "Pell"])
                self.assertEqual({name: item.get(name) for name in expected}, expected)


class Writing(TestCase):
    def test_cells_stay_text(self):
        item = {"id": "a", "type": "book", "title": "=1+1", "page": "1-12", "issue": "3-4", "volume": "12",
                "ISBN": "9783161484100", "note": "@home", "abstract": "𝔸" * 20000}
        text = run("convert", "-t", "spreadsheet", stdin=json.dumps([item])).stdout
        self.assertTrue(text.startswith("\ufeffKey,") and text.endswith("\r\n"))
        [row] = sheet("convert", "-t", "csv", stdin=json.dumps([item]))
        self.assertEqual([row[name] for name in ("Title", "Pages", "Issue", "Volume", "ISBN", "Note")],
                         ["'=1+1", "1–12", "'3-4", "12", "'9783161484100", "'@home"])
        self.assertLessEqual(len(row["Abstract"].encode("utf-16-le")), 2 * 32767)

    def test_kept_columns_come_out_again(self):
        text = table([PLAIN[0] + ["Location", "Why not?"], PLAIN[1] + ["shelf_2 {a} 50% ~ \\x", "-- a\n\nb"]])
        expected = {"Decision": "include", "Location": "shelf_2 {a} 50% ~ \\x", "Why not": "'-- a\n\nb"}
        for source in text, run("convert", stdin=text).stdout, run("convert", "-t", "csv", stdin=text).stdout:
            [row] = sheet("convert", "-t", "csv", stdin=source)
            self.assertEqual({name: row.get(name) for name in expected}, expected)
        streamed = run("convert", "--stream", "-t", "csv", stdin=text).stdout
        self.assertEqual(sheet("convert", "-t", "csv", stdin=streamed)[0]["Decision"], "include")

    def test_query_has_two_kinds_of_csv(self):
        query = "query", self.write("in.csv", table(PLAIN)), "-e", "SELECT ?w {?w dblp:title ?t}"
        self.assertEqual(sheet(*query, "-t", "spreadsheet")[0]["Decision"], "include")
        self.assertEqual(list(sheet(*query, "-t", "csv")[0]), ["w"])
        run(*query, "-o", self.folder / "out.csv")
        self.assertEqual((self.folder / "out.csv").read_text().split()[0], "w")

    def test_random_records_come_back(self):
        rng = random.Random(1)
        words = ["silt", "Ünï", "織", "=1", "+2", "-3", "@a", "'", "'=b", '"', "a,b", "c;d", "{e}", "1-2", "007", "1e5",
                 "NA", "&amp;", "x<y", "Title", '="q"']
        people = [{"family": "Okafor", "given": "Ada M."}, {"family": "Plato"}, {"family": "Le Vorn"},
                  {"family": "Berg", "given": "Ila", "non-dropping-particle": "van der", "suffix": "Jr."},
                  {"family": "Reed", "given": "Ivo", "dropping-particle": "von"}, {"family": "Silt Team", "given": "Al"},
                  {"literal": "Looms, Reeds; and Co"}, {"literal": "Loom Study Group"}, {"literal": "ACME"}]
        dates = [{"date-parts": [[2020]]}, {"date-parts": [[2020, 3]]}, {"date-parts": [[2020, 3, 4]]},
                 {"date-parts": [[1984], [1986]]}, {"date-parts": [[2020]], "season": 1}, {"literal": "in press"}]

        def text():
            return " ".join(rng.choices(words, k=rng.randint(1, 3)))

        items = [{"id": f"w{i}", "type": rng.choice(["article-journal", "chapter", "paper-conference", "article"]),
                  "title": text(), "container-title": text(), "volume": text(), "publisher": text(),
                  "abstract": f"{text()}\n\n{text()}", "note": text(), "keyword": f"{text()}; warp, weft",
                  "page": rng.choice(["1-12", "e5", "3"]), "issued": rng.choice(dates),
                  "author": rng.sample(people, rng.randint(0, 3)), "editor": rng.sample(people, 1)}
                 for i in range(300)]
        written = run("convert", "--no-merge", "-t", "csv", stdin=json.dumps(items)).stdout
        for row in csv.reader(io.StringIO(written, newline="")):
            self.assertFalse([cell for cell in row if cell.startswith(tuple("=+-@\t\r"))])
        back = csl("--no-merge", stdin=written)
        self.assertEqual(len(back), len(items))
        for before, after in zip(csl("--no-merge", stdin=json.dumps(items)), back):
            self.assertEqual(after, before)
