/*
 * symq-messages.so is preloaded in every process of a job that has --check-messages. In an MPI program it stands in
 * for the point-to-point calls, and compares each message that arrives with what its receiver asked for. It changes no
 * buffer, count or tag, and adds no message between MPI_Init and MPI_Finalize.
 *
 * The handler sets these, and the shepherd looks at the two paths:
 *
 *   SYMQ_CHECK_FAULT  a process that must end the job makes a symbolic link here, whose text is a letter, 'W' for a
 *                     wrong length or 'U' if it cannot be checked, and then the line for the job's stderr
 *   SYMQ_CHECK_MARK   rank 0 makes a file here, to show that the job has run a program under the check
 *   SYMQ_CHECK_ALOUD  set in an interactive job, which has no stderr, so that the process itself writes the line
 *
 * It is built without any MPI's header. Handles are integers in MPICH and pointers in Open MPI, and a call passes
 * either in a whole register or stack slot, so one set of functions serves both.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define EXPORTED __attribute__((visibility("default")))
#define PER_THREAD _Thread_local __attribute__((tls_model("initial-exec")))

#if defined __x86_64__ && defined __LP64__ && defined __GLIBC__
/* As old_glibc.c explains. These moved from libdl to libc in 2.34. */
__asm__(".symver dlopen, dlopen@GLIBC_2.2.5; .symver dlclose, dlclose@GLIBC_2.2.5;"
        ".symver dlsym, dlsym@GLIBC_2.2.5; .symver dladdr, dladdr@GLIBC_2.2.5");
#endif

typedef uintptr_t Handle; /* Above MPICH's 32 bits an argument has rubbish: see plain(). */
typedef void Errhandler(Handle *comm, int *error, void *first_extra, void *second_extra);

/* Room for either library's. */
typedef union {
    int fields[6];
    int64_t alignment;
} Status;

/* library.c: the MPI that this process has loaded. */
struct abi {
    size_t handle_bytes, status_bytes;
    int source_field, tag_field, error_field, cancelled_field; /* in a status */
    int any_source, no_process, truncated, in_status;
    void *ignored_status;
    Handle world, self, byte, no_info, no_request, errors_are_fatal, errors_abort;
    Errhandler *fatal; /* what errors_are_fatal calls, if the library exports that */
    bool tells_truncated_length, has_large_counts;
    bool destroys_before_raising; /* a freed communicator whose last request has failed, and with it the error's handler */
};
#define ANY_TAG (-1)
#define UNDEFINED (-32766)
extern struct abi abi;

/* The library's own functions, for the check's use. */
#define LIBRARY_CALLS(CALL)                                                                                            \
    CALL(Comm_rank, (Handle, int *))                                                                                   \
    CALL(Comm_size, (Handle, int *))                                                                                   \
    CALL(Comm_test_inter, (Handle, int *))                                                                             \
    CALL(Comm_group, (Handle, Handle *))                                                                               \
    CALL(Comm_remote_group, (Handle, Handle *))                                                                        \
    CALL(Comm_create_keyval, (void *, void *, int *, void *))                                                          \
    CALL(Comm_get_attr, (Handle, int, void *, int *))                                                                  \
    CALL(Comm_set_attr, (Handle, int, void *))                                                                         \
    CALL(Comm_create_errhandler, (Errhandler *, Handle *))                                                             \
    CALL(Comm_get_errhandler, (Handle, Handle *))                                                                      \
    CALL(Comm_set_errhandler, (Handle, Handle))                                                                        \
    CALL(Comm_call_errhandler, (Handle, int))                                                                          \
    CALL(Errhandler_free, (Handle *))                                                                                  \
    CALL(Error_class, (int, int *))                                                                                    \
    CALL(Group_size, (Handle, int *))                                                                                  \
    CALL(Group_translate_ranks, (Handle, int, const int *, Handle, int *))                                             \
    CALL(Group_free, (Handle *))                                                                                       \
    CALL(Type_size_x, (Handle, int64_t *))                                                                             \
    CALL(Get_elements_x, (const void *, Handle, int64_t *))                                                            \
    CALL(Test_cancelled, (const void *, int *))                                                                        \
    CALL(Barrier, (Handle))                                                                                            \
    CALL(Query_thread, (int *))                                                                                        \
    CALL(Isend, (const void *, int, Handle, int, int, Handle, Handle *))                                               \
    CALL(Irecv, (void *, int, Handle, int, int, Handle, Handle *))                                                     \
    CALL(Recv_init, (void *, int, Handle, int, int, Handle, Handle *))                                                 \
    CALL(Request_get_status, (Handle, int *, void *))                                                                  \
    CALL(Start, (void *))                                                                                              \
    CALL(Test, (Handle *, int *, void *))                                                                              \
    CALL(Request_free, (Handle *))                                                                                     \
    CALL(Win_create, (void *, intptr_t, int, Handle, Handle, Handle *))                                                \
    CALL(Win_lock_all, (int, Handle))                                                                                  \
    CALL(Win_unlock_all, (Handle))                                                                                     \
    CALL(Win_free, (Handle *))                                                                                         \
    CALL(Rget, (void *, int, Handle, int, intptr_t, int, Handle, Handle, Handle *))
#define AS_MEMBER(name, parameters) int(*name) parameters;
extern struct library_calls {
    LIBRARY_CALLS(AS_MEMBER)
} mpi;

/* A function that the check stands in for. */
struct entry {
    const char *name; /* with PMPI_ */
    void *_Atomic own;
    void *tool; /* a profiling tool's MPI_ function, which will call our PMPI_ one */
};
void resolve(struct entry *entry);
bool is_librarys_code(const void *address);

static inline Handle plain(Handle handle) { return abi.handle_bytes == sizeof(uint32_t) ? (uint32_t)handle : handle; }

static inline Handle handle_at(const void *handles, int index) {
    return abi.handle_bytes == sizeof(uint32_t) ? ((const uint32_t *)handles)[index] : ((const Handle *)handles)[index];
}

static inline int *status_at(void *statuses, int index) { return (int *)((char *)statuses + index * abi.status_bytes); }

int64_t bytes_of(int64_t count, Handle type);
int64_t bytes_in(const int *status);
bool was_cancelled(const int *status);
int class_of(int error);
bool may_be_truncation(int error); /* of one request, or of one among several */

/* world.c */
extern struct world {
    bool checking, threaded;
    int rank, size;
} world;
void lock_tables(void);
void unlock_tables(void);

/*
 * Defines MPI_name, and PMPI_name, which Fortran's bindings and profiling tools call. The braces that follow are run
 * for the program's calls, and have the library's function in `real`. The library's own calls pass, as it chooses
 * their lengths, unless a file asks for those too.
 */
#ifndef FOR_ANY_CALLER
#define FOR_ANY_CALLER false
#endif
#define LISTED(...) __VA_ARGS__
#define STAND_IN(name, parameters, arguments)                                                                          \
    static struct entry entry_##name = {"PMPI_" #name, NULL, NULL};                                                    \
    static int checked_##name(int(*real) parameters, LISTED parameters);                                               \
    static inline int enter_##name(bool profiled, const void *caller, LISTED parameters) {                             \
        if (!entry_##name.own) resolve(&entry_##name);                                                                 \
        int(*real) parameters = entry_##name.own, (*tool)parameters = entry_##name.tool;                               \
        if (!world.checking || (!FOR_ANY_CALLER && is_librarys_code(caller))) return real arguments;                   \
        return profiled && tool ? tool arguments : checked_##name(real, LISTED arguments);                             \
    }                                                                                                                  \
    EXPORTED int MPI_##name parameters { return enter_##name(true, __builtin_return_address(0), LISTED arguments); }   \
    EXPORTED int PMPI_##name parameters { return enter_##name(false, __builtin_return_address(0), LISTED arguments); } \
    static int checked_##name(int(*real) parameters, LISTED parameters)

/* For a macro that defines a call by its name and the type of its counts. MPI 4 has each twice. */
#define WITH_BOTH_COUNTS(DEFINE, name) DEFINE(name, int) DEFINE(name##_c, int64_t)

/* environment.c */
const char *fault_path(void); /* NULL outside a job */
const char *mark_path(void);
bool speaks_aloud(void);
char *variable_named(const char *name);
void lift_barriers(void);

/* verdict.c: these end the job. */
#define UNKNOWN_LENGTH (-1) /* but more than was asked for */
_Noreturn void wrong_length(int sender, int64_t sent, int64_t asked);
_Noreturn __attribute__((format(printf, 1, 2))) void cannot_check(const char *format, ...);
void *allocate(size_t count, size_t size); /* zeroed */
void mark_job_as_checked(void);

/* communicators.c: what is known of one, which lasts until it is freed and all who hold it have let go. */
struct communicator;
void communicators_start(void);
void at_finalize(int (*function)(void)); /* after the program's own callbacks, which may pass messages */
struct communicator *communicator_of(Handle comm); /* NULL if it is not valid, which the library will report */
struct communicator *hold(struct communicator *communicator);
void let_go(struct communicator *communicator);
int world_rank(struct communicator *communicator, int rank); /* of a peer; negative if there is no such */

/* errors.c: between these two, a truncation comes back to us and does not reach the program's error handler. */
void errors_start(void);
void guard_errors_of(Handle comm);
void defer_errors(void);
void stop_deferring(void);
int raise_deferred(int error); /* once it is known to be no message's fault; returns it */
int test_quietly(Handle *request, int *done, Status *status); /* a truncation is only returned */
/* Polls a request for up to that long, not counting time for which the process is stopped. */
bool completes_within(int seconds, Handle *request, Status *status, int *error);

/* operations.c: a table of what the program has begun, by request or by message. */
struct operation {
    enum { RECEIVE, PERSISTENT_SEND, PROBED } kind;
    Handle handle;
    bool active;
    struct communicator *communicator; /* held */
    int peer, tag;
    int64_t bytes;
    uint64_t turn; /* receives are numbered as they are posted */
    struct operation *next;
};
struct operations {
    struct operation **buckets;
    size_t size, count;
};
extern struct operations requests;
struct operation *new_operation(struct operation operation);
void free_operation(struct operation *operation);
void put_operation(struct operations *table, struct operation *operation);
/* It is out of the table during a call that may free its handle, which another thread could then be given. */
struct operation *take_operation(struct operations *table, Handle handle);
struct operation *take_earliest(struct operations *table, bool (*wanted)(const struct operation *, const void *),
                                const void *context);

/* arrivals.c: the check itself. */
uint64_t next_turn(void);
bool is_wrong(const struct operation *receive, const int *status, int error);
void judge(struct operation *receive, const int *status, int error); /* of one that has completed */

/* sends.c */
void note_send(int64_t count, Handle type, int peer, int tag, Handle comm);

/* completions.c */
void settle_unfinished_receives(void);

/* send_log.c: MPICH does not say how long a truncated message was, so the receiver must read that from its sender. */
void send_log_start(void);
void send_log_finish(void);
void log_send(struct communicator *communicator, int peer, int tag, int64_t bytes);
void log_arrival(int sender, int tag, int64_t bytes, uint64_t turn);
int64_t truncated_length(int sender, int tag, int64_t asked, uint64_t turn); /* or UNKNOWN_LENGTH */
