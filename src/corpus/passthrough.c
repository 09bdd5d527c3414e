#include "corpus/passthrough.h"

#include "base/minted.h"
#include "base/pack.h"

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

static void pack_terms(BwBuffer *out, const BwTerm terms[BW_POSITIONS]) {
    BwBuffer term = {0};
    out->size = 0;
    for (size_t i = 0; i < BW_POSITIONS; i++) {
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

void bw_loose_unpack(BwStr packed, BwTerm terms[BW_POSITIONS]) {
    for (size_t i = 0; i < BW_POSITIONS; i++)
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

static BwTerm rebased(BwArena *arena, BwTerm term, const char *base) {
    const char *path =
        base && term.kind == BW_IRI ? bw_minted_path_under(term.text, BW_DEFAULT_BASE) : NULL;
    if (path)
        term.text = bw_str(bw_arena_format(arena, "%s%s", base, path));
    return term;
}

static void move_statements(BwLoose *loose, const BwInterner *statements,
                            const BwAliases *aliases) {
    for (uint32_t number = 1; number <= bw_interner_count(statements); number++) {
        BwTerm terms[BW_POSITIONS];
        bw_loose_unpack(bw_interner_get(statements, number), terms);
        bw_aliases_apply(aliases, terms);
        for (size_t i = BW_SUBJECT; i <= BW_OBJECT; i += 2)
            terms[i] = rebased(&loose->nodes.arena, terms[i], loose->base);
        pack_terms(&loose->scratch, terms);
        bw_intern(&loose->moved, bw_buffer_str(&loose->scratch));
        bw_nodes_clear(&loose->nodes);
    }
}

static int compare_statements(const void *left, const void *right) {
    BwStr a = *(const BwStr *)left;
    BwStr b = *(const BwStr *)right;
    int order = 0;
    for (size_t i = 0; i < BW_POSITIONS && !order; i++)
        order = bw_str_compare(bw_unpack_str(&a), bw_unpack_str(&b));
    return order;
}

void bw_sink_add_terms(BwSink sink, BwNodes *nodes, const BwTerm terms[BW_POSITIONS]) {
    bw_sink_add(sink, bw_node_of_term(nodes, terms[BW_SUBJECT]),
                bw_node_of_term(nodes, terms[BW_PREDICATE]),
                bw_node_of_term(nodes, terms[BW_OBJECT]),
                bw_node_of_term(nodes, terms[BW_GRAPH_NAME]), BW_PLAIN);
    bw_nodes_clear(nodes);
}

static void write_statement(BwLoose *loose, BwStr *packed) {
    BwTerm terms[BW_POSITIONS];
    bw_loose_unpack(*packed, terms);
    bw_sink_add_terms(loose->sink, &loose->nodes, terms);
    packed->size = 0;
}

static uint64_t subject_hash(BwStr packed) {
    return bw_node_hash(bw_term_decode(bw_unpack_str(&packed)));
}

static void write_about(void *context, const raptor_term *subject) {
    BwLoose *loose = context;
    const uint64_t hash = bw_node_hash(bw_term_of_node(subject));
    for (size_t i = bw_map_get(&loose->first_about, hash);
         i && i <= loose->sorted.count && loose->sorted.at[i - 1].size &&
         subject_hash(loose->sorted.at[i - 1]) == hash;
         i++)
        write_statement(loose, &loose->sorted.at[i - 1]);
}

static void pass_mapped(void *context, const raptor_statement *statement, BwNesting nesting) {
    BwLoose *loose = context;
    if (bw_map_get(&loose->first_about, bw_node_hash(bw_term_of_node(statement->subject)))) {
        pack_statement(&loose->scratch, statement);
        if (bw_interner_find(&loose->moved, bw_buffer_str(&loose->scratch)))
            return;
    }
    loose->sink.add(loose->sink.context, statement, loose->names_signatures ? BW_PLAIN : nesting);
}

BwLoose *bw_loose_begin(BwCorpus *corpus, BwMapper *mapper) {
    BwLoose *loose = bw_alloc(1, sizeof *loose);
    *loose = (BwLoose){.sink = mapper->sink, .nodes.world = corpus->world, .base = mapper->base};
    BwAliases aliases = {0};
    BW_EACH (work, corpus->weave.works) {
        BwRecord record;
        bw_weave_record(&corpus->weave, work, &loose->nodes.arena, &record);
        bw_aliases_add(&aliases, &loose->nodes.arena, &record);
        bw_nodes_clear(&loose->nodes);
    }
    move_statements(loose, &corpus->loose, &aliases);
    loose->names_signatures = aliases.names_signatures;
    bw_aliases_free(&aliases);
    for (uint32_t number = 1; number <= bw_interner_count(&loose->moved); number++)
        BW_PUSH(loose->sorted, bw_interner_get(&loose->moved, number));
    BW_SORT(loose->sorted, compare_statements);
    for (size_t i = loose->sorted.count; i > 0; i--)
        *bw_map_at(&loose->first_about, subject_hash(loose->sorted.at[i - 1])) = i;
    mapper->sink = (BwSink){pass_mapped, loose};
    mapper->more = write_about;
    mapper->context = loose;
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
