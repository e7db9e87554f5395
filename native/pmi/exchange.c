/*
 * A step on several hosts has a directory among the spool's streams. The first server makes it and the last removes it.
 *
 *   up.HOST, done.HOST  that host's server has started; it will read no more
 *   ended.RUNS.RANK     a task has ended after so many runs. A host tells only of fewer runs than it knew of
 *   round.N.HOST        that host's bytes for round N, removed once the next round shows that all have read them
 *   failure             how many ms the tasks have to end by themselves, and why the step is being ended
 *
 * The last two are sealed, and renamed into place. A spool that is full or away holds the step up, as it does its output.
 */
#include "../shepherd/checksum.h"
#include "pmi.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define NAME_BYTES 64
#define PART_BYTES (256 << 20)
/* For a cache to catch up, before a file that reads wrong counts as damaged. */
#define DOUBT_MS 3000

struct letter {
    char name[NAME_BYTES];
    struct bytes content; /* none for a mark */
    struct letter *next;
};
struct neighbour {
    bool up, done;
    struct bytes part; /* of the current round, from its kind on */
    long long unsound_since;
};

struct news news = {.earliest = {.runs = INT_MAX}};
static char *path;
static bool made, gone;
static struct letter *outbox;
static struct neighbour *neighbours;
static int round_number;
static void (*on_complete)(struct bytes all); /* null between rounds */

static void post(const char *name, const struct bytes *content) {
    if (step.host_count == 1) return;
    struct letter **end = &outbox;
    while (*end) end = &(*end)->next;
    struct letter *letter = *end = allocate(1, sizeof *letter);
    snprintf(letter->name, sizeof letter->name, "%s", name);
    if (!content) return;
    bytes_add(&letter->content, content->data, content->size);
    bytes_add(&letter->content, (char[CHECKSUM_DIGITS]){0}, CHECKSUM_DIGITS);
    block_seal(letter->content.data, letter->content.size);
}

/* Good until the next call. */
static const char *numbered(const char *word, int first, int second) {
    static char name[NAME_BYTES];
    snprintf(name, sizeof name, second < 0 ? "%s.%d" : "%s.%d.%d", word, first, second);
    return name;
}

static void prepare(void) {
    if (neighbours) return;
    neighbours = allocate(step.host_count, sizeof *neighbours);
    path = format("%s/streams/%s", getenv("SYMQ_SPOOL") ? getenv("SYMQ_SPOOL") : "$SYMQ_SPOOL", step.name);
    post(numbered("up", step.here, -1), NULL);
}

/* Opening revalidates it, and without the advice NFSv3 can miss a change for good. */
static DIR *open_afresh(void) {
    /* The group is the spool's, so that a manager can sweep it. */
    mode_t mask = umask(0);
    if (!made) mkdir(path, 0770);
    umask(mask);
    int directory = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    gone = made && directory < 0 && errno == ENOENT;
    if (directory < 0) return NULL;
    struct stat facts;
    posix_fadvise(directory, 0, 0, POSIX_FADV_DONTNEED);
    DIR *listing = fstat(directory, &facts) == 0 && facts.st_uid == geteuid() ? fdopendir(directory) : NULL;
    if (listing) made = true;
    else close(directory);
    return listing;
}

static bool write_letter(int directory, const struct letter *letter) {
    const struct bytes *content = &letter->content;
    const char *name = content->size > 0 ? numbered(".draft", step.here, -1) : letter->name;
    int file = openat(directory, name, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0600);
    if (file < 0) return false;
    size_t done = 0;
    for (ssize_t written; done < content->size && (written = write(file, content->data + done, content->size - done)) > 0;)
        done += written;
    if (close(file) != 0 || done < content->size) return false;
    return content->size == 0 || renameat(directory, name, directory, letter->name) == 0;
}

static void send_letters(int directory) {
    for (struct letter *letter; (letter = outbox) && write_letter(directory, letter); free(letter)) {
        outbox = letter->next;
        bytes_free(&letter->content);
    }
}

/* Leaves the content empty unless the file is ours and sound. Returns whether it could be read. */
static bool read_letter(int directory, const char *name, struct bytes *content) {
    int file = openat(directory, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (file < 0) return false;
    static char chunk[64 << 10];
    struct stat facts;
    ssize_t size = 0;
    if (fstat(file, &facts) == 0 && facts.st_uid == geteuid())
        while (content->size <= PART_BYTES + sizeof chunk && (size = read(file, chunk, sizeof chunk)) > 0)
            bytes_add(content, chunk, size);
    close(file);
    if (size == 0 && block_is_sound(content->data, content->size)) content->data[content->size -= CHECKSUM_DIGITS] = '\0';
    else bytes_free(content);
    return size >= 0;
}

static void read_part(int directory, const char *name, struct neighbour *from) {
    if (from->part.size > 0 || !read_letter(directory, name, &from->part)) return;
    if (from->part.size > 0) from->unsound_since = 0;
    else if (!from->unsound_since) from->unsound_since = now_ms();
    else if (now_ms() - from->unsound_since > DOUBT_MS) world_fail(0, "%s/%s is damaged", path, name);
}

static void read_failure(int directory) {
    struct bytes text = {0};
    int start = 0;
    read_letter(directory, "failure", &text);
    if (text.size > 0 && sscanf(text.data, "%d %n", &news.grace_ms, &start) == 1) news.failure = text.data + start;
}

static bool is_host(int number) { return number >= 0 && number < step.host_count; }

static void read_entry(int directory, const char *name) {
    int first, second;
    if (sscanf(name, "up.%d", &first) == 1 && is_host(first)) neighbours[first].up = true;
    if (sscanf(name, "done.%d", &first) == 1 && is_host(first)) neighbours[first].done = true;
    if (sscanf(name, "ended.%d.%d", &first, &second) == 2 && first < news.earliest.runs)
        news.earliest = (struct departure){.runs = first, .rank = second};
    if (on_complete && sscanf(name, "round.%d.%d", &first, &second) == 2 && first == round_number && is_host(second))
        read_part(directory, name, &neighbours[second]);
    if (!news.failure && strcmp(name, "failure") == 0) read_failure(directory);
}

static void visit(void) {
    DIR *listing = open_afresh();
    if (listing) {
        send_letters(dirfd(listing));
        for (struct dirent *entry; (entry = readdir(listing));) read_entry(dirfd(listing), entry->d_name);
        closedir(listing);
    }
    news.absent = NULL;
    for (int host = 0; host < step.host_count; host++)
        if (host != step.here && !neighbours[host].up) news.absent = step.hosts[host].name;
}

static void discard(const char *name) {
    char *file = format("%s/%s", path, name);
    unlink(file);
    free(file);
}

static bool finish_round(void) {
    for (int host = 0; host < step.host_count; host++)
        if (neighbours[host].part.size == 0) return false;
    char kind = neighbours[step.here].part.data[0];
    struct bytes all = {0};
    for (int host = 0; host < step.host_count; host++) {
        struct bytes *part = &neighbours[host].part;
        if (part->data[0] != kind) world_fail(0, "the tasks on %s use another MPI library", step.hosts[host].name);
        bytes_add(&all, part->data + 1, part->size - 1);
        bytes_free(part);
    }
    if (step.host_count > 1 && round_number > 0) discard(numbered("round", round_number - 1, step.here));
    round_number++;
    void (*complete)(struct bytes) = on_complete;
    on_complete = NULL;
    world_note_round();
    if (world_has_failed()) bytes_free(&all);
    else complete(all);
    return true;
}

void round_begin(char kind, const void *data, size_t size, void (*complete)(struct bytes all)) {
    prepare();
    if (size > PART_BYTES) world_fail(0, "MPI's tasks on one host may exchange %d bytes as they start, not %zu", PART_BYTES, size);
    if (on_complete) world_fail(0, "MPI's tasks began an exchange before their last had finished");
    if (world_has_failed()) return;
    struct bytes *part = &neighbours[step.here].part;
    bytes_add(part, &kind, 1);
    bytes_add(part, data, size);
    post(numbered("round", round_number, step.here), part);
    on_complete = complete;
}

void exchange_departure(struct departure departure) {
    if (departure.runs >= news.earliest.runs) return;
    news.earliest = departure;
    prepare();
    post(numbered("ended", departure.runs, departure.rank), NULL);
}

void exchange_failure(int grace_ms, const char *reason) {
    prepare();
    char *text = format("%d %s", grace_ms, reason);
    post("failure", &(struct bytes){text, strlen(text)});
    free(text);
}

bool exchange_look(void) {
    prepare();
    if (step.host_count > 1) visit();
    return on_complete && finish_round();
}

/* What cannot be removed, a manager sweeps up once the job is over. */
static void remove_directory(void) {
    DIR *listing = open_afresh();
    if (!listing) return;
    for (struct dirent *entry; (entry = readdir(listing));)
        if (entry->d_type != DT_DIR) unlinkat(dirfd(listing), entry->d_name, 0);
    closedir(listing);
    rmdir(path);
}

bool exchange_leave(void) {
    if (step.host_count == 1) return true;
    prepare();
    on_complete = NULL;
    if (!neighbours[step.here].done) post(numbered("done", step.here, -1), NULL);
    neighbours[step.here].done = true;
    visit();
    if (outbox) return gone;
    /* Of two that leave at once, at least one sees the other's mark, if it looks afresh after making its own. */
    visit();
    for (int host = 0; host < step.host_count; host++)
        if (!neighbours[host].done) return true;
    remove_directory();
    return true;
}
