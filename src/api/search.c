// Searching a corpus by words.
#include "api/handle.h"

#include "api/rows.h"
#include "ops/search.h"

static bool accepts_words(bibweave_corpus *corpus, const char *words) {
    if (!words)
        return BW_MISUSE(corpus, "the words to find are NULL");
    return bw_is_utf8(bw_str(words)) || BW_MISUSE(corpus, "the words to find are not UTF-8");
}

bibweave_status bibweave_search_rows(bibweave_corpus *corpus, const char *words, size_t limit,
                                     bibweave_row_fn *row, void *context) {
    if (!bw_api_enter(corpus))
        return BIBWEAVE_MISUSE;
    BwSearch search = {.words = words, .limit = limit};
    return bw_api_leave(corpus,
                        accepts_words(corpus, words) &&
                            bw_api_pass_rows(corpus, bw_search_answerer(&search), row, context));
}

bibweave_status bibweave_search_write(bibweave_corpus *corpus, const char *words, size_t limit,
                                      const char *format, bibweave_write_fn *write, void *context) {
    if (!bw_api_enter(corpus))
        return BIBWEAVE_MISUSE;
    BwSearch search = {.words = words, .limit = limit};
    BwAnswerFormat to;
    return bw_api_leave(
        corpus, accepts_words(corpus, words) &&
                    bw_api_answer_format(corpus, BW_SELECT, format, &to) &&
                    bw_api_write_answer(corpus, bw_search_answerer(&search), to, write, context));
}
