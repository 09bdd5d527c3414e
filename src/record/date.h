// Dates at the precision that their source has.
#ifndef BW_RECORD_DATE_H
#define BW_RECORD_DATE_H

#include "base/str.h"

typedef struct {
    bool known;
    int year;
    int month; // 0 if unknown
    int day;   // 0 if unknown
} BwDate;

// Drops a month or day that does not exist.
BwDate bw_date_make(long year, long month, long day);
// Reads ISO 8601 and its relatives (2004/06//), and spellings with a month's name. Where day and
// month could be either way round, it gives the year alone. `*exact` says that nothing was left
// over.
BwDate bw_date_parse(const char *text, bool *exact);
// The form that records hold: 2019, 2019-04 or 2019-04-09. NULL if unknown.
const char *bw_date_text(BwArena *arena, BwDate date);
const char *bw_date_normalize(BwArena *arena, const char *text);
const char *bw_date_year(BwArena *arena, const char *date);

int bw_month_parse(BwStr text); // of its first word; 0 if that is no month
const char *bw_month_name(int month);

#endif
