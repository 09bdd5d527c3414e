#include "sparql/common/rasqal_world.h"

static void on_rasqal_log(void *context, raptor_log_message *message) {
    const BwWorld *world = context;
    if (world->log && message->level >= RAPTOR_LOG_LEVEL_WARN)
        world->log(world->log_context, message->level > RAPTOR_LOG_LEVEL_WARN,
                   message->locator ? message->locator->line : 0, message->text);
}

// Without a handler rasqal prints its messages. The handler becomes raptor's too, so it has to
// serve the whole world, and is put back after librdf has set its own.
rasqal_world *bw_claim_rasqal(BwWorld *world) {
    rasqal_world *rasqal = librdf_world_get_rasqal(bw_world_redland(world));
    rasqal_world_set_log_handler(rasqal, world, on_rasqal_log);
    return rasqal;
}
