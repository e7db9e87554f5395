/*
 * An interactive job's terminal. The job's program is the end in pty.c, and qsub's child is the end in keyboard.c.
 * Whichever comes first makes their directory. The keyboard's end sends SETTINGS, the other starts the program and
 * answers READY, and then bytes pass both ways until OVER.
 */
#pragma once

#include "relay.h"

#include <sys/ioctl.h>
#include <termios.h>

/* Sent first, at each resize, and at least this often, as a sign of life. */
#define SETTINGS_EVERY_MS 10000
struct settings {
    struct winsize size;
    struct termios modes;
};

/* pty.c: returns the master, which does not block, or -1. */
int open_terminal(const struct settings *settings, int *slave);

/* own_terminal.c. It is that of stdin. */
bool in_foreground(int fd); /* true for what is no terminal of ours. In the background, to read would stop us */
bool make_raw(const struct termios *usual);
void restore_terminal(const struct termios *usual, bool cut_short);
void pack_settings(struct settings *settings, struct packet *packet); /* with the size that it has now */
/* At the start of a line "~." leaves, and "~~" is one tilde. False if the user has left, or the terminal is gone. */
bool read_keys(struct packet *packet);
int keyboard_pause(int last_ms, bool traffic, long long typed); /* as next_pause, given the time of the last key */

/* More than a pseudo-terminal holds. What the program left running may write for ever. */
#define LAST_OUTPUT_BYTES (128 << 10)

/* Small, so that little output is still on its way when Ctrl-C stops a flood. */
#define TERMINAL_RECORD_BYTES (16 << 10)
