#include "formats/common/citeproc.h"

#include "record/date.h"

BwName bw_citeproc_name(BwArena *arena, const json_t *object, BwRole role, bool has_entities) {
    const char *(*const text)(BwArena *, const json_t *, const char *) =
        has_entities ? bw_json_plain : bw_json_text;
    BwName name = {.role = role};
    if (json_is_string(object)) {
        bw_name_parse(arena, text(arena, object, ""), &name);
        return name;
    }
    const char *given = text(arena, object, "given");
    const char *family = text(arena, object, "family");
    if (!given && !family) {
        name.part[BW_LITERAL] =
            bw_either(text(arena, object, "literal"), text(arena, object, "name"));
        return name;
    }
    name.part[BW_GIVEN] = family ? given : NULL;
    name.part[BW_FAMILY] = bw_either(family, given);
    name.part[BW_PARTICLE] = text(arena, object, "non-dropping-particle");
    name.part[BW_DROPPING_PARTICLE] = text(arena, object, "dropping-particle");
    name.part[BW_SUFFIX] = text(arena, object, "suffix");
    return name;
}

static long part_of(const json_t *parts, size_t index) {
    const json_t *part = json_array_get(parts, index);
    if (json_is_string(part))
        return index == 1 && bw_is_alpha(*json_string_value(part))
                   ? bw_month_parse(bw_str(json_string_value(part)))
                   : strtol(json_string_value(part), NULL, 10);
    const double number = json_number_value(part);
    return number > -1e6 && number < 1e6 ? (long)number : 0;
}

const char *bw_citeproc_date(BwArena *arena, const json_t *date, size_t index) {
    const json_t *list = json_object_get(date, "date-parts");
    const bool is_flat = !json_is_array(json_array_get(list, 0)); // [2020, 1] for [[2020, 1]]
    if (is_flat && index)
        return NULL;
    const json_t *parts = is_flat ? list : json_array_get(list, index);
    const char *text =
        bw_date_text(arena, bw_date_make(part_of(parts, 0), part_of(parts, 1), part_of(parts, 2)));
    if (text || index)
        return text;
    return bw_date_normalize(arena, bw_json_text(arena, date, json_is_object(date) ? "raw" : ""));
}

void bw_citeproc_read_issued(BwArena *arena, const json_t *date, BwRecord *record) {
    if (record->field[BW_DATE])
        return;
    if (json_object_get(date, "date-parts")) {
        record->field[BW_DATE] = bw_citeproc_date(arena, date, 0);
        record->field[BW_DATE_END] = bw_citeproc_date(arena, date, 1);
    }
    bw_record_set_date(arena, record, bw_json_text(arena, date, json_is_object(date) ? "raw" : ""));
    bw_record_set_date(arena, record, bw_json_text(arena, date, "literal"));
}

static void put_parts(BwBuffer *out, const char *text) {
    const BwDate date = bw_date_parse(text, NULL);
    const int parts[] = {date.year, date.month, date.day};
    for (size_t i = 0; i < BW_COUNT(parts) && (!i || parts[i]); i++) {
        bw_put(out, i ? ", " : "[");
        bw_put_number(out, parts[i]);
    }
    bw_put_char(out, ']');
}

void bw_citeproc_put_date(BwJsonWriter *json, const char *key, const char *date, const char *end) {
    if (!date)
        return;
    BwBuffer *out = bw_json_raw(json, key);
    bw_put(out, "{\"date-parts\": [");
    put_parts(out, date);
    if (end) {
        bw_put(out, ", ");
        put_parts(out, end);
    }
    bw_put(out, "]}");
}
