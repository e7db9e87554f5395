/* Grey pictures in binary PGM files. Every failure ends the program with a message. */
#ifndef IMAGE_H
#define IMAGE_H

#include <stdio.h>

struct image {
    int width, height;
    unsigned char *pixels; /* row by row */
};

struct image image_new(int width, int height);
struct image image_read(const char *path);
void image_write(struct image image, const char *path);

/* A component may be cut short, or be forced to run again beside its first attempt. So each writes a file of
 * its own, which takes the real name only once it is whole. One output is open at a time. */
FILE *output_open(const char *path);
void output_commit(FILE *file, const char *path);

static inline int clamp(int value, int low, int high) {
    return value < low ? low : value > high ? high : value;
}

#endif
