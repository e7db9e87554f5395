/*
 * Stands between Intel MPI's proxy and a rank. The proxy is a task, and has its own host's variables, but it gives the
 * rank those of the host where mpiexec runs.
 */
#include "relay.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Null if the file, a process's environment, lacks the variable. */
static char *value_in(FILE *environment, const char *name) {
    char *entry = NULL, *value = NULL;
    size_t room = 0, length = strlen(name);
    rewind(environment);
    while (!value && getdelim(&entry, &room, '\0', environment) > 0)
        if (strncmp(entry, name, length) == 0 && entry[length] == '=') value = format("%s", entry + length + 1);
    free(entry);
    return value;
}

int run_inheriting(char *names, char **program) {
    const char *path = format("/proc/%d/environ", getppid());
    FILE *parent = fopen(path, "re");
    if (!parent) {
        fprintf(stderr, "symq: cannot read this host's variables from %s: %s\n", path, strerror(errno));
        return CANNOT_RUN;
    }
    /* On mpiexec's own host nothing is wrong, and what the user gave with -genv stays. */
    const char *ours = getenv("SYMQ_HOST"), *parents = value_in(parent, "SYMQ_HOST");
    if (parents && (!ours || strcmp(ours, parents) != 0)) {
        for (char *name; (name = strsep(&names, ","));) {
            const char *value = value_in(parent, name);
            if (value) setenv(name, value, 1);
            else unsetenv(name);
        }
    }
    return become_or_complain(program);
}
