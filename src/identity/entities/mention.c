#include "identity/entities/mention.h"

#include "base/minted.h"
#include "identity/common/likeness.h"
#include "record/date.h"
#include "record/ids.h"
#include "text/unicode.h"

// In a byline of hundreds, only the near neighbours say anything about who someone is.
enum { COMPANY_REACH = 10 };
enum { WEIGHT_GUESSED, WEIGHT_PLAIN, WEIGHT_DBLP, WEIGHT_AUTHORITY };

static BwEntity *new_mention(BwArena *arena, BwEntityKind kind, const char *name) {
    BwEntity *mention = bw_arena_alloc(arena, 1, sizeof *mention);
    mention->kind = kind;
    mention->weight = WEIGHT_PLAIN;
    mention->part[BW_ENTITY_NAME] = bw_plain(arena, name);
    return mention;
}

static void add_word(BwArena *arena, const char **words, const char *word) {
    if (word && !bw_is_listed(word, *words))
        *words = *words ? bw_arena_format(arena, "%s %s", *words, word) : word;
}

// Sorts an IRI into dblp's, the other public identifiers, and the source's own nodes.
static void add_iri(BwArena *arena, BwEntity *mention, const char *iri) {
    if (!iri)
        return;
    const bool is_public = bw_starts(iri, BW_DOIS) || bw_starts(iri, BW_ORCIDS) ||
                           bw_starts(iri, BW_RORS) || bw_starts(iri, "urn:issn:") ||
                           bw_starts(iri, "urn:isbn:");
    if (bw_starts(iri, "https://dblp.org/") && !mention->part[BW_ENTITY_DBLP])
        mention->part[BW_ENTITY_DBLP] = iri;
    else if (is_public)
        add_word(arena, &mention->part[BW_ENTITY_IDS], iri);
    else if (bw_entity_is_citable(mention) || !bw_minted_path(bw_str(iri)))
        add_word(arena, &mention->part[BW_ENTITY_NODES], iri);
}

static void add_issns(BwArena *arena, BwEntity *mention, const BwRecord *record) {
    BW_EACH (issn, record->list[BW_ISSNS]) {
        if (bw_issn_is_valid(*issn) && !bw_same(*issn, "0000-0000"))
            add_iri(arena, mention, bw_arena_format(arena, "urn:issn:%s", *issn));
    }
}

static void add_isbns(BwArena *arena, BwEntity *mention, const BwRecord *record) {
    BW_EACH (text, record->list[BW_ISBNS]) {
        const char *isbn = bw_isbn_parse(arena, *text);
        if (isbn && bw_isbn_is_valid(isbn))
            add_iri(arena, mention, bw_arena_format(arena, "urn:isbn:%s", bw_isbn_13(arena, isbn)));
    }
}

static const BwEntity *stream_of(BwArena *arena, const BwRecord *record) {
    const BwShape shape = bw_record_shape(record);
    const char *stream = bw_dblp_stream(arena, record->field[BW_DBLP_KEY]);
    const char *name = shape == BW_IN_BOOK   ? record->field[BW_VENUE]
                       : shape == BW_IS_BOOK ? NULL
                                             : record->field[BW_CONTAINER];
    if (!stream && (!name || shape == BW_IN_BOOK))
        return NULL;
    BwEntity *mention = new_mention(
        arena, bw_starts(stream, BW_DBLP_STREAMS "conf/") ? BW_CONFERENCE : BW_JOURNAL, name);
    add_iri(arena, mention, stream);
    if (!name) {
        mention->part[BW_ENTITY_NAME] = bw_doi_upper(arena, strrchr(stream, '/') + 1);
        mention->weight = WEIGHT_GUESSED;
    } else if (shape != BW_IN_BOOK) {
        mention->part[BW_ENTITY_SHORT_NAME] = bw_plain(arena, record->field[BW_SHORT_CONTAINER]);
        add_issns(arena, mention, record);
    }
    return mention;
}

static const BwEntity *series_of(BwArena *arena, const BwRecord *record) {
    const BwShape shape = bw_record_shape(record);
    if (!record->field[BW_SERIES] || shape == BW_IN_JOURNAL)
        return NULL;
    BwEntity *mention = new_mention(arena, BW_BOOK_SERIES, record->field[BW_SERIES]);
    if (shape != BW_STANDS_ALONE)
        add_issns(arena, mention, record);
    return mention;
}

static const BwEntity *volume_of(BwArena *arena, const BwRecord *record) {
    if (bw_record_shape(record) != BW_IN_BOOK ||
        (!record->field[BW_CONTAINER] && !record->field[BW_DBLP_PARENT]))
        return NULL;
    BwEntity *mention = new_mention(arena, BW_BOOK, record->field[BW_CONTAINER]);
    if (bw_same(record->field[BW_VENUE], record->field[BW_CONTAINER]))
        mention->weight = WEIGHT_GUESSED;
    mention->part[BW_ENTITY_YEAR] = bw_date_year(arena, record->field[BW_DATE]);
    add_iri(arena, mention, bw_iri_under(arena, BW_DBLP_RECORDS, record->field[BW_DBLP_PARENT]));
    add_isbns(arena, mention, record);
    return mention;
}

static const BwEntity *organization_of(BwArena *arena, BwEntityKind kind, const char *name,
                                       const char *id) {
    if (!name && !id)
        return NULL;
    BwEntity *mention = new_mention(arena, kind, name);
    add_iri(arena, mention, id);
    return mention;
}

void bw_put_company_hash(BwBuffer *out, uint64_t hash) {
    for (int i = 0; i < BW_COMPANY_DIGITS; i++, hash >>= 6)
        bw_put_char(out, (char)('0' + (hash & 63)));
}

// The venue, then each name as its initial and last word, which is what survives abbreviation.
static const char *company_of(BwArena *arena, const BwRecord *record, const BwEntity *stream) {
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

static const BwEntity *agent_of(BwArena *arena, const BwRecord *record, size_t index,
                                const char *company) {
    const BwName *name = &record->names.at[index];
    if (bw_name_is_others(name))
        return NULL;
    if (name->part[BW_LITERAL] && !name->part[BW_ORCID])
        return organization_of(arena, BW_GROUP, name->part[BW_LITERAL], name->part[BW_AGENT]);
    BwEntity *mention = new_mention(arena, BW_PERSON, bw_name_display(arena, name, false));
    mention->weight = record->kind == BW_AUTHORITY                      ? WEIGHT_AUTHORITY
                      : bw_starts(name->part[BW_AGENT], BW_DBLP_PEOPLE) ? WEIGHT_DBLP
                                                                        : WEIGHT_PLAIN;
    mention->part[BW_ENTITY_GIVEN] = name->part[BW_GIVEN];
    mention->part[BW_ENTITY_FAMILY] = bw_name_family(arena, name);
    mention->part[BW_ENTITY_HOMONYM] = name->part[BW_HOMONYM];
    add_iri(arena, mention, name->part[BW_AGENT]);
    add_iri(arena, mention, bw_iri_under(arena, BW_ORCIDS, name->part[BW_ORCID]));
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

static const BwEntity *cited_of(BwArena *arena, const BwReference *reference) {
    static const BwEntityPart PARTS[BW_REF_PART_COUNT] = {
        [BW_REF_TITLE] = BW_ENTITY_NAME,    [BW_REF_AUTHOR] = BW_ENTITY_AUTHOR,
        [BW_REF_YEAR] = BW_ENTITY_YEAR,     [BW_REF_CONTAINER] = BW_ENTITY_CONTAINER,
        [BW_REF_VOLUME] = BW_ENTITY_VOLUME, [BW_REF_NUMBER] = BW_ENTITY_NUMBER,
        [BW_REF_PAGE] = BW_ENTITY_PAGE,     [BW_REF_TEXT] = BW_ENTITY_TEXT,
        [BW_REF_KEY] = BW_ENTITY_KEY};
    BwEntity *mention = new_mention(arena, BW_CITED, NULL);
    for (BwReferencePart i = BW_REF_TITLE; i < BW_REF_PART_COUNT; i++)
        mention->part[PARTS[i]] = reference->part[i];
    add_iri(arena, mention, bw_doi_iri(arena, reference->part[BW_REF_DOI]));
    add_iri(arena, mention, reference->part[BW_REF_IRI]);
    // A DOI in the text is taken only where it plainly ends.
    const char *doi = reference->part[BW_REF_TEXT] && !mention->part[BW_ENTITY_IDS]
                          ? strstr(reference->part[BW_REF_TEXT], "10.")
                          : NULL;
    for (; doi && !mention->part[BW_ENTITY_IDS]; doi = strstr(doi + 1, "10.")) {
        size_t size = strcspn(doi, " ");
        const bool ends = !doi[size] || bw_is_one_of(doi[size - 1], ",;") ||
                          (doi[size - 1] == '.' && bw_is_upper(doi[size + 1]));
        while (bw_is_one_of(doi[size - 1], ".,;"))
            size--;
        if (ends)
            add_iri(arena, mention,
                    bw_doi_iri(arena, bw_doi_parse(arena, bw_arena_copy(arena, doi, size))));
    }
    return mention;
}

BwMentions bw_mentions_of(BwArena *arena, const BwRecord *record) {
    BwMentions mentions = {0};
    const BwEntity *stream = stream_of(arena, record);
    BW_APPEND(arena, mentions, stream);
    BW_APPEND(arena, mentions, series_of(arena, record));
    BW_APPEND(arena, mentions, volume_of(arena, record));
    const char *company = company_of(arena, record, stream);
    for (size_t i = 0; i < record->names.count; i++) {
        BW_APPEND(arena, mentions, agent_of(arena, record, i, company));
        BW_EACH (place, record->names.at[i].affiliations)
            BW_APPEND(arena, mentions,
                      organization_of(arena, BW_ORGANIZATION, place->name, place->id));
    }
    BW_EACH (funding, record->funding)
        BW_APPEND(
            arena, mentions,
            organization_of(arena, BW_ORGANIZATION, funding->funder.name, funding->funder.id));
    BW_EACH (reference, record->references)
        BW_APPEND(arena, mentions, cited_of(arena, reference));
    for (BwList list = BW_PUBLISHED_AS; list <= BW_PREPRINTS; list++) {
        BW_EACH (iri, record->list[list])
            BW_APPEND(arena, mentions, cited_of(arena, &(BwReference){.part[BW_REF_IRI] = *iri}));
    }
    return mentions;
}

const BwEntity *bw_mention_of_own(BwArena *arena, const BwRecord *record, const char *path) {
    BwEntity *mention =
        new_mention(arena, bw_record_shape(record) == BW_IS_BOOK ? BW_OWN_BOOK : BW_OWN_WORK,
                    record->field[BW_TITLE]);
    const BwName *first = bw_record_first_creator(record);
    const char *last_page = NULL;
    mention->weight = bw_record_is_preprint(arena, record) ? WEIGHT_GUESSED : WEIGHT_PLAIN;
    mention->part[BW_ENTITY_IRI] = record->iri;
    mention->part[BW_ENTITY_PATH] = path;
    mention->part[BW_ENTITY_YEAR] = bw_date_year(arena, record->field[BW_DATE]);
    mention->part[BW_ENTITY_AUTHOR] = first ? bw_name_surname(first) : NULL;
    mention->part[BW_ENTITY_VOLUME] = bw_plain(arena, record->field[BW_VOLUME]);
    mention->part[BW_ENTITY_PAGE] = bw_pages_split(arena, record->field[BW_PAGES], &last_page);
    add_iri(arena, mention, bw_iri_under(arena, BW_DBLP_RECORDS, record->field[BW_DBLP_KEY]));
    add_iri(arena, mention, bw_doi_iri(arena, record->field[BW_DOI]));
    if (mention->kind == BW_OWN_BOOK)
        add_isbns(arena, mention, record);
    if (bw_minted_path(bw_str(record->iri)))
        add_iri(arena, mention, record->iri);
    BW_EACH (node, record->list[BW_SAME_AS])
        add_word(arena, &mention->part[BW_ENTITY_NODES], *node);
    BW_EACH (node, record->list[BW_NODES])
        add_word(arena, &mention->part[BW_ENTITY_NODES], *node);
    return mention;
}
