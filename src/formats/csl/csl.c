// Reads CSL-JSON. Variables that the record model lacks travel as extras.
#include "formats/csl/csl.h"

#include "text/markup.h"

static bool claims(const json_t *object) {
    const char *type = json_string_value(json_object_get(object, "type"));
    if (type && bw_same(bw_type(type)->csl, type))
        return true;
    const bool is_described = json_object_get(object, "title") || json_object_get(object, "issued");
    return is_described &&
           (type || json_object_get(object, "id") || bw_json_at(object, "author.family") ||
            bw_json_at(object, "issued.date-parts"));
}

static bool read_field(BwReading *reading, BwField field, const json_t *value, BwRecord *record) {
    BwArena *arena = &reading->arena;
    const char *text =
        bw_json_text(arena, value, field == BW_PUBLISHER && json_is_object(value) ? "name" : "");
    if (!text && (json_is_object(value) || json_array_size(value)))
        return false;
    const bool is_xml = text && (strstr(text, "<jats:") || strstr(text, "&amp;"));
    const BwStr lines = bw_str(bw_either(json_string_value(value), text));
    if (field == BW_NOTE_TEXT)
        text = bw_clean_paragraphs(arena, lines);
    else if (bw_field_has_paragraphs(field))
        text = is_xml ? bw_from_markup_paragraphs(arena, lines)
                      : bw_from_csl_markup_paragraphs(arena, lines);
    else if (text && bw_field_is_rich(field))
        text =
            is_xml ? bw_from_markup(arena, bw_str(text)) : bw_from_csl_markup(arena, bw_str(text));
    if (field == BW_PUBLISHER && bw_is_listed(record->field[BW_TYPE], "thesis report"))
        field = BW_INSTITUTION;
    return bw_reading_set(reading, record, field, text);
}

// False if the record cannot give the date back.
static bool read_date(BwArena *arena, const char *key, const json_t *value, BwRecord *record) {
    const BwPeriod period = bw_citeproc_period(arena, value);
    const bool is_whole = !bw_json_text(arena, value, "season") || period.start.season;
    if (bw_same(key, "issued")) {
        bw_citeproc_read_issued(arena, value, record);
        return is_whole;
    }
    if (bw_same(key, "original-date"))
        return bw_record_set(arena, record, BW_ORIGINAL_DATE, bw_period_text(arena, period)) &&
               period.start.date.known && is_whole;
    const bool is_event = bw_same(key, "event-date");
    if (!is_whole || !period.start.date.known || !bw_period_is_plain(period) ||
        (period.end.date.known && !is_event))
        return false;
    const BwField single = bw_same(key, "accessed") ? BW_ACCESSED : BW_DATE_ONLINE;
    record->field[is_event ? BW_EVENT_START : single] = bw_date_text(arena, period.start.date);
    if (is_event)
        record->field[BW_EVENT_END] = bw_date_text(arena, period.end.date);
    return true;
}

static void read_names(BwReading *reading, const json_t *names, BwRole role, BwRecord *record) {
    BwArena *arena = &reading->arena;
    BW_JSON_EACH (item, names) {
        BwName name = bw_citeproc_name(arena, item, role, false);
        name.part[BW_ORCID] = bw_reading_orcid(reading, record, bw_json_text(arena, item, "ORCID"));
        bw_record_add_name(arena, record, &name);
    }
}

static bool read_list(BwArena *arena, const json_t *value, BwList list, BwRecord *record) {
    BW_JSON_EACH (item, value) {
        const char *text = bw_json_text(arena, item, "");
        if (list != BW_KEYWORDS)
            bw_record_add_split(arena, record, list, text, ",; ");
        else if (json_array_size(value) > 1)
            bw_record_add(arena, record, list, text);
        else
            bw_record_add_split(arena, record, list, text, text && strchr(text, ';') ? ";" : ",");
    }
    return record->list[list].count > 0 || !bw_json_text(arena, value, "");
}

static bool read_variable(BwReading *reading, const char *key, const json_t *value,
                          BwRecord *record) {
    BwArena *arena = &reading->arena;
    for (const BwJsonField *row = BW_CSL_FIELDS; row->path; row++) {
        if (bw_lower(*key) == bw_lower(*row->path) && bw_str_is_nocase(bw_str(key), row->path))
            return read_field(reading, row->field, value, record);
    }
    if (bw_is_listed(key, "id type citation-key"))
        return true;
    if (bw_is_listed(key, "issued accessed event-date original-date available-date"))
        return read_date(arena, key, value, record);
    if (bw_is_listed(key, "ISBN ISSN"))
        return read_list(arena, value, bw_same(key, "ISBN") ? BW_ISBNS : BW_ISSNS, record);
    if (bw_same(key, "keyword"))
        return read_list(arena, value, BW_KEYWORDS, record);
    const BwRole role = bw_role_named(key);
    if (role < BW_ROLE_COUNT)
        read_names(reading, value, role, record);
    return role < BW_ROLE_COUNT;
}

// Gives the variables that it has used.
static const char *read_numbers(BwReading *reading, const json_t *object, BwRecord *record) {
    BwArena *arena = &reading->arena;
    const char **field = record->field;
    const char *usual = bw_csl_number_variable(
        &(BwRecord){.field[BW_TYPE] = field[BW_TYPE],
                    .field[BW_SERIES] = bw_json_text(arena, object, "collection-title")});
    const char *key = bw_json_at(object, "issue") ? "issue" : usual;
    if (!bw_json_at(object, key) && !bw_same(usual, "issue"))
        key = bw_json_at(object, "number") ? "number" : "collection-number";
    const char *used =
        bw_json_at(object, key) && read_field(reading, BW_NUMBER, bw_json_at(object, key), record)
            ? key
            : "";
    if (*used && !bw_same(key, usual))
        bw_record_add(arena, record, BW_SPELLINGS,
                      bw_same(key, "issue") ? key : bw_arena_format(arena, "csl:%s", key));
    if (bw_record_shape(record) != BW_IN_JOURNAL)
        return used;
    bw_record_set(arena, record, BW_ARTICLE_NUMBER, bw_json_text(arena, object, "number"));
    return field[BW_ARTICLE_NUMBER] ? bw_arena_format(arena, "%s number", used) : used;
}

void bw_csl_read(BwReading *reading, const json_t *object, BwRecord *record) {
    BwArena *arena = &reading->arena;
    record->origin = BW_FROM_CSL;
    record->field[BW_TYPE] = bw_json_text(arena, object, "type");
    bw_record_set(arena, record, BW_KEY, bw_json_text(arena, object, "citation-key"));
    bw_record_add(arena, record, BW_OTHER_KEYS, bw_json_text(arena, object, "id"));
    const char *numbers = read_numbers(reading, object, record);
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach ((json_t *)object, key, value) {
        if (json_is_null(value) || bw_is_listed(key, numbers) ||
            read_variable(reading, key, value, record))
            continue;
        char *dump = bw_must(json_dumps(value, JSON_ENCODE_ANY | JSON_SORT_KEYS));
        bw_record_add_extra(arena, record,
                            bw_clean(arena, bw_str(bw_arena_format(arena, "csl:%s", key))),
                            bw_arena_text(arena, dump));
        free(dump);
    }
    const char **field = record->field;
    if (bw_same(field[BW_PAGES], field[BW_ARTICLE_NUMBER]))
        field[BW_PAGES] = NULL;
    // The writer puts it there for a work that has a link of its own.
    const char *eprint = bw_json_text(arena, object, "custom.eprint");
    const char *arxiv = eprint ? strstr(eprint, "arxiv.org/abs/") : NULL;
    if (arxiv) {
        field[BW_EPRINT] = arxiv + strlen("arxiv.org/abs/");
        field[BW_EPRINT_TYPE] = "arxiv";
    }
    bw_reading_add(reading, record);
}

const BwFormat BW_CSL = {.name = "csl",
                         .extensions = "json",
                         .media_type = "application/vnd.citationstyles.csl+json",
                         .claims = claims,
                         .read_json = bw_csl_read,
                         .defers = true,
                         .write = bw_csl_write,
                         .opening = "[",
                         .closing = "\n]\n",
                         .extras = "csl:",
                         .home = BW_HOME_CSL,
                         .needs_keys = true};
