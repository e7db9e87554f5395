/* Turns a communicator's ranks into those of the world. Each has its record as an attribute, so MPI says when it is freed. */
#include "messages.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

struct communicator {
    atomic_int holders;
    Handle peers; /* a group */
    Handle anchor; /* a request that is never started, and keeps MPI from destroying it */
    int size;
    atomic_int *world_ranks; /* each plus one; 0 until it is needed */
};

static struct communicator whole_world;
static int attribute;
/* Not the lock of the tables, which is never held within a call of MPI's. */
static pthread_mutex_t meeting = PTHREAD_MUTEX_INITIALIZER;

struct communicator *hold(struct communicator *communicator) {
    if (communicator != &whole_world) communicator->holders++;
    return communicator;
}

void let_go(struct communicator *communicator) {
    if (communicator == &whole_world || --communicator->holders > 0) return;
    if (abi.destroys_before_raising) mpi.Request_free(&communicator->anchor);
    mpi.Group_free(&communicator->peers);
    free(communicator->world_ranks);
    free(communicator);
}

static int on_copy(Handle comm, int key, void *state, void *value, void *copy, int *copied) {
    (void)comm, (void)key, (void)state, (void)value, (void)copy;
    return *copied = 0;
}

static int on_free(Handle comm, int key, void *communicator, void *state) {
    (void)comm, (void)key, (void)state;
    let_go(communicator);
    return 0;
}

void communicators_start(void) {
    mpi.Comm_create_keyval(on_copy, on_free, &attribute, NULL);
    mpi.Comm_group(abi.world, &whole_world.peers);
    whole_world.size = world.size;
}

/* MPI_Finalize begins by deleting the attributes of MPI_COMM_SELF, the latest first. */
void at_finalize(int (*function)(void)) {
    int key;
    mpi.Comm_create_keyval(on_copy, function, &key, NULL);
    mpi.Comm_set_attr(abi.self, key, NULL);
}

static struct communicator *meet(Handle comm) {
    struct communicator *communicator = hold(allocate(1, sizeof *communicator));
    int between_groups;
    mpi.Comm_test_inter(comm, &between_groups);
    (between_groups ? mpi.Comm_remote_group : mpi.Comm_group)(comm, &communicator->peers);
    mpi.Group_size(communicator->peers, &communicator->size);
    communicator->world_ranks = allocate(communicator->size, sizeof *communicator->world_ranks);
    guard_errors_of(comm);
    if (abi.destroys_before_raising) mpi.Recv_init(NULL, 0, abi.byte, abi.any_source, 0, comm, &communicator->anchor);
    mpi.Comm_set_attr(comm, attribute, communicator);
    return communicator;
}

struct communicator *communicator_of(Handle comm) {
    if (plain(comm) == abi.world) return &whole_world;
    struct communicator *communicator = NULL;
    int known;
    if (mpi.Comm_get_attr(comm, attribute, &communicator, &known) != 0) return NULL;
    if (known) return communicator;
    pthread_mutex_lock(&meeting);
    mpi.Comm_get_attr(comm, attribute, &communicator, &known);
    if (!known) communicator = meet(comm);
    pthread_mutex_unlock(&meeting);
    return communicator;
}

int world_rank(struct communicator *communicator, int rank) {
    if (rank < 0 || rank >= communicator->size) return -1;
    if (communicator == &whole_world) return rank;
    int known = communicator->world_ranks[rank] - 1;
    if (known >= 0) return known;
    mpi.Group_translate_ranks(communicator->peers, 1, &rank, whole_world.peers, &known);
    if (known == UNDEFINED) cannot_check("it talks to processes outside its MPI_COMM_WORLD, as after MPI_Comm_spawn");
    communicator->world_ranks[rank] = known + 1;
    return known;
}
