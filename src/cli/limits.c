// The limits that --timeout, --memory and --jobs set.
#include "cli/cli.h"

#include "base/threads.h"

// Takes digits with an optional fraction off `text`. Gives 0 if there are none.
static double take_number(const char **text) {
    const size_t size = strspn(*text, "0123456789.");
    char *end = NULL;
    const double number = strtod(*text, &end);
    if (end != *text + size)
        return 0;
    *text = end;
    return number;
}

static size_t bytes_of(const char *text) {
    static const char UNITS[] = "KMGT";
    double bytes = take_number(&text);
    for (const char *unit = UNITS; bw_is_one_of(bw_upper(*text), unit); unit++)
        bytes *= 1024;
    text += bw_is_one_of(bw_upper(*text), UNITS);
    const bool ends = !*text || bw_str_is_nocase(bw_str(text), "B") || bw_same(text, "iB");
    return ends && bytes < (double)SIZE_MAX ? (size_t)bytes : 0;
}

BwExit bw_cli_job_limit(BwCli *cli, size_t *jobs) {
    const char *text = bw_option(cli, BW_OPT_JOBS);
    *jobs = bw_jobs_of(text);
    if (text && !*jobs)
        return bw_cli_misuse(cli, "--jobs takes a whole number above 0, such as 4, not '%.60s'",
                             text);
    return BW_EXIT_DONE;
}

BwExit bw_cli_memory_limit(BwCli *cli, size_t *bytes) {
    const char *memory = bw_option(cli, BW_OPT_MEMORY);
    *bytes = memory ? bytes_of(memory) : 0;
    if (memory && !*bytes)
        return bw_cli_misuse(cli, "--memory takes a size above 0, such as 512M or 2G, not '%.60s'",
                             memory);
    return BW_EXIT_DONE;
}

BwExit bw_cli_query_limits(BwCli *cli, BwQuerySource *source) {
    const char *timeout = bw_option(cli, BW_OPT_TIMEOUT);
    const char *rest = timeout;
    if (timeout) {
        source->timeout = take_number(&rest);
        if (source->timeout <= 0 || (*rest && !bw_same(rest, "s")))
            return bw_cli_misuse(
                cli, "--timeout takes seconds above 0, such as 30 or 0.5, not '%.60s'", timeout);
    }
    return bw_cli_memory_limit(cli, &source->memory_limit);
}
