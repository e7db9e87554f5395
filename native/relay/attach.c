/*
 * The end that pbsdsh, pbs_tmrsh and symq-run become. Its letters are
 *
 *   i  forward stdin                          e  wait for the end of the output, as well as for the exit
 *   s  start each task after the last exited  o  wait for nothing
 *   f  say which tasks failed                 v  say how every task ended
 *   x  when a task fails, end the others and exit with its status
 */
#include "relay.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Less than the second between SIGTERM and SIGKILL for what a script leaves running. */
#define LAST_WORDS_MS 700
#define UNREACHABLE 255
#define DAMAGE "the file is damaged; run the task again"

struct task {
    struct channel channel;
    const char *label;
    char *draft, *request, *refused;
    enum { UNSENT, RUNNING, LINGERING, DONE } stage;
    int status;
};
static struct task *tasks;
static int task_count, first_failure;
static const char *letters;
static struct packet input, output;
static volatile sig_atomic_t ending_signal;

static bool asked(char letter) { return strchr(letters, letter) != NULL; }

static void note_signal(int signal) { ending_signal = signal; }

/* qsig signals every process of a job. Most signals are meant for the tasks, which get their own. */
static void choose_signals(void) {
    for (int number = 1; number < NSIG; number++) {
        if (number == SIGTSTP || number == SIGCONT) continue;
        bool ends = number == SIGTERM || number == SIGINT || number == SIGHUP;
        struct sigaction before;
        if (sigaction(number, NULL, &before) != 0 || before.sa_handler == SIG_IGN) continue;
        sigaction(number, &(struct sigaction){.sa_handler = ends ? note_signal : SIG_IGN}, NULL);
    }
}

static void record_exit(struct task *task, int status) {
    if (task->stage == LINGERING) return;
    task->stage = LINGERING;
    task->status = status;
    if (!first_failure) first_failure = status;
    if (!ending_signal && (asked('v') || (asked('f') && status != 0)))
        fprintf(stderr, "%s: %s exit status %d\n", program_invocation_short_name, task->label, status);
}

static void finish(struct task *task) {
    channel_remove(&task->channel);
    task->stage = DONE;
}

static void lose(struct task *task, const char *path, const char *why) {
    fprintf(stderr, "%s: lost %s: %s: %s\n", program_invocation_short_name, task->label, path, why);
    record_exit(task, UNREACHABLE);
    finish(task);
}

static void send_request(struct task *task) {
    task->stage = RUNNING;
    /* A rename that was sent twice reports ENOENT after it has worked. */
    if (rename(task->draft, task->request) != 0 && errno != ENOENT) lose(task, task->request, strerror(errno));
}

static void print(int fd, const char *bytes, size_t size) {
    while (size > 0) {
        ssize_t written = write(fd, bytes, size);
        if (written >= 0) {
            bytes += written;
            size -= written;
        } else if (errno == EAGAIN) {
            poll(&(struct pollfd){.fd = fd, .events = POLLOUT}, 1, -1);
        } else if (errno != EINTR) {
            if (errno != EPIPE)
                fprintf(stderr, "%s: cannot write the output: %s\n", program_invocation_short_name, strerror(errno));
            ending_signal = SIGPIPE;
        }
        if (ending_signal) return;
    }
}

static bool collect(struct task *task) {
    bool traffic = false;
    channel_look(&task->channel);
    if (task->channel.gone) lose(task, task->channel.directory, strerror(ENOENT));
    else if (task->channel.damaged) lose(task, task->channel.damaged, DAMAGE);
    else if (!task->channel.claimed && unlink(task->refused) == 0) lose(task, task->request, DAMAGE);
    while (task->stage != DONE && channel_receive(&task->channel, &output)) {
        traffic = true;
        if (output.kind == STDOUT || output.kind == STDERR) print(output.kind - STDIN, output.data, output.size);
        else record_exit(task, (unsigned char)output.data[0]);
        if (output.kind == OVER) finish(task);
    }
    return traffic;
}

static bool collect_all(void) {
    bool traffic = false;
    for (int i = 0; i < task_count; i++) {
        struct task *task = &tasks[i];
        bool its_turn = !asked('s') || i == 0 || task[-1].stage >= LINGERING;
        if (task->stage == UNSENT && its_turn && !ending_signal) send_request(task);
        if (task->stage == RUNNING || task->stage == LINGERING) traffic |= collect(task);
    }
    return traffic;
}

/* Pauses, unless there is input to forward. A record that cannot be sent is kept for the next time. */
static bool forward_input(struct task *task, int pause_ms) {
    static bool kept, closed;
    bool wanted = asked('i') && !closed && !kept && channel_has_room(&task->channel);
    if (poll(&(struct pollfd){.fd = wanted ? STDIN_FILENO : -1, .events = POLLIN}, 1, pause_ms) > 0) {
        ssize_t got = read(STDIN_FILENO, input.data, sizeof input.data);
        if (got < 0 && (errno == EINTR || errno == EAGAIN)) return false;
        closed = got <= 0;
        input.kind = closed ? CLOSE : STDIN;
        input.size = closed ? 0 : got;
        kept = true;
    }
    if (!kept) return false;
    kept = !channel_send(&task->channel, &input);
    return !kept;
}

static bool all_reached(unsigned stage) {
    for (int i = 0; i < task_count; i++)
        if (tasks[i].stage < stage) return false;
    return true;
}

static _Noreturn void hang_up(void) {
    for (int i = 0; i < task_count; i++) {
        struct task *task = &tasks[i];
        if (task->stage == UNSENT) unlink(task->draft);
        if (task->stage == UNSENT || (task->stage == RUNNING && unlink(task->request) == 0)) finish(task);
        if (task->stage != DONE) channel_mark(&task->channel, "kill");
    }
    int signal = ending_signal;
    for (long long deadline = now_ms() + LAST_WORDS_MS; signal != SIGPIPE && !all_reached(DONE) && now_ms() < deadline;) {
        collect_all();
        poll(NULL, 0, 10);
    }
    for (int i = 0; i < task_count; i++)
        if (tasks[i].stage != DONE) finish(&tasks[i]);
    if (!signal) exit(first_failure);
    die_of(signal);
}

static void relay_until(unsigned stage) {
    for (int pause_ms = 0;;) {
        bool traffic = collect_all();
        if (ending_signal || (asked('x') && first_failure)) hang_up();
        if (all_reached(stage)) return;
        traffic |= forward_input(tasks, traffic ? 0 : pause_ms);
        pause_ms = next_pause(pause_ms, traffic);
    }
}

int attach(int count, char **arguments) {
    letters = arguments[0];
    const char *spool = arguments[1];
    task_count = (count - 2) / 3;
    if (!(tasks = calloc(task_count, sizeof *tasks))) abort();
    for (int i = 0; i < task_count; i++) {
        const char *host = arguments[2 + 3 * i], *name = arguments[3 + 3 * i];
        tasks[i] = (struct task){
            .channel = {.directory = format("%s/streams/%s", spool, name), .sends = "in.", .receives = "out."},
            .label = arguments[4 + 3 * i],
            .draft = format("%s/tasks/%s/.%s", spool, host, name),
            .request = format("%s/tasks/%s/%s", spool, host, name),
            .refused = format("%s/tasks/%s/.%s.damaged", spool, host, name),
        };
    }
    choose_signals();
    relay_until(asked('o') ? UNSENT : asked('e') ? DONE : LINGERING);

    int status = 0;
    for (int i = 0; i < task_count && status == 0; i++) status = tasks[i].status;
    /* Output that is still to come is relayed from the background, or from here if there can be no child. */
    if (!all_reached(DONE) && fork() <= 0) relay_until(DONE);
    return status;
}
