// Nodes of different pieces meet by their hashes. Two that share one by chance only cause their
// blocks to be held.
#include "mapping/from_rdf/rdf_input.h"

#include "mapping/from_rdf/lift.h"
#include "mapping/from_rdf/pieces.h"

enum {
    BYTES_A_TRIPLE = 80,        // with its share of the tables, while it is sorted and lifted
    LATER_PIECE_BYTES = 1 << 24 // larger pieces are no quicker
};

// Why a node ties blocks together: it is the subject of such a block, or an object in either.
typedef enum { OF_GENERAL, LINKED_FROM_HELD, OF_PASSIVE } Tie;

typedef struct {
    BwRdfInput *input;
    const BwLifted *to;
    BwKeys repeated; // the hashes of the nodes that several blocks describe
    BwSorter ties;   // a node's hash, combined with a Tie
    BwTriples held;
    BwLift *held_lift;
    BwRdfPiece piece;
    uint64_t *hashes; // by node of the piece
} Passes;

static uint64_t *hash_nodes(const BwTriples *triples) {
    const size_t count = bw_interner_count(&triples->terms);
    uint64_t *hashes = bw_alloc(count + 1, sizeof *hashes);
    for (BwNode node = 1; node <= count; node++)
        hashes[node] = bw_hash(bw_interner_get(&triples->terms, node), 0);
    return hashes;
}

// A blank node's label comes from all that touches it, so a link to one describes it too. Unused
// places are 0.
typedef struct {
    BwNode at[3];
} Described;

static Described described_by(const BwTriples *triples, const BwTriple *triple) {
    return (Described){{triple->subject,
                        bw_triples_is_blank(triples, triple->object) ? triple->object : 0,
                        bw_triples_is_blank(triples, triple->graph) ? triple->graph : 0}};
}

static void note_described(BwRdfInput *input, const BwRdfPiece *piece) {
    const BwInterner *terms = &piece->triples.terms;
    uint32_t *noted_in = bw_alloc(bw_interner_count(terms) + 1, sizeof *noted_in);
    BW_EACH (block, piece->blocks) {
        input->record_blocks += block->kind == BW_BLOCK_RECORD;
        BW_EACH_OF(triple, bw_rdf_piece_block(piece, block)) {
            const Described nodes = described_by(&piece->triples, triple);
            for (const BwNode *node = nodes.at; node < nodes.at + BW_COUNT(nodes.at); node++) {
                if (*node && noted_in[*node] != block->end)
                    bw_sorter_add(&input->described, input->spill,
                                  bw_hash(bw_interner_get(terms, *node), 0));
                noted_in[*node] = block->end;
            }
        }
    }
    free(noted_in);
}

static void put_piece(BwRdfInput *input, bool is_last) {
    BwRdfPiece piece = {input->triples,
                        bw_cut_blocks(&input->triples, is_last, &input->latest_line)};
    BwExtent extent;
    input->is_in_pieces = true;
    if (bw_rdf_piece_put(&piece, input->spill, &extent)) {
        BW_PUSH(input->pieces, extent);
        note_described(input, &piece);
    }
    bw_triples_init(&input->triples, piece.triples.line);
    for (size_t i = BW_LAST(piece.blocks).end; i < piece.triples.triples.count; i++)
        bw_triples_copy(&input->triples, &piece.triples, &piece.triples.triples.at[i]);
    input->most_bytes = BW_MIN(input->most_bytes, (size_t)LATER_PIECE_BYTES);
    bw_rdf_piece_free(&piece);
}

static void add(void *context, const raptor_statement *statement, BwNesting nesting) {
    BwRdfInput *input = context;
    BwTriples *triples = &input->triples;
    bw_triples_sink(triples).add(triples, statement, nesting);
    if (triples->text_bytes + triples->triples.count * BYTES_A_TRIPLE > input->most_bytes)
        put_piece(input, false);
}

void bw_rdf_input_init(BwRdfInput *input, const uint32_t *line, BwSpill *spill) {
    // A piece is there twice while it is packed.
    *input = (BwRdfInput){.spill = spill, .most_bytes = bw_spill_share(spill, BW_FOR_A_BATCH) / 2};
    bw_triples_init(&input->triples, line);
}

BwSink bw_rdf_input_sink(BwRdfInput *input) {
    return input->spill ? (BwSink){add, input, NULL} : bw_triples_sink(&input->triples);
}

static BwKeys only_repeats(BwKeys sorted) {
    size_t kept = 0;
    for (size_t i = 1; i < sorted.count; i++) {
        if (sorted.at[i] == sorted.at[i - 1] && (!kept || sorted.at[kept - 1] != sorted.at[i]))
            sorted.at[kept++] = sorted.at[i];
    }
    sorted.count = kept;
    return sorted;
}

// Blocks that describe one node are as general together as any.
static bool is_general(const Passes *passes, const BwBlock *block) {
    if (block->kind == BW_BLOCK_GENERAL || !passes->repeated.count)
        return block->kind == BW_BLOCK_GENERAL;
    BW_EACH_OF(triple, bw_rdf_piece_block(&passes->piece, block)) {
        if (bw_keys_contain(&passes->repeated, passes->hashes[triple->subject]) ||
            (bw_triples_is_blank(&passes->piece.triples, triple->object) &&
             bw_keys_contain(&passes->repeated, passes->hashes[triple->object])))
            return true;
    }
    return false;
}

static bool has_tie(const Passes *passes, BwNode node, Tie tie) {
    return bw_keys_contain(&passes->ties.keys, bw_combine(passes->hashes[node], tie));
}

static void add_tie(Passes *passes, uint8_t *added, BwNode node, Tie tie) {
    if (added[node] >> tie & 1 || bw_triples_term(&passes->piece.triples, node).kind != BW_IRI)
        return;
    added[node] |= (uint8_t)(1U << tie);
    bw_sorter_add(&passes->ties, passes->input->spill, bw_combine(passes->hashes[node], tie));
}

static void find_ties(Passes *passes) {
    const BwRdfPiece *piece = &passes->piece;
    uint8_t *added = bw_alloc(bw_interner_count(&piece->triples.terms) + 1, 1); // a bit for each
    BW_EACH (block, piece->blocks) {
        const bool is_open = is_general(passes, block);
        if (!is_open && block->kind == BW_BLOCK_RECORD)
            continue;
        BW_EACH_OF(triple, bw_rdf_piece_block(piece, block)) {
            add_tie(passes, added, triple->subject, is_open ? OF_GENERAL : OF_PASSIVE);
            if (bw_is_followed(triple->predicate))
                add_tie(passes, added, triple->object, LINKED_FROM_HELD);
        }
    }
    free(added);
}

// Whether the block is a record that touches no general block, and marks no passive one.
static bool stands_alone(const Passes *passes, const BwBlock *block) {
    if (block->kind != BW_BLOCK_RECORD || is_general(passes, block))
        return false;
    BW_EACH_OF(triple, bw_rdf_piece_block(&passes->piece, block)) {
        const bool is_link = bw_is_followed_from_record(triple->predicate) &&
                             bw_triples_term(&passes->piece.triples, triple->object).kind == BW_IRI;
        if (has_tie(passes, triple->subject, LINKED_FROM_HELD) ||
            (is_link && has_tie(passes, triple->object, OF_GENERAL)) ||
            (triple->predicate == BW_dblp_signatureCreator &&
             has_tie(passes, triple->object, OF_PASSIVE)))
            return false;
    }
    return true;
}

static void hold_tied(Passes *passes) {
    const BwRdfPiece *piece = &passes->piece;
    BW_EACH (block, piece->blocks) {
        if (stands_alone(passes, block))
            continue;
        BW_EACH_OF(triple, bw_rdf_piece_block(piece, block)) {
            bw_triples_copy(&passes->held, &piece->triples, triple);
        }
    }
}

static void add_in_turn(void *context, BwRecord *record) {
    const Passes *passes = context;
    const BwRecordSink records = passes->to->records;
    bw_lift_until(passes->held_lift, record->place.line, records);
    records.add(records.context, record);
}

static void lift_the_others(Passes *passes) {
    BwTriples *triples = &passes->piece.triples;
    size_t kept = 0;
    BW_EACH (block, passes->piece.blocks) {
        if (!stands_alone(passes, block))
            continue;
        BW_EACH_OF(triple, bw_rdf_piece_block(&passes->piece, block)) {
            triples->triples.at[kept++] = *triple;
        }
    }
    triples->triples.count = kept;
    bw_lift(triples, passes->to->file, (BwRecordSink){add_in_turn, passes});
    bw_triples_pass_unused(triples, passes->to->world, passes->to->unused);
}

static void for_each_piece(Passes *passes, void (*visit)(Passes *), bool is_last_pass) {
    BwSpill *spill = passes->input->spill;
    BW_EACH (extent, passes->input->pieces) {
        if (bw_rdf_piece_get(&passes->piece, spill, *extent)) {
            passes->hashes = hash_nodes(&passes->piece.triples);
            visit(passes);
            free(passes->hashes);
        }
        bw_rdf_piece_free(&passes->piece);
        if (is_last_pass)
            bw_spill_release(spill, *extent);
        bw_spill_rest(spill);
    }
}

static void lift_pieces(BwRdfInput *input, const BwLifted *to) {
    BwSpill *spill = input->spill;
    Passes passes = {.input = input, .to = to};
    if (input->record_blocks) {
        bw_sorter_finish(&input->described, spill);
        passes.repeated = only_repeats(input->described.keys);
        for_each_piece(&passes, find_ties, false);
        bw_sorter_finish(&passes.ties, spill);
    }
    bw_triples_init_backed(&passes.held, spill);
    for_each_piece(&passes, hold_tied, !input->record_blocks);
    input->held = passes.held.triples.count;
    if (!bw_spill_error(spill)) {
        passes.held_lift = bw_lift_begin(&passes.held, to->file);
        if (input->record_blocks)
            for_each_piece(&passes, lift_the_others, true);
        bw_lift_end(passes.held_lift, to->records);
        bw_triples_pass_unused(&passes.held, to->world, to->unused);
    }
    bw_triples_free(&passes.held);
    bw_sorter_free(&passes.ties, spill);
}

bool bw_rdf_input_lift(BwRdfInput *input, const BwLifted *to) {
    if (input->is_in_pieces) {
        if (input->triples.triples.count)
            put_piece(input, true);
        lift_pieces(input, to);
    } else {
        input->held = input->triples.triples.count;
        bw_lift(&input->triples, to->file, to->records);
        bw_triples_pass_unused(&input->triples, to->world, to->unused);
    }
    bw_triples_free(&input->triples);
    bw_sorter_free(&input->described, input->spill);
    free(input->pieces.at);
    return !input->is_in_pieces || !bw_spill_error(input->spill);
}
