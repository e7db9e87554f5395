/* Words what has gone wrong, and has the shepherd end the job. */
#include "messages.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define LINE_BYTES 400
#define SHEPHERD_SECONDS 30
#define PASSING_ON_SECONDS 1 /* for mpiexec and the relays, which the end of the job would cut off */

/* It waits to be killed: if it ended, MPI would bury the line under its own report, and the script would go on. */
static _Noreturn void end_job(char kind, const char *line) {
    char text[LINE_BYTES + 1];
    snprintf(text, sizeof text, "%c%s", kind, line);
    /* Not all streams, since another thread may hold the lock of one while it reads. */
    fflush(stdout);
    if (speaks_aloud()) {
        dprintf(STDERR_FILENO, "%s\n", line);
        sleep(PASSING_ON_SECONDS);
    }
    const char *path = fault_path();
    if (path && (symlink(text, path) == 0 || errno == EEXIST))
        for (int second = 0; second < SHEPHERD_SECONDS; second++) sleep(1);
    if (!speaks_aloud()) dprintf(STDERR_FILENO, "%s\n", line);
    _exit(EXIT_FAILURE);
}

void wrong_length(int sender, int64_t sent, int64_t asked) {
    char line[LINE_BYTES];
    snprintf(line, sizeof line, "Proc %d write %s%lld bytes to proc %d instead of %lld", sender,
             sent == UNKNOWN_LENGTH ? "more than " : "", (long long)(sent == UNKNOWN_LENGTH ? asked : sent), world.rank,
             (long long)asked);
    end_job('W', line);
}

void cannot_check(const char *format, ...) {
    char line[LINE_BYTES];
    int length = snprintf(line, sizeof line, "cannot check the messages of %.100s: ", program_invocation_short_name);
    va_list values;
    va_start(values, format);
    vsnprintf(line + length, sizeof line - length, format, values);
    va_end(values);
    end_job('U', line);
}

void *allocate(size_t count, size_t size) {
    void *memory = calloc(count ? count : 1, size);
    if (!memory) cannot_check("there is no memory left for the check");
    return memory;
}

void mark_job_as_checked(void) {
    const char *path = mark_path();
    if (!path) return;
    int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (fd >= 0) close(fd);
    else if (errno != EEXIST) cannot_check("it cannot write to its job's files: %s", strerror(errno));
}
