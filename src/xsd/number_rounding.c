// Rounding to a whole number, which keeps its kind.
#include "xsd/number.h"

#include <math.h>

static double round_real(double real, BwRounding rounding) {
    switch (rounding) {
    case BW_DOWN:
        return floor(real);
    case BW_UP:
        return ceil(real);
    case BW_TO_ZERO:
        return trunc(real);
    default:
        return copysign(real - floor(real) >= 0.5 ? ceil(real) : floor(real), real);
    }
}

// The digits after the point.
typedef struct {
    int tenths;
    bool has_more; // a later digit is not 0
} Fraction;

static bool rounds_away_from_zero(BwRounding rounding, bool negative, Fraction fraction) {
    if (!fraction.tenths && !fraction.has_more)
        return false;
    if (rounding != BW_HALF_UP)
        return rounding == (negative ? BW_DOWN : BW_UP);
    const bool is_half = fraction.tenths == 5 && !fraction.has_more;
    return is_half ? !negative : fraction.tenths >= 5;
}

BwOutcome bw_number_round(BwNumber *number, BwRounding rounding) {
    if (!bw_number_is_exact(number)) {
        number->real = round_real(number->real, rounding);
        return BW_COMPUTED;
    }
    if (number->wide)
        return BW_OVERFLOW;
    const bool negative = number->digits < 0;
    Fraction fraction = {0};
    for (; number->scale; number->scale--) {
        fraction.has_more |= fraction.tenths != 0;
        fraction.tenths = abs((int)(number->digits % 10));
        number->digits /= 10;
    }
    if (rounds_away_from_zero(rounding, negative, fraction))
        number->digits += negative ? -1 : 1;
    return BW_COMPUTED;
}
