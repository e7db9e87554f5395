/* The end of an interactive job that has the user's terminal. It exits as the program did, or else dies of a signal. */
#include "terminal.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static struct channel channel = {.sends = "in.", .receives = "out."};
static struct packet input, output;
static struct settings settings;
static bool ready, unsent;
static volatile sig_atomic_t ending_signal, resized = true;

static void note_signal(int number) {
    if (number == SIGWINCH) resized = true;
    else ending_signal = number;
}

static void show(const char *bytes, size_t size) {
    while (size > 0) {
        ssize_t written = write(STDOUT_FILENO, bytes, size);
        if (written >= 0) {
            bytes += written;
            size -= written;
        } else if (errno == EAGAIN) {
            poll(&(struct pollfd){.fd = STDOUT_FILENO, .events = POLLOUT}, 1, -1);
        } else if (errno != EINTR) {
            ending_signal = SIGHUP;
        }
        if (ending_signal) return;
    }
}

static void take_terminal(const char *job) {
    while (!make_raw(&settings.modes) && errno == EINTR && !ending_signal) continue;
    ready = true;
    dprintf(STDOUT_FILENO, "qsub: job %s ready\r\n\r\n", job);
}

static void give_terminal_back(bool cut_short) {
    if (ready) restore_terminal(&settings.modes, cut_short);
}

static void describe_terminal(void) {
    resized = false;
    pack_settings(&settings, &input);
    unsent = true;
}

/* Keys are read even when none is being taken, so that "~." works on a host that has died. */
static bool send_input(int pause_ms) {
    static long long described;
    if (!unsent && channel_has_room(&channel) && (resized || now_ms() - described > SETTINGS_EVERY_MS)) {
        described = now_ms();
        describe_terminal();
    } else if (poll(&(struct pollfd){.fd = ready && !unsent ? STDIN_FILENO : -1, .events = POLLIN}, 1, pause_ms) > 0) {
        if (!read_keys(&input)) ending_signal = SIGHUP;
        unsent = input.size > 0;
    }
    if (!unsent || ending_signal) return false;
    unsent = !channel_send(&channel, &input);
    return !unsent && input.kind == STDIN;
}

int attend_terminal(const char *spool, const char *name, const char *job) {
    channel.directory = format("%s/streams/%s", spool, name);
    if (tcgetattr(STDIN_FILENO, &settings.modes) != 0) die_of(SIGHUP);
    if (!channel_make(&channel)) {
        fprintf(stderr, "qsub: cannot make %s: %s\n", channel.directory, strerror(errno));
        die_of(SIGHUP);
    }
    const int noted[] = {SIGWINCH, SIGTERM, SIGHUP, SIGINT, SIGQUIT};
    for (size_t i = 0; i < sizeof noted / sizeof *noted; i++)
        sigaction(noted[i], &(struct sigaction){.sa_handler = note_signal}, NULL);

    long long typed = 0;
    for (int pause_ms = 0;;) {
        bool last_look = ending_signal, traffic = false;
        for (channel_look(&channel); channel_receive(&channel, &output); traffic = true) {
            if (output.kind == READY) take_terminal(job);
            if (output.kind == STDOUT) show(output.data, output.size);
            if (output.kind != OVER) continue;
            int status = (unsigned char)output.data[0];
            give_terminal_back(status > 128);
            channel_remove(&channel);
            return status;
        }
        if (last_look || channel.gone || channel.damaged) break;
        pause_ms = keyboard_pause(pause_ms, traffic, typed);
        if (send_input(pause_ms)) typed = now_ms();
    }
    give_terminal_back(true);
    if (channel.damaged) fprintf(stderr, "qsub: %s is damaged, so job %s is hung up; submit it again\n", channel.damaged, job);
    channel_mark(&channel, "kill");
    die_of(SIGHUP);
}
