"""Which names are one journal, conference, volume, funder or cited work."""

import json
import unittest

import test_store_histories as histories
from random_corpus import Source, Step
from support import TestCase, data, run, select

WARP, DYE = "1234-5679", "2049-3630"
YARN, WOOL = "10.13039/999000001", "10.13039/999000002"
YARN_ROR, WOOL_ROR = "https://ror.org/0yarn0001", "https://ror.org/0wool0001"
LOOMS = "International Conference on Looms"


def entry(number, kind, key=None, **fields):
    fields = {"title": f"Knot {number}", "year": 2020} | fields
    body = ", ".join(f"{name}={{{value}}}" for name, value in fields.items() if value)
    return f"@{kind}{{{key or 'k'}{number}, {body}}}\n"


def articles(*journals):
    """Each journal is a name, or a name and an ISSN."""
    pairs = [(each, None) if isinstance(each, str) else each for each in journals]
    return [entry(i, "article", journal=name, issn=issn) for i, (name, issn) in enumerate(pairs)]


def papers(*volumes):
    """Each volume is a title, or a dict of fields."""
    fields = [{"booktitle": each} if isinstance(each, str) else each for each in volumes]
    return [entry(i, "inproceedings", **each) for i, each in enumerate(fields)]


def in_dblp(stream, title):
    return {"key": f"DBLP:conf/{stream}/A", "booktitle": title}


def crossref(number, **fields):
    work = {"DOI": f"10.5555/{number}", "type": "journal-article", "title": [f"Knot {number}"]}
    return json.dumps(work | fields) + "\n"


def funder(name, doi=None, ror=None):
    return {"name": name, "DOI": doi, "id": [{"id": ror, "id-type": "ROR"}] if ror else []}


def funded(*funders):
    return [crossref(i, funder=[each]) for i, each in enumerate(funders)]


def reference(title=None, author="Pell", journal="Loom Letters", volume="12", page="345"):
    return {"article-title": title, "author": author, "year": "1998", "journal-title": journal,
            "volume": volume, "first-page": page}


def citing(*lists):
    return [crossref(i, reference=each if isinstance(each, list) else [each])
            for i, each in enumerate(lists)]


class Grouping(TestCase):
    suffix = "bib"
    link = "dblp:publishedInStream"

    def source(self, records):
        return self.write(f"in.{self.suffix}", "".join(records))

    def nodes(self, records):
        """For each record, in order, the IRI and the name of what it links to."""
        rows = select(f"SELECT * {{ ?w schema:name ?t ; {self.link} ?n OPTIONAL {{ ?n schema:name ?name }} }}",
                      self.source(records))
        found = {row["t"]: (row["n"], row.get("name")) for row in rows}
        return [found.get(f"Knot {i}") for i in range(len(records))]

    def assertGroups(self, records, expected):
        """`expected` has a letter for each record: the same for the same node, and - for none."""
        letters = {None: "-"}
        found = [letters.setdefault(node, chr(ord("a") + len(letters) - 1)) for node in self.nodes(records)]
        self.assertEqual("".join(found), expected, records)

    def assertNames(self, records, *expected):
        self.assertEqual([name for _, name in self.nodes(records)], list(expected))


class Journals(Grouping):
    def test_spellings_of_one_journal(self):
        for names in [("Journal of Textile Computing", "J Text Comput", "J. of Textile Comput."),
                      ("Warp & Weft Research", "Warp and Weft Research", "Warp Weft Res"),
                      ("Spindle", "Spindle. Conference: 94th Annual Meeting", "Spindle (London, England)"),
                      ("Annals of Dyeing : the official journal of the Dye Society", "Ann Dye"),
                      ("Journal of Weaving", "Journal of weaving.Journal du tissage", "J Weav = J Tiss"),
                      ("New Zealand Journal of Wool", "N Z J Wool"),
                      ("Japanese Journal of Silk, Part B", "Jpn J Silk B"),
                      ("Loom Design, Development and Repair", "Loom Des Devel Repair")]:
            self.assertGroups(articles(*names), "a" * len(names))

    def test_different_journals(self):
        for names in [("Yarn Res", "Yarn Reviews"), ("Yarn Res", "Yarn Resources"),
                      ("Journal of Knot", "Journal of Knotting"), ("Spin", "Spindle"),
                      ("Loom Rev A", "Loom Review Applied"), ("Loom Review A", "Loom Review"),
                      ("Loom Stud II", "Loom Studies III"), ("Journal of Looms", "Journal on Looms"),
                      ("Loom Surfaces: Wool", "Loom Surfaces: Silk"),
                      ("Spindle (Leeds)", "Spindle (Lyon)")]:
            self.assertGroups(articles(*names), "ab")

    def test_a_name_that_fits_two_joins_neither(self):
        self.assertGroups(articles("J Text Comp", "Journal of Textile Computing",
                                   "Journal of Textile Composites", "J Text Comput"), "abcb")
        self.assertGroups(articles("Spindle", "Spindle (Leeds)", "Spindle (Lyon)"), "abc")

    def test_an_abbreviation_with_another_issn(self):
        self.assertGroups(articles(("J Text Comp", WARP), ("Journal of Textile Computing", DYE)), "ab")

    def test_a_meeting_does_not_name_its_journal(self):
        alone = self.nodes(articles("Spindle"))
        tail = "Spindle. Conference: 94th Annual Meeting"
        self.assertEqual(self.nodes(articles(tail, tail, "Spindle")), alone * 3)
        self.assertNames(articles(tail), "Spindle")

    def test_one_wrong_issn(self):
        dyeing = [("Annals of Dyeing", DYE)] * 2
        for others, iri in [([("Loom Transactions", WARP)] * 2, "urn:issn:" + WARP),
                            (["Loom Transactions"], self.nodes(articles("Loom Transactions"))[0][0]),
                            ([], self.nodes(articles("Loom Transactions"))[0][0])]:
            nodes = self.nodes(articles(*dyeing, ("Loom Transactions", DYE), *others))
            self.assertEqual(set(nodes[:2]), {("urn:issn:" + DYE, "Annals of Dyeing")})
            self.assertEqual(set(nodes[2:]), {(iri, "Loom Transactions")})

    def test_the_issn_of_a_sister_journal(self):
        self.assertGroups(articles(("Loom Review B", DYE), ("Loom Review C", DYE),
                                   ("Loom Review C", WARP), ("Loom Review C", WARP)), "abbb")

    def test_an_issn_still_joins_other_names(self):
        self.assertGroups(articles(*[("Annals of Dyeing", DYE), ("Faerberei", DYE)] * 2, ("Ann Dye", DYE)),
                          "aaaaa")
        self.assertGroups(articles(("LMB", DYE), ("LMB", DYE), ("Loomboat", DYE)), "aaa")


class Conferences(Grouping):
    def test_the_years_of_one_conference(self):
        self.assertNames(papers(f"Proceedings of the Twenty-First Annual {LOOMS}, Leeds, UK, May 3-5, 2019",
                                "Proc. 22nd Int. Conf. on Looms (LOOM'20)",
                                f"LOOM 2021 - {LOOMS}, Sydney, NSW, Australia",
                                "Looms - 24th International Conference, LOOM 2022, Lyon, Proceedings, Part I",
                                "LOOM23"), *[LOOMS] * 5)

    def test_an_abbreviated_name_is_spelled_out(self):
        self.assertNames(papers("Proc. 3rd Int. Symp. Theory of Looms"), "International Symposium on Theory of Looms")

    def test_a_name_with_commas(self):
        name = "Symposium on Warp, Weft and Twill"
        self.assertNames(papers(f"3rd {name}, Leeds, UK", f"{name} (SWWT 2021)"), name, name)

    def test_different_conferences(self):
        for titles in [(LOOMS, "European Conference on Looms"), (LOOMS, "International Workshop on Looms"),
                       (f"IEEE {LOOMS}", f"SIAM {LOOMS}"), (f"{LOOMS} (ICL)", f"{LOOMS} (LOOM)"),
                       (f"{LOOMS} (LOOM 2020)", f"Companion to the {LOOMS} (LOOM 2020)"),
                       ("LOOM 2020", "LOOM 2020 Workshops"), ("LOOM 2020", "LOOM 2020 Workshop on Knots"),
                       ("LOOM 2020", "Workshop on Knots, co-located with LOOM 2020"),
                       ("LOOM 2020", "First Workshop on Knots, LOOM 2020"), ("LOOM 2020", "Knots@LOOM 2020"),
                       ("Advances in Weaving - WEAVE 2020", "Advances in Weaving - EUROWEAVE 2020")]:
            self.assertGroups(papers(*titles), "ab")

    def test_one_acronym_of_two_conferences(self):
        self.assertGroups(papers("Conference on Silk Weaving (CSW 2019)", "Conference on Soft Wool (CSW 2019)",
                                 "CSW 2020", "Conference on Soft Wool"), "abcb")

    def test_a_title_that_names_no_conference(self):
        self.assertGroups(papers("Proceedings", "Proceedings of the 5th International Conference"), "--")
        self.assertGroups([entry(0, "incollection", booktitle="Handbook of Looms")], "-")

    def test_a_journal_of_the_same_name_keeps_its_iri(self):
        journal = entry(1, "article", journal="Soft Wool")
        nodes = self.nodes([*papers("Soft Wool"), journal])
        self.assertNotEqual(nodes[0][0], nodes[1][0])
        self.assertEqual(nodes[1], self.nodes(articles("Soft Wool"))[0])

    def test_papers_without_keys_join_the_dblp_stream(self):
        nodes = self.nodes(papers(in_dblp("loom", f"11th {LOOMS}, LOOM 2019, Leeds, UK"), LOOMS, "LOOM '21"))
        self.assertEqual({iri for iri, _ in nodes}, {"https://dblp.org/streams/conf/loom"})

    def test_the_name_of_a_dblp_stream(self):
        self.assertNames(papers(in_dblp("lips", f"{LOOMS}, LoomIPS 2019")), "LoomIPS")
        self.assertNames(papers(in_dblp("loom", "Workshop on Knot Bots, KB@LOOM 2019")), "LOOM")

    def test_the_event_of_a_crossref_record(self):
        self.suffix = "json"
        event = {"name": f"LOOM '20: 12th {LOOMS}"}
        self.assertNames([crossref(0, type="proceedings-article", event=event,
                                   **{"container-title": ["Weaving the Future"]})], LOOMS)

    def test_the_page_of_a_series(self):
        site = self.folder / "site"
        source = self.source(papers(f"11th {LOOMS} (LOOM 2019)", f"12th {LOOMS} (LOOM 2020)"))
        run("publish", source, "-o", site, "--base", "https://example.org/")
        pages = [path.read_text("utf-8") for path in site.glob("venue/international-conference-on-looms-*/index.html")]
        self.assertEqual(len(pages), 1)
        for text in "Conference", f"11th {LOOMS}", f"12th {LOOMS}", "Knot 0", "Knot 1":
            self.assertIn(text, pages[0])

    def test_top_venues_counts_each_work_once(self):
        source = self.source([*papers(f"11th {LOOMS}", f"12th {LOOMS}"),
                              entry(2, "incollection", booktitle="Handbook of Looms")])
        for engine in [], ["--engine", "rasqal"]:
            rows = run("query", source, "-n", "top-venues", "-t", "csv", *engine).stdout.splitlines()
            self.assertEqual([row.split(",")[:2] for row in rows[1:]], [[LOOMS, "2"], ["Handbook of Looms", "1"]])


class Volumes(Grouping):
    link = "dblp:publishedAsPartOf"

    def test_the_titles_of_one_volume(self):
        self.assertGroups(papers(f"Proceedings of the 12th {LOOMS} (LOOM 2020)", "LOOM '20", LOOMS), "aaa")

    def test_different_volumes(self):
        for volumes in [("LOOM 2019", "LOOM 2020"), (f"11th {LOOMS}", f"12th {LOOMS}"),
                        (LOOMS, {"booktitle": LOOMS, "year": 2021}),
                        ("LOOM 2020, Part I", "LOOM 2020, Part II"),
                        ({"booktitle": "LOOM 2020", "isbn": "9780000000002"},
                         {"booktitle": "Proc. LOOM", "isbn": "9780000000019"})]:
            self.assertGroups(papers(*volumes), "ab")


class Funders(Grouping):
    suffix = "json"
    link = "schema:funder"

    def test_a_doi_and_a_ror(self):
        self.assertGroups(funded(funder("Yarn Council", YARN, YARN_ROR), funder(None, ror=YARN_ROR),
                                 funder("YC", YARN)), "aaa")
        self.assertGroups(funded(funder("Yarn Council", YARN), funder("Yarn Council", ror=YARN_ROR)), "aa")
        self.assertGroups(funded(funder("Council", ror=WOOL_ROR), funder("Council", ror=YARN_ROR)), "ab")

    def test_one_wrong_ror(self):
        yarn, wool = funder("Yarn Council", YARN, YARN_ROR), funder("Wool Fund", WOOL, WOOL_ROR)
        self.assertGroups(funded(yarn, yarn, funder("Yarn Council", YARN, WOOL_ROR), wool, wool,
                                 funder(None, ror=WOOL_ROR)), "aaabbb")

    def test_one_wrong_name(self):
        yarn, stray = funder("Yarn Council", YARN), funder("Wool Fund", YARN)
        for wool in funder("Wool Fund"), funder("Wool Fund", WOOL), funder("Wool Fund", ror=WOOL_ROR):
            self.assertNames(funded(yarn, stray, wool, wool, funder("Wool Fund")),
                             *["Yarn Council"] * 2, *["Wool Fund"] * 3)

    def test_the_ror_is_written_back(self):
        turtle = run("convert", self.source(funded(funder("Yarn Council", YARN, YARN_ROR)))).stdout
        written = run("convert", self.write("graph.ttl", turtle), "-t", "crossref").stdout
        self.assertIn(YARN, written)
        self.assertIn(YARN_ROR, written)


class References(Grouping):
    suffix = "json"
    link = "schema:citation"
    title = "Shuttle speed in cold weaving sheds"

    def count(self, records):
        return len(select("SELECT DISTINCT ?r { ?w schema:citation ?r }", self.source(records)))

    def test_first_author_year_volume_and_page(self):
        self.assertGroups(citing(reference(self.title, "I. Pell"), reference(author="Pell IB", journal="Loom Lett."),
                                 reference("Shuttle sped in cold weaving sheds", "Pell, Ivo", page="345-9")), "aaa")

    def test_another_work_in_nearly_that_place(self):
        for other in [reference(author="Quill"), reference(volume="13"), reference(page="346"),
                      reference(page="S345"), reference(journal="Annals of Dyeing")]:
            self.assertGroups(citing(reference(), other), "ab")

    def test_two_abstracts_on_one_page(self):
        self.assertGroups(citing(reference(self.title), reference("Indigo fastness under lamps"), reference()), "abc")

    def test_a_work_of_the_corpus(self):
        own = crossref("own", author=[{"given": "Ivo", "family": "Pell"}], issued={"date-parts": [[1998]]},
                       volume="12", page="345-350", **{"container-title": ["Loom Letters"]})
        self.assertEqual(self.nodes([*citing(reference()), own])[0][0], "https://doi.org/10.5555/own")

    def test_another_volume_and_page_outweigh_the_title(self):
        self.assertGroups(citing(reference(self.title), reference(self.title, volume="14", page="9")), "ab")
        self.assertGroups(citing(reference(self.title), reference(self.title, page="354")), "aa")

    def test_unlike_subtitles(self):
        main = "Records of the Grand Weaver"
        wool, silk, bare = (reference(main + rest, volume=None) for rest in (": Wool Years", ": Silk Years", ""))
        self.assertGroups(citing(wool, silk), "ab")
        self.assertGroups(citing(wool, bare), "aa")
        nodes = self.nodes(citing(wool, silk, bare))
        self.assertNotEqual(nodes[0][0], nodes[1][0])

    def test_two_entries_of_one_list(self):
        article = reference(self.title)
        talk = reference(self.title, journal="Proc. LOOM", volume=None, page=None)
        self.assertEqual(self.count(citing(article, talk)), 1)
        self.assertEqual(self.count(citing([article, talk])), 2)
        self.assertEqual(self.count(citing([article, talk], article, talk)), 2)
        self.assertEqual(self.count(citing([article, reference(self.title.upper() + ".")])), 1)


class ReadBack(TestCase):
    QUERY = """SELECT DISTINCT ?n ?name { VALUES ?type { schema:Organization dblp:Stream }
                                          ?n a ?type OPTIONAL { ?n schema:name ?name } } ORDER BY ?n ?name"""

    def test_funders_institutions_and_venues(self):
        for folder in "crossref", "openalex", "datacite":
            turtle = self.write(f"{folder}.ttl", run("convert", data(folder), status=None).stdout)
            first = select(self.QUERY, data(folder), status=None)
            self.assertGreater(len(first), 20)
            self.assertEqual(select(self.QUERY, turtle), first)


class Stores(unittest.TestCase):
    def check(self, syntax, records):
        """Takes each record out of the whole, and puts it back."""
        files = {f"f{i}": Source(syntax, (record,)) for i, record in enumerate(records)}
        steps = [Step(files)]
        for name, source in files.items():
            steps += [Step(unload=(name,)), Step({name: source})]
        self.assertEqual(histories.replay(steps), len(steps) - 1)

    def test_abbreviations(self):
        self.check("bibtex", articles("J Text Comp", "Journal of Textile Computing",
                                      "Journal of Textile Composites"))

    def test_a_wrong_issn(self):
        self.check("bibtex", articles(("Annals of Dyeing", DYE), ("Annals of Dyeing", DYE),
                                      ("Loom & Shed", DYE), "The Loom and Shed"))

    def test_series_and_volumes(self):
        self.check("bibtex", papers(in_dblp("csw", "Conference on Silk Weaving, CSW 2020"), "CSW 2020",
                                    "Conference on Soft Wool (CSW 2020)", "Proc. Conf. on Silk Weaving"))

    def test_funders(self):
        self.check("crossref", funded(funder("Yarn Council", YARN, YARN_ROR), funder("Wool Fund", YARN, WOOL_ROR),
                                      funder("Wool Fund"), funder(None, ror=YARN_ROR)))

    def test_references(self):
        talk = reference(References.title, volume=None, page=None)
        self.check("crossref", citing(reference(), reference("Indigo fastness under lamps"),
                                      [reference(References.title), talk], talk))
