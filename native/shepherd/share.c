/* Tells when a job has passed its share of this host: by its cgroup's counters, or else by a look at its processes. */
#include "shepherd.h"

#include <stdio.h>
#include <unistd.h>

#define OVER_PROCESSES (-40)
#define OVER_GPU_MEMORY (-42)

struct share share_of(const struct spec *spec) {
    return (struct share){.memory = spec_number(spec, "memory"), .processes = spec_number(spec, "processes")};
}

static bool polls_memory(const struct share *share) { return share->memory >= 0 && !cgroup_holds(MEMORY); }
static bool polls_processes(const struct share *share) { return share->processes >= 0 && !cgroup_holds(PIDS); }
bool share_is_polled(const struct share *share) { return polls_memory(share) || polls_processes(share); }

static void over_memory(struct share *share, long long used) {
    share->status = OVER_MEMORY;
    snprintf(share->excess, sizeof share->excess, "mem %lldkb exceeded limit %lldkb", used / 1024, share->memory / 1024);
}

static void over_processes(struct share *share, long long used) {
    share->status = OVER_PROCESSES;
    snprintf(share->excess, sizeof share->excess, "processes %lld exceeded limit %lld", used, share->processes);
}

/* The kernel stops a job at its limit, so what it wanted is only known to be one page or process more. */
void share_ask_kernel(struct share *share) {
    if (share->status) return;
    if (cgroup_killed_for_memory(share->memory)) over_memory(share, share->memory + sysconf(_SC_PAGESIZE));
    else if (cgroup_refused_fork(share->processes)) over_processes(share, share->processes + 1);
}

void share_compare(struct share *share, struct tree_usage live) {
    if (share->status) return;
    if (polls_processes(share) && live.threads > share->processes) over_processes(share, live.threads);
    /* The cheap sum counts shared pages many times. Even the exact one doubles during a vfork, so it must last. */
    long long used = polls_memory(share) && live.memory_bytes > share->memory ? tree_own_memory() : -1;
    bool over = used >= 0 && used > share->memory;
    if (over && share->looked_over) over_memory(share, used);
    share->looked_over = over;
}

void share_over_gpu(struct share *share, int used_mb, int limit_mb) {
    if (share->status) return;
    share->status = OVER_GPU_MEMORY;
    snprintf(share->excess, sizeof share->excess, "gpu_share %dmb exceeded limit %dmb", used_mb, limit_mb);
}
