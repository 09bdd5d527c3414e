"""Which records are one work: normal forms, the evidence for and against, and what `check` suggests."""

import json
import random
import re
import string
from collections import defaultdict

from random_corpus import Source, Step
from support import TestCase, csl, run
from test_store_histories import replay

TITLE = "Lichen growth on granite walls in harbour towns"
LONG = f"{TITLE} of the northern coast after dry summers"
PAPER = {"title": TITLE, "author": "Arden, Noor and Belcastro, Teo", "journal": "Annals of Lichenology", "year": 2018}
PLACED = {"volume": 41, "pages": "212--219"}
ABSTRACT = {"volume": 41, "pages": "A31"}
ISSUE = {"volume": 41, "number": 3}
BOOK = {"kind": "book", "journal": None}
THREE = "Arden, Noor and Belcastro, Teo and Crewe, Ida"


def bib(key, kind="article", **changes):
    fields = "".join(f", {name} = {{{value}}}" for name, value in (PAPER | changes).items() if value)
    return f"@{kind}{{{key}{fields}}}\n"


def ris(**tags):
    tags = {"TY": "JOUR", "TI": TITLE, "AU": "Arden, Noor", "T2": PAPER["journal"], "PY": 2018} | tags
    return "".join(f"{tag}  - {value}\n" for tag, value in tags.items()) + "ER  - \n"


def works(text):
    """A string for each work: its citation keys, sorted."""
    keys = defaultdict(list)
    output = run("convert", "-t", "ntriples", stdin=text).stdout
    for node, key in re.findall(r'^(\S+) <\S+citationKey> "(\w+)"', output, re.MULTILINE):
        keys[node].append(key)
    return sorted(" ".join(sorted(found)) for found in keys.values())


def suggestions(text):
    output = run("check", stdin=text, status=None).stdout
    lines = re.findall(r"^same (\S+) (\S+) +# ([^:]+):", output, re.MULTILINE)
    return [(" ".join(sorted((a, b))), why) for a, b, why in lines]


# A row has a field, its two values, and what else both records have.
COPIES = (
    ("volume", "41 (Suppl. 2)", "Vol. 41", {}),
    ("volume", "XLI", "41", {}),
    ("volume", "2)", "41", {}),
    ("volume", "2", "41", ABSTRACT),
    ("number", "3 September", "03", {}),
    ("number", "3-4", "4", {}),
    ("number", "3 SUPPL. 1", "3", {}),
    ("number", "3", "4", PLACED),
    ("number", "1207", "1208", {"title": LONG}),
    ("pages", "E77--E81", "e77-81; discussion e82", {}),
    ("pages", "S14--S22", "Suppl-22", {}),
    ("pages", "4-Sep", "4--9", {}),
    ("pages", "212--219", "219", {}),
    ("pages", "1--8", "e70211", {}),
    ("year", 2017, 2018, PLACED),
    ("year", 2016, 2018, ISSUE),
    ("month", "feb", "jun", PLACED),
    ("journal", "Ann Lichenol", "Annals of Lichenology. Conference: 9th Meeting on Moss", {}),
    ("journal", "Ann Lichenol", "Annals of Lichenology [Electronic Resource]", {}),
    ("edition", "3rd ed.", "Third", BOOK),
    ("pages", "xii + 310", "310", BOOK),
    ("note", "Version 2.1", "v2.1.0", {"kind": "manual", "journal": None}),
    ("url", "http://www.moss.example/walls/", "https://moss.example/walls#top", {"kind": "online", "journal": None}),
    ("title", TITLE, f"{TITLE}.[Erratum appears in Ann Lichenol. 2019;42(1):7]", {}),
    ("title", TITLE, f"[{TITLE}]. [Review] [12 refs] [German]", {}),
    ("title", TITLE, f"{TITLE.upper()} 1", ISSUE),
    ("title", TITLE, TITLE.replace("harbour", "harbor"), {}),
    ("title", "β-glucan in lichens of walls", "Beta-glucan in lichens of walls", {}),
    ("title", "Lichens on walls (panel): why?", "Lichens on walls: why? (panel session)", {}),
    ("title", f"{TITLE}, part 2", f"{TITLE}, Part II", {}),
    ("title", "Seawall lichens and their sea spray", "Sea wall lichens and their salty sea spray", {}),
    ("title", f"[{TITLE}]", "Flechtenwuchs an Granitmauern der Hafenstädte", PLACED),
    ("title", TITLE, "La croissance des lichens sur les murs", {"doi": "10.5555/lichen"}),
    ("title", "Editorial", "EDITORIAL.", ISSUE),
    ("author", PAPER["author"], "Noor, Arden and Teo, Belcastro", {}),
    ("author", PAPER["author"], "{Harbour Lichen Study Group}", {}),
    ("author", "Arden, Noor", "Ardenn, N.", {}),
    ("author", "{Royal Lichen Society}", "Society, Royal Lichen", {}),
    ("year", 2015, 2018, {"pmid": 29000417}),
    ("pmid", "PMID: 29000417", "29000417", {}),
)
OTHERS = (
    ("volume", "41 (Suppl. 2)", "42", {}),
    ("volume", "4A", "4B", BOOK),
    ("volume", "1", "2", ABSTRACT),
    ("number", "3 March", "4 April", {}),
    ("number", "Suppl 1", "Suppl 2", {}),
    ("number", "3", "4", {"volume": 41, "pages": "95"}),
    ("number", "3", "4", {"title": LONG}),
    ("number", "TR-2018-4", "TR-2018-5", {"kind": "techreport", "journal": None}),
    ("pages", "1--4", "61--64", {"volume": 41}),
    ("pages", "iii", "vii", {}),
    ("pages", "S14", "A14", {}),
    ("pages", "7:1--7:20", "9:1--9:20", {}),
    ("eid", "104", "233", {"pages": "1--9"}),
    ("month", "feb", "jun", {}),
    ("pmid", 29000417, 29000418, PLACED),
    ("pmid", 29000417, 29000418, {"doi": "10.5555/letters"}),
    ("edition", "2nd", "Third", BOOK),
    ("pages", "xii + 310", "xii + 364", BOOK),
    ("chapter", "3", "IV", {"kind": "inbook", "journal": None, "doi": "10.5555/book"}),
    ("version", "1.2", "1.10", {"kind": "software", "journal": None}),
    ("note", "Release 4.1", "Release 4.2", {"kind": "misc", "journal": None}),
    ("howpublished", r"\url{https://moss.example/a}", r"\url{https://moss.example/b}", {"kind": "misc", "journal": None}),
    ("crossref", "moss18", "fern18", {"kind": "inproceedings", "journal": None}),
    ("title", f"{TITLE}: a protocol", f"{TITLE}: first results", {}),
    ("title", f"{TITLE}: study protocol for a randomised trial", f"{TITLE}: a randomised trial", {}),
    ("title", f"{TITLE}: a pilot study", TITLE, {}),
    ("title", f"{TITLE}: costs", f"{TITLE}: benefits", ABSTRACT | {"doi": "10.5555/supplement"}),
    ("title", TITLE, TITLE.replace("granite", "brick"), ABSTRACT),
    ("title", f"{TITLE}. Series A", f"{TITLE}. Series C", {}),
    ("title", f"{TITLE} 1", f"{TITLE} 2", ISSUE),
    ("title", TITLE, f"{TITLE} 1", {}),
    ("title", TITLE, f"{TITLE} [Erratum]", {}),
    ("title", TITLE, f"{TITLE} (demo)", {}),
    ("title", TITLE, "Fern spores in old wells", PLACED),
    ("title", TITLE, "Fern spores in old wells", {"pmid": 29000417}),
    ("title", "Vitamin A in lichens of walls", "Vitamin D in lichens of walls", {}),
    ("title", "Counting lichens in F", r"Counting lichens in F\#", BOOK),
    ("title", "Indexing lichens with R-trees", "Indexing lichens with R*-trees", {}),
    ("title", "From moss to lichen on walls", "From lichen to moss on walls", {}),
    ("title", "Principles of microecology", "Principles of macroecology", BOOK),
    ("title", "Symmetric growth of lichens", "Asymmetric growth of lichens", {}),
    ("title", "Book review", "Book Review", ISSUE),
    ("author", THREE, "Arden, Piet and Dovic, Una and Espen, Rolf", {}),
    ("author", "Arden, Noor", "Arden, Piet", {}),
    ("author", "{Northern Moss Council}", "{Southern Fern Council}", {}),
)


def pair(field, first, second, common):
    return bib("a", **common | {field: first}), bib("b", **common | {field: second})


class Evidence(TestCase):
    def test_copies_are_merged(self):
        for row in COPIES:
            with self.subTest(row):
                self.assertEqual(works("".join(pair(*row))), ["a b"])

    def test_other_works_stay_apart(self):
        for row in OTHERS:
            with self.subTest(row):
                self.assertEqual(works("".join(pair(*row))), ["a", "b"])

    def test_tags_and_entities_in_a_title(self):
        tagged = ris(ID="a", TI="SO<sub>2</sub> &amp; <i>Lecanora</i> on walls")
        self.assertEqual(works(tagged + ris(ID="b", TI="SO2 and Lecanora on walls")), ["a b"])

    def test_an_article_number_in_the_pages(self):
        self.assertEqual(works(bib("a", eid="e104") + bib("b", pages="e104")), ["a b"])
        self.assertEqual(works(bib("a", eid="e104") + bib("b", pages="e233")), ["a", "b"])

    def test_a_column_on_the_same_pages_of_two_issues(self):
        text = bib("a", number=8, month="aug", **PLACED) + bib("b", number=9, month="sep", **PLACED)
        self.assertEqual(works(text), ["a", "b"])

    def test_a_chapter_with_the_title_and_doi_of_its_book(self):
        book = bib("a", doi="10.5555/book", **BOOK)
        chapter = bib("b", "incollection", journal=None, booktitle=TITLE, pages="9--30", doi="10.5555/book")
        self.assertEqual(works(book + chapter), ["a", "b"])

    def test_a_record_that_says_little_ties_no_two_works(self):
        for field, first, second in (
            ("title", f"{TITLE}: a protocol", f"{TITLE}: first results"),
            ("pmid", 29000417, 29000418),
            ("month", "feb", "jun"),
        ):
            with self.subTest(field):
                self.assertEqual(works("".join(pair(field, first, second, {})) + bib("c")), ["a", "b", "c"])

    def test_rivals_that_are_copies_block_nothing(self):
        bylines = (f"{THREE} and {last}" for last in ("Dovic, Una", "Espen, Rolf", "Falk, Oda"))
        text = "".join(bib(key, author=names, **PLACED) for key, names in zip("abc", bylines))
        self.assertEqual(works(text), ["a b c"])

    def test_normal_forms_are_not_written(self):
        (item,) = csl(stdin=ris(TI=f"{TITLE}. [Review]", VL="41 (Suppl 2)", IS="3 March"))
        self.assertEqual((item["title"], item["volume"], item["issue"]), (f"{TITLE}. [Review]", "41 (Suppl 2)", "3 March"))

    def test_a_join_says_what_agreed(self):
        for text, reason in (
            (bib("a", **PLACED) + bib("b", title=f"{TITLE}: a survey", **PLACED),
             "one title lacks the subtitle; the authors are the same; same year, venue, volume and first page"),
            (bib("a", pmid=29000417) + bib("b", pmid=29000417), "they have the same PMID"),
        ):
            self.assertIn(f": {reason}\n", run("explain", self.write("in.bib", text), "--about", "a").stdout)


class Pmids(TestCase):
    def test_where_a_pmid_is_found(self):
        for text in (
            bib("a", eprint=29000417, eprinttype="pubmed"),
            bib("a", url="https://pubmed.ncbi.nlm.nih.gov/29000417/"),
            bib("a", note="Publisher: Moss Press PMID: 29000417"),
            json.dumps([{"id": "a", "title": TITLE, "note": "PMID: 29000417\nPMCID: PMC55"}]),
            ris(AN=29000417, DP="NLM"),
            ris(AN=29000417, DB="Ovid MEDLINE(R)"),
            ris(AN="MEDLINE:29000417"),
            ris(C2=29000417, DB="Scopus"),
            ris(AN=61200, C5=29000417, DB="Embase"),
            ris(UR="http://www.ncbi.nlm.nih.gov/pubmed/29000417"),
        ):
            with self.subTest(text):
                self.assertEqual(csl(stdin=text)[0].get("PMID"), "29000417")

    def test_other_numbers_are_no_pmid(self):
        for text in (
            ris(AN=29000417),
            ris(AN=29000417, DB="Embase Medline"),
            ris(C2=29000417),
            bib("a", note="Erratum in PMID: 29000417"),
            bib("a", url="https://moss.example/pubmed/29000417"),
        ):
            with self.subTest(text):
                self.assertNotIn("PMID", csl(stdin=text)[0])

    def test_a_placeholder_joins_nothing(self):
        self.assertEqual(works(bib("a", pmid="0") + bib("b", pmid="0", year=2011)), ["a", "b"])


class Suggestions(TestCase):
    def test_cut_titles_and_debris_without_a_year(self):
        for title in (TITLE[:36], f"T. Belcastro (2018) {TITLE}", "Lichengrowth on granite walls in harbourtowns. Proc"):
            with self.subTest(title):
                text = bib("a") + bib("b", title=title, author="Arden, N.", year=None, journal=None)
                self.assertEqual([keys for keys, _ in suggestions(text)], ["a b"])

    def test_the_likeliest_comes_first_with_its_reason(self):
        other = {"title": "Fern spores in the wells of old farms", "author": "Dovic, Una"}
        text = (bib("a") + bib("b", title=TITLE.replace("granite", "brick"))
                + bib("c", **other) + bib("d", year=2019, **other))
        self.assertEqual(suggestions(text), [("c d", "the years differ"), ("a b", "the titles differ a little")])

    def test_a_short_title_with_other_authors_says_so(self):
        text = bib("a", title="Wall lichens", year=None) + bib("b", title="Wall lichens", author=THREE)
        self.assertEqual(suggestions(text), [("a b", "some of the authors differ")])

    def test_parts_columns_and_strangers_are_not_suggested(self):
        text = (bib("a", title=f"{TITLE} I") + bib("b", title=f"{TITLE} II")
                + bib("c", title="Editorial", number=1) + bib("d", title="Editorial", number=2)
                + bib("f", title="Wall Watch", number=1) + bib("g", title="Wall Watch", number=2)
                + bib("e", title="Moss growth on granite roofs", author="Dovic, Una"))
        self.assertEqual(suggestions(text), [])

    def test_one_title_in_many_records_gives_few_lines_for_each(self):
        lines = suggestions("".join(bib(f"k{i}", volume=i + 1) for i in range(2000)))
        self.assertTrue(1000 <= len(lines) <= 5 * 2000, len(lines))


class Properties(TestCase):
    def records(self, chance):
        rows = chance.sample(COPIES, 6) + chance.sample(OTHERS, 4)
        texts = [text for row in rows for text in pair(*row)]
        return [re.sub(r"\{[ab],", f"{{k{i},", text, count=1) for i, text in enumerate(texts)]

    def test_order_and_repeats_change_no_work(self):
        for seed in range(10):
            chance = random.Random(seed)
            records = self.records(chance)
            changed = records + chance.choices(records, k=8)
            chance.shuffle(changed)
            self.assertEqual(works("".join(changed)), works("".join(records)), seed)

    def test_a_store_meets_every_copy(self):
        """Each pair has its own store, so that nothing else leads from one record to the other."""
        rows = [row for row in COPIES if row[0] in ("title", "author", "year")]
        debris = (bib("a", **ISSUE), bib("b", title=f"Research note {TITLE}", year=None, **ISSUE))
        self.assertEqual(works("".join(debris)), ["a b"])
        for first, second in [debris, *(pair(*row) for row in rows)]:
            with self.subTest(second):
                steps = [Step({"a": Source("bibtex", (first,))}), Step({"b": Source("bibtex", (second,))})]
                self.assertEqual(replay(steps), 1, "the store was rebuilt")

    def test_a_store_follows_competing_evidence(self):
        for seed in range(4):
            chance = random.Random(seed)
            records = self.records(chance)
            files = {f"f{i}": Source("bibtex", tuple(records[i::5])) for i in range(5)}
            steps = [Step({name: source}) for name, source in files.items()]
            steps += [Step(unload=(name,)) for name in chance.sample(sorted(files), 3)]
            with self.subTest(seed):
                replay(steps)

    def test_ten_thousand_records_in_one_issue(self):
        chance = random.Random(1)
        names = ("".join(chance.choices(string.ascii_lowercase, k=12)).title() for _ in range(10_000))
        text = "".join(bib(f"k{i}", author=f"{name}, Ada", **ISSUE) for i, name in enumerate(names))
        self.assertEqual(len(csl(stdin=text, timeout=30)), 10_000)
