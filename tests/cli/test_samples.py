"""The four files of samples/ become one graph, answer queries and come back out."""

import gzip
import re
import subprocess

from rdflib import RDF, Literal, URIRef
from support import DBLP, SAMPLES, SCHEMA, TestCase, byline, csl, graph, parse, require_all, run, select

GPU = URIRef("https://dblp.org/rec/journals/corr/abs-2207-11428")
FLOW = URIRef("https://dblp.org/rec/journals/corr/abs-2410-17078")
ICDCN = URIRef("https://doi.org/10.1145/3571306.3571414")
IPCCC = URIRef("https://doi.org/10.1109/ipccc66453.2025.11304653")
BYLINES = {
    GPU: "Baolin Li, Tirthak Patel, Siddharth Samsi, Vijay Gadepally, Devesh Tiwari",
    FLOW: "Hasibul Jamil, Abdul Alim, Laurent Schares, Pavlos Maniotis, Liran Schour, "
    "Ali Sydney, Abdullah Kayi, Tevfik Kosar, Bengi Karacali",
    ICDCN: "S Sai Vineet, Natasha Meena Joseph, Kunal Korgaonkar, Arnab Paul",
    IPCCC: "Srinivasan Subramaniyan, Xiaorui Wang",
}
FILES = sorted(SAMPLES.glob("*.txt"))
WORKS = "SELECT ?w { ?w a dblp:Publication }"


class Content(TestCase):
    @classmethod
    def setUpClass(cls):
        cls.graph = parse(run("convert", SAMPLES).stdout)

    def test_four_publications(self):
        self.assertCountEqual(self.graph.subjects(RDF.type, DBLP.Publication), BYLINES)

    def test_twenty_authors_in_byline_order(self):
        self.assertEqual({work: ", ".join(byline(self.graph, work)) for work in BYLINES}, BYLINES)
        for predicate in DBLP.authoredBy, SCHEMA.author:
            people = {person for work in BYLINES for person in self.graph.objects(work, predicate)}
            self.assertEqual(len(people), 20, predicate)

    def test_citations(self):
        counts = {work: len(set(self.graph.objects(work, SCHEMA.citation))) for work in BYLINES}
        self.assertEqual(counts, {IPCCC: 43, ICDCN: 4, GPU: 0, FLOW: 0})

    def test_orcids(self):
        numbers = "0002-8708-9778", "0002-9385-9505", "0002-9078-2944", "0002-3694-5511"
        self.assertCountEqual(
            map(str, self.graph.objects(None, DBLP.orcid)),
            [f"https://orcid.org/0000-{number}" for number in numbers],
        )

    def test_award(self):
        awards = self.graph.objects(IPCCC, SCHEMA.funding / SCHEMA.identifier)
        self.assertIn(Literal("CNS-2336886"), list(awards))

    def test_no_dblp_person_is_guessed(self):
        self.assertEqual([n for n in self.graph.all_nodes() if "dblp.org/pid/" in n], [])

    def test_every_syntax_holds_the_same_graph_in_any_input_order(self):
        for syntax in "turtle", "ntriples", "nquads", "rdfxml", "jsonld":
            for files in FILES, FILES[::-1]:
                with self.subTest(syntax=syntax, first=files[0].name):
                    text = run("convert", *files, "-t", syntax).stdout
                    self.assertSameGraph(self.graph, parse(text, syntax))


class Conversion(TestCase):
    def test_gzip_on_standard_input(self):
        packed = gzip.compress(FILES[0].read_bytes())
        self.assertSameGraph(graph(FILES[0]), graph(stdin=packed))

    def test_locale_and_time_zone_change_nothing(self):
        first = run("convert", SAMPLES, env={"LC_ALL": "C", "TZ": "UTC"})
        second = run("convert", SAMPLES, env={"LC_ALL": "C.UTF-8", "TZ": "XXX-14"})
        self.assertEqual(first.stdout, second.stdout)

    def test_records_survive_turtle(self):
        self.assertCountEqual(csl(SAMPLES), csl(stdin=run("convert", SAMPLES).stdout))

    def test_a_shared_doi_makes_one_work(self):
        entry = "@inproceedings{k, doi = {10.1109/IPCCC66453.2025.11304653}}"
        triples = graph(SAMPLES, self.write("again.bib", entry))
        self.assertCountEqual(triples.subjects(RDF.type, DBLP.Publication), BYLINES)


class Queries(TestCase):
    def test_select(self):
        self.assertCountEqual([URIRef(row["w"]) for row in select(WORKS, SAMPLES)], BYLINES)

    def test_papers_per_year(self):
        rows = run("query", SAMPLES, "-n", "papers-per-year", "-t", "csv").stdout.splitlines()
        self.assertCountEqual(rows[1:], ["2022,1", "2023,1", "2024,1", "2025,1"])

    def test_bibtex_accepts_the_selected_works(self):
        require_all("TeX")
        self.write("works.bib", run("query", SAMPLES, "-t", "bibtex", "-e", WORKS).stdout)
        self.write("paper.aux", "\\citation{*}\n\\bibstyle{plain}\n\\bibdata{works}\n")
        result = subprocess.run(["bibtex", "paper"], cwd=self.folder, capture_output=True)
        self.assertEqual(result.returncode, 0, result.stdout)
        printed = (self.folder / "paper.bbl").read_text("utf-8")
        self.assertEqual(len(re.findall(r"\\bibitem", printed)), 4)
        for name in "Tiwari", "Karacali", "Korgaonkar", "Subramaniyan":
            self.assertIn(name, printed)
