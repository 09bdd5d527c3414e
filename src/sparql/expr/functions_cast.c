// XPath's constructor functions, and beyond them xsd:date() and xsd:gYear().
#include "sparql/expr/evaluator.h"

static void set_typed(const BwCall *call, BwStr text, BwValueType type, BwValue *result) {
    bw_value_set_term(result, (BwTerm){BW_TYPED, bw_str_trim(text), call->datatype});
    if (result->type != type)
        result->type = BW_VALUE_ERROR;
}

static void to_string(BwCall *call, BwValue *from, BwValue *result) {
    if (from->type == BW_VALUE_NUMBER) {
        bw_number_put_as_string(&call->text, &from->number);
        bw_value_set_text(result, BW_STRING, bw_buffer_str(&call->text));
    } else if (from->type == BW_VALUE_BOOLEAN)
        bw_value_set_text(result, BW_STRING, bw_str(from->boolean ? "true" : "false"));
    else if (from->type != BW_VALUE_BLANK)
        bw_value_set_text(result, BW_STRING, from->term.text);
}

static void to_boolean(BwCall *call, BwValue *from, BwValue *result) {
    if (from->type == BW_VALUE_STRING)
        set_typed(call, from->term.text, BW_VALUE_BOOLEAN, from);
    if (from->type == BW_VALUE_BOOLEAN || from->type == BW_VALUE_NUMBER)
        bw_value_set_truth(result, bw_value_truth(from));
}

static void to_number(BwCall *call, BwValue *from, BwNumberKind kind, BwValue *result) {
    BwNumber number;
    if (from->type == BW_VALUE_NUMBER)
        number = from->number;
    else if (from->type == BW_VALUE_BOOLEAN)
        number = bw_integer(from->boolean);
    else if (from->type == BW_VALUE_YEAR)
        number = bw_integer(from->datetime.year);
    else if (from->type != BW_VALUE_STRING ||
             !bw_number_parse(bw_str_trim(from->term.text), kind, &number))
        return;
    if (bw_computed(call->evaluator->context, bw_number_convert(&number, kind)))
        bw_value_set_number(result, number);
}

// Such as xsd:int, whose range only the text's reader knows.
static void to_derived_integer(BwCall *call, BwValue *from, BwValue *result) {
    to_number(call, from, BW_INTEGER, result);
    bw_value_spell(result, &call->text);
    if (result->type == BW_VALUE_NUMBER)
        set_typed(call, result->term.text, BW_VALUE_NUMBER, result);
}

static void put_datetime(BwBuffer *out, const BwDateTime *datetime, BwValueType type) {
    bw_put_format(out, "%s%04d", datetime->year < 0 ? "-" : "", abs(datetime->year));
    if (type >= BW_VALUE_YEAR_MONTH)
        bw_put_format(out, "-%02d", datetime->month);
    if (type >= BW_VALUE_DATE)
        bw_put_format(out, "-%02d", datetime->day);
    if (type == BW_VALUE_DATE_TIME)
        bw_put(out, "T00:00:00");
    if (datetime->zone)
        bw_put_format(out, "%c%02d:%02d", datetime->zone < 0 ? '-' : '+', abs(datetime->zone) / 60,
                      abs(datetime->zone) % 60);
    else if (datetime->has_zone)
        bw_put_char(out, 'Z');
}

static void to_datetime(BwCall *call, BwValue *from, BwValueType type, BwValue *result) {
    if (from->type == BW_VALUE_STRING || from->type == type)
        set_typed(call, from->term.text, type, result);
    else if (bw_value_is_datetime(from) && from->type >= BW_MIN(type, BW_VALUE_DATE)) {
        put_datetime(&call->text, &from->datetime, type);
        set_typed(call, bw_buffer_str(&call->text), type, result);
    }
}

void bw_fn_cast(BwCall *call, BwValue *arguments, BwValue *result) {
    const BwCastTarget target = call->target;
    if (target.type == BW_VALUE_STRING)
        to_string(call, arguments, result);
    else if (target.type == BW_VALUE_BOOLEAN)
        to_boolean(call, arguments, result);
    else if (target.type == BW_VALUE_NUMBER && target.is_derived)
        to_derived_integer(call, arguments, result);
    else if (target.type == BW_VALUE_NUMBER)
        to_number(call, arguments, target.kind, result);
    else if (target.type != BW_VALUE_OTHER)
        to_datetime(call, arguments, target.type, result);
}
