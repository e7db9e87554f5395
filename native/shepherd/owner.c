#include "output.h"
#include "rights.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static bool refuses_root;

void refuse_root(void) { refuses_root = true; }

/* The one place where a process gets the rights of a job's owner. With no name, it has no supplementary groups. */
static bool take_ids(uid_t uid, gid_t gid, const char *name, bool for_good) {
    if (uid == 0 && refuses_root) {
        errno = EPERM;
        return false;
    }
    if (uid == geteuid()) return true;
    if ((name ? initgroups(name, gid) : setgroups(0, NULL)) != 0) return false;
    return for_good ? setgid(gid) == 0 && setuid(uid) == 0 : setegid(gid) == 0 && seteuid(uid) == 0;
}

bool become_owner(uid_t uid, gid_t gid, const char *name) { return take_ids(uid, gid, name, true); }

bool borrow_owners_rights(uid_t uid, gid_t gid, const char *name) { return take_ids(uid, gid, name, false); }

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
        if (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0) continue;
        if (unlinkat(dirfd(directory), entry->d_name, 0) == 0 || errno != EISDIR) continue;
        empty_directory(dirfd(directory), entry->d_name);
        unlinkat(dirfd(directory), entry->d_name, AT_REMOVEDIR);
    }
    closedir(directory);
}

/* Removes job/ from the current directory, with the rights of whoever owns it. */
void clear_job_directory(void) {
    struct stat status;
    if (lstat(JOB_DIRECTORY, &status) != 0) return;
    if (status.st_uid == geteuid()) {
        empty_directory(AT_FDCWD, JOB_DIRECTORY);
    } else {
        pid_t helper = fork();
        if (helper == 0) {
            if (borrow_owners_rights(status.st_uid, status.st_gid, NULL)) empty_directory(AT_FDCWD, JOB_DIRECTORY);
            _exit(0);
        }
        if (helper > 0) waitpid(helper, NULL, 0);
    }
    rmdir(JOB_DIRECTORY);
}

void append_as_owner(const struct spec *spec, const char *line) {
    pid_t helper = fork();
    if (helper == 0) {
        if (!borrow_owners_rights(spec_number(spec, "uid"), spec_number(spec, "gid"), spec_text(spec, "user"))) _exit(1);
        int fd = open(output_path(spec, "stderr"), O_WRONLY | O_APPEND | O_NONBLOCK | O_NOCTTY);
        _exit(fd < 0 || write(fd, line, strlen(line)) < 0);
    }
    if (helper > 0) waitpid(helper, NULL, 0);
}
