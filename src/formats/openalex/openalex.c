// OpenAlex's works.
#include "formats/common/json_values.h"

#include "base/limits.h"
#include "record/date.h"
#include "record/ids.h"
#include "text/markup.h"
#include "text/unicode.h"

enum { MAX_ABSTRACT_WORDS = 100000 };

static const BwJsonField FIELDS[] = {{"doi", BW_DOI},
                                     {"ids.doi", BW_DOI},
                                     {"title", BW_TITLE},
                                     {"display_name", BW_TITLE},
                                     {"publication_date", BW_DATE},
                                     {"publication_year", BW_DATE},
                                     {"language", BW_LANGUAGE},
                                     {"biblio.volume", BW_VOLUME},
                                     {"biblio.issue", BW_NUMBER},
                                     {"primary_location.landing_page_url", BW_URL},
                                     {"primary_location.pdf_url", BW_PDF},
                                     {"best_oa_location.pdf_url", BW_PDF},
                                     {"host_venue.display_name", BW_CONTAINER},
                                     {"host_venue.publisher", BW_PUBLISHER},
                                     {"open_access.oa_status", BW_OPEN_ACCESS},
                                     {"ids.pmcid", BW_PMCID},
                                     {"cited_by_count", BW_CITED_BY_COUNT}};

static bool claims(const json_t *object) {
    return json_object_get(object, "authorships") || json_object_get(object, "publication_year") ||
           (bw_starts(json_string_value(json_object_get(object, "id")), "https://openalex.org/W") &&
            !json_object_get(object, "issued") && !json_object_get(object, "author"));
}

// The primary location may be a repository's copy of a work that a journal has published.
static const json_t *place_of_publication(const json_t *object) {
    const json_t *primary = bw_json_at(object, "primary_location");
    if (!bw_json_is(primary, "source.type", "repository metadata") ||
        !bw_json_is(object, "type",
                    "article review letter editorial erratum book-chapter conference-paper"))
        return primary;
    BW_JSON_EACH (location, bw_json_at(object, "locations")) {
        if (bw_json_is(location, "source.type", "journal conference") &&
            !bw_json_is(location, "version", "submittedVersion"))
            return location;
    }
    return primary;
}

// OpenAlex long called every paper an "article"; the publisher's own type tells them apart.
static const char *type_of(BwArena *arena, const json_t *object, const json_t *location) {
    const char *type = bw_json_text(arena, object, "type");
    const BwType *own = bw_type_named(BW_AS_OTHER, type);
    const BwType *registered =
        bw_type_named(BW_AS_CROSSREF, bw_either(bw_json_text(arena, object, "type_crossref"),
                                                bw_json_text(arena, location, "raw_type")));
    if (registered && (!own || bw_is_listed(type, "article review other")))
        return registered->csl;
    if (bw_is_listed(type, "article review") && bw_json_is(location, "source.type", "conference"))
        return "paper-conference";
    if (bw_is_listed(type, "article review") && bw_json_is(location, "source.type", "repository") &&
        bw_json_is(location, "version", "submittedVersion"))
        return "article";
    own = own ? own : bw_type_named(BW_AS_CROSSREF, type);
    if ((!own || bw_same(own->csl, "document")) && bw_json_is(location, "source.type", "journal"))
        return "article-journal";
    return own ? own->csl : "document";
}

static void read_source(BwReading *reading, const json_t *location, BwRecord *record) {
    BwArena *arena = &reading->arena;
    const json_t *source = bw_json_at(location, "source");
    const char *kind = bw_json_text(arena, source, "type");
    const char *name = bw_json_rich(arena, source, "display_name");
    const char *raw_name = bw_json_rich(arena, location, "raw_source_name");
    const BwShape shape = bw_record_shape(record);
    if (bw_same(kind, "repository")) {
        const bool is_thesis = bw_same(record->field[BW_TYPE], "thesis");
        const char *school =
            is_thesis ? bw_json_rich(arena, source, "host_organization_name") : NULL;
        if (shape == BW_STANDS_ALONE)
            bw_record_set(arena, record, school ? BW_INSTITUTION : BW_PUBLISHER,
                          bw_either(school, name));
        return;
    }
    if (bw_same(kind, "book series") && shape != BW_IN_JOURNAL) {
        bw_record_set(arena, record, BW_SERIES, name);
        name = bw_same(name, raw_name) ? NULL : raw_name;
    } else if (!name || bw_same(kind, "ebook platform"))
        name = raw_name;
    bw_record_set(arena, record, BW_CONTAINER, shape == BW_IS_BOOK ? NULL : name);
    bw_record_set(arena, record, BW_PUBLISHER,
                  bw_json_rich(arena, source, "host_organization_name"));
    bw_json_read_list(reading, bw_json_at(source, "issn"), "", BW_ISSNS, record);
}

static void read_abstract(BwReading *reading, json_t *index, BwRecord *record) {
    BwArena *arena = &reading->arena;
    BwTexts words = {0};
    size_t size = 0;
    for (void *word = json_object_iter(index); word; word = json_object_iter_next(index, word)) {
        BW_JSON_EACH (place, json_object_iter_value(word)) {
            const json_int_t at = json_is_integer(place) ? json_integer_value(place) : -1;
            size += json_object_iter_key_len(word);
            if (at < 0 || at >= MAX_ABSTRACT_WORDS || size > BW_MAX_FIELD_BYTES) {
                bw_report(reading->diag, BW_WARNING, record->place, "invalid-value",
                          "left out the abstract: it must have word positions from 0 to %d, and at "
                          "most 16 MB",
                          MAX_ABSTRACT_WORDS - 1);
                return;
            }
            while (words.count <= (size_t)at)
                BW_APPEND(arena, words, NULL);
            words.at[at] = json_object_iter_key(word);
        }
    }
    BwBuffer text = {0};
    BW_EACH (word, words) {
        bw_put(&text, *word);
        bw_put_char(&text, ' ');
    }
    bw_record_set(arena, record, BW_ABSTRACT, bw_from_markup(arena, bw_buffer_str(&text)));
    free(text.data);
}

static BwOrganization organization(BwArena *arena, const json_t *item) {
    return (BwOrganization){.name = bw_json_plain(arena, item, "display_name"),
                            .id = bw_canonical_iri(arena, bw_json_text(arena, item, "ror")),
                            .country = bw_json_text(arena, item, "country_code")};
}

static bool share_a_word(BwArena *arena, const char *a, const char *b) {
    const char *theirs = bw_fold(arena, b);
    BwStr ours = bw_str(bw_fold(arena, a));
    for (BwStr word; bw_str_split(&ours, " ", &word);) {
        if (word.size > 1 && bw_is_listed(bw_arena_str(arena, word), theirs))
            return true;
    }
    return false;
}

// NULL for the two profiles that stand for nobody, and for one under quite another name.
static const char *profile_of(BwArena *arena, const json_t *item, const char *printed_name) {
    const char *id = bw_json_text(arena, item, "author.id");
    const char *number =
        bw_starts(id, BW_OPENALEX_AUTHORS) ? id + strlen(BW_OPENALEX_AUTHORS) : NULL;
    if (!bw_str_is_digits(bw_str(number)) || bw_is_listed(number, "9999999999 5317838346"))
        return NULL;
    const char *own_name = bw_json_plain(arena, item, "author.display_name");
    return !own_name || share_a_word(arena, printed_name, own_name) ? id : NULL;
}

static bool is_patronymic(const char *word) {
    return bw_ends(word, "вич") || bw_ends(word, "вна") || bw_ends(word, "ична");
}

// Whether a name without a comma starts with the family name: it ends in a patronymic, or it is
// the profile's name with the first word moved to the end.
static bool starts_with_family(BwArena *arena, const char *text, const char *profile) {
    const char *first = strchr(text, ' ');
    const char *last = strrchr(text, ' ');
    if (!first)
        return false;
    if (last > first && is_patronymic(last) &&
        !is_patronymic(bw_arena_str(arena, bw_span(first, last))))
        return true;
    const char *turned = bw_arena_format(arena, "%s %.*s", first + 1, (int)(first - text), text);
    return profile && bw_same(bw_fold(arena, turned), bw_fold(arena, profile)) &&
           !bw_same(bw_fold(arena, text), bw_fold(arena, profile));
}

static void split_name(BwArena *arena, const char *text, const char *profile, BwName *name) {
    if (bw_looks_like_group(text))
        name->part[BW_LITERAL] = text;
    else if (strchr(text, ','))
        bw_name_parse(arena, text, name);
    else if (bw_name_parse_initials_last(arena, text, name))
        return;
    else if (starts_with_family(arena, text, profile))
        bw_name_from_parts(arena, strchr(text, ' ') + 1,
                           bw_arena_copy(arena, text, strcspn(text, " ")), name);
    else
        bw_name_parse_display(arena, text, name);
}

static void read_author(BwReading *reading, const json_t *item, BwRecord *record) {
    BwArena *arena = &reading->arena;
    // The display name is that of a profile, which OpenAlex may have matched wrongly.
    const char *text = bw_either(bw_json_plain(arena, item, "raw_author_name"),
                                 bw_json_plain(arena, item, "author.display_name"));
    // Repositories append their own number for the person: "Ann Lee (15649)".
    const char *number = text ? strstr(text, " (") : NULL;
    if (number && bw_same(number + 2 + strspn(number + 2, "0123456789"), ")"))
        text = bw_arena_str(arena, bw_span(text, number));
    BwName name = {0};
    if (text)
        split_name(arena, text, bw_json_plain(arena, item, "author.display_name"), &name);
    name.part[BW_PROFILE] = profile_of(arena, item, text);
    name.part[BW_ORCID] =
        bw_reading_orcid(reading, record, bw_json_text(arena, item, "author.orcid"));
    BW_JSON_EACH (place, bw_json_at(item, "institutions")) {
        const BwOrganization affiliation = organization(arena, place);
        if (affiliation.name || affiliation.id)
            BW_APPEND(arena, name.affiliations, affiliation);
    }
    BW_JSON_EACH (place,
                  name.affiliations.count ? NULL : bw_json_at(item, "raw_affiliation_strings")) {
        const BwOrganization affiliation = {.name = bw_json_plain(arena, place, "")};
        if (affiliation.name)
            BW_APPEND(arena, name.affiliations, affiliation);
    }
    bw_record_add_name(arena, record, &name);
}

static void put_named(json_t *map, const char *name, const json_t *value) {
    if (name && json_object_set_nocheck(map, name, (json_t *)value))
        bw_must(NULL);
}

// Awards, which older replies call grants, name their funder; only the list of funders has its ROR.
static void read_funding(BwArena *arena, const json_t *object, BwRecord *record) {
    json_t *funders = bw_must(json_object());
    json_t *awarded = bw_must(json_object());
    BW_JSON_EACH (item, bw_json_at(object, "funders"))
        put_named(funders, bw_json_plain(arena, item, "display_name"), item);
    const json_t *awards = bw_json_at(object, "awards");
    BW_JSON_EACH (item, bw_json_item(awards, 0) ? awards : bw_json_at(object, "grants")) {
        const char *name = bw_json_plain(arena, item, "funder_display_name");
        if (!name)
            continue;
        BwFunding funding = {organization(arena, json_object_get(funders, name)),
                             bw_either(bw_json_plain(arena, item, "funder_award_id"),
                                       bw_json_plain(arena, item, "award_id"))};
        funding.funder.name = name;
        BW_APPEND(arena, record->funding, funding);
        put_named(awarded, name, json_true());
    }
    BW_JSON_EACH (item, bw_json_at(object, "funders")) {
        const BwOrganization funder = organization(arena, item);
        if (funder.name && !json_object_get(awarded, funder.name))
            BW_APPEND(arena, record->funding, (BwFunding){funder, NULL});
    }
    json_decref(funders);
    json_decref(awarded);
}

// OpenAlex names a licence without its version, so its own IRI for that is all that is true.
static void read_license(BwArena *arena, const json_t *location, BwRecord *record) {
    const char *name = bw_json_text(arena, location, "license");
    if (name && !bw_is_listed(name, "other-oa implied-oa publisher-specific-oa unspecified-oa"))
        bw_record_add(arena, record, BW_LICENSES,
                      bw_iri_under(arena, "https://openalex.org/licenses/", name));
}

static void read_json(BwReading *reading, const json_t *object, BwRecord *record) {
    BwArena *arena = &reading->arena;
    record->origin = BW_FROM_OPENALEX;
    const json_t *location = place_of_publication(object);
    record->field[BW_TYPE] = type_of(arena, object, location);
    if (json_is_true(json_object_get(object, "is_retracted")))
        record->field[BW_STATUS] = BW_RETRACTED;
    bw_json_read_fields(reading, object, FIELDS, BW_COUNT(FIELDS), record);
    // OpenAlex writes the first of January where it knows only the year.
    if (bw_ends(record->field[BW_DATE], "-01-01"))
        record->field[BW_DATE] = bw_date_year(arena, record->field[BW_DATE]);
    const char *first = bw_json_text(arena, object, "biblio.first_page");
    const char *last = bw_json_text(arena, object, "biblio.last_page");
    bw_record_set(arena, record, BW_PAGES,
                  bw_pages_join(arena, first, bw_same(first, last) ? NULL : last));
    const char *pmid = bw_json_text(arena, object, "ids.pmid");
    bw_record_set(arena, record, BW_PMID,
                  pmid && strchr(pmid, '/') ? strrchr(pmid, '/') + 1 : pmid);
    bw_record_add(arena, record, BW_SAME_AS, bw_json_text(arena, object, "id"));
    read_source(reading, location, record);
    read_license(arena, location, record);
    read_abstract(reading, bw_json_at(object, "abstract_inverted_index"), record);
    bw_json_read_list(reading, bw_json_at(object, "keywords"), "display_name", BW_KEYWORDS, record);
    BW_JSON_EACH (item, bw_json_at(object, "authorships"))
        read_author(reading, item, record);
    if (json_is_true(json_object_get(object, "is_authors_truncated")))
        bw_record_add_name(arena, record, &(BwName){.part[BW_LITERAL] = "others"});
    bw_json_read_list(reading, bw_json_at(object, "topics"), "display_name", BW_TOPICS, record);
    bw_json_read_list(reading, bw_json_at(object, "primary_topic"), "display_name", BW_TOPICS,
                      record);
    bw_json_read_list(reading, bw_json_at(object, "mesh"), "descriptor_name", BW_MESH_TERMS,
                      record);
    read_funding(arena, object, record);
    BW_JSON_EACH (item, bw_json_at(object, "referenced_works")) {
        const char *iri = bw_canonical_iri(arena, bw_json_text(arena, item, ""));
        if (iri)
            BW_APPEND(arena, record->references, (BwReference){.part[BW_REF_IRI] = iri});
    }
    bw_reading_add(reading, record);
}

const BwFormat BW_OPENALEX = {.name = "openalex",
                              .media_type = "application/json",
                              .claims = claims,
                              .read_json = read_json,
                              .defers = true};
