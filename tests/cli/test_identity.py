"""One work, one person, one citation graph: what is merged, what stays apart, and who decides."""

import gzip
import json
import random
import re
import runpy
from collections import defaultdict

from rdflib import RDF, Literal, URIRef
from support import BW, DBLP, ROOT, SAMPLES, SCHEMA, TestCase, byline, corpus, csl, data, graph, run

bench = runpy.run_path(str(ROOT / "bench/identity.py"))
labelled = runpy.run_path(str(ROOT / "bench/labelled.py"))

TITLE = "Adaptive Sampling of Glacier Sensor Streams"
OTHER = "A Grammar for Medieval Tax Ledgers"
THIRD = "Folding Paper Bridges under Load"
ORCID = "https://orcid.org/0000-0002-1825-0097"
OTHER_ORCID = "https://orcid.org/0000-0001-5109-3700"
PAPER = {
    "title": TITLE,
    "author": "Mira Kovač and Tomas Lindqvist",
    "journal": "Journal of Field Computing",
    "year": 2019,
}


def bib(key, **changes):
    fields = "".join(f", {k} = {{{v}}}" for k, v in (PAPER | changes).items() if v)
    return f"@article{{{key}{fields}}}\n"


def crossref(doi, title=TITLE, orcid=None, **more):
    author = {"given": "Mira", "family": "Kovač"} | ({"ORCID": orcid} if orcid else {})
    work = {
        "DOI": doi,
        "type": "journal-article",
        "title": [title],
        "author": [author],
        "container-title": [PAPER["journal"]],
        "issued": {"date-parts": [[2019]]},
    }
    return json.dumps({"status": "ok", "message-type": "work", "message": work | more})


def dblp(key, pid, title=TITLE, **more):
    info = {
        "authors": {"author": {"@pid": pid, "text": "Mira Kovač"}},
        "title": f"{title}.",
        "venue": "J. Field Comput.",
        "year": "2019",
        "type": "Journal Articles",
        "key": key,
        "url": f"https://dblp.org/rec/{key}",
    }
    return json.dumps({"result": {"hits": {"hit": [{"info": info | more}]}}})


def doi(text):
    return URIRef(f"https://doi.org/{text}")


def work(triples, key):
    (found,) = triples.subjects(BW.citationKey, Literal(key))
    return found


def instances(triples, kind):
    return set(triples.subjects(RDF.type, kind))


class IdentityCase(TestCase):
    def files(self, *texts):
        return [self.write(f"input{i}.txt", text) for i, text in enumerate(texts)]

    def weave(self, *texts, rules=None):
        options = ["--rules", self.write("rules", rules)] if rules else []
        return graph(*self.files(*texts), *options)

    def assertWorks(self, expected, *texts, rules=None):
        """`expected` has a string for each work: its citation keys, sorted."""
        keys = defaultdict(list)
        for node, key in self.weave(*texts, rules=rules).subject_objects(BW.citationKey):
            keys[node].append(str(key))
        self.assertCountEqual([" ".join(sorted(k)) for k in keys.values()], expected)

    def people(self, *bylines, rules=None):
        """The people of unrelated papers with these bylines."""
        papers = zip("abc", (TITLE, OTHER, THIRD), bylines)
        text = "".join(bib(key, title=title, author=names) for key, title, names in papers)
        return instances(self.weave(text, rules=rules), DBLP.Person)


class PublicData(IdentityCase):
    def test_score_for_works(self):
        self.assertGreaterEqual(bench["score_works"](data("matching")).f1, 0.98)

    def test_scores_for_people(self):
        for folder, f1, precision in ("dblp-json", 0.947, 0.955), ("dblp-json/theory", 0.965, 0.983):
            with self.subTest(folder):
                score = bench["score_people"](data(folder).glob("*.json"))
                self.assertGreaterEqual(score.f1, f1)
                self.assertGreaterEqual(score.precision, precision)

    def test_scores_on_the_labelled_sets(self):
        for name, least, most in (
            ("respiratory", {}, {"lost": 0, "missed": 18}),
            ("cytology", {}, {"lost": 0, "missed": 8}),
            ("diabetes", {}, {"lost": 0, "missed": 8}),
            ("copper", {}, {"lost": 0}),
            ("misq", {}, {"lost": 8, "missed": 300}),
            ("scholar_valid", {"precision": 0.997, "suggested": 0.8}, {}),
            ("aaai", {"precision": 0.965, "F1": 0.955}, {}),
            ("aaai_initials", {"precision": 0.93, "F1": 0.852}, {}),
            ("aminer", {"F1": 0.8}, {}),
            ("journals", {}, {"splits": 25, "false joins": 5}),
            ("references", {"precision": 0.983, "F1": 0.96}, {}),
        ):
            figures = labelled["score"](data("identity"), name)
            for what in least | most:
                with self.subTest(name=name, what=what):
                    self.assertGreaterEqual(figures[what], least.get(what, 0))
                    self.assertLessEqual(figures[what], most.get(what, 1))

    def test_one_work_for_each_dblp_key(self):
        text = corpus().decode()
        keys = set(re.findall(r"^@\w+\{(DBLP:[^,\s]+),", text, re.MULTILINE))
        output = run("convert", self.write("corpus.bib", text), "-t", "csl").stdout
        ids = re.findall(r'^    "id": "(DBLP:.*)",$', output, re.MULTILINE)
        self.assertGreater(len(keys), 15000)
        self.assertEqual(len(ids), len(keys))
        self.assertEqual(set(ids) ^ keys, set())

    def test_search_replies_give_the_corpus_person_iris(self):
        text = gzip.decompress(data("dblp-bibtex/corpus.bib.gz").read_bytes()).decode()
        pattern = r"^@\w+\{DBLP:(conf/sigmod/[^,]+19\w?),.*?(?=^@)"
        entries = {m[1]: m[0] for m in re.finditer(pattern, text, re.MULTILINE | re.DOTALL)}
        reply = data("dblp-json/sigmod-2019.json")
        hits = {h["info"]["key"]: h for h in json.loads(reply.read_bytes())["result"]["hits"]["hit"]}
        triples = graph(self.write("sigmod.bib", "".join(entries.values())), reply)
        records = {URIRef(f"https://dblp.org/rec/{key}") for key in entries.keys() | hits.keys()}
        self.assertEqual(instances(triples, DBLP.Publication) ^ records, set())
        shared = entries.keys() & hits.keys()
        self.assertGreater(len(shared), 100)
        for key in shared:
            authors = hits[key]["info"]["authors"]["author"]
            authors = authors if isinstance(authors, list) else [authors]
            node = URIRef(f"https://dblp.org/rec/{key}")
            pids = {URIRef(f"https://dblp.org/pid/{author['@pid']}") for author in authors}
            self.assertEqual(set(triples.objects(node, DBLP.createdBy)), pids, key)
            self.assertEqual(len(byline(triples, node)), len(authors), key)


class Works(IdentityCase):
    def test_likeness(self):
        for changes in (
            {"title": TITLE.upper()},
            {"title": "Adaptive sampling of glacier-sensor streams."},
            {"title": f"{TITLE}: A Field Study"},
            {"author": "Mira Kovac and Tomas Lindqvist"},
            {"author": "Tomas Lindqvist and Mira Kovač"},
            {"author": "Kovač, M. and Lindqvist, T."},
            {"journal": "J. Field Comput."},
            {"doi": "10.1000/a"},
        ):
            with self.subTest(changes):
                self.assertWorks(["a b"], bib("a"), bib("b", **changes))

    def test_unlikeness(self):
        for changes in {"title": OTHER}, {"author": "Ngozi Okafor"}, {"year": 2009}:
            with self.subTest(changes):
                self.assertWorks(["a", "b"], bib("a"), bib("b", **changes))

    def test_shared_identifiers(self):
        arxiv = {"eprint": "1901.01234", "archiveprefix": "arXiv", "journal": None}
        sparse = {"author": None, "year": None}
        self.assertWorks(["a b"], bib("a", doi="10.1000/x"), bib("b", doi="10.1000/X", **sparse))
        self.assertWorks(["a b"], bib("a", **arxiv), bib("b", **arxiv, **sparse))

    def test_recurring_titles_stay_apart(self):
        issues = [bib(key, title="Editorial", number=n) for n, key in enumerate("ab", 1)]
        self.assertWorks(["a", "b"], *issues)

    def test_two_dblp_keys_stay_apart(self):
        keys = ["DBLP:journals/jfc/K19", "DBLP:journals/jfc/K19a"]
        self.assertWorks(keys, *(bib(key, doi="10.1000/a") for key in keys))

    def test_a_record_without_doi_does_not_join_two_dois(self):
        triples = self.weave(bib("a", doi="10.1000/a"), bib("b", doi="10.1000/b"), bib("c"))
        self.assertEqual(work(triples, "a"), doi("10.1000/a"))
        self.assertEqual(work(triples, "b"), doi("10.1000/b"))

    def test_one_doi_on_different_titles(self):
        text = bib("a", doi="10.1000/book") + bib("b", doi="10.1000/book", title=OTHER)
        self.assertWorks(["a", "b"], text)
        self.assertRegex(run("convert", stdin=text).stderr, r"warning: .*(DOI|10\.1000/book)")

    def test_preprint_is_linked(self):
        preprint = bib("a", journal="CoRR", volume="abs/1801.01234", eprint="1801.01234",
                       archiveprefix="arXiv", year=2018)
        triples = self.weave(preprint, bib("b"))
        a, b = work(triples, "a"), work(triples, "b")
        self.assertNotEqual(a, b)
        self.assertEqual(list(triples.subject_objects(BW.preprintOf)), [(a, b)])
        self.assertEqual(list(triples.subject_objects(BW.hasPreprint)), [(b, a)])

    def test_union_of_facts(self):
        (item,) = csl(stdin=bib("a", volume=7) + bib("b", pages="10--19"))
        self.assertEqual(str(item["volume"]), "7")
        self.assertRegex(item["page"], r"^10\D19$")

    def test_markup_survives_a_title_in_another_case(self):
        mine = bib("a", title="Looms of {Jacquard} in $O(n)$ Time", doi="10.5555/1")
        for theirs, expected in (
            ("Looms of jacquard in O(n) time", "Looms of {Jacquard} in $O(n)$ time"),
            ("Looms of Jacquard in O(n) times", "Looms of Jacquard in O(n) times"),
            ("Looms of Jacquard in O(", "Looms of Jacquard in O("),
        ):
            text = run("convert", *self.files(mine, crossref("10.5555/1", theirs)), "-t", "bibtex").stdout
            self.assertEqual(text.count("@article"), 1)
            self.assertIn(f"= {{{expected}}},", text)

    def test_every_key_is_kept_with_a_warning(self):
        result = run("convert", "-t", "bibtex", stdin=bib("first") + bib("second"))
        keys = re.findall(r"(?:@article|\bids\s*= )\{(\w+)", result.stdout)
        self.assertCountEqual(keys, ["first", "second"])
        self.assertEqual(result.stdout.count("@article"), 1)
        self.assertRegex(result.stderr, r"warning: .*\b(first|second)\b")
        self.assertIn("2 records read, 1 merged, 0 skipped", result.stderr)

    def test_one_set_of_signatures_from_any_formats(self):
        text = bib("a")
        copies = [run("convert", "-t", to, stdin=text).stdout for to in ("ris", "csl", "turtle")]
        triples = self.weave(text, *copies)
        (node,) = instances(triples, DBLP.Publication)
        self.assertEqual(byline(triples, node), ["Mira Kovač", "Tomas Lindqvist"])


class People(IdentityCase):
    def test_pid_and_orcid_spread(self):
        triples = self.weave(
            dblp("journals/jfc/K19", "12/345", doi="10.1000/A"),
            crossref("10.1000/a", orcid=ORCID),
            crossref("10.1000/b", OTHER, orcid=ORCID),
        )
        person = URIRef("https://dblp.org/pid/12/345")
        self.assertEqual(instances(triples, DBLP.Person), {person})
        self.assertEqual(triples.value(person, DBLP.orcid), URIRef(ORCID))
        self.assertEqual(triples.value(doi("10.1000/b"), DBLP.authoredBy), person)

    def test_different_identifiers_stay_apart(self):
        for texts in (
            (dblp("journals/jfc/K19", "12/345"), dblp("journals/jfc/K19a", "12/346", OTHER)),
            (crossref("10.1000/a", TITLE, ORCID), crossref("10.1000/b", OTHER, OTHER_ORCID)),
        ):
            self.assertEqual(len(instances(self.weave(*texts), DBLP.Person)), 2)

    def test_homonym_numbers(self):
        self.assertEqual(len(self.people("Li Bo 0001", "Li Bo 0002", "Li Bo 0001")), 2)

    def test_initials_join_a_single_candidate(self):
        self.assertEqual(len(self.people("Tomas Lindqvist", "T. Lindqvist")), 1)

    def test_initials_stay_apart_between_two_candidates(self):
        self.assertEqual(len(self.people("Tomas Lindqvist", "Tove Lindqvist", "T. Lindqvist")), 3)

    def test_initials_follow_a_coauthor(self):
        triples = self.weave(
            bib("a"),
            bib("b", title=OTHER, author="Tove Lindqvist"),
            bib("c", title=THIRD, author="M. Kovač and T. Lindqvist"),
        )
        a, c = (set(triples.objects(work(triples, key), DBLP.authoredBy)) for key in "ac")
        self.assertEqual(a, c)
        self.assertEqual(len(instances(triples, DBLP.Person)), 3)


class Citations(IdentityCase):
    def test_references_resolve_to_the_corpus(self):
        for reference in (
            {"DOI": "10.1000/A"},
            {"article-title": TITLE.lower(), "author": "Kovac", "year": "2019"},
            {"unstructured": f"M. Kovač and T. Lindqvist. 2019. {TITLE}. J. Field Comput. 7, 1-9."},
        ):
            with self.subTest(reference):
                citing = crossref("10.1000/b", OTHER, reference=[{"key": "r1"} | reference])
                triples = self.weave(bib("DBLP:journals/jfc/K19", doi="10.1000/a"), citing)
                cited = list(triples.objects(doi("10.1000/b"), SCHEMA.citation))
                self.assertEqual(cited, [URIRef("https://dblp.org/rec/journals/jfc/K19")])

    def test_the_samples_cite_one_common_work(self):
        triples = graph(*sorted(SAMPLES.glob("crossref-*")))
        citing = set(triples.subjects(SCHEMA.citation))
        first, second = (set(triples.objects(node, SCHEMA.citation)) for node in citing)
        (common,) = first & second
        self.assertIn("jeon", " ".join([common, *triples.objects(common)]).lower())
        self.assertNotIn(common, instances(triples, DBLP.Publication))

    def test_a_funder_without_identifier_joins_by_name(self):
        funder = {"name": "Glacier Research Fund"}
        triples = self.weave(
            crossref("10.1000/a", funder=[funder | {"DOI": "10.13039/501100000001"}]),
            crossref("10.1000/b", OTHER, funder=[funder]),
        )
        self.assertEqual(set(triples.objects(None, SCHEMA.funder)), {doi("10.13039/501100000001")})


class Decisions(IdentityCase):
    def test_same_works(self):
        texts = bib("a"), bib("b", title=OTHER, doi="10.1000/b")
        for name in "b", "10.1000/b", "https://doi.org/10.1000/b":
            with self.subTest(name):
                self.assertWorks(["a b"], *texts, rules=f"# mine\nsame a {name}  # retitled\n")

    def test_different_works(self):
        self.assertWorks(["a", "b"], bib("a"), bib("b"), rules="different a b\n")

    def test_same_and_different_people(self):
        rules = 'same "Mira Kovač" "Mira Berg"\n'
        self.assertEqual(len(self.people("Mira Kovač", "Mira Berg", rules=rules)), 1)
        rules = 'different "Mira Kovač" "M. Kovač"\n'
        self.assertEqual(len(self.people("Mira Kovač", "M. Kovač", rules=rules)), 2)

    def test_preferred_name(self):
        triples = self.weave(bib("a"), rules='name "Mira Kovač" "Mira J. Kovač"\n')
        names = map(str, triples.objects(None, DBLP.primaryCreatorName))
        self.assertCountEqual(names, ["Mira J. Kovač", "Tomas Lindqvist"])

    def test_a_bad_rule_is_reported_with_its_line(self):
        rules = self.write("rules", "# mine\nalike a b\n")
        result = run("convert", "--rules", rules, stdin=bib("a") + bib("b"), status=None)
        self.assertIn(f"{rules}:2:", result.stderr)

    def test_explain(self):
        files = self.files(bib("a", doi="10.1000/a", volume=77), "\n" + bib("b", doi="10.1000/a"))
        for about in "a", "b", "10.1000/a", "https://doi.org/10.1000/a":
            with self.subTest(about):
                output = run("explain", *files, "--about", about).stdout
                self.assertIn("input0.txt:1", output)
                self.assertIn("input1.txt:2", output)
                self.assertIn("DOI", output)
                self.assertRegex(output, r"volume.*77")

    def test_check_prints_rules_that_merge(self):
        texts = bib("a", doi="10.1000/a"), bib("b", doi="10.1000/b"), bib("c", title=OTHER)
        output = run("check", *self.files(*texts), status=None).stdout
        (line,) = re.findall(r"^same .*", output, re.MULTILINE)
        self.assertRegex(line, r"^same (a b|b a)  # ")
        self.assertWorks(["a b", "c"], *texts, rules=line)


class Properties(IdentityCase):
    def records(self, chance):
        """Records that overlap and conflict, so that many merges compete."""
        names = ["Mira Kovač", "M. Kovac", "Tomas Lindqvist", "Tove Lindqvist", "T. Lindqvist"]
        records = [
            bib(
                f"k{i}",
                title=chance.choice([TITLE, TITLE.lower(), f"{TITLE}: Notes", OTHER, "Editorial"]),
                author=" and ".join(chance.sample(names, chance.randint(1, 2))),
                journal=chance.choice([PAPER["journal"], "J. Field Comput.", "CoRR", None]),
                year=chance.choice([2018, 2019, 2019]),
                volume=chance.choice([7, 8, None]),
                doi=chance.choice(["10.1000/a", "10.1000/b", None, None, None]),
            )
            for i in range(25)
        ]
        reference = {"key": "r", "unstructured": f"M. Kovač. 2019. {TITLE}. J. Field Comput."}
        return records + [
            dblp("journals/jfc/K19", "12/345", doi="10.1000/A"),
            crossref("10.1000/a", orcid=ORCID),
            crossref("10.1000/c", THIRD, reference=[reference]),
        ]

    def triples(self, records):
        return set(run("convert", *self.files(*records), "-t", "ntriples").stdout.splitlines())

    def test_order_and_repeats_change_no_triple(self):
        for seed in range(12):
            chance = random.Random(seed)
            records = self.records(chance)
            expected = self.triples(records)
            for repeats in 0, 12:
                with self.subTest(seed=seed, repeats=repeats):
                    changed = records + chance.choices(records, k=repeats)
                    chance.shuffle(changed)
                    self.assertEqual(self.triples(changed), expected)

    def test_ten_thousand_records_in_one_block(self):
        chance = random.Random(1)

        def word():
            return "".join(chance.choices("abcdefghijklmnopqrstuvwxyz", k=10)).title()

        for shared, changes in {
            "title": lambda: {"author": f"{word()} {word()}"},
            "family name": lambda: {"author": f"{word()} Wang", "title": f"{word()} {word()}"},
        }.items():
            with self.subTest(shared):
                text = "".join(bib(f"k{i}", **changes()) for i in range(10_000))
                self.assertEqual(len(csl(stdin=text, timeout=30)), 10_000)
