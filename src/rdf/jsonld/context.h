// JSON-LD contexts. None is ever fetched; schema.org's is built in.
#ifndef BW_RDF_JSONLD_CONTEXT_H
#define BW_RDF_JSONLD_CONTEXT_H

#include "rdf/read/reader.h"

#include <jansson.h>

// What reading one JSON value shares. Contexts and expanded names live in `nodes.arena`.
typedef struct {
    BwRdfReader *reader;
    BwNodes nodes;
    BwTexts reported;
} BwLdDocument;

// Terms are looked up in the JSON when they are used, so opening a context costs little.
typedef struct BwLdContext {
    const struct BwLdContext *outer;
    const json_t *terms;
    bool is_schema_org;
    size_t depth;
    const char *vocab;
    const char *base;
    const char *language;
} BwLdContext;

typedef struct {
    const char *iri;  // or a keyword; NULL if the term means nothing
    const char *type; // an IRI, a keyword or NULL
    const char *language;
    const json_t *context; // for its values, or for nodes of this type
    const char *container;
    bool is_dropped; // the context maps it to null
    bool is_reverse;
    bool is_link_or_text; // an IRI only where the value looks like one
} BwLdTerm;

// Says `what 'name'`, once a document.
void bw_ld_report(BwLdDocument *document, BwSeverity severity, const char *what, const char *name);

// `outer` with `local` applied, which may be NULL.
const BwLdContext *bw_ld_context(BwLdDocument *document, const BwLdContext *outer,
                                 const json_t *local);
BwLdTerm bw_ld_term(BwLdDocument *document, const BwLdContext *context, const char *key);
// An absolute IRI or a blank label, or NULL. Terms and @vocab count only with `as_term`.
const char *bw_ld_iri(BwLdDocument *document, const BwLdContext *context, const char *text,
                      bool as_term);

#endif
