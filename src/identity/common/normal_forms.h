// The forms in which a record's numbers, pages and addresses are compared. They are never written.
// Every function takes NULL, and gives NULL or 0 for a text that tells nothing.
#ifndef BW_IDENTITY_COMMON_NORMAL_FORMS_H
#define BW_IDENTITY_COMMON_NORMAL_FORMS_H

#include "base/str.h"

// Whether `word` is one of `words`, which are parted by single spaces.
bool bw_word_is_listed(BwStr word, const char *words);
// The value of a folded word such as "02", "2nd", "second" or "ii".
uint32_t bw_word_value(BwStr word);

// A volume, an issue, a chapter or an edition: "Vol. 66A (Suppl. 2)", "3-4 March", "Second".
typedef struct {
    uint32_t first;
    uint32_t last;       // of a double issue; else the first
    uint32_t supplement; // its number
    char letter;
    const char *text; // folded, if it has no number
} BwNumbering;

BwNumbering bw_numbering_of(BwArena *arena, const char *text);
bool bw_numberings_agree(const BwNumbering *a, const BwNumbering *b);
bool bw_numberings_differ(const BwNumbering *a, const BwNumbering *b); // false if one is unknown

// The first range of a list of pages, or an article number.
typedef struct {
    uint32_t first;
    uint32_t last; // 0 unless it is a range
    char letter;   // as in "S12" and "e101"
    bool is_roman;
} BwPageRange;

BwPageRange bw_pages_of(const char *text);
uint32_t bw_article_in_pages(const char *text); // the 12 of "12:1-12:25"

const char *bw_normal_code(BwArena *arena,
                           const char *text); // a report's number, from its digits on
const char *bw_normal_version(BwArena *arena, const char *text);
const char *bw_version_in_note(BwArena *arena, const char *note);
const char *bw_normal_address(BwArena *arena, const char *text); // of the first link in the text
const char *bw_normal_venue(BwArena *arena, const char *name); // folded, without a database's tail

#endif
