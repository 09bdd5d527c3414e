// Authors, editors, translators and other credits, and the signature of each place in the byline.
#include "mapping/to_rdf/map.h"

#include "record/ids.h"

// The editors of a paper's entry edited its volume.
static bool edits_volume(const BwRecord *record, const BwName *name) {
    return name->role == BW_EDITOR && record->venue_link[BW_LINK_VOLUME];
}

// A volume's editors get the same labels from each of its papers.
static uint64_t signature_hash(const BwRecord *record, const BwName *name, size_t ordinal) {
    if (name->role >= BW_FIRST_CREDIT)
        return bw_hash_text(record->iri, bw_hash_text(bw_role_name(name->role), ordinal));
    if (!edits_volume(record, name))
        return bw_hash_text(record->iri, ordinal * BW_FIRST_CREDIT + name->role);
    uint64_t hash =
        bw_hash_text(name->link, bw_hash_text(record->venue_link[BW_LINK_VOLUME], ordinal));
    for (BwNamePart part = BW_GIVEN; part <= BW_ORCID; part++)
        hash = name->part[part] ? bw_hash_text(name->part[part], hash + part) : hash;
    BW_EACH (affiliation, name->affiliations)
        hash = bw_hash_text(affiliation->link, hash);
    return hash;
}

// As in dblp, a work's editors are numbered on from its authors.
static size_t first_ordinal(const BwRecord *record, BwRole role) {
    const BwNames authors = bw_record_names(record, BW_AUTHOR);
    return role != BW_EDITOR || record->venue_link[BW_LINK_VOLUME] || !authors.count
               ? 1
               : authors.count + !bw_name_is_others(&BW_LAST(authors));
}

const char *bw_signature_label(BwArena *arena, const BwRecord *record, const BwName *name) {
    const size_t ordinal =
        first_ordinal(record, name->role) + (size_t)(name - bw_record_names(record, name->role).at);
    return bw_arena_format(arena, "s%016llx",
                           (unsigned long long)signature_hash(record, name, ordinal));
}

static void describe_signature(BwMapper *mapper, const raptor_term *node, const BwName *name,
                               size_t ordinal, const raptor_term *agent, const raptor_term *owner) {
    BwArena *arena = &mapper->nodes.arena;
    const char *display = bw_name_display(arena, name, true);
    if (name->role >= BW_FIRST_CREDIT)
        bw_mapper_add_text(mapper, node, BW_bw_role, bw_role_name(name->role));
    if (name->role < BW_TRANSLATOR) {
        bw_mapper_add_type(mapper, node,
                           name->role == BW_AUTHOR ? BW_dblp_AuthorSignature
                                                   : BW_dblp_EditorSignature);
        bw_mapper_add_type(mapper, node, BW_dblp_Signature);
    }
    bw_mapper_add(mapper, node, BW_dblp_signatureOrdinal, bw_mapper_number(mapper, ordinal));
    bw_mapper_add_text(mapper, node, BW_dblp_signatureDblpName, display);
    bw_mapper_add(mapper, node, BW_dblp_signatureCreator, agent);
    bw_mapper_add(mapper, node, BW_dblp_signatureOrcid,
                  bw_mapper_iri(mapper, bw_iri_under(arena, BW_ORCIDS, name->part[BW_ORCID])));
    bw_mapper_add(mapper, node, BW_dblp_signaturePublication, owner);
    BW_EACH (affiliation, name->affiliations)
        (mapper->is_sharing ? bw_mapper_add : bw_mapper_add_once)(
            mapper, node, BW_schema_affiliation, bw_mapper_iri(mapper, affiliation->link));
    // The parts are written only where splitting the printed name would not give them back.
    BwName split = {0};
    bw_name_parse_display(arena, display, &split);
    const bool splits_alike = bw_name_parts_equal(name, &split);
    for (BwNamePart part = splits_alike ? BW_NAME_TEX : BW_GIVEN; part <= BW_NAME_TEX; part++) {
        if (BW_NAME_PREDICATES[part])
            bw_mapper_add_text(mapper, node, BW_NAME_PREDICATES[part], name->part[part]);
    }
}

static void add_links(BwMapper *mapper, const BwRecord *record, const raptor_term *work,
                      const raptor_term *const *agents) {
    static const struct {
        BwTermId predicate;
        unsigned roles;
    } LINKS[] = {{BW_dblp_authoredBy, 1 << BW_AUTHOR},
                 {BW_dblp_editedBy, 1 << BW_EDITOR},
                 {BW_dblp_createdBy, 1 << BW_AUTHOR | 1 << BW_EDITOR},
                 {BW_schema_author, 1 << BW_AUTHOR},
                 {BW_schema_editor, 1 << BW_EDITOR},
                 {BW_schema_translator, 1 << BW_TRANSLATOR},
                 // The others made another work: the book, the series, or the one that is reviewed.
                 {BW_schema_contributor,
                  ~(((1U << BW_CHAIR) - 1) | 1U << BW_RECIPIENT | 1U << BW_REVIEWED_AUTHOR)}};
    BwMap linked = {0};
    unsigned *earlier_roles =
        bw_arena_alloc(&mapper->nodes.arena, record->names.count, sizeof *earlier_roles);
    for (size_t i = 0; i < record->names.count; i++) {
        if (!agents[i])
            continue;
        uint64_t *roles = bw_map_at(&linked, bw_hash_text(record->names.at[i].link, 0));
        earlier_roles[i] = (unsigned)*roles;
        *roles |= 1U << record->names.at[i].role;
    }
    bw_map_free(&linked);
    for (size_t link = 0; link < BW_COUNT(LINKS); link++) {
        for (size_t i = 0; i < record->names.count; i++) {
            if (agents[i] && LINKS[link].roles >> record->names.at[i].role & 1 &&
                !(earlier_roles[i] & LINKS[link].roles))
                bw_mapper_add(mapper, work, LINKS[link].predicate, agents[i]);
        }
    }
}

static BwTermId signature_predicate(BwRole role) {
    if (role >= BW_FIRST_CREDIT)
        return BW_bw_creditSignature;
    return role == BW_TRANSLATOR ? BW_bw_translatorSignature : BW_dblp_hasSignature;
}

void bw_map_byline(BwMapper *mapper, const BwRecord *record, const raptor_term *work) {
    const raptor_term **agents =
        bw_arena_alloc(&mapper->nodes.arena, record->names.count, sizeof(const raptor_term *));
    size_t creators = 0;
    for (size_t i = 0; i < record->names.count; i++) {
        const BwName *name = &record->names.at[i];
        if (bw_name_is_others(name))
            bw_mapper_add_text(mapper, work, BW_bw_truncated, bw_role_name(name->role));
        else if (!edits_volume(record, name))
            agents[i] = bw_mapper_iri(mapper, name->link);
        creators += agents[i] && name->role < BW_TRANSLATOR;
    }
    add_links(mapper, record, work, agents);
    bw_mapper_add(mapper, work, BW_dblp_numberOfCreators, bw_mapper_number(mapper, creators));
    for (size_t i = 0, ordinal = 0; i < record->names.count; i++) {
        const BwName *name = &record->names.at[i];
        ordinal =
            i && name->role == name[-1].role ? ordinal + 1 : first_ordinal(record, name->role);
        if (bw_name_is_others(name))
            continue;
        const raptor_term *node =
            bw_mapper_blank(mapper, 's', signature_hash(record, name, ordinal));
        if (edits_volume(record, name))
            bw_mapper_add(mapper, work, BW_bw_volumeEditor, node);
        else if (bw_mapper_nest(mapper, work, signature_predicate(name->role), node))
            describe_signature(mapper, node, name, ordinal, agents[i],
                               name->role >= BW_TRANSLATOR ? NULL : work);
    }
}

void bw_map_shared_byline(BwMapper *mapper, const BwRecord *record) {
    size_t ordinal = 0;
    BW_EACH (name, record->names) {
        BW_EACH (affiliation, name->affiliations) {
            const raptor_term *place = bw_mapper_iri(mapper, affiliation->link);
            bw_mapper_add(mapper, bw_mapper_iri(mapper, name->link), BW_schema_affiliation, place);
            if (mapper->vocabulary != BW_VOCAB_DBLP)
                bw_mapper_add_text(mapper, place, BW_bw_country, affiliation->country);
        }
        if (!edits_volume(record, name) || bw_name_is_others(name))
            continue;
        const uint64_t hash = signature_hash(record, name, ++ordinal);
        if (!bw_mapper_wants_editor(mapper, hash + record->volume_is_own))
            continue;
        mapper->is_at_editor = true;
        // A volume that is a work of the corpus has a byline of its own.
        const raptor_term *volume = record->volume_is_own
                                        ? NULL
                                        : bw_mapper_iri(mapper, record->venue_link[BW_LINK_VOLUME]);
        const raptor_term *node = bw_mapper_blank(mapper, 's', hash);
        const raptor_term *agent = bw_mapper_iri(mapper, name->link);
        bw_mapper_add(mapper, volume, BW_dblp_editedBy, agent);
        bw_mapper_add(mapper, volume, BW_schema_editor, agent);
        bw_mapper_add(mapper, volume, BW_dblp_hasSignature, node);
        describe_signature(mapper, node, name, ordinal, agent, volume);
        mapper->is_at_editor = false;
    }
}
