#include "store/parts/questions.h"

#include "base/minted.h"
#include "corpus/pins.h"
#include "store/parts/kindred.h"
#include "store/parts/lookup.h"
#include "store/parts/places.h"

bool bw_store_pin_rules(const BwStore *store, BwRules *rules) {
    BwKeys records = {0};
    BwKeys numbers = {0};
    BwRecordSet set = {0};
    BW_EACH (word, rules->selectors) {
        if (word->target.file)
            bw_find_records_near(store, word->target, &records);
    }
    bw_place_records(store, &records, &set, &numbers);
    bw_rules_unpin(rules);
    bw_pin_places(rules, set.records);
    bw_records_free(&set);
    free(records.at);
    free(numbers.at);
    return rules->pins_hash == store->head.pins_hash;
}

// Gives how many works there are under it.
static size_t find_works(BwChange *view, BwArena *arena, const char *word, BwKeys *works) {
    const size_t before = works->count;
    bw_find_works_by_word(view, bw_selector_hash(arena, word), works);
    return works->count - before;
}

// A key or a path is written with an ending where several works want it. Which of them gets which
// depends on all of them, and on those that want such an ending for themselves.
static void find_works_as_written(BwChange *view, BwArena *arena, const char *word, BwKeys *works) {
    enum { LONGEST_ENDING = 8, MOST_ENDINGS = 2 };
    const char *path = bw_minted_path(bw_str(word));
    char *stem = path ? bw_arena_copy(arena, path, strlen(path) - strlen(BW_MINTED_END))
                      : bw_arena_text(arena, word);
    find_works(view, arena, word, works);
    for (size_t i = 0; i < MOST_ENDINGS; i++) {
        char *dash = strrchr(stem, '-');
        if (!dash || strlen(dash) > LONGEST_ENDING)
            return;
        *dash = '\0';
        size_t rivals = find_works(view, arena, stem, works);
        for (size_t number = 2; number <= rivals; number++)
            rivals +=
                find_works(view, arena, bw_arena_format(arena, "%s-%zu", stem, number), works);
    }
}

// The caller frees them.
static BwKeys records_to_ask(const BwStore *store, const BwSelector *word) {
    BwChange *view = store->view;
    BwArena arena = {0};
    BwKeys works = {0};
    BwKeys records = {0};
    find_works_as_written(view, &arena, word->text, &works);
    BW_EACH (number, works) {
        BwStoredWork work;
        bw_store_work(view, (uint32_t)*number, &arena, &work);
        BW_EACH (member, work.members)
            BW_PUSH(records, *member);
    }
    if (word->target.file)
        bw_find_records_near(store, word->target, &records);
    free(works.at);
    bw_arena_free(&arena);
    return records;
}

// Gives the index + 1 of each number's first place.
static BwMap first_places(const BwKeys *numbers) {
    BwMap places = {0};
    for (size_t i = numbers->count; i; i--)
        *bw_map_at(&places, numbers->at[i - 1]) = i;
    return places;
}

static void renumber_pairs(BwKeys *pairs, const BwMap *places) {
    BW_EACH (pair, *pairs)
        *pair = bw_pair((uint32_t)bw_map_get(places, bw_first(*pair)) - 1,
                        (uint32_t)bw_map_get(places, bw_second(*pair)) - 1);
}

// A work's IRI and its links to other versions depend on works that are not kindred.
static void take_stored_names(BwChange *view, const BwKeys *numbers, BwWeave *weave) {
    BwKeys found = {0};
    BW_EACH (work, weave->works) {
        const uint64_t record = numbers->at[weave->members.at[work->first_member]];
        BwStoredWork stored;
        bw_store_work(view, bw_store_lookup_one(view, BW_WORK_OF, (uint32_t)record, &found),
                      &weave->arena, &stored);
        work->packed = stored.work.packed;
        work->iri = stored.work.iri;
        work->path = stored.work.path;
    }
    free(found.at);
}

void bw_weave_asked_works(const BwStore *store, const BwSelector *word, BwWoven *woven) {
    BwRules *rules = &woven->settings->rules;
    const BwKeys asked = records_to_ask(store, word);
    BwKindred kindred = bw_find_kindred(store->view, rules, &asked);
    BwKeys numbers = {0};
    bw_place_records(store, &kindred.records.items, woven->set, &numbers);
    BwMap places = first_places(&numbers);
    renumber_pairs(&kindred.pairs, &places);
    renumber_pairs(&kindred.wider_pairs, &places);
    if (numbers.count && bw_store_is_sound(store, &(BwDiag){0})) {
        bw_weave_works(&woven->weave, woven->set->records.at, woven->set->records.count,
                       &(BwWeaveOptions){.finds_near_pairs = true,
                                         .rules = rules,
                                         .pairs = &kindred.pairs,
                                         .wider_pairs = &kindred.wider_pairs,
                                         .diag = &(BwDiag){0}});
        take_stored_names(store->view, &numbers, &woven->weave);
    }
    woven->has_works = woven->has_entities = true;
    bw_map_free(&places);
    bw_kindred_free(&kindred);
    free(numbers.at);
    free(asked.at);
}

typedef struct {
    const BwStore *store;
    BwWeave *weave;
    BwKeys mentions; // those that were asked for, sorted; they are the weave's first
    bool has_people;
} Naming;

static uint32_t link_to(Naming *naming, uint32_t mention) {
    BwWeave *weave = naming->weave;
    if (bw_keys_contain(&naming->mentions, mention))
        return (uint32_t)bw_keys_lower_bound(&naming->mentions, mention) + 1;
    if (!mention || !naming->has_people)
        return 0;
    const uint32_t number = bw_intern(
        &weave->mentions, bw_change_item(naming->store->view, BW_STORED_MENTIONS, mention));
    if (number > weave->entity_of.count)
        BW_PUSH(weave->entity_of, (uint32_t)weave->entities.count - 1);
    return number;
}

static void add_naming_works(Naming *naming, const BwKeys *works, BwRecordSet *set) {
    BwWeave *weave = naming->weave;
    BwStoredWork *stored = bw_arena_alloc(&weave->arena, works->count, sizeof *stored);
    BwKeys records = {0};
    BwKeys numbers = {0};
    BwMap work_of = {0}; // a record to the index + 1 of its work
    for (size_t i = 0; i < works->count; i++) {
        bw_store_work(naming->store->view, (uint32_t)works->at[i], &weave->arena, &stored[i]);
        BW_EACH (member, stored[i].members) {
            BW_PUSH(records, *member);
            *bw_map_at(&work_of, *member) = i + 1;
        }
    }
    bw_place_records(naming->store, &records, set, &numbers);
    BwMap places = first_places(&numbers);
    BW_EACH (record, numbers) {
        BwStoredWork *next = &stored[bw_map_get(&work_of, *record) - 1];
        if (next->work.member_count)
            continue;
        if (!bw_map_get(&places, next->members.at[0]))
            bw_state_note_damage(naming->store->state);
        next->work.member_count = 1;
        next->work.first_member = (uint32_t)weave->members.count;
        next->work.first_link = (uint32_t)weave->links.count;
        next->work.link_count = (uint32_t)next->links.count;
        next->work.own_mention = 0;
        BW_PUSH(weave->members, (uint32_t)bw_map_get(&places, next->members.at[0]) - 1);
        BW_EACH (mention, next->links)
            BW_PUSH(weave->links, link_to(naming, *mention));
        BW_PUSH(weave->works, next->work);
    }
    bw_map_free(&places);
    bw_map_free(&work_of);
    free(records.at);
    free(numbers.at);
}

void bw_weave_asked_entities(const BwStore *store, const char *word, BwWoven *woven) {
    BwWeave *weave = &woven->weave;
    Naming naming = {.store = store, .weave = weave};
    BwKeys entities = {0};
    BwKeys works = {0};
    bw_find_entities_by_word(store->view, bw_selector_hash(&woven->set->arena, word), &entities);
    BW_EACH (number, entities) {
        BwEntity entity;
        bw_store_entity(store->view, (uint32_t)*number, &entity);
        naming.has_people = naming.has_people || bw_entity_class(&entity) == BW_CLASS_PERSON ||
                            entity.kind == BW_GROUP;
        bw_find_mentions_of(store->view, (uint32_t)*number, &naming.mentions);
    }
    bw_keys_sort_unique(&naming.mentions);
    BW_EACH (mention, naming.mentions)
        bw_find_in_table(store->view, BW_MENTION_USES, (uint32_t)*mention, &works);
    bw_keys_sort_unique(&works);
    BwSettings settings = *woven->settings;
    settings.diag = &(BwDiag){0};
    settings.options.finds_near_pairs = true;
    bw_resolve_around(store->view, &settings, &naming.mentions, weave);
    // This stands for the entities of the mentions that were not resolved, and answers to no word.
    BW_PUSH(weave->entities, (BwEntity){.kind = BW_OWN_WORK});
    add_naming_works(&naming, &works, woven->set);
    if (weave->person_reasons.count && !weave->works.count)
        bw_state_note_damage(store->state);
    woven->has_works = woven->has_entities = true;
    free(naming.mentions.at);
    free(entities.at);
    free(works.at);
}
