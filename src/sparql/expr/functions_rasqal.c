// LANGMATCHES, which rasqal evaluates. test_rasqal_scalars.py holds it against the W3C's results.
#include "sparql/common/rasqal_world.h"
#include "sparql/expr/evaluator.h"

enum { MOST_REMEMBERED_BYTES = 8 << 20, ENTRY_OVERHEAD = 64 };
enum { LONGEST_REMEMBERED = 32 }; // longer texts seldom come twice

struct BwScalars {
    rasqal_world *world;
    rasqal_evaluation_context *context;
    raptor_locator locator;
    BwBuffer key;
    BwInterner asked;
    BW_VEC(BwTruth) answers; // by the number in `asked`
    size_t bytes;
};

static BwScalars *open_scalars(BwEvaluator *evaluator) {
    if (!evaluator->scalars) {
        BwScalars *scalars = evaluator->scalars = bw_alloc(1, sizeof *scalars);
        scalars->world = bw_claim_rasqal(evaluator->world);
        scalars->context = bw_must(rasqal_new_evaluation_context(scalars->world, &scalars->locator,
                                                                 RASQAL_COMPARE_XQUERY));
    }
    return evaluator->scalars;
}

void bw_scalars_free(BwScalars *scalars) {
    if (!scalars)
        return;
    rasqal_free_evaluation_context(scalars->context);
    bw_interner_free(&scalars->asked);
    free(scalars->answers.at);
    free(scalars->key.data);
    free(scalars);
}

static rasqal_expression *new_text(rasqal_world *world, BwStr text) {
    unsigned char *copy = bw_must(rasqal_alloc_memory(text.size + 1));
    memcpy(copy, text.data, text.size);
    copy[text.size] = '\0';
    rasqal_literal *literal = bw_must(rasqal_new_string_literal(world, copy, NULL, NULL, NULL));
    literal->string_len = (unsigned)text.size; // it may hold a NUL
    return bw_must(rasqal_new_literal_expression(world, literal));
}

static BwTruth ask(BwScalars *scalars, BwStr tag, BwStr range) {
    rasqal_world *world = scalars->world;
    rasqal_expression *expression = bw_must(rasqal_new_2op_expression(
        world, RASQAL_EXPR_LANGMATCHES, new_text(world, tag), new_text(world, range)));
    int failed = 0;
    rasqal_literal *literal = rasqal_expression_evaluate2(expression, scalars->context, &failed);
    BwTruth answer = BW_NEITHER;
    if (literal && !failed)
        answer =
            strcmp((const char *)rasqal_literal_as_string(literal), "true") ? BW_FALSE : BW_TRUE;
    if (literal)
        rasqal_free_literal(literal);
    rasqal_free_expression(expression);
    return answer;
}

static void forget(BwScalars *scalars, BwContext *context) {
    bw_interner_free(&scalars->asked);
    scalars->asked = (BwInterner){0};
    scalars->answers.count = 0;
    context->memory -= scalars->bytes;
    scalars->bytes = 0;
}

static BwTruth ask_once(BwEvaluator *evaluator, BwStr tag, BwStr range) {
    BwScalars *scalars = open_scalars(evaluator);
    BwContext *context = evaluator->context;
    if (tag.size > LONGEST_REMEMBERED)
        return ask(scalars, tag, range);
    if (scalars->bytes > BW_MIN(MOST_REMEMBERED_BYTES, context->memory_limit / 8))
        forget(scalars, context);
    scalars->key.size = 0;
    bw_put_bytes(&scalars->key, &tag.size, sizeof tag.size);
    bw_put_str(&scalars->key, tag);
    bw_put_str(&scalars->key, range);
    const uint32_t number = bw_intern(&scalars->asked, bw_buffer_str(&scalars->key));
    if (number > scalars->answers.count) {
        BW_PUSH(scalars->answers, ask(scalars, tag, range));
        const size_t bytes = scalars->key.size + ENTRY_OVERHEAD;
        scalars->bytes += bytes;
        bw_charge(context, bytes);
    }
    return scalars->answers.at[number - 1];
}

void bw_fn_language_matches(BwCall *call, BwValue *arguments, BwValue *result) {
    // rasqal does not check the types of arguments.
    if (arguments[0].type != BW_VALUE_STRING || arguments[1].type != BW_VALUE_STRING)
        return;
    BwContext *context = call->evaluator->context;
    const BwTruth answer =
        ask_once(call->evaluator, arguments[0].term.text, arguments[1].term.text);
    if (answer == BW_NEITHER)
        context->stop = bw_either(context->stop, "rasqal could not evaluate one of its functions");
    bw_value_set_truth(result, answer);
}
