#include "rdf/write/writer.h"

enum { DEEPEST = 4, INDENT = 4 };

// A subject whose statements are being written.
typedef struct {
    raptor_term_type type;
    BwBuffer subject;
    BwTermId predicate_id;
    BwBuffer predicate; // if it has no id
    bool started;
} Level;

typedef struct {
    Level level[DEEPEST];
    size_t depth;
    BwTermKind graph_kind; // of the name of TriG's open graph; BW_UNBOUND if there is none
    BwBuffer graph;
    bool is_terse;
} Turtle;

// Most terms are dblp's, which so get the empty prefix.
static void put_terse_term(BwRdfWriter *writer, BwTerm term) {
    BwBuffer *out = &writer->output->buffer;
    const char *relative = term.kind == BW_IRI ? bw_relative_iri(writer, term.text) : NULL;
    const BwPrefix *prefix =
        relative ? NULL : bw_prefix_of(term.kind == BW_IRI ? term.text : term.tag);
    if (prefix)
        writer->uses_prefix[prefix - BW_PREFIXES] = true;
    if (relative)
        bw_put_iri_ref(out, bw_str(relative));
    else if (prefix != &BW_PREFIXES[BW_NS_dblp])
        bw_put_turtle_term(out, term);
    else if (term.kind == BW_IRI)
        bw_put_format(out, ":%s", term.text.data + prefix->iri.size);
    else
        bw_put_ntriples_term(out, term);
}

static void put_node(BwRdfWriter *writer, const raptor_term *node) {
    const BwTermId id = bw_term_id(writer->world, node);
    if (writer->destination)
        put_terse_term(writer, bw_term_of_node(node));
    else if (id)
        bw_put_str(&writer->output->buffer, BW_TERM_INFO[id].prefixed);
    else if (node->type == RAPTOR_TERM_TYPE_URI)
        bw_put_turtle_iri(&writer->output->buffer, bw_uri_text(node->value.uri));
    else
        bw_put_turtle_term(&writer->output->buffer, bw_term_of_node(node));
}

static void new_line(const Turtle *turtle, BwBuffer *out, size_t depth) {
    if (turtle->is_terse)
        return;
    enum { WIDEST = (DEEPEST + 1) * INDENT };
    char *room = bw_buffer_room(out, 1 + WIDEST);
    room[0] = '\n';
    memset(room + 1, ' ', WIDEST); // a fixed size takes no call
    out->size += 1 + depth * INDENT;
}

static void open_level(Turtle *turtle, const raptor_term *subject) {
    Level *level = &turtle->level[turtle->depth++];
    level->type = subject->type;
    level->started = false;
    level->subject.size = 0;
    bw_put_str(&level->subject, bw_node_text(subject));
}

static void close_level(Turtle *turtle, BwBuffer *out) {
    turtle->depth--;
    if (!turtle->depth)
        bw_put_str(out, BW_STR(" .\n"));
    else {
        new_line(turtle, out, turtle->depth);
        bw_put_char(out, ']');
    }
}

// Whether the level's last statement had this predicate too.
static bool repeats_predicate(Level *level, BwTermId id, const raptor_term *predicate) {
    if (level->started && id == level->predicate_id &&
        (id || bw_str_equal(bw_buffer_str(&level->predicate), bw_node_text(predicate))))
        return true;
    level->predicate_id = id;
    level->predicate.size = 0;
    if (!id)
        bw_put_str(&level->predicate, bw_node_text(predicate));
    return false;
}

static void close_graph(Turtle *turtle, BwBuffer *out) {
    while (turtle->depth)
        close_level(turtle, out);
    if (turtle->graph_kind != BW_UNBOUND)
        bw_put(out, "\n}\n");
}

// Statements come in any order, so a graph may get several blocks. The default graph needs none.
static void enter_graph(BwRdfWriter *writer, const raptor_term *node) {
    Turtle *turtle = writer->state;
    BwBuffer *out = &writer->output->buffer;
    const BwTerm graph = bw_term_of_node(node);
    if (graph.kind == turtle->graph_kind &&
        (!node || bw_str_equal(graph.text, bw_buffer_str(&turtle->graph))))
        return;
    close_graph(turtle, out);
    turtle->graph_kind = graph.kind;
    if (!node)
        return;
    turtle->graph.size = 0;
    bw_put_str(&turtle->graph, graph.text);
    bw_put_char(out, '\n');
    put_node(writer, node);
    bw_put(out, " {\n");
}

static void add(BwRdfWriter *writer, const raptor_statement *statement, BwNesting nesting) {
    Turtle *turtle = writer->state;
    BwBuffer *out = &writer->output->buffer;
    const BwStr subject = bw_node_text(statement->subject);
    if (writer->syntax == BW_TRIG)
        enter_graph(writer, statement->graph);
    while (turtle->depth &&
           (turtle->level[turtle->depth - 1].type != statement->subject->type ||
            !bw_str_equal(bw_buffer_str(&turtle->level[turtle->depth - 1].subject), subject)))
        close_level(turtle, out);
    if (!turtle->depth) {
        if (!turtle->is_terse)
            bw_put_char(out, '\n');
        put_node(writer, statement->subject);
        if (turtle->is_terse)
            bw_put_char(out, ' ');
        open_level(turtle, statement->subject);
    }
    Level *level = &turtle->level[turtle->depth - 1];
    const BwTermId id = bw_term_id(writer->world, statement->predicate);
    const bool is_type =
        id ? id == BW_rdf_type
           : bw_str_equal(bw_node_text(statement->predicate), BW_STR(BW_RDF "type"));
    const bool nests = nesting == BW_NESTED && turtle->depth < DEEPEST;
    if (repeats_predicate(level, id, statement->predicate)) {
        bw_put_char(out, ',');
        if ((is_type || nests) && !turtle->is_terse)
            bw_put_char(out, ' ');
        else
            new_line(turtle, out, turtle->depth + 1);
    } else {
        if (level->started)
            bw_put_str(out, turtle->is_terse ? BW_STR(";") : BW_STR(" ;"));
        new_line(turtle, out, turtle->depth);
        if (is_type)
            bw_put_char(out, 'a');
        else
            put_node(writer, statement->predicate);
        bw_put_char(out, ' ');
    }
    level->started = true;
    if (nests) {
        bw_put_char(out, '[');
        open_level(turtle, statement->object);
    } else
        put_node(writer, statement->object);
}

static void put_terse_head(const BwRdfWriter *writer) {
    BwBuffer *out = &writer->destination->buffer;
    if (writer->uses_base)
        bw_put_format(out, "@base <%s>.\n", writer->base);
    for (size_t i = 0; i < BW_NAMESPACE_COUNT; i++) {
        if (writer->uses_prefix[i])
            bw_put_format(out, "@prefix %s: <%s>.\n", i == BW_NS_dblp ? "" : BW_PREFIXES[i].prefix,
                          BW_PREFIXES[i].iri.data);
    }
}

static void cut(BwRdfWriter *writer) {
    Turtle *turtle = writer->state;
    close_graph(turtle, &writer->output->buffer);
    turtle->graph_kind = BW_UNBOUND;
}

static void end(BwRdfWriter *writer) {
    Turtle *turtle = writer->state;
    cut(writer);
    if (turtle->is_terse)
        put_terse_head(writer);
    free(turtle->graph.data);
    for (size_t i = 0; i < DEEPEST; i++) {
        free(turtle->level[i].subject.data);
        free(turtle->level[i].predicate.data);
    }
    free(turtle);
}

void bw_turtle_begin(BwRdfWriter *writer) {
    Turtle *turtle = writer->state = bw_alloc(1, sizeof *turtle);
    turtle->is_terse = writer->destination != NULL;
    writer->add = add;
    writer->cut = cut;
    writer->end = end;
    for (size_t i = 0; i < BW_NAMESPACE_COUNT && !turtle->is_terse; i++)
        bw_put_format(&writer->output->buffer, "@prefix %s: <%s> .\n", BW_PREFIXES[i].prefix,
                      BW_PREFIXES[i].iri.data);
}
