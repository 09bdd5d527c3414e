#include "cli/cli.h"

#include "ops/explain.h"

BwExit bw_run_explain(BwCli *cli) {
    const char *about = bw_option(cli, BW_OPT_ABOUT);
    if (!about || (!cli->inputs.count && !bw_option(cli, BW_OPT_STORE)))
        return bw_cli_misuse(
            cli, "explain needs an INPUT or --store, and --about KEY, DOI, IRI, NAME or FILE:LINE");
    BwOutput output;
    BwExit status = bw_cli_open_corpus(cli);
    if (!status)
        status = bw_cli_open_output(cli, &output);
    if (status)
        return status;
    cli->corpus.settings.options.finds_near_pairs = true;
    const BwReader reader = bw_corpus_reader(&cli->corpus);
    return bw_cli_finish(cli, &output,
                         bw_read_paths(&reader, &cli->inputs) &&
                             bw_woven_accepts_rules(&cli->corpus.woven) &&
                             bw_explain(&cli->corpus.woven, about, &output.buffer));
}
