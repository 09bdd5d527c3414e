"""One paper with very many of something, in each format that can hold it."""

import json
from string import ascii_lowercase

DOI = "10.1000/large"
TITLE = "A Very Large Collaboration"


def word(number):
    """A different word for each number. Digits would be read as dblp's suffixes of homonyms."""
    return "Q" + "".join(ascii_lowercase[number // 26**place % 26] for place in range(4))


def people(count, one_family=False):
    """Pairs of a given name and a family name."""
    return [(word(i), "Wang" if one_family else word(i) + "son") for i in range(count)]


def bibtex(names=(), fields=""):
    byline = " and ".join(f"{family}, {given}" for given, family in names)
    return f"@article{{k, title={{{TITLE}}}, year=2020, doi={{{DOI}}}, author={{{byline}}},\n{fields}}}\n"


def ris(names=(), lines=""):
    byline = "".join(f"AU  - {family}, {given}\n" for given, family in names)
    return f"TY  - JOUR\nTI  - {TITLE}\nPY  - 2020\nDO  - {DOI}\n{byline}{lines}ER  - \n"


def crossref(names=(), **members):
    work = {"DOI": DOI, "type": "journal-article", "title": [TITLE], "issued": {"date-parts": [[2020]]}}
    byline = [{"given": given, "family": family} for given, family in names]
    return json.dumps({"status": "ok", "message": {**work, "author": byline, **members}})


def csl(names=(), **members):
    byline = [{"given": given, "family": family} for given, family in names]
    work = {"id": "k", "type": "article-journal", "DOI": DOI, "title": TITLE, "author": byline}
    return json.dumps([{**work, **members}])


def openalex(names=(), **members):
    byline = [{"author": {"display_name": " ".join(name)}} for name in names]
    work = {"id": "https://openalex.org/W1", "doi": f"https://doi.org/{DOI}", "title": TITLE}
    return json.dumps({**work, "publication_year": 2020, "authorships": byline, **members})


def datacite(names=(), **members):
    byline = [{"givenName": given, "familyName": family} for given, family in names]
    work = {"doi": DOI, "titles": [{"title": TITLE}], "publicationYear": 2020, "creators": byline}
    return json.dumps({"data": {"id": DOI, "type": "dois", "attributes": {**work, **members}}})


def dblp_json(names=()):
    byline = [{"@pid": f"1/{i}", "text": " ".join(name)} for i, name in enumerate(names)]
    info = {"title": TITLE, "key": "journals/a/B20", "doi": DOI, "authors": {"author": byline}}
    return json.dumps({"result": {"hits": {"hit": [{"@id": "1", "info": info}]}}})


def dblp_xml(names=(), elements=""):
    byline = "".join(f"<author>{given} {family}</author>" for given, family in names)
    return f'<dblp><article key="journals/a/B20">{byline}<title>{TITLE}</title>{elements}</article></dblp>'


def dblp_stripped(names=()):
    byline = "".join(
        f'. _:Sig_a_{i} . _:Sig_a_{i} "{given} {family}" . _:Sig_a_{i} "{i}"^^ '
        for i, (given, family) in enumerate(names, 1)
    )
    key = '. . . . _:ID_1 . _:ID_1 "journals/a/B20" .'
    return f'{key} "{TITLE}." . . . "{len(names)}"^^ {byline}. "2020"^^ .\n'


def schema(names=(), **members):
    byline = [{"@type": "Person", "givenName": g, "familyName": f} for g, f in names]
    work = {"@context": "https://schema.org", "@type": "ScholarlyArticle", "name": TITLE}
    return json.dumps({**work, "author": byline, **members})


def html(names=()):
    return f'<html><script type="application/ld+json">{schema(names)}</script></html>'


BYLINES = (bibtex, ris, crossref, csl, openalex, datacite, dblp_json, dblp_xml, dblp_stripped, schema, html)


def with_lists(count):
    """Papers by the kind of their long list. Each item of it holds its own `word`."""
    words = [word(i) for i in range(count)]
    one = {"given": "Ada", "family": "Moth"}
    return {
        "references by DOI": crossref(reference=[{"key": w, "DOI": f"10.1000/{w}"} for w in words]),
        "references by title": crossref(
            reference=[{"article-title": f"On the {w} of moths", "author": "Wang", "year": "2001"} for w in words]
        ),
        "references as text": crossref(
            reference=[{"unstructured": f"A. Wang, On the {w} of moths, Moth Letters, 2001."} for w in words]
        ),
        "affiliations of one": crossref(author=[{**one, "affiliation": [{"name": w} for w in words]}]),
        "affiliations of many": crossref(
            author=[{"given": "Ada", "family": w, "affiliation": [{"name": f"{w} Lab"}]} for w in words]
        ),
        "funders": crossref(funder=[{"name": w, "award": ["1"]} for w in words]),
        "awards": crossref(funder=[{"name": "Moth Fund", "award": words}]),
        "BibTeX keywords": bibtex(fields=f"keywords={{{', '.join(words)}}}"),
        "BibTeX fields": bibtex(fields="".join(f"x{w}={{{w}}},\n" for w in words)),
        "RIS keywords": ris(lines="".join(f"KW  - {w}\n" for w in words)),
        "RIS links": ris(lines="".join(f"UR  - https://example.org/{w}\n" for w in words)),
        "RIS notes": ris(lines="".join(f"N1  - {w}\n" for w in words)),
        "RIS user tags": ris(lines="".join(f"U1  - {w}\n" for w in words)),
        "CSL custom fields": csl(custom={w: w for w in words}),
        "OpenAlex references": openalex(referenced_works=[f"https://openalex.org/W{i}" for i in range(2, count + 2)]),
        "DataCite subjects": datacite(subjects=[{"subject": w} for w in words]),
        "dblp citations": dblp_xml(elements="".join(f"<cite>journals/a/{w}</cite>" for w in words)),
        "dblp links": dblp_xml(elements="".join(f"<ee>https://example.org/{w}</ee>" for w in words)),
        "schema.org citations": schema(citation=[{"@type": "CreativeWork", "name": w} for w in words]),
    }
