"""`--engine rasqal` refuses what it would get wrong, and otherwise agrees with the default engine."""

from collections import Counter
from itertools import product
from random import Random

from support import TestCase, run

GRAPH = """
@prefix : <urn:x:> . @prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
:a a :W ; :t "Looms" ; :n 3 ; :m 10 ; :by :p, :q ; :k "wool", "silk" ; :l "de" .
:b a :W ; :t "knots" ; :n 12 ; :m 7 ; :by :p ; :k "rope" ; :l "en" .
:c a :W ; :t "Felt" ; :n 5 ; :m 20 ; :by :q, :r ; :k "wool" .
:d a :W ; :n 5 ; :by :p .
:e a :W ; :t "Zips" ; :n 1 ; :m 1 .
:a <https://schema.org/datePublished> "2020-03-04"^^xsd:date .
"""
TITLED = "{ ?s :t ?t }"
MAYBE = "{ ?s :by ?p OPTIONAL { ?s :t ?t } OPTIONAL { ?s :l ?l } OPTIONAL { ?s :m ?m } }"
EITHER = "{ { ?s :t ?t } UNION { ?s :k ?k } }"
SIZES = "{ ?s :n ?n ; :m ?m }"
COUNTS = "(COUNT(*) AS ?c) { ?s :by ?p } GROUP BY ?p"
DATED = "{ ?s schema:datePublished ?d }"

# A part of the message, the queries that get it, and their nearest neighbours that rasqal answers.
FAULTS = [
    (
        "CONCAT of a computed text",
        [f'(CONCAT("a", {x}) AS ?v) {TITLED}'
         for x in ("STR(?s)", "LCASE(?t)", "CONCAT(?t, ?t)", 'COALESCE(STR(?s), "")', 'IF(true, STR(?s), "")')],
        ['(CONCAT("a", ?x) AS ?v) { ?s :t ?t BIND(STR(?s) AS ?x) }',
         f'(CONCAT(?t, IF(STRLEN(?t) > 4, "+", "-")) AS ?v) {TITLED}'],
    ),
    (
        "STRBEFORE and STRAFTER of a computed text",
        [f'({name}(STR(?s), ":") AS ?v) {TITLED}' for name in ("STRBEFORE", "STRAFTER")],
        [f'(STRAFTER(?t, LCASE("O")) AS ?v) (SUBSTR(STR(?s), 2) AS ?w) {TITLED}'],
    ),
    (
        "CONCAT of what may be unbound",
        [f'(CONCAT("a", ?t) AS ?v) {pattern}' for pattern in (MAYBE, EITHER)],
        [f'(CONCAT("a", COALESCE(?t, "")) AS ?v) {MAYBE}',
         '?s ?k { ?s :t ?t OPTIONAL { ?s :k ?k FILTER(CONCAT(?t, ?k) = "Feltwool") } }'],
    ),
    (
        "BIND of what may be unbound",
        ["?s ?x { ?s a :W OPTIONAL { ?s :t ?t } BIND(STR(?t) AS ?x) }"],
        [f"?s (STR(?t) AS ?x) {MAYBE}", "?s ?x { ?s a :W OPTIONAL { ?s :t ?t BIND(STR(?t) AS ?x) } }"],
    ),
    (
        "one aggregate function over two arguments",
        [f"({name}(?n) AS ?a) ({name}(?m) AS ?b) {SIZES}"
         for name in ("MIN", "MAX", "SUM", "AVG", "SAMPLE", "GROUP_CONCAT")]
        + [f"(SUM(?n) / sum(?m) AS ?a) {SIZES}",
           "(COUNT(DISTINCT STR(?s)) AS ?a) (COUNT(DISTINCT STR(?p)) AS ?b) { ?s :by ?p }"],
        [f"(MIN(?n) AS ?a) (MAX(?m) AS ?b) (MAX(?m) - MIN(?n) AS ?c) {SIZES}",
         f"(COUNT(?n) AS ?a) (COUNT(*) AS ?b) {SIZES}"],
    ),
    (
        "COUNT over OPTIONAL",
        [f"?s (COUNT(?t) AS ?c) {pattern} GROUP BY ?s" for pattern in (MAYBE, EITHER)],
        [f"?s (SUM(IF(BOUND(?t), 1, 0)) AS ?c) {EITHER} GROUP BY ?s", f"(COUNT(?s) AS ?c) {EITHER}"],
    ),
    (
        "SUM, AVG and GROUP_CONCAT of what may be unbound",
        [f"({name}(?m) AS ?v) {MAYBE}" for name in ("SUM", "AVG", "GROUP_CONCAT")],
        [f"(SUM(COALESCE(?m, 0)) AS ?v) (MAX(?m) AS ?w) {MAYBE}"],
    ),
    (
        "DISTINCT in an aggregate",
        [f"({call} AS ?v) {{ ?s :by ?p }}" for call in ("COUNT(DISTINCT ?s)", "COUNT(DISTINCT *)")],
        ["(COUNT(DISTINCT STR(?s)) AS ?v) { ?s :by ?p }", "(SUM(DISTINCT ?n) AS ?v) { ?s :n ?n }"],
    ),
    (
        "MIN and MAX of IRIs",
        [f"({name}(?s) AS ?v) {TITLED}" for name in ("MIN", "MAX")],
        [f"(MIN(STR(?s)) AS ?v) {TITLED}"],
    ),
    (
        "VALUES after aggregates",
        [f"(COUNT(*) AS ?c) {TITLED} VALUES (?s) {{ (:a) (:b) }}"],
        ["(COUNT(*) AS ?c) { VALUES (?s) { (:a) (:b) } ?s :t ?t }"],
    ),
    (
        "GROUP BY without an aggregate",
        ["?p { ?s :by ?p } GROUP BY ?p", f"?p {{ SELECT ?p ?s {COUNTS} ?s }} GROUP BY ?p",
         f"?c {{ SELECT {COUNTS} ?s }} GROUP BY ?c ?p ?s"],
        ["DISTINCT ?p { ?s :by ?p }",
         f"?p ?c {{ SELECT ?p {COUNTS} ORDER BY ?c }} GROUP BY ?p ?c ORDER BY DESC(?p)"],
    ),
    (
        "keys of GROUP BY after one that is unbound",
        [f"?s ?l (COUNT(*) AS ?c) {MAYBE} GROUP BY ?l ?s"],
        [f"?s ?l (COUNT(*) AS ?c) {MAYBE} GROUP BY ?s ?l"],
    ),
    (
        "the next group's value",
        [f"(STR(?p) AS ?x) {COUNTS}", f"?p {COUNTS} HAVING(?p != :q)", f"?p {COUNTS} ORDER BY DESC(?p)",
         f"?p {COUNTS} ORDER BY ?p ?c", f"?p ?s {COUNTS} ?s ORDER BY ?s ?p"],
        [f"?p {COUNTS} ORDER BY ?c ?p", f"?p ?s {COUNTS} ?s ORDER BY ?p ?s",
         f"(SAMPLE(?p) AS ?key) {COUNTS} ORDER BY DESC(?key)"],
    ),
    (
        "unbound values sort first under DESC",
        [f"?t {MAYBE} ORDER BY DESC(?t)", f"?t {EITHER} ORDER BY DESC(STR(?t))",
         f"(STR(?t) AS ?x) {MAYBE} ORDER BY DESC(?x)", f"?t {MAYBE} ORDER BY DESC(COALESCE(?t, ?l))",
         f"?s (MIN(?t) AS ?x) {MAYBE} GROUP BY ?s ORDER BY DESC(?x)",
         f"?t {{ SELECT ?t {MAYBE} }} ORDER BY DESC(?t)",
         '?t { VALUES (?t) { ("a") (UNDEF) } } ORDER BY DESC(?t)'],
        [f'?t {MAYBE} ORDER BY DESC(COALESCE(?t, ""))', f"?s {EITHER} ORDER BY DESC(?s)",
         f"?t {MAYBE} ORDER BY ?t", f"?t {{ SELECT ?t {TITLED} }} ORDER BY DESC(?t)"],
    ),
    (
        "keys of ORDER BY after one that is unbound",
        [f"?s {MAYBE} ORDER BY ?l DESC(?s)"],
        [f'?s {MAYBE} ORDER BY COALESCE(?l, "") DESC(?s)'],
    ),
    (
        "numbers sort as texts under DISTINCT",
        [f"DISTINCT (?n + 0 AS ?x) {SIZES} ORDER BY ?x", f"DISTINCT ?t {TITLED} ORDER BY DESC(STRLEN(?t))",
         f"DISTINCT {COUNTS} ORDER BY ?c", "DISTINCT ?n { ?s dblp:numberOfCreators ?n } ORDER BY ?n"],
        [f"(?n + 0 AS ?x) {SIZES} ORDER BY ?x", f"DISTINCT ?t {TITLED} ORDER BY DESC(?t)"],
    ),
    ("SELECT * of a subselect", [f"* {{ SELECT ?s {SIZES} }}"], [f"?s {{ SELECT ?s {SIZES} }}"]),
    (
        "a subselect that sorts or groups",
        [f"?s {{ SELECT ?s {SIZES} ORDER BY ?n LIMIT 3 }} ORDER BY DESC(?s)",
         f"(STR(?n) AS ?x) {{ SELECT ?n {SIZES} ORDER BY ?n }}",
         f"?p {{ {{ SELECT ?p {COUNTS} }} }} ORDER BY DESC(?p)"],
        [f"?p (MAX(?c) AS ?x) {{ SELECT ?p {COUNTS} ORDER BY DESC(?c) LIMIT 2 }} GROUP BY ?p ORDER BY ?x"],
    ),
    ("a join with a subselect", [f"?t {{ {{ SELECT ?s {SIZES} }} ?s :t ?t }}"], []),
    (
        "REPLACE with ^",
        [f'(REPLACE(?t, "^.", "") AS ?v) {TITLED}'],
        [f'(REPLACE(?t, "[^o]s$", "") AS ?v) (REGEX(?t, "^L") AS ?w) {TITLED}'],
    ),
    (
        "a backslash inside [ ]",
        [rf'(REGEX(?t, "[\\w]o") AS ?v) {TITLED}'],
        [rf'(REGEX(?t, "[L]\\w") AS ?v) {TITLED}'],
    ),
    (
        "every flag but i",
        [f'(REGEX(?t, "L o", "{flags}") AS ?v) {TITLED}' for flags in ("x", "iq", "s", "m")],
        [f'(REGEX(?t, "lo", "i") AS ?v) {TITLED}'],
    ),
    (
        "computing with an xsd:gYear",
        [f"({name}(?d) AS ?v) {DATED}" for name in ("YEAR", "MONTH", "DAY")],
        [f"(SUBSTR(STR(?d), 1, 4) AS ?v) {DATED}"],
    ),
]
# With these, glibc overwrites memory as it is freed.
POISON = {"GLIBC_TUNABLES": "glibc.malloc.tcache_count=0", "MALLOC_PERTURB_": "165"}
# After a DISTINCT, rasqal's own rows and row sources keep each other alive.
POISON["LSAN_OPTIONS"] = "detect_leaks=0"


class Refusals(TestCase):
    def query(self, text, *args, **options):
        path = self.write("graph.ttl", GRAPH)
        return run("query", "--raw", path, "-e", "PREFIX : <urn:x:> SELECT " + text, *args, **options)

    def assertRefused(self, why, text, *args):
        self.query(text, *args)
        message = self.query(text, *args, "--engine", "rasqal", status=1).stderr
        self.assertIn(why, message)
        self.assertIn("[query-unsupported]", message)

    def test_each_kind_of_fault_is_refused(self):
        for why, queries, _ in FAULTS:
            for text in queries:
                with self.subTest(text):
                    self.assertRefused(why, text)

    def test_their_neighbours_get_the_same_rows(self):
        for text in (text for _, _, queries in FAULTS for text in queries):
            with self.subTest(text):
                ours = self.query(text).stdout.splitlines()
                theirs = self.query(text, "--engine", "rasqal", env=POISON).stdout.splitlines()
                self.assertGreater(len(ours), 1)
                (self.assertEqual if "ORDER BY" in text else self.assertCountEqual)(theirs, ours)

    def test_a_parameter_counts_as_its_value(self):
        for why, test, value in (
            ("LCASE and UCASE beyond ASCII", "CONTAINS(LCASE(?t), LCASE(?x))", "Über"),
            ("are POSIX", "REGEX(?t, ?x)", r"\d"),
            ("past 32 bits", "STRLEN(?t) < ?x", "4294967296"),
        ):
            with self.subTest(test):
                self.assertRefused(why, f"?s {{ ?s :t ?t FILTER({test}) }}", "-p", f"x={value}")


class Corpus:
    """Invented triples with gaps, ties, and several values for one property."""

    ORCID = "0000-0002-1825-0097"
    NAMES = ["Ash", "Birch", "Cedar", "Élan", "alder"]

    def __init__(self, size):
        random = Random(size)
        self.triples = set()
        self.works, people, venues, funders = (
            [f"urn:{kind}:{n}" for n in range(size)] for kind in ("work", "person", "venue", "funder")
        )

        def give(subject, predicate, values, counts):
            chosen = random.sample(values, random.choice(counts))
            self.triples |= {(subject, predicate, value) for value in chosen}

        # Each name is a row, so a ranking that is cut off gets one name each.
        labels = [0, 1, 1, 2] if size < 20 else [0, 1, 1]
        for work, person, venue, funder in zip(self.works, people, venues, funders):
            give(work, "dblp:title", [f"{name} Looms" for name in self.NAMES] + ["Felt"], [0, 1, 1, 2])
            give(work, "dblp:yearOfPublication", ["2019", "2020", "2021"], [0, 1, 1, 2])
            give(work, "dblp:publishedIn", self.NAMES, [0, 1])
            give(work, "dblp:doi", ["urn:doi:1", "urn:doi:2"], [0, 0, 1, 2])
            give(work, "bw:citationKey", ["a", "B", "c", "d"], [0, 1, 3])
            give(work, "schema:keywords", ["LOOMS", "more looms", "rope"], [0, 0, 2])
            give(work, "schema:abstract", ["On looms.", "On dye."], [0, 1])
            give(work, "dblp:authoredBy", people, [2, 4])
            give(work, "dblp:publishedInStream", venues, [0, 2, 3])
            give(work, "dblp:publishedAsPartOf", venues, [0, 1])
            give(work, "schema:funder", funders[:6], [0, 1, 2])
            give(work, "schema:citation", self.works, [0, 3, 5])
            for subject, predicates in (
                (work, "schema:name bw:referenceText"),
                (person, "dblp:primaryCreatorName"),
                (venue, "dblp:primaryStreamTitle schema:name rdfs:label"),
                (funder, "schema:name"),
            ):
                for predicate in predicates.split():
                    give(subject, predicate, self.NAMES, labels)
            give(f"{work}:signature", "dblp:signatureCreator", people[:3], [1])
            give(f"{work}:signature", "dblp:signatureDblpName", ["Ash", "A. Sh"], [1])
        self.triples.add((people[1], "dblp:orcid", "https://orcid.org/" + self.ORCID))
        self.works = self.works[2:]  # the first two are no publications
        self.triples |= {(work, "a", "urn:publication") for work in self.works}

    def turtle(self):
        def term(predicate, value):
            if predicate == "a":
                return "dblp:Publication"
            if predicate == "dblp:yearOfPublication":
                return f'"{value}"^^<http://www.w3.org/2001/XMLSchema#gYear>'
            return f"<{value}>" if value.startswith(("urn:", "https:")) else f'"{value}"'

        return """@prefix dblp: <https://dblp.org/rdf/schema#> . @prefix schema: <https://schema.org/> .
            @prefix bw: <urn:bibweave:vocab#> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
            """ + "".join(f"<{s}> {p} {term(p, o)} .\n" for s, p, o in sorted(self.triples))

    def pairs(self, predicate):
        return [(s, o) for s, p, o in self.triples if p == predicate]

    def values(self, subject, predicates):
        """Those of the first predicate that has any, or else one empty value."""
        found = ([o for s, o in self.pairs(p) if s == subject] for p in predicates.split())
        return next(filter(None, found), [""])

    def ranking(self, things, predicates, most=None):
        """Name, count and IRI of the most frequent things."""
        counts = sorted(Counter(things).items(), key=lambda item: (-item[1], item[0]))[:most]
        rows = [(name, n, thing) for thing, n in counts for name in self.values(thing, predicates)]
        return sorted(rows, key=lambda row: (-row[1], row[0], row[2]))

    def newest_first(self, works, *more):
        """Work, year, title and the values of more predicates."""
        predicates = "dblp:yearOfPublication", "dblp:title", *more
        rows = [(w, *rest) for w in set(works) for rest in product(*(self.values(w, p) for p in predicates))]
        return sorted(rows, key=lambda row: (-int(row[1] or 0), row[2], row[0]))


class BuiltInOnBothEngines(TestCase):
    """The rows, in their order, are those that Python finds."""

    def setUp(self):
        super().setUp()
        self.small, self.large = Corpus(16), Corpus(70)

    def rows(self, corpus, engine, name, parameter):
        path = self.write("graph.ttl", corpus.turtle())
        given = ["-p", parameter] if parameter else []
        result = run("query", "--raw", path, "-n", name, *given, "--engine", engine, "-t", "csv", env=POISON)
        return result.stdout.splitlines()

    def check(self, name, columns, find, parameter=None, sorted_by=None):
        """`sorted_by` is the number of columns that decide the order, if not all do."""
        for corpus, engine in product([self.small, self.large], ["default", "rasqal"]):
            with self.subTest(works=len(corpus.works), engine=engine, parameter=parameter):
                head, *lines = self.rows(corpus, engine, name, parameter)
                rows = [line.split(",") for line in lines]
                expected = [list(map(str, row)) for row in find(corpus)]
                self.assertEqual(head, columns)
                self.assertGreater(len(expected), 1)
                self.assertCountEqual(rows, expected)
                self.assertEqual([row[:sorted_by] for row in rows], [row[:sorted_by] for row in expected])

    def test_papers_per_year(self):
        def find(corpus):
            years = [year for work, year in corpus.pairs("dblp:yearOfPublication") if work in corpus.works]
            return sorted(Counter(years).items())

        self.check("papers-per-year", "year,papers", find)

    def test_funders(self):
        def find(corpus):
            funders = [funder for work, funder in corpus.pairs("schema:funder") if work in corpus.works]
            return corpus.ranking(funders, "schema:name")

        self.check("funders", "name,papers,funder", find)

    def test_top_authors(self):
        def find(corpus):
            people = [person for _, person in corpus.pairs("dblp:authoredBy")]
            return corpus.ranking(people, "dblp:primaryCreatorName", 50)

        self.assertEqual(len(find(self.large)), 50)
        self.check("top-authors", "name,papers,person", find)

    def test_top_venues(self):
        def find(corpus):
            streams = corpus.pairs("dblp:publishedInStream")
            books = [pair for pair in corpus.pairs("dblp:publishedAsPartOf") if pair[0] not in dict(streams)]
            venues = [venue for _, venue in streams + books]
            return corpus.ranking(venues, "dblp:primaryStreamTitle schema:name rdfs:label", 50)

        self.assertEqual(len(find(self.large)), 50)
        self.check("top-venues", "name,papers,venue", find)

    def test_most_cited(self):
        def find(corpus):
            cited = [work for _, work in corpus.pairs("schema:citation")]
            rows = corpus.ranking(cited, "schema:name bw:referenceText", 50)
            return sorted((row[::-1] for row in rows), key=lambda row: (-row[1], row[0]))

        self.assertEqual(len(find(self.large)), 50)
        self.check("most-cited", "work,citations,title", find, sorted_by=2)

    def test_missing_doi(self):
        def find(corpus):
            rows = corpus.newest_first(set(corpus.works) - set(dict(corpus.pairs("dblp:doi"))))
            return [(work, min(corpus.values(work, "bw:citationKey")), *rest) for work, *rest in rows]

        self.check("missing-doi", "work,key,year,title", find)

    def test_search(self):
        def find(corpus):
            texts = sum(map(corpus.pairs, ["dblp:title", "schema:abstract", "schema:keywords"]), [])
            return corpus.newest_first(w for w, text in texts if "looms" in text.lower() and w in corpus.works)

        self.check("search", "work,year,title", find, "text=lOOms")

    def test_by_author(self):
        def works_of(corpus, people):
            works = [work for work, person in corpus.pairs("dblp:authoredBy") if person in people]
            return corpus.newest_first(works, "dblp:publishedIn")

        def by_name(corpus):
            signer = dict(corpus.pairs("dblp:signatureCreator"))
            people = [signer[s] for s, name in corpus.pairs("dblp:signatureDblpName") if name == "Ash"]
            people += [person for person, name in corpus.pairs("dblp:primaryCreatorName") if name == "Ash"]
            return works_of(corpus, people)

        columns = "work,year,title,venue"
        self.check("by-author", columns, by_name, "author=Ash")
        for who in Corpus.ORCID, "http://orcid.org/" + Corpus.ORCID, "<urn:person:1>":
            self.check("by-author", columns, lambda corpus: works_of(corpus, ["urn:person:1"]), f"author={who}")
