#include "identity/entities/references.h"

#include "identity/common/likeness.h"
#include "text/unicode.h"

static bool is_initials(BwStr word) {
    enum { MOST_INITIALS = 3 };
    for (size_t i = 0; i < word.size; i++) {
        if (bw_is_lower(word.data[i]))
            return false;
    }
    return bw_utf8_length(word) <= MOST_INITIALS;
}

static uint64_t last_word_hash(BwArena *arena, BwStr text) {
    const char *folded = bw_fold(arena, bw_arena_str(arena, text));
    const char *space = strrchr(folded, ' ');
    return *folded ? bw_hash_text(space ? space + 1 : folded, 0) : 0;
}

// The family name's last word, from "N Quill", "Quill NB", "Quill, Nora" or "Nora Quill et al.".
static uint64_t surname_hash(BwArena *arena, const char *author) {
    BwStr rest = {author, strcspn(author, ",;(")};
    BwStr surname = {"", 0};
    for (BwStr word; bw_str_split(&rest, " .", &word) && !bw_str_is(word, "et");) {
        if (!word.size || bw_str_is(word, "Jr"))
            continue;
        if (!is_initials(word) || (is_initials(surname) && word.size >= surname.size))
            surname = word;
    }
    return last_word_hash(arena, surname);
}

// In a text, the first word that is no initial or number.
static uint64_t first_author_hash(BwArena *arena, const BwEntity *reference) {
    if (reference->part[BW_ENTITY_AUTHOR])
        return surname_hash(arena, reference->part[BW_ENTITY_AUTHOR]);
    BwStr rest = bw_str(reference->part[BW_ENTITY_TEXT]);
    for (BwStr word; bw_str_split(&rest, " .,[]", &word);) {
        if (!is_initials(word))
            return last_word_hash(arena, word);
    }
    return 0;
}

// Of its letters and digits.
static uint64_t wording_hash(const BwEntity *reference) {
    uint64_t hash = 0;
    for (BwEntityPart part = BW_ENTITY_NAME; part <= BW_ENTITY_TEXT; part++) {
        for (const char *at = reference->part[part]; at && *at; at++) {
            if (bw_is_alnum(*at) || !bw_is_ascii(*at))
                hash = hash * 131 + (unsigned char)bw_lower(*at);
        }
    }
    return hash;
}

static bool all_have_ids(BwEntity *const *references, const BwEntry *run, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (!references[run[i].value]->part[BW_ENTITY_IDS])
            return false;
    }
    return true;
}

// A marked mention is shared with no other work, so only those with one first author are marked.
void bw_mark_rival_references(BwArena *arena, const char *work_iri, BwEntity *const *references,
                              size_t count) {
    enum { MOST_RIVALS = 500 }; // more would make each join slow
    BwEntries authors = {0};
    for (size_t i = 0; count > 1 && i < count; i++) {
        const uint64_t author = first_author_hash(arena, references[i]);
        // Those that were read from a graph are the list of another copy of the work.
        const bool is_from_graph = references[i]->part[BW_ENTITY_NODES] != NULL;
        if (author)
            BW_PUSH(authors, (BwEntry){author + is_from_graph, i});
    }
    bw_sort_entries(&authors);
    for (size_t start = 0, end = 0; start < authors.count; start = end) {
        end = bw_entries_run_end(&authors, start);
        if (end == start + 1 || end - start > MOST_RIVALS ||
            all_have_ids(references, authors.at + start, end - start))
            continue;
        for (size_t i = start; i < end; i++) {
            BwEntity *reference = references[authors.at[i].value];
            BwBuffer mark = {0};
            bw_put_hex(&mark, bw_hash_text(work_iri, authors.at[i].key), 16);
            bw_put_char(&mark, ' ');
            bw_put_hex(&mark, wording_hash(reference), 16);
            reference->part[BW_ENTITY_LIST] = bw_buffer_finish(&mark, arena);
        }
    }
    free(authors.at);
}

uint64_t bw_locator_key(BwArena *arena, const BwEntity *mention) {
    const char *const *part = mention->part;
    const uint32_t volume = bw_first_number(part[BW_ENTITY_VOLUME]);
    const uint32_t page = bw_first_number(part[BW_ENTITY_PAGE]);
    if (!volume || !page || !part[BW_ENTITY_AUTHOR] || !part[BW_ENTITY_YEAR])
        return 0;
    const uint64_t author = surname_hash(arena, part[BW_ENTITY_AUTHOR]);
    return author ? bw_hash_text(part[BW_ENTITY_YEAR], bw_combine(author, bw_pair(volume, page)))
                  : 0;
}

// Folded, and empty where the mention has none.
typedef struct {
    const char *title;
    const char *journal;
    bool is_in_supplement; // as page S12 is
} Located;

static size_t count_words(BwStr text, const char *among) {
    size_t count = 0;
    for (BwStr word; bw_str_split(&text, " ", &word);)
        count += word.size > 3 && (!among || memmem(among, strlen(among), word.data, word.size));
    return count;
}

// Two thirds of the longer words of one are in the other.
static bool titles_resemble(const char *a, const char *b) {
    const char *const both[] = {a, b};
    for (size_t i = 0; i < 2; i++) {
        const size_t shared = count_words(bw_str(both[i]), both[1 - i]);
        if (shared && shared * 3 >= count_words(bw_str(both[i]), NULL) * 2)
            return true;
    }
    return bw_same(a, b);
}

static bool fit(const void *left, const void *right) {
    const Located *a = left;
    const Located *b = right;
    if (*a->title && *b->title)
        return titles_resemble(a->title, b->title);
    return a->is_in_supplement == b->is_in_supplement &&
           (!*a->journal || !*b->journal || bw_venues_agree(a->journal, b->journal));
}

static BwContender contender_of(BwResolver *resolver, BwArena *arena, BwEntry entry) {
    BwEntity mention;
    bw_resolver_get(resolver, (uint32_t)entry.value, &mention);
    Located *located = bw_arena_alloc(arena, 1, sizeof *located);
    const char first = *mention.part[BW_ENTITY_PAGE];
    *located = (Located){bw_fold(arena, mention.part[BW_ENTITY_NAME]),
                         bw_fold(arena, mention.part[BW_ENTITY_CONTAINER]), bw_lower(first) == 's'};
    const uint64_t form =
        bw_hash_text(located->title, bw_hash_text(located->journal, located->is_in_supplement));
    return (BwContender){entry.key, form, (uint32_t)entry.value, located};
}

static bool is_one_set(BwResolver *resolver, const BwEntry *run, size_t count) {
    for (size_t i = 1; i < count; i++) {
        if (bw_sets_find(resolver->sets, (uint32_t)run[i].value) !=
            bw_sets_find(resolver->sets, (uint32_t)run->value))
            return false;
    }
    return true;
}

static void find_locators(void *context, BwSlice *slice) {
    const BwIndexes *works = context;
    const BwResolver *resolver = slice->state;
    for (size_t i = slice->start; i < slice->end; i++) {
        if (i + BW_READ_AHEAD < slice->end)
            bw_resolver_expect(resolver, works->at[i + BW_READ_AHEAD]);
        BwEntity mention;
        bw_resolver_get(resolver, works->at[i], &mention);
        const uint64_t key = bw_locator_key(&slice->scratch, &mention);
        if (key)
            BW_PUSH(slice->found, (BwEntry){key, works->at[i]});
        bw_arena_clear(&slice->scratch);
    }
}

void bw_resolve_locators(BwResolver *resolver, const BwIndexes *works) {
    BwEntries keys = {0};
    BwArena arena = {0};
    bw_resolver_loop(resolver, (BwLoop){works->count, BW_MENTION_GRAIN, find_locators,
                                        (void *)works, .found = &keys});
    bw_sort_entries(&keys);
    for (size_t start = 0, end = 0; start < keys.count; start = end) {
        end = bw_entries_run_end(&keys, start);
        if (is_one_set(resolver, keys.at + start, end - start))
            continue;
        BwContenders contenders = {0};
        for (size_t i = start; i < end; i++)
            BW_PUSH(contenders, contender_of(resolver, &arena, keys.at[i]));
        bw_join_unrivalled(resolver, &contenders, fit);
        bw_arena_clear(&arena);
    }
    bw_arena_free(&arena);
    free(keys.at);
}
