/* The end that runs the task. Its shepherd starts it with all signals blocked, so those sent to the job pass it by. */
#include "../shepherd/interpreter.h"
#include "../shepherd/shepherd.h"
#include "relay.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/signalfd.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define NEVER LLONG_MAX
#define RETRY_US 200000

struct task {
    struct spec spec;
    struct channel channel;
    pid_t pid;
    int pipes[3]; /* our ends of its standard descriptors, or -1 */
    int status;   /* -1 while it runs */
    int owed[3];  /* what it had written by its exit, and is still to be sent */
    bool exit_told, hung_up;
    long long kill_at;
    size_t fed;
};
static struct packet input, output;

static _Noreturn void give_up(const struct spec *spec, const char *verb, const char *subject) {
    fprintf(stderr, "symq: cannot %s %s on host %s: %s\n", verb, subject, spec_text(spec, "host"), strerror(errno));
    _exit(CANNOT_RUN);
}

static _Noreturn void become_program(const struct spec *spec, int ends[3][2]) {
    setsid();
    for (int fd = 0; fd <= STDERR_FILENO; fd++) dup2(ends[fd][fd != STDIN_FILENO], fd);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    umask(spec_number(spec, "umask"));
    if (chdir(spec_text(spec, "directory")) != 0) give_up(spec, "enter the directory", spec_text(spec, "directory"));
    char **arguments = spec_list(spec, "arg");
    environ = spec_list(spec, "env");
    for (char **name = spec_list(spec, "pid_variable"); *name; name++) setenv(*name, format("%d", getpid()), 1);
    execvp(arguments[0], arguments);
    give_up(spec, failed_exec_verb(arguments[0]), arguments[0]);
}

static void close_pipe(struct task *task, int fd) {
    close(task->pipes[fd]);
    task->pipes[fd] = -1;
}

static bool start(struct task *task) {
    int ends[3][2];
    for (int fd = 0; fd <= STDERR_FILENO; fd++)
        if (pipe2(ends[fd], O_CLOEXEC) != 0) return false;
    if ((task->pid = fork()) < 0) return false;
    if (task->pid == 0) become_program(&task->spec, ends);
    for (int fd = 0; fd <= STDERR_FILENO; fd++) {
        close(ends[fd][fd != STDIN_FILENO]);
        task->pipes[fd] = ends[fd][fd == STDIN_FILENO];
        fcntl(task->pipes[fd], F_SETFL, O_NONBLOCK);
    }
    if (spec_number(&task->spec, "input") <= 0) close_pipe(task, STDIN_FILENO);
    return true;
}

static void signal_program(const struct task *task, int signal) {
    /* It is never reaped before we end, so its number is not reused. Just after the fork it has no group yet. */
    if (task->pid > 0 && kill(-task->pid, signal) != 0) kill(task->pid, signal);
}

static void look(struct task *task) {
    channel_look(&task->channel);
    if (!task->hung_up && (task->channel.gone || task->channel.kill_asked)) {
        task->hung_up = true;
        task->kill_at = now_ms() + spec_number(&task->spec, "kill_delay");
        signal_program(task, SIGTERM);
        signal_program(task, SIGCONT);
    }
    if (now_ms() >= task->kill_at) signal_program(task, SIGKILL);
}

/* A full or unreachable spool holds the task up, and loses none of its output. */
static void send_output(struct task *task, enum kind kind, size_t size) {
    output.kind = kind;
    output.size = size;
    while (!task->channel.gone && !channel_send(&task->channel, &output)) {
        usleep(RETRY_US);
        look(task);
    }
}

static void send_status(struct task *task, enum kind kind) {
    output.data[0] = (char)task->status;
    send_output(task, kind, 1);
}

static bool may_send(const struct task *task) { return task->channel.gone || channel_has_room(&task->channel); }

static bool forward(struct task *task, int fd) {
    if (task->pipes[fd] < 0 || !may_send(task)) return false;
    size_t size = 0;
    ssize_t got = -1;
    while (size < sizeof output.data && (got = read(task->pipes[fd], output.data + size, sizeof output.data - size)) > 0)
        size += got;
    if (got == 0) close_pipe(task, fd);
    if (size > 0) send_output(task, fd == STDOUT_FILENO ? STDOUT : STDERR, size);
    if (task->owed[fd] > 0) task->owed[fd] -= (int)size;
    return size > 0;
}

static bool feed(struct task *task) {
    bool moved = false;
    while (task->pipes[STDIN_FILENO] >= 0) {
        if (task->fed == input.size) {
            task->fed = 0;
            if (!channel_receive(&task->channel, &input)) {
                input.size = 0;
                break;
            }
        }
        ssize_t written = write(task->pipes[STDIN_FILENO], input.data + task->fed, input.size - task->fed);
        if (written < 0 && errno == EAGAIN) break;
        if (written < 0 || input.kind == CLOSE) close_pipe(task, STDIN_FILENO);
        else task->fed += written;
        moved = true;
    }
    return moved;
}

static void notice_exit(struct task *task) {
    siginfo_t end = {0};
    if (task->status >= 0 || waitid(P_PID, task->pid, &end, WEXITED | WNOHANG | WNOWAIT) != 0 || !end.si_pid) return;
    task->status = end.si_status + (end.si_code == CLD_EXITED ? 0 : 128);
    for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO; fd++) ioctl(task->pipes[fd], FIONREAD, &task->owed[fd]);
}

static void await_traffic(const struct task *task, int children, int pause_ms) {
    struct pollfd watched[] = {
        {.fd = task->fed < input.size ? task->pipes[STDIN_FILENO] : -1, .events = POLLOUT},
        {.fd = may_send(task) ? task->pipes[STDOUT_FILENO] : -1, .events = POLLIN},
        {.fd = may_send(task) ? task->pipes[STDERR_FILENO] : -1, .events = POLLIN},
        {.fd = children, .events = POLLIN},
    };
    poll(watched, sizeof watched / sizeof *watched, pause_ms);
    for (struct signalfd_siginfo drained; read(children, &drained, sizeof drained) > 0;) continue;
}

static void follow(struct task *task) {
    sigset_t child_ended;
    sigemptyset(&child_ended);
    sigaddset(&child_ended, SIGCHLD);
    int children = signalfd(-1, &child_ended, SFD_NONBLOCK | SFD_CLOEXEC);
    for (int pause_ms = 0;; await_traffic(task, children, pause_ms)) {
        look(task);
        notice_exit(task);
        bool traffic = feed(task);
        traffic |= forward(task, STDOUT_FILENO);
        traffic |= forward(task, STDERR_FILENO);
        pause_ms = next_pause(pause_ms, traffic);
        if (task->status < 0) continue;
        if (task->pipes[STDOUT_FILENO] < 0 && task->pipes[STDERR_FILENO] < 0) break;
        if (!task->exit_told && task->owed[STDOUT_FILENO] <= 0 && task->owed[STDERR_FILENO] <= 0) {
            task->exit_told = true;
            send_status(task, STATUS);
        }
    }
    waitpid(task->pid, NULL, 0);
    task->pid = 0;
}

static bool claim(struct channel *channel) {
    while (!channel_mark(channel, "claimed")) {
        if (errno == EEXIST || errno == ENOENT || errno == EACCES || errno == ENOTDIR) return false;
        usleep(RETRY_US);
    }
    return true;
}

int serve(void) {
    struct task task = {.status = -1, .kill_at = NEVER};
    if (!spec_read_from(STDIN_FILENO, &task.spec)) return 1;
    task.channel = (struct channel){.directory = spec_text(&task.spec, "stream"), .sends = "out.", .receives = "in."};
    if (!claim(&task.channel)) return 0;
    if (start(&task)) {
        follow(&task);
    } else {
        task.status = CANNOT_RUN;
        send_output(&task, STDERR,
                    sprintf(output.data, "symq: cannot start a task on host %s: %s\n", spec_text(&task.spec, "host"),
                            strerror(errno)));
    }
    send_status(&task, OVER);
    return 0;
}
