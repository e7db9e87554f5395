#include "relay.h"

#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define LONGEST_PAUSE_MS 200

char *format(const char *pattern, ...) {
    va_list values;
    va_start(values, pattern);
    char *text;
    if (vasprintf(&text, pattern, values) < 0) abort();
    va_end(values);
    return text;
}

long long now_ms(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000LL + time.tv_nsec / 1000000;
}

int next_pause(int last_ms, bool traffic) {
    int longer = last_ms + last_ms / 8 + 1;
    return traffic ? 0 : longer < LONGEST_PAUSE_MS ? longer : LONGEST_PAUSE_MS;
}

_Noreturn void die_of(int number) {
    signal(number, SIG_DFL);
    raise(number);
    exit(128 + number);
}

/* The client puts words that ps must not show in one variable, which it repeats. Returns how many there are. */
static int private_words(char ***words) {
    static const char prefix[] = "SYMQ_RELAY_WORD=";
    int variables = 0, count = 0;
    while (environ[variables]) variables++;
    if (!(*words = calloc(variables + 1, sizeof **words))) abort();
    for (char **variable = environ; *variable; variable++)
        if (strncmp(*variable, prefix, strlen(prefix)) == 0) (*words)[count++] = *variable + strlen(prefix);
    return count;
}

int main(int count, char **arguments) {
    char **words;
    int hidden = private_words(&words);
    if (count == 2 && strcmp(arguments[1], "--serve") == 0) return serve();
    if (count == 2 && hidden >= 5 && hidden % 3 == 2 && strcmp(arguments[1], "--attach") == 0) return attach(hidden, words);
    if (count == 3 && strcmp(arguments[1], "--ranks") == 0) return run_ranks(arguments[2]);
    if (count == 4 && strcmp(arguments[1], "--mpiexec") == 0) return run_mpiexec(arguments[2], arguments[3]);
    if (count == 3 && strcmp(arguments[1], "--mpi-rank") == 0) return run_mpi_rank(arguments[2]);
    if (count >= 5 && strcmp(arguments[1], "--terminal") == 0) return serve_terminal(arguments + 2);
    if (count == 2 && hidden == 3 && strcmp(arguments[1], "--keyboard") == 0) return attend_terminal(words[0], words[1], words[2]);
    fputs("symq-relay is a part of qsub, pbsdsh and pbs_tmrsh and is not run by hand\n", stderr);
    return 2;
}
