#include "search/stems.h"

#include "search/words.h"
#include "text/unicode.h"

#include <libstemmer.h>

enum { LONGEST_STEMMED = 64, MOST_KNOWN = 1 << 15 };

static uint64_t shorten(uint64_t hash) {
    return hash >> (64 - BW_STEM_BITS) | 1;
}

static uint64_t stem_of(BwStemmer *stemmer, BwStr word) {
    // A load has many stemmers at once, and its memory is bounded.
    if (stemmer->known.count >= MOST_KNOWN)
        bw_map_free(&stemmer->known);
    uint64_t *known = bw_map_at(&stemmer->known, bw_hash(word, 0));
    if (*known)
        return *known;
    if (!stemmer->english)
        stemmer->english = bw_must(sb_stemmer_new("english", "UTF_8"));
    if (word.size <= LONGEST_STEMMED) {
        word.data = bw_must((void *)sb_stemmer_stem(stemmer->english, (const sb_symbol *)word.data,
                                                    (int)word.size));
        word.size = (size_t)sb_stemmer_length(stemmer->english);
    }
    *known = shorten(bw_hash(word, 0));
    return *known;
}

// Adds the stem of up to `most` words of the chain at `at`, if it has at least `least`.
static void add_joined(BwStemmer *stemmer, const char *at, uint32_t least, uint32_t most) {
    uint32_t count = 0;
    stemmer->joined.size = 0;
    do {
        const size_t size = strcspn(at, " -");
        bw_put_bytes(&stemmer->joined, at, size);
        at += size + 1;
        count++;
    } while (at[-1] == '-' && count < most);
    const uint32_t start = stemmer->read.length;
    if (count >= least)
        BW_PUSH(stemmer->read.stems,
                (BwStem){stem_of(stemmer, bw_buffer_str(&stemmer->joined)), start, start + count});
}

const BwStems *bw_read_stems(BwStemmer *stemmer, const char *text) {
    BwStems *read = &stemmer->read;
    stemmer->words.size = read->stems.count = read->length = 0;
    bw_put_hyphenated_words(&stemmer->words, text);
    const char *first = bw_buffer_text(&stemmer->words);
    for (const char *at = first; *at; read->length++) {
        const char *end = at;
        while (*end != ' ' && *end != '-')
            end++;
        BW_PUSH(read->stems,
                (BwStem){stem_of(stemmer, bw_span(at, end)), read->length, read->length + 1});
        if (*end == '-')
            add_joined(stemmer, at, 2, 2);
        if (*end == '-' && (at == first || at[-1] == ' '))
            add_joined(stemmer, at, 3, UINT32_MAX);
        at = end + 1;
    }
    return read;
}

uint64_t bw_identifier_stem(const char *identifier) {
    BwBuffer lower = {0};
    bw_put_lower_case(&lower, bw_str(identifier));
    const uint64_t hash = shorten(bw_hash(bw_buffer_str(&lower), 1));
    free(lower.data);
    return hash;
}

uint64_t bw_stemmer_edition(void) {
    BwStemmer stemmer = {0};
    uint64_t edition = 0;
    const BwStems *read =
        bw_read_stems(&stemmer, "university organization emergency lateral pasted added evening "
                                "geologist international skis");
    BW_EACH (stem, read->stems)
        edition = bw_combine(edition, stem->hash);
    bw_stemmer_free(&stemmer);
    return edition;
}

void bw_stemmer_free(BwStemmer *stemmer) {
    if (stemmer->english)
        sb_stemmer_delete(stemmer->english);
    bw_map_free(&stemmer->known);
    free(stemmer->words.data);
    free(stemmer->joined.data);
    free(stemmer->read.stems.at);
}
