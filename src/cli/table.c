#include "cli/cli.h"

const BwOption BW_OPTIONS[BW_OPT_COUNT] = {
    [BW_OPT_FROM] = {"from", 'f', "FORMAT", "read this format, whatever the content looks like"},
    [BW_OPT_TO] = {"to", 't', "FORMAT", "write this format; else the one of -o's extension"},
    [BW_OPT_OUTPUT] = {"output", 'o', "FILE", "write to FILE, whole or not at all; .gz compresses"},
    [BW_OPT_STORE] = {"store", 0, "DIR", "the store in this folder"},
    [BW_OPT_REBUILD] = {"rebuild", 0, NULL, "weave the whole store anew, into a compact file"},
    [BW_OPT_EXPRESSION] = {"expression", 'e', "SPARQL", "the query's text"},
    [BW_OPT_QUERY] = {"query", 'q', "FILE", "read the query from FILE"},
    [BW_OPT_NAME] = {"name", 'n', "NAME", "run a built-in query"},
    [BW_OPT_PARAMETER] = {"parameter", 'p', "VAR=VALUE", "bind a variable of the query to a term"},
    [BW_OPT_LIST] = {"list", 0, NULL, "list the built-in queries and their parameters"},
    [BW_OPT_SAFE_CSV] = {"safe-csv", 0, NULL, "CSV in which a spreadsheet finds no formula"},
    [BW_OPT_TIMEOUT] = {"timeout", 0, "S", "stop a query that has run for S seconds"},
    [BW_OPT_MEMORY] = {"memory", 0, "SIZE", "stop a query that needs more, such as 512M or 2G"},
    [BW_OPT_EXPLAIN] = {"explain", 0, NULL, "print the plan and its row counts, not the results"},
    [BW_OPT_UNOPTIMIZED] = {"unoptimized", 0, NULL, "join and filter in the order written"},
    [BW_OPT_ENGINE] = {"engine", 0, "NAME", "rasqal: hand the whole query to librdf and rasqal"},
    [BW_OPT_BASE] = {"base", 0, "URL", "the prefix of minted IRIs (default urn:bibweave:)"},
    [BW_OPT_VOCAB] = {"vocab", 0, "NAME", "both (default), dblp or schema"},
    [BW_OPT_NO_MERGE] = {"no-merge", 0, NULL, "one work out for each record in"},
    [BW_OPT_RULES] = {"rules", 0, "FILE", "your decisions: same, different and preferred names"},
    [BW_OPT_ABOUT] = {"about", 0, "WHAT", "a citation key, DOI, IRI or name"},
    [BW_OPT_TITLE] = {"title", 0, "TEXT", "the name of the site"},
    [BW_OPT_TEMPLATES] = {"templates", 0, "DIR", "templates and styles that replace the built-in"},
    [BW_OPT_LISTEN] = {"listen", 0, "HOST:PORT", "where to listen (default 127.0.0.1:8080)"},
    [BW_OPT_RAW] = {"raw", 0, NULL, "take RDF as it stands: nothing mapped, merged or added"},
    [BW_OPT_NAMED] = {"named", 0, "FILE", "load an RDF file as a named graph"},
    [BW_OPT_STREAM] = {"stream", 0, NULL, "convert record by record; nothing is merged"},
    [BW_OPT_ENCODING] = {"encoding", 0, "NAME", "the inputs' encoding, as iconv names it"},
    [BW_OPT_TRANSLATE] = {"translate", 0, NULL,
                          "use only the output dialect's BibTeX types and fields"},
    [BW_OPT_STRICT] = {"strict", 0, NULL, "a warning is a failure"},
    [BW_OPT_QUIET] = {"quiet", 0, NULL, "no summary and no notes"},
    [BW_OPT_HELP] = {"help", 'h', NULL, "show this help"},
};

#define OPT(name) ((uint64_t)1 << BW_OPT_##name)
#define READING                                                                                    \
    (OPT(STORE) | OPT(FROM) | OPT(ENCODING) | OPT(RULES) | OPT(BASE) | OPT(VOCAB) |                \
     OPT(NO_MERGE) | OPT(STRICT) | OPT(QUIET) | OPT(HELP))
#define WRITING (OPT(TO) | OPT(OUTPUT) | OPT(TRANSLATE) | OPT(RAW) | OPT(NAMED))

const BwCommand BW_COMMANDS[] = {
    {"convert", "INPUT... [-f FORMAT] [-t FORMAT] [-o FILE]",
     "weave records into one graph, and write it as RDF or as records",
     "refs.bib crossref.json -o graph.ttl", READING | WRITING | OPT(STREAM), bw_run_convert},
    {"query", "INPUT... (-e SPARQL | -q FILE | -n NAME) [-p VAR=VALUE]... [-t FORMAT] [-o FILE]",
     "answer a SPARQL query over the inputs", "refs.bib -n papers-per-year",
     READING | WRITING | OPT(EXPRESSION) | OPT(QUERY) | OPT(NAME) | OPT(PARAMETER) | OPT(LIST) |
         OPT(TIMEOUT) | OPT(MEMORY) | OPT(EXPLAIN) | OPT(UNOPTIMIZED) | OPT(ENGINE) | OPT(SAFE_CSV),
     bw_run_query},
    {"check", "INPUT... [-f FORMAT] [--strict]",
     "report missing fields, invalid identifiers, repeated keys and undefined macros",
     "refs.bib --strict",
     OPT(FROM) | OPT(ENCODING) | OPT(RULES) | OPT(STRICT) | OPT(STORE) | OPT(QUIET) | OPT(HELP),
     bw_run_check},
    {"explain", "INPUT... --about KEY|DOI|IRI",
     "show which records were merged and why, and where each value came from",
     "refs.bib crossref.json --about knuth1984", READING | OPT(ABOUT), bw_run_explain},
    {"load", "INPUT... --store DIR",
     "put files into a store, each in the place of its earlier self", "papers/ --store corpus",
     OPT(STORE) | OPT(FROM) | OPT(ENCODING) | OPT(RULES) | OPT(VOCAB) | OPT(REBUILD) | OPT(STRICT) |
         OPT(QUIET) | OPT(HELP),
     bw_run_load},
    {"unload", "SOURCE... --store DIR",
     "take files out of a store, and undo the merges that they caused",
     "papers/old.bib --store corpus", OPT(STORE) | OPT(STRICT) | OPT(QUIET) | OPT(HELP),
     bw_run_unload},
    {"info", "--store DIR", "list a store's sources, and count its works, people and triples",
     "--store corpus", OPT(STORE) | OPT(QUIET) | OPT(HELP), bw_run_info},
    {"publish", "INPUT... --base URL -o DIR [--title TEXT] [--templates DIR]",
     "write a static site with a page for each work, person and venue",
     "refs.bib --base https://example.org/lab/ -o site",
     READING | OPT(OUTPUT) | OPT(TITLE) | OPT(TEMPLATES), bw_run_publish},
    {"formats", "", "list the formats that are read and written", "", OPT(HELP), bw_run_formats},
    {0},
};
