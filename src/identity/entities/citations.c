// Finds the work that a reference means from its title, year and first author, which may all be
// inside one unstructured text. Titles are indexed by their first words and their year.
#include "identity/entities/resolver.h"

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
    const BwIndexes *mentions; // those that the loop in hand reads
    BwMap seen;                // titles, with their sets
    BwEntries index;
    BwMap first_with;
    // Bits for each title's first one, two and three words, and for its key. They spare most
    // probes.
    uint8_t *heads;
    size_t head_mask;
} Titles;

// A reference as folded words, with the offsets at which punctuation stood. Those are set only up
// to the words' size.
typedef struct {
    BwBuffer words;
    bool stops[LONGEST_TEXT + 1];
    bool colons[LONGEST_TEXT + 1];
    int years[MOST_YEARS];
    size_t year_count;
} Text;

typedef struct {
    uint32_t reference;
    uint32_t target;
    size_t fit;
    bool has_subtitle; // both have one, and the same
} Match;

// What one thread has read of some mentions. That changes nothing which the threads share.
typedef struct {
    const Titles *titles;
    BW_VEC(Target) targets;
    BW_VEC(Match) matches;
    Text text;
} Reader;

// The size of the first `words` words.
static size_t words_size(const char *text, size_t words) {
    size_t size = 0;
    for (size_t spaces = 0; text[size]; size++) {
        spaces += text[size] == ' ';
        if (spaces == words)
            break;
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

static void add_piece(Text *text, const char *piece) {
    const size_t start = text->words.size;
    bw_put_folded(&text->words, piece);
    if (text->words.size == start || text->words.size >= LONGEST_TEXT) {
        text->words.size = start;
        return;
    }
    text->stops[start] = true;
    bw_put_char(&text->words, ' ');
    memset(text->stops + start + 1, 0, text->words.size - start);
    memset(text->colons + start + 1, 0, text->words.size - start);
}

static void add_part(BwArena *arena, Text *text, const char *part) {
    char *copy = bw_arena_text(arena, part);
    for (char *at = copy; at && (at = strchr(at, '\xE2')); at++) {
        if (bw_starts(at, "“") || bw_starts(at, "”"))
            memset(at, '"', strlen("“"));
    }
    for (char *piece = copy; piece;) {
        char *stop = strpbrk(piece, ".,:;?!\"()[]");
        const bool is_colon = stop && *stop == ':';
        if (stop)
            *stop++ = '\0';
        add_piece(text, piece);
        if (is_colon)
            text->colons[text->words.size] = true;
        piece = stop;
    }
    text->stops[text->words.size] = true;
}

static void read_text(BwArena *arena, const BwEntity *mention, Text *text) {
    static const BwEntityPart PARTS[] = {BW_ENTITY_AUTHOR, BW_ENTITY_YEAR, BW_ENTITY_NAME,
                                         BW_ENTITY_TEXT, BW_ENTITY_CONTAINER};
    text->words.size = text->year_count = 0;
    text->stops[0] = text->colons[0] = false;
    text->years[0] = 0;
    for (size_t i = 0; i < BW_COUNT(PARTS); i++)
        add_part(arena, text, mention->part[PARTS[i]]);
    const char *word = bw_buffer_text(&text->words);
    for (; text->year_count < MOST_YEARS && (word = strpbrk(word, "12"));
         word = strchr(word, ' ')) {
        const bool starts_word = word == text->words.data || word[-1] == ' ';
        const long year =
            starts_word && strspn(word, "0123456789") == 4 && (word[4] == ' ' || word[5] == ' ')
                ? strtol(word, NULL, 10)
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
        // An initial is no title.
        if (past_authors && piece.size < 3)
            continue;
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
    if (!name && !mention->part[BW_ENTITY_TEXT])
        return false;
    *target = (Target){.title = bw_fold(arena, name),
                       .author = bw_fold(arena, mention->part[BW_ENTITY_AUTHOR]),
                       .year = (int)strtol(bw_either(mention->part[BW_ENTITY_YEAR], "0"), NULL, 10),
                       .is_own = bw_entity_is_own(mention),
                       .is_preprint = bw_entity_is_own(mention) && !mention->weight};
    if (!name && mention->part[BW_ENTITY_TEXT]) {
        target->title = bw_arena_text(arena, guess_title(scratch, mention->part[BW_ENTITY_TEXT]));
        if (!*target->title)
            return false;
        read_text(scratch, mention, text);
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

static void mark(Titles *titles, uint64_t hash) {
    const size_t bit = hash & titles->head_mask;
    titles->heads[bit / 8] |= (uint8_t)(1U << bit % 8);
}

static bool is_marked(const Titles *titles, uint64_t hash) {
    const size_t bit = hash & titles->head_mask;
    return titles->heads[bit / 8] >> bit % 8 & 1;
}

static void index_heads(Titles *titles) {
    titles->head_mask = 63;
    while (titles->head_mask < 32 * titles->targets.count)
        titles->head_mask = titles->head_mask * 2 + 1;
    titles->heads = bw_arena_alloc(&titles->arena, titles->head_mask / 8 + 1, 1);
    BW_EACH (target, titles->targets) {
        for (size_t words = 1; words <= KEY_WORDS; words++)
            mark(titles, bw_hash(head_of(target->title, words), 0));
    }
    BW_EACH (entry, titles->index)
        mark(titles, entry->key);
}

static void add_target(Titles *titles, const Target *target) {
    if (!bw_map_first_visit(
            &titles->seen,
            bw_hash_text(target->title, bw_sets_find(titles->resolver->sets, target->mention))))
        return;
    BW_PUSH(titles->index, (BwEntry){bw_mix(bw_hash(head_of(target->title, KEY_WORDS), 0) +
                                            (uint64_t)target->year),
                                     titles->targets.count});
    BW_APPEND(&titles->arena, titles->targets, *target);
}

// How well a target fits the title that starts at `start`; 0 if it does not.
static size_t fit(const Target *target, Text *text, size_t start, bool exact_year,
                  bool *has_subtitle) {
    const char *words = bw_buffer_text(&text->words);
    size_t size = strlen(target->title);
    if (strncmp(words + start, target->title, size) != 0 && target->main_size >= 20)
        size = target->main_size;
    if (strncmp(words + start, target->title, size) != 0 || words[start + size] != ' ' ||
        !text->stops[start + size + 1])
        return 0;
    const bool is_whole = !target->title[size];
    if (!is_whole && text->colons[start + size + 1]) // another subtitle follows
        return 0;
    *has_subtitle = is_whole && target->main_size;
    text->words.data[start - 1] = '\0';
    const bool has_author = names_author(words, target->author);
    text->words.data[start - 1] = ' ';
    const bool cites_preprint =
        strstr(words, "arxiv") || strstr(words, " corr ") || strstr(words, "preprint");
    if (!has_author)
        return 0;
    // Each of these only breaks the ties that those before it leave.
    const bool is_cited_version = target->is_preprint == cites_preprint;
    return size << 3 | (size_t)target->is_own << 2 | (size_t)is_cited_version << 1 | exact_year;
}

static void probe(Reader *reader, uint32_t mention, size_t start, uint64_t key, bool exact_year) {
    const Titles *titles = reader->titles;
    const size_t first = is_marked(titles, key) ? bw_map_get(&titles->first_with, key) : 0;
    for (size_t i = first; first && i <= titles->index.count && i < first + MOST_CANDIDATES &&
                           titles->index.at[i - 1].key == key;
         i++) {
        const Target *target = &titles->targets.at[titles->index.at[i - 1].value];
        Match match = {mention, target->mention, 0, false};
        if (target->mention != mention)
            match.fit = fit(target, &reader->text, start, exact_year, &match.has_subtitle);
        if (match.fit)
            BW_PUSH(reader->matches, match);
    }
}

static bool seeks_a_title(const BwEntity *mention) {
    return mention->kind == BW_CITED &&
           (mention->part[BW_ENTITY_NAME] || mention->part[BW_ENTITY_TEXT]);
}

static bool may_start_title(const Text *text, size_t start) {
    const char *words = text->words.data;
    // Spaces are many and hard to predict, so they are tested last.
    return (text->stops[start] || (start > 1 && bw_is_digit(words[start - 2]))) &&
           words[start - 1] == ' ';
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

static void find_matches(Reader *reader, BwArena *scratch, uint32_t index,
                         const BwEntity *mention) {
    Text *text = &reader->text;
    if (!seeks_a_title(mention))
        return;
    read_text(scratch, mention, text);
    const char *words = bw_buffer_text(&text->words);
    for (size_t start = 1, size = text->year_count ? text->words.size : 0; start < size; start++) {
        if (!may_start_title(text, start))
            continue;
        for (size_t count = 1; count <= KEY_WORDS; count++) {
            const uint64_t head = bw_hash(head_of(words + start, count), 0);
            if (!is_marked(reader->titles, head))
                break;
            for (size_t year = 0; year < text->year_count * 3; year++)
                probe(reader, index, start,
                      bw_mix(head + (uint64_t)text->years[year / 3] + year % 3 - 1), year % 3 == 1);
        }
    }
}

static bool is_own_work(BwResolver *resolver, uint32_t mention) {
    return resolver->claims[bw_sets_find(resolver->sets, mention)].own;
}

// A main title alone must not lead from one subtitle to another.
static bool can_be_one(BwResolver *resolver, uint32_t mention, const Match *match) {
    const BwClaims *ours = &resolver->claims[bw_sets_find(resolver->sets, mention)];
    const BwClaims *theirs = &resolver->claims[bw_sets_find(resolver->sets, match->target)];
    return (match->has_subtitle || !bw_hashes_differ(ours->subtitle, theirs->subtitle)) &&
           bw_resolver_can_join_alike(resolver, mention, match->target);
}

// The matches are those of one reference.
static void join_best(BwResolver *resolver, const Match *matches, const Match *end) {
    const uint32_t reference = matches->reference;
    if (is_own_work(resolver, reference))
        return;
    Match best = {0};
    bool is_tied = false;
    for (const Match *match = matches; match < end; match++) {
        if (bw_sets_find(resolver->sets, match->target) ==
                bw_sets_find(resolver->sets, reference) ||
            !can_be_one(resolver, reference, match))
            continue;
        if (match->fit > best.fit) {
            best = *match;
            is_tied = false;
        } else if (match->fit == best.fit && !can_be_one(resolver, best.target, match))
            is_tied = true;
    }
    if (best.fit && !is_tied)
        bw_resolver_join(resolver, reference, best.target);
}

static BwEntity mention_at(const Titles *titles, const BwSlice *slice, size_t index) {
    const uint32_t *mentions = titles->mentions->at;
    if (index + BW_READ_AHEAD < slice->end)
        bw_resolver_expect(titles->resolver, mentions[index + BW_READ_AHEAD]);
    BwEntity mention;
    bw_resolver_get(titles->resolver, mentions[index], &mention);
    return mention;
}

static void read_targets(void *context, BwSlice *slice) {
    const Titles *titles = context;
    Reader *reader = slice->state;
    reader->targets.count = 0;
    for (size_t i = slice->start; i < slice->end; i++) {
        const BwEntity mention = mention_at(titles, slice, i);
        Target target;
        if (describe_target(slice->arena, &slice->scratch, &mention, &reader->text, &target)) {
            target.mention = titles->mentions->at[i];
            BW_PUSH(reader->targets, target);
        }
        bw_arena_clear(&slice->scratch);
    }
}

static void add_targets(void *titles, BwSlice *slice) {
    BW_EACH (target, ((const Reader *)slice->state)->targets)
        add_target(titles, target);
}

static void read_references(void *context, BwSlice *slice) {
    const Titles *titles = context;
    Reader *reader = slice->state;
    reader->titles = titles;
    reader->matches.count = 0;
    for (size_t i = slice->start; i < slice->end; i++) {
        const BwEntity mention = mention_at(titles, slice, i);
        find_matches(reader, &slice->scratch, titles->mentions->at[i], &mention);
        bw_arena_clear(&slice->scratch);
    }
}

static void join_matches(void *context, BwSlice *slice) {
    const Titles *titles = context;
    const Reader *reader = slice->state;
    const Match *matches = reader->matches.at;
    for (size_t start = 0, end = 0; start < reader->matches.count; start = end) {
        while (end < reader->matches.count && matches[end].reference == matches[start].reference)
            end++;
        join_best(titles->resolver, matches + start, matches + end);
    }
}

static void free_reader(void *state) {
    Reader *reader = state;
    free(reader->targets.at);
    free(reader->matches.at);
    free(reader->text.words.data);
}

static void read_all(Titles *titles, const BwIndexes *mentions, BwLoop loop) {
    titles->mentions = mentions;
    bw_loop((BwLoop){mentions->count, BW_MENTION_GRAIN / 2, loop.work, titles, loop.take, NULL,
                     &titles->arena, sizeof(Reader), .end = free_reader});
}

static void index_titles(Titles *titles, const BwIndexes *mentions) {
    read_all(titles, mentions, (BwLoop){.work = read_targets, .take = add_targets});
    bw_map_free(&titles->seen);
    index_heads(titles);
    bw_sort_entries(&titles->index);
    for (size_t i = titles->index.count; i > 0; i--)
        *bw_map_at(&titles->first_with, titles->index.at[i - 1].key) = i;
}

void bw_resolve_citations(BwResolver *resolver, const BwIndexes *mentions) {
    Titles titles = {.resolver = resolver};
    index_titles(&titles, mentions);
    BwIndexes open = {0};
    for (size_t i = 0; titles.targets.count && i < mentions->count; i++) {
        if (!is_own_work(resolver, mentions->at[i]))
            BW_PUSH(open, mentions->at[i]);
    }
    read_all(&titles, &open, (BwLoop){.work = read_references, .take = join_matches});
    bw_map_free(&titles.first_with);
    bw_arena_free(&titles.arena);
    free(titles.index.at);
    free(open.at);
}
