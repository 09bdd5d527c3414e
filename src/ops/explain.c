#include "ops/explain.h"

#include "base/escape.h"
#include "base/minted.h"
#include "identity/works/match.h"

typedef struct {
    BwWoven *woven;
    BwArena arena;
    BwBuffer *out;
} Report;

static const char *shown_iri(Report *report, const char *iri) {
    const char *path = report->woven->settings->options.base
                           ? bw_minted_path_under(bw_str(iri), BW_DEFAULT_BASE)
                           : NULL;
    return path ? bw_arena_format(&report->arena, "%s%s", report->woven->settings->options.base,
                                  path)
                : iri;
}

static const char *place_text(Report *report, uint32_t record) {
    const BwPlace place = report->woven->set->records.at[record].place;
    return bw_arena_format(&report->arena, "%s:%u", place.file, place.line);
}

static const char *names_text(BwArena *arena, const BwRecord *record, BwRole role) {
    BwBuffer text = {0};
    const BwNames names = bw_record_names(record, role);
    BW_EACH (name, names)
        bw_put_format(&text, "%s%s", text.size ? "; " : "",
                      bw_either(bw_name_display(arena, name, true), name->part[BW_AGENT]));
    return text.data ? bw_buffer_finish(&text, arena) : NULL;
}

// Values are numbered: the fields, then the roles, then the lists, references and funding.
enum {
    FIRST_ROLE = BW_FIELD_COUNT,
    FIRST_LIST = FIRST_ROLE + BW_ROLE_COUNT,
    REFERENCES = FIRST_LIST + BW_SPELLINGS,
    FUNDING,
    VALUE_COUNT
};

static const char *value_text(BwArena *arena, const BwRecord *record, unsigned value) {
    if (value < FIRST_ROLE)
        return bw_plain(arena, record->field[value]);
    if (value < FIRST_LIST)
        return names_text(arena, record, (BwRole)(value - FIRST_ROLE));
    const size_t count = value == REFERENCES ? record->references.count
                         : value == FUNDING  ? record->funding.count
                                             : 0;
    if (value >= REFERENCES)
        return count ? bw_arena_format(arena, "%zu", count) : NULL;
    BwBuffer text = {0};
    BW_EACH (item, record->list[value - FIRST_LIST])
        bw_put_format(&text, "%s%s", text.size ? "; " : "", *item);
    return text.data ? bw_buffer_finish(&text, arena) : NULL;
}

static void explain_value(Report *report, const BwRecord *merged, const BwRecord *sources,
                          const uint32_t *members, size_t count, unsigned value) {
    BwArena *arena = &report->arena;
    const char *text = value_text(arena, merged, value);
    if (!text)
        return;
    size_t giver = 0;
    while (giver < count && !bw_same(value_text(arena, &sources[giver], value), text))
        giver++;
    const char *name = value < FIRST_ROLE   ? bw_field_name((BwField)value)
                       : value < FIRST_LIST ? bw_role_name((BwRole)(value - FIRST_ROLE))
                       : value < REFERENCES ? bw_list_name((BwList)(value - FIRST_LIST))
                       : value == FUNDING   ? "funding"
                                            : "references";
    bw_put_format(report->out, "    %-15s ", name);
    bw_put_printable(report->out, bw_str(text));
    bw_put_format(report->out, "  <- %s\n",
                  giver < count ? place_text(report, members[giver]) : "the records together");
    for (size_t i = 0; i < count; i++) {
        const char *other = value_text(arena, &sources[i], value);
        if (!other || bw_same(other, text))
            continue;
        bw_put_format(report->out, "    %-15s (%s has: ", "", place_text(report, members[i]));
        bw_put_printable(report->out, bw_str(other));
        bw_put(report->out, ")\n");
    }
}

static void explain_work(Report *report, const BwWork *work) {
    const BwWeave *weave = &report->woven->weave;
    const uint32_t *members = weave->members.at + work->first_member;
    BwRecord *sources = bw_arena_alloc(&report->arena, work->member_count, sizeof *sources);
    BwMap is_member = {0};
    bw_put_format(report->out, "%s\n  records, the one that wins conflicts first:\n",
                  shown_iri(report, work->iri));
    for (size_t i = 0; i < work->member_count; i++) {
        bw_record_unpack(&report->arena, report->woven->set->records.at[members[i]].packed,
                         &sources[i]);
        bw_put_format(report->out, "    %s  %s%s%s\n", place_text(report, members[i]),
                      BW_ORIGINS[sources[i].origin].name, sources[i].field[BW_KEY] ? "  " : "",
                      bw_either(sources[i].field[BW_KEY], ""));
        bw_map_first_visit(&is_member, members[i]);
    }
    if (work->member_count > 1)
        bw_put(report->out, "  merged:\n");
    BW_EACH (reason, weave->reasons) {
        if (bw_map_get(&is_member, reason->a))
            bw_put_format(report->out, "    %s and %s: %s\n", place_text(report, reason->a),
                          place_text(report, reason->b), reason->why);
    }
    BW_EACH (pair, weave->near_pairs) {
        const bool is_first = bw_map_get(&is_member, pair->a);
        if (is_first || bw_map_get(&is_member, pair->b))
            bw_put_format(report->out, "  left apart from %s: %s\n",
                          place_text(report, is_first ? pair->b : pair->a), pair->why);
    }
    BwRecord merged;
    bw_record_unpack(&report->arena, work->packed, &merged);
    bw_put(report->out, "  values:\n");
    for (unsigned value = 0; value < VALUE_COUNT; value++)
        explain_value(report, &merged, sources, members, work->member_count, value);
    bw_map_free(&is_member);
}

static bool names_work(Report *report, const BwWork *work, uint64_t wanted) {
    BwRecord record;
    BwTexts selectors = {0};
    bw_record_unpack(&report->arena, work->packed, &record);
    bw_record_selectors(&report->arena, &record, &selectors);
    BW_APPEND(&report->arena, selectors, work->iri);
    BW_EACH (other, record.list[BW_SAME_AS])
        BW_APPEND(&report->arena, selectors, *other);
    BW_EACH (selector, selectors) {
        if (bw_selector_hash(&report->arena, *selector) == wanted)
            return true;
    }
    return false;
}

static void explain_entity(Report *report, const BwEntity *entity) {
    const BwWeave *weave = &report->woven->weave;
    bw_put_format(report->out, "%s\n  name: %s\n  identifiers: %s\n  named in:\n",
                  shown_iri(report, entity->part[BW_ENTITY_IRI]),
                  bw_either(entity->part[BW_ENTITY_NAME], "none"),
                  bw_either(entity->part[BW_ENTITY_IDS], "none"));
    BW_EACH (work, weave->works) {
        const size_t end = work == &BW_LAST(weave->works) ? weave->links.count : work[1].first_link;
        for (size_t link = work->first_link; link < end; link++) {
            const uint32_t number = weave->links.at[link];
            if (!number || &weave->entities.at[weave->entity_of.at[number - 1]] != entity)
                continue;
            BwEntity mention;
            bw_entity_unpack(bw_interner_get(&weave->mentions, number), &mention);
            bw_put_format(report->out, "    %s  as %s  %s\n",
                          place_text(report, weave->members.at[work->first_member]),
                          bw_either(mention.part[BW_ENTITY_NAME],
                                    bw_either(mention.part[BW_ENTITY_TEXT], "an identifier")),
                          bw_either(mention.part[BW_ENTITY_DBLP],
                                    bw_either(mention.part[BW_ENTITY_IDS], "")));
        }
    }
}

bool bw_explain(BwWoven *woven, const char *about, BwBuffer *out) {
    Report report = {woven, {0}, out};
    const BwWeave *weave = bw_woven_entities(woven);
    const uint64_t wanted = bw_selector_hash(&report.arena, about);
    const size_t start = out->size;
    BW_EACH (work, weave->works) {
        if (work->kind == BW_WORK && names_work(&report, work, wanted))
            explain_work(&report, work);
        bw_arena_clear(&report.arena);
    }
    const bool is_work = out->size > start;
    BW_EACH (entity, weave->entities) {
        const char *const names[] = {entity->part[BW_ENTITY_IRI], entity->part[BW_ENTITY_NAME],
                                     entity->part[BW_ENTITY_IDS]};
        bool is_named = false;
        for (size_t i = 0; i < BW_COUNT(names) && !is_work; i++)
            is_named =
                is_named || (names[i] && bw_selector_hash(&report.arena, names[i]) == wanted);
        if (is_named)
            explain_entity(&report, entity);
        bw_arena_clear(&report.arena);
    }
    bw_arena_free(&report.arena);
    return out->size > start ||
           BW_FAIL(woven->settings->diag, bw_in_file(NULL), "not-found",
                   "'%.100s' is no key, DOI, IRI or name of the inputs", about);
}

void bw_list_near_pairs(BwWoven *woven, BwOutput *output) {
    Report report = {woven, {0}, &output->buffer};
    const BwWeave *weave = bw_woven_works(woven);
    BW_EACH (pair, weave->near_pairs) {
        BwRecord records[2];
        BwTexts selectors[2] = {{0}};
        for (size_t i = 0; i < 2; i++) {
            bw_record_unpack(&report.arena, woven->set->records.at[i ? pair->b : pair->a].packed,
                             &records[i]);
            bw_record_selectors(&report.arena, &records[i], &selectors[i]);
        }
        // Two entries with one key need another name.
        const size_t choice = bw_same(selectors[0].at[0], selectors[1].at[0]) &&
                              selectors[0].count > 1 && selectors[1].count > 1;
        bw_put(report.out, "same");
        for (size_t i = 0; i < 2; i++) {
            bw_put_char(report.out, ' ');
            bw_put_selector(report.out, selectors[i].at[choice]);
        }
        bw_put(report.out, "  # ");
        bw_put_printable(
            report.out,
            bw_str(bw_arena_format(&report.arena, "%s: %.80s (%s, %s)", pair->why,
                                   bw_plain(&report.arena, records[0].field[BW_TITLE]),
                                   place_text(&report, pair->a), place_text(&report, pair->b))));
        bw_put_char(report.out, '\n');
        bw_arena_clear(&report.arena);
        bw_output_drain(output);
    }
    bw_arena_free(&report.arena);
}
