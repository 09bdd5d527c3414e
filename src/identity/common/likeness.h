// How alike two records are, where no identifier decides.
#ifndef BW_IDENTITY_COMMON_LIKENESS_H
#define BW_IDENTITY_COMMON_LIKENESS_H

#include "record/record.h"

// What is compared of one record, folded.
typedef struct {
    const char *title;
    size_t main_size; // of the title before its subtitle
    BwKeys surnames;  // sorted hashes
    const char *venue;
    const char *first_page;
    const char *volume;
    const char *number;
    const char *key;
    const char *crossref;
    const char *type;
    BwShape shape;
    int year;
    bool is_truncated; // its list of authors
    bool is_preprint;
} BwProfile;

BwProfile bw_profile_of(BwArena *arena, const BwRecord *record);
const char *bw_record_arxiv(BwArena *arena, const BwRecord *record);
bool bw_record_is_preprint(BwArena *arena, const BwRecord *record);

typedef struct {
    unsigned score;        // 0 unless they are one work; higher is surer
    bool is_weak;          // the title or the authors agree only in part
    bool is_near;          // titles and authors are alike
    bool is_version;       // one is a preprint of the other
    const char *objection; // what speaks against their being one work, or NULL
} BwLikeness;

BwLikeness bw_likeness(const BwProfile *a, const BwProfile *b);
const char *bw_objection(const BwProfile *a,
                         const BwProfile *b); // from year, venue, place and kind
bool bw_titles_plainly_differ(const BwProfile *a, const BwProfile *b);

// Whether two folded names can be one venue, either of them abbreviated.
bool bw_venues_agree(const char *a, const char *b);

#endif
