// The text of a query, and errors that point into it.
#ifndef BW_SPARQL_PARSE_SOURCE_H
#define BW_SPARQL_PARSE_SOURCE_H

#include "base/diag.h"

typedef struct {
    BwStr text; // a NUL follows it
    const char *name;
    BwDiag *diag;
} BwQueryText;

// Reports an error with its line, its column and a caret under the byte at `offset`. Always false.
bool bw_query_error(const BwQueryText *source, size_t offset, const char *code, const char *format,
                    ...) BW_PRINTF(4, 5);
void bw_query_report(const BwQueryText *source, BwSeverity severity, size_t offset,
                     const char *code, const char *text);

#endif
