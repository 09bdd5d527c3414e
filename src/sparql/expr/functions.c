// The table of SPARQL's operators and functions, and those on terms, numbers and dates.
#include "rdf/iri.h"
#include "sparql/expr/evaluator.h"

#include <math.h>
#include <sys/random.h>

static void str(BwCall *call, BwValue *arguments, BwValue *result) {
    bw_value_spell(arguments, &call->text);
    if (arguments->type == BW_VALUE_STRING)
        *result = *arguments;
    else if (arguments->type != BW_VALUE_BLANK)
        bw_value_set_text(result, BW_STRING, arguments->term.text);
}

static bool is_literal(BwValueType type) {
    return type > BW_VALUE_IRI;
}

static void describe_literal(BwCall *call, BwValue *arguments, BwValue *result) {
    if (!is_literal(arguments->type))
        return;
    if (call->op == RASQAL_EXPR_DATATYPE)
        bw_value_set_text(result, BW_IRI, bw_value_datatype(arguments));
    else
        bw_value_set_text(result, BW_STRING,
                          arguments->type == BW_VALUE_TAGGED ? arguments->term.tag : BW_STR(""));
}

static bool passes_test(rasqal_op op, BwValueType type) {
    switch (op) {
    case RASQAL_EXPR_ISURI:
        return type == BW_VALUE_IRI;
    case RASQAL_EXPR_ISBLANK:
        return type == BW_VALUE_BLANK;
    case RASQAL_EXPR_ISNUMERIC:
        return type == BW_VALUE_NUMBER;
    default:
        return is_literal(type);
    }
}

static void test_term(BwCall *call, BwValue *arguments, BwValue *result) {
    bw_value_set_boolean(result, passes_test(call->op, arguments->type));
}

static bool is_iri_reference(BwStr text) {
    if (bw_iri_is_plain(text))
        return true;
    for (size_t i = 0; i < text.size; i++) {
        if ((unsigned char)text.data[i] <= ' ' || bw_is_one_of(text.data[i], "<>\"{}|^`\\"))
            return false;
    }
    return true;
}

static void iri(BwCall *call, BwValue *arguments, BwValue *result) {
    const BwStr text = arguments->term.text;
    const char *base = call->evaluator->base;
    if (arguments->type == BW_VALUE_IRI)
        *result = *arguments;
    if (arguments->type != BW_VALUE_STRING || !is_iri_reference(text))
        return;
    if (bw_iri_has_scheme(text))
        bw_value_set_text(result, BW_IRI, text);
    else if (base && bw_call_reserve(call, strlen(base) + text.size)) {
        bw_put_resolved_iri(&call->text, bw_str(base), text);
        bw_value_set_text(result, BW_IRI, bw_buffer_str(&call->text));
    }
}

static void blank(BwCall *call, BwValue *arguments, BwValue *result) {
    BwEvaluator *evaluator = call->evaluator;
    if (arguments->type == BW_VALUE_ERROR)
        bw_put_format(&call->text, "_new%llu", (unsigned long long)++evaluator->blank_count);
    else if (arguments->type == BW_VALUE_STRING) {
        bw_put_format(&call->text, "_new%llu_", (unsigned long long)evaluator->solution);
        bw_call_append(call, arguments->term.text);
        bw_put_char(&call->text, 'n');
    } else
        return;
    BwGraph *graph = evaluator->context->graph;
    while (graph->find(graph, bw_buffer_str(&call->text)))
        bw_put_char(&call->text, 'x');
    bw_value_set_term(result, bw_term_decode(bw_buffer_str(&call->text)));
}

static void with_datatype(BwCall *call, BwValue *arguments, BwValue *result) {
    (void)call;
    if (arguments[0].type == BW_VALUE_STRING && arguments[1].type == BW_VALUE_IRI &&
        !bw_str_is(arguments[1].term.text, BW_RDF "langString"))
        bw_value_set_term(result,
                          (BwTerm){BW_TYPED, arguments[0].term.text, arguments[1].term.text});
}

static bool is_language_tag(BwStr tag) {
    bool in_subtag = false;
    for (size_t i = 0; i < tag.size; i++) {
        if (tag.data[i] == '-' && i && i + 1 < tag.size && tag.data[i - 1] != '-')
            in_subtag = true;
        else if (!(in_subtag ? bw_is_alnum(tag.data[i]) : bw_is_alpha(tag.data[i])))
            return false;
    }
    return tag.size > 0;
}

static void with_language(BwCall *call, BwValue *arguments, BwValue *result) {
    const BwStr tag = arguments[1].term.text;
    if (arguments[0].type != BW_VALUE_STRING || arguments[1].type != BW_VALUE_STRING ||
        !is_language_tag(tag) || !bw_call_reserve(call, tag.size))
        return;
    for (size_t i = 0; i < tag.size; i++)
        bw_put_char(&call->text, bw_lower(tag.data[i]));
    bw_value_set_term(result,
                      (BwTerm){BW_TAGGED, arguments[0].term.text, bw_buffer_str(&call->text)});
}

static BwOutcome compute(rasqal_op op, BwNumber *a, const BwNumber *b) {
    switch (op) {
    case RASQAL_EXPR_PLUS:
        return b ? bw_number_add(a, b) : BW_COMPUTED;
    case RASQAL_EXPR_MINUS:
        return bw_number_subtract(a, b);
    case RASQAL_EXPR_STAR:
        return bw_number_multiply(a, b);
    case RASQAL_EXPR_SLASH:
        return bw_number_divide(a, b);
    case RASQAL_EXPR_UMINUS:
        return bw_number_negate(a);
    case RASQAL_EXPR_ABS:
        return signbit(bw_number_real(a)) ? bw_number_negate(a) : BW_COMPUTED;
    case RASQAL_EXPR_ROUND:
        return bw_number_round(a, BW_HALF_UP);
    default:
        return bw_number_round(a, op == RASQAL_EXPR_CEIL ? BW_UP : BW_DOWN);
    }
}

static void arithmetic(BwCall *call, BwValue *arguments, BwValue *result) {
    const BwValue *second = call->arguments.count == 2 ? &arguments[1] : NULL;
    if (arguments[0].type != BW_VALUE_NUMBER || (second && second->type != BW_VALUE_NUMBER))
        return;
    const BwOutcome outcome =
        compute(call->op, &arguments[0].number, second ? &second->number : NULL);
    if (bw_computed(call->evaluator->context, outcome))
        bw_value_set_number(result, arguments[0].number);
}

static void date_part(BwCall *call, BwValue *arguments, BwValue *result) {
    const BwDateTime *datetime = &arguments->datetime;
    if (!bw_value_is_datetime(arguments))
        return;
    if (call->op == RASQAL_EXPR_YEAR)
        bw_value_set_number(result, bw_integer(datetime->year));
    else if (call->op == RASQAL_EXPR_MONTH && arguments->type >= BW_VALUE_YEAR_MONTH)
        bw_value_set_number(result, bw_integer(datetime->month));
    else if (call->op == RASQAL_EXPR_DAY && arguments->type >= BW_VALUE_DATE)
        bw_value_set_number(result, bw_integer(datetime->day));
}

static BwNumber seconds_of(const BwDateTime *datetime) {
    BwNumber seconds = {.kind = BW_DECIMAL, .scale = 18};
    seconds.digits =
        (BwDigits)datetime->second * INT64_C(1000000000000000000) + datetime->attoseconds;
    for (; seconds.scale && seconds.digits % 10 == 0; seconds.scale--)
        seconds.digits /= 10;
    return seconds;
}

static void time_part(BwCall *call, BwValue *arguments, BwValue *result) {
    const BwDateTime *datetime = &arguments->datetime;
    if (arguments->type != BW_VALUE_DATE_TIME)
        return;
    if (call->op == RASQAL_EXPR_HOURS)
        bw_value_set_number(result, bw_integer(datetime->hour));
    else if (call->op == RASQAL_EXPR_MINUTES)
        bw_value_set_number(result, bw_integer(datetime->minute));
    else
        bw_value_set_number(result, seconds_of(datetime));
}

static void zone_text(BwCall *call, BwValue *arguments, BwValue *result) {
    (void)call;
    const BwStr text = arguments->term.text;
    if (!bw_value_is_datetime(arguments))
        return;
    size_t size = 0;
    if (arguments->datetime.has_zone)
        size = text.data[text.size - 1] == 'Z' ? strlen("Z") : strlen("+00:00");
    bw_value_set_text(result, BW_STRING, bw_str_from(text, text.size - size));
}

static void zone_duration(BwCall *call, BwValue *arguments, BwValue *result) {
    if (!bw_value_is_datetime(arguments) || !arguments->datetime.has_zone)
        return;
    const int minutes = abs(arguments->datetime.zone);
    bw_put(&call->text, arguments->datetime.zone < 0 ? "-PT" : "PT");
    if (!minutes)
        bw_put(&call->text, "0S");
    if (minutes / 60)
        bw_put_format(&call->text, "%dH", minutes / 60);
    if (minutes % 60)
        bw_put_format(&call->text, "%dM", minutes % 60);
    bw_value_set_term(
        result, (BwTerm){BW_TYPED, bw_buffer_str(&call->text), BW_STR(BW_XSD "dayTimeDuration")});
}

static void now(BwCall *call, BwValue *arguments, BwValue *result) {
    (void)arguments;
    BwEvaluator *evaluator = call->evaluator;
    if (!evaluator->now) {
        bw_datetime_put_now(&call->text);
        evaluator->now =
            bw_context_intern(evaluator->context, (BwTerm){BW_TYPED, bw_buffer_str(&call->text),
                                                           BW_STR(BW_XSD "dateTime")});
    }
    bw_value_load(result, evaluator->context, evaluator->now);
}

static uint64_t random_bits(BwEvaluator *evaluator) {
    if (!evaluator->random && getentropy(&evaluator->random, sizeof evaluator->random))
        evaluator->random = bw_combine((uint64_t)(bw_seconds() * 1e9), (uintptr_t)evaluator);
    evaluator->random += UINT64_C(0x9E3779B97F4A7C15);
    return bw_mix(evaluator->random);
}

static void random_number(BwCall *call, BwValue *arguments, BwValue *result) {
    (void)arguments;
    const double real = (double)(random_bits(call->evaluator) >> 11) * 0x1p-53;
    bw_value_set_number(result, (BwNumber){.kind = BW_DOUBLE, .real = real});
}

static void uuid(BwCall *call, BwValue *arguments, BwValue *result) {
    (void)arguments;
    const unsigned long long high = random_bits(call->evaluator);
    const unsigned long long low = random_bits(call->evaluator);
    const bool is_iri = call->op == RASQAL_EXPR_UUID;
    bw_put_format(&call->text, "%s%08llx-%04llx-4%03llx-%04llx-%012llx", is_iri ? "urn:uuid:" : "",
                  high >> 32, high >> 16 & 0xFFFF, high & 0xFFF, low >> 50 | 0x8000,
                  low & 0xFFFFFFFFFFFF);
    bw_value_set_text(result, is_iri ? BW_IRI : BW_STRING, bw_buffer_str(&call->text));
}

// clang-format off
#define FORM(op, kind, least, most) [RASQAL_EXPR_##op] = {BW_CALL_##kind, NULL, least, most, false}
#define PURE(op, function, least, most) [RASQAL_EXPR_##op] = {BW_CALL_FUNCTION, function, least, most, false}
#define VARYING(op, function, most) [RASQAL_EXPR_##op] = {BW_CALL_FUNCTION, function, 0, most, true}
// clang-format on

enum { ANY = UINT8_MAX };

static const BwFunctionInfo FUNCTIONS[] = {
    FORM(AND, AND, 0, ANY),
    FORM(OR, OR, 0, ANY),
    FORM(BANG, NOT, 1, 1),
    FORM(BOUND, BOUND, 1, 1),
    FORM(IF, IF, 3, 3),
    FORM(COALESCE, COALESCE, 0, ANY),
    FORM(CONCAT, CONCAT, 0, ANY),
    FORM(SAMETERM, SAME_TERM, 2, 2),
    FORM(EQ, IN, 2, 2),
    FORM(NEQ, IN, 2, 2),
    FORM(IN, IN, 1, ANY),
    FORM(NOT_IN, IN, 1, ANY),
    FORM(LT, ORDER, 2, 2),
    FORM(LE, ORDER, 2, 2),
    FORM(GT, ORDER, 2, 2),
    FORM(GE, ORDER, 2, 2),
    PURE(PLUS, arithmetic, 1, 2),
    PURE(MINUS, arithmetic, 2, 2),
    PURE(STAR, arithmetic, 2, 2),
    PURE(SLASH, arithmetic, 2, 2),
    PURE(UMINUS, arithmetic, 1, 1),
    PURE(ABS, arithmetic, 1, 1),
    PURE(ROUND, arithmetic, 1, 1),
    PURE(CEIL, arithmetic, 1, 1),
    PURE(FLOOR, arithmetic, 1, 1),
    PURE(STR, str, 1, 1),
    PURE(LANG, describe_literal, 1, 1),
    PURE(DATATYPE, describe_literal, 1, 1),
    PURE(ISURI, test_term, 1, 1),
    PURE(ISBLANK, test_term, 1, 1),
    PURE(ISLITERAL, test_term, 1, 1),
    PURE(ISNUMERIC, test_term, 1, 1),
    PURE(IRI, iri, 1, 1),
    PURE(STRDT, with_datatype, 2, 2),
    PURE(STRLANG, with_language, 2, 2),
    PURE(FUNCTION, bw_fn_cast, 1, 1),
    PURE(STRLEN, bw_fn_strlen, 1, 1),
    PURE(SUBSTR, bw_fn_substr, 2, 3),
    PURE(ENCODE_FOR_URI, bw_fn_encode_for_uri, 1, 1),
    PURE(UCASE, bw_fn_change_case, 1, 1),
    PURE(LCASE, bw_fn_change_case, 1, 1),
    PURE(STRSTARTS, bw_fn_starts, 2, 2),
    PURE(STRENDS, bw_fn_ends, 2, 2),
    PURE(CONTAINS, bw_fn_contains, 2, 2),
    PURE(STRBEFORE, bw_fn_split, 2, 2),
    PURE(STRAFTER, bw_fn_split, 2, 2),
    PURE(LANGMATCHES, bw_fn_language_matches, 2, 2),
    PURE(REGEX, bw_fn_regex, 2, 3),
    PURE(REPLACE, bw_fn_replace, 3, 4),
    PURE(MD5, bw_fn_digest, 1, 1),
    PURE(SHA1, bw_fn_digest, 1, 1),
    PURE(SHA256, bw_fn_digest, 1, 1),
    PURE(SHA384, bw_fn_digest, 1, 1),
    PURE(SHA512, bw_fn_digest, 1, 1),
    PURE(YEAR, date_part, 1, 1),
    PURE(MONTH, date_part, 1, 1),
    PURE(DAY, date_part, 1, 1),
    PURE(HOURS, time_part, 1, 1),
    PURE(MINUTES, time_part, 1, 1),
    PURE(SECONDS, time_part, 1, 1),
    PURE(TZ, zone_text, 1, 1),
    PURE(TIMEZONE, zone_duration, 1, 1),
    PURE(NOW, now, 0, 0),
    VARYING(BNODE, blank, 1),
    VARYING(RAND, random_number, 0),
    VARYING(UUID, uuid, 0),
    VARYING(STRUUID, uuid, 0),
};

const BwFunctionInfo *bw_function_info(rasqal_op op) {
    if ((size_t)op < BW_COUNT(FUNCTIONS) && FUNCTIONS[op].kind != BW_CALL_CONSTANT)
        return &FUNCTIONS[op];
    return NULL;
}
