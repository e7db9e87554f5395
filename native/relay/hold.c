/*
 * The program of a job that salloc or srun has made. It holds the job open until their guard says OVER, and ends as that
 * says. It sends READY with the job's variables, and ENDING if the job is ended first.
 */
#include "steps.h"

#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/signalfd.h>
#include <unistd.h>

#define LONGEST_PAUSE_MS 50
/* How long the command may be silent, as when its machine is lost. */
#define SILENCE_MS 600000

static struct channel channel = {.sends = "out.", .receives = "in."};
static struct packet packet;

static bool send_variables(void) {
    packet = (struct packet){.kind = READY};
    for (char **variable = environ; *variable; variable++) {
        size_t size = strlen(*variable) + 1;
        if (strncmp(*variable, "SLURM_", strlen("SLURM_")) != 0 || packet.size + size > sizeof packet.data) continue;
        memcpy(packet.data + packet.size, *variable, size);
        packet.size += size;
    }
    return channel_send(&channel, &packet);
}

static _Noreturn void end_as(int end) {
    channel_remove(&channel);
    if (end > SIGNALLED) die_quietly_of(end - SIGNALLED);
    exit(end);
}

int hold_job(bool attended) {
    /* Signals that are sent to the job are for its tasks. */
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, NULL);
    int signals = signalfd(-1, &all, SFD_NONBLOCK | SFD_CLOEXEC);
    if (!(channel.directory = own_stream("SYMQ_HOLD_KEY"))) {
        fputs("symq: --hold is a part of salloc and srun, and is not run by hand\n", stderr);
        return 2;
    }
    if (!channel_make(&channel) || !send_variables()) return CANNOT_RUN;

    long long silent_ms = 0, last = now_ms();
    for (int pause_ms = 0;; pause_ms = pause_ms < LONGEST_PAUSE_MS ? next_pause(pause_ms, false) : pause_ms) {
        poll(&(struct pollfd){.fd = signals, .events = POLLIN}, 1, attended ? pause_ms : -1);
        for (struct signalfd_siginfo got; read(signals, &got, sizeof got) > 0;) {
            bool ends = (pid_t)got.ssi_pid == getppid() ? means_job_is_ending(got.ssi_signo) : got.ssi_signo == SIGTERM;
            if (!ends) continue;
            packet = (struct packet){.kind = ENDING};
            channel_send(&channel, &packet);
            die_quietly_of(SIGTERM);
        }
        /* Time for which we were suspended, or the spool stalled, is not the command's silence. */
        long long now = now_ms();
        silent_ms += now - last < 1000 ? now - last : 0;
        last = now;
        for (channel_look(&channel); channel_receive(&channel, &packet); silent_ms = 0) {
            int end;
            memcpy(&end, packet.data, sizeof end);
            if (packet.kind == OVER) end_as(end);
        }
        if (attended && (channel.gone || channel.damaged || silent_ms > SILENCE_MS)) end_as(SIGNALLED + SIGHUP);
    }
}
