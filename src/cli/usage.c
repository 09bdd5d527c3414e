// Telling the user of wrong usage.
#include "cli/cli.h"

#include <stdarg.h>
#include <stdio.h>

BwExit bw_cli_misuse(BwCli *cli, const char *format, ...) {
    char text[500];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    bw_report(&cli->diag, BW_ERROR, bw_in_file(NULL), "usage", "%s", text);
    fprintf(stderr, "See `bibweave %s%s--help`.\n", cli->command ? cli->command->name : "",
            cli->command ? " " : "");
    return BW_EXIT_USAGE;
}

BwExit bw_cli_unknown(BwCli *cli, const char *what, const char *word, const BwTexts *choices) {
    const char *nearest = NULL;
    size_t least = strlen(word) / 3 + 2;
    BwBuffer all = {0};
    BW_EACH (choice, *choices) {
        const size_t distance = strlen(word) > 2 && bw_starts(*choice, word)
                                    ? 1
                                    : bw_edit_distance(bw_str(word), bw_str(*choice));
        if (distance < least)
            nearest = *choice;
        least = BW_MIN(least, distance);
        bw_put_format(&all, "%s%s", all.size ? ", " : "", *choice);
    }
    const char *list = bw_buffer_finish(&all, &cli->arena);
    return nearest
               ? bw_cli_misuse(cli, "unknown %s '%.60s'; did you mean '%s'?", what, word, nearest)
               : bw_cli_misuse(cli, "unknown %s '%.60s'; there are: %s", what, word, list);
}
