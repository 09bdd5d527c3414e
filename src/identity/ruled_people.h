// The rules' words of the form "NAME"@PAPER, which name one place in a byline.
#ifndef BW_IDENTITY_RULED_PEOPLE_H
#define BW_IDENTITY_RULED_PEOPLE_H

#include "identity/common/model.h"

// Sets the weave's `ruled_bylines`, once it has its works.
void bw_find_ruled_bylines(BwWeave *weave, BwSourceRecords records, BwRules *rules);
// Gives `mention`, or a copy of it that has the words which name it as BW_ENTITY_RULED.
const BwEntity *bw_ruled_mention(const BwWeave *weave, const BwWork *work, BwArena *arena,
                                 const BwEntity *mention);

#endif
