// How two titles stand to each other.
#ifndef BW_IDENTITY_COMMON_TITLES_H
#define BW_IDENTITY_COMMON_TITLES_H

#include "identity/common/title_form.h"

// From the least alike.
typedef enum {
    BW_TITLES_DIFFER,
    BW_TITLES_NUMBERED,   // "Part I" and "Part II"
    BW_TITLES_MARKED,     // a title and its "Erratum"
    BW_TITLES_SIBLINGS,   // unlike subtitles under one main title
    BW_TITLES_REORDERED,  // the same words in another order
    BW_TITLES_TRANSLATED, // in two languages; only bw_likeness finds this
    BW_TITLES_NEAR,       // some words stand in the place of others
    BW_TITLES_LABELLED,   // only one has a number, a letter, a sign or "protocol"
    BW_TITLES_NESTED,     // one has all the words of the other, and more
    BW_TITLES_FOOTNOTED,  // one ends in the mark of a footnote
    BW_TITLES_SHORTENED,  // one lacks the subtitle
    BW_TITLES_RESPELLED,
    BW_TITLES_EQUAL,
    BW_TITLE_MATCH_COUNT
} BwTitleMatch;

BwTitleMatch bw_compare_titles(const BwTitle *a, const BwTitle *b);
// Whether two thirds of the shorter one's words are in the other.
bool bw_titles_overlap(const BwTitle *a, const BwTitle *b);
bool bw_titles_in_two_languages(const BwTitle *a, const BwTitle *b);

typedef enum {
    BW_RECURS_NEVER,
    BW_RECURS_BY_YEAR,  // "Guest editorial", which one author writes once for a journal
    BW_RECURS_BY_ISSUE, // "Editorial"
    BW_RECURS_ANYWHERE  // "Book review", which one issue may have several of
} BwRecurrence;

BwRecurrence bw_title_recurrence(const BwTitle *title);

#endif
