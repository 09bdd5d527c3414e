#include "identity/common/bylines.h"

#include "identity/common/normal_forms.h"
#include "identity/common/spelling.h"
#include "text/unicode.h"

#include <stdio.h>

enum { MOST_COMPARED_LOOSELY = 12, LEAST_GROUP_SIZE = 12, LONGEST_GROUP = 200 };

// "Müller" and "Mueller" get one hash. This overwrites `folded`.
static uint64_t surname_hash(char *folded) {
    char *word = strrchr(folded, ' ') ? strrchr(folded, ' ') + 1 : folded;
    size_t size = 0;
    for (const char *at = word; *at; at++) {
        if (*at != 'e' || !size || !bw_is_one_of(word[size - 1], "aou"))
            word[size++] = *at;
    }
    return bw_hash((BwStr){word, size}, 0);
}

// Databases also part a group's name as they would a person's.
static bool is_group(const BwName *name) {
    const char *given = name->part[BW_GIVEN];
    const char *surname = bw_name_surname(name);
    if (!given)
        return strchr(surname, ' ') && bw_looks_like_group(surname);
    const char *space = strchr(given, ' ');
    if (!space || strlen(space) < 3 || strlen(given) < LEAST_GROUP_SIZE)
        return bw_same(surname, "Group") || bw_same(surname, "Consortium");
    char whole[LONGEST_GROUP];
    snprintf(whole, sizeof whole, "%s %s", given, surname);
    return bw_looks_like_group(whole) || strstr(whole, " Study");
}

// The same for any order of the words.
static uint64_t group_hash(BwStr folded) {
    uint64_t hash = 0;
    for (BwStr word; bw_str_split(&folded, " ", &word);) {
        if (word.size > 3 || !bw_word_is_listed(word, "the of and for on"))
            hash += bw_hash(word, 0);
    }
    return hash;
}

static int compare_authors(const void *left, const void *right) {
    const BwAuthor *a = left;
    const BwAuthor *b = right;
    if (a->hash != b->hash)
        return BW_ORDER(a->hash, b->hash);
    const int order = bw_compare(a->surname, b->surname);
    return order ? order : bw_compare(a->given, b->given);
}

// Namesakes in one byline become one author without a given name.
static void sort_authors(BwByline *byline) {
    BW_SORT(byline->authors, compare_authors);
    size_t kept = 0;
    BW_EACH (author, byline->authors) {
        if (kept && byline->authors.at[kept - 1].hash == author->hash)
            byline->authors.at[kept - 1].given = NULL;
        else
            byline->authors.at[kept++] = *author;
    }
    byline->authors.count = kept;
}

BwByline bw_byline_of(BwArena *arena, const BwRecord *record) {
    BwByline byline = {0};
    const BwName *first = bw_record_first_creator(record);
    if (!first)
        return byline;
    const BwNames names = bw_record_names(record, first->role);
    byline.authors.at = bw_arena_alloc(arena, names.count, sizeof(BwAuthor));
    BwBuffer folded = {0};
    BW_EACH (name, names) {
        BwAuthor author = {.surname = bw_name_surname(name), .given = name->part[BW_GIVEN]};
        folded.size = 0;
        bw_put_folded(&folded, author.surname);
        byline.is_truncated = byline.is_truncated || bw_name_is_others(name);
        if (!folded.size || bw_name_is_others(name) ||
            bw_str_is(bw_buffer_str(&folded), "anonymous"))
            continue;
        if (is_group(name)) {
            bw_put_char(&folded, ' ');
            bw_put_folded(&folded, author.given);
            author.hash = group_hash(bw_str_trim(bw_buffer_str(&folded)));
            author.is_group = true;
        } else {
            author.hash = surname_hash(bw_buffer_text(&folded));
            byline.has_person = true;
        }
        byline.authors.at[byline.authors.count++] = author;
    }
    free(folded.data);
    sort_authors(&byline);
    return byline;
}

// A bit for each letter that may be an initial: "JB" has two.
static uint32_t initials_of(BwArena *arena, const char *given) {
    if (!given || bw_is_name_suffix(given))
        return 0;
    uint32_t initials = 0;
    BwStr rest = bw_str(bw_fold(arena, given));
    for (BwStr word; bw_str_split(&rest, " ", &word) && word.size;) {
        if (bw_is_lower(*word.data))
            initials |= 1U << (*word.data - 'a');
    }
    for (const char *at = given; *at; at++) {
        if (bw_is_upper(*at))
            initials |= 1U << (*at - 'A');
    }
    return initials;
}

static bool are_namesakes(BwArena *arena, const BwAuthor *a, const BwAuthor *b) {
    if (a->is_group)
        return false;
    const uint32_t ours = initials_of(arena, a->given);
    const uint32_t theirs = initials_of(arena, b->given);
    return ours && theirs && !(ours & theirs);
}

// One surname alone does not count if the given names deny it.
static size_t count_shared(BwArena *arena, const BwByline *a, const BwByline *b) {
    size_t shared = 0;
    const BwAuthor *ours = NULL;
    const BwAuthor *theirs = NULL;
    for (size_t i = 0, j = 0; i < a->authors.count && j < b->authors.count;) {
        const int order = BW_ORDER(a->authors.at[i].hash, b->authors.at[j].hash);
        if (!order) {
            shared++;
            ours = &a->authors.at[i];
            theirs = &b->authors.at[j];
        }
        i += order <= 0;
        j += order >= 0;
    }
    return shared == 1 && are_namesakes(arena, ours, theirs) ? 0 : shared;
}

static bool share_word(BwStr a, BwStr b) {
    for (BwStr ours; bw_str_split(&a, " ", &ours);) {
        if (ours.size < 2 || bw_word_is_listed(ours, "de da di la le van von der den del al el jr"))
            continue;
        BwStr rest = b;
        for (BwStr theirs; bw_str_split(&rest, " ", &theirs);) {
            if (bw_str_equal(ours, theirs) ||
                (BW_MAX(ours.size, theirs.size) > 4 && bw_is_misspelling(ours, theirs)))
                return true;
        }
    }
    return false;
}

static const char *whole_name(BwArena *arena, const BwAuthor *author) {
    return bw_fold(arena,
                   bw_arena_format(arena, "%s %s", author->surname, bw_either(author->given, "")));
}

// Whether `whole` has every word of `part`, of which there are at least three.
static bool extends_group(BwArena *arena, const BwAuthor *whole, const BwAuthor *part) {
    const char *words = whole_name(arena, whole);
    BwStr rest = bw_str(whole_name(arena, part));
    size_t count = 0;
    for (BwStr word; bw_str_split(&rest, " ", &word); count++) {
        if (!bw_word_is_listed(word, words))
            return false;
    }
    return count >= 3;
}

// Counts those of `a` whose surname `b` has misspelt, in part, or as a given name.
static size_t count_loosely(BwArena *arena, const BwByline *a, const BwByline *b) {
    const size_t their_count = BW_MIN(b->authors.count, (size_t)MOST_COMPARED_LOOSELY);
    BwStr surnames[MOST_COMPARED_LOOSELY];
    BwStr givens[MOST_COMPARED_LOOSELY];
    for (size_t j = 0; j < their_count; j++) {
        const BwAuthor *author = &b->authors.at[j];
        surnames[j] = bw_str(author->is_group ? NULL : bw_fold(arena, author->surname));
        givens[j] = bw_str(author->is_group ? NULL : bw_fold(arena, author->given));
    }
    size_t count = 0;
    for (size_t i = 0; i < BW_MIN(a->authors.count, (size_t)MOST_COMPARED_LOOSELY); i++) {
        const BwAuthor *author = &a->authors.at[i];
        const BwStr surname = bw_str(bw_fold(arena, author->surname));
        bool is_found = false;
        for (size_t j = 0; j < their_count && !is_found && !author->is_group; j++)
            is_found = share_word(surname, givens[j]) ||
                       (share_word(surname, surnames[j]) &&
                        !are_namesakes(arena, author, &b->authors.at[j]));
        count += is_found;
    }
    return count;
}

static BwBylineMatch compare_authors_of(BwArena *arena, const BwByline *a, const BwByline *b) {
    const size_t fewer = BW_MIN(a->authors.count, b->authors.count);
    const size_t more =
        a->is_truncated || b->is_truncated ? fewer : BW_MAX(a->authors.count, b->authors.count);
    const size_t shared = count_shared(arena, a, b);
    if (shared == more)
        return BW_BYLINES_EQUAL;
    if (shared * 2 >= fewer && (shared > 1 || fewer <= 2))
        return BW_BYLINES_OVERLAP;
    if (!a->has_person && !b->has_person &&
        (extends_group(arena, a->authors.at, b->authors.at) ||
         extends_group(arena, b->authors.at, a->authors.at)))
        return BW_BYLINES_OVERLAP;
    const size_t ours = count_loosely(arena, a, b);
    const size_t theirs = count_loosely(arena, b, a);
    const size_t loose = BW_MIN(ours, theirs);
    // One of two surnames may have been taken for a given name.
    const bool is_one_author =
        more == 1 && (ours || theirs) && !are_namesakes(arena, a->authors.at, b->authors.at);
    if (loose == more || is_one_author || (loose > 1 && loose * 2 >= fewer))
        return BW_BYLINES_OVERLAP;
    if (shared || ours || theirs)
        return BW_BYLINES_TOUCH;
    return a->has_person == b->has_person ? BW_BYLINES_DIFFER : BW_BYLINES_UNKNOWN;
}

BwBylineMatch bw_compare_bylines(const BwByline *a, const BwByline *b) {
    if (!a->authors.count || !b->authors.count)
        return BW_BYLINES_UNKNOWN;
    BwArena arena = {0};
    const BwBylineMatch match = compare_authors_of(&arena, a, b);
    bw_arena_free(&arena);
    return match;
}
