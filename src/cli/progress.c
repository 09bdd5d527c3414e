// One line on a terminal that says how far a long command has come.
#include "cli/cli.h"

#include <stdio.h>
#include <unistd.h>

enum { STEP = 2000 };

static void show(void *context, const char *what, size_t count) {
    BwCli *cli = context;
    if (count % STEP)
        return;
    if (count)
        fprintf(stderr, "\r\033[Kbibweave: %zu %s", count, what);
    else
        fprintf(stderr, "\r\033[Kbibweave: %s...", what);
    cli->shows_progress = true;
}

void bw_cli_show_progress(BwCli *cli) {
    if (isatty(STDERR_FILENO) && !bw_option(cli, BW_OPT_QUIET))
        cli->corpus.settings.progress = (BwProgress){show, cli};
}

void bw_cli_clear_progress(BwCli *cli) {
    if (cli->shows_progress)
        fputs("\r\033[K", stderr);
    cli->shows_progress = false;
}
