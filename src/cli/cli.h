// The one table of commands and options, and what the commands share.
#ifndef BW_CLI_CLI_H
#define BW_CLI_CLI_H

#include "ops/answer.h"
#include "remote/http.h"
#include "sparql/query.h"

typedef enum { BW_EXIT_DONE, BW_EXIT_FAILED, BW_EXIT_USAGE, BW_EXIT_SKIPPED } BwExit;

typedef enum {
    BW_OPT_FROM,
    BW_OPT_TO,
    BW_OPT_OUTPUT,
    BW_OPT_STORE,
    BW_OPT_REBUILD,
    BW_OPT_VERIFY,
    BW_OPT_EXPRESSION,
    BW_OPT_QUERY,
    BW_OPT_NAME,
    BW_OPT_PARAMETER,
    BW_OPT_LIST,
    BW_OPT_LIMIT,
    BW_OPT_SAFE_CSV,
    BW_OPT_TIMEOUT,
    BW_OPT_MEMORY,
    BW_OPT_EXPLAIN,
    BW_OPT_UNOPTIMIZED,
    BW_OPT_ENGINE,
    BW_OPT_BASE,
    BW_OPT_VOCAB,
    BW_OPT_NO_MERGE,
    BW_OPT_RULES,
    BW_OPT_LOOKUP,
    BW_OPT_CITED,
    BW_OPT_PREFER_PUBLISHED,
    BW_OPT_PROVENANCE,
    BW_OPT_NO_PROVENANCE,
    BW_OPT_REPORT,
    BW_OPT_ABOUT,
    BW_OPT_TITLE,
    BW_OPT_TEMPLATES,
    BW_OPT_FILES,
    BW_OPT_FULL,
    BW_OPT_OMIT,
    BW_OPT_KEEP,
    BW_OPT_ONLY_BY,
    BW_OPT_LISTEN,
    BW_OPT_ENDPOINT,
    BW_OPT_GRAPH,
    BW_OPT_REPLACE,
    BW_OPT_BATCH,
    BW_OPT_RESUME,
    BW_OPT_BASIC_AUTH,
    BW_OPT_ALLOW_SERVICE,
    BW_OPT_FOR,
    BW_OPT_SERVICE,
    BW_OPT_MAILTO,
    BW_OPT_RAW,
    BW_OPT_NAMED,
    BW_OPT_STREAM,
    BW_OPT_ENCODING,
    BW_OPT_TRANSLATE,
    BW_OPT_JOBS,
    BW_OPT_STRICT,
    BW_OPT_QUIET,
    BW_OPT_HELP,
    BW_OPT_COUNT
} BwOptionId;

// What a shell offers as an option's value.
typedef enum {
    BW_A_TEXT,
    BW_A_FILE,
    BW_A_FOLDER,
    BW_A_READ_FORMAT,
    BW_A_WRITTEN_FORMAT,
    BW_AN_ANSWER_FORMAT,
    BW_A_QUERY_NAME,
    BW_A_VOCABULARY,
    BW_AN_ENGINE
} BwValueKind;

typedef struct {
    const char *name;
    char letter;
    const char *argument; // NULL for a flag
    const char *help;
    BwValueKind value;
    bool repeats;
} BwOption;

typedef struct BwCli BwCli;

typedef struct {
    const char *name;
    const char *usage;
    const char *summary;
    const char *example;
    uint64_t options; // a bit for each BwOptionId
    BwExit (*run)(BwCli *cli);
} BwCommand;

extern const BwOption BW_OPTIONS[BW_OPT_COUNT];
extern const BwCommand BW_COMMANDS[]; // ends with a NULL name

static inline bool bw_takes(const BwCommand *command, BwOptionId id) {
    return command->options >> id & 1;
}
BwOption bw_command_option(const BwCommand *command, BwOptionId id); // as that command means it

struct BwCli {
    const BwCommand *command;
    BwTexts values[BW_OPT_COUNT]; // each use of each option; a flag has its name
    BwTexts inputs;
    BwArena arena;
    BwDiag diag;
    BwCorpusView corpus;

    BwDisk *disk;
    BwOutput report; // open if --report is given
    bool shows_progress;
};

static inline const char *bw_option(const BwCli *cli, BwOptionId id) {
    return cli->values[id].count ? BW_LAST(cli->values[id]) : NULL;
}

BwExit bw_cli_parse(BwCli *cli, int argc, char **argv);
BwExit bw_cli_find_command(BwCli *cli, const char *name);
// Reports wrong usage, and gives BW_EXIT_USAGE.
BwExit bw_cli_misuse(BwCli *cli, const char *format, ...) BW_PRINTF(2, 3);
// The same for a word that is none of `choices`, with the nearest one.
BwExit bw_cli_unknown(BwCli *cli, const char *what, const char *word, const BwTexts *choices);

BwExit bw_cli_job_limit(BwCli *cli, size_t *jobs);     // 0 without --jobs
BwExit bw_cli_memory_limit(BwCli *cli, size_t *bytes); // 0 without --memory

BwExit bw_cli_new_corpus(BwCli *cli);     // from the options; nothing is read yet
BwExit bw_cli_open_corpus(BwCli *cli);    // the same, with the store if one is given
void bw_cli_default_to_stdin(BwCli *cli); // if nothing else is given to read
void bw_cli_show_progress(BwCli *cli);    // of its corpus, from now on, if stderr is a terminal
void bw_cli_clear_progress(BwCli *cli);
// The format of -t, or else of -o's extension, or NULL. `also` are other names that -t may have.
BwExit bw_cli_output_format(BwCli *cli, const BwTexts *also, const BwFormat **format);
// Warns if the extension of -o was all that could name a format, and `written` is not its own.
void bw_cli_check_extension(BwCli *cli, const char *written);
// Replaces each folder among the inputs by its files, without those that the command writes.
bool bw_cli_list_inputs(BwCli *cli);
BwExit bw_cli_open_output(BwCli *cli, BwOutput *output); // and the report, if one is asked for
// Writes the report. Closes it and the output, if any, keeping them only if all went well. Prints
// the summary, and gives the status.
BwExit bw_cli_finish(BwCli *cli, BwOutput *output, bool ok);

// From -t, the extension of -o and --safe-csv, for the answer to a query of this form.
BwExit bw_cli_answer_format(BwCli *cli, BwQueryForm form, BwAnswerFormat *to);
// Sets the timeout and the memory limit of `source` from the options.
BwExit bw_cli_query_limits(BwCli *cli, BwQuerySource *source);
// Sets the text and the name of `source`. A parameter that the query needs must be among -p.
BwExit bw_cli_built_in(BwCli *cli, const char *name, BwQuerySource *source);
BwExit bw_cli_list_built_ins(BwCli *cli);
// From --endpoint, --graph, --timeout and the environment.
BwExit bw_cli_endpoint(BwCli *cli, BwEndpoint *endpoint);
BwExit bw_cli_services(BwCli *cli, BwServices *services); // from --allow-service

BwExit bw_run_convert(BwCli *cli);
BwExit bw_run_query(BwCli *cli);
BwExit bw_run_search(BwCli *cli);
BwExit bw_run_explain(BwCli *cli);
BwExit bw_run_check(BwCli *cli);
BwExit bw_run_load(BwCli *cli);
BwExit bw_run_unload(BwCli *cli);
BwExit bw_run_info(BwCli *cli);
BwExit bw_run_publish(BwCli *cli);
BwExit bw_run_serve(BwCli *cli);
BwExit bw_run_fetch(BwCli *cli);
BwExit bw_run_push(BwCli *cli);
BwExit bw_run_formats(BwCli *cli);

#endif
