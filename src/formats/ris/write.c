#include "formats/ris/ris.h"

#include "record/date.h"
#include "record/ids.h"

static void put_line(BwWriting *writing, const char *tag, const char *value) {
    value = bw_clean(&writing->arena, bw_str(bw_plain(&writing->arena, value)));
    if (value)
        bw_put_format(writing->out, "%.2s  - %s\n", tag, value);
}

static void put_list(BwWriting *writing, const char *tag, BwList list) {
    const BwTexts *items = bw_take_list(writing, list);
    BW_EACH (item, *items)
        put_line(writing, tag, *item);
}

// One comma at the end marks a group, and two a family name that would else be split.
static const char *name_text(BwArena *arena, const BwName *name) {
    const char *const *part = name->part;
    if (part[BW_LITERAL])
        return bw_arena_format(arena, "%s,", part[BW_LITERAL]);
    const char *family = bw_name_family(arena, name);
    if (!family)
        return part[BW_GIVEN];
    if (part[BW_SUFFIX])
        return bw_arena_format(arena, "%s, %s, %s", family, bw_either(part[BW_GIVEN], ""),
                               part[BW_SUFFIX]);
    if (part[BW_GIVEN])
        return bw_arena_format(arena, "%s, %s", family, part[BW_GIVEN]);
    return strchr(family, ' ') ? bw_arena_format(arena, "%s,,", family) : family;
}

static const char *date_text(BwArena *arena, const char *date) {
    char *text = bw_arena_text(arena, date);
    for (char *at = text; at && *at; at++) {
        if (*at == '-' && at > text)
            *at = '/';
    }
    return text;
}

static void put_date(BwWriting *writing) {
    BwArena *arena = &writing->arena;
    const char *date = bw_take(writing, BW_DATE);
    const char *year = bw_date_year(arena, date);
    const char *end = date ? bw_take(writing, BW_DATE_END) : NULL;
    // A further PY must not be taken for this one's month and day.
    if (bw_record_extra(writing->record, "ris:PY"))
        year = date_text(arena, date);
    put_line(writing, "PY", date ? year : bw_take(writing, BW_DATE_TEXT));
    if (end)
        put_line(writing, "DA", bw_arena_format(arena, "%s/%s", date, end));
    else if (!bw_same(date, year))
        put_line(writing, "DA", date_text(arena, date));
}

static void put_notes(BwWriting *writing) {
    const char *rest = bw_plain(&writing->arena, bw_take(writing, BW_NOTE_TEXT));
    for (const char *end; rest && (end = strstr(rest, BW_NOTE_JOINT));) {
        put_line(writing, "N1", bw_arena_str(&writing->arena, bw_span(rest, end)));
        rest = end + strlen(BW_NOTE_JOINT);
    }
    put_line(writing, "N1", rest);
}

static void put_fields(BwWriting *writing) {
    const BwRecord *record = writing->record;
    for (const BwRisField *row = BW_RIS_FIELDS; row->tags; row++) {
        const char *value = bw_take(writing, row->field);
        put_line(writing, row->tags,
                 row->field == BW_ACCESSED ? date_text(&writing->arena, value) : value);
    }
    // A book's T2 is its series, and a journal's JF outranks a T2 that was left over.
    const BwShape shape = bw_record_shape(record);
    const bool has_rival = bw_record_extra(record, "ris:T2") || bw_record_extra(record, "ris:JF");
    put_line(writing, shape == BW_IS_BOOK || (shape == BW_IN_JOURNAL && has_rival) ? "JF" : "T2",
             bw_take(writing, BW_CONTAINER));
    const bool is_in_house = bw_is_listed(record->field[BW_TYPE], "thesis report");
    const bool by_institution =
        record->field[BW_INSTITUTION] && (is_in_house || !record->field[BW_PUBLISHER]);
    put_line(writing, "PB", bw_take(writing, by_institution ? BW_INSTITUTION : BW_PUBLISHER));
    put_line(writing, "M3", bw_take(writing, BW_GENRE));
    put_notes(writing);
    const char *pages = bw_take(writing, BW_PAGES);
    const char *last = NULL;
    put_line(writing, "SP", pages ? bw_pages_split(&writing->arena, pages, &last) : NULL);
    put_line(writing, "EP", last);
}

// They come last, since a reader takes the first value of a tag.
static void put_extras(BwWriting *writing) {
    BW_EACH (extra, writing->record->extras) {
        if (!bw_starts(extra->name, "ris:"))
            continue;
        const char *tag = extra->name + 4;
        if (strlen(tag) != 2 || !bw_is_upper(tag[0]) ||
            !(bw_is_upper(tag[1]) || bw_is_digit(tag[1])) || bw_is_listed(tag, "TY ER"))
            continue;
        BwStr rest = bw_str(extra->value);
        for (BwStr value; bw_str_split(&rest, "\n", &value);)
            put_line(writing, tag, bw_arena_str(&writing->arena, value));
    }
}

void bw_ris_write(BwWriting *writing) {
    static const char *const ROLE_TAGS[BW_ROLE_COUNT] = {"AU", "A2", "A4"};
    BwArena *arena = &writing->arena;
    const BwRecord *record = writing->record;
    const bool is_book = bw_record_shape(record) == BW_IS_BOOK;
    put_line(writing, "TY", bw_type_name(arena, bw_type(record->field[BW_TYPE]), BW_AS_RIS));
    put_line(writing, "ID", writing->key);
    BW_EACH (name, record->names)
        put_line(writing, is_book && name->role == BW_EDITOR ? "A3" : ROLE_TAGS[name->role],
                 name_text(arena, name));
    bw_holds(writing, BW_LOSS_TRANSLATORS);
    put_date(writing);
    put_fields(writing);
    put_list(writing, "SN", BW_ISBNS);
    put_list(writing, "SN", BW_ISSNS);
    put_line(writing, "UR", bw_take(writing, BW_URL));
    put_list(writing, "UR", BW_OTHER_URLS);
    put_list(writing, "KW", BW_KEYWORDS);
    put_extras(writing);
    bw_put(writing->out, "ER  - \n\n");
}
