#include "formats/common/writing.h"

#include "record/extras.h"
#include "record/keys.h"

enum { MOST_LOST_NAMES = 30 };

void bw_loses(BwWriting *writing, const char *name) {
    if (bw_interner_count(&writing->lost_names) < MOST_LOST_NAMES)
        bw_intern(&writing->lost_names, bw_str(name));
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

static bool holds_extra(const BwFormat *format, const BwRecord *record, const BwExtra *extra) {
    const char *name = extra->name;
    const bool is_bibtex = bw_extra_is_bibtex(name);
    if (format->extras && (*format->extras ? bw_starts(name, format->extras) : is_bibtex))
        return true;
    // The rest only hold another spelling of something that the record has.
    const BwField restated = bw_restated_field(name);
    if (restated < BW_FIELD_COUNT && (record->field[restated] || restated == BW_DATE))
        return true;
    if (bw_extra_is_key(extra) ||
        (format->home == BW_HOME_CSL &&
         bw_is_listed(name, "booktitleaddon journaltitleaddon maintitleaddon")))
        return true;
    if (bw_same(name, "entrysubtype"))
        return bw_is_listed(record->field[BW_TYPE], "article-magazine article-newspaper");
    return is_bibtex && (!*extra->value || *name == '#' ||
                         bw_is_listed(name, "keywords isbn issn editor editora editorb editorc "
                                            "editoratype editorbtype editorctype"));
}

static bool repeats_date(const BwRecord *record, BwField field) {
    return (field == BW_DATE_ONLINE || field == BW_DATE_PRINT) &&
           bw_starts(record->field[BW_DATE], record->field[field]);
}

static void note_loss(BwRecordWriter *writer, unsigned list_or_loss, bool is_present) {
    if (is_present && !writer->writing.taken.other[list_or_loss])
        writer->lost.other[list_or_loss] = true;
}

static void note_losses(BwRecordWriter *writer, const BwRecord *record) {
    for (BwField field = 0; field < BW_FIELD_COUNT; field++) {
        if (record->field[field] && !writer->writing.taken.field[field] &&
            !BW_FIELDS[field].is_lost_silently && !repeats_date(record, field))
            writer->lost.field[field] = true;
    }
    for (BwList list = 0; list < BW_LIST_COUNT; list++)
        note_loss(writer, list, record->list[list].count && !bw_list_is_internal(list));
    note_loss(writer, BW_LOSS_REFERENCES, record->references.count);
    note_loss(writer, BW_LOSS_FUNDING, record->funding.count);
    BW_EACH (name, record->names) {
        note_loss(writer, BW_LOSS_AFFILIATIONS, name->affiliations.count);
        note_loss(writer, BW_LOSS_ORCIDS, name->part[BW_ORCID] != NULL);
        note_loss(writer, BW_LOSS_ROLES + name->role, true);
    }
    BW_EACH (extra, record->extras) {
        if (!holds_extra(writer->format, record, extra))
            bw_loses(&writer->writing, extra->name);
    }
}

// The record with its extras under this format's names. It may lie in `copy`.
static const BwRecord *at_home(BwRecordWriter *writer, const BwRecord *record, BwRecord *copy) {
    if (!record->extras.count || !writer->format->home)
        return record;
    *copy = *record;
    bw_bring_extras_home(&writer->writing.arena, copy, writer->format->home);
    return copy;
}

void bw_record_writer_survey(BwRecordWriter *writer, const BwRecord *record) {
    BwRecord copy;
    writer->writing.record = at_home(writer, record, &copy);
    writer->format->survey(&writer->writing);
    writer->writing.record = NULL;
    bw_arena_clear(&writer->writing.arena);
}

static void write_head(BwRecordWriter *writer) {
    if (writer->format->write_head && !writer->has_head)
        writer->format->write_head(&writer->writing);
    writer->has_head = true;
}

void bw_record_writer_add(BwRecordWriter *writer, const BwRecord *record, const char *key,
                          const char *parent_key) {
    BwWriting *writing = &writer->writing;
    BwRecord copy;
    record = at_home(writer, record, &copy);
    writing->record = record;
    writing->key = key;
    writing->parent_key = parent_key;
    writing->taken = (BwValueSet){0};
    if (record->kind == BW_PREAMBLE && writer->format->write_preamble)
        writer->format->write_preamble(writing, record->field[BW_NOTE_TEXT]);
    else if (record->kind == BW_WORK) {
        write_head(writer);
        writer->format->write(writing);
        note_losses(writer, record);
    }
    writing->record = NULL;
    bw_arena_clear(&writing->arena);
    bw_output_drain(writer->output);
}

void bw_record_part_begin(BwRecordPart *part, const BwRecordWriter *model) {
    BwWriting *writing = &part->writer.writing;
    part->writer = *model;
    part->writer.output = &part->bytes;
    writing->out = writing->json.out = &part->bytes.buffer;
    writing->arena = (BwArena){0};
    writing->lost_names = (BwInterner){0};
}

void bw_record_writer_join(BwRecordWriter *writer, BwRecordPart *part) {
    BwWriting *writing = &part->writer.writing;
    bw_output_put(writer->output, bw_buffer_str(&part->bytes.buffer));
    part->bytes.buffer.size = 0;
    for (size_t i = 0; i < BW_FIELD_COUNT; i++)
        writer->lost.field[i] |= part->writer.lost.field[i];
    for (size_t i = 0; i < BW_LOSS_COUNT; i++)
        writer->lost.other[i] |= part->writer.lost.other[i];
    BW_EACH (name, writing->lost_names.strings)
        bw_loses(&writer->writing, *name);
    writer->writing.used_foreign_names |= writing->used_foreign_names;
}

void bw_record_part_free(BwRecordPart *part) {
    bw_interner_free(&part->writer.writing.lost_names);
    bw_arena_free(&part->writer.writing.arena);
    free(part->bytes.buffer.data);
}

static const char *loss_name(unsigned loss) {
    static const char *const LOSSES[] = {"affiliations", "ORCIDs", "references", "funding"};
    if (loss >= BW_LOSS_ROLES)
        return bw_role_name((BwRole)(loss - BW_LOSS_ROLES));
    return loss < BW_LIST_COUNT ? bw_list_name((BwList)loss) : LOSSES[loss - BW_LIST_COUNT];
}

void bw_record_writer_end(BwRecordWriter *writer, BwDiag *diag) {
    write_head(writer);
    bw_put(&writer->output->buffer, writer->format->closing);
    BwBuffer lost = {0};
    for (BwField field = 0; field < BW_FIELD_COUNT; field++) {
        if (writer->lost.field[field])
            bw_put_format(&lost, ", %s", bw_field_name(field));
    }
    for (unsigned i = 0; i < BW_LOSS_COUNT; i++) {
        if (writer->lost.other[i])
            bw_put_format(&lost, ", %s", loss_name(i));
    }
    BW_EACH (name, writer->writing.lost_names.strings)
        bw_put_format(&lost, ", %.30s", *name);
    if (lost.size)
        bw_report(diag, BW_NOTE, bw_in_file(NULL), "lossy", "%s cannot hold these fields: %s",
                  writer->format->name, bw_buffer_text(&lost) + 2);
    if (writer->writing.used_foreign_names)
        bw_report(diag, BW_NOTE, bw_in_file(NULL), "dialect",
                  "BibLaTeX's fields, such as date and journaltitle, were kept; BibTeX's styles "
                  "ignore them, and --translate rewrites them");
    free(lost.data);
    bw_interner_free(&writer->writing.lost_names);
    bw_interner_free(&writer->writing.columns);
    bw_arena_free(&writer->writing.arena);
}

const char *bw_wanted_key(BwArena *arena, const BwFormat *format, const BwRecord *record) {
    const char *own = record->field[BW_KEY];
    if (own)
        return format->safe_key ? format->safe_key(arena, own) : own;
    return bw_generated_key(arena, record);
}
