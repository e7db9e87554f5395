/* MPI: each rank counts the greys of its share of the rows, and rank 0 writes "grey count" for those that occur. */
#include <err.h>
#include <mpi.h>

#include "image.h"

enum { GREYS = 256 };

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    if (argc != 3)
        errx(2, "usage: stats IN OUT");
    int rank, ranks;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);

    struct image in = image_read(argv[1]);
    long own[GREYS] = {0}, all[GREYS];
    for (int y = rank; y < in.height; y += ranks)
        for (int x = 0; x < in.width; x++)
            own[in.pixels[y * in.width + x]]++;
    MPI_Reduce(own, all, GREYS, MPI_LONG, MPI_SUM, 0, MPI_COMM_WORLD);

    if (rank == 0) {
        FILE *file = output_open(argv[2]);
        for (int grey = 0; grey < GREYS; grey++)
            if (all[grey] > 0)
                fprintf(file, "%d %ld\n", grey, all[grey]);
        output_commit(file, argv[2]);
        printf("counted by %d ranks\n", ranks);
    }
    MPI_Finalize();
    return 0;
}
