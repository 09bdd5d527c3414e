// Uses all of release 0.1.0's header. It fails if a call does not do what that header says, and
// prints each constant and each member's place, which must be the same with any later header.
#include <bibweave.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) check(condition, #condition, __LINE__)
#define HAS_TYPE(value, type) _Static_assert(_Generic(value, type : 1, default : 0), #value)
#define SHOW_CONSTANT(name) printf("%s is %d\n", #name, name)
#define SHOW_SIZE(type) printf("%s has %zu bytes\n", #type, sizeof(type))
#define SHOW_MEMBER(structure, member, type)                                                       \
    HAS_TYPE(((structure *)NULL)->member, type);                                                   \
    printf("%s.%s is at %zu\n", #structure, #member, offsetof(structure, member))

// A later header that gives one of these another type conflicts with it.
typedef void bibweave_report_fn(void *, const bibweave_message *);
typedef int bibweave_write_fn(void *, const char *, size_t);
typedef int bibweave_row_fn(void *, const bibweave_term *const *, size_t);
const char *bibweave_version(void);
bibweave_corpus *bibweave_open(const char *const *, bibweave_report_fn *, void *);
void bibweave_close(bibweave_corpus *);
bibweave_status bibweave_add_path(bibweave_corpus *, const char *, const char *);
bibweave_status bibweave_add_bytes(bibweave_corpus *, const void *, size_t, const char *,
                                   const char *);
bibweave_status bibweave_write(bibweave_corpus *, const char *, bibweave_write_fn *, void *);
bibweave_status bibweave_write_file(bibweave_corpus *, const char *, const char *);
const char *bibweave_built_in(const char *);
bibweave_query *bibweave_query_new(const char *);
void bibweave_query_free(bibweave_query *);
bibweave_status bibweave_query_bind(bibweave_query *, const char *, bibweave_kind, const char *,
                                    const char *);
bibweave_status bibweave_query_limit(bibweave_query *, double, size_t);
bibweave_status bibweave_query_rows(bibweave_corpus *, const bibweave_query *, bibweave_row_fn *,
                                    void *);
bibweave_status bibweave_query_write(bibweave_corpus *, const bibweave_query *, const char *,
                                     bibweave_write_fn *, void *);
struct librdf_model_s *bibweave_model(bibweave_corpus *);
struct librdf_world_s *bibweave_world(bibweave_corpus *);

typedef struct {
    char bytes[1 << 16];
    size_t size;
} Text;

static const char BIB[] = "@article{quill, author = {Quill, Nora}, title = {Twill}, year = 2021,"
                          " doi = {10.5555/weave.1}}\n"
                          "  @book{cut, title = {Satin";

static void check(int holds, const char *condition, int line) {
    if (holds)
        return;
    fprintf(stderr, "line %d: %s\n", line, condition);
    exit(EXIT_FAILURE);
}

static int same(const char *first, const char *second) {
    return first && !strcmp(first, second);
}

static void show_header(void) {
    SHOW_CONSTANT(BIBWEAVE_OK);
    SHOW_CONSTANT(BIBWEAVE_FAILED);
    SHOW_CONSTANT(BIBWEAVE_MISUSE);
    SHOW_CONSTANT(BIBWEAVE_PARTIAL);
    SHOW_CONSTANT(BIBWEAVE_NOTE);
    SHOW_CONSTANT(BIBWEAVE_WARNING);
    SHOW_CONSTANT(BIBWEAVE_SKIPPED);
    SHOW_CONSTANT(BIBWEAVE_ERROR);
    SHOW_CONSTANT(BIBWEAVE_UNBOUND);
    SHOW_CONSTANT(BIBWEAVE_IRI);
    SHOW_CONSTANT(BIBWEAVE_BLANK);
    SHOW_CONSTANT(BIBWEAVE_LITERAL);
    SHOW_SIZE(bibweave_status);
    SHOW_SIZE(bibweave_severity);
    SHOW_SIZE(bibweave_kind);
    SHOW_MEMBER(bibweave_message, severity, bibweave_severity);
    SHOW_MEMBER(bibweave_message, code, const char *);
    SHOW_MEMBER(bibweave_message, text, const char *);
    SHOW_MEMBER(bibweave_message, file, const char *);
    SHOW_MEMBER(bibweave_message, line, unsigned long);
    SHOW_MEMBER(bibweave_message, column, unsigned long);
    SHOW_MEMBER(bibweave_message, formatted, const char *);
    SHOW_MEMBER(bibweave_term, variable, const char *);
    SHOW_MEMBER(bibweave_term, kind, bibweave_kind);
    SHOW_MEMBER(bibweave_term, text, const char *);
    SHOW_MEMBER(bibweave_term, size, size_t);
    SHOW_MEMBER(bibweave_term, language, const char *);
    SHOW_MEMBER(bibweave_term, datatype, const char *);
}

// Counts the messages that are about a skipped record or an error.
static void report(void *context, const bibweave_message *message) {
    CHECK(strstr(message->formatted, message->code) && strstr(message->formatted, message->text));
    if (message->severity == BIBWEAVE_SKIPPED)
        CHECK(same(message->file, "refs.bib") && message->line == 2 && message->column > 2);
    else if (message->severity == BIBWEAVE_ERROR && same(message->file, "absent.bib"))
        CHECK(same(message->code, "unreadable"));
    else
        return;
    ++*(int *)context;
}

static int append(void *context, const char *bytes, size_t size) {
    Text *text = context;
    CHECK(text->size + size < sizeof text->bytes);
    memcpy(text->bytes + text->size, bytes, size);
    text->size += size;
    return 0;
}

static int check_row(void *context, const bibweave_term *const *terms, size_t count) {
    CHECK(count == 5 && same(terms[0]->variable, "work") && terms[0]->kind == BIBWEAVE_IRI);
    CHECK(same(terms[0]->text, "https://doi.org/10.5555/weave.1"));
    CHECK(terms[1]->kind == BIBWEAVE_LITERAL && same(terms[1]->text, "2021"));
    CHECK(terms[1]->size == 4 && !terms[1]->language);
    CHECK(same(terms[1]->datatype, "http://www.w3.org/2001/XMLSchema#gYear"));
    CHECK(same(terms[2]->language, "fr") && !terms[2]->datatype);
    CHECK(terms[3]->kind == BIBWEAVE_BLANK);
    CHECK(terms[4]->kind == BIBWEAVE_UNBOUND && same(terms[4]->text, ""));
    ++*(int *)context;
    return 0;
}

static void query_rows(bibweave_corpus *corpus) {
    bibweave_query *query =
        bibweave_query_new("SELECT ?work ?year ('sergé'@fr AS ?word) (BNODE() AS ?blank) ?unbound"
                           " { ?work schema:name ?title ; dblp:yearOfPublication ?year }");
    int rows = 0;
    CHECK(bibweave_query_bind(query, "title", BIBWEAVE_LITERAL, "Twill", NULL) == BIBWEAVE_OK);
    CHECK(bibweave_query_limit(query, 60, 0) == BIBWEAVE_OK);
    CHECK(bibweave_query_rows(corpus, query, check_row, &rows) == BIBWEAVE_OK && rows == 1);
    bibweave_query_free(query);
}

static void write_results(bibweave_corpus *corpus) {
    const char *formats[] = {"table", "tsv", "csv", "safe-csv", "json", "xml"};
    bibweave_query *query = bibweave_query_new(bibweave_built_in("papers-per-year"));
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++) {
        Text text = {0};
        CHECK(bibweave_query_write(corpus, query, formats[i], append, &text) == BIBWEAVE_OK);
        CHECK(strstr(text.bytes, "papers") && strstr(text.bytes, "2021"));
    }
    bibweave_query_free(query);
}

static void read_written_file(void) {
    const char *options[] = {"base",      "https://example.org/",
                             "vocab",     "schema",
                             "no-merge",  "true",
                             "translate", "true",
                             "encoding",  "UTF-8",
                             "rules",     "/dev/null",
                             NULL};
    bibweave_corpus *corpus = bibweave_open(options, NULL, NULL);
    Text text = {0};
    CHECK(corpus && bibweave_add_path(corpus, "works.ris", "ris") == BIBWEAVE_OK);
    CHECK(bibweave_write(corpus, "ntriples", append, &text) == BIBWEAVE_OK);
    CHECK(strstr(text.bytes, "<https://schema.org/name> \"Twill\"") != NULL);
    CHECK(strstr(text.bytes, "<https://example.org/person/") && !strstr(text.bytes, "#title>"));
    bibweave_close(corpus);
}

int main(void) {
    show_header();
    CHECK(strchr(bibweave_version(), '.') != NULL);

    int messages = 0;
    bibweave_corpus *corpus = bibweave_open(NULL, report, &messages);
    CHECK(corpus != NULL);
    CHECK(bibweave_add_bytes(corpus, BIB, strlen(BIB), "refs.bib", NULL) == BIBWEAVE_PARTIAL);
    CHECK(messages == 1);
    CHECK(bibweave_add_path(corpus, "absent.bib", NULL) == BIBWEAVE_FAILED && messages == 2);
    query_rows(corpus);
    write_results(corpus);
    CHECK(bibweave_write_file(corpus, NULL, "works.ris") == BIBWEAVE_OK);
    CHECK(bibweave_model(corpus) && bibweave_world(corpus));
    CHECK(bibweave_add_path(corpus, "works.ris", NULL) == BIBWEAVE_MISUSE);
    bibweave_close(corpus);

    read_written_file();
    return EXIT_SUCCESS;
}
