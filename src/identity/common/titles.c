#include "identity/common/titles.h"

#include "identity/common/normal_forms.h"
#include "identity/common/spelling.h"

enum { MOST_WORDS = 64, LONGEST_RECURRING = 60, UNPAIRED = UINT8_MAX };

typedef struct {
    BwStr word[MOST_WORDS];
    uint8_t partner[MOST_WORDS]; // its place in the other title
    size_t count;
    size_t main_count;
    size_t unpaired;
    bool is_cut; // the title has more words than fit here
} Words;

// The "a" of "Part A" and "Vitamin A" is no article.
static bool is_filler(BwStr word, const Words *before, bool is_last) {
    static const BwStr FILLERS[] = {{"a", 1},  {"s", 1},  {"an", 2},  {"of", 2},  {"in", 2},
                                    {"on", 2}, {"to", 2}, {"the", 3}, {"and", 3}, {"for", 3}};
    bool is_listed = false;
    for (size_t i = 0; word.size <= 3 && i < BW_COUNT(FILLERS) && !is_listed; i++)
        is_listed = *word.data == *FILLERS[i].data && bw_str_equal(word, FILLERS[i]);
    if (!is_listed)
        return false;
    return !bw_str_is(word, "a") || !before->count ||
           !(is_last || bw_word_is_listed(before->word[before->count - 1],
                                          "part section series appendix type group class "
                                          "volume vitamin hepatitis influenza"));
}

static void split_title(const BwTitle *title, size_t size, Words *words) {
    BwStr rest = {title->text.data, size};
    words->count = words->main_count = 0;
    for (BwStr word; words->count < MOST_WORDS && bw_str_split(&rest, " ", &word);) {
        if (!word.size || is_filler(word, words, !rest.size))
            continue;
        words->main_count += word.data < title->text.data + title->main_size;
        words->partner[words->count] = UNPAIRED;
        words->word[words->count++] = word;
    }
    words->unpaired = words->count;
    words->is_cut = rest.size > 0;
}

static bool is_roman(BwStr word) {
    return word.size <= 5 && strspn(word.data, "ivx") >= word.size;
}

static bool are_one_word(BwStr a, BwStr b) {
    if (bw_is_digit(*a.data) != bw_is_digit(*b.data))
        return bw_word_value(a) && bw_word_value(a) == bw_word_value(b);
    return *a.data == *b.data && !(is_roman(a) && is_roman(b)) && bw_is_misspelling(a, b);
}

static void set_partner(Words *words, size_t index, size_t partner) {
    words->partner[index] = (uint8_t)partner;
    words->unpaired--;
}

// How many words from `index` on spell `whole`, as "data base" does "database"; or 0.
static size_t count_pieces(BwStr whole, const Words *words, size_t index) {
    size_t count = 0;
    for (; whole.size; count++) {
        if (index + count == words->count || words->partner[index + count] != UNPAIRED)
            return 0;
        const BwStr piece = words->word[index + count];
        if (piece.size > whole.size || *piece.data != *whole.data ||
            memcmp(piece.data, whole.data, piece.size) != 0)
            return 0;
        whole = bw_str_from(whole, piece.size);
    }
    return count;
}

static void pair_pieces(Words *wholes, Words *parts) {
    for (size_t i = 0; i < wholes->count; i++) {
        for (size_t j = 0; j < parts->count && wholes->partner[i] == UNPAIRED; j++) {
            if (*wholes->word[i].data != *parts->word[j].data ||
                wholes->word[i].size <= parts->word[j].size)
                continue;
            const size_t pieces = count_pieces(wholes->word[i], parts, j);
            for (size_t piece = 0; piece < pieces; piece++)
                set_partner(parts, j + piece, i);
            if (pieces)
                set_partner(wholes, i, j);
        }
    }
}

// Each word looks for its partner from that of the word before on, so that repeats keep their
// order.
static void pair_some(Words *a, Words *b, bool (*fit)(BwStr a, BwStr b)) {
    size_t next = 0;
    for (size_t i = 0; i < a->count; i++) {
        for (size_t step = 0; step < b->count && a->partner[i] == UNPAIRED; step++) {
            const size_t j = (next + step) % b->count;
            if (b->partner[j] == UNPAIRED && fit(a->word[i], b->word[j])) {
                set_partner(a, i, j);
                set_partner(b, j, i);
            }
        }
        if (a->partner[i] != UNPAIRED)
            next = a->partner[i] + 1U;
    }
}

static void pair_words(Words *a, Words *b) {
    pair_pieces(a, b);
    pair_pieces(b, a);
    pair_some(a, b, bw_str_equal);
    pair_some(a, b, are_one_word);
}

static size_t shared_count(const Words *a, const Words *b) {
    return BW_MIN(a->count - a->unpaired, b->count - b->unpaired);
}

static bool mostly_overlap(const Words *a, const Words *b) {
    return shared_count(a, b) * 3 >= BW_MIN(a->count, b->count) * 2;
}

// A subtitle may come before the main title.
static bool keeps_order(const Words *words) {
    size_t previous = 0;
    for (size_t i = 0; i < words->count; i++) {
        if (i == words->main_count)
            previous = 0;
        if (words->partner[i] == UNPAIRED)
            continue;
        if (words->partner[i] < previous)
            return false;
        previous = words->partner[i];
    }
    return true;
}

// Whether the words of `part` stand in `whole` one after the other.
static bool is_run_in(const Words *part, const Words *whole) {
    for (size_t start = 0; start + part->count <= whole->count; start++) {
        size_t i = 0;
        while (i < part->count && bw_str_equal(part->word[i], whole->word[start + i]))
            i++;
        if (i == part->count)
            return true;
    }
    return false;
}

static bool has_own_word(const Words *words, bool (*is_wanted)(BwStr word)) {
    for (size_t i = 0; i < words->count; i++) {
        if (words->partner[i] == UNPAIRED && is_wanted(words->word[i]))
            return true;
    }
    return false;
}

// A word that makes another work of a title.
static bool is_mark(BwStr word) {
    return bw_word_is_listed(word, "not non without erratum errata corrigendum correction "
                                   "corrections comment comments commentary reply response "
                                   "rejoinder retraction addendum revisited supplement "
                                   "supplementary");
}

// A study's protocol, pilot and follow-up are papers of their own.
static bool is_stage(BwStr word) {
    return bw_word_is_listed(
        word, "protocol rationale pilot follow followup interim update updated secondary");
}

static bool names_stage(const BwTitle *title, const Words *words) {
    return (strstr(title->text.data, "study") || strstr(title->text.data, "trial") ||
            strstr(title->text.data, "review")) &&
           has_own_word(words, is_stage);
}

static bool is_label(BwStr word) {
    return word.size == 1 || bw_is_digit(*word.data) || is_roman(word);
}

// Among many added words, as in a subtitle, a number is a label only if it is called a part.
static bool has_own_label(const Words *words, size_t many) {
    for (size_t i = 0; i < words->count; i++) {
        if (words->partner[i] != UNPAIRED || !is_label(words->word[i]))
            continue;
        const bool is_initial =
            !i && words->unpaired > 1 && bw_is_alpha(*words->word[i].data); // "e-mail"
        if ((words->unpaired < many && !is_initial) || is_roman(words->word[i]) ||
            (i && bw_word_is_listed(words->word[i - 1], "part vol volume chapter")))
            return true;
    }
    return false;
}

static bool equal_without_spaces(BwStr a, BwStr b) {
    for (size_t i = 0, j = 0;; i++, j++) {
        i += i < a.size && a.data[i] == ' ';
        j += j < b.size && b.data[j] == ' ';
        if (i >= a.size || j >= b.size)
            return i >= a.size && j >= b.size;
        if (a.data[i] != b.data[j])
            return false;
    }
}

static BwStr main_title(const BwTitle *title) {
    return (BwStr){title->text.data, title->main_size};
}

static bool have_unlike_subtitles(const BwTitle *a, const BwTitle *b, const Words *ours,
                                  const Words *theirs) {
    if (ours->main_count == ours->count || theirs->main_count == theirs->count ||
        !equal_without_spaces(main_title(a), main_title(b)))
        return false;
    const Words *shorter = ours->count < theirs->count ? ours : theirs;
    return shorter->unpaired * 3 >= shorter->count - shorter->main_count;
}

// For titles that have the same labels and marks.
static BwTitleMatch compare_wording(const BwTitle *a, const BwTitle *b, const Words *ours,
                                    const Words *theirs) {
    const size_t shared = shared_count(ours, theirs);
    if (ours->unpaired && theirs->unpaired) {
        if (have_unlike_subtitles(a, b, ours, theirs))
            return BW_TITLES_SIBLINGS;
        return shared >= 3 && mostly_overlap(ours, theirs) ? BW_TITLES_NEAR : BW_TITLES_DIFFER;
    }
    const Words *inner = ours->unpaired ? theirs : ours;
    const Words *outer = ours->unpaired ? ours : theirs;
    if (shared < (outer->unpaired ? 2U : 1U))
        return BW_TITLES_DIFFER;
    if (!keeps_order(ours) && !keeps_order(theirs) && !is_run_in(inner, outer))
        return BW_TITLES_REORDERED;
    if (ours->is_cut || theirs->is_cut)
        return BW_TITLES_NEAR;
    return outer->unpaired ? BW_TITLES_NESTED : BW_TITLES_RESPELLED;
}

// Compares the first `our_size` and `their_size` bytes.
static BwTitleMatch compare_words(const BwTitle *a, size_t our_size, const BwTitle *b,
                                  size_t their_size) {
    Words ours;
    Words theirs;
    split_title(a, our_size, &ours);
    split_title(b, their_size, &theirs);
    pair_words(&ours, &theirs);
    const bool is_shortened =
        equal_without_spaces(main_title(a), (BwStr){b->text.data, their_size}) ||
        equal_without_spaces(main_title(b), (BwStr){a->text.data, our_size});
    const BwTitleMatch wording =
        is_shortened ? BW_TITLES_SHORTENED : compare_wording(a, b, &ours, &theirs);
    if (wording == BW_TITLES_DIFFER)
        return wording;
    if (has_own_word(&ours, is_label) && has_own_word(&theirs, is_label))
        return BW_TITLES_NUMBERED;
    if (has_own_word(&ours, is_mark) || has_own_word(&theirs, is_mark))
        return BW_TITLES_MARKED;
    const size_t many = is_shortened ? 2 : 3;
    const bool is_labelled = has_own_label(&ours, many) || has_own_label(&theirs, many) ||
                             names_stage(a, &ours) || names_stage(b, &theirs);
    return is_labelled ? BW_MIN(wording, BW_TITLES_LABELLED) : wording;
}

// False only for titles that have too few words in common to be alike.
static bool sketches_overlap(const BwTitle *a, const BwTitle *b) {
    const int fewer = BW_MIN(__builtin_popcountll(a->sketch), __builtin_popcountll(b->sketch));
    return __builtin_popcountll(a->sketch & b->sketch) * 2 + 1 >= fewer;
}

static bool adds_footnote(const BwTitle *marked, const BwTitle *bare) {
    return marked->bare_size < marked->text.size &&
           equal_without_spaces((BwStr){marked->text.data, marked->bare_size}, bare->text);
}

static BwTitleMatch compare_letters(const BwTitle *a, const BwTitle *b) {
    if (equal_without_spaces(a->text, b->text))
        return BW_TITLES_EQUAL;
    if (!sketches_overlap(a, b))
        return BW_TITLES_DIFFER;
    if (adds_footnote(a, b) || adds_footnote(b, a))
        return BW_TITLES_FOOTNOTED;
    const BwTitleMatch whole = compare_words(a, a->text.size, b, b->text.size);
    if (whole > BW_TITLES_LABELLED || whole == BW_TITLES_NUMBERED ||
        (a->bare_size == a->text.size && b->bare_size == b->text.size))
        return whole;
    const BwTitleMatch bare = compare_words(a, a->bare_size, b, b->bare_size);
    return bare >= BW_TITLES_NESTED ? BW_TITLES_FOOTNOTED : whole;
}

BwTitleMatch bw_compare_titles(const BwTitle *a, const BwTitle *b) {
    if (!a->text.size || !b->text.size)
        return BW_TITLES_DIFFER;
    // Words are paired from the first title, and the answer must not depend on which that is.
    const bool is_in_order = bw_str_compare(a->text, b->text) <= 0;
    const BwTitleMatch match = is_in_order ? compare_letters(a, b) : compare_letters(b, a);
    if (a->signs != b->signs && match != BW_TITLES_SHORTENED)
        return BW_MIN(match, BW_TITLES_LABELLED);
    if (a->genre && b->genre && a->genre != b->genre)
        return BW_MIN(match, BW_TITLES_SIBLINGS);
    if (a->genre == b->genre)
        return match;
    // A demonstration often has its paper in the same proceedings.
    const bool has_demo = a->genre == 'd' || b->genre == 'd';
    return BW_MIN(match, has_demo ? BW_TITLES_LABELLED : BW_TITLES_SHORTENED);
}

bool bw_titles_overlap(const BwTitle *a, const BwTitle *b) {
    Words ours;
    Words theirs;
    split_title(a, a->text.size, &ours);
    split_title(b, b->text.size, &theirs);
    pair_words(&ours, &theirs);
    return mostly_overlap(&ours, &theirs);
}

static size_t count_listed(const BwTitle *title, const char *words) {
    size_t count = 0;
    BwStr rest = title->text;
    for (BwStr word; bw_str_split(&rest, " ", &word);)
        count += bw_word_is_listed(word, words);
    return count;
}

static bool has_english_words(const BwTitle *title) {
    return count_listed(title, "the of and for with on to from by at after under") > 0;
}

static bool is_foreign(const BwTitle *title) {
    size_t other_script = 0;
    for (size_t i = 0; i < title->text.size; i++)
        other_script += !bw_is_ascii(title->text.data[i]);
    return other_script * 2 > title->text.size ||
           (!has_english_words(title) &&
            count_listed(title, "der die das und von bei mit zur zum im nach unter fur eine des le "
                                "la les du et chez dans une sur de del el los las en con por para "
                                "y em da dos com di della nel e het een van bij och av og af w z "
                                "na ve") > 0);
}

static bool is_english_for(const BwTitle *title, const BwTitle *original) {
    if (title->is_bracketed)
        return !original->is_bracketed && !has_english_words(original);
    return is_foreign(original) && !is_foreign(title);
}

bool bw_titles_in_two_languages(const BwTitle *a, const BwTitle *b) {
    return a->text.size && b->text.size && (is_english_for(a, b) || is_english_for(b, a));
}

BwRecurrence bw_title_recurrence(const BwTitle *title) {
    if (title->text.size > LONGEST_RECURRING)
        return BW_RECURS_NEVER;
    BwRecurrence recurrence = BW_RECURS_BY_ISSUE;
    BwStr rest = title->text;
    for (BwStr word; bw_str_split(&rest, " ", &word);) {
        if (bw_word_is_listed(word,
                              "editorial editorials editor editors s guest preface foreword "
                              "message from the to of and chair chairs welcome column special "
                              "issue in this comments"))
            continue;
        if (!bw_word_is_listed(word, "introduction note notes letter book review reviews front "
                                     "back matter cover index author authors contents table "
                                     "erratum errata correction reply response news announcements "
                                     "acknowledgments acknowledgements section keynote abstract "
                                     "abstracts obituary conclusion conclusions discussion "
                                     "references"))
            return BW_RECURS_NEVER;
        recurrence = BW_RECURS_ANYWHERE;
    }
    const bool is_by_guest = bw_starts(title->text.data, "guest editor");
    return is_by_guest ? BW_RECURS_BY_YEAR : recurrence;
}
