// dblp's N-Triples after a web page took every <IRI> for a tag. What is left of each statement is
// at most a blank node and a literal. dblp writes a record in a fixed order:
//
//     label, identifiers, title, number of creators, signatures,
//     pages, venue (twice), volume, issue, event year, month, year, ..., provenance
#include "formats/common/format.h"

#include "base/limits.h"
#include "formats/common/bib_start.h"
#include "record/date.h"
#include "record/ids.h"

typedef struct {
    BwStr blank;
    const char *text;
    bool typed;
    size_t empty_before; // statements without a literal since the last one
    const char *at;
} Literal;

typedef BW_VEC(Literal) Literals;

static bool sniff(BwStr text) {
    const BwStr line = {text.data, BW_MIN(strcspn(text.data, "\n"), text.size)};
    if (!bw_is_one_of(text.data[0], ".\"_") &&
        !(bw_str_find(line, " _:") && bw_str_find(line, "\" .")))
        return false;
    const char *blank = bw_str_find(text, "_:");
    const char *iri = bw_str_find(text, "<http");
    return blank && (!iri || iri > blank + 200) &&
           (bw_str_find(text, "_:ID_") || bw_str_find(text, "_:Sig_") ||
            bw_str_find(text, "RDF data of dblp record") || bw_str_find(text, "^^ ."));
}

static uint32_t read_code(const char **at, size_t digits) {
    uint32_t code = 0;
    for (; digits && bw_hex_value(**at) >= 0; digits--) {
        code = code * 16 + (uint32_t)bw_hex_value(**at);
        (*at)++;
    }
    return code;
}

// NULL if no full stop follows: the quote was stray text.
static const char *read_literal(BwArena *arena, const char *at, Literal *literal) {
    BwBuffer text = {0};
    for (at++; *at && *at != '"';) {
        if (*at != '\\' || !at[1])
            bw_put_char(&text, *at++);
        else if (bw_lower(at[1]) != 'u') {
            bw_put_char(&text, (char)(bw_is_one_of(at[1], "ntr") ? ' ' : at[1]));
            at += 2;
        } else {
            at += 2;
            bw_put_utf8(&text, read_code(&at, at[-1] == 'u' ? 4 : 8));
        }
    }
    literal->text = bw_either(bw_clean(arena, bw_buffer_str(&text)), "");
    free(text.data);
    if (*at != '"')
        return NULL;
    at++;
    literal->typed = bw_starts(at, "^^");
    at += literal->typed ? 2 : 0;
    return at[strspn(at, " \t\r\n")] == '.' ? at : NULL;
}

static Literals read_literals(BwArena *arena, BwStr text) {
    Literals literals = {0};
    Literal next = {0};
    for (const char *at = text.data; at < text.data + text.size;) {
        const char *after = *at == '"' ? read_literal(arena, at, &next) : NULL;
        if (after) {
            next.at = at;
            BW_APPEND(arena, literals, next);
            next = (Literal){0};
            at = strchr(after, '.') + 1;
        } else if (bw_starts(at, "_:")) {
            next.blank = (BwStr){at, strcspn(at, " \t\r\n\".")};
            at += next.blank.size;
        } else if (*at == '.') {
            next.empty_before++;
            next.blank = (BwStr){0};
            at++;
        } else
            at++;
    }
    return literals;
}

static bool is_year(const Literal *literal) {
    return strlen(literal->text) == 4 && bw_str_is_digits(bw_str(literal->text));
}

static bool is_month(const Literal *literal) {
    return bw_starts(literal->text, "--") ||
           (bw_is_alpha(literal->text[0]) && !strchr(literal->text, ' ') &&
            bw_month_parse(bw_str(literal->text)));
}

static bool is_dblp_key(BwArena *arena, const Literal *literal) {
    const bool has_folder =
        bw_is_listed(bw_arena_copy(arena, literal->text, strcspn(literal->text, "/")),
                     "conf journals books phd ms series reference tr data www persons dblpnote");
    return literal->blank.size && has_folder &&
           bw_dblp_key_parse(arena, bw_arena_format(arena, "DBLP:%s", literal->text));
}

static const char *entry_type(const BwRecord *record, bool has_event, bool has_volume,
                              bool has_parent) {
    const char *key = record->field[BW_DBLP_KEY];
    const bool in_journal = bw_starts(key, "journals/");
    const bool in_conference = bw_starts(key, "conf/");
    const bool is_report = bw_starts(key, "tr/");
    if (bw_starts(key, "phd/"))
        return "phdthesis";
    if (bw_starts(key, "ms/"))
        return "mastersthesis";
    if (bw_starts(key, "data/"))
        return "data";
    if (!record->field[BW_CONTAINER] && in_conference)
        return "proceedings";
    if (!record->field[BW_CONTAINER])
        return is_report ? "techreport" : "book";
    if (has_event)
        return "inproceedings";
    if (has_volume || is_report || (in_journal && !has_parent))
        return "article";
    return in_conference || in_journal ? "inproceedings" : "incollection";
}

// `tail` is what follows the venue, up to the year.
static void read_volume(BwArena *arena, const Literal *tail, size_t count, bool has_parent,
                        BwRecord *record) {
    const char *key = record->field[BW_DBLP_KEY];
    const bool in_journal = bw_starts(key, "journals/");
    const bool has_event = count && is_year(&tail[count - 1]) &&
                           (tail[count - 1].typed || !in_journal || (has_parent && count == 1));
    if (has_event)
        count--;
    record->field[BW_ENTRY_TYPE] = entry_type(record, has_event, count > 0, has_parent);
    // A volume has no pages, and what it is published in is its series.
    if (count == 1 && !record->field[BW_PAGES] &&
        (bw_starts(key, "books/") || bw_starts(key, "series/") || bw_starts(key, "conf/"))) {
        record->field[BW_ENTRY_TYPE] = bw_starts(key, "conf/") ? "proceedings" : "book";
        record->field[BW_SERIES] = record->field[BW_CONTAINER];
        record->field[BW_CONTAINER] = NULL;
    }
    if (bw_starts(record->field[BW_ENTRY_TYPE], "in"))
        record->field[BW_VENUE] = record->field[BW_CONTAINER];
    if (count)
        bw_record_set(arena, record, BW_VOLUME, tail[0].text);
    if (count > 1)
        bw_record_set(arena, record, BW_NUMBER, tail[1].text);
}

// The index of the year of publication, or `count`.
static size_t find_year(BwArena *arena, const Literal *tail, size_t count, const char *label) {
    size_t year = count;
    for (size_t i = 0; i < count; i++) {
        if (is_year(&tail[i]) &&
            (!bw_ends(label, ")") || bw_ends(label, bw_arena_format(arena, "(%s)", tail[i].text))))
            year = i;
    }
    // The label may have the year of the event, which stands before that of publication.
    for (size_t i = year + 1; i < count && (is_year(&tail[i]) || is_month(&tail[i])); i++) {
        if (is_year(&tail[i]))
            year = i;
    }
    return year;
}

// The venue is the one text that stands twice in a row, and is no number.
static bool is_venue(const Literal *literal) {
    return bw_same(literal[0].text, literal[1].text) && !bw_str_is_digits(bw_str(literal->text));
}

static bool looks_like_pages(const Literal *literal) {
    return !is_year(literal) && !is_month(literal) && strpbrk(literal->text, "0123456789") &&
           !strchr(literal->text, ' ');
}

// Returns the first literal that it could not place, or NULL.
static const char *read_tail(BwArena *arena, const Literal *tail, size_t count, const char *label,
                             bool has_parent, BwRecord *record) {
    const size_t year = find_year(arena, tail, count, label);
    size_t venue = 0;
    while (venue + 1 < year && !is_venue(&tail[venue]))
        venue++;
    const bool has_venue = venue + 1 < year;
    const bool has_pages = has_venue ? venue > 0 : year > 0 && looks_like_pages(tail);
    // From `start` to `end` is what lies between those and the date, and `after` follows the date.
    size_t start = 0;
    size_t end = year;
    size_t after = year + 1;
    if (has_pages) {
        bw_record_set(arena, record, BW_PAGES, tail[0].text);
        start = 1;
    }
    if (has_venue) {
        bw_record_set(arena, record, BW_CONTAINER, tail[venue].text);
        start = venue + 2;
    }
    const char *month = NULL;
    if (end > start && is_month(&tail[end - 1])) {
        end--;
        month = tail[end].text;
    } else if (after < count && is_month(&tail[after])) {
        month = tail[after].text;
        after++;
    }
    if (year < count)
        record->field[BW_DATE] =
            bw_date_text(arena, bw_date_make(strtol(tail[year].text, NULL, 10),
                                             month ? bw_month_parse(bw_str(month)) : 0, 0));
    read_volume(arena, tail + start, has_venue ? end - start : 0, has_parent, record);
    const char *other = after < count ? tail[after].text : NULL;
    if (!has_venue && start < end && !is_year(&tail[start]))
        other = tail[start].text;
    if (other && bw_ends(record->field[BW_ENTRY_TYPE], "thesis"))
        bw_record_set(arena, record, BW_INSTITUTION, other);
    else if (other)
        return other;
    if (has_venue && venue > 1)
        return tail[1].text;
    return has_venue && end > start + 3 ? tail[start + 2].text : NULL;
}

// A signature has a name and then an ordinal; an identifier has one literal.
static size_t read_blank(BwArena *arena, const Literal *literal, size_t left, BwRecord *record,
                         bool *had_orcids) {
    const bool has_ordinal = left > 1 && bw_str_equal(literal[0].blank, literal[1].blank);
    if (!has_ordinal && !bw_str_starts(literal->blank, "_:Sig")) {
        if (bw_starts(literal->text, "10."))
            bw_record_set(arena, record, BW_DOI, literal->text);
        else if (bw_starts(literal->text, "97"))
            bw_record_add(arena, record, BW_ISBNS, literal->text);
        return 1;
    }
    BwName name = {0};
    bw_name_parse_display(arena, literal->text, &name);
    bw_record_add_name(arena, record, &name);
    if (has_ordinal && literal[1].empty_before > 1)
        *had_orcids = true;
    return has_ordinal ? 2 : 1;
}

static void read_record(BwReading *reading, const Literal *literals, size_t count,
                        const char *label, BwRecord *record) {
    BwArena *arena = &reading->arena;
    Literals bare = {0};
    bool had_orcids = false;
    size_t i = 1;
    while (i < count && !bw_starts(literals[i].text, "provenance information")) {
        if (literals[i].blank.size)
            i += read_blank(arena, &literals[i], count - i, record, &had_orcids);
        else
            BW_APPEND(arena, bare, literals[i++]);
    }
    if (!bare.count) {
        bw_report(reading->diag, BW_SKIPPED, record->place, "stripped-rdf",
                  "skipped the dblp record %.80s: it has lost its IRIs, and is cut short before "
                  "its title",
                  record->field[BW_DBLP_KEY]);
        return;
    }
    bw_record_set_dblp_title(arena, record, bare.at[0].text);
    const bool has_name_count =
        bare.count > 1 && bw_str_is_digits(bw_str(bare.at[1].text)) &&
        (bare.at[1].typed || strtoul(bare.at[1].text, NULL, 10) == record->names.count);
    const size_t skipped = has_name_count ? 2 : 1;
    const char *unplaced = read_tail(arena, bare.at + skipped, bare.count - skipped, label,
                                     i < count && literals[i].empty_before, record);
    BW_EACH (name, record->names)
        name->role = bw_same(record->field[BW_ENTRY_TYPE], "proceedings") ? BW_EDITOR : BW_AUTHOR;
    const bool lacks_names =
        has_name_count && strtoul(bare.at[1].text, NULL, 10) > record->names.count;
    if (lacks_names)
        BW_APPEND(arena, record->names, (BwName){.part[BW_LITERAL] = "others"});
    bw_report(
        reading->diag, BW_WARNING, record->place, "stripped-rdf",
        "the dblp record %.80s has lost every <IRI>, as in a web page, and was recovered from its "
        "literals; lost are the authors' dblp IRIs, %sits links and its stated type%s%.60s%s",
        record->field[BW_DBLP_KEY], had_orcids ? "their ORCIDs, " : "",
        unplaced ? "; no field is certain for: " : "", bw_either(unplaced, ""),
        lacks_names || !record->field[BW_DATE] ? "; some names or the year are missing too" : "");
    bw_reading_add(reading, record);
}

// Such a file may go on in another format, which starts a line.
static BwStr stripped_part(BwInput *input) {
    bw_input_want(input, BW_MAX_RECORD_BYTES);
    const char *end = input->window.data + input->window.size;
    for (const char *at = input->window.data; (at = memchr(at, '\n', (size_t)(end - at))); at++) {
        if (bw_bib_starts_entry(at + 1) || bw_starts(at + 1, "{\"") || bw_starts(at + 1, "TY  -"))
            return bw_span(input->window.data, at);
    }
    return input->window;
}

static void read_stripped(BwReading *reading) {
    BwArena arena = {0};
    const BwStr text = stripped_part(reading->input);
    bw_blank_no_break_spaces(text);
    const Literals literals = read_literals(&arena, text);
    BwIndexes keys = {0};
    for (size_t i = 0; i < literals.count; i++) {
        if (is_dblp_key(&arena, &literals.at[i]))
            BW_APPEND(&arena, keys, (uint32_t)i);
    }
    if (!keys.count)
        bw_report(reading->diag, BW_SKIPPED, reading->input->place, "stripped-rdf",
                  "this looks like N-Triples that lost every <IRI>, but no dblp record key is left "
                  "to recover a record from");
    BwPlace place = reading->input->place;
    const char *passed = text.data;
    for (size_t i = 0; i < keys.count; i++) {
        const Literal *key = &literals.at[keys.at[i]];
        const Literal *end = literals.at + (i + 1 < keys.count ? keys.at[i + 1] : literals.count);
        // The next record's label stands before its key.
        if (i + 1 < keys.count && end - 1 > key && !end[-1].blank.size &&
            bw_ends(end[-1].text, ")"))
            end--;
        place = bw_place_after(place, bw_span(passed, key->at));
        passed = key->at;
        const char *stop = i + 1 < keys.count ? end->at : text.data + text.size;
        if (stop - key->at > BW_MAX_RECORD_BYTES / 2) {
            bw_report(reading->diag, BW_SKIPPED, place, "limit",
                      "skipped this record: it is longer than the limit of 32 MB");
            continue;
        }
        BwRecord record = {.origin = BW_FROM_DBLP,
                           .place = place,
                           .field[BW_DBLP_KEY] = key->text,
                           .field[BW_KEY] = bw_arena_format(&arena, "DBLP:%s", key->text)};
        read_record(reading, key, (size_t)(end - key),
                    key > literals.at && !key[-1].blank.size ? key[-1].text : NULL, &record);
    }
    bw_input_consume(reading->input, text.size);
    bw_arena_free(&arena);
}

const BwFormat BW_DBLP_STRIPPED = {.name = "dblp-stripped", .sniff = sniff, .read = read_stripped};
