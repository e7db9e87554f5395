#include "messages.h"

#include <stdlib.h>

#define FIRST_BUCKETS 256

struct operations requests;

struct operation *new_operation(struct operation operation) {
    struct operation *copy = malloc(sizeof *copy);
    if (!copy) cannot_check("there is no memory left for the check");
    *copy = operation;
    hold(copy->communicator);
    return copy;
}

void free_operation(struct operation *operation) {
    let_go(operation->communicator);
    free(operation);
}

static struct operation **bucket_of(const struct operations *table, Handle handle) {
    return &table->buckets[(handle * UINT64_C(0x9e3779b97f4a7c15)) >> 32 & (table->size - 1)];
}

static void link_in(struct operations *table, struct operation *operation) {
    struct operation **bucket = bucket_of(table, operation->handle);
    operation->next = *bucket;
    *bucket = operation;
    table->count++;
}

static struct operation *unlink_at(struct operations *table, struct operation **place) {
    struct operation *operation = *place;
    *place = operation->next;
    table->count--;
    return operation;
}

static void grow(struct operations *table) {
    struct operations larger = {.size = table->size ? 2 * table->size : FIRST_BUCKETS};
    larger.buckets = allocate(larger.size, sizeof *larger.buckets);
    for (size_t index = 0; index < table->size; index++)
        while (table->buckets[index]) link_in(&larger, unlink_at(table, &table->buckets[index]));
    free(table->buckets);
    *table = larger;
}

void put_operation(struct operations *table, struct operation *operation) {
    lock_tables();
    if (table->count == table->size) grow(table);
    link_in(table, operation);
    unlock_tables();
}

struct operation *take_operation(struct operations *table, Handle handle) {
    lock_tables();
    struct operation **place = table->count ? bucket_of(table, handle) : NULL;
    while (place && *place && (*place)->handle != handle) place = &(*place)->next;
    struct operation *found = place && *place ? unlink_at(table, place) : NULL;
    unlock_tables();
    return found;
}

struct operation *take_earliest(struct operations *table, bool (*wanted)(const struct operation *, const void *),
                                const void *context) {
    lock_tables();
    struct operation **earliest = NULL;
    for (size_t index = 0; index < table->size; index++)
        for (struct operation **place = &table->buckets[index]; *place; place = &(*place)->next)
            if (wanted(*place, context) && (!earliest || (*place)->turn < (*earliest)->turn)) earliest = place;
    struct operation *found = earliest ? unlink_at(table, earliest) : NULL;
    unlock_tables();
    return found;
}
