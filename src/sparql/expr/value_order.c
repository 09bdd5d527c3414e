// Equality and order of values. A gYear counts as the integer of its year.
#include "sparql/expr/value.h"

#include <math.h>

enum { ZONE_SPREAD = 14 * 3600, PREFIX_BYTES = 6 };

static bool is_quantity(const BwValue *value) {
    return value->type == BW_VALUE_NUMBER || value->type == BW_VALUE_YEAR;
}

static BwNumber quantity(const BwValue *value) {
    return value->type == BW_VALUE_YEAR ? bw_integer(value->datetime.year) : value->number;
}

static BwComparison compare_texts(BwStr a, BwStr b) {
    const int order = bw_str_compare(a, b);
    return (BwComparison)BW_ORDER(order, 0);
}

// XPath gives a dateTime without a zone an implicit one. For other types XSD's partial order holds.
static BwComparison compare_datetimes(const BwValue *a, const BwValue *b) {
    if (a->type != BW_VALUE_DATE_TIME && a->datetime.has_zone != b->datetime.has_zone &&
        llabs(bw_datetime_seconds(&a->datetime) - bw_datetime_seconds(&b->datetime)) <= ZONE_SPREAD)
        return BW_INCOMPARABLE;
    return (BwComparison)bw_datetime_compare(&a->datetime, &b->datetime);
}

BwComparison bw_value_compare(const BwValue *a, const BwValue *b) {
    if (is_quantity(a) && is_quantity(b)) {
        const BwNumber x = quantity(a);
        const BwNumber y = quantity(b);
        return bw_number_compare(&x, &y);
    }
    if (a->type != b->type)
        return BW_INCOMPARABLE;
    if (a->type == BW_VALUE_STRING)
        return compare_texts(a->term.text, b->term.text);
    if (a->type == BW_VALUE_BOOLEAN)
        return (BwComparison)BW_ORDER(a->boolean, b->boolean);
    return bw_value_is_datetime(a) ? compare_datetimes(a, b) : BW_INCOMPARABLE;
}

static bool is_only_itself(const BwValue *value) {
    return value->type <= BW_VALUE_IRI || value->type == BW_VALUE_TAGGED;
}

static bool is_same_term(BwTerm a, BwTerm b) {
    return a.kind == b.kind && a.kind != BW_UNBOUND && bw_str_equal(a.text, b.text) &&
           bw_str_equal(a.tag, b.tag);
}

BwTruth bw_value_equal(const BwValue *a, const BwValue *b) {
    if (a->type == BW_VALUE_ERROR || b->type == BW_VALUE_ERROR)
        return BW_NEITHER;
    if (is_only_itself(a) || is_only_itself(b))
        return (BwTruth)is_same_term(a->term, b->term);
    // Two different texts of a type that is not understood may still be one value.
    if (a->type >= BW_VALUE_MALFORMED || b->type >= BW_VALUE_MALFORMED)
        return is_same_term(a->term, b->term) ? BW_TRUE : BW_NEITHER;
    const BwComparison order = bw_value_compare(a, b);
    if (order == BW_INCOMPARABLE && a->type == b->type)
        return BW_NEITHER;
    return (BwTruth)(order == BW_EQUAL);
}

// Orders as the text does, as far as its first bytes tell.
static double prefix_of(BwStr text) {
    int64_t prefix = 0;
    for (size_t i = 0; i < PREFIX_BYTES; i++)
        prefix = prefix << 8 | (i < text.size ? (unsigned char)text.data[i] : 0);
    return (double)prefix;
}

// Texts sort together whatever their language, and so do dates whatever their precision.
BwSortKey bw_value_sort_key(const BwValue *value) {
    BwSortKey key = {(int)value->type, 0, value->term};
    if (bw_value_is_text(value)) {
        key.rank = BW_VALUE_STRING;
        key.number = prefix_of(value->term.text);
    } else if (is_quantity(value)) {
        const BwNumber number = quantity(value);
        key.number = bw_number_real(&number);
        key.rank = isnan(key.number) ? BW_VALUE_MALFORMED : BW_VALUE_NUMBER;
        key.number = isnan(key.number) ? 0 : key.number;
    } else if (bw_value_is_datetime(value)) {
        key.rank = BW_VALUE_DATE_TIME;
        key.number = (double)bw_datetime_seconds(&value->datetime);
    } else if (value->type == BW_VALUE_BOOLEAN)
        key.number = value->boolean;
    return key;
}

// For values that a double cannot tell apart.
static int compare_closely(const BwSortKey *a, const BwSortKey *b) {
    BwValue x;
    BwValue y;
    bw_value_set_term(&x, a->term);
    bw_value_set_term(&y, b->term);
    if (a->rank == BW_VALUE_DATE_TIME)
        return bw_datetime_compare(&x.datetime, &y.datetime);
    BwNumber numbers[] = {quantity(&x), quantity(&y)};
    const bool exact[] = {bw_number_is_exact(&numbers[0]), bw_number_is_exact(&numbers[1])};
    if (!exact[0] && !exact[1])
        return 0;
    if (exact[0] != exact[1]) {
        // An exact number that is too large for a double is still nearer to 0 than an infinity.
        const bool infinity_is_greater = a->number > 0;
        if (isinf(a->number) && exact[0])
            return infinity_is_greater ? -1 : 1;
        if (isinf(a->number))
            return infinity_is_greater ? 1 : -1;
        bw_number_convert(exact[0] ? &numbers[1] : &numbers[0], BW_DOUBLE);
    }
    return bw_number_compare_digits(&numbers[0], &numbers[1]);
}

int bw_sort_key_compare(const BwSortKey *a, const BwSortKey *b) {
    if (a->rank != b->rank)
        return BW_ORDER(a->rank, b->rank);
    if (a->number != b->number)
        return BW_ORDER(a->number, b->number);
    if (a->rank == BW_VALUE_ERROR || a->rank == BW_VALUE_BOOLEAN ||
        (a->term.text.data == b->term.text.data && a->term.text.size == b->term.text.size &&
         a->term.tag.data == b->term.tag.data))
        return 0;
    if (a->rank == BW_VALUE_NUMBER || a->rank == BW_VALUE_DATE_TIME)
        return is_same_term(a->term, b->term) ? 0 : compare_closely(a, b);
    const int order = compare_texts(a->term.text, b->term.text);
    return order ? order : compare_texts(a->term.tag, b->term.tag);
}

uint64_t bw_value_hash(const BwValue *value) {
    if (is_quantity(value)) {
        // Any number equals the float nearest to it. Adding zero turns -0 into 0.
        const BwNumber number = quantity(value);
        const float nearest = (float)bw_number_real(&number) + 0.0F;
        uint32_t bits = 0;
        memcpy(&bits, &nearest, sizeof bits);
        return bw_combine(BW_VALUE_NUMBER, bits);
    }
    if (bw_value_is_datetime(value))
        return bw_combine((uint64_t)bw_datetime_seconds(&value->datetime),
                          (uint64_t)value->datetime.attoseconds);
    return bw_combine(value->type, value->type == BW_VALUE_BOOLEAN ? value->boolean : value->id);
}
