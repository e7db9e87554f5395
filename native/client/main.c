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
    put_number(&request, terminals());
    put_text(&request, place->local);
    put_text(&request, place->local_flaw);
    put_text(&request, place->socket);
    put_list(&request, (char *[]){command->token, NULL});
    return send_frame(connection, REQUEST, &request);
}

static void hang_up(int connection, struct command *command) {
    close(connection);
    if (command->own_jvm) await_exit(command->own_jvm);
    command->own_jvm = 0;
}

/* Returns only if the command did not finish: whether it may have begun. */
static bool converse(int connection, struct command *command) {
    static struct buffer call;
    if (!send_request(connection, command)) return false;
    for (;;) {
        int type = receive_frame(connection, &call);
        if (answer_from_afar(connection, type, &call, &command->place)) continue;
        switch (type) {
        case RETRY: return false;
        case ALONE: command->kind = SPAWNED_ALONE; return false;
        case TERMINAL: command->kind = ON_TERMINAL; return false;
        case PING: break;
        case WRITE: write_output(&call); break;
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
            exit(status_after_output(status));
        }
        default:
            if (!answer_call(connection, type, &call, &command->place)) return !holds_undelivered_input();
        }
    }
}

static bool is_internal(char **arguments, const char *option) {
    return strcmp(program_invocation_short_name, "symq") == 0 && *arguments && strcmp(*arguments, option) == 0 && arguments[1];
}

int main(int count, char **words) {
    fill_standard_descriptors();
    char **arguments = count > 0 ? words + 1 : words;
    const char *spool = variable("SYMQ_SPOOL");
    /* An interactive job's program. Only the job's PATH knows where symq is on the host that it lands on. */
    if (is_internal(arguments, "--terminal") || is_internal(arguments, "--hold"))
        become_relay(&(struct place){.root = installation_root()}, arguments);
    if (is_internal(arguments, "--far")) arguments = arrive(arguments[1]);
    else if (spool && strncmp(spool, SSH_SCHEME, strlen(SSH_SCHEME)) == 0) run_over_ssh(spool, arguments);

    struct command command = {.arguments = arguments, .place = find_place(), .kind = SPAWNED};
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
    attend(&command.place, (char *[]){NULL});
    complain("the symq process that ran this command has died, so the outcome is unknown; look with qstat before "
             "you run it again");
    return 1;
}
