#include "rdf/term.h"

#include "base/escape.h"

void bw_term_encode(BwBuffer *out, BwTerm term) {
    if (term.kind == BW_TYPED && bw_str_equal(term.tag, BW_STR(BW_XSD "string")))
        term.kind = BW_STRING;
    bw_put_char(out, (char)term.kind);
    if (term.kind == BW_TYPED)
        bw_put_str(out, term.tag);
    for (size_t i = 0; term.kind == BW_TAGGED && i < term.tag.size; i++)
        bw_put_char(out, bw_lower(term.tag.data[i]));
    if (term.kind == BW_TYPED || term.kind == BW_TAGGED)
        bw_put_char(out, '\0');
    bw_put_str(out, term.text);
}

const raptor_term *bw_node_of_term(BwNodes *nodes, BwTerm term) {
    switch (term.kind) {
    case BW_UNBOUND:
        return NULL;
    case BW_IRI:
        return bw_node_iri(nodes, term.text);
    case BW_BLANK:
        return bw_node_blank(nodes, term.text);
    default:
        return bw_node_literal(nodes, term.text,
                               term.kind == BW_TYPED ? bw_node_iri(nodes, term.tag) : NULL,
                               term.kind == BW_TAGGED ? term.tag.data : NULL);
    }
}

// For one byte, or for each of a vector.
#define IS_FORBIDDEN_IN_IRI(c)                                                                     \
    (((c) <= ' ') | ((c) == '<') | ((c) == '>') | ((c) == '"') | ((c) == '\\') | ((c) == '^') |    \
     ((c) == '`') | (((c) >= '{') & ((c) <= '}')))

typedef signed char Block __attribute__((vector_size(16)));

// The last block overlaps the one before, since a rest of single bytes costs more than all blocks.
bool bw_iri_is_plain(BwStr iri) {
    char padded[sizeof(Block)];
    if (iri.size < sizeof padded) {
        for (size_t i = 0; i < sizeof padded; i++)
            padded[i] = (char)(i < iri.size ? iri.data[i] : 'a');
        iri = (BwStr){padded, sizeof padded};
    }
    Block found = {0};
    for (size_t start = 0; start < iri.size; start += sizeof found) {
        Block block; // signed, so what is not ASCII is below the space
        memcpy(&block, iri.data + BW_MIN(start, iri.size - sizeof block), sizeof block);
        found |= (Block)(IS_FORBIDDEN_IN_IRI(block) | (block > '~'));
    }
    uint64_t words[2];
    memcpy(words, &found, sizeof words);
    return !(words[0] | words[1]);
}

// raptor lets some forbidden characters through; no other parser would take them back.
void bw_put_iri_ref(BwBuffer *out, BwStr iri) {
    if (bw_iri_is_plain(iri)) {
        char *room = bw_buffer_room(out, iri.size + 2);
        room[0] = '<';
        memcpy(room + 1, iri.data, iri.size);
        room[iri.size + 1] = '>';
        out->size += iri.size + 2;
        return;
    }
    bw_put_char(out, '<');
    for (size_t i = 0; i < iri.size; i++) {
        if (IS_FORBIDDEN_IN_IRI((unsigned char)iri.data[i]))
            bw_put_percent_encoded(out, (BwStr){iri.data + i, 1}, "");
        else
            bw_put_char(out, iri.data[i]);
    }
    bw_put_char(out, '>');
}

// Other labels are spelled out after `x-`, which keeps different ones apart.
void bw_put_blank_label(BwBuffer *out, BwStr label) {
    unsigned char other = !label.size || bw_is_digit(label.data[0]);
    for (size_t i = 0; i < label.size; i++)
        other |= (unsigned char)(!bw_is_alnum(label.data[i]) && label.data[i] != '_');
    if (!other) {
        bw_put_str(out, label);
        return;
    }
    bw_put(out, "x-");
    for (size_t i = 0; i < label.size; i++) {
        if (bw_is_alnum(label.data[i]))
            bw_put_char(out, label.data[i]);
        else
            bw_put_format(out, "_%02x", (unsigned)(unsigned char)label.data[i]);
    }
}

void bw_put_ntriples_term(BwBuffer *out, BwTerm term) {
    if (term.kind == BW_IRI)
        bw_put_iri_ref(out, term.text);
    else if (term.kind == BW_BLANK) {
        bw_put_str(out, BW_STR("_:"));
        bw_put_blank_label(out, term.text);
    } else if (term.kind != BW_UNBOUND)
        bw_put_quoted(out, term.text);
    if (term.kind == BW_TAGGED) {
        bw_put_char(out, '@');
        bw_put_str(out, term.tag);
    } else if (term.kind == BW_TYPED) {
        bw_put_str(out, BW_STR("^^"));
        bw_put_iri_ref(out, term.tag);
    }
}

void bw_put_turtle_iri(BwBuffer *out, BwStr iri) {
    const BwPrefix *prefix = bw_prefix_of(iri);
    if (!prefix) {
        bw_put_iri_ref(out, iri);
        return;
    }
    bw_put(out, prefix->prefix);
    bw_put_char(out, ':');
    bw_put_str(out, bw_str_from(iri, prefix->iri.size));
}

void bw_put_turtle_term(BwBuffer *out, BwTerm term) {
    if (term.kind == BW_IRI)
        bw_put_turtle_iri(out, term.text);
    else if (term.kind != BW_TYPED)
        bw_put_ntriples_term(out, term);
    // Some parsers drop the leading zeros of a bare integer.
    else if (bw_str_equal(term.tag, BW_STR(BW_XSD "integer")) && bw_str_is_digits(term.text) &&
             (term.text.size == 1 || term.text.data[0] != '0'))
        bw_put_str(out, term.text);
    else {
        bw_put_quoted(out, term.text);
        bw_put_str(out, BW_STR("^^"));
        bw_put_turtle_iri(out, term.tag);
    }
}
