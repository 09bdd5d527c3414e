// The options of bibweave_open.
#include "api/handle.h"

static bool set_flag(bibweave_corpus *corpus, const char *name, const char *value, bool *flag) {
    *flag = bw_same(value, "true");
    return *flag || bw_same(value, "false") ||
           BW_MISUSE(corpus, "the option %s is true or false, not '%.60s'", name, value);
}

static bool set_option(bibweave_corpus *corpus, const char *name, const char *value) {
    BwCorpusOptions *options = &corpus->inner.settings.options;
    if (bw_same(name, "base"))
        return bw_options_set_base(options, &corpus->arena, value) ||
               BW_MISUSE(corpus, "the option base needs an absolute URL without spaces, # or ?, "
                                 "such as https://example.org/lab/");
    if (bw_same(name, "vocab"))
        return bw_options_set_vocabulary(options, value) ||
               BW_MISUSE(corpus, "the option vocab is both, dblp or schema, not '%.60s'", value);
    if (bw_same(name, "rules"))
        return bw_settings_read_rules(&corpus->inner.settings, bw_api_path(value));
    if (bw_same(name, "no-merge"))
        return set_flag(corpus, name, value, &options->no_merge);
    if (bw_same(name, "provenance")) {
        options->has_provenance = true;
        return set_flag(corpus, name, value, &options->provenance);
    }
    if (bw_same(name, "translate"))
        return set_flag(corpus, name, value, &options->translate);
    if (bw_same(name, "jobs")) {
        corpus->jobs = bw_jobs_of(value);
        return corpus->jobs ||
               BW_MISUSE(corpus, "the option jobs is a whole number above 0, not '%.60s'", value);
    }
    if (!bw_same(name, "encoding"))
        return BW_MISUSE(corpus,
                         "unknown option '%.60s'; there are: base, vocab, rules, no-merge, "
                         "provenance, translate, encoding, jobs, store",
                         name);
    options->encoding = value;
    return true;
}

bool bw_api_apply_options(bibweave_corpus *corpus, const char *const *options) {
    const char *store = NULL;
    for (; options && options[0]; options += 2) {
        const char *value = bw_arena_text(&corpus->arena, options[1]);
        if (!value)
            return BW_MISUSE(corpus, "the option '%.60s' has no value", options[0]);
        if (bw_same(options[0], "store"))
            store = value;
        else if (!set_option(corpus, options[0], value))
            return false;
    }
    if (!store)
        return true;
    corpus->disk = bw_disk_open(store, BW_TO_READ, &corpus->diag);
    return corpus->disk && bw_corpus_use_store(&corpus->inner, corpus->disk, store);
}
