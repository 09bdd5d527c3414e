#include "formats/xml/tree.h"

#include "formats/common/deferred.h"
#include "record/extras.h"
#include "text/markup.h"

#include <errno.h>
#include <libxml/xmlreader.h>

enum { LONGEST_ENTITY = 32 };

typedef struct {
    BwReading *reading;
    const char *error; // the first
    uint32_t error_line;
    bool has_unknown_prefix;
} Reader;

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
void bw_xml_put_mended(BwBuffer *out, BwStr text) {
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

static void free_parser(void *parser) {
    xmlFreeTextReader(parser);
}

// The tree lasts until the next call. NULL if the record is not well formed.
static const xmlNode *parse(Reader *reader, BwStr text) {
    enum {
        OPTIONS = XML_PARSE_NONET | XML_PARSE_NOCDATA | XML_PARSE_COMPACT | XML_PARSE_IGNORE_ENC
    };
    BwReading *reading = reader->reading;
    xmlTextReader *parser = reading->parser.state;
    if (parser) {
        xmlTextReaderSetStructuredErrorHandler(parser, (xmlStructuredErrorFunc)on_error, reader);
        xmlReaderNewMemory(parser, text.data, (int)text.size, NULL, NULL, OPTIONS);
    } else
        parser = bw_must(xmlReaderForMemory(text.data, (int)text.size, NULL, NULL, OPTIONS));
    reading->parser.state = parser;
    reading->parser.free = free_parser;
    // Before libxml2 2.12, the error is not const.
    xmlTextReaderSetStructuredErrorHandler(parser, (xmlStructuredErrorFunc)on_error, reader);
    const xmlNode *wrapper = xmlTextReaderRead(parser) == 1 ? xmlTextReaderExpand(parser) : NULL;
    if (!reader->error && !(wrapper && wrapper->children))
        reader->error = "it is not well formed";
    if (reader->error || !wrapper)
        return NULL;
    if (reader->has_unknown_prefix)
        drop_prefixes(wrapper->children);
    return wrapper->children;
}

static void add_work(BwReading *reading, const BwXmlCut *cut, const xmlNode *element) {
    BwRecord record = {.place = cut->place};
    if (!cut->format->read(reading, element, &record))
        return;
    if (*cut->identifier && !bw_record_extra(&record, "accession"))
        bw_record_keep(&reading->arena, &record, "accession",
                       bw_from_markup(&reading->arena, bw_str(cut->identifier)));
    bw_reading_add(reading, &record);
}

static bool read_cut(BwReading *reading, void *item) {
    const BwXmlCut *cut = item;
    Reader reader = {.reading = reading};
    const xmlNode *element = parse(&reader, cut->document);
    if (!element)
        bw_report(reading->diag, BW_SKIPPED, cut->place, "xml-syntax",
                  "skipped this <%s> record: %s (line %u)", cut->name, reader.error,
                  cut->place.line + reader.error_line);
    else if (!cut->holds_no_work)
        add_work(reading, cut, element);
    return true;
}

void bw_xml_defer(BwReading *reading, BwXmlCut cut) {
    BwArena *arena = bw_deferred_arena(reading);
    BwXmlCut *copy = bw_arena_alloc(arena, 1, sizeof *copy);
    *copy = cut;
    copy->document = bw_deferred_text(reading, cut.document);
    copy->name = bw_arena_text(arena, cut.name);
    copy->identifier = bw_arena_text(arena, cut.identifier);
    bw_defer(reading, (BwDeferred){read_cut, NULL, copy, cut.document.size, reading->last_line});
}
