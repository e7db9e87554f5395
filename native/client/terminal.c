#include "client.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <termios.h>
#include <unistd.h>

/* Where symq.app.resident.ResidentModes looks for the user's stdin: Java takes a socket only from descriptor 0. */
enum { USERS_STDIN = 3 };

static struct termios settings;
static bool have_settings;
static volatile pid_t jvm;

static void pass_on(int number) {
    kill(jvm, number);
}

pid_t start_terminal_jvm(const struct place *place, int connection) {
    have_settings = tcgetattr(STDIN_FILENO, &settings) == 0;
    signal(SIGCHLD, SIG_DFL);
    jvm = fork();
    if (jvm == 0) {
        int moved = fcntl(connection, F_DUPFD_CLOEXEC, USERS_STDIN + 1);
        if (moved < 0 || dup2(STDIN_FILENO, USERS_STDIN) < 0 || dup2(moved, STDIN_FILENO) < 0) _exit(127);
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        become_jvm(place, (char *[]){"once", NULL}, ON_TERMINAL);
    }
    if (jvm < 0) return -1;
    /* The JVM decides what the keys mean, and the shell must not get its terminal back before the JVM has gone. */
    signal(SIGINT, SIG_IGN);
    signal(SIGQUIT, SIG_IGN);
    signal(SIGTERM, pass_on);
    signal(SIGHUP, pass_on);
    return jvm;
}

_Noreturn void leave_terminal(int status) {
    int ending = await_exit(jvm);
    signal(SIGTERM, SIG_IGN);
    signal(SIGHUP, SIG_IGN);
    /* In the background the terminal is someone else's. */
    if (have_settings && tcgetpgrp(STDIN_FILENO) == getpgrp()) {
        struct termios now = settings;
        bool left_raw = tcgetattr(STDIN_FILENO, &now) == 0 && now.c_lflag != settings.c_lflag;
        /* Plain text, a cursor, ordinary keys and pasting; and the main screen, if a full-screen view was up. */
        const char *undo = now.c_lflag & ISIG ? "\033[m\033[?1l\033>\033[?2004l\n"
                                              : "\033[m\033[?7h\033[?25h\033[?1l\033>\033[?1049l";
        if (left_raw) write_all(STDOUT_FILENO, undo, strlen(undo));
        tcsetattr(STDIN_FILENO, TCSADRAIN, &settings);
    }
    exit(status >= 0 ? status : ending ? ending : 1);
}
