/* Every rank sends every other a megabyte, and rank 0 prints the host of each. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { BYTES = 1 << 20, NAME_BYTES = 64 };

int main(int count, char **arguments) {
    int rank, size;
    MPI_Init(&count, &arguments);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    char *sent = calloc(size, BYTES), *received = calloc(size, BYTES);
    if (!sent || !received) MPI_Abort(MPI_COMM_WORLD, 1);
    for (int other = 0; other < size; other++) gethostname(sent + (size_t)(other + 1) * BYTES - NAME_BYTES, NAME_BYTES - 1);
    MPI_Alltoall(sent, BYTES, MPI_CHAR, received, BYTES, MPI_CHAR, MPI_COMM_WORLD);
    for (int other = 0; rank == 0 && other < size; other++)
        printf("%s%c", received + (size_t)(other + 1) * BYTES - NAME_BYTES, other + 1 < size ? ' ' : '\n');
    MPI_Finalize();
    return 0;
}
