// XSD's numbers. Integers and decimals are exact up to 38 digits.
#ifndef BW_XSD_NUMBER_H
#define BW_XSD_NUMBER_H

#include "base/str.h"

__extension__ typedef __int128 BwDigits __attribute__((aligned(8))); // as arenas align

// In the order of promotion.
typedef enum { BW_INTEGER, BW_DECIMAL, BW_FLOAT, BW_DOUBLE } BwNumberKind;

typedef struct {
    BwNumberKind kind;
    int16_t scale; // an exact number is digits / 10^scale
    bool wide;     // an exact number with too many digits: it has `text`, and only compares
    union {
        BwDigits digits;
        double real;
        BwStr text;
    };
} BwNumber;

typedef enum { BW_LESS = -1, BW_EQUAL, BW_GREATER, BW_UNORDERED, BW_INCOMPARABLE } BwComparison;
typedef enum { BW_COMPUTED, BW_UNDEFINED, BW_OVERFLOW } BwOutcome;
typedef enum { BW_DOWN, BW_UP, BW_HALF_UP, BW_TO_ZERO } BwRounding;

static inline BwNumber bw_integer(BwDigits digits) {
    return (BwNumber){.kind = BW_INTEGER, .digits = digits};
}
static inline bool bw_number_is_exact(const BwNumber *number) {
    return number->kind <= BW_DECIMAL;
}

bool bw_number_parse(BwStr text, BwNumberKind kind, BwNumber *number); // may borrow the text
void bw_number_put(BwBuffer *out, const BwNumber *number);
void bw_number_put_as_string(BwBuffer *out, const BwNumber *number); // as XPath casts it
double bw_number_real(const BwNumber *number);                       // the nearest double
bool bw_number_is_true(const BwNumber *number);
BwComparison bw_number_compare(const BwNumber *a, const BwNumber *b);
// A total order of finite numbers, in which a float or double counts as its shortest decimal.
int bw_number_compare_digits(const BwNumber *a, const BwNumber *b);

// These change their first argument. A decimal result keeps at least 18 significant digits.
BwOutcome bw_number_convert(BwNumber *number, BwNumberKind kind);
BwOutcome bw_number_add(BwNumber *a, const BwNumber *b);
BwOutcome bw_number_subtract(BwNumber *a, const BwNumber *b);
BwOutcome bw_number_multiply(BwNumber *a, const BwNumber *b);
BwOutcome bw_number_divide(BwNumber *a, const BwNumber *b);
BwOutcome bw_number_negate(BwNumber *number);
BwOutcome bw_number_round(BwNumber *number, BwRounding rounding);

#endif
