#include "rdf/jsonld/read.h"

#include "base/limits.h"
#include "rdf/iri.h"
#include "rdf/jsonld/context.h"

#include <stdio.h>

typedef const raptor_term *Node;

typedef struct {
    BwLdDocument *document;
    const BwLdContext *context;
    Node graph;
    unsigned depth;
} Scope;

// The statement that a value completes. Without a predicate there is none.
typedef struct {
    Node subject;
    Node predicate;
    bool is_reverse;
} Link;

#define EACH_MEMBER(member, object)                                                                \
    for (void *member = json_object_iter((json_t *)(object)); member;                              \
         (member) = json_object_iter_next((json_t *)(object), member))

static void read_values(Scope scope, Link link, const BwLdTerm *term, const json_t *value);
static void read_members(Scope scope, Node subject, const json_t *object, bool is_reverse);

static void skip(Scope scope, const char *what, const char *name) {
    bw_ld_report(scope.document, BW_SKIPPED, what, name);
}

static Node known(Scope scope, BwTermId id) {
    return bw_term(scope.document->reader->world, id);
}

static void emit(Scope scope, Link link, Node value) {
    if (!link.predicate || !value)
        return;
    if (link.is_reverse && value->type == RAPTOR_TERM_TYPE_LITERAL)
        skip(scope, "skipped a text given for the reverse of", bw_node_text(link.predicate).data);
    else
        bw_sink_add(scope.document->reader->sink, link.is_reverse ? value : link.subject,
                    link.predicate, link.is_reverse ? link.subject : value, scope.graph, BW_PLAIN);
}

static Node new_blank(Scope scope) {
    BwNodes *nodes = &scope.document->nodes;
    return bw_node_blank(
        nodes, bw_str(bw_arena_format(&nodes->arena, "anon%lu", ++nodes->world->blank_count)));
}

static Node node_of(Scope scope, const char *iri) {
    BwNodes *nodes = &scope.document->nodes;
    if (bw_starts(iri, "_:anon"))
        return bw_node_blank(nodes, bw_str(bw_arena_format(&nodes->arena, "anon_%s", iri + 2)));
    if (bw_starts(iri, "_:"))
        return bw_node_blank(nodes, bw_str(iri + 2));
    BwBuffer valid = {0};
    bw_put_iri_ref(&valid, bw_str(iri));
    Node node = bw_node_iri(nodes, (BwStr){valid.data + 1, valid.size - 2});
    free(valid.data);
    return node;
}

static Node named(Scope scope, const char *name, bool as_term) {
    const char *iri = bw_ld_iri(scope.document, scope.context, name, as_term);
    if (!iri)
        skip(scope, "skipped a name for which the context gives no IRI:", name);
    return iri ? node_of(scope, iri) : NULL;
}

// The value of a keyword, under its own name or an alias.
static const json_t *keyword(Scope scope, const json_t *object, const char *name) {
    if (json_object_get(object, name))
        return json_object_get(object, name);
    EACH_MEMBER(member, object) {
        if (bw_same(bw_ld_term(scope.document, scope.context, json_object_iter_key(member)).iri,
                    name))
            return json_object_iter_value(member);
    }
    return NULL;
}

static const char *double_text(BwArena *arena, double number) {
    char text[32];
    for (int digits = 1; digits <= 16; digits++) {
        (void)snprintf(text, sizeof text, "%.*E", digits, number);
        if (strtod(text, NULL) == number)
            break;
    }
    const char *exponent = strchr(text, 'E');
    return bw_arena_format(arena, "%.*sE%ld", (int)(exponent - text), text,
                           strtol(exponent + 1, NULL, 10));
}

static bool is_language_tag(const char *tag) {
    if (!bw_is_alpha(*tag) || strlen(tag) > 100)
        return false;
    while (bw_is_alnum(*tag) || (*tag == '-' && bw_is_alnum(tag[1])))
        tag++;
    return !*tag;
}

static Node literal(Scope scope, const json_t *value, const char *type, const char *language) {
    BwNodes *nodes = &scope.document->nodes;
    BwStr text = {json_string_value(value), json_string_length(value)};
    const double number = json_number_value(value);
    if (json_is_boolean(value)) {
        text = bw_str(json_is_true(value) ? "true" : "false");
        type = bw_either(type, BW_XSD "boolean");
    } else if (json_is_number(value)) {
        const bool whole = !bw_same(type, BW_XSD "double") &&
                           (json_is_integer(value) || (number > -9e18 && number < 9e18 &&
                                                       number == (double)(long long)number));
        if (!whole)
            text = bw_str(double_text(&nodes->arena, number));
        else
            text = bw_str(bw_arena_format(&nodes->arena, "%lld",
                                          json_is_integer(value) ? json_integer_value(value)
                                                                 : (long long)number));
        type = bw_either(type, whole ? BW_XSD "integer" : BW_XSD "double");
    } else if (!text.data) {
        if (!json_is_null(value))
            skip(scope, "skipped an array or object given as", "@value");
        return NULL;
    }
    if (!type && language && *language && !is_language_tag(language)) {
        bw_ld_report(scope.document, BW_WARNING, "left out the invalid language tag", language);
        language = NULL;
    }
    return bw_node_literal(nodes, text, type ? node_of(scope, type) : NULL,
                           type || !language || !*language ? NULL : language);
}

static Node scalar(Scope scope, const BwLdTerm *term, const json_t *value) {
    const char *text = json_string_value(value);
    const bool is_vocab = bw_same(term->type, "@vocab");
    if (text && (is_vocab || bw_same(term->type, "@id")))
        return named(scope, text,
                     is_vocab && bw_ld_iri(scope.document, scope.context, text, true) != NULL);
    if (text && term->is_link_or_text &&
        (*text == '#' ||
         (bw_iri_has_scheme(bw_str(text)) && (strstr(text, "://") || !strchr(text, ' ')))))
        return named(scope, text, false);
    return literal(scope, value, bw_starts(term->type, "@") ? NULL : term->type, term->language);
}

static Node value_object(Scope scope, const json_t *object, const json_t *value) {
    const char *type = json_string_value(keyword(scope, object, "@type"));
    const char *iri = type ? bw_ld_iri(scope.document, scope.context, type, true) : NULL;
    if (type && (!iri || bw_starts(iri, "_:"))) {
        skip(scope, "skipped a value of the unsupported type", type);
        return NULL;
    }
    return literal(scope, value, iri, json_string_value(keyword(scope, object, "@language")));
}

static const json_t *item_of(const json_t *values, size_t index) {
    if (json_is_array(values))
        return json_array_get(values, index);
    return index ? NULL : values;
}

static void read_list(Scope scope, Link link, const BwLdTerm *term, const json_t *items) {
    const json_t *item = NULL;
    for (size_t i = 0; (item = item_of(items, i)); i++) {
        if (json_is_null(item))
            continue;
        Node cell = new_blank(scope);
        const Link first = {cell, known(scope, BW_rdf_first), false};
        emit(scope, link, cell);
        if (json_is_array(item))
            read_list(scope, first, term, item);
        else
            read_values(scope, first, term, item);
        link = (Link){cell, known(scope, BW_rdf_rest), false};
    }
    emit(scope, link, known(scope, BW_rdf_nil));
}

static void read_types(Scope scope, Node subject, const json_t *types) {
    const json_t *type = NULL;
    for (size_t i = 0; (type = item_of(types, i)); i++) {
        const char *name = json_string_value(type);
        if (!name) {
            if (!json_is_null(type))
                skip(scope, "skipped a value that is no string, given as", "@type");
            continue;
        }
        if (bw_ld_term(scope.document, scope.context, name).context)
            skip(scope, "skipped the unsupported type-scoped @context of", name);
        emit(scope, (Link){subject, known(scope, BW_rdf_type), false}, named(scope, name, true));
    }
}

static void read_keyword(Scope scope, Node subject, const char *name, const json_t *value) {
    if (bw_same(name, "@type"))
        read_types(scope, subject, value);
    else if (bw_same(name, "@graph") || bw_same(name, "@included")) {
        if (subject && bw_same(name, "@graph"))
            scope.graph = subject;
        read_values(scope, (Link){0}, &(BwLdTerm){0}, value);
    } else if (bw_same(name, "@reverse") || bw_same(name, "@nest")) {
        for (size_t i = 0; item_of(value, i); i++)
            read_members(scope, subject, item_of(value, i), bw_same(name, "@reverse"));
    } else if (!bw_is_listed(name, "@context @id @index"))
        skip(scope, "skipped the unsupported or misplaced keyword", name);
}

static void read_property(Scope scope, Link link, BwLdTerm term, const json_t *value) {
    const bool is_language_map = bw_same(term.container, "@language");
    if (bw_same(term.type, "@json"))
        skip(scope, "skipped a value of the unsupported type", "@json");
    else if (bw_same(term.container, "@list") && !json_is_null(value) &&
             !keyword(scope, value, "@list"))
        read_list(scope, link, &term, value);
    else if (json_is_object(value) && (is_language_map || bw_same(term.container, "@index"))) {
        EACH_MEMBER(member, value) {
            const char *key = json_object_iter_key(member);
            if (is_language_map)
                term.language = bw_same(key, "@none") ? NULL : key;
            read_values(scope, link, &term, json_object_iter_value(member));
        }
    } else if (term.container && !bw_is_listed(term.container, "@list @language @index"))
        skip(scope, "skipped a property with the unsupported @container", term.container);
    else
        read_values(scope, link, &term, value);
}

static void read_members(Scope scope, Node subject, const json_t *object, bool is_reverse) {
    EACH_MEMBER(member, object) {
        const char *key = json_object_iter_key(member);
        const json_t *value = json_object_iter_value(member);
        const BwLdTerm term = bw_ld_term(scope.document, scope.context, key);
        if (bw_starts(term.iri, "@"))
            read_keyword(scope, subject, term.iri, value);
        else if (term.iri && !bw_starts(term.iri, "_:")) {
            Scope inner = scope;
            inner.context = bw_ld_context(scope.document, scope.context, term.context);
            read_property(inner,
                          (Link){subject, node_of(scope, term.iri), is_reverse != term.is_reverse},
                          term, value);
        } else if (!term.is_dropped)
            skip(scope, "skipped a property for which the context gives no IRI:", key);
    }
}

static void read_node(Scope scope, Link link, const json_t *object) {
    const json_t *id = keyword(scope, object, "@id");
    // Its context aside.
    const bool has_one_member =
        json_object_size(object) == (json_object_get(object, "@context") ? 2 : 1);
    if (scope.depth == 1 && has_one_member && keyword(scope, object, "@graph")) {
        read_members(scope, NULL, object, false);
        return;
    }
    if (id && !json_is_string(id) && !json_is_null(id))
        skip(scope, "skipped a value that is no string, given as", "@id");
    Node subject = json_is_string(id) ? named(scope, json_string_value(id), false) : NULL;
    if (!subject)
        subject = new_blank(scope);
    emit(scope, link, subject);
    read_members(scope, subject, object, false);
}

static void read_object(Scope scope, Link link, const BwLdTerm *term, const json_t *object) {
    scope.depth++;
    if (scope.depth > BW_MAX_NESTING) {
        skip(scope, "skipped what is beyond 200 levels of", "{");
        return;
    }
    scope.context =
        bw_ld_context(scope.document, scope.context, json_object_get(object, "@context"));
    const json_t *value = keyword(scope, object, "@value");
    const json_t *list = keyword(scope, object, "@list");
    const json_t *set = keyword(scope, object, "@set");
    if (value)
        emit(scope, link, value_object(scope, object, value));
    else if (list)
        read_list(scope, link, term, list);
    else if (set)
        read_values(scope, link, term, set);
    else
        read_node(scope, link, object);
}

static void read_values(Scope scope, Link link, const BwLdTerm *term, const json_t *value) {
    if (json_is_object(value))
        read_object(scope, link, term, value);
    else if (!json_is_array(value))
        emit(scope, link, scalar(scope, term, value));
    for (size_t i = 0; i < json_array_size(value); i++)
        read_values(scope, link, term, json_array_get(value, i));
}

void bw_read_jsonld(BwRdfReader *reader, const json_t *value) {
    BwLdDocument document = {.reader = reader, .nodes.world = reader->world};
    const BwLdContext empty = {.base = reader->base};
    read_values((Scope){&document, &empty, NULL, 0}, (Link){0}, &(BwLdTerm){0}, value);
    bw_nodes_free(&document.nodes);
}
