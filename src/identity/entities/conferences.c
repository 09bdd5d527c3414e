// Joins the years of a conference by name and then by acronym, and the titles of one year's volume.
#include "identity/entities/conference_name.h"
#include "identity/entities/mention_parts.h"
#include "identity/entities/venues.h"
#include "record/ids.h"
#include "text/unicode.h"

enum { SEED_OF_NAME = 0xC0, SEED_OF_ACRONYM, SEED_OF_TITLE };
// A name of fewer words needs its "Conference" or "Symposium" to say which meeting it is.
enum { TELLING_WORDS = 3 };

typedef struct {
    BwConferenceName name;
    const char *acronym; // folded, or NULL
    uint64_t side;       // a hash, or 0
    uint64_t title;      // likewise
    uint32_t mention;
    bool is_in_dblp;
} Conference;

typedef BW_VEC(Conference) Conferences;

static const char *dblp_name(BwArena *arena, const BwEntity *mention) {
    return bw_doi_upper(arena, strrchr(mention->part[BW_ENTITY_DBLP], '/') + 1);
}

static bool is_main_event(const BwConferenceName *name) {
    return !name->side && name->meeting != BW_MEETING_WORKSHOP;
}

// dblp files workshops under their host's key, and they must not give it their names.
static void name_dblp_stream(BwArena *arena, const BwConferenceName *title, BwEntity *mention) {
    const char *key = dblp_name(arena, mention);
    const char *given = mention->weight == BW_WEIGHT_GUESSED ? NULL : mention->part[BW_ENTITY_NAME];
    const BwConferenceName own = given ? bw_conference_name(arena, given) : *title;
    const bool fits_key =
        own.acronym && !strchr(own.acronym, '@') &&
        (bw_acronym_grows_into(key, own.acronym) || bw_str_starts_nocase(bw_str(key), own.acronym));
    const char *name = key;
    if (given && is_main_event(&own) && !own.part)
        name = given;
    else if (fits_key || (own.acronym && is_main_event(&own)))
        name = own.acronym;
    else if (given && is_main_event(&own))
        name = bw_either(own.name, key);
    mention->part[BW_ENTITY_NAME] = name;
    mention->weight = fits_key ? BW_WEIGHT_PLAIN : BW_WEIGHT_GUESSED;
}

void bw_name_conference(BwArena *arena, BwEntity *mention) {
    const BwConferenceName title = bw_conference_name(arena, mention->part[BW_ENTITY_PROCEEDINGS]);
    if (mention->part[BW_ENTITY_DBLP]) {
        name_dblp_stream(arena, &title, mention);
        return;
    }
    const char *name = bw_either(title.name, title.acronym);
    if (name && title.side && !strstr(name, title.side))
        name = bw_arena_format(arena, "%s (%s)", name, title.side);
    mention->part[BW_ENTITY_NAME] = name;
    mention->part[BW_ENTITY_SHORT_NAME] = title.name && !title.side ? title.acronym : NULL;
}

static uint64_t title_key(const BwEntity *mention) {
    const char *title = mention->part[BW_ENTITY_PROCEEDINGS];
    return title ? bw_hash_text(title, SEED_OF_TITLE) : 0;
}

static Conference conference_of(BwArena *arena, const BwEntity *mention) {
    Conference conference = {.name =
                                 bw_conference_name(arena, mention->part[BW_ENTITY_PROCEEDINGS]),
                             .title = title_key(mention),
                             .is_in_dblp = mention->part[BW_ENTITY_DBLP] != NULL};
    const char *acronym = conference.name.acronym;
    if (!acronym && conference.is_in_dblp && is_main_event(&conference.name))
        acronym = mention->part[BW_ENTITY_NAME];
    conference.acronym = acronym ? bw_fold(arena, acronym) : NULL;
    if (conference.name.side)
        conference.side = bw_hash_text(bw_fold(arena, conference.name.side), 0);
    return conference;
}

// These are 0 for a conference without the one or the other.
static uint64_t name_block(const Conference *conference) {
    const uint64_t block = bw_venue_words_block(&conference->name.topic);
    return conference->name.name ? bw_combine(block, conference->side + SEED_OF_NAME) : 0;
}

static uint64_t acronym_block(const Conference *conference) {
    return conference->acronym
               ? bw_hash_text(conference->acronym, conference->side + SEED_OF_ACRONYM)
               : 0;
}

void bw_add_conference_keys(BwEntries *keys, BwArena *arena, const BwEntity *mention) {
    uint64_t found[3] = {title_key(mention)};
    if (mention->kind == BW_CONFERENCE) {
        const Conference conference = conference_of(arena, mention);
        found[1] = name_block(&conference);
        found[2] = acronym_block(&conference);
    }
    for (size_t i = 0; i < BW_COUNT(found); i++) {
        if (found[i])
            BW_PUSH(*keys, (BwEntry){found[i], 0});
    }
}

static bool sponsors_differ(const BwConferenceName *a, const BwConferenceName *b) {
    return a->sponsors && b->sponsors && !(a->sponsors & b->sponsors);
}

static bool acronyms_differ(const Conference *a, const Conference *b) {
    return a->name.acronym && b->name.acronym && !bw_acronym_grows_into(a->acronym, b->acronym) &&
           !bw_acronym_grows_into(b->acronym, a->acronym);
}

static bool meetings_differ(const BwConferenceName *a, const BwConferenceName *b) {
    if (a->meeting == b->meeting)
        return false;
    return (a->meeting && b->meeting) || a->topic.words.count < TELLING_WORDS;
}

static bool fit_by_name(const void *left, const void *right) {
    const Conference *a = left;
    const Conference *b = right;
    return bw_venue_words_fit(&a->name.topic, &b->name.topic) &&
           !meetings_differ(&a->name, &b->name) && !sponsors_differ(&a->name, &b->name) &&
           !acronyms_differ(a, b);
}

static size_t count_shared(const BwTexts *a, const BwTexts *b) {
    size_t shared = 0;
    BW_EACH (word, *a)
        shared += bw_texts_contain(b, *word);
    return shared;
}

// Under one acronym, a workshop may grow into a symposium.
static bool topics_fit(const void *left, const void *right) {
    const Conference *a = left;
    const Conference *b = right;
    return bw_venue_words_fit(&a->name.topic, &b->name.topic);
}

// Under one acronym, a name may lack some words of the other, or have one other among many.
static bool fit_by_acronym(const void *left, const void *right) {
    const BwConferenceName *a = &((const Conference *)left)->name;
    const BwConferenceName *b = &((const Conference *)right)->name;
    if (!a->name || !b->name)
        return !sponsors_differ(a, b);
    if (topics_fit(left, right))
        return true;
    if ((a->meeting == BW_MEETING_WORKSHOP) != (b->meeting == BW_MEETING_WORKSHOP) ||
        sponsors_differ(a, b))
        return false;
    const BwTexts *ours = &a->topic.words;
    const BwTexts *theirs = &b->topic.words;
    const size_t shared = BW_MIN(count_shared(ours, theirs), count_shared(theirs, ours));
    const size_t fewer = BW_MIN(ours->count, theirs->count);
    return shared == fewer || (shared >= TELLING_WORDS && shared + 1 == fewer);
}

static uint64_t form_of(const Conference *conference) {
    const BwConferenceName *name = &conference->name;
    const uint64_t marks = bw_combine(bw_pair(name->meeting, name->sponsors),
                                      bw_pair(name->topic.may_be_abbreviated, !name->acronym));
    return bw_hash_text(conference->acronym, bw_combine(bw_venue_words_hash(&name->topic), marks));
}

static void add_contender(BwContenders *contenders, const Conference *conference, uint64_t block) {
    if (block)
        BW_PUSH(*contenders,
                (BwContender){block, form_of(conference), conference->mention, conference});
}

static uint64_t acronym_in_set(BwResolver *resolver, const Conference *conference) {
    return bw_combine(acronym_block(conference), bw_sets_find(resolver->sets, conference->mention));
}

static void join_series(BwResolver *resolver, const Conferences *conferences) {
    BwContenders by_name = {0};
    BW_EACH (conference, *conferences)
        add_contender(&by_name, conference, name_block(conference));
    bw_join_unrivalled(resolver, &by_name, fit_by_name);

    BwContenders by_both = {0};
    BW_EACH (conference, *conferences) {
        if (conference->name.name)
            add_contender(&by_both, conference, acronym_block(conference));
    }
    bw_join_unrivalled(resolver, &by_both, topics_fit);

    // A bare acronym fits any name, so it does not speak for a series whose name is known.
    BwMap named = {0};
    BW_EACH (conference, *conferences) {
        if (conference->name.name)
            *bw_map_at(&named, acronym_in_set(resolver, conference)) = 1;
    }
    BwContenders by_acronym = {0};
    BW_EACH (conference, *conferences) {
        if (conference->name.name || !bw_map_get(&named, acronym_in_set(resolver, conference)))
            add_contender(&by_acronym, conference, acronym_block(conference));
    }
    bw_map_free(&named);
    bw_join_unrivalled(resolver, &by_acronym, fit_by_acronym);
}

typedef struct {
    unsigned ordinal;
    bool is_known; // by an identifier, or as dblp gives its title
} Volume;

static bool volumes_fit(const void *left, const void *right) {
    const Volume *a = left;
    const Volume *b = right;
    return !(a->is_known && b->is_known) && !bw_hashes_differ(a->ordinal, b->ordinal);
}

// 0 without a year.
static uint64_t volume_block(BwResolver *resolver, const Conference *conference,
                             const BwEntity *volume) {
    const BwConferenceName *name = &conference->name;
    const char *published = volume->part[BW_ENTITY_YEAR];
    if (!name->year && !published)
        return 0;
    const uint64_t year = name->year ? name->year : strtoul(published, NULL, 10) % 100 + 1;
    const uint64_t workshop =
        name->meeting == BW_MEETING_WORKSHOP ? bw_venue_words_hash(&name->topic) + 1 : 0;
    // A set's number depends on what else is resolved, but its first mention does not.
    const uint32_t first = bw_sets_find(resolver->sets, conference->mention);
    const uint64_t series = bw_hash(bw_interned(resolver->packed[first]), 0);
    return bw_combine(bw_combine(series, year),
                      bw_combine(conference->side + workshop, name->part));
}

// Gives each title's conference, as an index + 1; SIZE_MAX if it stands under several series.
static BwMap index_titles(BwResolver *resolver, const Conferences *conferences) {
    BwMap titles = {0};
    for (size_t i = 0; i < conferences->count; i++) {
        const Conference *conference = &conferences->at[i];
        uint64_t *number = bw_map_at(&titles, conference->title);
        if (*number == SIZE_MAX)
            continue;
        if (*number && bw_sets_find(resolver->sets, conferences->at[*number - 1].mention) !=
                           bw_sets_find(resolver->sets, conference->mention))
            *number = SIZE_MAX;
        else if (!*number || conference->is_in_dblp)
            *number = i + 1;
    }
    return titles;
}

static void join_volumes(BwResolver *resolver, BwArena *arena, const Conferences *conferences,
                         const BwIndexes *venues) {
    BwMap titles = index_titles(resolver, conferences);
    BwContenders contenders = {0};
    BW_EACH (index, *venues) {
        BwEntity mention;
        bw_resolver_get(resolver, *index, &mention);
        const uint64_t title = mention.kind == BW_BOOK ? title_key(&mention) : 0;
        const uint64_t number = title ? bw_map_get(&titles, title) : 0;
        if (!number || number > conferences->count)
            continue;
        const Conference *conference = &conferences->at[number - 1];
        const uint64_t block = volume_block(resolver, conference, &mention);
        const uint32_t set = bw_sets_find(resolver->sets, *index);
        Volume *volume = bw_arena_alloc(arena, 1, sizeof *volume);
        *volume = (Volume){conference->name.ordinal,
                           conference->is_in_dblp || resolver->claims[set].identified};
        const uint64_t form = bw_pair(volume->ordinal, volume->is_known ? set + 1 : 0);
        if (block)
            BW_PUSH(contenders, (BwContender){block, form, *index, volume});
    }
    bw_map_free(&titles);
    bw_join_unrivalled(resolver, &contenders, volumes_fit);
}

// Reading a title is dear, and a record on its own, as in a stream, has nothing to join.
static bool has_two_of_a_kind(const BwResolver *resolver, const BwIndexes *venues) {
    size_t conferences = 0;
    size_t books = 0;
    BW_EACH (index, *venues) {
        BwEntity mention;
        bw_resolver_get(resolver, *index, &mention);
        conferences += mention.kind == BW_CONFERENCE;
        books += mention.kind == BW_BOOK;
        if (conferences > 1 || books > 1)
            return true;
    }
    return false;
}

void bw_resolve_conferences(BwResolver *resolver, const BwIndexes *venues) {
    if (!has_two_of_a_kind(resolver, venues))
        return;
    BwArena arena = {0};
    Conferences conferences = {0};
    BW_EACH (index, *venues) {
        BwEntity mention;
        bw_resolver_get(resolver, *index, &mention);
        if (mention.kind != BW_CONFERENCE)
            continue;
        BW_PUSH(conferences, conference_of(&arena, &mention));
        BW_LAST(conferences).mention = *index;
    }
    if (conferences.count) {
        join_series(resolver, &conferences);
        join_volumes(resolver, &arena, &conferences, venues);
    }
    free(conferences.at);
    bw_arena_free(&arena);
}
