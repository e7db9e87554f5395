/* OpenACC: Sobel's operator. It runs on the GPU if the compiler can offload to it, and otherwise on the processor. */
#include <err.h>

#include "image.h"

int main(int argc, char **argv) {
    if (argc != 3)
        errx(2, "usage: edges IN OUT");
    struct image in = image_read(argv[1]);
    struct image out = image_new(in.width, in.height);
    const unsigned char *from = in.pixels;
    unsigned char *to = out.pixels;
    int width = in.width, height = in.height;
#pragma acc parallel loop collapse(2) copyin(from[0 : width * height]) copy(to[0 : width * height])
    for (int y = 1; y < height - 1; y++) {
        for (int x = 1; x < width - 1; x++) {
            const unsigned char *here = from + y * width + x, *above = here - width, *below = here + width;
            int across = above[1] + 2 * here[1] + below[1] - above[-1] - 2 * here[-1] - below[-1];
            int down = below[-1] + 2 * below[0] + below[1] - above[-1] - 2 * above[0] - above[1];
            int strength = (across < 0 ? -across : across) + (down < 0 ? -down : down);
            to[y * width + x] = (unsigned char)(strength > 255 ? 255 : strength);
        }
    }
    image_write(out, argv[2]);
    return 0;
}
