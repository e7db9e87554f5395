/*
 * srun's side of a step's streams. The spec may have stdin, stdout and stderr, which are files in place of our own, and
 * append; and terminal, if the first task is to have ours.
 */
#include "steps.h"
#include "terminal.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

/* Each task gets a copy of each record. */
#define INPUT_BYTES (256 << 10)
#define TERMINAL_PAUSE_MS 10

static int streams[3] = {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO};
static struct packet input;
static struct settings settings;
static bool on_terminal, input_ended, resized;

bool streams_open(const struct step *step) {
    static const char *const names[] = {"stdin", "stdout", "stderr"};
    const char *out = spec_text(&step->spec, "stdout");
    for (int fd = 0; fd <= STDERR_FILENO; fd++) {
        const char *path = spec_text(&step->spec, names[fd]);
        if (!path) continue;
        if (fd == STDIN_FILENO) streams[fd] = open(path, O_RDONLY | O_NOCTTY | O_CLOEXEC);
        else if (fd == STDERR_FILENO && out && strcmp(path, out) == 0) streams[fd] = streams[STDOUT_FILENO];
        else streams[fd] = open_output(path, spec_text(&step->spec, "append") != NULL);
        if (streams[fd] >= 0) continue;
        say("error: Could not open %s file: %s (%s)", names[fd], strerror(errno), path);
        return false;
    }
    return true;
}

static void describe_terminal(struct step *step) {
    resized = false;
    pack_settings(&settings, &input);
    step->tasks->owed_input = !channel_send(&step->tasks->channel, &input);
}

void streams_take_terminal(struct step *step) {
    if (!spec_text(&step->spec, "terminal")) return;
    on_terminal = tcgetattr(STDIN_FILENO, &settings.modes) == 0;
    describe_terminal(step);
    if (on_terminal) make_raw(&settings.modes);
}

void streams_give_terminal_back(void) {
    if (on_terminal) tcsetattr(STDIN_FILENO, TCSADRAIN, &settings.modes);
    on_terminal = false;
}

void streams_resized(void) { resized = on_terminal; }

bool streams_print(const struct packet *packet, bool (*goes_on)(void)) {
    int fd = streams[packet->kind - STDIN];
    for (size_t done = 0; done < packet->size;) {
        ssize_t written = write(fd, packet->data + done, packet->size - done);
        if (written >= 0) {
            done += written;
        } else if (errno == EAGAIN) {
            poll(&(struct pollfd){.fd = fd, .events = POLLOUT}, 1, -1);
        } else if (errno != EINTR) {
            if (errno != EPIPE) say("error: cannot write the output: %s", strerror(errno));
            return false;
        }
        if (done < packet->size && !goes_on()) break;
    }
    return true;
}

static void read_input(struct step *step) {
    ssize_t got = read(streams[STDIN_FILENO], input.data, INPUT_BYTES);
    if (got < 0 && (errno == EINTR || errno == EAGAIN)) return;
    input_ended = got <= 0;
    input.kind = input_ended ? CLOSE : STDIN;
    input.size = input_ended ? 0 : got;
    for (int i = 0; i < step->count; i++) step->tasks[i].owed_input = step->tasks[i].takes_input;
}

/* A record is kept until every task that still runs has had room for it. */
bool streams_forward_input(struct step *step, int pause_ms) {
    bool wanted = false, owed = false, sent = false;
    for (struct step_task *task = step->tasks; task < step->tasks + step->count; task++) {
        if (task->stage != TASK_RUNNING) continue;
        if (task->owed_input && channel_has_room(&task->channel) && channel_send(&task->channel, &input)) {
            task->owed_input = false;
            sent = true;
        }
        wanted |= task->takes_input;
        owed |= task->owed_input;
    }
    if (resized && !owed) {
        describe_terminal(step);
        return true;
    }
    int fd = wanted && !owed && !input_ended && in_foreground(streams[0]) ? streams[0] : -1;
    if (on_terminal && pause_ms > TERMINAL_PAUSE_MS) pause_ms = TERMINAL_PAUSE_MS;
    if (poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, sent ? 0 : pause_ms) <= 0) return sent;
    read_input(step);
    return true;
}
