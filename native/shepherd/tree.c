/* Finds this process's descendants. It is a subreaper, so neither setsid nor a double fork takes one out of the tree. */
#include "shepherd.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct process {
    pid_t pid, parent, group;
    long long ticks, threads, virtual_bytes, resident_pages;
    char state;
    bool is_guard;
};
struct list {
    struct process *items;
    size_t count, capacity;
};

static void add(struct list *list, struct process process) {
    if (list->count == list->capacity) {
        size_t capacity = list->capacity * 2 + 64;
        struct process *items = realloc(list->items, capacity * sizeof *items);
        if (!items) return; /* A later pass finds it. */
        list->items = items;
        list->capacity = capacity;
    }
    list->items[list->count++] = process;
}

static void add_pid(struct list *list, pid_t pid) {
    char path[64], text[1024];
    snprintf(path, sizeof path, "/proc/%d/stat", pid);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0) return;
    ssize_t length = read(fd, text, sizeof text - 1);
    close(fd);
    text[length > 0 ? length : 0] = 0;

    /* The command's name may hold anything, parentheses too. */
    char *fields = strrchr(text, ')');
    struct process process = {.pid = pid};
    long long ticks[4];
    if (fields && sscanf(fields, ") %c %d %d %*s %*s %*s %*s %*s %*s %*s %*s %lld %lld %lld %lld %*s %*s %lld %*s %*s %lld %lld",
                         &process.state, &process.parent, &process.group, &ticks[0], &ticks[1], &ticks[2], &ticks[3],
                         &process.threads, &process.virtual_bytes, &process.resident_pages) == 10) {
        process.ticks = ticks[0] + ticks[1] + ticks[2] + ticks[3];
        process.is_guard = strstr(text, " (" GUARD_NAME ") ") != NULL;
        add(list, process);
    }
}

static void add_children(struct list *tree, pid_t parent) {
    char path[320];
    snprintf(path, sizeof path, "/proc/%d/task", parent);
    DIR *tasks = opendir(path);
    if (!tasks) return;
    for (struct dirent *task; (task = readdir(tasks));) {
        snprintf(path, sizeof path, "/proc/%d/task/%s/children", parent, task->d_name);
        FILE *children = task->d_name[0] == '.' ? NULL : fopen(path, "re");
        if (!children) continue;
        for (pid_t child; fscanf(children, "%d", &child) == 1;) add_pid(tree, child);
        fclose(children);
    }
    closedir(tasks);
}

static void add_all_processes(struct list *all) {
    DIR *proc = opendir("/proc");
    if (!proc) return;
    for (struct dirent *entry; (entry = readdir(proc));)
        if (atoi(entry->d_name) > 0) add_pid(all, atoi(entry->d_name));
    closedir(proc);
}

static void move_children(struct list *all, struct list *tree, pid_t parent) {
    for (size_t i = all->count; i-- > 0;) {
        if (all->items[i].parent != parent) continue;
        add(tree, all->items[i]);
        all->items[i] = all->items[--all->count];
    }
}

static struct list descendants_of(pid_t parent) {
    struct list tree = {0}, all = {0};
    bool kernel_lists_children = access("/proc/thread-self/children", R_OK) == 0;
    if (!kernel_lists_children) add_all_processes(&all);
    for (size_t next = 0;; parent = tree.items[next++].pid) {
        if (kernel_lists_children) add_children(&tree, parent);
        else move_children(&all, &tree, parent);
        if (next == tree.count) break;
    }
    free(all.items);
    return tree;
}

static struct list descendants(void) { return descendants_of(getpid()); }

struct tree_usage tree_measure(void) {
    struct list tree = descendants();
    struct tree_usage usage = {0};
    for (size_t i = 0; i < tree.count; i++) {
        usage.cpu_ms += tree.items[i].ticks * 1000 / sysconf(_SC_CLK_TCK);
        usage.memory_bytes += tree.items[i].resident_pages * sysconf(_SC_PAGESIZE);
        usage.threads += tree.items[i].threads;
        usage.virtual_bytes += tree.items[i].virtual_bytes;
    }
    free(tree.items);
    return usage;
}

/* Old kernels give no parts of Pss, and a process may hide its maps. */
static long long own_memory(const struct process *process) {
    char path[64], line[256];
    snprintf(path, sizeof path, "/proc/%d/smaps_rollup", process->pid);
    FILE *sums = fopen(path, "re");
    if (!sums) return process->resident_pages * sysconf(_SC_PAGESIZE);
    long long all = 0, files = 0, swapped = 0;
    while (fgets(line, sizeof line, sums)) {
        sscanf(line, "Pss: %lld", &all);
        sscanf(line, "Pss_File: %lld", &files);
        sscanf(line, "SwapPss: %lld", &swapped);
    }
    fclose(sums);
    return (all - files + swapped) * 1024;
}

long long tree_own_memory(void) {
    struct list tree = descendants();
    long long bytes = 0;
    for (size_t i = 0; i < tree.count; i++) bytes += own_memory(&tree.items[i]);
    free(tree.items);
    return bytes;
}

static int by_group(const void *left, const void *right) {
    return ((const struct process *)left)->group - ((const struct process *)right)->group;
}

/*
 * Signals whole groups, which no fork can outrun. The job has sessions of its own, so its groups hold no stranger.
 * Only a child of the root, just before its setsid, is still in the root's.
 */
static void signal_groups(pid_t root, int signal, bool spares_guards) {
    struct list tree = descendants_of(root);
    pid_t roots_group = getpgid(root);
    if (tree.count) qsort(tree.items, tree.count, sizeof *tree.items, by_group);
    for (size_t i = 0; i < tree.count; i++) {
        pid_t group = tree.items[i].group;
        if (spares_guards && tree.items[i].is_guard) continue;
        if (group == roots_group || group == getpgrp() || group <= 1) kill(tree.items[i].pid, signal);
        else if (i == 0 || group != tree.items[i - 1].group) kill(-group, signal);
    }
    free(tree.items);
}

void tree_signal(int signal) { signal_groups(getpid(), signal, false); }

/* The guard of an srun that the task has called must outlive that, to end the tasks that it started. */
void tree_signal_task(pid_t relay, int signal) { signal_groups(relay, signal, true); }

/* One that waits in the kernel, as for a file server or for a stopped child of vfork, stops before it runs again. */
bool tree_stands_still(void) {
    struct list tree = descendants();
    bool still = true;
    for (size_t i = 0; i < tree.count; i++) still &= tree.items[i].state != 'R' && tree.items[i].state != 'S';
    free(tree.items);
    return still;
}

static bool has_word(pid_t pid, const char *program) {
    char path[64], words[8192];
    snprintf(path, sizeof path, "/proc/%d/cmdline", pid);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0) return false;
    ssize_t length = read(fd, words, sizeof words - 1);
    close(fd);
    words[length > 0 ? length : 0] = 0;
    for (char *word = words; word < words + length; word += strlen(word) + 1)
        if (strcmp(basename(word), program) == 0) return true;
    return false;
}

/* Any word counts, since our own commands may turn into a JVM. */
bool tree_runs(const char *program) {
    struct list tree = descendants();
    bool found = false;
    for (size_t i = 0; i < tree.count && !found; i++) found = has_word(tree.items[i].pid, program);
    free(tree.items);
    return found;
}

/* The list has parents before their children. */
void tree_signal_branch(pid_t root, int signal) {
    struct list tree = descendants(), branch = {0};
    for (size_t i = 0; i < tree.count; i++) {
        bool within = tree.items[i].pid == root;
        for (size_t j = 0; j < branch.count && !within; j++) within = tree.items[i].parent == branch.items[j].pid;
        if (within) add(&branch, tree.items[i]);
    }
    for (size_t i = 0; i < branch.count; i++) kill(branch.items[i].pid, signal);
    free(tree.items);
    free(branch.items);
}
