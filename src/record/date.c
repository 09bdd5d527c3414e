#include "record/date.h"

#include "text/unicode.h"

static const char *const MONTH_NAMES[] = {"January",   "February", "March",    "April",
                                          "May",       "June",     "July",     "August",
                                          "September", "October",  "November", "December"};

// German, French, Spanish, Italian, Portuguese and Dutch, folded.
static const char *const OTHER_MONTH_NAMES[] = {
    "januar janner janvier janv enero ene gennaio janeiro januari",
    "februar fevrier fevr fev febrero febbraio fevereiro februari",
    "marz maerz mrz mars marzo marco maart",
    "avril avr abril abr aprile",
    "mai mayo maggio maio mei",
    "juni juin junio giugno junho",
    "juli juillet juil julio luglio julho",
    "aout agosto ago augustus",
    "septembre septiembre settembre setembro",
    "oktober okt octobre octubre ottobre outubro",
    "novembre noviembre novembro",
    "dezember dez decembre diciembre dic dicembre dezembro"};

const char *bw_month_name(int month) {
    return month >= 1 && month <= 12 ? MONTH_NAMES[month - 1] : NULL;
}

static int month_of_word(const char *word) {
    for (int i = 0; i < 12 && strlen(word) >= 3; i++) {
        if (bw_str_starts_nocase(bw_str(MONTH_NAMES[i]), word) ||
            bw_is_listed(word, OTHER_MONTH_NAMES[i]))
            return i + 1;
    }
    return 0;
}

int bw_month_parse(BwStr text) {
    BwArena arena = {0};
    char *word = bw_fold(&arena, bw_arena_str(&arena, text));
    word[strcspn(word, " ")] = '\0';
    const long month =
        bw_str_is_digits(bw_str(word)) ? strtol(word, NULL, 10) : month_of_word(word);
    bw_arena_free(&arena);
    return month >= 1 && month <= 12 ? (int)month : 0;
}

BwDate bw_date_make(long year, long month, long day) {
    static const int DAYS[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    if (!year || year < -9999 || year > 9999)
        return (BwDate){0};
    if (month < 1 || month > 12)
        return (BwDate){true, (int)year, 0, 0};
    const bool leap = month == 2 && year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    return (BwDate){true, (int)year, (int)month,
                    day >= 1 && day <= DAYS[month - 1] + leap ? (int)day : 0};
}

typedef struct {
    long year;
    long month;
    long small[2]; // numbers of one or two digits
    size_t smalls;
    bool year_first;
    bool left_over;
} Pieces;

static void add_number(Pieces *pieces, BwStr digits) {
    const long number = digits.size <= 8 ? strtol(digits.data, NULL, 10) : 0;
    if (digits.size == 8 && !pieces->year)
        *pieces = (Pieces){number / 10000, 0, {number / 100 % 100, number % 100}, 2, true, false};
    else if (digits.size == 4 && !pieces->year) {
        pieces->year = number;
        pieces->year_first = !pieces->smalls;
    } else if (digits.size <= 2 && pieces->smalls < 2 && !pieces->left_over)
        pieces->small[pieces->smalls++] = number;
    else
        pieces->left_over = true;
}

static Pieces split_date(const char *at) {
    Pieces pieces = {0};
    while (*at) {
        const char *start = at;
        if (bw_is_digit(*at)) {
            while (bw_is_digit(*at))
                at++;
            add_number(&pieces, bw_span(start, at));
            if ((*at == 'T' && bw_is_digit(at[1])) ||
                (pieces.smalls == 2 && at[0] == ' ' && strchr(at, ':')))
                break;
            if (at - start <= 2 && (bw_starts(at, "st") || bw_starts(at, "nd") ||
                                    bw_starts(at, "rd") || bw_starts(at, "th")))
                at += 2;
        } else if (bw_is_one_of(*at, " -/.,"))
            at++;
        else {
            while (*at && !bw_is_digit(*at) && !bw_is_one_of(*at, " -/.,"))
                at++;
            const int month = pieces.month ? 0 : bw_month_parse(bw_span(start, at));
            if (month)
                pieces.month = month;
            else
                pieces.left_over = true;
        }
    }
    return pieces;
}

BwDate bw_date_parse(const char *text, bool *exact) {
    Pieces pieces = split_date(bw_either(text, ""));
    long day = 0;
    const long first = pieces.small[0];
    const long second = pieces.small[1];
    if (pieces.month) {
        day = first;
        pieces.left_over = pieces.left_over || second;
    } else if (pieces.year_first || pieces.smalls < 2 || second > 12 || first == second) {
        pieces.month = first;
        day = second;
    } else if (first > 12) {
        pieces.month = second;
        day = first;
    } else
        pieces.left_over = true;
    const BwDate date =
        bw_date_make(bw_starts(text, "-") && bw_is_digit(text[1]) ? -pieces.year : pieces.year,
                     pieces.month, day);
    if (exact)
        *exact = date.known && !pieces.left_over && date.month == pieces.month && date.day == day;
    return date;
}

const char *bw_date_text(BwArena *arena, BwDate date) {
    if (!date.known)
        return NULL;
    const int year = abs(date.year);
    const char text[] = {'-',
                         (char)('0' + year / 1000),
                         (char)('0' + year / 100 % 10),
                         (char)('0' + year / 10 % 10),
                         (char)('0' + year % 10),
                         '-',
                         (char)('0' + date.month / 10),
                         (char)('0' + date.month % 10),
                         '-',
                         (char)('0' + date.day / 10),
                         (char)('0' + date.day % 10)};
    return bw_arena_str(arena, bw_span(text + (date.year > 0), text + (date.day     ? 11
                                                                       : date.month ? 8
                                                                                    : 5)));
}

const char *bw_date_normalize(BwArena *arena, const char *text) {
    return text ? bw_date_text(arena, bw_date_parse(text, NULL)) : NULL;
}

const char *bw_date_year(BwArena *arena, const char *date) {
    const char *dash = date && *date ? strchr(date + 1, '-') : NULL;
    return dash ? bw_arena_str(arena, bw_span(date, dash)) : date;
}
