#include "formats/xml/records.h"

#include "base/limits.h"
#include "formats/xml/envelope.h"
#include "record/extras.h"
#include "text/markup.h"

#include <errno.h>
#include <libxml/xmlreader.h>
#include <limits.h>

#define REPLIES "OAI-PMH ListRecords GetRecord searchRetrieveResponse"

enum {
    MOST_DECLARATIONS = 64,
    LONGEST_DECLARATION = 512,
    LONGEST_ENTITY = 32,
    NEAR_TAGS = 6,
    TAGS_OF_ENVELOPE = 100,
    RECORDS_PER_READER = 1000
};

// A namespace declaration of an element around the records, as it was typed.
typedef struct {
    size_t depth;
    char text[LONGEST_DECLARATION];
} Declaration;

typedef struct {
    const BwXmlFormat *format;
    size_t depth;
    BW_VEC(Declaration) declarations;
} Scope;

typedef struct {
    BwReading *reading;
    Scope scope;
    BwXmlEnvelope envelope;
    size_t namesakes; // open envelopes that are named as a record is
    xmlTextReader *parser;
    size_t parsed;                     // records, by this parser
    bool starts_record[UCHAR_MAX + 1]; // by the first byte of a local name
    BwBuffer document;
    const char *error; // the first in this record
    uint32_t error_line;
    bool has_unknown_prefix;
} Reader;

// The next xmlns attribute in a tag, with its quotes. Empty if there is none.
static BwStr next_declaration(BwStr *rest) {
    const char *end = rest->data + rest->size;
    for (const char *at; (at = bw_str_find(*rest, "xmlns"));) {
        const char *quote = at + strcspn(at, "\"'>");
        const char *close = quote < end && *quote != '>'
                                ? memchr(quote + 1, *quote, (size_t)(end - quote - 1))
                                : NULL;
        *rest = bw_span(close ? close + 1 : end, end);
        if (close && bw_is_space(at[-1]))
            return bw_span(at, close + 1);
    }
    return BW_STR("");
}

static BwStr name_of(BwStr declaration) {
    return (BwStr){declaration.data, strcspn(declaration.data, " \t\r\n=")};
}

static bool declares_prefix_of(BwStr declaration, const BwXmlTag *tag) {
    const BwStr name = name_of(declaration);
    const size_t size = (size_t)(bw_xml_local_name(tag) - tag->name);
    return size ? bw_str_equal(bw_str_from(name, BW_MIN(name.size, strlen("xmlns:"))),
                               (BwStr){tag->name, size - 1})
                : bw_str_is(name, "xmlns");
}

static BwStr text_of(BwStr text, const BwXmlTag *tag) {
    return (BwStr){text.data + tag->start, tag->end - tag->start};
}

static bool opens_record(const Scope *scope, BwStr text, const BwXmlTag *tag) {
    const char *space = scope->format->space;
    if (tag->closes || !bw_is_listed(bw_xml_local_name(tag), scope->format->records))
        return false;
    BwStr rest = text_of(text, tag);
    for (BwStr own; space && (own = next_declaration(&rest)).size;) {
        if (declares_prefix_of(own, tag))
            return bw_str_find(own, space) || bw_is_one_of(own.data[own.size - 2], "\"'");
    }
    for (size_t i = scope->declarations.count; space && i--;) {
        const char *outer = scope->declarations.at[i].text;
        if (declares_prefix_of(bw_str(outer), tag))
            return strstr(outer, space) != NULL;
    }
    return true;
}

// Follows a tag that is in no record.
static void pass_tag(Scope *scope, BwStr text, const BwXmlTag *tag) {
    if (!*tag->name || tag->is_empty)
        return;
    if (tag->closes) {
        scope->depth -= scope->depth > 0;
        while (scope->declarations.count && BW_LAST(scope->declarations).depth > scope->depth)
            scope->declarations.count--;
        return;
    }
    scope->depth++;
    BwStr rest = text_of(text, tag);
    for (BwStr own; (own = next_declaration(&rest)).size;) {
        if (own.size >= LONGEST_DECLARATION || scope->declarations.count == MOST_DECLARATIONS)
            continue;
        BW_PUSH(scope->declarations, (Declaration){.depth = scope->depth});
        memcpy(BW_LAST(scope->declarations).text, own.data, own.size);
    }
}

// How many tags are searched. A file of no known format is sniffed at every line, so only what may
// be a root is searched far.
static size_t reach_from(BwStr text, const BwXmlTag *tag) {
    const char *name = bw_xml_local_name(tag);
    if (tag->start || bw_str_find(text_of(text, tag), "xmlns") || bw_is_listed(name, REPLIES))
        return SIZE_MAX;
    return bw_is_listed(name, "record records collection") ? TAGS_OF_ENVELOPE : NEAR_TAGS;
}

// A web page or a graph may hold such elements too, and has its own reader.
static bool starts_other_format(BwStr text, const BwXmlTag *tag) {
    return bw_is_listed(bw_xml_local_name(tag), "html HTML RDF") || bw_ends(tag->name, ":") ||
           bw_str_starts(text_of(text, tag), "<urn:");
}

static bool asks_for(const char *prefix, BwStr text, const BwXmlTag *tag) {
    if (!prefix || !bw_same(bw_xml_local_name(tag), "request"))
        return false;
    return bw_str_find_nocase(bw_xml_tag_attribute(text, tag, "metadataPrefix"), prefix) != NULL;
}

bool bw_xml_sniff(const BwXmlFormat *format, BwStr text) {
    Scope scope = {.format = format};
    BwXmlTag tag = {0};
    bool is_found = false;
    bool has_record = false;
    size_t reach = SIZE_MAX;
    for (size_t seen = 0;
         !is_found && seen < reach && *text.data == '<' && bw_xml_tag_in(text, tag.end, &tag);) {
        if (!*tag.name)
            continue;
        const char *name = bw_xml_local_name(&tag);
        const bool is_root = !seen++;
        if (is_root && starts_other_format(text, &tag))
            break;
        if (is_root)
            reach = reach_from(text, &tag);
        has_record = has_record || opens_record(&scope, text, &tag);
        is_found = (has_record && (!format->marks || bw_is_listed(name, format->marks))) ||
                   (is_root && bw_is_listed(name, format->roots)) ||
                   asks_for(format->oai_prefix, text, &tag);
        pass_tag(&scope, text, &tag);
    }
    free(scope.declarations.at);
    return is_found;
}

static bool is_forbidden(uint32_t character) {
    return character < ' ' && !bw_is_one_of((char)character, "\t\n\r");
}

enum { BLOCK = 32 };

// The compiler does this a block at a time.
static bool may_need_mending(const char *block) {
    unsigned char found = 0;
    for (size_t i = 0; i < BLOCK; i++) {
        const unsigned char c = (unsigned char)block[i];
        found |= (unsigned char)((c == '&') | ((c < ' ') & (c != '\n')));
    }
    return found;
}

// Exporters write control characters and HTML's entities, which XML forbids.
static void put_mended(BwBuffer *out, BwStr text) {
    const char *end = text.data + text.size;
    const char *passed = text.data;
    for (const char *at = text.data, *checked = at; at < end; at++) {
        if (at >= checked) {
            while (end - at > BLOCK && !may_need_mending(at))
                at += BLOCK;
            checked = at + BW_MIN((size_t)(end - at), (size_t)BLOCK);
        }
        if (*at != '&' && !is_forbidden((unsigned char)*at))
            continue;
        const char *stop =
            *at == '&' ? memchr(at, ';', BW_MIN((size_t)(end - at), (size_t)LONGEST_ENTITY)) : at;
        const uint32_t character = stop && stop > at ? bw_entity(bw_span(at + 1, stop)) : 0;
        const bool is_control = stop && stop > at && at[1] == '#' && is_forbidden(character);
        if (*at == '&' && character < 0x80 && !is_control)
            continue;
        bw_put_str(out, bw_span(passed, at));
        bw_put_utf8(out, BW_MAX(character, (uint32_t)' '));
        at = stop;
        passed = at + 1;
    }
    bw_put_str(out, bw_span(passed, end));
}

// The record, inside an element that declares the namespaces around it. All is on the same lines.
static void make_document(Reader *reader, BwStr record) {
    const Scope *scope = &reader->scope;
    BwBuffer *out = &reader->document;
    out->size = 0;
    bw_put(out, "<w");
    for (size_t i = 0; i < scope->declarations.count; i++) {
        const BwStr declaration = bw_str(scope->declarations.at[i].text);
        bool is_hidden = false;
        for (size_t j = i + 1; j < scope->declarations.count; j++)
            is_hidden = is_hidden || bw_str_equal(name_of(declaration),
                                                  name_of(bw_str(scope->declarations.at[j].text)));
        bw_put_char(out, ' ');
        bw_put_str(out, is_hidden ? BW_STR("") : declaration);
    }
    bw_put_char(out, '>');
    put_mended(out, record);
    bw_put(out, "</w>");
}

// libxml2 tells of its own limits in words that are meant for its callers. NULL for other errors.
static const char *passed_limit(const xmlError *error) {
    const BwStr message = bw_str(error->message);
    if (bw_str_starts(message, "Excessive depth"))
        return "its elements are nested past the limit of 256";
    return bw_str_find(message, "huge text node") ? "a text in it is longer than the limit of 10 MB"
                                                  : NULL;
}

static void on_error(void *context, const xmlError *error) {
    Reader *reader = context;
    const char *limit = passed_limit(error);
    if (error->code == XML_ERR_NO_MEMORY && errno == ENOMEM && !limit)
        bw_out_of_memory();
    reader->has_unknown_prefix |= error->code == XML_NS_ERR_UNDEFINED_NAMESPACE;
    if (reader->error || (error->level != XML_ERR_FATAL && !limit))
        return;
    reader->error = limit ? limit : bw_clean(&reader->reading->arena, bw_str(error->message));
    reader->error_line = (uint32_t)BW_MAX(error->line, 1) - 1;
}

// A record that was copied out of its document has lost the declarations of its prefixes, which
// libxml2 then leaves in the names.
static void drop_prefixes(xmlNode *node) {
    for (; node; node = xmlNextElementSibling(node)) {
        const xmlChar *colon = xmlStrchr(node->name, ':');
        if (colon)
            xmlNodeSetName(node, colon + 1);
        drop_prefixes(xmlFirstElementChild(node));
    }
}

// The tree lasts until the next call. NULL if the record is not well formed.
static const xmlNode *parse(Reader *reader, BwStr record) {
    enum {
        OPTIONS = XML_PARSE_NONET | XML_PARSE_NOCDATA | XML_PARSE_COMPACT | XML_PARSE_IGNORE_ENC
    };
    make_document(reader, record);
    const BwBuffer *text = &reader->document;
    // A parser's dictionary only grows.
    if (reader->parser && ++reader->parsed % RECORDS_PER_READER)
        xmlReaderNewMemory(reader->parser, text->data, (int)text->size, NULL, NULL, OPTIONS);
    else {
        xmlFreeTextReader(reader->parser);
        reader->parser =
            bw_must(xmlReaderForMemory(text->data, (int)text->size, NULL, NULL, OPTIONS));
    }
    // Before libxml2 2.12, the error is not const.
    xmlTextReaderSetStructuredErrorHandler(reader->parser, (xmlStructuredErrorFunc)on_error,
                                           reader);
    const xmlNode *wrapper =
        xmlTextReaderRead(reader->parser) == 1 ? xmlTextReaderExpand(reader->parser) : NULL;
    if (!reader->error && !(wrapper && wrapper->children))
        reader->error = "it is not well formed";
    if (reader->error || !wrapper)
        return NULL;
    if (reader->has_unknown_prefix)
        drop_prefixes(wrapper->children);
    return wrapper->children;
}

// Most tags are told from a record's by the first letter of their local name. Gives the offset of
// the next other tag, or of the window's last, and counts those that it passes.
static size_t pass_inner_tags(const Reader *reader, size_t offset, size_t *items) {
    const BwStr window = reader->reading->input->window;
    const char *end = window.data + window.size;
    for (const char *at; (at = memchr(window.data + offset, '<', window.size - offset)); ++*items) {
        const char *local = at + 1 + (at[1] == '/');
        const char *stop = local;
        for (; (unsigned char)*stop > ' ' && *stop != '>' && *stop != '<'; stop++) {
            if (*stop == ':')
                local = stop + 1;
        }
        if (at[1] == '!' || stop == end || reader->starts_record[(unsigned char)*local])
            return (size_t)(at - window.data);
        offset = (size_t)(stop - window.data);
    }
    return offset;
}

// The size of the record that `first` opens at the window's start. It is whole if its end tag comes
// before the next record.
static size_t measure(const Reader *reader, BwXmlTag first, bool *is_whole) {
    BwInput *input = reader->reading->input;
    *is_whole = first.is_empty;
    size_t items = 0;
    for (BwXmlTag tag = first; !*is_whole;) {
        if (!bw_xml_find_tag(input, pass_inner_tags(reader, tag.end, &items), &tag))
            return input->window.size;
        if (++items > 2 * (size_t)BW_MAX_RECORD_ITEMS || tag.end > BW_MAX_RECORD_BYTES ||
            opens_record(&reader->scope, input->window, &tag))
            return tag.start;
        *is_whole = tag.closes && bw_same(tag.name, first.name);
        first.end = tag.end;
    }
    return first.end;
}

static void add_work(Reader *reader, const xmlNode *element, BwRecord *record) {
    BwArena *arena = &reader->reading->arena;
    if (!reader->scope.format->read(reader->reading, element, record))
        return;
    if (*reader->envelope.identifier && !bw_record_extra(record, "accession"))
        bw_record_keep(arena, record, "accession",
                       bw_from_markup(arena, bw_str(reader->envelope.identifier)));
    bw_reading_add(reader->reading, record);
}

// False if it had no end.
static bool read_record(Reader *reader, BwXmlTag first) {
    BwReading *reading = reader->reading;
    BwInput *input = reading->input;
    bool is_whole = false;
    const size_t size = measure(reader, first, &is_whole);
    BwRecord record = {.place = input->place};
    reader->error = NULL;
    reader->has_unknown_prefix = false;
    reader->envelope.awaits_record = false;
    const xmlNode *element = is_whole ? parse(reader, (BwStr){input->window.data, size}) : NULL;
    bw_input_consume(input, size);
    reading->last_line = input->place.line;
    if (reader->error)
        bw_report(reading->diag, BW_SKIPPED, record.place, "xml-syntax",
                  "skipped this <%s> record: %s (line %u)", first.name, reader->error,
                  record.place.line + reader->error_line);
    else if (!element)
        bw_report(reading->diag, BW_SKIPPED, record.place, "xml-syntax",
                  "skipped this <%s> record: it has no end tag, or none within the limits of 64 MB "
                  "and 2,000,000 elements",
                  first.name);
    else if (!reader->envelope.holds_no_work)
        add_work(reader, element, &record);
    bw_arena_clear(&reading->arena);
    return is_whole;
}

static bool closes_record(const Reader *reader, const BwXmlTag *tag) {
    BwXmlTag opening = *tag;
    opening.closes = false;
    return tag->closes && opens_record(&reader->scope, reader->reading->input->window, &opening);
}

// Follows the tag at the window's start, which is in no record.
static void pass_outer_tag(Reader *reader, const BwXmlTag *tag, bool is_reported) {
    BwReading *reading = reader->reading;
    const bool is_end = closes_record(reader, tag);
    if (is_end && !reader->namesakes) {
        if (!is_reported)
            bw_report(reading->diag, BW_SKIPPED, reading->input->place, "xml-syntax",
                      "skipped the record that this </%s> ends: it has no start tag", tag->name);
        reader->envelope.awaits_record = false;
        return;
    }
    reader->namesakes -= is_end;
    bw_xml_envelope_follow(&reader->envelope, reading->input, tag, reading->diag);
    pass_tag(&reader->scope, reading->input->window, tag);
}

// Nothing is lost where only the root's end tag is cut short.
static bool breaks_off(const Reader *reader) {
    const BwStr rest = bw_str_trim(reader->reading->input->window);
    return bw_str_starts(rest, "</") ? reader->scope.depth > 1
                                     : reader->scope.depth || bw_str_find(rest, "<");
}

void bw_xml_read_records(const BwXmlFormat *format, BwReading *reading) {
    BwInput *input = reading->input;
    if (!bw_prepare_xml(input, reading->diag))
        return;
    Reader reader = {.reading = reading, .scope.format = format};
    BwStr names = bw_str(format->records);
    for (BwStr name; bw_str_split(&names, " ", &name);)
        reader.starts_record[(unsigned char)*name.data] = true;
    bool is_reported = false;
    bool is_own = bw_xml_sniff(&(BwXmlFormat){.roots = format->roots}, input->window) ||
                  bw_xml_sniff(&(BwXmlFormat){.roots = REPLIES}, input->window);
    const BwPlace start = input->place;
    for (BwXmlTag tag; bw_xml_next_tag(input, reading->diag, &tag, &is_reported);) {
        bw_input_consume(input, tag.start);
        tag.end -= tag.start;
        tag.start = 0;
        const bool is_named_so = opens_record(&reader.scope, input->window, &tag);
        is_own = is_own || is_named_so;
        if (is_named_so && !bw_xml_opens_envelope(input, &tag)) {
            is_reported = !read_record(&reader, tag);
            continue;
        }
        reader.namesakes += is_named_so;
        pass_outer_tag(&reader, &tag, is_reported);
        bw_input_consume(input, tag.end);
    }
    if (!is_own)
        bw_report(reading->diag, BW_ERROR, start, "unknown-format", "it holds no <%.*s> record",
                  (int)strcspn(format->records, " "), format->records);
    else if (breaks_off(&reader) && !is_reported)
        bw_report(reading->diag, BW_SKIPPED, input->place, "xml-syntax",
                  "the XML breaks off here, before its last end tag");
    bw_input_consume(input, input->window.size);
    xmlFreeTextReader(reader.parser);
    free(reader.scope.declarations.at);
    free(reader.document.data);
}
