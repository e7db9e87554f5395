/* Numbered files, each with one writer and one reader, on a filesystem that may be across a network. */
#include "../shepherd/checksum.h"
#include "relay.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define WINDOW 16
#define HEADER_BYTES offsetof(struct packet, data)
#define REMOVAL_TRIES 5
#define DAMAGED "damaged."
#define SIGNAL "signal."
/* For a cache to catch up, before a record that reads wrong counts as damaged. */
#define DOUBT_MS 3000

DIR *list_afresh(const char *directory) {
    int fd = open(directory, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (fd < 0) return NULL;
    /* NFSv3 can otherwise miss a change for good. */
    posix_fadvise(fd, 0, 0, POSIX_FADV_DONTNEED);
    DIR *listing = fdopendir(fd);
    if (!listing) close(fd);
    return listing;
}

static bool starts_with(const char *name, const char *prefix) { return strncmp(name, prefix, strlen(prefix)) == 0; }

void channel_look(struct channel *channel) {
    DIR *listing = list_afresh(channel->directory);
    if (!listing) {
        channel->gone = errno == ENOENT;
        return;
    }
    channel->unread = 0;
    channel->signals = 0;
    channel->alive_marked = false;
    for (struct dirent *entry; (entry = readdir(listing));) {
        if (strcmp(entry->d_name, "kill") == 0) channel->kill_asked = true;
        if (strcmp(entry->d_name, "claimed") == 0) channel->claimed = true;
        if (strcmp(entry->d_name, ALIVE) == 0) channel->alive_marked = true;
        if (starts_with(entry->d_name, DAMAGED) && !channel->damaged)
            channel->damaged = format("%s/%s", channel->directory, entry->d_name + strlen(DAMAGED));
        if (starts_with(entry->d_name, SIGNAL)) channel->signals |= 1ULL << ((atoi(entry->d_name + strlen(SIGNAL)) - 1) & 63);
        if (starts_with(entry->d_name, channel->sends)) channel->unread++;
        if (!starts_with(entry->d_name, channel->receives)) continue;
        unsigned long long number = strtoull(entry->d_name + strlen(channel->receives), NULL, 10);
        if (number < channel->received) unlinkat(dirfd(listing), entry->d_name, 0);
        else if (number - channel->received < 64) channel->arrived |= 1ULL << (number - channel->received);
    }
    closedir(listing);
}

bool channel_has_room(const struct channel *channel) { return channel->unread < WINDOW; }

static uint32_t checksum_of(const struct packet *packet) {
    size_t start = sizeof packet->checksum;
    return checksum((const char *)packet + start, HEADER_BYTES - start + packet->size);
}

enum reading { UNREADABLE, UNSOUND, SOUND };

static enum reading read_packet(const char *path, struct packet *packet) {
    int fd = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0) return UNREADABLE;
    struct stat file;
    size_t size = 0;
    ssize_t got = -1;
    /* The spool's own account may write in the directory too, to sweep it. */
    if (fstat(fd, &file) == 0 && file.st_uid == geteuid())
        while ((got = read(fd, (char *)packet + size, sizeof *packet - size)) > 0) size += got;
    close(fd);
    if (got < 0) return UNREADABLE;
    bool whole = size >= HEADER_BYTES && size == HEADER_BYTES + packet->size;
    return whole && packet->checksum == checksum_of(packet) ? SOUND : UNSOUND;
}

/* Each end learns of it at its next look. */
static void doubt(struct channel *channel, const char *path) {
    if (!channel->unsound_since) channel->unsound_since = now_ms();
    if (now_ms() - channel->unsound_since < DOUBT_MS) return;
    char *aside = format("%s/" DAMAGED "%s%llu", channel->directory, channel->receives, channel->received);
    rename(path, aside);
    free(aside);
}

bool channel_receive(struct channel *channel, struct packet *packet) {
    if (!(channel->arrived & 1)) return false;
    char *path = format("%s/%s%llu", channel->directory, channel->receives, channel->received);
    enum reading reading = read_packet(path, packet);
    if (reading == UNSOUND) doubt(channel, path);
    if (reading == SOUND) {
        unlink(path);
        channel->unsound_since = 0;
        channel->received++;
        channel->arrived >>= 1;
    }
    free(path);
    return reading == SOUND;
}

static bool write_packet(const char *path, const struct packet *packet) {
    int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (fd < 0) return false;
    size_t done = 0, size = HEADER_BYTES + packet->size;
    for (ssize_t written; done < size && (written = write(fd, (const char *)packet + done, size - done)) > 0;)
        done += written;
    return close(fd) == 0 && done == size;
}

bool channel_send(struct channel *channel, struct packet *packet) {
    packet->checksum = checksum_of(packet);
    char *draft = format("%s/.%s%llu", channel->directory, channel->sends, channel->sent);
    char *path = format("%s/%s%llu", channel->directory, channel->sends, channel->sent);
    /* A rename that reports failure may have happened. Then the reader discards the second copy. */
    bool sent = write_packet(draft, packet) && rename(draft, path) == 0;
    int error = errno;
    if (!sent) unlink(draft);
    channel->sent += sent;
    channel->unread += sent;
    free(draft);
    free(path);
    errno = error;
    return sent;
}

/* The group is the spool's, so that a manager can sweep it. */
bool channel_make(const struct channel *channel) {
    mode_t mask = umask(0);
    bool made = mkdir(channel->directory, 0770) == 0;
    umask(mask);
    if (made || errno != EEXIST) return made;
    /* The other end may have been first, but nobody else. */
    struct stat found;
    return lstat(channel->directory, &found) != 0 || (S_ISDIR(found.st_mode) && found.st_uid == geteuid());
}

bool channel_mark(const struct channel *channel, const char *name) {
    char *path = format("%s/%s", channel->directory, name);
    int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    free(path);
    if (fd >= 0) close(fd);
    return fd >= 0;
}

void channel_unmark(const struct channel *channel, const char *name) {
    char *path = format("%s/%s", channel->directory, name);
    unlink(path);
    free(path);
}

bool channel_signal(const struct channel *channel, int number) {
    char name[32];
    snprintf(name, sizeof name, SIGNAL "%d", number);
    return channel_mark(channel, name);
}

/* The lowest first, so SIGINT comes before the SIGKILL that follows it. */
int channel_take_signal(struct channel *channel) {
    while (channel->signals) {
        int number = __builtin_ctzll(channel->signals) + 1;
        channel->signals &= channel->signals - 1;
        char *path = format("%s/" SIGNAL "%d", channel->directory, number);
        struct stat mark;
        /* The spool's own account may write here too, and a listing may be stale. */
        bool taken = lstat(path, &mark) == 0 && mark.st_uid == geteuid() && unlink(path) == 0;
        free(path);
        if (taken) return number;
    }
    return 0;
}

/* Renamed first, so that nobody finds it without its claim. What cannot be removed, a manager sweeps up. */
void channel_remove(const struct channel *channel) {
    char *doomed = format("%s.over", channel->directory);
    rename(channel->directory, doomed);
    for (int try = 0; try < REMOVAL_TRIES; try++) {
        DIR *listing = list_afresh(doomed);
        if (!listing) break;
        for (struct dirent *entry; (entry = readdir(listing));)
            if (entry->d_type != DT_DIR) unlinkat(dirfd(listing), entry->d_name, 0);
        closedir(listing);
        if (rmdir(doomed) == 0) break;
    }
    free(doomed);
}
