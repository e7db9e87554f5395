/* A step's first process, from fork to exec. */
#include "output.h"
#include "rights.h"

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static int said;

static _Noreturn void fail(const char *what, const char *subject) {
    dprintf(said, "cannot %s %s: %s\n", what, subject, strerror(errno));
    _exit(127);
}

/* From memory, so that a password in it is in no file, argument or variable. */
static void feed(const struct spec *step) {
    int input = memfd_create("input", MFD_CLOEXEC);
    for (size_t i = 0; i < step->count; i++) {
        const struct entry *entry = &step->entries[i];
        if (strcmp(entry->key, "input") == 0 && write(input, entry->value, entry->length + 1) <= (ssize_t)entry->length)
            fail("write", "its input");
    }
    if (lseek(input, 0, SEEK_SET) != 0 || dup2(input, STDIN_FILENO) < 0) fail("write", "its input");
}

/* What cannot be opened stays /dev/null. A FIFO with no reader must not make the host look faulty. */
static void append_to(int target, const char *path) {
    int fd = open(path, O_WRONLY | O_APPEND | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (fd >= 0 && fcntl(fd, F_SETFL, O_APPEND) == 0) dup2(fd, target);
}

static void run_as_job_does(const struct spec *spec, const struct spec *step) {
    const char *user = spec_text(spec, "user");
    if (!become_owner(spec_number(spec, "uid"), spec_number(spec, "gid"), user)) fail("become the user", user);
    umask(spec_number(spec, "umask"));
    feed(step);
    dup2(said, STDOUT_FILENO);
    append_to(STDERR_FILENO, output_path(spec, "stderr"));
}

/* The paths are the owner's to choose, so they are opened with the owner's rights. */
static void write_to_job_output(const struct spec *spec) {
    uid_t uid = spec_number(spec, "uid"), own_uid = geteuid();
    gid_t gid = spec_number(spec, "gid"), own_gid = getegid();
    const char *user = spec_text(spec, "user");
    if (!borrow_owners_rights(uid, gid, user)) fail("become the user", user);
    append_to(STDOUT_FILENO, output_path(spec, "stdout"));
    append_to(STDERR_FILENO, output_path(spec, "stderr"));
    if (uid != own_uid && (seteuid(own_uid) != 0 || setegid(own_gid) != 0 || setgroups(0, NULL) != 0))
        fail("give up the rights of", user);
}

/* Returns the program's real path, if only root can change it and each directory above it. */
static char *trusted(const char *program) {
    char *real = realpath(program, NULL), path[PATH_MAX];
    if (!real) fail("run", program);
    snprintf(path, sizeof path, "%s", real);
    for (char *slash; (slash = strrchr(path, '/')); *slash = 0) {
        struct stat status;
        if (lstat(path, &status) != 0) fail("run", program);
        bool sticky = S_ISDIR(status.st_mode) && status.st_mode & S_ISVTX;
        if (status.st_uid == 0 && (sticky || !(status.st_mode & (S_IWGRP | S_IWOTH)))) continue;
        dprintf(said, "%s must belong to root, and be writable by root alone\n", path);
        _exit(126);
    }
    return real;
}

static char *fact(const char *name, const struct spec *spec, const struct record *record) {
    char text[256];
    long long cpu = record->cpu_ms / 1000, wall = record->wall_ms / 1000;
    if (strcmp(name, "group") == 0) {
        gid_t gid = spec_number(spec, "uid") == geteuid() ? getegid() : spec_number(spec, "gid");
        struct group *group = getgrgid(gid);
        if (group) snprintf(text, sizeof text, "%s", group->gr_name);
        else snprintf(text, sizeof text, "%u", gid);
    } else if (strcmp(name, "usage") == 0) {
        snprintf(text, sizeof text, "cput=%02lld:%02lld:%02lld,mem=%lldkb,vmem=%lldkb,walltime=%02lld:%02lld:%02lld",
                 cpu / 3600, cpu / 60 % 60, cpu % 60, record->memory_bytes / 1024, record->virtual_bytes / 1024,
                 wall / 3600, wall / 60 % 60, wall % 60);
    } else if (strcmp(name, "began") == 0) {
        snprintf(text, sizeof text, "%lld", record->began_ms);
    } else if (strcmp(name, "succeeded") == 0) {
        snprintf(text, sizeof text, "%s", record->succeeded ? "true" : "false");
    } else {
        snprintf(text, sizeof text, "%d", strcmp(name, "session") == 0 ? record->session : record->status);
    }
    return strdup(text);
}

static char **arguments(const struct spec *spec, const struct spec *step, const struct record *record) {
    char **list = calloc(step->count + 1, sizeof *list);
    if (!list) abort();
    for (size_t i = 0, count = 0; i < step->count; i++) {
        const struct entry *entry = &step->entries[i];
        if (strcmp(entry->key, "arg") == 0) list[count++] = entry->value;
        if (strcmp(entry->key, "fact") == 0) list[count++] = fact(entry->value, spec, record);
    }
    return list;
}

_Noreturn void start_step(const struct spec *spec, const struct spec *step, const struct record *record, int why) {
    said = why;
    setsid();
    restore_signals();
    if (chdir("/") != 0) fail("enter", "/");
    if (spec_text(step, "as_owner")) {
        run_as_job_does(spec, step);
    } else {
        umask(022);
        write_to_job_output(spec);
    }
    char *program = spec_text(step, "program");
    execve(spec_text(step, "trusted") ? trusted(program) : program, arguments(spec, step, record), spec_list(step, "env"));
    fail("run", program);
}
