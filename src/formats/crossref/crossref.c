// Crossref's REST API: a work, or what DOI content negotiation makes of one.
#include "formats/crossref/crossref.h"

#include "formats/common/citeproc.h"
#include "record/date.h"
#include "record/ids.h"

static const BwJsonField FIELDS[] = {{"DOI", BW_DOI},
                                     {"id", BW_KEY},
                                     {"title", BW_TITLE},
                                     {"project.project-title.title", BW_TITLE},
                                     {"original-title", BW_ORIGINAL_TITLE},
                                     {"short-title", BW_SHORT_TITLE},
                                     {"short-container-title", BW_SHORT_CONTAINER},
                                     {"container-title-short", BW_SHORT_CONTAINER},
                                     {"volume", BW_VOLUME},
                                     {"issue", BW_NUMBER},
                                     {"journal-issue.issue", BW_NUMBER},
                                     {"page", BW_PAGES},
                                     {"article-number", BW_ARTICLE_NUMBER},
                                     {"edition-number", BW_EDITION},
                                     {"version.version", BW_VERSION},
                                     {"publisher", BW_PUBLISHER},
                                     {"publisher-location", BW_ADDRESS},
                                     {"institution.name", BW_INSTITUTION},
                                     {"degree", BW_GENRE},
                                     {"abstract", BW_ABSTRACT},
                                     {"project.project-description.description", BW_ABSTRACT},
                                     {"description", BW_ABSTRACT},
                                     {"part-number", BW_PART},
                                     {"standards-body.name", BW_ORGANIZER},
                                     {"language", BW_LANGUAGE},
                                     {"URL", BW_URL},
                                     {"event.name", BW_EVENT},
                                     {"event", BW_EVENT},
                                     {"event.acronym", BW_EVENT_ACRONYM},
                                     {"event.location", BW_EVENT_PLACE},
                                     {"is-referenced-by-count", BW_CITED_BY_COUNT}};
static const BwJsonField DATES[] = {
    {"published-online", BW_DATE_ONLINE}, {"published-print", BW_DATE_PRINT},
    {"accepted", BW_DATE_ACCEPTED},       {"created", BW_DATE_REGISTERED},
    {"event.start", BW_EVENT_START},      {"event.end", BW_EVENT_END}};

static bool claims(const json_t *object) {
    const char *type = json_string_value(json_object_get(object, "type"));
    if (json_object_get(object, "reference-count") || json_object_get(object, "member") ||
        json_is_array(json_object_get(object, "title")))
        return json_object_get(object, "DOI") || type;
    const BwType *row = bw_type_named(BW_AS_CROSSREF, type);
    return (row && !bw_same(row->csl, type)) ||
           (!type && json_object_get(object, "DOI") && !json_object_get(object, "id"));
}

static BwOrganization organization(BwArena *arena, const json_t *object) {
    const char *doi = bw_doi_parse(arena, bw_json_text(arena, object, "DOI"));
    const char *ror = NULL;
    BW_JSON_EACH (item, bw_json_at(object, "id")) {
        const char *type = bw_json_text(arena, item, "id-type");
        const char *value = bw_json_text(arena, item, "id");
        if (!ror && bw_same(type, "ROR"))
            ror = bw_canonical_iri(arena, value);
        if (!doi && bw_same(type, "DOI"))
            doi = bw_doi_parse(arena, value);
    }
    return (BwOrganization){.name =
                                bw_json_plain(arena, object, json_is_object(object) ? "name" : ""),
                            .id = doi ? bw_doi_iri(arena, doi) : ror,
                            .ror = doi && bw_starts(ror, BW_RORS) ? ror : NULL};
}

static void read_names(BwReading *reading, const json_t *names, BwRole role, BwRecord *record) {
    BwArena *arena = &reading->arena;
    BW_JSON_EACH (item, names) {
        BwName name = bw_citeproc_name(arena, item, role, true);
        name.part[BW_ORCID] = bw_reading_orcid(reading, record, bw_json_text(arena, item, "ORCID"));
        if (name.part[BW_LITERAL])
            name.part[BW_AGENT] = organization(arena, item).id;
        BW_JSON_EACH (place, bw_json_at(item, "affiliation")) {
            const BwOrganization affiliation = organization(arena, place);
            if (affiliation.name || affiliation.id)
                BW_APPEND(arena, name.affiliations, affiliation);
        }
        bw_record_add_name(arena, record, &name);
    }
}

// A grant has its people and its funders in its projects.
static void read_grant(BwReading *reading, const json_t *object, BwRecord *record) {
    static const char *const PEOPLE[] = {"lead-investigator", "co-lead-investigator",
                                         "investigator"};
    BwArena *arena = &reading->arena;
    bw_record_set(arena, record, BW_GENRE, "Grant");
    bw_record_set(arena, record, BW_NUMBER, bw_json_plain(arena, object, "award"));
    for (size_t i = 0; i < BW_COUNT(PEOPLE); i++)
        read_names(reading, bw_json_at(bw_json_at(object, "project"), PEOPLE[i]), BW_AUTHOR,
                   record);
    BW_JSON_EACH (project, bw_json_at(object, "project")) {
        BW_JSON_EACH (funding, bw_json_at(project, "funding")) {
            const BwOrganization funder = organization(arena, bw_json_at(funding, "funder"));
            if (funder.name || funder.id)
                BW_APPEND(arena, record->funding, (BwFunding){funder, record->field[BW_NUMBER]});
        }
    }
}

static void read_funding(BwArena *arena, const json_t *object, BwRecord *record) {
    BW_JSON_EACH (item, bw_json_at(object, "funder")) {
        const BwOrganization funder = organization(arena, item);
        const size_t before = record->funding.count;
        BW_JSON_EACH (award, bw_json_at(item, "award")) {
            const char *number = bw_json_plain(arena, award, "");
            if (number)
                BW_APPEND(arena, record->funding, (BwFunding){funder, number});
        }
        BW_JSON_EACH (award, bw_json_at(item, "award-info")) {
            const char *number = bw_either(bw_json_plain(arena, award, "award-number"),
                                           bw_json_text(arena, award, "DOI"));
            if (number)
                BW_APPEND(arena, record->funding, (BwFunding){funder, number});
        }
        if (record->funding.count == before && (funder.name || funder.id))
            BW_APPEND(arena, record->funding, (BwFunding){funder, NULL});
    }
}

static void read_reference(BwArena *arena, const json_t *item, size_t index, BwRecord *record) {
    BwReference reference = {.part[BW_REF_DOI] =
                                 bw_doi_parse(arena, bw_json_text(arena, item, "DOI")),
                             .position = (uint32_t)index + 1};
    const char **part = reference.part;
    for (size_t i = 0; i < BW_REF_PART_COUNT; i++) {
        if (BW_CROSSREF_REFERENCE_KEYS[i])
            part[i] = bw_json_plain(arena, item, BW_CROSSREF_REFERENCE_KEYS[i]);
    }
    const char *volume = bw_either(bw_json_plain(arena, item, "volume-title"),
                                   bw_json_plain(arena, item, "series-title"));
    // Beside an unstructured text, a volume title is as often the venue as the title.
    const BwReferencePart volume_part =
        part[BW_REF_TITLE] || part[BW_REF_TEXT] ? BW_REF_CONTAINER : BW_REF_TITLE;
    part[volume_part] = bw_either(part[volume_part], volume);
    part[BW_REF_YEAR] = bw_date_year(arena, bw_date_normalize(arena, part[BW_REF_YEAR]));
    // Such a reference could be taken for another; its key keeps it apart.
    const bool tells_little =
        !part[BW_REF_DOI] && !part[BW_REF_TITLE] && !part[BW_REF_TEXT] &&
        !(part[BW_REF_AUTHOR] && part[BW_REF_YEAR] && part[BW_REF_CONTAINER] && part[BW_REF_PAGE]);
    const char *key = tells_little ? bw_json_text(arena, item, "key") : NULL;
    if (key && strchr(key, '#'))
        part[BW_REF_KEY] = key;
    else if (tells_little)
        part[BW_REF_KEY] = bw_arena_format(arena, "%s#%s", bw_either(record->field[BW_DOI], ""),
                                           key ? key : bw_arena_format(arena, "%zu", index + 1));
    BW_APPEND(arena, record->references, reference);
}

static void read_containers(BwArena *arena, const json_t *object, BwRecord *record) {
    const json_t *titles = bw_json_at(object, "container-title");
    const char *first = bw_json_rich(arena, bw_json_item(titles, 0), "");
    const char *second = bw_json_rich(arena, bw_json_item(titles, 1), "");
    const BwShape shape = bw_record_shape(record);
    const bool has_series = shape == BW_IS_BOOK || (shape == BW_IN_BOOK && bw_json_item(titles, 1));
    // Our writer names the series where its place would be misread.
    const bool is_swapped = shape == BW_IN_BOOK && has_series &&
                            !bw_json_at(object, "collection-title") &&
                            bw_crossref_series_is_second(arena, first, second);
    if (has_series)
        bw_record_set(arena, record, BW_SERIES, is_swapped ? second : first);
    if (shape != BW_IS_BOOK)
        bw_record_set(arena, record, BW_CONTAINER, has_series && !is_swapped ? second : first);
}

static void read_links(BwReading *reading, const json_t *object, BwRecord *record) {
    BwArena *arena = &reading->arena;
    bw_record_add(arena, record, BW_OTHER_URLS,
                  bw_json_text(arena, object, "resource.primary.URL"));
    BW_JSON_EACH (link, bw_json_at(object, "link")) {
        // The links for text miners and plagiarism services may need a token.
        if (bw_json_is(link, "content-type", "application/pdf") &&
            !bw_json_is(link, "intended-application", "similarity-checking text-mining"))
            bw_record_set(arena, record, BW_PDF, bw_json_text(arena, link, "URL"));
    }
    for (size_t i = 0; i < BW_COUNT(BW_CROSSREF_RELATIONS); i++) {
        BW_JSON_EACH (related,
                      json_object_get(bw_json_at(object, "relation"), BW_CROSSREF_RELATIONS[i]))
            bw_record_add(
                arena, record, (BwList)(BW_PUBLISHED_AS + i),
                bw_doi_iri(arena, bw_doi_parse(arena, bw_json_text(arena, related, "id"))));
    }
}

// The others are for text miners, for the accepted manuscript, or for sharing within a group.
static void read_licenses(BwArena *arena, const json_t *object, BwRecord *record) {
    BW_JSON_EACH (license, bw_json_at(object, "license")) {
        const char *link = bw_json_text(arena, license, "URL");
        if (link && !bw_json_is(license, "content-version", "tdm am stm-asf") &&
            !strstr(link, "/tdm") && !strstr(link, "text-and-data-mining"))
            bw_record_add(arena, record, BW_LICENSES, link);
    }
}

static bool is_retraction(const json_t *update) {
    return bw_json_is(update, "type", "retraction Retraction withdrawal removal");
}

// A publisher may put the notice in the place of the work, under the same DOI.
static void read_retractions(BwArena *arena, const json_t *object, BwRecord *record) {
    static const BwJsonField UPDATES[] = {{"updated-by", BW_RETRACTION},
                                          {"update-to", BW_RETRACTS}};
    for (const BwJsonField *row = UPDATES; row < UPDATES + BW_COUNT(UPDATES); row++) {
        BW_JSON_EACH (update, bw_json_at(object, row->path)) {
            if (!is_retraction(update))
                continue;
            const char *doi = bw_doi_parse(arena, bw_json_text(arena, update, "DOI"));
            const bool is_own = doi && bw_same(doi, record->field[BW_DOI]);
            if (is_own || row->field == BW_RETRACTION)
                record->field[BW_STATUS] = BW_RETRACTED;
            bw_record_set(arena, record, row->field, is_own ? NULL : bw_doi_iri(arena, doi));
        }
    }
}

static const char *type_of(BwArena *arena, const json_t *object) {
    static const char *const POSTED[][2] = {
        {"blog", "post-weblog"}, {"dissertation", "thesis"}, {"report", "report"}};
    const char *type = bw_json_text(arena, object, "type");
    const char *subtype = bw_json_text(arena, object, "subtype");
    // Our writer names there the types that Crossref lacks.
    if (json_object_get(object, "id") && bw_same(bw_type(subtype)->csl, subtype))
        return subtype;
    for (size_t i = 0; i < BW_COUNT(POSTED) && bw_same(type, "posted-content"); i++) {
        if (bw_same(subtype, POSTED[i][0]))
            return POSTED[i][1];
    }
    const BwType *row = bw_type_named(BW_AS_CROSSREF, type);
    return (row ? row : bw_type(type))->csl;
}

static void read_titles(BwReading *reading, const json_t *object, BwRecord *record) {
    BwArena *arena = &reading->arena;
    const char **field = record->field;
    field[BW_TITLE] = bw_either(field[BW_TITLE], field[BW_ORIGINAL_TITLE]);
    if (bw_same(field[BW_ORIGINAL_TITLE], field[BW_TITLE]))
        field[BW_ORIGINAL_TITLE] = NULL;
    BW_JSON_EACH (title, bw_json_at(object, "title")) {
        const char *other = title_index ? bw_json_plain(arena, title, "") : NULL;
        if (!bw_same(other, bw_plain(arena, field[BW_ORIGINAL_TITLE])))
            bw_record_add(arena, record, BW_OTHER_TITLES, other);
    }
    bw_record_add_subtitle(arena, record, BW_TITLE, bw_json_rich(arena, object, "subtitle"));
    read_containers(arena, object, record);
}

static void read_json(BwReading *reading, const json_t *object, BwRecord *record) {
    static const char *const ISSUED[] = {
        "issued", "published", "published-print", "published-online",
        "posted", "approved",  "award-start",     "project.award-start"};
    BwArena *arena = &reading->arena;
    const char *type = bw_json_text(arena, object, "type");
    record->origin = BW_FROM_CROSSREF;
    record->field[BW_TYPE] = type_of(arena, object);
    if (bw_same(type, "proceedings"))
        record->field[BW_ENTRY_TYPE] = type;
    bw_json_read_fields(reading, object, FIELDS, BW_COUNT(FIELDS), record);
    // Publishers deposit 0 for a book without an edition.
    if (bw_same(record->field[BW_EDITION], "0"))
        record->field[BW_EDITION] = NULL;
    read_titles(reading, object, record);
    for (size_t i = 0; i < BW_COUNT(ISSUED); i++)
        bw_citeproc_read_issued(arena, bw_json_at(object, ISSUED[i]), record);
    for (size_t i = 0; i < BW_COUNT(DATES); i++)
        record->field[DATES[i].field] = bw_citeproc_date(arena, bw_json_at(object, DATES[i].path));
    bw_json_read_list(reading, bw_json_at(object, "ISSN"), "", BW_ISSNS, record);
    bw_json_read_list(reading, bw_json_at(object, "ISBN"), "", BW_ISBNS, record);
    bw_json_read_list(reading, bw_json_at(object, "subject"), "", BW_KEYWORDS, record);
    BW_JSON_EACH (institution, bw_json_at(object, "institution"))
        bw_record_add(arena, record, BW_OTHER_INSTITUTIONS,
                      institution_index ? bw_json_plain(arena, institution, "name") : NULL);
    read_links(reading, object, record);
    read_licenses(arena, object, record);
    read_retractions(arena, object, record);
    for (size_t i = 0; i < BW_COUNT(BW_CROSSREF_ROLES); i++)
        read_names(reading, json_object_get(object, bw_role_name(BW_CROSSREF_ROLES[i])),
                   BW_CROSSREF_ROLES[i], record);
    if (bw_same(type, "grant"))
        read_grant(reading, object, record);
    read_funding(arena, object, record);
    BW_JSON_EACH (reference, bw_json_at(object, "reference"))
        read_reference(arena, reference, reference_index, record);
    bw_reading_add(reading, record);
}

const BwFormat BW_CROSSREF_JSON = {
    .name = "crossref",
    .media_type = "application/json",
    .claims = claims,
    .read_json = read_json,
    .defers = true,
    .write = bw_crossref_write,
    .opening = "{\"status\": \"ok\", \"message-type\": \"work-list\", \"message\": {\"items\": [",
    .closing = "\n]}}\n",
    .needs_keys = true};
