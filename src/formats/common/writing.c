#include "formats/common/writing.h"

#include "record/keys.h"

const char *bw_take_joined(BwWriting *writing, BwList list, const char *separator) {
    BwBuffer joined = {0};
    const BwTexts *items = bw_take_list(writing, list);
    BW_EACH (item, *items)
        bw_put_format(&joined, "%s%s", joined.size ? separator : "", *item);
    return joined.data ? bw_buffer_finish(&joined, &writing->arena) : NULL;
}

const char *bw_take_tagged(BwWriting *writing, BwField field, BwTags tags) {
    const char *text = bw_take(writing, field);
    if (!text || (tags != BW_TAGS_JATS && !bw_has_spans(text)))
        return text;
    BwBuffer tagged = {0};
    bw_put_tagged(&tagged, text, tags);
    if (bw_buffer_last(&tagged) == ' ')
        tagged.size--;
    return bw_buffer_finish(&tagged, &writing->arena);
}

void bw_record_writer_begin(BwRecordWriter *writer, const BwFormat *format, BwOutput *output,
                            bool translate) {
    *writer = (BwRecordWriter){.format = format,
                               .output = output,
                               .writing = {.out = &output->buffer,
                                           .json = {.out = &output->buffer, .depth = 1},
                                           .translate = translate}};
    bw_put(&output->buffer, format->opening);
}

static bool holds_extra(const BwFormat *format, const BwExtra *extra) {
    const bool is_bibtex = !bw_starts(extra->name, "csl:") && !bw_starts(extra->name, "ris:");
    if (format->extras && (*format->extras ? bw_starts(extra->name, format->extras) : is_bibtex))
        return true;
    // These only hold another spelling of something that was written.
    return is_bibtex &&
           (!*extra->value || *extra->name == '#' ||
            bw_is_listed(extra->name,
                         "year month day date subtitle booksubtitle keywords isbn issn"));
}

static void note_loss(BwRecordWriter *writer, unsigned list_or_loss, bool is_present) {
    if (is_present && !writer->writing.taken.other[list_or_loss])
        writer->lost.other[list_or_loss] = true;
}

static void note_losses(BwRecordWriter *writer, const BwRecord *record) {
    for (BwField field = 0; field < BW_FIELD_COUNT; field++) {
        if (record->field[field] && !writer->writing.taken.field[field] &&
            !BW_FIELDS[field].is_lost_silently)
            writer->lost.field[field] = true;
    }
    for (BwList list = 0; list < BW_LIST_COUNT; list++)
        note_loss(writer, list, record->list[list].count && !bw_list_is_internal(list));
    note_loss(writer, BW_LOSS_REFERENCES, record->references.count);
    note_loss(writer, BW_LOSS_FUNDING, record->funding.count);
    BW_EACH (name, record->names) {
        note_loss(writer, BW_LOSS_AFFILIATIONS, name->affiliations.count);
        note_loss(writer, BW_LOSS_ORCIDS, name->part[BW_ORCID] != NULL);
        note_loss(writer, BW_LOSS_TRANSLATORS, name->role == BW_TRANSLATOR);
    }
    BW_EACH (extra, record->extras) {
        if (!holds_extra(writer->format, extra) && bw_interner_count(&writer->lost_extras) < 30)
            bw_intern(&writer->lost_extras, bw_str(extra->name));
    }
}

void bw_record_writer_add(BwRecordWriter *writer, const BwRecord *record, const char *key,
                          const char *parent_key) {
    BwWriting *writing = &writer->writing;
    writing->record = record;
    writing->key = key;
    writing->parent_key = parent_key;
    writing->taken = (BwValueSet){0};
    if (record->kind == BW_PREAMBLE && writer->format->write_preamble)
        writer->format->write_preamble(writing, record->field[BW_NOTE_TEXT]);
    else if (record->kind == BW_WORK) {
        writer->format->write(writing);
        note_losses(writer, record);
    }
    bw_arena_clear(&writing->arena);
    bw_output_drain(writer->output);
}

void bw_record_writer_end(BwRecordWriter *writer, BwDiag *diag) {
    static const char *const LOSSES[] = {"affiliations", "ORCIDs", "references", "funding",
                                         "translators"};
    bw_put(&writer->output->buffer, writer->format->closing);
    BwBuffer lost = {0};
    for (BwField field = 0; field < BW_FIELD_COUNT; field++) {
        if (writer->lost.field[field])
            bw_put_format(&lost, ", %s", bw_field_name(field));
    }
    for (unsigned i = 0; i < BW_LOSS_COUNT; i++) {
        if (writer->lost.other[i])
            bw_put_format(&lost, ", %s",
                          i < BW_LIST_COUNT ? bw_list_name((BwList)i) : LOSSES[i - BW_LIST_COUNT]);
    }
    BW_EACH (name, writer->lost_extras.strings)
        bw_put_format(&lost, ", %.30s", *name);
    if (lost.size)
        bw_report(diag, BW_NOTE, bw_in_file(NULL), "lossy", "%s cannot hold these fields: %s",
                  writer->format->name, bw_buffer_text(&lost) + 2);
    if (writer->writing.used_foreign_names)
        bw_report(diag, BW_NOTE, bw_in_file(NULL), "dialect",
                  "BibLaTeX's fields, such as date and journaltitle, were kept; BibTeX's styles "
                  "ignore them, and --translate rewrites them");
    free(lost.data);
    bw_interner_free(&writer->lost_extras);
    bw_arena_free(&writer->writing.arena);
}

const char *bw_wanted_key(BwArena *arena, const BwFormat *format, const BwRecord *record) {
    const char *own = record->field[BW_KEY];
    if (own)
        return format->safe_key ? format->safe_key(arena, own) : own;
    return bw_generated_key(arena, record);
}
