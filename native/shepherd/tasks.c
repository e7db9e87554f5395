/* Starts a relay for each task that the handler has put in the attempt's directory. The relay reads the task's spec. */
#include "shepherd.h"

#include <dirent.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

/* A task that cannot be started now keeps its file, and is tried again at the next sample. */
void start_waiting_tasks(const struct spec *spec) {
    DIR *directory = opendir(".");
    if (!directory) return;
    for (struct dirent *entry; (entry = readdir(directory));) {
        if (strncmp(entry->d_name, TASK_PREFIX, strlen(TASK_PREFIX)) != 0) continue;
        int task = open(entry->d_name, O_RDONLY | O_CLOEXEC | O_NOFOLLOW);
        if (task < 0) continue;
        pid_t relay = fork();
        if (relay == 0) start_relay(spec, task);
        if (relay > 0) unlink(entry->d_name);
        close(task);
    }
    closedir(directory);
}
