#include "identity/entities/resolve.h"

#include "identity/entities/evidence.h"
#include "identity/entities/resolver.h"
#include "record/ids.h"
#include "text/unicode.h"

static void add_keys(BwEntries *keys, const char *words, uint64_t seed, uint32_t mention) {
    BwStr rest = bw_str(words);
    for (BwStr word; bw_str_split(&rest, " ", &word);)
        BW_PUSH(*keys, (BwEntry){bw_hash(word, seed), mention});
}

static BwClaims claims_of(const BwEntity *mention) {
    const char *const *part = mention->part;
    BwClaims claims = {.identified = part[BW_ENTITY_IRI] || part[BW_ENTITY_DBLP] ||
                                     part[BW_ENTITY_IDS] || part[BW_ENTITY_HOMONYM]};
    if (part[BW_ENTITY_IRI])
        claims.own = bw_hash_text(part[BW_ENTITY_IRI], 0);
    if (part[BW_ENTITY_DBLP])
        claims.dblp = bw_hash_text(part[BW_ENTITY_DBLP], 0);
    claims.homonym = bw_homonym_number(mention);
    const char *profile = strstr(bw_either(part[BW_ENTITY_NODES], ""), BW_OPENALEX_AUTHORS);
    if (profile) {
        claims.profile = bw_hash((BwStr){profile, strcspn(profile, " ")}, 0);
        claims.identified = true;
    }
    if (bw_starts(part[BW_ENTITY_IDS], "https:"))
        claims.single = bw_hash((BwStr){part[BW_ENTITY_IDS], strcspn(part[BW_ENTITY_IDS], " ")}, 0);
    return claims;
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
        resolver->claims[i] = claims_of(&mention);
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

static void order_mentions(BwResolver *resolver) {
    BwEntries order = {0};
    for (uint32_t number = 1; number <= resolver->count; number++)
        BW_PUSH(order,
                (BwEntry){bw_hash(bw_interner_get(&resolver->weave->mentions, number), 0), number});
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

typedef struct {
    BwEntries ids;
    BwEntries names;
    BwEntries people;
    BwIndexes works;
    BwKeys ambiguous_pages;
    bool has_citations;
} Keys;

static void add_id_keys(BwEntries *keys, const BwEntity *mention, uint32_t index) {
    add_keys(keys, mention->part[BW_ENTITY_IDS], bw_entity_class(mention), index);
    add_keys(keys, mention->part[BW_ENTITY_NODES], bw_entity_class(mention), index);
}

static void add_name_keys(BwEntries *keys, BwArena *arena, const BwEntity *mention,
                          uint32_t index) {
    if (bw_entity_class(mention) == BW_CLASS_PERSON) {
        const uint64_t block = bw_evidence_of(mention).block;
        if (block)
            BW_PUSH(*keys, (BwEntry){block, index});
        return;
    }
    const char *name = bw_mention_name_key(arena, mention);
    const char *short_name = mention->part[BW_ENTITY_SHORT_NAME];
    if (*name)
        BW_PUSH(*keys, (BwEntry){bw_hash_text(name, bw_entity_class(mention)), index});
    if (bw_str(short_name).size > 6)
        BW_PUSH(*keys, (BwEntry){bw_hash_text(bw_fold(arena, short_name), bw_entity_class(mention)),
                                 index});
}

void bw_mention_keys(BwMentionKeys *keys, const BwEntity *mention, BwRules *rules,
                     BwCensus *census) {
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

static void collect_keys(BwResolver *resolver, Keys *keys) {
    for (uint32_t i = 0; i < resolver->count; i++) {
        BwEntity mention;
        if (i + BW_READ_AHEAD < resolver->count)
            bw_resolver_expect(resolver, i + BW_READ_AHEAD);
        bw_resolver_get(resolver, i, &mention);
        resolver->claims[i] = claims_of(&mention);
        add_id_keys(&keys->ids, &mention, i);
        if (mention.kind == BW_AMBIGUOUS_NAME)
            BW_PUSH(keys->ambiguous_pages, resolver->claims[i].dblp);
        add_name_keys(bw_entity_class(&mention) == BW_CLASS_PERSON ? &keys->people : &keys->names,
                      &resolver->scratch, &mention, i);
        const BwNameTag tag = bw_evidence_of(&mention).tag;
        if (tag && !resolver->options->census)
            bw_census_add(resolver->census, tag);
        select_by_rules(resolver->options->rules, &resolver->scratch, &mention, i,
                        &resolver->selected);
        if (bw_entity_is_citable(&mention))
            BW_PUSH(keys->works, i);
        keys->has_citations =
            keys->has_citations || (mention.kind == BW_CITED &&
                                    (mention.part[BW_ENTITY_NAME] || mention.part[BW_ENTITY_TEXT]));
        bw_arena_clear(&resolver->scratch);
    }
}

void bw_resolve_mentions(BwWeave *weave, const BwWeaveOptions *options) {
    const size_t count = bw_interner_count(&weave->mentions);
    BwCensus census = {0};
    BwResolver resolver = {.weave = weave,
                           .census = options->census ? options->census : &census,
                           .options = options,
                           .count = count,
                           .number = bw_alloc(count, sizeof(uint32_t)),
                           .packed = bw_alloc(count, sizeof(const char *)),
                           .sets = bw_sets_new(count),
                           .claims = bw_alloc(count, sizeof(BwClaims))};
    order_mentions(&resolver);
    Keys keys = {0};
    collect_keys(&resolver, &keys);
    bw_barriers_init(&resolver.barriers, options->rules, &resolver.selected);
    drop_ambiguous_ids(&resolver, &keys.ambiguous_pages);
    join_by_dblp(&resolver);
    bw_rules_apply_same(options->rules, &resolver.selected, join_by_rule, &resolver);
    bw_resolve_by_ids(&resolver, &keys.ids);
    bw_resolve_by_names(&resolver, &keys.names);
    bw_sort_entries(&keys.people);
    for (size_t start = 0, end = 0; start < keys.people.count; start = end) {
        end = bw_entries_run_end(&keys.people, start);
        for (size_t i = start + BW_READ_AHEAD; i < BW_MIN(end + BW_READ_AHEAD, keys.people.count);
             i++)
            bw_resolver_expect(&resolver, keys.people.at[i].value);
        if (end > start + 1)
            bw_resolve_people(&resolver, keys.people.at + start, end - start);
    }
    if (keys.has_citations)
        bw_resolve_citations(&resolver, &keys.works);
    bw_describe_entities(&resolver);
    bw_barriers_free(&resolver.barriers);
    bw_census_free(&census);
    free(resolver.words.data);
    free(resolver.selected.at);
    free(keys.people.at);
    free(keys.works.at);
    bw_arena_free(&resolver.scratch);
    free(resolver.number);
    free((void *)resolver.packed);
    free(resolver.sets);
    free(resolver.claims);
}
