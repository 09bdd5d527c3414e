// The hits of dblp's publication search.
#include "formats/dblp/common.h"

#include "formats/common/json_values.h"

typedef struct {
    const char *label; // its start
    const char *entry_type;
    const char *dblp_class;
} Kind;

static const Kind KINDS[] = {{"Conference", "inproceedings", "Inproceedings"},
                             {"Journal", "article", "Article"},
                             {"Editorship", "proceedings", "Editorship"},
                             {"Parts", "incollection", "Incollection"},
                             {"Reference", "incollection", "Reference"},
                             {"Books", "book", "Book"},
                             {"Data", "misc", "Data"},
                             {"Informal", NULL, "Informal"},
                             {"Withdrawn", NULL, "Withdrawn"}};
static const BwJsonField FIELDS[] = {
    {"doi", BW_DOI},   {"volume", BW_VOLUME},       {"number", BW_NUMBER},     {"pages", BW_PAGES},
    {"year", BW_DATE}, {"publisher", BW_PUBLISHER}, {"school", BW_INSTITUTION}};

// A reply without hits has no list, so what is offered is the object that would hold it.
static bool is_empty_reply(const json_t *object) {
    return json_object_get(object, "@sent") && json_object_get(object, "@total");
}

static const json_t *info_of(const json_t *object) {
    const json_t *info = json_object_get(object, "info");
    return info ? info : object;
}

static bool claims(const json_t *object) {
    const json_t *info = info_of(object);
    const char *url = json_string_value(json_object_get(info, "url"));
    return is_empty_reply(object) ||
           (json_object_get(info, "key") && json_object_get(info, "title") &&
            (info != object || bw_json_at(info, "authors.author") ||
             (json_object_get(info, "venue") && bw_starts(url, "https://dblp.org/rec/"))));
}

static void read_kind(BwArena *arena, const json_t *info, BwRecord *record) {
    const char **field = record->field;
    const char *label = bw_json_text(arena, info, "type");
    for (const Kind *kind = KINDS; kind < KINDS + BW_COUNT(KINDS); kind++) {
        if (bw_starts(label, kind->label)) {
            field[BW_ENTRY_TYPE] = kind->entry_type;
            field[BW_DBLP_CLASS] = kind->dblp_class;
        }
    }
    if (bw_starts(field[BW_DBLP_KEY], "phd/"))
        field[BW_ENTRY_TYPE] = "phdthesis";
    else if (bw_starts(field[BW_DBLP_KEY], "ms/"))
        field[BW_ENTRY_TYPE] = "mastersthesis";
    else if (!field[BW_ENTRY_TYPE] && bw_starts(field[BW_DBLP_KEY], "conf/"))
        field[BW_ENTRY_TYPE] = "inproceedings";
    else if (!field[BW_ENTRY_TYPE])
        field[BW_ENTRY_TYPE] = bw_json_at(info, "venue") ? "article" : "misc";
    field[BW_TYPE] = bw_starts(label, "Data") ? "dataset" : bw_type_of_entry(field[BW_ENTRY_TYPE]);
}

// A volume of a series has two venues: its own short name, and then the series.
static void read_venue(BwArena *arena, const json_t *info, BwRecord *record) {
    const json_t *venues = bw_json_at(info, "venue");
    const char *first = bw_json_rich(arena, bw_json_item(venues, 0), "");
    const char *second = bw_json_rich(arena, bw_json_item(venues, 1), "");
    const BwShape shape = bw_record_shape(record);
    bw_record_set(arena, record, BW_SERIES, second);
    if (shape != BW_IS_BOOK)
        bw_record_set(arena, record, shape == BW_IN_BOOK ? BW_VENUE : BW_CONTAINER, first);
    else if (record->field[BW_VOLUME])
        bw_record_set(arena, record, BW_SERIES, first);
}

static void read_json(BwReading *reading, const json_t *object, BwRecord *record) {
    if (is_empty_reply(object))
        return;
    BwArena *arena = &reading->arena;
    const json_t *info = info_of(object);
    bw_dblp_set_key(arena, record, bw_json_text(arena, info, "key"));
    read_kind(arena, info, record);
    bw_record_set_dblp_title(arena, record, bw_json_rich(arena, info, "title"));
    bw_json_read_fields(reading, info, FIELDS, BW_COUNT(FIELDS), record);
    read_venue(arena, info, record);
    BW_JSON_EACH (school, bw_json_at(info, "school"))
        bw_record_add(arena, record, BW_OTHER_INSTITUTIONS, bw_json_plain(arena, school, ""));
    BW_JSON_EACH (link, bw_json_at(info, "ee"))
        bw_dblp_add_edition(arena, record, bw_json_plain(arena, link, ""));
    const BwRole role = bw_same(record->field[BW_DBLP_CLASS], "Editorship") ? BW_EDITOR : BW_AUTHOR;
    BW_JSON_EACH (item, bw_json_at(info, "authors.author")) {
        const BwName name = bw_dblp_name(
            arena, role, bw_json_plain(arena, item, json_is_object(item) ? "text" : ""),
            bw_json_text(arena, item, "@pid"));
        bw_record_add_name(arena, record, &name);
    }
    bw_reading_add(reading, record);
}

const BwFormat BW_DBLP_JSON = {.name = "dblp-json",
                               .media_type = "application/json",
                               .claims = claims,
                               .read_json = read_json,
                               .defers = true};
