// The queries of queries/. Each opens with a comment line that describes it, and then has a line
// `# -p VAR=WHAT: meaning` for each parameter that it needs.
#include "cli/cli.h"

#include "base/assets.h"

#define FOLDER "queries/"
#define PARAMETER "# -p "

static const char *name_of(BwArena *arena, const BwAsset *asset) {
    if (!bw_starts(asset->path, FOLDER) || !bw_ends(asset->path, ".rq"))
        return NULL;
    return bw_arena_str(arena, bw_span(asset->path + strlen(FOLDER), strrchr(asset->path, '.')));
}

static BwStr until(const char *text, const char *ends) {
    return (BwStr){text, strcspn(text, ends)};
}

// What follows the next `# -p ` in `text`, or NULL.
static const char *next_parameter(const char *text) {
    const char *found = strstr(text, "\n" PARAMETER);
    return found ? found + strlen("\n" PARAMETER) : NULL;
}

static bool is_given(const BwCli *cli, BwStr variable) {
    BW_EACH (given, cli->values[BW_OPT_PARAMETER]) {
        if (bw_str_equal(until(*given + bw_is_one_of(**given, "?$"), "="), variable))
            return true;
    }
    return false;
}

static BwExit report_unknown(BwCli *cli, const char *name) {
    BwTexts names = {0};
    for (const BwAsset *asset = BW_ASSETS; asset->path; asset++) {
        const char *known = name_of(&cli->arena, asset);
        if (known)
            BW_APPEND(&cli->arena, names, known);
    }
    return bw_cli_unknown(cli, "query", name, &names);
}

BwExit bw_cli_built_in(BwCli *cli, const char *name, BwQuerySource *source) {
    source->name = bw_arena_format(&cli->arena, FOLDER "%s.rq", name);
    const BwAsset *asset = bw_asset(source->name);
    if (!asset)
        return report_unknown(cli, name);
    source->text = asset->content;
    for (const char *at = next_parameter(source->text.data); at; at = next_parameter(at)) {
        if (!is_given(cli, until(at, "=")))
            return bw_cli_misuse(cli, "the query %s needs -p %s", name,
                                 bw_arena_str(&cli->arena, until(at, "\n")));
    }
    return BW_EXIT_DONE;
}

BwExit bw_cli_list_built_ins(BwCli *cli) {
    BwOutput output;
    const BwExit status = bw_cli_open_output(cli, &output);
    if (status)
        return status;
    for (const BwAsset *asset = BW_ASSETS; asset->path; asset++) {
        const char *usage = name_of(&cli->arena, asset);
        const char *text = asset->content.data;
        if (!usage)
            continue;
        for (const char *at = next_parameter(text); at; at = next_parameter(at))
            usage = bw_arena_format(&cli->arena, "%s -p %.*s", usage, BW_SHOW(until(at, ":\n")));
        bw_put_format(&output.buffer, "%-26s %s\n", usage,
                      bw_arena_str(&cli->arena, until(text + strspn(text, "# "), "\n")));
    }
    return bw_cli_finish(cli, &output, true);
}
