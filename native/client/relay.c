/* Runs symq-relay: in this process's place, or for an interactive job as a child, which so outlives a resident. */
#include "client.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* symq.cli.UsersTerminal has the same numbers. */
enum { CUT_OFF = -2, WAIT_MS = 250 };

static volatile pid_t relay;
static int lifeline, status;
static char *stream;

/* Whoever knows a stream's name can take that name in the spool first, and ps shows arguments to everyone. */
static void move_to_variables(char **words) {
    static const char prefix[] = "SYMQ_RELAY_WORD=";
    struct buffer variables = {0};
    for (char **variable = environ; *variable; variable++)
        if (strncmp(*variable, prefix, strlen(prefix)) != 0) append(&variables, variable, sizeof *variable);
    for (char **word = words; *word; word++) append(&variables, &(char *){format("%s%s", prefix, *word)}, sizeof *word);
    append(&variables, &(char *){NULL}, sizeof(char *));
    environ = (char **)variables.bytes;
    *words = NULL;
}

/* The relay keeps this command's name, for its messages. */
_Noreturn void become_relay(const struct place *place, char **arguments) {
    char *relay = format("%s/libexec/symq-relay", place->root);
    static const char *const private[] = {"--attach", "--attachment", "--keyboard", "--step", "--allocation"};
    for (size_t i = 0; i < sizeof private / sizeof *private; i++)
        if (strcmp(*arguments, private[i]) == 0) move_to_variables(arguments + 1);
    struct buffer words = {0};
    append(&words, &program_invocation_short_name, sizeof(char *));
    do append(&words, arguments, sizeof *arguments);
    while (*arguments++);
    execv(relay, (char **)words.bytes);
    complain("cannot run %s: %s", relay, strerror(errno));
    exit(1);
}

static void await_relay(void) {
    int how = 0;
    while (waitpid(relay, &how, 0) < 0 && errno == EINTR) continue;
    relay = 0;
    status = WIFEXITED(how) ? WEXITSTATUS(how) : CUT_OFF;
    close(lifeline);
}

static void stop_relay(void) {
    if (relay <= 0) return;
    kill(relay, SIGTERM);
    kill(relay, SIGCONT);
    await_relay();
}

/* The shell must not get its terminal back while it is raw. */
static void die_after_relay(int number) {
    stop_relay();
    signal(number, SIG_DFL);
    raise(number);
}

static void start_relay(const struct place *place, char **arguments) {
    int ends[2];
    signal(SIGCHLD, SIG_DFL);
    if (pipe2(ends, O_CLOEXEC) != 0 || (relay = fork()) < 0) {
        complain("cannot start the terminal's relay: %s", strerror(errno));
        exit(1);
    }
    if (relay == 0) {
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        fcntl(ends[1], F_SETFD, 0);
        become_relay(place, arguments);
    }
    close(ends[1]);
    lifeline = ends[0];
    status = STILL_RUNNING;
    signal(SIGTERM, die_after_relay);
    signal(SIGINT, die_after_relay);
    signal(SIGHUP, die_after_relay);
}

int attend(const struct place *place, char **arguments) {
    /* They are --keyboard SPOOL STREAM JOB. A launch that failed is tried again under another stream. */
    if (!*arguments || !stream || strcmp(stream, arguments[2]) != 0) {
        stop_relay();
        if (!*arguments) return status;
        stream = format("%s", arguments[2]);
        start_relay(place, arguments);
    }
    if (relay > 0 && readable_by(lifeline, now_ms() + WAIT_MS)) await_relay();
    return status;
}
