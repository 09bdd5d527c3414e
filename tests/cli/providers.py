"""Stand-ins on loopback for the services of `fetch`, which behave as those are documented to."""

import json
import re
import threading
import time
from collections import namedtuple
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, quote, unquote, urlsplit
from xml.sax.saxutils import escape

NAMES = "crossref datacite dblp orcid pubmed".split()
Request = namedtuple("Request", "service path query headers time")
Paper = namedtuple("Paper", "id title authors year venue orcid published_as", defaults=[("Ada Okafor",), 2020, "Annals of Weaving", None, None])
BOT_CHECK = "<!doctype html><html><title>Making sure you're not a bot!</title></html>"
JSON = {"Content-Type": "application/json"}
# Faults: each is a whole reply, or CUT for the right one, broken off.
CUT = "cut"
BUSY = 429, {"Retry-After": "1"}, ""
PAGE = 200, {"Content-Type": "text/html"}, BOT_CHECK


def names(paper):
    return [name.rsplit(" ", 1) for name in paper.authors]


def crossref_item(paper):
    return {"DOI": paper.id, "type": "journal-article", "title": [paper.title], "container-title": [paper.venue], "volume": "7", "page": "11-29",
            "issued": {"date-parts": [[paper.year]]}, "author": [{"given": given, "family": family} for given, family in names(paper)]}


def datacite_item(paper):
    related = [{"relationType": "IsVersionOf", "relatedIdentifier": paper.published_as, "relatedIdentifierType": "DOI"}]
    creators = [{"givenName": given, "familyName": family, "nameType": "Personal"} for given, family in names(paper)]
    kind = "Preprint" if paper.id.startswith("10.48550/") else "Dataset"
    return {"id": paper.id, "type": "dois", "attributes": {
        "doi": paper.id, "titles": [{"title": paper.title}], "creators": creators, "publisher": paper.venue, "publicationYear": paper.year,
        "types": {"resourceTypeGeneral": kind}, "relatedIdentifiers": related if paper.published_as else []}}


def pubmed_item(paper):
    authors = "".join(f"<Author><LastName>{family}</LastName><ForeName>{given}</ForeName></Author>" for given, family in names(paper))
    return (f"<PubmedArticle><MedlineCitation><PMID>{paper.id}</PMID><Article><Journal><JournalIssue><PubDate><Year>{paper.year}</Year></PubDate>"
            f"</JournalIssue><Title>{paper.venue}</Title></Journal><ArticleTitle>{escape(paper.title)}</ArticleTitle>"
            f"<AuthorList>{authors}</AuthorList></Article></MedlineCitation></PubmedArticle>")


def orcid_item(paper):
    return {"put-code": int(paper.id), "path": f"/{paper.orcid}/work/{paper.id}", "title": {"title": {"value": paper.title}}, "type": "journal-article",
            "publication-date": {"year": {"value": str(paper.year)}}}


def shared_words(query, paper):
    return len(set(re.findall(r"\w+", query.lower())) & set(re.findall(r"\w+", paper.title.lower())))


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_GET(self):
        host, parts = self.server, urlsplit(self.path)
        _, service, path = unquote(parts.path).split("/", 2)
        query = {name: values[0] for name, values in parse_qs(parts.query).items()}
        host.requests.append(Request(service, path, query, self.headers, time.monotonic()))
        fault = host.faults[service].pop(0) if host.faults[service] else None
        status, headers, body = fault if fault not in (None, CUT) else getattr(self, service)(path, query, host.papers[service])
        if not isinstance(body, bytes):
            body = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **host.limits, **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body[: len(body) // 2] if fault == CUT else body)
        self.close_connection = True

    def crossref(self, path, query, papers):
        if path != "works":
            doi = path.removeprefix("works/")
            if doi in self.server.aliases:
                return 301, {"Location": "/crossref/works/" + quote(self.server.aliases[doi])}, ""
            found = [paper for paper in papers if paper.id == doi]
            return (200, JSON, {"status": "ok", "message-type": "work", "message": crossref_item(found[0])}) if found else (404, {}, "Resource not found.")
        if "filter" in query:
            wanted = query["filter"].split(",")
            if not all(re.fullmatch(r"doi:10\.\d+/[^<]+|orcid:.*", part) for part in wanted):
                return 400, JSON, {"status": "failed", "message": [{"type": "doi-not-valid"}]}
            found = [paper for paper in papers if f"doi:{paper.id}" in wanted or f"orcid:{paper.orcid}" in wanted]
        else:
            found = sorted(papers, key=lambda paper: -shared_words(query["query.bibliographic"], paper))
        start, rows = int(query.get("cursor", "*").replace("*", "0").removesuffix("+/=")), int(query.get("rows", 20))
        message = {"total-results": len(found), "items": [crossref_item(paper) for paper in found[start : start + rows]], "next-cursor": f"{start + rows}+/="}
        return 200, JSON, {"status": "ok", "message-type": "work-list", "message": message}

    def datacite(self, path, query, papers):
        if path != "dois":
            found = [paper for paper in papers if paper.id == path.removeprefix("dois/")]
            return (200, JSON, {"data": datacite_item(found[0])}) if found else (404, JSON, {"errors": [{"status": "404"}]})
        found = [paper for paper in papers if paper.id in query.get("ids", "").split(",") or paper.orcid == query.get("user-id", "")]
        cursor, size = query.get("page[cursor]", "1"), int(query.get("page[size]", 25))
        start = int(cursor[1:]) if cursor.startswith("c") else 0
        links = {"next": f"https://elsewhere.invalid/dois?page%5Bcursor%5D=c{start + size}"} if start + size < len(found) else {}
        return 200, JSON, {"data": [datacite_item(paper) for paper in found[start : start + size]], "meta": {"total": len(found)}, "links": links}

    def pubmed(self, path, query, papers):
        ids = query["id"].split(",")
        if len(ids) > 200:
            return 414, {}, ""
        return 200, {"Content-Type": "text/xml"}, f'<?xml version="1.0" ?>\n<PubmedArticleSet>{"".join(pubmed_item(p) for p in papers if p.id in ids)}</PubmedArticleSet>'

    def orcid(self, path, query, papers):
        person, _, *codes = path.split("/")
        own = [paper for paper in papers if paper.orcid == person]
        if person in self.server.aliases:
            return 301, {"Location": "/orcid/" + path.replace(person, self.server.aliases[person])}, ""
        if not own or self.headers["Accept"] != "application/json":
            return 406 if own else 404, {}, ""
        if not codes:
            return 200, JSON, {"group": [{"work-summary": [orcid_item(paper)]} for paper in own], "path": f"/{person}/works"}
        codes = codes[0].split(",")
        return (400, {}, "") if len(codes) > 100 else (200, JSON, {"bulk": [{"work": orcid_item(paper)} for paper in own if paper.id in codes]})

    def dblp(self, path, query, papers):
        if path.startswith("rec/"):
            entries = [f"@inproceedings{{DBLP:{p.id},\n author = {{{' and '.join(p.authors)}}},\n title = {{{p.title}}},\n booktitle = {{{p.venue}}},\n year = {{{p.year}}}\n}}\n"
                       for p in papers if path == f"rec/{p.id}.bib"]
            return (200, {"Content-Type": "application/x-bibtex"}, entries[0]) if entries else (404, {"Content-Type": "text/html"}, "<html>404</html>")
        if path.startswith("pid/"):
            records = "".join(f'<r><inproceedings key="{p.id}"><author pid="{p.orcid}">{p.authors[0]}</author><title>{p.title}</title><year>{p.year}</year></inproceedings></r>'
                              for p in papers if path == f"pid/{p.orcid}.xml")
            return (200, {"Content-Type": "application/xml"}, f'<?xml version="1.0"?>\n<dblpperson name="A">{records}</dblpperson>') if records else (404, {}, "")
        found = [paper for paper in papers if shared_words(query["q"], paper) == len(set(query["q"].split()))]
        first = int(query.get("f", 0))
        hits = [{"info": {"key": p.id, "title": p.title + ".", "year": str(p.year), "venue": p.venue, "type": "Conference and Workshop Papers",
                          "url": "https://dblp.org/rec/" + p.id, "authors": {"author": [{"text": name} for name in p.authors]}}}
                for p in found[first : first + min(int(query["h"]), 20)]]
        return 200, JSON, {"result": {"hits": {"@total": str(len(found)), "@sent": str(len(hits)), "@first": str(first), **({"hit": hits} if hits else {})}}}

    def log_message(self, *_):
        pass


class Providers(ThreadingHTTPServer):
    """`papers` and `faults` have a list for each service. For dblp, a paper's `orcid` is its author's pid."""

    def __init__(self, test):
        super().__init__(("127.0.0.1", 0), Handler)
        self.papers, self.faults = ({name: [] for name in NAMES} for _ in range(2))
        self.requests, self.aliases = [], {}
        self.limits = {"x-rate-limit-limit": "1000", "x-rate-limit-interval": "1s"}
        self.options = [part for name in NAMES for part in ("--service", f"{name}=http://127.0.0.1:{self.server_port}/{name}")]
        threading.Thread(target=self.serve_forever, args=(0.01,)).start()
        for cleanup in (self.server_close, self.shutdown):
            test.addCleanup(cleanup)

    def asked(self, service):
        return [request for request in self.requests if request.service == service]
