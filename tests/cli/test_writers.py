"""Each writer of records is read back by its reader."""

import json

from support import TestCase, csl, data, plain, run

WRITERS = ["ris", "crossref", "bibbase", "biblatex", "csl", "bibtex"]
ITEMS = [
    {
        "id": "oak",
        "type": "article-journal",
        "title": "Moss & 5% of <b in Åland",
        "author": [
            {"family": "Øak", "given": "Ann B.", "suffix": "Jr."},
            {"literal": "Kettle and Lantern, Ltd."},
        ],
        "issued": {"date-parts": [[2019, 4]]},
        "container-title": "Bogs & Fens",
        "page": "41-58",
        "DOI": "10.5555/moss_1",
    },
    {
        "id": "elm",
        "type": "chapter",
        "title": "Latches",
        "author": [{"family": "Elm", "given": "Bo"}],
        "editor": [{"family": "Ash", "given": "Cy"}],
        "issued": {"date-parts": [[2001]]},
        "container-title": "The Gate Handbook",
        "page": "7",
    },
]


class WritersTest(TestCase):
    def test_read_back(self):
        source = self.write("in.json", json.dumps(ITEMS))
        for writer in WRITERS:
            with self.subTest(writer):
                items = csl(self.write("out", run("convert", source, "-t", writer).stdout))
                for item in items:
                    for key in ("title", "container-title"):
                        item[key] = plain(item[key])
                found = [{k: item.get(k) for k in want} for item, want in zip(items, ITEMS)]
                self.assertEqual(found, ITEMS)

    def test_the_lossy_note_comes_once(self):
        extras = {"csl": "ZZ  - odd\n"}
        for writer in WRITERS:
            with self.subTest(writer):
                if writer in extras:
                    text = "".join(f"TY  - GEN\nTI  - {t}\n{extras[writer]}ER  - \n" for t in "AB")
                else:
                    text = json.dumps([{**item, "dimensions": "A4"} for item in ITEMS])
                result = run("convert", self.write("in", text), "-t", writer)
                self.assertEqual(result.stderr.count("cannot hold"), 1)

    def test_crossref_keeps_what_it_reads(self):
        paths = sorted(data("crossref").rglob("*.json"))
        self.assertTrue(paths)
        for path in paths[:: len(paths) // 40 + 1]:
            with self.subTest(path.name):
                first = run("convert", path, "-t", "crossref", status=None)
                self.assertNotIn("cannot hold", first.stderr)
                again = run("convert", self.write("out.json", first.stdout or "[]"), "-t", "crossref")
                self.assertEqual(json.loads(again.stdout), json.loads(first.stdout))
