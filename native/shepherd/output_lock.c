/*
 * Tells a job whether live jobs write to its output file, whatever their host, spool or name for it.
 *
 * Each writer holds a lock in .symq-INODE, beside the file, and the last one removes that. A lock on the output itself
 * would block a job that locks its own log, so it serves only where the directory cannot be written.
 */
#include "output_lock.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <poll.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

/* The byte that is locked while one job looks and acts. Then come a byte for each mount that writers may use, and one for each job. */
#define TURN ((off_t)1 << 62)
#define HASHES ((off_t)1 << 32)
#define FIRST_MOUNT (TURN + 1)
#define FIRST_JOB (FIRST_MOUNT + HASHES)
#define END (FIRST_JOB + HASHES)

enum { TURN_PATIENCE_MS = 10000, TURN_POLL_MS = 5, OPEN_TRIES = 100 };

/* A descriptor that waits in this socket stays open, so the lock outlives whatever the job does with its own. */
static int held[2] = {-1, -1};

union passed_descriptor {
    struct cmsghdr header;
    char space[CMSG_SPACE(sizeof(int))];
};

static bool set_lock(int fd, short type, off_t start, off_t length) {
    return fcntl(fd, F_OFD_SETLK, &(struct flock){.l_type = type, .l_start = start, .l_len = length}) == 0;
}

static bool locked_by_others(int fd, off_t start, off_t end) {
    struct flock probe = {.l_type = F_WRLCK, .l_start = start, .l_len = end - start};
    return start < end && fcntl(fd, F_OFD_GETLK, &probe) == 0 && probe.l_type != F_UNLCK;
}

/* Bounded, since the holder's host may be asleep. */
static bool take_turn(int fd) {
    for (int waited = 0; !set_lock(fd, F_WRLCK, TURN, 1); waited += TURN_POLL_MS) {
        if ((errno != EAGAIN && errno != EACCES) || waited >= TURN_PATIENCE_MS) return false;
        usleep(TURN_POLL_MS * 1000);
    }
    return true;
}

static uint32_t fnv1a(const char *text) {
    uint32_t hash = 2166136261u;
    for (; *text; text++) hash = (hash ^ (unsigned char)*text) * 16777619u;
    return hash;
}

/* Appends are atomic only among those who reach the file through one mount of one kernel. */
static off_t byte_of_mount(const struct stat *file) {
    char identity[96] = {0};
    int length = snprintf(identity, sizeof identity, "%llx ", (unsigned long long)file->st_dev);
    int boot = open("/proc/sys/kernel/random/boot_id", O_RDONLY | O_CLOEXEC);
    if (read(boot, identity + length, sizeof identity - length - 1) <= 0)
        gethostname(identity + length, sizeof identity - length - 1);
    close(boot);
    return FIRST_MOUNT + fnv1a(identity);
}

static bool any_locked_but(int fd, off_t first, off_t ours) {
    return locked_by_others(fd, first, ours) || locked_by_others(fd, ours + 1, first + HASHES);
}

static void add_writers_in(int fd, struct output_lock *lock) {
    if (any_locked_but(fd, FIRST_MOUNT, lock->mount_byte)) lock->writers = WRITERS_ELSEWHERE;
    else if (lock->writers == NO_WRITERS && locked_by_others(fd, FIRST_MOUNT, FIRST_JOB)) lock->writers = WRITERS_HERE;
    lock->other_jobs |= any_locked_but(fd, FIRST_JOB, lock->job_byte);
}

static bool is_named(int fd, const char *path) {
    struct stat opened, named;
    return fstat(fd, &opened) == 0 && opened.st_nlink > 0 && lstat(path, &named) == 0 && same_file(&opened, &named);
}

static char *lock_path(const char *output, const struct stat *file) {
    char *real = realpath(output, NULL), *path;
    if (!real || asprintf(&path, "%s/.symq-%llu", dirname(real), (unsigned long long)file->st_ino) < 0) path = NULL;
    free(real);
    return path;
}

/* Whoever may write the output may take part. */
static int open_lock_file(const char *path, const struct stat *file) {
    mode_t mask = umask(0);
    int fd = open(path, O_RDWR | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC, (file->st_mode & 0066) | 0600);
    umask(mask);
    return fd;
}

/* The last writer may remove the file while we wait for our turn. */
static bool enter_lock_file(struct output_lock *lock, const struct stat *file) {
    for (int tries = 0; tries < OPEN_TRIES; tries++) {
        if ((lock->fd = open_lock_file(lock->path, file)) < 0) {
            if (errno == ESTALE) continue;
            return false;
        }
        bool our_turn = take_turn(lock->fd);
        if (!our_turn && errno != ESTALE) {
            if (errno != EAGAIN && errno != EACCES) unlink(lock->path); /* This filesystem has no locks. */
            return false;
        }
        if (our_turn && is_named(lock->fd, lock->path)) return true;
        close(lock->fd);
        lock->fd = -1;
    }
    return false;
}

struct output_lock output_lock_take(const char *path, int output, const struct stat *file, const char *job_name) {
    struct output_lock lock = {.fd = -1,
                               .path = lock_path(path, file),
                               .writers = WRITERS_UNKNOWN,
                               .mount_byte = byte_of_mount(file),
                               .job_byte = FIRST_JOB + fnv1a(job_name)};
    if (lock.path && enter_lock_file(&lock, file)) {
        lock.writers = NO_WRITERS;
        add_writers_in(lock.fd, &lock);
        /* One who could not write the directory. */
        if (lock.writers == NO_WRITERS) add_writers_in(output, &lock);
    } else if (lock.fd < 0 && (!lock.path || access(lock.path, F_OK) != 0)) {
        lock.path = NULL;
        lock.fd = open(path, O_RDWR | O_NOCTTY | O_CLOEXEC);
        if (take_turn(lock.fd)) {
            lock.writers = NO_WRITERS;
            add_writers_in(lock.fd, &lock);
        }
    }
    return lock;
}

void output_lock_hold(struct output_lock *lock) {
    set_lock(lock->fd, F_RDLCK, lock->mount_byte, 1);
    set_lock(lock->fd, F_RDLCK, lock->job_byte, 1);
    set_lock(lock->fd, F_UNLCK, TURN, 1);
    char *path = lock->path ? lock->path : "";
    union passed_descriptor passed = {
        .header = {.cmsg_len = CMSG_LEN(sizeof(int)), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS}};
    memcpy(CMSG_DATA(&passed.header), &lock->fd, sizeof(int));
    struct msghdr message = {.msg_iov = &(struct iovec){path, strlen(path) + 1},
                             .msg_iovlen = 1,
                             .msg_control = &passed,
                             .msg_controllen = sizeof passed};
    /* Failing that, the job itself keeps it open. */
    if (sendmsg(held[1], &message, MSG_DONTWAIT) < 0) fcntl(lock->fd, F_SETFD, 0);
    else close(lock->fd);
}

void output_lock_drop(struct output_lock *lock) {
    if (lock->path && lock->writers != WRITERS_UNKNOWN && take_turn(lock->fd) &&
        !locked_by_others(lock->fd, FIRST_MOUNT, END) && is_named(lock->fd, lock->path))
        unlink(lock->path);
    set_lock(lock->fd, F_UNLCK, TURN, END - TURN);
    close(lock->fd);
}

void output_locks_prepare(void) {
    if (socketpair(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0, held) != 0) held[0] = held[1] = -1;
}

static bool drop_next_held(void) {
    char path[PATH_MAX + 64] = {0};
    union passed_descriptor passed;
    struct msghdr message = {.msg_iov = &(struct iovec){path, sizeof path - 1},
                             .msg_iovlen = 1,
                             .msg_control = &passed,
                             .msg_controllen = sizeof passed};
    if (recvmsg(held[0], &message, MSG_DONTWAIT) <= 0 || !CMSG_FIRSTHDR(&message)) return false;
    struct output_lock lock = {.path = *path ? path : NULL};
    memcpy(&lock.fd, CMSG_DATA(&passed.header), sizeof(int));
    output_lock_drop(&lock);
    return true;
}

bool output_locks_held(void) { return poll(&(struct pollfd){.fd = held[0], .events = POLLIN}, 1, 0) > 0; }

void output_locks_drop(void) {
    while (drop_next_held()) continue;
}

void output_locks_close(void) {
    close(held[0]);
    close(held[1]);
}
