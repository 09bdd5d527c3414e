#include "cli/manuals.h"

#include "base/json.h"
#include "base/threads.h"

#include <errno.h>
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

static BwExit print(BwCli *cli, void (*put)(BwCli *cli, BwBuffer *out)) {
    BwOutput output;
    if (!bw_output_open(&output, NULL, &cli->diag))
        return BW_EXIT_FAILED;
    put(cli, &output.buffer);
    return bw_output_close(&output, true, &cli->diag) ? BW_EXIT_DONE : BW_EXIT_FAILED;
}

static BwExit generate(BwCli *cli, const char *what) {
    if (!what)
        return bw_cli_misuse(cli, "--generate needs a value: man, bash or zsh");
    if (bw_same(what, "man"))
        return print(cli, bw_put_man_page);
    if (bw_same(what, "bash"))
        return print(cli, bw_put_bash_completion);
    if (bw_same(what, "zsh"))
        return print(cli, bw_put_zsh_completion);
    return bw_cli_unknown(cli, "kind of file", what,
                          &(BwTexts){(const char *[]){"man", "bash", "zsh"}, 3, 0});
}

static BwExit run_command(BwCli *cli) {
    size_t jobs = 0;
    if (bw_cli_job_limit(cli, &jobs))
        return BW_EXIT_USAGE;
    BwThreadPool *pool = bw_thread_pool_begin(jobs);
    const BwExit status = cli->command->run(cli);
    bw_thread_pool_end(pool);
    return status;
}

static BwExit run(BwCli *cli, int argc, char **argv) {
    if (argc < 2)
        return bw_cli_misuse(cli, "a command is missing");
    if (bw_same(argv[1], "--version"))
        return print(cli, bw_put_version);
    if (bw_same(argv[1], "--generate"))
        return generate(cli, argv[2]);
    if (bw_is_listed(argv[1], "--help -h help")) {
        const bool names_command = argv[2] && !bw_is_listed(argv[2], "--help -h help");
        return names_command && bw_cli_find_command(cli, argv[2]) ? BW_EXIT_USAGE
                                                                  : print(cli, bw_put_help);
    }
    if (argv[1][0] == '-')
        return bw_cli_unknown(
            cli, "option before the command", argv[1],
            &(BwTexts){(const char *[]){"--help", "--version", "--generate"}, 3, 0});
    if (bw_cli_parse(cli, argc, argv))
        return BW_EXIT_USAGE;
    return bw_option(cli, BW_OPT_HELP) ? print(cli, bw_put_help) : run_command(cli);
}

int main(int argc, char **argv) {
    // A closed pipe and a file size limit then show as failed writes.
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    bw_forbid_external_entities();
    bw_json_use_arenas();
    BwCli cli = {.diag = {.report = print_message, .context = &cli}};
    BwExit status = run(&cli, argc, argv);
    if ((fflush(stdout) != 0 || ferror(stdout)) && errno != EPIPE) {
        bw_report(&cli.diag, BW_ERROR, bw_in_file("<stdout>"), "write", "cannot write it: %s",
                  strerror(errno));
        status = BW_EXIT_FAILED;
    }
    BwWorld *world = cli.corpus.settings.world;
    bw_corpus_free(&cli.corpus);
    bw_world_free(world);
    bw_disk_close(cli.disk);
    bw_arena_free(&cli.arena);
    return (int)status;
}
