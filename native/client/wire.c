#include "client.h"

#include <endian.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { HEADER_BYTES = 5 };

void put_number(struct buffer *fields, int64_t number) {
    uint64_t ordered = htobe64((uint64_t)number);
    append(fields, &ordered, sizeof ordered);
}

void put_bytes(struct buffer *fields, const void *bytes, size_t size) {
    put_number(fields, (int64_t)size);
    append(fields, bytes, size);
}

void put_text(struct buffer *fields, const char *text) {
    put_bytes(fields, text, strlen(text));
}

void put_list(struct buffer *fields, char **texts) {
    int64_t count = 0;
    while (texts[count]) count++;
    put_number(fields, count);
    while (*texts) put_text(fields, *texts++);
}

static const char *take(struct buffer *fields, size_t size) {
    if (size > fields->size - fields->taken) {
        complain("internal error: the resident sent a short message");
        exit(70);
    }
    fields->taken += size;
    return fields->bytes + fields->taken - size;
}

int64_t take_number(struct buffer *fields) {
    uint64_t ordered;
    memcpy(&ordered, take(fields, sizeof ordered), sizeof ordered);
    return (int64_t)be64toh(ordered);
}

const char *take_bytes(struct buffer *fields, size_t *size) {
    *size = (size_t)take_number(fields);
    return take(fields, *size);
}

char *take_text(struct buffer *fields) {
    size_t size;
    const char *bytes = take_bytes(fields, &size);
    return checked(strndup(bytes, size));
}

char **take_list(struct buffer *fields) {
    size_t count = (size_t)take_number(fields);
    char **texts = checked(calloc(count + 1, sizeof *texts));
    for (size_t i = 0; i < count; i++) texts[i] = take_text(fields);
    return texts;
}

bool send_frame(int connection, enum frame_type type, struct buffer *fields) {
    struct buffer frame = {0};
    uint32_t length = htobe32((uint32_t)fields->size);
    append(&frame, &(char){(char)type}, 1);
    append(&frame, &length, sizeof length);
    append(&frame, fields->bytes, fields->size);
    free(fields->bytes);
    size_t sent = 0;
    while (sent < frame.size) {
        ssize_t count = send(connection, frame.bytes + sent, frame.size - sent, MSG_NOSIGNAL);
        if (count < 0 && errno == ENOTSOCK) count = write(connection, frame.bytes + sent, frame.size - sent);
        if (count < 0 && errno != EINTR) break;
        if (count > 0) sent += (size_t)count;
    }
    free(frame.bytes);
    return sent == frame.size;
}

static bool receive_exactly(int connection, struct buffer *into, size_t size) {
    into->size = into->taken = 0;
    return read_up_to(connection, into, size) == 0 && into->size == size;
}

int receive_frame(int connection, struct buffer *fields) {
    if (!receive_exactly(connection, fields, HEADER_BYTES)) return 0;
    int type = fields->bytes[0];
    uint32_t length;
    memcpy(&length, fields->bytes + 1, sizeof length);
    return receive_exactly(connection, fields, be32toh(length)) ? type : 0;
}
