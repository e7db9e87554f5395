/* Serial: shrinks a picture to a quarter of its width, keeping the brightest of each square so that lines survive. */
#include <err.h>

#include "image.h"

enum { SCALE = 4 };

int main(int argc, char **argv) {
    if (argc != 3)
        errx(2, "usage: preview IN OUT");
    struct image in = image_read(argv[1]);
    struct image out = image_new((in.width + SCALE - 1) / SCALE, (in.height + SCALE - 1) / SCALE);
    for (int y = 0; y < in.height; y++) {
        for (int x = 0; x < in.width; x++) {
            unsigned char grey = in.pixels[y * in.width + x];
            unsigned char *square = &out.pixels[y / SCALE * out.width + x / SCALE];
            if (grey > *square)
                *square = grey;
        }
    }
    image_write(out, argv[2]);
    return 0;
}
