/*
 * The end that symq attach becomes. Its spec has spool, job, host and task; those keys of steps.h that say where the
 * host's orders are; and terminal, if the program may have ours.
 *
 * Its first record is SETTINGS if the program is to have a terminal, and else READY. A guard marks the stream as alive
 * even while we are stopped, and removes it even if we are killed. The serving end then hangs up on the program.
 */
#include "steps.h"
#include "terminal.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define UNREACHABLE 255
/* For the host's handler to take the request, and then for the program to start. */
#define HANDLER_PATIENCE_MS 30000
#define START_PATIENCE_MS 10000
#define QUIET_WAIT_MS 5000
/* For a sign of life to be taken, before we say that nothing answers. */
#define ANSWER_PATIENCE_MS 20000
/* For the last output of a job that has ended. */
#define LAST_WORDS_MS 300
#define SECOND_INTERRUPT_MS 1000

static struct spec spec;
static const char *job, *host;
static char *draft, *request;
static struct channel channel = {.sends = "in.", .receives = "out."};
static struct packet input, output;
static struct settings settings;
static bool on_terminal, raw, unsent, input_ended, job_ending;
static int lifeline = -1, passed_on;
static pid_t guard;
static volatile sig_atomic_t ending_signal, interrupt, resized, continued;

static void abandon(void) {
    unlink(draft);
    unlink(request);
    channel_remove(&channel);
}

static _Noreturn void stand_guard(int command) {
    setsid();
    prctl(PR_SET_NAME, GUARD_NAME);
    /* Whoever reads the command's output must not wait for us. */
    int nothing = open("/dev/null", O_RDWR);
    for (int fd = 0; fd <= STDERR_FILENO; fd++) dup2(nothing, fd);
    while (poll(&(struct pollfd){.fd = command, .events = POLLIN}, 1, ALIVE_EVERY_MS) <= 0) channel_mark(&channel, ALIVE);
    abandon();
    _exit(0);
}

static bool start_guard(void) {
    signal(SIGCHLD, SIG_DFL);
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &before);
    int ends[2];
    bool started = pipe2(ends, O_CLOEXEC) == 0 && (guard = fork()) >= 0;
    if (started) {
        close(ends[guard == 0]);
        if (guard == 0) stand_guard(ends[0]);
        lifeline = ends[1];
    }
    sigprocmask(SIG_SETMASK, &before, NULL);
    return started;
}

static void leave(bool cut_short) {
    if (raw) restore_terminal(&settings.modes, cut_short);
    /* The cursor may be anywhere on its line. */
    if (raw && cut_short) dprintf(STDOUT_FILENO, "\n");
    abandon();
    if (lifeline < 0) return;
    kill(guard, SIGKILL);
    while (waitpid(guard, NULL, 0) < 0 && errno == EINTR) continue;
}

static _Noreturn void give_up(const char *why) {
    leave(true);
    say("%s", why);
    exit(UNREACHABLE);
}

static const char *job_has_ended(void) { return format("job %s has ended; qstat --ended says how", job); }

static void note_signal(int number) {
    if (number == SIGWINCH) resized = true;
    else if (number == SIGCONT) continued = true;
    else if (!on_terminal && (number == SIGINT || number == SIGQUIT)) interrupt = number;
    else ending_signal = number;
}

static void catch_signals(void) {
    const int numbers[] = {SIGWINCH, SIGCONT, SIGTERM, SIGHUP, SIGINT, SIGQUIT};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        struct sigaction before;
        /* As under nohup, or in the background of a script. */
        if (sigaction(numbers[i], NULL, &before) == 0 && before.sa_handler == SIG_IGN) continue;
        sigaction(numbers[i], &(struct sigaction){.sa_handler = note_signal}, NULL);
    }
    signal(SIGPIPE, SIG_IGN);
}

/* Ctrl-C is the program's to act on. A second one in quick succession is for us, as the program may never answer. */
static void obey_signals(void) {
    static long long last = -SECOND_INTERRUPT_MS;
    if (interrupt) {
        if (!channel.claimed || now_ms() - last < SECOND_INTERRUPT_MS) ending_signal = interrupt;
        else channel_signal(&channel, passed_on = interrupt);
        last = now_ms();
        interrupt = 0;
    }
    if (continued && raw && in_foreground(STDIN_FILENO)) resized = make_raw(&settings.modes);
    continued = false;
    if (!ending_signal) return;
    leave(true);
    die_quietly_of(ending_signal);
}

static void print(int fd, const char *bytes, size_t size) {
    for (size_t done = 0; done < size; obey_signals()) {
        ssize_t written = write(fd, bytes + done, size - done);
        if (written >= 0) done += written;
        else if (errno == EAGAIN) poll(&(struct pollfd){.fd = fd, .events = POLLOUT}, 1, -1);
        else if (errno == EPIPE) ending_signal = SIGPIPE;
        else if (errno != EINTR) give_up(format("cannot write the output: %s", strerror(errno)));
    }
}

static void look(void) {
    obey_signals();
    channel_look(&channel);
    if (channel.damaged) give_up(format("%s is damaged; attach again", channel.damaged));
}

static void describe_terminal(void) {
    resized = false;
    pack_settings(&settings, &input);
}

static void send_request(void) {
    if (on_terminal) describe_terminal();
    else input.kind = READY;
    /* A rename that was sent twice reports ENOENT after it has worked. */
    if (!channel_send(&channel, &input) || (rename(draft, request) != 0 && errno != ENOENT))
        give_up(format("cannot write in %s: %s", spec_text(&spec, "spool"), strerror(errno)));
}

/* Opening looks past a network filesystem's cache. */
static bool request_waits(void) {
    int fd = open(request, O_RDONLY | O_CLOEXEC);
    if (fd >= 0) close(fd);
    return fd >= 0 || errno != ENOENT;
}

/* A program whose claim we take first never starts. */
static void await_start(void) {
    long long deadline = now_ms() + HANDLER_PATIENCE_MS, tell_at = now_ms() + QUIET_WAIT_MS;
    bool taken = false;
    for (int pause_ms = 0; look(), !channel.claimed; poll(NULL, 0, pause_ms)) {
        pause_ms = next_pause(pause_ms, false);
        if (channel.gone || attempt_is_over(&spec)) give_up(job_has_ended());
        if (now_ms() >= tell_at && isatty(STDERR_FILENO)) {
            say("waiting for host %s", host);
            tell_at = NEVER;
        }
        if (!taken && (taken = !request_waits())) deadline = now_ms() + START_PATIENCE_MS;
        if (now_ms() < deadline || (!channel_mark(&channel, "claimed") && errno == EEXIST)) continue;
        give_up(taken ? format("host %s started nothing in job %s, which may be ending or suspended; see qstat -f, and"
                               " the log of that host's daemon", host, job)
                      : format("host %s does not answer; see symq status", host));
    }
}

static _Noreturn void conclude(const struct task_state *state) {
    leave(state->signal != 0);
    if (job_ending) say("job %s is ending", job);
    /* At its memory limit a job is killed outright, and the program's end may be all that we hear. */
    else if (state->signal == SIGKILL) say("killed; if job %s has ended too, as at its memory limit, qstat --ended says how", job);
    /* So that a shell's loop stops. */
    if (state->signal && state->signal == passed_on) die_quietly_of(passed_on);
    exit(state->status);
}

static bool collect(void) {
    bool traffic = false;
    for (look(); channel_receive(&channel, &output); traffic = true) {
        if (output.kind == STDOUT || output.kind == STDERR) print(output.kind - STDIN, output.data, output.size);
        job_ending |= output.kind == ENDING;
        if (output.kind != OVER) continue;
        struct task_state state = {0};
        memcpy(&state, output.data, output.size < sizeof state ? output.size : sizeof state);
        conclude(&state);
    }
    return traffic;
}

/* A job that is killed outright has no last words. */
static void notice_end(bool traffic) {
    static long long give_up_at = NEVER;
    if (traffic) give_up_at = NEVER;
    else if (give_up_at == NEVER && attempt_is_over(&spec)) give_up_at = now_ms() + LAST_WORDS_MS;
    if (now_ms() >= give_up_at || (channel.gone && attempt_is_over_now(&spec))) give_up(job_has_ended());
    if (channel.gone) give_up(format("host %s has hung up on this session with job %s; attach again", host, job));
}

static void notice_silence(void) {
    static long long last, silent_ms;
    static bool told;
    long long now = now_ms();
    /* Time for which we were stopped is not the host's silence. */
    silent_ms = !channel.alive_marked ? 0 : silent_ms + (now - last < 1000 ? now - last : 0);
    last = now;
    bool silent = silent_ms > ANSWER_PATIENCE_MS;
    if (silent && !told)
        dprintf(STDERR_FILENO, "%s%s: job %s is suspended, or host %s does not answer; %s leaves%s\n", raw ? "\r\n" : "",
                program_invocation_short_name, job, host, raw ? "Enter and then ~." : "Ctrl-C twice", raw ? "\r" : "");
    told = silent;
}

static void read_input(void) {
    if (on_terminal) {
        if (!read_keys(&input)) ending_signal = SIGHUP;
        unsent = input.size > 0;
        return;
    }
    ssize_t got = read(STDIN_FILENO, input.data, sizeof input.data);
    if (got < 0 && (errno == EINTR || errno == EAGAIN)) return;
    input_ended = got <= 0;
    input.kind = input_ended ? CLOSE : STDIN;
    input.size = input_ended ? 0 : got;
    unsent = true;
}

/* Pauses, unless there is input. Keys are read even when none is being taken, so that "~." works on a host that has died. */
static bool forward_input(int pause_ms) {
    bool wanted = !unsent && !input_ended && (on_terminal || channel_has_room(&channel)) && in_foreground(STDIN_FILENO);
    if (on_terminal && resized && !unsent) {
        describe_terminal();
        unsent = true;
    } else if (poll(&(struct pollfd){.fd = wanted ? STDIN_FILENO : -1, .events = POLLIN}, 1, pause_ms) > 0) {
        read_input();
    }
    if (!unsent || ending_signal) return false;
    unsent = !channel_send(&channel, &input);
    return !unsent;
}

int attend_attachment(int count, char **words) {
    spec = spec_of_words(count, words);
    const char *spool = spec_text(&spec, "spool"), *task = spec_text(&spec, "task");
    job = spec_text(&spec, "job");
    host = spec_text(&spec, "host");
    channel.directory = format("%s/streams/%s", spool, task);
    draft = format("%s/tasks/%s/.%s", spool, host, task);
    request = format("%s/tasks/%s/%s", spool, host, task);
    on_terminal = spec_text(&spec, "terminal") && in_foreground(STDIN_FILENO) && tcgetattr(STDIN_FILENO, &settings.modes) == 0;
    if (!start_guard()) give_up(format("cannot start a process: %s", strerror(errno)));
    catch_signals();
    send_request();
    await_start();
    raw = on_terminal && in_foreground(STDIN_FILENO) && make_raw(&settings.modes);

    long long typed = 0;
    for (int pause_ms = 0;;) {
        bool traffic = collect();
        notice_end(traffic);
        notice_silence();
        pause_ms = on_terminal ? keyboard_pause(pause_ms, traffic, typed) : next_pause(pause_ms, traffic);
        if (!forward_input(pause_ms)) continue;
        typed = now_ms();
        pause_ms = 0;
    }
}
