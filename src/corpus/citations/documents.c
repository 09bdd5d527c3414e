#include "corpus/citations/documents.h"

#include "base/files.h"
#include "base/limits.h"
#include "text/encoding.h"

#include <libxml/xmlreader.h>
#include <unistd.h>

enum { MOST_FILES = 1000 };

typedef enum { TEX, AUX, BCF, MARKDOWN } Kind;

static Kind kind_of(BwArena *arena, const char *path, BwStr text) {
    const char *extension = bw_arena_lower(arena, bw_str(strrchr(path, '.')));
    if (bw_is_listed(extension, ".md .markdown .qmd .rmd"))
        return MARKDOWN;
    if (bw_is_listed(extension, ".tex .ltx .rnw"))
        return TEX;
    if (bw_same(extension, ".bcf") || bw_str_find(text, "<bcf:controlfile"))
        return BCF;
    if (bw_same(extension, ".aux") || bw_str_find(text, "\\citation{") ||
        bw_str_find(text, "\\abx@aux@"))
        return AUX;
    return bw_str_find(text, "cite{") || bw_str_find(text, "\\begin{") ? TEX : MARKDOWN;
}

static bool scan_control_file(BwCitingText *text, BwDiag *diag) {
    xmlTextReaderPtr reader =
        bw_must(xmlReaderForMemory(text->text.data, (int)text->text.size, NULL, "UTF-8",
                                   XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING));
    int status = 0;
    while ((status = xmlTextReaderRead(reader)) == 1) {
        const xmlNode *node = xmlTextReaderCurrentNode(reader);
        if (xmlTextReaderNodeType(reader) != XML_READER_TYPE_TEXT || !node->parent ||
            !bw_same((const char *)node->parent->name, "citekey"))
            continue;
        text->place.line = node->parent->line;
        bw_add_citation(&(BwCitingText){text->citations, bw_str((const char *)node->content),
                                        (const char *)node->content, .place = text->place},
                        bw_str((const char *)node->content));
    }
    xmlFreeTextReader(reader);
    return !status || BW_FAIL(diag, bw_in_file(text->place.file), "cited",
                              "this .bcf is not whole, as after a run of LaTeX that failed");
}

static bool scan_tex(BwCitingText *text, bool has_comments, BwDiag *diag) {
    const BwPlace place = bw_in_file(text->place.file);
    bw_scan_tex(text, has_comments);
    if (text->open_arguments > BW_MAX_OPEN_ARGUMENTS)
        return BW_FAIL(diag, place, "limit",
                       "more of its arguments are never closed than the limit of %d",
                       BW_MAX_OPEN_ARGUMENTS);
    if (text->has_long_argument)
        bw_report(diag, BW_WARNING, place, "limit",
                  "an argument does not end within the limit of %d MB, so citations may be missed",
                  BW_MAX_ARGUMENT_MB);
    return true;
}

// TeX looks beside the main file, and the packages for importing beside the file that names it.
static const char *find_included(BwArena *arena, const char *name, const char *const *beside) {
    for (size_t i = 0; i < 4; i++) {
        const char *slash = *name == '/' ? NULL : strrchr(beside[i / 2], '/');
        const char *path = bw_arena_format(
            arena, "%s%s%s", slash ? bw_arena_str(arena, bw_span(beside[i / 2], slash + 1)) : "",
            name, i % 2 ? "" : ".tex");
        if (access(path, F_OK) == 0 && !bw_is_folder(path))
            return path;
    }
    return NULL;
}

typedef struct {
    BwCitations *citations;
    BwDiag *diag;
    BwTexts files; // the main one first
    BwMap seen;
    Kind kind;
} Document;

static void add_included(Document *document, const BwCitingText *text) {
    BwArena *arena = &document->citations->arena;
    BW_EACH (name, text->included) {
        const char *path =
            find_included(arena, *name, (const char *[]){*document->files.at, text->place.file});
        if (!path)
            bw_report(document->diag, BW_WARNING, bw_in_file(text->place.file), "cited",
                      "it includes '%.200s', which was not found, so citations may be missed",
                      *name);
        else if (bw_map_first_visit(&document->seen,
                                    bw_hash_text(bw_absolute_path(arena, path), 0)))
            BW_APPEND(arena, document->files, path);
    }
}

static bool read_file(Document *document, size_t index) {
    const char *path = document->files.at[index];
    BwBuffer content = {0};
    bool ok = bw_read_text_file(path, BW_MAX_RECORD_BYTES, &content, document->diag);
    BwCitingText text = {document->citations, bw_buffer_str(&content), bw_buffer_text(&content),
                         .place = {path, 1, 1}};
    if (!index)
        document->kind = kind_of(&document->citations->arena, path, text.text);
    if (document->kind == BCF)
        ok = ok && scan_control_file(&text, document->diag);
    else if (document->kind == MARKDOWN)
        bw_scan_markdown(&text);
    else
        ok = ok && scan_tex(&text, document->kind == TEX, document->diag);
    add_included(document, &text);
    free(content.data);
    return ok;
}

bool bw_read_citations(BwCitations *citations, const char *path, BwDiag *diag) {
    Document document = {citations, diag, .kind = TEX};
    BW_APPEND(&citations->arena, document.files, path);
    bool ok = true;
    for (size_t i = 0; ok && i < document.files.count; i++)
        ok = i < MOST_FILES ? read_file(&document, i)
                            : BW_FAIL(diag, bw_in_file(path), "cited",
                                      "it includes more than the limit of %d files", MOST_FILES);
    bw_map_free(&document.seen);
    return ok;
}
