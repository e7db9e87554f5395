/* Keeps a task's lines whole, so that those of several tasks do not run into each other, and puts its label before each. */
#include "serve.h"

#include <string.h>

/* A prompt or a progress bar ends no line, and must be seen all the same. */
#define PATIENCE_MS 1000

size_t lines_flush(struct lines *lines, char *to) {
    if (!lines->held) return 0;
    char *end = mempcpy(stpcpy(to, lines->label), lines->line, lines->held);
    if (*lines->label && end[-1] != '\n') *end++ = '\n';
    lines->held = 0;
    return end - to;
}

size_t lines_take(struct lines *lines, const char *bytes, size_t size, char *to) {
    if (!lines->label) {
        memcpy(to, bytes, size);
        return size;
    }
    size_t made = 0;
    for (size_t i = 0; i < size; i++) {
        lines->line[lines->held++] = bytes[i];
        if (bytes[i] == '\n' || lines->held == LONGEST_LINE_BYTES) made += lines_flush(lines, to + made);
    }
    if (lines->held <= size) lines->held_since = now_ms();
    return made;
}

bool lines_overdue(const struct lines *lines) {
    return lines->held && !*lines->label && now_ms() - lines->held_since > PATIENCE_MS;
}
