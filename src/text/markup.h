// JATS, HTML, MathML and CSL tags to rich text. A `<` that opens no known tag is text.
// The results are NULL when empty.
#ifndef BW_TEXT_MARKUP_H
#define BW_TEXT_MARKUP_H

#include "base/str.h"

const char *bw_from_markup(BwArena *arena, BwStr markup);     // also decodes entities
const char *bw_from_csl_markup(BwArena *arena, BwStr markup); // CSL has no entities
uint32_t bw_entity(BwStr name); // the character of an HTML entity, or 0

#endif
