#include "cli/manuals.h"

enum { HELP_COLUMN = 29 };

void bw_put_version(BwCli *cli, BwBuffer *out) {
    (void)cli;
    bw_put_format(out, "bibweave %s (raptor %s, rasqal %s, librdf %s)\n", BW_PROGRAM_VERSION,
                  raptor_version_string, rasqal_version_string, librdf_version_string);
}

static void put_commands(BwBuffer *out) {
    bw_put(out, "bibweave " BW_PURPOSE ".\n\nUsage: bibweave COMMAND [ARGUMENT]...\n\nCommands:\n");
    for (const BwCommand *command = BW_COMMANDS; command->name; command++)
        bw_put_format(out, "  %-9s %s\n", command->name, command->summary);
    bw_put(out,
           "\nWithout a command:\n"
           "  help COMMAND             its options and an example\n"
           "  --version                the versions of bibweave and Redland\n"
           "  --generate man|bash|zsh  the man page, or a shell's completion\n"
           "\nAn INPUT is a file, a folder, or - for stdin. Its format is told from its content.\n"
           "Exit status: " BW_EXIT_STATUSES ".\n");
    bw_put_format(out, "\nExample:\n  bibweave %s %s\n", BW_COMMANDS->name, BW_COMMANDS->example);
}

static void put_option(BwBuffer *out, BwOption option) {
    const size_t start = out->size;
    if (option.letter)
        bw_put_format(out, "  -%c, ", option.letter);
    else
        bw_put(out, "      ");
    bw_put_format(out, "--%s %s ", option.name, bw_either(option.argument, ""));
    bw_put_repeated(out, ' ', HELP_COLUMN - BW_MIN(out->size - start, (size_t)HELP_COLUMN));
    bw_put_format(out, "%s\n", option.help);
}

void bw_put_help(BwCli *cli, BwBuffer *out) {
    const BwCommand *command = cli->command;
    if (!command) {
        put_commands(out);
        return;
    }
    bw_put_format(out, "Usage: bibweave %s%s%s\n\n%c%s.\n\nOptions:\n", command->name,
                  *command->usage ? " " : "", command->usage, bw_upper(command->summary[0]),
                  command->summary + 1);
    for (BwOptionId id = 0; id < BW_OPT_COUNT; id++) {
        if (bw_takes(command, id))
            put_option(out, bw_command_option(command, id));
    }
    if (bw_takes(command, BW_OPT_ENDPOINT))
        bw_put(out, "\n" BW_CREDENTIALS "\n");
    if (bw_takes(command, BW_OPT_MAILTO))
        bw_put(out, "\n" BW_TOKENS "\n");
    bw_put_format(out, "\nExample:\n  bibweave %s%s%s\n", command->name,
                  *command->example ? " " : "", command->example);
}
