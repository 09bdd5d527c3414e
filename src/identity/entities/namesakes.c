#include "identity/entities/namesakes.h"

#include "identity/entities/mention_parts.h"

// One person has no more spellings than this; a set that has is joined no further by name.
enum { MOST_FORMS_OF_PERSON = 16, MOST_AFFILIATIONS_KEPT = 32 };

static int compare_members(const void *left, const void *right) {
    const BwMember *a = left;
    const BwMember *b = right;
    if (a->spelling.form != b->spelling.form)
        return BW_ORDER(a->spelling.form, b->spelling.form);
    if (a->evidence.year != b->evidence.year)
        return BW_ORDER(a->evidence.year, b->evidence.year);
    return BW_ORDER(a->mention, b->mention);
}

static int compare_forms(const void *left, const void *right) {
    const BwSpelling *a = &((const BwForm *)left)->spelling;
    const BwSpelling *b = &((const BwForm *)right)->spelling;
    const size_t ours = bw_spelling_detail(a);
    const size_t theirs = bw_spelling_detail(b);
    return ours != theirs ? BW_ORDER(theirs, ours) : BW_ORDER(a->form, b->form);
}

// "Wei-Nan" shows that "Wei Nan" is one name, and so does "Weinan", though less of it.
static bool shows_more(const BwSpelling *a, const BwSpelling *b) {
    if (bw_same(a->words, b->words))
        return false;
    const size_t ours = bw_spelling_word_count(a);
    const size_t theirs = bw_spelling_word_count(b);
    if (ours != theirs)
        return ours < theirs;
    return strlen(a->words) != strlen(b->words) ? strlen(a->words) > strlen(b->words)
                                                : strcmp(a->words, b->words) < 0;
}

// Each middle name or further initial is shared by few of the namesakes.
static unsigned level_of(BwCensus *census, const BwMember *member) {
    enum { LEVELS_PER_PART = 3 };
    const unsigned level = bw_standing(census, member->evidence.tag).level;
    unsigned relief = 0;
    for (const char *at = member->spelling.words; *at; at++) {
        if (*at == ' ' || (*at == '-' && member->spelling.is_abbreviated))
            relief += LEVELS_PER_PART;
    }
    return level - BW_MIN(level, relief);
}

static BwForm form_of(BwCensus *census, BwMember *members, size_t count) {
    BwForm form = {members->spelling, members, count, .level = level_of(census, members)};
    for (const BwMember *member = members + 1; member < members + count; member++) {
        if (member->evidence.tag == members->evidence.tag &&
            bw_same(member->spelling.words, members->spelling.words))
            continue;
        form.has_several_tags |= member->evidence.tag != members->evidence.tag;
        if (shows_more(&member->spelling, &form.spelling))
            form.spelling = member->spelling;
        form.level = BW_MIN(form.level, level_of(census, member));
    }
    form.is_plain = form.level < BW_LEVEL_CONTESTED && !form.has_several_tags &&
                    !strchr(form.spelling.words, ' ') &&
                    bw_standing(census, members->evidence.tag).is_plain;
    if (form.is_plain)
        form.level = BW_LEVEL_CONTESTED;
    return form;
}

static void add_form(BwArena *arena, BwPerson *person, uint32_t form) {
    BW_EACH (held, person->forms) {
        if (*held == form)
            return;
    }
    if (person->forms.count <= MOST_FORMS_OF_PERSON)
        BW_APPEND(arena, person->forms, form);
}

static void add_affiliation(BwArena *arena, BwPerson *person, uint64_t affiliation) {
    BW_EACH (held, person->affiliations) {
        if (*held == affiliation)
            return;
    }
    if (person->affiliations.count < MOST_AFFILIATIONS_KEPT)
        BW_APPEND(arena, person->affiliations, affiliation);
}

static void add_year(BwPerson *person, int year) {
    if (year && (!person->first_year || year < person->first_year))
        person->first_year = year;
    person->last_year = BW_MAX(person->last_year, year);
}

static void add_member(BwNamesakes *block, const BwMember *member) {
    BwArena *arena = &block->resolver->scratch;
    const BwEvidence *evidence = &member->evidence;
    uint64_t *number = bw_map_at(&block->person_of, bw_member_set(block, member));
    if (!*number) {
        BW_APPEND(arena, block->people, (BwPerson){0});
        *number = block->people.count;
    }
    BwPerson *person = &block->people.at[*number - 1];
    add_form(arena, person, member->form);
    add_year(person, evidence->year);
    if (evidence->flags & BW_HAS_NAMESAKE)
        BW_APPEND(arena, person->papers, evidence->paper);
    for (size_t i = evidence->coauthor_count; i < evidence->witness_count; i++)
        add_affiliation(arena, person, bw_evidence_witness(evidence, i));
    person->size++;
    person->has_first_name = person->has_first_name || !member->spelling.starts_with_initial;
}

BwSpelling bw_mention_spelling(BwArena *arena, BwBuffer *scratch, const BwEntity *mention) {
    const char *const *part = mention->part;
    const char *family = bw_either(part[BW_ENTITY_FAMILY], part[BW_ENTITY_NAME]);
    return bw_spelling_of(arena, bw_name_words(scratch, part[BW_ENTITY_GIVEN], family),
                          part[BW_ENTITY_NAME]);
}

static BwMember member_of(const BwEntity *mention, uint32_t index) {
    return (BwMember){.mention = index,

                      .evidence = bw_evidence_of(mention),
                      .is_authority = mention->weight == BW_WEIGHT_AUTHORITY ||
                                      mention->weight == BW_WEIGHT_GUESSED,
                      .is_page = mention->kind == BW_AMBIGUOUS_NAME,
                      .homonym = bw_homonym_number(mention)};
}

enum { RECENT_NAMES = 16 };

typedef struct {
    const char *name;
    const char *given;
    BwSpelling spelling;
} Recent;

void bw_namesakes_begin(BwNamesakes *block, BwResolver *resolver, const BwEntry *run,
                        size_t count) {
    BwArena *arena = &resolver->scratch;
    BwMember *members = bw_arena_alloc(arena, count, sizeof *members);
    Recent recent[RECENT_NAMES] = {0};
    *block = (BwNamesakes){.resolver = resolver, .members = {members, count, count}};
    for (size_t i = 0; i < count; i++) {
        BwEntity mention;
        bw_resolver_get(resolver, (uint32_t)run[i].value, &mention);
        members[i] = member_of(&mention, (uint32_t)run[i].value);
        // Most members print a name that a recent one printed.
        const size_t slot = bw_mix(members[i].evidence.tag) % BW_COUNT(recent);
        const char *const *part = mention.part;
        if (!recent[slot].name || !bw_same(recent[slot].name, part[BW_ENTITY_NAME]) ||
            !bw_same(recent[slot].given, part[BW_ENTITY_GIVEN]))
            recent[slot] = (Recent){part[BW_ENTITY_NAME], part[BW_ENTITY_GIVEN],
                                    bw_mention_spelling(arena, &resolver->words, &mention)};
        members[i].spelling = recent[slot].spelling;
    }
    BW_SORT(block->members, compare_members);
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && members[end].spelling.form == members[start].spelling.form)
            end++;
        BW_APPEND(arena, block->forms, form_of(resolver->census, members + start, end - start));
    }
    BW_SORT(block->forms, compare_forms);
    BW_EACH (form, block->forms) {
        for (size_t i = 0; i < form->count; i++)
            form->members[i].form = (uint32_t)(form - block->forms.at);
        if (block->forms.count > 1 && !form->spelling.starts_with_initial)
            ++*bw_map_at(&block->forms_of_tag, form->members->evidence.tag);
    }
    block->is_crowded = bw_standing(resolver->census, members->evidence.tag).is_crowded;
}

void bw_namesakes_end(BwNamesakes *block) {
    bw_map_free(&block->person_of);
    bw_map_free(&block->forms_of_tag);
    bw_map_free(&block->first_with);
    free(block->by_witness.at);
    bw_arena_clear(&block->resolver->scratch);
}

BwPerson *bw_person_of(BwNamesakes *block, const BwMember *member) {
    if (!block->people.count) {
        BW_EACH (other, block->members)
            add_member(block, other);
    }
    return &block->people.at[bw_map_get(&block->person_of, bw_member_set(block, member)) - 1];
}

// Whether a full name among the forms of `person` has all that `initials` promises.
static bool supports(const BwNamesakes *block, const BwPerson *person, const BwSpelling *initials) {
    BW_EACH (form, person->forms) {
        const BwSpelling *spelling = &block->forms.at[*form].spelling;
        if (!spelling->starts_with_initial && bw_spellings_fit(spelling, initials) == BW_NAMES_FIT)
            return true;
    }
    return false;
}

static bool share_a_paper(const BwPerson *a, const BwPerson *b) {
    BW_EACH (ours, a->papers) {
        BW_EACH (theirs, b->papers) {
            if (*ours == *theirs)
                return true;
        }
    }
    return false;
}

BwNameFit bw_people_fit(BwNamesakes *block, const BwMember *a, const BwMember *b) {
    const BwPerson *ours = bw_person_of(block, a);
    const BwPerson *theirs = bw_person_of(block, b);
    if (ours == theirs || a->is_page || b->is_page ||
        ours->forms.count + theirs->forms.count > MOST_FORMS_OF_PERSON ||
        !bw_resolver_can_join(block->resolver, a->mention, b->mention) ||
        bw_hashes_differ(block->resolver->claims[bw_member_set(block, a)].profile,
                         block->resolver->claims[bw_member_set(block, b)].profile) ||
        share_a_paper(ours, theirs))
        return BW_NAMES_CONFLICT;
    BwNameFit worst = BW_NAMES_FIT;
    BW_EACH (our_form, ours->forms) {
        BW_EACH (their_form, theirs->forms) {
            const BwSpelling *first = &block->forms.at[*our_form].spelling;
            const BwSpelling *second = &block->forms.at[*their_form].spelling;
            const BwNameFit fit = bw_spellings_fit(first, second);
            const BwSpelling *initials = first->starts_with_initial ? first : second;
            if (fit != BW_NAMES_UNSUPPORTED ||
                !(supports(block, ours, initials) || supports(block, theirs, initials)))
                worst = BW_MIN(worst, fit);
        }
    }
    return worst;
}

void bw_join_people(BwNamesakes *block, const BwMember *a, const BwMember *b, const char *why) {
    BwArena *arena = &block->resolver->scratch;
    BwPerson *kept = bw_person_of(block, a);
    BwPerson *other = bw_person_of(block, b);
    if (kept->size < other->size) {
        kept = other;
        other = bw_person_of(block, a);
    }
    BW_EACH (form, other->forms)
        add_form(arena, kept, *form);
    BW_EACH (paper, other->papers)
        BW_APPEND(arena, kept->papers, *paper);
    BW_EACH (affiliation, other->affiliations)
        add_affiliation(arena, kept, *affiliation);
    add_year(kept, other->first_year);
    add_year(kept, other->last_year);
    kept->size += other->size;
    kept->has_first_name = kept->has_first_name || other->has_first_name;
    bw_resolver_note(block->resolver, a->mention, b->mention, why);
    bw_resolver_force_join(block->resolver, a->mention, b->mention);
    *bw_map_at(&block->person_of, bw_member_set(block, a)) =
        (uint64_t)(kept - block->people.at) + 1;
}
