// The files that list many items for machines: records, the sitemap and the search index.
#include "base/escape.h"
#include "pages/view.h"
#include "record/date.h"

static void end_records(BwRecordWriter *writer) {
    BwDiag unheard = {0}; // what a format cannot hold is in the RDF beside it
    bw_record_writer_end(writer, &unheard);
}

void bw_write_work(const BwPages *pages, const BwItem *work, const BwFormat *format,
                   BwOutput *output) {
    BwArena arena = {0};
    BwRecord record;
    BwRecordWriter writer;
    bw_weave_record(pages->weave, work->work, &arena, &record);
    bw_record_writer_begin(&writer, format, output, true);
    bw_record_writer_add(&writer, &record, bw_wanted_key(&arena, format, &record), NULL);
    end_records(&writer);
    bw_arena_free(&arena);
}

static const char *unique_key(BwArena *arena, BwMap *taken, const char *wanted) {
    const char *key = wanted;
    const uint64_t hash = bw_hash_text(wanted, 0);
    while (!bw_map_first_visit(taken, bw_hash_text(key, 0))) {
        uint64_t *count = bw_map_at(taken, hash);
        *count += key != wanted;
        key = bw_arena_format(arena, "%s-%llu", wanted, (unsigned long long)*count);
    }
    return key;
}

void bw_write_works(const BwPages *pages, BwItems works, const BwFormat *format, bool is_whole,
                    BwOutput *output) {
    BwArena arena = {0};
    BwMap keys = {0};
    BwRecordWriter writer;
    bw_record_writer_begin(&writer, format, output, true);
    for (size_t i = 0; is_whole && i < pages->preambles.count; i++)
        bw_record_writer_add(
            &writer, &(BwRecord){BW_PREAMBLE, .field[BW_NOTE_TEXT] = pages->preambles.at[i]}, NULL,
            NULL);
    for (size_t i = 0; i < works.count && !output->error; i++) {
        const BwItem *work = bw_items_at(pages, works, i);
        BwRecord record;
        if (is_whole)
            bw_weave_record(pages->weave, work->work, &arena, &record);
        else
            bw_item_brief(pages, work, &arena, &record);
        bw_record_writer_add(&writer, &record,
                             unique_key(&arena, &keys, bw_wanted_key(&arena, format, &record)),
                             NULL);
        bw_arena_clear(&arena);
    }
    end_records(&writer);
    bw_map_free(&keys);
    bw_arena_free(&arena);
}

static void open_sitemap(BwBuffer *out, const char *element) {
    bw_put_format(out,
                  "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<%s "
                  "xmlns=\"http://www.sitemaps.org/schemas/sitemap/0.9\">\n",
                  element);
}

void bw_write_sitemap(const BwPages *pages, size_t part, BwOutput *output) {
    const size_t indexes = BW_COUNT(BW_INDEX_FOLDERS);
    const size_t end = BW_MIN((part + 1) * BW_URLS_PER_SITEMAP, bw_sitemap_size(pages));
    BwBuffer *out = &output->buffer;
    open_sitemap(out, "urlset");
    for (size_t i = part * BW_URLS_PER_SITEMAP; i < end && bw_output_drain(output); i++) {
        bw_put(out, "<url><loc>");
        bw_put_xml(out, bw_str(pages->base));
        bw_put(out, i < indexes ? BW_INDEX_FOLDERS[i] : pages->items.at[i - indexes].path);
        bw_put(out, i < indexes ? "</loc></url>\n" : "/</loc></url>\n");
    }
    bw_put(out, "</urlset>\n");
}

void bw_write_sitemap_index(const BwPages *pages, BwOutput *output) {
    BwBuffer *out = &output->buffer;
    open_sitemap(out, "sitemapindex");
    for (size_t part = 0; part < bw_part_count(bw_sitemap_size(pages), BW_URLS_PER_SITEMAP);
         part++) {
        bw_put(out, "<sitemap><loc>");
        bw_put_xml(out, bw_str(pages->base));
        bw_put_format(out, "sitemap-%zu.xml</loc></sitemap>\n", part + 1);
    }
    bw_put(out, "</sitemapindex>\n");
}

static void add_work_columns(const BwPages *pages, const BwItem *item, BwDatum *row) {
    BwArena *arena = row->arena;
    BwRecord record;
    bw_item_brief(pages, item, arena, &record);
    const BwNames byline = bw_record_byline(&record);
    BwBuffer text = {0};
    BW_EACH (name, byline) {
        bw_put(&text, text.size ? ", " : "");
        bw_put(&text, bw_name_is_others(name) ? "et al." : bw_name_display(arena, name, false));
    }
    bw_set_text(row, NULL, bw_buffer_finish(&text, arena));
    bw_set_text(row, NULL, bw_plain(arena, bw_record_venue(&record)));
    bw_set_text(row, NULL, bw_date_year(arena, record.field[BW_DATE]));
    BwBuffer unseen = {0};
    bw_put(&unseen, record.field[BW_DOI]);
    BW_EACH (keyword, record.list[BW_KEYWORDS])
        bw_put_format(&unseen, " %s", *keyword);
    bw_set_text(row, NULL, bw_plain(arena, bw_buffer_finish(&unseen, arena)));
}

// A row has a path and a name; a work's also its byline, venue, year and further words to find it
// by.
void bw_write_search_index(const BwPages *pages, BwOutput *output) {
    BwArena arena = {0};
    bw_put(&output->buffer, "window.bibweaveIndex = [\n");
    for (size_t i = 0; i < pages->first_of[BW_ITEM_CITED] && bw_output_drain(output); i++) {
        const BwItem *item = &pages->items.at[i];
        BwDatum *row = bw_set_list(bw_datum_root(&arena), "row");
        bw_set_text(row, NULL, item->path);
        bw_set_text(row, NULL, bw_item_name(&arena, item));
        if (item->work)
            add_work_columns(pages, item, row);
        bw_put(&output->buffer, i ? ",\n" : "");
        bw_put_datum_json(&output->buffer, row);
        bw_arena_clear(&arena);
    }
    bw_put(&output->buffer, "\n];\n");
    bw_arena_free(&arena);
}
