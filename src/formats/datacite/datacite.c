// DataCite's JSON: a REST API resource, or the bare form that DOI content negotiation gives.
#include "formats/common/json_values.h"

#include "record/ids.h"

static const BwJsonField FIELDS[] = {{"doi", BW_DOI},
                                     {"publisher", BW_PUBLISHER},
                                     {"publisher.name", BW_PUBLISHER},
                                     {"version", BW_VERSION},
                                     {"language", BW_LANGUAGE},
                                     {"url", BW_URL},
                                     {"registered", BW_DATE_REGISTERED},
                                     {"citationCount", BW_CITED_BY_COUNT}};
static const BwJsonField PLACE_FIELDS[] = {
    {"volume", BW_VOLUME}, {"issue", BW_NUMBER}, {"edition", BW_EDITION}};

static const json_t *attributes_of(const json_t *object) {
    const json_t *attributes = json_object_get(object, "attributes");
    return attributes ? attributes : object;
}

static bool claims(const json_t *object) {
    const json_t *work = attributes_of(object);
    return json_is_array(json_object_get(work, "titles")) ||
           (json_object_get(work, "doi") && (work != object || json_object_get(work, "creators")));
}

// DataCite's codes for a value that is unknown, withheld or still to come, such as (:unav).
static bool is_placeholder(const char *text) {
    static const char *const CODES[] = {":unac", ":unal", ":unap", ":unas", ":unav",
                                        ":unkn", ":none", ":null", ":tba"};
    for (size_t i = 0; text && i < BW_COUNT(CODES); i++) {
        if (bw_starts(text + (*text == '('), CODES[i]))
            return true;
    }
    return false;
}

// DataCite's own `citeproc` type calls every text a journal article, and software an article.
static const char *type_of(BwArena *arena, const json_t *work) {
    const char *general =
        bw_arena_lower(arena, bw_str(bw_json_text(arena, work, "types.resourceTypeGeneral")));
    BwBuffer letters = {0};
    for (const char *at = bw_either(bw_json_text(arena, work, "types.resourceType"), ""); *at;
         at++) {
        if (bw_is_alpha(*at))
            bw_put_char(&letters, bw_lower(*at));
    }
    const char *specific = bw_buffer_finish(&letters, arena);
    const BwType *row = *general ? bw_type_named(BW_AS_OTHER, general) : NULL;
    if (row && !bw_same(row->csl, "document"))
        return row->csl;
    if (strstr(specific, "thesis") && !strstr(specific, "synthesis") &&
        !strstr(specific, "hypothesis"))
        return "thesis";
    if (bw_starts(specific, "monograph"))
        return "book";
    if (bw_is_listed(specific, "blogposting blogpost"))
        return "post-weblog";
    row = *specific ? bw_type_named(BW_AS_OTHER, specific) : NULL;
    if (row)
        return row->csl;
    return bw_same(specific, "scholarlyarticle") ? "article" : "document";
}

static void read_titles(BwArena *arena, const json_t *work, BwField field, BwRecord *record) {
    const json_t *titles = bw_json_at(work, "titles");
    const char *subtitle = NULL;
    BW_JSON_EACH (item, titles) {
        const char *title = bw_json_rich(arena, item, "title");
        if (!bw_json_text(arena, item, "titleType"))
            bw_record_set(arena, record, field, title);
        else if (bw_json_is(item, "titleType", "Subtitle"))
            subtitle = bw_either(subtitle, title);
        if (field == BW_TITLE && !bw_json_is(item, "titleType", "Subtitle") &&
            !bw_same(title, record->field[field]))
            bw_record_add(arena, record, BW_OTHER_TITLES, title);
    }
    bw_record_set(arena, record, field, bw_json_rich(arena, titles, "title"));
    bw_record_add_subtitle(arena, record, field, subtitle);
}

static BwName split_name(BwArena *arena, const json_t *item) {
    const char *whole = bw_json_plain(arena, item, json_is_object(item) ? "name" : "");
    const char *given = bw_json_plain(arena, item, "givenName");
    const char *family = bw_json_plain(arena, item, "familyName");
    const bool is_person = bw_json_is(item, "nameType", "Personal");
    BwName name = {0};
    if (is_placeholder(bw_either(whole, family)))
        return name;
    if (whole && strstr(whole, ":etal"))
        name.part[BW_LITERAL] = "others";
    else if (whole && (bw_json_is(item, "nameType", "Organizational") ||
                       (!is_person && bw_looks_like_group(whole))))
        name.part[BW_LITERAL] = whole;
    else if (!whole || (given && family))
        bw_name_from_parts(arena, given, family, &name);
    else if (is_person && !strchr(whole, ','))
        bw_name_parse_display(arena, whole, &name);
    else if (!strchr(whole, ',') || strchr(whole, '(') || !bw_name_parse(arena, whole, &name))
        name = (BwName){.part[BW_LITERAL] = whole};
    return name;
}

// Of the schemes for organizations, RORs and funders' DOIs are the ones that other sources share.
static const char *organization_id(BwArena *arena, const char *id) {
    if (id && strstr(id, "ror.org/"))
        return bw_canonical_iri(arena, id);
    return bw_doi_iri(arena, bw_doi_parse(arena, id));
}

static void read_name(BwReading *reading, const json_t *item, BwRole role, BwRecord *record) {
    BwArena *arena = &reading->arena;
    BwName name = split_name(arena, item);
    name.role = role;
    BW_JSON_EACH (entry, bw_json_at(item, "nameIdentifiers")) {
        const char *id = bw_json_text(arena, entry, "nameIdentifier");
        if (bw_json_is(entry, "nameIdentifierScheme", "ORCID orcid") ||
            (id && strstr(id, "orcid.org/")))
            name.part[BW_ORCID] =
                bw_either(name.part[BW_ORCID], bw_reading_orcid(reading, record, id));
        else if (name.part[BW_LITERAL] && !name.part[BW_AGENT])
            name.part[BW_AGENT] = organization_id(arena, id);
    }
    BW_JSON_EACH (place, bw_json_at(item, "affiliation")) {
        const BwOrganization affiliation = {
            .name = bw_json_plain(arena, place, json_is_object(place) ? "name" : ""),
            .id = organization_id(arena, bw_json_text(arena, place, "affiliationIdentifier"))};
        if ((affiliation.name && !is_placeholder(affiliation.name)) || affiliation.id)
            BW_APPEND(arena, name.affiliations, affiliation);
    }
    bw_record_add_name(arena, record, &name);
}

static void read_names(BwReading *reading, const json_t *work, BwRecord *record) {
    BW_JSON_EACH (item, bw_json_at(work, "creators"))
        read_name(reading, item, BW_AUTHOR, record);
    BW_JSON_EACH (item, bw_json_at(work, "contributors")) {
        // The others host, register or pay for the work, and have no part in it.
        if (bw_json_is(item, "contributorType",
                       "HostingInstitution Distributor RegistrationAgency RegistrationAuthority "
                       "RightsHolder Sponsor Funder"))
            continue;
        const BwRole role = bw_role_named(bw_json_text(&reading->arena, item, "contributorType"));
        read_name(reading, item, role == BW_EDITOR || role == BW_TRANSLATOR ? role : BW_CONTRIBUTOR,
                  record);
    }
}

static void read_place(BwReading *reading, const json_t *place, BwRecord *record) {
    BwArena *arena = &reading->arena;
    bw_json_read_fields(reading, place, PLACE_FIELDS, BW_COUNT(PLACE_FIELDS), record);
    bw_record_set(arena, record, BW_PAGES,
                  bw_pages_join(arena, bw_json_text(arena, place, "firstPage"),
                                bw_json_text(arena, place, "lastPage")));
    const json_t *related = bw_json_at(place, "relatedItemIdentifier");
    const char *scheme = bw_either(bw_json_text(arena, related, "relatedItemIdentifierType"),
                                   bw_json_text(arena, place, "identifierType"));
    if (bw_is_listed(scheme, "ISSN EISSN ISBN"))
        bw_json_read_list(reading, related ? related : place,
                          related ? "relatedItemIdentifier" : "identifier",
                          bw_same(scheme, "ISBN") ? BW_ISBNS : BW_ISSNS, record);
}

static void read_container(BwReading *reading, const json_t *work, BwRecord *record) {
    BwArena *arena = &reading->arena;
    const BwField outer = bw_record_shape(record) == BW_IS_BOOK ? BW_SERIES : BW_CONTAINER;
    BW_JSON_EACH (item, bw_json_at(work, "relatedItems")) {
        if (!bw_json_is(item, "relationType", "IsPublishedIn"))
            continue;
        const BwField field = record->field[outer] ? BW_SERIES : outer;
        if (!record->field[field])
            read_titles(arena, item, field, record);
        read_place(reading, item, record);
    }
    bw_record_set(arena, record, outer, bw_json_rich(arena, work, "container.title"));
    read_place(reading, bw_json_at(work, "container"), record);
}

// The publication year is the one to cite; an issue date only makes it more exact.
static void read_dates(BwArena *arena, const json_t *work, BwRecord *record) {
    const char *year = bw_json_text(arena, work, "publicationYear");
    BW_JSON_EACH (item, bw_json_at(work, "dates")) {
        const char *date = bw_date_normalize(arena, bw_json_text(arena, item, "date"));
        if (bw_json_is(item, "dateType", "Issued") && (!year || bw_starts(date, year)))
            bw_record_set(arena, record, BW_DATE, date);
        else if (bw_json_is(item, "dateType", "Accepted"))
            bw_record_set(arena, record, BW_DATE_ACCEPTED, date);
        else if (bw_json_is(item, "dateType", "Withdrawn"))
            bw_record_set(arena, record, BW_STATUS, "Withdrawn");
    }
    bw_record_set_date(arena, record, year);
}

static void read_relations(BwArena *arena, const json_t *work, BwRecord *record) {
    BW_JSON_EACH (item, bw_json_at(work, "relatedIdentifiers")) {
        const char *doi = bw_doi_parse(arena, bw_json_text(arena, item, "relatedIdentifier"));
        if (doi && bw_json_is(item, "relationType", "References Cites"))
            BW_APPEND(arena, record->references, (BwReference){.part[BW_REF_DOI] = doi});
        // This is how arXiv names the published version.
        if (doi && bw_starts(record->field[BW_DOI], "10.48550/") && !bw_starts(doi, "10.48550/") &&
            bw_json_is(item, "relationType", "IsVersionOf"))
            bw_record_add(arena, record, BW_PUBLISHED_AS, bw_doi_iri(arena, doi));
    }
    BW_JSON_EACH (item, bw_json_at(work, "fundingReferences")) {
        const BwFunding funding = {
            {.name = bw_json_plain(arena, item, "funderName"),
             .id = organization_id(arena, bw_json_text(arena, item, "funderIdentifier"))},
            bw_json_plain(arena, item, "awardNumber")};
        if (funding.funder.name || funding.funder.id)
            BW_APPEND(arena, record->funding, funding);
    }
}

static void read_identifiers(BwArena *arena, const json_t *work, BwRecord *record) {
    BW_JSON_EACH (item, bw_json_at(work, "identifiers")) {
        const char *id = bw_json_text(arena, item, "identifier");
        if (bw_json_is(item, "identifierType", "arXiv") && bw_arxiv_parse(arena, id)) {
            bw_record_set(arena, record, BW_EPRINT, bw_arxiv_parse(arena, id));
            bw_record_set(arena, record, BW_EPRINT_TYPE, "arxiv");
        } else if (bw_json_is(item, "identifierType", "ISBN isbn"))
            bw_record_add(arena, record, BW_ISBNS, id);
        else if (bw_json_is(item, "identifierType", "PMID pmid"))
            bw_record_set(arena, record, BW_PMID, bw_pmid_parse(arena, id));
    }
}

// A thesis or a report has its kind in the free type, and its school or institution as publisher.
static void read_kind(BwArena *arena, const json_t *work, BwRecord *record) {
    const char **field = record->field;
    const char *kind = bw_json_plain(arena, work, "types.resourceType");
    const bool is_thesis = bw_same(field[BW_TYPE], "thesis");
    if (is_thesis || bw_same(field[BW_TYPE], "report")) {
        field[BW_INSTITUTION] = field[BW_PUBLISHER];
        field[BW_PUBLISHER] = NULL;
    }
    const bool is_general =
        bw_str_is_nocase(bw_str(kind),
                         bw_either(bw_json_text(arena, work, "types.resourceTypeGeneral"), "")) ||
        bw_is_listed(kind, "Thesis thesis Text");
    if (!is_general && (is_thesis || bw_is_listed(field[BW_TYPE], "report document graphic")))
        bw_record_set(arena, record, BW_GENRE, kind);
    BW_JSON_EACH (size, bw_json_at(work, "sizes")) {
        const char *text = bw_either(bw_json_text(arena, size, ""), "");
        const size_t digits = strspn(text, "0123456789");
        if (digits && bw_same(text + digits, " pages"))
            bw_record_set(arena, record, BW_PAGE_COUNT, bw_arena_copy(arena, text, digits));
    }
}

static void drop_placeholders(BwRecord *record) {
    for (BwField field = 0; field < BW_FIELD_COUNT; field++) {
        if (is_placeholder(record->field[field]))
            record->field[field] = NULL;
    }
}

static void read_json(BwReading *reading, const json_t *object, BwRecord *record) {
    BwArena *arena = &reading->arena;
    const json_t *work = attributes_of(object);
    record->origin = BW_FROM_DATACITE;
    record->field[BW_TYPE] = type_of(arena, work);
    bw_json_read_fields(reading, work, FIELDS, BW_COUNT(FIELDS), record);
    bw_record_set(arena, record, BW_DOI, bw_json_text(arena, object, "id"));
    read_titles(arena, work, BW_TITLE, record);
    read_names(reading, work, record);
    read_container(reading, work, record);
    read_dates(arena, work, record);
    read_relations(arena, work, record);
    read_identifiers(arena, work, record);
    read_kind(arena, work, record);
    BW_JSON_EACH (item, bw_json_at(work, "descriptions")) {
        if (bw_json_is(item, "descriptionType", "Abstract"))
            bw_record_set(arena, record, BW_ABSTRACT,
                          bw_json_paragraphs(arena, item, "description"));
    }
    BW_JSON_EACH (item, bw_json_at(work, "subjects"))
        bw_record_add_split(arena, record, BW_KEYWORDS, bw_json_plain(arena, item, "subject"), ";");
    BW_JSON_EACH (item, bw_json_at(work, "rightsList")) {
        const char *iri = bw_json_text(arena, item, "rightsUri");
        // These say who may read the work, which is no licence.
        if (!bw_starts(iri, "info:eu-repo/"))
            bw_record_add(arena, record, BW_LICENSES,
                          bw_either(iri, bw_json_plain(arena, item, "rights")));
    }
    drop_placeholders(record);
    bw_reading_add(reading, record);
}

const BwFormat BW_DATACITE = {.name = "datacite",
                              .media_type = "application/vnd.datacite.datacite+json",
                              .claims = claims,
                              .read_json = read_json,
                              .defers = true};
