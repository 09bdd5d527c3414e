"""The built-in queries on a small invented corpus."""

import csv
import io
import json

from support import ROOT, TestCase, run

BIBTEX = r"""
@article{looms, author = {Ada Quill and Bruno Tessel}, title = {Weaving Graphs on Looms},
  journal = {Journal of Threads}, year = 2020, doi = {10.5555/Looms}}
@article{knots, author = {Quill, Ada and Bruno Tessel and Chlo{\'e} Marsh}, year = 2021,
  title = {{\"U}ber Knots (and Hitches)}, journal = {Journal of Threads}, keywords = {graphs, rope}}
@inproceedings{DBLP:conf/yarn/Marsh21, author = {Chlo{\'e} Marsh}, editor = {Edith Selvage},
  title = {Dyeing at Scale}, booktitle = {Proceedings of Yarn 2021}, year = 2021,
  doi = {10.5555/DYE}, abstract = {We colour GRAPHS, and then more graphs.}}
@incollection{felt, author = {Dov Heddle}, title = {Felt}, booktitle = {The Book of Cloth}}
"""
ORCID = "0000-0002-1825-0097"
ADA = {"given": "Ada", "family": "Quill", "ORCID": "https://orcid.org/" + ORCID}
DOV = {"given": "Dov", "family": "Heddle"}
WOOL = {"name": "Wool Council", "DOI": "10.13039/555500001", "award": ["W-1", "W-2"]}
SILK = {"name": "Silk Trust", "DOI": "10.13039/555500002"}
DOI = "https://doi.org/10.5555/"
DYE = "https://dblp.org/rec/conf/yarn/Marsh21"
KNOTS = "Über Knots (and Hitches)."
PARAMETERS = {"by-author": "author", "coauthors": "author", "co-cited": "work", "search": "text"}


def article(doi, title, year, authors, funders, cited):
    return {
        "DOI": "10.5555/" + doi,
        "type": "journal-article",
        "title": [title],
        "container-title": ["Journal of Threads"],
        "issued": {"date-parts": [[year]]},
        "author": authors,
        "funder": funders,
        "reference": [{"key": f"r{i}", "DOI": "10.5555/" + x} for i, x in enumerate(cited)],
    }


ARTICLES = [
    article("looms", "Weaving Graphs on Looms", 2020, [ADA, {"given": "Bruno", "family": "Tessel"}],
            [WOOL], ["old<1>"]),
    article("warp", "Warp Tension", 2022, [ADA, DOV], [WOOL, SILK], ["looms", "dye", "old<1>"]),
    article("weft", "A Survey of Weft", 2023, [DOV], [], ["looms", "LOOMS", "old<1>"]),
]


class BuiltIn(TestCase):
    def setUp(self):
        super().setUp()
        self.write("a.bib", BIBTEX)
        reply = {"status": "ok", "message-type": "work-list", "message": {"items": ARTICLES}}
        self.write("b.json", json.dumps(reply))

    def answer(self, name, columns, value=None):
        """The named columns of each row, joined by bars."""
        given = ["-p", f"{PARAMETERS[name]}={value}"] if value else []
        text = run("query", self.folder, "-n", name, *given, "-t", "csv").stdout
        rows = csv.DictReader(io.StringIO(text))
        return ["|".join(row[column] for column in columns.split()) for row in rows]

    def test_papers_per_year(self):
        self.assertEqual(
            self.answer("papers-per-year", "year papers"), ["2020|1", "2021|2", "2022|1", "2023|1"]
        )

    def test_top_authors(self):
        self.assertEqual(
            self.answer("top-authors", "name papers"),
            ["Ada Quill|3", "Dov Heddle|3", "Bruno Tessel|2", "Chloé Marsh|2"],
        )

    def test_top_authors_stops_at_fifty(self):
        names = [f"Ann {a}o{b}son" for a in "BCDFGHKL" for b in "bcdfghkl"]
        self.write("c.bib", "@misc{c, title = {Crowd}, author = {%s}}" % " and ".join(names))
        counts = self.answer("top-authors", "papers")
        self.assertEqual(counts, ["3", "3", "2", "2"] + ["1"] * 46)

    def test_top_venues(self):
        self.assertEqual(
            self.answer("top-venues", "name papers"),
            ["Journal of Threads|4", "The Book of Cloth|1", "Yarn|1"],
        )

    def test_by_author(self):
        iri = "https://orcid.org/" + ORCID
        for who in "Ada Quill", ORCID, iri, f"<{iri}>":
            with self.subTest(who):
                self.assertEqual(
                    self.answer("by-author", "year title", who),
                    ["2022|Warp Tension.", "2021|" + KNOTS, "2020|Weaving Graphs on Looms."],
                )

    def test_by_author_keeps_a_work_without_a_year(self):
        self.assertEqual(
            self.answer("by-author", "year venue", "Dov Heddle"),
            ["2023|Journal of Threads", "2022|Journal of Threads", "|The Book of Cloth"],
        )

    def test_by_author_writes_records(self):
        query = "-n", "by-author", "-p", "author=Chloé Marsh", "-t", "csl"
        items = json.loads(run("query", self.folder, *query).stdout)
        self.assertEqual([item["id"] for item in items], ["DBLP:conf/yarn/Marsh21", "knots"])

    def test_coauthors(self):
        self.assertEqual(
            self.answer("coauthors", "name papers", "Ada Quill"),
            ["Bruno Tessel|2", "Chloé Marsh|1", "Dov Heddle|1"],
        )

    def test_most_cited(self):
        self.assertEqual(
            self.answer("most-cited", "work citations title"),
            [f"{DOI}old%3C1%3E|3|", f"{DOI}looms|2|Weaving Graphs on Looms", f"{DYE}|1|Dyeing at Scale"],
        )

    def test_co_cited(self):
        for which in "looms", "10.5555/LOOMS", "doi:10.5555/looms", DOI + "Looms", f"<{DOI}looms>":
            with self.subTest(which):
                self.assertEqual(
                    self.answer("co-cited", "other together", which), [f"{DOI}old%3C1%3E|2", f"{DYE}|1"]
                )

    def test_co_cited_by_a_doi_that_is_not_the_iri(self):
        self.assertEqual(
            self.answer("co-cited", "other together", "10.5555/dye"),
            [f"{DOI}looms|1", f"{DOI}old%3C1%3E|1"],
        )
        self.assertEqual(
            self.answer("co-cited", "other together", "10.5555/old<1>"), [f"{DOI}looms|2", f"{DYE}|1"]
        )

    def test_funders(self):
        self.assertEqual(self.answer("funders", "name papers"), ["Wool Council|2", "Silk Trust|1"])

    def test_search(self):
        self.assertEqual(
            self.answer("search", "title", "Graphs"),
            ["Dyeing at Scale.", KNOTS, "Weaving Graphs on Looms."],
        )
        self.assertEqual(self.answer("search", "title", "über knots (AND"), [KNOTS])

    def test_missing_doi(self):
        self.assertEqual(
            self.answer("missing-doi", "key year title"), ["knots|2021|" + KNOTS, "felt||Felt."]
        )

    def test_stats(self):
        triples = run("convert", self.folder, "-t", "ntriples").stdout.count("\n")
        self.assertEqual(
            self.answer("stats", "what count"),
            ["works|6", "works with a DOI|4", "people|5", "journals, conferences and series|2",
             "funders|2", "citations|6", f"triples|{triples}"],
        )

    def test_a_parameter_is_never_syntax_and_never_a_wildcard(self):
        for name in PARAMETERS:
            for value in "No Body", '" } UNION { ?s ?p ?o } #', ".*", "17":
                with self.subTest(name=name, value=value):
                    self.assertEqual(self.answer(name, "", value), [])

    def test_facts_that_a_corpus_lacks_get_no_hint(self):
        path = self.write("c.bib", "@misc{c, title = {Crowd}, author = {Dov Heddle}}")
        for name in (file.stem for file in (ROOT / "queries").glob("*.rq")):
            given = ["-p", PARAMETERS[name] + "=x"] if name in PARAMETERS else []
            self.assertNotIn("unknown-term", run("query", path, "-n", name, *given).stderr)

    def test_a_missing_parameter_is_named(self):
        for name, variable in PARAMETERS.items():
            self.assertIn(f"{name} needs -p {variable}=", run("query", "-n", name, status=2).stderr)

    def test_the_list_and_the_manual_have_every_query(self):
        lines = run("query", "--list").stdout.splitlines()
        names = [path.stem for path in (ROOT / "queries").glob("*.rq")]
        manual = (ROOT / "docs/queries.md").read_text(encoding="utf-8")
        self.assertCountEqual([line.split()[0] for line in lines], names)
        self.assertIn("by-author -p author=WHO    An author's works, newest first", lines)
        self.assertEqual([name for name in names if f"`{name}`" not in manual], [])

    def test_a_misspelt_name(self):
        self.assertIn("mean 'coauthors'", run("query", "-n", "co-authors", status=2).stderr)
