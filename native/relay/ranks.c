/*
 * Starts the processes of a run file. Two specs describe them, in sections:
 *
 *   the plan    in the spool. "command N" has a line's words; "rank N" has a process's command and variables
 *   $SYMQ_SEATS on each host. "rank N" has the CPU and GPU of a process that belongs there
 *
 * Under MPI, the first process to fail leaves a link beside the plan, `failure`, whose text is its status and a message.
 */
#include "../shepherd/interpreter.h"
#include "../shepherd/shepherd.h"
#include "relay.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define LAST_WORDS_MS 2000

static struct spec plan, seats;
static const char *host, *shared;
static sigset_t usual_signals;

static _Noreturn void give_up(const char *verb, const char *subject) {
    fprintf(stderr, "symq: cannot %s %s on host %s: %s\n", verb, subject, host, strerror(errno));
    _exit(CANNOT_RUN);
}

static const char *variable(const char *name, const char *otherwise) {
    const char *value = getenv(name);
    return value && *value ? value : otherwise;
}

static void read_specs(const char *name) {
    host = variable("SYMQ_HOST", "?");
    shared = format("%s/streams/%s", variable("SYMQ_SPOOL", "$SYMQ_SPOOL"), name);
    const char *plan_file = format("%s/plan", shared), *seats_file = variable("SYMQ_SEATS", "$SYMQ_SEATS");
    if (!spec_read_sealed(plan_file, &plan)) {
        if (errno != EBADMSG) give_up("read", plan_file);
        fprintf(stderr, "symq: %s is damaged; submit the job again\n", plan_file);
        _exit(CANNOT_RUN);
    }
    if (!spec_read(seats_file, &seats)) give_up("read", seats_file);
}

static bool opens_section(const struct entry *entry) { return strcmp(entry->key, "section") == 0; }

static struct spec section(const struct spec *spec, const char *kind, const char *number) {
    const char *title = format("%s %s", kind, number);
    for (size_t first = 0; first < spec->count; first++) {
        if (!opens_section(&spec->entries[first]) || strcmp(spec->entries[first].value, title) != 0) continue;
        size_t end = first + 1;
        while (end < spec->count && !opens_section(&spec->entries[end])) end++;
        return (struct spec){.entries = spec->entries + first, .count = end - first};
    }
    errno = ENOENT;
    give_up("find", title);
}

static struct spec command_of(const char *rank) {
    struct spec process = section(&plan, "rank", rank);
    return section(&plan, "command", spec_text(&process, "command"));
}

static void export(const struct spec *spec) {
    for (char **assignment = spec_list(spec, "env"); *assignment; assignment++) putenv(*assignment);
}

static void bind_to(const char *cpu) {
    int number = atoi(cpu);
    size_t size = CPU_ALLOC_SIZE(number + 1);
    cpu_set_t *set = calloc(1, size);
    if (!set) abort();
    CPU_SET_S(number, size, set);
    if (sched_setaffinity(0, size, set) != 0) give_up("bind to CPU", cpu);
}

static _Noreturn void become(const char *rank) {
    struct spec process = section(&plan, "rank", rank), seat = section(&seats, "rank", rank), command = command_of(rank);
    export(&process);
    export(&seat);
    putenv(format("SYMQ_TOPOLOGY=%s/topology.json", shared));
    if (spec_text(&seat, "cpu")) bind_to(spec_text(&seat, "cpu"));
    const char *note = format("%s/" RANK_PREFIX "%s", spec_text(&seats, "directory"), rank);
    if (symlink(format("%d", getpid()), note) != 0) give_up("write", note);
    char **words = spec_list(&command, "arg");
    execvp(words[0], words);
    give_up(failed_exec_verb(words[0]), words[0]);
}

/* Signals for the job are meant for its processes, which get their own. */
static void block_signals(void) {
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &usual_signals);
}

static bool job_is_ending(void) {
    sigset_t pending;
    return sigpending(&pending) == 0 && sigismember(&pending, SIGTERM);
}

static pid_t fork_for(const char *subject) {
    pid_t pid = fork();
    if (pid < 0) give_up("start", subject);
    if (pid == 0) sigprocmask(SIG_SETMASK, &usual_signals, NULL);
    return pid;
}

static int shell_status(int status) { return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status); }

static char *describe_failure(const char *rank, int status) {
    struct spec command = command_of(rank);
    const char *how = WIFSIGNALED(status)
                          ? format("was killed by signal %d (%s)", WTERMSIG(status), strsignal(WTERMSIG(status)))
                          : format("exited with status %d", WEXITSTATUS(status));
    return format("symq: process %s (%s) on %s %s, which ends the job", rank, spec_text(&command, "name"), host, how);
}

/* Returns as soon as one fails, and then sets `failure`. */
static int supervise(char *const *ranks, char **failure) {
    pid_t *pids = calloc(seats.count, sizeof *pids);
    if (!pids) abort();
    size_t count = 0;
    for (; ranks[count] && !job_is_ending(); count++)
        if ((pids[count] = fork_for("a process")) == 0) become(ranks[count]);
    int status;
    for (pid_t pid; (pid = wait(&status)) > 0;) {
        if (status == 0 || job_is_ending()) continue;
        for (size_t i = 0; i < count; i++)
            if (pids[i] == pid) *failure = describe_failure(ranks[i], status);
        return shell_status(status);
    }
    return job_is_ending() ? 128 + SIGTERM : 0;
}

int run_ranks(const char *name) {
    block_signals();
    read_specs(name);
    char *failure = NULL;
    int status = supervise(spec_list(&seats, "rank"), &failure);
    if (failure) fprintf(stderr, "%s\n", failure);
    return status;
}

int run_mpi_rank(const char *name) {
    block_signals();
    read_specs(name);
    const char *rank = variable("OMPI_COMM_WORLD_RANK", variable("PMI_RANK", variable("PMIX_RANK", "(mpiexec gave none)")));
    char *failure = NULL;
    int status = supervise((char *[]){(char *)rank, NULL}, &failure);
    if (failure && symlink(format("%d %s", status, failure), format("%s/failure", shared)) == 0)
        channel_mark(&(struct channel){.directory = shared}, "kill");
    return status;
}

/* MPICH would wait for ever for a rank that failed before MPI_Init, so it does not get the last word. */
static int follow_mpiexec(pid_t mpiexec) {
    struct channel news = {.directory = shared, .sends = "in.", .receives = "out."};
    int status = 0;
    long long give_up_at = LLONG_MAX;
    for (int pause_ms = 0; waitpid(mpiexec, &status, WNOHANG) == 0 && now_ms() < give_up_at; poll(NULL, 0, pause_ms)) {
        pause_ms = next_pause(pause_ms, false);
        channel_look(&news);
        if (news.kill_asked && give_up_at == LLONG_MAX) give_up_at = now_ms() + LAST_WORDS_MS;
    }
    char failure[PATH_MAX] = {0}, *message;
    if (readlink(format("%s/failure", shared), failure, sizeof failure - 1) <= 0) return shell_status(status);
    int first = (int)strtol(failure, &message, 10);
    fprintf(stderr, "%s\n", message + 1);
    return first;
}

/*
 * Both MPIs number their ranks by the lines of the node file, Open MPI once it is told to. Neither can quote a word
 * in a configuration file, or set a CPU and variables for one rank in a way that the other reads, so they start us.
 */
int run_mpiexec(char *size, char *name) {
    block_signals();
    read_specs(name);
    char *self = realpath("/proc/self/exe", NULL), *mpiexec = (char *)variable("SYMQ_MPIEXEC", "mpiexec");
    if (!self) give_up("find", "symq-relay");
    setenv("OMPI_MCA_rmaps_base_mapping_policy", "seq", 1);
    setenv("PRTE_MCA_rmaps_default_mapping_policy", "seq:oversubscribe", 1);
    setenv("HYDRA_HOST_FILE", variable("PBS_NODEFILE", ""), 1);
    pid_t pid = fork_for(mpiexec);
    if (pid == 0) {
        execvp(mpiexec, (char *[]){mpiexec, "-n", size, self, "--mpi-rank", name, NULL});
        give_up("run", mpiexec);
    }
    int status = follow_mpiexec(pid);
    /* A pending SIGTERM now ends us, so that the job has the status of a killed one. */
    sigset_t term;
    sigemptyset(&term);
    sigaddset(&term, SIGTERM);
    sigprocmask(SIG_UNBLOCK, &term, NULL);
    return status;
}
