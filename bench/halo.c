/*
 * Usage: halo heat SIDE | halo ping BYTES
 * Two ranks repeat a step, in batches that call MPI as a program does and batches that go straight to the library, past
 * anything that is preloaded. Rank 0 prints the median microseconds of a direct step, the median percentage that the other
 * kind adds to its neighbour, and a sum of the data.
 *   heat  each has a square of that side, trades its top and bottom rows with the other, and relaxes it
 *   ping  one message goes there and back
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BATCHES = 301 };
static int rank, size;
static double *grid, *next;
static struct calls {
    __typeof__(MPI_Irecv) *Irecv;
    __typeof__(MPI_Isend) *Isend;
    __typeof__(MPI_Waitall) *Waitall;
    __typeof__(MPI_Recv) *Recv;
    __typeof__(MPI_Send) *Send;
} mpi;

static struct calls found_in(void *object) {
    return (struct calls){dlsym(object, "MPI_Irecv"), dlsym(object, "MPI_Isend"), dlsym(object, "MPI_Waitall"),
                          dlsym(object, "MPI_Recv"), dlsym(object, "MPI_Send")};
}

static void heat(void) {
    MPI_Request requests[4];
    MPI_Status statuses[4];
    mpi.Irecv(grid, size, MPI_DOUBLE, 1 - rank, 0, MPI_COMM_WORLD, &requests[0]);
    mpi.Irecv(grid + (size + 1) * size, size, MPI_DOUBLE, 1 - rank, 1, MPI_COMM_WORLD, &requests[1]);
    mpi.Isend(grid + size * size, size, MPI_DOUBLE, 1 - rank, 0, MPI_COMM_WORLD, &requests[2]);
    mpi.Isend(grid + size, size, MPI_DOUBLE, 1 - rank, 1, MPI_COMM_WORLD, &requests[3]);
    mpi.Waitall(4, requests, statuses);
    for (int row = size; row <= size * size; row += size)
        for (int at = row + 1; at < row + size - 1; at++)
            next[at] = (grid[at - 1] + grid[at + 1] + grid[at - size] + grid[at + size]) / 4;
    double *old = grid;
    grid = next;
    next = old;
}

static void ping(void) {
    if (rank == 0) mpi.Send(grid, size, MPI_BYTE, 1, 0, MPI_COMM_WORLD);
    mpi.Recv(grid, size, MPI_BYTE, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (rank == 1) mpi.Send(grid, size, MPI_BYTE, 0, 0, MPI_COMM_WORLD);
}

static int by_size(const void *one, const void *other) {
    return (*(const double *)one > *(const double *)other) - (*(const double *)one < *(const double *)other);
}

static double median(double *values) {
    qsort(values, BATCHES, sizeof *values, by_size);
    return values[BATCHES / 2];
}

int main(int count, char **words) {
    if (count != 3) return 2;
    MPI_Init(&count, &words);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    void (*step)(void) = strcmp(words[1], "heat") == 0 ? heat : ping;
    size = atoi(words[2]);
    int cells = step == heat ? (size + 2) * size : size / 8 + 1, steps = 2 + 100000 / (cells + 4000);
    grid = calloc(cells, sizeof *grid);
    next = calloc(cells, sizeof *next);
    for (int at = 0; at < cells; at++) grid[at] = next[at] = 1 + (at + rank) % 17;

    Dl_info library;
    dladdr(dlsym(RTLD_DEFAULT, "MPI_Get_version"), &library);
    struct calls kinds[] = {found_in(dlopen(library.dli_fname, RTLD_NOW)), found_in(RTLD_DEFAULT)};
    double direct[BATCHES], added[BATCHES], sum = 0;
    for (int batch = 0; batch < BATCHES; batch++) {
        double times[2];
        for (int turn = batch; turn < batch + 2; turn++) {
            mpi = kinds[turn % 2];
            double start = MPI_Wtime();
            for (int done = 0; done < steps; done++) step();
            times[turn % 2] = (MPI_Wtime() - start) / steps * 1e6;
        }
        direct[batch] = times[0];
        added[batch] = 100 * (times[1] / times[0] - 1);
    }
    for (int at = 0; at < cells; at++) sum += grid[at];
    if (rank == 0) printf("%.3f %.2f %a\n", median(direct), median(added), sum);
    return MPI_Finalize();
}
