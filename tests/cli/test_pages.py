"""What pages say, in HTML and in their other forms."""

import gzip
import json
import re

import rdflib
from sites import BASE, Page, contents, dump, entry, publish, works
from support import SAMPLES, SCHEMA, TestCase, csl, data, graph, parse, run

CITED = {
    "DOI": "10.1234/old",
    "type": "journal-article",
    "title": ["Looms"],
    "author": [{"given": "Ada", "family": "Lovelace"}],
    "issued": {"date-parts": [[2019]]},
}
CITING = {
    "DOI": "10.1234/new",
    "type": "journal-article",
    "title": ["Cards in <i>E. coli</i> and H<sub>2</sub>O"],
    "abstract": "<jats:p>We punch cards.</jats:p>",
    "author": [
        {"given": "Zoe", "family": "Zeta", "ORCID": "https://orcid.org/0000-0002-1825-0097"},
        {"given": "Ada", "family": "Lovelace", "affiliation": [{"name": "Engine House"}]},
        {"given": "Max", "family": "Mu"},
    ],
    "container-title": ["Weaving Letters"],
    "volume": "7",
    "page": "10-19",
    "issued": {"date-parts": [[2021, 3, 9]]},
    "funder": [{"name": "Thread Fund", "award": ["TF-1", "TF-2"]}],
    "reference": [{"key": "1", "DOI": "10.1234/old"}, {"key": "2", "unstructured": "A lost letter"}],
}


class Pages(TestCase):
    def published(self, text, *args):
        self.site = self.folder / "site"
        publish(self.site, "-", *args, stdin=text)
        return self.site

    def of_crossref(self):
        return self.published(json.dumps({"message": {"items": [CITED, CITING]}}))

    def folder_of(self, pattern):
        (folder,) = self.site.glob(pattern)
        return folder

    def page(self, pattern):
        return Page(self.folder_of(pattern) / "index.html")


class Html(Pages):
    def test_a_work(self):
        self.of_crossref()
        page = self.page("pub/zeta-*")
        self.assertIn("Cards in <i>E. coli</i> and H<sub>2</sub>O</h1>", page.source)
        for text in ("Zoe Zeta, Ada Lovelace, Max Mu", "We punch cards.", "9 March 2021", "10–19"):
            self.assertIn(text, page.text)
        for text in ("Engine House", "Thread Fund TF-1, TF-2", "A lost letter", "@article{"):
            self.assertIn(text, page.text)
        self.assertEqual(page.meta("citation_author"), ["Zeta, Zoe", "Lovelace, Ada", "Mu, Max"])
        self.assertEqual(page.meta("citation_publication_date"), ["2021/03/09"])
        self.assertEqual(page.meta("citation_journal_title"), ["Weaving Letters"])
        self.assertIn(f'href="../../pub/{self.folder_of("pub/lovelace-*").name}/">Looms', page.source)
        self.assertRegex(self.page("pub/lovelace-*").text, r"Cited here by\s+Cards in")

    def test_the_embedded_data_is_a_record(self):
        self.of_crossref()
        (record,) = csl(self.folder_of("pub/zeta-*") / "index.html")
        self.assertEqual([name["family"] for name in record["author"]], ["Zeta", "Lovelace", "Mu"])
        self.assertEqual(
            [record[key] for key in ("DOI", "container-title", "volume", "page")],
            ["10.1234/new", "Weaving Letters", "7", "10-19"],
        )

    def test_a_person(self):
        self.of_crossref()
        self.assertRegex(self.page("person/ada-*").text, r"(?s)2021\s+Cards in.*2019\s+Looms")
        self.assertIn("ORCID 0000-0002-1825-0097", self.page("person/zoe-*").text)

    def test_coauthors_are_counted_by_shared_works(self):
        self.published(
            entry("a", "Spindles", "Ada Lovelace and Zoe Zeta and Max Mu")
            + entry("b", "Bobbins", "Zoe Zeta and Ada Lovelace")
        )
        self.assertRegex(self.page("person/ada-*").text, r"Coauthors\s+Zoe Zeta 2\s+Max Mu 1\s")

    def test_the_editor_of_a_volume_did_not_write_its_papers(self):
        self.published(
            "@inproceedings{a, title={Spindles}, author={Ada Lovelace}, editor={Max Mu},"
            " booktitle={Textile Days}, year=2020}"
        )
        text = self.page("person/max-*").text
        self.assertRegex(text, r"Edited\s+Textile Days")
        self.assertNotIn("Spindles", text)

    def test_the_chart(self):
        years = [2020, 2020, 2018, 1665]
        site = self.published("".join(entry(f"k{i}", f"On {i}", year=y) for i, y in enumerate(years)))
        page = Page(site / "index.html")
        self.assertEqual(re.findall(r"<title>(\d+: \d+)<", page.source), ["1665: 1", "2018: 1", "2020: 2"])
        self.assertEqual([a["height"] for tag, a in page.elements if tag == "rect"], ["45", "45", "90"])

    def test_every_long_list_is_paged(self):
        site = self.published(
            "".join(entry(f"k{i}", f"Part {i}", year=1600 + i, journal="Threads") for i in range(401))
        )
        for folder in site, self.folder_of("person/ada-*"), self.folder_of("venue/threads-*"):
            parts = [Page(folder / name) for name in ("index.html", "page-2.html", "page-3.html")]
            listed = [int(n) for part in parts for n in re.findall(r"Part (\d+)", part.text)]
            self.assertEqual(listed, list(range(400, -1, -1)))

    def test_a_crowd_is_whole_on_its_own_page_and_cut_elsewhere(self):
        names = [f"Ann {chr(65 + i // 26)}{chr(97 + i % 26)}son" for i in range(300)]
        site = self.published(entry("a", "Bosons", " and ".join(names)))
        self.assertEqual(re.findall(r"Ann \w+son", self.page("pub/*").text)[:300], names)
        self.assertEqual(len(csl(self.folder_of("pub/*") / "index.bib")[0]["author"]), 300)
        self.assertEqual(len(csl(site / "dump.bib")[0]["author"]), 300)
        self.assertIn("Bosons", self.page("person/ann-kason-*").text)
        self.assertIn("and others}", (self.folder_of("person/ann-kason-*") / "index.bib").read_text())
        self.assertLess(max(path.stat().st_size for path in site.glob("person/*/*")), 5000)


class Forms(Pages):
    def assertTurtleGivesRecords(self, *inputs):
        site = self.folder / "site"
        publish(site, *inputs)
        for folder in works(site).values():
            with self.subTest(folder):
                bibtex = run("convert", site / folder / "index.ttl", "-t", "bibtex", "--translate")
                self.assertEqual(bibtex.stdout, (site / folder / "index.bib").read_text("utf-8"))

    def test_a_works_turtle_gives_its_record(self):
        self.assertTurtleGivesRecords(SAMPLES)

    def test_also_in_public_data(self):
        self.assertTurtleGivesRecords(data("bibtex/xampl.bib"))

    def test_json_ld_keeps_authors_in_order(self):
        self.of_crossref()
        nodes = json.loads((self.folder_of("pub/zeta-*") / "index.jsonld").read_text())["@graph"]
        names = {node["@id"]: node.get("name") for node in nodes}
        self.assertEqual([names[a["@id"]] for a in nodes[0]["author"]], ["Zoe Zeta", "Ada Lovelace", "Max Mu"])

    def test_incoming_links_come_with_names(self):
        self.of_crossref()
        old, new = (rdflib.URIRef(f"https://doi.org/10.1234/{name}") for name in ("old", "new"))
        person = self.folder_of("person/ada-*")
        triples = parse((person / "index.ttl").read_text())
        node = rdflib.URIRef(f"{BASE}person/{person.name}/#it")
        self.assertEqual(set(triples.subjects(SCHEMA.author, node)), {old, new})
        self.assertEqual(str(triples.value(old, SCHEMA.name)), "Looms")
        self.assertIn((new, SCHEMA.citation, old), parse((self.folder_of("pub/lovelace-*") / "index.ttl").read_text()))

    def test_the_dumps_are_the_graph(self):
        text = (
            "@prefix : <http://example.org/> . _:a :p _:b . _:b :p _:a . _:c :p _:c .\n"
            ':s :p _:d, [ :q [ :r "deep"@en ] ] . :t :p _:d . _:d :p [] .'
        )
        inputs = self.write("a.ttl", text), self.write("b.json", json.dumps(CITING))
        site = self.folder / "site"
        publish(site, *inputs)
        whole = graph(*inputs, "--base", BASE)
        self.assertSameGraph(dump(site), whole)
        self.assertSameGraph(parse(gzip.decompress((site / "dump.ttl.gz").read_bytes()).decode()), whole)
        void = parse((site / ".well-known/void").read_text())
        self.assertEqual([int(n) for n in void.objects(None, rdflib.VOID.triples)], [len(whole)])

    def test_a_minted_iri_that_only_statements_name_has_a_page(self):
        text = '<urn:bibweave:pub/a-12345678/#it> <urn:x:p> <urn:bibweave:person/b-12345678/#it> .'
        source, store = self.write("a.nt", text), self.folder / "store"
        publish(self.folder / "site", source)
        run("load", source, "--store", store)
        publish(self.folder / "stored", "--store", store)
        self.assertEqual(contents(self.folder / "site"), contents(self.folder / "stored"))
        site = self.folder / "site"
        self.assertSameGraph(parse((site / "pub/a-12345678/index.ttl").read_text()), dump(site))
        self.assertIn("only from statements", Page(site / "person/b-12345678/index.html").text)

    def test_keys_in_a_list_are_unique(self):
        site = self.published(entry("k", "Spindles") + entry("k", "Bobbins", year=1999) + entry("k", "Reels", year=1950))
        self.assertEqual(re.findall(r"@article{(.*),", (site / "dump.bib").read_text()), ["k", "k-2", "k-3"])


class Templates(Pages):
    def test_files_replace_and_add(self):
        self.write("own/work.html", "{{>badge}} <p title='{{title}}'>")
        self.write("own/badge.html", "{{site_title}}")
        self.write("own/assets/site.css", "p {}")
        self.write("own/assets/img/logo.png", b"\x1f\x8b\0")
        site = self.published(entry("a", "Ada's loom"), "--templates", self.folder / "own", "--title", "Lab")
        self.assertEqual(self.page("pub/*").source, "Lab <p title='Ada&#39;s loom'>")
        self.assertEqual((site / "assets/site.css").read_text(), "p {}")
        self.assertEqual((site / "assets/img/logo.png").read_bytes(), b"\x1f\x8b\0")
        self.assertEqual([*site.glob("assets/query*"), *site.glob("assets/codemirror")], [])

    def test_a_fault_is_named_and_nothing_is_written(self):
        path = self.write("own/footer.html", "\n\n{{#years}}")
        result = publish(self.folder / "site", "-", "--templates", path.parent, stdin=entry("a", "T"), status=1)
        self.assertIn(f"{path}:3:4: error: this section has no {{{{/years}}}}", result.stderr)
        self.assertFalse((self.folder / "site/index.html").exists())
