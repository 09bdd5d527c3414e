// Writing a corpus, to a callback or a file.
#include "api/handle.h"

#include <errno.h>

static int pass_bytes(void *context, BwStr bytes) {
    const BwCallbackOutput *out = context;
    const locale_t ours = uselocale(out->corpus->callers_locale);
    const int failed = out->write(out->context, bytes.data, bytes.size);
    uselocale(ours);
    return failed ? ECANCELED : 0;
}

bool bw_api_open_output(BwCallbackOutput *out, bibweave_corpus *corpus, bibweave_write_fn *write,
                        void *context) {
    *out = (BwCallbackOutput){{.write = pass_bytes, .context = out}, corpus, write, context};
    return write || BW_MISUSE(corpus, "the write callback is NULL");
}

bool bw_api_close_output(BwCallbackOutput *out, bool ok) {
    if (ok)
        bw_output_flush(&out->output);
    free(out->output.buffer.data);
    return out->output.error
               ? BW_FAIL(&out->corpus->diag, bw_in_file(NULL), "write", "the write callback failed")
               : ok;
}

static bool write_all(bibweave_corpus *corpus, const BwFormat *format, BwOutput *output) {
    BwCorpusView *inner = &corpus->inner;
    // A query may have left a part of the stored weave. Writing starts from the store's records.
    bw_corpus_drop_stored_graph(inner);
    bw_corpus_reader(inner);
    corpus->is_sealed = true;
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
    BwCallbackOutput out;
    return bw_api_leave(corpus, to && bw_api_open_output(&out, corpus, write, context) &&
                                    bw_api_close_output(&out, write_all(corpus, to, &out.output)));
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
