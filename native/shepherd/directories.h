/* For output that is to go where there is no directory yet. */
#pragma once

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Those on the way to a file. A failure shows when that is opened. Another task may make the same ones meanwhile. */
static inline void make_directories(const char *path) {
    char *copy = strdup(path), *last = copy ? strrchr(copy, '/') : NULL;
    if (last) {
        *last = 0;
        bool missing = *copy && access(copy, F_OK) != 0;
        *last = '/';
        for (char *slash = copy; missing && (slash = strchr(slash + 1, '/')); *slash = '/') {
            *slash = 0;
            mkdir(copy, 0777);
        }
    }
    free(copy);
}
