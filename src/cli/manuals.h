// What is made from the table of commands: help, the man page and the shells' completion.
#ifndef BW_CLI_MANUALS_H
#define BW_CLI_MANUALS_H

#include "cli/cli.h"

#define BW_PURPOSE "merges, converts, queries and publishes bibliographic records"
#define BW_EXIT_STATUSES "0 done, 1 failed, 2 wrong usage, 3 done but some input was skipped"
#define BW_CREDENTIALS                                                                             \
    "If the remote store asks for a password, set BIBWEAVE_USER and BIBWEAVE_PASSWORD."
#define BW_TOKENS                                                                                  \
    "To give a service your token, set CROSSREF_PLUS_TOKEN, NCBI_API_KEY or ORCID_TOKEN."

void bw_put_version(BwCli *cli, BwBuffer *out);
void bw_put_help(BwCli *cli, BwBuffer *out); // of its command, or with none of the program
void bw_put_man_page(BwCli *cli, BwBuffer *out);
void bw_put_bash_completion(BwCli *cli, BwBuffer *out);
void bw_put_zsh_completion(BwCli *cli, BwBuffer *out);

#endif
