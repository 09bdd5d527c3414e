#include "cli/cli.h"

#include "ops/check.h"
#include "ops/explain.h"

#include <stdio.h>

BwExit bw_run_check(BwCli *cli) {
    bw_cli_default_to_stdin(cli);
    BwExit status = bw_cli_open_corpus(cli);
    if (status)
        return status;
    BwOutput output;
    if (bw_cli_open_output(cli, &output))
        return BW_EXIT_FAILED;
    cli->corpus.finds_near_pairs = true;
    const bool ok = bw_corpus_read_to_check(&cli->corpus, &cli->inputs);
    if (ok) {
        bw_corpus_check(&cli->corpus);
        bw_corpus_list_near_pairs(&cli->corpus, &output);
        bw_output_flush(&output);
    }
    if (ok && cli->corpus.rules.selectors.count)
        bw_corpus_weave(&cli->corpus);
    status = bw_cli_finish(cli, &output, ok);
    const size_t problems = cli->diag.count[BW_WARNING] + cli->diag.count[BW_SKIPPED];
    if (ok && !bw_option(cli, BW_OPT_QUIET))
        fprintf(stderr, "bibweave: %zu problem%s found\n", problems, bw_plural(problems));
    return status;
}
