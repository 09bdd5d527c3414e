// Chooses the triples of the graph that describe one item.
#include "base/minted.h"
#include "pages/model.h"
#include "pages/triples.h"

typedef enum {
    NAME,    // of a linked node
    OUTLINE, // of a node that a work names: enough to read the work's record back
    WHOLE
} Depth;

typedef struct {
    const BwRenderer *renderer;
    BwGraph *graph;
    BwArena arena;
    BwEntries triples;
    BwEntries queue; // a node and a depth
    BwMap wanted;    // a node to its greatest depth + 1
    Depth linked;    // how much to say of the IRIs that whole nodes link to
    BwId name;
    BwId label;
    BwId type;
    BwId part_of;
    BwId affiliation;
} Description;

static void want(Description *description, BwId node, Depth depth) {
    uint64_t *wanted = bw_map_at(&description->wanted, node);
    if (*wanted > depth)
        return;
    *wanted = depth + 1U;
    BW_PUSH(description->queue, (BwEntry){node, depth});
}

static void keep(Description *description, const BwQuad *triple) {
    BW_PUSH(description->triples,
            (BwEntry){triple->subject, bw_pair(triple->predicate, triple->object)});
}

static bool keep_all(Description *description, BwId subject, BwId predicate) {
    const size_t before = description->triples.count;
    if (!predicate)
        return false;
    for (BwMatch match = bw_match(description->graph,
                                  (BwQuad){.subject = subject, .predicate = predicate}, false);
         bw_match_next(&match);)
        keep(description, &match.found);
    return description->triples.count > before;
}

// Another work of the corpus gets only its name, or whoever read this would take it for a record.
static Depth depth_for(Description *description, BwTerm iri, Depth depth) {
    if (depth == NAME)
        return NAME;
    const BwPages *pages = description->renderer->pages;
    const char *path = bw_minted_path_under(iri.text, pages->base);
    const BwItem *item =
        path ? bw_item_at_path(pages, (BwStr){path, strlen(path) - strlen(BW_MINTED_END)})
             : bw_item_of_iri(pages, iri.text.data);
    return item && item->work ? NAME : depth;
}

static void describe(Description *description, BwId node, Depth depth) {
    if (depth == NAME) {
        if (!keep_all(description, node, description->name))
            keep_all(description, node, description->label);
        return;
    }
    for (BwMatch match = bw_match(description->graph, (BwQuad){.subject = node}, false);
         bw_match_next(&match);) {
        const BwQuad *triple = &match.found;
        const BwTerm object = bw_graph_term(description->graph, triple->object);
        if (depth == OUTLINE &&
            (object.kind == BW_BLANK || triple->predicate == description->affiliation))
            continue;
        keep(description, triple);
        if (object.kind == BW_BLANK)
            want(description, triple->object, WHOLE);
        else if (object.kind == BW_IRI && triple->predicate != description->type &&
                 (depth == WHOLE || triple->predicate == description->part_of))
            want(description, triple->object, depth_for(description, object, description->linked));
    }
}

static void add_incoming(Description *description, BwId node) {
    static const BwTermId LINKS[] = {
        BW_schema_author,   BW_schema_editor,          BW_schema_translator,
        BW_dblp_authoredBy, BW_dblp_editedBy,          BW_schema_citation,
        BW_schema_isPartOf, BW_dblp_publishedInStream, BW_dblp_publishedAsPartOf,
        BW_schema_funder,   BW_schema_affiliation};
    for (size_t i = 0; i < BW_COUNT(LINKS); i++) {
        const BwId predicate = bw_known_term(description->renderer, LINKS[i]);
        if (!predicate)
            continue;
        for (BwMatch match = bw_match(description->graph,
                                      (BwQuad){.predicate = predicate, .object = node}, false);
             bw_match_next(&match);) {
            if (bw_is_blank_id(description->graph, match.found.subject))
                continue;
            keep(description, &match.found);
            want(description, match.found.subject, NAME);
        }
    }
}

bool bw_write_description(const BwRenderer *renderer, const BwItem *item, BwSyntax syntax,
                          BwOutput *output) {
    Description description = {.renderer = renderer,
                               .graph = renderer->graph,
                               .linked = item->work ? OUTLINE : NAME,
                               .name = bw_known_term(renderer, BW_schema_name),
                               .label = bw_known_term(renderer, BW_rdfs_label),
                               .type = bw_known_term(renderer, BW_rdf_type),
                               .part_of = bw_known_term(renderer, BW_schema_isPartOf),
                               .affiliation = bw_known_term(renderer, BW_schema_affiliation)};
    const char *iri = bw_published_iri(renderer->pages, &description.arena, item->iri);
    const BwId node = bw_graph_find(renderer->graph, (BwTerm){BW_IRI, bw_str(iri), BW_STR("")});
    if (node) {
        want(&description, node, WHOLE);
        add_incoming(&description, node);
    }
    for (size_t i = 0; i < description.queue.count; i++)
        describe(&description, (BwId)description.queue.at[i].key,
                 (Depth)description.queue.at[i].value);
    const bool ok = bw_write_triples(renderer, &description.triples, node, syntax, output);
    bw_arena_free(&description.arena);
    bw_map_free(&description.wanted);
    free(description.triples.at);
    free(description.queue.at);
    return ok;
}
