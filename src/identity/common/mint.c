#include "identity/common/mint.h"

#include "base/minted.h"
#include "record/date.h"
#include "record/ids.h"
#include "text/unicode.h"

enum { HASH_DIGITS = 8 };
// Even an absent field changes a hash. Those added since the first release count only where a
// record has them, so that a new row in the table gives no minted IRI to another work.
enum { FIELDS_ALWAYS_HASHED = 53 };

static void put_words(BwBuffer *slug, BwStr folded, size_t most) {
    for (BwStr word; most && bw_str_split(&folded, " ", &word);) {
        const size_t start = slug->size;
        for (size_t i = 0; i < BW_MIN(word.size, (size_t)20); i++) {
            if (bw_is_alnum(word.data[i]))
                bw_put_char(slug, word.data[i]);
        }
        if (slug->size == start)
            continue;
        bw_put_char(slug, '-');
        most--;
    }
}

const char *bw_mint_path(BwArena *arena, const char *folder, const char *folded, size_t most_words,
                         uint64_t hash) {
    BwBuffer path = {0};
    bw_put(&path, folder);
    put_words(&path, bw_str(folded), most_words);
    bw_put_hex(&path, hash, HASH_DIGITS);
    return bw_buffer_finish(&path, arena);
}

const char *bw_mint_iri(BwArena *arena, const char *path) {
    BwBuffer iri = {0};
    bw_put(&iri, BW_DEFAULT_BASE);
    bw_put(&iri, path);
    bw_put(&iri, BW_MINTED_END);
    return bw_buffer_finish(&iri, arena);
}

const char *bw_work_path(BwArena *arena, BwArena *scratch, const BwRecord *record) {
    BwBuffer folded = {0};
    BwBuffer *text = &folded;
    const BwName *first = bw_record_first_creator(record);
    const char *const parts[] = {
        first ? bw_name_surname(first) : NULL, bw_date_year(scratch, record->field[BW_DATE]),
        record->field[BW_TITLE], record->field[BW_CONTAINER], record->field[BW_PAGES]};
    size_t words_end = 0;
    for (size_t i = 0; i < BW_COUNT(parts); i++) {
        bw_put_folded(text, parts[i]);
        bw_put_char(text, ' ');
        if (i == 2)
            words_end = text->size;
    }
    // A record that is nothing but an identifier has no other content to tell it from the next.
    if (!parts[0] && !parts[2])
        bw_put(text, bw_either(record->field[BW_DOI], record->field[BW_KEY]));
    const uint64_t hash = bw_hash(bw_buffer_str(text), 0);
    text->size = words_end;
    return bw_mint_path(arena, "pub/", bw_buffer_finish(text, scratch), 7, hash);
}

// What orders works that would share a name. It leaves out what a trip through RDF may change.
static uint64_t content_hash(BwArena *scratch, const BwWork *work) {
    BwRecord record;
    bw_record_unpack(scratch, work->packed, &record);
    uint64_t hash = 0;
    for (size_t i = 0; i < BW_FIELD_COUNT; i++) {
        if (i != BW_DBLP_PARENT && (record.field[i] || i < FIELDS_ALWAYS_HASHED))
            hash = bw_hash_text(record.field[i], hash);
    }
    BW_EACH (name, record.names)
        hash = bw_hash_text(bw_name_display(scratch, name, true), hash);
    BW_EACH (extra, record.extras)
        hash = bw_hash_text(extra->value, hash);
    for (BwList list = BW_OTHER_KEYS; list <= BW_SAME_AS; list++) {
        BW_EACH (item, record.list[list])
            hash = bw_hash_text(*item, hash);
    }
    return hash;
}

// Calls `settle` on the works that share an IRI, or a path, with their ranks: those without an IRI
// first.
static void settle_clashes(BwWeave *weave, bool by_path,
                           void (*settle)(BwWeave *, BwWork *, size_t rank)) {
    BwEntries names = {0};
    BW_EACH (work, weave->works) {
        const char *name = by_path ? work->path : work->iri;
        if (name)
            BW_PUSH(names, (BwEntry){bw_hash_text(name, 0), (uint64_t)(work - weave->works.at)});
    }
    bw_sort_entries(&names);
    BwArena scratch = {0};
    for (size_t start = 0, end = 0; start < names.count; start = end) {
        end = bw_entries_run_end(&names, start);
        if (end == start + 1)
            continue;
        BwEntries clash = {names.at + start, end - start, 0};
        BW_EACH (entry, clash) {
            const BwWork *work = &weave->works.at[entry->value];
            entry->key = bw_hash(work->packed, 0);
        }
        bw_sort_entries(&clash);
        BW_EACH (entry, clash) {
            const BwWork *work = &weave->works.at[entry->value];
            entry->key = content_hash(&scratch, work) >> 1 | (uint64_t)(work->iri != NULL) << 63;
            bw_arena_clear(&scratch);
        }
        bw_sort_entries(&clash);
        for (size_t rank = 0; rank < clash.count; rank++)
            settle(weave, &weave->works.at[clash.at[rank].value], rank);
    }
    bw_arena_free(&scratch);
    free(names.at);
}

static void drop_iri(BwWeave *weave, BwWork *work, size_t rank) {
    (void)weave;
    (void)rank;
    work->iri = NULL;
}

static void drop_later_iri(BwWeave *weave, BwWork *work, size_t rank) {
    if (rank)
        drop_iri(weave, work, rank);
}

static void number_path(BwWeave *weave, BwWork *work, size_t rank) {
    if (rank)
        work->path = bw_arena_format(&weave->arena, "%s-%zu", work->path, rank + 1);
}

BwStr bw_wanted_path(const char *work_path) {
    const char *last = strrchr(work_path, '-');
    return last && strlen(last + 1) < HASH_DIGITS ? bw_span(work_path, last) : bw_str(work_path);
}

static void name_works(void *context, BwSlice *slice) {
    BwWork *works = context;
    for (BwWork *work = works + slice->start; work < works + slice->end; work++) {
        BwRecord record;
        bw_record_unpack(&slice->scratch, work->packed, &record);
        work->kind = record.kind;
        if (record.kind == BW_WORK) {
            work->path = bw_work_path(slice->arena, &slice->scratch, &record);
            work->iri = record.field[BW_DBLP_KEY]
                            ? bw_iri_under(slice->arena, BW_DBLP_RECORDS, record.field[BW_DBLP_KEY])
                            : bw_doi_iri(slice->arena, record.field[BW_DOI]);
        }
        bw_arena_clear(&slice->scratch);
    }
}

void bw_mint_works(BwWeave *weave, const BwWeaveOptions *options) {
    bw_loop((BwLoop){weave->works.count, BW_RECORD_GRAIN, name_works, weave->works.at,
                     .arena = &weave->arena});
    settle_clashes(weave, false, options->no_merge ? drop_later_iri : drop_iri);
    settle_clashes(weave, true, number_path);
    if (options->paths.pin)
        options->paths.pin(options->paths.context, weave);
    BW_EACH (work, weave->works) {
        if (work->path && !work->iri)
            work->iri = bw_mint_iri(&weave->arena, work->path);
    }
}
