// The words by which the names of venues are compared, abbreviated or not.
#ifndef BW_IDENTITY_ENTITIES_JOURNAL_NAME_H
#define BW_IDENTITY_ENTITIES_JOURNAL_NAME_H

#include "base/table.h"

typedef struct {
    BwTexts words; // folded, without articles, prepositions and "and"
    bool may_be_abbreviated;
} BwVenueWords;

bool bw_is_stop_word(const char *folded);
// Whether word for word they are equal, or one is short for the other.
bool bw_venue_words_fit(const BwVenueWords *a, const BwVenueWords *b);
uint64_t bw_venue_words_hash(const BwVenueWords *name);
uint64_t bw_venue_words_block(const BwVenueWords *name); // names that fit have one block

typedef struct {
    BwVenueWords name;
    uint64_t prepositions; // a hash, or 0 without any
    uint64_t place;        // likewise, of the "(London)" that tells it from its namesakes
} BwJournalName;

BwJournalName bw_journal_name(BwArena *arena, const char *name);
bool bw_journal_names_fit(const BwJournalName *a, const BwJournalName *b);
// Where Embase's ". Conference: 94th Annual Meeting" starts, or NULL.
const char *bw_meeting_tail(const char *name);

#endif
