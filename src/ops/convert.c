#include "ops/convert.h"

typedef struct {
    BwCorpus *corpus;
    BwMapper mapper;
    BwRecordWriter *records; // NULL when a graph is written
    BwBuffer packed;
} Stream;

static void stream_record(void *context, BwRecord *record) {
    Stream *stream = context;
    BwDiag *diag = stream->corpus->diag;
    if (record->field[BW_CROSSREF] && !record->field[BW_INHERITED])
        bw_report(
            diag, BW_WARNING, record->place, "crossref",
            "nothing is inherited from the crossref '%.80s': --stream takes each record alone",
            record->field[BW_CROSSREF]);
    if (stream->records) {
        bw_record_writer_add(
            stream->records, record,
            bw_wanted_key(&stream->mapper.nodes.arena, stream->records->format, record), NULL);
        bw_nodes_clear(&stream->mapper.nodes);
        return;
    }
    stream->packed.size = 0;
    bw_record_pack(&stream->packed, record);
    const BwWeaveOptions options = {.diag = diag};
    BwWeave weave = {0};
    bw_weave_works(&weave, &(BwSourceRecord){bw_buffer_str(&stream->packed), record->place}, 1,
                   &options);
    bw_weave_entities(&weave, &options);
    BwRecord linked;
    bw_weave_record(&weave, weave.works.at, &stream->mapper.nodes.arena, &linked);
    bw_map_record(&stream->mapper, &linked);
    BW_EACH (entity, weave.entities)
        bw_map_entity(&stream->mapper, entity);
    bw_weave_free(&weave);
}

static void drop_statement(void *context, const raptor_statement *statement, BwNesting nesting) {
    (void)context;
    (void)statement;
    (void)nesting;
}

static bool read_streaming(BwCorpus *corpus, const BwTexts *inputs, const BwTexts *named,
                           BwSink sink, BwRecordWriter *records) {
    Stream stream = {corpus,
                     {.sink = sink,
                      .vocabulary = corpus->options.vocabulary,
                      .base = corpus->options.base,
                      .nodes.world = corpus->world},
                     records,
                     {0}};
    corpus->record_sink = (BwRecordSink){stream_record, &stream};
    corpus->statement_sink = sink;
    const bool ok = bw_corpus_read_with_named(corpus, inputs, named);
    corpus->record_sink = (BwRecordSink){0};
    bw_mapper_free(&stream.mapper);
    free(stream.packed.data);
    return ok;
}

static bool convert_to_records(BwCorpus *corpus, const BwTexts *inputs, const BwTexts *named,
                               bool stream, const BwFormat *to, BwOutput *output) {
    if (stream) {
        BwRecordWriter writer;
        bw_record_writer_begin(&writer, to, output, corpus->options.translate);
        const bool ok =
            read_streaming(corpus, inputs, named, (BwSink){drop_statement, NULL}, &writer);
        bw_record_writer_end(&writer, corpus->diag);
        return ok;
    }
    if (!bw_corpus_read_with_named(corpus, inputs, named))
        return false;
    if (!corpus->works_read && bw_interner_count(&corpus->passthrough))
        bw_report(corpus->diag, BW_WARNING, bw_in_file(NULL), "no-works",
                  "the input describes no work, so there is no record to write");
    bw_corpus_write_records(corpus, NULL, to, output);
    return true;
}

bool bw_convert(BwCorpus *corpus, const BwTexts *inputs, const BwTexts *named, bool stream,
                const BwFormat *to, BwOutput *output) {
    if (!to->writes_graph)
        return convert_to_records(corpus, inputs, named, stream, to, output);
    BwRdfWriter *writer = bw_rdf_writer_new(corpus->world, to->syntax, output, corpus->diag);
    const BwSink sink = bw_rdf_writer_sink(writer);
    if (corpus->options.raw)
        corpus->statement_sink = sink;
    const bool ok = stream ? read_streaming(corpus, inputs, named, sink, NULL)
                           : bw_corpus_read_with_named(corpus, inputs, named);
    if (ok && !stream)
        bw_corpus_emit(corpus, sink);
    return bw_rdf_writer_finish(writer) && ok;
}
