// The tokens of SPARQL 1.1. NIL and ANON come as two brackets each.
#ifndef BW_SPARQL_PARSE_TOKEN_H
#define BW_SPARQL_PARSE_TOKEN_H

#include "sparql/parse/source.h"

typedef enum {
    BW_TOKEN_END,
    BW_TOKEN_WORD, // a keyword or a function's name
    BW_TOKEN_SYMBOL,
    BW_TOKEN_VARIABLE,
    BW_TOKEN_IRI,
    BW_TOKEN_PREFIXED,
    BW_TOKEN_BLANK,
    BW_TOKEN_STRING,
    BW_TOKEN_LANGUAGE,
    BW_TOKEN_INTEGER, // numbers include their sign
    BW_TOKEN_DECIMAL,
    BW_TOKEN_DOUBLE,
} BwTokenKind;

typedef enum {
    BW_IN_PROLOGUE,
    BW_IN_PROJECTION,
    BW_IN_PATTERN,
    BW_IN_GROUP_BY,
    BW_IN_HAVING,
    BW_IN_ORDER_BY,
    BW_IN_TAIL
} BwClause;

typedef struct BwToken BwToken;
struct BwToken {
    BwTokenKind kind;
    size_t offset;
    BwStr text;  // as typed
    BwStr value; // without quotes, angle brackets, escapes, or a variable's ? or $
    // bw_outline sets the rest.
    const BwToken *parent; // the bracket that is open here, or NULL; a pair shares its parent
    const BwToken *last;   // the closing bracket of an opening one; else the token itself
    const BwToken *select; // the SELECT that it belongs to, or NULL
    BwClause clause;
    bool in_expression;
};

// BW_TOKEN_END stands before the first token and after the last, so neighbours can be read
// unchecked.
typedef struct {
    BwToken *first;
    BwToken *end;
} BwTokens;

// The arena owns the tokens, which also borrow the text.
bool bw_tokenize(BwArena *arena, const BwQueryText *source, BwTokens *tokens);
// Whether it is one of these keywords (in upper case) or symbols, which single spaces separate.
bool bw_token_is(const BwToken *token, const char *words);
const char *bw_number_datatype(const BwToken *token);

static inline bool bw_token_is_number(const BwToken *token) {
    return token->kind >= BW_TOKEN_INTEGER;
}
static inline bool bw_token_is_iri(const BwToken *token, const char *iri) {
    return token->kind == BW_TOKEN_IRI && bw_str_is(token->value, iri);
}
// The variable that an item of SELECT gives: itself, or the one before its closing bracket.
static inline const BwToken *bw_selected_variable(const BwToken *item) {
    return item->last == item ? item : item->last - 1;
}
static inline bool bw_token_same(const BwToken *a, const BwToken *b) {
    return a->kind == b->kind && bw_str_equal(a->value, b->value);
}

#endif
