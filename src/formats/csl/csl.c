// CSL-JSON. Variables that the record model lacks travel as extras.
#include "formats/common/citeproc.h"

#include "base/escape.h"
#include "text/markup.h"

// A field's first row is the one that is written.
static const BwJsonField FIELDS[] = {{"title", BW_TITLE},
                                     {"title-short", BW_SHORT_TITLE},
                                     {"shortTitle", BW_SHORT_TITLE},
                                     {"container-title", BW_CONTAINER},
                                     {"container-title-short", BW_SHORT_CONTAINER},
                                     {"journalAbbreviation", BW_SHORT_CONTAINER},
                                     {"collection-title", BW_SERIES},
                                     {"volume", BW_VOLUME},
                                     {"page", BW_PAGES},
                                     {"chapter-number", BW_CHAPTER},
                                     {"edition", BW_EDITION},
                                     {"version", BW_VERSION},
                                     {"publisher", BW_PUBLISHER},
                                     {"publisher-place", BW_ADDRESS},
                                     {"genre", BW_GENRE},
                                     {"event-title", BW_EVENT},
                                     {"event", BW_EVENT},
                                     {"event-place", BW_EVENT_PLACE},
                                     {"DOI", BW_DOI},
                                     {"PMID", BW_PMID},
                                     {"URL", BW_URL},
                                     {"language", BW_LANGUAGE},
                                     {"abstract", BW_ABSTRACT},
                                     {"note", BW_NOTE_TEXT}};

static const char *number_variable(const BwRecord *record) {
    return bw_record_shape(record) == BW_IN_JOURNAL || bw_same(record->field[BW_TYPE], "periodical")
               ? "issue"
               : "number";
}

static void write_name(BwJsonWriter *json, const BwName *name) {
    static const struct {
        BwNamePart part;
        const char *opening;
    } PARTS[] = {{BW_FAMILY, "\"family\": "},
                 {BW_GIVEN, "\"given\": "},
                 {BW_DROPPING_PARTICLE, "\"dropping-particle\": "},
                 {BW_PARTICLE, "\"non-dropping-particle\": "},
                 {BW_SUFFIX, "\"suffix\": "},
                 {BW_LITERAL, "\"literal\": "}};
    BwBuffer *out = bw_json_raw(json, NULL);
    const char *before = "{";
    for (size_t i = 0; i < BW_COUNT(PARTS); i++) {
        if (!name->part[PARTS[i].part])
            continue;
        bw_put(out, before);
        bw_put(out, PARTS[i].opening);
        bw_put_quoted(out, bw_str(name->part[PARTS[i].part]));
        before = ", ";
    }
    if (*before == '{') {
        bw_put(out, "{\"literal\": ");
        bw_put_quoted(out, bw_str(bw_either(name->part[BW_ORCID], name->part[BW_AGENT])));
    }
    bw_put_char(out, '}');
}

static BwField stand_in_publisher(const BwRecord *record) {
    if (record->field[BW_INSTITUTION])
        return BW_INSTITUTION;
    return record->field[BW_ORGANIZER] ? BW_ORGANIZER : BW_HOW_PUBLISHED;
}

static const char *field_text(BwWriting *writing, BwField field) {
    const BwRecord *record = writing->record;
    // Only titles are recased by a style, so elsewhere protection would be noise.
    const char *text =
        bw_take_tagged(writing, field, field == BW_TITLE ? BW_TAGS_CSL : BW_TAGS_CSL_STYLE);
    if (!text && field == BW_PUBLISHER)
        text = bw_take_plain(writing, stand_in_publisher(record));
    if (!text && field == BW_GENRE && bw_same(record->field[BW_ENTRY_TYPE], "mastersthesis"))
        text = "Master's thesis";
    if (!text && field == BW_PAGES)
        text = bw_take(writing, BW_ARTICLE_NUMBER);
    return text;
}

static void write_extras(BwWriting *writing) {
    BW_EACH (extra, writing->record->extras) {
        json_t *value = bw_starts(extra->name, "csl:")
                            ? bw_json_parse(bw_str(extra->value), JSON_DECODE_ANY, NULL)
                            : NULL;
        if (value)
            bw_put(bw_json_raw(&writing->json, extra->name + 4), extra->value);
        json_decref(value);
    }
}

static void write_dates(BwWriting *writing) {
    BwJsonWriter *json = &writing->json;
    const char *date = bw_take(writing, BW_DATE);
    const char *end = bw_take(writing, BW_DATE_END);
    const char *words = bw_take(writing, BW_DATE_TEXT);
    if (!bw_record_extra(writing->record, "csl:issued")) {
        bw_citeproc_put_date(json, "issued", date, end);
        if (!date && words) {
            bw_json_open(json, "issued", '{');
            bw_json_put(json, "literal", words);
            bw_json_close(json, '}');
        }
    }
    bw_citeproc_put_date(json, "event-date", bw_take(writing, BW_EVENT_START),
                         bw_take(writing, BW_EVENT_END));
    bw_citeproc_put_date(json, "accessed", bw_take(writing, BW_ACCESSED), NULL);
}

static void write_record(BwWriting *writing) {
    const BwRecord *record = writing->record;
    BwJsonWriter *json = &writing->json;
    bw_json_open(json, NULL, '{');
    bw_json_put(json, "id", writing->key);
    bw_json_put(json, "type", record->field[BW_TYPE]);
    for (BwRole role = BW_AUTHOR; role < BW_ROLE_COUNT; role++) {
        const BwNames names = bw_record_names(record, role);
        if (!names.count)
            continue;
        bw_json_open(json, bw_role_name(role), '[');
        BW_EACH (name, names)
            write_name(json, name);
        bw_json_close(json, ']');
    }
    bw_holds(writing, BW_LOSS_TRANSLATORS);
    for (size_t i = 0; i < BW_COUNT(FIELDS); i++) {
        if (!i || FIELDS[i].field != FIELDS[i - 1].field)
            bw_json_put(json, FIELDS[i].path, field_text(writing, FIELDS[i].field));
    }
    if (record->field[BW_NUMBER])
        bw_json_put(json,
                    bw_texts_contain(&record->list[BW_SPELLINGS], "issue")
                        ? "issue"
                        : number_variable(record),
                    bw_take_plain(writing, BW_NUMBER));
    write_dates(writing);
    bw_json_put(json, "ISBN", bw_take_joined(writing, BW_ISBNS, ", "));
    bw_json_put(json, "ISSN", bw_take_joined(writing, BW_ISSNS, ", "));
    bw_json_put(json, "keyword", bw_take_joined(writing, BW_KEYWORDS, ", "));
    write_extras(writing);
    bw_json_close(json, '}');
}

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
    const char *text = bw_json_text(arena, value, "");
    if (!text && (json_is_object(value) || json_array_size(value)))
        return false;
    if (field == BW_NOTE_TEXT && json_is_string(value))
        text = bw_clean_lines(arena, bw_str(json_string_value(value)));
    else if (text && bw_field_is_rich(field)) {
        const bool is_xml = strstr(text, "<jats:") || strstr(text, "&amp;");
        text =
            is_xml ? bw_from_markup(arena, bw_str(text)) : bw_from_csl_markup(arena, bw_str(text));
    }
    if (field == BW_PUBLISHER && bw_is_listed(record->field[BW_TYPE], "thesis report"))
        field = BW_INSTITUTION;
    return bw_reading_set(reading, record, field, text);
}

// Seasons, open ranges and `circa` have no place in the model's dates.
static bool is_plain_date(BwArena *arena, const json_t *date) {
    const json_t *parts = json_object_get(date, "date-parts");
    for (size_t i = 0; i < json_array_size(parts); i++) {
        if (json_is_array(json_array_get(parts, i)) &&
            ((i && !bw_citeproc_date(arena, date, i)) ||
             json_integer_value(json_array_get(json_array_get(parts, i), 1)) > 12))
            return false;
    }
    return !json_object_get(date, "season") && !json_object_get(date, "circa");
}

static bool read_date(BwArena *arena, const char *key, const json_t *value, BwRecord *record) {
    const BwField field = bw_same(key, "accessed") ? BW_ACCESSED : BW_EVENT_START;
    if (bw_same(key, "issued"))
        bw_citeproc_read_issued(arena, value, record);
    else if (is_plain_date(arena, value)) {
        record->field[field] = bw_citeproc_date(arena, value, 0);
        if (field == BW_EVENT_START)
            record->field[BW_EVENT_END] = bw_citeproc_date(arena, value, 1);
        return record->field[field] != NULL;
    }
    return is_plain_date(arena, value);
}

static bool read_variable(BwReading *reading, const char *key, const json_t *value,
                          BwRecord *record) {
    BwArena *arena = &reading->arena;
    for (size_t i = 0; i < BW_COUNT(FIELDS); i++) {
        if (bw_str_is_nocase(bw_str(key), FIELDS[i].path))
            return read_field(reading, FIELDS[i].field, value, record);
    }
    for (BwRole role = BW_AUTHOR; role < BW_ROLE_COUNT; role++) {
        if (!bw_same(key, bw_role_name(role)))
            continue;
        BW_JSON_EACH (item, value) {
            BwName name = bw_citeproc_name(arena, item, role, false);
            name.part[BW_ORCID] =
                bw_reading_orcid(reading, record, bw_json_text(arena, item, "ORCID"));
            bw_record_add_name(arena, record, &name);
        }
        return true;
    }
    if (bw_is_listed(key, "ISBN ISSN keyword")) {
        const BwList numbers = bw_same(key, "ISBN") ? BW_ISBNS : BW_ISSNS;
        const BwList list = bw_same(key, "keyword") ? BW_KEYWORDS : numbers;
        BW_JSON_EACH (item, value)
            bw_record_add_split(arena, record, list, bw_json_text(arena, item, ""),
                                list == BW_KEYWORDS ? ",;" : ",; ");
        return record->list[list].count > 0 || !bw_json_text(arena, value, "");
    }
    return bw_is_listed(key, "issued accessed event-date")
               ? read_date(arena, key, value, record)
               : bw_is_listed(key, "id type citation-key");
}

static void read_json(BwReading *reading, const json_t *object, BwRecord *record) {
    BwArena *arena = &reading->arena;
    record->origin = BW_FROM_CSL;
    record->field[BW_TYPE] = bw_json_text(arena, object, "type");
    bw_record_set(arena, record, BW_KEY, bw_json_text(arena, object, "citation-key"));
    bw_record_add(arena, record, BW_OTHER_KEYS, bw_json_text(arena, object, "id"));
    const char *number_key = bw_json_at(object, "issue") ? "issue" : number_variable(record);
    if (!bw_same(number_key, number_variable(record)))
        bw_record_add(arena, record, BW_SPELLINGS, "issue");
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach ((json_t *)object, key, value) {
        if (json_is_null(value) ||
            (bw_same(key, number_key) ? read_field(reading, BW_NUMBER, value, record)
                                      : read_variable(reading, key, value, record)))
            continue;
        char *dump = bw_must(json_dumps(value, JSON_ENCODE_ANY | JSON_SORT_KEYS));
        bw_record_add_extra(arena, record,
                            bw_clean(arena, bw_str(bw_arena_format(arena, "csl:%s", key))),
                            bw_arena_text(arena, dump));
        free(dump);
    }
    if (bw_same(record->field[BW_TYPE], "thesis") &&
        bw_str_starts_nocase(bw_str(record->field[BW_GENRE]), "master"))
        record->field[BW_ENTRY_TYPE] = "mastersthesis";
    bw_reading_add(reading, record);
}

const BwFormat BW_CSL = {.name = "csl",
                         .extensions = "json",
                         .media_type = "application/vnd.citationstyles.csl+json",
                         .claims = claims,
                         .read_json = read_json,
                         .write = write_record,
                         .opening = "[",
                         .closing = "\n]\n",
                         .extras = "csl:",
                         .needs_keys = true};
