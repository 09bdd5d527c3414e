// The values that the templates of one HTML page get. docs/templates.md lists them.
#ifndef BW_PAGES_VIEW_H
#define BW_PAGES_VIEW_H

#include "pages/model.h"

typedef struct {
    const BwPages *pages;
    BwArena arena;
    BwDatum *values;
    const char *root; // the way up to the site's top: ./ or ../../
} BwView;

// Sets what every page has. `path` is a folder or a file of the site.
void bw_view_begin(BwView *view, const BwPages *pages, const char *path);
void bw_view_name(BwView *view, const char *title, const char *folder, size_t part);
bool bw_view_end(BwView *view, const char *template, BwOutput *output, BwDiag *diag);

const char *bw_view_html(BwView *view, const char *rich);   // takes NULL
const char *bw_view_href(BwView *view, const BwItem *item); // takes NULL
const char *bw_safe_link(BwArena *arena, const char *url);  // NULL unless a browser may follow it
// Appends an object with `name` and `href`.
BwDatum *bw_view_link(BwDatum *list, const char *name, const char *href);
BwDatum *bw_view_item_link(BwView *view, BwDatum *list, const BwItem *item);
void bw_view_names(BwView *view, BwDatum *parent, const char *name, BwNames names, size_t most);
void bw_view_title(BwView *view, BwDatum *parent, const BwRecord *record);
void bw_view_venue(BwView *view, BwDatum *parent, const BwRecord *record);
void bw_view_work_links(BwView *view, BwDatum *parent, const BwRecord *record, bool with_all);
void bw_view_entries(BwView *view, const char *name, BwItems works);
void bw_view_years(BwView *view, BwItems works, size_t part); // with its pager
void bw_view_pager(BwView *view, size_t part, size_t parts);
void bw_view_chart(BwView *view, const BwYear *years, size_t count);

const char *bw_item_name(BwArena *arena, const BwItem *item); // plain text
const char *bw_item_qualifier(const BwItem *item);   // a year or homonym number to show beside it
const char *bw_record_title(const BwRecord *record); // rich text
const char *bw_record_venue(const BwRecord *record); // rich text, or NULL
BwNames bw_record_byline(const BwRecord *record);    // its authors, or else its editors
const char *bw_record_language(const BwRecord *record); // a tag, or NULL
const char *bw_record_pdf(BwArena *arena, const BwRecord *record);

// Each gives the name of its template.
const char *bw_view_work(BwView *view, const BwItem *item, size_t part);
const char *bw_view_entity(BwView *view, const BwItem *item, size_t part);
const char *bw_view_index(BwView *view, BwItemKind kind, size_t part);
void bw_view_totals(BwView *view);

// For search engines: `json_ld_html`, and a work's `citation_tags`.
void bw_view_work_metadata(BwView *view, const BwItem *item, const BwRecord *record);
void bw_view_entity_metadata(BwView *view, const BwItem *item);

#endif
