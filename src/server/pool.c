#include "server/pool.h"

#include <pthread.h>

// The pages of one state of a store.
struct BwEdition {
    BwDiag diag;
    BwCorpus corpus;
    BwPages *pages;
    uint64_t serial;
    size_t users; // the shelf is one, while this is its newest
};

struct BwShelf {
    BwServerOptions options;
    BwGraph *graph; // of files
    BwPages *pages; // of files; for a store, of `nothing`
    BwCorpus nothing;
    pthread_mutex_t making; // held while an edition is made
    pthread_mutex_t mutex;  // guards what follows, and the editions' users
    BwEdition *newest;
    // Redland's worlds touch globals when they are made or freed. So they are made under the
    // mutex, and kept until no thread is left.
    BW_VEC(BwWorld *) idle_worlds;
};

static BwWorld *take_world(BwShelf *shelf) {
    pthread_mutex_lock(&shelf->mutex);
    BwWorld *world = shelf->idle_worlds.count ? shelf->idle_worlds.at[--shelf->idle_worlds.count]
                                              : bw_world_new();
    bw_world_redland(world);
    pthread_mutex_unlock(&shelf->mutex);
    return world;
}

static void return_world(BwShelf *shelf, BwWorld *world) {
    pthread_mutex_lock(&shelf->mutex);
    BW_PUSH(shelf->idle_worlds, world);
    pthread_mutex_unlock(&shelf->mutex);
}

// The world stays its lender's.
static void close_view(BwCorpus *view) {
    view->world = NULL;
    bw_corpus_free(view);
    *view = (BwCorpus){0};
}

static bool open_view(const BwShelf *shelf, BwCorpus *view, BwWorld *world, BwDiag *diag) {
    *view = (BwCorpus){
        .options.base = shelf->options.corpus->options.base, .diag = diag, .world = world};
    if (bw_corpus_use_store(view, shelf->options.disk, shelf->options.folder) &&
        bw_corpus_take_stored_graph(view))
        return true;
    close_view(view);
    return false;
}

static BwEdition *hold_newest(BwShelf *shelf) {
    pthread_mutex_lock(&shelf->mutex);
    BwEdition *edition = shelf->newest;
    if (edition)
        edition->users++;
    pthread_mutex_unlock(&shelf->mutex);
    return edition;
}

static void release(BwShelf *shelf, BwEdition *edition) {
    pthread_mutex_lock(&shelf->mutex);
    const bool is_unused = edition && !--edition->users;
    pthread_mutex_unlock(&shelf->mutex);
    if (!is_unused)
        return;
    BwWorld *world = edition->corpus.world;
    bw_pages_free(edition->pages);
    close_view(&edition->corpus);
    return_world(shelf, world);
    free(edition);
}

static void replace_newest(BwShelf *shelf, BwEdition *edition) {
    pthread_mutex_lock(&shelf->mutex);
    BwEdition *old = shelf->newest;
    shelf->newest = edition;
    pthread_mutex_unlock(&shelf->mutex);
    release(shelf, old);
}

void bw_lease_world(BwShelf *shelf, BwLease *lease) {
    if (!lease->world)
        lease->world = take_world(shelf);
}

bool bw_lease_graph(BwShelf *shelf, BwLease *lease) {
    bw_lease_world(shelf, lease);
    lease->graph = shelf->graph;
    if (!shelf->options.disk)
        return true;
    close_view(&lease->view);
    // A file that has outgrown its map is mapped anew only once no state is left in it.
    if (!open_view(shelf, &lease->view, lease->world, &(BwDiag){0})) {
        replace_newest(shelf, NULL);
        if (!open_view(shelf, &lease->view, lease->world, lease->diag))
            return false;
    }
    lease->view.diag = lease->diag;
    lease->serial = bw_corpus_store_serial(&lease->view);
    lease->graph = bw_corpus_graph(&lease->view);
    return true;
}

static bool hold_matching(BwShelf *shelf, BwLease *lease) {
    BwEdition *edition = hold_newest(shelf);
    if (edition && edition->serial == lease->serial)
        lease->edition = edition;
    else
        release(shelf, edition);
    return lease->edition != NULL;
}

// False after an error. It makes nothing if a load has come since the lease took its graph.
static bool make_edition(BwShelf *shelf, BwLease *lease) {
    BwEdition *edition = bw_alloc(1, sizeof *edition);
    BwWorld *world = take_world(shelf);
    bool ok = open_view(shelf, &edition->corpus, world, lease->diag);
    if (ok && bw_corpus_store_serial(&edition->corpus) == lease->serial) {
        replace_newest(shelf, NULL);
        edition->pages = bw_pages_new(&edition->corpus, &shelf->options.pages);
        ok = edition->pages && bw_store_is_sound(&edition->corpus);
    }
    edition->corpus.world = world;
    edition->corpus.diag = &edition->diag;
    edition->serial = lease->serial;
    edition->users = 1;
    if (ok && edition->pages) {
        edition->users++;
        lease->edition = edition;
        replace_newest(shelf, edition);
    } else {
        release(shelf, edition);
    }
    return ok;
}

bool bw_lease_pages(BwShelf *shelf, BwLease *lease) {
    release(shelf, lease->edition);
    lease->edition = NULL;
    lease->pages = NULL;
    bool ok = bw_lease_graph(shelf, lease);
    while (ok && shelf->options.disk && !hold_matching(shelf, lease)) {
        pthread_mutex_lock(&shelf->making);
        ok = bw_lease_graph(shelf, lease) &&
             (hold_matching(shelf, lease) || make_edition(shelf, lease));
        pthread_mutex_unlock(&shelf->making);
        if (lease->edition)
            break;
    }
    if (ok)
        lease->pages = lease->edition ? lease->edition->pages : shelf->pages;
    return ok;
}

void bw_lease_frame(BwShelf *shelf, BwLease *lease) {
    bw_lease_world(shelf, lease);
    if (lease->pages)
        return;
    lease->edition = hold_newest(shelf);
    lease->pages = lease->edition ? lease->edition->pages : shelf->pages;
}

void bw_lease_end(BwShelf *shelf, BwLease *lease) {
    release(shelf, lease->edition);
    close_view(&lease->view);
    if (lease->world)
        return_world(shelf, lease->world);
    *lease = (BwLease){.diag = lease->diag};
}

BwShelf *bw_shelf_new(const BwServerOptions *options) {
    BwShelf *shelf = bw_alloc(1, sizeof *shelf);
    BwCorpus *corpus = options->corpus;
    shelf->options = *options;
    pthread_mutex_init(&shelf->making, NULL);
    pthread_mutex_init(&shelf->mutex, NULL);
    if (options->disk) {
        bw_corpus_init(&shelf->nothing, &corpus->options, corpus->diag);
        corpus = &shelf->nothing;
    }
    shelf->pages = bw_pages_new(corpus, &options->pages);
    if (!shelf->pages) {
        bw_shelf_free(shelf);
        return NULL;
    }
    shelf->graph = options->disk ? NULL : bw_corpus_graph(corpus);
    return shelf;
}

void bw_shelf_tidy(BwShelf *shelf) {
    if (pthread_mutex_trylock(&shelf->making) != 0)
        return;
    BwEdition *edition = hold_newest(shelf);
    BwState *state = edition ? bw_disk_state(shelf->options.disk, &(BwDiag){0}) : NULL;
    if (edition && (!state || bw_state_serial(state) != edition->serial))
        replace_newest(shelf, NULL);
    pthread_mutex_unlock(&shelf->making);
    bw_state_free(state);
    release(shelf, edition);
}

void bw_shelf_free(BwShelf *shelf) {
    replace_newest(shelf, NULL);
    bw_pages_free(shelf->pages);
    bw_corpus_free(&shelf->nothing);
    BW_EACH (world, shelf->idle_worlds)
        bw_world_free(*world);
    free((void *)shelf->idle_worlds.at);
    pthread_mutex_destroy(&shelf->making);
    pthread_mutex_destroy(&shelf->mutex);
    free(shelf);
}
