/*
 * The shepherd's own signals, which are all blocked. A shutdown or a logout sends SIGTERM or SIGHUP to it and to the job
 * alike, in no set order, and that is its only sign that the job's end was not the job's own doing.
 */
#include "shepherd.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#define SHELL_SIGNAL_BASE 128

static bool terminated;
static long long terminated_at;

int signals_open(void) {
    sigset_t wanted;
    sigemptyset(&wanted);
    sigaddset(&wanted, SIGCHLD);
    sigaddset(&wanted, SIGTERM);
    sigaddset(&wanted, SIGHUP);
    return signalfd(-1, &wanted, SFD_NONBLOCK | SFD_CLOEXEC);
}

void signals_take(int signals) {
    for (struct signalfd_siginfo taken; read(signals, &taken, sizeof taken) > 0;) {
        if (taken.ssi_signo == SIGCHLD) continue;
        terminated = true;
        terminated_at = monotonic_ms();
    }
}

bool terminated_since(long long since) { return terminated && terminated_at >= since; }

bool await_termination(struct control *control, long long since, long long patience, long long unattended_patience) {
    int signals = signals_open();
    for (long long began = monotonic_ms();;) {
        signals_take(signals);
        control_receive_for_later(control);
        long long left = began + (control->client_count ? patience : unattended_patience) - monotonic_ms();
        if (terminated_since(since) || left <= 0) break;
        control_wait(control, signals, left);
    }
    close(signals);
    return terminated_since(since);
}

bool looks_terminated(int status) {
    int signal = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status) - SHELL_SIGNAL_BASE;
    return signal == SIGTERM || signal == SIGHUP || signal == SIGKILL;
}

bool handles_sigterm(pid_t pid) {
    char path[64], line[256];
    snprintf(path, sizeof path, "/proc/%d/status", pid);
    FILE *status = fopen(path, "re");
    if (!status) return false;
    unsigned long long ignored = 0, caught = 0;
    while (fgets(line, sizeof line, status)) {
        if (strncmp(line, "Sig", 3) != 0) continue;
        sscanf(line, "SigIgn: %llx", &ignored);
        sscanf(line, "SigCgt: %llx", &caught);
    }
    fclose(status);
    return (ignored | caught) >> (SIGTERM - 1) & 1;
}
