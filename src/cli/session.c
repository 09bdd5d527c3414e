// From options to a corpus and an output, and from the outcome to an exit status.
#include "cli/cli.h"

#include "base/files.h"
#include "base/listing.h"
#include "ops/report.h"
#include "record/ids.h"
#include "store/parts/facts.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

static BwExit find_format(BwCli *cli, const char *name, bool to_write, const BwTexts *also,
                          const BwFormat **format) {
    *format = bw_format_called(name);
    if (*format && (to_write ? bw_format_writes(*format) : bw_format_reads(*format)))
        return BW_EXIT_DONE;
    if (*format)
        return bw_cli_misuse(cli, "the format %s is only %s", name, to_write ? "read" : "written");
    BwTexts names = {0};
    for (const BwFormat *const *row = BW_FORMATS; *row; row++) {
        if (to_write ? bw_format_writes(*row) : bw_format_reads(*row))
            BW_APPEND(&cli->arena, names,
                      also ? bw_either((*row)->alias, (*row)->name) : (*row)->name);
    }
    for (size_t i = 0; also && i < also->count; i++)
        BW_APPEND(&cli->arena, names, also->at[i]);
    *format = bw_format_of_path(bw_arena_format(&cli->arena, ".%s", name));
    return *format && !bw_is_listed(name, "json xml") &&
                   (to_write ? bw_format_writes(*format) : bw_format_reads(*format))
               ? BW_EXIT_DONE
               : bw_cli_unknown(cli, "format", name, &names);
}

// --raw makes no works, and --stream keeps none.
static BwExit check_needs_of_works(BwCli *cli) {
    static const BwOptionId NEED_WORKS[] = {BW_OPT_PROVENANCE,      BW_OPT_REPORT, BW_OPT_OMIT,
                                            BW_OPT_ONLY_BY,         BW_OPT_LOOKUP, BW_OPT_CITED,
                                            BW_OPT_PREFER_PUBLISHED};
    for (size_t i = 0; i < BW_COUNT(NEED_WORKS); i++) {
        const BwOptionId id = NEED_WORKS[i];
        if (!bw_option(cli, id))
            continue;
        if (bw_option(cli, BW_OPT_RAW))
            return bw_cli_misuse(cli, "--raw makes no works, so it does not go with --%s",
                                 BW_OPTIONS[id].name);
        if (bw_option(cli, BW_OPT_STREAM) && id != BW_OPT_PROVENANCE && id != BW_OPT_OMIT)
            return bw_cli_misuse(
                cli, "--stream keeps and merges no records, so it does not go with --%s",
                BW_OPTIONS[id].name);
    }
    return BW_EXIT_DONE;
}

BwExit bw_cli_new_corpus(BwCli *cli) {
    BwCorpusOptions options = {.encoding = bw_option(cli, BW_OPT_ENCODING),
                               .provenance = bw_option(cli, BW_OPT_PROVENANCE),
                               .no_merge = bw_option(cli, BW_OPT_NO_MERGE),
                               .raw = bw_option(cli, BW_OPT_RAW),
                               .translate = bw_option(cli, BW_OPT_TRANSLATE),
                               .prefers_published = bw_option(cli, BW_OPT_PREFER_PUBLISHED),
                               .cited = cli->values[BW_OPT_CITED],
                               .omission = {.omitted = cli->values[BW_OPT_OMIT],
                                            .hides_private = bw_takes(cli->command, BW_OPT_KEEP),
                                            .kept = cli->values[BW_OPT_KEEP]},
                               .only_by = cli->values[BW_OPT_ONLY_BY]};
    options.has_provenance = options.provenance || bw_option(cli, BW_OPT_NO_PROVENANCE);
    if (options.provenance && bw_option(cli, BW_OPT_NO_PROVENANCE))
        return bw_cli_misuse(cli, "give --provenance or --no-provenance, not both");
    if (options.no_merge && options.prefers_published)
        return bw_cli_misuse(
            cli, "--no-merge compares no records, so it does not go with --prefer-published");
    if (check_needs_of_works(cli))
        return BW_EXIT_USAGE;
    if (bw_option(cli, BW_OPT_FROM) &&
        find_format(cli, bw_option(cli, BW_OPT_FROM), false, NULL, &options.from))
        return BW_EXIT_USAGE;
    const char *vocabulary = bw_option(cli, BW_OPT_VOCAB);
    if (vocabulary && !bw_options_set_vocabulary(&options, vocabulary))
        return bw_cli_unknown(
            cli, "vocabulary", vocabulary,
            &(BwTexts){(const char **)BW_VOCABULARY_NAMES, BW_COUNT(BW_VOCABULARY_NAMES), 0});
    const char *base = bw_option(cli, BW_OPT_BASE);
    if (base && !bw_options_set_base(&options, &cli->arena, base))
        return bw_cli_misuse(cli, "--base needs an absolute URL without spaces, # or ?, such "
                                  "as https://example.org/lab/");
    bw_corpus_init(&cli->corpus, &options, bw_world_new(), &cli->diag);
    BW_EACH (path, cli->values[BW_OPT_RULES]) {
        if (!bw_settings_read_rules(&cli->corpus.settings, *path))
            return BW_EXIT_FAILED;
    }
    return BW_EXIT_DONE;
}

BwExit bw_cli_open_corpus(BwCli *cli) {
    const char *folder = bw_option(cli, BW_OPT_STORE);
    if (folder && (bw_option(cli, BW_OPT_RAW) || bw_option(cli, BW_OPT_STREAM)))
        return bw_cli_misuse(
            cli, "a store holds merged records, so --store goes with neither --raw nor --stream");
    const BwExit status = bw_cli_new_corpus(cli);
    if (status)
        return status;
    cli->disk = folder ? bw_disk_open(folder, BW_TO_READ, &cli->diag) : NULL;
    if (folder && !(cli->disk && bw_corpus_use_store(&cli->corpus, cli->disk, folder)))
        return BW_EXIT_FAILED;
    if (folder)
        bw_store_report_move(cli->corpus.store, &cli->diag);
    cli->corpus.weaves_again = bw_option(cli, BW_OPT_STRICT) || bw_option(cli, BW_OPT_REPORT);
    const BwTexts *lookups = &cli->values[BW_OPT_LOOKUP];
    return !lookups->count || bw_corpus_use_lookups(&cli->corpus, lookups, folder) ? BW_EXIT_DONE
                                                                                   : BW_EXIT_FAILED;
}

void bw_cli_default_to_stdin(BwCli *cli) {
    if (!cli->inputs.count && !bw_option(cli, BW_OPT_NAMED) && !bw_option(cli, BW_OPT_STORE))
        BW_APPEND(&cli->arena, cli->inputs, "-");
}

BwExit bw_cli_output_format(BwCli *cli, const BwTexts *also, const BwFormat **format) {
    const char *name = bw_option(cli, BW_OPT_TO);
    *format = name ? NULL : bw_format_of_path(bw_option(cli, BW_OPT_OUTPUT));
    if (name && !(also && bw_texts_contain(also, name)) &&
        find_format(cli, name, true, also, format))
        return BW_EXIT_USAGE;
    if (*format && !bw_format_writes(*format))
        *format = NULL;
    if (*format && (*format)->write && bw_option(cli, BW_OPT_RAW))
        return bw_cli_misuse(cli, "--raw makes no records, so it cannot write %s", (*format)->name);
    return BW_EXIT_DONE;
}

void bw_cli_check_extension(BwCli *cli, const char *written) {
    const char *path = bw_option(cli, BW_OPT_OUTPUT);
    if (!path || bw_option(cli, BW_OPT_TO))
        return;
    const char *slash = strrchr(path, '/');
    char *name = bw_arena_lower(&cli->arena, bw_str(slash ? slash + 1 : path));
    if (bw_ends(name, ".gz"))
        *strrchr(name, '.') = '\0';
    const char *dot = strrchr(name, '.');
    if (dot && dot > name && dot[1] && !bw_same(dot + 1, written))
        bw_report(&cli->diag, BW_WARNING, bw_in_file(path), "unknown-extension",
                  "'%.40s' names no format for this output, so it is written as %s; -t chooses one",
                  dot, written);
}

bool bw_cli_list_inputs(BwCli *cli) {
    static const BwOptionId APART[] = {BW_OPT_OUTPUT, BW_OPT_REPORT, BW_OPT_STORE,
                                       BW_OPT_TEMPLATES};
    BwInputFilter filter = {.any_encoding = bw_option(cli, BW_OPT_ENCODING)};
    BW_APPEND(&cli->arena, filter.apart, "/dev/stdout");
    for (size_t i = 0; i < BW_COUNT(APART); i++) {
        if (bw_option(cli, APART[i]))
            BW_APPEND(&cli->arena, filter.apart, bw_option(cli, APART[i]));
    }
    BW_EACH (lookup, cli->values[BW_OPT_LOOKUP])
        BW_APPEND(&cli->arena, filter.apart, *lookup);
    BW_EACH (document, cli->values[BW_OPT_CITED])
        BW_APPEND(&cli->arena, filter.apart, *document);
    BwTexts files = {0};
    bool ok = true;
    BW_EACH (input, cli->inputs)
        ok = bw_list_inputs(&cli->arena, *input, &filter, &files, &cli->diag) && ok;
    cli->inputs = files;
    return ok;
}

static const char *volatile unfinished_file;
static const char *volatile unfinished_report;

static void remove_unfinished_files(void) {
    if (unfinished_file)
        unlink(unfinished_file);
    if (unfinished_report)
        unlink(unfinished_report);
}

static void end_on_signal(int number) {
    remove_unfinished_files();
    signal(number, SIG_DFL);
    raise(number);
}

// Other threads may still run, so nothing is freed or flushed.
static _Noreturn void end_now(BwExit status) {
    remove_unfinished_files();
    _exit((int)status);
}

void bw_out_of_memory(void) {
    fputs("bibweave: error: out of memory; `convert --stream` and a --store need less [memory]\n",
          stderr);
    end_now(BW_EXIT_FAILED);
}

static struct {
    BwCli *cli;
    int (*write)(void *context, BwStr bytes);
} watched;

// Once a write has failed, no further work can show, and the input may never end. Nor may anything
// show that was made of a damaged store.
static int write_or_end(void *context, BwStr bytes) {
    BwCli *cli = watched.cli;
    if (!bw_corpus_is_sound(&cli->corpus))
        end_now(BW_EXIT_FAILED);
    const int error = watched.write(context, bytes);
    // A reader that has seen enough of the output may still want the report.
    if (!error || (error == EPIPE && bw_option(cli, BW_OPT_REPORT)))
        return error;
    const char *path = bw_either(bw_option(cli, BW_OPT_OUTPUT), "-");
    if (error != EPIPE)
        bw_report(&cli->diag, BW_ERROR, bw_in_file(bw_same(path, "-") ? "<stdout>" : path), "write",
                  "cannot write it: %s", strerror(error));
    const size_t *count = cli->diag.count;
    const bool is_strict = bw_option(cli, BW_OPT_STRICT);
    if (count[BW_ERROR] || (is_strict && count[BW_WARNING] + count[BW_SKIPPED]))
        end_now(BW_EXIT_FAILED);
    end_now(count[BW_SKIPPED] ? BW_EXIT_SKIPPED : BW_EXIT_DONE);
}

static bool is_an_input(BwCli *cli, const char *path) {
    BwTexts stored = {0};
    BW_EACH (folder, cli->values[BW_OPT_STORE])
        bw_list_files(&cli->arena, *folder, &stored, &(BwDiag){0});
    BW_EACH (lookup, cli->values[BW_OPT_LOOKUP])
        bw_list_files(&cli->arena, *lookup, &stored, &(BwDiag){0});
    const BwTexts *const lists[] = {&cli->inputs,
                                    &stored,
                                    &cli->values[BW_OPT_NAMED],
                                    &cli->values[BW_OPT_QUERY],
                                    &cli->values[BW_OPT_RULES],
                                    &cli->values[BW_OPT_CITED]};
    for (size_t i = 0; i < BW_COUNT(lists); i++) {
        BW_EACH (file, *lists[i]) {
            if (bw_same_file(path, *file))
                return true;
        }
    }
    return false;
}

static bool is_the_output(BwCli *cli, const char *path) {
    const char *output = bw_either(bw_option(cli, BW_OPT_OUTPUT), "-");
    if (bw_same(output, "-"))
        return bw_same(path, "-") ||
               (!bw_same(path, "/dev/null") && bw_same_file(path, "/dev/stdout"));
    return bw_same(bw_absolute_path(&cli->arena, path), bw_absolute_path(&cli->arena, output)) ||
           bw_same_file(path, output);
}

static BwExit open_report(BwCli *cli, const char *path) {
    if (is_an_input(cli, path))
        return bw_cli_misuse(cli, "--report %.200s would write over an input", path);
    if (is_the_output(cli, path))
        return bw_cli_misuse(cli, "--report %.200s would write over the output", path);
    if (!bw_output_open(&cli->report, path, &cli->diag))
        return BW_EXIT_FAILED;
    unfinished_report = bw_output_temporary(&cli->report);
    return BW_EXIT_DONE;
}

static bool close_report(BwCli *cli, bool keep) {
    unfinished_report = NULL;
    const bool ok = cli->report.write ? bw_output_close(&cli->report, keep, &cli->diag) : keep;
    cli->report = (BwOutput){0};
    return ok;
}

// Nothing tells our earlier output there from a source of the user's.
static bool is_in_an_input_folder(BwCli *cli, const char *path) {
    const char *absolute = bw_absolute_path(&cli->arena, path);
    BW_EACH (input, cli->inputs) {
        const char *folder = bw_absolute_path(&cli->arena, *input);
        if (folder && bw_starts(absolute, folder) &&
            (absolute[strlen(folder)] == '/' || bw_ends(folder, "/")))
            return true;
    }
    return false;
}

BwExit bw_cli_open_output(BwCli *cli, BwOutput *output) {
    const char *path = bw_option(cli, BW_OPT_OUTPUT);
    const bool may_be_source = path && is_in_an_input_folder(cli, path);
    // Folders are listed now, so that the output's own temporary file is never among the inputs.
    if (!bw_cli_list_inputs(cli))
        return BW_EXIT_FAILED;
    if (path && is_an_input(cli, path))
        return bw_cli_misuse(cli, "-o %.200s would write over an input", path);
    const char *report = bw_option(cli, BW_OPT_REPORT);
    const BwExit status = report ? open_report(cli, report) : BW_EXIT_DONE;
    if (status)
        return status;
    if (!bw_output_open(output, path, &cli->diag)) {
        close_report(cli, false);
        return BW_EXIT_FAILED;
    }
    if (may_be_source)
        bw_output_keep_replaced(output);
    unfinished_file = bw_output_temporary(output);
    watched.cli = cli;
    watched.write = output->write;
    output->write = write_or_end;
    const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXCPU, SIGABRT};
    for (size_t i = 0; (unfinished_file || unfinished_report) && i < BW_COUNT(signals); i++)
        signal(signals[i], end_on_signal);
    return BW_EXIT_DONE;
}

static void print_summary(const BwCli *cli) {
    const BwCorpusView *corpus = &cli->corpus;
    size_t works = corpus->woven.has_works ? 0 : corpus->set.works_read;
    BW_EACH (work, corpus->woven.weave.works)
        works += work->kind == BW_WORK;
    size_t records = corpus->set.works_read;
    if (corpus->took_parts) {
        records = bw_store_counts(corpus->store).records;
        works = bw_store_counts(corpus->store).works;
    }
    if (!records && !cli->diag.count[BW_SKIPPED])
        return;
    const size_t unchosen = corpus->woven.unchosen;
    const BwCited *cited = &corpus->woven.cited;
    fprintf(stderr, "bibweave: %zu record%s read, %zu merged, %zu skipped; %zu work%s", records,
            bw_plural(records), records - works - unchosen - cited->dropped,
            cli->diag.count[BW_SKIPPED] - cited->missing, works, bw_plural(works));
    if (unchosen)
        fprintf(stderr, ", without %zu by others", unchosen);
    if (cited->dropped)
        fprintf(stderr, ", without %zu uncited", cited->dropped);
    if (cited->missing)
        fprintf(stderr, "; %zu cited key%s missing", cited->missing,
                cited->missing == 1 ? " is" : "s are");
    fputc('\n', stderr);
}

BwExit bw_cli_finish(BwCli *cli, BwOutput *output, bool ok) {
    const size_t *count = cli->diag.count;
    if (ok && bw_option(cli, BW_OPT_STRICT) && count[BW_WARNING] + count[BW_SKIPPED])
        ok = BW_FAIL(&cli->diag, bw_in_file(NULL), "strict",
                     "--strict makes the warnings above a failure");
    ok = bw_corpus_is_sound(&cli->corpus) && ok && !count[BW_ERROR];
    if (ok && cli->report.write) {
        bw_write_report(&cli->corpus.woven, &cli->report);
        bw_output_flush(&cli->report);
    }
    if (output && ok)
        bw_output_flush(output);
    if (cli->report.error && cli->report.error != EPIPE)
        ok = close_report(cli, ok);
    unfinished_file = NULL;
    if (output)
        ok = bw_output_close(output, ok, &cli->diag);
    ok = close_report(cli, ok);
    if (ok && !bw_option(cli, BW_OPT_QUIET))
        print_summary(cli);
    return !ok ? BW_EXIT_FAILED : count[BW_SKIPPED] ? BW_EXIT_SKIPPED : BW_EXIT_DONE;
}
