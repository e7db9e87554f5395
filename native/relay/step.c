/* Runs an MPI program for srun. mpiexec starts the ranks, and we stand before each to give it Slurm's names for its place. */
#include "relay.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int mpi_number(const char *open_mpi, const char *hydra) {
    const char *value = getenv(open_mpi) ? getenv(open_mpi) : getenv(hydra);
    return value ? atoi(value) : 0;
}

int run_mpi_step(int count, char **arguments) {
    char *self = realpath("/proc/self/exe", NULL);
    char *head[] = {arguments[0], "-host", arguments[1], "-n", arguments[2], self, "--step-rank"};
    char **words = calloc(count + sizeof head / sizeof *head, sizeof *words);
    if (!self || !words) abort();
    memcpy(mempcpy(words, head, sizeof head), arguments + 3, (count - 3) * sizeof *words);
    return become_or_complain(words);
}

int run_step_rank(char **program) {
    int rank = mpi_number("OMPI_COMM_WORLD_RANK", "PMI_RANK");
    int local = mpi_number("OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID");
    int neighbours = mpi_number("OMPI_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS");
    char *ranks_here;
    size_t size;
    FILE *list = open_memstream(&ranks_here, &size);
    if (!list) abort();
    for (int i = 0; i < neighbours; i++) fprintf(list, "%s%d", i ? "," : "", rank - local + i);
    fclose(list);
    setenv("SLURM_PROCID", format("%d", rank), 1);
    setenv("SLURM_LOCALID", format("%d", local), 1);
    setenv("SLURM_GTIDS", ranks_here, 1);
    setenv("SLURM_TASK_PID", format("%d", getpid()), 1);
    return become_or_complain(program);
}
