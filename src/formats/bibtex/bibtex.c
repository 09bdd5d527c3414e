// BibTeX and BibLaTeX. One reader takes both.
#include "formats/bibtex/fields.h"

#include "base/limits.h"
#include "formats/common/deferred.h"
#include "record/date.h"

static bool sniff(BwStr text) {
    return bw_bib_starts_entry(text.data);
}

static void skip_broken(BwReading *reading, const BwBibEntry *entry) {
    BwInput *input = reading->input;
    if (!bw_same(entry->type, "comment"))
        bw_report(reading->diag, BW_SKIPPED, input->place, "bibtex-syntax",
                  "skipped the entry '%.60s': %s (line %u)", bw_either(entry->key, entry->type),
                  entry->error, bw_input_place(input, entry->end).line);
    bw_arena_clear(&reading->arena);
    for (;;) {
        const char *next = bw_bib_next_entry(input->window);
        const size_t undecided =
            next || input->ended ? 0 : BW_MIN(input->window.size - 1, (size_t)256);
        bw_input_consume(input, next ? (size_t)(next - input->window.data)
                                     : input->window.size - undecided);
        if (!undecided)
            return;
        bw_input_grow(input);
    }
}

static void define(BwReading *reading, const BwBibEntry *entry) {
    BW_EACH (field, entry->fields) {
        if (field->undefined)
            bw_bib_report_macro(reading, reading->input->place, field->undefined);
        if (*field->name) {
            // BibTeX reads only the first definition of a @string, so no later one may redefine a
            // month.
            const bool is_month = strlen(field->name) == 3 && bw_month_parse(bw_str(field->name));
            if (field == entry->fields.at || !is_month)
                bw_bib_define(reading->macros, field->name, field->value);
            continue;
        }
        bw_bib_define(reading->macros, "", field->value);
        if (!reading->preamble.size)
            reading->preamble_place = reading->input->place;
        const char *text = bw_clean(&reading->arena, field->value);
        if (text && reading->preamble.size)
            bw_put_char(&reading->preamble, ' ');
        bw_put(&reading->preamble, text);
    }
    bw_arena_clear(&reading->arena);
}

// JabRef and BibDesk keep a library's groups and settings in comments.
static bool holds_settings(BwStr comment) {
    comment = bw_str_trim(comment);
    return bw_str_starts(comment, "jabref-") || bw_str_starts(comment, "BibDesk ");
}

static void keep_whole(BwReading *reading, BwStr text) {
    BwRecord record = {.kind = BW_PREAMBLE,
                       .origin = BW_FROM_BIBTEX,
                       .field[BW_ENTRY_TYPE] = BW_WHOLE_ENTRY,
                       .field[BW_NOTE_TEXT] = bw_clean_lines(&reading->arena, text),
                       .place = reading->input->place};
    bw_reading_add(reading, &record);
}

static BwRecord begin_record(const BwBibEntry *entry, BwPlace place) {
    const bool is_dblp = bw_str_starts_nocase(bw_str(entry->key), "DBLP:");
    return (BwRecord){.kind = bw_same(entry->type, "xdata") ? BW_SHARED_FIELDS : BW_WORK,
                      .place = place,
                      .origin = is_dblp ? BW_FROM_DBLP : BW_FROM_BIBTEX};
}

typedef struct {
    BwBibEntry entry;
    const char *source;
    BwPlace place;
} Parsed;

static bool read_parsed(BwReading *reading, void *item) {
    const Parsed *parsed = item;
    BwRecord record = begin_record(&parsed->entry, parsed->place);
    bw_bib_to_record(reading, &parsed->entry, parsed->source, &record);
    bw_reading_add(reading, &record);
    return true;
}

// Whether making its record changes nothing that later entries see: neither what TeX's macros may
// still add, nor which undefined ones have had their warning.
static bool stands_alone(const BwBibMacros *macros, BwArena *arena, const BwBibEntry *entry) {
    if (entry->missing_comma || bw_is_listed(entry->type, "string preamble comment set"))
        return false;
    BW_EACH (field, entry->fields) {
        if ((field->undefined && !bw_bib_macro_is_reported(macros, arena, field->undefined)) ||
            bw_tex_may_use_macros(&macros->commands, field->value))
            return false;
    }
    return true;
}

static void move_fields(BwBibEntry *entry, BwStr source, const char *copy) {
    BW_EACH (field, entry->fields) {
        const uintptr_t offset = (uintptr_t)field->value.data - (uintptr_t)source.data;
        if (offset < source.size)
            field->value.data = copy + offset;
        field->at = copy + (field->at - source.data);
    }
}

// False, with nothing consumed, unless the window starts with a sound entry of a usual kind.
static bool defer_entry(BwReading *reading) {
    BwInput *input = reading->input;
    BwArena *arena = bw_deferred_arena(reading);
    Parsed *parsed = bw_arena_alloc(arena, 1, sizeof *parsed);
    const size_t allowance = reading->macro_allowance;
    const BwBibParse result = bw_bib_parse(arena, input->window, reading->macros, &parsed->entry);
    const BwStr source = bw_span(input->window.data, parsed->entry.end);
    const size_t size = source.size + (allowance - reading->macro_allowance);
    if (result != BW_BIB_WHOLE || size > BW_MOST_DEFERRED_BYTES ||
        !stands_alone(reading->macros, arena, &parsed->entry) || bw_blank_no_break_spaces(source)) {
        reading->macro_allowance = allowance;
        return false;
    }
    parsed->source = bw_arena_str(arena, source);
    parsed->place = input->place;
    move_fields(&parsed->entry, source, parsed->source);
    bw_input_consume(input, source.size);
    reading->last_line = input->place.line;
    bw_defer(reading, (BwDeferred){read_parsed, NULL, parsed, size, reading->last_line});
    return true;
}

static void take_entry(BwReading *reading) {
    BwInput *input = reading->input;
    BwBibEntry entry;
    BwBibParse result = BW_BIB_SHORT;
    bw_catch_up(reading);
    for (;;) {
        result = bw_bib_parse(&reading->arena, input->window, reading->macros, &entry);
        if (result != BW_BIB_SHORT || input->ended)
            break;
        if (input->window.size > BW_MAX_RECORD_BYTES) {
            entry.error = "it is longer than the limit of 64 MB";
            break;
        }
        bw_arena_clear(&reading->arena);
        bw_input_grow(input);
    }
    if (bw_blank_no_break_spaces(bw_span(input->window.data, entry.end)))
        result = bw_bib_parse(&reading->arena, input->window, reading->macros, &entry);
    const bool is_work = !bw_is_listed(entry.type, "string preamble comment");
    if (result != BW_BIB_WHOLE) {
        skip_broken(reading, &entry);
        return;
    }
    const size_t size = (size_t)(entry.end - input->window.data);
    if (entry.missing_comma)
        bw_report(reading->diag, BW_WARNING, bw_input_place(input, entry.missing_comma),
                  "bibtex-syntax", "a comma is missing before this field");
    if (bw_same(entry.type, "set") || (entry.comment.size && holds_settings(entry.comment))) {
        keep_whole(reading, (BwStr){input->window.data, size});
        bw_input_consume(input, size);
    } else if (is_work) {
        BwRecord record = begin_record(&entry, input->place);
        bw_bib_to_record(reading, &entry, input->window.data, &record);
        bw_input_consume(input, size);
        reading->last_line = input->place.line;
        bw_reading_add(reading, &record);
    } else {
        define(reading, &entry);
        bw_input_consume(input, size);
    }
}

static void read_entry(BwReading *reading) {
    reading->macro_allowance += BW_ADDED_PER_ENTRY;
    reading->macros->commands.allowance = &reading->macro_allowance;
    reading->macros->was_consulted = true;
    if (!defer_entry(reading))
        take_entry(reading);
    reading->macros->commands.allowance = NULL;
}

static void write_entry(BwWriting *writing, bool biblatex) {
    const BwBibOutputs entry = bw_bib_from_record(writing, biblatex);
    bw_bib_put_entry(writing->out, writing->key, &entry, !writing->is_terse);
}

static void write_bibtex(BwWriting *writing) {
    write_entry(writing, false);
}

static void write_biblatex(BwWriting *writing) {
    write_entry(writing, true);
}

// The text may come from any RDF file, so only what reads back as such an entry is written.
static void write_whole(BwWriting *writing, const char *text) {
    BwBibEntry entry;
    if (!bw_bib_starts_entry(text) ||
        bw_bib_parse(&writing->arena, bw_str(text), &(BwBibMacros){0}, &entry) != BW_BIB_WHOLE ||
        *entry.end || !bw_is_listed(entry.type, "set comment"))
        return;
    bw_put(writing->out, text);
    bw_put(writing->out, "\n\n");
}

static void write_preamble(BwWriting *writing, const char *tex) {
    if (!tex) // only in a damaged store
        return;
    if (writing->record->field[BW_ENTRY_TYPE]) {
        write_whole(writing, tex);
        return;
    }
    bw_put(writing->out, "@preamble{{");
    if (bw_tex_is_balanced(bw_str(tex)))
        bw_put(writing->out, tex);
    else
        bw_put_tex(writing->out, tex, true);
    bw_put(writing->out, " }}\n\n");
}

const BwFormat BW_BIBTEX = {.name = "bibtex",
                            .extensions = "bib bibtex",
                            .media_type = "application/x-bibtex",
                            .sniff = sniff,
                            .read = read_entry,
                            .defers = true,
                            .write = write_bibtex,
                            .write_preamble = write_preamble,
                            .safe_key = bw_bib_safe_key,
                            .extras = "",
                            .home = BW_HOME_BIBTEX,
                            .needs_keys = true};
const BwFormat BW_BIBLATEX = {.name = "biblatex",
                              .extensions = "biblatex",
                              .media_type = "application/x-bibtex",
                              .read = read_entry,
                              .defers = true,
                              .write = write_biblatex,
                              .write_preamble = write_preamble,
                              .safe_key = bw_bib_safe_key,
                              .extras = "",
                              .home = BW_HOME_BIBLATEX,
                              .needs_keys = true};
