#include "store/layout.h"

#include "base/files.h"
#include "search/index.h"

// Format 1 has only the first of these.
enum { HAS_TEXT = 1, USES_BASE = 2, IS_RAW = 4, IS_NAMED_BY_LINK = 8 };

const char *bw_source_base(BwArena *arena, const BwStoredSource *source) {
    return source->target ? bw_absolute_file_iri(arena, source->target)
                          : bw_file_iri(arena, "stdin");
}

const char *bw_source_iri(BwArena *arena, const BwStoredSource *source) {
    return bw_same(source->name, "<stdin>") ? NULL : bw_source_base(arena, source);
}

const char *bw_source_shown(const BwStoredSource *source) {
    return source->path && !bw_same(source->path, "-") ? source->path : source->name;
}

uint64_t bw_content_seed(const char *from, const char *encoding, const char *stamp) {
    return bw_hash_text(from, bw_hash_text(encoding, bw_hash_text(stamp, 0)));
}

BwMap bw_index_source_names(const BwStoredSources *sources) {
    BwMap by_name = {0};
    for (size_t i = 0; i < sources->count; i++)
        *bw_map_at(&by_name, bw_hash_text(sources->at[i].name, 0)) = i + 1;
    return by_name;
}

BwRawText bw_store_raw_text(BwChange *view, BwArena *arena, const BwStoredSource *source) {
    return (BwRawText){.packed = bw_change_value(view, BW_STORED_TEXT, source->id),
                       .name = source->name,
                       .iri = bw_source_base(arena, source),
                       .from = source->from,
                       .encoding = source->encoding,
                       .labels = source->labels};
}

const char *bw_store_rules_folder(BwRules *rules) {
    if (!bw_rules_have_places(rules))
        return "";
    return rules->folder ? rules->folder : bw_absolute_path(&rules->arena, ".");
}

void bw_find_in_table(BwChange *view, BwPairTable table, uint32_t first, BwKeys *found) {
    const size_t start = found->count;
    bw_change_pairs(view, (BwTable)table, bw_pair(first, 0), bw_pair(first, UINT32_MAX), found);
    for (size_t i = start; i < found->count; i++)
        found->at[i] = bw_second(found->at[i]);
}

void bw_store_lookup(BwChange *view, BwPairTable table, uint32_t first, BwKeys *found) {
    found->count = 0;
    bw_find_in_table(view, table, first, found);
}

uint32_t bw_store_lookup_one(BwChange *view, BwPairTable table, uint32_t first, BwKeys *scratch) {
    bw_store_lookup(view, table, first, scratch);
    return scratch->count ? (uint32_t)scratch->at[0] : 0;
}

static void pack_numbers(BwBuffer *out, const uint64_t *numbers, size_t count) {
    for (size_t i = 0; i < count; i++)
        bw_pack_number(out, numbers[i]);
}

static uint32_t unpack_id(BwStr *in) {
    return (uint32_t)bw_unpack_number(in);
}

static void set_and_free(BwChange *change, BwValueTable table, uint64_t key, BwBuffer *value) {
    bw_change_set(change, (BwTable)table, key, bw_buffer_str(value));
    free(value->data);
}

static BwStr read_words(void *view, uint64_t key) {
    return bw_change_value(view, BW_STORED_WORDS, key);
}

BwWordRecords bw_store_words(BwChange *view) {
    return (BwWordRecords){read_words, view};
}

bool bw_store_is_current(const BwStore *store) {
    return bw_same(store->head.stamp, BW_CODE_STAMP) &&
           bw_index_is_readable(bw_store_words(store->view));
}

BwStoreHead bw_store_head(BwChange *view) {
    BwStr in = bw_change_value(view, BW_STORED_HEAD, 0);
    BwStoreHead head = {0};
    uint64_t *const numbers[] = {&head.counts.sources, &head.counts.records, &head.counts.works,
                                 &head.counts.people,  &head.garbage,        &head.last_source};
    for (size_t i = 0; i < BW_COUNT(numbers); i++)
        *numbers[i] = bw_unpack_number(&in);
    head.vocabulary = (BwVocabulary)(bw_unpack_number(&in) % (BW_VOCAB_SCHEMA + 1));
    head.stamp = bw_unpack_str(&in).data;
    head.rule_files = bw_unpack_str(&in);
    head.provenance = bw_unpack_number(&in);
    head.rules_folder = bw_unpack_str(&in).data;
    head.pins_hash = bw_unpack_number(&in);
    head.location = bw_unpack_str(&in).data;
    return head;
}

void bw_store_set_head(BwChange *change, const BwStoreHead *head) {
    BwBuffer out = {0};
    const uint64_t numbers[] = {head->counts.sources, head->counts.records, head->counts.works,
                                head->counts.people,  head->garbage,        head->last_source,
                                head->vocabulary};
    pack_numbers(&out, numbers, BW_COUNT(numbers));
    bw_pack_str(&out, bw_str(head->stamp));
    bw_pack_str(&out, head->rule_files);
    bw_pack_number(&out, head->provenance);
    bw_pack_str(&out, bw_str(head->rules_folder));
    bw_pack_number(&out, head->pins_hash);
    bw_pack_str(&out, bw_str(head->location));
    set_and_free(change, BW_STORED_HEAD, 0, &out);
}

BwStoredSources bw_store_sources(BwChange *view, BwArena *arena) {
    BwStr in = bw_change_value(view, BW_STORED_SOURCES, 0);
    BwStoredSources sources = {0};
    while (in.size) {
        BwStoredSource source = {.id = unpack_id(&in)};
        source.content = bw_unpack_number(&in);
        source.context = bw_unpack_number(&in);
        source.records = bw_unpack_number(&in);
        source.uses_macros = bw_unpack_number(&in);
        const uint64_t flags = bw_unpack_number(&in);
        source.has_text = flags & HAS_TEXT;
        source.uses_base = flags & USES_BASE;
        source.is_named_by_link = flags & IS_NAMED_BY_LINK;
        source.is_raw = flags & IS_RAW;
        const char *texts[4];
        bw_unpack_texts(&in, texts, BW_COUNT(texts));
        source.name = bw_either(texts[0], "");
        source.from = texts[1];
        source.encoding = texts[2];
        source.target = bw_either(texts[3], *source.name == '/' ? source.name : NULL);
        source.macros = bw_unpack_str(&in);
        if (source.is_raw) {
            source.raw_triples = bw_unpack_number(&in);
            source.labels = bw_unpack_number(&in);
        }
        BW_APPEND(arena, sources, source);
    }
    return sources;
}

void bw_store_set_sources(BwChange *change, const BwStoredSources *sources) {
    BwBuffer out = {0};
    BW_EACH (source, *sources) {
        if (source->fate == BW_SOURCE_GONE)
            continue;
        const uint64_t flags = (source->has_text ? HAS_TEXT : 0) |
                               (source->uses_base ? USES_BASE : 0) | (source->is_raw ? IS_RAW : 0) |
                               (source->is_named_by_link ? IS_NAMED_BY_LINK : 0);
        const uint64_t numbers[] = {source->id,      source->content,     source->context,
                                    source->records, source->uses_macros, flags};
        pack_numbers(&out, numbers, BW_COUNT(numbers));
        const char *const texts[] = {source->name, source->from, source->encoding,
                                     bw_same(source->target, source->name) ? NULL : source->target};
        bw_pack_texts(&out, texts, BW_COUNT(texts));
        bw_pack_str(&out, source->macros);
        if (source->is_raw)
            pack_numbers(&out, (uint64_t[]){source->raw_triples, source->labels}, 2);
    }
    set_and_free(change, BW_STORED_SOURCES, 0, &out);
}

BwSourceEntry bw_unpack_entry(BwStr *body, const BwStoredSource *source) {
    BwSourceEntry entry = {.as_read = unpack_id(body)};
    entry.resolved = unpack_id(body);
    const uint32_t line = unpack_id(body);
    const uint64_t extent = bw_unpack_number(body);
    entry.place = (BwPlace){source->name, line, bw_second(extent)};
    entry.last_line = bw_first(extent);
    return entry;
}

void bw_store_open_source(BwChange *view, BwArena *arena, BwStoredSource *source,
                          BwKeys *statements) {
    if (source->is_open)
        return;
    source->is_open = true;
    BwStr in = bw_change_value(view, BW_STORED_BODY, source->id);
    source->entries.count = bw_unpack_count(&in);
    source->entries.at = bw_arena_alloc(arena, source->entries.count, sizeof *source->entries.at);
    BW_EACH (entry, source->entries) {
        *entry = bw_unpack_entry(&in, source);
        entry->packed = bw_change_item(view, BW_STORED_RECORDS, entry->as_read);
    }
    while (in.size) {
        const uint32_t number = unpack_id(&in);
        BW_APPEND(arena, source->statements, bw_change_item(view, BW_STORED_STATEMENTS, number));
        if (statements)
            BW_PUSH(*statements, number);
    }
}

void bw_store_set_body(BwChange *change, const BwStoredSource *source, const BwKeys *statements) {
    BwBuffer out = {0};
    bw_pack_number(&out, source->entries.count);
    BW_EACH (entry, source->entries)
        pack_numbers(&out,
                     (uint64_t[]){entry->as_read, entry->resolved, entry->place.line,
                                  bw_pair(entry->last_line, entry->place.column)},
                     4);
    pack_numbers(&out, statements->at, statements->count);
    set_and_free(change, BW_STORED_BODY, source->id, &out);
}

static BwIndexes unpack_ids(BwStr *in, BwArena *arena) {
    BwIndexes ids = {.count = bw_unpack_count(in)};
    ids.at = bw_arena_alloc(arena, ids.count, sizeof *ids.at);
    BW_EACH (id, ids)
        *id = unpack_id(in);
    return ids;
}

static void pack_ids(BwBuffer *out, BwIndexes ids) {
    bw_pack_number(out, ids.count);
    BW_EACH (id, ids)
        bw_pack_number(out, *id);
}

void bw_store_work(BwChange *view, uint32_t number, BwArena *arena, BwStoredWork *work) {
    BwStr in = bw_change_item(view, BW_STORED_WORKS, number);
    const char *names[2];
    *work = (BwStoredWork){.work.kind = (BwRecordKind)bw_unpack_number(&in)};
    work->work.own_mention = unpack_id(&in);
    bw_unpack_texts(&in, names, BW_COUNT(names));
    // Only damage leaves a work without them, and readers go on until they ask about that.
    const bool needs_names = work->work.kind == BW_WORK;
    work->work.iri = needs_names ? bw_either(names[0], "") : names[0];
    work->work.path = needs_names ? bw_either(names[1], "pub/") : names[1];
    work->members = unpack_ids(&in, arena);
    work->links = unpack_ids(&in, arena);
    work->work.packed = in.size || !work->members.count
                            ? in
                            : bw_change_item(view, BW_STORED_RECORDS, work->members.at[0]);
}

uint32_t bw_store_intern_work(BwChange *change, const BwStoredWork *work, BwBuffer *scratch) {
    scratch->size = 0;
    pack_numbers(scratch, (uint64_t[]){work->work.kind, work->work.own_mention}, 2);
    bw_pack_texts(scratch, (const char *[]){work->work.iri, work->work.path}, 2);
    pack_ids(scratch, work->members);
    pack_ids(scratch, work->links);
    if (!bw_str_equal(work->work.packed,
                      bw_change_item(change, BW_STORED_RECORDS, work->members.at[0])))
        bw_put_str(scratch, work->work.packed);
    return bw_change_intern(change, BW_STORED_WORKS, bw_buffer_str(scratch));
}

uint64_t bw_store_wanted_path(BwChange *view, uint32_t entity) {
    BwStr in = bw_change_item(view, BW_STORED_ENTITIES, entity);
    return bw_unpack_number(&in);
}

uint64_t bw_store_entity(BwChange *view, uint32_t number, BwEntity *entity) {
    BwStr in = bw_change_item(view, BW_STORED_ENTITIES, number);
    const uint64_t wanted_path = bw_unpack_number(&in);
    bw_entity_unpack(in, entity);
    return wanted_path;
}

void bw_pack_stored_entity(BwBuffer *out, const BwEntity *entity, uint64_t wanted_path) {
    bw_pack_number(out, wanted_path);
    bw_entity_pack(out, entity);
}
