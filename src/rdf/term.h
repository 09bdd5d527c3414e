// RDF terms as bytes: the form that dictionaries, stores and query results share.
//
//     <IRI     _LABEL     "TEXT     @LANGUAGE NUL TEXT     ^DATATYPE NUL TEXT
//
// A literal of type xsd:string is a plain one, and a language tag is in lower case.
#ifndef BW_RDF_TERM_H
#define BW_RDF_TERM_H

#include "rdf/world.h"

typedef enum {
    BW_UNBOUND = 0,
    BW_IRI = '<',
    BW_BLANK = '_',
    BW_STRING = '"',
    BW_TAGGED = '@',
    BW_TYPED = '^'
} BwTermKind;

// A view into those bytes.
typedef struct {
    BwTermKind kind;
    BwStr text;
    BwStr tag; // the language or the datatype
} BwTerm;

static inline bool bw_term_is_literal(BwTerm term) {
    return term.kind == BW_STRING || term.kind == BW_TAGGED || term.kind == BW_TYPED;
}

static inline BwTerm bw_term_decode(BwStr bytes) {
    if (!bytes.size)
        return (BwTerm){BW_UNBOUND, BW_STR(""), BW_STR("")};
    BwTerm term = {(BwTermKind)bytes.data[0], bw_str_from(bytes, 1), BW_STR("")};
    if (term.kind == BW_TAGGED || term.kind == BW_TYPED) {
        term.tag = (BwStr){term.text.data, strnlen(term.text.data, term.text.size)};
        term.text = bw_str_from(term.text, BW_MIN(term.tag.size + 1, term.text.size));
    }
    return term;
}

void bw_term_encode(BwBuffer *out, BwTerm term);
// NULL is unbound.
BW_ALWAYS_INLINE BwTerm bw_term_of_node(const raptor_term *node) {
    if (!node)
        return (BwTerm){BW_UNBOUND, BW_STR(""), BW_STR("")};
    const BwStr text = bw_node_text(node);
    if (node->type != RAPTOR_TERM_TYPE_LITERAL)
        return (BwTerm){node->type == RAPTOR_TERM_TYPE_URI ? BW_IRI : BW_BLANK, text, BW_STR("")};
    const raptor_term_literal_value *literal = &node->value.literal;
    if (literal->datatype)
        return (BwTerm){BW_TYPED, text, bw_uri_text(literal->datatype)};
    if (literal->language && *literal->language)
        return (BwTerm){BW_TAGGED, text, bw_str((const char *)literal->language)};
    return (BwTerm){BW_STRING, text, BW_STR("")};
}
const raptor_term *bw_node_of_term(BwNodes *nodes, BwTerm term); // NULL if unbound

bool bw_iri_is_plain(BwStr iri); // only ASCII that every syntax takes as it is
void bw_put_iri_ref(BwBuffer *out, BwStr iri);
void bw_put_blank_label(BwBuffer *out, BwStr label); // valid in every syntax; without `_:`
void bw_put_ntriples_term(BwBuffer *out, BwTerm term);
void bw_put_turtle_iri(BwBuffer *out, BwStr iri);
void bw_put_turtle_term(BwBuffer *out, BwTerm term); // with our prefixes and bare integers

#endif
