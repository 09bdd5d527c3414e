#include "base/files.h"

#include "base/escape.h"
#include "base/table.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

static bool list_folder(BwArena *arena, const char *path, BwTexts *files, BwMap *entered,
                        BwDiag *diag) {
    DIR *folder = opendir(path);
    if (!folder)
        return BW_FAIL(diag, bw_in_file(path), "unreadable", "cannot open it: %s", strerror(errno));
    struct stat status;
    const bool is_new = fstat(dirfd(folder), &status) == 0 &&
                        bw_map_first_visit(entered, bw_combine(status.st_dev, status.st_ino));
    BwTexts children = {0};
    for (const struct dirent *entry; is_new && (entry = readdir(folder));) {
        if (entry->d_name[0] != '.')
            BW_APPEND(arena, children,
                      bw_arena_format(arena, "%s%s%s", path, bw_ends(path, "/") ? "" : "/",
                                      entry->d_name));
    }
    closedir(folder);
    bw_texts_sort_unique(&children);
    bool ok = true;
    BW_EACH (child, children) {
        if (stat(*child, &status) != 0 || S_ISREG(status.st_mode))
            BW_APPEND(arena, *files, *child);
        else if (S_ISDIR(status.st_mode))
            ok = list_folder(arena, *child, files, entered, diag) && ok;
    }
    return ok;
}

bool bw_is_folder(const char *path) {
    struct stat status;
    return !bw_same(path, "-") && stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool bw_list_files(BwArena *arena, const char *path, BwTexts *files, BwDiag *diag) {
    if (!bw_is_folder(path)) {
        BW_APPEND(arena, *files, path);
        return true;
    }
    const size_t before = files->count;
    BwMap entered = {0};
    const bool ok = list_folder(arena, path, files, &entered, diag);
    bw_map_free(&entered);
    if (ok && files->count == before)
        return BW_FAIL(diag, bw_in_file(path), "empty", "the folder holds no files");
    return ok;
}

bool bw_same_file(const char *a, const char *b) {
    struct stat first;
    struct stat second;
    if (stat(a, &first) != 0 ||
        (bw_same(b, "-") ? fstat(STDIN_FILENO, &second) : stat(b, &second)) != 0)
        return false;
    return S_ISREG(first.st_mode) && first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

const char *bw_absolute_path(BwArena *arena, const char *path) {
    char *real = realpath(path, NULL);
    const char *absolute = bw_arena_text(arena, real);
    free(real);
    if (absolute || bw_same(path, "."))
        return bw_either(absolute, path);
    const char *slash = strrchr(path, '/');
    if (slash == path)
        return path;
    const char *parent =
        bw_absolute_path(arena, slash ? bw_arena_str(arena, bw_span(path, slash)) : ".");
    const char *name = slash ? slash + 1 : path;
    return *name ? bw_arena_format(arena, "%s%s%s", parent, bw_ends(parent, "/") ? "" : "/", name)
                 : parent;
}

int bw_write_all(int descriptor, BwStr bytes) {
    while (bytes.size) {
        const ssize_t written = write(descriptor, bytes.data, bytes.size);
        if (written < 0 && errno != EINTR)
            return errno;
        if (written > 0)
            bytes = bw_str_from(bytes, (size_t)written);
    }
    return 0;
}

const char *bw_path_within(const char *path, const char *folder) {
    if (!folder || !bw_starts(path, folder))
        return NULL;
    const char *rest = path + strlen(folder);
    return *rest == '/' ? rest + 1 : !*rest || bw_ends(folder, "/") ? rest : NULL;
}

const char *bw_absolute_file_iri(BwArena *arena, const char *path) {
    BwBuffer iri = {0};
    bw_put(&iri, "file://");
    bw_put_percent_encoded(&iri, bw_str(path), "/-._~!$&'()*+,;=:@");
    return bw_buffer_finish(&iri, arena);
}

const char *bw_file_iri(BwArena *arena, const char *path) {
    return bw_absolute_file_iri(arena, bw_absolute_path(arena, path));
}
