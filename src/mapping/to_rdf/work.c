#include "mapping/to_rdf/map.h"

#include "record/date.h"
#include "record/ids.h"

typedef struct {
    BwMapper *mapper;
    BwArena *arena;
    const BwRecord *record;
    const raptor_term *node;
    BwShape shape;
    uint64_t hash; // of its IRI: the labels of its blank nodes come from this
} Work;

static const char *join(BwArena *arena, const char *first, const char *second) {
    BwBuffer text = {0};
    bw_put(&text, first);
    bw_put(&text, second);
    return bw_buffer_finish(&text, arena);
}

static bool holds(const Work *work, BwRowCondition condition) {
    switch (condition) {
    case BW_IF_JOURNAL:
        return work->shape == BW_IN_JOURNAL;
    case BW_IF_IN_SERIES:
        return work->shape != BW_IN_JOURNAL && work->record->field[BW_SERIES];
    case BW_IF_NOT_JOURNAL:
        return work->shape != BW_IN_JOURNAL;
    case BW_IF_BOOK:
        return work->shape == BW_IS_BOOK;
    case BW_IF_NOT_BOOK:
        return work->shape != BW_IS_BOOK;
    case BW_IF_THESIS:
        return bw_same(work->record->field[BW_TYPE], "thesis");
    default:
        return condition == BW_ALWAYS;
    }
}

static const raptor_term *term_in(const Work *work, BwNamespace space, const char *name) {
    return bw_mapper_iri(work->mapper, join(work->arena, BW_PREFIXES[space].iri.data, name));
}

static void add_types(const Work *work) {
    BwMapper *mapper = work->mapper;
    const char *const *field = work->record->field;
    const char *standard = bw_record_standard_entry(work->arena, work->record);
    if (bw_same(standard, "conference"))
        standard = "inproceedings";
    if (mapper->vocabulary != BW_VOCAB_SCHEMA)
        bw_mapper_add(mapper, work->node, BW_rdf_type,
                      term_in(work, BW_NS_dblp,
                              field[BW_DBLP_CLASS] ? field[BW_DBLP_CLASS]
                                                   : bw_record_dblp_class(work->record)));
    bw_mapper_add_type(mapper, work->node, BW_dblp_Publication);
    if (mapper->vocabulary != BW_VOCAB_DBLP)
        bw_mapper_add(mapper, work->node, BW_rdf_type,
                      term_in(work, BW_NS_schema,
                              bw_type_name(work->arena, bw_type(field[BW_TYPE]), BW_AS_SCHEMA)));
    char *capitalized = bw_arena_text(work->arena, standard);
    *capitalized = bw_upper(*capitalized);
    bw_mapper_add(mapper, work->node, BW_dblp_bibtexType, term_in(work, BW_NS_bibtex, capitalized));
    if (mapper->vocabulary == BW_VOCAB_SCHEMA || !bw_same(standard, field[BW_ENTRY_TYPE]))
        bw_mapper_add_text(mapper, work->node, BW_bw_entryType, field[BW_ENTRY_TYPE]);
    if (!bw_same(bw_type_of_entry(field[BW_ENTRY_TYPE]), field[BW_TYPE]))
        bw_mapper_add_text(mapper, work->node, BW_bw_cslType, field[BW_TYPE]);
}

// dblp's label: "A et al.: Title. (2024)", or with both names if there are two.
static const char *label_of(const Work *work, const char *title, const char *year) {
    BwBuffer label = {0};
    const BwName *first = bw_record_first_creator(work->record);
    if (first && !bw_name_is_blank(first)) {
        const BwNames names = bw_record_names(work->record, first->role);
        const bool is_pair =
            names.count == 2 && !bw_name_is_others(&first[1]) && !bw_name_is_blank(&first[1]);
        bw_put(&label, bw_name_display(work->arena, first, false));
        bw_put(&label, is_pair ? " and " : names.count > 1 ? " et al." : "");
        if (is_pair)
            bw_put(&label, bw_name_display(work->arena, &first[1], false));
        bw_put(&label, ": ");
    }
    bw_put(&label, title);
    if (year) {
        bw_put(&label, " (");
        bw_put(&label, year);
        bw_put_char(&label, ')');
    }
    return bw_buffer_finish(&label, work->arena);
}

static void add_title_and_year(const Work *work) {
    BwMapper *mapper = work->mapper;
    const char *title = bw_plain(work->arena, work->record->field[BW_TITLE]);
    const char *date = work->record->field[BW_DATE];
    const char *year = bw_date_year(work->arena, date);
    if (title && *title && !bw_is_one_of(title[strlen(title) - 1], ".?!"))
        title = join(work->arena, title, ".");
    if (title)
        bw_mapper_add_text(mapper, work->node, BW_rdfs_label, label_of(work, title, year));
    bw_mapper_add_text(mapper, work->node, BW_dblp_title, title);
    bw_mapper_add(mapper, work->node, BW_dblp_yearOfPublication,
                  bw_mapper_value(mapper, year, BW_AS_DATE));
    if (year == date)
        return;
    const BwStr month = bw_str(bw_arena_format(work->arena, "-%.3s", date + strlen(year)));
    bw_mapper_add(
        mapper, work->node, BW_dblp_monthOfPublication,
        bw_node_literal(&mapper->nodes, month, bw_term(mapper->nodes.world, BW_xsd_gMonth), NULL));
}

static void add_rows(const Work *work) {
    BwMapper *mapper = work->mapper;
    const BwRecord *record = work->record;
    const char *url = bw_url_iri(work->arena, record->field[BW_URL]);
    const raptor_term *link = bw_mapper_iri(mapper, url);
    const raptor_term *value = NULL;
    const char *text = NULL;
    for (const BwMappingRow *row = BW_FIELD_ROWS; row < BW_FIELD_ROWS + BW_FIELD_ROW_COUNT; row++) {
        if (!record->field[row->slot] || !holds(work, row->condition))
            continue;
        if (text != record->field[row->slot] || row->form != row[-1].form)
            value = row->slot == BW_URL
                        ? link
                        : bw_mapper_value(mapper, record->field[row->slot], row->form);
        text = record->field[row->slot];
        bw_mapper_add(mapper, work->node, row->predicate, value);
    }
    if (!bw_same(url, record->field[BW_URL]))
        bw_mapper_add_text(mapper, work->node, BW_bw_url, record->field[BW_URL]);
    bw_mapper_add(mapper, work->node, BW_dblp_documentPage, link);
    for (const BwMappingRow *row = BW_LIST_ROWS; row < BW_LIST_ROWS + BW_LIST_ROW_COUNT; row++) {
        if (row->slot == BW_OTHER_KEYS)
            bw_mapper_add_text(mapper, work->node, row->predicate, record->field[BW_KEY]);
        if (!record->list[row->slot].count || !holds(work, row->condition))
            continue;
        BW_EACH (item, record->list[row->slot])
            bw_mapper_add_once(mapper, work->node, row->predicate,
                               bw_mapper_value(mapper, *item, row->form));
    }
    if (record->list[BW_OTHER_KEYS].count)
        bw_mapper_add_text(mapper, work->node, BW_bw_preferredKey, record->field[BW_KEY]);
    BW_EACH (isbn, record->list[BW_ISBNS]) {
        if (work->shape == BW_IS_BOOK)
            bw_mapper_add(mapper, work->node, BW_dblp_isbn,
                          bw_mapper_iri(mapper, bw_iri_under(work->arena, "urn:isbn:",
                                                             bw_isbn_parse(work->arena, *isbn))));
    }
    const char *last = NULL;
    const char *first = bw_pages_split(work->arena, record->field[BW_PAGES], &last);
    bw_mapper_add_text(mapper, work->node, BW_schema_pageStart, last ? first : NULL);
    bw_mapper_add_text(mapper, work->node, BW_schema_pageEnd, last);
}

static void add_identifier(const Work *work, const raptor_term *scheme, const char *value) {
    BwMapper *mapper = work->mapper;
    const raptor_term *node = bw_mapper_blank(mapper, 'i', bw_hash_text(value, work->hash));
    if (!bw_mapper_nest(mapper, work->node, BW_datacite_hasIdentifier, node))
        return;
    bw_mapper_add_type(mapper, node, BW_datacite_ResourceIdentifier);
    bw_mapper_add_type(mapper, node, BW_datacite_Identifier);
    bw_mapper_add(mapper, node, BW_datacite_usesIdentifierScheme, scheme);
    bw_mapper_add_text(mapper, node, BW_litre_hasLiteralValue, value);
}

static void add_identifiers(const Work *work) {
    BwMapper *mapper = work->mapper;
    const char *doi = work->record->field[BW_DOI];
    const char *upper = bw_doi_upper(work->arena, doi);
    if (doi) {
        const char *upper_iri = bw_doi_iri(work->arena, upper);
        const char *lower_iri = bw_doi_iri(work->arena, doi);
        const raptor_term *node = bw_mapper_iri(mapper, upper_iri);
        bw_mapper_add(mapper, work->node, BW_dblp_doi, node);
        if (!bw_same(upper_iri, work->record->iri))
            bw_mapper_add(mapper, work->node, BW_owl_sameAs, node);
        bw_mapper_add(mapper, work->node, BW_owl_sameAs,
                      bw_mapper_iri(mapper, join(work->arena, "http://dx.doi.org/",
                                                 upper_iri + strlen(BW_DOIS))));
        if (!bw_same(lower_iri, work->record->iri))
            bw_mapper_add(mapper, work->node, BW_schema_sameAs, bw_mapper_iri(mapper, lower_iri));
        bw_mapper_add_text(mapper, work->node, BW_schema_identifier, doi);
    }
    if (work->record->field[BW_DBLP_KEY])
        add_identifier(work, term_in(work, BW_NS_datacite, "dblp-record"),
                       work->record->field[BW_DBLP_KEY]);
    if (doi)
        add_identifier(work, bw_term(mapper->nodes.world, BW_datacite_doi), upper);
}

static void add_funding_and_citations(const Work *work) {
    BwMapper *mapper = work->mapper;
    BW_EACH (funding, work->record->funding)
        bw_mapper_add_once(mapper, work->node, BW_schema_funder,
                           bw_mapper_iri(mapper, funding->funder.link));
    BW_EACH (funding, work->record->funding) {
        const uint64_t hash =
            bw_hash_text(funding->award, bw_hash_text(funding->funder.link, work->hash));
        const raptor_term *grant = bw_mapper_blank(mapper, 'g', hash);
        if (!funding->award || !bw_map_first_visit(&mapper->seen, hash) ||
            !bw_mapper_nest(mapper, work->node, BW_schema_funding, grant))
            continue;
        bw_mapper_add_type(mapper, grant, BW_schema_Grant);
        bw_mapper_add_text(mapper, grant, BW_schema_identifier, funding->award);
        bw_mapper_add(mapper, grant, BW_schema_funder, bw_mapper_iri(mapper, funding->funder.link));
    }
    BW_EACH (reference, work->record->references)
        bw_mapper_add_once(mapper, work->node, BW_schema_citation,
                           bw_mapper_iri(mapper, reference->link));
}

// schema:citation is a set, so the order of the list stands beside it.
static void add_reference_list(const Work *work) {
    BwMapper *mapper = work->mapper;
    BW_EACH (reference, work->record->references) {
        if (!reference->position || !reference->link || mapper->vocabulary == BW_VOCAB_DBLP)
            continue;
        const raptor_term *node = bw_mapper_blank(
            mapper, 'r', bw_hash_text(reference->link, work->hash + reference->position));
        bw_mapper_nest(mapper, work->node, BW_bw_hasReference, node);
        bw_mapper_add(mapper, node, BW_schema_position,
                      bw_mapper_number(mapper, reference->position));
        bw_mapper_add(mapper, node, BW_schema_item, bw_mapper_iri(mapper, reference->link));
    }
}

static void add_source_details(const Work *work) {
    BwMapper *mapper = work->mapper;
    for (BwField field = 0; field < BW_FIELD_COUNT; field++) {
        if (!bw_field_is_rich(field))
            continue;
        if (!bw_has_spans(work->record->field[field]))
            continue;
        BwBuffer markup = {0};
        bw_put(&markup, bw_field_name(field));
        bw_put(&markup, ": ");
        bw_put_tagged(&markup, work->record->field[field], BW_TAGS_GRAPH);
        bw_mapper_add_text(mapper, work->node, BW_bw_markup,
                           bw_buffer_finish(&markup, work->arena));
    }
    BW_EACH (extra, work->record->extras) {
        const raptor_term *node =
            bw_mapper_blank(mapper, 'f', bw_hash_text(extra->name, work->hash));
        bw_mapper_nest(mapper, work->node, BW_bw_field, node);
        bw_mapper_add_text(mapper, node, BW_bw_fieldName, extra->name);
        bw_mapper_add_text(mapper, node, BW_bw_fieldValue, extra->value);
    }
}

// PROV has no prefix among ours, since every Turtle file would then declare it.
static void add_provenance(const Work *work) {
    BwMapper *mapper = work->mapper;
    BW_EACH (file, work->record->derived_from)
        bw_sink_add(mapper->sink, work->node, bw_mapper_iri(mapper, BW_PROV "wasDerivedFrom"),
                    bw_mapper_iri(mapper, *file), NULL, BW_PLAIN);
}

void bw_map_record(BwMapper *mapper, const BwRecord *record) {
    if (record->kind == BW_PREAMBLE)
        bw_mapper_add_text(
            mapper, bw_mapper_blank(mapper, 'p', bw_hash_text(record->field[BW_NOTE_TEXT], 0)),
            record->field[BW_ENTRY_TYPE] ? BW_bw_bibtexEntry : BW_bw_preamble,
            record->field[BW_NOTE_TEXT]);
    else if (record->kind == BW_WORK) {
        const Work work = {mapper,
                           &mapper->nodes.arena,
                           record,
                           bw_mapper_iri(mapper, bw_either(record->iri, "")),
                           bw_record_shape(record),
                           bw_hash_text(record->iri, 0)};
        add_types(&work);
        add_title_and_year(&work);
        add_rows(&work);
        bw_map_venue(mapper, record, work.node);
        add_identifiers(&work);
        bw_map_byline(mapper, record, work.node);
        add_funding_and_citations(&work);
        add_reference_list(&work);
        add_source_details(&work);
        add_provenance(&work);
        bw_mapper_finish_subject(mapper, work.node);
        mapper->is_sharing = true;
        bw_map_shared_venue(mapper, record);
        bw_map_shared_byline(mapper, record);
        mapper->is_sharing = false;
    }
    bw_nodes_clear(&mapper->nodes);
    bw_map_free(&mapper->seen);
}
