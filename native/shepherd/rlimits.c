/*
 * Each "rlimit" entry is ITEM SOFT HARD, in the kernel's units. An "rlimit_asked" entry is the same for what the job itself
 * asked, and so comes last and raises no hard limit. A "nice" entry is the niceness.
 */
#include "rights.h"

#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#define UNLIMITED (-1)
#define UNCHANGED (-2)

enum { IOPRIO_WHO_PROCESS = 1, IOPRIO_BY_NICENESS = 0 };

static const struct {
    const char *name;
    int resource;
} items[] = {
    {"as", RLIMIT_AS},         {"core", RLIMIT_CORE},     {"cpu", RLIMIT_CPU},         {"data", RLIMIT_DATA},
    {"fsize", RLIMIT_FSIZE},   {"locks", RLIMIT_LOCKS},   {"memlock", RLIMIT_MEMLOCK}, {"msgqueue", RLIMIT_MSGQUEUE},
    {"nice", RLIMIT_NICE},     {"nofile", RLIMIT_NOFILE}, {"nproc", RLIMIT_NPROC},     {"rss", RLIMIT_RSS},
    {"rtprio", RLIMIT_RTPRIO}, {"rttime", RLIMIT_RTTIME}, {"stack", RLIMIT_STACK},     {"sigpending", RLIMIT_SIGPENDING},
};

static rlim_t chosen(long long wanted, rlim_t now) {
    return wanted == UNCHANGED ? now : wanted == UNLIMITED ? RLIM_INFINITY : (rlim_t)wanted;
}

static bool set(int resource, rlim_t soft, rlim_t hard) {
    return setrlimit(resource, &(struct rlimit){soft < hard ? soft : hard, hard}) == 0;
}

static void change(int resource, long long soft, long long hard) {
    struct rlimit now;
    if (getrlimit(resource, &now) != 0) return;
    /* Only a rise can be refused, as in a container. The job then gets as much as there is. */
    if (!set(resource, chosen(soft, now.rlim_cur), chosen(hard, now.rlim_max)))
        set(resource, chosen(soft, now.rlim_cur), now.rlim_max);
}

static void change_within_hard_limit(int resource, long long soft, long long hard) {
    struct rlimit now;
    if (getrlimit(resource, &now) != 0) return;
    rlim_t ceiling = chosen(hard, now.rlim_max);
    set(resource, chosen(soft, now.rlim_cur), ceiling < now.rlim_max ? ceiling : now.rlim_max);
}

/* Also sheds any chrt or ionice that the daemon was started under. What the kernel refuses stays as it is. */
static void set_priority(int niceness) {
    setpriority(PRIO_PROCESS, 0, niceness);
    sched_setscheduler(0, SCHED_OTHER, &(struct sched_param){0});
    syscall(SYS_ioprio_set, IOPRIO_WHO_PROCESS, 0, IOPRIO_BY_NICENESS);
}

static void apply_each(const struct spec *spec, const char *key, void (*apply)(int, long long, long long)) {
    for (size_t i = 0; i < spec->count; i++) {
        char name[16];
        long long soft, hard;
        if (strcmp(spec->entries[i].key, key) != 0 ||
            sscanf(spec->entries[i].value, "%15s %lld %lld", name, &soft, &hard) != 3)
            continue;
        for (size_t k = 0; k < sizeof items / sizeof *items; k++)
            if (strcmp(items[k].name, name) == 0) apply(items[k].resource, soft, hard);
    }
}

void set_owners_limits(const struct spec *spec) {
    if (spec_text(spec, "nice")) set_priority(spec_number(spec, "nice"));
    apply_each(spec, "rlimit", change);
    apply_each(spec, "rlimit_asked", change_within_hard_limit);
}
