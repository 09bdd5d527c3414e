#include "sparql/expr/value.h"

typedef struct {
    BwStr name;
    BwValueType type;
    int form; // a BwNumberKind or a BwDateTimePrecision
    // The range of a type derived from xsd:integer. Where it has no end, the flag is false.
    bool has_least;
    bool has_most;
    int64_t least;
    BwDigits most;
} Datatype;

// clang-format off
#define NAME(text) .name = {text, sizeof(text) - 1}
#define INTEGERS(text) NAME(text), .type = BW_VALUE_NUMBER, .form = BW_INTEGER
#define FROM(number) .has_least = true, .least = (number)
#define TO(number) .has_most = true, .most = (number)
// clang-format on

static const Datatype DATATYPES[] = {
    {INTEGERS("integer")},
    {NAME("gYear"), .type = BW_VALUE_YEAR, .form = BW_TO_YEAR},
    {NAME("date"), .type = BW_VALUE_DATE, .form = BW_TO_DAY},
    {NAME("gYearMonth"), .type = BW_VALUE_YEAR_MONTH, .form = BW_TO_MONTH},
    {NAME("dateTime"), .type = BW_VALUE_DATE_TIME, .form = BW_TO_SECOND},
    {NAME("decimal"), .type = BW_VALUE_NUMBER, .form = BW_DECIMAL},
    {NAME("double"), .type = BW_VALUE_NUMBER, .form = BW_DOUBLE},
    {NAME("float"), .type = BW_VALUE_NUMBER, .form = BW_FLOAT},
    {NAME("boolean"), .type = BW_VALUE_BOOLEAN},
    {NAME("string"), .type = BW_VALUE_STRING},
    {NAME("dateTimeStamp"), .type = BW_VALUE_DATE_TIME, .form = BW_TO_SECOND},
    {INTEGERS("long"), FROM(INT64_MIN), TO(INT64_MAX)},
    {INTEGERS("int"), FROM(INT32_MIN), TO(INT32_MAX)},
    {INTEGERS("short"), FROM(INT16_MIN), TO(INT16_MAX)},
    {INTEGERS("byte"), FROM(INT8_MIN), TO(INT8_MAX)},
    {INTEGERS("unsignedLong"), FROM(0), TO(UINT64_MAX)},
    {INTEGERS("unsignedInt"), FROM(0), TO(UINT32_MAX)},
    {INTEGERS("unsignedShort"), FROM(0), TO(UINT16_MAX)},
    {INTEGERS("unsignedByte"), FROM(0), TO(UINT8_MAX)},
    {INTEGERS("nonNegativeInteger"), FROM(0)},
    {INTEGERS("positiveInteger"), FROM(1)},
    {INTEGERS("nonPositiveInteger"), TO(0)},
    {INTEGERS("negativeInteger"), TO(-1)},
};

static const Datatype *find_datatype(BwStr iri) {
    if (!bw_str_starts(iri, BW_XSD))
        return NULL;
    const BwStr name = bw_str_from(iri, strlen(BW_XSD));
    for (size_t i = 0; i < BW_COUNT(DATATYPES); i++) {
        if (bw_str_equal(name, DATATYPES[i].name))
            return &DATATYPES[i];
    }
    return NULL;
}

BwCastTarget bw_cast_target(BwStr datatype) {
    const Datatype *found = find_datatype(datatype);
    if (!found)
        return (BwCastTarget){.type = BW_VALUE_OTHER};
    return (BwCastTarget){found->type, (BwNumberKind)found->form,
                          found->has_least || found->has_most};
}

static bool is_in_range(const Datatype *datatype, const BwNumber *number) {
    const BwNumber least = bw_integer(datatype->least);
    const BwNumber most = bw_integer(datatype->most);
    return (!datatype->has_least || bw_number_compare(number, &least) != BW_LESS) &&
           (!datatype->has_most || bw_number_compare(number, &most) != BW_GREATER);
}

void bw_value_read_typed(BwValue *value) {
    const Datatype *datatype = find_datatype(value->term.tag);
    const BwStr text = value->term.text;
    value->type = datatype ? datatype->type : BW_VALUE_OTHER;
    if (value->type == BW_VALUE_STRING)
        value->term = (BwTerm){BW_STRING, text, BW_STR("")};
    else if (value->type == BW_VALUE_BOOLEAN) {
        value->boolean = bw_str_is(text, "true") || bw_str_is(text, "1");
        if (!value->boolean && !bw_str_is(text, "false") && !bw_str_is(text, "0"))
            value->type = BW_VALUE_MALFORMED;
    } else if (value->type == BW_VALUE_NUMBER) {
        if (!bw_number_parse(text, (BwNumberKind)datatype->form, &value->number) ||
            !is_in_range(datatype, &value->number))
            value->type = BW_VALUE_MALFORMED;
    } else if (datatype &&
               !bw_datetime_parse(text, (BwDateTimePrecision)datatype->form, &value->datetime))
        value->type = BW_VALUE_OTHER;
}

BwStr bw_value_datatype(const BwValue *value) {
    static const char *const NUMBERS[] = {BW_XSD "integer", BW_XSD "decimal", BW_XSD "float",
                                          BW_XSD "double"};
    if (value->term.kind == BW_TYPED)
        return value->term.tag;
    if (value->type == BW_VALUE_NUMBER)
        return bw_str(NUMBERS[value->number.kind]);
    if (value->type == BW_VALUE_BOOLEAN)
        return BW_STR(BW_XSD "boolean");
    return value->type == BW_VALUE_TAGGED ? BW_STR(BW_RDF "langString") : BW_STR(BW_XSD "string");
}

void bw_value_spell(BwValue *value, BwBuffer *room) {
    if (value->term.kind != BW_UNBOUND || value->type == BW_VALUE_ERROR)
        return;
    room->size = 0;
    if (value->type == BW_VALUE_NUMBER)
        bw_number_put(room, &value->number);
    else
        bw_put(room, value->boolean ? "true" : "false");
    value->term = (BwTerm){BW_TYPED, bw_buffer_str(room), bw_value_datatype(value)};
}

BwTruth bw_value_truth(const BwValue *value) {
    switch (value->type) {
    case BW_VALUE_BOOLEAN:
        return (BwTruth)value->boolean;
    case BW_VALUE_NUMBER:
        return (BwTruth)bw_number_is_true(&value->number);
    case BW_VALUE_STRING:
    case BW_VALUE_TAGGED:
        return (BwTruth)(value->term.text.size > 0);
    case BW_VALUE_MALFORMED:
        return BW_FALSE;
    default:
        return BW_NEITHER;
    }
}

bool bw_computed(BwContext *context, BwOutcome outcome) {
    if (outcome == BW_OVERFLOW && !context->stop)
        context->stop = "it computes with a number of more than 38 digits";
    return outcome == BW_COMPUTED;
}
