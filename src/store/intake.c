#include "store/intake.h"

// Relative IRIs have been resolved by now, so any file: IRI may have been one.
static bool names_files(BwStr packed) {
    return memmem(packed.data, packed.size, "file:/", strlen("file:/")) != NULL;
}

static void take_content(BwLoad *load, BwStoredSource *source) {
    BwArena *arena = &load->set.arena;
    source->fate = BW_SOURCE_READ;
    source->is_open = true;
    source->uses_base = false;
    source->uses_macros = load->set.macros.was_consulted;
    source->macros = (BwStr){bw_arena_str(arena, bw_buffer_str(&load->set.macros.log)),
                             load->set.macros.log.size};
    source->entries.count = load->set.records.count;
    source->entries.at = bw_arena_alloc(arena, source->entries.count, sizeof *source->entries.at);
    for (size_t i = 0; i < source->entries.count; i++) {
        const BwSourceRecord *record = &load->set.records.at[i];
        source->entries.at[i] = (BwSourceEntry){
            .packed = record->packed, .place = record->place, .last_line = record->last_line};
        source->uses_base = source->uses_base || names_files(record->packed);
    }
    source->statements.count = bw_interner_count(&load->set.passthrough);
    source->statements.at = bw_arena_alloc(arena, source->statements.count, sizeof(BwStr));
    for (uint32_t i = 0; i < source->statements.count; i++) {
        const BwStr statement = bw_interner_get(&load->set.passthrough, i + 1);
        source->statements.at[i] = (BwStr){bw_arena_str(arena, statement), statement.size};
        source->uses_base = source->uses_base || names_files(statement);
    }
    load->set.records.count = 0;
    bw_interner_free(&load->set.passthrough);
}

// What an input starts with. It ends the input once that is known.
typedef struct {
    BwSource source;
    bool has_statement;
    bool has_record;
} Start;

static bool read_start(void *context, BwBuffer *into) {
    const Start *start = context;
    return !start->has_statement && !start->has_record &&
           start->source.read(start->source.context, into);
}

static void close_start(void *context) {
    const Start *start = context;
    start->source.close(start->source.context);
}

static void note_statement(void *context, const raptor_statement *statement, BwNesting nesting) {
    (void)statement;
    (void)nesting;
    Start *start = context;
    start->has_statement = start->has_statement || !start->has_record;
}

static void note_record(void *context, BwRecord *record) {
    (void)record;
    ((Start *)context)->has_record = true;
}

// Such a source is known to be of use, so it need not be parsed before its triples are wanted.
static bool starts_with_rdf(BwSettings settings, const BwSpool *spool, const char *name,
                            const char *iri) {
    BwDiag unheard = {0};
    settings.diag = &unheard;
    settings.progress = (BwProgress){0};
    BwRecordSet set = {0};
    Start start = {.source = bw_spool_source(spool, name, &unheard)};
    const BwReader reader = {.settings = &settings,
                             .set = &set,
                             .records = {note_record, &start},
                             .statements = {note_statement, &start, NULL}};
    bw_read_source(&reader, (BwSource){read_start, close_start, &start}, name, iri, BW_ERROR);
    bw_records_free(&set);
    return start.has_statement;
}

static void count_statement(void *count, const raptor_statement *statement, BwNesting nesting) {
    (void)statement;
    (void)nesting;
    ++*(uint64_t *)count;
}

BwFileOutcome bw_intake_read(BwLoad *load, BwStoredSource *source, const BwSpool *spool,
                             BwSeverity if_useless) {
    const char *shown = bw_source_shown(source);
    const char *iri = bw_source_base(&load->set.arena, source);
    const size_t works = load->set.works_read;
    BwSettings settings = *load->settings;
    settings.options.from = source->from ? bw_format_named(source->from) : NULL;
    settings.options.encoding = source->encoding;
    settings.options.raw = source->is_raw;
    load->set.macros.log.size = 0;
    load->set.macros.was_consulted = false;
    source->is_unheard = source->is_raw && starts_with_rdf(settings, spool, shown, iri);
    source->raw_triples = source->is_unheard ? 1 : 0;
    BwReader reader = {.settings = &settings, .set = &load->set};
    if (source->is_raw)
        reader.statements = (BwSink){count_statement, &source->raw_triples, NULL};
    const BwFileOutcome outcome =
        source->is_unheard ? BW_FILE_READ
                           : bw_read_source(&reader, bw_spool_source(spool, shown, settings.diag),
                                            shown, iri, if_useless);
    take_content(load, source);
    source->records = load->set.works_read - works;
    if (outcome != BW_FILE_READ)
        source->fate = BW_SOURCE_GONE;
    return outcome;
}

bool bw_intake_read_copy(BwLoad *load, BwStoredSource *source) {
    BwSpool spool;
    if (!bw_spool_of_bytes(&spool, bw_change_value(load->store->view, BW_STORED_TEXT, source->id),
                           load->store->folder, load->settings->diag))
        return false;
    const bool ok = bw_intake_read(load, source, &spool, BW_ERROR) == BW_FILE_READ;
    source->is_unheard = false;
    bw_spool_close(&spool);
    return ok;
}

// A file that was parsed has had its damaged gzip or zstd reported.
static void pass_errors(void *diag, const BwMessage *message) {
    if (message->severity == BW_ERROR)
        bw_diag_send(diag, message);
}

bool bw_intake_keep_text(BwLoad *load, BwStoredSource *source, const BwSpool *spool) {
    BwDiag *diag = load->settings->diag;
    BwDiag errors = {.report = pass_errors, .context = diag};
    const BwSource text =
        bw_spool_source(spool, bw_source_shown(source), source->is_unheard ? diag : &errors);
    source->text = bw_spool_compress(spool, text, &load->set.arena, diag);
    source->has_text = true;
    return source->text.size > 0;
}
