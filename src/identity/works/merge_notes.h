// What a user adds to a record (notes, files, groups, accession numbers, custom fields) is no
// conflict: a merged work has that of every copy, once.
#ifndef BW_IDENTITY_WORKS_MERGE_NOTES_H
#define BW_IDENTITY_WORKS_MERGE_NOTES_H

#include "record/record.h"

// Whether an extra is the user's, rather than a bibliographic value, of which one copy's wins.
bool bw_extra_is_users(const char *name);
// Gives `merged` the notes and the user's extras of all the records, whatever their order.
void bw_merge_notes(BwArena *arena, BwRecord *merged, const BwRecord *records, size_t count);
// After that, gives each format among the records what only the others have a field for.
void bw_share_notes(BwArena *arena, BwRecord *merged, const BwRecord *records, size_t count);

// The items in the value of a user's extra, and what is written between two. A CSL value must have
// been taken out of its JSON.
BwTexts bw_split_extra(BwArena *arena, const char *name, const char *value);
const char *bw_extra_joint(const char *name);

#endif
