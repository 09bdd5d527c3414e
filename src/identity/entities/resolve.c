#include "identity/entities/resolve.h"

#include "identity/entities/evidence.h"
#include "identity/entities/mention_parts.h"
#include "identity/entities/references.h"
#include "identity/entities/venues.h"
#include "record/ids.h"
#include "text/unicode.h"

static void add_keys(BwEntries *keys, const char *words, uint64_t seed, uint32_t mention) {
    BwStr rest = bw_str(words);
    for (BwStr word; bw_str_split(&rest, " ", &word);)
        BW_PUSH(*keys, (BwEntry){bw_hash(word, seed), mention});
}

// Those under a disambiguation page have no identifier in it. The page stays a thing of its own.
static void drop_ambiguous_ids(BwResolver *resolver, BwKeys *pages) {
    bw_keys_sort_unique(pages);
    for (uint32_t i = 0; i < resolver->count && pages->count; i++) {
        if (!bw_keys_contain(pages, resolver->claims[i].dblp))
            continue;
        BwEntity mention;
        bw_resolver_get(resolver, i, &mention);
        if (mention.kind != BW_PERSON)
            continue;
        mention.part[BW_ENTITY_DBLP] = NULL;
        resolver->claims[i] = bw_claims_of(&mention);
        resolver->claims[i].is_ambiguous = true;
    }
    free(pages->at);
}

// Mentions of one dblp IRI are one entity whatever else they say.
static void join_by_dblp(BwResolver *resolver) {
    BwMap first = {0};
    for (uint32_t i = 0; i < resolver->count; i++) {
        const BwClaims claims = resolver->claims[i];
        uint64_t *other = claims.dblp ? bw_map_at(&first, claims.dblp) : NULL;
        if (!other || (claims.own && claims.own != claims.dblp))
            continue;
        if (*other)
            bw_resolver_force_join(resolver, (uint32_t)*other - 1, i);
        else
            *other = i + 1;
    }
    bw_map_free(&first);
}

static void hash_mentions(void *context, BwSlice *slice) {
    const BwInterner *mentions = context;
    for (uint32_t number = (uint32_t)slice->start + 1; number <= slice->end; number++)
        BW_PUSH(slice->found, (BwEntry){bw_hash(bw_interner_get(mentions, number), 0), number});
}

static void order_mentions(BwResolver *resolver) {
    BwEntries order = {bw_resize(NULL, resolver->count, sizeof(BwEntry)), 0, resolver->count};
    bw_loop((BwLoop){resolver->count, 4 * (size_t)BW_MENTION_GRAIN, hash_mentions,
                     &resolver->weave->mentions, .found = &order});
    bw_sort_entries(&order);
    for (size_t i = 0; i < order.count; i++) {
        resolver->number[i] = (uint32_t)order.at[i].value;
        resolver->packed[i] = resolver->weave->mentions.strings.at[resolver->number[i] - 1];
    }
    free(order.at);
}

static void select_by_rules(BwRules *rules, BwArena *arena, const BwEntity *mention, uint32_t index,
                            BwEntries *selected) {
    const char *const *part = mention->part;
    if (!rules || !rules->selectors.count || bw_entity_is_own(mention))
        return;
    BwTexts names = {0};
    BW_APPEND(arena, names,
              part[BW_ENTITY_HOMONYM]
                  ? bw_arena_format(arena, "%s %s", part[BW_ENTITY_NAME], part[BW_ENTITY_HOMONYM])
                  : part[BW_ENTITY_NAME]);
    BW_APPEND(arena, names, part[BW_ENTITY_DBLP]);
    BW_APPEND(arena, names, bw_entity_path(arena, arena, mention, 0));
    if (part[BW_ENTITY_GIVEN])
        BW_APPEND(arena, names,
                  bw_arena_format(arena, "%s, %s", part[BW_ENTITY_FAMILY], part[BW_ENTITY_GIVEN]));
    BwStr ids = bw_str(part[BW_ENTITY_IDS]);
    for (BwStr id; bw_str_split(&ids, " ", &id);)
        BW_APPEND(arena, names, bw_arena_str(arena, id));
    BW_EACH (name, names)
        bw_rules_select(rules, arena, *name, index, selected);
    BwStr ruled = bw_str(part[BW_ENTITY_RULED]);
    for (BwStr digits; bw_str_split(&ruled, " ", &digits);)
        bw_rules_select_index(rules, (uint32_t)strtoul(digits.data, NULL, 10), index, selected);
}

// The one case of two classes that a rule may join.
static bool is_group_taken_for_person(const BwEntity *group, const BwEntity *person) {
    return group->kind == BW_GROUP && person->kind == BW_PERSON;
}

static void join_by_rule(void *context, uint32_t a, uint32_t b, const BwSelector *why) {
    BwResolver *resolver = context;
    BwEntity first;
    BwEntity second;
    bw_resolver_get(resolver, a, &first);
    bw_resolver_get(resolver, b, &second);
    if (bw_entity_class(&first) == bw_entity_class(&second) ||
        is_group_taken_for_person(&first, &second) || is_group_taken_for_person(&second, &first)) {
        if (first.kind == BW_PERSON &&
            bw_sets_find(resolver->sets, a) != bw_sets_find(resolver->sets, b))
            bw_resolver_note(resolver, a, b,
                             bw_arena_format(&resolver->weave->arena, "the rule at %s:%u",
                                             why->place.file, why->place.line));
        bw_resolver_force_join(resolver, a, b);
    }
}

// Where an entry that a slice has found belongs. Its value is the pair of this and a mention.
typedef enum { IDS, NAMES, PEOPLE, TAGS, PAGES, REFERENCES, WORKS, LISTED, UNSETTLED } List;

typedef struct {
    BwResolver *resolver;
    BwEntries ids;
    BwEntries names;
    BwEntries people;
    BwIndexes works;
    BwIndexes listed; // references with rivals in their list
    BwIndexes venues_and_organizations;
    BwKeys ambiguous_pages;
    bool has_citations;
    bool has_references;
} Keys;

static void add_id_keys(BwEntries *keys, const BwEntity *mention, uint32_t index) {
    add_keys(keys, mention->part[BW_ENTITY_IDS], bw_entity_class(mention), index);
    add_keys(keys, mention->part[BW_ENTITY_NODES], bw_entity_class(mention), index);
}

// Whether something surer than its name is asked of it, or its name is in doubt.
static bool is_not_joined_by_name(BwArena *arena, const BwEntity *mention) {
    const char *const *part = mention->part;
    if (mention->kind == BW_CONFERENCE)
        return !part[BW_ENTITY_DBLP];
    if (mention->kind == BW_CITED)
        return !part[BW_ENTITY_NAME] && !part[BW_ENTITY_TEXT] && !part[BW_ENTITY_KEY] &&
               bw_locator_key(arena, mention);
    return bw_entity_class(mention) == BW_CLASS_ORGANIZATION &&
           mention->weight == BW_WEIGHT_GUESSED;
}

static uint64_t name_key(const char *name, const BwEntity *mention) {
    return bw_combine(bw_hash_text(name, 0), bw_entity_class(mention));
}

static void add_name_keys(BwEntries *keys, BwArena *arena, const BwEntity *mention,
                          uint32_t index) {
    if (bw_entity_class(mention) == BW_CLASS_PERSON) {
        const uint64_t block = bw_evidence_of(mention).block;
        if (block)
            BW_PUSH(*keys, (BwEntry){block, index});
        return;
    }
    if (is_not_joined_by_name(arena, mention))
        return;
    const char *name = bw_mention_name_key(arena, mention);
    const char *short_name = mention->part[BW_ENTITY_SHORT_NAME];
    if (*name)
        BW_PUSH(*keys, (BwEntry){name_key(name, mention), index});
    if (bw_str(short_name).size > 6)
        BW_PUSH(*keys, (BwEntry){name_key(bw_fold(arena, short_name), mention), index});
}

void bw_mention_keys(BwMentionKeys *keys, const BwEntity *mention, BwRules *rules,
                     BwCensus *census) {
    BwEntity named;
    if (mention->kind == BW_CONFERENCE) {
        named = *mention;
        bw_name_conference(&keys->scratch, &named);
        mention = &named;
    }
    keys->filed.count = keys->sought.count = keys->found.count = 0;
    select_by_rules(rules, &keys->scratch, mention, 0, &keys->found);
    BW_EACH (entry, keys->found)
        entry->key = bw_rule_key(rules, entry->key);
    if (mention->part[BW_ENTITY_DBLP])
        BW_PUSH(keys->found, (BwEntry){bw_hash_text(mention->part[BW_ENTITY_DBLP], 0), 0});
    add_id_keys(&keys->found, mention, 0);
    if (bw_entity_class(mention) == BW_CLASS_PERSON)
        bw_add_person_keys(keys, mention, census);
    else
        add_name_keys(&keys->found, &keys->scratch, mention, 0);
    bw_add_journal_keys(&keys->found, &keys->scratch, mention);
    bw_add_conference_keys(&keys->found, &keys->scratch, mention);
    const uint64_t locator = bw_locator_key(&keys->scratch, mention);
    if (locator)
        BW_PUSH(keys->found, (BwEntry){locator, 0});
    BW_EACH (entry, keys->found) {
        BW_PUSH(keys->filed, entry->key);
        BW_PUSH(keys->sought, entry->key);
    }
    if (bw_entity_is_citable(mention))
        bw_add_citation_keys(keys, mention);
    bw_arena_clear(&keys->scratch);
}

void bw_mention_keys_free(BwMentionKeys *keys) {
    free(keys->filed.at);
    free(keys->sought.at);
    free(keys->found.at);
    free(keys->words.data);
    bw_arena_free(&keys->scratch);
}

static bool is_venue_or_organization(const BwEntity *mention) {
    return bw_entity_class(mention) != BW_CLASS_PERSON && !bw_entity_is_citable(mention);
}

static void note(BwSlice *slice, List list, uint64_t key, uint32_t index) {
    BW_PUSH(slice->found, (BwEntry){key, bw_pair(list, index)});
}

static void put_in_list(BwSlice *slice, size_t first, List list) {
    for (size_t i = first; i < slice->found.count; i++)
        slice->found.at[i].value |= bw_pair(list, 0);
}

static void add_keys_to_join_by(BwSlice *slice, const BwEntity *mention, uint32_t index) {
    BwResolver *resolver = slice->state;
    size_t first = slice->found.count;
    add_id_keys(&slice->found, mention, index);
    put_in_list(slice, first, IDS);
    if (mention->kind == BW_AMBIGUOUS_NAME)
        note(slice, PAGES, resolver->claims[index].dblp, index);
    first = slice->found.count;
    add_name_keys(&slice->found, &resolver->scratch, mention, index);
    put_in_list(slice, first, bw_entity_class(mention) == BW_CLASS_PERSON ? PEOPLE : NAMES);
}

static void take_keys(void *context, BwSlice *slice) {
    Keys *keys = context;
    BW_EACH (found, slice->found) {
        const uint32_t index = bw_second(found->value);
        switch ((List)bw_first(found->value)) {
        case IDS:
            BW_PUSH(keys->ids, (BwEntry){found->key, index});
            break;
        case NAMES:
            BW_PUSH(keys->names, (BwEntry){found->key, index});
            break;
        case PEOPLE:
            BW_PUSH(keys->people, (BwEntry){found->key, index});
            break;
        case TAGS:
            bw_census_add(keys->resolver->census, found->key);
            break;
        case PAGES:
            BW_PUSH(keys->ambiguous_pages, found->key);
            break;
        case REFERENCES:
            keys->has_references = true;
            keys->has_citations = keys->has_citations || found->key;
            break;
        case WORKS:
            BW_PUSH(keys->works, index);
            break;
        case LISTED:
            BW_PUSH(keys->listed, index);
            break;
        case UNSETTLED:
            BW_PUSH(keys->venues_and_organizations, index);
        }
    }
}

static void find_settled_keys(void *context, BwSlice *slice) {
    const BwIndexes *settled = &((const Keys *)context)->venues_and_organizations;
    BwResolver *resolver = slice->state;
    for (size_t i = slice->start; i < slice->end; i++) {
        BwEntity mention;
        bw_resolver_get(resolver, settled->at[i], &mention);
        add_keys_to_join_by(slice, &mention, settled->at[i]);
        bw_arena_clear(&resolver->scratch);
    }
}

static void find_keys(void *context, BwSlice *slice) {
    (void)context;
    BwResolver *resolver = slice->state;
    for (uint32_t i = (uint32_t)slice->start; i < slice->end; i++) {
        BwEntity mention;
        const char *const *part = mention.part;
        if (i + BW_READ_AHEAD < slice->end)
            bw_resolver_expect(resolver, i + BW_READ_AHEAD);
        bw_resolver_get(resolver, i, &mention);
        resolver->claims[i] = bw_claims_of(&mention);
        if (mention.kind == BW_CONFERENCE) {
            bw_name_conference(&resolver->scratch, &mention);
            bw_resolver_amend(resolver, i, &mention);
        }
        if (is_venue_or_organization(&mention))
            note(slice, UNSETTLED, 0, i);
        else
            add_keys_to_join_by(slice, &mention, i);
        const BwNameTag tag = bw_evidence_of(&mention).tag;
        if (tag && !resolver->options->census)
            note(slice, TAGS, tag, i);
        if (bw_entity_is_citable(&mention))
            note(slice, WORKS, 0, i);
        if (part[BW_ENTITY_LIST])
            note(slice, LISTED, 0, i);
        if (mention.kind == BW_CITED)
            note(slice, REFERENCES, part[BW_ENTITY_NAME] || part[BW_ENTITY_TEXT], i);
        bw_arena_clear(&resolver->scratch);
    }
}

static void select_all_by_rules(BwResolver *resolver) {
    BwRules *rules = resolver->options->rules;
    for (uint32_t i = 0; rules && rules->selectors.count && i < resolver->count; i++) {
        BwEntity mention;
        bw_resolver_get(resolver, i, &mention);
        select_by_rules(rules, &resolver->scratch, &mention, i, &resolver->selected);
        bw_arena_clear(&resolver->scratch);
    }
}

// The keys of venues and organizations wait until it is known which identifiers and names hold.
static void collect_keys(BwResolver *resolver, Keys *keys) {
    bw_resolver_loop(
        resolver, (BwLoop){resolver->count, BW_MENTION_GRAIN, find_keys, keys, .take = take_keys});
    select_all_by_rules(resolver);
    bw_settle_doubtful_ids(resolver, &keys->venues_and_organizations);
    bw_resolver_loop(resolver, (BwLoop){keys->venues_and_organizations.count, BW_MENTION_GRAIN,
                                        find_settled_keys, keys, .take = take_keys});
}

void bw_resolve_mentions(BwWeave *weave, const BwWeaveOptions *options) {
    const size_t count = bw_interner_count(&weave->mentions);
    BwCensus census = {0};
    BwResolver resolver = {.weave = weave,
                           .census = options->census ? options->census : &census,
                           .options = options,
                           .count = count,
                           .arena = &weave->arena,
                           .number = bw_alloc(count, sizeof(uint32_t)),
                           .packed = bw_alloc(count, sizeof(const char *)),
                           .sets = bw_sets_new(count),
                           .claims = bw_alloc(count, sizeof(BwClaims))};
    order_mentions(&resolver);
    Keys keys = {.resolver = &resolver};
    collect_keys(&resolver, &keys);
    bw_resolver_part_lists(&resolver, &keys.listed);
    bw_barriers_init(&resolver.barriers, options->rules, &resolver.selected);
    drop_ambiguous_ids(&resolver, &keys.ambiguous_pages);
    join_by_dblp(&resolver);
    bw_rules_apply_same(options->rules, &resolver.selected, join_by_rule, &resolver);
    bw_resolve_by_ids(&resolver, &keys.ids);
    bw_resolve_by_names(&resolver, &keys.names);
    bw_resolve_journals(&resolver, &keys.venues_and_organizations);
    bw_resolve_conferences(&resolver, &keys.venues_and_organizations);
    bw_resolve_people(&resolver, &keys.people);
    if (keys.has_references)
        bw_resolve_locators(&resolver, &keys.works);
    if (keys.has_citations)
        bw_resolve_citations(&resolver, &keys.works);
    bw_describe_entities(&resolver);
    bw_barriers_free(&resolver.barriers);
    bw_census_free(&census);
    free(resolver.words.data);
    free(resolver.selected.at);
    free(keys.people.at);
    free(keys.works.at);
    free(keys.listed.at);
    free(keys.venues_and_organizations.at);
    free(resolver.rings);
    bw_arena_free(&resolver.scratch);
    free(resolver.number);
    free((void *)resolver.packed);
    free(resolver.sets);
    free(resolver.claims);
}
