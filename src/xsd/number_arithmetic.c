#include "xsd/number.h"

enum { MOST_SCALE = 1000, QUOTIENT_SCALE = 18 };

#define TEN_TO_18 ((BwDigits)INT64_C(1000000000000000000))

static BwDigits magnitude(BwDigits digits) {
    return digits < 0 ? -digits : digits;
}

// Results stay below 10^38, so that they can be negated, and read back from their text.
static BwOutcome set_exact(BwNumber *number, BwNumberKind kind, BwDigits digits, int scale) {
    const BwDigits limit = TEN_TO_18 * TEN_TO_18 * 100;
    if (scale && (digits >= limit || digits <= -limit)) {
        digits /= 10;
        scale--;
    }
    *number = (BwNumber){.kind = kind, .scale = (int16_t)scale, .digits = digits};
    return digits < limit && digits > -limit && scale <= MOST_SCALE ? BW_COMPUTED : BW_OVERFLOW;
}

static BwOutcome set_real(BwNumber *number, BwNumberKind kind, double real) {
    *number = (BwNumber){.kind = kind, .real = kind == BW_FLOAT ? (float)real : real};
    return BW_COMPUTED;
}

static double real_as(const BwNumber *number, BwNumberKind kind) {
    return kind == BW_FLOAT ? (float)bw_number_real(number) : bw_number_real(number);
}

static void drop_digit(BwNumber *number) {
    number->digits /= 10;
    number->scale--;
}

static void align(BwNumber *coarse, BwNumber *fine) {
    BwDigits raised = 0;
    while (coarse->scale < fine->scale && !__builtin_mul_overflow(coarse->digits, 10, &raised)) {
        coarse->digits = raised;
        coarse->scale++;
    }
    while (coarse->scale < fine->scale)
        drop_digit(fine);
}

BwOutcome bw_number_add(BwNumber *a, const BwNumber *b) {
    const BwNumberKind kind = BW_MAX(a->kind, b->kind);
    if (kind >= BW_FLOAT)
        return set_real(a, kind, real_as(a, kind) + real_as(b, kind));
    if (a->wide || b->wide)
        return BW_OVERFLOW;
    BwNumber other = *b;
    align(a, &other);
    align(&other, a);
    BwDigits sum = 0;
    while (__builtin_add_overflow(a->digits, other.digits, &sum)) {
        if (!a->scale)
            return BW_OVERFLOW;
        drop_digit(a);
        drop_digit(&other);
    }
    return set_exact(a, kind, sum, a->scale);
}

BwOutcome bw_number_negate(BwNumber *number) {
    if (number->wide)
        return BW_OVERFLOW;
    if (bw_number_is_exact(number))
        number->digits = -number->digits;
    else
        number->real = -number->real;
    return BW_COMPUTED;
}

BwOutcome bw_number_subtract(BwNumber *a, const BwNumber *b) {
    BwNumber negated = *b;
    return bw_number_negate(&negated) == BW_COMPUTED ? bw_number_add(a, &negated) : BW_OVERFLOW;
}

static bool can_spare_digit(const BwNumber *number) {
    return number->scale &&
           (number->digits % 10 == 0 || magnitude(number->digits) >= TEN_TO_18 * 10);
}

BwOutcome bw_number_multiply(BwNumber *a, const BwNumber *b) {
    const BwNumberKind kind = BW_MAX(a->kind, b->kind);
    if (kind >= BW_FLOAT)
        return set_real(a, kind, real_as(a, kind) * real_as(b, kind));
    if (a->wide || b->wide)
        return BW_OVERFLOW;
    BwNumber other = *b;
    BwDigits product = 0;
    while (__builtin_mul_overflow(a->digits, other.digits, &product)) {
        const bool a_is_longer = magnitude(a->digits) > magnitude(other.digits);
        if (can_spare_digit(a) && (a_is_longer || !can_spare_digit(&other)))
            drop_digit(a);
        else if (can_spare_digit(&other))
            drop_digit(&other);
        else
            return BW_OVERFLOW;
    }
    return set_exact(a, kind, product, a->scale + other.scale);
}

static BwOutcome long_division(BwNumber *a, BwNumber b) {
    const BwDigits most = TEN_TO_18 * TEN_TO_18 * 10;
    while (b.scale && magnitude(b.digits) >= most)
        drop_digit(&b);
    const BwDigits divisor = magnitude(b.digits);
    if (divisor >= most)
        return BW_OVERFLOW;
    BwDigits quotient = magnitude(a->digits) / divisor;
    BwDigits rest = magnitude(a->digits) % divisor;
    int scale = a->scale - b.scale;
    while (quotient < most &&
           (scale < 1 || (rest && (scale < QUOTIENT_SCALE || quotient < TEN_TO_18 / 10)))) {
        quotient = quotient * 10 + rest * 10 / divisor;
        rest = rest * 10 % divisor;
        scale++;
    }
    if (scale < 0)
        return BW_OVERFLOW;
    return set_exact(a, BW_DECIMAL, (a->digits < 0) != (b.digits < 0) ? -quotient : quotient,
                     scale);
}

BwOutcome bw_number_divide(BwNumber *a, const BwNumber *b) {
    const BwNumberKind kind = BW_MAX(a->kind, b->kind);
    if (kind >= BW_FLOAT)
        return set_real(a, kind, real_as(a, kind) / real_as(b, kind));
    if (a->wide || b->wide)
        return BW_OVERFLOW;
    return b->digits ? long_division(a, *b) : BW_UNDEFINED;
}
