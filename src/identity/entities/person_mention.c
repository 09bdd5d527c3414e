// What a record says of each place in its byline.
#include "identity/entities/mention.h"
#include "identity/entities/mention_parts.h"
#include "record/ids.h"
#include "text/unicode.h"

// In a byline of hundreds, only the near neighbours say anything about who someone is.
enum { COMPANY_REACH = 10 };

void bw_put_company_hash(BwBuffer *out, uint64_t hash) {
    for (int i = 0; i < BW_COMPANY_DIGITS; i++, hash >>= 6)
        bw_put_char(out, (char)('0' + (hash & 63)));
}

// The venue, then each name as its initial and last word, which is what survives abbreviation.
const char *bw_company_of(BwArena *arena, const BwRecord *record, const BwEntity *stream) {
    BwBuffer company = {0};
    BwBuffer word = {0};
    if (stream && stream->part[BW_ENTITY_DBLP])
        bw_put(&word, stream->part[BW_ENTITY_DBLP]);
    else
        bw_put_folded(&word, record->field[BW_CONTAINER]);
    bw_put_company_hash(&company, word.size ? bw_hash(bw_buffer_str(&word), 0) : 0);
    BW_EACH (name, record->names) {
        word.size = 0;
        bw_put_folded(&word, name->part[BW_GIVEN]);
        const uint64_t initial = word.size ? (unsigned char)word.data[0] : 0;
        word.size = 0;
        bw_put_folded(&word, bw_name_surname(name));
        const char *space = strrchr(bw_buffer_text(&word), ' ');
        bw_put_company_hash(&company, bw_hash_text(space ? space + 1 : word.data, initial));
    }
    free(word.data);
    return bw_buffer_finish(&company, arena);
}

const BwEntity *bw_agent_mention(BwArena *arena, const BwRecord *record, size_t index,
                                 const char *company) {
    const BwName *name = &record->names.at[index];
    if (bw_name_is_others(name))
        return NULL;
    if (name->part[BW_LITERAL] && !name->part[BW_ORCID])
        return bw_organization_mention(arena, BW_GROUP, name->part[BW_LITERAL],
                                       name->part[BW_AGENT]);
    BwEntity *mention = bw_mention_new(arena, BW_PERSON, bw_name_display(arena, name, false));
    mention->weight = record->kind == BW_AUTHORITY                      ? BW_WEIGHT_AUTHORITY
                      : bw_starts(name->part[BW_AGENT], BW_DBLP_PEOPLE) ? BW_WEIGHT_DBLP
                                                                        : BW_WEIGHT_PLAIN;
    mention->part[BW_ENTITY_GIVEN] = name->part[BW_GIVEN];
    mention->part[BW_ENTITY_FAMILY] = bw_name_family(arena, name);
    mention->part[BW_ENTITY_HOMONYM] = name->part[BW_HOMONYM];
    bw_mention_add_iri(arena, mention, name->part[BW_AGENT]);
    bw_mention_add_iri(arena, mention, bw_iri_under(arena, BW_ORCIDS, name->part[BW_ORCID]));
    char hashes[(2 * COMPANY_REACH + 1) * BW_COMPANY_DIGITS];
    size_t size = BW_COMPANY_DIGITS;
    memcpy(hashes, company, size);
    for (size_t i = index > COMPANY_REACH ? index - COMPANY_REACH : 0;
         i < record->names.count && i <= index + COMPANY_REACH; i++) {
        if (i == index || record->names.at[i].role != name->role ||
            bw_name_is_others(&record->names.at[i]) || bw_name_is_blank(&record->names.at[i]))
            continue;
        memcpy(hashes + size, company + (i + 1) * BW_COMPANY_DIGITS, BW_COMPANY_DIGITS);
        size += BW_COMPANY_DIGITS;
    }
    mention->part[BW_ENTITY_COMPANY] = bw_arena_copy(arena, hashes, size);
    return mention;
}
