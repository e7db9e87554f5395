/*
 * Starts the processes of a run file. Two specs describe them, in sections:
 *
 *   the plan    in the spool. "command N" has a line's words; "rank N" has a process's command and variables
 *   $SYMQ_SEATS on each host. "rank N" has the CPU and GPU of a process that belongs there
 */
#include "../shepherd/shepherd.h"
#include "relay.h"

#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define CANNOT_RUN 127

static struct spec plan, seats;
static const char *host, *shared;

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
    if (!spec_read(plan_file, &plan)) give_up("read", plan_file);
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
    give_up("run", words[0]);
}

static bool job_is_ending(void) {
    sigset_t pending;
    return sigpending(&pending) == 0 && sigismember(&pending, SIGTERM);
}

static void tell_failure(const char *rank, int status) {
    struct spec command = command_of(rank);
    const char *how = WIFSIGNALED(status)
                          ? format("was killed by signal %d (%s)", WTERMSIG(status), strsignal(WTERMSIG(status)))
                          : format("exited with status %d", WEXITSTATUS(status));
    fprintf(stderr, "symq: process %s (%s) on %s %s, which ends the job\n", rank, spec_text(&command, "name"), host, how);
}

int run_ranks(const char *name) {
    /* Signals for the job are meant for its processes, which get their own. */
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &before);
    read_specs(name);
    char **ranks = spec_list(&seats, "rank");
    pid_t *pids = calloc(seats.count, sizeof *pids);
    if (!pids) abort();
    size_t count = 0;
    for (; ranks[count] && !job_is_ending(); count++) {
        if ((pids[count] = fork()) < 0) give_up("start process", ranks[count]);
        if (pids[count] > 0) continue;
        sigprocmask(SIG_SETMASK, &before, NULL);
        become(ranks[count]);
    }
    int status;
    for (pid_t pid; (pid = wait(&status)) > 0;) {
        if (status == 0 || job_is_ending()) continue;
        for (size_t i = 0; i < count; i++)
            if (pids[i] == pid) tell_failure(ranks[i], status);
        return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
    }
    return job_is_ending() ? 128 + SIGTERM : 0;
}

/*
 * Both MPIs number their ranks by the lines of the node file, Open MPI once it is told to. Neither can quote a word
 * in a configuration file, or set a CPU and variables for one rank in a way that the other reads, so they start us.
 */
int run_mpiexec(char *size, char *name) {
    host = variable("SYMQ_HOST", "?");
    char *self = realpath("/proc/self/exe", NULL), *mpiexec = (char *)variable("SYMQ_MPIEXEC", "mpiexec");
    if (!self) give_up("find", "symq-relay");
    setenv("OMPI_MCA_rmaps_base_mapping_policy", "seq", 1);
    setenv("HYDRA_HOST_FILE", variable("PBS_NODEFILE", ""), 1);
    execvp(mpiexec, (char *[]){mpiexec, "-n", size, self, "--mpi-rank", name, NULL});
    give_up("run", mpiexec);
}

int run_mpi_rank(const char *name) {
    read_specs(name);
    become(variable("OMPI_COMM_WORLD_RANK", variable("PMI_RANK", variable("PMIX_RANK", "(mpiexec gave none)"))));
}
