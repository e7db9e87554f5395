/* Serial: draws a disc on a slope, and spoils one pixel in ten with black or white. Always the same picture. */
#include <err.h>
#include <stdint.h>
#include <stdlib.h>

#include "image.h"

enum { WIDTH = 640, HEIGHT = 480, RADIUS = 150, LARGEST_SCALE = 16 };

int main(int argc, char **argv) {
    int scale = argc == 3 ? atoi(argv[2]) : 1;
    if (argc < 2 || argc > 3 || scale < 1 || scale > LARGEST_SCALE)
        errx(2, "usage: scene OUT [SCALE, from 1 to %d]", LARGEST_SCALE);
    struct image image = image_new(WIDTH * scale, HEIGHT * scale);
    uint32_t state = 1;
    for (int y = 0; y < image.height; y++) {
        for (int x = 0; x < image.width; x++) {
            int dx = x / scale - WIDTH / 2, dy = y / scale - HEIGHT / 2;
            int grey = dx * dx + dy * dy < RADIUS * RADIUS ? 200 : 40 + x / scale / 8;
            state = state * 1664525u + 1013904223u;
            uint32_t die = (state >> 16) % 20;
            image.pixels[y * image.width + x] = (unsigned char)(die == 0 ? 0 : die == 1 ? 255 : grey);
        }
    }
    image_write(image, argv[1]);
    return 0;
}
