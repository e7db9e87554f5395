#include "client.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A connection that lasts STEADY_MS starts the count of losses again. */
enum { RESIDENT_TRIES = 3, LOSSES_IN_A_ROW = 8, STEADY_MS = 10000 };

struct command {
    char **arguments;
    struct place place;
    char *token;        /* the latest point of resumption, or NULL */
    pid_t own_jvm;      /* or 0 */
    enum jvm_kind kind; /* SPAWNED, unless it has asked for a JVM to itself */
    bool write_failed;
};

/* Otherwise the socket could become descriptor 1, and output be written into it. */
static void fill_standard_descriptors(void) {
    for (int fd = 0; fd <= STDERR_FILENO; fd++) {
        if (fcntl(fd, F_GETFD) < 0 && open("/dev/null", O_RDWR) != fd) exit(1);
    }
}

static void put_build_id(struct buffer *request, const struct place *place) {
    struct buffer id = {0};
    int fd = open(format("%s/lib/build-id", place->root), O_RDONLY | O_CLOEXEC);
    read_up_to(fd, &id, 256);
    close(fd);
    put_bytes(request, id.bytes, id.size);
}

static bool send_request(int connection, const struct command *command) {
    const struct place *place = &command->place;
    mode_t mask = umask(0);
    umask(mask);
    struct buffer request = {0};
    put_build_id(&request, place);
    put_text(&request, program_invocation_short_name);
    put_list(&request, command->arguments);
    put_list(&request, environ);
    put_text(&request, place->directory);
    put_number(&request, mask);
    put_number(&request, geteuid());
    put_text(&request, place->machine);
    put_number(&request, isatty(0) | isatty(1) << 1 | isatty(2) << 2);
    put_text(&request, place->local);
    put_text(&request, place->local_flaw);
    put_text(&request, place->socket);
    put_list(&request, (char *[]){command->token, NULL});
    return send_frame(connection, REQUEST, &request);
}

static void write_output(struct command *command, struct buffer *call) {
    int fd = (int)take_number(call);
    size_t size;
    const char *bytes = take_bytes(call, &size);
    int error = write_all(fd, bytes, size);
    if (!error) return;
    if (!command->write_failed && fd == STDOUT_FILENO)
        complain("cannot write the output: %s; the command was carried out all the same, so look with qstat",
                 strerror(error));
    command->write_failed = true;
    if (error == EPIPE) exit(1); /* SIGPIPE is ignored, or it would have ended us. */
}

static void hang_up(int connection, struct command *command) {
    close(connection);
    if (command->own_jvm) await_exit(command->own_jvm);
    command->own_jvm = 0;
}

/* The relay keeps this command's name, for its messages. */
static _Noreturn void become_relay(const struct place *place, char **arguments) {
    char *relay = format("%s/libexec/symq-relay", place->root);
    struct buffer words = {0};
    append(&words, &program_invocation_short_name, sizeof(char *));
    do append(&words, arguments, sizeof *arguments);
    while (*arguments++);
    execv(relay, (char **)words.bytes);
    complain("cannot run %s: %s", relay, strerror(errno));
    exit(1);
}

/* Returns only if the command did not finish: whether it may have begun. */
static bool converse(int connection, struct command *command) {
    static struct buffer call;
    if (!send_request(connection, command)) return false;
    for (;;) {
        int type = receive_frame(connection, &call);
        switch (type) {
        case RETRY: return false;
        case ALONE: command->kind = SPAWNED_ALONE; return false;
        case TERMINAL: command->kind = ON_TERMINAL; return false;
        case PING: break;
        case WRITE: write_output(command, &call); break;
        case MARK:
            free(command->token);
            command->token = take_text(&call);
            break;
        case EXEC:
            hang_up(connection, command);
            become_jvm(&command->place, take_list(&call), IN_PLACE);
        case RELAY:
            hang_up(connection, command);
            become_relay(&command->place, take_list(&call));
        case EXIT: {
            int status = (int)take_number(&call);
            if (command->kind == ON_TERMINAL) leave_terminal(status);
            exit(status == 0 && command->write_failed ? 1 : status);
        }
        default:
            if (!answer_call(connection, type, &call, &command->place)) return true;
        }
    }
}

int main(int count, char **words) {
    fill_standard_descriptors();
    struct command command = {.arguments = count > 0 ? words + 1 : words, .place = find_place(), .kind = SPAWNED};
    for (int losses = 0; losses < LOSSES_IN_A_ROW; losses++) {
        enum jvm_kind kind = command.kind;
        int connection = losses < RESIDENT_TRIES && kind == SPAWNED ? reach_resident(&command.place) : -1;
        if (connection < 0) connection = reach_own_jvm(&command.place, kind, &command.own_jvm);
        int64_t began = now_ms();
        bool may_have_begun = converse(connection, &command);
        if (kind == ON_TERMINAL) {
            close(connection);
            leave_terminal(-1);
        }
        hang_up(connection, &command);
        if (may_have_begun && !command.token) break;
        if (now_ms() - began > STEADY_MS) losses = -1;
    }
    complain("the symq process that ran this command has died, so the outcome is unknown; look with qstat before "
             "you run it again");
    return 1;
}
