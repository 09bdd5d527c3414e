#include "unit.h"

#include "rdf/read/reader.h"
#include "rdf/write/writer.h"

#include <libxml/parserInternals.h>

typedef void Reader(BwRdfReader *reader, BwInput *input);

static const char *convert(BwArena *arena, Reader *read, const char *text, BwSyntax syntax,
                           BwDiag *diag) {
    BwWorld *world = bw_world_new();
    BwOutput output = {0};
    BwRdfWriter *writer = bw_rdf_writer_new(world, syntax, &output, diag);
    BwRdfReader reader = {.world = world,
                          .base = "http://example.org/",
                          .sink = bw_rdf_writer_sink(writer),
                          .diag = diag};
    BwInput input;
    bw_input_init(&input, bw_source_of_bytes(bw_str(text)), "in");
    read(&reader, &input);
    bw_input_close(&input);
    assert_true(bw_rdf_writer_finish(writer));
    bw_world_free(world);
    return bw_buffer_finish(&output.buffer, arena);
}

static void note_line(void *context, const BwMessage *message) {
    *(uint32_t *)context = message->place.line;
}

static void a_broken_statement_costs_only_itself(void **state) {
    static const struct {
        Reader *read;
        const char *text;
    } cases[] = {
        {bw_read_nquads, "<x:a> <x:p> \"1\" .\n<x:b> <x:p> \"open .\n<x:c> <x:p> \"3\" .\n"},
        {bw_read_nquads, "<x:a> <x:p> \"1\" .\r\n<x:b> <x:p> .\r\n<x:c> <x:p> \"3\" ."},
        {bw_read_nquads, "<x:a> <x:p> \"1\" . # it's\nnonsense\n# \"\n<x:c> <x:p> \"3\" .\n"},
        {bw_read_turtle, "@prefix x: <x:> . x:a x:p '1' .\nx:b x:p ; ] .\nx:c x:p '3' .\n"},
        {bw_read_turtle, "PREFIX x: <x:> x:a x:p '1' .\nx:b no:p 2 .\nx:c x:p '3' .\n"},
    };
    for (size_t i = 0; i < BW_COUNT(cases); i++) {
        uint32_t line = 0;
        BwDiag diag = {.report = note_line, .context = &line};
        assert_text(convert(*state, cases[i].read, cases[i].text, BW_NTRIPLES, &diag),
                    "<x:a> <x:p> \"1\" .\n<x:c> <x:p> \"3\" .\n");
        assert_int_equal(diag.count[BW_SKIPPED], 1);
        assert_int_equal(line, 2);
    }
}

static void literals_survive_each_syntax(void **state) {
    static const char triples[] =
        "<x:a> <https://schema.org/name> \"é \\\"<&>\\\" \\\\ \\n\"@en .\n"
        "<x:a> <https://schema.org/value> \"007\"^^<" BW_XSD "integer> .\n"
        "<x:a> <https://schema.org/value> \"many\"^^<" BW_XSD "integer> .\n"
        "<x:b> <https://schema.org/url> <https://schema.org/a.> .\n";
    static const struct {
        BwSyntax syntax;
        Reader *read;
    } cases[] = {
        {BW_TURTLE, bw_read_turtle}, {BW_NQUADS, bw_read_nquads}, {BW_RDFXML, bw_read_rdfxml}};
    for (size_t i = 0; i < BW_COUNT(cases); i++) {
        BwDiag diag = {0};
        const char *text = convert(*state, bw_read_nquads, triples, cases[i].syntax, &diag);
        assert_text(convert(*state, cases[i].read, text, BW_NTRIPLES, &diag), triples);
    }
}

static void a_blank_node_cycle_survives_turtle(void **state) {
    BwDiag diag = {0};
    const char *turtle =
        convert(*state, bw_read_nquads, "_:a <x:p> _:b .\n_:b <x:p> _:a .\n", BW_TURTLE, &diag);
    BwStr rest = bw_str(convert(*state, bw_read_turtle, turtle, BW_NTRIPLES, &diag));
    BwStr words[8];
    for (size_t i = 0; i < BW_COUNT(words); i++)
        assert_true(bw_str_split(&rest, " \n", &words[i]));
    assert_int_equal(rest.size, 0);
    assert_true(bw_str_equal(words[0], words[6]));
    assert_true(bw_str_equal(words[2], words[4]));
    assert_false(bw_str_equal(words[0], words[2]));
}

static bool can_load(const char *path) {
    xmlParserCtxtPtr context = xmlNewParserCtxt();
    xmlParserInputPtr input = xmlLoadExternalEntity(path, NULL, context);
    const bool is_loaded = input != NULL;
    if (input)
        xmlFreeInputStream(input);
    xmlFreeParserCtxt(context);
    return is_loaded;
}

static void external_entities_can_be_forbidden(void **state) {
    (void)state;
    assert_true(can_load("README.md"));
    bw_forbid_external_entities();
    assert_false(can_load("README.md"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ARENA_TEST(a_broken_statement_costs_only_itself),
        ARENA_TEST(literals_survive_each_syntax),
        ARENA_TEST(a_blank_node_cycle_survives_turtle),
        cmocka_unit_test(external_entities_can_be_forbidden),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
