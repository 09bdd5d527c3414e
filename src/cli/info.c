#include "cli/cli.h"

#include "store/store.h"

BwExit bw_run_info(BwCli *cli) {
    if (!bw_option(cli, BW_OPT_STORE) || cli->inputs.count)
        return bw_cli_misuse(cli, "info takes --store DIR, and no INPUT");
    BwOutput output;
    BwExit status = bw_cli_open_corpus(cli);
    if (!status)
        status = bw_cli_open_output(cli, &output);
    if (status)
        return status;
    bw_store_describe(cli->corpus.store, &cli->corpus.settings.rules, &output);
    return bw_cli_finish(cli, &output, true);
}
