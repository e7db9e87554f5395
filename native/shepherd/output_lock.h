/* output_lock.c: who else writes to a job's output. */
#pragma once

#include <stdbool.h>
#include <sys/stat.h>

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

/* In the shepherd: before any child takes a lock; whether one has; after the last has ended. */
void output_locks_prepare(void);
bool output_locks_held(void);
void output_locks_close(void);
/* All that the attempt's processes held. Needs the owner's rights. */
void output_locks_drop(void);

static inline bool same_file(const struct stat *one, const struct stat *other) {
    return one->st_dev == other->st_dev && one->st_ino == other->st_ino;
}
