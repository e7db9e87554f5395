/* The end of an interactive job that runs its program on a pseudo-terminal. It is the job's first process. */
#include "../shepherd/interpreter.h"
#include "terminal.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

/* A key waits for the next look, so these bound its delay: while someone is at work, and after QUIET_MS without. */
#define BUSY_PAUSE_MS 8
#define QUIET_PAUSE_MS 25
#define QUIET_MS 60000
/* How long qsub may take to come, and then how long it may be silent, as when its machine is lost. */
#define ARRIVAL_MS 60000
#define SILENCE_MS 600000
#define PARTING_MS 1000

static struct channel channel = {.sends = "out.", .receives = "in."};
static struct packet input, output;
static size_t fed;
static char **words;
static bool is_shell, terminated, over;
static int master = -1, slave, signals, ending;
static pid_t program;
static long long silent_ms;

/* A login shell's profile may reset PATH, and only bash can be told to mend that without a file of the user's. */
static void keep_commands_on_path(void) {
    const char *path = getenv("PATH");
    if (!path) return;
    setenv("SYMQ_BIN", strndup(path, strcspn(path, ":")), 1);
    setenv("PROMPT_COMMAND", "[[ :$PATH: == *:\"$SYMQ_BIN\":* ]] || PATH=$SYMQ_BIN:$PATH", 0);
}

static _Noreturn void become_program(void) {
    setsid();
    ioctl(slave, TIOCSCTTY, 0);
    for (int fd = 0; fd <= STDERR_FILENO; fd++) dup2(slave, fd);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    setenv("PBS_ENVIRONMENT", "PBS_INTERACTIVE", 1);
    unsetenv("ENVIRONMENT");
    for (char **word = words; is_shell && *word; word++) {
        if (strcmp(*word, "$SHELL") == 0) *word = getenv("SHELL") ? getenv("SHELL") : "/bin/sh";
        if (!word[1] && strcmp(*word, "-l") == 0) keep_commands_on_path();
    }
    execvp(words[0], words);
    const char *verb = failed_exec_verb(words[0]);
    fprintf(stderr, "symq: cannot %s %s: %s\n", verb, words[0], strerror(errno));
    _exit(CANNOT_RUN);
}

static void look(void) {
    static long long last;
    long long now = now_ms();
    /* Time for which we were suspended, or the spool stalled, is not qsub's silence. */
    silent_ms += now - last < 1000 ? now - last : 0;
    last = now;
    channel_look(&channel);
    for (struct signalfd_siginfo got; read(signals, &got, sizeof got) > 0;) {
        if (got.ssi_signo != SIGTERM) continue;
        terminated = true;
        /* An interactive shell ignores SIGTERM. */
        if (is_shell && program && !over) kill(program, SIGHUP);
    }
    if (program && !over) over = waitpid(program, &ending, WNOHANG) == program;
}

static bool is_abandoned(void) {
    return channel.gone || channel.kill_asked || silent_ms > (program ? SILENCE_MS : ARRIVAL_MS);
}

static void send(enum kind kind, size_t size) {
    output.kind = kind;
    output.size = size;
    while (!channel_send(&channel, &output) && !is_abandoned() && !terminated) {
        poll(NULL, 0, 200);
        look();
    }
}

static _Noreturn void give_up(const char *what) {
    send(STDOUT, sprintf(output.data, "symq: cannot %s: %s\r\n", what, strerror(errno)));
    output.data[0] = CANNOT_RUN;
    send(OVER, 1);
    exit(CANNOT_RUN);
}

int open_terminal(const struct settings *settings, int *other_end) {
    int own = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC | O_NONBLOCK);
    if (own < 0 || grantpt(own) != 0 || unlockpt(own) != 0 ||
        (*other_end = open(ptsname(own), O_RDWR | O_NOCTTY | O_CLOEXEC)) < 0)
        return -1;
    tcsetattr(*other_end, TCSANOW, &settings->modes);
    ioctl(own, TIOCSWINSZ, &settings->size);
    return own;
}

/* We hold the slave open too, so that the master never reports a hang-up. */
static void start(const struct settings *settings) {
    if ((master = open_terminal(settings, &slave)) < 0) give_up("open a pseudo-terminal");
    if ((program = fork()) < 0) give_up("start a process");
    if (program == 0) become_program();
    send(READY, 0);
}

static bool feed(void) {
    for (bool moved = false;;) {
        if (fed == input.size) {
            fed = 0;
            if (!channel_receive(&channel, &input)) {
                input.size = 0;
                return moved;
            }
            silent_ms = 0;
        }
        if (input.kind == SETTINGS) {
            struct settings settings;
            memcpy(&settings, input.data, sizeof settings);
            if (program) ioctl(master, TIOCSWINSZ, &settings.size);
            else start(&settings);
            fed = input.size;
            continue;
        }
        ssize_t written = write(master, input.data + fed, input.size - fed);
        if (written < 0) {
            silent_ms = 0; /* Signs of life are waiting behind these keys. */
            return moved;
        }
        fed += written;
        moved = true;
    }
}

static size_t forward(void) {
    size_t size = 0;
    for (ssize_t got; size < TERMINAL_RECORD_BYTES &&
                      (got = read(master, output.data + size, TERMINAL_RECORD_BYTES - size)) > 0;)
        size += got;
    if (size > 0) send(STDOUT, size);
    return size;
}

static void converse(void) {
    for (long long active = now_ms();;) {
        look();
        if (over || is_abandoned() || (terminated && !program)) return;
        bool traffic = feed();
        if (channel_has_room(&channel)) traffic |= forward() > 0;
        if (traffic) active = now_ms();
        struct pollfd watched[] = {
            {.fd = master, .events = (channel_has_room(&channel) ? POLLIN : 0) | (fed < input.size ? POLLOUT : 0)},
            {.fd = signals, .events = POLLIN},
        };
        poll(watched, 2, now_ms() - active < QUIET_MS ? BUSY_PAUSE_MS : QUIET_PAUSE_MS);
    }
}

/* Stays until qsub has read everything and removed the directory, since that of a finished job is swept away. */
static void say_goodbye(void) {
    for (size_t total = 0, size; total < LAST_OUTPUT_BYTES && (size = forward()) > 0;) total += size;
    output.data[0] = (char)(WIFSIGNALED(ending) ? 128 + WTERMSIG(ending) : WEXITSTATUS(ending));
    send(OVER, 1);
    for (silent_ms = 0; !is_abandoned() && !(terminated && silent_ms > PARTING_MS); look()) poll(NULL, 0, BUSY_PAUSE_MS);
}

/* Whatever ignores the hang-up is the shepherd's to end. */
static void hang_up(void) {
    close(master);
    for (long long deadline = now_ms() + PARTING_MS; program && !over && now_ms() < deadline; look())
        poll(NULL, 0, BUSY_PAUSE_MS);
    channel_remove(&channel);
    if (!over) ending = SIGHUP;
}

static _Noreturn void end_as_the_program_did(void) {
    int number = terminated && (is_shell || !program) ? SIGTERM : WIFSIGNALED(ending) ? WTERMSIG(ending) : 0;
    if (!number) exit(WEXITSTATUS(ending));
    die_quietly_of(number);
}

int serve_terminal(char **arguments) {
    if (!(channel.directory = own_stream("SYMQ_TERMINAL_KEY"))) {
        fputs("symq: --terminal is a part of qsub -I and is not run by hand\n", stderr);
        return 2;
    }
    setenv("TERM", arguments[0], 1);
    is_shell = strcmp(arguments[1], "shell") == 0;
    words = arguments + 2;

    /* qsig signals every process of a job, and the program gets its own. */
    sigset_t set;
    sigfillset(&set);
    sigprocmask(SIG_SETMASK, &set, NULL);
    sigemptyset(&set);
    sigaddset(&set, SIGCHLD);
    sigaddset(&set, SIGTERM);
    signals = signalfd(-1, &set, SFD_NONBLOCK | SFD_CLOEXEC);

    if (!channel_make(&channel)) return CANNOT_RUN;
    converse();
    if (over && !is_abandoned()) say_goodbye();
    else hang_up();
    end_as_the_program_did();
}
