#include "ops/convert.h"

#include "store/parts/emit.h"

typedef struct {
    BwDiag *diag;
    const BwRecordSet *files; // NULL without provenance
    BwMapper mapper;
    BwRecordWriter *records; // NULL when a graph is written
    BwOmitter *omitter;      // may be NULL
    BwBuffer packed;
} Stream;

static void stream_record(void *context, BwRecord *record) {
    Stream *stream = context;
    BwDiag *diag = stream->diag;
    if (record->field[BW_CROSSREF] && !record->field[BW_INHERITED])
        bw_report(
            diag, BW_WARNING, record->place, "crossref",
            "nothing is inherited from the crossref '%.80s': --stream takes each record alone",
            record->field[BW_CROSSREF]);
    if (record->kind == BW_WORK && record->field[BW_XDATA])
        bw_report(diag, BW_WARNING, record->place, "crossref",
                  "nothing is taken from the xdata '%.80s': --stream takes each record alone",
                  record->field[BW_XDATA]);
    if (stream->records) {
        if (stream->omitter)
            bw_omit_fields(stream->omitter, &stream->mapper.nodes.arena, record);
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
    bw_weave_works(&weave,
                   &(BwSourceRecord){bw_buffer_str(&stream->packed), record->place, 0, false}, 1,
                   &options);
    if (stream->omitter && bw_omit_fields(stream->omitter, &weave.arena, record))
        bw_weave_replace(&weave, weave.works.at, record);
    bw_weave_entities(&weave, &options);
    BwRecord linked;
    bw_weave_record(&weave, weave.works.at, &stream->mapper.nodes.arena, &linked);
    const char *file = stream->files ? bw_records_file_iri(stream->files, record->place) : NULL;
    linked.derived_from = (BwTexts){&file, file ? 1 : 0, 0};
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

static void pass_statement(void *context, const raptor_statement *statement, BwNesting nesting) {
    const Stream *stream = context;
    if (!bw_omits_predicate(stream->omitter, bw_node_text(statement->predicate)))
        stream->mapper.sink.add(stream->mapper.sink.context, statement, nesting);
}

static bool read_streaming(BwCorpusView *corpus, const BwTexts *inputs, const BwTexts *named,
                           BwSink sink, BwRecordWriter *records) {
    Stream stream = {corpus->settings.diag,
                     corpus->settings.options.provenance ? &corpus->set : NULL,
                     {.sink = sink,
                      .vocabulary = corpus->settings.options.vocabulary,
                      .base = corpus->settings.options.base,
                      .nodes.world = corpus->settings.world},
                     records,
                     bw_omitter_new(&corpus->settings.options.omission),
                     {0}};
    BwReader reader = bw_corpus_reader(corpus);
    reader.records = (BwRecordSink){stream_record, &stream};
    reader.statements = stream.omitter ? (BwSink){pass_statement, &stream, NULL} : sink;
    const bool ok = bw_read_inputs(&reader, inputs, named);
    bw_omitter_finish(stream.omitter, stream.diag);
    bw_mapper_free(&stream.mapper);
    free(stream.packed.data);
    return ok;
}

static bool convert_to_records(BwCorpusView *corpus, const BwTexts *inputs, const BwTexts *named,
                               bool stream, const BwFormat *to, BwOutput *output) {
    if (stream) {
        BwRecordWriter writer;
        bw_record_writer_begin(&writer, to, output, corpus->settings.options.translate);
        const bool ok =
            read_streaming(corpus, inputs, named, (BwSink){drop_statement, NULL, NULL}, &writer);
        bw_record_writer_end(&writer, corpus->settings.diag);
        return ok;
    }
    const BwReader reader = bw_corpus_reader(corpus);
    if (!bw_read_inputs(&reader, inputs, named) || !bw_woven_accepts_rules(&corpus->woven))
        return false;
    if (!corpus->set.works_read && bw_records_have_statements(&corpus->set))
        bw_report(corpus->settings.diag, BW_WARNING, bw_in_file(NULL), "no-works",
                  "the input describes no work, so there is no record to write");
    bw_write_records(&corpus->woven, NULL, to, output);
    return true;
}

bool bw_convert_to_sink(BwCorpusView *corpus, const BwTexts *inputs, const BwTexts *named,
                        BwSink sink) {
    corpus->took_parts = bw_corpus_takes_parts(corpus, inputs, named);
    if (corpus->took_parts) {
        bw_store_emit(corpus->store, &corpus->woven, sink);
        return bw_store_is_sound(corpus->store, &(BwDiag){0});
    }
    BwReader reader = bw_corpus_reader(corpus);
    if (corpus->settings.options.raw)
        reader.statements = sink;
    if (!bw_read_inputs(&reader, inputs, named) || !bw_woven_accepts_rules(&corpus->woven))
        return false;
    bw_woven_emit(&corpus->woven, sink);
    return true;
}

bool bw_convert(BwCorpusView *corpus, const BwTexts *inputs, const BwTexts *named, bool stream,
                const BwFormat *to, BwOutput *output) {
    if (!to->writes_graph)
        return convert_to_records(corpus, inputs, named, stream, to, output);
    BwRdfWriter *writer =
        bw_rdf_writer_new(corpus->settings.world, to->syntax, output, corpus->settings.diag);
    const BwSink sink = bw_rdf_writer_sink(writer);

    const bool ok = stream ? read_streaming(corpus, inputs, named, sink, NULL)
                           : bw_convert_to_sink(corpus, inputs, named, sink);
    return bw_rdf_writer_finish(writer) && ok;
}
