/* The user's own machine, when SYMQ_SPOOL is an ssh:// address. It needs no JVM. See docs/reference/jobs/remote.md. */
#include "client.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

/* A request that goes as one argument, in hexadecimal, must fit in the 128 kB that Linux allows. */
enum { ARGUMENT_REQUEST_BYTES = 60000, CHATTER_BYTES = 1 << 20, SSH_FAILED = 255 };

#define DIGITS "0123456789"
#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ" DIGITS "._-@:"

/* Has no quote, backslash, '!' or newline, so that it is one word in any login shell. */
#define FIND_SYMQ                                                                                         \
    "r=$1; shift; for p do command -v \"$p\" >/dev/null && exec \"$p\" --far \"$r\"; done; "              \
    "echo \"symq is not on the login host as any of: $*; set SYMQ_REMOTE_BIN to its directory\" >&2; exit 127"

struct server {
    const char *address, *path;
    char *destination, *port;
};

/* Pairs of a path and the reply that reading it gave, for when the command starts again with a terminal. */
static struct buffer files_read;

static _Noreturn void refuse_address(const char *why) {
    complain("SYMQ_SPOOL %s; write it as ssh://[USER@]HOST[:PORT]/PATH", why);
    exit(1);
}

static struct server parse_address(const char *address) {
    const char *rest = address + strlen(SSH_SCHEME);
    size_t length = strcspn(rest, "/");
    struct server server = {.address = address, .path = rest + length, .destination = checked(strndup(rest, length))};
    char *at = strrchr(server.destination, '@'), *host = at ? at + 1 : server.destination, *after = host;
    char *bracket = *host == '[' ? strchr(host, ']') : NULL;
    if (bracket) {
        memmove(bracket, bracket + 1, strlen(bracket));
        memmove(host, host + 1, strlen(host));
        after = bracket - 1;
    }
    if ((server.port = strchr(after, ':'))) {
        *server.port++ = '\0';
        long port = server.port[strspn(server.port, DIGITS)] ? 0 : strtol(server.port, NULL, 10);
        if (port < 1 || port > 65535) refuse_address("has no number from 1 to 65535 after the host's colon");
    }
    if (!*host || *host == '-' || *server.destination == '-' || at == server.destination ||
        server.destination[strspn(server.destination, NAME_CHARACTERS)] || memchr(server.destination, ':', host - server.destination))
        refuse_address("has no usable user or host name");
    return server;
}

/* Single quotes do not protect '!' in csh, nor a backslash in fish. */
static char *quoted(const char *word) {
    struct buffer text = {0};
    append(&text, "'", 1);
    for (; *word; word++) {
        if (strchr("'\\!", *word)) append(&text, (char[]){'\'', '\\', *word, '\''}, 4);
        else append(&text, word, 1);
    }
    append(&text, "'", 2);
    return text.bytes;
}

static char *far_command(const char *request, const char *root) {
    const char *bin = variable("SYMQ_REMOTE_BIN");
    char *places = bin ? quoted(format("%s/symq", strncmp(bin, "~/", 2) == 0 ? bin + 2 : bin))
                       : format("symq .local/bin/symq %s", quoted(format("%s/bin/symq", root)));
    return format("exec sh -c '%s' sh %s %s", FIND_SYMQ, request, places);
}

/* With no channel, ssh has our own descriptors and asks for a terminal. */
static pid_t start_ssh(const struct server *server, char *command, int channel) {
    signal(SIGCHLD, SIG_DFL);
    pid_t child = fork();
    if (child > 0) return child;
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        if (channel >= 0 && (dup2(channel, STDIN_FILENO) < 0 || dup2(channel, STDOUT_FILENO) < 0)) _exit(SSH_FAILED);
        /* Some tools take all that qsub writes, a banner too, for the id. */
        char *words[16] = {"ssh", channel < 0 ? "-t" : "-T", "-oLogLevel=ERROR", "-oRemoteCommand=none"}, **next = words + 4;
        if (server->port) *next++ = format("-p%s", server->port);
        *next++ = "--";
        *next++ = server->destination;
        *next = command;
        execvp("ssh", words);
    }
    complain("cannot run ssh: %s", strerror(errno));
    _exit(SSH_FAILED);
}

static struct buffer make_request(const struct server *server, char **arguments) {
    struct buffer request = {0};
    put_text(&request, FAR_GREETING);
    put_text(&request, program_invocation_short_name);
    put_list(&request, arguments);
    put_text(&request, server->path);
    put_text(&request, variable("SYMQ_REMOTE_DIR") ? variable("SYMQ_REMOTE_DIR") : "");
    put_number(&request, terminals());
    const char *const passed[] = {"TZ", "NO_COLOR", "COLUMNS", "PBS_DPREFIX"};
    char *variables[sizeof passed / sizeof *passed + 1] = {0}, **next = variables;
    for (size_t i = 0; i < sizeof passed / sizeof *passed; i++)
        if (getenv(passed[i])) *next++ = format("%s=%s", passed[i], getenv(passed[i]));
    put_list(&request, variables);
    append(&request, files_read.bytes, files_read.size);
    return request;
}

/* NULL if it is too long. */
static char *as_argument(struct buffer request) {
    if (request.size > ARGUMENT_REQUEST_BYTES) return NULL;
    struct buffer hex = {0};
    for (size_t i = 0; i < request.size; i++) {
        unsigned char byte = request.bytes[i];
        append(&hex, (char[]){HEX_DIGITS[byte >> 4], HEX_DIGITS[byte & 15]}, 2);
    }
    append(&hex, "", 1);
    return hex.bytes;
}

/* Leaves the request on the login host, since `ps` would show a script on ssh's command line. NULL if that fails. */
static char *park(int channel, struct buffer request) {
    struct buffer reply = {0};
    if (!send_frame(channel, REQUEST, &request) || receive_frame(channel, &reply) != REPLY) return NULL;
    char *name = take_text(&reply);
    return name[strspn(name, NAME_CHARACTERS)] ? NULL : name;
}

static _Noreturn void run_on_terminal(const struct server *server, const char *request, const char *root) {
    int status = await_exit(start_ssh(server, far_command(request, root), -1));
    if (status == SSH_FAILED)
        complain("cannot connect to server %s, or the connection was lost; if the command had begun, its outcome is unknown",
                 server->address);
    exit(status);
}

/* Skips whatever the user's start-up files print. */
static bool await_greeting(int channel) {
    struct buffer heard = {0};
    const size_t length = strlen(FAR_GREETING);
    for (size_t size = 1; size < CHATTER_BYTES && read_up_to(channel, &heard, size) == 0 && heard.size == size; size++)
        if (size >= length && memcmp(heard.bytes + size - length, FAR_GREETING, length) == 0) return true;
    return false;
}

/* The other machine gets no file but those that the user named. */
static bool serve_file(int channel, struct buffer *call, char **arguments) {
    char *path = take_text(call);
    if (!is_named_in(arguments, path)) return false;
    struct buffer reply = {0};
    call->taken = 0;
    read_file(call, &reply);
    put_text(&files_read, path);
    put_bytes(&files_read, reply.bytes, reply.size);
    return send_frame(channel, REPLY, &reply);
}

/* Gives the frame that ended it, or 0. */
static int serve_calls(int channel, struct buffer *call, char **arguments) {
    for (;;) {
        int type = receive_frame(channel, call);
        if (type == EXIT || type == TERMINAL) return type;
        if (type == WRITE) write_output(call);
        else if (type == READ_FILE ? !serve_file(channel, call, arguments)
                                   : type != READ_STDIN || !answer_call(channel, type, call, NULL))
            return 0;
    }
}

/* Only a short cut: any other command that needs a terminal says so, at the cost of a second connection. */
static bool plainly_needs_terminal(char **arguments) {
    const char *name = program_invocation_short_name;
    if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO)) return false;
    if (strcmp(name, "qmgr") == 0) return !*arguments;
    if (strcmp(name, "symq") == 0) return *arguments && strcmp(*arguments, "top") == 0;
    bool interactive = false;
    for (struct stat file; *arguments && strcmp(*arguments, "--") != 0; arguments++) {
        interactive |= strcmp(*arguments, "-I") == 0;
        if (stat(*arguments, &file) == 0 && !S_ISDIR(file.st_mode)) return false;
    }
    return interactive && strcmp(name, "qsub") == 0;
}

_Noreturn void run_over_ssh(const char *address, char **arguments) {
    struct server server = parse_address(address);
    const char *root = installation_root();
    char *for_terminal = plainly_needs_terminal(arguments) ? as_argument(make_request(&server, arguments)) : NULL;
    if (for_terminal) run_on_terminal(&server, for_terminal, root);

    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        complain("cannot connect to server %s: %s", address, strerror(errno));
        exit(1);
    }
    pid_t ssh = start_ssh(&server, far_command("-", root), ends[1]);
    close(ends[1]);
    if (!await_greeting(ends[0])) {
        close(ends[0]);
        /* Workflow tools know an outage by these words. */
        complain("cannot connect to server %s: ssh ended with status %d, and nothing was done", address, await_exit(ssh));
        exit(1);
    }
    struct buffer request = make_request(&server, arguments), call = {0};
    int last = send_frame(ends[0], REQUEST, &request) ? serve_calls(ends[0], &call, arguments) : 0;
    if (last == TERMINAL) for_terminal = park(ends[0], make_request(&server, arguments));
    close(ends[0]);
    await_exit(ssh);
    if (last == EXIT) exit(status_after_output((int)take_number(&call)));
    if (for_terminal) run_on_terminal(&server, for_terminal, root);
    if (last == TERMINAL) {
        complain("cannot pass the command to a terminal on %s, and nothing was done", address);
        exit(1);
    }
    complain("the connection to %s was lost, so the outcome is unknown; look with qstat before you run it again", address);
    exit(1);
}
