#include "identity/common/likeness.h"

#include "record/ids.h"
#include "text/unicode.h"

enum { MOST_TITLE_WORDS = 64 };

const char *bw_record_arxiv(BwArena *arena, const BwRecord *record) {
    const char *const *field = record->field;
    const char *id = bw_starts(field[BW_DOI], "10.48550/arxiv.")
                         ? bw_arxiv_parse(arena, field[BW_DOI] + 15)
                         : NULL;
    if (!id && (!field[BW_EPRINT_TYPE] || bw_str_is_nocase(bw_str(field[BW_EPRINT_TYPE]), "arxiv")))
        id = bw_arxiv_parse(arena, field[BW_EPRINT]);
    if (!id && bw_starts(field[BW_VOLUME], "abs/"))
        id = bw_arxiv_parse(arena, field[BW_VOLUME] + 4);
    const char *link = field[BW_URL] ? strstr(field[BW_URL], "arxiv.org/") : NULL;
    if (!id && link && strlen(link) > 14)
        id = bw_arxiv_parse(arena, link + 14);
    const BwField texts[] = {BW_CONTAINER, BW_NOTE_TEXT, BW_HOW_PUBLISHED, BW_NUMBER};
    for (size_t i = 0; i < BW_COUNT(texts) && !id; i++) {
        const char *text = field[texts[i]];
        if (text && (strstr(text, "Xiv") || strstr(text, "xiv")))
            id = bw_arxiv_parse(arena, bw_str_find_nocase(bw_str(bw_plain(arena, text)), "arxiv:"));
    }
    return id;
}

bool bw_record_is_preprint(BwArena *arena, const BwRecord *record) {
    const char *const *field = record->field;
    const char *container = field[BW_CONTAINER];
    if (bw_starts(field[BW_DOI], "10.48550/") || bw_same(field[BW_TYPE], "article") ||
        bw_same(container, "CoRR"))
        return true;
    if (field[BW_DOI] && !bw_starts(field[BW_DOI], "10.1101/"))
        return false;
    if (!container)
        return bw_same(field[BW_TYPE], "thesis") ? false : bw_record_arxiv(arena, record) != NULL;
    return strstr(container, "rXiv") || strstr(container, "Rxiv") || strstr(container, "rxiv") ||
           strstr(container, "RXIV");
}

static size_t main_title_size(BwArena *arena, const char *title) {
    const char *plain = bw_either(bw_plain(arena, title), "");
    size_t size = 0;
    while (plain[size] &&
           !(size > 2 && (plain[size] == ':' || plain[size] == '(' ||
                          (plain[size] == ' ' &&
                           (plain[size - 1] == '?' || bw_starts(plain + size, " - ") ||
                            bw_starts(plain + size, " –") || bw_starts(plain + size, " —") ||
                            bw_starts(plain + size, " --"))))))
        size++;
    return plain[size] ? strlen(bw_fold(arena, bw_arena_copy(arena, plain, size))) : SIZE_MAX;
}

// "Müller" and "Mueller" get one hash.
static uint64_t surname_hash(BwArena *arena, const BwName *name) {
    char *folded = bw_fold(arena, bw_name_surname(name));
    char *word = strrchr(folded, ' ') ? strrchr(folded, ' ') + 1 : folded;
    size_t size = 0;
    for (const char *at = word; *at; at++) {
        if (*at != 'e' || !size || !bw_is_one_of(word[size - 1], "aou"))
            word[size++] = *at;
    }
    return bw_hash((BwStr){word, size}, 0);
}

static const char *folded_or_null(BwArena *arena, const char *text) {
    const char *folded = text ? bw_fold(arena, text) : NULL;
    return folded && *folded ? folded : NULL;
}

BwProfile bw_profile_of(BwArena *arena, const BwRecord *record) {
    const char *const *field = record->field;
    const char *last_page = NULL;
    BwProfile profile = {
        .title = bw_is_listed("title", field[BW_INHERITED]) ? "" : bw_fold(arena, field[BW_TITLE]),
        .venue = folded_or_null(arena, field[BW_CONTAINER]),
        .first_page = bw_pages_split(arena, field[BW_PAGES], &last_page),
        .volume = folded_or_null(arena, field[BW_VOLUME]),
        .number = folded_or_null(arena, field[BW_NUMBER]),
        .key = field[BW_KEY],
        .crossref = field[BW_CROSSREF],
        .type = field[BW_TYPE],
        .shape = bw_record_shape(record),
        .year = field[BW_DATE] ? (int)strtol(field[BW_DATE], NULL, 10) : 0,
        .is_preprint = bw_record_is_preprint(arena, record)};
    profile.main_size = BW_MIN(main_title_size(arena, field[BW_TITLE]), strlen(profile.title));
    if (profile.shape == BW_IS_BOOK && field[BW_EDITION])
        profile.number = folded_or_null(arena, field[BW_EDITION]);
    if (profile.shape == BW_STANDS_ALONE && field[BW_VERSION])
        profile.number = field[BW_VERSION];
    const BwName *first = bw_record_first_creator(record);
    BW_EACH (name, record->names) {
        if (!first || name->role != first->role || !*bw_fold(arena, bw_name_surname(name)))
            continue;
        if (bw_name_is_others(name))
            profile.is_truncated = true;
        else
            BW_APPEND(arena, profile.surnames, surname_hash(arena, name));
    }
    bw_keys_sort_unique(&profile.surnames);
    return profile;
}

typedef struct {
    BwStr word[MOST_TITLE_WORDS];
    bool shared[MOST_TITLE_WORDS];
    size_t count;
} Words;

static void split_title(BwStr title, Words *words) {
    words->count = 0;
    for (BwStr word; words->count < MOST_TITLE_WORDS && bw_str_split(&title, " ", &word);) {
        char small[5] = {0};
        if (word.size < sizeof small &&
            bw_is_listed(memcpy(small, word.data, word.size), "a an the and of for in on to s"))
            continue;
        words->shared[words->count] = false;
        words->word[words->count++] = word;
    }
}

// `a` and `b` are what is left of two words from their first difference on.
static bool is_one_slip(BwStr a, BwStr b) {
    if (a.size != b.size)
        return a.size < b.size ? bw_str_equal(a, bw_str_from(b, 1)) : is_one_slip(b, a);
    const size_t skipped = a.size > 1 && a.data[0] == b.data[1] && a.data[1] == b.data[0] ? 2 : 1;
    return !a.size || bw_str_equal(bw_str_from(a, skipped), bw_str_from(b, skipped));
}

// A slip of one letter, or another ending.
static bool is_misspelling(BwStr a, BwStr b) {
    const size_t shorter = BW_MIN(a.size, b.size);
    const size_t longer = BW_MAX(a.size, b.size);
    size_t common = 0;
    while (common < shorter && a.data[common] == b.data[common])
        common++;
    if (shorter < 3 || bw_is_digit(a.data[shorter - 1]) || bw_is_digit(b.data[shorter - 1]))
        return false;
    return (common > 5 && common + 2 >= shorter && longer <= shorter + 4) ||
           (longer > 3 && longer <= shorter + 1 &&
            (shorter > 5 || (common && (shorter > 4 || longer > shorter))) &&
            is_one_slip(bw_str_from(a, common), bw_str_from(b, common)));
}

static size_t pair_words(Words *a, Words *b) {
    size_t shared = 0;
    for (size_t i = 0; i < a->count; i++) {
        for (size_t j = 0; j < b->count && !a->shared[i]; j++) {
            if (b->shared[j] ||
                (!bw_str_equal(a->word[i], b->word[j]) && !is_misspelling(a->word[i], b->word[j])))
                continue;
            a->shared[i] = b->shared[j] = true;
            shared++;
        }
    }
    return shared;
}

// A word that makes another work of a title: "Part II", "Erratum".
static bool has_own_mark(const Words *words, bool numbers_count) {
    for (size_t i = 0; i < words->count; i++) {
        char word[16] = {0};
        if (words->shared[i] || words->word[i].size >= sizeof word)
            continue;
        memcpy(word, words->word[i].data, words->word[i].size);
        if ((numbers_count && bw_str_is_digits(words->word[i])) ||
            bw_is_listed(word, "i ii iii iv v vi part not erratum errata corrigendum correction "
                               "corrections comment comments reply response rejoinder retraction "
                               "addendum revisited supplement supplementary"))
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

typedef enum { TITLES_DIFFER, TITLES_NEAR, TITLES_NESTED, TITLES_CLOSE, TITLES_EQUAL } TitleMatch;

static TitleMatch compare_titles(const BwProfile *a, const BwProfile *b) {
    const BwStr first = bw_str(a->title);
    const BwStr second = bw_str(b->title);
    if (!first.size || !second.size)
        return TITLES_DIFFER;
    if (equal_without_spaces(first, second))
        return TITLES_EQUAL;
    Words ours;
    Words theirs;
    split_title(first, &ours);
    split_title(second, &theirs);
    const size_t shared = pair_words(&ours, &theirs);
    const size_t fewer = BW_MIN(ours.count, theirs.count);
    const size_t more = BW_MAX(ours.count, theirs.count);
    const bool lacks_subtitle = equal_without_spaces((BwStr){first.data, a->main_size}, second) ||
                                equal_without_spaces(first, (BwStr){second.data, b->main_size});
    if (has_own_mark(&ours, !lacks_subtitle) || has_own_mark(&theirs, !lacks_subtitle))
        return TITLES_DIFFER;
    if (lacks_subtitle || (shared && shared == more))
        return TITLES_CLOSE;
    // Words that only one title has leave it the same work more often than words that replace
    // others.
    const bool same_main =
        a->main_size > 4 &&
        equal_without_spaces((BwStr){first.data, a->main_size}, (BwStr){second.data, b->main_size});
    if ((shared >= 2 && shared == fewer) || (shared >= 5 && shared + 1 == fewer && more > fewer) ||
        (same_main && shared * 2 >= fewer))
        return TITLES_NESTED;
    return shared >= 3 && shared * 3 >= fewer * 2 ? TITLES_NEAR : TITLES_DIFFER;
}

bool bw_titles_plainly_differ(const BwProfile *a, const BwProfile *b) {
    if (!*a->title || !*b->title || compare_titles(a, b) != TITLES_DIFFER)
        return false;
    Words ours;
    Words theirs;
    split_title(bw_str(a->title), &ours);
    split_title(bw_str(b->title), &theirs);
    const size_t shared = pair_words(&ours, &theirs);
    const bool pages_differ =
        a->first_page && b->first_page && !bw_same(a->first_page, b->first_page);
    return pages_differ || shared * 3 < BW_MIN(ours.count, theirs.count) * 2 ||
           (has_own_mark(&ours, true) && has_own_mark(&theirs, true));
}

static size_t shared_authors(const BwProfile *a, const BwProfile *b) {
    size_t shared = 0;
    for (size_t i = 0, j = 0; i < a->surnames.count && j < b->surnames.count;) {
        const int order = BW_ORDER(a->surnames.at[i], b->surnames.at[j]);
        shared += !order;
        i += order <= 0;
        j += order >= 0;
    }
    return shared;
}

// Titles that a journal prints again and again.
static bool recurs(const BwProfile *profile) {
    static const char *const WORDS =
        "editorial editorials editor editors s guest preface foreword introduction note notes "
        "message letter from the to of and chair chairs welcome book review reviews column front "
        "back matter cover index author contents table erratum errata correction reply news "
        "announcements acknowledgments acknowledgements special issue section in this keynote "
        "abstract abstracts obituary conclusion conclusions discussion references";
    BwStr title = bw_str(profile->title);
    for (BwStr part; bw_str_split(&title, " ", &part);) {
        char word[20] = {0};
        if (part.size >= sizeof word || !bw_is_listed(memcpy(word, part.data, part.size), WORDS))
            return false;
    }
    return true;
}

static bool conflict(const char *a, const char *b) {
    return a && b && strcmp(a, b) != 0;
}

static bool on_same_pages(const BwProfile *a, const BwProfile *b) {
    return a->first_page && bw_same(a->first_page, b->first_page) && !bw_same(a->first_page, "1");
}

static const char *kind_objection(const BwProfile *a, const BwProfile *b) {
    if (a->is_preprint != b->is_preprint && (a->is_preprint ? b : a)->venue)
        return "one is a preprint";
    if ((a->crossref && bw_same(a->crossref, b->key)) ||
        (b->crossref && bw_same(b->crossref, a->key)))
        return "one is the other's crossref";
    const bool both_papers = (a->shape == BW_IN_JOURNAL || a->shape == BW_IN_BOOK) &&
                             (b->shape == BW_IN_JOURNAL || b->shape == BW_IN_BOOK);
    const bool is_vague = bw_same(a->type, "document") || bw_same(b->type, "document") ||
                          (a->is_preprint && b->is_preprint);
    return both_papers || is_vague || bw_same(a->type, b->type)
               ? NULL
               : "they are different kinds of work";
}

const char *bw_objection(const BwProfile *a, const BwProfile *b) {
    const char *kind = kind_objection(a, b);
    if (kind)
        return kind;
    // Online and print may be a year apart.
    const int years = a->year && b->year ? abs(a->year - b->year) : 0;
    if (years > 1 || (years && !on_same_pages(a, b)))
        return "the years differ";
    if (a->is_preprint && b->is_preprint)
        return NULL;
    if (a->venue && b->venue && !on_same_pages(a, b) && !bw_venues_agree(a->venue, b->venue))
        return "the venues differ";
    if (conflict(a->first_page, b->first_page) && !bw_same(a->first_page, "1") &&
        !bw_same(b->first_page, "1"))
        return "the pages differ";
    return conflict(a->volume, b->volume) ||
                   (conflict(a->number, b->number) && !on_same_pages(a, b))
               ? "the volumes, issues or editions differ"
               : NULL;
}

BwLikeness bw_likeness(const BwProfile *a, const BwProfile *b) {
    const size_t shared = shared_authors(a, b);
    const size_t fewer = BW_MIN(a->surnames.count, b->surnames.count);
    const size_t more =
        a->is_truncated || b->is_truncated ? fewer : BW_MAX(a->surnames.count, b->surnames.count);
    const TitleMatch title =
        fewer && !shared && !bw_same(a->title, b->title) ? TITLES_DIFFER : compare_titles(a, b);
    if (title == TITLES_DIFFER || recurs(a) || recurs(b))
        return (BwLikeness){0};
    const bool same_authors = shared && shared == more;
    const bool most_authors = shared && shared * 2 >= fewer && (shared > 1 || fewer <= 2);
    const bool is_long = strlen(a->title) > 24 && strlen(b->title) > 24;
    const bool placed_alike = a->year && b->year && a->venue && b->venue;
    const bool suffices =
        title == TITLES_EQUAL ? same_authors || (most_authors && (is_long || placed_alike)) ||
                                    (is_long && placed_alike && (shared || !fewer))
        : title == TITLES_CLOSE
            ? same_authors ? a->year && b->year : most_authors && placed_alike
            : most_authors && placed_alike && (title == TITLES_NESTED || on_same_pages(a, b));
    BwLikeness likeness = {.is_near = most_authors || suffices, .objection = bw_objection(a, b)};
    likeness.is_version = a->is_preprint != b->is_preprint && title >= TITLES_CLOSE &&
                          most_authors && (!a->year || !b->year || abs(a->year - b->year) <= 4);
    if (!likeness.objection && !suffices)
        likeness.objection =
            title == TITLES_EQUAL ? "the authors differ" : "the titles differ a little";
    likeness.is_weak = title < TITLES_CLOSE || !same_authors;
    if (!likeness.objection)
        likeness.score = title * 16 +
                         (same_authors   ? 8
                          : most_authors ? 4
                                         : 0) +
                         (placed_alike ? 2 : 0) + on_same_pages(a, b);
    return likeness;
}
