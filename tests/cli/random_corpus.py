"""Seeded histories of loads and unloads, over invented works that collide in every way we know.

Each seed switches on one theme, and some other traits by chance. Where all are on, everything is tied
to everything, and a store that overlooks one kind of tie gets the right answer through another.
"""

import json
import random
from dataclasses import dataclass, field, replace
from xml.sax.saxutils import escape

from support import run

TRAITS = """dblp doi shared_doi preprints retitled sparse rivals recurring crowd initials homonyms
    orcids pids accents groups issns volumes editors affiliations funders references crossrefs
    macros repeats loose graphs person_files exports rules vocab common_name""".split()
# Traits that only bite together.
THEMES = [
    "rules doi",
    "crowd sparse",
    "doi shared_doi sparse retitled",
    "rivals recurring doi dblp",
    "crossrefs volumes editors dblp",
    "pids person_files dblp orcids homonyms",
    "loose graphs doi dblp exports",
    "references preprints doi retitled",
    "macros crossrefs repeats",
    "initials homonyms accents rules",
    "volumes editors issns dblp vocab",
    "affiliations funders groups issns orcids",
    "common_name initials",
]

TITLES = [
    "Adaptive Sampling of Glacier Sensor Streams",
    "A Grammar for Medieval Tax Ledgers",
    "Folding Paper Bridges under Load",
    "Counting Moths with Borrowed Lanterns",
    "Tidal Clocks: Keeping Time on Mudflats",
    "Why Kettles Sing before They Boil",
    "Sorting Lentils in Sublinear Space",
    "Quiet Protocols between Sleeping Buoys",
    "Short Knots",
]
FAMILIES = {
    "Kovač": ["Mira", "Milan", "Mira Jane"],
    "Lindqvist": ["Tomas", "Tove", "Tomas Erik"],
    "Wang": ["Wei", "Wen", "Xiao-Ming", "Xiaoming"],
    "Müller": ["Jonas", "Jana"],
    "Okafor": ["Ngozi"],
    "Haddad": ["Samir", "Salma"],
    "Tanaka": ["Aiko"],
    "Ferreira": ["Luis", "Luis Paulo"],
    "Novak": ["Petra"],
}
SPELLINGS = {"Kovač": "Kovac", "Müller": "Mueller", "Novak": "NOVAK"}
ORGANIZATIONS = ["Fjord University", "FJORD UNIVERSITY", "Moth Institute", "Glacier Fund"]
RORS = ["https://ror.org/00aaaaa11", "https://ror.org/00bbbbb22"]
EXAMPLE = "https://example.org/"
PREFIXES = f"""@prefix dblp: <https://dblp.org/rdf/schema#> .
@prefix schema: <https://schema.org/> .
@prefix ex: <{EXAMPLE}> .
"""


@dataclass(frozen=True)
class Venue:
    stream: str
    names: tuple
    numbers: tuple  # a journal's ISSNs, or the ISBNs of a conference's books

    @property
    def is_journal(self):
        return self.stream.startswith("journals/")


VENUES = [
    Venue("journals/jfc", ("Journal of Field Computing", "J. Field Comput."),
          ("1234-5679", "2345-6787")),
    Venue("journals/ml", ("Moth Letters", "The Moth Letters", "Journal of Field Computing"),
          ("3456-7895", "2345-6787")),
    Venue("conf/sos", ("Proceedings of the Symposium on Odd Sensors", "SOS"),
          ("9780000000002", "9780000000019")),
    Venue("conf/wok", ("Workshop on Kettles", "WOK"), ("9780000000026",)),
]


@dataclass(frozen=True)
class Person:
    given: str
    family: str
    pid: str = ""
    orcid: str = ""
    homonym: str = ""
    affiliation: str = ""
    ror: str = ""

    @property
    def name(self):
        return f"{self.given} {self.family}".strip()

    @property
    def dblp_name(self):
        return f"{self.name} {self.homonym}".strip()


@dataclass(frozen=True)
class Work:
    """A work as it is, or as one source gives it."""

    key: str
    title: str
    people: tuple
    year: int
    venue: Venue
    kind: str  # a BibTeX entry type
    dblp: str = ""
    doi: str = ""
    arxiv: str = ""
    container: str = ""
    number: str = ""  # ISSN or ISBN
    volume: str = ""
    pages: str = ""
    series: str = ""
    editors: tuple = ()
    parent: "Work" = None


@dataclass(frozen=True)
class Source:
    """A file. It stays well formed without any of its parts."""

    syntax: str
    parts: tuple

    def text(self):
        head, separator, tail = FRAMES.get(self.syntax, ("", "\n", "\n"))
        text = head + separator.join(self.parts) + tail
        return run("convert", "-f", "crossref", stdin=text).stdout if self.syntax == "export" else text


FRAMES = {
    "crossref": ('{"status": "ok", "message-type": "work-list", "message": {"items": [\n',
                 ",\n", "\n]}}\n"),
    "csl": ("[\n", ",\n", "\n]\n"),
    "xml": ('<?xml version="1.0" encoding="UTF-8"?>\n<dblp>\n', "\n", "\n</dblp>\n"),
    "turtle": (PREFIXES, "\n", "\n"),
}
FRAMES["export"] = FRAMES["crossref"]


@dataclass(frozen=True)
class Step:
    """One command. Rules and vocabulary are None where it leaves them as they are."""

    load: dict = field(default_factory=dict)  # a file's name to its Source
    unload: tuple = ()
    rules: str = None
    vocab: str = None


def orcid(number):
    digits = f"{20000000 + number:015}"
    total = 0
    for digit in digits:
        total = (total + int(digit)) * 2
    digits += "0123456789X"[(12 - total % 11) % 11]
    return "-".join(digits[i : i + 4] for i in range(0, 16, 4))


def present(fields):
    return {name: value for name, value in fields.items() if value}


def entry(kind, key, fields, bare=()):
    """A BibTeX entry. The fields named in `bare` are macros."""
    values = [f"{k} = {v}" if k in bare else f"{k} = {{{v}}}" for k, v in present(fields).items()]
    return f"@{kind}{{{', '.join([key, *values])}}}"


def unrelated_entries(count, seed=0):
    """BibTeX entries that share no title, person or key with each other or with a Universe."""
    chance = random.Random(seed)

    def word():
        return "".join(chance.choices("bdfgklmnprstvz", k=4)).title() + "".join(
            chance.choices("aeioulnr", k=5))

    return [
        entry("article", f"unrelated{seed}x{i}", {
            "title": " ".join(word() for _ in range(4)),
            "author": f"{word()} {word()} and {word()} {word()}",
            "journal": f"Annals of Nothing {seed}", "year": 1950 + i % 40})
        for i in range(count)
    ]


class Universe:
    def __init__(self, seed):
        self.chance = chance = random.Random(seed)
        share = chance.choice([0.05, 0.1, 0.3] if seed < 2 * len(THEMES) else [0.1, 0.3, 0.5, 0.9])
        self.traits = {trait for trait in TRAITS if chance.random() < share}
        self.traits |= set(THEMES[seed % len(THEMES)].split())
        self.syntaxes = self.choose_syntaxes()
        self.venues = chance.sample(VENUES, chance.randint(1, 4))
        self.years = chance.choice([[2019], [2018, 2019], range(2012, 2022)])
        self.people = self.invent_people()
        self.works = []
        for title in chance.sample(TITLES, chance.choice([2, 3, 3, 4, len(TITLES)])):
            self.invent_family(title)
        self.seen = []  # the syntax and text of each record so far

    def maybe(self, trait, share=0.5):
        return trait in self.traits and self.chance.random() < share

    def choose_syntaxes(self):
        needs = {"crossref": "references funders affiliations orcids", "turtle": "loose person_files",
                 "nquads": "graphs", "xml": "pids person_files", "bibtex": "macros crossrefs",
                 "export": "exports"}
        syntaxes = [s for s, traits in needs.items() if self.traits & set(traits.split())]
        return syntaxes + self.chance.sample(["bibtex", "csl", "ris", "crossref", "turtle"], 2)

    def invent_people(self):
        chance, people = self.chance, []
        for family in chance.sample(sorted(FAMILIES), chance.randint(2, len(FAMILIES))):
            for _ in range(chance.randint(1, 3)):
                number = len(people) + 1
                homonym = f"{number:04}" if self.maybe("homonyms", 0.4) else ""
                people.append(Person(chance.choice(FAMILIES[family]), family, f"00/{number}",
                                     orcid(number), homonym))
        if "common_name" in self.traits:
            givens = "Wei, Wei, Wei Jie, Weijie, Wen, Wen Bo, Wu, Wan, Wenli, Weiping, Wenjun".split(", ")
            people = people[:2] + [Person(given, "Wang", f"01/{number}", orcid(100 + number))
                                   for number, given in enumerate(givens) if chance.random() < 0.8]
        return people

    def byline(self):
        return tuple(self.chance.sample(self.people, self.chance.randint(1, min(3, len(self.people)))))

    def add(self, work, **changes):
        """Adds a work with identifiers of its own."""
        number = len(self.works)
        venue = changes.get("venue", work.venue)
        own = {"key": f"w{number}", "dblp": f"{venue.stream}/W{number}", "doi": f"10.5555/w{number}"}
        self.works.append(replace(work, **(own | changes)))
        return self.works[-1]

    def invent_family(self, title):
        """A work, its book, and the works that could be taken for it."""
        chance = self.chance
        venue, year, page = chance.choice(self.venues), chance.choice(self.years), chance.randint(1, 4)
        kind = "article" if venue.is_journal else "inproceedings"
        work = Work("", title, self.byline(), year, venue, kind, pages=f"{page}1--{page}9",
                    volume=str(year - 2000) if venue.is_journal else "")
        if not venue.is_journal and self.traits & {"volumes", "crossrefs", "editors"}:
            work = replace(work, parent=self.book(venue, year))
        work = self.add(work)
        if self.maybe("preprints", 0.7):
            arxiv = f"{year % 100}01.{len(self.works):05}"
            self.add(work, kind="preprint", arxiv=arxiv, doi=f"10.48550/arXiv.{arxiv}", parent=None,
                     dblp=f"journals/corr/abs-{arxiv.replace('.', '-')}", year=year - chance.randint(0, 1))
            self.works[-2] = replace(work, arxiv=arxiv)
        while self.maybe("rivals"):
            self.add(work, **chance.choice([
                {}, {"pages": "91--99"}, {"volume": "77"}, {"year": year + 1},
                {"title": f"{title} II"}, {"people": self.byline()}]))
        if self.maybe("shared_doi"):
            self.add(work, title=chance.choice(TITLES), doi=work.doi, people=self.byline())
        while self.maybe("recurring", 0.4):
            self.add(work, title="Editorial", pages="", people=tuple(self.people[:1]))

    def book(self, venue, year):
        key = f"{venue.stream}/{year}"
        known = [work for work in self.works if work.dblp == key]
        book = Work("", venue.names[0], (), year, venue, "proceedings", editors=self.byline(),
                    series=self.chance.choice(["", "Notes on Odd Things", "Moth Letters"]))
        return known[0] if known else self.add(book, dblp=key)

    # What one source makes of the truth.

    def blur_person(self, person):
        chance, given = self.chance, person.given
        if self.maybe("groups", 0.1):
            return Person("", chance.choice(ORGANIZATIONS))
        if self.maybe("initials", 0.4):
            given = chance.choice([f"{given[0]}.", given.split()[0],
                                   " ".join(f"{word[0]}." for word in given.split())])
        other = chance.choice(self.people) if chance.random() < 0.07 else person
        placed = self.maybe("affiliations")
        return Person(
            given,
            SPELLINGS.get(person.family, person.family) if self.maybe("accents", 0.3) else person.family,
            person.pid if self.maybe("pids", 0.7) else "",
            other.orcid if self.maybe("orcids") else "",
            person.homonym if chance.random() < 0.6 else "",
            chance.choice(ORGANIZATIONS) if placed else "",
            chance.choice(RORS + ["", ""]) if placed else "")

    def blur_title(self, title):
        if not self.maybe("retitled", 0.4):
            return title
        return self.chance.choice([
            title.upper(), f"{title}: A Field Study", title.partition(":")[0], f"The {title}",
            title.replace("ing ", "ng ", 1), f"Towards Better {title}", title.rpartition(" ")[0] or title])

    def sighting(self, work=None):
        chance = self.chance
        books = [book for book in self.works if book.kind == "proceedings"]
        work = work or chance.choice(books if books and self.maybe("volumes", 0.2) else self.works)
        people = list(self.byline() if self.maybe("common_name", 0.8) else work.people)
        if self.maybe("sparse", 0.2):
            people = chance.sample(people, chance.randint(0, len(people)))
        editors = work.editors or (work.parent.editors if work.parent and self.maybe("editors") else ())
        is_preprint = work.kind == "preprint"
        work = replace(
            work,
            key=work.key + chance.choice(["", "", "a", "b"]),
            title=self.blur_title(work.title),
            people=tuple(map(self.blur_person, people)),
            editors=tuple(map(self.blur_person, editors)),
            doi=work.doi if self.maybe("doi") or self.maybe("shared_doi") else "",
            arxiv=work.arxiv if is_preprint or chance.random() < 0.3 else "",
            container="CoRR" if is_preprint else chance.choice(work.venue.names),
            number=chance.choice(work.venue.numbers) if not is_preprint and self.maybe("issns") else "",
            volume=f"abs/{work.arxiv}" if is_preprint else work.volume,
            pages="" if is_preprint else work.pages)
        lost = ["container", "volume", "pages", "year"] + ["title"] * bool(work.doi)
        return replace(work, **{name: "" for name in lost if self.maybe("sparse", 0.25)})

    # The syntaxes.

    def bibtex(self, work):
        def names(people):
            return " and ".join(p.dblp_name if p.given else f"{{{p.family}}}" for p in people)

        is_journal = work.kind in ("article", "preprint")
        place = "journal" if is_journal else "booktitle"
        fields = {
            "title": work.title, "author": names(work.people), "editor": names(work.editors),
            place: work.container * (work.kind != "proceedings"), "year": work.year,
            "volume": work.volume, "pages": work.pages, "doi": work.doi, "series": work.series,
            "issn" if is_journal else "isbn": work.number,
            "eprint": work.arxiv, "archiveprefix": work.arxiv and "arXiv"}
        key, bare = work.key, []
        if self.maybe("dblp", 0.4):
            key = f"DBLP:{work.dblp}"
            fields["biburl"] = f"https://dblp.org/rec/{work.dblp}.bib"
        if self.maybe("crossrefs", 0.6):
            parent = work.parent or self.chance.choice(self.works)
            fields["crossref"] = f"DBLP:{parent.dblp}" if key != work.key else parent.key
            fields |= dict.fromkeys(self.chance.sample([place, "year", "editor"], 2), "")
        if self.maybe("macros"):
            bare = [self.chance.choice([place, "author"])]
            fields[bare[0]] = "someone" if bare == ["author"] else self.chance.choice(["here", "there"])
        if self.maybe("macros", 0.2):
            fields["title"] = f"{work.title} \\odd{{}}"
        return entry("article" if is_journal else work.kind, key, fields, bare)

    def macro(self):
        chance = self.chance
        venue = chance.choice(chance.choice(self.venues).names)
        return chance.choice([
            f'@string{{here = "{venue}"}}', f'@string{{there = "{venue}"}}',
            '@string{there = here # " Companion"}',
            f'@string{{someone = "{chance.choice(self.people).name}"}}',
            f'@preamble{{"\\newcommand{{\\odd}}{{{chance.choice(["Again", "II"])}}}"}}'])

    def reference(self):
        work = self.sighting()
        if self.chance.random() < 0.25:
            work = replace(work, title="Lanterns Nobody Has Catalogued Yet", doi="10.5555/outside")
        year = work.year and str(work.year + self.chance.choice([0, 0, 0, 1]))
        names = " and ".join(person.name for person in work.people)
        text = f"{names}. {year}. {work.title}. {work.container}."
        parts = {"article-title": work.title, "year": year,
                 "author": work.people and work.people[0].family}
        doi = {"DOI": work.doi or self.chance.choice(self.works).doi}
        return present({"key": "r"} | self.chance.choice([
            doi, parts, parts, parts | doi, {"unstructured": text}, {"unstructured": text},
            {"unstructured": f"{text} doi:{doi['DOI']}"}]))

    def json_item(self, work, types, name):
        is_journal = work.kind in ("article", "preprint")
        return {
            "type": types[["article", "inproceedings", "proceedings", "preprint"].index(work.kind)],
            "DOI": work.doi, "title": work.title, "volume": work.volume,
            "container-title": work.container * (work.kind != "proceedings"),
            "author": list(map(name, work.people)), "editor": list(map(name, work.editors)),
            "issued": work.year and {"date-parts": [[work.year]]},
            "page": work.pages.replace("--", "-"), "ISSN" if is_journal else "ISBN": work.number}

    def crossref(self, work):
        def name(person):
            place = {"name": person.affiliation,
                     "id": person.ror and [{"id": person.ror, "id-type": "ROR"}]}
            return present({
                "given": person.given, "family" if person.given else "name": person.family,
                "ORCID": person.orcid and f"https://orcid.org/{person.orcid}",
                "affiliation": person.affiliation and [present(place)]})

        types = ["journal-article", "proceedings-article", "proceedings", "posted-content"]
        item = present(self.json_item(work, types, name))
        item |= {k: [item[k]] for k in ("title", "container-title", "ISSN", "ISBN") if k in item}
        item.setdefault("DOI", f"10.5555/{work.key.rstrip('ab')}")
        if work.kind == "article" and self.maybe("issns", 0.3):
            item["short-container-title"] = [work.venue.names[1]]
        while self.maybe("references", 0.65):
            item.setdefault("reference", []).append(self.reference())
        while self.maybe("funders", 0.4):
            item.setdefault("funder", []).append(present({
                "name": self.chance.choice(ORGANIZATIONS), "award": self.chance.choice([[], ["G-1"]]),
                "DOI": self.chance.choice(["", "", "10.13039/501100000001", "10.13039/501100000002"])}))
        return json.dumps(item, ensure_ascii=False)

    def export(self, work):
        """To be turned into bibweave's own RDF, with its minted IRIs."""
        item = json.loads(self.crossref(work))
        return json.dumps(present(item | {"DOI": work.doi}), ensure_ascii=False)

    def csl(self, work):
        def name(person):
            return ({"given": person.given, "family": person.family} if person.given
                    else {"literal": person.family})

        types = ["article-journal", "paper-conference", "book", "article"]
        item = {"id": work.key, "collection-title": work.series} | self.json_item(work, types, name)
        return json.dumps(present(item), ensure_ascii=False)

    def ris(self, work):
        kind = {"inproceedings": "CPAPER", "proceedings": "BOOK"}.get(work.kind, "JOUR")
        first, _, last = work.pages.partition("--")
        lines = [("TY", kind), ("ID", work.key), ("TI", work.title),
                 *(("AU", f"{p.family}, {p.given}".rstrip(", ")) for p in work.people),
                 ("T2", work.container * (kind != "BOOK")), ("PY", work.year), ("VL", work.volume),
                 ("SP", first), ("EP", last), ("DO", work.doi), ("SN", work.number)]
        return "".join(f"{tag}  - {value}\n" for tag, value in lines if value) + "ER  - \n"

    def xml(self, work):
        def name(element, person):
            ids = present({"pid": person.pid, "orcid": person.orcid})
            attributes = "".join(f' {k}="{v}"' for k, v in ids.items())
            return f"<{element}{attributes}>{person.dblp_name}</{element}>"

        if self.maybe("person_files", 0.3):
            person = self.chance.choice(self.people)
            return (f'<www key="homepages/{person.pid}"><author>{person.dblp_name}</author>'
                    + f"<url>https://orcid.org/{person.orcid}</url>" * self.maybe("orcids") + "</www>")
        kind = "article" if work.kind == "preprint" else work.kind
        fields = {
            "title": work.title, "journal" if kind == "article" else "booktitle": work.container,
            "year": work.year, "volume": work.volume, "pages": work.pages.replace("--", "-"),
            "ee": work.doi and f"https://doi.org/{work.doi}", "series": work.series,
            "crossref": work.parent and work.parent.dblp,
            "cite": self.maybe("references") and self.chance.choice(self.works).dblp}
        body = [name("author", p) for p in work.people]
        body += [name("editor", p) for p in work.editors if kind == "proceedings"]
        body += [f"<{k}>{escape(str(v))}</{k}>" for k, v in present(fields).items()]
        return f'<{kind} key="{work.dblp}">{"".join(body)}</{kind}>'

    def work_node(self, work):
        return self.chance.choice([f"<https://dblp.org/rec/{work.dblp}>", f"<{EXAMPLE}{work.key}>",
                                   f"<https://doi.org/10.5555/{work.key}>", f"_:{work.key}",
                                   f"<https://doi.org/10.5555/{work.key.upper()}>"])

    def person_node(self, person):
        label = person.family.encode("ascii", "ignore").decode().replace(" ", "")
        nodes = [f"<{EXAMPLE}{label}>", f"_:{label}"]
        nodes += [f"<https://dblp.org/pid/{person.pid}>"] * 2 * bool(person.pid)
        nodes += [f"<https://orcid.org/{person.orcid}>"] * 2 * bool(person.orcid)
        return self.chance.choice(nodes)

    def node(self):
        chance = self.chance
        venue = chance.choice(self.venues)
        others = [*(f"<{ror}>" for ror in RORS), "<https://doi.org/10.13039/501100000001>",
                  f"<https://dblp.org/streams/{venue.stream}>", f"<urn:issn:{venue.numbers[0]}>",
                  f"<{EXAMPLE}{venue.stream}>", "<https://doi.org/10.5555/outside>", "_:other",
                  f"<{EXAMPLE}signature/{chance.choice(self.works).key}/1>"]
        work = self.work_node(chance.choice(self.works))
        return chance.choice([work, work, self.person_node(chance.choice(self.people)),
                              chance.choice(others)])

    def statement(self):
        """Some of these repeat a triple that a record gives too."""
        predicate, value = self.chance.choice([
            (f"{EXAMPLE}likes", self.node()), (f"{EXAMPLE}likes", self.node()),
            (f"{EXAMPLE}note", '"seen"@en'), ("http://www.w3.org/2002/07/owl#sameAs", self.node()),
            ("https://schema.org/citation", self.node()),
            ("https://schema.org/name", f'"{self.chance.choice(self.people).name}"')])
        return f"{self.node()} <{predicate}> {value}"

    def nquads(self, _):
        graph = self.chance.choice([f"<{EXAMPLE}g1>", f"<{EXAMPLE}g2>", "_:g", ""])
        return f"{self.statement()} {graph} ."

    def turtle(self, work):
        if self.maybe("loose"):
            return f"{self.statement()} ."
        if self.maybe("person_files", 0.3):
            person = self.chance.choice(self.people)
            return (f"<https://dblp.org/pid/{person.pid}> a dblp:Person ; ex:room 7 ; "
                    + f"dblp:orcid <https://orcid.org/{person.orcid}> ; " * self.maybe("orcids")
                    + f'dblp:primaryCreatorName "{person.dblp_name}" .')
        facts = self.dblp_facts(work) if self.maybe("dblp") else self.schema_facts(work)
        return "\n".join(facts)

    def dblp_facts(self, work):
        node = f"<https://dblp.org/rec/{work.dblp}>"
        yield f'{node} a dblp:Publication, dblp:Article ; dblp:title "{work.title or "Untitled"}." .'
        if work.year:
            yield f'{node} dblp:yearOfPublication "{work.year}" .'
        for place, person in enumerate(work.people, 1):
            creator = person.pid and f"<https://dblp.org/pid/{person.pid}>"
            if creator:
                yield f"{node} dblp:authoredBy {creator} ."
            if not creator or self.chance.random() < 0.4:
                signature = f"<{EXAMPLE}signature/{work.key.rstrip('ab')}/{place}>"
                yield (f"{node} dblp:hasSignature {signature} . {signature} a dblp:AuthorSignature ; "
                       + f"dblp:signatureCreator {creator} ; " * bool(creator)
                       + f'dblp:signatureOrdinal {place} ; dblp:signatureDblpName "{person.dblp_name}" .')

    def schema_facts(self, work):
        node = self.work_node(replace(work, key=work.key.rstrip("ab")))
        yield f'{node} a schema:ScholarlyArticle ; schema:name "{work.title or "Untitled"}" .'
        if work.year:
            yield f'{node} schema:datePublished "{work.year}" .'
        if work.doi:
            yield f"{node} schema:sameAs <https://doi.org/{work.doi}> ."
        if work.container:
            venue = f"<{EXAMPLE}{work.venue.stream}>"
            yield (f"{node} schema:isPartOf {venue} . "
                   f'{venue} a schema:Periodical ; schema:name "{work.container}" .')
        for person in work.people:
            author = self.person_node(person)
            yield f'{node} schema:author {author} . {author} a schema:Person ; schema:name "{person.name}" .'
        if self.maybe("references"):
            yield f"{node} schema:citation {self.work_node(self.chance.choice(self.works))} ."

    # Files and commands.

    def part(self, syntax):
        earlier = [text for kind, text in self.seen if kind == syntax]
        if earlier and self.maybe("repeats", 0.3):
            return self.chance.choice(earlier)
        if syntax == "bibtex" and self.maybe("macros", 0.3):
            return self.macro()
        self.seen.append((syntax, getattr(self, syntax)(self.sighting())))
        return self.seen[-1][1]

    def crowd(self):
        """Records of one block. Two or three such files pass the size up to which all are compared."""
        chance, first = self.chance, self.works[-1]
        for _ in range(chance.randint(8, 16)):
            stranger = Person("Pat", f"Stranger{chance.choice('abcdefghijklmnop')}")
            people = chance.choice([(stranger,), (*first.people, stranger)])
            title = chance.choice([first.title, first.title, f"Field Report {chance.randrange(40)}"])
            key = f"c{chance.randrange(1000)}"
            yield self.bibtex(self.sighting(replace(
                first, key=key, title=title, people=people, doi="", dblp=f"{first.venue.stream}/{key}",
                pages=chance.choice([first.pages, "", f"{chance.randrange(100, 200)}"]))))

    def source(self):
        if self.maybe("crowd", 0.45):
            return Source("bibtex", tuple(self.crowd()))
        syntax = self.chance.choice(self.syntaxes)
        return Source(syntax, tuple(self.part(syntax) for _ in range(self.chance.choice([1, 1, 2, 3, 6]))))

    def edited(self, source):
        parts = list(source.parts)
        for _ in range(self.chance.randint(1, 2)):
            if len(parts) > 1 and self.chance.random() < 0.6:
                parts.pop(self.chance.randrange(len(parts)))
            if self.chance.random() < 0.6:
                parts.insert(self.chance.randint(0, len(parts)), self.part(source.syntax))
        return Source(source.syntax, tuple(parts))

    def rules(self):
        chance, lines = self.chance, []
        for _ in range(chance.randint(2, 6)):
            works = [chance.choice([w.key, w.doi, f"https://dblp.org/rec/{w.dblp}"])
                     for w in chance.sample(self.works, 2)]
            people = [chance.choice([f'"{p.dblp_name}"', f'"{p.given[0]}. {p.family}"'])
                      for p in chance.sample(self.people, 2)]
            others = [f'"{name}"' for name in chance.sample(
                chance.choice([ORGANIZATIONS[1:], [venue.names[0] for venue in VENUES]]), 2)]
            verb = chance.choice(["same", "same", "different", "name"])
            words = chance.choice([people, others] + [works, works] * (verb != "name"))
            if words[0] != words[1]:
                lines.append(f"{verb} {' '.join(words)}\n")
        return "".join(lines)

    def history(self, length):
        """The first load has unrelated entries too, so that later ones change little of the store."""
        chance = self.chance
        files = {f"f{i}": self.source() for i in range(chance.randint(1, 4))}
        ballast = {"ballast": Source("bibtex", tuple(unrelated_entries(30)))}
        steps = [Step(ballast | files, rules=self.rules() if "rules" in self.traits else None,
                      vocab=chance.choice(["dblp", "schema"]) if self.maybe("vocab") else None)]
        gone = {}
        while len(steps) < length:
            names = chance.sample(sorted(files), min(len(files), chance.choice([1, 1, 1, 2])))
            action = chance.choice(["add"] * 4 + ["edit", "edit", "replace", "return"] + ["unload"] * 3)
            if self.maybe("rules", 0.05):
                step = Step(rules=self.rules())
            elif self.maybe("vocab", 0.05):
                step = Step({n: files[n] for n in names}, vocab=chance.choice(["both", "dblp", "schema"]))
            elif self.maybe("macros", 0.1) or self.maybe("crossrefs", 0.1):
                step = Step({n: files[n] for n in chance.sample(sorted(files), len(files))} | ballast)
            elif action == "unload" and names:
                step = Step(unload=tuple(names))
                gone |= {name: files.pop(name) for name in names}
            elif action == "return" and gone:
                step = Step(dict([gone.popitem()]))
            elif action in ("edit", "replace") and names:
                step = Step({n: self.edited(files[n]) if action == "edit" else self.source() for n in names})
            else:
                step = Step({f"g{len(steps)}{c}": self.source() for c in "ab"[: chance.choice([1, 1, 2])]})
            files |= {name: source for name, source in step.load.items() if name not in ballast}
            steps.append(step)
        return steps
