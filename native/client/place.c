#include "client.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

/* This program is ROOT/libexec/symq-client. */
char *installation_root(void) {
    char path[PATH_MAX] = {0};
    if (readlink("/proc/self/exe", path, sizeof path - 1) < 0) {
        complain("cannot find the installation: /proc/self/exe: %s", strerror(errno));
        exit(1);
    }
    for (int level = 0; level < 2; level++) {
        char *slash = strrchr(path, '/');
        if (slash) *slash = '\0';
    }
    return format("%s", path);
}

/* Absolute, with no empty, "." or ".." parts. It works on the text, as the path may not exist yet. */
static char *tidy(const char *directory, const char *path) {
    char *parts = format("%s/%s", path[0] == '/' ? "" : directory, path);
    char *tidied = checked(calloc(strlen(parts) + 2, 1));
    for (char *part = strtok(parts, "/"); part; part = strtok(NULL, "/")) {
        if (strcmp(part, "..") == 0) {
            if (*tidied) *strrchr(tidied, '/') = '\0';
        } else if (strcmp(part, ".") != 0) {
            strcat(strcat(tidied, "/"), part);
        }
    }
    free(parts);
    return *tidied ? tidied : strcpy(tidied, "/");
}

static char *working_directory(void) {
    char *physical = getcwd(NULL, 0);
    if (!physical) return format("%s", "");
    const char *named = variable("PWD");
    if (!named || named[0] != '/' || strcmp(named, physical) == 0) return physical;
    char *logical = tidy("", named);
    struct stat here, there;
    bool same = stat(".", &here) == 0 && stat(logical, &there) == 0 && here.st_dev == there.st_dev &&
                here.st_ino == there.st_ino;
    return same ? logical : physical;
}

static const char *make_private(const char *directory) {
    struct stat facts;
    if (lstat(directory, &facts) != 0) {
        mode_t mask = umask(0);
        int error = mkdir(directory, 0700) == 0 ? 0 : errno;
        umask(mask);
        if (error && error != EEXIST) return format("%s", strerror(error));
        if (lstat(directory, &facts) != 0) return format("%s", strerror(errno));
    }
    if (!S_ISDIR(facts.st_mode)) return "it is a link or a file, not a directory";
    if (facts.st_uid != geteuid()) return "it belongs to another user";
    return (facts.st_mode & 0777) == 0700 ? "" : "its mode is not 700";
}

static void put_credentials(struct buffer *key) {
    put_number(key, getegid());
    int count = getgroups(0, NULL);
    gid_t *groups = checked(calloc((size_t)count + 1, sizeof *groups));
    count = getgroups(count, groups);
    put_bytes(key, groups, count > 0 ? (size_t)count * sizeof *groups : 0);
    char namespace[64] = {0};
    put_text(key, readlink("/proc/self/ns/mnt", namespace, sizeof namespace - 1) > 0 ? namespace : "");
}

/* Callers share a resident if it would see the same files and the same cluster as each of them. */
static uint64_t sharing_hash(const struct place *place) {
    const char *spool = variable("SYMQ_SPOOL"), *home = variable("HOME"), *host = variable("SYMQ_HOST");
    struct buffer key = {0};
    put_text(&key, place->root);
    put_credentials(&key);
    put_text(&key, tidy(place->directory, spool ? spool : format("%s/.local/state/symq", home ? home : "")));
    if (host) put_text(&key, host);
    else put_bytes(&key, place->machine, strcspn(place->machine, "."));
    uint64_t hash = UINT64_C(0xcbf29ce484222325); /* FNV-1a */
    for (size_t i = 0; i < key.size; i++) hash = (hash ^ (unsigned char)key.bytes[i]) * UINT64_C(0x100000001b3);
    return hash;
}

struct place find_place(void) {
    struct place place = {.root = installation_root(), .directory = working_directory()};
    gethostname(place.machine, sizeof place.machine - 1);
    const char *parent = variable("SYMQ_LOCAL_DIR"), *wanted = variable("SYMQ_RESIDENT");
    place.local = tidy(place.directory, format("%s/symq-%u", parent ? parent : "/tmp", geteuid()));
    place.local_flaw = make_private(place.local);
    place.socket = format("%s/%016" PRIx64, place.local, sharing_hash(&place));
    /* Java binds one byte less than the kernel does. */
    bool fits = strlen(place.socket) + 1 < sizeof((struct sockaddr_un){0}).sun_path;
    if (*place.local_flaw || !fits || (wanted && strcasecmp(wanted, "no") == 0)) *place.socket = '\0';
    return place;
}
