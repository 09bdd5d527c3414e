// Opening a corpus, adding input to it, and its Redland model.
#include "api/handle.h"

#include "base/files.h"

const char *bibweave_version(void) {
    return BW_PROGRAM_VERSION;
}

static void pass_message(void *context, const BwMessage *message) {
    static const bibweave_severity SEVERITIES[] = {[BW_NOTE] = BIBWEAVE_NOTE,
                                                   [BW_WARNING] = BIBWEAVE_WARNING,
                                                   [BW_SKIPPED] = BIBWEAVE_SKIPPED,
                                                   [BW_ERROR] = BIBWEAVE_ERROR};
    bibweave_corpus *corpus = context;
    if (!corpus->report || corpus->is_reporting)
        return;
    BwBuffer formatted = {0};
    bw_message_format(&formatted, message);
    const bibweave_message passed = {
        SEVERITIES[message->severity], message->code,       message->text,
        message->place.file,           message->place.line, message->place.column,
        bw_buffer_text(&formatted)};
    const locale_t ours = uselocale(corpus->is_busy ? corpus->callers_locale : NULL);
    corpus->is_reporting = true;
    corpus->report(corpus->context, &passed);
    corpus->is_reporting = false;
    uselocale(ours);
    free(formatted.data);
}

static void pass_redland_log(void *context, bool is_error, int line, const char *text) {
    BwDiag uncounted = {.report = pass_message, .context = context};
    (void)line;
    bw_report(&uncounted, is_error ? BW_ERROR : BW_WARNING, bw_in_file(NULL), "redland", "%s",
              text);
}

bool bw_api_enter(bibweave_corpus *corpus) {
    if (!corpus)
        return false;
    if (corpus->is_busy || corpus->is_reporting) {
        BwDiag uncounted = {.report = pass_message, .context = corpus};
        return BW_FAIL(&uncounted, bw_in_file(NULL), "usage",
                       "a callback cannot use the corpus that called it");
    }
    corpus->diag = (BwDiag){.report = pass_message, .context = corpus};
    corpus->is_busy = true;
    corpus->is_misused = false;
    corpus->callers_locale = uselocale(corpus->c_locale);
    corpus->pool = bw_thread_pool_begin(corpus->jobs);
    corpus->world->log = NULL;
    return true;
}

bibweave_status bw_api_leave(bibweave_corpus *corpus, bool ok) {
    if (corpus->inner.woven.has_refused_rule && !corpus->diag.count[BW_ERROR])
        bw_report(&corpus->diag, BW_ERROR, bw_in_file(NULL), "ambiguous",
                  "a rule was refused when this corpus was merged; mend it, and open another");
    ok = bw_corpus_is_sound(&corpus->inner) && ok && !corpus->diag.count[BW_ERROR];
    // Until the next call, only the program itself can be calling Redland.
    corpus->world->log = pass_redland_log;
    corpus->world->log_context = corpus;
    bw_thread_pool_end(corpus->pool);
    uselocale(corpus->callers_locale);
    corpus->is_busy = false;
    if (!ok)
        return corpus->is_misused ? BIBWEAVE_MISUSE : BIBWEAVE_FAILED;
    return corpus->diag.count[BW_SKIPPED] ? BIBWEAVE_PARTIAL : BIBWEAVE_OK;
}

bibweave_corpus *bibweave_open(const char *const *options, bibweave_report_fn *report,
                               void *context) {
    bibweave_corpus *corpus = bw_alloc(1, sizeof *corpus);
    corpus->report = report;
    corpus->context = context;
    corpus->c_locale = bw_must(newlocale(LC_ALL_MASK, "C", NULL));
    corpus->world = bw_world_new();
    bw_corpus_init(&corpus->inner, &(BwCorpusOptions){0}, corpus->world, &corpus->diag);
    bw_api_enter(corpus);
    const bibweave_status status = bw_api_leave(corpus, bw_api_apply_options(corpus, options));
    if (status == BIBWEAVE_OK || status == BIBWEAVE_PARTIAL)
        return corpus;
    bibweave_close(corpus);
    return NULL;
}

void bibweave_close(bibweave_corpus *corpus) {
    if (!bw_api_enter(corpus))
        return;
    if (corpus->model)
        librdf_free_model(corpus->model);
    bw_corpus_free(&corpus->inner);
    bw_world_free(corpus->world);
    bw_disk_close(corpus->disk);
    bw_arena_free(&corpus->arena);
    bw_thread_pool_end(corpus->pool);
    uselocale(corpus->callers_locale);
    freelocale(corpus->c_locale);
    free(corpus);
}

void bw_api_seal_for_graph(bibweave_corpus *corpus) {
    bw_corpus_read_for_graph(&corpus->inner, &(BwTexts){0}, NULL);
    corpus->is_sealed = true;
}

const BwFormat *bw_api_format(bibweave_corpus *corpus, const char *name, bool to_write) {
    const BwFormat *format = bw_format_called(name);
    if (format && (to_write ? bw_format_writes(format) : bw_format_reads(format)))
        return format;
    (void)BW_MISUSE(corpus,
                    "no format called '%.60s' is %s; `bibweave formats` lists those that are",
                    bw_either(name, ""), to_write ? "written" : "read");
    return NULL;
}

static bool begin_input(bibweave_corpus *corpus, const char *format) {
    if (corpus->is_sealed)
        return BW_MISUSE(corpus, "input cannot be added once the corpus has been queried, "
                                 "searched or written, or its model taken; open another corpus");
    corpus->inner.settings.options.from = format ? bw_api_format(corpus, format, false) : NULL;
    return !format || corpus->inner.settings.options.from;
}

static bool add_path(bibweave_corpus *corpus, const char *path) {
    const BwReader reader = bw_corpus_reader(&corpus->inner);
    return bw_read_paths(&reader, &(BwTexts){&path, 1, 0});
}

bibweave_status bibweave_add_path(bibweave_corpus *corpus, const char *path, const char *format) {
    if (!bw_api_enter(corpus))
        return BIBWEAVE_MISUSE;
    path = bw_api_path(path);
    return bw_api_leave(corpus, (path || BW_MISUSE(corpus, "the path is NULL")) &&
                                    begin_input(corpus, format) && add_path(corpus, path));
}

static bool add_bytes(bibweave_corpus *corpus, BwStr bytes, const char *name) {
    const BwReader reader = bw_corpus_reader(&corpus->inner);
    name = bw_arena_text(&corpus->arena, bw_either(name, "<memory>"));
    return bw_read_source(&reader, bw_source_of_bytes(bytes), name,
                          bw_file_iri(&corpus->arena, name), BW_ERROR) == BW_FILE_READ;
}

bibweave_status bibweave_add_bytes(bibweave_corpus *corpus, const void *bytes, size_t size,
                                   const char *name, const char *format) {
    if (!bw_api_enter(corpus))
        return BIBWEAVE_MISUSE;
    return bw_api_leave(corpus, (bytes || !size || BW_MISUSE(corpus, "the bytes are NULL")) &&
                                    begin_input(corpus, format) &&
                                    add_bytes(corpus, (BwStr){bytes, size}, name));
}

librdf_model *bibweave_model(bibweave_corpus *corpus) {
    if (!bw_api_enter(corpus))
        return NULL;
    bw_api_seal_for_graph(corpus);
    if (!corpus->model)
        corpus->model = bw_model_read_only(corpus->world, bw_corpus_graph(&corpus->inner));
    return bw_api_leave(corpus, true) == BIBWEAVE_FAILED ? NULL : corpus->model;
}

librdf_world *bibweave_world(bibweave_corpus *corpus) {
    return corpus ? bw_world_redland(corpus->world) : NULL;
}
