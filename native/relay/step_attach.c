/*
 * The end that srun becomes: it starts the step's tasks, passes signals on, and decides when they must end. Its spec has
 *
 *   step   its name, as 12.0          task  for each, by rank: NODE HOST NAME, and 1 or 0 for whether it takes our input
 *   kill_delay, time_limit, wait  in ms; the last runs from the first task's end        deadline  of the job, since 1970
 *   failure_ends_all, interrupt_ends_all, interrupt_passes, limits_memory
 */
#include "steps.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

/* Tasks that fail within this of each other are told of in one line. */
#define TOGETHER_MS 400
/* For what the tasks have left running to finish its output, as tee will. */
#define LINGER_MS 300
/* Beyond the time by which the tasks must be dead, for the news to come. */
#define NEWS_MS 2000
#define SECOND_INTERRUPT_MS 1000
#define UNREACHABLE 255
#define DAMAGE "the file is damaged; run the step again"

static struct step step;
static volatile struct progress *progress;
static struct channel hold = {.sends = "none.", .receives = "out."};
static struct packet packet;
static volatile sig_atomic_t caught[NSIG], senders[NSIG];
static long long first_end = NEVER, last_end, tell_at = NEVER, give_up_at = NEVER;
static bool cancelled, killed, aborted, out_of_time, unread, discarding;

#define EACH_TASK(task) for (struct step_task *task = step.tasks; task < step.tasks + step.count; task++)

static bool asked(const char *key) { return spec_text(&step.spec, key) != NULL; }

static void give_up_in(long long ms) {
    if (now_ms() + ms < give_up_at) give_up_at = now_ms() + ms;
}

static void record_state(struct step_task *task, struct task_state state) {
    progress->cpu_ms += state.cpu_ms - task->state.cpu_ms;
    progress->memory_bytes += state.memory_bytes - task->state.memory_bytes;
    progress->virtual_bytes += state.virtual_bytes - task->state.virtual_bytes;
    task->state = state;
    if (state.memory_bytes == 0 || state.memory_bytes < progress->largest_state.memory_bytes) return;
    progress->largest_state = state;
    progress->largest_node = task->node;
    progress->largest = task - step.tasks;
}

static void record_exit(struct step_task *task) {
    if (task->stage != TASK_RUNNING) return;
    task->stage = TASK_LINGERING;
    last_end = now_ms();
    if (first_end == NEVER) first_end = last_end;
    if (task->state.status && tell_at == NEVER) tell_at = last_end + TOGETHER_MS;
}

static void finish(struct step_task *task) {
    record_exit(task);
    channel_remove(&task->channel);
    task->stage = TASK_DONE;
}

static void count_as_killed(struct step_task *task, int signal) {
    task->state.signal = signal;
    task->state.status = 128 + signal;
    finish(task);
}

static void lose(struct step_task *task, const char *path, const char *why) {
    if (task->stage == TASK_RUNNING) {
        say("error: %s: task %d: lost: %s: %s", task->host, (int)(task - step.tasks), path, why);
        task->lost = task->reported = true;
        task->state.status = UNREACHABLE;
    }
    finish(task);
}

/* A task that finds its directory gone is killed. */
static void abandon_tasks(void) {
    EACH_TASK(task) {
        if (task->stage == TASK_DONE || access(task->channel.directory, F_OK) != 0) continue;
        unlink(task->draft);
        unlink(task->request);
        channel_remove(&task->channel);
    }
}

static void signal_tasks(int number) {
    EACH_TASK(task) if (task->stage != TASK_DONE) channel_signal(&task->channel, number);
}

/* With SIGKILL, or else with SIGTERM and the site's delay. A task whose claim we take first never starts. */
static void end_tasks(int signal) {
    if (!cancelled) tell_cancelled(&step, out_of_time);
    killed |= signal == SIGKILL;
    cancelled = true;
    EACH_TASK(task) {
        if (task->stage != TASK_RUNNING) continue;
        if (channel_mark(&task->channel, "claimed")) count_as_killed(task, signal);
        else if (signal == SIGKILL) channel_signal(&task->channel, SIGKILL);
        else channel_mark(&task->channel, "kill");
    }
    give_up_in(spec_number(&step.spec, "kill_delay") + NEWS_MS);
}

static void abort_step(int signal) {
    streams_give_terminal_back();
    if (!aborted)
        inform(&step.spec, "Job step aborted: Waiting up to %lld seconds for job step to finish.",
               (spec_number(&step.spec, "kill_delay") + NEWS_MS) / 1000);
    aborted = true;
    end_tasks(signal);
}

static void job_is_ending(void) {
    if (aborted) return;
    long long deadline = spec_number(&step.spec, "deadline");
    out_of_time = deadline >= 0 && time(NULL) >= deadline;
    abort_step(SIGTERM);
    out_of_time = false; /* The job's limit is not the step's. */
}

static void force_termination(void) {
    streams_give_terminal_back();
    inform(&step.spec, "forcing job termination");
    abort_step(SIGKILL);
}

static void interrupt(void) {
    static long long last = -SECOND_INTERRUPT_MS;
    bool second = asked("interrupt_ends_all") || now_ms() - last < SECOND_INTERRUPT_MS;
    last = now_ms();
    if (aborted) {
        give_up_in(0);
    } else if (second || asked("interrupt_passes")) {
        inform(&step.spec, "sending Ctrl-C to StepId=%s", step.name);
        signal_tasks(SIGINT);
        if (second) force_termination();
    } else {
        inform(&step.spec, "interrupt (one more within 1 sec to abort)");
        tell_states(&step);
    }
}

static void note_signal(int number, siginfo_t *sender, void *context) {
    (void)context;
    senders[number] = sender->si_code == SI_USER ? sender->si_pid : 0;
    caught[number] = true;
}

/* What a shepherd sends to every process of its job, the tasks get for themselves. */
static void obey_signals(void) {
    for (int number = 1; number < NSIG; number++) {
        if (!caught[number]) continue;
        caught[number] = false;
        if (is_shepherd(senders[number])) {
            if (means_job_is_ending(number)) job_is_ending();
        } else if (number == SIGINT) {
            interrupt();
        } else if (number == SIGTERM || number == SIGHUP || number == SIGQUIT) {
            if (number == SIGQUIT) inform(&step.spec, "Quit");
            force_termination();
        } else if (number == SIGWINCH) {
            streams_resized();
        } else if (number != SIGCONT) {
            signal_tasks(number);
        }
    }
}

static void catch_signals(void) {
    const int numbers[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM, SIGCONT, SIGWINCH, SIGXCPU, SIGURG};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        struct sigaction before;
        /* As under nohup. */
        if (numbers[i] == SIGHUP && sigaction(SIGHUP, NULL, &before) == 0 && before.sa_handler == SIG_IGN) continue;
        sigaction(numbers[i], &(struct sigaction){.sa_sigaction = note_signal, .sa_flags = SA_SIGINFO}, NULL);
    }
    signal(SIGPIPE, SIG_IGN);
}

/* A reader that has stopped must not keep a command that has been told to end, nor its job. */
static bool goes_on_printing(void) {
    obey_signals();
    discarding = killed;
    return !discarding;
}

static void take_record(struct step_task *task) {
    if (packet.kind == ENDING) {
        job_is_ending();
    } else if (packet.kind == CANCELLED) {
        if (!aborted) abort_step(SIGKILL);
    } else if (packet.kind == STDOUT || packet.kind == STDERR) {
        if (unread || discarding || streams_print(&packet, goes_on_printing)) return;
        unread = cancelled = true;
        end_tasks(SIGKILL);
    } else {
        struct task_state state = {0};
        memcpy(&state, packet.data, packet.size < sizeof state ? packet.size : sizeof state);
        record_state(task, state);
        if (packet.kind == STATUS) record_exit(task);
        if (packet.kind == OVER) finish(task);
    }
}

static bool collect(struct step_task *task) {
    bool traffic = false;
    channel_look(&task->channel);
    if (task->channel.gone) lose(task, task->channel.directory, strerror(ENOENT));
    else if (task->channel.damaged) lose(task, task->channel.damaged, DAMAGE);
    else if (!task->channel.claimed && unlink(task->refused) == 0) lose(task, task->request, DAMAGE);
    for (; task->stage != TASK_DONE && channel_receive(&task->channel, &packet); take_record(task))
        traffic |= packet.kind != USAGE;
    return traffic;
}

static bool all_reached(unsigned stage) {
    EACH_TASK(task) if (task->stage < stage) return false;
    return true;
}

static void hear_from_job(void) {
    if (hold.directory) channel_look(&hold);
    while (channel_receive(&hold, &packet))
        if (packet.kind == ENDING) job_is_ending();
    if (!attempt_is_over(&step.spec)) return;
    job_is_ending();
    bool elsewhere = false;
    EACH_TASK(task) elsewhere |= task->stage == TASK_RUNNING && strcmp(task->host, spec_text(&step.spec, "first_host")) != 0;
    if (!elsewhere) give_up_in(LINGER_MS);
}

static void terminate(int signal) {
    inform(&step.spec, "launch/slurm: _step_signal: Terminating StepId=%s", step.name);
    end_tasks(signal);
}

static void keep_time(long long began) {
    long long now = now_ms(), limit = spec_number(&step.spec, "time_limit"), wait = spec_number(&step.spec, "wait");
    if (now >= tell_at) {
        tell_at = NEVER;
        tell_failures(&step);
        if (asked("failure_ends_all") && !cancelled) terminate(SIGTERM);
    }
    if (!cancelled && limit >= 0 && now - began >= limit) {
        out_of_time = true;
        abort_step(SIGTERM);
    }
    if (!cancelled && wait >= 0 && first_end != NEVER && now - first_end >= wait) {
        inform(&step.spec, "First task exited %llds ago", wait / 1000);
        tell_states(&step);
        terminate(SIGKILL);
        abort_step(SIGKILL);
    }
    if (now < give_up_at) return;
    if (!attempt_is_over(&step.spec)) say("error: Timed out waiting for job step to complete");
    EACH_TASK(task) if (task->stage == TASK_RUNNING) count_as_killed(task, SIGKILL);
}

static void relay(void) {
    long long began = now_ms();
    for (int pause_ms = 0;;) {
        bool traffic = false;
        obey_signals();
        EACH_TASK(task) if (task->stage != TASK_DONE) traffic |= collect(task);
        if (all_reached(TASK_DONE) || (all_reached(TASK_LINGERING) && now_ms() - last_end > LINGER_MS)) return;
        if (!all_reached(TASK_LINGERING)) {
            hear_from_job();
            keep_time(began);
        }
        traffic |= streams_forward_input(&step, traffic ? 0 : pause_ms);
        pause_ms = next_pause(pause_ms, traffic);
    }
}

static int conclude(void) {
    streams_give_terminal_back();
    const struct step_task *worst = step.tasks;
    EACH_TASK(task) if (task->state.status > worst->state.status) worst = task;
    int signal = worst->state.signal;
    if (!unread) tell_failures(&step);
    if (!unread && !aborted && (signal == SIGKILL || signal == SIGTERM))
        inform(&step.spec, "Force Terminated StepId=%s", step.name);
    /* Such a job has no stderr, where the shepherd would have said so. */
    if (signal == SIGKILL && !killed && hold.directory && asked("limits_memory"))
        say("error: the job may have run out of memory; sacct -j %s says", spec_text(&step.spec, "job"));
    progress->cancelled = killed;
    progress->end = out_of_time ? OUT_OF_TIME : worst->lost ? LOST : signal ? SIGNALLED + signal : worst->state.status;
    return unread ? 128 + SIGPIPE : worst->state.status;
}

static void read_tasks(void) {
    const char *spool = spec_text(&step.spec, "spool");
    char **lines = spec_list(&step.spec, "task");
    while (lines[step.count]) step.count++;
    if (!step.count || !(step.tasks = calloc(step.count, sizeof *step.tasks))) abort();
    EACH_TASK(task) {
        char *host, *name;
        int input;
        if (sscanf(*lines++, "%d %ms %ms %d", &task->node, &host, &name, &input) != 4) abort();
        task->host = host;
        task->takes_input = input;
        task->channel = (struct channel){.directory = format("%s/streams/%s", spool, name), .sends = "in.", .receives = "out."};
        task->draft = format("%s/tasks/%s/.%s", spool, host, name);
        task->request = format("%s/tasks/%s/%s", spool, host, name);
        task->refused = format("%s/tasks/%s/.%s.damaged", spool, host, name);
    }
}

int attend_step(int count, char **words) {
    step.spec = spec_of_words(count, words);
    step.name = spec_text(&step.spec, "step");
    hold.directory = spec_text(&step.spec, "hold");
    read_tasks();
    progress = guard_start(&step.spec, abandon_tasks);
    int status = 1;
    if (streams_open(&step)) {
        catch_signals();
        streams_take_terminal(&step);
        /* A rename that was sent twice reports ENOENT after it has worked. */
        EACH_TASK(task) if (rename(task->draft, task->request) != 0 && errno != ENOENT) lose(task, task->request, strerror(errno));
        relay();
        status = conclude();
    } else {
        progress->cancelled = false;
        progress->end = status;
    }
    guard_finish();
    return status;
}
