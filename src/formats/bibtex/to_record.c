#include "formats/bibtex/fields.h"

#include "record/date.h"
#include "record/ids.h"

enum { MOST_ROWS = 64 };

typedef struct {
    BwReading *reading;
    BwArena *arena;
    const BwBibEntry *entry;
    const char *source;
    BwRecord *record;
    bool *used; // by field
} Converter;

static BwPlace place_of(const Converter *converter, const BwBibField *field) {
    return converter->source
               ? bw_place_after(converter->record->place, bw_span(converter->source, field->at))
               : converter->record->place;
}

static const char *text_of(const Converter *converter, const BwBibField *field) {
    bool limited = false;
    const char *text = field ? bw_from_tex(converter->arena, field->value,
                                           &converter->reading->macros->commands, &limited)
                             : NULL;
    if (limited)
        bw_report(
            converter->reading->diag, BW_WARNING, place_of(converter, field), "limit",
            "the TeX in '%.40s' nests or expands past the limit; the rest of it stays as typed",
            field->name);
    return text;
}

// Exporters escape these fields in spite of their being verbatim: a\_b, {\_}, {{...}}, \url{...}.
static const char *verbatim_of(const Converter *converter, const BwBibField *field) {
    BwStr value = bw_str_trim(field->value);
    if (bw_str_starts(value, "\\url{"))
        value = bw_str_from(value, 4);
    for (int i = 0; i < 4 && bw_str_starts(value, "{") && bw_tex_group_end(value) + 1 == value.size;
         i++)
        value = bw_str_trim((BwStr){value.data + 1, value.size - 2});
    if (!memchr(value.data, '\\', value.size))
        return bw_clean(converter->arena, value);
    BwBuffer text = {0};
    for (size_t i = 0; i < value.size; i++) {
        const char *at = value.data + i;
        const bool wrapped = *at == '{' && i + 3 < value.size && at[1] == '\\' &&
                             bw_is_one_of(at[2], "_%&#$~") && at[3] == '}';
        if (wrapped)
            i += 3;
        if (*at != '\\' || i + 1 == value.size || !bw_is_one_of(at[1], "_%&#$~"))
            bw_put_text(&text, (BwStr){wrapped ? at + 2 : at, 1});
        if (bw_starts(at, "~{}"))
            i += 2;
    }
    return bw_rich_finish(&text, converter->arena);
}

static const BwBibField *find(const Converter *converter, const char *name) {
    BW_EACH (field, converter->entry->fields) {
        if (field->name[0] == name[0] && bw_same(field->name, name) &&
            bw_str_trim(field->value).size)
            return field;
    }
    return NULL;
}

static void use(const Converter *converter, const BwBibField *field) {
    converter->used[field - converter->entry->fields.at] = true;
}

static void read_row(const Converter *converter, const BwBibRow *row, const BwBibRow *first_row,
                     const BwBibField *field) {
    BwRecord *record = converter->record;
    // The booktitle of a book is there for its children to inherit.
    if (record->field[row->field] ||
        (row->field == BW_CONTAINER && bw_same(row->name, "booktitle") &&
         bw_record_shape(record) == BW_IS_BOOK))
        return;
    const char *value =
        row->kind == BW_BIB_TEXT ? text_of(converter, field) : verbatim_of(converter, field);
    if (!bw_record_set(converter->arena, record, row->field, value) && row->field == BW_DOI)
        bw_reading_set(converter->reading, &(BwRecord){.place = place_of(converter, field)}, BW_DOI,
                       value);
    if (!record->field[row->field])
        return;
    // Where the record cannot give the value back as typed, the field stays as an extra too.
    const bool is_exact = row->field == BW_ACCESSED
                              ? bw_same(value, record->field[row->field])
                              : bw_field_is_rich(row->field) || !value || !strstr(value, "\1t");
    if (is_exact)
        use(converter, field);
    if (!bw_same(row->name, bw_bib_usual_name(record, first_row, false)))
        bw_record_add(converter->arena, record, BW_SPELLINGS, row->name);
}

static void read_rows(const Converter *converter) {
    const BwBibField *fields[MOST_ROWS] = {0};
    BW_EACH (field, converter->entry->fields) {
        size_t row = 0;
        while (row < BW_BIB_ROW_COUNT && (BW_BIB_ROWS[row].name[0] != field->name[0] ||
                                          !bw_same(BW_BIB_ROWS[row].name, field->name)))
            row++;
        if (row < BW_BIB_ROW_COUNT && !fields[row] && bw_str_trim(field->value).size)
            fields[row] = field;
    }
    for (size_t first = 0, end = 0; first < BW_BIB_ROW_COUNT; first = end) {
        while (end < BW_BIB_ROW_COUNT && BW_BIB_ROWS[end].field == BW_BIB_ROWS[first].field)
            end++;
        // Of several synonyms the usual one is the field, and the others stay extras.
        for (size_t row = first + 1; row < end; row++) {
            if (fields[row] &&
                bw_same(BW_BIB_ROWS[row].name,
                        bw_bib_usual_name(converter->record, &BW_BIB_ROWS[first], false)))
                read_row(converter, &BW_BIB_ROWS[row], &BW_BIB_ROWS[first], fields[row]);
        }
        for (size_t row = first; row < end; row++) {
            if (fields[row])
                read_row(converter, &BW_BIB_ROWS[row], &BW_BIB_ROWS[first], fields[row]);
        }
    }
}

static void read_names(const Converter *converter) {
    for (BwRole role = BW_AUTHOR; role < BW_ROLE_COUNT; role++) {
        const BwBibField *field = find(converter, bw_role_name(role));
        if (!field)
            continue;
        use(converter, field);
        if (!bw_names_from_tex(converter->arena, field->value,
                               &converter->reading->macros->commands, role,
                               &converter->record->names))
            bw_report(
                converter->reading->diag, BW_WARNING, place_of(converter, field), "name-commas",
                "'%s' has more commas or semicolons than a name can have; part names by 'and'",
                field->name);
    }
}

static void read_month_and_day(const Converter *converter) {
    const BwBibField *month = find(converter, "month");
    const char *text = bw_plain(converter->arena, text_of(converter, month));
    if (!text)
        return;
    const BwBibField *day = find(converter, "day");
    BwDate date = bw_date_parse(converter->record->field[BW_DATE], NULL);
    if (!date.known || date.month)
        return;
    const BwDate spelled =
        bw_date_parse(bw_arena_format(converter->arena, "%04d %s", abs(date.year), text), NULL);
    const bool names_day = !strpbrk(text, "-/") && !strstr(text, "–");
    const char *day_text = bw_plain(converter->arena, text_of(converter, day));
    const long spelled_day = names_day ? spelled.day : 0;
    date = bw_date_make(date.year, month->month ? month->month : spelled.month,
                        day_text ? strtol(day_text, NULL, 10) : spelled_day);
    converter->record->field[BW_DATE] = bw_date_text(converter->arena, date);
    if (bw_same(text, bw_month_name(date.month)))
        use(converter, month);
    if (date.day && bw_same(text, bw_month_name(date.month)) &&
        bw_same(day_text, bw_arena_format(converter->arena, "%d", date.day)))
        use(converter, day);
}

static void read_date(const Converter *converter) {
    BwRecord *record = converter->record;
    const BwBibField *date = find(converter, "date");
    const BwBibField *year = find(converter, "year");
    const char *text = bw_plain(converter->arena, text_of(converter, date));
    const char *year_text = text_of(converter, year);
    const char *plain_year = bw_plain(converter->arena, year_text);
    const char *day = bw_date_normalize(converter->arena, text);
    if (text &&
        (!plain_year || (day && bw_same(bw_date_year(converter->arena, day), plain_year)))) {
        bw_record_set_date(converter->arena, record, text);
        bw_record_add(converter->arena, record, BW_SPELLINGS, "date");
        day = record->field[BW_DATE];
        if (bw_same(text, record->field[BW_DATE_END]
                              ? bw_arena_format(converter->arena, "%s/%s", day,
                                                record->field[BW_DATE_END])
                              : day))
            use(converter, date);
        return;
    }
    const bool is_short = bw_str_is_digits(bw_str(plain_year)) && strlen(plain_year) == 3;
    bw_record_set_date(converter->arena, record,
                       is_short ? bw_arena_format(converter->arena, "0%s", plain_year)
                                : plain_year);
    if (record->field[BW_DATE_END])
        return;
    if (year_text &&
        bw_same(year_text, bw_either(bw_date_year(converter->arena, record->field[BW_DATE]),
                                     record->field[BW_DATE_TEXT])))
        use(converter, year);
    read_month_and_day(converter);
}

// A list is a set, so its field stays as an extra unless the set gives it back.
static void read_list(const Converter *converter, const char *name, BwList list) {
    const BwBibField *field = find(converter, name);
    if (!field)
        return;
    const char *text =
        list == BW_OTHER_KEYS ? verbatim_of(converter, field) : text_of(converter, field);
    const char *plain = bw_plain(converter->arena, text);
    BwTexts *items = &converter->record->list[list];
    bw_record_add_split(converter->arena, converter->record, list, plain,
                        list == BW_KEYWORDS && plain && strchr(plain, ';') ? ";" : ",;");
    bw_texts_sort_unique(items);
    BwBuffer joined = {0};
    BW_EACH (item, *items)
        bw_put_format(&joined, "%s%s", joined.size ? ", " : "", *item);
    if (list == BW_OTHER_KEYS || bw_same(text, bw_buffer_text(&joined)))
        use(converter, field);
    free(joined.data);
}

static void read_extras(const Converter *converter) {
    BwRecord *record = converter->record;
    BwMap seen = {0};
    BwPlace place = record->place;
    const char *passed = converter->source;
    BW_EACH (field, converter->entry->fields) {
        const bool is_empty = !bw_str_trim(field->value).size;
        const bool is_repeated =
            !is_empty && !bw_map_first_visit(&seen, bw_hash_text(field->name, 0));
        if (passed && (is_repeated || field->undefined)) {
            place = bw_place_after(place, bw_span(passed, field->at));
            passed = field->at;
        }
        if (is_repeated) {
            bw_report(converter->reading->diag, BW_WARNING, place, "repeated-field",
                      "the field '%.40s' is given again; as in BibTeX, the first one counts",
                      field->name);
            continue;
        }
        if (field->undefined) {
            bw_report(converter->reading->diag, BW_WARNING, place, "undefined-macro",
                      "the macro '%.60s' is not defined; its name stands in for its text",
                      field->undefined);
            bw_record_add_extra(converter->arena, record,
                                bw_arena_format(converter->arena, "#%s", field->name),
                                field->expression);
        } else if (!converter->used[field - converter->entry->fields.at] &&
                   (!is_empty || record->field[BW_CROSSREF]))
            bw_record_add_extra(converter->arena, record,
                                bw_clean(converter->arena, bw_str(field->name)),
                                bw_either(bw_clean(converter->arena, field->value), ""));
    }
    bw_map_free(&seen);
}

void bw_bib_to_record(BwReading *reading, const BwBibEntry *entry, const char *source,
                      BwRecord *record) {
    BwArena *arena = &reading->arena;
    const Converter converter = {reading, arena,
                                 entry,   source,
                                 record,  bw_arena_alloc(arena, entry->fields.count, sizeof(bool))};
    record->field[BW_ENTRY_TYPE] = entry->type;
    record->field[BW_TYPE] = bw_type_of_entry(entry->type);
    record->field[BW_KEY] = entry->key;
    read_rows(&converter);
    read_names(&converter);
    read_date(&converter);
    read_list(&converter, "keywords", BW_KEYWORDS);
    read_list(&converter, "isbn", BW_ISBNS);
    read_list(&converter, "issn", BW_ISSNS);
    read_list(&converter, "ids", BW_OTHER_KEYS);
    const BwBibField *subtitle = find(&converter, "subtitle");
    const BwBibField *book_subtitle =
        record->field[BW_CONTAINER] ? find(&converter, "booksubtitle") : NULL;
    if (subtitle)
        bw_record_add_subtitle(arena, record, BW_TITLE, text_of(&converter, subtitle));
    if (book_subtitle)
        bw_record_add_subtitle(arena, record, BW_CONTAINER, text_of(&converter, book_subtitle));
    if (bw_bib_unprotected_word(record->field[BW_TITLE]))
        bw_record_add(arena, record, BW_SPELLINGS, BW_BIB_AS_TYPED);
    read_extras(&converter);
}
