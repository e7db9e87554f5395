/*
 * Opens a job's output without losing anybody else's. The spec has
 *
 *   STREAM            the path
 *   STREAM_beside     if other jobs may have that path too, this job's own, for when it cannot share the file
 *   STREAM_of_array   present if the other tasks of its array have it, so that a rerun must leave it as it is
 *   append            present if what earlier jobs left at such a path is to stay
 *   submitted         in milliseconds since 1970; only what was at such a path by then is replaced
 *   keep              in a rerun, the suffix under which the earlier attempt's output is kept
 *   keep_stale        for a job that is submitted again, the suffix under which what it would replace is kept
 *   in_place          present if a rerun keeps nothing, but empties its file; "append" then holds for any path
 *   make_directories  present if those on the way to a file are to be made
 */
#include "output.h"
#include "directories.h"
#include "rights.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define OLD_SUFFIX ".old"

enum { MOST_NAMES = 10000, MOST_TRIES = 20, APPEND_PATIENCE_MS = 1000, APPEND_POLL_US = 500 };

static const char *property(const struct spec *spec, const char *stream, const char *name) {
    char key[32];
    snprintf(key, sizeof key, "%s_%s", stream, name);
    return spec_text(spec, key);
}

const char *output_path(const struct spec *spec, const char *stream) {
    const char *beside = property(spec, stream, "beside");
    struct stat status;
    bool taken = beside && lstat(beside, &status) == 0 && S_ISREG(status.st_mode) && status.st_uid == geteuid();
    return taken ? beside : spec_text(spec, stream);
}

int output_open(const char *path) {
    return open(path, O_WRONLY | O_CREAT | O_APPEND | O_NOCTTY, 0666);
}

/* Makes PATH.SUFFIX, or else PATH.SUFFIX.2 and so on: a link to the target, or with none an empty file. */
static char *make_free_name(const char *path, const char *suffix, const char *target) {
    for (int number = 1; number <= MOST_NAMES; number++) {
        char *name;
        if ((number == 1 ? asprintf(&name, "%s%s", path, suffix) : asprintf(&name, "%s%s.%d", path, suffix, number)) < 0)
            break;
        if ((target ? symlink(target, name) : close(open(name, O_WRONLY | O_CREAT | O_EXCL, 0600))) == 0) return name;
        struct stat status;
        bool in_use = lstat(name, &status) == 0;
        free(name);
        if (!in_use) break;
    }
    return NULL;
}

/* A link stays as it is, and its target moves. If that fails, the job's output follows what is there. */
static void move_aside(const char *path, const char *suffix) {
    struct stat status;
    bool link = lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
    const char *file = link ? realpath(path, NULL) : path;
    /* The name is reserved first, since NFS has no rename that spares its target. */
    char *kept = file ? make_free_name(file, suffix, NULL) : NULL;
    if (!kept) return;
    if (rename(file, kept) != 0) unlink(kept);
    else if (link) make_free_name(path, suffix, kept);
}

/* On a first attempt, what has this name is the output of a job that had the same id in another spool. */
static int open_own(const struct spec *spec, const char *path) {
    const char *keep = spec_text(spec, "keep");
    bool in_place = spec_text(spec, "in_place");
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || (in_place && spec_text(spec, "append")))
        return output_open(path);
    if (in_place && keep) return truncate(path, 0) == 0 ? output_open(path) : -1;
    if (keep || status.st_size > 0) move_aside(path, keep ? keep : OLD_SUFFIX);
    return output_open(path);
}

/* Then it is the output of a job that was live together with this one, even if only one of them ran at a time. */
static bool written_since_submission(const struct spec *spec, const struct stat *file) {
    return spec_text(spec, "submitted") &&
           file->st_mtim.tv_sec * 1000LL + file->st_mtim.tv_nsec / 1000000 > spec_number(spec, "submitted");
}

static int open_shared(const struct spec *spec, const char *stream) {
    const char *path = spec_text(spec, stream), *beside = property(spec, stream, "beside");
    const char *keep = spec_text(spec, "keep");
    bool replace = !spec_text(spec, "append") && !(keep && property(spec, stream, "of_array"));
    bool in_place = spec_text(spec, "in_place");
    for (int tries = 0; tries < MOST_TRIES; tries++) {
        struct stat file, named;
        bool existed = access(path, F_OK) == 0;
        int fd = output_open(path);
        if (fd < 0 || fstat(fd, &file) != 0 || !S_ISREG(file.st_mode)) return fd;
        struct output_lock lock = output_lock_take(path, fd, &file, beside);
        bool moved = stat(path, &named) != 0 || !same_file(&file, &named);
        bool rerun = replace && keep && existed && lock.writers != WRITERS_UNKNOWN && !lock.other_jobs;
        if (!moved && !rerun && lock.writers == WRITERS_ELSEWHERE) {
            int own = open_own(spec, beside);
            if (own >= 0) {
                output_lock_drop(&lock);
                close(fd);
                return own;
            }
        }
        bool perhaps_in_use = lock.writers == WRITERS_UNKNOWN && file.st_size > 0;
        bool stale = !moved && !keep && lock.writers == NO_WRITERS && !written_since_submission(spec, &named);
        const char *keep_stale = stale && named.st_size > 0 ? spec_text(spec, "keep_stale") : NULL;
        if (!moved && replace && ((rerun && !in_place) || perhaps_in_use || keep_stale)) {
            move_aside(path, keep ? keep : keep_stale ? keep_stale : OLD_SUFFIX);
            replace = false;
            moved = true;
        }
        if (moved) {
            output_lock_drop(&lock);
            close(fd);
            continue;
        }
        if (replace && (stale || rerun) && ftruncate(fd, 0) != 0) return -1;
        output_lock_hold(&lock);
        return fd;
    }
    return output_open(path);
}

int output_open_first(const struct spec *spec, const char *stream) {
    const char *path = output_path(spec, stream);
    const char *beside = property(spec, stream, "beside");
    if (spec_text(spec, "make_directories")) make_directories(path);
    return beside && path != beside ? open_shared(spec, stream) : open_own(spec, path);
}

/* Dates a file that other jobs may name by this attempt's end, so that those that were waiting by then keep it. */
static void mark_end(const struct spec *spec, const char *stream) {
    struct stat file;
    const char *path = property(spec, stream, "beside") ? output_path(spec, stream) : NULL;
    if (path && stat(path, &file) == 0 && S_ISREG(file.st_mode) && file.st_size > 0) utimensat(AT_FDCWD, path, NULL, 0);
}

void output_release(const struct spec *spec) {
    pid_t helper = output_locks_held() ? fork() : -1;
    if (helper == 0) {
        if (!borrow_rights(spec)) _exit(1);
        mark_end(spec, "stdout");
        mark_end(spec, "stderr");
        output_locks_drop();
        _exit(0);
    }
    if (helper > 0) waitpid(helper, NULL, 0);
    output_locks_close();
}

static pid_t start_appending(const struct spec *spec, const char *line) {
    pid_t helper = fork();
    if (helper == 0) {
        if (!borrow_rights(spec)) _exit(1);
        int fd = open(output_path(spec, "stderr"), O_WRONLY | O_APPEND | O_NONBLOCK | O_NOCTTY);
        _exit(fd < 0 || write(fd, line, strlen(line)) < 0);
    }
    return helper;
}

void append_as_owner(const struct spec *spec, const char *line) {
    pid_t helper = start_appending(spec, line);
    if (helper > 0) waitpid(helper, NULL, 0);
}

void append_as_owner_briefly(const struct spec *spec, const char *line) {
    pid_t helper = start_appending(spec, line);
    long long deadline = monotonic_ms() + APPEND_PATIENCE_MS;
    while (helper > 0 && waitpid(helper, NULL, WNOHANG) == 0 && monotonic_ms() < deadline) usleep(APPEND_POLL_US);
}
