/*
 * The fork server. A request on stdin is a verb, a subject and a NUL. The answer on stdout is a line, empty for success.
 *
 *   S DIRECTORY  starts the attempt's shepherd
 *   C DIRECTORY  begins to clear what a killed shepherd left of the owner's files
 *   M COOKIE     lists the pids of what it left running
 *   G DIRECTORY  lists the pids in its cgroups
 *   K PID        kills one of those
 *   R DIRECTORY  begins to remove a TMPDIR that an earlier boot left
 *   D VERSION DIRECTORY, with no blank between them, tries whether devices can be closed in a cgroup below that one
 */
#include "rights.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void close_inherited_descriptors(void) {
    DIR *open_files = opendir("/proc/self/fd");
    if (!open_files) return;
    for (struct dirent *entry; (entry = readdir(open_files));) {
        int fd = atoi(entry->d_name);
        if (fd > STDERR_FILENO && fd != dirfd(open_files)) close(fd);
    }
    closedir(open_files);
}

/* Answers before the slow part, which would hold up every launch on the host. */
static void clear_after_shepherd(int answer) {
    cgroups_clear_after_shepherd();
    find_scratch();
    close(answer);
    clear_job_files();
}

static int remove_scratch(const char *directory, int answer) {
    if (!is_scratch_name(directory)) return EINVAL;
    close(answer);
    remove_owners_directory(directory);
    return 0;
}

static int print_members(const char *directory) {
    if (chdir(directory) != 0) return errno == ENOENT || errno == ENOTDIR ? 0 : errno;
    cgroups_print_members(STDOUT_FILENO);
    return chdir("/") == 0 ? 0 : errno;
}

static _Noreturn void carry_out(char verb, const char *directory, int answer) {
    setsid();
    signal(SIGCHLD, SIG_DFL);
    int nothing = open("/dev/null", O_RDWR);
    for (int fd = 0; fd <= STDERR_FILENO; fd++) dup2(nothing, fd);
    close(nothing);

    int error = 0;
    if (verb == 'R') error = remove_scratch(directory, answer);
    else if (verb == 'D') error = *directory && cgroups_can_close_devices(*directory, strdup(directory + 1)) ? 0 : EPERM;
    else if (chdir(directory) != 0) error = errno;
    else if (verb == 'S') error = run_attempt(answer);
    else clear_after_shepherd(answer);
    _exit(error && write(answer, &error, sizeof error) < 0);
}

/* Returns an errno, or 0 once the child has closed its end of the pipe without one. */
static int delegate(char verb, const char *directory) {
    int answer[2], error = 0;
    if (pipe2(answer, O_CLOEXEC) != 0) return errno;
    pid_t child = fork();
    if (child == 0) {
        close(answer[0]);
        carry_out(verb, directory, answer[1]);
    }
    if (child < 0) error = errno;
    close(answer[1]);
    if (child > 0 && read(answer[0], &error, sizeof error) < 0) error = errno;
    close(answer[0]);
    return error;
}

static int serve(void) {
    /* Shepherds inherit the mask: a signal meant for the daemon, or for all of a user's processes, does not end them. */
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, NULL);
    signal(SIGCHLD, SIG_IGN);
    close_inherited_descriptors();
    umask(077);
    cgroups_share_sweeps();

    char *request = NULL;
    size_t capacity = 0;
    for (ssize_t length; (length = getdelim(&request, &capacity, 0, stdin)) > 1 && request[length - 1] == 0;) {
        int error = request[0] == 'M'   ? print_marked(STDOUT_FILENO, request + 1)
                    : request[0] == 'G' ? print_members(request + 1)
                    : request[0] == 'K' ? kill_stray(request + 1)
                                        : delegate(request[0], request + 1);
        if (dprintf(STDOUT_FILENO, "%s\n", error ? strerror(error) : "") < 0) return 1;
    }
    return 0;
}

int main(int count, char **arguments) {
    if (count == 2 && strcmp(arguments[1], "--serve") == 0) return serve();
    if (count == 2 && strcmp(arguments[1], "--serve-all-but-root") == 0) {
        refuse_root();
        return serve();
    }
    if (count == 3 && strcmp(arguments[1], "--resume") == 0) resume_after_login(arguments[2]);
    fputs("symq-shepherd is a part of symq's daemon and is not run by hand; try 'symq start'\n", stderr);
    return 2;
}
