/* MPI waits for ever for a rank that has gone, so somebody has to end the rest. */
#include "pmi.h"

#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The task that aborts is about to exit with its own code. */
#define ABORT_GRACE_MS 200
/* The others may be on their way out too, with something to say. */
#define LOSS_GRACE_MS 2000
#define NOTICE_MS 120000

static char *failure;
static long long kill_at = NEVER_MS;
static bool reason_said;
static int latest_run;
/* When that run began, until it has had a round. */
static long long waiting_since = NEVER_MS;
static bool wait_said;

/* The server has all signals blocked, and the shepherd sends these two to every process of a job that is being ended. */
bool job_is_ending(void) {
    sigset_t pending;
    return sigpending(&pending) == 0 && sigismember(&pending, SIGTERM) && sigismember(&pending, SIGCONT);
}

bool world_has_failed(void) { return failure; }

static bool is_alive(const struct task *task) { return task->pid && !task->ended; }

/* On the stderr of one task. False if none is left. */
static bool say(const char *level, const char *text) {
    for (struct task *task = tasks; task < tasks + task_count; task++) {
        if (!is_alive(task)) continue;
        dprintf(task->errors, "srun: %s: %s: %s\n", level, step.hosts[step.here].name, text);
        return true;
    }
    return false;
}

static void kill_process(pid_t pid) { kill(pid, SIGKILL); }

/* A wrapper, such as timeout, may have put the MPI program in another process group, so callers are looked for too. */
static void kill_tasks(void) {
    if (!reason_said) reason_said = say("error", failure);
    ino_t *sockets = allocate(task_count, sizeof *sockets);
    int count = 0;
    for (struct task *task = tasks; task < tasks + task_count; task++) {
        if (is_alive(task) && kill(-task->pid, SIGKILL) != 0) kill_process(task->pid);
        if (task->running && task->running->far_end) sockets[count++] = task->running->far_end;
    }
    each_holder(sockets, count, kill_process);
    free(sockets);
}

void world_fail(int grace_ms, const char *pattern, ...) {
    if (!failure) {
        va_list values;
        va_start(values, pattern);
        if (vasprintf(&failure, pattern, values) < 0) abort();
        va_end(values);
        if (!news.failure && !job_is_ending()) exchange_failure(grace_ms, failure);
    }
    if (now_ms() + grace_ms < kill_at) kill_at = now_ms() + grace_ms;
    if (grace_ms == 0) kill_tasks();
}

bool run_begin(struct caller *caller) {
    struct task *task = caller->task;
    if (step.mode == SINGLE) return true;
    if (task->running && task->finalized) task->running = NULL;
    if (task->running) {
        world_fail(0, "task %d began a second MPI program before its first had finished, and a task is one rank; " ALONE_HINT,
                   task->rank);
        each_holder(&caller->far_end, caller->far_end != 0, kill_process);
        return false;
    }
    task->running = caller;
    task->admitted = caller->protocol != PMIX;
    task->finalized = false;
    if (++task->runs > latest_run) {
        latest_run = task->runs;
        waiting_since = now_ms();
    }
    return !failure;
}

void run_abort(const struct task *task) {
    if (step.mode != SINGLE) world_fail(ABORT_GRACE_MS, "task %d called MPI_Abort, which ends the step", task->rank);
}

void run_finalize(struct caller *caller) {
    if (caller->task->running == caller) caller->task->running = NULL;
}

void run_refuse(struct caller *caller, const char *command) {
    int length = strspn(command, "abcdefghijklmnopqrstuvwxyz_-");
    char *reason = format("task %d asked for PMI's '%.*s', which srun does not offer; start a program that spawns processes or"
                          " publishes names with mpiexec", caller->task->rank, length < 32 ? length : 32, command);
    if (step.mode == SINGLE) say("error", reason);
    else world_fail(0, "%s", reason);
    free(reason);
    each_holder(&caller->far_end, caller->far_end != 0, kill_process);
    caller->protocol = REFUSED;
}

void run_end(struct caller *caller) {
    struct task *task = caller->task;
    if (task->running != caller) return;
    /* Open MPI 5 takes a refusal to mean that it is alone, and would succeed. */
    if (!task->admitted && !failure)
        world_fail(0, "task %d was not admitted by libpmix; set SYMQ_PMIX_LIBRARY to the one that its MPI uses", task->rank);
    else if (!task->finalized) world_fail(LOSS_GRACE_MS, "task %d ended without MPI_Finalize, which ends the step", task->rank);
    task->running = NULL;
}

void world_note_end(const struct task *task) { exchange_departure((struct departure){task->rank, task->runs}); }

void world_note_round(void) { waiting_since = NEVER_MS; }

static bool all_have_called(void) {
    for (struct task *task = tasks; task < tasks + task_count; task++)
        if (task->runs < latest_run) return false;
    return true;
}

static void check_wait(void) {
    /* On one host, libpmix may fence without a word to us. */
    if (step.host_count == 1 && all_have_called()) waiting_since = NEVER_MS;
    if (waiting_since == NEVER_MS) return;
    long long waited_ms = now_ms() - waiting_since;
    if (news.absent && waited_ms > START_MS)
        world_fail(0, "MPI_Init has waited %d s for the tasks on %s to start; see whether its daemon runs",
                   START_MS / 1000, news.absent);
    else if (waited_ms > NOTICE_MS && !wait_said)
        wait_said = say("warning", "MPI_Init has waited two minutes for the other tasks to call it;"
                        " if only some use MPI, " ALONE_HINT);
}

void world_check(void) {
    /* Then the tasks have the job's kill delay to save their work in. */
    if (job_is_ending()) return;
    if (!failure && news.failure) world_fail(news.grace_ms, "%s", news.failure);
    if (!failure && news.earliest.runs < latest_run)
        world_fail(LOSS_GRACE_MS, "task %d is gone without calling MPI_Init, in which the others wait for it;"
                   " if only some use MPI, " ALONE_HINT, news.earliest.rank);
    if (!failure) check_wait();
    if (now_ms() >= kill_at) kill_tasks();
}
