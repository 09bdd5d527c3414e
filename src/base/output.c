#include "base/output.h"

#include "base/files.h"
#include "base/gzip.h"
#include "base/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    int descriptor;
    BwGzip *gzip;
    const char *name;
    char *target;
    BwBuffer temporary;
    bool keeps_replaced;
} FileOutput;

bool bw_output_flush(BwOutput *output) {
    if (!output->write)
        return true;
    if (!output->error && output->buffer.size)
        output->error = output->write(output->context, bw_buffer_str(&output->buffer));
    output->buffer.size = 0;
    return !output->error;
}

void bw_output_put(BwOutput *output, BwStr bytes) {
    enum { WORTH_A_CALL = 1 << 15 };
    if (!output->write || bytes.size < WORTH_A_CALL) {
        bw_put_str(&output->buffer, bytes);
        bw_output_drain(output);
    } else if (bw_output_flush(output))
        output->error = output->write(output->context, bytes);
}

static int write_file(void *context, BwStr bytes) {
    const FileOutput *file = context;
    return file->gzip ? bw_gzip_write(file->gzip, bytes) : bw_write_all(file->descriptor, bytes);
}

static int open_beside(FileOutput *file, const char *path) {
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    if (exists &&
        (!S_ISREG(old.st_mode) || bw_starts(path, "/dev/std") || bw_starts(path, "/dev/fd/")))
        return open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
    file->target = exists ? realpath(path, NULL) : bw_duplicate(path);
    if (!file->target || (exists && access(path, W_OK) != 0))
        return -1;
    for (unsigned attempt = 0;; attempt++) {
        file->temporary.size = 0;
        bw_put_format(&file->temporary, "%s.%ld-%u.tmp", file->target, (long)getpid(), attempt);
        const int descriptor =
            open(bw_buffer_text(&file->temporary), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (descriptor >= 0 && exists)
            fchmod(descriptor, old.st_mode & 0777);
        if (descriptor >= 0 || errno != EEXIST)
            return descriptor;
    }
}

static void free_file(FileOutput *file) {
    free(file->target);
    free(file->temporary.data);
    free(file);
}

bool bw_output_open(BwOutput *output, const char *path, BwDiag *diag) {
    const bool standard = !path || bw_same(path, "-");
    FileOutput *file = bw_alloc(1, sizeof *file);
    file->name = standard ? "<stdout>" : path;
    file->descriptor = standard ? dup(STDOUT_FILENO) : open_beside(file, path);
    if (file->descriptor < 0) {
        bw_report(diag, BW_ERROR, bw_in_file(file->name), "write", "cannot write it: %s",
                  strerror(errno));
        free_file(file);
        return false;
    }
    if (bw_ends(path, ".gz"))
        file->gzip = bw_gzip_new(file->descriptor);
    *output = (BwOutput){.write = write_file, .context = file};
    return true;
}

const char *bw_output_temporary(const BwOutput *output) {
    return ((const FileOutput *)output->context)->temporary.data;
}

void bw_output_keep_replaced(BwOutput *output) {
    ((FileOutput *)output->context)->keeps_replaced = true;
}

static uint64_t hash_of_file(const char *path) { // 0 if there is none
    BwSpool spool;
    if (!bw_spool_open(&spool, path, NULL, &(BwDiag){0}))
        return 0;
    const uint64_t hash = bw_spool_hash(&spool, 0);
    bw_spool_close(&spool);
    return hash;
}

// Gives 0 or an errno value.
static int set_replaced_aside(const FileOutput *file, BwDiag *diag) {
    const uint64_t old = hash_of_file(file->target);
    const char *slash = strrchr(file->target, '/');
    if (!old || !slash || old == hash_of_file(file->temporary.data))
        return 0;
    BwBuffer aside = {0};
    bw_put_format(&aside, "%.*s/.%s.old", (int)(slash - file->target), file->target, slash + 1);
    const int error = rename(file->target, bw_buffer_text(&aside)) == 0 ? 0 : errno;
    if (!error)
        bw_report(diag, BW_NOTE, bw_in_file(file->name), "replaced",
                  "it lies in an input folder, but as the output it was not read; what it held is "
                  "now in .%s.old beside it",
                  slash + 1);
    free(aside.data);
    return error;
}

bool bw_output_close(BwOutput *output, bool keep, BwDiag *diag) {
    FileOutput *file = output->context;
    if (keep)
        bw_output_flush(output);
    const int gzip_error = file->gzip ? bw_gzip_finish(file->gzip) : 0;
    int error = output->error ? output->error : gzip_error;
    if (close(file->descriptor) != 0 && !error)
        error = errno;
    if (file->target && keep && !error && file->keeps_replaced)
        error = set_replaced_aside(file, diag);
    if (file->target && keep && !error && rename(file->temporary.data, file->target) != 0)
        error = errno;
    if (file->target && (!keep || error))
        unlink(file->temporary.data);
    if (error && error != EPIPE)
        bw_report(diag, BW_ERROR, bw_in_file(file->name), "write", "cannot write it: %s",
                  strerror(error));
    free_file(file);
    free(output->buffer.data);
    *output = (BwOutput){0};
    return keep && (!error || error == EPIPE);
}
