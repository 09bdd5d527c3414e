// Where a person, a venue or an organization is named, and why those places are one person.
#include "base/escape.h"
#include "identity/entities/evidence.h"
#include "ops/explain_parts.h"

typedef struct {
    BwAudit *audit;
    const BwWeave *weave;
    BwEntries places;  // an entity, and a pair of a work and its mention of it; sorted
    BwEntries reasons; // an entity, and the index of one of `person_reasons`; sorted
    size_t next_place;
    size_t next_reason;
    uint32_t *work_with; // by a mention's number, a work that has it
} Explainer;

static uint32_t entity_of(const BwWeave *weave, uint32_t mention) {
    return weave->entity_of.at[mention - 1];
}

static BwEntity mention_of(const BwWeave *weave, uint32_t number) {
    BwEntity mention;
    bw_entity_unpack(bw_interner_get(&weave->mentions, number), &mention);
    return mention;
}

static const char *place_of(const Explainer *explainer, uint32_t work) {
    const BwWeave *weave = explainer->weave;
    return bw_audit_place(explainer->audit, weave->members.at[weave->works.at[work].first_member]);
}

static void put_place(const Explainer *explainer, uint32_t work, uint32_t number) {
    const BwEntity mention = mention_of(explainer->weave, number);
    const char *const *part = mention.part;
    BwBuffer *out = explainer->audit->out;
    bw_put_format(out, "    %s  as ", place_of(explainer, work));
    bw_put_printable(out, bw_str(bw_either(part[BW_ENTITY_NAME],
                                           bw_either(part[BW_ENTITY_TEXT], "an identifier"))));
    const BwEntityPart details[] = {BW_ENTITY_HOMONYM, BW_ENTITY_DBLP, BW_ENTITY_IDS,
                                    BW_ENTITY_NODES};
    for (size_t i = 0; i < BW_COUNT(details); i++) {
        if (part[details[i]] && !bw_starts(part[details[i]], "_:"))
            bw_put_format(out, "  %s", part[details[i]]);
    }
    bw_put_char(out, '\n');
}

// The coauthors of a mention that may be coauthors in another paper of its person too.
static void put_shared_coauthors(const Explainer *explainer, uint32_t mention, BwEntries places) {
    enum { MOST_PAPERS_SEARCHED = 2000 };
    const BwWeave *weave = explainer->weave;
    const BwEntity own = mention_of(weave, mention);
    const BwWork *work = &weave->works.at[explainer->work_with[mention]];
    size_t count = 0;
    for (size_t slot = 0; slot < work->link_count; slot++) {
        const uint32_t number = weave->links.at[work->first_link + slot];
        if (!number || number == mention)
            continue;
        const BwEntity coauthor = mention_of(weave, number);
        const BwNameTag tag = bw_evidence_of(&coauthor).tag;
        const size_t papers =
            bw_has_coauthor(&own, tag) ? BW_MIN(places.count, (size_t)MOST_PAPERS_SEARCHED) : 0;
        bool is_shared = false;
        for (size_t i = 0; i < papers && !is_shared; i++) {
            const BwEntity other = mention_of(weave, bw_second(places.at[i].value));
            is_shared = bw_second(places.at[i].value) != mention && bw_has_coauthor(&other, tag);
        }
        if (!is_shared)
            continue;
        bw_put(explainer->audit->out, count ? ", " : " (");
        bw_put_printable(explainer->audit->out, bw_str(coauthor.part[BW_ENTITY_NAME]));
        count++;
    }
    bw_put(explainer->audit->out, count ? ")" : "");
}

// Takes the run of an entity's entries, which starts at `*next` if there is one.
static BwEntries take_run(const BwEntries *entries, size_t *next, uint32_t entity) {
    const size_t start = *next;
    if (start == entries->count || entries->at[start].key != entity)
        return (BwEntries){0};
    *next = bw_entries_run_end(entries, start);
    return (BwEntries){entries->at + start, *next - start, 0};
}

static void explain_entity(Explainer *explainer, uint32_t index) {
    BwAudit *audit = explainer->audit;
    const char *const *part = explainer->weave->entities.at[index].part;
    const BwEntries places = take_run(&explainer->places, &explainer->next_place, index);
    const BwEntries reasons = take_run(&explainer->reasons, &explainer->next_reason, index);
    bw_put_format(audit->out, "%s\n  name: %s\n  identifiers: %s\n  named in:\n",
                  bw_audit_iri(audit, part[BW_ENTITY_IRI]), bw_either(part[BW_ENTITY_NAME], "none"),
                  bw_either(part[BW_ENTITY_IDS], "none"));
    BW_EACH (place, places)
        put_place(explainer, bw_first(place->value), bw_second(place->value));
    bw_put(audit->out, reasons.count ? "  one person because:\n" : "");
    BW_EACH (reason, reasons) {
        const BwRecordPair *pair = &explainer->weave->person_reasons.at[reason->value];
        bw_put_format(audit->out, "    %s and %s: %s",
                      place_of(explainer, explainer->work_with[pair->a]),
                      place_of(explainer, explainer->work_with[pair->b]), pair->why);
        if (strstr(pair->why, "coauthors"))
            put_shared_coauthors(explainer, pair->b, places);
        bw_put_char(audit->out, '\n');
    }
}

static bool answers_to(BwArena *arena, const BwEntity *entity, uint64_t wanted) {
    BwTexts names = {0};
    BW_APPEND(arena, names, entity->part[BW_ENTITY_IRI]);
    BW_APPEND(arena, names, entity->part[BW_ENTITY_NAME]);
    BwStr ids = bw_str(entity->part[BW_ENTITY_IDS]);
    for (BwStr id; bw_str_split(&ids, " ", &id);)
        BW_APPEND(arena, names, bw_arena_str(arena, id));
    BW_EACH (name, names) {
        if (*name && bw_selector_hash(arena, *name) == wanted)
            return true;
    }
    return false;
}

// The entities that answer to the word, or that some record names so; sorted.
static BwKeys find_entities(BwAudit *audit, const BwWeave *weave, const char *about) {
    const uint64_t wanted = bw_selector_hash(&audit->arena, about);
    BwKeys found = {0};
    for (size_t i = 0; i < weave->entities.count; i++) {
        if (!bw_entity_is_own(&weave->entities.at[i]) &&
            answers_to(&audit->arena, &weave->entities.at[i], wanted))
            BW_PUSH(found, i);
        bw_arena_clear(&audit->arena);
    }
    for (uint32_t number = 1; number <= bw_interner_count(&weave->mentions); number++) {
        const BwEntity mention = mention_of(weave, number);
        if (bw_entity_class(&mention) != BW_CLASS_WORK &&
            answers_to(&audit->arena, &mention, wanted))
            BW_PUSH(found, entity_of(weave, number));
        bw_arena_clear(&audit->arena);
    }
    bw_keys_sort_unique(&found);
    return found;
}

static void gather(Explainer *explainer, const BwKeys *entities) {
    const BwWeave *weave = explainer->weave;
    for (uint32_t i = 0; i < weave->works.count; i++) {
        const BwWork *work = &weave->works.at[i];
        for (size_t slot = 0; slot < work->link_count; slot++) {
            const uint32_t number = weave->links.at[work->first_link + slot];
            if (!number || !bw_keys_contain(entities, entity_of(weave, number)))
                continue;
            BW_PUSH(explainer->places, (BwEntry){entity_of(weave, number), bw_pair(i, number)});
            explainer->work_with[number] = i;
        }
    }
    for (size_t i = 0; i < weave->person_reasons.count; i++) {
        const uint32_t entity = entity_of(weave, weave->person_reasons.at[i].a);
        if (bw_keys_contain(entities, entity))
            BW_PUSH(explainer->reasons, (BwEntry){entity, i});
    }
    bw_sort_entries(&explainer->places);
    bw_sort_entries(&explainer->reasons);
}

bool bw_explain_entities(BwAudit *audit, const char *about) {
    const BwWeave *weave = &audit->woven->weave;
    const BwKeys entities = find_entities(audit, weave, about);
    Explainer explainer = {audit, weave,
                           .work_with =
                               bw_alloc(bw_interner_count(&weave->mentions) + 1, sizeof(uint32_t))};
    gather(&explainer, &entities);
    BW_EACH (entity, entities) {
        explain_entity(&explainer, (uint32_t)*entity);
        bw_arena_clear(&audit->arena);
    }
    free(explainer.places.at);
    free(explainer.reasons.at);
    free(explainer.work_with);
    free(entities.at);
    return entities.count > 0;
}
