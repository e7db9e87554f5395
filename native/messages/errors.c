/*
 * A long message is an error to MPI, whose handler would end the process before the message could be named. So a guard
 * stands in front of each handler. It holds such an error back, and passes on all others.
 */
#include "messages.h"

#include <unistd.h>

#define POLL_US 1000

static Handle fatal_guard;
static PER_THREAD struct {
    int deferring; /* The library may complete requests of its own within a call. */
    bool deferred;
    Handle comm;
} errors;

void defer_errors(void) {
    if (!errors.deferring++) errors.deferred = false;
}

void stop_deferring(void) { errors.deferring--; }

int raise_deferred(int error) {
    if (!error || !errors.deferred) return error;
    errors.deferred = false;
    mpi.Comm_call_errhandler(errors.comm, error);
    return error;
}

int test_quietly(Handle *request, int *done, Status *status) {
    defer_errors();
    int error = mpi.Test(request, done, status);
    stop_deferring();
    return error;
}

bool completes_within(int seconds, Handle *request, Status *status, int *error) {
    for (long polls = seconds * (1000000L / POLL_US); polls > 0; polls--) {
        int done = 0;
        *error = test_quietly(request, &done, status);
        if (done || *error) return true;
        usleep(POLL_US);
    }
    return false;
}

static bool defers(const Handle *comm, int error) {
    if (!errors.deferring || !may_be_truncation(error)) return false;
    errors.comm = handle_at(comm, 0);
    return errors.deferred = true;
}

static void guard_fatal(Handle *comm, int *error, void *first_extra, void *second_extra) {
    if (defers(comm, *error)) return;
    if (abi.fatal) abi.fatal(comm, error, first_extra, second_extra);
    mpi.Comm_set_errhandler(handle_at(comm, 0), abi.errors_are_fatal);
    mpi.Comm_call_errhandler(handle_at(comm, 0), *error);
}

static bool has_handler(Handle comm, Handle wanted) {
    Handle handler = 0;
    if (mpi.Comm_get_errhandler(comm, &handler) != 0) return false;
    bool same = handler == wanted;
    mpi.Errhandler_free(&handler);
    return same;
}

void guard_errors_of(Handle comm) {
    if (has_handler(comm, abi.errors_are_fatal)) mpi.Comm_set_errhandler(comm, fatal_guard);
}

/* MPICH raises the errors of several requests on one of these. */
void errors_start(void) {
    mpi.Comm_create_errhandler(guard_fatal, &fatal_guard);
    guard_errors_of(abi.world);
    guard_errors_of(abi.self);
}

STAND_IN(Comm_set_errhandler, (Handle comm, Handle handler), (comm, handler)) {
    bool fatal = plain(handler) == abi.errors_are_fatal || (abi.errors_abort && plain(handler) == abi.errors_abort);
    return real(comm, fatal ? fatal_guard : handler);
}

/* The program will free what it gets, so MPI must count it as given out. */
STAND_IN(Comm_get_errhandler, (Handle comm, Handle *handler), (comm, handler)) {
    if (!has_handler(comm, fatal_guard)) return real(comm, handler);
    mpi.Comm_set_errhandler(comm, abi.errors_are_fatal);
    int error = real(comm, handler);
    mpi.Comm_set_errhandler(comm, fatal_guard);
    return error;
}

/* A handler is told nothing of itself, so each of the program's needs a function of its own. */
#define EACH_GUARD(DO) DO(0) DO(1) DO(2) DO(3) DO(4) DO(5) DO(6) DO(7)
#define DEFINE_GUARD(number)                                                                                           \
    static void guard_##number(Handle *comm, int *error, void *first_extra, void *second_extra) {                      \
        if (!defers(comm, *error)) guarded[number](comm, error, first_extra, second_extra);                            \
    }
#define NAME_GUARD(number) guard_##number,
#define GUARDS 8
static Errhandler *guarded[GUARDS];
EACH_GUARD(DEFINE_GUARD)
static Errhandler *const GUARD_OF[GUARDS] = {EACH_GUARD(NAME_GUARD)};

STAND_IN(Comm_create_errhandler, (Errhandler *function, Handle *handler), (function, handler)) {
    int number = 0;
    lock_tables();
    while (number < GUARDS && guarded[number] && guarded[number] != function) number++;
    if (number < GUARDS) guarded[number] = function;
    unlock_tables();
    return real(function && number < GUARDS ? GUARD_OF[number] : function, handler);
}
