#include "store/update.h"

// Below these, a change is never worth a new file.
enum { MANY_RECORDS = 2000, MUCH_GARBAGE = 10000 };

BwDelta bw_delta_of(BwUpdate *update, BwPairTable uses, BwKeys *touched) {
    bw_keys_sort_unique(touched);
    if (update->is_rebuild)
        return (BwDelta){.added = *touched};
    BwDelta delta = {0};
    BwKeys scratch = {0};
    BW_EACH (item, *touched) {
        const bool was = bw_store_lookup_one(update->before, uses, (uint32_t)*item, &scratch);
        const bool is = bw_store_lookup_one(update->after, uses, (uint32_t)*item, &scratch);
        if (was != is)
            BW_PUSH(*(is ? &delta.added : &delta.removed), *item);
    }
    free(scratch.at);
    free(touched->at);
    return delta;
}

BwDelta bw_delta_between(BwKeys before, BwKeys after) {
    bw_keys_sort_unique(&before);
    bw_keys_sort_unique(&after);
    BwDelta delta = {{after.at, 0, after.capacity}, {before.at, 0, before.capacity}};
    for (size_t i = 0, j = 0; i < before.count || j < after.count;) {
        if (j == after.count || (i < before.count && before.at[i] < after.at[j]))
            before.at[delta.removed.count++] = before.at[i++];
        else if (i == before.count || after.at[j] < before.at[i])
            after.at[delta.added.count++] = after.at[j++];
        else
            i++, j++;
    }
    return delta;
}

static void end_update(BwUpdate *update) {
    const BwDelta all[] = {update->records, update->statements, update->works, update->mentions,
                           update->entities};
    for (size_t i = 0; i < BW_COUNT(all); i++) {
        free(all[i].added.at);
        free(all[i].removed.at);
    }
    free(update->relinked.at);
    bw_change_free(update->before);
    bw_change_free(update->after);
}

static BwUpdate begin_update(BwCorpus *corpus, BwStoredSources *sources, bool is_rebuild) {
    const BwStore *store = corpus->store;
    BwState *base = is_rebuild ? NULL : store->state;
    BwUpdate update = {.corpus = corpus,
                       .sources = sources,
                       .before = bw_change_new(base),
                       .after = bw_change_new(base),
                       .is_rebuild = is_rebuild};
    if (!is_rebuild)
        update.head = store->head;
    update.head.stamp = BW_CODE_STAMP;
    update.head.vocabulary = corpus->options.vocabulary;
    update.head.rule_files = bw_buffer_str(&corpus->rule_files);
    update.head.last_source = store->head.last_source;
    bw_update_records(&update);
    return update;
}

static bool is_worth_a_rebuild(const BwUpdate *update) {
    const BwStoreHead *head = &update->corpus->store->head;
    const size_t changed = update->records.added.count + update->records.removed.count;
    const uint64_t items = (uint64_t)bw_change_item_count(update->before, BW_STORED_WORKS) +
                           bw_change_item_count(update->before, BW_STORED_MENTIONS) +
                           bw_change_item_count(update->before, BW_STORED_STATEMENTS);
    return (changed > MANY_RECORDS && changed > head->counts.records / 2) ||
           !update->head.counts.sources ||
           (head->garbage > MUCH_GARBAGE && head->garbage > items / 2);
}

static bool weave(BwUpdate *update) {
    bw_corpus_progress(update->corpus, "merging works", 0);
    bw_update_works(update);
    bw_corpus_progress(update->corpus, "merging people, venues and references", 0);
    bw_update_entities(update);
    update->head.garbage += update->works.removed.count + update->mentions.removed.count +
                            update->statements.removed.count;
    bw_store_set_head(update->after, &update->head);
    return bw_update_triples(update);
}

static bool may_commit(BwCorpus *corpus, const BwStoreRequest *request) {
    const size_t *count = corpus->diag->count;
    if (request->strict && count[BW_WARNING] + count[BW_SKIPPED])
        return BW_FAIL(corpus->diag, bw_in_file(NULL), "strict",
                       "--strict makes the warnings above a failure; the store is unchanged");
    return bw_store_is_sound(corpus) && !count[BW_ERROR];
}

static bool apply(BwCorpus *corpus, BwDisk *disk, BwStoredSources *sources,
                  const BwStoreRequest *request, bool is_rebuild) {
    BwUpdate update = begin_update(corpus, sources, is_rebuild);
    const bool is_small = is_rebuild || !is_worth_a_rebuild(&update);
    if (!(is_small && weave(&update)) && !is_rebuild) {
        if (is_small)
            bw_report(corpus->diag, BW_NOTE, bw_in_file(corpus->store->folder), "rebuilt",
                      "the graph did not agree with the stored records, so it is woven anew");
        end_update(&update);
        return apply(corpus, disk, sources, request, true);
    }
    if (is_rebuild)
        bw_rules_report_unmatched(&corpus->rules, corpus->diag);
    bw_corpus_progress(corpus, "writing", 0);
    const bool ok = may_commit(corpus, request) && bw_disk_commit(disk, update.after, corpus->diag);
    end_update(&update);
    return ok;
}

static bool has_changed(BwCorpus *corpus, const BwStoredSources *sources) {
    const BwStoredSources stored = bw_store_sources(corpus->store->view, &corpus->arena);
    for (size_t i = 0; i < sources->count; i++) {
        if (sources->at[i].fate != BW_SOURCE_KEPT || i >= stored.count ||
            sources->at[i].id != stored.at[i].id)
            return true;
    }
    return false;
}

static bool update_store(BwCorpus *corpus, BwDisk *disk, const BwStoreRequest *request,
                         BwStoreOutcome *outcome) {
    const BwStore *store = corpus->store;
    BwStoredSources sources = bw_store_sources(store->view, &corpus->arena);
    if (!bw_update_sources(corpus, &sources, request, outcome))
        return false;
    const bool is_rebuild =
        request->rebuild || store->has_other_settings || !bw_same(store->head.stamp, BW_CODE_STAMP);
    return is_rebuild || has_changed(corpus, &sources)
               ? apply(corpus, disk, &sources, request, is_rebuild)
               : may_commit(corpus, request);
}

bool bw_store_update(BwCorpus *corpus, const char *folder, const BwStoreRequest *request,
                     BwStoreOutcome *outcome) {
    *outcome = (BwStoreOutcome){0};
    BwDisk *disk =
        bw_disk_open(folder, request->inputs && request->inputs->count ? BW_TO_CREATE : BW_TO_WRITE,
                     corpus->diag);
    bool ok = disk && bw_corpus_use_store(corpus, disk, folder) &&
              update_store(corpus, disk, request, outcome);
    bw_store_free(corpus->store);
    corpus->store = NULL;
    BwState *state = ok ? bw_disk_state(disk, corpus->diag) : NULL;
    if (state) {
        BwChange *view = bw_change_new(state);
        outcome->counts = bw_store_head(view).counts;
        outcome->counts.triples = bw_graph_size(bw_state_graph(state));
        bw_change_free(view);
    }
    bw_state_free(state);
    bw_disk_close(disk);
    return state != NULL;
}
