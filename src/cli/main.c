#include "cli/cli.h"

#include <signal.h>
#include <stdio.h>

// A built-in query asks for more than most corpora have. Only --vocab makes that worth a note.
static bool is_needless(const BwCli *cli, const BwMessage *note) {
    return bw_option(cli, BW_OPT_QUIET) ||
           (bw_same(note->code, "unknown-term") && bw_option(cli, BW_OPT_NAME) &&
            !bw_option(cli, BW_OPT_VOCAB));
}

static void print_message(void *context, const BwMessage *message) {
    if (message->severity == BW_NOTE && is_needless(context, message))
        return;
    bw_cli_clear_progress(context);
    BwBuffer text = {0};
    bw_message_format(&text, message);
    fwrite(text.data, 1, text.size, stderr);
    free(text.data);
}

static BwExit run(BwCli *cli, int argc, char **argv) {
    if (argc < 2)
        return bw_cli_misuse(cli, "a command is missing");
    if (bw_same(argv[1], "--version"))
        printf("bibweave %s (raptor %s, rasqal %s, librdf %s)\n", BW_PROGRAM_VERSION,
               raptor_version_string, rasqal_version_string, librdf_version_string);
    else if (bw_is_listed(argv[1], "--help -h help"))
        bw_cli_help(NULL);
    else if (bw_cli_parse(cli, argc, argv))
        return BW_EXIT_USAGE;
    else if (bw_option(cli, BW_OPT_HELP))
        bw_cli_help(cli->command);
    else
        return cli->command->run(cli);
    return BW_EXIT_DONE;
}

int main(int argc, char **argv) {
    // A closed pipe and a file size limit then show as failed writes.
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    BwCli cli = {.diag = {.report = print_message, .context = &cli}};
    const BwExit status = run(&cli, argc, argv);
    if (cli.has_corpus)
        bw_corpus_free(&cli.corpus);
    bw_disk_close(cli.disk);
    bw_arena_free(&cli.arena);
    return (int)status;
}
