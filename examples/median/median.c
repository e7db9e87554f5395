/* OpenMP: replaces each pixel by the median of the 5 by 5 around it. The border is repeated outwards. */
#include <err.h>
#include <stdlib.h>

#include "image.h"

enum { REACH = 2, WINDOW = (2 * REACH + 1) * (2 * REACH + 1) };

static int by_grey(const void *one, const void *other) {
    return *(const unsigned char *)one - *(const unsigned char *)other;
}

static unsigned char median_at(struct image in, int x, int y) {
    unsigned char window[WINDOW];
    int count = 0;
    for (int row = y - REACH; row <= y + REACH; row++)
        for (int column = x - REACH; column <= x + REACH; column++)
            window[count++] = in.pixels[clamp(row, 0, in.height - 1) * in.width + clamp(column, 0, in.width - 1)];
    qsort(window, WINDOW, 1, by_grey);
    return window[WINDOW / 2];
}

int main(int argc, char **argv) {
    if (argc != 3)
        errx(2, "usage: median IN OUT");
    struct image in = image_read(argv[1]);
    struct image out = image_new(in.width, in.height);
#pragma omp parallel for
    for (int y = 0; y < in.height; y++)
        for (int x = 0; x < in.width; x++)
            out.pixels[y * in.width + x] = median_at(in, x, y);
    image_write(out, argv[2]);
    return 0;
}
