// A remote store, from the options and the environment.
#include "cli/cli.h"

#include "rdf/iri.h"

BwExit bw_cli_endpoint(BwCli *cli, BwEndpoint *endpoint) {
    BwQuerySource limits = {0};
    if (bw_cli_query_limits(cli, &limits))
        return BW_EXIT_USAGE;
    const char *user = getenv("BIBWEAVE_USER");
    *endpoint = (BwEndpoint){.url = bw_option(cli, BW_OPT_ENDPOINT),
                             .graph = bw_option(cli, BW_OPT_GRAPH),
                             .user = user && *user ? user : NULL,
                             .password = bw_either(getenv("BIBWEAVE_PASSWORD"), ""),
                             .timeout = limits.timeout};
    const char *fault = endpoint->url ? bw_http_url_fault(endpoint->url) : "is missing";
    if (fault)
        return bw_cli_misuse(cli, "--endpoint %s", fault);
    if (endpoint->graph && !bw_iri_is_absolute(endpoint->graph))
        return bw_cli_misuse(cli,
                             "--graph needs an absolute IRI, such as https://example.org/papers");
    if (*endpoint->password && !endpoint->user)
        return bw_cli_misuse(cli, "BIBWEAVE_PASSWORD is set, but BIBWEAVE_USER is not");
    return BW_EXIT_DONE;
}
