/* Begins the check in MPI_Init and ends it in MPI_Finalize. It refuses what it could not follow. */
#include "messages.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define THREAD_MULTIPLE 3
#define ROLL_CALL_TAG 32767
#define ROLL_CALL_WORD 0x73796d7163686b31
#define ROLL_CALL_SECONDS 20

static bool mpi_may_start;

/* Round a ring: if any process lacks the check, some process that has it is next. */
static void call_roll(void) {
    int before = (world.rank + world.size - 1) % world.size, after = (world.rank + 1) % world.size, error;
    static const uint64_t said = ROLL_CALL_WORD;
    static uint64_t heard;
    Handle hearing = 0, saying = 0;
    Status status;
    mpi.Irecv(&heard, sizeof heard, abi.byte, before, ROLL_CALL_TAG, abi.world, &hearing);
    mpi.Isend(&said, sizeof said, abi.byte, after, ROLL_CALL_TAG, abi.world, &saying);
    if (!completes_within(ROLL_CALL_SECONDS, &hearing, &status, &error) || heard != said)
        cannot_check("process %d runs without the check, as it would if ssh or a container had started it", before);
    if (!completes_within(ROLL_CALL_SECONDS, &saying, &status, &error)) mpi.Request_free(&saying);
}

/* After the barrier, all that was sent has had its chance to arrive. */
static int finish_checking(void) {
    mpi.Barrier(abi.world);
    settle_unfinished_receives();
    send_log_finish();
    return 0;
}

static void start_checking(void) {
    int threads;
    mpi.Query_thread(&threads);
    world.threaded = threads == THREAD_MULTIPLE;
    mpi.Comm_rank(abi.world, &world.rank);
    mpi.Comm_size(abi.world, &world.size);
    errors_start();
    communicators_start();
    call_roll();
    send_log_start();
    if (world.rank == 0) mark_job_as_checked();
    at_finalize(finish_checking);
    world.checking = true;
}

/*
 * Only an MPI that is starting asks for these, so this one does so behind our back; ompi_info only lists them. The
 * barriers themselves would be no sign, since a launcher asks for each variable that is set.
 */
EXPORTED char *getenv(const char *name) {
    char *value = variable_named(name);
    if (!value && !mpi_may_start &&
        (strcmp(name, "MPIR_CVAR_GATHER_INTER_SHORT_MSG_SIZE") == 0 || strcmp(name, "OMPI_MCA_hook_base_verbose") == 0) &&
        !strstr(program_invocation_short_name, "ompi_info"))
        cannot_check("its MPI is linked statically, or is called through dlsym; link it to a shared MPI library");
    return value;
}

static void *prepare(struct entry *entry, bool profiled) {
    if (!entry->own) resolve(entry);
    mpi_may_start = true;
    lift_barriers();
    return profiled && entry->tool ? entry->tool : entry->own;
}

/* The library may call its own MPI_Init_thread from MPI_Init. If it calls first, it holds the program's bindings too. */
static int initialise(struct entry *entry, bool profiled, const void *caller, int *count, char ***words, int wanted,
                      int *provided) {
    static bool begun;
    int (*function)(int *, char ***, int, int *) = prepare(entry, profiled);
    if (begun || function == entry->tool) {
        int error = function(count, words, wanted, provided);
        if (!begun) cannot_check("a profiling tool calls MPI past the check");
        return error;
    }
    if (is_librarys_code(caller)) cannot_check("its Fortran or C++ bindings are a part of its MPI library");
    begun = true;
    int error = function(count, words, wanted, provided);
    if (!error) start_checking();
    return error;
}

static int start_tools_interface(struct entry *entry, bool profiled, int wanted, int *provided) {
    return ((int (*)(int, int *))prepare(entry, profiled))(wanted, provided);
}

#define UNDER_BOTH_NAMES(name, parameters, function, ...)                                                              \
    static struct entry entry_##name = {"PMPI_" #name, NULL, NULL};                                                    \
    EXPORTED int MPI_##name parameters { return function(&entry_##name, true, ##__VA_ARGS__); }                        \
    EXPORTED int PMPI_##name parameters { return function(&entry_##name, false, ##__VA_ARGS__); }

UNDER_BOTH_NAMES(Init, (int *count, char ***words), initialise, __builtin_return_address(0), count, words, 0, NULL)
UNDER_BOTH_NAMES(Init_thread, (int *count, char ***words, int wanted, int *provided), initialise,
                 __builtin_return_address(0), count, words, wanted, provided)
UNDER_BOTH_NAMES(T_init_thread, (int wanted, int *provided), start_tools_interface, wanted, provided)

static int refuse(struct entry *entry, bool profiled) {
    cannot_check("it calls %s, which the check does not follow", entry->name + (profiled ? 1 : 0));
}

/* A session has no world ranks, MPICH leaves the status of MPI_Isendrecv empty, and partitions are no whole messages. */
UNDER_BOTH_NAMES(Session_init, (void), refuse)
UNDER_BOTH_NAMES(Isendrecv, (void), refuse)
UNDER_BOTH_NAMES(Isendrecv_c, (void), refuse)
UNDER_BOTH_NAMES(Isendrecv_replace, (void), refuse)
UNDER_BOTH_NAMES(Isendrecv_replace_c, (void), refuse)
UNDER_BOTH_NAMES(Precv_init, (void), refuse)
