#include "sparql/common/context.h"

#include <unistd.h>

// Beside its bytes, a term takes a slot, a pointer and a length.
enum { TERM_OVERHEAD = 40 };
// A charge of this many bytes is checked with the watch at once, before the memory is taken.
enum { LARGE_CHARGE = 1 << 20 };

BwId bw_context_id(BwContext *context, BwStr encoded) {
    uint32_t number = bw_interner_find(&context->local, encoded);
    const BwId id = number ? 0 : context->graph->find(context->graph, encoded);
    if (id)
        return id;
    if (!number) {
        bw_charge(context, encoded.size + TERM_OVERHEAD);
        number = bw_intern(&context->local, encoded);
    }
    return context->graph->last_id + number;
}

BwId bw_context_intern(BwContext *context, BwTerm term) {
    if (term.kind == BW_UNBOUND)
        return 0;
    context->scratch.size = 0;
    bw_term_encode(&context->scratch, term);
    return bw_context_id(context, bw_buffer_str(&context->scratch));
}

BwId bw_context_set_apart(BwContext *context, BwTerm term) {
    context->scratch.size = 0;
    bw_term_encode(&context->scratch, term);
    const size_t before = bw_interner_count(&context->apart);
    const uint32_t number = bw_intern(&context->apart, bw_buffer_str(&context->scratch));
    if (number > before) {
        context->apart_bytes += context->scratch.size + TERM_OVERHEAD;
        bw_charge(context, context->scratch.size + TERM_OVERHEAD);
    }
    return UINT32_MAX - number;
}

void bw_context_forget_apart(BwContext *context) {
    bw_interner_free(&context->apart);
    context->memory -= context->apart_bytes;
    context->apart_bytes = 0;
}

size_t bw_half_of_memory(void) {
    const long pages = sysconf(_SC_PHYS_PAGES);
    return pages > 0 ? (size_t)pages / 2 * (size_t)sysconf(_SC_PAGESIZE) : SIZE_MAX;
}

bool bw_context_check(BwContext *context) {
    if (!context->stop && context->deadline > 0 && bw_seconds() > context->deadline)
        context->stop = "it ran past its timeout";
    if (!context->stop && context->watch.check)
        context->stop = context->watch.check(context->watch.context, context->memory);
    return !context->stop;
}

bool bw_charge(BwContext *context, size_t bytes) {
    context->memory += bytes;
    if (!context->stop && context->memory > context->memory_limit)
        context->stop = "it needs more than its memory limit";
    return bytes < LARGE_CHARGE ? !context->stop : bw_context_check(context);
}

void bw_context_free(BwContext *context) {
    bw_interner_free(&context->local);
    bw_interner_free(&context->apart);
    free(context->scratch.data);
}
