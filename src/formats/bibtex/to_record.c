#include "formats/bibtex/fields.h"

#include "record/date.h"
#include "record/ids.h"
#include "record/language.h"
#include "record/phrases.h"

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

static const char *read_tex(const Converter *converter, const BwBibField *field,
                            bool has_paragraphs) {
    bool limited = false;
    const char *text =
        field ? (has_paragraphs ? bw_from_tex_paragraphs : bw_from_tex)(
                    converter->arena, field->value, &converter->reading->macros->commands, &limited)
              : NULL;
    if (limited)
        bw_report(
            converter->reading->diag, BW_WARNING, place_of(converter, field), "limit",
            "the TeX in '%.40s' nests or expands past the limit; the rest of it stays as typed",
            field->name);
    return text;
}

static const char *text_of(const Converter *converter, const BwBibField *field) {
    return read_tex(converter, field, false);
}

static const char *plain_of(const Converter *converter, const BwBibField *field) {
    return bw_plain(converter->arena, text_of(converter, field));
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

// Whether the writer would give the value back as it was typed.
static bool comes_back(const BwRecord *record, BwField field, const char *typed) {
    const char *held = record->field[field];
    switch (field) {
    case BW_GENRE:
        return bw_same(typed, bw_either(bw_bib_type_key(record->field[BW_ENTRY_TYPE], held), held));
    case BW_STATUS:
        return bw_same(typed, bw_either(bw_key_of_phrase(held), held));
    case BW_SERIES:
    case BW_ADDRESS:
    case BW_LANGUAGE:
    case BW_ACCESSED:
    case BW_ORIGINAL_DATE:
        return bw_same(typed, held);
    default:
        return bw_field_is_rich(field) || !typed || !strstr(typed, "\1t");
    }
}

static void read_row(const Converter *converter, const BwBibRow *row, const BwBibRow *first_row,
                     const BwBibField *field) {
    BwRecord *record = converter->record;
    // The booktitle of a book is there for its children to inherit.
    if (record->field[row->field] ||
        (row->field == BW_CONTAINER && bw_same(row->name, "booktitle") &&
         bw_record_shape(record) == BW_IS_BOOK))
        return;
    const char *value = row->kind == BW_BIB_TEXT
                            ? read_tex(converter, field, bw_field_has_paragraphs(row->field))
                            : verbatim_of(converter, field);
    const char *words =
        row->field == BW_GENRE || row->field == BW_SERIES || row->field == BW_ADDRESS
            ? bw_phrase_of_key(bw_plain(converter->arena, value))
            : NULL;
    if (!bw_record_set(converter->arena, record, row->field, bw_either(words, value)) &&
        row->field == BW_DOI)
        bw_reading_set(converter->reading, &(BwRecord){.place = place_of(converter, field)}, BW_DOI,
                       value);
    if (!record->field[row->field])
        return;
    // Where the record cannot give the value back as typed, the field stays as an extra too.
    if (comes_back(record, row->field, value))
        use(converter, field);
    if (!bw_same(row->name, bw_bib_usual_name(record, first_row, false)))
        bw_record_add(converter->arena, record, BW_SPELLINGS, row->name);
}

static void read_rows(const Converter *converter) {
    const BwBibField *fields[BW_BIB_MOST_ROWS] = {0};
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

static void add_names(const Converter *converter, const BwBibField *field, BwRole role) {
    if (!bw_names_from_tex(converter->arena, field->value, &converter->reading->macros->commands,
                           role, &converter->record->names))
        bw_report(converter->reading->diag, BW_WARNING, place_of(converter, field), "name-commas",
                  "'%s' has more commas or semicolons than a name can have; part names by 'and'",
                  field->name);
}

// The fields of other editors than the usual ones stay as extras too, since roles have no place.
static void read_editors(const Converter *converter) {
    bool has_editors = false;
    for (size_t i = 0; i < BW_BIB_EDITOR_COUNT; i++) {
        const BwBibField *field = find(converter, BW_BIB_EDITORS[i][0]);
        if (!field)
            continue;
        const char *type = plain_of(converter, find(converter, BW_BIB_EDITORS[i][1]));
        const BwRole role = bw_bib_editor_role(type, !i || (!type && !has_editors));
        add_names(converter, field, role);
        has_editors = has_editors || role == BW_EDITOR;
        if (!i && role == BW_EDITOR)
            use(converter, field);
    }
}

static void read_names(const Converter *converter) {
    for (BwRole role = BW_AUTHOR; role <= BW_CONTAINER_AUTHOR; role++) {
        const BwBibField *field =
            role == BW_EDITOR ? NULL : find(converter, bw_bib_role_field(role));
        if (role == BW_EDITOR)
            read_editors(converter);
        else if (field) {
            use(converter, field);
            add_names(converter, field, role);
        }
    }
}

static void read_month_and_day(const Converter *converter) {
    const BwBibField *month = find(converter, "month");
    const char *text = plain_of(converter, month);
    if (!text)
        return;
    const BwBibField *day = find(converter, "day");
    BwDate date = bw_date_parse(converter->record->field[BW_DATE], NULL);
    if (!date.known || date.month)
        return;
    const BwDate spelled =
        bw_date_parse(bw_arena_format(converter->arena, "%04d %s", abs(date.year), text), NULL);
    const BwSeason season =
        spelled.month || month->month ? BW_NO_SEASON : bw_season_parse(converter->arena, text);
    if (season) {
        BwPeriod period = bw_record_period(converter->arena, converter->record);
        period.start.season = season;
        converter->record->field[BW_DATE_EDTF] = bw_period_text(converter->arena, period);
        return;
    }
    const bool names_day = !strpbrk(text, "-/") && !strstr(text, "–");
    const char *day_text = plain_of(converter, day);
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
    const char *text = date && memchr(date->value.data, '~', date->value.size)
                           ? verbatim_of(converter, date)
                           : plain_of(converter, date);
    const char *year_text = text_of(converter, year);
    const char *plain_year = bw_plain(converter->arena, year_text);
    const char *day = bw_date_normalize(converter->arena, text);
    if (text &&
        (!plain_year || (day && bw_same(bw_date_year(converter->arena, day), plain_year)))) {
        const BwPeriod period = bw_period_parse(converter->arena, text, true);
        bw_record_set_period(converter->arena, record, period);
        bw_record_set_date(converter->arena, record, text);
        bw_record_add(converter->arena, record, BW_SPELLINGS, "date");
        if (bw_same(text, bw_period_text(converter->arena, period)))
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

static void read_event_date(const Converter *converter) {
    const BwBibField *field = find(converter, "eventdate");
    if (!field)
        return;
    const char *text = verbatim_of(converter, field);
    const BwPeriod period = bw_period_parse(converter->arena, text, true);
    converter->record->field[BW_EVENT_START] = bw_date_text(converter->arena, period.start.date);
    converter->record->field[BW_EVENT_END] = bw_date_text(converter->arena, period.end.date);
    if (bw_period_is_plain(period) && bw_same(text, bw_period_text(converter->arena, period)))
        use(converter, field);
}

// As in biber, braces keep a keyword's commas. Some exporters put a second pair around all fields.
static void add_keywords(const Converter *converter, const char *text) {
    BwArena *arena = converter->arena;
    if (*text == BW_SPAN_OPEN && !*bw_span_skip(text))
        text = bw_either(bw_plain(arena, text), "");
    char separator = ',';
    for (const char *at = text; *at; at = *at == BW_SPAN_OPEN ? bw_span_skip(at) : at + 1) {
        if (*at == ';')
            separator = ';';
    }
    for (const char *at = text; *at; at += *at == separator) {
        const char *start = at;
        while (*at && *at != separator)
            at = *at == BW_SPAN_OPEN ? bw_span_skip(at) : at + 1;
        bw_record_add(arena, converter->record, BW_KEYWORDS,
                      bw_arena_str(arena, bw_str_trim(bw_span(start, at))));
    }
}

// A list is a set, so its field stays as an extra unless the set gives it back.
static void read_list(const Converter *converter, const char *name, BwList list) {
    const BwBibField *field = find(converter, name);
    if (!field)
        return;
    const char *text =
        list == BW_OTHER_KEYS ? verbatim_of(converter, field) : text_of(converter, field);
    BwTexts *items = &converter->record->list[list];
    if (list == BW_KEYWORDS)
        add_keywords(converter, bw_either(text, ""));
    else
        bw_record_add_split(converter->arena, converter->record, list, text, ",;");
    bw_texts_sort_unique(items);
    BwBuffer joined = {0};
    BW_EACH (item, *items)
        bw_put_format(&joined, "%s%s", joined.size ? ", " : "", *item);
    if (list == BW_OTHER_KEYS || bw_same(text, bw_buffer_text(&joined)))
        use(converter, field);
    free(joined.data);
}

// Line ends are spaces in TeX, but a blank line parts paragraphs.
static const char *clean_prose(BwArena *arena, BwStr tex) {
    char *text = bw_arena_text(arena, bw_clean_paragraphs(arena, tex));
    for (char *at = text; at && (at = strchr(at, '\n')); at += at[1] == '\n' ? 2 : 1) {
        if (at[1] != '\n')
            *at = ' ';
    }
    return text;
}

static uint64_t macro_hash(BwArena *arena, const char *name) {
    return bw_hash_text(bw_arena_lower(arena, bw_str(name)), 0);
}

bool bw_bib_macro_is_reported(const BwBibMacros *macros, BwArena *arena, const char *name) {
    return bw_map_get(&macros->reported, macro_hash(arena, name));
}

void bw_bib_report_macro(BwReading *reading, BwPlace place, const char *name) {
    if (bw_bib_macro_is_reported(reading->macros, &reading->arena, name))
        return;
    *bw_map_at(&reading->macros->reported, macro_hash(&reading->arena, name)) = 1;
    bw_report(reading->diag, BW_WARNING, place, "undefined-macro",
              "the macro '%.60s' is not defined; its name stands in for its text, here and "
              "wherever else it is used",
              name);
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
            bw_bib_report_macro(converter->reading, place, field->undefined);
            bw_record_add_extra(converter->arena, record,
                                bw_arena_format(converter->arena, "#%s", field->name),
                                field->expression);
        } else if (!converter->used[field - converter->entry->fields.at] &&
                   (!is_empty || record->field[BW_CROSSREF]))
            bw_record_add_extra(
                converter->arena, record, bw_clean(converter->arena, bw_str(field->name)),
                bw_either(bw_is_listed(field->name, "annote annotation comment review")
                              ? clean_prose(converter->arena, field->value)
                              : bw_clean(converter->arena, field->value),
                          ""));
    }
    bw_map_free(&seen);
}

static void read_subtitles(const Converter *converter) {
    for (size_t i = 0; i < BW_BIB_SUBTITLE_COUNT; i++) {
        const BwField title = BW_BIB_SUBTITLES[i].title;
        const BwBibField *field = title == BW_TITLE || converter->record->field[title]
                                      ? find(converter, BW_BIB_SUBTITLES[i].name)
                                      : NULL;
        if (field)
            bw_record_add_subtitle(converter->arena, converter->record, title,
                                   text_of(converter, field));
    }
}

// The field `language` is printed, and may be any text. Beside a langid it stays as typed.
static void read_language(const Converter *converter) {
    const BwBibField *id = find(converter, "langid");
    id = id ? id : find(converter, "hyphenation");
    if (!id)
        return;
    const char **language = &converter->record->field[BW_LANGUAGE];
    const char *tag = bw_language_tag(converter->arena, plain_of(converter, id));
    const BwBibField *printed = find(converter, "language");
    if (printed)
        converter->used[printed - converter->entry->fields.at] = false;
    if (tag && !bw_language_tag(converter->arena, *language))
        *language = tag;
}

// BibTeX's standard styles have no url, so people write \url{...} into a field that is printed.
static void read_url_in_text(const Converter *converter) {
    static const BwField FIELDS[] = {BW_HOW_PUBLISHED, BW_NOTE_TEXT};
    BwRecord *record = converter->record;
    for (size_t i = 0; i < BW_COUNT(FIELDS) && !record->field[BW_URL]; i++) {
        const char *text = bw_plain(converter->arena, record->field[FIELDS[i]]);
        const char *link =
            text ? bw_either(strstr(text, "https://"), strstr(text, "http://")) : NULL;
        // A note may well link to something else, such as an erratum.
        if (!link || (FIELDS[i] == BW_NOTE_TEXT && link != text &&
                      bw_record_shape(record) != BW_STANDS_ALONE))
            continue;
        size_t size = strcspn(link, " \n");
        while (bw_is_one_of(link[size - 1], ".,;>") ||
               (link[size - 1] == ')' && !memchr(link, '(', size)))
            size--;
        record->field[BW_URL] = bw_arena_copy(converter->arena, link, size);
        bw_record_add(converter->arena, record, BW_SPELLINGS, BW_BIB_URL_IN_TEXT);
    }
}

static void refine_type(const Converter *converter) {
    const char **field = converter->record->field;
    const char *subtype = bw_same(field[BW_TYPE], "article-journal")
                              ? plain_of(converter, find(converter, "entrysubtype"))
                              : NULL;
    if (bw_str_is_nocase(bw_str(subtype), "magazine"))
        field[BW_TYPE] = "article-magazine";
    else if (bw_str_is_nocase(bw_str(subtype), "newspaper"))
        field[BW_TYPE] = "article-newspaper";
    else if (bw_same(field[BW_TYPE], "webpage") &&
             bw_record_arxiv(converter->arena, converter->record))
        field[BW_TYPE] = "article";
    // That is how a thesis of unknown kind is written.
    if (bw_same(field[BW_ENTRY_TYPE], "phdthesis") && bw_same(field[BW_GENRE], "Thesis") &&
        !bw_bib_is_biblatex(converter->record)) {
        field[BW_ENTRY_TYPE] = "thesis";
        field[BW_GENRE] = NULL;
    }
}

static void note_untidiness(const Converter *converter) {
    const char *type = converter->entry->type;
    const BwBibFaults faults = bw_bib_faults(converter->record, type);
    if ((faults.cannot_sort || faults.has_two_numbers || faults.has_two_bylines ||
         faults.lacks_institution || bw_same(type, "thesis")) &&
        !bw_bib_is_biblatex(converter->record) && converter->record->kind == BW_WORK)
        bw_record_add(converter->arena, converter->record, BW_SPELLINGS, BW_BIB_UNTIDY);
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
    read_event_date(&converter);
    read_subtitles(&converter);
    read_language(&converter);
    read_url_in_text(&converter);
    refine_type(&converter);
    if (bw_bib_unprotected_word(record->field[BW_TITLE]))
        bw_record_add(arena, record, BW_SPELLINGS, BW_BIB_AS_TYPED);
    read_extras(&converter);
    note_untidiness(&converter);
}
