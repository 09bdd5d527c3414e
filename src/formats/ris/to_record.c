// What RIS's tags mean. A value that finds no place is kept as an extra.
#include "formats/ris/ris.h"

#include "record/date.h"
#include "record/ids.h"

// The first value of the best of `tags`. Lines that repeat it are used up too.
static const char *take(BwRisLines *lines, const char *tags) {
    const char *value = NULL;
    for (size_t i = 0, size = strlen(tags); i < size; i += 3) {
        BW_EACH (line, *lines) {
            if (!memcmp(line->tag, tags + i, 2) && (!value || bw_same(value, line->value))) {
                value = line->value;
                *line->tag = '\0';
            }
        }
    }
    return value;
}

static void keep(BwArena *arena, BwRisLines *lines, const char *tag, const char *value) {
    BW_APPEND(arena, *lines, (BwRisLine){{tag[0], tag[1]}, value});
}

static void read_type(BwArena *arena, BwRisLines *lines, BwRecord *record) {
    const char *text = take(lines, "TY");
    char *name = bw_arena_str(arena, bw_str(text));
    for (char *at = name; *at; at++)
        *at = bw_upper(*at);
    const BwType *type = bw_type_named(BW_AS_RIS, bw_starts(name, "JOURNAL") ? "JOUR" : name);
    record->field[BW_TYPE] = type ? type->csl : "document";
    BW_EACH (line, *lines) {
        if (bw_same(line->tag, "TY"))
            *line->tag = '\0';
    }
}

// As in "Fanning E." and "Okafor JB".
static bool is_initials(const char *word) {
    const size_t size = strspn(word, "ABCDEFGHIJKLMNOPQRSTUVWXYZ.-");
    return !word[size] && (size <= 2 || strchr(word, '.')) && !bw_is_name_suffix(word);
}

static void parse_inverted(BwArena *arena, const char *text, BwName *name) {
    const char *first = strchr(text, ',');
    const char *second = strchr(first + 1, ',');
    const char *given = bw_clean(arena, second ? bw_span(first + 1, second) : bw_str(first + 1));
    const char *suffix = second ? bw_clean(arena, bw_str(second + 1)) : NULL;
    const bool is_swapped =
        given && suffix && bw_is_name_suffix(given) && !bw_is_name_suffix(suffix);
    bw_name_from_parts(arena, is_swapped ? suffix : given, bw_clean(arena, bw_span(text, first)),
                       name);
    name->part[BW_SUFFIX] = is_swapped ? given : suffix;
}

static void add_name(BwArena *arena, const char *text, BwRole role, BwRecord *record) {
    BwName name = {.role = role};
    const char *head = bw_arena_copy(arena, text, strcspn(text, ","));
    const char *space = strrchr(head, ' ');
    if (bw_same(text, "others") || bw_same(text, "et al."))
        name.part[BW_LITERAL] = "others";
    else if (bw_ends(text, ",") && !bw_ends(text, ",,")) // EndNote's mark of a group
        name.part[BW_LITERAL] = bw_clean(arena, (BwStr){text, strlen(text) - 1});
    else if (space && bw_looks_like_group(head))
        name.part[BW_LITERAL] = text;
    else if (strchr(text, ','))
        parse_inverted(arena, text, &name);
    else if (space && is_initials(space + 1))
        bw_name_from_parts(arena, space + 1, bw_arena_str(arena, bw_span(head, space)), &name);
    else
        bw_name_parse_display(arena, text, &name);
    bw_record_add_name(arena, record, &name);
}

// False if it holds no ISSN or ISBN. Remarks such as "(print)" are passed over.
static bool add_numbers(BwArena *arena, const char *text, BwRecord *record) {
    const size_t issns = record->list[BW_ISSNS].count;
    const size_t isbns = record->list[BW_ISBNS].count;
    BwStr rest = bw_str(text);
    for (BwStr word; bw_str_split(&rest, " ;,()", &word);) {
        const char *number = bw_arena_str(arena, word);
        if (bw_is_digit(*number) && !bw_record_add(arena, record, BW_ISBNS, number))
            bw_record_add(arena, record, BW_ISSNS, number);
    }
    return record->list[BW_ISSNS].count > issns || record->list[BW_ISBNS].count > isbns;
}

// A semicolon parts links only where another link follows it.
static void add_urls(BwArena *arena, const char *text, BwRecord *record) {
    const char *start = text;
    for (const char *at = text;; at++) {
        const char *next = *at == ';' ? at + 1 + (at[1] == ' ') : NULL;
        if (*at && !bw_starts(next, "http") && !bw_starts(next, "www."))
            continue;
        const char *url = bw_clean(arena, bw_span(start, at));
        bw_record_add_url(arena, record,
                          bw_starts(url, "//") ? bw_arena_format(arena, "https:%s", url) : url);
        if (!*at)
            return;
        start = at + 1;
    }
}

static bool read_item(BwArena *arena, const BwRisLine *line, BwRecord *record) {
    // A book's A2 edited its series, and its A3 the book, but few exporters keep to that.
    const bool is_book = bw_record_shape(record) == BW_IS_BOOK;
    if (bw_is_listed(line->tag, "AU A1"))
        add_name(arena, line->value, BW_AUTHOR, record);
    else if (bw_is_listed(line->tag, is_book ? "A2 A3 ED" : "A2 ED"))
        add_name(arena, line->value, BW_EDITOR, record);
    else if (bw_same(line->tag, "A4"))
        add_name(arena, line->value, BW_TRANSLATOR, record);
    else if (bw_same(line->tag, "KW"))
        bw_record_add(arena, record, BW_KEYWORDS, line->value);
    else if (bw_same(line->tag, "UR"))
        add_urls(arena, line->value, record);
    else
        return bw_same(line->tag, "SN") && add_numbers(arena, line->value, record);
    return true;
}

// The first date counts, and a later one may make it more exact.
static void read_date(BwArena *arena, BwRisLines *lines, BwRecord *record) {
    static const char *const TAGS[] = {"PY", "DA", "Y1"};
    const char **field = record->field;
    for (size_t i = 0; i < BW_COUNT(TAGS); i++) {
        BW_EACH (line, *lines) {
            if (!bw_same(line->tag, TAGS[i]))
                continue;
            BwRecord dated = {0};
            bw_record_set_date(arena, &dated, line->value);
            const char *date = dated.field[BW_DATE];
            if (date && (!field[BW_DATE] || bw_starts(date, field[BW_DATE]))) {
                field[BW_DATE] = date;
                field[BW_DATE_END] = bw_either(dated.field[BW_DATE_END], field[BW_DATE_END]);
            } else if (!date || !bw_starts(field[BW_DATE], date))
                continue;
            *line->tag = '\0';
        }
    }
    if (!field[BW_DATE])
        bw_record_set_date(arena, record, take(lines, "PY DA Y1"));
}

static void read_container(BwArena *arena, BwRisLines *lines, BwRecord *record) {
    const BwShape shape = bw_record_shape(record);
    if (shape == BW_IS_BOOK) {
        bw_record_set(arena, record, BW_SERIES, take(lines, "T3"));
        if (!record->field[BW_SERIES])
            record->field[BW_SERIES] = take(lines, "T2");
    }
    const char *part_tags = shape == BW_IN_JOURNAL ? "JF T2 JO JA J1" : "T2 BT JF JO C3";
    record->field[BW_CONTAINER] = take(lines, shape == BW_IS_BOOK ? "JF" : part_tags);
}

static void read_fields(BwReading *reading, BwRisLines *lines, BwRecord *record) {
    BwArena *arena = &reading->arena;
    const char **field = record->field;
    for (const BwRisField *row = BW_RIS_FIELDS; row->tags; row++) {
        const char *value = field[row->field] ? NULL : take(lines, row->tags);
        const bool fits = row->field == BW_DOI ? bw_reading_set(reading, record, BW_DOI, value)
                                               : bw_record_set(arena, record, row->field, value);
        if (!fits)
            keep(arena, lines, row->tags, value);
    }
    if (!field[BW_TITLE])
        field[BW_TITLE] = take(lines, "BT");
    const bool is_in_house = bw_is_listed(field[BW_TYPE], "thesis report");
    field[is_in_house ? BW_INSTITUTION : BW_PUBLISHER] = take(lines, "PB");
    field[BW_GENRE] = is_in_house ? take(lines, "M3") : NULL;
    field[BW_KEY] = take(lines, "ID");
    field[BW_NOTE_TEXT] = take(lines, "N1");
    const char *first = take(lines, "SP");
    const char *last = first && strchr(first, '-') ? NULL : take(lines, "EP");
    bw_record_set(arena, record, BW_PAGES, first ? bw_pages_join(arena, first, last) : last);
}

static void keep_extras(BwArena *arena, BwRisLines *lines, BwRecord *record) {
    BW_EACH (line, *lines) {
        if (!*line->tag)
            continue;
        const char *name = bw_arena_format(arena, "ris:%s", line->tag);
        BwBuffer joined = {0};
        for (BwRisLine *same = line; same < lines->at + lines->count; same++) {
            if (bw_same(same->tag, name + 4)) {
                bw_put_format(&joined, "%s%s", joined.size ? "\n" : "", same->value);
                *same->tag = '\0';
            }
        }
        bw_record_add_extra(arena, record, name, bw_buffer_finish(&joined, arena));
    }
}

static bool mentions(const BwRecord *record, const char *extra, const char *word) {
    return bw_str_find_nocase(bw_str(bw_record_extra(record, extra)), word) != NULL;
}

// Each database has its own tag for the PMID, and other numbers in the tags of the others.
static const char *pmid_of(BwArena *arena, const BwRecord *record) {
    const char *number = bw_record_extra(record, "ris:AN");
    if (bw_starts(number, "MEDLINE:"))
        return bw_pmid_parse(arena, number + strlen("MEDLINE:"));
    if (bw_starts(number, "PMID"))
        return bw_pmid_parse(arena, number);
    if (mentions(record, "ris:DB", "scopus"))
        return bw_pmid_parse(arena, bw_record_extra(record, "ris:C2"));
    if (mentions(record, "ris:DB", "embase") ||
        (record->field[BW_URL] && strstr(record->field[BW_URL], "embase.com")))
        return bw_pmid_parse(arena, bw_record_extra(record, "ris:C5"));
    const bool is_medline = mentions(record, "ris:DB", "medline") ||
                            mentions(record, "ris:DB", "pubmed") ||
                            bw_same(bw_record_extra(record, "ris:DP"), "NLM");
    return bw_pmid_parse(arena, is_medline ? number : bw_record_extra(record, "ris:PM"));
}

void bw_ris_to_record(BwReading *reading, BwRisLines *lines, BwRecord *record) {
    BwArena *arena = &reading->arena;
    read_type(arena, lines, record);
    BW_EACH (line, *lines) {
        if (read_item(arena, line, record))
            *line->tag = '\0';
    }
    read_date(arena, lines, record);
    read_container(arena, lines, record);
    read_fields(reading, lines, record);
    keep_extras(arena, lines, record);
    record->field[BW_PMID] = pmid_of(arena, record);
}
