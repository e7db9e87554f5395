/* The shepherd's loop: reaps, measures, obeys and keeps time. It waits only on /proc, cgroups and its own directory. */
#include "output.h"
#include "shepherd.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define NEVER LLONG_MAX
#define FIRST_SAMPLE_MS 100
#define SLOWEST_SAMPLE_MS 2000
#define SLOWEST_POLL_MS 250 /* while a limit depends on samples */
#define KILL_AGAIN_MS 20
#define SIGNAL_BASE 256
#define CALLER_PATIENCE_MS 5000 /* for the command with which a job has asked to run again */
#define OVER_CPU_TIME (-28)
#define OVER_WALLTIME (-29)
#define ABORTED (-4)
#define UNBEGUN "the script never began, since a profile ended or replaced its shell"
#define NOTHING_CHECKED \
    "the message check met no MPI program; it cannot get into one that is static, setuid or in a container"
#define WIND_DOWN_MS 300000 /* how long a job that handles SIGTERM may take over it */
#define LINGER_SHARE 20     /* of its walltime, for a script that shows no sign of a signal */
#define LONGEST_LINGER_MS 250
#define HANDLED_LINGER_MS 500

/* Times are milliseconds since the start. */
struct watch {
    const struct spec *spec;
    struct record *record;
    long long origin, walltime, cput, sample_at, term_at, kill_at;
    long long suspended_at, suspended_for; /* the second leaves out a suspension that is not over */
    long long stop_at;                     /* when the processes of a suspended job are to stand still */
    long long warn_after;                  /* of walltime; -1 for never */
    long long await_caller_until;
    long long grace_over_at; /* NEVER before a grace, and once its end has been acted on */
    const char *occasion; /* of the notice that goes with the first signal of its end */
    bool has_script, script_over, terminated, suspended, in_grace;
    bool warned; /* no warning is to come */
    long long unbidden_end_at; /* when the script, or with none the latest task, ended with no order to; else NEVER */
    bool handles_sigterm, looks_terminated, cut_short;
    bool takes_tasks; /* once the job's files are there */
    int signals_sent, limit_status;
    char limit_line[512];
    struct share share;
    long long reaped_us, reaped_peak_bytes; /* kept here, as the kernel's own sums would count the steps too */
};

static long long least(long long a, long long b) { return a < b ? a : b; }
static long long most(long long a, long long b) { return a > b ? a : b; }

static long long now(const struct watch *watch) { return monotonic_ms() - watch->origin; }

/* Walltime, which stands still while the job is suspended. */
static long long time_used(const struct watch *watch) {
    return (watch->suspended ? watch->suspended_at : now(watch)) - watch->suspended_for;
}

/* A job that has asked for notice gets none before a loan, for which another job is waiting. */
static void suspend(struct watch *watch, bool wanted, bool for_loan) {
    if (wanted == watch->suspended) return;
    if (wanted) watch->suspended_at = now(watch);
    else watch->suspended_for += now(watch) - watch->suspended_at;
    watch->suspended = wanted;
    long long first = for_loan ? -1 : spec_number(watch->spec, "suspend_signal");
    watch->stop_at = now(watch) + (first > 0 ? spec_number(watch->spec, "kill_delay") : 0);
    tree_signal(!wanted ? SIGCONT : first > 0 ? first : SIGSTOP);
}

static void schedule_end(struct watch *watch, long long term_in, long long kill_in) {
    if (!watch->terminated) watch->term_at = least(watch->term_at, now(watch) + term_in);
    watch->kill_at = least(watch->kill_at, now(watch) + kill_in);
}

static void end_job(struct watch *watch, long long delay) {
    schedule_end(watch, 0, delay >= 0 ? delay : spec_number(watch->spec, "kill_delay"));
}

static bool is_ending(const struct watch *watch) { return watch->kill_at != NEVER; }

static bool makes_way(const struct watch *watch) { return watch->in_grace && watch->record->warned; }

static pid_t live_script(const struct watch *watch) {
    return watch->has_script && !watch->script_over ? watch->record->session : 0;
}

static const char *limit_opening(const struct watch *watch) {
    const char *own = spec_text(watch->spec, "limit_opening");
    return own ? own : "=>> PBS: ";
}

/* Returns whether any descendant is left. */
static bool reap(struct watch *watch) {
    int status;
    pid_t pid;
    struct rusage used;
    if (watch->has_script && !watch->script_over && !watch->handles_sigterm)
        watch->handles_sigterm = handles_sigterm(watch->record->session);
    while ((pid = wait4(-1, &status, WNOHANG | __WALL, &used)) > 0) {
        watch->reaped_us += (used.ru_utime.tv_sec + used.ru_stime.tv_sec) * 1000000LL + used.ru_utime.tv_usec +
                            used.ru_stime.tv_usec;
        watch->reaped_peak_bytes = most(watch->reaped_peak_bytes, used.ru_maxrss * 1024LL);
        forget_relay(pid);
        bool first_child = pid == watch->record->session && !watch->script_over;
        if (first_child == watch->has_script && !is_ending(watch) && !makes_way(watch)) watch->unbidden_end_at = now(watch);
        if (!first_child) continue;
        watch->script_over = true;
        if (!watch->has_script) {
            watch->takes_tasks = status == 0;
            watch->sample_at = 0; /* A task is waiting. */
            continue;
        }
        watch->record->status = WIFSIGNALED(status) ? SIGNAL_BASE + WTERMSIG(status) : WEXITSTATUS(status);
        /* A script that we interrupt has not done its work, whatever its trap makes of that. */
        if (status == 0 && watch->terminated) watch->record->status = SIGNAL_BASE + SIGTERM;
        watch->looks_terminated = looks_terminated(status);
        watch->record->wall_ms = time_used(watch);
        /* A shell dies of the signal that begins a grace, and the program that it ran is owed the rest. */
        long long linger = spec_number(watch->spec, "linger");
        if (!is_ending(watch) && !watch->terminated) schedule_end(watch, linger / 2, linger);
    }
    return pid == 0;
}

static void account(struct watch *watch, struct tree_usage live) {
    struct record *record = watch->record;
    if (watch->has_script && !watch->script_over) record->wall_ms = time_used(watch);
    record->cpu_ms = most(record->cpu_ms, watch->reaped_us / 1000 + live.cpu_ms);
    record->memory_bytes = most(record->memory_bytes, most(live.memory_bytes, watch->reaped_peak_bytes));
    record->virtual_bytes = most(record->virtual_bytes, most(live.virtual_bytes, record->memory_bytes));
}

static void enforce(struct watch *watch, const char *name, long long used, long long limit, int status) {
    if (limit < 0 || used < limit || is_ending(watch)) return;
    watch->limit_status = status;
    snprintf(watch->limit_line, sizeof watch->limit_line, "%sjob killed: %s %lld exceeded limit %lld\n",
             limit_opening(watch), name, used / 1000 + 1, limit / 1000);
    if (watch->has_script && give_notice(watch->spec, name)) *watch->limit_line = 0;
    end_job(watch, -1);
}

/* With no delay: where nothing but polling holds the limit, the job would go on growing. */
static void enforce_share(struct watch *watch) {
    share_ask_kernel(&watch->share);
    if (!watch->share.status || watch->limit_status) return;
    watch->limit_status = watch->share.status;
    const char *excess = watch->share.excess, *host = watch->has_script ? NULL : spec_text(watch->spec, "host");
    char reason[400];
    snprintf(reason, sizeof reason, "job killed: %s%s%s", excess, host ? " on host " : "", host ? host : "");
    snprintf(watch->limit_line, sizeof watch->limit_line, "%s%s\n", limit_opening(watch), reason);
    if (watch->limit_status == OVER_MEMORY) give_notice(watch->spec, "memory");
    snprintf(watch->record->remark, sizeof watch->record->remark, "%s", reason);
    end_job(watch, 0);
}

/* A process that has found a fault waits for this. */
static void enforce_message_check(struct watch *watch) {
    char line[400];
    if (watch->limit_status || !(watch->limit_status = message_fault(watch->spec, line, sizeof line))) return;
    snprintf(watch->limit_line, sizeof watch->limit_line, "%s%s\n", watch->limit_status == UNCHECKED ? "symq: " : "", line);
    snprintf(watch->record->remark, sizeof watch->record->remark, "%s", line);
    end_job(watch, -1);
}

static void start_tasks(const struct watch *watch) {
    if (watch->takes_tasks && !is_ending(watch) && !watch->suspended) start_waiting_tasks(watch->spec);
}

static bool stands_by(const struct watch *watch) { return !watch->has_script && watch->takes_tasks && !is_ending(watch); }

/* In walltime as this host counts it, which on a job's other hosts began with their first task. */
static long long warning_due(const struct watch *watch) {
    if (watch->warn_after < 0 || watch->warned || watch->suspended || is_ending(watch)) return NEVER;
    return watch->warn_after - most(0, spec_number(watch->spec, "used_before"));
}

/*
 * Comes just before a signal that may make the job end with its work undone. A script that has exited by then, though
 * we had yet to notice, has ended by itself; one that exits between this and the signal is only run once too often.
 */
static void note_interruption(struct watch *watch, bool of_tasks) {
    reap(watch);
    watch->record->warned |= watch->has_script ? !watch->script_over : of_tasks && has_relays();
}

static void warn(struct watch *watch) {
    int warning = spec_number(watch->spec, "warning");
    watch->warned = true;
    note_interruption(watch, reaches_tasks(warning));
    if (!is_ending(watch)) signal_recipients(warning, live_script(watch));
}

static void warn_if_due(struct watch *watch) {
    if (time_used(watch) >= warning_due(watch)) warn(watch);
}

/* A job whose walltime is lengthened after its warning is warned of the new end too. */
static void move_warning(struct watch *watch, long long after) {
    bool later = after > watch->warn_after && after - most(0, spec_number(watch->spec, "used_before")) > time_used(watch);
    if (later && !watch->in_grace) watch->warned = false;
    watch->warn_after = after;
}

static void obey_kill(struct watch *watch, const struct message *message) {
    int why = message->second;
    if (!is_ending(watch)) {
        watch->occasion = why == 'D' ? "deleted" : why == 'R' ? "rerun" : why == 'H' ? "host_lost" : NULL;
        if (why == 'R' && !watch->suspended) watch->await_caller_until = now(watch) + CALLER_PATIENCE_MS;
    }
    end_job(watch, message->first);
}

static void obey_signal(struct watch *watch, int addressed) {
    bool ends = signal_number(addressed) == SIGTERM || signal_number(addressed) == SIGKILL;
    if (ends && reaches_script(addressed) && live_script(watch)) give_notice(watch->spec, "deleted");
    signal_recipients(addressed, live_script(watch));
}

static void obey(struct watch *watch, const struct message *message) {
    if (message->verb == 'K') obey_kill(watch, message);
    if (message->verb == 'T') start_tasks(watch);
    /* A new handler sends them all again. */
    if (message->verb == 'S' && message->first >= watch->signals_sent) {
        watch->signals_sent = message->first + 1;
        obey_signal(watch, message->second);
    }
}

static void obey_handler(struct watch *watch, const struct message *message) {
    long long limit = message->first * 1000LL + message->second;
    if (message->verb == 'W') watch->walltime = limit;
    if (message->verb == 'A' && spec_text(watch->spec, "warning")) move_warning(watch, limit);
    if (message->verb == 'C') watch->cput = limit;
    if (message->verb == 'M' && !is_ending(watch)) share_over_gpu(&watch->share, message->first, message->second);
    if (message->verb == 'P' && !is_ending(watch) && !watch->in_grace) suspend(watch, message->first, message->second);
}

static bool owes_loan(const struct watch *watch, const struct control *control) {
    return control->loan && control->loan_unanswered && watch->suspended;
}

static void lend(struct watch *watch, struct control *control) {
    bool owed = owes_loan(watch, control);
    if (owed) {
        watch->stop_at = 0;
        tree_signal(SIGSTOP);
    }
    control_settle_loan(control, watch->record, owed && tree_stands_still());
}

static void sample(struct watch *watch, const struct control *control, int record_fd) {
    /* A process may have been born meanwhile, or continued by its owner. */
    if (watch->suspended && now(watch) >= watch->stop_at) tree_signal(SIGSTOP);
    struct tree_usage live = tree_measure();
    account(watch, live);
    share_compare(&watch->share, live);
    record_write(record_fd, watch->record);
    bool polled = share_is_polled(&watch->share) || spec_text(watch->spec, "check_fault");
    long long slowest = polled ? SLOWEST_POLL_MS : SLOWEST_SAMPLE_MS;
    watch->sample_at = now(watch) + most(FIRST_SAMPLE_MS, watch->share.looked_over ? 0 : least(now(watch), slowest));
    start_tasks(watch); /* The handler may have died before it could say so. */
    if (control_is_abandoned(control)) end_job(watch, -1);
}

/* A job that asks to run again must see that command succeed, so its end is put off while the command lasts. */
static void await_caller(struct watch *watch) {
    const char *command = spec_text(watch->spec, "asks_for_rerun");
    if (now(watch) >= watch->await_caller_until || !command || !tree_runs(command)) return;
    long long later = now(watch) + KILL_AGAIN_MS;
    watch->kill_at += later - watch->term_at;
    watch->term_at = later;
}

static void terminate(struct watch *watch) {
    watch->terminated = true;
    watch->term_at = NEVER;
    if (watch->occasion && watch->has_script) give_notice(watch->spec, watch->occasion);
    if (watch->suspended) suspend(watch, false, false);
    else tree_signal(SIGCONT);
    /* What a script leaves running has no use for its warning. */
    long long own = watch->has_script && watch->script_over ? -1 : spec_number(watch->spec, "end_signal");
    int signal = own > 0 ? own : SIGTERM;
    /* A relay that heard of it from its caller first would send its task a second one. */
    signal_relays(signal);
    tree_signal(signal);
}

static void terminate_to_make_way(struct watch *watch) {
    note_interruption(watch, true);
    if (is_ending(watch)) return;
    watch->occasion = "preempted";
    terminate(watch);
}

/* The job does not count as ending meanwhile: it may start tasks, and is held to its limits. */
static void begin_grace(struct watch *watch, const struct control *control) {
    watch->grace_over_at = control->grace_over_at - watch->origin;
    reap(watch);
    watch->in_grace = true;
    if (is_ending(watch)) return;
    if (spec_text(watch->spec, "warning")) {
        suspend(watch, false, false);
        warn(watch);
    } else {
        terminate_to_make_way(watch);
    }
}

static void end_grace(struct watch *watch) {
    bool first_word = !watch->terminated && !is_ending(watch);
    watch->grace_over_at = NEVER;
    watch->await_caller_until = 0;
    if (first_word) terminate_to_make_way(watch);
    end_job(watch, first_word ? LAST_CHANCE_MS : 0);
}

static void send_due_signals(struct watch *watch) {
    if (now(watch) >= watch->grace_over_at) end_grace(watch);
    if (now(watch) >= watch->term_at) await_caller(watch);
    if (now(watch) >= watch->term_at) terminate(watch);
    if (now(watch) >= watch->kill_at) {
        tree_signal(SIGKILL);
        watch->kill_at = now(watch) + KILL_AGAIN_MS;
    }
}

static int time_to_wait(const struct watch *watch, const struct control *control) {
    if (control_has_deferred(control)) return 0;
    long long next = least(least(watch->sample_at, watch->grace_over_at), least(watch->term_at, watch->kill_at));
    if (owes_loan(watch, control)) next = least(next, now(watch) + KILL_AGAIN_MS);
    if (watch->walltime >= 0 && !is_ending(watch) && !watch->suspended)
        next = least(next, watch->walltime + watch->suspended_for);
    if (warning_due(watch) != NEVER) next = least(next, warning_due(watch) + watch->suspended_for);
    /* With no child left, nothing would wake it. */
    if (!watch->has_script && is_ending(watch)) next = least(next, now(watch) + KILL_AGAIN_MS);
    return most(0, next - now(watch));
}

/* The script's host may still be staging out, and to end first would make this host look lost. */
static void await_release(struct control *control) {
    for (struct message ignored; !control->told_to_kill && !control_is_abandoned(control);)
        if (!control_receive(control, &ignored)) control_wait(control, -1, SLOWEST_SAMPLE_MS);
}

/* A task's relay tells its caller of an end at once, so there is no use in waiting for a later signal. */
static void notice_lost_tasks(struct watch *watch) {
    if (watch->has_script || is_ending(watch) || watch->unbidden_end_at == NEVER) return;
    long long ended = watch->origin + watch->unbidden_end_at;
    if (!terminated_since(ended - WIND_DOWN_MS) || terminated_since(ended + SIGNAL_SPREAD_MS)) return;
    watch->cut_short = true;
    end_job(watch, -1);
}

/*
 * Our own signal may come after the script's, or after one that ended a command in it, so we linger: the longer, the
 * likelier that is. One that came long before was not for a script that would have died of it.
 */
static bool script_was_cut_short(const struct watch *watch, struct control *control) {
    if (watch->unbidden_end_at == NEVER || watch->limit_status) return false;
    bool may_have_lasted = watch->looks_terminated || watch->handles_sigterm;
    long long since = watch->origin + watch->unbidden_end_at - (may_have_lasted ? WIND_DOWN_MS : SIGNAL_SPREAD_MS);
    long long ran = watch->record->wall_ms;
    /* Any shell with a trap on EXIT handles SIGTERM, so short jobs must not pay the whole of that. */
    long long linger = watch->looks_terminated  ? SIGNAL_SPREAD_MS
                       : watch->handles_sigterm ? least(ran, HANDLED_LINGER_MS)
                                                : least(ran / LINGER_SHARE, LONGEST_LINGER_MS);
    return await_termination(control, since, linger, SIGNAL_SPREAD_MS);
}

/* Each "pending" file is removed once a shell is past its profiles, which may exit or become another program instead. */
static void notice_unbegun_script(const struct spec *spec, struct record *record) {
    struct stat ignored;
    for (char **file = spec_list(spec, "pending"); *file && record->status == 0; file++) {
        if (lstat(*file, &ignored) != 0) continue;
        record->status = NOT_RUN;
        snprintf(record->remark, sizeof record->remark, "%s", UNBEGUN);
        append_as_owner(spec, "symq: " UNBEGUN "\n");
    }
}

/* Success would say that the messages were right. A script that has failed may have other reasons. */
static void notice_nothing_checked(const struct watch *watch, struct record *record) {
    bool finished = watch->unbidden_end_at != NEVER && !watch->limit_status && !record->warned;
    if (!finished || *record->remark || !lacks_check_mark(watch->spec)) return;
    append_as_owner(watch->spec, "symq: " NOTHING_CHECKED "\n");
    if (record->status != 0) return;
    record->status = UNCHECKED;
    snprintf(record->remark, sizeof record->remark, "%s", NOTHING_CHECKED);
}

void watch_job(const struct spec *spec, struct control *control, int record_fd, struct record *record) {
    struct watch watch = {.spec = spec, .record = record, .sample_at = FIRST_SAMPLE_MS, .term_at = NEVER,
                          .kill_at = NEVER, .grace_over_at = NEVER, .unbidden_end_at = NEVER,
                          .walltime = spec_number(spec, "walltime"), .cput = spec_number(spec, "cput")};
    watch.origin = now(&watch);
    watch.warn_after = spec_number(spec, "warn_after");
    watch.share = share_of(spec);
    watch.takes_tasks = watch.has_script = spec_text(spec, "program") != NULL;
    watch.signals_sent = most(0, spec_number(spec, "past_signals"));
    int signals = signals_open();

    while (reap(&watch) || stands_by(&watch)) {
        notice_lost_tasks(&watch);
        struct message message;
        if (control_receive(control, &message)) {
            obey(&watch, &message);
            if (control->from_handler) obey_handler(&watch, &message);
        }
        if (control->in_grace && !watch.in_grace) begin_grace(&watch, control);
        lend(&watch, control);
        if (now(&watch) >= watch.sample_at) sample(&watch, control, record_fd);
        warn_if_due(&watch);
        enforce(&watch, "walltime", time_used(&watch), watch.walltime, OVER_WALLTIME);
        enforce(&watch, "cput", record->cpu_ms, watch.cput, OVER_CPU_TIME);
        enforce_share(&watch);
        enforce_message_check(&watch);
        send_due_signals(&watch);
        control_wait(control, signals, time_to_wait(&watch, control));
        signals_take(signals);
    }

    close(signals);
    account(&watch, (struct tree_usage){0});
    enforce_share(&watch);
    enforce_message_check(&watch);
    /* The script's host keeps the time too, but only this one knows of its share and its messages. */
    bool ends_job = watch.has_script || (watch.limit_status != OVER_WALLTIME && watch.limit_status != OVER_CPU_TIME);
    bool made_way = !watch.has_script && watch.in_grace && !watch.limit_status && !watch.cut_short;
    if ((watch.limit_status && !ends_job) || made_way) await_release(control);
    if (watch.limit_status && ends_job) {
        record->status = watch.limit_status;
        if (*watch.limit_line) append_as_owner(spec, watch.limit_line);
    }
    notice_unbegun_script(spec, record);
    notice_nothing_checked(&watch, record);
    if (watch.has_script ? script_was_cut_short(&watch, control) : watch.cut_short && !watch.limit_status) {
        record->state = CUT_SHORT;
        record->status = ABORTED;
    }
    bool saved_its_work = makes_way(&watch) && !control->told_to_kill;
    record->succeeded = (watch.unbidden_end_at != NEVER || saved_its_work) && record->status == 0;
}
