// The inside of expression.h: compiled expressions, and the functions that they call.
#ifndef BW_SPARQL_EXPR_EVALUATOR_H
#define BW_SPARQL_EXPR_EVALUATOR_H

#include "sparql/expr/value.h"

enum { BW_MOST_ARGUMENTS = 4 };

typedef struct BwCall BwCall;
typedef struct BwRegex BwRegex;
typedef struct BwScalars BwScalars;
typedef struct BwWordSearch BwWordSearch;

// No argument is an error, and one that was left out has the type BW_VALUE_ERROR. The result is an
// error until the function sets it. Its text may be an argument's, or lie in the call's `text`.
typedef void BwFunction(BwCall *call, BwValue *arguments, BwValue *result);

typedef enum {
    BW_CALL_CONSTANT,
    BW_CALL_VARIABLE,
    BW_CALL_FUNCTION,
    // These choose which arguments to evaluate, or take any number.
    BW_CALL_IF,
    BW_CALL_COALESCE,
    BW_CALL_CONCAT,
    // From here on the result is a truth.
    BW_CALL_AND,
    BW_CALL_OR,
    BW_CALL_NOT,
    BW_CALL_BOUND,
    BW_CALL_EXISTS,
    BW_CALL_SAME_TERM,
    BW_CALL_IN, // `=` too, and with `negated` NOT IN and `!=`
    BW_CALL_ORDER,
} BwCallKind;

// A node of a compiled expression. What it returns is valid until it is evaluated again.
struct BwCall {
    BwCallKind kind;
    rasqal_op op;
    BwVar variable;
    bool negated;
    BwFunction *function;
    BwEvaluator *evaluator;
    BW_VEC(BwCall *) arguments;
    BwValue constant;
    BwStr datatype; // of a cast
    BwCastTarget target;
    // If an IN has only IRIs and texts in its list: their ids, sorted.
    BwKeys members;
    bool has_plain_member;
    // If its list is long and constant: the hashes of its values, each with the argument's index;
    // and one value of each type.
    BwKeys hashed;
    const BwValue **samples;
    void *exists;
    BwRegex *regex;
    BwBuffer text;
    size_t charged;
};

typedef struct {
    BwId id;
    uint32_t answer;
} BwMemo;

typedef enum { BW_MEMO_ID, BW_MEMO_TRUTH, BW_MEMO_INTEGER, BW_MEMO_KINDS } BwMemoKind;

struct BwProgram {
    BwEvaluator *evaluator;
    BwCall *root;
    BwVar memo_variable; // if the result depends on this alone, and is worth remembering
    bool is_apart;       // see bw_set_apart
    unsigned runs;
    BwMemo *memos[BW_MEMO_KINDS];
    bool labels_blanks; // it has a BNODE with an argument
    uint64_t solution;  // the evaluator's, when it last ran
};

struct BwEvaluator {
    BwWorld *world;
    BwContext *context;
    const char *base;
    BwExistsHook exists;
    BwArena arena;
    BW_VEC(BwCall *) calls;
    BW_VEC(BwProgram *) apart; // see bw_set_apart
    bool keeps_apart;          // the results of one of those are not only written
    BwBuffer spelling;
    BwScalars *scalars;
    BwWordSearch *words;
    BwId now;
    uint64_t random;
    uint64_t blank_count;
    uint64_t solution;
};

typedef struct {
    BwCallKind kind;
    BwFunction *function;
    uint8_t least; // arguments
    uint8_t most;
    bool varies; // between calls with the same arguments
} BwFunctionInfo;

const BwFunctionInfo *bw_function_info(rasqal_op op); // NULL if SPARQL has no such function

// Equal for values that `=` finds equal, like bw_value_hash, but it needs no id.
static inline uint32_t bw_member_hash(const BwValue *value) {
    const bool is_by_text = value->type <= BW_VALUE_TAGGED || value->type >= BW_VALUE_MALFORMED;
    return (uint32_t)(is_by_text ? bw_hash(value->term.text, 0) : bw_value_hash(value));
}

void bw_call_evaluate(BwCall *call, const BwId *row, BwValue *result);
void bw_program_evaluate(BwProgram *program, const BwId *row, BwValue *result);
BwId bw_evaluator_intern(BwEvaluator *evaluator, BwValue *value);
// Charges for `more` bytes in the call's text. False if the query must stop.
bool bw_call_reserve(BwCall *call, size_t more);
static inline bool bw_call_append(BwCall *call, BwStr text) {
    if (call->text.size + text.size > call->charged && !bw_call_reserve(call, text.size))
        return false;
    bw_put_str(&call->text, text);
    return true;
}
const char *bw_text_search(BwStr text, BwStr part); // NULL if it is not there

BwFunction bw_fn_strlen, bw_fn_substr, bw_fn_change_case, bw_fn_encode_for_uri, bw_fn_starts,
    bw_fn_ends, bw_fn_contains, bw_fn_split;
BwFunction bw_fn_regex, bw_fn_replace;
BwFunction bw_fn_cast;
BwFunction bw_fn_matches, bw_fn_relevance;
BwFunction bw_fn_digest;
BwFunction bw_fn_language_matches;

// `text` in the language of `model`, if that has one.
static inline void bw_value_set_like(BwValue *value, const BwValue *model, BwStr text) {
    bw_value_set_term(value, (BwTerm){model->term.kind, text, model->term.tag});
}

void bw_scalars_free(BwScalars *scalars);
void bw_word_search_free(BwWordSearch *search); // takes NULL
void bw_regex_free(BwRegex *regex);

#endif
