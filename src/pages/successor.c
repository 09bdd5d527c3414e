// Finds again what a page of an earlier publication showed. Its names are words of these kinds,
// the most telling first, in which each number is in hexadecimal:
//
//     nHASH                      an identifier, slug or citation key of its own
//     vSLOT.HASH                 a venue of the work with that name
//     bPLACE.FAMILY.GIVEN.HASH   a place in that work's byline, and hashes of the name printed
//     there
//
// Sites keep these, so their meaning never changes.
#include "identity/common/mint.h"
#include "pages/model.h"
#include "record/ids.h"
#include "text/unicode.h"

#define AMBIGUOUS UINT64_MAX

enum { OF_DOI = 1, OF_DBLP, OF_ARXIV, OF_PATH, OF_WORDS, OF_KEY, OF_IRI };
enum { MOST_KEYS = 8 };

static void add_name(BwArena *arena, BwKeys *names, BwStr text, uint64_t kind) {
    if (text.size)
        BW_APPEND(arena, *names, bw_hash(text, kind));
}

// A slug without its hash and its clash number. It outlasts a change of venue or pages.
static BwStr words_of(const char *path) {
    const char *dash = strrchr(path, '-');
    if (dash && strlen(dash + 1) < 8)
        dash = memrchr(path, '-', (size_t)(dash - path));
    return bw_span(path, dash ? dash : path);
}

static BwKeys names_of_work(BwArena *arena, const BwItem *item, const BwRecord *record) {
    BwKeys names = {0};
    add_name(arena, &names, bw_str(record->field[BW_DOI]), OF_DOI);
    add_name(arena, &names, bw_str(record->field[BW_DBLP_KEY]), OF_DBLP);
    add_name(arena, &names, bw_str(bw_record_arxiv(arena, record)), OF_ARXIV);
    BW_APPEND(arena, names, bw_combine(bw_wanted_path_hash(item->path), OF_PATH));
    add_name(arena, &names, words_of(item->path), OF_WORDS);
    add_name(arena, &names, bw_str(record->field[BW_KEY]), OF_KEY);
    BW_EACH (key, record->list[BW_OTHER_KEYS])
        add_name(arena, &names, bw_str(*key), OF_KEY);
    return names;
}

static BwKeys names_of_entity(BwArena *arena, const BwItem *item) {
    const char *const *part = item->entity->part;
    BwKeys names = {0};
    add_name(arena, &names, bw_str(part[BW_ENTITY_DBLP]), OF_IRI);
    BwStr ids = bw_str(part[BW_ENTITY_IDS]);
    for (BwStr id; bw_str_split(&ids, " ", &id);)
        add_name(arena, &names, id, OF_IRI);
    // Namesakes are other people, and a conference's volumes may all have one title.
    if (item->kind == BW_ITEM_ORGANIZATION)
        add_name(arena, &names, words_of(item->path), OF_WORDS);
    return names;
}

// The slug that a cited work would have, were it to become one of the corpus.
static BwStr words_as_work(BwArena *arena, const BwEntity *cited) {
    const char *const *part = cited->part;
    if (!part[BW_ENTITY_NAME] || !part[BW_ENTITY_AUTHOR])
        return BW_STR("");
    BwName author = {0};
    bw_name_parse_display(arena, part[BW_ENTITY_AUTHOR], &author);
    const BwRecord record = {
        .field = {[BW_TITLE] = part[BW_ENTITY_NAME], [BW_DATE] = part[BW_ENTITY_YEAR]},
        .names = {&author, 1, 1}};
    return words_of(bw_work_path(arena, arena, &record));
}

void bw_item_register_names(BwPages *pages, const BwItem *item, const BwRecord *record,
                            BwArena *scratch) {
    const BwKeys names =
        record ? names_of_work(scratch, item, record) : names_of_entity(scratch, item);
    const uint64_t number = bw_item_index(pages, item) + 1;
    BW_EACH (name, names) {
        uint64_t *held = bw_map_at(&pages->by_name, *name);
        *held = *held && *held != number ? AMBIGUOUS : number;
    }
}

static uint64_t name_hash(BwArena *arena, const char *text) {
    return text ? bw_hash_text(bw_fold(arena, text), 0) >> 40 : 0;
}

static void put_word(BwBuffer *out, size_t start, const char *head, uint64_t name) {
    bw_put(out, out->size > start ? " " : "");
    bw_put(out, head);
    bw_put_hex(out, name, 16);
}

// The head of the word for where `item` stands in a record, or NULL.
static const char *place_in(BwArena *arena, const BwRecord *record, const BwItem *item) {
    for (unsigned slot = 0; slot < BW_VENUE_LINK_COUNT; slot++) {
        if (bw_same(record->venue_link[slot], item->iri))
            return bw_arena_format(arena, "v%x.", slot);
    }
    BW_EACH (name, record->names) {
        if (bw_same(name->link, item->iri))
            return bw_arena_format(arena, "b%zx.%x.%x.", (size_t)(name - record->names.at),
                                   (unsigned)name_hash(arena, bw_name_surname(name)),
                                   (unsigned)name_hash(arena, name->part[BW_GIVEN]));
    }
    return NULL;
}

static void put_places(const BwPages *pages, BwArena *arena, const BwItem *item, BwBuffer *out,
                       size_t start) {
    BwItems works = bw_items_linked(pages, item, BW_LISTS);
    const BwItems volumes = bw_items_linked(pages, item, BW_EDITED);
    if (!works.count && volumes.count)
        works = bw_items_linked(pages, bw_items_at(pages, volumes, 0), BW_LISTS);
    // The newest work and the oldest, each by its first name and its last.
    for (size_t i = 0; i < BW_MIN(works.count, (size_t)2); i++) {
        const BwItem *work = bw_items_at(pages, works, i ? works.count - 1 : 0);
        BwRecord record;
        bw_item_brief(pages, work, arena, &record);
        const char *place = place_in(arena, &record, item);
        if (!place)
            continue;
        const BwKeys names = names_of_work(arena, work, &record);
        put_word(out, start, place, names.at[0]);
        put_word(out, start, place, BW_LAST(names));
    }
}

void bw_pages_names(const BwPages *pages, BwPage page, BwBuffer *out) {
    if (page.kind != BW_PAGE_ITEM || page.format || page.part)
        return;
    const BwItem *item = &pages->items.at[page.index];
    const size_t start = out->size;
    BwArena arena = {0};
    BwRecord record;
    if (item->work)
        bw_item_brief(pages, item, &arena, &record);
    BwKeys names =
        item->work ? names_of_work(&arena, item, &record) : names_of_entity(&arena, item);
    if (item->kind == BW_ITEM_CITED)
        add_name(&arena, &names, words_as_work(&arena, item->entity), OF_WORDS);
    for (size_t i = 0; i < BW_MIN(names.count, (size_t)OF_KEY + MOST_KEYS); i++)
        put_word(out, start, "n", names.at[i]);
    if (!item->work)
        put_places(pages, &arena, item, out, start);
    bw_arena_free(&arena);
}

static const BwItem *item_named(const BwPages *pages, uint64_t name) {
    const uint64_t number = bw_map_get(&pages->by_name, name);
    return number && number != AMBIGUOUS ? &pages->items.at[number - 1] : NULL;
}

// A byline may have been mended or reordered since. The whole name counts wherever it stands, and
// half of it only in its old place.
static const char *signer(BwArena *arena, const BwRecord *record, uint64_t place, uint64_t family,
                          uint64_t given) {
    const char *best = NULL;
    unsigned best_score = 0;
    BW_EACH (name, record->names) {
        const unsigned score = 2U * (name_hash(arena, bw_name_surname(name)) == family) +
                               2U * (given && name_hash(arena, name->part[BW_GIVEN]) == given) +
                               ((uint64_t)(name - record->names.at) == place);
        if (score > BW_MAX(best_score, 2U)) {
            best = name->link;
            best_score = score;
        }
    }
    return best;
}

static const BwItem *follow(const BwPages *pages, BwArena *arena, BwStr word) {
    uint64_t numbers[4] = {0};
    size_t count = 0;
    BwStr rest = bw_str_from(word, 1);
    for (BwStr digits; count < BW_COUNT(numbers) && bw_str_split(&rest, ".", &digits);)
        numbers[count++] = strtoull(bw_arena_str(arena, digits), NULL, 16);
    const BwItem *item = count ? item_named(pages, numbers[count - 1]) : NULL;
    if (!item || *word.data == 'n')
        return item;
    if (!item->work)
        return NULL;
    BwRecord record;
    bw_item_brief(pages, item, arena, &record);
    if (*word.data == 'v' && count == 2 && numbers[0] < BW_VENUE_LINK_COUNT)
        return bw_item_of_iri(pages, record.venue_link[numbers[0]]);
    return *word.data == 'b' && count == 4
               ? bw_item_of_iri(pages, signer(arena, &record, numbers[0], numbers[1], numbers[2]))
               : NULL;
}

const char *bw_pages_successor(const BwPages *pages, BwArena *arena, const char *folder,
                               BwStr names) {
    BwArena scratch = {0};
    const BwItem *item =
        bw_ends(folder, "/") ? bw_item_at_path(pages, (BwStr){folder, strlen(folder) - 1}) : NULL;
    for (BwStr word; !item && bw_str_split(&names, " ", &word);)
        item = word.size ? follow(pages, &scratch, word) : NULL;
    bw_arena_free(&scratch);
    return item ? bw_arena_format(arena, "%s/", item->path) : NULL;
}
