/*
 * A master with two kinds of task under MPI. To sort a block of numbers, a worker must get it and send it back. To count
 * the primes in a range, it needs only where that begins. Each process is told its part: master, sort or primes.
 */
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum part { MASTER, SORT, PRIMES, PARTS };
enum { BLOCK = 65536, RANGE = 20000, TASKS = 200, DONE = TASKS };
static const char *const NAMES[PARTS] = {"master", "sort", "primes"};
static uint32_t numbers[BLOCK];

static int length_for(enum part part) { return part == SORT ? BLOCK : 1; }

static int by_size(const void *one, const void *other) {
    return (*(const uint32_t *)one > *(const uint32_t *)other) - (*(const uint32_t *)one < *(const uint32_t *)other);
}

static uint32_t primes_from(uint32_t first) {
    uint32_t count = 0;
    for (uint32_t number = first < 2 ? 2 : first; number < first + RANGE; number++) {
        uint32_t divisor = 2;
        while (divisor * divisor <= number && number % divisor) divisor++;
        count += divisor * divisor > number;
    }
    return count;
}

/* A message's tag is its task's number. */
static void work(enum part part) {
    for (MPI_Status status;;) {
        MPI_Probe(0, MPI_ANY_TAG, MPI_COMM_WORLD, &status);
        int task = status.MPI_TAG;
        MPI_Recv(numbers, task == DONE ? 0 : length_for(part), MPI_UINT32_T, 0, task, MPI_COMM_WORLD, &status);
        if (task == DONE) return;
        if (part == SORT) qsort(numbers, BLOCK, sizeof *numbers, by_size);
        else numbers[0] = primes_from(numbers[0]);
        MPI_Send(numbers, length_for(part), MPI_UINT32_T, 0, task, MPI_COMM_WORLD);
    }
}

/* Returns whether there was a task left to give. */
static int give_task(int worker, enum part part, int *given) {
    int task = given[part] < TASKS ? given[part]++ : DONE;
    numbers[0] = task * RANGE;
    for (int index = 1; part == SORT && index < BLOCK; index++) numbers[index] = numbers[index - 1] * 1664525u + 1013904223u;
    MPI_Send(numbers, task == DONE ? 0 : length_for(part), MPI_UINT32_T, worker, task, MPI_COMM_WORLD);
    return task != DONE;
}

static void direct(const int *parts, int processes) {
    int given[PARTS] = {0}, busy = 0;
    unsigned long long primes = 0, medians = 0;
    double start = MPI_Wtime();
    for (int worker = 1; worker < processes; worker++) busy += give_task(worker, parts[worker], given);
    for (MPI_Status status; busy > 0; busy--) {
        MPI_Probe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &status);
        int worker = status.MPI_SOURCE;
        MPI_Recv(numbers, length_for(parts[worker]), MPI_UINT32_T, worker, status.MPI_TAG, MPI_COMM_WORLD, &status);
        if (parts[worker] == SORT) medians += numbers[BLOCK / 2];
        else primes += numbers[0];
        busy += give_task(worker, parts[worker], given);
    }
    printf("%llu primes below %d; the medians of %d blocks add up to %llu\n", primes, given[PRIMES] * RANGE, given[SORT], medians);
    printf("%.3f seconds\n", MPI_Wtime() - start);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    int rank, processes, part = MASTER;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &processes);
    while (part < PARTS && (argc != 2 || strcmp(argv[1], NAMES[part]) != 0)) part++;
    if (part == PARTS || (part == MASTER) != (rank == 0)) {
        fputs("usage: workers master, for rank 0; workers sort or workers primes, for the rest\n", stderr);
        MPI_Abort(MPI_COMM_WORLD, 2);
    }
    int parts[processes];
    MPI_Gather(&part, 1, MPI_INT, parts, 1, MPI_INT, 0, MPI_COMM_WORLD);
    if (part == MASTER) direct(parts, processes);
    else work(part);
    return MPI_Finalize();
}
