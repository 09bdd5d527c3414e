#include "cli/cli.h"

#include "corpus/check.h"

#include <stdio.h>

BwExit bw_run_check(BwCli *cli) {
    if (!cli->inputs.count)
        BW_APPEND(&cli->arena, cli->inputs, "-");
    BwExit status = bw_cli_open_corpus(cli);
    if (status)
        return status;
    const bool ok = bw_corpus_read_to_check(&cli->corpus, &cli->inputs);
    if (ok)
        bw_corpus_check(&cli->corpus);
    status = bw_cli_finish(cli, NULL, ok);
    const size_t problems = cli->diag.count[BW_WARNING] + cli->diag.count[BW_SKIPPED];
    if (ok && !bw_option(cli, BW_OPT_QUIET))
        fprintf(stderr, "bibweave: %zu problem%s found\n", problems, problems == 1 ? "" : "s");
    return status;
}
