/* The user's terminal, while it stands for one on another host. */
#include "terminal.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define LONGEST_PAUSE_MS 50
/* For this long after a key its echo is due, and worth looking for every millisecond or so. */
#define ECHO_DUE_MS 60

bool in_foreground(int fd) {
    pid_t foreground = tcgetpgrp(fd);
    return foreground < 0 || foreground == getpgrp();
}

bool make_raw(const struct termios *usual) {
    struct termios raw = *usual;
    cfmakeraw(&raw);
    return tcsetattr(STDIN_FILENO, TCSADRAIN, &raw) == 0;
}

void restore_terminal(const struct termios *usual, bool cut_short) {
    /* In the background the terminal is someone else's. */
    if (!in_foreground(STDIN_FILENO)) return;
    /* Plain text, a cursor, the main screen, ordinary keys and pasting, which the program had no chance to ask for. */
    if (cut_short) dprintf(STDOUT_FILENO, "\033[m\033[?25h\033[?1047l\033[?1l\033>\033[?1000l\033[?2004l");
    tcsetattr(STDIN_FILENO, TCSADRAIN, usual);
}

void pack_settings(struct settings *settings, struct packet *packet) {
    ioctl(STDIN_FILENO, TIOCGWINSZ, &settings->size);
    packet->kind = SETTINGS;
    packet->size = sizeof *settings;
    memcpy(packet->data, settings, sizeof *settings);
}

bool read_keys(struct packet *packet) {
    static bool in_line, after_tilde;
    char keys[TERMINAL_RECORD_BYTES];
    ssize_t got = read(STDIN_FILENO, keys, sizeof keys);
    packet->kind = STDIN;
    packet->size = 0;
    for (ssize_t i = 0; i < got; i++) {
        if (after_tilde && keys[i] == '.') return false;
        if (after_tilde && keys[i] != '~') packet->data[packet->size++] = '~';
        after_tilde = !in_line && keys[i] == '~';
        if (!after_tilde) packet->data[packet->size++] = keys[i];
        in_line = keys[i] != '\r' && keys[i] != '\n';
    }
    return got > 0 || (got < 0 && (errno == EINTR || errno == EAGAIN));
}

int keyboard_pause(int last_ms, bool traffic, long long typed) {
    int pause_ms = now_ms() - typed < ECHO_DUE_MS && !traffic ? 1 : next_pause(last_ms, traffic);
    return pause_ms < LONGEST_PAUSE_MS ? pause_ms : LONGEST_PAUSE_MS;
}
