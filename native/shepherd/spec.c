#include "checksum.h"
#include "shepherd.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static char *read_all(int fd, size_t *size) {
    struct stat status;
    char *bytes = fstat(fd, &status) == 0 ? calloc(status.st_size + 1, 1) : NULL;
    ssize_t got;
    *size = 0;
    while (bytes && (got = read(fd, bytes + *size, status.st_size - *size)) > 0) *size += got;
    return bytes;
}

/* Returns the start of the next entry, or NULL if this one is cut short. */
static char *parse_entry(char *at, char *end, struct entry *entry) {
    entry->key = at;
    char *length = at + strlen(at) + 1;
    if (length >= end) return NULL;
    entry->length = strtoull(length, NULL, 10);
    entry->value = length + strlen(length) + 1;
    if (entry->value >= end || entry->length >= (size_t)(end - entry->value)) return NULL;
    return entry->value + entry->length + 1;
}

bool spec_read(const char *path, struct spec *spec) {
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW);
    if (fd < 0) return false;
    bool sound = spec_read_from(fd, spec);
    close(fd);
    return sound;
}

bool spec_read_from(int fd, struct spec *spec) {
    size_t size;
    char *bytes = read_all(fd, &size);
    return bytes && spec_parse(bytes, size, spec);
}

bool spec_read_sealed(const char *path, struct spec *spec) {
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW);
    if (fd < 0) return false;
    size_t size;
    char *bytes = read_all(fd, &size);
    close(fd);
    if (!bytes) return false;
    errno = EBADMSG;
    return block_is_sound(bytes, size) && spec_parse(bytes, size - CHECKSUM_DIGITS, spec);
}

bool spec_parse(char *bytes, size_t size, struct spec *spec) {
    struct entry entry;
    spec->count = 0;
    for (char *at = bytes; at != bytes + size; spec->count++) {
        if (!(at = parse_entry(at, bytes + size, &entry))) {
            errno = EBADMSG;
            return false;
        }
    }
    if (!(spec->entries = calloc(spec->count + 1, sizeof entry))) return false;
    char *at = bytes;
    for (size_t i = 0; i < spec->count; i++) at = parse_entry(at, bytes + size, &spec->entries[i]);
    return true;
}

void spec_free(struct spec *spec) {
    free(spec->entries[0].key); /* The bytes begin there. */
    free(spec->entries);
}

char *spec_text(const struct spec *spec, const char *key) {
    for (size_t i = 0; i < spec->count; i++)
        if (strcmp(spec->entries[i].key, key) == 0) return spec->entries[i].value;
    return NULL;
}

long long spec_number(const struct spec *spec, const char *key) {
    const char *text = spec_text(spec, key);
    return text ? atoll(text) : -1;
}

char **spec_list(const struct spec *spec, const char *key) {
    char **list = calloc(spec->count + 1, sizeof *list);
    if (!list) abort();
    size_t count = 0;
    for (size_t i = 0; i < spec->count; i++)
        if (strcmp(spec->entries[i].key, key) == 0) list[count++] = spec->entries[i].value;
    return list;
}
