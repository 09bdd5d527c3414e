#include "site/write.h"

#include "base/threads.h"

#include "base/files.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>
#include <zlib.h>

enum {
    MOST_THREADS = 8,
    FILES_PER_THREAD = 200, // fewer are not worth one
    BATCH = 32,             // neighbours in the plan share a folder
    PROGRESS_STEP = 2000
};

typedef struct {
    BwPublication *publication;
    BwIndexes large; // these go first, so that no thread is left alone with one at the end
    atomic_size_t next_large;
    atomic_size_t next;
    atomic_bool has_failed;
    pthread_mutex_t stored_graph; // it serves one thread at a time
    pthread_mutex_t reporting;
    BwInterner reported;
} Team;

typedef struct {
    Team *team;
    pthread_t thread;
    bool is_started;
    BwDiag diag;
    BwRenderer renderer;
    char part[32]; // the name under which it writes each file first
    BwOutput content;
    BwBuffer lines;
} Worker;

// A fault in a template shows on every page and thread, and is told once.
static void pass_message(void *context, const BwMessage *message) {
    Team *team = context;
    BwBuffer text = {0};
    bw_message_format(&text, message);
    pthread_mutex_lock(&team->reporting);
    const size_t known = bw_interner_count(&team->reported);
    if (bw_intern(&team->reported, bw_buffer_str(&text)) > known)
        bw_diag_send(team->publication->corpus->settings.diag, message);
    pthread_mutex_unlock(&team->reporting);
    free(text.data);
}

static bool fail(Worker *worker, const BwSiteFile *file, int error) {
    if (atomic_exchange(&worker->team->has_failed, true))
        return false;
    BwArena arena = {0};
    bw_report(&worker->diag, BW_ERROR,
              bw_tree_place(&worker->team->publication->folder, &arena, file->path), "write",
              "cannot write it: %s", strerror(error));
    bw_arena_free(&arena);
    return false;
}

static bool render(Worker *worker, const BwSiteFile *file, BwOutput *output) {
    Team *team = worker->team;
    const BwCorpusView *corpus = team->publication->corpus;
    const bool takes_turns = corpus->is_stored;
    if (takes_turns)
        pthread_mutex_lock(&team->stored_graph);
    const bool ok = bw_site_render(&worker->renderer, corpus->settings.options.base, file, output);
    if (takes_turns)
        pthread_mutex_unlock(&team->stored_graph);
    return ok;
}

static int write_through_zlib(void *context, BwStr bytes) {
    errno = EIO;
    return gzfwrite(bytes.data, 1, bytes.size, context) == bytes.size ? 0 : errno;
}

static bool is_streamed(const BwSiteFile *file) {
    return file->kind == BW_SITE_PAGE && (file->page.is_large || file->page.is_compressed);
}

static bool render_to_part(Worker *worker, BwSiteFile *file) {
    const BwTree *folder = &worker->team->publication->folder;
    int descriptor = -1;
    int error = bw_tree_create(folder, worker->part, &descriptor);
    if (error)
        return fail(worker, file, error);
    // With T, zlib writes the bytes as they are.
    gzFile stream = bw_must(gzdopen(descriptor, file->page.is_compressed ? "wb6" : "wbT"));
    BwOutput output = {.write = write_through_zlib, .context = stream};
    const bool ok = render(worker, file, &output);
    bw_output_flush(&output);
    free(output.buffer.data);
    errno = EIO;
    error = gzclose(stream) == Z_OK || output.error ? output.error : errno;
    BwFound part = {0};
    if (!error)
        error = bw_tree_look(folder, worker->part, &part);
    file->hash = part.hash;
    return error ? fail(worker, file, error) : ok;
}

static bool render_to_memory(Worker *worker, BwSiteFile *file) {
    worker->content.buffer.size = 0;
    const bool ok = render(worker, file, &worker->content);
    file->hash = bw_content_hash(bw_buffer_str(&worker->content.buffer));
    return ok;
}

void bw_site_put_role(BwBuffer *out, const BwSiteFile *file) {
    if (file->kind == BW_SITE_LIST_REDIRECT)
        bw_manifest_put_list(out, file->path);
    else if (file->shows && bw_ends(file->path, ".html"))
        bw_manifest_put_page(out, file->shows);
}

static int put_in_place(Worker *worker, const BwSiteFile *file) {
    const BwPublication *publication = worker->team->publication;
    const BwTree *folder = &publication->folder;
    int error = is_streamed(file)
                    ? 0
                    : bw_tree_write(folder, worker->part, bw_buffer_str(&worker->content.buffer));
    worker->lines.size = 0;
    bw_site_put_role(&worker->lines, file);
    bw_manifest_put_file(&worker->lines, file->path, file->hash);
    if (!error)
        error = bw_write_all(publication->journal, bw_buffer_str(&worker->lines));
    return error ? error : bw_tree_move(folder, worker->part, file->path);
}

static BwSiteFileState judge(const BwManifest *earlier, const BwSiteFile *file, BwFound found) {
    if (found.kind == BW_FOUND_NOTHING)
        return BW_SITE_WRITTEN;
    if (found.kind == BW_FOUND_OBSTACLE)
        return BW_SITE_OBSTRUCTED;
    if (found.hash == file->hash || file->kind == BW_SITE_MARKER)
        return BW_SITE_UNCHANGED;
    return bw_manifest_owns(earlier, file->path, found.hash) ? BW_SITE_WRITTEN : BW_SITE_OCCUPIED;
}

static void publish_file(Worker *worker, BwSiteFile *file) {
    const BwPublication *publication = worker->team->publication;
    if (atomic_load(&worker->team->has_failed))
        return;
    if (!(is_streamed(file) ? render_to_part(worker, file) : render_to_memory(worker, file))) {
        atomic_store(&worker->team->has_failed, true);
        return;
    }
    BwFound found;
    int error = bw_tree_look(&publication->folder, file->path, &found);
    if (!error)
        file->state = judge(&publication->earlier, file, found);
    if (file->state == BW_SITE_WRITTEN)
        error = put_in_place(worker, file);
    if (error)
        fail(worker, file, error);
}

static void show_progress(Team *team, size_t start) {
    if (start % PROGRESS_STEP >= BATCH)
        return;
    pthread_mutex_lock(&team->reporting);
    bw_report_progress(&team->publication->corpus->settings,
                       start ? "files published" : "publishing", start - start % PROGRESS_STEP);
    pthread_mutex_unlock(&team->reporting);
}

static void *work(void *context) {
    Worker *worker = context;
    Team *team = worker->team;
    BwSiteFile *files = team->publication->plan.files.at;
    const size_t count = team->publication->plan.files.count;
    BwThreadPool *alone = bw_thread_pool_begin(1); // the team has taken all jobs
    for (size_t i; (i = atomic_fetch_add(&team->next_large, 1)) < team->large.count;)
        publish_file(worker, &files[team->large.at[i]]);
    for (size_t start; !atomic_load(&team->has_failed) &&
                       (start = atomic_fetch_add(&team->next, BATCH)) < count;) {
        show_progress(team, start);
        for (size_t i = start; i < BW_MIN(start + BATCH, count); i++) {
            if (!is_streamed(&files[i]))
                publish_file(worker, &files[i]);
        }
    }
    bw_thread_pool_end(alone);
    return NULL;
}

static size_t count_threads(size_t files) {
    const size_t useful = BW_MIN(files / FILES_PER_THREAD + 1, (size_t)MOST_THREADS);
    return BW_MIN(bw_job_count(), useful);
}

bool bw_site_write(BwPublication *publication) {
    Team team = {.publication = publication,
                 .stored_graph = PTHREAD_MUTEX_INITIALIZER,
                 .reporting = PTHREAD_MUTEX_INITIALIZER};
    for (uint32_t i = 0; i < publication->plan.files.count; i++) {
        if (is_streamed(&publication->plan.files.at[i]))
            BW_PUSH(team.large, i);
    }
    BwGraph *graph = bw_corpus_graph(publication->corpus);
    const size_t count = count_threads(publication->plan.files.count);
    Worker workers[MOST_THREADS];
    for (size_t i = 0; i < MOST_THREADS; i++) {
        Worker *worker = &workers[i];
        *worker = (Worker){.team = &team, .diag = {.report = pass_message, .context = &team}};
        snprintf(worker->part, sizeof worker->part, ".bibweave-part-%zu", i);
        if (i < count)
            worker->renderer =
                (BwRenderer){publication->pages, bw_world_new(), graph, &worker->diag, NULL};
    }
    // If a thread cannot be started, the others do its share.
    for (size_t i = 1; i < count; i++)
        workers[i].is_started = !pthread_create(&workers[i].thread, NULL, work, &workers[i]);
    work(&workers[0]);
    for (size_t i = 1; i < count; i++) {
        if (workers[i].is_started)
            pthread_join(workers[i].thread, NULL);
    }
    // A killed publication may have had more threads than this one.
    for (size_t i = 0; i < MOST_THREADS; i++) {
        bw_tree_remove(&publication->folder, workers[i].part);
        if (i < count)
            bw_world_free(workers[i].renderer.world);
        free(workers[i].content.buffer.data);
        free(workers[i].lines.data);
    }
    free(team.large.at);
    bw_interner_free(&team.reported);
    return !atomic_load(&team.has_failed);
}
