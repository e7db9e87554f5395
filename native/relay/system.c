#include "../shepherd/directories.h"
#include "../shepherd/interpreter.h"
#include "relay.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <time.h>
#include <unistd.h>

#define LONGEST_PAUSE_MS 200
#define SIGNAL_PAIR_MS 500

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

_Noreturn void die_quietly_of(int number) {
    prctl(PR_SET_DUMPABLE, 0);
    sigset_t others;
    sigfillset(&others);
    sigdelset(&others, number);
    sigprocmask(SIG_SETMASK, &others, NULL);
    die_of(number);
}

bool write_fully(int fd, const char *bytes, size_t size) {
    for (ssize_t written; size > 0; bytes += written, size -= written)
        if ((written = write(fd, bytes, size)) <= 0) return false;
    return true;
}

int open_output(const char *path, bool keep) {
    /* Names for a descriptor, which may be that of the job's own file. */
    static const char *const descriptors[] = {"/dev/std", "/dev/fd/", "/proc/"};
    for (size_t i = 0; i < sizeof descriptors / sizeof *descriptors; i++)
        keep |= strncmp(path, descriptors[i], strlen(descriptors[i])) == 0;
    make_directories(path);
    return open(path, O_WRONLY | O_CREAT | O_APPEND | O_NOCTTY | O_CLOEXEC | (keep ? 0 : O_TRUNC), 0666);
}

char *own_stream(const char *variable) {
    const char *spool = getenv("SYMQ_SPOOL"), *job = getenv("PBS_JOBID"), *attempt = getenv("SYMQ_ATTEMPT");
    const char *key = getenv(variable);
    if (!spool || !job || !attempt || !key) return NULL;
    char *directory = format("%s/streams/%.*s-%s.%s", spool, (int)strcspn(job, "."), job, attempt, key);
    unsetenv(variable);
    return directory;
}

bool is_shepherd(pid_t sender) {
    if (sender <= 0) return false;
    char path[64], name[32] = {0};
    snprintf(path, sizeof path, "/proc/%d/comm", sender);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    /* /proc may hide a shepherd of root's. It is alive, as a kill command that has come and gone is not. */
    if (fd < 0) return kill(sender, 0) != 0 && errno == EPERM;
    bool named_so = read(fd, name, sizeof name - 1) > 0 && strcmp(name, "symq-shepherd\n") == 0;
    close(fd);
    return named_so;
}

bool means_job_is_ending(int number) {
    static long long terminated = -SIGNAL_PAIR_MS, continued = -SIGNAL_PAIR_MS;
    if (number != SIGTERM && number != SIGCONT) return false;
    *(number == SIGTERM ? &terminated : &continued) = now_ms();
    return llabs(terminated - continued) < SIGNAL_PAIR_MS;
}

int become_or_complain(char **program) {
    execvp(program[0], program);
    int cause = errno;
    fprintf(stderr, "symq: cannot %s %s: %s\n", failed_exec_verb(program[0]), program[0], strerror(cause));
    return CANNOT_RUN;
}
