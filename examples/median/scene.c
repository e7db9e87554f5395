/* Serial: draws a disc on a slope, and spoils one pixel in ten with black or white. Always the same picture. */
#include <err.h>
#include <stdint.h>

#include "image.h"

enum { WIDTH = 640, HEIGHT = 480, RADIUS = 150 };

int main(int argc, char **argv) {
    if (argc != 2)
        errx(2, "usage: scene OUT");
    struct image image = image_new(WIDTH, HEIGHT);
    uint32_t state = 1;
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            int dx = x - WIDTH / 2, dy = y - HEIGHT / 2;
            int grey = dx * dx + dy * dy < RADIUS * RADIUS ? 200 : 40 + x / 8;
            state = state * 1664525u + 1013904223u;
            uint32_t die = (state >> 16) % 20;
            image.pixels[y * WIDTH + x] = (unsigned char)(die == 0 ? 0 : die == 1 ? 255 : grey);
        }
    }
    image_write(image, argv[1]);
    return 0;
}
