/* output.c and output_lock.c: a job's stdout and stderr files. */
#pragma once

#include "shepherd.h"

#include <sys/stat.h>

/* In the shepherd, before any child opens the output, and after the last has ended. */
void output_locks_prepare(void);
void output_locks_release(const struct spec *spec);

/* The rest need the owner's rights. A stream is "stdout" or "stderr". */

/* The file that the stream goes to: the spec's, unless the job had to take one beside it. */
const char *output_path(const struct spec *spec, const char *stream);
/* An attempt's first opening, which deals with what is there already. Gives -1 and errno if it fails. */
int output_open_first(const struct spec *spec, const char *stream);
int output_open(const char *path);
/* Dates a file that other jobs may name by this attempt's end, so that those that were waiting by then keep it. */
void output_mark_end(const struct spec *spec, const char *stream);

/* Which other attempts write to a file. */
enum writers { NO_WRITERS, WRITERS_HERE, WRITERS_ELSEWHERE, WRITERS_UNKNOWN };
struct output_lock {
    int fd;
    char *path; /* NULL if the output file itself is locked */
    enum writers writers;
    bool other_jobs; /* false if the writers are all earlier attempts of this one, as on a host that was given up */
    off_t mount_byte, job_byte;
};
/* No other job gets an answer about this file until one of the next two is called. Only this job's attempts have that name. */
struct output_lock output_lock_take(const char *path, int output, const struct stat *file, const char *job_name);
void output_lock_hold(struct output_lock *lock); /* as a writer, until the attempt ends */
void output_lock_drop(struct output_lock *lock);

static inline bool same_file(const struct stat *one, const struct stat *other) {
    return one->st_dev == other->st_dev && one->st_ino == other->st_ino;
}
