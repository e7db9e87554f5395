/*
 * Starts a task's program. For a step's task the spec may have
 *
 *   stdin, stdout, stderr  a file in place of the channel       append   keep what the files hold
 *   stdout_lock, stderr_lock  for a file that this host's tasks share: only the first to lock it empties the file
 *   cpu      those that it is bound to                          wrapper  words before the program's
 *
 * For symq attach it may have other_directory, in case the first cannot be entered; and, which count only on a terminal,
 *
 *   login_name  what the shell is told that it is called        file, content  one to write first
 */
#include "../shepherd/interpreter.h"
#include "serve.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAX_CPUS 65536

static const char *const STREAMS[] = {"stdin", "stdout", "stderr"};

static _Noreturn void give_up(const struct spec *spec, const char *verb, const char *subject) {
    fprintf(stderr, "symq: cannot %s %s on host %s: %s\n", verb, subject, spec_text(spec, "host"), strerror(errno));
    _exit(CANNOT_RUN);
}

static void bind_cpus(char **cpus) {
    static cpu_set_t set[MAX_CPUS / CPU_SETSIZE];
    for (char **cpu = cpus; *cpu; cpu++) CPU_SET_S(atoi(*cpu), sizeof set, set);
    /* If this fails, the task keeps all of the job's. */
    if (*cpus) sched_setaffinity(0, sizeof set, set);
}

static bool is_program(const char *path) {
    struct stat file;
    return stat(path, &file) == 0 && S_ISREG(file.st_mode) && access(path, X_OK) == 0;
}

/* As Slurm looks: along the task's own PATH, which it may lack, and then in its directory. */
static char *find_program(char *name) {
    char *path = getenv("PATH") && !strchr(name, '/') ? format("%s", getenv("PATH")) : NULL;
    for (char *directory; (directory = strsep(&path, ":"));) {
        char *file = format("%s/%s", *directory ? directory : ".", name);
        if (is_program(file)) return file;
    }
    return !strchr(name, '/') && is_program(name) ? format("./%s", name) : name;
}

static _Noreturn void become_steps_program(const struct spec *spec, char **arguments) {
    const char *host = spec_text(spec, "host"), *directory = spec_text(spec, "directory");
    if (chdir(directory) != 0) {
        fprintf(stderr, "slurmstepd-%s: error: couldn't chdir to `%s': %s: going to /tmp instead\n", host, directory,
                strerror(errno));
        if (chdir("/tmp") != 0) give_up(spec, "enter the directory", "/tmp");
    }
    bind_cpus(spec_list(spec, "cpu"));
    *arguments = find_program(*arguments);
    char **words = spec_list(spec, "wrapper"), **end = words;
    while (*end) end++;
    /* The list has room for every entry of the spec. */
    while (*arguments) *end++ = *arguments++;
    /* Even if there is no such program: the wrapper says so, and the step's other tasks learn that this one has gone. */
    execv(*words, words);
    give_up(spec, "run", *words);
}

static void enter_directory(const struct spec *spec) {
    const char *directory = spec_text(spec, "directory"), *other = spec_text(spec, "other_directory");
    if (chdir(directory) == 0) return;
    if (!other) give_up(spec, "enter the directory", directory);
    fprintf(stderr, "symq: cannot enter %s on host %s: %s; going to %s instead\n", directory, spec_text(spec, "host"),
            strerror(errno), other);
    if (chdir(other) != 0) give_up(spec, "enter the directory", other);
}

/* The shell does without the file if it cannot be written. */
static void prepare_login(const struct spec *spec, char **arguments) {
    if (spec_text(spec, "login_name")) *arguments = spec_text(spec, "login_name");
    for (const struct entry *file = spec->entries; file + 1 < spec->entries + spec->count; file++) {
        int fd = strcmp(file->key, "file") == 0 ? open(file->value, O_WRONLY | O_CREAT | O_EXCL, 0600) : -1;
        if (fd < 0) continue;
        if (!write_fully(fd, file[1].value, file[1].length)) unlink(file->value);
        close(fd);
    }
}

static _Noreturn void become_program(const struct spec *spec, const int ends[3], bool on_terminal) {
    setsid();
    if (on_terminal) ioctl(ends[STDIN_FILENO], TIOCSCTTY, 0);
    for (int fd = 0; fd <= STDERR_FILENO; fd++) dup2(ends[fd], fd);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    umask(spec_number(spec, "umask"));
    char **arguments = spec_list(spec, "arg");
    environ = spec_list(spec, "env");
    for (char **name = spec_list(spec, "pid_variable"); *name; name++) setenv(*name, format("%d", getpid()), 1);
    if (spec_text(spec, "member")) become_steps_program(spec, arguments);
    enter_directory(spec);
    const char *program = arguments[0];
    if (on_terminal) prepare_login(spec, arguments);
    execvp(program, arguments);
    give_up(spec, failed_exec_verb(program), program);
}

static int open_stream(const struct spec *spec, int fd) {
    const char *path = spec_text(spec, STREAMS[fd]), *lock_path = spec_text(spec, format("%s_lock", STREAMS[fd]));
    if (fd == STDIN_FILENO) return open(path, O_RDONLY | O_NOCTTY | O_CLOEXEC);
    int lock = lock_path ? open(lock_path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600) : -1;
    bool later = lock >= 0 && flock(lock, LOCK_EX) == 0 && lseek(lock, 0, SEEK_END) > 0;
    mode_t mask = umask(spec_number(spec, "umask"));
    int file = open_output(path, later || spec_text(spec, "append")), cause = errno;
    umask(mask);
    if (lock >= 0 && !later) write_fully(lock, ".", 1);
    if (lock >= 0) close(lock);
    errno = cause;
    return file;
}

/* A file takes the place of a pipe, unless we must see the lines to label them. */
static char *open_files(const struct spec *spec, struct program *program, int ends[3]) {
    const char *label = spec_text(spec, "label"), *out = spec_text(spec, "stdout");
    int opened[3];
    for (int fd = 0; fd <= STDERR_FILENO; fd++) {
        const char *path = spec_text(spec, STREAMS[fd]);
        if (!path) continue;
        bool joined = fd == STDERR_FILENO && out && strcmp(path, out) == 0;
        opened[fd] = joined ? fcntl(opened[STDOUT_FILENO], F_DUPFD_CLOEXEC, 0) : open_stream(spec, fd);
        if (opened[fd] < 0)
            return format("slurmstepd-%s: error: Could not open %s file %s: %s\n", spec_text(spec, "host"), STREAMS[fd],
                          path, strerror(errno));
        if (fd != STDIN_FILENO && label && *label) {
            program->files[fd] = opened[fd];
        } else {
            close(ends[fd]);
            ends[fd] = opened[fd];
        }
    }
    return NULL;
}

static bool make_pipes(struct program *program, int ends[3]) {
    for (int fd = 0; fd <= STDERR_FILENO; fd++) {
        int pair[2];
        if (pipe2(pair, O_CLOEXEC) != 0) return false;
        ends[fd] = pair[fd != STDIN_FILENO];
        program->pipes[fd] = pair[fd == STDIN_FILENO];
        fcntl(program->pipes[fd], F_SETFL, O_NONBLOCK);
    }
    return true;
}

static bool make_terminal(const struct settings *settings, struct program *program, int ends[3]) {
    int slave, master = open_terminal(settings, &slave);
    if (master < 0) return false;
    for (int fd = 0; fd <= STDERR_FILENO; fd++) ends[fd] = fd ? fcntl(slave, F_DUPFD_CLOEXEC, 0) : slave;
    program->pipes[STDIN_FILENO] = fcntl(master, F_DUPFD_CLOEXEC, 0);
    program->pipes[STDOUT_FILENO] = master;
    return true;
}

static char *cannot_start(const struct spec *spec) {
    return format("symq: cannot start a task on host %s: %s\n", spec_text(spec, "host"), strerror(errno));
}

char *launch(const struct spec *spec, const struct settings *terminal, struct program *program) {
    *program = (struct program){.pipes = {-1, -1, -1}, .files = {-1, -1, -1}};
    int ends[3];
    if (!(terminal ? make_terminal(terminal, program, ends) : make_pipes(program, ends))) return cannot_start(spec);
    char *problem = open_files(spec, program, ends);
    if (problem) return problem;
    if ((program->pid = fork()) < 0) return cannot_start(spec);
    if (program->pid == 0) become_program(spec, ends, terminal != NULL);
    for (int fd = 0; fd <= STDERR_FILENO; fd++) close(ends[fd]);
    return NULL;
}
