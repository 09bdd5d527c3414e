// The bytes of a cut are a Head, its triples, its terms and their texts. A triple has three codes.
// Those below BW_TERM_COUNT stand for the vocabulary, and the others count the terms on from there.
#include "graph/parts.h"

enum { REMEMBERED = 2048, READ_AHEAD = 12 };

typedef struct {
    uint32_t triples;
    uint32_t terms;
} Head;

typedef struct {
    uint32_t hash;
    uint32_t end; // of its text
} Term;

typedef struct {
    const BwWorld *world;
    BwBuffer *out;
    BwIndexes codes;
    BW_VEC(Term) terms;
    BwBuffer texts;
    uint32_t last_subject;           // the index + 1 of a term, as are the next
    uint32_t remembered[REMEMBERED]; // by hash; one from before the last cut just does not match
} Part;

static BwStr text_of(const Part *part, uint32_t number) {
    const uint32_t start = number > 1 ? part->terms.at[number - 2].end : 0;
    return (BwStr){part->texts.data + start, part->terms.at[number - 1].end - start};
}

static uint32_t code_of(uint32_t number) {
    return BW_TERM_COUNT + number - 1;
}

static uint32_t number_of(Part *part, BwTerm term) {
    const size_t start = part->texts.size;
    bw_term_encode(&part->texts, term);
    const BwStr text = {part->texts.data + start, part->texts.size - start};
    const uint32_t hash = bw_interner_hash(text);
    uint32_t *number = &part->remembered[hash % REMEMBERED];
    if (*number && *number <= part->terms.count && part->terms.at[*number - 1].hash == hash &&
        bw_str_equal(text_of(part, *number), text))
        part->texts.size = start;
    else {
        BW_PUSH(part->terms, (Term){hash, (uint32_t)part->texts.size});
        *number = (uint32_t)part->terms.count;
    }
    return *number;
}

static uint32_t code_of_node(Part *part, const raptor_term *node) {
    const BwTermId id = bw_term_id(part->world, node);
    return id ? id : code_of(number_of(part, bw_term_of_node(node)));
}

// Statements about one subject come together.
static uint32_t code_of_subject(Part *part, const raptor_term *node) {
    const BwTerm term = bw_term_of_node(node);
    const BwStr last = part->last_subject ? text_of(part, part->last_subject) : BW_STR("?");
    if (last.data[0] != (char)term.kind || !bw_str_equal(bw_str_from(last, 1), term.text))
        part->last_subject = number_of(part, term);
    return code_of(part->last_subject);
}

static void add(void *context, const raptor_statement *statement, BwNesting nesting) {
    (void)nesting;
    Part *part = context;
    BW_PUSH(part->codes, code_of_subject(part, statement->subject));
    BW_PUSH(part->codes, code_of_node(part, statement->predicate));
    BW_PUSH(part->codes, code_of_node(part, statement->object));
}

BwSink bw_graph_part_open(const BwWorld *world, BwOutput *bytes) {
    Part *part = bw_alloc(1, sizeof *part);
    part->world = world;
    part->out = &bytes->buffer;
    return (BwSink){add, part, NULL};
}

void bw_graph_part_cut(void *context) {
    Part *part = context;
    if (!part->codes.count)
        return;
    const Head head = {(uint32_t)(part->codes.count / 3), (uint32_t)part->terms.count};
    bw_put_bytes(part->out, &head, sizeof head);
    bw_put_bytes(part->out, part->codes.at, part->codes.count * sizeof *part->codes.at);
    bw_put_bytes(part->out, part->terms.at, part->terms.count * sizeof *part->terms.at);
    bw_put_str(part->out, bw_buffer_str(&part->texts));
    part->codes.count = part->terms.count = part->texts.size = 0;
    part->last_subject = 0;
}

void bw_graph_part_close(void *context) {
    Part *part = context;
    free(part->codes.at);
    free(part->terms.at);
    free(part->texts.data);
    free(part);
}

typedef struct {
    BwMemoryGraph *graph;
    const char *terms;
    size_t term_count;
    const char *texts;
    uint32_t text_start; // of the next term that has no id
    BwIndexes ids;
} Joining;

static Term term_at(const Joining *joining, size_t index) {
    Term term;
    memcpy(&term, joining->terms + index * sizeof term, sizeof term);
    return term;
}

// Terms are listed in the order in which the triples first name them.
static BwId id_of(Joining *joining, uint32_t code) {
    BwMemoryGraph *graph = joining->graph;
    if (code < BW_TERM_COUNT)
        return graph->vocabulary[code]
                   ? graph->vocabulary[code]
                   : bw_memory_graph_intern(graph, bw_term(graph->world, (BwTermId)code));
    const size_t index = code - BW_TERM_COUNT;
    if (index < joining->ids.count)
        return joining->ids.at[index];
    if (index + READ_AHEAD < joining->term_count)
        bw_interner_expect(&graph->terms, term_at(joining, index + READ_AHEAD).hash);
    const Term term = term_at(joining, index);
    const BwStr text = {joining->texts + joining->text_start, term.end - joining->text_start};
    joining->text_start = term.end;
    BW_PUSH(joining->ids, bw_memory_graph_intern_hashed(graph, text, term.hash));
    return BW_LAST(joining->ids);
}

void bw_memory_graph_join(BwMemoryGraph *graph, BwStr bytes) {
    Head head;
    uint32_t codes[3];
    memcpy(&head, bytes.data, sizeof head);
    const char *triples = bytes.data + sizeof head;
    const char *terms = triples + head.triples * sizeof codes;
    Joining joining = {graph,      terms,
                       head.terms, terms + head.terms * sizeof(Term),
                       0,          {bw_resize(NULL, head.terms, sizeof(BwId)), 0, head.terms}};
    for (; triples < terms; triples += sizeof codes) {
        memcpy(codes, triples, sizeof codes);
        BwQuad quad = {.subject = id_of(&joining, codes[0])};
        quad.predicate = id_of(&joining, codes[1]);
        quad.object = id_of(&joining, codes[2]);
        bw_memory_graph_add_spilling(graph, quad);
    }
    free(joining.ids.at);
}
