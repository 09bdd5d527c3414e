// Finds the work that a reference means from its title, year and first author, which may all be
// inside one unstructured text. Titles are indexed by their first words and their year.
#include "identity/resolve.h"

#include "text/unicode.h"

enum { KEY_WORDS = 3, MOST_CANDIDATES = 48, MOST_YEARS = 4, LONGEST_TEXT = 2000 };

typedef struct {
    uint32_t mention;
    const char *title; // folded
    size_t main_size;
    const char *author; // folded
    int year;
    bool is_own;
    bool is_preprint;
} Target;

typedef struct {
    BwResolver *resolver;
    BwArena arena;
    BW_VEC(Target) targets;
    BwEntries index;
    BwMap first_with;
} Titles;

// A reference as folded words, with the offsets at which punctuation stood.
typedef struct {
    BwBuffer words;
    bool stops[LONGEST_TEXT + 1];
    int years[MOST_YEARS];
    size_t year_count;
} Text;

static size_t words_size(const char *text, size_t words) {
    size_t size = 0;
    for (; text[size] && (text[size] != ' ' || --words); size++) {
    }
    return size;
}

static bool has_word(const char *words, BwStr word) {
    BwStr rest = bw_str(words);
    for (BwStr other; bw_str_split(&rest, " ", &other);) {
        if (bw_str_equal(word, other))
            return true;
    }
    return false;
}

static bool names_author(const char *text, const char *author) {
    BwStr rest = bw_str(author);
    for (BwStr word; bw_str_split(&rest, " ", &word);) {
        if (word.size > 1 && !bw_str_is(word, "et") && !bw_str_is(word, "al") &&
            has_word(text, word))
            return true;
    }
    return false;
}

static void add_part(BwArena *arena, Text *text, const char *part) {
    BwBuffer copy = {0};
    for (const char *at = part; at && *at; at++)
        bw_put_char(&copy, (char)(bw_starts(at, "“") || bw_starts(at, "”") ? (at += 2, '"') : *at));
    BwStr rest = bw_buffer_str(&copy);
    for (BwStr piece; bw_str_split(&rest, ".,:;?!\"()[]", &piece);) {
        const char *folded = bw_fold(arena, bw_arena_str(arena, piece));
        if (!*folded || text->words.size + strlen(folded) >= LONGEST_TEXT)
            continue;
        text->stops[text->words.size] = true;
        bw_put_format(&text->words, "%s ", folded);
    }
    text->stops[text->words.size] = true;
    free(copy.data);
}

static void read_text(BwArena *arena, const BwEntity *mention, Text *text) {
    static const BwEntityPart PARTS[] = {BW_ENTITY_AUTHOR, BW_ENTITY_YEAR, BW_ENTITY_NAME,
                                         BW_ENTITY_TEXT, BW_ENTITY_CONTAINER};
    *text = (Text){.words = {text->words.data, 0, text->words.capacity}};
    for (size_t i = 0; i < BW_COUNT(PARTS); i++)
        add_part(arena, text, mention->part[PARTS[i]]);
    BwStr rest = bw_buffer_str(&text->words);
    for (BwStr word; text->year_count < MOST_YEARS && bw_str_split(&rest, " ", &word);) {
        const long year = strspn(word.data, "0123456789") == 4 && word.size <= 5
                              ? strtol(word.data, NULL, 10)
                              : 0;
        if (year >= 1500 && year < 2200 &&
            !(text->year_count && text->years[text->year_count - 1] == year))
            text->years[text->year_count++] = (int)year;
    }
}

// In a text without fields, the title is the first sentence after the authors that has some length.
static const char *guess_title(BwArena *arena, const char *text) {
    BwStr rest = bw_str(text);
    bool past_authors = false;
    for (BwStr piece; bw_str_split(&rest, ".\"", &piece);) {
        const char *folded = bw_fold(arena, bw_arena_str(arena, piece));
        const size_t size = strlen(folded);
        const bool lists_names =
            bw_str_starts(bw_str_trim(piece), ",") ||
            memchr(piece.data, ',', piece.size) != memrchr(piece.data, ',', piece.size) ||
            bw_str_find(piece, ", and ") || bw_str_find(piece, " et al") ||
            bw_str_find(piece, " & ");
        if (past_authors && !lists_names && words_size(folded, 4) < size)
            return bw_starts(folded, "in ") || strstr(folded, "proceedings") ||
                           strstr(folded, "conference") || strstr(folded, "journal") ||
                           strstr(folded, "transactions") || strstr(folded, "http")
                       ? ""
                       : folded;
        past_authors = past_authors || size > 2;
    }
    return "";
}

// False if a reference could not find it.
static bool describe_target(BwArena *arena, BwArena *scratch, const BwEntity *mention, Text *text,
                            Target *target) {
    const char *name = mention->part[BW_ENTITY_NAME];
    *target = (Target){.title = bw_fold(arena, name),
                       .author = bw_fold(arena, mention->part[BW_ENTITY_AUTHOR]),
                       .year = (int)strtol(bw_either(mention->part[BW_ENTITY_YEAR], "0"), NULL, 10),
                       .is_own = bw_entity_is_own(mention),
                       .is_preprint = bw_entity_is_own(mention) && !mention->weight};
    if (!name && mention->part[BW_ENTITY_TEXT]) {
        read_text(scratch, mention, text);
        target->title = guess_title(arena, mention->part[BW_ENTITY_TEXT]);
        target->year = text->years[0];
        if (!*target->author)
            target->author = bw_arena_copy(arena, bw_buffer_text(&text->words),
                                           words_size(bw_buffer_text(&text->words), 2));
    }
    if (name && strchr(name, ':'))
        target->main_size =
            strlen(bw_fold(scratch, bw_arena_copy(scratch, name, strcspn(name, ":"))));
    return *target->title && *target->author && target->year;
}

static BwStr head_of(const char *title, size_t words) {
    return (BwStr){title, words_size(title, words)};
}

static void add_target(Titles *titles, uint32_t index, Text *text, BwMap *seen) {
    BwEntity mention;
    Target target;
    bw_resolver_get(titles->resolver, index, &mention);
    const bool is_findable =
        describe_target(&titles->arena, &titles->resolver->scratch, &mention, text, &target);
    bw_arena_clear(&titles->resolver->scratch);
    if (!is_findable ||
        !bw_map_first_visit(
            seen, bw_hash_text(target.title, bw_sets_find(titles->resolver->sets, index))))
        return;
    target.mention = index;
    BW_PUSH(titles->index,
            (BwEntry){bw_hash(head_of(target.title, KEY_WORDS), (uint64_t)target.year),
                      titles->targets.count});
    BW_APPEND(&titles->arena, titles->targets, target);
}

// How well a target fits the title that starts at `start`; 0 if it does not.
static size_t fit(const Target *target, Text *text, size_t start, bool exact_year) {
    const char *words = bw_buffer_text(&text->words);
    size_t size = strlen(target->title);
    if (strncmp(words + start, target->title, size) != 0 && target->main_size >= 20)
        size = target->main_size;
    if (strncmp(words + start, target->title, size) != 0 || words[start + size] != ' ' ||
        !text->stops[start + size + 1])
        return 0;
    text->words.data[start - 1] = '\0';
    const bool has_author = names_author(words, target->author);
    text->words.data[start - 1] = ' ';
    const bool cites_preprint =
        strstr(words, "arxiv") || strstr(words, " corr ") || strstr(words, "preprint");
    return has_author ? size * 8 + (target->is_own ? 4 : 0) +
                            (target->is_preprint == cites_preprint ? 2 : 0) + exact_year
                      : 0;
}

typedef struct {
    size_t fit;
    uint32_t mention;
    bool is_tied;
} Best;

static void probe(Titles *titles, uint32_t mention, Text *text, size_t start, uint64_t key,
                  bool exact_year, Best *best) {
    BwResolver *resolver = titles->resolver;
    const size_t first = bw_map_get(&titles->first_with, key);
    for (size_t i = first; first && i <= titles->index.count && i < first + MOST_CANDIDATES &&
                           titles->index.at[i - 1].key == key;
         i++) {
        const Target *target = &titles->targets.at[titles->index.at[i - 1].value];
        if (bw_sets_find(resolver->sets, target->mention) ==
                bw_sets_find(resolver->sets, mention) ||
            !bw_resolver_can_join(resolver, mention, target->mention))
            continue;
        const size_t score = fit(target, text, start, exact_year);
        if (score > best->fit)
            *best = (Best){score, target->mention, false};
        else if (score && score == best->fit &&
                 !bw_resolver_can_join(resolver, best->mention, target->mention))
            best->is_tied = true;
    }
}

static bool seeks_a_title(const BwEntity *mention) {
    return mention->kind == BW_CITED &&
           (mention->part[BW_ENTITY_NAME] || mention->part[BW_ENTITY_TEXT]);
}

static bool may_start_title(const Text *text, size_t start) {
    const char *words = text->words.data;
    return words[start - 1] == ' ' && (text->stops[start] || bw_is_digit(words[start - 2]));
}

// A title is filed under its key and a reference under the key's complement, so that each seeks
// only the other kind.
static void add_title_keys(BwMentionKeys *keys, BwStr head, int year, uint64_t side) {
    BW_PUSH(keys->filed, bw_hash(head, (uint64_t)year) ^ side);
    for (int near = year - 1; near <= year + 1; near++)
        BW_PUSH(keys->sought, bw_hash(head, (uint64_t)near) ^ ~side);
}

void bw_add_citation_keys(BwMentionKeys *keys, const BwEntity *mention) {
    Text text;
    Target target;
    text.words = keys->words;
    if (describe_target(&keys->scratch, &keys->scratch, mention, &text, &target))
        add_title_keys(keys, head_of(target.title, KEY_WORDS), target.year, 0);
    text.words.size = 0;
    if (seeks_a_title(mention))
        read_text(&keys->scratch, mention, &text);
    for (size_t start = 1; start < text.words.size; start++) {
        for (size_t i = 0; may_start_title(&text, start) && i < KEY_WORDS * text.year_count; i++)
            add_title_keys(keys, head_of(text.words.data + start, i % KEY_WORDS + 1),
                           text.years[i / KEY_WORDS], UINT64_MAX);
    }
    keys->words = text.words;
}

static void resolve_reference(Titles *titles, uint32_t index, Text *text) {
    BwEntity mention;
    bw_resolver_get(titles->resolver, index, &mention);
    if (!seeks_a_title(&mention) ||
        titles->resolver->claims[bw_sets_find(titles->resolver->sets, index)].own)
        return;
    read_text(&titles->resolver->scratch, &mention, text);
    bw_arena_clear(&titles->resolver->scratch);
    Best best = {0};
    const char *words = bw_buffer_text(&text->words);
    for (size_t start = 1; start < text->words.size; start++) {
        if (!may_start_title(text, start))
            continue;
        for (size_t count = 1; count <= KEY_WORDS; count++) {
            const BwStr head = head_of(words + start, count);
            for (size_t year = 0; year < text->year_count * 3; year++)
                probe(titles, index, text, start,
                      bw_hash(head, (uint64_t)text->years[year / 3] + year % 3 - 1), year % 3 == 1,
                      &best);
        }
    }
    if (best.fit && !best.is_tied)
        bw_resolver_join(titles->resolver, index, best.mention);
}

void bw_resolve_citations(BwResolver *resolver, const BwIndexes *mentions) {
    Titles titles = {.resolver = resolver};
    Text *text = bw_alloc(1, sizeof *text);
    BwMap seen = {0};
    BW_EACH (mention, *mentions)
        add_target(&titles, *mention, text, &seen);
    bw_sort_entries(&titles.index);
    for (size_t i = titles.index.count; i > 0; i--)
        *bw_map_at(&titles.first_with, titles.index.at[i - 1].key) = i;
    BW_EACH (mention, *mentions)
        resolve_reference(&titles, *mention, text);
    bw_map_free(&seen);
    bw_map_free(&titles.first_with);
    bw_arena_free(&titles.arena);
    free(titles.index.at);
    free(text->words.data);
    free(text);
}
