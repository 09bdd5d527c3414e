#include "corpus/passthrough.h"

#include "base/minted.h"
#include "base/pack.h"

struct BwPassthrough {
    BwSink sink;
    BwNodes nodes;
    const char *base;
    BwInterner moved;
    BW_VEC(BwStr) sorted; // a written one has size 0
    BwMap first_about;    // a subject's hash to its index + 1
    BwKeys attached;      // the hashes of the blank nodes that written statements have as objects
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

void bw_passthrough_unpack(BwStr packed, BwTerm terms[BW_POSITIONS]) {
    for (size_t i = 0; i < BW_POSITIONS; i++)
        terms[i] = bw_term_decode(bw_unpack_str(&packed));
    // Only a damaged store has such a statement, and its readers go on until they ask about that.
    for (size_t i = BW_SUBJECT; i <= BW_OBJECT; i++) {
        if (terms[i].kind == BW_UNBOUND)
            terms[i] = (BwTerm){BW_IRI, BW_STR("urn:bibweave:damaged"), BW_STR("")};
    }
}

static void keep(void *context, const raptor_statement *statement, BwNesting nesting) {
    (void)nesting;
    BwBuffer packed = {0};
    pack_statement(&packed, statement);
    bw_intern(context, bw_buffer_str(&packed));
    free(packed.data);
}

BwSink bw_passthrough_sink(BwInterner *packed) {
    return (BwSink){keep, packed, NULL};
}

static BwTerm rebased(BwArena *arena, BwTerm term, const char *base) {
    const char *path =
        base && term.kind == BW_IRI ? bw_minted_path_under(term.text, BW_DEFAULT_BASE) : NULL;
    if (path)
        term.text = bw_str(bw_arena_format(arena, "%s%s", base, path));
    return term;
}

static void move_statements(BwPassthrough *passthrough, const BwInterner *statements,
                            const BwAliases *aliases) {
    for (uint32_t number = 1; number <= bw_interner_count(statements); number++) {
        BwTerm terms[BW_POSITIONS];
        bw_passthrough_unpack(bw_interner_get(statements, number), terms);
        bw_aliases_apply(aliases, terms);
        for (size_t i = BW_SUBJECT; i <= BW_OBJECT; i += 2)
            terms[i] = rebased(&passthrough->nodes.arena, terms[i], passthrough->base);
        pack_terms(&passthrough->scratch, terms);
        bw_intern(&passthrough->moved, bw_buffer_str(&passthrough->scratch));
        bw_nodes_clear(&passthrough->nodes);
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

static void write_statement(BwPassthrough *passthrough, BwStr *packed) {
    BwTerm terms[BW_POSITIONS];
    bw_passthrough_unpack(*packed, terms);
    bw_sink_add_terms(passthrough->sink, &passthrough->nodes, terms);
    if (terms[BW_OBJECT].kind == BW_BLANK)
        BW_PUSH(passthrough->attached, bw_node_hash(terms[BW_OBJECT]));
    packed->size = 0;
}

static uint64_t subject_hash(BwStr packed) {
    return bw_node_hash(bw_term_decode(bw_unpack_str(&packed)));
}

static void write_subject(BwPassthrough *passthrough, uint64_t hash) {
    for (size_t i = bw_map_get(&passthrough->first_about, hash);
         i && i <= passthrough->sorted.count && passthrough->sorted.at[i - 1].size &&
         subject_hash(passthrough->sorted.at[i - 1]) == hash;
         i++)
        write_statement(passthrough, &passthrough->sorted.at[i - 1]);
}

static void write_about(void *context, const raptor_term *subject) {
    write_subject(context, bw_node_hash(bw_term_of_node(subject)));
}

static void pass_mapped(void *context, const raptor_statement *statement, BwNesting nesting) {
    BwPassthrough *passthrough = context;
    if (bw_map_get(&passthrough->first_about, bw_node_hash(bw_term_of_node(statement->subject)))) {
        pack_statement(&passthrough->scratch, statement);
        if (bw_interner_find(&passthrough->moved, bw_buffer_str(&passthrough->scratch)))
            return;
    }
    passthrough->sink.add(passthrough->sink.context, statement,
                          passthrough->names_signatures ? BW_PLAIN : nesting);
}

BwPassthrough *bw_passthrough_begin(const BwWeave *weave, const BwInterner *statements,
                                    BwMapper *mapper) {
    BwPassthrough *passthrough = bw_alloc(1, sizeof *passthrough);
    *passthrough = (BwPassthrough){
        .sink = mapper->sink, .nodes.world = mapper->nodes.world, .base = mapper->base};
    BwAliases aliases = {0};
    BW_EACH (work, weave->works) {
        BwRecord record;
        bw_weave_record(weave, work, &passthrough->nodes.arena, &record);
        bw_aliases_add(&aliases, &passthrough->nodes.arena, &record);
        bw_nodes_clear(&passthrough->nodes);
    }
    move_statements(passthrough, statements, &aliases);
    passthrough->names_signatures = aliases.names_signatures;
    bw_aliases_free(&aliases);
    for (uint32_t number = 1; number <= bw_interner_count(&passthrough->moved); number++)
        BW_PUSH(passthrough->sorted, bw_interner_get(&passthrough->moved, number));
    BW_SORT(passthrough->sorted, compare_statements);
    for (size_t i = passthrough->sorted.count; i > 0; i--)
        *bw_map_at(&passthrough->first_about, subject_hash(passthrough->sorted.at[i - 1])) = i;
    mapper->sink = (BwSink){pass_mapped, passthrough, NULL};
    mapper->more = write_about;
    mapper->context = passthrough;
    return passthrough;
}

void bw_passthrough_end(BwPassthrough *passthrough, bool only_attached) {
    for (size_t i = 0; only_attached && i < passthrough->attached.count; i++)
        write_subject(passthrough, passthrough->attached.at[i]);
    BW_EACH (packed, passthrough->sorted) {
        if (packed->size && !only_attached)
            write_statement(passthrough, packed);
    }
    bw_nodes_free(&passthrough->nodes);
    bw_interner_free(&passthrough->moved);
    bw_map_free(&passthrough->first_about);
    free(passthrough->sorted.at);
    free(passthrough->attached.at);
    free(passthrough->scratch.data);
    free(passthrough);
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
    return (BwSink){pass_raw, filter, NULL};
}
