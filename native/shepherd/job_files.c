/* The owner's files: job/, and a TMPDIR that lies elsewhere. Nothing here follows a link or crosses a mount. */
#include "rights.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define SCRATCH_NOTE "scratch"
#define SCRATCH_PREFIX "symq-tmp."
#define STALE_SECONDS (12 * 3600)

static char scratch[PATH_MAX];

/* The name is checked, since the daemon must not have root remove any directory that it likes. */
bool is_scratch_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash && strncmp(slash + 1, SCRATCH_PREFIX, strlen(SCRATCH_PREFIX)) == 0;
}

void find_scratch(void) {
    int fd = open(SCRATCH_NOTE, O_RDONLY | O_CLOEXEC | O_NOFOLLOW);
    if (fd < 0) return;
    if (read(fd, scratch, sizeof scratch - 1) <= 0 || !is_scratch_name(scratch)) *scratch = 0;
    close(fd);
}

static bool is_dots(const char *name) { return strcmp(name, ".") == 0 || strcmp(name, "..") == 0; }

/*
 * Says whether it stays because it is a directory with something in it. The kernel refuses a mount point with EBUSY
 * before it looks inside, and that also tells of a bind mount, which has its parent's st_dev.
 */
static bool remove_unless_full(int parent, const char *name) {
    if (unlinkat(parent, name, 0) == 0 || errno != EISDIR) return false;
    return unlinkat(parent, name, AT_REMOVEDIR) != 0 && (errno == ENOTEMPTY || errno == EEXIST);
}

static void empty_directory(int parent, const char *name) {
    /* Reached through a descriptor, so that a link is never followed. */
    int handle = openat(parent, name, O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (handle < 0) return;
    char path[64];
    snprintf(path, sizeof path, "/proc/self/fd/%d", handle);
    chmod(path, 0700);
    DIR *directory = opendir(path);
    close(handle);
    if (!directory) return;
    for (struct dirent *entry; (entry = readdir(directory));) {
        if (is_dots(entry->d_name) || !remove_unless_full(dirfd(directory), entry->d_name)) continue;
        empty_directory(dirfd(directory), entry->d_name);
        unlinkat(dirfd(directory), entry->d_name, AT_REMOVEDIR);
    }
    closedir(directory);
}

/* A rename between mounts fails with EXDEV before the kernel minds that "." can never be renamed. */
static bool on_one_mount(int one, int other) { return renameat(one, ".", other, ".") != 0 && errno == EBUSY; }

/* Only the time of access is set, and seldom, since programs such as make and tar go by the others. */
static void freshen_directory(int parent, const char *name) {
    static const struct timespec accessed_now[2] = {{.tv_nsec = UTIME_NOW}, {.tv_nsec = UTIME_OMIT}};
    int fd = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (fd < 0) return;
    DIR *directory = parent == AT_FDCWD || on_one_mount(parent, fd) ? fdopendir(fd) : NULL;
    if (!directory) {
        close(fd);
        return;
    }
    for (struct dirent *entry; (entry = readdir(directory));) {
        struct stat status;
        if (strcmp(entry->d_name, "..") == 0) continue;
        if (entry->d_type != DT_DIR || is_dots(entry->d_name)) {
            if (fstatat(fd, entry->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0) continue;
            if (status.st_atime < time(NULL) - STALE_SECONDS) utimensat(fd, entry->d_name, accessed_now, AT_SYMLINK_NOFOLLOW);
        }
        if (!is_dots(entry->d_name) && (entry->d_type == DT_DIR || S_ISDIR(status.st_mode))) freshen_directory(fd, entry->d_name);
    }
    closedir(directory);
}

static void with_owners_rights(const char *path, void (*work)(int parent, const char *name)) {
    struct stat status;
    if (lstat(path, &status) != 0) return;
    if (status.st_uid == geteuid()) {
        work(AT_FDCWD, path);
        return;
    }
    pid_t helper = fork();
    if (helper == 0) {
        if (borrow_owners_rights(status.st_uid, status.st_gid, NULL)) work(AT_FDCWD, path);
        _exit(0);
    }
    if (helper > 0) waitpid(helper, NULL, 0);
}

void remove_owners_directory(const char *path) {
    if (!remove_unless_full(AT_FDCWD, path)) return;
    with_owners_rights(path, empty_directory);
    rmdir(path);
}

/* job/ goes last, since it tells the handler that something is left. */
void clear_job_files(void) {
    if (*scratch) remove_owners_directory(scratch);
    remove_owners_directory(JOB_DIRECTORY);
}

void freshen_job_files(void) {
    with_owners_rights(JOB_DIRECTORY, freshen_directory);
    if (*scratch) with_owners_rights(scratch, freshen_directory);
}
