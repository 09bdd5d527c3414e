#include "corpus/woven.h"

#include "base/files.h"
#include "base/limits.h"
#include "base/pack.h"
#include "corpus/passthrough.h"
#include "mapping/from_rdf/lift.h"
#include "ops/check.h"
#include "store/store.h"
#include "text/encoding.h"

typedef enum { TO_WEAVE, TO_CHECK, AS_NAMED_GRAPH } Purpose;

typedef struct {
    BwCorpus *corpus;
    Purpose purpose;
    BwBuffer packed;
    BwMap keys; // a key's hash to its line, above the hash of its title
} File;

// The same entry given again is only a repeat; another title under the key is a mistake.
static void check_key(File *file, const BwRecord *record) {
    if (!record->field[BW_KEY] || record->origin == BW_FROM_GRAPH ||
        record->origin == BW_FROM_DBLP || record->origin == BW_FROM_BIBBASE)
        return;
    uint64_t *seen = bw_map_at(&file->keys, bw_hash_text(record->field[BW_KEY], 0));
    const uint32_t title = (uint32_t)bw_hash_text(record->field[BW_TITLE], 0);
    if (!*seen)
        *seen = bw_pair(record->place.line, title);
    else if (bw_second(*seen) != title)
        bw_report(file->corpus->diag, BW_WARNING, record->place, "repeated-key",
                  "the key '%.60s' is also that of another title, on line %u; both are kept",
                  record->field[BW_KEY], bw_first(*seen));
}

static void add_record(void *context, BwRecord *record) {
    File *file = context;
    BwCorpus *corpus = file->corpus;
    if (record->kind == BW_WORK)
        bw_corpus_progress(corpus, "records read", ++corpus->works_read);
    if (corpus->record_sink.add) {
        corpus->record_sink.add(corpus->record_sink.context, record);
        return;
    }
    if (file->purpose != TO_CHECK)
        check_key(file, record);
    file->packed.size = 0;
    bw_record_pack(&file->packed, record);
    BW_PUSH(corpus->records,
            (BwSourceRecord){
                {bw_arena_str(&corpus->arena, bw_buffer_str(&file->packed)), file->packed.size},
                record->place});
}

static BwFileOutcome read_input(BwCorpus *corpus, BwInput *input, const char *iri, Purpose purpose,
                                BwSeverity if_useless) {
    const bool named = purpose == AS_NAMED_GRAPH;
    File file = {.corpus = corpus, .purpose = purpose};
    BwNodes names = {.world = corpus->world};
    BwReading reading = {
        .input = input,
        .diag = corpus->diag,
        .records = {add_record, &file},
        .rdf = {.world = corpus->world, .base = iri, .diag = corpus->diag, .place = input->place},
        .macros = &corpus->macros,
        .is_one_of_many = if_useless != BW_ERROR};
    BwTriples triples;
    bw_triples_init(&triples, &reading.rdf.place.line);
    BwRawFilter filter = {.sink = corpus->statement_sink,
                          .base = corpus->options.base,
                          .nodes.world = corpus->world,
                          .graph = named ? bw_node_iri(&names, bw_str(iri)) : NULL};
    if (corpus->files++ && (named || corpus->options.raw))
        filter.label_prefix = bw_arena_format(&names.arena, "file%zu_", corpus->files);
    const bool raw = named || corpus->options.raw;
    if (!filter.sink.add)
        filter.sink = bw_passthrough_sink(&corpus->passthrough);
    reading.rdf.sink = raw ? bw_raw_filter_sink(&filter) : bw_triples_sink(&triples);
    const bool known = bw_read_formats(&reading, named ? NULL : corpus->options.from);
    bw_lift(&triples, input->place.file, reading.records);
    bw_triples_pass_unused(&triples, corpus->world,
                           corpus->record_sink.add ? bw_raw_filter_sink(&filter)
                                                   : bw_passthrough_sink(&corpus->passthrough));
    bw_triples_free(&triples);
    bw_nodes_free(&filter.nodes);
    bw_nodes_free(&names);
    bw_map_free(&file.keys);
    free(file.packed.data);
    return !known ? BW_FILE_UNKNOWN : reading.recognised || raw ? BW_FILE_READ : BW_FILE_EMPTY;
}

static BwFileOutcome read_source(BwCorpus *corpus, BwSource source, const char *name,
                                 const char *iri, Purpose purpose, BwSeverity if_useless) {
    const BwDiag before = *corpus->diag;
    BwInput input;
    bw_input_init(&input, bw_decode(source, corpus->options.encoding, name, corpus->diag), name);
    const BwFileOutcome outcome = read_input(corpus, &input, iri, purpose, if_useless);
    bw_input_close(&input);
    if (corpus->diag->count[BW_ERROR] > before.count[BW_ERROR])
        return BW_FILE_FAILED;
    if (outcome == BW_FILE_EMPTY)
        bw_report(corpus->diag, if_useless, bw_in_file(name), "empty", "the file is empty");
    if (outcome == BW_FILE_UNKNOWN)
        bw_report(
            corpus->diag, if_useless, bw_in_file(name), "unknown-format",
            "no %s%s was recognised in it; `bibweave formats` lists the formats that are read",
            corpus->options.from ? corpus->options.from->name : "known",
            corpus->options.from ? "" : " format");
    return outcome;
}

BwFileOutcome bw_corpus_read_source(BwCorpus *corpus, BwSource source, const char *name,
                                    const char *iri, BwSeverity if_useless) {
    return read_source(corpus, source, name, iri, TO_WEAVE, if_useless);
}

static BwFileOutcome read_file(BwCorpus *corpus, const char *path, Purpose purpose,
                               BwSeverity if_useless) {
    const char *name = bw_same(path, "-") ? "<stdin>" : bw_arena_text(&corpus->arena, path);
    BwSource source;
    if (!bw_source_open(&source, path, name, corpus->diag))
        return BW_FILE_FAILED;
    return read_source(corpus, source, name,
                       bw_file_iri(&corpus->arena, bw_same(path, "-") ? "stdin" : path), purpose,
                       if_useless);
}

static bool read_paths(BwCorpus *corpus, const BwTexts *paths, Purpose purpose) {
    if (corpus->store)
        bw_store_read_records(corpus);
    BwTexts files = {0};
    bool ok = true;
    BW_EACH (path, *paths)
        ok = bw_list_files(&corpus->arena, *path, &files, corpus->diag) && ok;
    size_t read = 0;
    BW_EACH (file, files) {
        const BwFileOutcome outcome =
            read_file(corpus, *file, purpose, files.count == 1 ? BW_ERROR : BW_SKIPPED);
        ok = ok && outcome != BW_FILE_FAILED;
        read += outcome == BW_FILE_READ;
    }
    if (!ok || corpus->diag->count[BW_ERROR])
        return false;
    const bool is_barren = !corpus->works_read && !corpus->records.count &&
                           !bw_interner_count(&corpus->passthrough) &&
                           !corpus->statement_sink.add && corpus->diag->count[BW_SKIPPED];
    return !files.count || (read && !is_barren) ||
           BW_FAIL(corpus->diag,
                   bw_in_file(files.count == 1 && !bw_same(files.at[0], "-") ? files.at[0] : NULL),
                   "nothing-read", "no record could be read");
}

bool bw_corpus_read(BwCorpus *corpus, const BwTexts *paths) {
    return read_paths(corpus, paths, TO_WEAVE);
}

bool bw_corpus_read_to_check(BwCorpus *corpus, const BwTexts *paths) {
    return read_paths(corpus, paths, TO_CHECK);
}

bool bw_corpus_add_rules(BwCorpus *corpus, BwStr text, const char *name) {
    bw_pack_str(&corpus->rule_files, bw_str(name));
    bw_pack_str(&corpus->rule_files, text);
    return bw_rules_parse(&corpus->rules, text, name, corpus->diag);
}

bool bw_corpus_read_rules(BwCorpus *corpus, const char *path) {
    BwBuffer text = {0};
    const bool ok = bw_read_text_file(path, BW_MAX_RECORD_BYTES, &text, corpus->diag) &&
                    bw_corpus_add_rules(corpus, bw_buffer_str(&text), path);
    free(text.data);
    return ok;
}

bool bw_corpus_read_with_named(BwCorpus *corpus, const BwTexts *paths, const BwTexts *named) {
    bool ok = bw_corpus_read(corpus, paths);
    BW_EACH (path, *named)
        ok = ok && read_file(corpus, *path, AS_NAMED_GRAPH, BW_ERROR) == BW_FILE_READ;
    return ok;
}
