/* For load.c. Given "abort", rank 1 does so while the others are busy outside MPI, where only a launcher can end them. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int run(const char *word) {
    int rank, size, neighbours;
    MPI_Comm host;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
    MPI_Comm_size(host, &neighbours);
    if (strcmp(word, "abort") == 0) {
        if (rank == 1) MPI_Abort(MPI_COMM_WORLD, 7);
        for (;;) pause();
    }
    printf("task %s is rank %d of %d, with %d on its host\n", getenv("SLURM_PROCID"), rank, size, neighbours);
    return MPI_Finalize();
}
