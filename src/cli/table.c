// The table of commands.
#include "cli/cli.h"

#define OPT(name) ((uint64_t)1 << BW_OPT_##name)
#define COMMON (OPT(JOBS) | OPT(QUIET) | OPT(HELP))
#define PROVENANCE_OR_NOT (OPT(PROVENANCE) | OPT(NO_PROVENANCE))
#define READING                                                                                    \
    (OPT(STORE) | OPT(FROM) | OPT(ENCODING) | OPT(RULES) | OPT(BASE) | OPT(VOCAB) | OPT(LOOKUP) |  \
     OPT(NO_MERGE) | PROVENANCE_OR_NOT | OPT(STRICT) | COMMON)
#define WRITING (OPT(TO) | OPT(OUTPUT) | OPT(TRANSLATE) | OPT(RAW) | OPT(NAMED) | OPT(OMIT))
#define SHOWING (OPT(TITLE) | OPT(TEMPLATES) | OPT(FILES) | OPT(OMIT) | OPT(KEEP) | OPT(ONLY_BY))

const BwCommand BW_COMMANDS[] = {
    {"convert", "INPUT... [-f FORMAT] [-t FORMAT] [-o FILE]",
     "merge the inputs' records, and write them as RDF or in another format",
     "refs.bib crossref.json -o graph.ttl",
     READING | WRITING | OPT(STREAM) | OPT(REPORT) | OPT(ONLY_BY) | OPT(CITED) |
         OPT(PREFER_PUBLISHED) | OPT(TEMPLATES),
     bw_run_convert},
    {"query", "INPUT... (-e SPARQL | -q FILE | -n NAME) [-p VAR=VALUE]... [-t FORMAT] [-o FILE]",
     "answer a SPARQL query over the inputs, or on a remote store", "refs.bib -n papers-per-year",
     READING | WRITING | OPT(EXPRESSION) | OPT(QUERY) | OPT(NAME) | OPT(PARAMETER) | OPT(LIST) |
         OPT(TIMEOUT) | OPT(MEMORY) | OPT(EXPLAIN) | OPT(UNOPTIMIZED) | OPT(ENGINE) |
         OPT(SAFE_CSV) | OPT(ENDPOINT) | OPT(GRAPH) | OPT(BASIC_AUTH) | OPT(ALLOW_SERVICE),
     bw_run_query},
    {"search", "WORDS INPUT... [--limit N] [-t FORMAT] [-o FILE]",
     "find works by the words of their titles, abstracts, keywords, names and venues",
     "'okafor weaving' refs.bib",
     READING | OPT(TO) | OPT(OUTPUT) | OPT(TRANSLATE) | OPT(OMIT) | OPT(LIMIT) | OPT(SAFE_CSV),
     bw_run_search},
    {"check", "INPUT... [-f FORMAT] [--strict]",
     "report missing fields, invalid identifiers, repeated keys and likely duplicates",
     "refs.bib --strict",
     OPT(FROM) | OPT(ENCODING) | OPT(RULES) | OPT(LOOKUP) | OPT(REPORT) | OPT(BASE) |
         PROVENANCE_OR_NOT | OPT(STRICT) | OPT(STORE) | COMMON,
     bw_run_check},
    {"explain", "INPUT... --about KEY|DOI|IRI|FILE:LINE",
     "show which records were merged and why, and where each value came from",
     "refs.bib crossref.json --about knuth1984", READING | OPT(ABOUT), bw_run_explain},
    {"fetch", "[ID]... [--for INPUT]... -o DIR [--mailto ADDRESS]",
     "save records from Crossref, DataCite, dblp, ORCID and PubMed in a folder",
     "--for refs.bib -o fetched",
     OPT(OUTPUT) | OPT(FOR) | OPT(CITED) | OPT(SERVICE) | OPT(MAILTO) | OPT(TIMEOUT) | OPT(FROM) |
         OPT(ENCODING) | OPT(RULES) | COMMON,
     bw_run_fetch},
    {"load", "INPUT... --store DIR", "add or update files in a store: a merged graph on disk",
     "papers/ --store corpus",
     OPT(STORE) | OPT(FROM) | OPT(ENCODING) | OPT(RULES) | OPT(VOCAB) | PROVENANCE_OR_NOT |
         OPT(RAW) | OPT(REBUILD) | OPT(MEMORY) | OPT(STRICT) | COMMON,
     bw_run_load},
    {"unload", "SOURCE... --store DIR",
     "take files out of a store, and undo the merges that they caused",
     "papers/old.bib --store corpus", OPT(STORE) | OPT(MEMORY) | OPT(STRICT) | COMMON,
     bw_run_unload},
    {"info", "--store DIR", "list a store's sources, and count its works, people and triples",
     "--store corpus", OPT(STORE) | OPT(VERIFY) | COMMON, bw_run_info},
    {"publish", "INPUT... --base URL -o DIR [--title TEXT] [--files DIR] [--only-by NAME]...",
     "write a static site with a page for each work, person and venue",
     "refs.bib --base https://example.org/lab/ -o site",
     READING | SHOWING | OPT(OUTPUT) | OPT(FULL) | OPT(PREFER_PUBLISHED), bw_run_publish},
    {"serve", "INPUT... [--store DIR] [--listen HOST:PORT] [--base URL]",
     "serve the site, with content negotiation and a SPARQL endpoint", "refs.bib",
     READING | SHOWING | OPT(NAMED) | OPT(LISTEN) | OPT(TIMEOUT) | OPT(MEMORY) | OPT(ALLOW_SERVICE),
     bw_run_serve},
    {"push", "INPUT... [--store DIR] --endpoint URL [--graph IRI] [--replace]",
     "upload the graph to a remote store, by the Graph Store Protocol",
     "refs.bib --endpoint http://localhost:3030/ds/data",
     READING | OPT(RAW) | OPT(OMIT) | OPT(ENDPOINT) | OPT(GRAPH) | OPT(REPLACE) | OPT(BATCH) |
         OPT(RESUME) | OPT(TIMEOUT) | OPT(BASIC_AUTH),
     bw_run_push},
    {"formats", "", "list the formats that are read and written", "", OPT(JOBS) | OPT(HELP),
     bw_run_formats},
    {0},
};
