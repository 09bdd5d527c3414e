// Works to a record format: unique keys, and each crossref parent after its children.
#include "corpus/woven.h"

#include "base/escape.h"
#include "base/limits.h"
#include "corpus/unique_keys.h"
#include "record/keys.h"
#include "text/unicode.h"

typedef struct {
    const BwWork *work;
    const char *key;
    size_t parent; // index + 1
    size_t place;
    unsigned height; // how many generations of children it has
    BwKeyClaim claim;
    bool is_cited; // by that key, which is no running number
    bool has_crossref;
    bool has_blank_name;
    bool has_merged_keys;
    bool is_copy; // of the entry before it, under another key that a document cites
} Entry;

typedef struct {
    BwWoven *woven;
    const BwFormat *format;
    BwArena arena;
    BwArena scratch;
    BwIndexes works; // those to write
    BW_VEC(Entry) entries;
    bool is_selection;
    uint32_t *by_work; // a work's index to that of its first entry + 1
    BwEntries by_key;  // the hash of a key that an entry had before any renaming, and its index
    bool has_crossrefs;
    bool has_blank_names;
} Plan;

// A crossref finds its parent in any letter case, as in BibTeX.
static uint64_t key_hash(Plan *plan, const char *key) {
    return bw_hash_text(bw_arena_lower(&plan->scratch, bw_str(key)), 0);
}

static BwPlace place_of(const BwWoven *woven, const BwWork *work) {
    return work->member_count
               ? woven->set->records.at[woven->weave.members.at[work->first_member]].place
               : bw_in_file(NULL);
}

static BwTexts cited_keys(const Plan *plan, const BwWork *work) {
    const BwWoven *woven = plan->woven;
    return woven->cited.keys ? woven->cited.keys[work - woven->weave.works.at] : (BwTexts){0};
}

// Whether a document may cite a key of this work's records. Databases' own numbers are not cited.
static bool may_be_cited(Plan *plan, const BwWork *work, const char *key) {
    for (size_t i = 0; i < work->member_count; i++) {
        BwRecord member;
        bw_record_unpack_fields(
            plan->woven->set->records.at[plan->woven->weave.members.at[work->first_member + i]]
                .packed,
            &member);
        if (bw_same(member.field[BW_KEY], key))
            return !bw_has_running_number(&member) &&
                   (BW_ORIGINS[member.origin].keys != BW_KEYS_GENERATED ||
                    member.origin == BW_FROM_CSL);
    }
    return false;
}

static void warn_of_lost_keys(Plan *plan, const BwWork *work, const BwRecord *record) {
    const bool has_ids = plan->format->write_preamble;
    BwBuffer text = {0};
    size_t count = 0;
    BW_EACH (key, record->list[BW_OTHER_KEYS]) {
        if (!has_ids && !may_be_cited(plan, work, *key))
            continue;
        bw_put(&text, count ? ", '" : "'");
        bw_put_printable(&text, bw_str(*key));
        bw_put_char(&text, '\'');
        count++;
    }
    const char *it = count == 1 ? "it" : "them";
    bw_put(&text, count == 1 ? " was merged into '" : " were merged into '");
    bw_put_printable(&text, bw_str(record->field[BW_KEY]));
    if (has_ids)
        bw_put_format(
            &text, "'; the field ids keeps %s for biber, but BibTeX will not find a \\cite of %s",
            it, it);
    else
        bw_put_format(&text, "', so no citation will find %s", it);
    if (count)
        bw_diag_send(plan->woven->settings->diag,
                     &(BwMessage){BW_WARNING, place_of(plan->woven, work), "merged-keys",
                                  bw_buffer_text(&text), NULL});
    free(text.data);
}

typedef BW_VEC(Entry) Drafts;

static void draft_entries(void *context, BwSlice *slice) {
    const Plan *plan = context;
    const BwWoven *woven = plan->woven;
    Drafts *drafts = slice->state;
    drafts->count = 0;
    for (size_t i = slice->start; i < slice->end; i++) {
        const BwWork *work = &woven->weave.works.at[plan->works.at[i]];
        BwRecord record;
        bw_record_unpack(&slice->scratch, work->packed, &record);
        Entry entry = {
            work,
            .claim = bw_key_claim(&slice->scratch, plan->format, &record, &woven->weave, work,
                                  plan->is_selection ? NULL : woven->set->records.at),
            .is_cited = record.field[BW_KEY] && !bw_has_running_number(&record),
            .has_crossref = record.field[BW_INHERITED],
            .has_merged_keys = work->member_count > 1 && record.list[BW_OTHER_KEYS].count};
        entry.claim.key = bw_arena_text(slice->arena, entry.claim.key);
        BW_EACH (name, record.names)
            entry.has_blank_name = entry.has_blank_name || bw_name_is_blank(name);
        BW_PUSH(*drafts, entry);
        bw_arena_clear(&slice->scratch);
    }
}

static void add_entry(Plan *plan, Entry entry) {
    const BwFormat *format = plan->format;
    const BwWork *work = entry.work;
    const BwTexts cited = cited_keys(plan, work);
    if (cited.count)
        entry.claim = (BwKeyClaim){.iri = work->iri, .is_own = true, .is_cited = true};
    plan->by_work[work - plan->woven->weave.works.at] = (uint32_t)plan->entries.count + 1;
    for (size_t i = 0; i < BW_MAX(cited.count, (size_t)1); i++) {
        if (cited.count)
            entry.claim.key =
                format->safe_key ? format->safe_key(&plan->arena, cited.at[i]) : cited.at[i];
        entry.key = entry.claim.key;
        entry.place = plan->entries.count;
        entry.is_copy = i > 0;
        BW_PUSH(plan->entries, entry);
    }
    if (entry.has_merged_keys && !plan->woven->cited.keys) {
        BwRecord record;
        bw_record_unpack(&plan->scratch, work->packed, &record);
        warn_of_lost_keys(plan, work, &record);
        bw_arena_clear(&plan->scratch);
    }
    plan->has_crossrefs = plan->has_crossrefs || entry.has_crossref;
    plan->has_blank_names = plan->has_blank_names || entry.has_blank_name;
}

static void add_entries(void *plan, BwSlice *slice) {
    BW_EACH (draft, *(const Drafts *)slice->state)
        add_entry(plan, *draft);
}

static void free_drafts(void *drafts) {
    free(((Drafts *)drafts)->at);
}

// Each entry has the key that it wants, and gets the one that it may have.
static void make_keys_unique(Plan *plan) {
    BwKeyClaims claims = {0};
    BW_EACH (entry, plan->entries)
        BW_PUSH(claims, entry->claim);
    bw_settle_keys(&plan->arena, claims);
    for (size_t i = 0; i < claims.count; i++) {
        Entry *entry = &plan->entries.at[i];
        if (entry->is_cited && entry->key != claims.at[i].key)
            bw_report(plan->woven->settings->diag, BW_WARNING, place_of(plan->woven, entry->work),
                      "renamed-key",
                      "another work has the key '%.60s' too, so this one is written as '%.70s'",
                      entry->key, claims.at[i].key);
        entry->key = claims.at[i].key;
    }
    free(claims.at);
}

static void index_keys(Plan *plan) {
    BW_EACH (entry, plan->entries) {
        BwRecord record;
        bw_record_unpack(&plan->scratch, entry->work->packed, &record);
        const BwTexts keys =
            entry->is_copy ? (BwTexts){0} : bw_record_held_keys(&plan->scratch, &record);
        BW_EACH (key, keys)
            BW_PUSH(plan->by_key, (BwEntry){key_hash(plan, *key), entry->place});
        bw_arena_clear(&plan->scratch);
    }
    bw_sort_entries(&plan->by_key);
}

// Whether the book or journal that a child has inherited is that of `work`.
static bool may_be_parent(Plan *plan, const BwWork *work, const BwRecord *child) {
    BwRecord parent;
    bw_record_unpack_fields(work->packed, &parent);
    const char *container = bw_fold(&plan->scratch, child->field[BW_CONTAINER]);
    return !bw_is_listed("container", child->field[BW_INHERITED]) ||
           bw_same(container, bw_fold(&plan->scratch, parent.field[BW_TITLE])) ||
           bw_same(container, bw_fold(&plan->scratch, parent.field[BW_CONTAINER]));
}

// A graph and a store's works tell only a parent's key, which several may have had.
static size_t parent_by_key(Plan *plan, const BwRecord *child) {
    const uint64_t hash = key_hash(plan, child->field[BW_CROSSREF]);
    size_t first = 0;
    for (size_t end = plan->by_key.count; first < end;) {
        const size_t middle = first + (end - first) / 2;
        if (plan->by_key.at[middle].key < hash)
            first = middle + 1;
        else
            end = middle;
    }
    size_t found = 0;
    for (size_t i = first; i < plan->by_key.count && plan->by_key.at[i].key == hash; i++) {
        const size_t index = plan->by_key.at[i].value;
        if (found == index + 1 || !may_be_parent(plan, plan->entries.at[index].work, child))
            continue;
        if (found)
            return 0;
        found = index + 1;
    }
    return found;
}

static size_t parent_of(Plan *plan, const BwWork *work, const uint32_t *work_of) {
    BwRecord record;
    bw_record_unpack_fields(work->packed, &record);
    if (!record.field[BW_INHERITED] || !record.field[BW_CROSSREF])
        return 0;
    const uint32_t parent =
        plan->is_selection ? 0 : bw_parent_record(&plan->woven->weave, plan->woven->set, work);
    return parent ? plan->by_work[work_of[parent - 1]] : parent_by_key(plan, &record);
}

static void find_parents(Plan *plan) {
    uint32_t *work_of = plan->is_selection ? NULL : bw_woven_work_of(plan->woven);
    index_keys(plan);
    BW_EACH (entry, plan->entries) {
        entry->parent = parent_of(plan, entry->work, work_of);
        bw_arena_clear(&plan->scratch);
        // A link that would close a circle is dropped, and the entry is written in full.
        size_t ancestor = entry->parent;
        for (int depth = 0;
             ancestor && ancestor != entry->place + 1 && depth < BW_MAX_CROSSREF_DEPTH; depth++)
            ancestor = plan->entries.at[ancestor - 1].parent;
        if (ancestor)
            entry->parent = 0;
    }
    free(work_of);
    BW_EACH (entry, plan->entries) {
        const Entry *child = entry;
        for (int depth = 0; child->parent && depth <= BW_MAX_CROSSREF_DEPTH; depth++) {
            Entry *parent = &plan->entries.at[child->parent - 1];
            parent->place = BW_MAX(parent->place, child->place);
            parent->height = BW_MAX(parent->height, child->height + 1);
            child = parent;
        }
    }
}

static void survey_entries(Plan *plan, BwRecordWriter *writer) {
    BW_EACH (entry, plan->entries) {
        BwRecord record;
        bw_record_unpack(&plan->scratch, entry->work->packed, &record);
        bw_record_writer_survey(writer, &record);
        bw_arena_clear(&plan->scratch);
    }
}

// Each key that a document cites has an entry. The others are of use only if it cites all.
static void choose_other_keys(const Plan *plan, const Entry *entry, BwArena *arena,
                              BwRecord *record) {
    const BwTexts cited = cited_keys(plan, entry->work);
    const BwTexts held = bw_record_held_keys(arena, record);
    record->list[BW_OTHER_KEYS] = (BwTexts){0};
    for (size_t i = 0; plan->woven->cited.has_all && !entry->is_copy && i < held.count; i++) {
        if (cited.count ? !bw_texts_contain(&cited, held.at[i]) : i > 0)
            BW_APPEND(arena, record->list[BW_OTHER_KEYS], held.at[i]);
    }
    bw_texts_sort_unique(&record->list[BW_OTHER_KEYS]);
    record->field[BW_KEY] = cited.count ? entry->key : record->field[BW_KEY];
}

static void write_entry(const Plan *plan, size_t index, BwArena *scratch, BwRecordWriter *writer) {
    const Entry *entry = &plan->entries.at[index];
    BwRecord record;
    bw_weave_record(&plan->woven->weave, entry->work, scratch, &record);
    if (plan->woven->cited.keys)
        choose_other_keys(plan, entry, scratch, &record);
    bw_record_writer_add(writer, &record, entry->key,
                         entry->parent ? plan->entries.at[entry->parent - 1].key : NULL);
    bw_arena_clear(scratch);
}

typedef struct {
    const Plan *plan;
    const BwEntry *order;
    BwRecordWriter *writer;
    BwRecordWriter model;
} Rest;

static void write_part(void *context, BwSlice *slice) {
    const Rest *rest = context;
    BwRecordPart *part = slice->state;
    if (!part->writer.format)
        bw_record_part_begin(part, &rest->model);
    for (size_t i = slice->start; i < slice->end; i++)
        write_entry(rest->plan, rest->order[i].value, &slice->scratch, &part->writer);
}

static void join_part(void *rest, BwSlice *slice) {
    bw_record_writer_join(((const Rest *)rest)->writer, slice->state);
}

static void free_part(void *part) {
    bw_record_part_free(part);
}

static void write_entries(Plan *plan, BwRecordWriter *writer) {
    BwEntries order = {0};
    BW_EACH (entry, plan->entries)
        BW_PUSH(order, (BwEntry){entry->place << 8 | BW_MIN(entry->height, 255U),
                                 (uint64_t)(entry - plan->entries.at)});
    if (!order.count)
        return;
    bw_sort_entries(&order);
    write_entry(plan, order.at[0].value, &plan->scratch, writer);
    bw_loop((BwLoop){order.count - 1, BW_RECORD_GRAIN / 2, write_part,
                     &(Rest){plan, order.at + 1, writer, *writer}, join_part,
                     .state_size = sizeof(BwRecordPart), .end = free_part});
    free(order.at);
}

// Whole entries go at the end, where JabRef has its comments. Their order is that of their texts.
static void write_whole_entries(const BwWeave *weave, BwRecordWriter *writer, BwArena *arena) {
    BwTexts texts = {0};
    BW_EACH (work, weave->works) {
        BwRecord record;
        if (work->kind != BW_PREAMBLE)
            continue;
        bw_record_unpack_fields(work->packed, &record);
        if (record.field[BW_ENTRY_TYPE] && record.field[BW_NOTE_TEXT])
            BW_APPEND(arena, texts, record.field[BW_NOTE_TEXT]);
    }
    bw_texts_sort_unique(&texts);
    BW_EACH (text, texts)
        bw_record_writer_add(writer,
                             &(BwRecord){BW_PREAMBLE, .field[BW_ENTRY_TYPE] = BW_WHOLE_ENTRY,
                                         .field[BW_NOTE_TEXT] = *text},
                             NULL, NULL);
}

void bw_write_records(BwWoven *woven, const BwIndexes *selection, const BwFormat *format,
                      BwOutput *output) {
    const BwWeave *weave = bw_woven_works(woven);
    Plan plan = {.woven = woven,
                 .format = format,
                 .is_selection = selection != NULL,
                 .by_work = bw_alloc(weave->works.count, sizeof(uint32_t))};
    BwRecordWriter writer;
    bw_record_writer_begin(&writer, format, output, woven->settings->options.translate);
    BW_EACH (work, weave->works) {
        if (work->kind == BW_WORK && !selection)
            BW_PUSH(plan.works, (uint32_t)(work - weave->works.at));
        if (work->kind != BW_PREAMBLE)
            continue;
        BwRecord record;
        bw_record_unpack_fields(work->packed, &record);
        if (!record.field[BW_ENTRY_TYPE])
            bw_record_writer_add(&writer, &record, NULL, NULL);
    }
    for (size_t i = 0; selection && i < selection->count; i++)
        BW_PUSH(plan.works, selection->at[i]);
    bw_loop((BwLoop){plan.works.count, BW_RECORD_GRAIN, draft_entries, &plan, add_entries, NULL,
                     &plan.arena, sizeof(Drafts), .end = free_drafts});
    if (plan.has_blank_names || woven->settings->rules.selectors.count)
        bw_woven_entities(woven);
    make_keys_unique(&plan);
    if (plan.has_crossrefs && format->write_preamble)
        find_parents(&plan);
    if (format->survey)
        survey_entries(&plan, &writer);
    write_entries(&plan, &writer);
    if (!selection)
        write_whole_entries(weave, &writer, &plan.arena);
    bw_record_writer_end(&writer, woven->settings->diag);
    bw_arena_free(&plan.arena);
    bw_arena_free(&plan.scratch);
    free(plan.by_work);
    free(plan.works.at);
    free(plan.by_key.at);
    free(plan.entries.at);
}
