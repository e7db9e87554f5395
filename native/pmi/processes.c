/* What /proc says of the tasks, which are not the server's children. */
#include "pmi.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static FILE *open_part(pid_t pid, const char *part) {
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/%s", pid, part);
    return fopen(path, "re");
}

bool process_has_ended(pid_t pid) {
    FILE *file = open_part(pid, "stat");
    if (!file) return errno == ENOENT || errno == ESRCH;
    char text[256] = {0};
    const char *after_name = fread(text, 1, sizeof text - 1, file) > 0 ? strrchr(text, ')') : NULL;
    fclose(file);
    return !after_name || after_name[2] == 'Z' || after_name[2] == 'X';
}

static bool holds_any(pid_t pid, const ino_t *sockets, int count) {
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/fd", pid);
    struct stat facts;
    DIR *descriptors = stat(path, &facts) == 0 && facts.st_uid == geteuid() ? opendir(path) : NULL;
    if (!descriptors) return false;
    bool holds = false;
    for (struct dirent *entry; !holds && (entry = readdir(descriptors));) {
        char target[32] = {0};
        unsigned long inode;
        if (readlinkat(dirfd(descriptors), entry->d_name, target, sizeof target - 1) < 0) continue;
        if (sscanf(target, "socket:[%lu]", &inode) != 1) continue;
        for (int i = 0; i < count; i++) holds |= sockets[i] == inode;
    }
    closedir(descriptors);
    return holds;
}

void each_holder(const ino_t *sockets, int count, void (*found)(pid_t pid)) {
    DIR *processes = count > 0 ? opendir("/proc") : NULL;
    if (!processes) return;
    for (struct dirent *entry; (entry = readdir(processes));) {
        pid_t pid = atoi(entry->d_name);
        if (pid > 0 && holds_any(pid, sockets, count)) found(pid);
    }
    closedir(processes);
}

char *loaded_library(pid_t pid, const char *name) {
    FILE *maps = open_part(pid, "maps");
    if (!maps) return NULL;
    char *line = NULL, *path = NULL;
    for (size_t room = 0; !path && getline(&line, &room, maps) > 0;) {
        line[strcspn(line, "\n")] = '\0';
        const char *last = strrchr(line, '/');
        if (last && strncmp(last + 1, name, strlen(name)) == 0) path = format("%s", strchr(line, '/'));
    }
    free(line);
    fclose(maps);
    return path;
}
