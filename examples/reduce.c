/* Each rank says where it runs, and rank 0 prints the sum of 1 to the number of ranks. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

static const char *variable(const char *name) {
    const char *value = getenv(name);
    return value ? value : "(unset)";
}

int main(int count, char **arguments) {
    int rank, ranks, sum;
    MPI_Init(&count, &arguments);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    printf("rank %d host=%s gpus=%s tmpdir=%s\n", rank, variable("SYMQ_HOST"), variable("CUDA_VISIBLE_DEVICES"),
           variable("TMPDIR"));

    int share = rank + 1;
    MPI_Reduce(&share, &sum, 1, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD);
    if (rank == 0) printf("sum over %d ranks: %d\n", ranks, sum);
    MPI_Finalize();
    return 0;
}
