/*
 * The login host, where near.c's ssh runs `symq --far REQUEST`. This is then an ordinary client, but that the files
 * named in its arguments are the user's own machine's. With a REQUEST of "-" there is no terminal: the request comes on
 * stdin, and output, input and the exit status pass as frames too. Otherwise REQUEST is the request in hexadecimal, or
 * the name of a file in which the connection before this one parked it.
 */
#include "client.h"

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define PARKED ".symq-request."

static enum { AT_HOME, FRAMED, ON_SSH_TERMINAL } visit;
static struct buffer request; /* what is left of it is the files that were read already */
static char **named;
static int users_terminals;
static bool waiting;

int terminals(void) {
    return visit == FRAMED ? users_terminals : isatty(0) | isatty(1) << 1 | isatty(2) << 2;
}

bool is_named_in(char **arguments, const char *path) {
    for (; *arguments; arguments++) {
        const char *equals = strncmp(*arguments, "--", 2) == 0 ? strchr(*arguments, '=') : NULL;
        if (strcmp(*arguments, path) == 0 || (equals && strcmp(equals + 1, path) == 0)) return true;
    }
    return false;
}

static void pass_back(enum frame_type type, const struct buffer *call) {
    struct buffer copy = {0};
    append(&copy, call->bytes, call->size);
    if (!send_frame(STDOUT_FILENO, type, &copy)) exit(1);
}

static _Noreturn void fail(void) {
    struct buffer status = {0};
    put_number(&status, 1);
    if (visit == FRAMED) pass_back(EXIT, &status);
    exit(1);
}

/* In the home, because the next connection may reach another login host. */
static char *parking_place(const char *name) { return format("%s/%s", variable("HOME") ? variable("HOME") : ".", name); }

static _Noreturn void park_request(const struct buffer *call) {
    struct buffer whole = {0}, reply = {0};
    pass_back(TERMINAL, call);
    if (receive_frame(STDIN_FILENO, &whole) != REQUEST) exit(1);
    char *path = parking_place(PARKED "XXXXXX");
    int file = mkstemp(path);
    if (file < 0 || write_all(file, whole.bytes, whole.size) != 0 || close(file) != 0) {
        complain("cannot write %s on the login host: %s", path, strerror(errno));
        if (file >= 0) unlink(path);
        exit(1);
    }
    put_text(&reply, strrchr(path, '/') + 1);
    pass_back(REPLY, &reply);
    exit(0);
}

static void take_parked_request(const char *name) {
    char *path = parking_place(name);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0 || read_up_to(file, &request, SIZE_MAX) != 0) {
        complain("cannot read %s on the login host: %s", path, strerror(errno));
        exit(1);
    }
    close(file);
    unlink(path);
}

static void receive_request(const char *word) {
    visit = strcmp(word, "-") == 0 ? FRAMED : ON_SSH_TERMINAL;
    if (visit == FRAMED && (write_all(STDOUT_FILENO, FAR_GREETING, strlen(FAR_GREETING)) != 0 ||
                            receive_frame(STDIN_FILENO, &request) != REQUEST))
        exit(1);
    if (strncmp(word, PARKED, strlen(PARKED)) == 0) take_parked_request(word);
    for (const char *digits = HEX_DIGITS; word[0] && word[1] && strchr(digits, word[0]) && strchr(digits, word[1]); word += 2)
        append(&request, &(char){(char)((strchr(digits, word[0]) - digits) << 4 | (strchr(digits, word[1]) - digits))}, 1);
    if (!memmem(request.bytes, request.size, FAR_GREETING, strlen(FAR_GREETING))) {
        complain("the two machines have different versions of symq");
        fail();
    }
    take_text(&request);
}

static char *from_home(char *path) {
    if (path[0] != '~' || (path[1] && path[1] != '/')) return path;
    return format("%s%s", variable("HOME") ? variable("HOME") : ".", path + 1);
}

char **arrive(const char *word) {
    receive_request(word);
    program_invocation_short_name = take_text(&request);
    /* They would find out only once their job had started. */
    if (strcmp(program_invocation_short_name, "srun") == 0 || strcmp(program_invocation_short_name, "salloc") == 0) {
        complain("this does not work through an ssh:// spool; log in to its host and run it there");
        fail();
    }
    named = take_list(&request);
    char *spool = take_text(&request), *directory = from_home(take_text(&request));
    users_terminals = (int)take_number(&request);
    for (char **assignment = take_list(&request); *assignment; assignment++) putenv(*assignment);
    if (strlen(spool) > 1) setenv("SYMQ_SPOOL", strncmp(spool, "/~/", 3) == 0 ? from_home(spool + 1) : spool, 1);
    if (variable("HOME") && chdir(variable("HOME")) == 0) setenv("PWD", variable("HOME"), 1);
    if (*directory && chdir(directory) != 0) {
        complain("cannot enter %s, which SYMQ_REMOTE_DIR names, on the login host: %s", directory, strerror(errno));
        fail();
    }
    if (*directory == '/') setenv("PWD", directory, 1);
    return named;
}

static void ask_user(int connection, enum frame_type type, const struct buffer *call) {
    struct buffer reply = {0};
    pass_back(type, call);
    if (receive_frame(STDIN_FILENO, &reply) != REPLY) exit(1);
    send_frame(connection, REPLY, &reply);
}

static void recall_file(int connection, const char *path) {
    struct buffer reply = {0};
    for (struct buffer files = request; !reply.size && files.taken < files.size;) {
        bool found = strcmp(take_text(&files), path) == 0;
        size_t size;
        const char *bytes = take_bytes(&files, &size);
        if (found) append(&reply, bytes, size);
    }
    if (!reply.size) {
        put_text(&reply, strerror(ENOENT));
        put_text(&reply, "");
    }
    send_frame(connection, REPLY, &reply);
}

/* A command that has begun to wait reads only what its job writes, which is here whatever its name. */
static bool read_users_file(int connection, struct buffer *call) {
    char *path = take_text(call);
    call->taken = 0;
    bool users = !waiting && is_named_in(named, path);
    if (users && visit == FRAMED) ask_user(connection, READ_FILE, call);
    else if (users) recall_file(connection, path);
    free(path);
    return users;
}

/* As a frame, since ssh's own stderr could overtake the id. */
static void say_where(const struct place *place, struct buffer *exit_call) {
    if (strcmp(program_invocation_short_name, "qsub") != 0 || !(users_terminals & 1 << STDERR_FILENO) ||
        take_number(exit_call) != 0 || is_named_in(named, "--help") || is_named_in(named, "--version"))
        return;
    struct buffer note = {0};
    put_number(&note, STDERR_FILENO);
    put_text(&note, format("qsub: submitted from %s:%s; output files and relative paths are there\n", place->machine,
                           place->directory));
    pass_back(WRITE, &note);
}

bool answer_from_afar(int connection, enum frame_type type, struct buffer *call, const struct place *place) {
    if (visit == AT_HOME) return false;
    waiting |= type == MARK;
    if (type == READ_FILE) return read_users_file(connection, call);
    if (visit != FRAMED) return false;
    switch (type) {
    case WRITE: pass_back(type, call); return true;
    case READ_STDIN: ask_user(connection, type, call); return true;
    case PING:
        /* Nothing comes unasked but the end, and without a terminal sshd sends no SIGHUP. */
        if (readable_by(STDIN_FILENO, now_ms())) exit(1);
        return true;
    case CLAIM:
    case TERMINAL: park_request(call);
    case EXIT:
        say_where(place, call);
        pass_back(type, call);
        exit(0);
    case EXEC:
    case RELAY:
        complain("this does not work through an ssh:// spool; log in to %s and run it there", place->machine);
        fail();
    default: return false;
    }
}
