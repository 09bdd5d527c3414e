// Numbers to and from text, and their order.
#include "xsd/number.h"

#include <math.h>
#include <stdio.h>

enum { MOST_DIGITS = 38, MOST_SCALE = 1000, EXACT_POWERS = 22 };

// A decimal numeral without its leading and trailing zeros.
typedef struct {
    bool negative;
    bool has_point;
    BwStr whole;
    BwStr fraction;
    BwStr rest;
} Numeral;

static BwStr take_digits(BwStr *text) {
    BwStr digits = {text->data, 0};
    while (digits.size < text->size && bw_is_digit(text->data[digits.size]))
        digits.size++;
    *text = bw_str_from(*text, digits.size);
    return digits;
}

static bool take(BwStr *text, char c) {
    const bool found = text->size && text->data[0] == c;
    if (found)
        *text = bw_str_from(*text, 1);
    return found;
}

static bool read_numeral(BwStr text, Numeral *numeral) {
    numeral->negative = !take(&text, '+') && take(&text, '-');
    numeral->whole = take_digits(&text);
    numeral->has_point = take(&text, '.');
    numeral->fraction = take_digits(&text);
    numeral->rest = text;
    const bool has_digits = numeral->whole.size || numeral->fraction.size;
    while (take(&numeral->whole, '0'))
        continue;
    while (numeral->fraction.size && numeral->fraction.data[numeral->fraction.size - 1] == '0')
        numeral->fraction.size--;
    numeral->negative &= numeral->whole.size || numeral->fraction.size;
    return has_digits;
}

static double read_real(BwStr text, BwNumberKind kind) {
    char small[64];
    char *copy = text.size < sizeof small ? small : bw_alloc(text.size + 1, 1);
    memcpy(copy, text.data, text.size);
    copy[text.size] = '\0';
    const double real = kind == BW_FLOAT ? strtof(copy, NULL) : strtod(copy, NULL);
    if (copy != small)
        free(copy);
    return real;
}

static bool is_exponent(BwStr text) {
    if (!take(&text, 'e') && !take(&text, 'E'))
        return false;
    if (!take(&text, '+'))
        take(&text, '-');
    return bw_str_is_digits(text);
}

static bool is_special(BwStr text) {
    return bw_str_is(text, "INF") || bw_str_is(text, "-INF") || bw_str_is(text, "+INF") ||
           bw_str_is(text, "NaN");
}

static BwDigits append_digits(BwDigits digits, BwStr text) {
    for (size_t i = 0; i < text.size; i++)
        digits = digits * 10 + (text.data[i] - '0');
    return digits;
}

bool bw_number_parse(BwStr text, BwNumberKind kind, BwNumber *number) {
    Numeral numeral;
    const bool is_numeral = read_numeral(text, &numeral);
    *number = (BwNumber){.kind = kind};
    if (kind >= BW_FLOAT) {
        const bool is_finite = is_numeral && (!numeral.rest.size || is_exponent(numeral.rest));
        if (!is_finite && !is_special(text))
            return false;
        number->real = read_real(text, kind);
        return true;
    }
    if (!is_numeral || numeral.rest.size || (numeral.has_point && kind == BW_INTEGER))
        return false;
    const size_t scale = numeral.fraction.size;
    while (!numeral.whole.size && take(&numeral.fraction, '0'))
        continue;
    const size_t count = numeral.whole.size + numeral.fraction.size;
    number->wide = count > MOST_DIGITS || scale > MOST_SCALE;
    if (number->wide) {
        number->text = text;
        return true;
    }
    number->digits = append_digits(append_digits(0, numeral.whole), numeral.fraction);
    number->scale = (int16_t)scale;
    // 1.0 + 2 is written 3.0.
    if (numeral.has_point && !scale && count < MOST_DIGITS) {
        number->digits *= 10;
        number->scale = 1;
    }
    if (numeral.negative)
        number->digits = -number->digits;
    return true;
}

// Writes digits / 10^scale with no exponent, and with no zero at the end of a fraction.
static void put_scaled(BwBuffer *out, BwDigits digits, int scale) {
    for (; scale > 0 && digits % 10 == 0; scale--)
        digits /= 10;
    if (digits < 0)
        bw_put_char(out, '-');
    char text[48];
    char *const end = text + sizeof text;
    char *at = end;
    for (; digits != (int64_t)digits; digits /= 10)
        *--at = (char)('0' + abs((int)(digits % 10)));
    for (int64_t rest = (int64_t)digits; rest || at == end; rest /= 10)
        *--at = (char)('0' + abs((int)(rest % 10)));
    const int whole = (int)(end - at) - scale;
    if (scale <= 0) {
        bw_put_str(out, bw_span(at, end));
        if (scale)
            bw_put_repeated(out, '0', (size_t)-scale);
    } else if (whole > 0)
        bw_put_format(out, "%.*s.%.*s", whole, at, scale, at + whole);
    else {
        bw_put(out, "0.");
        bw_put_repeated(out, '0', (size_t)-whole);
        bw_put_str(out, bw_span(at, end));
    }
}

// The fewest digits that read back as the same number, which is about digits * 10^(exponent-scale).
typedef struct {
    int64_t digits;
    int scale;
    int exponent;
} Shortest;

static Shortest shortest(const BwNumber *number) {
    char text[40];
    Shortest found = {.scale = number->kind == BW_FLOAT ? 5 : 14};
    for (;; found.scale++) {
        snprintf(text, sizeof text, "%.*e", found.scale, fabs(number->real));
        if (found.scale == 16 || read_real(bw_str(text), number->kind) == fabs(number->real))
            break;
    }
    found.digits = (int64_t)append_digits(text[0] - '0', (BwStr){text + 2, (size_t)found.scale});
    found.digits *= number->real < 0 ? -1 : 1;
    found.exponent = (int)strtol(text + found.scale + 3, NULL, 10);
    return found;
}

static void put_with_point(BwBuffer *out, BwDigits digits, int scale) {
    const size_t start = out->size;
    put_scaled(out, digits, scale);
    if (!memchr(out->data + start, '.', out->size - start))
        bw_put(out, ".0");
}

static void put_positional(BwBuffer *out, const BwNumber *number) {
    if (number->wide)
        bw_put_str(out, number->text);
    else if (bw_number_is_exact(number))
        put_scaled(out, number->digits, number->scale);
    else {
        const Shortest found = shortest(number);
        put_scaled(out, found.digits, found.scale - found.exponent);
    }
}

void bw_number_put(BwBuffer *out, const BwNumber *number) {
    if (bw_number_is_exact(number)) {
        if (number->scale)
            put_with_point(out, number->digits, number->scale);
        else
            put_positional(out, number);
    } else if (isnan(number->real))
        bw_put(out, "NaN");
    else if (isinf(number->real))
        bw_put(out, number->real < 0 ? "-INF" : "INF");
    else if (number->real == 0)
        bw_put(out, signbit(number->real) ? "-0.0E0" : "0.0E0");
    else {
        const Shortest found = shortest(number);
        put_with_point(out, found.digits, found.scale);
        bw_put_format(out, "E%d", found.exponent);
    }
}

void bw_number_put_as_string(BwBuffer *out, const BwNumber *number) {
    if (bw_number_is_exact(number) || (fabs(number->real) >= 1e-6 && fabs(number->real) < 1e6))
        put_positional(out, number);
    else if (number->real == 0)
        bw_put(out, signbit(number->real) ? "-0" : "0");
    else
        bw_number_put(out, number);
}

double bw_number_real(const BwNumber *number) {
    if (!bw_number_is_exact(number))
        return number->real;
    if (number->wide)
        return read_real(number->text, BW_DOUBLE);
    const int64_t exact = INT64_C(1) << 53;
    if (number->scale <= EXACT_POWERS && number->digits > -exact && number->digits < exact) {
        double power = 1;
        for (int i = 0; i < number->scale; i++)
            power *= 10;
        return (double)(int64_t)number->digits / power;
    }
    if (!number->scale)
        return (double)number->digits;
    char text[64];
    const BwDigits half = INT64_C(10000000000) * (BwDigits)1000000000;
    const BwDigits size = number->digits < 0 ? -number->digits : number->digits;
    snprintf(text, sizeof text, "%s%llu%019llue-%d", number->digits < 0 ? "-" : "",
             (unsigned long long)(size / half), (unsigned long long)(size % half), number->scale);
    return strtod(text, NULL);
}

bool bw_number_is_true(const BwNumber *number) {
    if (bw_number_is_exact(number))
        return number->wide || number->digits;
    return number->real != 0 && !isnan(number->real);
}

static int compare_numerals(const Numeral *a, const Numeral *b) {
    if (a->negative != b->negative)
        return a->negative ? -1 : 1;
    int order = BW_ORDER(a->whole.size, b->whole.size);
    if (!order)
        order = bw_str_compare(a->whole, b->whole);
    if (!order)
        order = bw_str_compare(a->fraction, b->fraction);
    return a->negative ? BW_ORDER(0, order) : BW_ORDER(order, 0);
}

// The number's digits at a scale, or at its own if that is finer. False if they do not fit.
static bool digits_at(const BwNumber *number, int scale, BwDigits *digits) {
    if (!bw_number_is_exact(number) || number->wide)
        return false;
    *digits = number->digits;
    for (int i = number->scale; i < scale; i++) {
        if (__builtin_mul_overflow(*digits, 10, digits))
            return false;
    }
    return true;
}

int bw_number_compare_digits(const BwNumber *a, const BwNumber *b) {
    BwDigits x = 0;
    BwDigits y = 0;
    if (digits_at(a, b->scale, &x) && digits_at(b, a->scale, &y))
        return BW_ORDER(x, y);
    BwBuffer text = {0};
    put_positional(&text, a);
    const size_t middle = text.size;
    put_positional(&text, b);
    Numeral first;
    Numeral second;
    read_numeral((BwStr){text.data, middle}, &first);
    read_numeral((BwStr){text.data + middle, text.size - middle}, &second);
    const int order = compare_numerals(&first, &second);
    free(text.data);
    return order;
}

BwComparison bw_number_compare(const BwNumber *a, const BwNumber *b) {
    const BwNumberKind kind = BW_MAX(a->kind, b->kind);
    if (kind <= BW_DECIMAL)
        return (BwComparison)bw_number_compare_digits(a, b);
    const double x = kind == BW_FLOAT ? (float)bw_number_real(a) : bw_number_real(a);
    const double y = kind == BW_FLOAT ? (float)bw_number_real(b) : bw_number_real(b);
    return isunordered(x, y) ? BW_UNORDERED : (BwComparison)BW_ORDER(x, y);
}

static BwOutcome make_exact(BwNumber *number) {
    if (!isfinite(number->real))
        return BW_UNDEFINED;
    const Shortest found = shortest(number);
    const BwNumber mantissa = bw_integer(found.digits);
    *number =
        (BwNumber){.kind = BW_DECIMAL, .scale = (int16_t)BW_MAX(found.scale - found.exponent, 0)};
    return digits_at(&mantissa, found.exponent - found.scale, &number->digits) ? BW_COMPUTED
                                                                               : BW_OVERFLOW;
}

BwOutcome bw_number_convert(BwNumber *number, BwNumberKind kind) {
    if (kind >= BW_FLOAT) {
        const double real = bw_number_real(number);
        *number = (BwNumber){.kind = kind, .real = kind == BW_FLOAT ? (float)real : real};
        return BW_COMPUTED;
    }
    if (kind == BW_INTEGER && !bw_number_is_exact(number) && fabs(number->real) < 1e38) {
        *number = bw_integer((BwDigits)number->real);
        return BW_COMPUTED;
    }
    BwOutcome outcome = bw_number_is_exact(number) ? BW_COMPUTED : make_exact(number);
    if (outcome == BW_COMPUTED && kind < number->kind)
        outcome = bw_number_round(number, BW_TO_ZERO);
    BwDigits tenths = 0;
    if (kind == BW_DECIMAL && !number->scale && digits_at(number, 1, &tenths))
        *number = (BwNumber){.scale = 1, .digits = tenths};
    number->kind = kind;
    return outcome;
}
