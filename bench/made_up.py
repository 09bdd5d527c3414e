"""A made-up corpus with the skew of a real one, as BibTeX and as Crossref's JSON Lines.

A few authors, family names, venues, title words and cited works take most of the use. People write
with the same colleagues again, and the number of papers grows each year. A tenth of the works are
Crossref records with references and funders; some are in both files, and some have a preprint.
"""

import itertools
import json
import random
from dataclasses import dataclass
from pathlib import Path

SYLLABLES = [c + v for c in "bdfghklmnprstvz" for v in ("a", "e", "i", "o", "u", "an", "er", "ol")]
COMMON_FAMILIES = "Wang Li Zhang Liu Chen Yang Kim Lee Huang Zhao Wu Kumar Nguyen".split()
BYLINE_WEIGHTS = [12, 24, 25, 17, 10, 5, 3, 2, 1, 1]


class Skewed:
    """Draws from `items` by Zipf's law; `flatness` shortens the head."""

    def __init__(self, rng: random.Random, items: list[str], flatness: int) -> None:
        self.rng, self.items = rng, items
        self.weights = list(itertools.accumulate(1 / (n + flatness) for n in range(len(items))))

    def draw(self, count: int = 1) -> list[str]:
        return self.rng.choices(self.items, cum_weights=self.weights, k=count)


def words(rng: random.Random, count: int, longest: int) -> list[str]:
    return ["".join(rng.choices(SYLLABLES, k=rng.randint(2, longest))) for _ in range(count)]


@dataclass
class Work:
    number: int
    title: str
    authors: list[str]
    year: int
    venue: str

    @property
    def doi(self) -> str:
        return doi_of(self.number)

    @property
    def pages(self) -> str:
        return f"{self.number % 1900 + 1}-{self.number % 1900 + 12}"


def doi_of(number: int) -> str:
    return f"10.5555/made.{number}"


class World:
    def __init__(self, size: int) -> None:
        rng = self.rng = random.Random(1)
        self.size = size
        self.title_words = Skewed(rng, words(rng, 60_000, 4), 3)
        families = Skewed(rng, COMMON_FAMILIES + [w.title() for w in words(rng, 200_000, 4)], 8)
        givens = Skewed(rng, [w.title() for w in words(rng, 30_000, 3)], 40)
        count = max(size * 3 // 4, 50)
        self.people = [f"{g} {f}" for g, f in zip(givens.draw(count), families.draw(count))]
        self.leaders = Skewed(rng, [str(n) for n in rng.sample(range(count), count)], 250)
        self.venues = Skewed(rng, [self.phrase(3) for _ in range(max(size // 400, 5))], 10)
        self.funders = Skewed(rng, [f"{self.phrase(2)} Fund" for _ in range(2000)], 2)

    def phrase(self, length: int) -> str:
        return " ".join(self.title_words.draw(length)).title()

    def work(self, number: int) -> Work:
        rng = self.rng
        leader = int(self.leaders.draw()[0])
        length = rng.choices(range(len(BYLINE_WEIGHTS)), BYLINE_WEIGHTS)[0]
        colleagues = [leader + int(rng.paretovariate(0.6)) for _ in range(length)]
        authors = [self.people[n % len(self.people)] for n in dict.fromkeys([*colleagues, leader])]
        year = max(1960, 2025 - int(rng.expovariate(1 / 9)))
        return Work(number, self.phrase(rng.randint(4, 12)), authors, year, self.venues.draw()[0])

    def bibtex(self, work: Work) -> str:
        authors = work.authors
        if self.rng.random() < 0.05:
            authors = [f"{name[0]}. {name.split()[1]}" for name in authors]
        head = f"  author = {{{' and '.join(authors)}}},\n  title = {{{work.title}}},\n"
        if len(work.venue) % 2:
            kind, venue = "article", f"journal = {{{work.venue}}}, volume = {work.year - 1959}"
        else:
            kind, venue = "inproceedings", f"booktitle = {{{work.venue} {work.year}}}"
        doi = f"  doi = {{{work.doi}}},\n" if work.number % 7 else ""
        text = (
            f"@{kind}{{w{work.number},\n{head}  {venue},\n  year = {work.year},\n{doi}"
            f"  pages = {{{work.pages}}},\n  url = {{https://example.org/paper/{work.number}}}\n}}\n"
        )
        if self.rng.random() < 0.04:
            eprint = f"{work.number // 100_000 + 1501}.{work.number % 100_000:05}"
            text += (
                f"@misc{{p{work.number},\n{head}  year = {work.year},\n"
                f"  eprint = {{{eprint}}}, archiveprefix = {{arXiv}}\n}}\n"
            )
        return text

    def crossref(self, work: Work) -> str:
        rng = self.rng
        cited = {int(self.size * rng.random() ** 3) for _ in range(rng.randint(0, 40))}
        record = {
            "DOI": work.doi,
            "type": "journal-article" if len(work.venue) % 2 else "proceedings-article",
            "title": [work.title],
            "author": [dict(zip(("given", "family"), name.split())) for name in work.authors],
            "container-title": [work.venue if len(work.venue) % 2 else f"{work.venue} {work.year}"],
            "issued": {"date-parts": [[work.year]]},
            "page": work.pages,
            "funder": [{"name": name} for name in self.funders.draw(rng.randint(0, 2))],
            "reference": [{"key": str(n), "DOI": doi_of(n)} for n in sorted(cited)],
        }
        return json.dumps(record) + "\n"


def write_corpus(folder: Path, size: int) -> None:
    """Writes `size` works, preprints aside."""
    world = World(size)
    with open(folder / "works.bib", "w") as bib, open(folder / "works.jsonl", "w") as lines:
        for number in range(size):
            work = world.work(number)
            if number % 10 == 0:
                lines.write(world.crossref(work))
            if number % 10 or number % 30 == 0:
                bib.write(world.bibtex(work))
