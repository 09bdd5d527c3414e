#include "store/update.h"

#include "base/threads.h"
#include "search/index.h"

// Below these, a change is never worth a new file.
enum { MANY_RECORDS = 2000, MUCH_GARBAGE = 10000 };
// Each time that the postings are written, their records are written anew.
enum { FEW_POSTING_BYTES = 1 << 20 };

static void end_update(BwUpdate *update) {
    const BwDelta all[] = {update->records, update->statements, update->works, update->mentions,
                           update->entities};
    for (size_t i = 0; i < BW_COUNT(all); i++) {
        free(all[i].added.at);
        free(all[i].removed.at);
    }
    free(update->recounted.at);
    free(update->relinked.at);
    free(update->refiled.at);
    bw_change_free(update->before);
    bw_change_free(update->after);
}

static BwUpdate begin_update(BwLoad *load, BwStoredSources *sources, bool is_rebuild) {
    const BwStore *store = load->store;
    BwState *base = is_rebuild ? NULL : store->state;
    BwUpdate update = {.load = load,
                       .sources = sources,
                       .before = bw_change_new(base),
                       .after = bw_change_new(base),
                       .is_rebuild = is_rebuild};
    bw_change_use_spill(update.after, load->settings->spill);
    if (!is_rebuild)
        update.head = store->head;
    update.head.stamp = BW_CODE_STAMP;
    update.head.vocabulary = load->settings->options.vocabulary;
    update.head.rule_files = bw_buffer_str(&load->settings->rule_files);
    update.head.last_source = store->head.last_source;
    update.head.provenance = load->settings->options.provenance;
    update.head.rules_folder = bw_store_rules_folder(&load->settings->rules);
    update.head.location = load->location;
    bw_update_records(&update);
    bw_change_close_list(update.after, BW_STORED_RECORDS);
    bw_change_close_list(update.after, BW_STORED_STATEMENTS);
    bw_update_pins(&update);
    return update;
}

static bool is_worth_a_rebuild(BwUpdate *update) {
    const BwStoreHead *head = &update->load->store->head;
    const size_t changed = update->records.added.count + update->records.removed.count;
    const BwRawCounts raw = bw_count_raw(update);
    const uint64_t garbage = head->garbage + raw.leaving;
    const uint64_t items = raw.stored + bw_change_item_count(update->before, BW_STORED_WORKS) +
                           bw_change_item_count(update->before, BW_STORED_MENTIONS) +
                           bw_change_item_count(update->before, BW_STORED_STATEMENTS);
    return bw_update_outgrows(update, changed, BW_RECORD_WEIGHT) ||
           (changed > MANY_RECORDS && changed > head->counts.records / 2) ||
           !update->head.counts.sources || update->head.pins_hash != head->pins_hash ||
           (garbage > MUCH_GARBAGE && garbage > items / 2);
}

static void write_words(void *change, uint64_t key, BwStr record) {
    bw_change_set(change, BW_STORED_WORDS, key, record);
}

// The authors of a changed record bring their namesakes along, which lie all over these tables.
static void read_ahead(const BwUpdate *update) {
    enum { READS_PER_RECORD = 100 };
    static const BwExpected TABLES[] = {{BW_STORED_WORKS, true},      {BW_STORED_MENTIONS, true},
                                        {BW_STORED_ENTITIES, true},   {BW_ENTITY_OF, false},
                                        {BW_MENTIONS_BY_PATH, false}, {BW_MENTIONS_BY_KEY, false},
                                        {BW_MENTION_USES, false}};
    const size_t changed = update->records.added.count + update->records.removed.count;
    bw_state_read_ahead(update->load->store->state, TABLES, BW_COUNT(TABLES),
                        changed * READS_PER_RECORD,
                        bw_spill_share(update->load->settings->spill, BW_FOR_TEXTS));
}

static bool weave(BwUpdate *update) {
    bw_report_progress(update->load->settings, "merging works", 0);
    bw_update_works(update);
    if (bw_update_has_stopped(update))
        return false;
    bw_change_close_list(update->after, BW_STORED_WORKS);
    bw_change_close_list(update->after, BW_STORED_MENTIONS);
    bw_report_progress(update->load->settings, "merging people, venues and references", 0);
    bw_update_entities(update);
    if (bw_update_has_stopped(update))
        return false;
    bw_change_close_list(update->after, BW_STORED_ENTITIES);
    update->head.garbage += update->works.removed.count + update->mentions.removed.count +
                            update->statements.removed.count + bw_count_raw(update).leaving;
    bw_store_set_head(update->after, &update->head);
    if (!bw_update_triples(update))
        return false;
    bw_index_words(bw_change_additions(update->after), bw_store_words(update->after), write_words,
                   BW_MAX(bw_spill_share(update->load->settings->spill, BW_FOR_SORTING),
                          (size_t)FEW_POSTING_BYTES));
    return true;
}

static bool may_commit(BwLoad *load, const BwStoreRequest *request) {
    const size_t *count = load->settings->diag->count;
    const int error = bw_spill_error(load->settings->spill);
    if (error)
        return BW_FAIL(load->settings->diag, bw_in_file(load->store->folder), "unwritable",
                       "cannot write the load's scratch file: %s; the store is unchanged",
                       strerror(error));
    if (request->strict && count[BW_WARNING] + count[BW_SKIPPED])
        return BW_FAIL(load->settings->diag, bw_in_file(NULL), "strict",
                       "--strict makes the warnings above a failure; the store is unchanged");
    return bw_store_is_sound(load->store, load->settings->diag) && !count[BW_ERROR];
}

static bool apply(BwLoad *load, BwDisk *disk, BwStoredSources *sources,
                  const BwStoreRequest *request, bool is_rebuild) {
    BwUpdate update = begin_update(load, sources, is_rebuild);
    const bool is_tried = is_rebuild || !is_worth_a_rebuild(&update);
    if (is_tried && !is_rebuild)
        read_ahead(&update);
    const bool is_woven = is_tried && weave(&update);
    bw_state_stop_ahead(load->store->state);
    if (!is_woven && !is_rebuild && !bw_spill_error(load->settings->spill)) {
        if (is_tried && !update.is_too_large)
            bw_report(load->settings->diag, BW_NOTE, bw_in_file(load->store->folder), "rebuilt",
                      "the graph did not agree with the stored records, so it is built anew");
        end_update(&update);
        return apply(load, disk, sources, request, true);
    }
    if (is_rebuild && is_woven)
        bw_rules_report_unmatched(&load->settings->rules, load->settings->diag);
    bw_report_progress(load->settings, "writing", 0);
    const bool ok =
        may_commit(load, request) && bw_disk_commit(disk, update.after, load->settings->diag);
    end_update(&update);
    return ok;
}

static bool has_changed(BwLoad *load, const BwStoredSources *sources) {
    const BwStoredSources stored = bw_store_sources(load->store->view, &load->set.arena);
    for (size_t i = 0; i < sources->count; i++) {
        if (sources->at[i].fate != BW_SOURCE_KEPT || i >= stored.count ||
            sources->at[i].id != stored.at[i].id)
            return true;
    }
    return load->has_new_names;
}

static bool update_store(BwLoad *load, BwDisk *disk, const BwStoreRequest *request,
                         BwStoreOutcome *outcome) {
    const BwStore *store = load->store;
    BwStoredSources sources = bw_store_sources(store->view, &load->set.arena);
    if (!bw_update_sources(load, &sources, request, outcome))
        return false;
    const bool is_rebuild = request->rebuild || store->has_other_settings ||
                            !bw_store_is_current(store) ||
                            (load->has_new_iris && load->settings->options.provenance);
    return !bw_spill_error(load->settings->spill) && (is_rebuild || has_changed(load, &sources))
               ? apply(load, disk, &sources, request, is_rebuild)
               : may_commit(load, request);
}

// Each job has a stack and batches of its own, which the spill does not count.
static size_t count_jobs(size_t memory) {
    enum { BYTES_PER_JOB = 32 << 20, LEAST_JOBS = 2 };
    const size_t affordable = BW_MAX(memory / BYTES_PER_JOB, (size_t)LEAST_JOBS);
    return BW_MIN(bw_job_count(), affordable);
}

bool bw_store_update(BwSettings *settings, const char *folder, const BwStoreRequest *request,
                     BwStoreOutcome *outcome) {
    *outcome = (BwStoreOutcome){0};
    BwDisk *disk =
        bw_disk_open(folder, request->inputs && request->inputs->count ? BW_TO_CREATE : BW_TO_WRITE,
                     settings->diag);
    BwLoad load = {.settings = settings,
                   .store = disk ? bw_store_open(disk, folder, settings) : NULL};
    const size_t memory = request->memory ? request->memory : bw_default_memory();
    BwThreadPool *pool = bw_thread_pool_begin(count_jobs(memory));
    settings->spill = bw_spill_new(folder, memory);
    load.set.arena.backing = bw_spill_backing(settings->spill, BW_FOR_TEXTS);
    bw_spill_back_interner(settings->spill, &load.set.passthrough);
    if (load.store)
        bw_state_use_backing(load.store->state, load.set.arena.backing);
    const bool ok = load.store && update_store(&load, disk, request, outcome);
    outcome->records_read = load.set.works_read;
    bw_records_free(&load.set);
    bw_store_free(load.store);
    bw_spill_free(settings->spill);
    settings->spill = NULL;
    bw_thread_pool_end(pool);
    BwState *state = ok ? bw_disk_state(disk, settings->diag) : NULL;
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
