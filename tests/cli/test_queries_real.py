"""Real queries made for dblp's endpoint give the rows that rdflib gives, on an invented graph."""

import json
import re
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from random import Random

from rdflib import RDF, RDFS, XSD, BNode, Graph, Literal, Namespace, URIRef
from support import DBLP, TestCase, data, run

EX = Namespace("https://example.org/")
BIBTEX = Namespace("http://purl.org/net/nknouf/ns/bibtex#")
PEOPLE = [EX[f"person{n}"] for n in range(7)]
WORKS = [EX[f"work{n}"] for n in range(14)]
STREAMS = [EX[f"stream{n}"] for n in range(4)]
VENUES = ["Computing with Looms", "Common Threads", "a Welcome to Yarn"]
SCHOOLS = ["Wool College", "Silk Institute"]
NUMBERS = {XSD.integer, XSD.decimal}


def invented_graph(year_type):
    """The first two people wrote the first two works, which are in the first venue and year."""
    random = Random(1)
    graph = Graph()

    def describe(subject, **values):
        for name, value in values.items():
            graph.add((subject, DBLP[name], value if isinstance(value, URIRef) else Literal(value)))

    for n, person in enumerate(PEOPLE):
        graph.add((person, RDF.type, DBLP.Person))
        describe(person, primaryAffiliation=SCHOOLS[n % 2], orcid=EX[f"orcid{n}"])
        describe(person, webpage=EX[f"page{n}"], wikidata=EX[f"item{n}"])
    for n, stream in enumerate(STREAMS):
        graph.add((stream, RDF.type, DBLP.Stream))
        graph.add((stream, RDFS.label, Literal(VENUES[n % 3])))
        describe(stream, formerStreamTitle=f"Old {n}", relatedStream=STREAMS[(n + 1) % 3])
        describe(stream, subStream=STREAMS[1])
    graph.add((DBLP.Article, RDFS.subClassOf, DBLP.Publication))
    for n, work in enumerate(WORKS):
        authors = PEOPLE[: n + 2] if n < 2 else random.sample(PEOPLE, random.choice([1, 2, 3, 7]))
        year = 2020 if n < 2 else random.randrange(2015, 2023)
        graph.add((work, RDF.type, DBLP.Article if n % 3 else DBLP.Inproceedings))
        describe(work, title=f"Part {n}.", numberOfCreators=len(authors))
        describe(work, bibtexType=BIBTEX.Article if n % 3 else BIBTEX.Inproceedings)
        describe(work, publishedIn=VENUES[n // 2 % 3], publishedInStream=STREAMS[n % 4])
        graph.add((work, DBLP.yearOfPublication, Literal(str(year), datatype=year_type)))
        if n % 2:
            describe(work, publishedAsPartOf=EX.book)
        if n % 3:
            describe(work, publishedInJournalVolume=str(n))
        for place, author in enumerate(authors, 1):
            signature = BNode(f"s{n}x{place}")
            graph.add((work, DBLP.hasSignature, signature))
            graph.add((signature, RDF.type, DBLP.AuthorSignature))
            describe(work, authoredBy=author, createdBy=author)
            describe(signature, signatureOrdinal=place, signaturePublication=work)
            describe(signature, signatureDblpName=f"Weaver {PEOPLE.index(author)}")
    return graph


def value(text, datatype):
    """Numbers compare by value, and the parts of a GROUP_CONCAT in any order."""
    if datatype and URIRef(datatype) in NUMBERS:
        return round(Decimal(text), 12)
    return ", ".join(sorted(text.split(", ")))


def our_rows(path, query):
    answer = json.loads(run("query", "--raw", path, "-e", query, "-t", "json").stdout)
    if "boolean" in answer:
        return answer["boolean"]
    return [
        {name: "_:" if term["type"] == "bnode" else value(term["value"], term.get("datatype"))
         for name, term in row.items()}
        for row in answer["results"]["bindings"]
    ]


def rdflib_rows(graph, query):
    answer = graph.query(query)
    if answer.type == "ASK":
        return answer.askAnswer
    return [
        {str(name): "_:" if isinstance(term, BNode) else value(str(term), getattr(term, "datatype", None))
         for name, term in row.items() if term is not None}
        for row in answer.bindings
    ]


def bag(rows):
    return Counter(frozenset(row.items()) for row in rows)


def says_something(rows):
    """Whether an answer is true, or has a value other than a count of 0."""
    return rows if isinstance(rows, bool) else any(any(row.values()) for row in rows)


def about_our_graph(query):
    """Puts the invented graph's people, works, venues and years in the place of dblp's."""

    def replace(pattern, terms):
        found = list(dict.fromkeys(re.findall(pattern, query)))
        return re.sub(pattern, lambda match: terms[found.index(match[0]) % len(terms)], query)

    query = replace(r"<https://dblp.org/pid/[^>]*>", [person.n3() for person in PEOPLE])
    query = replace(r"<https://dblp.org/rec/[^>]*>", [work.n3() for work in WORKS])
    query = replace(r"<https://dblp.org/streams/[^>]*>", [stream.n3() for stream in STREAMS])
    text = r"'[^<>]*'"
    query = replace(r"(?<=#publishedIn> )" + text, [repr(venue) for venue in VENUES])
    query = replace(r"(?<=#primaryAffiliation> )" + text, [repr(school) for school in SCHOOLS])
    query = replace(r"(?<=#yearOfPublication> )" + text, ["2020", "2019"])
    return query.replace("NOW()", f'"2023-01-01T00:00:00Z"^^{XSD.dateTime.n3()}')


class RealQueries(TestCase):
    # These DBLP-QuAD templates are no SPARQL: they select what they do not group by, assign a
    # variable that is in use, or lack the brackets around AS.
    INVALID = {*(f"TC8{i}" for i in range(1, 7)), *(f"TP8{i}" for i in range(1, 5))}

    def answers(self, graph, queries):
        path = self.write("graph.nt", graph.serialize(format="nt"))
        with ThreadPoolExecutor(4) as pool:
            return dict(zip(queries, pool.map(lambda query: our_rows(path, query), queries)))

    def assertAsInRdflib(self, graph, query, rows):
        whole, _, limit = query.partition(" LIMIT ")
        expected = rdflib_rows(graph, whole)
        if isinstance(expected, bool):
            self.assertIs(rows, expected)
            return
        # Which rows a LIMIT keeps among equals is open, and so is the choice of SAMPLE.
        for row in rows + expected:
            row.pop("sample", None)
        self.assertEqual(len(rows), len(expected[: int(limit) if limit else None]))
        self.assertEqual(bag(rows) - bag(expected), {})
        for key in re.findall(r"ORDER BY \w*\(?\?(\w+)", whole):
            self.assertEqual([row[key] for row in rows], [row[key] for row in expected[: len(rows)]])

    def test_dblp_quad(self):
        questions = json.loads(data("queries/dblp-quad-valid.json").read_bytes())["questions"]
        valid = [q["query"]["sparql"] for q in questions if q["template_id"] not in self.INVALID]
        self.assertEqual(len(valid), 921)
        # They compare years with integers, which rdflib does not do for an xsd:gYear.
        graph = invented_graph(year_type=XSD.integer)
        answers = self.answers(graph, sorted({about_our_graph(query) for query in valid}))
        for query, rows in answers.items():
            with self.subTest(query):
                self.assertAsInRdflib(graph, query, rows)
        self.assertGreater(sum(map(says_something, answers.values())), 0.7 * len(answers))

    def test_sparqloscope(self):
        lines = data("queries/sparqloscope-dblp.tsv").read_text(encoding="utf-8").splitlines()
        self.assertEqual(len(lines), 105)
        graph = invented_graph(year_type=XSD.gYear)
        answers = self.answers(graph, [about_our_graph(line.split("\t")[1]) for line in lines])
        labels = [str(label) for _, label in graph.subject_objects(RDFS.label)]
        years = [int(str(year)) for _, year in graph.subject_objects(DBLP.yearOfPublication)]
        # rdflib fails on these sums. One of truths, or of parts that a year lacks, has no value.
        sums = {
            'STRSTARTS(?o, "a")': [{"count": sum(label.startswith("a") for label in labels)}],
            'STRENDS(?o, "a")': [{"count": sum(label.endswith("a") for label in labels)}],
            "SUM(YEAR(?o))": [{"sum": sum(years)}],
            **dict.fromkeys(["SUM(?o > 0)", "SUM(MONTH(?o))", "SUM(DAY(?o))"], [{}]),
        }
        for query, rows in answers.items():
            with self.subTest(query):
                if part := next((part for part in sums if part in query), None):
                    self.assertEqual(rows, sums[part])
                else:
                    self.assertAsInRdflib(graph, query, rows)
        self.assertGreater(sum(map(says_something, answers.values())), 0.7 * len(answers))
