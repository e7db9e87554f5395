/*
 * Runs what comes before and after a job's script, one step at a time. A step is a spec inside the attempt's:
 *
 *   name, program, env  and the arguments, each an "arg" or a "fact" that is only known here
 *   timeout             milliseconds
 *   as_owner            it runs as the job does, reads "input", and prints a line on why it failed, if it does;
 *                       its stderr is the job's. Any other runs as the daemon's user, and writes to the job's output
 *   trusted             nobody but root may be able to change the program
 *   unstoppable         an order to kill the job does not end it
 *   delivers            it hands over the script's result, so it runs only if there is one, and while that counts
 *   fails_with          if it fails, this takes the place of the script's status 0
 *   final_status        before the script, any failure but this exit status is the host's
 *   keep_as, kept       after a failure, the job's TMPDIR is renamed to the first, and the second is said
 *
 * No step is bound to the job's processors, and one that stood still could hold a lock or a connection. So a step goes on
 * during a loan, and the script waits. A grace ends a step before the script at once. A run that is to be repeated
 * delivers only if its script has exited with 0, and only until the grace is over.
 */
#include "output.h"
#include "shepherd.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define NEVER LLONG_MAX
#define KILL_DELAY_MS 2000
#define KILL_AGAIN_MS 20
#define TERMINATED (256 + SIGTERM)
#define WHY_BYTES 400

struct ending {
    enum { BY_ITSELF, TIMED_OUT, STOPPED, MADE_WAY, BY_HOST } cause;
    int status; /* as from wait */
};

/* The result of a script that ended by itself is worth the wait, since nothing will make it again. */
static long long must_make_way_at(const struct spec *step, const struct control *control, const struct record *record) {
    if (!control->in_grace || spec_text(step, "unstoppable")) return NEVER;
    if (!spec_text(step, "delivers")) return 0;
    return record->warned || control->told_to_kill ? control->grace_over_at : NEVER;
}

static long long least(long long a, long long b) { return a < b ? a : b; }

/* Returns once no process is left. Only the first order to kill stops a step, since a new handler repeats it. */
static struct ending await(pid_t child, const struct spec *step, struct control *control, struct record *record) {
    struct ending ending = {BY_ITSELF, 0};
    long long began = monotonic_ms(), timeout = spec_number(step, "timeout");
    long long term_at = timeout < 0 ? NEVER : began + timeout, kill_at = NEVER;
    bool running = true, stoppable = !spec_text(step, "unstoppable") && !control->told_to_kill;
    int signals = signals_open();

    for (;;) {
        int status;
        pid_t pid = waitpid(-1, &status, WNOHANG | __WALL);
        if (pid < 0) break;
        if (pid == child && running) {
            running = false;
            ending.status = status;
            term_at = 0; /* for what it left behind */
        }
        if (pid > 0) continue;

        control_receive_for_later(control);
        control_settle_loan(control, record, true);
        bool stopped = (stoppable && control->told_to_kill) || (control->disowned && spec_text(step, "delivers"));
        long long make_way_at = must_make_way_at(step, control, record);
        bool makes_way = monotonic_ms() >= make_way_at;
        if (kill_at == NEVER && (stopped || makes_way || monotonic_ms() >= term_at)) {
            if (running) ending.cause = stopped ? STOPPED : makes_way ? MADE_WAY : TIMED_OUT;
            tree_signal(SIGTERM);
            kill_at = monotonic_ms() + (makes_way ? LAST_CHANCE_MS : KILL_DELAY_MS);
        } else if (monotonic_ms() >= kill_at) {
            tree_signal(SIGKILL);
            kill_at = monotonic_ms() + KILL_AGAIN_MS;
        }
        long long left = (kill_at == NEVER ? least(term_at, make_way_at) : kill_at) - monotonic_ms();
        control_wait(control, signals, left < 0 ? 0 : left > KILL_DELAY_MS ? KILL_DELAY_MS : left);
        signals_take(signals);
    }
    close(signals);
    long long linger = looks_terminated(ending.status) ? SIGNAL_SPREAD_MS : 0;
    if (ending.cause == BY_ITSELF && ending.status != 0 && await_termination(control, began, linger, linger))
        ending.cause = BY_HOST;
    return ending;
}

static bool succeeded(struct ending ending) { return ending.cause == BY_ITSELF && ending.status == 0; }

static void explain(struct ending ending, const struct spec *step, int said, char why[WHY_BYTES]) {
    if (ending.cause == TIMED_OUT)
        snprintf(why, WHY_BYTES, "it took longer than its limit of %g s", spec_number(step, "timeout") / 1000.0);
    else if (ending.cause == STOPPED) snprintf(why, WHY_BYTES, "the job was told to end");
    else if (ending.cause == MADE_WAY) snprintf(why, WHY_BYTES, "the job had to make way, and its grace was over");
    else if (ending.cause == BY_HOST) snprintf(why, WHY_BYTES, "the host ended it");
    else if (pread(said, why, WHY_BYTES - 1, 0) > 0) why[strcspn(why, "\n")] = 0;
    else if (WIFSIGNALED(ending.status)) snprintf(why, WHY_BYTES, "it was killed by signal %d", WTERMSIG(ending.status));
    else snprintf(why, WHY_BYTES, "it exited with status %d", WEXITSTATUS(ending.status));
}

/* A rename follows no link that the job's owner may have put in the directory's place. */
static const char *keep_scratch(const struct spec *spec, const struct spec *step) {
    const char *place = spec_text(step, "keep_as"), *kept = spec_text(step, "kept");
    if (place && rename(spec_text(spec, "tmpdir"), place) != 0) return "; its TMPDIR could not be kept";
    return kept ? kept : "";
}

/* Adds to the record's remark and to the job's stderr if the step fails. */
static struct ending run_step(const struct spec *spec, const struct spec *step, struct control *control,
                              struct record *record) {
    char why[WHY_BYTES] = {0}, line[sizeof record->remark + 16];
    struct ending ending = {BY_ITSELF, W_EXITCODE(127, 0)};
    int said = memfd_create("said", MFD_CLOEXEC);
    pid_t child = said < 0 ? -1 : fork();
    if (child == 0) {
        close(control->listener);
        start_step(spec, step, record, said);
    }
    if (child < 0) {
        snprintf(why, sizeof why, "cannot start it: %s", strerror(errno));
    } else {
        ending = await(child, step, control, record);
        if (!succeeded(ending)) explain(ending, step, said, why);
    }
    close(said);
    if (succeeded(ending) || (ending.cause == MADE_WAY && !spec_text(step, "delivers"))) return ending;

    size_t earlier = strlen(record->remark);
    char *remark = record->remark + earlier;
    snprintf(remark, sizeof record->remark - earlier, "%s%s failed: %s%s", earlier ? "; " : "", spec_text(step, "name"),
             why, keep_scratch(spec, step));
    snprintf(line, sizeof line, "symq: %s\n", remark + (earlier && strlen(remark) > 2 ? 2 : 0));
    append_as_owner(spec, line);
    return ending;
}

static bool next_step(const struct spec *spec, const char *key, size_t *index, struct spec *step) {
    while (*index < spec->count) {
        const struct entry *entry = &spec->entries[(*index)++];
        if (strcmp(entry->key, key) == 0 && spec_parse(entry->value, entry->length, step)) return true;
    }
    return false;
}

static bool end_unrun(struct record *record, struct ending ending) {
    record->state = ending.cause == BY_HOST || ending.cause == MADE_WAY ? RELEASED : EXITED;
    record->status = ending.cause == STOPPED ? TERMINATED : NOT_RUN;
    return false;
}

bool prepare_job(const struct spec *spec, struct control *control, struct record *record, const int failures[2]) {
    pid_t child = fork();
    if (child == 0) {
        close(control->listener);
        start_job(spec, FILES_ONLY, failures[1]);
    }
    if (child < 0) return record_fork_failure(record);
    struct ending ending = await(child, &(struct spec){0}, control, record);
    if (read(failures[0], &record->failure, sizeof record->failure) > 0) record->state = FAILED;
    else if (!succeeded(ending) || control->told_to_kill) end_unrun(record, ending);
    return record->state == RUNNING;
}

static void await_processors(struct control *control, struct record *record) {
    while (control->loan && !control_is_abandoned(control)) {
        control_settle_loan(control, record, true);
        control_wait(control, -1, KILL_DELAY_MS);
        control_receive_for_later(control);
    }
}

bool run_steps_before(const struct spec *spec, struct control *control, struct record *record) {
    struct spec step;
    for (size_t index = 0; !control->told_to_kill && !control->in_grace && next_step(spec, "before", &index, &step);) {
        struct ending ending = run_step(spec, &step, control, record);
        if (succeeded(ending)) continue;
        end_unrun(record, ending);
        long long final = spec_number(&step, "final_status");
        bool hosts_fault = final >= 0 && (ending.cause == TIMED_OUT ||
                                          (ending.cause == BY_ITSELF && ending.status != W_EXITCODE(final, 0)));
        if (hosts_fault) record->state = DECLINED;
        return false;
    }
    await_processors(control, record);
    if (control->told_to_kill) return end_unrun(record, (struct ending){.cause = STOPPED});
    return !(control->in_grace || control->loan) || end_unrun(record, (struct ending){.cause = MADE_WAY});
}

void run_steps_after(const struct spec *spec, struct control *control, struct record *record) {
    bool script_ran = (record->state == EXITED || record->state == CUT_SHORT) && record->session > 0;
    bool work_is_lost = control->in_grace && record->warned && !record->succeeded && !control->told_to_kill;
    if (record->state == FAILED) record->status = NOT_RUN;
    struct spec step;
    for (size_t index = 0; next_step(spec, "after", &index, &step);) {
        if (spec_text(&step, "delivers") && (!script_ran || work_is_lost || control->disowned)) continue;
        struct ending ending = run_step(spec, &step, control, record);
        if (succeeded(ending) || !spec_text(&step, "fails_with") || record->status != 0) continue;
        record->status = spec_number(&step, "fails_with");
        if (ending.cause == BY_HOST && record->succeeded) record->state = CUT_SHORT;
    }
}
