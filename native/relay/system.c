#include "../shepherd/interpreter.h"
#include "relay.h"

#include <errno.h>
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

int become_or_complain(char **program) {
    execvp(program[0], program);
    int cause = errno;
    fprintf(stderr, "symq: cannot %s %s: %s\n", failed_exec_verb(program[0]), program[0], strerror(cause));
    return CANNOT_RUN;
}
