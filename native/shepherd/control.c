#include "shepherd.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#define MAX_DEFERRED 16384

/*
 * Listens before it links, so a marker that refuses a connection always means a shepherd that has ended.
 * The sticky bit keeps systemd-tmpfiles from removing it.
 */
bool control_claim_marker(struct control *control) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, MARKER ".%d", getpid());
    control->listener = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    bool claimed = control->listener >= 0 &&
                   bind(control->listener, (struct sockaddr *)&address, sizeof address) == 0 &&
                   chmod(address.sun_path, S_ISVTX | 0666) == 0 && listen(control->listener, 64) == 0 &&
                   link(address.sun_path, MARKER) == 0;
    int error = errno;
    unlink(address.sun_path);
    errno = error;
    return claimed;
}

/* Root, the handler (which owns the directory) and one more user. */
static bool may_control(int client, uid_t also) {
    struct ucred peer;
    socklen_t size = sizeof peer;
    struct stat directory;
    if (getsockopt(client, SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0 || stat(".", &directory) != 0) return false;
    return peer.uid == 0 || peer.uid == directory.st_uid || peer.uid == also;
}

static void accept_client(struct control *control) {
    if (control->client_count == MAX_CLIENTS) return;
    int client = accept4(control->listener, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
    if (client < 0) return;
    if (may_control(client, control->owner)) control->clients[control->client_count++] = client;
    else close(client);
}

/* The handler has made our directory anew, as it was removed. A later handler needs a marker and the record there. */
static void reenter_directory(struct control *control) {
    int directory = control->directory ? open(control->directory, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC) : -1;
    if (directory < 0) return;
    struct stat old, fresh;
    if (stat(".", &old) != 0 || fstat(directory, &fresh) != 0 || old.st_uid != fresh.st_uid || fchdir(directory) != 0) {
        close(directory);
        return;
    }
    flock(directory, LOCK_SH | LOCK_NB); /* Keeps systemd-tmpfiles out, so it stays open. */
    int record = open("record", O_WRONLY | O_CLOEXEC | O_NOFOLLOW), listener = control->listener;
    if (record < 0) return;
    dup3(record, control->record_fd, O_CLOEXEC);
    close(record);
    bool claimed = control_claim_marker(control);
    close(claimed ? listener : control->listener);
    if (!claimed) control->listener = listener;
}

/* What holds during the steps too, and so cannot be put off until the script runs. */
static void take_note(struct control *control, const struct message *message) {
    control->told_to_kill |= message->verb == 'K';
    if (control->from_handler) {
        control->disowned |= message->verb == 'D';
        if (message->verb == 'R') reenter_directory(control);
        if (message->verb == 'P') control->loan_unanswered = (control->loan = message->second) != 0;
        if (message->verb == 'G' && !control->in_grace) control->grace_over_at = monotonic_ms() + message->first;
        control->in_grace |= message->verb == 'G';
    }
    if (control->told_to_kill || control->in_grace) control->loan = 0;
}

/* Never blocks. Clients write each message whole. */
static bool receive(struct control *control, struct message *message) {
    accept_client(control);
    for (int i = control->client_count; i-- > 0;) {
        ssize_t length = read(control->clients[i], message, sizeof *message);
        if (length == sizeof *message) {
            control->from_handler = may_control(control->clients[i], 0);
            take_note(control, message);
            return true;
        }
        if (length < 0 && errno == EAGAIN) continue;
        close(control->clients[i]);
        control->clients[i] = control->clients[--control->client_count];
    }
    return false;
}

bool control_receive(struct control *control, struct message *message) {
    if (!control_has_deferred(control)) return receive(control, message);
    const struct deferred *next = &control->deferred[control->deferred_taken++];
    *message = next->message;
    control->from_handler = next->from_handler;
    return true;
}

void control_receive_for_later(struct control *control) {
    struct message message;
    if (!receive(control, &message) || control->deferred_count == MAX_DEFERRED) return;
    if (!control->deferred) control->deferred = calloc(MAX_DEFERRED, sizeof *control->deferred);
    if (control->deferred) control->deferred[control->deferred_count++] = (struct deferred){message, control->from_handler};
}

bool control_has_deferred(const struct control *control) { return control->deferred_taken < control->deferred_count; }

void control_wait(const struct control *control, int also, int timeout_ms) {
    struct pollfd watched[MAX_CLIENTS + 2] = {
        {.fd = also, .events = POLLIN},
        {.fd = control->client_count < MAX_CLIENTS ? control->listener : -1, .events = POLLIN},
    };
    for (int i = 0; i < control->client_count; i++)
        watched[i + 2] = (struct pollfd){.fd = control->clients[i], .events = POLLIN};
    poll(watched, control->client_count + 2, timeout_ms);
}

void control_send_record(const struct control *control, const struct record *record) {
    char text[RECORD_BYTES];
    record_format(record, text);
    for (int i = 0; i < control->client_count; i++) send(control->clients[i], text, sizeof text, MSG_NOSIGNAL);
}

void control_settle_loan(struct control *control, struct record *record, bool off_processors) {
    if (control->loan ? !control->loan_unanswered || !off_processors : !record->loan) return;
    control->loan_unanswered = false;
    /* The record of an end is sent once, and last. */
    struct record said = *record;
    said.state = RUNNING;
    said.loan = record->loan = control->loan;
    record_write(control->record_fd, &said);
    if (said.loan) control_send_record(control, &said);
}

/* With its marker removed and its handler gone, nobody can ever reach this attempt, and it counts as lost. */
bool control_is_abandoned(const struct control *control) {
    return control->client_count == 0 && access(MARKER, F_OK) != 0 && errno == ENOENT;
}
