// Reads one JSON value, whose extent is known, in the format that claims it.
#ifndef BW_FORMATS_JSON_VALUE_H
#define BW_FORMATS_JSON_VALUE_H

#include "formats/common/format.h"

// The values of one list or line. Those of no known format get one message together.
typedef struct BwJsonValues BwJsonValues;

BwJsonValues *bw_json_values_begin(BwReading *reading, const BwFormat *only); // it may be NULL
void bw_json_values_end(BwJsonValues *values); // gives that message, and frees them

const BwFormat *bw_json_format_of(const BwFormat *only, const json_t *object);
// As bw_json_parse, but it mends half a surrogate pair in `text`.
json_t *bw_json_parse_mended(BwStr text, json_error_t *error);

// The reading must have caught up.
void bw_json_read_value(BwJsonValues *values, const json_t *object, BwPlace place);
// Consumes the object at the window's start, which is parsed and read later. False, with nothing
// done, if it is to be read at once.
bool bw_json_defer_value(BwJsonValues *values, size_t size);

// `passed` is the text from the record's start to its fault.
void bw_json_report_skipped(BwReading *reading, BwPlace place, BwStr passed, const char *cause);
void bw_json_report_error(BwReading *reading, BwPlace place, BwStr text, const json_error_t *error);

#endif
