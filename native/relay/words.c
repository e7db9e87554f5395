#include "steps.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct spec spec_of_words(int count, char **words) {
    struct spec spec = {.entries = calloc(count + 1, sizeof *spec.entries), .count = count};
    if (!spec.entries) abort();
    for (int i = 0; i < count; i++) {
        char *value = format("%s", words[i]), *key = strsep(&value, "=");
        spec.entries[i] = (struct entry){.key = key, .value = value ? value : "", .length = value ? strlen(value) : 0};
    }
    unsetenv("SYMQ_RELAY_WORD");
    return spec;
}

void say(const char *pattern, ...) {
    va_list values;
    va_start(values, pattern);
    char *text;
    if (vasprintf(&text, pattern, values) < 0) abort();
    va_end(values);
    dprintf(STDERR_FILENO, "%s: %s\n", program_invocation_short_name, text);
    free(text);
}
