#include "xsd/datetime.h"

#include <time.h>

enum { MOST_YEAR_DIGITS = 9, MOST_ZONE = 14 * 60 };

static bool take(BwStr *text, char c) {
    const bool found = text->size && text->data[0] == c;
    if (found)
        *text = bw_str_from(*text, 1);
    return found;
}

static bool take_part(BwStr *text, char before, int most, uint8_t *part) {
    if (!take(text, before) || text->size < 2 || !bw_is_digit(text->data[0]) ||
        !bw_is_digit(text->data[1]))
        return false;
    *part = (uint8_t)((text->data[0] - '0') * 10 + text->data[1] - '0');
    *text = bw_str_from(*text, 2);
    return *part <= most;
}

static bool take_year(BwStr *text, int32_t *year) {
    const bool negative = take(text, '-');
    size_t size = 0;
    for (; size < BW_MIN(text->size, MOST_YEAR_DIGITS) && bw_is_digit(text->data[size]); size++)
        *year = *year * 10 + (text->data[size] - '0');
    *year *= negative ? -1 : 1;
    const bool is_year = size == 4 || (size > 4 && text->data[0] != '0');
    *text = bw_str_from(*text, size);
    return is_year;
}

static int days_in_month(const BwDateTime *datetime) {
    static const uint8_t DAYS[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    const bool leap =
        datetime->year % 4 == 0 && (datetime->year % 100 || datetime->year % 400 == 0);
    return datetime->month == 2 && leap ? 29 : DAYS[datetime->month - 1];
}

static bool take_fraction(BwStr *text, int64_t *attoseconds) {
    if (!take(text, '.'))
        return true;
    size_t size = 0;
    for (int64_t unit = INT64_C(100000000000000000);
         size < text->size && bw_is_digit(text->data[size]); unit /= 10)
        *attoseconds += unit * (text->data[size++] - '0');
    *text = bw_str_from(*text, size);
    return size > 0;
}

static void start_next_day(BwDateTime *datetime) {
    datetime->hour = 0;
    datetime->day++;
    if (datetime->day <= days_in_month(datetime))
        return;
    datetime->day = 1;
    if (datetime->month == 12)
        datetime->year++;
    datetime->month = (uint8_t)(datetime->month % 12 + 1);
}

static bool take_time(BwStr *text, BwDateTime *datetime) {
    if (!take_part(text, 'T', 24, &datetime->hour) ||
        !take_part(text, ':', 59, &datetime->minute) ||
        !take_part(text, ':', 59, &datetime->second) ||
        !take_fraction(text, &datetime->attoseconds))
        return false;
    if (datetime->hour < 24)
        return true;
    start_next_day(datetime);
    return !datetime->minute && !datetime->second && !datetime->attoseconds;
}

static bool read_zone(BwStr text, BwDateTime *datetime) {
    datetime->has_zone = text.size > 0;
    if (!text.size || bw_str_is(text, "Z"))
        return true;
    const bool west = text.data[0] == '-';
    uint8_t hours = 0;
    uint8_t minutes = 0;
    if (!take_part(&text, west ? '-' : '+', 14, &hours) || !take_part(&text, ':', 59, &minutes))
        return false;
    datetime->zone = (int16_t)((hours * 60 + minutes) * (west ? -1 : 1));
    return !text.size && abs(datetime->zone) <= MOST_ZONE;
}

bool bw_datetime_parse(BwStr text, BwDateTimePrecision precision, BwDateTime *datetime) {
    *datetime = (BwDateTime){.month = 1, .day = 1};
    return take_year(&text, &datetime->year) &&
           (precision < BW_TO_MONTH ||
            (take_part(&text, '-', 12, &datetime->month) && datetime->month)) &&
           (precision < BW_TO_DAY ||
            (take_part(&text, '-', days_in_month(datetime), &datetime->day) && datetime->day)) &&
           (precision < BW_TO_SECOND || take_time(&text, datetime)) && read_zone(text, datetime);
}

int64_t bw_datetime_seconds(const BwDateTime *datetime) {
    // Years start in March here, so that a leap day comes last, and in cycles of 400.
    const int64_t year = datetime->month <= 2 ? datetime->year - 1 : datetime->year;
    const int64_t cycle = (year >= 0 ? year : year - 399) / 400;
    const int64_t years = year - cycle * 400;
    const int64_t days = cycle * 146097 + years * 365 + years / 4 - years / 100 +
                         (153 * ((datetime->month + 9) % 12) + 2) / 5 + datetime->day;
    return ((days * 24 + datetime->hour) * 60 + datetime->minute - datetime->zone) * 60 +
           datetime->second;
}

int bw_datetime_compare(const BwDateTime *a, const BwDateTime *b) {
    const int64_t gap = bw_datetime_seconds(a) - bw_datetime_seconds(b);
    return gap ? BW_ORDER(gap, 0) : BW_ORDER(a->attoseconds, b->attoseconds);
}

void bw_datetime_put_now(BwBuffer *out) {
    struct timespec now;
    struct tm parts;
    clock_gettime(CLOCK_REALTIME, &now);
    gmtime_r(&now.tv_sec, &parts);
    bw_put_format(out, "%04d-%02d-%02dT%02d:%02d:%02d.%03ldZ", parts.tm_year + 1900,
                  parts.tm_mon + 1, parts.tm_mday, parts.tm_hour, parts.tm_min, parts.tm_sec,
                  now.tv_nsec / 1000000);
}
