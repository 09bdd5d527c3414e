// Names and dates in the shape that CSL-JSON and Crossref share.
#ifndef BW_FORMATS_COMMON_CITEPROC_H
#define BW_FORMATS_COMMON_CITEPROC_H

#include "formats/common/json_values.h"

BwName bw_citeproc_name(BwArena *arena, const json_t *object, BwRole role, bool has_entities);
// The first (0) or last (1) date of a date object, or NULL.
const char *bw_citeproc_date(BwArena *arena, const json_t *date, size_t index);
void bw_citeproc_read_issued(BwArena *arena, const json_t *date, BwRecord *record);
void bw_citeproc_put_date(BwJsonWriter *json, const char *key, const char *date, const char *end);

#endif
