// Mentions can affect each other through the keys of bw_mention_keys, or a path that their entities
// both want.
#include "store/rebuild.h"

#include "store/batches.h"
#include "store/finding.h"
#include "store/resolving.h"

typedef struct {
    BwUpdate *update;
    BwCensus *census;
    BwBatches *batches;  // NULL if there is only one
    uint32_t *entity_of; // by a mention's number
} Job;

static void give_mentions(void *context, BwSlice *slice) {
    BwUpdate *update = ((const Job *)context)->update;
    for (size_t i = slice->start; i < slice->end; i++)
        BW_PUSH(slice->given, bw_change_item(update->after, BW_STORED_MENTIONS,
                                             (uint32_t)update->mentions.added.at[i]));
}

// It finds keys, each with the pair of its BwTie and its mention.
static void find_keys(void *context, BwSlice *slice) {
    const Job *job = context;
    BwMentionKeys *keys = slice->state;
    for (size_t i = slice->start; i < slice->end; i++) {
        const uint32_t mention = (uint32_t)job->update->mentions.added.at[i];
        BwEntity entity;
        bw_entity_unpack(slice->given.at[i - slice->start], &entity);
        bw_mention_keys(keys, &entity, &job->update->load->settings->rules, job->census);
        if (!job->batches)
            keys->sought.count = 0;
        bw_keys_sort_unique(&keys->filed);
        bw_keys_sort_unique(&keys->sought);
        BW_EACH (key, keys->filed) {
            const BwTie tie = bw_keys_contain(&keys->sought, *key) ? BW_TIE_BOTH : BW_TIE_FILED;
            BW_PUSH(slice->found, (BwEntry){*key, bw_pair(tie, mention)});
        }
        BW_EACH (key, keys->sought) {
            if (!bw_keys_contain(&keys->filed, *key))
                BW_PUSH(slice->found, (BwEntry){*key, bw_pair(BW_TIE_SOUGHT, mention)});
        }
    }
}

static void take_keys(void *context, BwSlice *slice) {
    const Job *job = context;
    BW_EACH (found, slice->found) {
        const BwTie tie = (BwTie)bw_first(found->value);
        const uint32_t mention = bw_second(found->value);
        if (tie != BW_TIE_SOUGHT)
            bw_update_file(job->update, BW_MENTIONS_BY_KEY,
                           bw_pair(bw_short_key(found->key), mention), true);
        if (job->batches)
            bw_batches_tie(job->batches, mention, found->key, tie);
    }
}

static void free_keys(void *keys) {
    bw_mention_keys_free(keys);
}

// A rule notes that it has matched.
static void file_and_tie(Job *job) {
    bw_loop((BwLoop){job->update->mentions.added.count, BW_MENTION_GRAIN, find_keys, job, take_keys,
                     .state_size = sizeof(BwMentionKeys), .end = free_keys, .give = give_mentions,
                     .is_serial = job->update->load->settings->rules.selectors.count > 0});
}

static size_t weigh(void *context, uint32_t mention) {
    return BW_MENTION_WEIGHT +
           2 * bw_change_item(((Job *)context)->update->after, BW_STORED_MENTIONS, mention).size;
}

static void resolve_batch(void *context, const BwKeys *mentions, bool is_again) {
    Job *job = context;
    BwChange *change = job->update->after;
    BwWeave weave = {0};
    BwArena scratch = {0};
    bw_resolve_stored(job->update, job->census, mentions,
                      is_again ? &(BwDiag){0} : job->update->load->settings->diag, &weave);
    const BwKeys numbers = bw_intern_entities(change, &weave);
    for (size_t i = 0; i < weave.entity_of.count; i++) {
        const uint32_t mention = (uint32_t)mentions->at[i];
        const uint32_t index = weave.entity_of.at[i];
        const uint64_t path = is_again ? 0 : weave.wanted_paths.at[index];
        job->entity_of[mention] = (uint32_t)numbers.at[index];
        bw_file_member_words(change, mention, job->entity_of[mention], &weave.entities.at[index],
                             &scratch);
        bw_arena_clear(&scratch);
        if (path)
            bw_change_put(change, BW_MENTIONS_BY_PATH, bw_pair(bw_short_key(path), mention));
        if (path && job->batches)
            bw_batches_tie(job->batches, mention, path, BW_TIE_BOTH);
    }
    free(numbers.at);
    bw_arena_free(&scratch);
    bw_weave_free(&weave);
}

BwKeys bw_resolve_all_entities(BwUpdate *update, BwCensus *census) {
    BwSpill *spill = update->load->settings->spill;
    BwBacking *tables = bw_spill_backing(spill, BW_FOR_TABLES);
    const BwKeys *mentions = &update->mentions.added;
    const uint32_t last = bw_change_item_count(update->after, BW_STORED_MENTIONS);
    const size_t size = (size_t)last + 1;
    Job job = {update, census, .entity_of = bw_backed_alloc(tables, size, sizeof(uint32_t))};
    const BwBatchJob steps = {weigh, resolve_batch, &job};
    if (!bw_fits_one_batch(spill, mentions, &steps))
        job.batches = bw_batches_new(spill, last);
    file_and_tie(&job);
    if (job.batches)
        bw_batches_run(job.batches, mentions, &steps);
    else
        resolve_batch(&job, mentions, false);
    bw_batches_free(job.batches);
    BW_EACH (mention, *mentions)
        bw_change_put(update->after, BW_ENTITY_OF,
                      bw_pair((uint32_t)*mention, job.entity_of[*mention]));
    const BwKeys entities = bw_distinct_results(
        mentions, job.entity_of, bw_change_item_count(update->after, BW_STORED_ENTITIES));
    bw_backed_free(tables, job.entity_of, size, sizeof(uint32_t));
    return entities;
}
