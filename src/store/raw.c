// The triples of raw sources. Nothing holds them but the graph: each time that they come or go, the
// source's copy is parsed straight into the sink.
#include "store/update.h"

typedef struct {
    BwSink sink;
    const BwSettings *settings;
    uint64_t triples;
    bool names_files;
} Tally;

static bool is_file_iri(const raptor_term *node) {
    if (node && node->type == RAPTOR_TERM_TYPE_LITERAL)
        return node->value.literal.datatype &&
               bw_str_starts(bw_uri_text(node->value.literal.datatype), "file:");
    return node && bw_str_starts(bw_node_text(node), "file:");
}

static void tally_statement(void *context, const raptor_statement *statement, BwNesting nesting) {
    Tally *tally = context;
    tally->names_files = tally->names_files || is_file_iri(statement->subject) ||
                         is_file_iri(statement->predicate) || is_file_iri(statement->object) ||
                         is_file_iri(statement->graph);
    tally->triples++;
    bw_report_progress(tally->settings, "triples read", tally->triples);
    tally->sink.add(tally->sink.context, statement, nesting);
}

// The headers that the store had for the raw sources whose triples go. The caller frees them.
static BwStoredSources leaving_sources(const BwUpdate *update) {
    BwMap rewritten = {0};
    BW_EACH (source, *update->sources) {
        if (source->fate != BW_SOURCE_KEPT)
            bw_map_first_visit(&rewritten, source->id);
    }
    BwStoredSources leaving = {0};
    const BwStoredSources olds = bw_store_sources(update->before, &update->load->set.arena);
    BW_EACH (old, olds) {
        if (old->raw_triples && bw_map_get(&rewritten, old->id))
            BW_PUSH(leaving, *old);
    }
    bw_map_free(&rewritten);
    return leaving;
}

static void retract(BwUpdate *update, BwSink sink) {
    const BwStoredSources leaving = leaving_sources(update);
    BW_EACH (old, leaving) {
        const BwRawText text = bw_store_raw_text(update->before, &update->load->set.arena, old);
        bw_raw_text_parse(&text, update->load->settings, &(BwDiag){0}, sink);
    }
    free(leaving.at);
}

static void add_source(BwUpdate *update, BwStoredSource *source, BwSink sink) {
    const BwSettings *settings = update->load->settings;
    BwRawText text = bw_store_raw_text(update->after, &update->load->set.arena, source);
    text.name = bw_source_shown(source);
    Tally tally = {.sink = sink, .settings = settings};
    BwDiag unheard = {0};
    BwDiag *heard = source->is_unheard ? settings->diag : &unheard;
    const size_t records =
        bw_raw_text_parse(&text, settings, heard, (BwSink){tally_statement, &tally, NULL});
    if (records && source->is_unheard)
        bw_report(heard, BW_SKIPPED, bw_in_file(text.name), "raw",
                  "skipped %zu record%s that follow%s its RDF; load the file without --raw",
                  records, bw_plural(records), records == 1 ? "s" : "");
    source->is_unheard = false;
    source->raw_triples = tally.triples;
    source->uses_base = source->uses_base || tally.names_files;
}

static void add(BwUpdate *update, BwSink sink) {
    bool has_any = false;
    BW_EACH (source, *update->sources) {
        const bool comes = source->fate == BW_SOURCE_READ ||
                           (source->fate == BW_SOURCE_KEPT && update->is_rebuild);
        if (!comes || !source->raw_triples)
            continue;
        add_source(update, source, sink);
        has_any = true;
    }
    if (has_any)
        bw_store_set_sources(update->after, update->sources);
}

void bw_update_raw(BwUpdate *update, bool is_after, BwSink sink) {
    (is_after ? add : retract)(update, sink);
}

BwRawCounts bw_count_raw(const BwUpdate *update) {
    BwRawCounts counts = {0};
    const BwStoredSources olds = bw_store_sources(update->before, &update->load->set.arena);
    BW_EACH (old, olds)
        counts.stored += old->raw_triples;
    const BwStoredSources leaving = leaving_sources(update);
    BW_EACH (old, leaving)
        counts.leaving += old->raw_triples;
    free(leaving.at);
    return counts;
}
