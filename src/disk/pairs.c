// Each pair after the first is two steps from the one before: of its first half, and of its second
// half with the sign in the lowest bit. Either kind of step has four widths in a chunk, so a rare
// large step does not widen the others. Four bits for each pair choose among them.
#include "disk/pairs.h"

#include <endian.h>

enum { WIDTHS = 4, WIDEST = 32, WORD_BITS = 57 };

typedef struct __attribute__((packed)) {
    uint16_t count;
    uint64_t first;
    uint8_t widths[2][WIDTHS];
} Header;

static unsigned width_of(uint32_t step) {
    return 63U - (unsigned)__builtin_clzll((uint64_t)step << 1 | 1);
}

// Sets the widths that hold certain shares of the steps, and for each width the least that holds
// it.
static void choose_widths(const uint32_t *steps, size_t count, uint8_t *widths,
                          uint8_t *choice_of) {
    static const size_t PERCENT[WIDTHS] = {35, 65, 90, 100};
    uint16_t having[WIDEST + 1] = {0};
    for (size_t i = 0; i < count; i++)
        having[width_of(steps[i])]++;
    size_t held = 0;
    uint8_t width = 0;
    for (uint8_t choice = 0; choice < (uint8_t)WIDTHS; choice++) {
        // A width that is already taken gives way to the next.
        for (const size_t before = held;
             held < count && (held == before || held * 100 < count * PERCENT[choice]); width++) {
            held += having[width];
            choice_of[width] = choice;
        }
        widths[choice] = width ? width - 1 : 0;
    }
}

void bw_encode_pairs(BwBuffer *out, BwPairs pairs) {
    const size_t count = (size_t)(pairs.end - pairs.at) - 1;
    uint32_t steps[2][BW_MOST_CHUNK_PAIRS];
    for (size_t i = 0; i < count; i++) {
        const uint32_t step = bw_second(pairs.at[i + 1]) - bw_second(pairs.at[i]);
        steps[0][i] = bw_first(pairs.at[i + 1]) - bw_first(pairs.at[i]);
        steps[1][i] = step << 1 ^ (0 - (step >> 31));
    }
    Header header = {(uint16_t)(count + 1), *pairs.at, {{0}}};
    uint8_t choice_of[2][WIDEST + 1] = {{0}};
    for (size_t half = 0; half < 2; half++)
        choose_widths(steps[half], count, header.widths[half], choice_of[half]);
    bw_put_bytes(out, &header, sizeof header);

    uint8_t *choices = (uint8_t *)bw_buffer_room(out, (count + 1) * (1 + sizeof(uint64_t)));
    uint8_t *at = choices + (count + 1) / 2;
    memset(choices, 0, (count + 1) / 2);
    uint64_t pending = 0;
    unsigned pending_bits = 0;
    for (size_t i = 0; i < count; i++) {
        for (size_t half = 0; half < 2; half++) {
            const uint8_t choice = choice_of[half][width_of(steps[half][i])];
            choices[i / 2] |= (uint8_t)(choice << (i % 2 * 4 + half * 2));
            pending |= (uint64_t)steps[half][i] << pending_bits;
            pending_bits += header.widths[half][choice];
            memcpy(at, &(uint64_t){htole64(pending)}, sizeof pending);
            at += pending_bits / 8;
            pending >>= pending_bits / 8 * 8;
            pending_bits %= 8;
        }
    }
    out->size += (size_t)(at - choices) + (pending_bits > 0);
}

// At least WORD_BITS of them.
static inline uint64_t bits_at(const uint8_t *bits, size_t place) {
    uint64_t word = 0;
    memcpy(&word, bits + place / 8, sizeof word);
    return le64toh(word) >> place % 8;
}

// What four bits choose.
typedef struct {
    uint32_t masks[2];
    uint32_t first_width;
    uint32_t width;
} Choice;

static bool read_choices(const Header *header, Choice *choices) {
    for (size_t i = 0; i < (size_t)WIDTHS * WIDTHS; i++) {
        const uint32_t first = header->widths[0][i % WIDTHS];
        const uint32_t second = header->widths[1][i / WIDTHS];
        if (first > WIDEST || second > WIDEST)
            return false;
        choices[i] = (Choice){
            {(uint32_t)((UINT64_C(1) << first) - 1), (uint32_t)((UINT64_C(1) << second) - 1)},
            first,
            first + second};
    }
    return true;
}

typedef struct {
    const uint8_t *bits;
    size_t place;
    uint32_t first;
    uint32_t second;
} Steps;

BW_ALWAYS_INLINE uint64_t take_pair(Steps *steps, const Choice *choice, bool fits_word) {
    const uint64_t word = bits_at(steps->bits, steps->place);
    const uint64_t rest = fits_word ? word >> choice->first_width
                                    : bits_at(steps->bits, steps->place + choice->first_width);
    const uint32_t step = (uint32_t)rest & choice->masks[1];
    steps->first += (uint32_t)word & choice->masks[0];
    steps->second += step >> 1 ^ (0 - (step & 1));
    steps->place += choice->width;
    return bw_pair(steps->first, steps->second);
}

BwPairs bw_decode_pairs(BwArena *arena, BwStr bytes) {
    Header header = {0};
    Choice choices[WIDTHS * WIDTHS];
    memcpy(&header, bytes.data, BW_MIN(bytes.size, sizeof header));
    const size_t start = sizeof header + header.count / 2U;
    if (bytes.size < start || !header.count || header.count > BW_MOST_CHUNK_PAIRS ||
        !read_choices(&header, choices))
        return (BwPairs){0};
    const uint8_t *chosen = (const uint8_t *)bytes.data + sizeof header;
    const size_t end = (bytes.size - start) * 8;
    const size_t count = header.count;
    size_t widest = 0;
    for (size_t i = 0; i < BW_COUNT(choices); i++)
        widest = BW_MAX(widest, (size_t)choices[i].width);
    uint64_t *pairs = bw_arena_take(arena, count * sizeof *pairs);
    Steps steps = {(const uint8_t *)bytes.data + start, 0, bw_first(header.first),
                   bw_second(header.first)};
    pairs[0] = header.first;
    size_t i = 0;
    // Two at a time, while even the widest two would end within the chunk.
    for (; widest <= WORD_BITS && i + 2 < count && steps.place + 2 * widest <= end; i += 2) {
        const unsigned both = chosen[i / 2];
        pairs[i + 1] = take_pair(&steps, &choices[both & 15], true);
        pairs[i + 2] = take_pair(&steps, &choices[both >> 4], true);
    }
    for (; i + 1 < count; i++) {
        const Choice *choice = &choices[chosen[i / 2] >> (i % 2 * 4) & 15];
        if (steps.place + choice->width > end)
            return (BwPairs){0};
        pairs[i + 1] = take_pair(&steps, choice, false);
    }
    return (BwPairs){pairs, pairs + count};
}
