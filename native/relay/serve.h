/* The end that runs a task. Its spec has `member` for a step, or `attached` for symq attach, and the keys of launch.c and lines.c. */
#pragma once

#include "../shepherd/shepherd.h"
#include "terminal.h"

/* lines.c */
#define LONGEST_LINE_BYTES (64 << 10)
#define LONGEST_LABEL_BYTES 7
struct lines {
    const char *label; /* NULL to pass bytes on as they come */
    size_t held;       /* of a line that has not ended */
    long long held_since;
    char line[LONGEST_LINE_BYTES];
};
/* These return how many bytes they put in `to`, which is at most LINES_ROOM(size). */
#define LINES_ROOM(size) (LONGEST_LINE_BYTES + ((size) + 2) * (LONGEST_LABEL_BYTES + 1))
size_t lines_take(struct lines *lines, const char *bytes, size_t size, char *to);
size_t lines_flush(struct lines *lines, char *to);
bool lines_overdue(const struct lines *lines);

/* launch.c */
struct program {
    pid_t pid;
    int pipes[3]; /* our ends of its standard descriptors, or -1 */
    int files[3]; /* where we write what it prints, if that is not the channel; or -1 */
};
/* The settings are NULL unless it is to have a terminal. Returns NULL, or else a line on why it did not start. */
char *launch(const struct spec *spec, const struct settings *terminal, struct program *program);
