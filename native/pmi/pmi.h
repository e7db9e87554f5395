/*
 * symq-pmi lets the tasks of one srun form one MPI world. It runs as the job's owner, in front of each task.
 *
 * The front opens a port on the loopback interface, names it in the variables that MPI libraries read, hands it to the
 * step's server on this host, and becomes the task's program. The first front on a host starts that server, which ends
 * with the host's last task. Until a task calls, the server has loaded nothing.
 *
 *   MPICH, Intel MPI  have their PMI client built in. No library serves it, so pmi1.c and pmi2.c answer its requests
 *   Open MPI          calls through libpmix. pmix.c loads the same library, and passes the bytes to the server in it
 *
 * Either way, all that passes between hosts is a *round*: each host gives some bytes, and gets those of all.
 * A *run* lasts from MPI_Init to MPI_Finalize. A task may make several, one after another, if every task does.
 * When a run cannot finish, every host kills its tasks and says why. Only the owner's processes are listened to.
 */
#pragma once

#include "../relay/relay.h"

#include <limits.h>
#include <stdio.h>
#include <sys/types.h>

#define NEVER_MS LLONG_MAX
/* For a task or host to start at all. One that has started may take as long as it likes to call MPI_Init. */
#define START_MS 60000
#define ALONE_HINT "give --mpi=none to run separate copies"

/* step.c: what srun says in SYMQ_PMI_STEP, and where this process is in it. */
struct host {
    const char *name, *key;
};
extern struct step {
    enum mode {
        PORT,
        DESCRIPTOR, /* a task inherits a socket as well */
        SINGLE,     /* the step has one task, in which any number of programs are each rank 0 of 1, and none ends it */
        OFF,        /* there is no server */
    } mode;
    const char *name, *mapping;
    const char *world; /* what MPI knows the step by */
    int size, host_count;
    struct host *hosts;
    int *host_of; /* by rank */
    int here;
} step;
/* Returns this task's rank, or -1. */
int step_read(void);

/* memory.c */
struct bytes {
    char *data;
    size_t size;
};
void *allocate(size_t count, size_t size);
/* A zero follows the data. */
void bytes_add(struct bytes *bytes, const void *data, size_t size);
void bytes_drop(struct bytes *bytes, size_t size);
void bytes_free(struct bytes *bytes);

/* sockets.c */
#define MOST_PASSED 3
/* These return -1 and set errno on failure. */
int loopback_listen(void);
int loopback_port(int socket);
/* The inode of the caller's own socket, or 0 unless that belongs to our user. */
ino_t loopback_caller(int connection);
/* Makes a listening socket deaf to all but loopback_connect. */
bool loopback_guard(int listener);
int loopback_connect(int listener);
bool is_own_user(int unix_socket);
bool send_all(int socket, const void *data, size_t size);
bool send_descriptors(int socket, int number, const int *descriptors, int count);
/* Returns how many came. */
int receive_descriptors(int socket, int *number, int descriptors[MOST_PASSED]);

/* processes.c */
bool process_has_ended(pid_t pid);
/* Calls back for each of our user's processes that has one of the sockets open. */
void each_holder(const ino_t *sockets, int count, void (*found)(pid_t pid));
/* The path of a library that the process has loaded, or null. */
char *loaded_library(pid_t pid, const char *name);

/* server.c */
struct task {
    int rank;
    pid_t pid; /* 0 until it has started */
    bool ended;
    int errors, listener, pidfd; /* `errors` is its stderr */
    int runs;                    /* that it has begun */
    struct caller *running;      /* null between runs */
    _Atomic bool admitted, finalized; /* of that run. libpmix's thread sets these */
};
struct caller {
    struct task *task;
    int socket;
    int upstream; /* to libpmix's server, or -1 */
    ino_t far_end;
    enum { UNKNOWN, PMI_1, PMI_2, PMIX, REFUSED } protocol;
    struct bytes unread;
    bool in_barrier;
    void *own_keys; /* in a SINGLE step, where no key is shared */
    char *awaited; /* a key that a task of this host has yet to put */
    struct caller *next;
};
extern struct task *tasks; /* this host's, in order of rank */
extern int task_count;
/* Null if it is another host's. */
struct task *task_of(int rank);
_Noreturn void serve_host(int door);

/* world.c: when a step cannot go on, and how it is ended. */
/* False if the caller is to get no answer. */
bool run_begin(struct caller *caller);
void run_abort(const struct task *task);
void run_finalize(struct caller *caller);
/* The caller has gone. */
void run_end(struct caller *caller);
/* It has asked for something that is not served. */
void run_refuse(struct caller *caller, const char *command);
void world_note_end(const struct task *task);
void world_note_round(void);
/* The first reason counts. Tasks get that long to end by themselves, and the reason is said only if one has not. */
__attribute__((format(printf, 2, 3))) void world_fail(int grace_ms, const char *pattern, ...);
bool world_has_failed(void);
/* Acts on the time and on what other hosts have said. */
void world_check(void);
bool job_is_ending(void);

/* exchange.c: what passes between hosts. With one host it touches no file. */
struct departure {
    int rank, runs;
};
extern struct news {
    struct departure earliest; /* of the ended tasks, the one with the fewest runs; INT_MAX of them if there is none */
    const char *failure;
    int grace_ms; /* that goes with it */
    const char *absent; /* a host whose server has not been seen */
} news;
/* Every host must give the same kind. The callback gets the hosts' bytes end to end, and frees them. */
void round_begin(char kind, const void *data, size_t size, void (*complete)(struct bytes all));
void exchange_departure(struct departure departure);
void exchange_failure(int grace_ms, const char *reason);
/* Writes what is due and reads what has come. Returns whether a round has moved on. */
bool exchange_look(void);
/* False if something could not be written, and it should be called again. */
bool exchange_leave(void);

/* store.c: the keys and values of PMI-1 and PMI-2. */
#define KEY_BYTES 256
#define VALUE_BYTES 1024
bool store_put(struct caller *caller, const char *key, const char *value);
const char *store_get(const struct caller *caller, const char *key);
void store_forget(struct caller *caller);
/* For this host alone, and at once. */
bool store_put_local(const char *key, const char *value);
const char *store_get_local(const char *key);
/* What a launcher is expected to know, under its usual key; else null. */
const char *store_fact(const char *key);
/* When all the step's tasks have entered, what they have put is everywhere, and each is released. */
void store_barrier(struct caller *caller);

/* pmi1.c, pmi2.c: each answers the first of the caller's unread requests, and is false if that is not yet whole. */
bool pmi1_answer(struct caller *caller);
void pmi1_release(struct caller *caller);
bool pmi2_answer(struct caller *caller);
void pmi2_release(struct caller *caller);

/* pmix.c */
/* Sets the caller's `upstream`, or returns why it cannot. */
const char *pmix_attach(struct caller *caller);
void pmix_detach(struct caller *caller);
/* Readable when libpmix's thread has left something for pmix_take_request; -1 until it is loaded. */
int pmix_requests(void);
void pmix_take_request(void);
void pmix_stop(void);
