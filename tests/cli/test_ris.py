"""RIS as exporters write it, and as it is written back."""

import json

from support import TestCase, csl, data, run


def record(*lines, kind="JOUR"):
    return "\n".join([f"TY  - {kind}", *lines, "ER  - ", ""])


class RisTest(TestCase):
    def one(self, text):
        (item,) = csl(self.write("in.ris", text))
        return item

    def test_continued_lines(self):
        item = self.one(record("TI  - Light in the", "UV - range and", "ER stress", "IS  -"))
        self.assertEqual(item["title"], "Light in the UV - range and ER stress")
        self.assertNotIn("issue", item)

    def test_odd_spelling_of_tags(self):
        item = self.one("ty - jour\nti - Moss\n  VL  -7\nPY- 2001\ner -\n")
        self.assertEqual(
            (item["type"], item["title"], item["volume"]), ("article-journal", "Moss", "7")
        )

    def test_no_break_spaces(self):
        item = self.one(record("TI  - Wet moss").replace(" ", "\u00a0"))
        self.assertEqual((item["type"], item["title"]), ("article-journal", "Wet moss"))

    def test_names(self):
        names = ["Oak, Ann, Jr.", "Elm B.", "Kettle, Ltd.,", "The Moss Consortium"]
        self.assertEqual(
            self.one(record(*(f"AU  - {name}" for name in names)))["author"],
            [
                {"family": "Oak", "given": "Ann", "suffix": "Jr."},
                {"family": "Elm", "given": "B."},
                {"literal": "Kettle, Ltd."},
                {"literal": "The Moss Consortium"},
            ],
        )

    def test_missing_type_and_end(self):
        text = "TY  - JOUR\nTI  - One\n\n2.\n" + record("TI  - Two") + "TI  - Three\nER  - \n"
        result = run("convert", self.write("in.ris", text), "-t", "csl")
        self.assertEqual([i["title"] for i in json.loads(result.stdout)], ["One", "Two", "Three"])
        self.assertRegex(result.stderr, r"in.ris:1:.*no ER")
        self.assertRegex(result.stderr, r"in.ris:8:.*no TY")

    def test_numbers_links_and_unknown_tags_come_back(self):
        lines = ["SN  - 1234-5679 (print)", "SN  - 978-0-306-40615-7", "Y2  - 2020/03/04"]
        lines += ["UR  - http://a.example/x;y; http://b.example/", "ZZ  - one", "ZZ  - two"]
        path = self.write("in.ris", record("TI  - Moss", *lines))
        item = csl(path)[0]
        self.assertEqual((item["ISSN"], item["ISBN"]), ("1234-5679", "978-0-306-40615-7"))
        self.assertEqual(item["accessed"], {"date-parts": [[2020, 3, 4]]})
        written = run("convert", path, "-t", "ris").stdout
        self.assertIn("UR  - http://a.example/x;y\nUR  - http://b.example/\n", written)
        self.assertIn("ZZ  - one\nZZ  - two\n", written)

    def test_a_value_stays_on_its_line(self):
        path = self.write("in.json", json.dumps([{"id": "a", "type": "book", "title": "A\nER  - "}]))
        self.assertIn("\nTI  - A ER -\n", run("convert", path, "-t", "ris").stdout)

    def test_web_of_science(self):
        item = csl(data("ris/example_wos.ris"))[0]
        self.assertEqual(len(item["author"]), 4)
        self.assertEqual(item["issued"], {"date-parts": [[2004, 6, 8]]})
        self.assertEqual((item["page"], item["DOI"]), ("7003-7016", "10.1021/bi049798f"))

    def test_public_files_come_back(self):
        for path in sorted(data("ris").glob("*.ris")):
            with self.subTest(path.name):
                written = run("convert", path, "--no-merge", "-t", "ris").stdout
                self.assertIn("TY  - ", written)
                again = run("convert", self.write("out.ris", written), "--no-merge", "-t", "ris")
                self.assertEqual(again.stdout, written)
