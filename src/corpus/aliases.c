#include "corpus/aliases.h"

#include "mapping/to_rdf/map.h"
#include "record/ids.h"

typedef void (*Visit)(void *context, const char *node, const char *target);

// `_:` starts a blank node's label.
static BwTerm term_of_name(const char *text) {
    const BwStr name = bw_str(text);
    return bw_str_starts(name, "_:") ? (BwTerm){BW_BLANK, bw_str_from(name, 2), BW_STR("")}
                                     : (BwTerm){BW_IRI, name, BW_STR("")};
}

static void visit_aliases(BwArena *arena, const BwRecord *record, Visit visit, void *context) {
    visit(context, bw_doi_iri(arena, record->field[BW_DOI]), record->iri);
    visit(context, bw_doi_iri(arena, bw_doi_upper(arena, record->field[BW_DOI])), record->iri);
    BW_EACH (node, record->list[BW_NODES])
        visit(context, *node, record->iri);
    BW_EACH (node, record->list[BW_STREAM_NODES])
        visit(context, *node, record->venue_link[BW_LINK_STREAM]);
    BW_EACH (node, record->list[BW_VOLUME_NODES])
        visit(context, *node, record->venue_link[BW_LINK_VOLUME]);
    BW_EACH (funding, record->funding)
        visit(context, funding->funder.id, funding->funder.link);
    BW_EACH (reference, record->references)
        visit(context, reference->part[BW_REF_IRI], reference->link);
    BW_EACH (name, record->names) {
        visit(context, name->part[BW_AGENT], name->link);
        visit(context, bw_iri_under(arena, BW_ORCIDS, name->part[BW_ORCID]), name->link);
        BW_EACH (affiliation, name->affiliations)
            visit(context, affiliation->id, affiliation->link);
        if (name->part[BW_SIGNATURE_NODE])
            visit(context, name->part[BW_SIGNATURE_NODE],
                  bw_arena_format(arena, "_:%s", bw_signature_label(arena, record, name)));
    }
}

const char *bw_alias_of(const BwAliases *aliases, uint64_t node_hash) {
    const uint64_t number = bw_map_get(&aliases->target, node_hash);
    return number ? bw_interner_get(&aliases->names, (uint32_t)number).data : NULL;
}

static void add_alias(void *context, const char *node, const char *target) {
    BwAliases *aliases = context;
    if (!node || !target)
        return;
    const uint64_t hash = bw_node_hash(term_of_name(node));
    const char *held = bw_alias_of(aliases, hash);
    // Where several claim a node, the one that has it as its own IRI wins, and else the smallest.
    if (!held || bw_same(node, target) || (!bw_same(node, held) && strcmp(target, held) < 0))
        *bw_map_at(&aliases->target, hash) = bw_intern(&aliases->names, bw_str(target));
}

void bw_aliases_add(BwAliases *aliases, BwArena *arena, const BwRecord *record) {
    visit_aliases(arena, record, add_alias, aliases);
    BW_EACH (name, record->names)
        aliases->names_signatures = aliases->names_signatures || name->part[BW_SIGNATURE_NODE];
}

static void add_hash(void *context, const char *node, const char *target) {
    if (node && target)
        BW_PUSH(*(BwKeys *)context, bw_node_hash(term_of_name(node)));
}

void bw_record_aliased_nodes(BwArena *arena, const BwRecord *record, BwKeys *hashes) {
    visit_aliases(arena, record, add_hash, hashes);
}

// The objects of these are identifiers and links, and must stay as they are spelled.
static bool points_outward(BwStr predicate) {
    size_t start = predicate.size;
    while (start && bw_is_alpha(predicate.data[start - 1]))
        start--;
    return bw_is_listed(predicate.data + start,
                        "sameAs doi orcid identifier url documentPage primaryDocumentPage webpage "
                        "homepage seeAlso mainEntityOfPage");
}

void bw_aliases_apply(const BwAliases *aliases, BwTerm terms[BW_POSITIONS]) {
    for (size_t i = BW_SUBJECT; i <= BW_OBJECT; i += 2) {
        if (bw_term_is_literal(terms[i]) ||
            (i == BW_OBJECT && terms[i].kind == BW_IRI && points_outward(terms[BW_PREDICATE].text)))
            continue;
        const char *alias = bw_alias_of(aliases, bw_node_hash(terms[i]));
        if (alias)
            terms[i] = term_of_name(alias);
    }
}

void bw_aliases_free(BwAliases *aliases) {
    bw_map_free(&aliases->target);
    bw_interner_free(&aliases->names);
}
