#include "client.h"

#include <errno.h>
#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

char *format(const char *pattern, ...) {
    va_list values;
    char *text;
    va_start(values, pattern);
    int size = vasprintf(&text, pattern, values);
    va_end(values);
    return checked(size < 0 ? NULL : text);
}

void complain(const char *pattern, ...) {
    va_list values;
    char message[8192];
    va_start(values, pattern);
    vsnprintf(message, sizeof message, pattern, values);
    va_end(values);
    dprintf(STDERR_FILENO, "%s: %s\n", program_invocation_short_name, message);
}

void *checked(void *allocation) {
    if (!allocation) {
        complain("out of memory");
        exit(1);
    }
    return allocation;
}

void append(struct buffer *buffer, const void *bytes, size_t size) {
    if (size == 0) return;
    if (buffer->size + size > buffer->capacity) {
        buffer->capacity = 2 * (buffer->size + size);
        buffer->bytes = checked(realloc(buffer->bytes, buffer->capacity));
    }
    memcpy(buffer->bytes + buffer->size, bytes, size);
    buffer->size += size;
}

const char *variable(const char *name) {
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

int64_t now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * INT64_C(1000) + now.tv_nsec / 1000000;
}

static bool ready_by(int fd, short event, int64_t deadline_ms) {
    for (;;) {
        int64_t left = deadline_ms - now_ms();
        int timeout = deadline_ms == NO_DEADLINE ? -1 : left > 0 ? (int)left : 0;
        int ready = poll(&(struct pollfd){.fd = fd, .events = event}, 1, timeout);
        if (ready >= 0 || errno != EINTR) return ready > 0;
    }
}

bool readable_by(int fd, int64_t deadline_ms) {
    return ready_by(fd, POLLIN, deadline_ms);
}

/* The user's descriptors may be non-blocking. */
static bool worth_retrying(int fd, short event) {
    return errno == EINTR || (errno == EAGAIN && ready_by(fd, event, NO_DEADLINE));
}

int read_up_to(int fd, struct buffer *into, size_t limit) {
    char block[65536];
    while (into->size < limit) {
        size_t wanted = limit - into->size;
        ssize_t count = read(fd, block, wanted < sizeof block ? wanted : sizeof block);
        if (count == 0) break;
        if (count > 0) append(into, block, (size_t)count);
        else if (!worth_retrying(fd, POLLIN)) return errno;
    }
    return 0;
}

int write_all(int fd, const char *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t count = write(fd, bytes + done, size - done);
        if (count >= 0) done += (size_t)count;
        else if (!worth_retrying(fd, POLLOUT)) return errno;
    }
    return 0;
}
