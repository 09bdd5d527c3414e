#include "mapping/to_rdf/map.h"

#include "base/minted.h"
#include "record/ids.h"

const char *const BW_VOCABULARY_NAMES[] = {"both", "dblp", "schema"};

const raptor_term *bw_mapper_iri(BwMapper *mapper, const char *iri) {
    if (!iri)
        return NULL;
    const char *path = mapper->base ? bw_minted_path_under(bw_str(iri), BW_DEFAULT_BASE) : NULL;
    return bw_node_iri(
        &mapper->nodes,
        bw_str(path ? bw_arena_format(&mapper->nodes.arena, "%s%s", mapper->base, path) : iri));
}

const raptor_term *bw_mapper_blank(BwMapper *mapper, char letter, uint64_t hash) {
    char label[24] = {letter};
    bw_put_hex(&(BwBuffer){label, 1, sizeof label}, hash, 16);
    return bw_node_blank(&mapper->nodes,
                         (BwStr){bw_arena_copy(&mapper->nodes.arena, label, 17), 17});
}

const raptor_term *bw_mapper_value(BwMapper *mapper, const char *text, BwValueForm form) {
    BwArena *arena = &mapper->nodes.arena;
    text = bw_plain(arena, text);
    if (!text)
        return NULL;
    const char *iri = form == BW_AS_LINK ? bw_url_iri(arena, text) : NULL;
    if (iri)
        return bw_mapper_iri(mapper, iri);
    const BwStr str = bw_str(text);
    const size_t size = str.size - (*text == '-');
    const BwTermId type = form == BW_AS_INTEGER ? BW_xsd_integer
                          : form != BW_AS_DATE  ? BW_NO_TERM
                          : size > 7            ? BW_xsd_date
                          : size > 4            ? BW_xsd_gYearMonth
                                                : BW_xsd_gYear;
    return bw_node_literal(&mapper->nodes, str, type ? bw_term(mapper->nodes.world, type) : NULL,
                           NULL);
}

const raptor_term *bw_mapper_number(BwMapper *mapper, size_t number) {
    char digits[32];
    BwBuffer text = {digits, 0, sizeof digits};
    bw_put_number(&text, (int64_t)number);
    return bw_mapper_value(mapper, bw_arena_copy(&mapper->nodes.arena, digits, text.size),
                           BW_AS_INTEGER);
}

// Signatures carry the order of authors, so they are in every vocabulary.
static bool is_wanted(const BwMapper *mapper, BwTermId term) {
    if (mapper->vocabulary == BW_VOCAB_BOTH)
        return true;
    const BwNamespace space = BW_TERM_INFO[term].space;
    if (mapper->vocabulary == BW_VOCAB_DBLP)
        return space != BW_NS_schema;
    return (space != BW_NS_dblp && space != BW_NS_datacite && space != BW_NS_owl &&
            space != BW_NS_rdfs) ||
           strstr(BW_TERM_INFO[term].name, "ignature");
}

uint64_t bw_statement_hash(const raptor_term *subject, BwTermId predicate,
                           const raptor_term *object) {
    return bw_hash(bw_node_text(object), bw_hash(bw_node_text(subject), predicate));
}

static bool first_to_share(BwMapper *mapper, uint64_t key) {
    return bw_map_first_visit(mapper->shared ? mapper->shared : &mapper->seen, key);
}

bool bw_mapper_wants_editor(BwMapper *mapper, uint64_t key) {
    return mapper->wants_editor ? mapper->wants_editor(mapper->context, key)
                                : first_to_share(mapper, key);
}

void bw_mapper_add(BwMapper *mapper, const raptor_term *subject, BwTermId predicate,
                   const raptor_term *object) {
    if (!subject || !object || !is_wanted(mapper, predicate))
        return;
    if (mapper->is_sharing && !mapper->wants_editor &&
        !first_to_share(mapper, bw_statement_hash(subject, predicate, object)))
        return;
    bw_sink_add(mapper->sink, subject, bw_term(mapper->nodes.world, predicate), object, NULL,
                BW_PLAIN);
}

void bw_mapper_add_once(BwMapper *mapper, const raptor_term *subject, BwTermId predicate,
                        const raptor_term *object) {
    if (subject && object &&
        bw_map_first_visit(&mapper->seen, bw_statement_hash(subject, predicate, object)))
        bw_mapper_add(mapper, subject, predicate, object);
}

void bw_mapper_add_text(BwMapper *mapper, const raptor_term *subject, BwTermId predicate,
                        const char *text) {
    if (text)
        bw_mapper_add(mapper, subject, predicate, bw_mapper_value(mapper, text, BW_AS_TEXT));
}

void bw_mapper_add_type(BwMapper *mapper, const raptor_term *subject, BwTermId type) {
    if (type && is_wanted(mapper, type))
        bw_mapper_add(mapper, subject, BW_rdf_type, bw_term(mapper->nodes.world, type));
}

bool bw_mapper_nest(BwMapper *mapper, const raptor_term *subject, BwTermId predicate,
                    const raptor_term *blank) {
    if (!is_wanted(mapper, predicate))
        return false;
    bw_sink_add(mapper->sink, subject, bw_term(mapper->nodes.world, predicate), blank, NULL,
                BW_NESTED);
    return true;
}

void bw_mapper_finish_subject(BwMapper *mapper, const raptor_term *subject) {
    if (mapper->more)
        mapper->more(mapper->context, subject);
}

void bw_mapper_free(BwMapper *mapper) {
    bw_nodes_free(&mapper->nodes);
    bw_map_free(&mapper->seen);
}
