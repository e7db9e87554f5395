/*
 * The thin client: finds a JVM, describes this process to it, and does what it asks. See docs/internals/resident.md.
 * Each file calls only those that are declared above it.
 */
#ifndef SYMQ_CLIENT_H
#define SYMQ_CLIENT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

/* system.c */

struct buffer {
    char *bytes;
    size_t size, capacity, taken;
};

void append(struct buffer *buffer, const void *bytes, size_t size);
__attribute__((format(printf, 1, 2))) char *format(const char *pattern, ...);
__attribute__((format(printf, 1, 2))) void complain(const char *pattern, ...);
void *checked(void *allocation);
/* The value of an environment variable, or NULL if it is unset or empty. */
const char *variable(const char *name);
int64_t now_ms(void);
bool readable_by(int fd, int64_t deadline_ms);
/* These two give 0 or an errno value. */
int read_up_to(int fd, struct buffer *into, size_t limit);
int write_all(int fd, const char *bytes, size_t size);

/* wire.c: a frame is a type byte, a 32-bit length and fields. The Java side is symq.app.resident.Frame. */

enum frame_type {
    GREETING = 'G', REQUEST = 'Q', RETRY = 'Y', REPLY = 'A', PING = 'P', WRITE = 'W', READ_STDIN = 'I',
    READ_FILE = 'F', INSPECT = 'S', ACCOUNT = 'U', SPAWN = 'N', EXEC = 'E', MARK = 'M', EXIT = 'X',
    RELAY = 'R', ALONE = 'O', TERMINAL = 'T', CLAIM = 'C', ATTEND = 'D', SAVE_FILE = 'V',
};

void put_number(struct buffer *fields, int64_t number);
void put_bytes(struct buffer *fields, const void *bytes, size_t size);
void put_text(struct buffer *fields, const char *text);
void put_list(struct buffer *fields, char **texts);
int64_t take_number(struct buffer *fields);
const char *take_bytes(struct buffer *fields, size_t *size);
char *take_text(struct buffer *fields);
char **take_list(struct buffer *fields);
/* Also frees the fields. */
bool send_frame(int connection, enum frame_type type, struct buffer *fields);
/* Gives the type, or 0 if the connection is lost. */
int receive_frame(int connection, struct buffer *fields);

/* place.c: where things are. */

struct place {
    char *root;             /* of the installation */
    char *directory;        /* the working directory, or "" if it has been deleted */
    char *local;            /* the private local directory */
    const char *local_flaw; /* why that cannot be used, or "" */
    char *socket;           /* "" if no resident is to be used */
    char machine[256];
};

char *installation_root(void);
struct place find_place(void);

/* jvm.c: starting Java. */

enum { STILL_RUNNING = -1, NO_DEADLINE = -1 };

/* A JVM in this process's place; a child; or a child that ends when this process does, and has the full JIT or this
   process's terminal. */
enum jvm_kind { IN_PLACE, SPAWNED, SPAWNED_ALONE, ON_TERMINAL };

_Noreturn void become_jvm(const struct place *place, char **arguments, enum jvm_kind kind);
/* In a session of its own, with only these descriptors. */
pid_t start_jvm(const struct place *place, char **arguments, enum jvm_kind kind, int input, int output);
/* Waits until the JVM says that it is ready (STILL_RUNNING) or ends (its status); kills it at the deadline. */
int spawn_jvm(const struct place *place, char **arguments, struct buffer *output, int64_t deadline_ms);
int await_exit(pid_t child);

/* terminal.c: lending the terminal to a JVM. */

/* In this process group, with the user's stdin, stdout and stderr. */
pid_t start_terminal_jvm(const struct place *place, int connection);
/* Waits for that JVM, puts the terminal back as it was, and exits: with the JVM's own status if this one is -1. */
_Noreturn void leave_terminal(int status);

/* connect.c: both give a connection on which the JVM has greeted. */

/* Starts one if need be; -1 if none can be had. */
int reach_resident(const struct place *place);
/* Exits with a message if Java does not start. */
int reach_own_jvm(const struct place *place, enum jvm_kind kind, pid_t *child);

/* relay.c: running symq-relay. */

_Noreturn void become_relay(const struct place *place, char **arguments);
/* Starts it as a child with these arguments unless it has, or stops it if there are none. Waits a moment for it. */
int attend(const struct place *place, char **arguments);

/* calls.c: what a command asks of this process. Gives false if the connection is lost. */

bool answer_call(int connection, enum frame_type type, struct buffer *call, const struct place *place);
/* If so, the command has changed nothing yet, and another run of it will be given that input. */
bool holds_undelivered_input(void);
void read_file(struct buffer *call, struct buffer *reply);
void write_output(struct buffer *call);
/* Not 0 if any output was lost. */
int status_after_output(int status);

/* far.c and near.c: the two ends of a command that is run through ssh. */

#define SSH_SCHEME "ssh://"
/* Changes whenever what passes between them does. */
#define FAR_GREETING "\001symq far 1\n"
#define HEX_DIGITS "0123456789abcdef"

_Noreturn void run_over_ssh(const char *address, char **arguments);
/* Takes on the request's name, directory and variables, and gives its arguments. */
char **arrive(const char *request);
/* False if the frame is to be treated as it would be with no ssh. */
bool answer_from_afar(int connection, enum frame_type type, struct buffer *call, const struct place *place);
bool is_named_in(char **arguments, const char *path);
/* A bit for each of the user's standard descriptors that is a terminal. */
int terminals(void);

#endif
