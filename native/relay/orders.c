/* A job that is killed outright has no last words, and a command outside it would wait for them. */
#include "steps.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LOOK_EVERY_MS 500

static bool over, requeued;

/* A file is one line, and one that cannot be read proves nothing. */
static void read_orders(const char *path, const char *attempt) {
    FILE *file = fopen(path, "re");
    if (!file) return;
    char *line = NULL;
    size_t room = 0;
    ssize_t length = getline(&line, &room, file);
    if (length > 2 && strstr(line + length - 3, "}}")) {
        char *order = strstr(line, attempt);
        char *next = order ? strstr(order + 1, "{\"attempt\":\"") : NULL;
        if (next) *next = '\0';
        over |= !order;
        requeued |= order && strstr(order, "\"stoppedFor\":\"RERUN\"");
    }
    free(line);
    fclose(file);
}

bool attempt_is_over(const struct spec *spec) {
    static long long looked;
    if (now_ms() - looked < LOOK_EVERY_MS) return over;
    looked = now_ms();
    return attempt_is_over_now(spec);
}

bool attempt_is_requeued(const struct spec *spec) {
    attempt_is_over_now(spec);
    return requeued;
}

bool attempt_is_over_now(const struct spec *spec) {
    static long long newest;
    if (over) return true;
    const char *directory = spec_text(spec, "orders");
    DIR *listing = list_afresh(directory);
    for (struct dirent *entry; listing && (entry = readdir(listing));) {
        long long number;
        if (sscanf(entry->d_name, "%*d.%lld", &number) != 1) continue;
        if (number <= newest || number <= spec_number(spec, "orders_after")) continue;
        newest = number;
        char *path = format("%s/%s", directory, entry->d_name);
        read_orders(path, spec_text(spec, "attempt"));
        free(path);
    }
    if (listing) closedir(listing);
    return over;
}
