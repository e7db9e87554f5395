/* The kernel gives one error for a missing program and for a missing interpreter. This tells them apart. */
#pragma once

#include <errno.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Straight after execvp has failed. It keeps errno. */
static inline bool lacks_interpreter(const char *program) {
    if (errno != ENOENT) return false;
    bool bare = !strchr(program, '/'), exists = !bare && access(program, F_OK) == 0;
    for (const char *rest = bare && *program ? getenv("PATH") : NULL; rest && !exists;) {
        char file[PATH_MAX];
        int length = strcspn(rest, ":");
        int needed = snprintf(file, sizeof file, "%.*s%s%s", length, rest, length ? "/" : "", program);
        exists = needed < (int)sizeof file && access(file, F_OK) == 0;
        rest = rest[length] ? rest + length + 1 : NULL;
    }
    errno = ENOENT;
    return exists;
}

/* For "cannot VERB PROGRAM". */
static inline const char *failed_exec_verb(const char *program) {
    return lacks_interpreter(program) ? "find the interpreter (is there a CR in the #! line?) of" : "run";
}
