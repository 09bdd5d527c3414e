#include "rdf/jsonld/context.h"

#include "base/limits.h"
#include "rdf/iri.h"

enum { LONGEST_CHAIN = 16, MOST_MESSAGES = 20 };

static const char SCHEMA_LINKS[] =
    "url sameAs license mainEntityOfPage image logo contentUrl downloadUrl thumbnailUrl "
    "codeRepository additionalType isBasedOn isPartOf archivedAt discussionUrl";

void bw_ld_report(BwLdDocument *document, BwSeverity severity, const char *what, const char *name) {
    BwArena *arena = &document->nodes.arena;
    BwRdfReader *reader = document->reader;
    if (document->reported.count >= MOST_MESSAGES && reader->diag->count[severity])
        return;
    const char *text = bw_arena_format(arena, "%s '%.200s'", what, name);
    if (bw_texts_contain(&document->reported, text))
        return;
    BW_APPEND(arena, document->reported, text);
    bw_report(reader->diag, severity, reader->place, "jsonld", "%s", text);
}

// NULL for a relative IRI without a base.
static const char *resolve(BwLdDocument *document, const char *base, const char *text) {
    if (!base && !bw_iri_has_scheme(bw_str(text)))
        return NULL;
    BwBuffer iri = {0};
    bw_put_resolved_iri(&iri, bw_str(base), bw_str(text));
    return bw_buffer_finish(&iri, &document->nodes.arena);
}

static const char *schema_org_term(const char *key) {
    static const char *const TERMS[][2] = {
        {"id", "@id"}, {"type", "@type"}, {"schema", "https://schema.org/"}};
    for (size_t i = 0; i < BW_COUNT(TERMS); i++) {
        if (bw_same(key, TERMS[i][0]))
            return TERMS[i][1];
    }
    for (size_t i = 0; i < BW_NAMESPACE_COUNT; i++) {
        if (bw_same(key, BW_PREFIXES[i].prefix) && bw_is_listed(key, "rdf rdfs xsd owl dct"))
            return BW_PREFIXES[i].iri.data;
    }
    return NULL;
}

static const BwLdContext *definer_of(const BwLdContext *context, const char *key) {
    while (context && !json_object_get(context->terms, key) &&
           !(context->is_schema_org && (schema_org_term(key) || bw_is_listed(key, SCHEMA_LINKS))))
        context = context->outer;
    return context;
}

static const char *expand(BwLdDocument *document, const BwLdContext *context, const char *text,
                          bool as_term, unsigned chain);

static const char *defined_iri(BwLdDocument *document, const BwLdContext *definer, const char *key,
                               unsigned chain);

// A name that is no term: a compact, absolute or vocabulary-relative IRI.
static const char *expand_name(BwLdDocument *document, const BwLdContext *context, const char *text,
                               bool as_term, unsigned chain) {
    BwArena *arena = &document->nodes.arena;
    const char *colon = strchr(text, ':');
    if (bw_starts(text, "_:"))
        return text;
    if (colon && !bw_starts(colon, "://")) {
        const char *prefix = bw_arena_str(arena, bw_span(text, colon));
        const BwLdContext *definer = definer_of(context, prefix);
        const char *iri = definer ? defined_iri(document, definer, prefix, chain + 1) : NULL;
        if (iri && *iri != '@' && !(definer->is_schema_org && !schema_org_term(prefix)))
            return bw_arena_format(arena, "%s%s", iri, colon + 1);
    }
    if (bw_iri_has_scheme(bw_str(text)))
        return text;
    return as_term && context->vocab ? bw_arena_format(arena, "%s%s", context->vocab, text) : NULL;
}

static const char *defined_iri(BwLdDocument *document, const BwLdContext *definer, const char *key,
                               unsigned chain) {
    if (chain > LONGEST_CHAIN) {
        bw_ld_report(document, BW_SKIPPED, "skipped a term that is defined in a circle:", key);
        return NULL;
    }
    const json_t *id = json_object_get(definer->terms, key);
    if (definer->is_schema_org && schema_org_term(key))
        return schema_org_term(key);
    if (json_is_object(id))
        id = json_object_get(id, json_object_get(id, "@reverse") ? "@reverse" : "@id");
    if (json_is_null(id))
        return NULL;
    const char *text = json_string_value(id);
    return text && !bw_same(text, key) ? expand(document, definer, text, true, chain + 1)
                                       : expand_name(document, definer, key, true, chain);
}

static const char *expand(BwLdDocument *document, const BwLdContext *context, const char *text,
                          bool as_term, unsigned chain) {
    if (*text == '@')
        return text;
    const BwLdContext *definer = as_term ? definer_of(context, text) : NULL;
    return definer ? defined_iri(document, definer, text, chain)
                   : expand_name(document, context, text, as_term, chain);
}

const char *bw_ld_iri(BwLdDocument *document, const BwLdContext *context, const char *text,
                      bool as_term) {
    const char *iri = expand(document, context, text, as_term, 0);
    if (iri)
        return *iri == '@' ? NULL : iri;
    return as_term ? NULL : resolve(document, context->base, text);
}

static const char *container_of(const json_t *value) {
    const char *container = json_string_value(value);
    for (size_t i = 0; i < json_array_size(value); i++) {
        const char *item = json_string_value(json_array_get(value, i));
        if (!bw_same(item, "@set") && !bw_same(container, "@graph"))
            container = item;
    }
    return bw_same(container, "@set") ? NULL : container;
}

BwLdTerm bw_ld_term(BwLdDocument *document, const BwLdContext *context, const char *key) {
    BwLdTerm term = {.iri = expand(document, context, key, true, 0), .language = context->language};
    const BwLdContext *definer = definer_of(context, key);
    if (!definer)
        return term;
    const json_t *definition = json_object_get(definer->terms, key);
    const char *type = json_string_value(json_object_get(definition, "@type"));
    const json_t *language = json_object_get(definition, "@language");
    term.is_dropped = json_is_null(definition) || json_is_null(json_object_get(definition, "@id"));
    term.is_link_or_text = definer->is_schema_org;
    term.is_reverse = json_object_get(definition, "@reverse") != NULL;
    term.container = container_of(json_object_get(definition, "@container"));
    term.context = json_object_get(definition, "@context");
    if (type && !bw_same(type, "@none"))
        term.type = expand(document, definer, type, true, 0);
    if (language)
        term.language = json_string_value(language);
    return term;
}

static bool names_schema_org(const char *url) {
    BwStr rest = bw_str_trim(bw_str(url));
    static const char *const OPENINGS[] = {"http:", "https:", "//", "www."};
    for (size_t i = 0; i < BW_COUNT(OPENINGS); i++) {
        if (bw_str_starts_nocase(rest, OPENINGS[i]))
            rest = bw_str_from(rest, strlen(OPENINGS[i]));
    }
    return bw_str_starts_nocase(rest, "schema.org") &&
           (rest.size == 10 || bw_is_one_of(rest.data[10], "/#"));
}

static void apply_url(BwLdDocument *document, BwLdContext *context, const char *url) {
    context->is_schema_org = names_schema_org(url);
    if (context->is_schema_org)
        context->vocab = BW_PREFIXES[BW_NS_schema].iri.data;
    else
        bw_ld_report(document, BW_WARNING,
                     "no context is ever fetched, so the terms of this one are unknown:", url);
}

static void apply_object(BwLdDocument *document, BwLdContext *context, const json_t *local) {
    const json_t *base = json_object_get(local, "@base");
    const json_t *vocab = json_object_get(local, "@vocab");
    const json_t *language = json_object_get(local, "@language");
    context->terms = local;
    if (base)
        context->base =
            json_is_string(base) ? resolve(document, context->base, json_string_value(base)) : NULL;
    if (json_is_string(vocab)) {
        const char *iri = bw_ld_iri(document, context, json_string_value(vocab), true);
        context->vocab = iri ? iri : resolve(document, context->base, json_string_value(vocab));
        // Sites often leave the slash out.
        if (bw_ends(context->vocab ? context->vocab : "", "://schema.org"))
            context->vocab = BW_PREFIXES[BW_NS_schema].iri.data;
    } else if (vocab)
        context->vocab = NULL;
    if (language)
        context->language = json_string_value(language);
    if (json_object_get(local, "@propagate"))
        bw_ld_report(document, BW_WARNING, "ignored the JSON-LD feature", "@propagate");
}

const BwLdContext *bw_ld_context(BwLdDocument *document, const BwLdContext *outer,
                                 const json_t *local) {
    for (size_t i = 0; i < json_array_size(local); i++)
        outer = bw_ld_context(document, outer, json_array_get(local, i));
    if (!local || json_is_array(local))
        return outer;
    if (json_is_string(json_object_get(local, "@import")))
        outer = bw_ld_context(document, outer, json_object_get(local, "@import"));
    if (outer->depth > BW_MAX_NESTING) {
        bw_ld_report(document, BW_SKIPPED, "skipped what is beyond 200 levels of", "@context");
        return outer;
    }
    BwLdContext *context = bw_arena_alloc(&document->nodes.arena, 1, sizeof *context);
    *context = (BwLdContext){outer,        NULL,        false,          outer->depth + 1,
                             outer->vocab, outer->base, outer->language};
    if (json_is_null(local))
        *context = (BwLdContext){.base = document->reader->base};
    else if (json_is_string(local))
        apply_url(document, context, json_string_value(local));
    else if (json_is_object(local))
        apply_object(document, context, local);
    else
        bw_ld_report(document, BW_WARNING, "ignored a number or boolean given as", "@context");
    return context;
}
