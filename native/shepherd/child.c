/* The job's first process, from fork to exec. Whatever can block on a user's path happens here, away from the timers. */
#include "interpreter.h"
#include "output.h"
#include "rights.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#define MAX_CPUS 65536

static int failures;

static _Noreturn void fail(const char *step, const char *subject) {
    struct failure failure = {.error = errno};
    snprintf(failure.step, sizeof failure.step, "%s", step);
    snprintf(failure.subject, sizeof failure.subject, "%s", subject);
    _exit(write(failures, &failure, sizeof failure) < 0 ? 126 : 127);
}

static void reset_signal_actions(void) {
    /* All zeros is SIG_DFL. The raw call also reaches the two signals that libc keeps for itself. */
    static const uint64_t by_default[8];
    for (int number = 1; number < NSIG; number++) syscall(SYS_rt_sigaction, number, by_default, NULL, NSIG / 8);
}

static void unblock_signals(void) {
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

void restore_signals(void) {
    reset_signal_actions();
    unblock_signals();
}

/* Each "file" entry is followed by one that holds its content. */
static void write_files(const struct spec *spec) {
    const char *scratch = spec_text(spec, "tmpdir");
    if (mkdir(scratch, 0700) != 0) fail("files", scratch);
    for (size_t i = 0; i + 1 < spec->count; i++) {
        if (strcmp(spec->entries[i].key, "file") != 0) continue;
        const char *path = spec->entries[i].value;
        const struct entry *content = &spec->entries[i + 1];
        int fd = open(path, O_WRONLY | O_CREAT | O_EXCL, 0700);
        if (fd < 0) fail("files", path);
        for (size_t done = 0; done < content->length;) {
            ssize_t written = write(fd, content->value + done, content->length - done);
            if (written < 0) fail("files", path);
            done += written;
        }
        if (close(fd) != 0) fail("files", path);
    }
}

static void bind_cpus(char **cpus) {
    if (!*cpus) return;
    static cpu_set_t set[MAX_CPUS / CPU_SETSIZE];
    for (char **cpu = cpus; *cpu; cpu++) CPU_SET_S(atoi(*cpu), sizeof set, set);
    if (sched_setaffinity(0, sizeof set, set) != 0) fail("bind", *cpus);
}

static void redirect(int target, int fd, const char *step, const char *path) {
    if (fd < 0 || dup2(fd, target) < 0) fail(step, path);
    close(fd);
}

static void open_output(int target, const struct spec *spec, const char *stream, bool first) {
    int fd = first ? output_open_first(spec, stream) : output_open(output_path(spec, stream));
    redirect(target, fd, "output", spec_text(spec, stream));
}

/* A login shell reads our commands, and the job's own input is opened once it has. A step may be what makes that file. */
static void open_input(const struct spec *spec, enum part part) {
    const char *usual = spec_text(spec, "stdin"), *own = part == FILES_ONLY ? NULL : spec_text(spec, "input_file");
    if (own && access(own, R_OK) != 0) fail("input", own);
    if (own && !spec_text(spec, "logs_in")) redirect(STDIN_FILENO, open(own, O_RDONLY | O_NOCTTY), "input", own);
    else redirect(STDIN_FILENO, open(usual, O_RDONLY | O_NOCTTY), "files", usual);
}

static void open_outputs(const struct spec *spec, bool first) {
    open_output(STDOUT_FILENO, spec, "stdout", first);

    struct stat out, err;
    if (fstat(STDOUT_FILENO, &out) == 0 && stat(output_path(spec, "stderr"), &err) == 0 && same_file(&out, &err))
        dup2(STDOUT_FILENO, STDERR_FILENO);
    else open_output(STDERR_FILENO, spec, "stderr", first);
}

/* A process whose numbers for its GPUs count on the others being closed must not start where they are open. */
static void join_cgroups(const struct spec *spec) {
    const char *gpus = spec_text(spec, "gpus");
    cgroups_join();
    if (!gpus || strcmp(gpus, "renumbered") != 0 || cgroup_holds(DEVICES)) return;
    errno = EPERM;
    fail("gpus", "of the job");
}

_Noreturn void start_job(const struct spec *spec, enum part part, int failure_pipe) {
    failures = failure_pipe;
    setsid();
    uid_t uid = spec_number(spec, "uid");
    gid_t gid = spec_number(spec, "gid");
    const char *user = spec_text(spec, "user"), *directory = spec_text(spec, "directory");
    bool first = part != PROGRAM_ONLY;
    if (part != FILES_ONLY) join_cgroups(spec);
    if (first && mkdir(JOB_DIRECTORY, 0700) != 0) fail("files", JOB_DIRECTORY);
    /* Limits come as late as they can, so that a small one does not hinder the steps below. */
    bool ours = uid == geteuid();
    if (!ours) set_owners_limits(spec);
    if ((!ours && lchown(JOB_DIRECTORY, uid, gid) != 0) || !become_owner(uid, gid, user)) fail("owner", user);

    bool has_program = spec_text(spec, "program") != NULL;
    reset_signal_actions();
    if (has_program) unblock_signals();
    if (first) write_files(spec);
    umask(spec_number(spec, "umask"));
    bind_cpus(spec_list(spec, "cpu"));
    if (!has_program) _exit(0);
    /* A step may be what makes the directory. */
    if (part != FILES_ONLY && chdir(directory) != 0) fail("directory", directory);
    open_input(spec, part);
    open_outputs(spec, first);
    if (part == FILES_ONLY) _exit(0);

    if (ours) set_owners_limits(spec);
    environ = spec_list(spec, "env");
    char pid[16];
    snprintf(pid, sizeof pid, "%d", getpid());
    for (char **name = spec_list(spec, "pid_variable"); *name; name++) setenv(*name, pid, 1);
    const char *program = spec_text(spec, "program");
    execvp(program, spec_list(spec, "arg"));
    fail(lacks_interpreter(program) ? "shebang" : "exec", program);
}

/* The relay keeps the shepherd's blocked signals. The attempt's first child has shown that these steps work. */
_Noreturn void start_relay(const struct spec *spec, int task) {
    failures = -1;
    setsid();
    join_cgroups(spec);
    const char *user = spec_text(spec, "user");
    set_owners_limits(spec);
    if (!become_owner(spec_number(spec, "uid"), spec_number(spec, "gid"), user)) fail("owner", user);
    reset_signal_actions();
    bind_cpus(spec_list(spec, "cpu"));
    dup2(task, STDIN_FILENO);
    char *relay = spec_text(spec, "relay");
    execve(relay, (char *[]){relay, "--serve", NULL}, spec_list(spec, "env"));
    fail("exec", relay);
}
