// What dblp's XML and its search replies spell alike. Every text here may be NULL.
#ifndef BW_FORMATS_DBLP_COMMON_H
#define BW_FORMATS_DBLP_COMMON_H

#include "formats/common/format.h"

void bw_dblp_set_key(BwArena *arena, BwRecord *record, const char *key);
BwName bw_dblp_name(BwArena *arena, BwRole role, const char *text, const char *pid);
void bw_dblp_add_edition(BwArena *arena, BwRecord *record, const char *link); // an `ee`

#endif
