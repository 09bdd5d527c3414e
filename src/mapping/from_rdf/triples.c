#include "mapping/from_rdf/triples.h"

#include "record/ids.h"

void bw_triples_init(BwTriples *triples, const uint32_t *line) {
    *triples = (BwTriples){.line = line};
}

void bw_triples_init_backed(BwTriples *triples, BwSpill *spill) {
    *triples = (BwTriples){.backing = bw_spill_backing(spill, BW_FOR_TABLES)};
    bw_spill_back_interner(spill, &triples->terms);
}

// An array with a place for each node, and two to spare.
static void *new_by_node(const BwTriples *triples, size_t size) {
    return bw_backed_alloc(triples->backing, bw_interner_count(&triples->terms) + 3, size);
}

static void free_by_node(const BwTriples *triples, void *array, size_t size) {
    bw_backed_free(triples->backing, array, bw_interner_count(&triples->terms) + 3, size);
}

static void replace_triples(BwTriples *triples, BwTriple *at, size_t capacity) {
    bw_backed_free(triples->backing, triples->triples.at, triples->triples.capacity, sizeof *at);
    triples->triples.at = at;
    triples->triples.capacity = capacity;
}

static void intern_vocabulary(BwTriples *triples) {
    for (size_t id = 1; id < BW_TERM_COUNT; id++) {
        triples->scratch.size = 0;
        bw_put_format(&triples->scratch, "<%s%s", BW_PREFIXES[BW_TERM_INFO[id].space].iri.data,
                      BW_TERM_INFO[id].name);
        bw_intern(&triples->terms, bw_buffer_str(&triples->scratch));
    }
}

static BwNode intern(BwTriples *triples, const raptor_term *node) {
    if (!node)
        return 0;
    const BwTerm term = bw_term_of_node(node);
    triples->scratch.size = 0;
    if (term.kind == BW_IRI && bw_str_starts(term.text, BW_OLD_SCHEMA)) {
        bw_put(&triples->scratch, "<https");
        bw_put_str(&triples->scratch, bw_str_from(term.text, 4));
    } else
        bw_term_encode(&triples->scratch, term);
    const size_t known = bw_interner_count(&triples->terms);
    const BwNode number = bw_intern(&triples->terms, bw_buffer_str(&triples->scratch));
    if (number > known)
        triples->text_bytes += triples->scratch.size;
    return number;
}

static void add(void *context, const raptor_statement *statement, BwNesting nesting) {
    (void)nesting;
    BwTriples *triples = context;
    if (!triples->triples.count)
        intern_vocabulary(triples);
    BwTriple triple = {.subject = intern(triples, statement->subject), .line = *triples->line};
    triple.predicate = intern(triples, statement->predicate);
    triple.object = intern(triples, statement->object);
    triple.graph = intern(triples, statement->graph);
    BW_PUSH(triples->triples, triple);
}

BwSink bw_triples_sink(BwTriples *triples) {
    return (BwSink){add, triples, NULL};
}

static BwNode copy_node(BwTriples *to, const BwTriples *from, BwNode node) {
    return node < BW_TERM_COUNT ? node : bw_intern(&to->terms, bw_interner_get(&from->terms, node));
}

void bw_triples_copy(BwTriples *to, const BwTriples *from, const BwTriple *triple) {
    const size_t count = to->triples.count;
    if (!count)
        intern_vocabulary(to);
    if (count == to->triples.capacity) {
        const size_t capacity = count + count / 2 + 64;
        BwTriple *larger = bw_backed_alloc(to->backing, capacity, sizeof *larger);
        if (count)
            memcpy(larger, to->triples.at, count * sizeof *larger);
        replace_triples(to, larger, capacity);
    }
    BwTriple copy = {.subject = copy_node(to, from, triple->subject), .line = triple->line};
    copy.predicate = copy_node(to, from, triple->predicate);
    copy.object = copy_node(to, from, triple->object);
    copy.graph = copy_node(to, from, triple->graph);
    to->triples.at[to->triples.count++] = copy;
}

// Stable, since authors without signatures have only the file's order to go by.
static void sort_by(BwTriples *triples, size_t terms, bool by_subject) {
    uint32_t *starts = new_by_node(triples, sizeof *starts);
    BwTriple *sorted = bw_backed_alloc(triples->backing, triples->triples.count, sizeof *sorted);
    BW_EACH (triple, triples->triples)
        starts[(by_subject ? triple->subject : triple->predicate) + 2]++;
    for (size_t i = 1; i < terms + 3; i++)
        starts[i] += starts[i - 1];
    BW_EACH (triple, triples->triples)
        sorted[starts[(by_subject ? triple->subject : triple->predicate) + 1]++] = *triple;
    free_by_node(triples, starts, sizeof *starts);
    replace_triples(triples, sorted, triples->triples.count);
}

// For triples that are sorted by subject and predicate.
static void drop_repeats(BwTriples *triples, size_t terms) {
    uint64_t *last_link = new_by_node(triples, sizeof *last_link); // by object
    BwMap quads = {0};
    size_t kept = 0;
    triples->starts = new_by_node(triples, sizeof *triples->starts);
    BW_EACH (triple, triples->triples) {
        const uint64_t link = bw_pair(triple->subject, triple->predicate);
        const uint64_t rest = bw_pair(triple->object, triple->graph);
        if (triple->graph ? !bw_map_first_visit(&quads, bw_combine(link, rest))
                          : last_link[triple->object] == link)
            continue;
        if (!triple->graph)
            last_link[triple->object] = link;
        triples->starts[triple->subject + 1]++;
        triples->triples.at[kept++] = *triple;
    }
    triples->triples.count = kept;
    for (size_t i = 1; i < terms + 2; i++)
        triples->starts[i] += triples->starts[i - 1];
    bw_map_free(&quads);
    free_by_node(triples, last_link, sizeof *last_link);
}

// How many of a subject's triples have a lesser predicate.
static size_t count_before(BwDescription about, BwNode predicate) {
    size_t low = 0;
    for (size_t high = about.count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (about.at[middle].predicate < predicate)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

BwDescription bw_triples_values(const BwTriples *triples, BwNode node, BwNode predicate) {
    const BwDescription about = bw_triples_about(triples, node);
    const size_t first = count_before(about, predicate);
    const bool has_any = first < about.count && about.at[first].predicate == predicate;
    return (BwDescription){about.at + first,
                           has_any ? count_before(about, predicate + 1) - first : 0};
}

// A label is a hash of the node's surroundings and of all that blank nodes connect it to. So it
// does not depend on the file's labels or order, and two files share one only for the same thing.
static void label_blanks(BwTriples *triples, size_t terms) {
    uint64_t *colours = new_by_node(triples, sizeof *colours);
    uint64_t *sums = new_by_node(triples, sizeof *sums);
    uint32_t *sets = bw_sets_new(terms + 1);
    bool *blank = bw_alloc(terms + 1, sizeof *blank);
    for (BwNode node = 1; node <= terms; node++) {
        blank[node] = bw_triples_is_blank(triples, node);
        colours[node] = blank[node] ? 0 : bw_hash(bw_interner_get(&triples->terms, node), 0);
    }
    for (int round = 0; round < 3; round++) {
        BW_EACH (triple, triples->triples) {
            const uint64_t edge = bw_combine(colours[triple->predicate], colours[triple->graph]);
            if (blank[triple->subject])
                sums[triple->subject] += bw_combine(edge, colours[triple->object]);
            if (blank[triple->object])
                sums[triple->object] += bw_combine(edge + 1, colours[triple->subject]);
            if (blank[triple->subject] && blank[triple->object])
                bw_sets_join(sets, triple->subject, triple->object);
        }
        for (BwNode node = 1; node <= terms; node++) {
            if (blank[node])
                colours[node] = bw_combine(colours[node], sums[node]);
            sums[node] = 0;
        }
    }
    for (BwNode node = 1; node <= terms; node++)
        sums[bw_sets_find(sets, node)] += blank[node] ? colours[node] : 0;
    BwMap twins = {0};
    for (BwNode node = 1; node <= terms; node++) {
        const uint64_t label =
            blank[node] ? bw_combine(colours[node], sums[bw_sets_find(sets, node)]) : 0;
        if (blank[node])
            colours[node] = bw_combine(label, (*bw_map_at(&twins, label))++);
    }
    triples->labels = colours;
    bw_map_free(&twins);
    free_by_node(triples, sums, sizeof *sums);
    free(sets);
    free(blank);
}

void bw_triples_index(BwTriples *triples) {
    const size_t terms = bw_interner_count(&triples->terms);
    sort_by(triples, terms, false);
    sort_by(triples, terms, true);
    drop_repeats(triples, terms);
    label_blanks(triples, terms);
}

const char *bw_triples_name(const BwTriples *triples, BwArena *arena, BwNode node) {
    const BwTerm term = bw_triples_term(triples, node);
    if (term.kind == BW_BLANK)
        return bw_arena_format(arena, "_:b%016llx", (unsigned long long)triples->labels[node]);
    return term.kind == BW_IRI ? bw_either(bw_url_iri(arena, term.text.data), term.text.data)
                               : NULL;
}

static const raptor_term *node_of(const BwTriples *triples, BwNodes *nodes, BwNode node) {
    BwTerm term = bw_triples_term(triples, node);
    if (term.kind == BW_BLANK || term.kind == BW_IRI)
        term.text =
            bw_str(bw_triples_name(triples, &nodes->arena, node) + (term.kind == BW_BLANK ? 2 : 0));
    return bw_node_of_term(nodes, term);
}

void bw_triples_pass_unused(const BwTriples *triples, BwWorld *world, BwSink sink) {
    BwNodes nodes = {.world = world};
    BW_EACH (triple, triples->triples) {
        if (triple->used && !triple->is_kept)
            continue;
        bw_sink_add(sink, node_of(triples, &nodes, triple->subject),
                    node_of(triples, &nodes, triple->predicate),
                    node_of(triples, &nodes, triple->object),
                    node_of(triples, &nodes, triple->graph), BW_PLAIN);
        bw_nodes_clear(&nodes);
    }
    bw_nodes_free(&nodes);
}

void bw_triples_free(BwTriples *triples) {
    replace_triples(triples, NULL, 0);
    free_by_node(triples, triples->starts, sizeof *triples->starts);
    free_by_node(triples, triples->labels, sizeof *triples->labels);
    bw_interner_free(&triples->terms);
    free(triples->scratch.data);
}
