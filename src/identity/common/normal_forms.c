#include "identity/common/normal_forms.h"

#include "text/rich.h"
#include "text/unicode.h"

static const char *const MONTHS =
    "jan january feb february mar march apr april may jun june jul july aug august sep sept "
    "september oct october nov november dec december spring summer autumn fall winter";

bool bw_word_is_listed(BwStr word, const char *words) {
    char text[24] = {0};
    return word.size < sizeof text && bw_is_listed(memcpy(text, word.data, word.size), words);
}

// Moves `at` past the digits. Of a very long number the last digits count.
static uint32_t read_number(const char **at) {
    uint64_t value = 0;
    for (; bw_is_digit(**at); ++*at)
        value = (value * 10 + (uint64_t)(**at - '0')) % 1000000000;
    return (uint32_t)value;
}

static uint32_t roman_value(BwStr word) {
    static const char DIGITS[] = "ivxlc";
    static const int VALUES[] = {1, 5, 10, 50, 100};
    int total = 0;
    int previous = 0;
    if (word.size > 9)
        return 0;
    for (size_t i = 0; i < word.size; i++) {
        if (!bw_is_one_of(bw_lower(word.data[i]), DIGITS))
            return 0;
        const int value = VALUES[strchr(DIGITS, bw_lower(word.data[i])) - DIGITS];
        total += previous < value ? value - 2 * previous : value;
        previous = value;
    }
    return (uint32_t)BW_MAX(total, 0);
}

uint32_t bw_word_value(BwStr word) {
    static const char *const SPELLED[] = {"one first",     "two second",      "three third",
                                          "four fourth",   "five fifth",      "six sixth",
                                          "seven seventh", "eight eighth",    "nine ninth",
                                          "ten tenth",     "eleven eleventh", "twelve twelfth"};
    const char *at = word.data;
    if (word.size && bw_is_digit(*at)) {
        const uint32_t value = read_number(&at);
        const BwStr ending = bw_span(at, word.data + word.size);
        return !ending.size || bw_word_is_listed(ending, "st nd rd th") ? value : 0;
    }
    for (uint32_t i = 0; word.size > 2 && i < BW_COUNT(SPELLED); i++) {
        if (bw_word_is_listed(word, SPELLED[i]))
            return i + 1;
    }
    return roman_value(word);
}

static void read_numeral(BwStr word, BwNumbering *numbering) {
    const char *at = word.data;
    if (!bw_is_digit(*at)) {
        numbering->first = bw_word_value(word);
    } else {
        numbering->first = read_number(&at);
        if (at + 1 == word.data + word.size)
            numbering->letter = *at;
    }
    numbering->last = numbering->first;
}

// The number in "s2", or in what follows "Suppl".
static uint32_t supplement_number(BwStr rest) {
    const char *digits = strpbrk(rest.data, "0123456789");
    return digits ? read_number(&digits) : 0;
}

BwNumbering bw_numbering_of(BwArena *arena, const char *text) {
    BwNumbering numbering = {0};
    // Embase cuts "61 (Suppl. 1)" down to "1)".
    if (!text || (strchr(text, ')') && !strchr(text, '(')))
        return numbering;
    const char *at = text;
    numbering.first = numbering.last = read_number(&at);
    if (!*at)
        return numbering;
    numbering = (BwNumbering){0};
    const bool may_be_range = strpbrk(text, "-/") || strstr(text, "–");
    BwStr rest = bw_str(bw_fold(arena, text));
    bool follows_first = false;
    for (BwStr word; bw_str_split(&rest, " ", &word) && word.size;) {
        if (bw_str_starts(word, "sup") || (*word.data == 's' && bw_is_digit(word.data[1]))) {
            numbering.supplement = supplement_number(word);
            break;
        }
        if (bw_word_is_listed(word, "pt part") && numbering.first)
            break;
        const bool was_unknown = !numbering.first;
        if (was_unknown)
            read_numeral(word, &numbering);
        else if (follows_first && may_be_range)
            numbering.last = BW_MAX(numbering.first, bw_word_value(word));
        follows_first = was_unknown && numbering.first;
        if (!numbering.first && !numbering.text && !bw_word_is_listed(word, MONTHS) &&
            !bw_word_is_listed(word, "vol volume no issue n a na pagination"))
            numbering.text = bw_arena_str(arena, word);
    }
    if (numbering.first)
        numbering.text = NULL;
    return numbering;
}

bool bw_numberings_agree(const BwNumbering *a, const BwNumbering *b) {
    return a->first && b->first && !bw_numberings_differ(a, b);
}

bool bw_numberings_differ(const BwNumbering *a, const BwNumbering *b) {
    if (!a->first || !b->first)
        return a->text && b->text && !bw_same(a->text, b->text);
    return a->first > b->last || b->first > a->last ||
           (a->letter && b->letter && a->letter != b->letter);
}

static BwStr read_letters(const char **at) {
    const char *start = *at;
    while (bw_is_alpha(**at))
        ++*at;
    return bw_span(start, *at);
}

// "742-8" ends on 748.
static uint32_t full_last_page(uint32_t first, uint32_t last) {
    uint32_t unit = 10;
    while (unit <= last)
        unit *= 10;
    const uint32_t full = last < first ? first - first % unit + last : last;
    return full > first ? full : 0;
}

// A spreadsheet makes "13-May" of "5-13".
static bool is_month(BwStr word) {
    char lower[3];
    for (size_t i = 0; i < BW_MIN(word.size, sizeof lower); i++)
        lower[i] = bw_lower(word.data[i]);
    return word.size == sizeof lower && bw_word_is_listed((BwStr){lower, sizeof lower}, MONTHS);
}

BwPageRange bw_pages_of(const char *text) {
    if (!text)
        return (BwPageRange){0};
    const char *at = bw_article_in_pages(text) ? strchr(text, ':') + 1 : text;
    at += strspn(at, "\"[( ");
    const char *plus = strchr(at, '+');
    if (plus && roman_value(bw_str_trim(bw_span(at, plus)))) // a book's "xxi + 528"
        at = plus + 1 + strspn(plus + 1, " ");
    const BwStr prefix = read_letters(&at);
    if (!bw_is_digit(*at) && roman_value(prefix) && !(*at == '-' && bw_is_digit(at[1])))
        return (BwPageRange){.first = roman_value(prefix), .is_roman = true};
    at += strspn(at, " .");
    BwPageRange pages = {.first = read_number(&at)};
    if (prefix.size && pages.first)
        pages.letter = bw_lower(*prefix.data);
    read_letters(&at);
    if (!pages.first || *at++ != '-')
        return pages;
    if (bw_article_in_pages(at))
        at = strchr(at, ':') + 1;
    if (is_month(read_letters(&at)))
        return (BwPageRange){0};
    const uint32_t last = read_number(&at);
    pages.last = last ? full_last_page(pages.first, last) : 0;
    return pages;
}

uint32_t bw_article_in_pages(const char *text) {
    const uint32_t number = text ? read_number(&text) : 0;
    return number && *text == ':' && bw_is_digit(text[1]) ? number : 0;
}

const char *bw_normal_code(BwArena *arena, const char *text) {
    if (!text)
        return NULL;
    char *code = bw_fold(arena, text);
    const char *digits = strpbrk(code, "123456789");
    size_t size = 0;
    for (const char *at = bw_either(digits, code); *at; at++) {
        if (*at != ' ')
            code[size++] = *at;
    }
    code[size] = '\0';
    return size ? code : NULL;
}

const char *bw_normal_version(BwArena *arena, const char *text) {
    const char *plain = bw_plain(arena, text);
    const char *start = plain ? strpbrk(plain, "0123456789") : NULL;
    if (!start)
        return plain ? bw_fold(arena, plain) : NULL;
    char *version = bw_fold(arena, bw_arena_copy(arena, start, strcspn(start, " ,;)")));
    while (bw_ends(version, " 0"))
        version[strlen(version) - 2] = '\0';
    return version;
}

const char *bw_version_in_note(BwArena *arena, const char *note) {
    BwStr rest = bw_str(bw_plain(arena, note));
    bool is_announced = false;
    for (BwStr word; bw_str_split(&rest, " (:~", &word);) {
        if (!word.size)
            continue;
        const bool has_v = bw_lower(*word.data) == 'v' && bw_is_digit(word.data[1]);
        if (has_v || (is_announced && bw_is_digit(*word.data)))
            return bw_normal_version(arena, bw_arena_str(arena, word));
        is_announced = bw_word_is_listed(bw_str(bw_arena_lower(arena, word)),
                                         "version ver. v. release revision rev.");
    }
    return NULL;
}

const char *bw_normal_address(BwArena *arena, const char *text) {
    const char *plain = bw_plain(arena, text);
    const char *scheme = plain ? strstr(plain, "://") : NULL;
    if (!scheme && !bw_starts(plain, "www."))
        return NULL;
    const char *start = scheme ? scheme + 3 : plain;
    char *address = bw_arena_lower(arena, (BwStr){start, strcspn(start, "# }")});
    char *tracking = strstr(address, "utm_");
    size_t size = tracking ? (size_t)(tracking - address) : strlen(address);
    while (size && bw_is_one_of(address[size - 1], "/?&.,"))
        size--;
    address[size] = '\0';
    if (bw_ends(address, "/index.html"))
        *strrchr(address, '/') = '\0';
    if (strstr(address, "doi.org/"))
        return NULL;
    return bw_starts(address, "www.") ? address + 4 : address;
}

const char *bw_normal_venue(BwArena *arena, const char *name) {
    static const char *const TAILS[] = {
        ". Conference: ", ".Conference: ", " [",        " = ",     " : ",
        ": official",     ": Official",    " (Online)", " (Print)"};
    if (!name)
        return NULL;
    const bool may_have_tail = strpbrk(name, ":[=(") != NULL;
    for (size_t i = 0; may_have_tail && i < BW_COUNT(TAILS); i++) {
        const char *tail = strstr(name, TAILS[i]);
        if (tail && tail > name + 3)
            name = bw_arena_str(arena, bw_span(name, tail));
    }
    const char *folded = bw_fold(arena, name);
    return *folded ? folded : NULL;
}
