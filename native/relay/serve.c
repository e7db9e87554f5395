/*
 * The end that runs the task. Its shepherd starts it with all signals blocked, so those sent to the job pass it by.
 * For a step's task it is a subreaper: all that the task starts is measured and signalled, and ends with the step.
 * So it is for what symq attach starts, which it hangs up on when the job ends, or attachment.c's end has gone.
 */
#include "serve.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#define RETRY_US 200000
#define READ_BYTES (16 << 10)
#define FIRST_SAMPLE_MS 100
#define SLOWEST_SAMPLE_MS 30000
#define LEFTOVERS_GRACE_MS 1000
#define TERMINAL_PAUSE_MS 15
/* From the hang-up to SIGKILL; and how long symq attach may be silent, as when its machine is lost. */
#define HANG_UP_GRACE_MS 2000
#define SILENCE_MS 120000

struct task {
    struct spec spec;
    struct channel channel;
    struct program program;
    struct lines lines[3];
    struct task_state state;
    bool in_step, attached, on_terminal, exited, has_descendants;
    int owed[3]; /* what it had written by its exit, and is still to be sent */
    bool exit_told, hung_up, job_ending, output_lost;
    long long began, kill_at, sample_at, reaped_ms, looked, silent_ms;
    size_t fed;
    int signals;
};
static struct packet input, output;

static long long most(long long a, long long b) { return a > b ? a : b; }

static bool follows_tree(const struct task *task) { return task->in_step || task->attached; }

static void close_pipe(struct task *task, int fd) {
    close(task->program.pipes[fd]);
    task->program.pipes[fd] = -1;
}

static void signal_program(const struct task *task, int signal) {
    pid_t pid = task->program.pid;
    if (follows_tree(task)) tree_signal_task(getpid(), signal);
    /* It is never reaped before we end, so its number is not reused. Just after the fork it has no group yet. */
    else if (pid > 0 && kill(-pid, signal) != 0) kill(pid, signal);
}

static void terminate(struct task *task, long long delay) {
    if (now_ms() + delay < task->kill_at) task->kill_at = now_ms() + delay;
    if (task->hung_up || !delay) return;
    task->hung_up = true;
    signal_program(task, task->attached ? SIGHUP : SIGTERM);
    signal_program(task, SIGCONT);
}

static void count_silence(struct task *task) {
    long long now = now_ms();
    /* Time for which we were suspended, or the spool stalled, is not the other end's silence. */
    task->silent_ms += now - task->looked < 1000 ? now - task->looked : 0;
    task->looked = now;
    if (task->channel.alive_marked) {
        channel_unmark(&task->channel, ALIVE);
        task->silent_ms = 0;
    }
    if (task->silent_ms > SILENCE_MS && !task->channel.gone) channel_remove(&task->channel);
}

static void look(struct task *task) {
    channel_look(&task->channel);
    if (task->attached) count_silence(task);
    /* The shepherd has sent its own SIGTERM, and the tasks are owed all of the time until its SIGKILL. */
    if (task->job_ending && !task->attached) return;
    for (int number; task->program.pid > 0 && (number = channel_take_signal(&task->channel));) signal_program(task, number);
    if (task->channel.gone && task->in_step) terminate(task, task->exited ? LEFTOVERS_GRACE_MS : 0);
    else if (task->channel.gone && task->attached) terminate(task, HANG_UP_GRACE_MS);
    else if (task->channel.gone || task->channel.kill_asked) terminate(task, spec_number(&task->spec, "kill_delay"));
    if (now_ms() >= task->kill_at) signal_program(task, SIGKILL);
}

/* A full or unreachable spool holds the task up, and loses none of its output. */
static void send_record(struct task *task, enum kind kind, size_t size) {
    output.kind = kind;
    output.size = size;
    while (!task->channel.gone && !channel_send(&task->channel, &output)) {
        usleep(RETRY_US);
        look(task);
    }
}

static void send_state(struct task *task, enum kind kind) {
    if (task->output_lost && task->state.status == 0) task->state.status = 1;
    memcpy(output.data, &task->state, sizeof task->state);
    send_record(task, kind, sizeof task->state);
}

static void send_line(struct task *task, const char *line) {
    send_record(task, STDERR, stpcpy(output.data, line) - output.data);
}

static void send_output(struct task *task, int fd, size_t size) {
    int file = task->program.files[fd];
    if (size > 0 && file < 0) send_record(task, fd == STDOUT_FILENO ? STDOUT : STDERR, size);
    if (file < 0 || write_fully(file, output.data, size) || task->output_lost) return;
    /* The program wrote to a pipe, and cannot know. */
    task->output_lost = true;
    send_line(task, format("slurmstepd-%s: error: cannot write %s: %s\n", spec_text(&task->spec, "host"),
                           spec_text(&task->spec, fd == STDOUT_FILENO ? "stdout" : "stderr"), strerror(errno)));
}

static bool may_send(const struct task *task) { return task->channel.gone || channel_has_room(&task->channel); }

static bool forward(struct task *task, int fd) {
    if (task->program.pipes[fd] < 0 || !may_send(task)) return false;
    char bytes[READ_BYTES];
    size_t size = 0, taken = 0, room = task->on_terminal ? 1 : sizeof output.data - LINES_ROOM(READ_BYTES);
    ssize_t got = 1;
    while (size < room && (got = read(task->program.pipes[fd], bytes, sizeof bytes)) > 0) {
        size += lines_take(&task->lines[fd], bytes, got, output.data + size);
        taken += got;
    }
    /* A terminal's end is an error. */
    bool ended = got == 0 || (got < 0 && errno != EAGAIN);
    if (ended) close_pipe(task, fd);
    if (ended || (got < 0 && lines_overdue(&task->lines[fd]))) size += lines_flush(&task->lines[fd], output.data + size);
    send_output(task, fd, size);
    task->owed[fd] = got > 0 ? (int)most(0, task->owed[fd] - (long long)taken) : 0;
    return taken > 0;
}

/* What a step's task can no longer read is still taken, or it would hold up the others' input. */
static bool feed(struct task *task) {
    for (bool moved = false;; moved = true) {
        int pipe = task->program.pipes[STDIN_FILENO];
        if (pipe < 0 && !task->in_step) return moved;
        if (task->fed == input.size) {
            task->fed = 0;
            if (!channel_receive(&task->channel, &input)) {
                input.size = 0;
                return moved;
            }
        }
        ssize_t written = input.size - task->fed;
        if (input.kind == SETTINGS) ioctl(pipe, TIOCSWINSZ, input.data + offsetof(struct settings, size));
        else if (pipe >= 0) written = write(pipe, input.data + task->fed, written);
        if (written < 0 && errno == EAGAIN) return moved;
        if (pipe >= 0 && (written < 0 || input.kind == CLOSE)) close_pipe(task, STDIN_FILENO);
        if (written > 0) task->fed += written;
    }
}

static void record_exit(struct task *task, int code, int signal) {
    task->exited = true;
    task->state.status = signal ? 128 + signal : code;
    task->state.signal = signal;
    for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO; fd++) ioctl(task->program.pipes[fd], FIONREAD, &task->owed[fd]);
    /* A terminal does not count all that is on its way. */
    if (task->on_terminal && task->program.pipes[STDOUT_FILENO] >= 0) task->owed[STDOUT_FILENO] = LAST_OUTPUT_BYTES;
}

static void notice_exit(struct task *task) {
    siginfo_t end = {0};
    if (task->exited || waitid(P_PID, task->program.pid, &end, WEXITED | WNOHANG | WNOWAIT) != 0 || !end.si_pid) return;
    record_exit(task, end.si_status, end.si_code == CLD_EXITED ? 0 : end.si_status);
}

static void account(struct task *task, struct tree_usage live) {
    struct task_state *state = &task->state;
    state->cpu_ms = most(state->cpu_ms, task->reaped_ms + live.cpu_ms);
    state->memory_bytes = most(state->memory_bytes, live.memory_bytes);
    state->virtual_bytes = most(state->virtual_bytes, most(live.virtual_bytes, state->memory_bytes));
}

static void reap(struct task *task) {
    int status;
    pid_t pid;
    for (struct rusage used; (pid = wait4(-1, &status, WNOHANG | __WALL, &used)) > 0;) {
        task->reaped_ms += (used.ru_utime.tv_sec + used.ru_stime.tv_sec) * 1000LL +
                           (used.ru_utime.tv_usec + used.ru_stime.tv_usec) / 1000;
        account(task, (struct tree_usage){.memory_bytes = used.ru_maxrss * 1024LL});
        if (pid != task->program.pid || task->exited) continue;
        record_exit(task, WEXITSTATUS(status), WIFSIGNALED(status) ? WTERMSIG(status) : 0);
        task->state.dumped_core = WIFSIGNALED(status) && WCOREDUMP(status);
    }
    task->has_descendants = pid == 0;
}

static void sample(struct task *task) {
    if (task->exited || now_ms() < task->sample_at) return;
    account(task, tree_measure());
    if (may_send(task)) send_state(task, USAGE);
    long long age = now_ms() - task->began;
    task->sample_at = now_ms() + (age < SLOWEST_SAMPLE_MS ? age : SLOWEST_SAMPLE_MS);
}

static void take_signals(struct task *task) {
    for (struct signalfd_siginfo got; read(task->signals, &got, sizeof got) > 0;) {
        if (!follows_tree(task) || task->job_ending || (pid_t)got.ssi_pid != getppid()) continue;
        if ((int)got.ssi_signo == STEP_KILLED) send_record(task, CANCELLED, 0);
        if ((task->job_ending = means_job_is_ending(got.ssi_signo))) send_record(task, ENDING, 0);
        /* An interactive shell ignores SIGTERM, and would keep the job for all of its kill delay. */
        if (task->job_ending && task->attached && task->on_terminal) terminate(task, HANG_UP_GRACE_MS);
    }
}

static void await_traffic(const struct task *task, int pause_ms) {
    const int *pipes = task->program.pipes;
    struct pollfd watched[] = {
        {.fd = task->fed < input.size ? pipes[STDIN_FILENO] : -1, .events = POLLOUT},
        {.fd = may_send(task) ? pipes[STDOUT_FILENO] : -1, .events = POLLIN},
        {.fd = may_send(task) ? pipes[STDERR_FILENO] : -1, .events = POLLIN},
        {.fd = task->signals, .events = POLLIN},
    };
    poll(watched, sizeof watched / sizeof *watched,
         task->on_terminal && pause_ms > TERMINAL_PAUSE_MS ? TERMINAL_PAUSE_MS : pause_ms);
}

/* Once its program has exited. What an attached one leaves in the background stays in the job, unless it was hung up on. */
static bool is_over(const struct task *task) {
    bool closed = task->program.pipes[STDOUT_FILENO] < 0 && task->program.pipes[STDERR_FILENO] < 0;
    if (!task->attached) return closed && !task->has_descendants;
    if (task->channel.gone) return !task->has_descendants;
    return closed || (task->on_terminal && task->owed[STDOUT_FILENO] <= 0);
}

static void follow(struct task *task) {
    if (spec_number(&task->spec, "input") <= 0) close_pipe(task, STDIN_FILENO);
    for (int pause_ms = 0;; await_traffic(task, pause_ms)) {
        if (follows_tree(task)) reap(task);
        else notice_exit(task);
        take_signals(task);
        look(task);
        bool traffic = feed(task);
        traffic |= forward(task, STDOUT_FILENO);
        traffic |= forward(task, STDERR_FILENO);
        pause_ms = next_pause(pause_ms, traffic);
        if (task->in_step) sample(task);
        if (!task->exited) continue;
        if (is_over(task)) break;
        if (!task->exit_told && task->owed[STDOUT_FILENO] <= 0 && task->owed[STDERR_FILENO] <= 0) {
            task->exit_told = true;
            for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO; fd++)
                send_output(task, fd, lines_flush(&task->lines[fd], output.data));
            send_state(task, STATUS);
        }
    }
    if (!follows_tree(task)) waitpid(task->program.pid, NULL, 0);
    task->program.pid = 0;
}

static bool claim(struct channel *channel) {
    while (!channel_mark(channel, "claimed")) {
        if (errno == EEXIST || errno == ENOENT || errno == EACCES || errno == ENOTDIR) return false;
        usleep(RETRY_US);
    }
    return true;
}

/* It is sent before the request is. It has the settings, if there is to be a terminal. */
static bool await_first_record(struct task *task, struct settings *settings) {
    struct channel *channel = &task->channel;
    for (channel_look(channel); !channel_receive(channel, &input); channel_look(channel)) {
        if (channel->gone) return false;
        poll(NULL, 0, TERMINAL_PAUSE_MS);
    }
    task->on_terminal = input.kind == SETTINGS;
    memcpy(settings, input.data, sizeof *settings);
    input.size = 0;
    return true;
}

static int watch_signals(void) {
    sigset_t watched;
    sigemptyset(&watched);
    sigaddset(&watched, SIGCHLD);
    sigaddset(&watched, SIGTERM);
    sigaddset(&watched, SIGCONT);
    sigaddset(&watched, STEP_KILLED);
    return signalfd(-1, &watched, SFD_NONBLOCK | SFD_CLOEXEC);
}

int serve(void) {
    static struct task task;
    if (!spec_read_from(STDIN_FILENO, &task.spec)) return 1;
    task.channel = (struct channel){.directory = spec_text(&task.spec, "stream"), .sends = "out.", .receives = "in."};
    task.in_step = spec_text(&task.spec, "member") != NULL;
    task.attached = spec_text(&task.spec, "attached") != NULL;
    const char *label = spec_text(&task.spec, "label");
    if (label) task.lines[STDOUT_FILENO].label = task.lines[STDERR_FILENO].label = strndup(label, LONGEST_LABEL_BYTES);
    task.began = now_ms();
    task.sample_at = task.began + FIRST_SAMPLE_MS;
    task.kill_at = NEVER;
    task.signals = watch_signals();
    struct settings settings;
    bool may_have_terminal = task.attached || spec_text(&task.spec, "terminal");
    if (!claim(&task.channel) || (may_have_terminal && !await_first_record(&task, &settings))) return 0;
    if (follows_tree(&task)) prctl(PR_SET_CHILD_SUBREAPER, 1);
    char *problem = launch(&task.spec, task.on_terminal ? &settings : NULL, &task.program);
    if (problem) {
        task.state.status = task.in_step ? 1 : CANNOT_RUN;
        send_line(&task, problem);
    } else {
        follow(&task);
    }
    send_state(&task, OVER);
    return 0;
}
