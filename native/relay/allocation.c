/*
 * The end that salloc becomes: it runs the user's command here, while hold.c keeps the job open. Its spec has
 *
 *   arg, directory, env  the command                withheld  the job's variables that are not for the command
 *   kill_signal  for the command, if the job is ended first       deadline  of the job, in seconds since 1970
 */
#include "steps.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define PAUSE_MS 100

static struct spec spec;
static struct channel hold = {.sends = "none.", .receives = "out."};
static struct packet packet;
static bool revoked;

/* Says whether the job's variables have come. */
static bool hear_from_job(void) {
    bool over = attempt_is_over(&spec);
    channel_look(&hold);
    bool heard = channel_receive(&hold, &packet);
    if (heard && packet.kind == READY) return true;
    if (!heard && !over && !hold.gone) return false;
    revoked = true;
    long long deadline = spec_number(&spec, "deadline");
    if (deadline >= 0 && time(NULL) >= deadline)
        say("Job %s has exceeded its time limit and its allocation has been revoked.", spec_text(&spec, "job"));
    else inform(&spec, "Job allocation %s has been revoked.", spec_text(&spec, "job"));
    return false;
}

static bool is_withheld(const char *variable) {
    size_t length = strcspn(variable, "=");
    for (char **name = spec_list(&spec, "withheld"); *name; name++)
        if (strlen(*name) == length && strncmp(*name, variable, length) == 0) return true;
    return false;
}

static _Noreturn void become_command(const sigset_t *mask) {
    sigprocmask(SIG_SETMASK, mask, NULL);
    for (char *variable = packet.data; variable < packet.data + packet.size; variable += strlen(variable) + 1)
        if (!is_withheld(variable)) putenv(variable);
    for (char **variable = spec_list(&spec, "env"); *variable; variable++) putenv(*variable);
    char **words = spec_list(&spec, "arg"), *directory = spec_text(&spec, "directory");
    if (directory && chdir(directory) != 0) {
        say("error: chdir(%s): %s", directory, strerror(errno));
        _exit(1);
    }
    execvp(*words, words);
    say("error: _fork_command: Unable to %s command \"%s\": %s", errno == ENOENT ? "find" : "exec", *words, strerror(errno));
    _exit(1);
}

/* The keys' signals reach the command by themselves. */
static int await_command(pid_t command, int signals) {
    for (int status;;) {
        if (waitpid(command, &status, WNOHANG) == command)
            return WIFSIGNALED(status) ? SIGNALLED + WTERMSIG(status) : WEXITSTATUS(status);
        poll(&(struct pollfd){.fd = signals, .events = POLLIN}, 1, revoked ? -1 : PAUSE_MS);
        for (struct signalfd_siginfo got; read(signals, &got, sizeof got) > 0;) {
            if (got.ssi_signo == SIGTERM || got.ssi_signo == SIGHUP) kill(command, got.ssi_signo);
            if (got.ssi_signo == SIGHUP) return SIGNALLED + SIGHUP;
        }
        if (revoked) continue;
        hear_from_job();
        if (revoked && spec_text(&spec, "kill_signal")) kill(command, spec_number(&spec, "kill_signal"));
    }
}

static int watch_signals(sigset_t *before) {
    sigset_t watched;
    sigfillset(&watched);
    const int as_they_are[] = {SIGTSTP, SIGTTIN, SIGCONT};
    for (size_t i = 0; i < sizeof as_they_are / sizeof *as_they_are; i++) sigdelset(&watched, as_they_are[i]);
    /* As under nohup. */
    struct sigaction hang_up;
    if (sigaction(SIGHUP, NULL, &hang_up) == 0 && hang_up.sa_handler == SIG_IGN) sigdelset(&watched, SIGHUP);
    sigprocmask(SIG_BLOCK, &watched, before);
    return signalfd(-1, &watched, SFD_NONBLOCK | SFD_CLOEXEC);
}

/* Slurm takes the signals by which a user leaves for no failure. */
static int status_for(int end) {
    int number = end - SIGNALLED;
    return number <= 0 ? end : number != SIGHUP && number != SIGINT && number != SIGQUIT && number != SIGKILL;
}

int run_in_allocation(int count, char **words) {
    spec = spec_of_words(count, words);
    hold.directory = spec_text(&spec, "hold");
    volatile struct progress *progress = guard_start(&spec, NULL);
    while (!hear_from_job() && !revoked) poll(NULL, 0, 5);

    sigset_t before;
    int signals = watch_signals(&before);
    bool has_terminal = tcgetpgrp(STDIN_FILENO) == getpgrp();
    pid_t command = revoked ? -1 : fork();
    if (command == 0) become_command(&before);
    if (command < 0 && !revoked) say("error: cannot start a process: %s", strerror(errno));
    progress->end = command < 0 ? 1 : await_command(command, signals);
    /* A shell that was killed has not given it back. */
    if (has_terminal && kill(-tcgetpgrp(STDIN_FILENO), 0) != 0) tcsetpgrp(STDIN_FILENO, getpgrp());

    if (!revoked) hear_from_job();
    if (!revoked) inform(&spec, "Relinquishing job allocation %s", spec_text(&spec, "job"));
    guard_finish();
    return status_for(progress->end);
}
