/* This process among the others, and the lock for a program whose threads all call MPI. */
#include "messages.h"

#include <pthread.h>

struct world world;
static pthread_mutex_t tables = PTHREAD_MUTEX_INITIALIZER;

void lock_tables(void) {
    if (world.threaded) pthread_mutex_lock(&tables);
}

void unlock_tables(void) {
    if (world.threaded) pthread_mutex_unlock(&tables);
}
