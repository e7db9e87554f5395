/* What a task puts reaches the others at the next barrier, as KEY and VALUE with a zero after each. */
#include "pmi.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

#define MOST_PUTS 1000000

static void *shared, *local;
static struct bytes unshared;
static int put_count;

/* An entry is its key, with its value after the zero. */
static int compare(const void *one, const void *other) { return strcmp(one, other); }

static const char *value_of(const char *entry) { return entry + strlen(entry) + 1; }

static void set(void **tree, const char *key, const char *value) {
    char *entry = format("%s%c%s", key, '\0', value), **slot = tsearch(entry, tree, compare);
    if (!slot) abort();
    if (*slot != entry) free(*slot);
    *slot = entry;
}

static const char *find(void *const *tree, const char *key) {
    char *const *slot = tfind(key, tree, compare);
    return slot ? value_of(*slot) : NULL;
}

/* Twice the lengths, since PMI-2 doubles each semicolon. */
static bool fits(const char *key, const char *value) {
    return strlen(key) <= 2 * KEY_BYTES && strlen(value) <= 2 * VALUE_BYTES && put_count < MOST_PUTS && ++put_count;
}

bool store_put(struct caller *caller, const char *key, const char *value) {
    if (!fits(key, value)) return false;
    if (step.mode == SINGLE) {
        set(&caller->own_keys, key, value);
        return true;
    }
    bytes_add(&unshared, key, strlen(key) + 1);
    bytes_add(&unshared, value, strlen(value) + 1);
    /* A neighbour may still be reading the value of an earlier run. */
    if (!find(&shared, key)) set(&shared, key, value);
    return true;
}

const char *store_get(const struct caller *caller, const char *key) {
    const char *value = find(step.mode == SINGLE ? &caller->own_keys : &shared, key);
    return value ? value : store_fact(key);
}

void store_forget(struct caller *caller) {
    tdestroy(caller->own_keys, free);
    if (step.mode == SINGLE) put_count = 0;
}

bool store_put_local(const char *key, const char *value) {
    if (!fits(key, value)) return false;
    set(&local, key, value);
    return true;
}

const char *store_get_local(const char *key) { return find(&local, key); }

const char *store_fact(const char *key) {
    static char size[16];
    snprintf(size, sizeof size, "%d", step.size);
    if (strcmp(key, "universeSize") == 0) return size;
    /* Without it, MPICH compares the names of its ranks' machines. */
    return strcmp(key, "PMI_process_mapping") == 0 && strlen(step.mapping) < VALUE_BYTES ? step.mapping : NULL;
}

static void release(struct caller *caller) {
    caller->in_barrier = false;
    if (caller->protocol == PMI_1) pmi1_release(caller);
    else pmi2_release(caller);
}

static void leave_barrier(struct bytes all) {
    const char *end = all.data + all.size;
    for (const char *key = all.data; key < end && value_of(key) < end; key = value_of(value_of(key)))
        set(&shared, key, value_of(key));
    bytes_free(&all);
    for (struct task *task = tasks; task < tasks + task_count; task++)
        if (task->running && task->running->in_barrier) release(task->running);
}

void store_barrier(struct caller *caller) {
    if (step.mode == SINGLE) {
        release(caller);
        return;
    }
    caller->in_barrier = true;
    for (struct task *task = tasks; task < tasks + task_count; task++)
        if (!task->running || !task->running->in_barrier) return;
    round_begin('k', unshared.data, unshared.size, leave_barrier);
    bytes_free(&unshared);
}
