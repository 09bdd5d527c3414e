// What stands behind the opaque types of bibweave.h, and what its functions share.
#ifndef BW_API_HANDLE_H
#define BW_API_HANDLE_H

#include "api/bibweave.h"
#include "base/threads.h"
#include "ops/answer.h"

#include <locale.h>

struct bibweave_corpus {
    BwCorpusView inner;
    BwWorld *world;
    BwDiag diag;
    BwArena arena;
    BwDisk *disk;
    librdf_model *model;
    bibweave_report_fn *report;
    void *context;
    // Numbers are read and written in the C locale. Callbacks run in the caller's.
    locale_t c_locale;
    locale_t callers_locale;
    size_t jobs;        // 0 is one for each core
    BwThreadPool *pool; // during a call; so no thread is left between calls
    bool is_busy;
    bool is_reporting;
    bool is_misused;
    bool is_sealed; // its graph or its works have been used
};

// Every function that takes a corpus runs between these two. False means BIBWEAVE_MISUSE, with no
// need to leave.
bool bw_api_enter(bibweave_corpus *corpus);
bibweave_status bw_api_leave(bibweave_corpus *corpus, bool ok);
#define BW_MISUSE(corpus, ...)                                                                     \
    ((corpus)->is_misused = true, BW_FAIL(&(corpus)->diag, bw_in_file(NULL), "usage", __VA_ARGS__))

bool bw_api_apply_options(bibweave_corpus *corpus, const char *const *options);

void bw_api_seal_for_graph(bibweave_corpus *corpus); // bw_corpus_graph may follow

// False, after a message, unless an answer of that form can be written in the named format.
bool bw_api_answer_format(bibweave_corpus *corpus, BwQueryForm form, const char *name,
                          BwAnswerFormat *to);
bool bw_api_write_answer(bibweave_corpus *corpus, BwAnswerer answerer, BwAnswerFormat to,
                         bibweave_write_fn *write, void *context);
const BwFormat *bw_api_format(bibweave_corpus *corpus, const char *name,
                              bool to_write); // reports a NULL

// A file that is called - is no standard stream here.
static inline const char *bw_api_path(const char *path) {
    return bw_same(path, "-") ? "./-" : path;
}

#endif
