// Indented JSON, written straight into a buffer. `key` is NULL inside an array.
#ifndef BW_FORMATS_COMMON_JSON_WRITE_H
#define BW_FORMATS_COMMON_JSON_WRITE_H

#include "base/str.h"

typedef struct {
    BwBuffer *out;
    size_t depth;
    bool has_items;
} BwJsonWriter;

void bw_json_open(BwJsonWriter *json, const char *key, char bracket);
void bw_json_close(BwJsonWriter *json, char bracket);
BwBuffer *bw_json_raw(BwJsonWriter *json, const char *key); // the caller appends the value
// These write nothing for NULL or an empty list.
void bw_json_put(BwJsonWriter *json, const char *key, const char *text);
void bw_json_put_list(BwJsonWriter *json, const char *key, const BwTexts *texts);
void bw_json_put_as_list(BwJsonWriter *json, const char *key, const char *text);

#endif
