/* Only root may read another user's variables or kill their processes. Which ones to kill is the handler's choice. */
#include "rights.h"

#include <dirent.h>
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MARK "PBS_JOBCOOKIE="

static bool is_marked(int pid, const char *cookie) {
    char path[64], *variable = NULL;
    snprintf(path, sizeof path, "/proc/%d/environ", pid);
    FILE *variables = fopen(path, "re");
    if (!variables) return false;
    bool marked = false;
    for (size_t capacity = 0; !marked && getdelim(&variable, &capacity, 0, variables) > 0;)
        marked = strncmp(variable, MARK, strlen(MARK)) == 0 && strcmp(variable + strlen(MARK), cookie) == 0;
    free(variable);
    fclose(variables);
    return marked;
}

int print_marked(int fd, const char *cookie) {
    DIR *processes = opendir("/proc");
    if (!processes) return errno;
    for (struct dirent *entry; (entry = readdir(processes));) {
        int pid = atoi(entry->d_name);
        if (pid > 0 && is_marked(pid, cookie)) dprintf(fd, "%d ", pid);
    }
    closedir(processes);
    return 0;
}

int kill_stray(const char *pid) {
    if (atoi(pid) <= 1) return EINVAL;
    kill(atoi(pid), SIGKILL); /* One that is gone, or out of reach, must not spare the rest. */
    return 0;
}
