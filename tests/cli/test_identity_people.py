"""Which byline places are one person, what the person is called, and that a store agrees."""

import json
import random
from collections import defaultdict
from itertools import product

from rdflib import RDF, URIRef

from random_corpus import Source, Step, entry
from support import BW, DBLP, SCHEMA, TestCase, graph, run
from test_store_histories import replay

SYLLABLES = ["".join(pair) for pair in product("bdfgklmnprstvz", "aeiou")]
ORCID = "0000-0002-1825-0097"


def word(number):
    return "".join(SYLLABLES[number // 70**i % 70] for i in range(3)).title()


def title(number):
    return " ".join(word(number * 7919 + i * 104729) for i in range(4))


def papers(*bylines, first=0, **fields):
    """Unrelated papers with the keys k0, k1 and so on. A byline may come with its own fields."""
    rows = [(row, {}) if isinstance(row, str) else row for row in bylines]
    return tuple(
        entry("article", f"k{i}", {"author": names, "title": title(i), "year": 2019} | fields | more)
        for i, (names, more) in enumerate(rows, first)
    )


# Many others have the given name of Ana Tarn, and many her family name.
CROWD = papers(*(f"Ana {word(i)} and {word(i + 50)} Tarn" for i in range(12)), first=1000)


class PeopleCase(TestCase):
    def weave(self, *texts, rules=None):
        files = [self.write(f"input{i}", "\n".join(text) if isinstance(text, tuple) else text)
                 for i, text in enumerate(texts)]
        return graph(*files, *(["--rules", self.write("rules", rules)] if rules else []))

    def first_authors(self, triples):
        """For each first author of a paper below k1000, the numbers of those papers."""
        found = defaultdict(list)
        for work, key in triples.subject_objects(BW.citationKey):
            for place in triples.objects(work, DBLP.hasSignature):
                if int(triples.value(place, DBLP.signatureOrdinal)) == 1 and int(key[1:]) < 1000:
                    found[triples.value(place, DBLP.signatureCreator)].append(int(key[1:]))
        return {person: sorted(numbers) for person, numbers in found.items()}

    def assertPeople(self, expected, *texts, rules=None):
        self.assertEqual(sorted(self.first_authors(self.weave(*texts, rules=rules)).values()), expected)

    def name_of(self, *bylines):
        triples = self.weave(papers(*bylines))
        (person,) = self.first_authors(triples)
        return str(triples.value(person, DBLP.primaryCreatorName))


class Spellings(PeopleCase):
    def test_those_that_are_one_person(self):
        for names in (
            ("Wei-Nan Okura", "Weinan Okura", "Wei Nan Okura", "W.-N. Okura", "W. N. Okura"),
            ("Jon Quill", "Jon M. Quill", "Jon Merrit Quill", "J. M. Quill", "Quill, JM", "J.M. Quill"),
            ("J. Quill", "J. M. Quill", "J. Quill"),
            ("Jan van Dirk", "Jan H. van Dirk", "J. H. van Dirk"),
            ("Xiaoming Okura", "X.-M. Okura"),
            ("Selma Diane Quill", "S. Diane Quill", "S. Quill"),
            ("Theodor Quill", "Th. Quill"),
            ("Joseph Quill", "Joseph (Seffi) Quill", "Joseph B. Quill"),
        ):
            with self.subTest(names):
                self.assertPeople([list(range(len(names)))], papers(*names))

    def test_those_that_never_join_through_a_third(self):
        for first, between, last in (
            ("S. S. Rovi", "S. Rovi", "Sujith Rovi"),
            ("T.-C. Wum", "T. Wum", "Tsunghsueh Wum"),
            ("Yu-Xiang Tarn", "Yu Tarn", "Yu-Chiang Tarn"),
            ("Jon A. Quill", "Jon Quill", "Jon B. Quill"),
            ("X. Sean Okura", "X. Okura", "Xinchao Okura"),
            ("Quill, Sr., Jon", "J. Quill", "Quill, Jr., Jon"),
        ):
            with self.subTest(between):
                text = papers(f"{first} and Ivo Pell", f"{between} and Ivo Pell and Luz Ibarra",
                              f"{last} and Luz Ibarra")
                for numbers in self.first_authors(self.weave(text)).values():
                    self.assertFalse({0, 2} <= set(numbers))

    def test_further_initials_and_short_forms_need_two_coauthors(self):
        for short in "S. B. Quill", "Sam Quill":
            for company, expected in ("Ivo Pell", [[0], [1]]), ("Ivo Pell and Luz Ibarra", [[0, 1]]):
                with self.subTest(short=short, company=company):
                    self.assertPeople(expected, papers(f"Samuel Quill and {company}", f"{short} and {company}"))

    def test_a_short_name_in_a_common_family_is_its_own(self):
        company = "and Ivo Pell and Luz Ibarra"
        self.assertPeople([[0], [1]], papers(f"Wei Zhang {company}", f"Weinan Zhang {company}"))

    def test_initials_of_another_lifetime(self):
        for year, expected in (1990, [[0, 1]]), (1908, [[0], [1]]):
            self.assertPeople(expected, papers("Tao Quill", ("T. Quill", {"year": year})))

    def test_two_places_of_one_byline_are_two_people(self):
        triples = self.weave(papers("Ana Quill and A. Quill", "Ivo Pell and Ivo Pell"))
        self.assertEqual(len(set(triples.subjects(RDF.type, DBLP.Person))), 4)

    def test_unknown_authors_are_not_one_person(self):
        for name in "Anonymous", "Anon.", "Unknown Author":
            self.assertPeople([[0], [1]], papers(name, name))


class ContestedNames(PeopleCase):
    def test_the_corpus_makes_a_name_contested(self):
        text = papers("Ana Tarn and Ivo Pell", "Ana Tarn and Ivo Pell", "Ana Tarn and Luz Ibarra")
        self.assertPeople([[0, 1, 2]], text)
        self.assertPeople([[0, 1], [2]], text, CROWD)

    def test_a_short_name_of_a_common_family_is_contested_among_its_bearers(self):
        wangs = papers(*(f"{word(i)} Wang" for i in range(9)), first=1000)
        text = papers("Yan Wang and Ivo Pell", "Yan Wang and Ivo Pell", "Yan Wang and Luz Ibarra")
        self.assertPeople([[0, 1, 2]], text)
        self.assertPeople([[0, 1], [2]], text, wangs)
        self.assertPeople([[0, 1]], papers("Yan Wang", "Yan Wang", journal="Knot Letters"), wangs)
        self.assertPeople([[0, 1]], papers("Yanqiu Wang", "Yanqiu Wang"), wangs)

    def test_a_middle_name_is_less_contested(self):
        self.assertPeople([[0, 1]], papers("Ana Q. R. Tarn", "Ana Q. R. Tarn"), CROWD)

    def test_a_coauthor_with_another_first_name_is_no_witness(self):
        self.assertPeople([[0], [1]], papers("Ana Tarn and Ivo Pell", "Ana Tarn and Ida Pell"), CROWD)

    def test_an_initial_with_a_common_family_name_is_no_witness(self):
        for coauthor, expected in ("Wang", [[0], [1], [2]]), ("Pell", [[0, 2], [1]]):
            text = papers(f"Tomas Lind and Yu {coauthor}", "Tove Lind", f"T. Lind and Y. {coauthor}")
            self.assertPeople(expected, text)

    def test_affiliations(self):
        def work(number, place):
            author = {"given": "Ana", "family": "Tarn", "affiliation": [{"name": place}]}
            return json.dumps({"DOI": f"10.5555/{number}", "type": "journal-article", "member": "1",
                               "title": [title(number)], "author": [author]})

        places = "Harbour University", "HARBOUR UNIVERSITY", "Kettle Institute"
        triples = self.weave("\n".join(work(*row) for row in enumerate(places)), CROWD)
        a, b, c = (triples.value(URIRef(f"https://doi.org/10.5555/{i}"), DBLP.authoredBy) for i in range(3))
        self.assertEqual(a, b)
        self.assertNotEqual(a, c)

    def test_a_venue_within_three_years(self):
        places = [("A", 2010), ("A", 2012), ("A", 2019), ("B", 2010), ("C", 2010), ("D", 2010)]
        text = papers(*(("Ana Tarn", {"journal": word(ord(venue)), "year": year}) for venue, year in places))
        self.assertPeople([[0, 1], [2], [3], [4], [5]], text, CROWD[:6])

    def test_the_owner_of_a_bibliography_keeps_the_papers_written_alone(self):
        text = papers(*["Ana Tarn and Ivo Pell"] * 40, "Ana Tarn")
        self.assertPeople([list(range(41))], text, CROWD)

    def test_a_namesake_keeps_an_iri_as_papers_are_added(self):
        early = papers("Ana Tarn and Ivo Pell", "Ana Tarn and Luz Ibarra", "Ana Tarn and Bo Dunn", year=2010)
        later = papers("Ana Tarn and Luz Ibarra", "Ana Tarn and Cy Eck", first=3)
        before = self.first_authors(self.weave(early, CROWD))
        after = self.first_authors(self.weave(early, later, CROWD))
        self.assertEqual(len(before), 3)
        self.assertEqual({person: after[person][0] for person in before},
                         {person: numbers[0] for person, numbers in before.items()})


class Names(PeopleCase):
    def test_the_full_name_that_most_bylines_print(self):
        self.assertEqual(self.name_of("N. Quill", "N. Quill", "N. Quill", "Nora Quill"), "Nora Quill")
        self.assertEqual(self.name_of("Nora V. Quill", "Nora V. Quill", "Nora Quill"), "Nora V. Quill")
        self.assertEqual(self.name_of("NORA QUILL", "NORA QUILL", "Nora Quill"), "Nora Quill")

    def test_the_iri_does_not_follow_the_majority(self):
        few, many = (self.first_authors(self.weave(papers("Wei-Nan Okura", *["Weinan Okura"] * count)))
                     for count in (0, 3))
        self.assertEqual(set(few), set(many))


def openalex(number, author, name="Lin Quill", orcid=None, profile_name=None):
    profile = {"id": f"https://openalex.org/A{author}", "display_name": profile_name or name, "orcid": orcid}
    return json.dumps({"id": f"https://openalex.org/W{number}", "title": title(number), "type": "article",
                       "publication_year": 2019,
                       "authorships": [{"author": profile, "raw_author_name": name}]}) + "\n"


def dblp_paper(number, name, attributes=""):
    return (f'<article key="journals/felt/P{number}"><author {attributes}>{name}</author>'
            f"<title>{title(number)}.</title><year>2020</year><journal>J. Felt</journal></article>")


def dblp_person(pid, *names, attributes=""):
    authors = "".join(f"<author>{name}</author>" for name in names)
    return f'<www key="homepages/{pid}" {attributes}>{authors}<title>Home Page</title></www>'


class Identifiers(PeopleCase):
    def people(self, *texts):
        """Each person's name and number of papers. Our own Turtle must give the same again."""
        found = []
        triples = self.weave(*texts)
        turtle = run("convert", *sorted(self.folder.glob("input*"))[: len(texts)]).stdout
        for version in triples, graph(self.write("back.ttl", turtle)):
            found.append({
                person: (str(version.value(person, SCHEMA.name)), len(set(version.subjects(DBLP.authoredBy, person))))
                for person in version.subjects(RDF.type, DBLP.Person)
            })
        self.assertEqual(found[0], found[1])
        return sorted(found[0].values())

    def test_openalex_ids(self):
        one, two = [("Lin Quill", 2)], [("Lin Quill", 1)] * 2
        orcid = f"https://orcid.org/{ORCID}"
        self.assertEqual(self.people(openalex(1, 1) + openalex(2, 2)), two)
        self.assertEqual(self.people(openalex(1, 1, orcid=orcid) + openalex(2, 2, orcid=orcid)), one)
        self.assertEqual(self.people(openalex(1, 1) + openalex(2, 9999999999)), one)
        self.assertEqual(self.people(openalex(1, 1) + openalex(2, 1, "L. Marsh-Quill")), one)

    def test_a_wrongly_matched_openalex_profile_joins_nobody(self):
        text = openalex(1, 1) + openalex(2, 1, "Ivo Pell", profile_name="Lin Quill")
        self.assertEqual(self.people(text), [("Ivo Pell", 1), ("Lin Quill", 1)])

    def test_an_alias_in_rdf(self):
        person = ('<https://dblp.org/pid/99/1> a <https://dblp.org/rdf/schema#Person> ;'
                  '<https://dblp.org/rdf/schema#primaryCreatorName> "Ila Vorn" ;'
                  '<https://dblp.org/rdf/schema#creatorName> "Ila Vorn", "Ila Okun-Marsh" .')
        text = papers("Ila Okun-Marsh", "Ila Okun-Marsh")
        self.assertEqual(self.people("@prefix x: <x:> .\n" + person, text), [("Ila Vorn", 2)])

    def test_a_person_record_claims_its_contested_name_in_dblp(self):
        text = f'<dblp>{dblp_person("99/1", "Ana Tarn")}{dblp_paper(1, "Ana Tarn")}{dblp_paper(2, "Ana Tarn")}</dblp>'
        self.assertIn(("Ana Tarn", 2), self.people(text, CROWD))

    def test_a_disambiguation_page_is_no_person(self):
        page = dblp_person("99/2", "Wen Lao", attributes='publtype="disambiguation"')
        text = f"""<dblp>{page}{"".join(dblp_paper(i, "Wen Lao", 'pid="99/2"') for i in (1, 2))}</dblp>"""
        triples = self.weave(text)
        node = URIRef("https://dblp.org/pid/99/2")
        self.assertEqual(set(triples.objects(node, RDF.type)), {DBLP.AmbiguousCreator, DBLP.Creator})
        self.assertEqual(list(triples.subjects(DBLP.authoredBy, node)), [])
        for version in text, text.replace('pid="99/2"', ""):
            self.assertEqual(self.people(version), [("Wen Lao", 1)] * 2)

    def test_a_suffix_survives_turtle(self):
        text = f"""<dblp>{dblp_paper(1, "Al Tan Jr.", 'pid="99/3"')}</dblp>"""
        self.assertEqual(self.people(text), [("Al Tan Jr.", 1)])


class Decisions(PeopleCase):
    TEXT = papers("Ana Tarn and Ivo Pell", "Ana Tarn and Luz Ibarra", "Ana Tarn and Ivo Pell",
                  "Tarn, Ana and Luz Ibarra", "Ana Tarn")

    def test_namesakes_are_parted_by_their_papers(self):
        line = self.TEXT[0].count("\n") + 2
        for rules in ('different "Ana Tarn"@k0 "Ana Tarn"@k1',
                      f'different "tarn, ana"@"{title(0)}" "Ana Tarn"@{self.folder}/input0:{line}'):
            with self.subTest(rules):
                self.assertPeople([[0, 2], [1, 3], [4]], self.TEXT, rules=rules)

    def test_a_paper_is_given_to_one_of_them(self):
        rules = 'different "Ana Tarn"@k0 "Ana Tarn"@k1\nsame "Ana Tarn"@k4 "Ana Tarn"@k3\n'
        self.assertPeople([[0, 2], [1, 3, 4]], self.TEXT, rules=rules)

    def test_a_contested_name_is_joined_and_one_bearer_renamed(self):
        rules = 'same "Ana Tarn"@k0 "Ana Tarn"@k1\nname "Ana Tarn"@k4 "Ana Z. Tarn"\n'
        triples = self.weave(self.TEXT, CROWD, rules=rules)
        found = {str(triples.value(person, SCHEMA.name)): numbers
                 for person, numbers in self.first_authors(triples).items()}
        self.assertEqual(found, {"Ana Tarn": [0, 1, 2, 3], "Ana Z. Tarn": [4]})

    def test_words_that_name_nobody_or_too_much(self):
        text = self.write("in.bib", "\n".join(self.TEXT + papers("Ana Tarn", title="Knots")))
        for word, status, message in (('"Ivo Pell"@k1', 0, '"Ivo Pell"@k1 names nobody'),
                                      ('"Ana Tarn"@k9', 0, '"Ana Tarn"@k9 names nobody'),
                                      ('"Ana Tarn"@k0', 1, "[ambiguous]"),
                                      ('"Ana Tarn"@ k1', 1, "must follow the @")):
            with self.subTest(word):
                rules = self.write("rules", f'different "Ana Tarn"@k2 {word}')
                self.assertIn(message, run("convert", text, "--rules", rules, status=status).stderr)

    def test_in_a_store(self):
        files = {f"f{i}": Source("bibtex", (text,)) for i, text in enumerate(self.TEXT)}
        steps = [Step(files, rules='different "Ana Tarn"@k0 "Ana Tarn"@k1')]
        for name, source in files.items():
            steps += [Step(unload=(name,)), Step({name: source})]
        self.assertEqual(replay(steps), len(steps) - 1)

    def test_explain_gives_the_evidence(self):
        own = papers("Ana Tarn and Ivo Pell", "A. Tarn and I. Pell", "Ana Tarn")
        text = self.write("in.bib", "\n".join(own + CROWD))
        output = run("explain", text, "--about", "Ana Tarn").stdout
        self.assertEqual(output.count("name: Ana Tarn"), 2)
        self.assertRegex(output, r"one person because:\n +\S+in.bib:1 and \S+: shared coauthors \(I. Pell\)\n")
        self.assertIn("as A. Tarn", run("explain", text, "--about", "A. Tarn").stdout)


class Stores(TestCase):
    def history(self, chance):
        """Files of few families and given names, so that each load moves some name's standing."""
        families = ["Tarn", "Wang", "Pell", *map(word, range(chance.choice([3, 40])))]
        givens = ["Ana", "Abe", "Ada", "Alf", "Ann", "Ari", "Anabel", "Ana B.", "Ana-Bo", "Anabo", "A.", "A. B.",
                  "A. Bea", "Ivo", "I.", *map(word, range(100, 100 + chance.choice([2, 30])))]

        def name():
            return " ".join(chance.choice(words[: chance.choice([3, 15, 99])]) for words in (givens, families))

        def source(number):
            rows = [(" and ".join(name() for _ in range(chance.randint(1, 4))),
                     {"year": chance.randint(2010, 2020), "journal": word(chance.randrange(6))})
                    for _ in range(chance.choice([1, 2, 5, 60]))]
            return Source("bibtex", papers(*rows, first=100 * number))

        steps, held = [Step({f"f{i}": source(i) for i in range(4)})], [f"f{i}" for i in range(4)]
        for number in range(4, 14):
            if len(held) > 1 and chance.random() < 0.4:
                steps.append(Step(unload=(held.pop(chance.randrange(len(held))),)))
            else:
                held.append(f"f{number}")
                steps.append(Step({held[-1]: source(number)}))
        return steps

    def test_a_store_follows_the_census(self):
        for seed in range(6):
            with self.subTest(seed=seed):
                steps = self.history(random.Random(seed))
                self.assertEqual(replay(steps), len(steps) - 1)

    def test_a_disambiguation_page_that_comes_and_goes(self):
        page = Source("xml", (dblp_person("99/2", "Wen Lao", attributes='publtype="disambiguation"'),))
        works = Source("xml", tuple(dblp_paper(i, "Wen Lao", 'pid="99/2"') for i in (1, 2)))
        steps = [Step({"works": works}), Step({"page": page}), Step(unload=("page",))]
        self.assertEqual(replay(steps), 2)
