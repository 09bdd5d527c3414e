#include "identity/common/spelling.h"

enum { LONG_WORD = 10 };

// `a` and `b` are what is left of two words from their first difference on.
static bool is_one_slip(BwStr a, BwStr b) {
    if (a.size != b.size)
        return a.size < b.size ? bw_str_equal(a, bw_str_from(b, 1)) : is_one_slip(b, a);
    const size_t skipped = a.size > 1 && a.data[0] == b.data[1] && a.data[1] == b.data[0] ? 2 : 1;
    return !a.size || bw_str_equal(bw_str_from(a, skipped), bw_str_from(b, skipped));
}

// A word's start makes its meaning.
static bool have_opposed_prefixes(BwStr a, BwStr b) {
    static const char *const OPPOSED[][2] = {
        {"micro", "macro"}, {"inter", "intra"}, {"ab", "ad"},   {"in", "de"},  {"in", "ex"},
        {"im", "ex"},       {"endo", "ecto"},   {"pre", "pro"}, {"uni", "tri"}};
    for (size_t i = 0; i < BW_COUNT(OPPOSED); i++) {
        for (size_t side = 0; side < 2; side++) {
            if (bw_str_starts(a, OPPOSED[i][side]) && bw_str_starts(b, OPPOSED[i][1 - side]))
                return true;
        }
    }
    return false;
}

// `a` and `b` are long words of one size that first differ at `at`.
static bool is_mistyped_start(BwStr a, BwStr b, size_t at) {
    return !have_opposed_prefixes(a, b) &&
           bw_str_equal(bw_str_from(a, at + 2), bw_str_from(b, at + 2));
}

// To a scanner.
static bool look_alike(char a, char b) {
    return bw_is_one_of(a, "il") && bw_is_one_of(b, "il");
}

bool bw_is_misspelling(BwStr a, BwStr b) {
    const size_t shorter = BW_MIN(a.size, b.size);
    const size_t longer = BW_MAX(a.size, b.size);
    size_t common = 0;
    while (common < shorter && a.data[common] == b.data[common])
        common++;
    // Another first letter makes another word: "symmetric" and "asymmetric".
    if (!common || shorter < 3 || bw_is_digit(a.data[common - (common == a.size)]) ||
        bw_is_digit(b.data[common - (common == b.size)]))
        return false;
    if (common == 1 && shorter == longer && a.data[1] != b.data[2] &&
        !look_alike(a.data[1], b.data[1]))
        return shorter >= LONG_WORD && is_mistyped_start(a, b, common);
    if (common > 5 && common + 2 >= shorter && longer <= shorter + 4)
        return !bw_is_digit(a.data[a.size - 1]) && !bw_is_digit(b.data[b.size - 1]);
    return longer <= shorter + 1 && longer > 3 && (shorter > 4 || longer > shorter) &&
           is_one_slip(bw_str_from(a, common), bw_str_from(b, common));
}
