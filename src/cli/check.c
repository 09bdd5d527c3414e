#include "cli/cli.h"

#include "ops/check.h"
#include "ops/suggest.h"

#include <stdio.h>

BwExit bw_run_check(BwCli *cli) {
    bw_cli_default_to_stdin(cli);
    BwExit status = bw_cli_open_corpus(cli);
    if (status)
        return status;
    BwOutput output;
    status = bw_cli_open_output(cli, &output);
    if (status)
        return status;
    cli->corpus.settings.options.finds_near_pairs = true;
    BwReader reader = bw_corpus_reader(&cli->corpus);
    reader.ignores_repeated_keys = true;
    const bool ok =
        bw_read_paths(&reader, &cli->inputs) && bw_woven_accepts_rules(&cli->corpus.woven);
    if (ok) {
        bw_check(&cli->corpus.woven);
        bw_list_near_pairs(&cli->corpus.woven, &output);
        bw_output_flush(&output);
    }
    if (ok && cli->corpus.settings.rules.selectors.count)
        bw_corpus_weave(&cli->corpus);
    status = bw_cli_finish(cli, &output, ok);
    const size_t problems = cli->diag.count[BW_WARNING] + cli->diag.count[BW_SKIPPED];
    if (ok && !bw_option(cli, BW_OPT_QUIET))
        fprintf(stderr, "bibweave: %zu problem%s found\n", problems, bw_plural(problems));
    return status;
}
