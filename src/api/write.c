// Writing a corpus, its report or an answer, to a callback or a file.
#include "api/handle.h"

#include "ops/report.h"

#include <errno.h>

typedef struct {
    BwOutput output;
    bibweave_corpus *corpus;
    bibweave_write_fn *write;
    void *context;
} CallbackOutput;

static int pass_bytes(void *context, BwStr bytes) {
    const CallbackOutput *out = context;
    const locale_t ours = uselocale(out->corpus->callers_locale);
    const int failed = out->write(out->context, bytes.data, bytes.size);
    uselocale(ours);
    return failed ? ECANCELED : 0;
}

static bool open_output(CallbackOutput *out, bibweave_corpus *corpus, bibweave_write_fn *write,
                        void *context) {
    *out = (CallbackOutput){{.write = pass_bytes, .context = out}, corpus, write, context};
    return write || BW_MISUSE(corpus, "the write callback is NULL");
}

static bool close_output(CallbackOutput *out, bool ok) {
    if (ok)
        bw_output_flush(&out->output);
    free(out->output.buffer.data);
    return out->output.error
               ? BW_FAIL(&out->corpus->diag, bw_in_file(NULL), "write", "the write callback failed")
               : ok;
}

// A query may have left a part of the stored weave. Writing starts from the store's records.
static void seal_for_records(bibweave_corpus *corpus) {
    bw_corpus_drop_stored_graph(&corpus->inner);
    bw_corpus_reader(&corpus->inner);
    corpus->is_sealed = true;
}

static bool write_all(bibweave_corpus *corpus, const BwFormat *format, BwOutput *output) {
    BwCorpusView *inner = &corpus->inner;
    seal_for_records(corpus);
    bool ok = true;
    if (format->writes_graph) {
        BwRdfWriter *writer =
            bw_rdf_writer_new(corpus->world, format->syntax, output, &corpus->diag);
        bw_woven_emit(&inner->woven, bw_rdf_writer_sink(writer));
        ok = bw_rdf_writer_finish(writer);
    } else {
        bw_write_records(&inner->woven, NULL, format, output);
    }
    return bw_corpus_is_sound(inner) && ok && !corpus->diag.count[BW_ERROR];
}

bibweave_status bibweave_write(bibweave_corpus *corpus, const char *format,
                               bibweave_write_fn *write, void *context) {
    if (!bw_api_enter(corpus))
        return BIBWEAVE_MISUSE;
    const BwFormat *to = bw_api_format(corpus, format, true);
    CallbackOutput out;
    return bw_api_leave(corpus, to && open_output(&out, corpus, write, context) &&
                                    close_output(&out, write_all(corpus, to, &out.output)));
}

static bool write_file(bibweave_corpus *corpus, const char *format, const char *path) {
    if (!path)
        return BW_MISUSE(corpus, "the path is NULL");
    const BwFormat *implied = bw_format_of_path(path);
    if (!format && !implied)
        return BW_MISUSE(corpus, "the extension of %.200s names no format; give one", path);
    const BwFormat *to = bw_api_format(corpus, format ? format : implied->name, true);
    BwOutput output;
    return to && bw_output_open(&output, path, &corpus->diag) &&
           bw_output_close(&output, write_all(corpus, to, &output), &corpus->diag);
}

bibweave_status bibweave_write_file(bibweave_corpus *corpus, const char *format, const char *path) {
    return bw_api_enter(corpus)
               ? bw_api_leave(corpus, write_file(corpus, format, bw_api_path(path)))
               : BIBWEAVE_MISUSE;
}

static bool write_report(bibweave_corpus *corpus, BwOutput *output) {
    seal_for_records(corpus);
    if (!bw_corpus_is_sound(&corpus->inner) || !bw_woven_accepts_rules(&corpus->inner.woven))
        return false;
    bw_write_report(&corpus->inner.woven, output);
    return true;
}

bibweave_status bibweave_write_report(bibweave_corpus *corpus, bibweave_write_fn *write,
                                      void *context) {
    if (!bw_api_enter(corpus))
        return BIBWEAVE_MISUSE;
    CallbackOutput out;
    return bw_api_leave(corpus, open_output(&out, corpus, write, context) &&
                                    close_output(&out, write_report(corpus, &out.output)));
}

bool bw_api_answer_format(bibweave_corpus *corpus, BwQueryForm form, const char *name,
                          BwAnswerFormat *to) {
    *to = (BwAnswerFormat){.results = BW_RESULTS_SAFE_CSV};
    const bool is_known = bw_same(name, "safe-csv") || bw_answer_format_named(name, to);
    if (is_known && bw_answer_format_fits(*to, form))
        return true;
    const char *choices = "table, tsv, csv, safe-csv, json, xml, graphml, or a format of records";
    if (form == BW_ASK)
        choices = "table, tsv, csv, json or xml";
    if (bw_form_gives_graph(form))
        choices = "turtle, ntriples, nquads, trig, rdfxml or jsonld";
    return BW_MISUSE(corpus, "this answer cannot be written as '%.60s'; use %s",
                     bw_either(name, ""), choices);
}

bool bw_api_write_answer(bibweave_corpus *corpus, BwAnswerer answerer, BwAnswerFormat to,
                         bibweave_write_fn *write, void *context) {
    CallbackOutput out;
    if (!open_output(&out, corpus, write, context))
        return false;
    bw_api_seal_for_graph(corpus);
    return close_output(&out, bw_write_answer(&corpus->inner, answerer, to, &out.output));
}
