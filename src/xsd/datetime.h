// XSD's dates and times.
#ifndef BW_XSD_DATETIME_H
#define BW_XSD_DATETIME_H

#include "xsd/number.h"

typedef enum { BW_TO_YEAR, BW_TO_MONTH, BW_TO_DAY, BW_TO_SECOND } BwDateTimePrecision;

// Parts that the text lacks are those of its first instant. 24:00:00 is 00:00:00 of the next day.
typedef struct {
    int32_t year;
    uint8_t month;
    uint8_t day;
    uint8_t hour;
    uint8_t minute;
    uint8_t second;
    bool has_zone;
    int16_t zone; // minutes east of UTC
    int64_t attoseconds;
} BwDateTime;

bool bw_datetime_parse(BwStr text, BwDateTimePrecision precision, BwDateTime *datetime);
int64_t bw_datetime_seconds(const BwDateTime *datetime); // since a fixed day; no zone counts as UTC
int bw_datetime_compare(const BwDateTime *a, const BwDateTime *b);
void bw_datetime_put_now(BwBuffer *out);

#endif
