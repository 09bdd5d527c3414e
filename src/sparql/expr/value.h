// What expressions compute with: a term, with the value that its text stands for.
#ifndef BW_SPARQL_EXPR_VALUE_H
#define BW_SPARQL_EXPR_VALUE_H

#include "sparql/expr/expression.h"
#include "xsd/datetime.h"

// In ORDER BY's order, except that years sort among the numbers.
typedef enum {
    BW_VALUE_ERROR, // or unbound
    BW_VALUE_BLANK,
    BW_VALUE_IRI,
    BW_VALUE_STRING,
    BW_VALUE_TAGGED,
    BW_VALUE_BOOLEAN,
    BW_VALUE_NUMBER,
    BW_VALUE_YEAR,
    BW_VALUE_YEAR_MONTH,
    BW_VALUE_DATE,
    BW_VALUE_DATE_TIME,
    BW_VALUE_MALFORMED, // claims to be a number or a boolean
    BW_VALUE_OTHER,
} BwValueType;

typedef struct {
    BwValueType type;
    BwId id;     // if it is known; the term then lasts as long as the context
    BwTerm term; // BW_UNBOUND for a computed number or boolean, until it is spelled
    union {
        bool boolean;
        BwNumber number;
        BwDateTime datetime;
    };
} BwValue;

typedef enum { BW_FALSE, BW_TRUE, BW_NEITHER } BwTruth;

typedef struct {
    BwValueType type; // BW_VALUE_OTHER for a datatype that is not understood
    BwNumberKind kind;
    bool is_derived; // from xsd:integer
} BwCastTarget;

BwCastTarget bw_cast_target(BwStr datatype);
void bw_value_read_typed(BwValue *value);

static inline void bw_value_set_term(BwValue *value, BwTerm term) {
    value->id = 0;
    value->term = term;
    if (term.kind == BW_STRING)
        value->type = BW_VALUE_STRING;
    else if (term.kind == BW_IRI)
        value->type = BW_VALUE_IRI;
    else if (term.kind == BW_TYPED)
        bw_value_read_typed(value);
    else if (term.kind == BW_TAGGED)
        value->type = BW_VALUE_TAGGED;
    else
        value->type = term.kind == BW_BLANK ? BW_VALUE_BLANK : BW_VALUE_ERROR;
}
static inline void bw_value_load(BwValue *value, BwContext *context, BwId id) {
    bw_value_set_term(value, bw_context_term(context, id));
    value->id = id;
}
static inline void bw_value_set_text(BwValue *value, BwTermKind kind, BwStr text) {
    bw_value_set_term(value, (BwTerm){kind, text, BW_STR("")});
}
static inline void bw_value_set_type(BwValue *value, BwValueType type) {
    value->type = type;
    value->id = 0;
    value->term.kind = BW_UNBOUND;
}
static inline void bw_value_set_truth(BwValue *value, BwTruth truth) {
    bw_value_set_type(value, truth == BW_NEITHER ? BW_VALUE_ERROR : BW_VALUE_BOOLEAN);
    value->boolean = truth == BW_TRUE;
}
static inline void bw_value_set_boolean(BwValue *value, bool boolean) {
    bw_value_set_truth(value, boolean ? BW_TRUE : BW_FALSE);
}
static inline void bw_value_set_number(BwValue *value, BwNumber number) {
    bw_value_set_type(value, BW_VALUE_NUMBER);
    value->number = number;
}
static inline bool bw_value_is_text(const BwValue *value) {
    return value->type == BW_VALUE_STRING || value->type == BW_VALUE_TAGGED;
}
static inline bool bw_value_is_datetime(const BwValue *value) {
    return value->type >= BW_VALUE_YEAR && value->type <= BW_VALUE_DATE_TIME;
}

// Gives a computed value its term, whose text then replaces what `room` held.
void bw_value_spell(BwValue *value, BwBuffer *room);
BwStr bw_value_datatype(const BwValue *value); // of a literal
BwTruth bw_value_truth(const BwValue *value);  // the effective boolean value
// Whether arithmetic gave a result. An overflow stops the query: it must not pass for unbound.
bool bw_computed(BwContext *context, BwOutcome outcome);

BwComparison bw_value_compare(const BwValue *a, const BwValue *b); // for <, >, <= and >=
BwTruth bw_value_equal(const BwValue *a, const BwValue *b);
// A value that is not spelled gives a key of which only `rank` and `number` may be used.
BwSortKey bw_value_sort_key(const BwValue *value);
uint64_t bw_value_hash(const BwValue *value);

#endif
