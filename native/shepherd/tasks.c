/* Starts a relay for each task that the handler has put in the attempt's directory. The relay reads the task's spec. */
#include "shepherd.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Those that have not been reaped, so their pids are still theirs. */
static struct relay {
    pid_t pid;
    long long step; /* -1 if its task is in none */
} *relays;
static size_t relay_count, relay_capacity;

static bool make_room(void) {
    if (relay_count < relay_capacity) return true;
    size_t capacity = relay_capacity * 2 + 16;
    struct relay *more = realloc(relays, capacity * sizeof *more);
    if (!more) return false;
    relays = more;
    relay_capacity = capacity;
    return true;
}

/* Leaves the file at its start, for the relay. */
static long long step_of(int task) {
    struct spec spec;
    long long step = -1;
    if (spec_read_from(task, &spec)) {
        step = spec_number(&spec, "step");
        spec_free(&spec);
    }
    lseek(task, 0, SEEK_SET);
    return step;
}

/* A task that cannot be started now keeps its file, and is tried again at the next sample. */
void start_waiting_tasks(const struct spec *spec) {
    DIR *directory = opendir(".");
    if (!directory) return;
    for (struct dirent *entry; make_room() && (entry = readdir(directory));) {
        if (strncmp(entry->d_name, TASK_PREFIX, strlen(TASK_PREFIX)) != 0) continue;
        int task = open(entry->d_name, O_RDONLY | O_CLOEXEC | O_NOFOLLOW);
        if (task < 0) continue;
        long long step = step_of(task);
        pid_t relay = fork();
        if (relay == 0) start_relay(spec, task);
        if (relay > 0) {
            relays[relay_count++] = (struct relay){relay, step};
            unlink(entry->d_name);
        }
        close(task);
    }
    closedir(directory);
}

void forget_relay(pid_t reaped) {
    for (size_t i = relay_count; i-- > 0;)
        if (relays[i].pid == reaped) relays[i] = relays[--relay_count];
}

bool has_relays(void) { return relay_count > 0; }

void signal_relays(int signal) {
    for (size_t i = 0; i < relay_count; i++) kill(relays[i].pid, signal);
}

void signal_tasks_of(long long step, int signal) {
    for (size_t i = 0; i < relay_count; i++) {
        if (step != EVERY_STEP && relays[i].step != step) continue;
        if (signal == SIGKILL) kill(relays[i].pid, STEP_KILLED);
        tree_signal_task(relays[i].pid, signal);
    }
}
