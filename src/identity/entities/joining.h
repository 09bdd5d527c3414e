// What the rules for full names and those for initials share.
#ifndef BW_IDENTITY_ENTITIES_JOINING_H
#define BW_IDENTITY_ENTITIES_JOINING_H

#include "identity/entities/namesakes.h"

// Up to this level, these may join without a witness: equal initials, initials and the one name
// that they fit, and a name's papers at one venue.
enum { BW_LEVEL_WITHOUT_WITNESS = 4 };
enum { BW_MOST_FORMS = 64 }; // that one spelling is compared with

BwClaims bw_member_claims(const BwNamesakes *block, const BwMember *member);
bool bw_join_if_fit(BwNamesakes *block, const BwMember *a, const BwMember *b, const char *why);
// Joins those of a spelling's members that `takes` accepts.
void bw_join_form(BwNamesakes *block, const BwForm *form,
                  bool (*takes)(BwNamesakes *, const BwMember *), const char *why);
unsigned bw_points_needed(const BwForm *form, BwNameFit fit);
const char *bw_candidate_reason(const BwCandidate *candidate);
bool bw_are_contemporaries(const BwPerson *a, const BwPerson *b);
// For evidence that is too weak to outweigh other affiliations or another lifetime.
void bw_join_unless_unlike(BwNamesakes *block, const BwMember *a, const BwMember *b,
                           const char *why);
// Where one person has most papers under a name, a stray one is likelier theirs than an
// unknown namesake's. That is so in anyone's own bibliography.
void bw_join_main_bearer(BwNamesakes *block, const BwForm *form);

// The first step of a block.
void bw_join_full_names(BwNamesakes *block);

#endif
