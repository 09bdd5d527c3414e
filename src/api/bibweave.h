// libbibweave weaves bibliographic records into one RDF graph, and queries, searches and writes it.
//
// Ownership. Every argument is borrowed for the call, and copied if it is needed later. What a
// callback is given lasts until it returns. Text is UTF-8.
//
// Errors. The library never prints, and bad input never ends the process: the cause goes to the
// report callback. Only running out of memory aborts.
//
// Threads. Redland keeps state for the whole process, so calls that take or open a corpus, and
// Redland calls on its model, must not overlap, even for different corpora. Any thread may make
// them. While a graph is written, callbacks may run on a thread of the library's own, one at a
// time. A callback must return normally, and cannot use the corpus that called it.
//
// Growth. Later versions with the same soname may add functions, options, formats, and members at
// the end of the structures, which only the library allocates.
#ifndef BIBWEAVE_H
#define BIBWEAVE_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct bibweave_corpus bibweave_corpus;
typedef struct bibweave_query bibweave_query;
struct librdf_model_s; // librdf_model and librdf_world, of <redland.h>
struct librdf_world_s;

// The same numbers as the program's exit status.
typedef enum {
    BIBWEAVE_OK = 0,
    BIBWEAVE_FAILED = 1,
    BIBWEAVE_MISUSE = 2, // a wrong argument, or a call out of order; nothing was done
    BIBWEAVE_PARTIAL = 3 // done, but some input was skipped
} bibweave_status;

typedef enum {
    BIBWEAVE_NOTE = 0,
    BIBWEAVE_WARNING = 1, // the input was used, but wants mending
    BIBWEAVE_SKIPPED = 2, // a part of the input was left out
    BIBWEAVE_ERROR = 3    // the call fails
} bibweave_severity;

typedef struct {
    bibweave_severity severity;
    const char *code; // such as "unreadable"
    const char *text;
    const char *file;      // or NULL
    unsigned long line;    // from 1; 0 if unknown
    unsigned long column;  // the same
    const char *formatted; // all of it, as the program prints it, with a line end
} bibweave_message;

typedef enum {
    BIBWEAVE_UNBOUND = 0,
    BIBWEAVE_IRI = 1,
    BIBWEAVE_BLANK = 2,
    BIBWEAVE_LITERAL = 3
} bibweave_kind;

typedef struct {
    const char *variable; // without the ?
    bibweave_kind kind;
    const char *text; // empty if unbound; a NUL follows it
    size_t size;
    const char *language; // or NULL
    const char *datatype; // NULL for a string, with or without a language
} bibweave_term;

typedef void bibweave_report_fn(void *context, const bibweave_message *message);
// Gives 0 if it took all the bytes. Otherwise it is not called again, and the call fails.
typedef int bibweave_write_fn(void *context, const char *bytes, size_t size);
// Gives 0 for the next row. Otherwise it is not called again, which is no failure.
typedef int bibweave_row_fn(void *context, const bibweave_term *const *terms, size_t count);

const char *bibweave_version(void);

// `options` is NULL, or names and values in turn, and then NULL. They are the program's: "base",
// "vocab", "rules", "encoding" and "store", and with "true" or "false", "no-merge", "provenance"
// and "translate". A store is only read, as it is now. `report` may be NULL. Gives NULL after an
// error.
bibweave_corpus *bibweave_open(const char *const *options, bibweave_report_fn *report,
                               void *context);
void bibweave_close(bibweave_corpus *corpus); // takes NULL

// These add a file or a folder, or uncompressed bytes that messages call `name`, which may be NULL.
// A NULL `format` is told from the content. After a failure the corpus is still of use, and keeps
// the records that were read. Adding after a query, a search, a write or bibweave_model is
// BIBWEAVE_MISUSE.
bibweave_status bibweave_add_path(bibweave_corpus *corpus, const char *path, const char *format);
bibweave_status bibweave_add_bytes(bibweave_corpus *corpus, const void *bytes, size_t size,
                                   const char *name, const char *format);

// `format` is a name that `bibweave formats` lists.
bibweave_status bibweave_write(bibweave_corpus *corpus, const char *format,
                               bibweave_write_fn *write, void *context);
// The file appears whole or not at all. A NULL `format` is told from its extension; .gz compresses.
bibweave_status bibweave_write_file(bibweave_corpus *corpus, const char *format, const char *path);
// Writes the CSV of the program's --report, with a row for each record in the order read. Its
// columns are work, key, file, line, title and reason: why the record was merged, or what it nearly
// matched. A store's records are woven again for it, in memory.
bibweave_status bibweave_write_report(bibweave_corpus *corpus, bibweave_write_fn *write,
                                      void *context);

// The SPARQL of a built-in query, which is never freed, or NULL if there is none of that name.
const char *bibweave_built_in(const char *name);
// A query belongs to no corpus, and may run many times. Faults in its text are reported when it
// runs. Gives NULL for NULL.
bibweave_query *bibweave_query_new(const char *sparql);
void bibweave_query_free(bibweave_query *query); // takes NULL
// Gives a variable an absolute IRI or a literal, in the place of any earlier value. `text` is never
// read as SPARQL. `tag` is NULL, or a literal's language or datatype IRI.
bibweave_status bibweave_query_bind(bibweave_query *query, const char *variable, bibweave_kind kind,
                                    const char *text, const char *tag);
// A run fails past either limit. 0 is the default: no time limit, and half of the machine's memory.
bibweave_status bibweave_query_limit(bibweave_query *query, double seconds, size_t bytes);

// ASK gives one row with the column `boolean`. CONSTRUCT and DESCRIBE give a row for each triple,
// with `subject`, `predicate` and `object`.
bibweave_status bibweave_query_rows(bibweave_corpus *corpus, const bibweave_query *query,
                                    bibweave_row_fn *row, void *context);
// SELECT and ASK take "table", "tsv", "csv", "safe-csv", "json" or "xml"; CONSTRUCT and DESCRIBE an
// RDF format. With a format of records, SELECT writes the works of its first column.
bibweave_status bibweave_query_write(bibweave_corpus *corpus, const bibweave_query *query,
                                     const char *format, bibweave_write_fn *write, void *context);

// These find the works that have all the words, as `bibweave search` does, and give the best
// `limit` of them, or with 0 all. A row has `work`, `score`, `year` and `title`, and the best comes
// first. Finding nothing is no failure: a note says why. `format` is one that SELECT takes.
bibweave_status bibweave_search_rows(bibweave_corpus *corpus, const char *words, size_t limit,
                                     bibweave_row_fn *row, void *context);
bibweave_status bibweave_search_write(bibweave_corpus *corpus, const char *words, size_t limit,
                                      const char *format, bibweave_write_fn *write, void *context);

// The graph as a read-only model, or NULL after an error, and the world in which to make nodes for
// it. The corpus owns both: free what you made with them before you close it. Redland's messages go
// to the report callback, so give this world no logger.
struct librdf_model_s *bibweave_model(bibweave_corpus *corpus);
struct librdf_world_s *bibweave_world(bibweave_corpus *corpus);

#ifdef __cplusplus
}
#endif

#endif
