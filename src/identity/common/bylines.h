// How far two records name the same authors.
#ifndef BW_IDENTITY_COMMON_BYLINES_H
#define BW_IDENTITY_COMMON_BYLINES_H

#include "record/record.h"

typedef struct {
    uint64_t hash; // of the surname's last word, or of a group's words
    const char *surname;
    const char *given;
    bool is_group;
} BwAuthor;

// The authors, or failing those the editors. It borrows the record's texts.
typedef struct {
    BW_VEC(BwAuthor) authors; // in the order of their hashes, each of which is there once
    bool is_truncated;
    bool has_person; // and not only groups
} BwByline;

// From the least alike.
typedef enum {
    BW_BYLINES_DIFFER,
    BW_BYLINES_UNKNOWN, // one names nobody, or only a group where the other names people
    BW_BYLINES_TOUCH,
    BW_BYLINES_OVERLAP, // in at least half of the shorter one
    BW_BYLINES_EQUAL,
    BW_BYLINE_MATCH_COUNT
} BwBylineMatch;

BwByline bw_byline_of(BwArena *arena, const BwRecord *record);
BwBylineMatch bw_compare_bylines(const BwByline *a, const BwByline *b);

#endif
