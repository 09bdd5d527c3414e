#include "corpus/read.h"

#include "base/binary.h"
#include "base/files.h"
#include "base/listing.h"
#include "base/pack.h"
#include "corpus/passthrough.h"
#include "formats/common/unread.h"
#include "mapping/from_rdf/rdf_input.h"
#include "text/encoding.h"

typedef enum { TO_WEAVE, AS_NAMED_GRAPH } Purpose;

typedef struct {
    const BwReader *reader;
    BwBuffer packed;
    BwMap keys; // a key's hash to its line, above the hash of its title
} File;

// The same entry given again is only a repeat; another title under the key is a mistake.
// True for such a mistake.
static bool check_key(File *file, const BwRecord *record) {
    if (record->kind != BW_WORK || !record->field[BW_KEY] ||
        BW_ORIGINS[record->origin].keys == BW_KEYS_REPEATED || bw_has_running_number(record))
        return false;
    uint64_t *seen = bw_map_at(&file->keys, bw_hash_text(record->field[BW_KEY], 0));
    const uint32_t title = (uint32_t)bw_hash_text(record->field[BW_TITLE], 0);
    if (!*seen)
        *seen = bw_pair(record->place.line, title);
    if (bw_second(*seen) == title)
        return false;
    if (!file->reader->ignores_repeated_keys)
        bw_report(file->reader->settings->diag, BW_WARNING, record->place, "repeated-key",
                  "the key '%.60s' is also that of another title, on line %u; both are kept",
                  record->field[BW_KEY], bw_first(*seen));
    return true;
}

static void count_record(const BwReader *reader, const BwRecord *record) {
    if (record->kind == BW_WORK)
        bw_report_progress(reader->settings, "records read", ++reader->set->works_read);
}

static void keep_packed(void *context, BwStr packed, BwPlace place, uint32_t last_line) {
    File *file = context;
    BwRecordSet *set = file->reader->set;
    BwRecord record;
    bw_record_unpack_fields(packed, &record);
    record.place = place;
    count_record(file->reader, &record);
    if (check_key(file, &record)) {
        BwArena scratch = {0};
        bw_record_unpack(&scratch, packed, &record);
        bw_record_add(&scratch, &record, BW_SPELLINGS, BW_LATER_UNDER_KEY);
        bw_texts_sort_unique(&record.list[BW_SPELLINGS]);
        packed = bw_record_pack_into(&set->arena, &record);
        bw_arena_free(&scratch);
    } else
        packed.data = bw_arena_str(&set->arena, packed);
    BW_PUSH(set->records, (BwSourceRecord){packed, place, last_line, false});
}

static void add_record(void *context, BwRecord *record) {
    File *file = context;
    const BwReader *reader = file->reader;
    if (reader->records.add) {
        count_record(reader, record);
        reader->records.add(reader->records.context, record);
        return;
    }
    file->packed.size = 0;
    bw_record_pack(&file->packed, record);
    keep_packed(file, bw_buffer_str(&file->packed), record->place, record->last_line);
}

static BwFileOutcome read_input(const BwReader *reader, BwInput *input, const char *iri,
                                Purpose purpose, BwSeverity if_useless) {
    const BwSettings *settings = reader->settings;
    BwRecordSet *set = reader->set;
    const bool named = purpose == AS_NAMED_GRAPH;
    File file = {.reader = reader};
    BwNodes names = {.world = settings->world};
    BwReading reading = {.input = input,
                         .diag = settings->diag,
                         .records = {add_record, &file},
                         .add_packed = reader->records.add ? NULL : keep_packed,
                         .rdf = {.world = settings->world,
                                 .base = iri,
                                 .diag = settings->diag,
                                 .place = input->place},
                         .macros = &set->macros,
                         .is_one_of_many = if_useless != BW_ERROR};
    BwRdfInput rdf;
    bw_rdf_input_init(&rdf, &reading.rdf.place.line, settings->spill);
    BwRawFilter filter = {.sink = reader->statements,
                          .base = settings->options.base,
                          .nodes.world = settings->world,
                          .graph = named ? bw_node_iri(&names, bw_str(iri)) : NULL};
    const bool raw = named || settings->options.raw;
    set->files++;
    if (raw && set->files > 1)
        filter.label_prefix = bw_arena_format(&names.arena, "file%zu_", set->files);
    if (!filter.sink.add)
        filter.sink = bw_passthrough_sink(&set->passthrough);
    reading.rdf.sink = raw ? bw_raw_filter_sink(&filter) : bw_rdf_input_sink(&rdf);
    const bool known = bw_read_formats(&reading, named ? NULL : settings->options.from);
    const BwSink unused =
        reader->records.add ? bw_raw_filter_sink(&filter) : bw_passthrough_sink(&set->passthrough);
    const BwLifted lifted = {input->place.file, reading.records, settings->world, unused};
    if (!bw_rdf_input_lift(&rdf, &lifted))
        bw_report(settings->diag, BW_ERROR, bw_in_file(input->place.file), "write",
                  "cannot keep its statements in the store's folder while it is read: %s",
                  strerror(bw_spill_error(settings->spill)));
    bw_nodes_free(&filter.nodes);
    bw_nodes_free(&names);
    bw_map_free(&file.keys);
    free(file.packed.data);
    if (!known)
        return BW_FILE_UNKNOWN;
    return reading.recognised || raw ? BW_FILE_READ : BW_FILE_EMPTY;
}

static bool is_refused(const BwSettings *settings, BwInput *input, BwSeverity severity) {
    bw_input_want(input, BW_UNREAD_REACH);
    const char *format =
        settings->options.from ? NULL : bw_unread_format(bw_str_trim(input->window));
    if (format)
        bw_report(settings->diag, severity, bw_in_file(input->place.file), "unread-format",
                  "bibweave does not read this format: it is %s", format);
    return format != NULL;
}

// A dump comes with its DTD and its checksum, and nothing is lost with those.
static bool is_companion(const char *name) {
    return bw_ends(name, ".dtd") || bw_ends(name, ".md5");
}

static BwFileOutcome read_source(const BwReader *reader, BwSource source, const char *name,
                                 const char *iri, Purpose purpose, BwSeverity if_useless) {
    const BwSettings *settings = reader->settings;
    const BwDiag before = *settings->diag;
    const char *binary = bw_binary_kind(&source, settings->options.encoding);
    if (binary) {
        source.close(source.context);
        bw_report(settings->diag, if_useless, bw_in_file(name), "binary",
                  "this is %s, and no text; `bibweave formats` lists the formats that are read",
                  binary);
        return if_useless == BW_ERROR ? BW_FILE_FAILED : BW_FILE_UNKNOWN;
    }
    BwInput input;
    bw_input_init(&input, bw_decode(source, settings->options.encoding, name, settings->diag),
                  name);
    if (is_refused(settings, &input, if_useless)) {
        bw_input_close(&input);
        return if_useless == BW_ERROR ? BW_FILE_FAILED : BW_FILE_UNKNOWN;
    }
    const BwFileOutcome outcome = read_input(reader, &input, iri, purpose, if_useless);
    bw_input_close(&input);
    if (settings->diag->count[BW_ERROR] > before.count[BW_ERROR])
        return BW_FILE_FAILED;
    if (outcome == BW_FILE_EMPTY)
        bw_report(settings->diag, if_useless, bw_in_file(name), "empty", "the file is empty");
    if (outcome == BW_FILE_UNKNOWN && !(if_useless == BW_SKIPPED && is_companion(name)))
        bw_report(
            settings->diag, if_useless, bw_in_file(name), "unknown-format",
            "no %s%s was recognised in it; `bibweave formats` lists the formats that are read",
            settings->options.from ? settings->options.from->name : "known",
            settings->options.from ? "" : " format");
    return outcome;
}

BwFileOutcome bw_read_source(const BwReader *reader, BwSource source, const char *name,
                             const char *iri, BwSeverity if_useless) {
    return read_source(reader, source, name, iri, TO_WEAVE, if_useless);
}

static BwFileOutcome read_file(const BwReader *reader, const char *path, Purpose purpose,
                               BwSeverity if_useless) {
    BwArena *arena = &reader->set->arena;
    const char *name = bw_same(path, "-") ? "<stdin>" : bw_arena_text(arena, path);
    BwSource source;
    if (!bw_source_open(&source, path, name, reader->settings->diag))
        return BW_FILE_FAILED;
    const char *iri = bw_file_iri(arena, bw_same(path, "-") ? "stdin" : path);
    if (!bw_same(path, "-"))
        bw_records_add_file(reader->set, name, iri);
    return read_source(reader, source, name, iri, purpose, if_useless);
}

bool bw_read_paths(const BwReader *reader, const BwTexts *paths) {
    BwDiag *diag = reader->settings->diag;
    BwRecordSet *set = reader->set;
    const BwInputFilter filter = {.any_encoding = reader->settings->options.encoding};
    BwTexts files = {0};
    bool ok = true;
    BW_EACH (path, *paths)
        ok = bw_list_inputs(&set->arena, *path, &filter, &files, diag) && ok;
    size_t read = 0;
    BW_EACH (file, files) {
        const BwFileOutcome outcome =
            read_file(reader, *file, TO_WEAVE, files.count == 1 ? BW_ERROR : BW_SKIPPED);
        ok = ok && outcome != BW_FILE_FAILED;
        read += outcome == BW_FILE_READ;
    }
    if (!ok || diag->count[BW_ERROR])
        return false;
    const bool is_barren = !set->works_read && !set->records.count &&
                           !bw_interner_count(&set->passthrough) && !reader->statements.add &&
                           diag->count[BW_SKIPPED];
    return !files.count || (read && !is_barren) ||
           BW_FAIL(diag,
                   bw_in_file(files.count == 1 && !bw_same(files.at[0], "-") ? files.at[0] : NULL),
                   "nothing-read", "no record could be read");
}

bool bw_read_named_graph(const BwReader *reader, const char *path) {
    return read_file(reader, path, AS_NAMED_GRAPH, BW_ERROR) == BW_FILE_READ;
}
