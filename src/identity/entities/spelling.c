#include "identity/entities/spelling.h"

#include "base/table.h"
#include "text/unicode.h"

enum { MOST_PARTS = 12, LONGEST_WORD = 120 };

// One ideograph is a whole name.
bool bw_is_initial(BwStr part) {
    const unsigned char lead = part.size ? (unsigned char)part.data[0] : 0;
    return part.size == 1 || (part.size == 2 && lead >= 0xC0);
}

// As in "JRR Tolkien", but not in "ANN LEE".
static bool is_run_of_initials(const char *given, const char *family) {
    const size_t size = bw_str(given).size;
    return size > 1 && size <= 3 && strspn(given, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == size &&
           strpbrk(bw_either(family, ""), "abcdefghijklmnopqrstuvwxyz");
}

static void put_given_word(BwBuffer *out, BwStr word) {
    char text[LONGEST_WORD + 1];
    size_t size = BW_MIN(word.size, (size_t)LONGEST_WORD);
    while (size < word.size && size && ((unsigned char)word.data[size] & 0xC0) == 0x80)
        size--;
    memcpy(text, word.data, size);
    text[size] = '\0';
    const size_t start = out->size;
    bw_put_folded(out, text);
    for (size_t i = start; i < out->size; i++) {
        if (out->data[i] == ' ')
            out->data[i] = '-';
    }
    const bool is_cut_short = word.size <= 4 && bw_ends(text, ".") && !strchr(text, '-') &&
                              bw_is_ascii(text[0]) && out->size > start; // Th., Yu.
    if (is_cut_short)
        out->size = start + 1;
    if (out->size > start)
        bw_put_char(out, ' ');
}

// A full stop ends a word too, unless a hyphen follows.
static void put_given_words(BwBuffer *out, const char *given) {
    for (const char *at = given; at && *at;) {
        const char *start = at;
        while (*at && *at != ' ' && !(at > start && at[-1] == '.' && *at != '-'))
            at++;
        // A nickname in brackets or quotes is no middle name.
        if (start == given || !bw_is_one_of(*start, "(\""))
            put_given_word(out, bw_span(start, at));
        at += *at == ' ';
    }
}

BwNameWords bw_name_words(BwBuffer *scratch, const char *given, const char *family) {
    scratch->size = 0;
    if (is_run_of_initials(given, family)) {
        for (const char *at = given; *at; at++)
            bw_put_format(scratch, "%c ", bw_lower(*at));
    } else {
        put_given_words(scratch, given);
    }
    BwStr rest = bw_str_trim(bw_buffer_str(scratch));
    bool is_abbreviated = rest.size > 0;
    for (BwStr part; is_abbreviated && bw_str_split(&rest, " -", &part);)
        is_abbreviated = bw_is_initial(part);
    bw_put_folded(scratch, family);
    const BwStr all = bw_buffer_str(scratch);
    const char *space = strrchr(all.data, ' ');
    return (BwNameWords){bw_span(all.data, space ? space : all.data),
                         bw_str(space ? space + 1 : all.data), is_abbreviated};
}

BwSpelling bw_spelling_of(BwArena *arena, BwNameWords words, const char *whole_name) {
    BwSpelling spelling = {.words = bw_arena_str(arena, words.words),
                           .is_senior = bw_ends(whole_name, " Sr.") || bw_ends(whole_name, " Sr"),
                           .is_abbreviated = words.is_abbreviated};
    spelling.starts_with_initial =
        bw_is_initial((BwStr){spelling.words, strcspn(spelling.words, " -")});
    spelling.form = bw_combine(bw_letters_hash(words.words),
                               bw_pair(spelling.starts_with_initial, spelling.is_senior));
    return spelling;
}

uint64_t bw_letters_hash(BwStr words) {
    uint64_t hash = 0;
    for (size_t i = 0; i < words.size; i++) {
        if (words.data[i] != ' ' && words.data[i] != '-')
            hash = (hash ^ (unsigned char)words.data[i]) * 0x100000001B3U;
    }
    return bw_mix(hash);
}

// What is left of a name while it is compared.
typedef struct {
    BwStr word[MOST_PARTS];
    size_t count;
} Words;

static Words words_of(const BwSpelling *spelling) {
    Words words = {0};
    BwStr rest = bw_str(spelling->words);
    while (words.count < MOST_PARTS && bw_str_split(&rest, " ", &words.word[words.count]))
        words.count++;
    return words;
}

static BwStr first_part(BwStr word) {
    const char *hyphen = memchr(word.data, '-', word.size);
    return hyphen ? bw_span(word.data, hyphen) : word;
}

static bool is_initials(BwStr word) {
    return bw_is_initial(first_part(word));
}

static bool starts_with(BwStr word, BwStr initial) {
    return word.size >= initial.size && !memcmp(word.data, initial.data, initial.size);
}

static bool equal_without_hyphens(BwStr a, BwStr b) {
    size_t i = 0;
    size_t j = 0;
    for (; i < a.size && j < b.size; i++, j++) {
        i += a.data[i] == '-';
        j += b.data[j] == '-';
        if (a.data[i] != b.data[j])
            return false;
    }
    return i == a.size && j == b.size;
}

// Each initial starts a part of the word. In a word without hyphens, a later one may start any of
// its syllables: X.-M. fits Xiaoming, and T.-C. does not fit Tsunghsueh.
static bool initials_fit(BwStr initials, BwStr word) {
    const bool is_run_together = !is_initials(word) && !memchr(word.data, '-', word.size);
    BwStr initial;
    if (is_run_together) {
        bw_str_split(&initials, "-", &initial);
        if (!starts_with(word, initial))
            return false;
        return !bw_str_split(&initials, "-", &initial) ||
               (word.size > 3 && memmem(word.data + 2, word.size - 3, initial.data, initial.size));
    }
    for (BwStr part; bw_str_split(&initials, "-", &initial) && bw_str_split(&word, "-", &part);) {
        if (!starts_with(part, initial) && !starts_with(initial, part))
            return false;
    }
    return true;
}

static bool words_fit(BwStr a, BwStr b) {
    if (is_initials(a))
        return initials_fit(a, b);
    return is_initials(b) ? initials_fit(b, a) : equal_without_hyphens(a, b);
}

// Databases drop the hyphen between initials: "T. C." may stand for Tsung-Chen.
static bool spans_hyphen(const Words *initials, size_t at, BwStr word) {
    const BwStr head = first_part(word);
    return head.size < word.size && at + 1 < initials->count && bw_is_initial(initials->word[at]) &&
           bw_is_initial(initials->word[at + 1]) && starts_with(word, initials->word[at]) &&
           starts_with(bw_str_from(word, head.size + 1), initials->word[at + 1]);
}

static bool is_short_for(BwStr brief, BwStr word) {
    enum { FEWEST_LETTERS = 3, FEWEST_CUT = 2 };
    return brief.size >= FEWEST_LETTERS && word.size >= brief.size + FEWEST_CUT &&
           starts_with(word, brief) && !memchr(word.data, '-', word.size);
}

BwNameFit bw_spellings_fit(const BwSpelling *a, const BwSpelling *b) {
    if (a->form == b->form)
        return BW_NAMES_FIT;
    Words ours = words_of(a);
    Words theirs = words_of(b);
    if (a->is_senior != b->is_senior || !ours.count || !theirs.count)
        return BW_NAMES_CONFLICT;
    // Particles, and the first of two family names.
    while (ours.count > 1 && theirs.count > 1 && !is_initials(ours.word[ours.count - 1]) &&
           bw_str_equal(ours.word[ours.count - 1], theirs.word[theirs.count - 1])) {
        ours.count--;
        theirs.count--;
    }
    const bool is_shortened =
        is_short_for(ours.word[0], theirs.word[0]) || is_short_for(theirs.word[0], ours.word[0]);
    size_t i = is_shortened;
    size_t j = is_shortened;
    for (; i < ours.count && j < theirs.count; i++, j++) {
        if (spans_hyphen(&ours, i, theirs.word[j]))
            i++;
        else if (spans_hyphen(&theirs, j, ours.word[i]))
            j++;
        else if (!words_fit(ours.word[i], theirs.word[j]))
            return BW_NAMES_CONFLICT;
    }
    if (is_shortened)
        return BW_NAMES_SHORTENED;
    const bool promises_more =
        (i < ours.count && a->starts_with_initial && !b->starts_with_initial) ||
        (j < theirs.count && b->starts_with_initial && !a->starts_with_initial);
    return promises_more ? BW_NAMES_UNSUPPORTED : BW_NAMES_FIT;
}

size_t bw_spelling_word_count(const BwSpelling *spelling) {
    return words_of(spelling).count;
}

size_t bw_spelling_detail(const BwSpelling *spelling) {
    enum { OF_FIRST_NAME = 1000, OF_PART = 2, OF_FULL_PART = 3 };
    size_t detail = spelling->starts_with_initial ? 0 : OF_FIRST_NAME;
    BwStr rest = bw_str(spelling->words);
    for (BwStr part; bw_str_split(&rest, " -", &part);)
        detail += bw_is_initial(part) ? OF_PART : OF_FULL_PART;
    return detail;
}
