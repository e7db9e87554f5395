/*
 * The attempt's cgroups: one for each limit that it has, below the directory that the spec gives for that controller
 * as "cgroup1.NAME" or "cgroup2.NAME". Only the job's own processes join them. Whatever fails here is left to polling.
 */
#include "shepherd.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* The shepherd's pid follows, which tells a sweeper whether the group is still wanted. */
#define GROUP_PREFIX "symq-job."
#define SWEEP_GAP_MS 250
#define GROUPS_FILE "groups"
#define NVIDIA_MAJOR 195
#define REMOVAL_TRIES 50
#define REMOVAL_PAUSE_US 2000

static const char *const names[CONTROLLERS] = {"memory", "pids", "cpuset", "devices"};

struct group {
    const char *home;
    char *path; /* NULL unless it was made */
    bool unified, holds;
};
/* Shared with children until they exec, so that one which cannot join can say so. */
static struct group *groups;
static bool noting = true; /* false where there is no attempt, and so no directory for a note */

static int open_in(const char *directory, const char *file, int flags) {
    char path[PATH_MAX];
    if (snprintf(path, sizeof path, "%s/%s", directory, file) >= (int)sizeof path) return -1;
    return open(path, flags | O_CLOEXEC | O_NOFOLLOW, 0644);
}

static bool put(const struct group *group, const char *file, const char *text) {
    int fd = open_in(group->path, file, O_WRONLY | O_CREAT);
    if (fd < 0) return false;
    bool written = write(fd, text, strlen(text)) == (ssize_t)strlen(text);
    return close(fd) == 0 && written;
}

static bool get(const char *directory, const char *file, char *text, size_t size) {
    int fd = open_in(directory, file, O_RDONLY);
    if (fd < 0) return false;
    ssize_t length = read(fd, text, size - 1);
    close(fd);
    text[length > 0 ? length : 0] = 0;
    return length > 0;
}

/* What follows the label at the start of a line, or -1. */
static long long number(const struct group *group, const char *file, const char *label) {
    char text[512], *rest;
    if (!get(group->path, file, text, sizeof text)) return -1;
    for (char *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
        if (strncmp(line, label, strlen(label)) == 0) return atoll(line + strlen(label));
    return -1;
}

/* Swap counts too, where the kernel accounts for it. */
static bool limit_memory(const struct group *group, const char *bytes) {
    if (group->unified) {
        put(group, "memory.swap.max", "0");
        put(group, "memory.oom.group", "1");
        return put(group, "memory.max", bytes);
    }
    if (!put(group, "memory.limit_in_bytes", bytes)) return false;
    if (!put(group, "memory.memsw.limit_in_bytes", bytes)) put(group, "memory.swappiness", "0");
    /* A parent's choice to freeze rather than kill is inherited. */
    if (number(group, "memory.oom_control", "oom_kill_disable ") > 0) put(group, "memory.oom_control", "0");
    return true;
}

static bool limit_cpus(const struct group *group, const struct spec *spec) {
    char nodes[1024], *list = NULL;
    size_t length;
    FILE *text = open_memstream(&list, &length);
    if (!text) return false;
    for (char **first = spec_list(spec, "cpu"), **cpu = first; *cpu; cpu++) fprintf(text, "%s%s", cpu == first ? "" : ",", *cpu);
    bool limited = fclose(text) == 0 && put(group, "cpuset.cpus", list);
    free(list);
    /* Version 1 takes no process into a group with no memory nodes. */
    return limited && (group->unified || (get(group->home, "cpuset.mems", nodes, sizeof nodes) && put(group, "cpuset.mems", nodes)));
}

static bool close_devices(const struct group *group, const struct spec *spec) {
    char **minors = spec_list(spec, "closed_gpu"), rule[32];
    if (group->unified) return filter_devices(group->path, NVIDIA_MAJOR, minors);
    bool closed = true;
    for (; *minors; minors++) {
        snprintf(rule, sizeof rule, "c %d:%d rwm", NVIDIA_MAJOR, atoi(*minors));
        closed &= put(group, "devices.deny", rule);
    }
    return closed;
}

static bool configure(enum controller controller, const struct spec *spec) {
    const struct group *group = &groups[controller];
    switch (controller) {
    case MEMORY: return limit_memory(group, spec_text(spec, "memory"));
    case PIDS: return put(group, "pids.max", spec_text(spec, "processes"));
    case CPUSET: return limit_cpus(group, spec);
    default: return close_devices(group, spec);
    }
}

/* A job that runs as root may have made groups of its own inside. */
static bool remove_tree(int parent, const char *name) {
    if (unlinkat(parent, name, AT_REMOVEDIR) == 0 || errno == ENOENT) return true;
    if (errno != EBUSY) return true; /* No later try would do better. */
    int fd = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    DIR *directory = fd < 0 ? NULL : fdopendir(fd);
    if (!directory) return false;
    for (struct dirent *entry; (entry = readdir(directory));)
        if (entry->d_type == DT_DIR && entry->d_name[0] != '.') remove_tree(fd, entry->d_name);
    closedir(directory);
    return unlinkat(parent, name, AT_REMOVEDIR) == 0;
}

/* A group stays busy for a moment after its last process has ended. */
static void remove_group(int parent, const char *name, int tries) {
    while (!remove_tree(parent, name) && --tries > 0) usleep(REMOVAL_PAUSE_US);
}

static void sweep(const char *home) {
    DIR *directory = opendir(home);
    if (!directory) return;
    for (struct dirent *entry; (entry = readdir(directory));) {
        pid_t shepherd;
        char more;
        if (sscanf(entry->d_name, GROUP_PREFIX "%9d%c", &shepherd, &more) == 1 && kill(shepherd, 0) != 0 && errno == ESRCH)
            remove_group(dirfd(directory), entry->d_name, 1);
    }
    closedir(directory);
}

/* For whoever clears up if the shepherd is killed. The sticky bit keeps systemd-tmpfiles from removing the note. */
static void note_group(const char *path) {
    struct stat status;
    if (!noting || stat(path, &status) != 0) return;
    int fd = open(GROUPS_FILE, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NOFOLLOW, S_ISVTX | 0600);
    if (fd < 0) return;
    dprintf(fd, "%llu %s\n", (unsigned long long)status.st_ino, path);
    close(fd);
}

/* Controllers of one hierarchy share a group. */
static char *make_group(enum controller controller) {
    const char *home = groups[controller].home;
    for (enum controller earlier = 0; earlier < controller; earlier++)
        if (groups[earlier].path && strcmp(groups[earlier].home, home) == 0) return groups[earlier].path;
    char *path;
    if (asprintf(&path, "%s/" GROUP_PREFIX "%d", home, getpid()) < 0) return NULL;
    remove_group(AT_FDCWD, path, 1); /* of an earlier holder of this pid */
    /* Runtimes such as Java's read their limits there. */
    if (mkdir(path, 0755) != 0 || chmod(path, 0755) != 0) return NULL;
    note_group(path);
    return path;
}

void cgroups_make(const struct spec *spec) {
    static const char *const needed_for[CONTROLLERS] = {"memory", "processes", "cpu", "closed_gpu"};
    void *shared = mmap(NULL, CONTROLLERS * sizeof *groups, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED) return;
    groups = shared;
    for (enum controller controller = 0; controller < CONTROLLERS; controller++) {
        struct group *group = &groups[controller];
        for (int version = 1; version <= 2 && !group->home; version++) {
            char key[32];
            snprintf(key, sizeof key, "cgroup%d.%s", version, names[controller]);
            group->home = spec_text(spec, key);
            group->unified = version == 2;
        }
        if (group->home && spec_text(spec, needed_for[controller])) group->path = make_group(controller);
        group->holds = group->path && configure(controller, spec);
    }
}

/* The daemon may be shielded from the kernel's killer. A job that inherited that would hang at its limit. */
static void give_up_shield(void) {
    const struct group self = {.path = "/proc/self"};
    char score[16];
    if (get(self.path, "oom_score_adj", score, sizeof score) && score[0] == '-') put(&self, "oom_score_adj", "0");
}

/* The caller has one thread, and to move just that spares version 1 a lock on all of the host's forks. */
void cgroups_join(void) {
    for (struct group *group = groups; groups && group < groups + CONTROLLERS; group++)
        if (group->holds && !put(group, group->unified ? "cgroup.procs" : "tasks", "0")) group->holds = false;
    if (cgroup_holds(MEMORY)) give_up_shield();
}

bool cgroup_holds(enum controller controller) { return groups && groups[controller].holds; }

bool cgroups_can_close_devices(char version, char *home) {
    char key[] = "cgroup?.devices";
    *strchr(key, '?') = version;
    struct entry entries[] = {{.key = key, .value = home}, {.key = "closed_gpu", .value = "0"}};
    noting = false;
    cgroups_make(&(struct spec){.entries = entries, .count = 2});
    pid_t child = cgroup_holds(DEVICES) ? fork() : -1;
    if (child == 0) {
        cgroups_join();
        _exit(0);
    }
    bool closed = child > 0 && waitpid(child, NULL, 0) == child && cgroup_holds(DEVICES);
    cgroups_remove();
    return closed;
}

/* A kill for the whole host's lack of memory is counted in the same place, and is not the job's fault. */
bool cgroup_killed_for_memory(long long limit) {
    if (!groups || !groups[MEMORY].path) return false;
    const struct group *group = &groups[MEMORY];
    if (group->unified) return number(group, "memory.events", "oom_kill ") > 0 && number(group, "memory.events", "oom ") > 0;
    long long near = limit - limit / 8;
    return number(group, "memory.oom_control", "oom_kill ") > 0 &&
           (number(group, "memory.max_usage_in_bytes", "") >= near ||
            number(group, "memory.memsw.max_usage_in_bytes", "") >= near);
}

/* Likewise for a limit further up, on kernels that keep the peak. */
bool cgroup_refused_fork(long long limit) {
    if (!groups || !groups[PIDS].path || number(&groups[PIDS], "pids.events", "max ") <= 0) return false;
    long long peak = number(&groups[PIDS], "pids.peak", "");
    return peak < 0 || peak >= limit;
}

void cgroups_remove(void) {
    for (struct group *group = groups; groups && group < groups + CONTROLLERS; group++)
        if (group->path) remove_group(AT_FDCWD, group->path, REMOVAL_TRIES);
}

static volatile long long *next_sweep_ms;

void cgroups_share_sweeps(void) {
    void *shared = mmap(NULL, sizeof *next_sweep_ms, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared != MAP_FAILED) next_sweep_ms = shared;
}

void cgroups_sweep(void) {
    if (next_sweep_ms && monotonic_ms() < *next_sweep_ms) return;
    if (next_sweep_ms) *next_sweep_ms = monotonic_ms() + SWEEP_GAP_MS;
    for (struct group *group = groups; groups && group < groups + CONTROLLERS; group++)
        if (group->home) sweep(group->home);
}

/* Null at the end. A later shepherd with the same pid has made another group of that name, so the inode must match. */
static char *next_noted_group(FILE *notes, char path[PATH_MAX]) {
    struct stat status;
    for (unsigned long long inode; fscanf(notes, "%llu %4095[^\n]", &inode, path) == 2;)
        if (stat(path, &status) == 0 && status.st_ino == inode) return path;
    return NULL;
}

static void print_members(int fd, const char *group) {
    char path[PATH_MAX];
    FILE *members = fdopen(open_in(group, "cgroup.procs", O_RDONLY), "r");
    if (!members) return;
    /* One in another pid namespace shows as 0. */
    for (pid_t pid; fscanf(members, "%d", &pid) == 1;)
        if (pid > 1) dprintf(fd, "%d ", pid);
    fclose(members);
    DIR *directory = opendir(group);
    if (!directory) return;
    for (struct dirent *entry; (entry = readdir(directory));)
        if (entry->d_type == DT_DIR && entry->d_name[0] != '.' &&
            snprintf(path, sizeof path, "%s/%s", group, entry->d_name) < (int)sizeof path)
            print_members(fd, path);
    closedir(directory);
}

void cgroups_print_members(int fd) {
    FILE *notes = fopen(GROUPS_FILE, "re");
    if (!notes) return;
    for (char path[PATH_MAX]; next_noted_group(notes, path);) print_members(fd, path);
    fclose(notes);
}

void cgroups_clear_after_shepherd(void) {
    FILE *notes = fopen(GROUPS_FILE, "re");
    if (!notes) return;
    for (char path[PATH_MAX]; next_noted_group(notes, path);) remove_group(AT_FDCWD, path, REMOVAL_TRIES);
    fclose(notes);
}
