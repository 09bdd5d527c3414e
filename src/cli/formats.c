#include "cli/cli.h"

#include <stdio.h>

BwExit bw_run_formats(BwCli *cli) {
    (void)cli;
    printf("%-14s %-5s %-6s %s\n", "FORMAT", "READ", "WRITE", "EXTENSIONS");
    for (const BwFormat *const *row = BW_FORMATS; *row; row++)
        printf("%-14s %-5s %-6s %s\n", (*row)->name, bw_format_reads(*row) ? "yes" : "-",
               bw_format_writes(*row) ? "yes" : "-", bw_either((*row)->extensions, "-"));
    return BW_EXIT_DONE;
}
