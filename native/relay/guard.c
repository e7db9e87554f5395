/* The guard that steps.h describes. symq.spool.requests.StepNotes reads its notes. */
#include "../shepherd/checksum.h"
#include "steps.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define FIRST_SIGN_MS 300
#define SIGN_EVERY_MS 10000
/* So that the next command finds the step ended. A handler that is down reads the note when it is back. */
#define NOTE_PATIENCE_MS 1000
/* Likewise the job. */
#define RELEASE_PATIENCE_MS 2000
#define TRIES 5

static const struct spec *spec;
static void (*abandon_tasks)(void);
static volatile struct progress *progress;
static struct channel hold = {.sends = "in.", .receives = "none."};
static struct packet packet;
static long long began;
static pid_t guard;
static int lifeline;

static bool write_note(const char *path) {
    char *text = format("%s %d %lld %lld %lld %lld %d %d %lld %lld %d\n", spec_text(spec, "ticket"), progress->end,
                        now_ms() - began, progress->cpu_ms, progress->memory_bytes, progress->virtual_bytes,
                        progress->largest, progress->largest_node, (long long)progress->largest_state.memory_bytes,
                        (long long)progress->largest_state.virtual_bytes, progress->cancelled);
    const char *name = strrchr(path, '/') + 1;
    char *draft = format("%.*s.%s", (int)(name - path), path, name);
    int fd = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    bool sound = fd >= 0 && fchmod(fd, 0640) == 0 && dprintf(fd, "%s%08x", text, checksum(text, strlen(text))) > 0;
    sound = fd >= 0 && close(fd) == 0 && sound && rename(draft, path) == 0;
    if (!sound) unlink(draft);
    free(draft);
    free(text);
    return sound;
}

static void give_signs_of_life(void) {
    static char *note;
    if (!note && spec_text(spec, "note")) note = format("%s.usage", spec_text(spec, "note"));
    if (note) write_note(note);
    if (!hold.directory) return;
    channel_look(&hold);
    packet = (struct packet){.kind = READY};
    if (channel_has_room(&hold)) channel_send(&hold, &packet);
}

static void end_step(void) {
    char *note = format("%s.end", spec_text(spec, "note"));
    for (int try = 1; !write_note(note) && try < TRIES; try++) poll(NULL, 0, 200);
    long long deadline = now_ms() + NOTE_PATIENCE_MS;
    /* Opening looks past a network filesystem's cache. */
    for (int fd, pause_ms = 1; now_ms() < deadline && (fd = open(note, O_RDONLY | O_CLOEXEC)) >= 0; pause_ms++) {
        close(fd);
        poll(NULL, 0, pause_ms);
    }
}

static void release_job(void) {
    int end = progress->end == OUT_OF_TIME ? SIGNALLED + SIGTERM : progress->end == LOST ? 1 : progress->end;
    packet = (struct packet){.kind = OVER, .size = sizeof end};
    memcpy(packet.data, &end, sizeof end);
    for (int try = 1; !channel_send(&hold, &packet) && errno != ENOENT && try < TRIES; try++) poll(NULL, 0, 200);
    long long deadline = now_ms() + RELEASE_PATIENCE_MS;
    for (int pause_ms = 2; now_ms() < deadline && !attempt_is_over_now(spec); pause_ms++) poll(NULL, 0, pause_ms);
}

static void give_all_back(void) {
    if (abandon_tasks) abandon_tasks();
    if (spec_text(spec, "note")) end_step();
    if (hold.directory) release_job();
}

static _Noreturn void stand_guard(int command) {
    setsid();
    prctl(PR_SET_NAME, GUARD_NAME);
    /* Whoever reads the command's output must not wait for us. */
    int nothing = open("/dev/null", O_RDWR);
    for (int fd = 0; fd <= STDERR_FILENO; fd++) dup2(nothing, fd);
    for (int pause_ms = FIRST_SIGN_MS; poll(&(struct pollfd){.fd = command, .events = POLLIN}, 1, pause_ms) <= 0;) {
        give_signs_of_life();
        pause_ms = pause_ms < SIGN_EVERY_MS * 2 / 3 ? pause_ms * 3 / 2 : SIGN_EVERY_MS;
    }
    give_all_back();
    _exit(0);
}

volatile struct progress *guard_start(const struct spec *given, void (*abandon)(void)) {
    spec = given;
    abandon_tasks = abandon;
    hold.directory = spec_text(spec, "hold");
    began = now_ms();
    progress = mmap(NULL, sizeof *progress, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (progress == MAP_FAILED) abort();
    progress->end = SIGNALLED + SIGKILL;
    progress->cancelled = true;
    progress->largest = -1;

    signal(SIGCHLD, SIG_DFL);
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &before);
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0 || (guard = fork()) < 0) {
        say("error: cannot start a process: %s", strerror(errno));
        give_all_back();
        exit(1);
    }
    close(ends[guard == 0]);
    if (guard == 0) stand_guard(ends[0]);
    lifeline = ends[1];
    sigprocmask(SIG_SETMASK, &before, NULL);
    return progress;
}

void guard_finish(void) {
    close(lifeline);
    int status = 0;
    while (waitpid(guard, &status, 0) < 0 && errno == EINTR) continue;
    if (status != 0) give_all_back();
}
