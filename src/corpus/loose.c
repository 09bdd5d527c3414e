#include "corpus/loose.h"

#include "base/minted.h"
#include "base/pack.h"
#include "record/ids.h"

enum { SUBJECT, PREDICATE, OBJECT, GRAPH, POSITIONS };

struct BwLoose {
    BwSink sink;
    BwNodes nodes;
    const char *base;
    BwInterner moved;
    BW_VEC(BwStr) sorted; // a written one has size 0
    BwMap first_about;    // a subject's hash to its index + 1

    BwBuffer scratch;
    bool names_signatures;
};

static void pack_terms(BwBuffer *out, const BwTerm terms[POSITIONS]) {
    BwBuffer term = {0};
    out->size = 0;
    for (size_t i = 0; i < POSITIONS; i++) {
        term.size = 0;
        if (terms[i].kind != BW_UNBOUND)
            bw_term_encode(&term, terms[i]);
        bw_pack_str(out, bw_buffer_str(&term));
    }
    free(term.data);
}

static void pack_statement(BwBuffer *out, const raptor_statement *statement) {
    pack_terms(
        out, (BwTerm[]){bw_term_of_node(statement->subject), bw_term_of_node(statement->predicate),
                        bw_term_of_node(statement->object), bw_term_of_node(statement->graph)});
}

static void unpack_terms(BwStr packed, BwTerm terms[POSITIONS]) {
    for (size_t i = 0; i < POSITIONS; i++)
        terms[i] = bw_term_decode(bw_unpack_str(&packed));
}

static void keep(void *context, const raptor_statement *statement, BwNesting nesting) {
    (void)nesting;
    BwBuffer packed = {0};
    pack_statement(&packed, statement);
    bw_intern(context, bw_buffer_str(&packed));
    free(packed.data);
}

BwSink bw_loose_sink(BwInterner *packed) {
    return (BwSink){keep, packed};
}

static uint64_t node_hash(BwTerm term) {
    return bw_hash(term.text, term.kind == BW_BLANK);
}

// Sources' nodes to the merged ones. `_:` starts a blank node's label.
typedef struct {
    BwMap target; // a node's hash to a number in `names`
    BwInterner names;
} Aliases;

static BwTerm term_of_name(BwStr name) {
    return bw_str_starts(name, "_:") ? (BwTerm){BW_BLANK, bw_str_from(name, 2), BW_STR("")}
                                     : (BwTerm){BW_IRI, name, BW_STR("")};
}

static void add_alias(Aliases *aliases, const char *node, const char *target) {
    if (!node || !target)
        return;
    uint64_t *number = bw_map_at(&aliases->target, node_hash(term_of_name(bw_str(node))));
    const char *held = *number ? bw_interner_get(&aliases->names, (uint32_t)*number).data : NULL;
    // Where several claim a node, the one that has it as its own IRI wins, and else the smallest.
    if (!held || bw_same(node, target) || (!bw_same(node, held) && strcmp(target, held) < 0))
        *number = bw_intern(&aliases->names, bw_str(target));
}

static void add_aliases(BwLoose *loose, Aliases *aliases, BwArena *arena, const BwRecord *record) {
    add_alias(aliases, bw_doi_iri(arena, record->field[BW_DOI]), record->iri);
    add_alias(aliases, bw_doi_iri(arena, bw_doi_upper(arena, record->field[BW_DOI])), record->iri);
    BW_EACH (node, record->list[BW_NODES])
        add_alias(aliases, *node, record->iri);
    BW_EACH (node, record->list[BW_STREAM_NODES])
        add_alias(aliases, *node, record->venue_link[BW_LINK_STREAM]);
    BW_EACH (node, record->list[BW_VOLUME_NODES])
        add_alias(aliases, *node, record->venue_link[BW_LINK_VOLUME]);
    BW_EACH (funding, record->funding)
        add_alias(aliases, funding->funder.id, funding->funder.link);
    BW_EACH (reference, record->references)
        add_alias(aliases, reference->part[BW_REF_IRI], reference->link);
    BW_EACH (name, record->names) {
        add_alias(aliases, name->part[BW_AGENT], name->link);
        add_alias(aliases, bw_iri_under(arena, BW_ORCIDS, name->part[BW_ORCID]), name->link);
        BW_EACH (affiliation, name->affiliations)
            add_alias(aliases, affiliation->id, affiliation->link);
        if (!name->part[BW_SIGNATURE_NODE])
            continue;
        add_alias(aliases, name->part[BW_SIGNATURE_NODE],
                  bw_arena_format(arena, "_:%s", bw_signature_label(arena, record, name)));
        loose->names_signatures = true;
    }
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

static BwTerm rebased(BwArena *arena, BwTerm term, const char *base) {
    const char *path =
        base && term.kind == BW_IRI ? bw_minted_path_under(term.text, BW_DEFAULT_BASE) : NULL;
    if (path)
        term.text = bw_str(bw_arena_format(arena, "%s%s", base, path));
    return term;
}

static void move_statements(BwLoose *loose, const BwInterner *statements, const Aliases *aliases) {
    for (uint32_t number = 1; number <= bw_interner_count(statements); number++) {
        BwTerm terms[POSITIONS];
        unpack_terms(bw_interner_get(statements, number), terms);
        for (size_t i = SUBJECT; i <= OBJECT; i += 2) {
            const uint64_t alias =
                bw_term_is_literal(terms[i]) || (i == OBJECT && terms[i].kind == BW_IRI &&
                                                 points_outward(terms[PREDICATE].text))
                    ? 0
                    : bw_map_get(&aliases->target, node_hash(terms[i]));
            terms[i] = rebased(
                &loose->nodes.arena,
                alias ? term_of_name(bw_interner_get(&aliases->names, (uint32_t)alias)) : terms[i],
                loose->base);
        }
        pack_terms(&loose->scratch, terms);
        bw_intern(&loose->moved, bw_buffer_str(&loose->scratch));
        bw_nodes_clear(&loose->nodes);
    }
}

static int compare_statements(const void *left, const void *right) {
    BwStr a = *(const BwStr *)left;
    BwStr b = *(const BwStr *)right;
    int order = 0;
    for (size_t i = 0; i < POSITIONS && !order; i++)
        order = bw_str_compare(bw_unpack_str(&a), bw_unpack_str(&b));
    return order;
}

static void write_statement(BwLoose *loose, BwStr *packed) {
    BwTerm terms[POSITIONS];
    unpack_terms(*packed, terms);
    BwNodes *nodes = &loose->nodes;
    bw_sink_add(loose->sink, bw_node_of_term(nodes, terms[SUBJECT]),
                bw_node_of_term(nodes, terms[PREDICATE]), bw_node_of_term(nodes, terms[OBJECT]),
                bw_node_of_term(nodes, terms[GRAPH]), BW_PLAIN);
    bw_nodes_clear(nodes);
    packed->size = 0;
}

static uint64_t subject_hash(BwStr packed) {
    return node_hash(bw_term_decode(bw_unpack_str(&packed)));
}

static void write_about(void *context, const raptor_term *subject) {
    BwLoose *loose = context;
    const uint64_t hash = node_hash(bw_term_of_node(subject));
    for (size_t i = bw_map_get(&loose->first_about, hash);
         i && i <= loose->sorted.count && loose->sorted.at[i - 1].size &&
         subject_hash(loose->sorted.at[i - 1]) == hash;
         i++)
        write_statement(loose, &loose->sorted.at[i - 1]);
}

static void pass_mapped(void *context, const raptor_statement *statement, BwNesting nesting) {
    BwLoose *loose = context;
    if (bw_map_get(&loose->first_about, node_hash(bw_term_of_node(statement->subject)))) {
        pack_statement(&loose->scratch, statement);
        if (bw_interner_find(&loose->moved, bw_buffer_str(&loose->scratch)))
            return;
    }
    loose->sink.add(loose->sink.context, statement, loose->names_signatures ? BW_PLAIN : nesting);
}

BwLoose *bw_loose_begin(BwCorpus *corpus, BwMapper *mapper) {
    BwLoose *loose = bw_alloc(1, sizeof *loose);
    *loose = (BwLoose){.sink = mapper->sink, .nodes.world = corpus->world, .base = mapper->base};
    Aliases aliases = {0};
    BW_EACH (work, corpus->weave.works) {
        BwRecord record;
        bw_weave_record(&corpus->weave, work, &loose->nodes.arena, &record);
        add_aliases(loose, &aliases, &loose->nodes.arena, &record);
        bw_nodes_clear(&loose->nodes);
    }
    move_statements(loose, &corpus->loose, &aliases);
    bw_map_free(&aliases.target);
    bw_interner_free(&aliases.names);
    for (uint32_t number = 1; number <= bw_interner_count(&loose->moved); number++)
        BW_PUSH(loose->sorted, bw_interner_get(&loose->moved, number));
    BW_SORT(loose->sorted, compare_statements);
    for (size_t i = loose->sorted.count; i > 0; i--)
        *bw_map_at(&loose->first_about, subject_hash(loose->sorted.at[i - 1])) = i;
    mapper->sink = (BwSink){pass_mapped, loose};
    mapper->more = write_about;
    mapper->more_context = loose;
    return loose;
}

void bw_loose_end(BwLoose *loose) {
    BW_EACH (packed, loose->sorted) {
        if (packed->size)
            write_statement(loose, packed);
    }
    bw_nodes_free(&loose->nodes);
    bw_interner_free(&loose->moved);
    bw_map_free(&loose->first_about);
    free(loose->sorted.at);
    free(loose->scratch.data);
    free(loose);
}

static const raptor_term *filtered(BwRawFilter *filter, const raptor_term *node) {
    if (node && node->type == RAPTOR_TERM_TYPE_BLANK && filter->label_prefix)
        return bw_node_blank(
            &filter->nodes, bw_str(bw_arena_format(&filter->nodes.arena, "%s%s",
                                                   filter->label_prefix, bw_node_text(node).data)));
    if (!node || node->type != RAPTOR_TERM_TYPE_URI || !filter->base)
        return node;
    return bw_node_of_term(&filter->nodes,
                           rebased(&filter->nodes.arena, bw_term_of_node(node), filter->base));
}

static void pass_raw(void *context, const raptor_statement *statement, BwNesting nesting) {
    BwRawFilter *filter = context;
    bw_sink_add(filter->sink, filtered(filter, statement->subject), statement->predicate,
                filtered(filter, statement->object),
                filter->graph ? filter->graph : filtered(filter, statement->graph), nesting);
    bw_nodes_clear(&filter->nodes);
}

BwSink bw_raw_filter_sink(BwRawFilter *filter) {
    return (BwSink){pass_raw, filter};
}
