#include "image.h"

#include <err.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { LONGEST_SIDE = 32768 };

static char draft[PATH_MAX];

static size_t size_of(struct image image) {
    return (size_t)image.width * (size_t)image.height;
}

struct image image_new(int width, int height) {
    if (width < 1 || height < 1 || width > LONGEST_SIDE || height > LONGEST_SIDE)
        errx(1, "a picture's sides must be from 1 to %d pixels", LONGEST_SIDE);
    struct image image = {width, height, NULL};
    image.pixels = calloc(size_of(image), 1);
    if (!image.pixels)
        err(1, "a picture of %d by %d", width, height);
    return image;
}

struct image image_read(const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file)
        err(1, "%s", path);
    int width, height, white;
    if (fscanf(file, "P5 %6d %6d %6d", &width, &height, &white) != 3 || white != 255 || fgetc(file) == EOF)
        errx(1, "%s: not a binary PGM file with 256 greys and no comments", path);
    struct image image = image_new(width, height);
    if (fread(image.pixels, 1, size_of(image), file) != size_of(image))
        errx(1, "%s: cut short", path);
    fclose(file);
    return image;
}

void image_write(struct image image, const char *path) {
    FILE *file = output_open(path);
    fprintf(file, "P5\n%d %d\n255\n", image.width, image.height);
    fwrite(image.pixels, 1, size_of(image), file);
    output_commit(file, path);
}

FILE *output_open(const char *path) {
    if (snprintf(draft, sizeof draft, "%s.XXXXXX", path) >= (int)sizeof draft)
        errx(1, "%s: the name is too long", path);
    mode_t mask = umask(0);
    umask(mask);
    int descriptor = mkstemp(draft);
    FILE *file = descriptor < 0 || fchmod(descriptor, 0666 & ~mask) != 0 ? NULL : fdopen(descriptor, "wb");
    if (!file)
        err(1, "%s", draft);
    return file;
}

void output_commit(FILE *file, const char *path) {
    if (ferror(file) || fclose(file) != 0 || rename(draft, path) != 0)
        err(1, "%s", path);
}
