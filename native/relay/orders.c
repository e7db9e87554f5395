/* A job that is killed outright has no last words, and a command outside it would wait for them. */
#include "steps.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LOOK_EVERY_MS 500

static bool over;

/* A file is one line, and one that cannot be read proves nothing. */
static bool lacks(const char *path, const char *text) {
    FILE *file = fopen(path, "re");
    if (!file) return false;
    char *line = NULL;
    size_t room = 0;
    ssize_t length = getline(&line, &room, file);
    bool lacking = length > 2 && strstr(line + length - 3, "}}") && !strstr(line, text);
    free(line);
    fclose(file);
    return lacking;
}

bool attempt_is_over(const struct spec *spec) {
    static long long looked;
    if (now_ms() - looked < LOOK_EVERY_MS) return over;
    looked = now_ms();
    return attempt_is_over_now(spec);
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
        over |= lacks(path, spec_text(spec, "attempt"));
        free(path);
    }
    if (listing) closedir(listing);
    return over;
}
