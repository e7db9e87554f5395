#include "client.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

enum { GREETING_MS = 3000, START_SECONDS = 30 };
enum { UNUSABLE = -1, ABSENT = -2 };

static bool greets(int connection) {
    struct buffer fields = {0};
    bool greeted = receive_frame(connection, &fields) == GREETING;
    free(fields.bytes);
    return greeted;
}

static bool peer_is_us(int connection) {
    struct ucred peer;
    socklen_t size = sizeof peer;
    return getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.uid == geteuid();
}

/* Nothing is sent before the greeting, so a resident that we give up on has nothing to run when it wakes. */
static int call(const char *path) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    memcpy(address.sun_path, path, strlen(path));
    /* Non-blocking, or a stopped resident's full backlog would hold us. */
    int connection = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    int failure = UNUSABLE;
    if (connect(connection, (struct sockaddr *)&address, sizeof address) != 0) {
        if (errno == ECONNREFUSED || errno == ENOENT) failure = ABSENT;
    } else if (peer_is_us(connection) && readable_by(connection, now_ms() + GREETING_MS)) {
        if (fcntl(connection, F_SETFL, 0) == 0 && greets(connection)) return connection;
        failure = ABSENT;
    }
    close(connection);
    return failure;
}

static void interrupt_only(int number) {
    (void)number;
}

/* Bounded, because the holder may have been suspended. */
static bool lock_in_time(int lock) {
    if (flock(lock, LOCK_EX | LOCK_NB) == 0) return true;
    struct sigaction before;
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = interrupt_only}, &before);
    unsigned pending = alarm(START_SECONDS);
    bool locked = flock(lock, LOCK_EX) == 0;
    alarm(pending);
    sigaction(SIGALRM, &before, NULL);
    return locked;
}

static int start_resident(const struct place *place) {
    int connection = call(place->socket);
    if (connection != ABSENT) return connection;
    /* A plain resident never takes a name that is in use, so that it cannot displace a daemon. */
    unlink(place->socket);
    struct buffer output = {0};
    spawn_jvm(place, (char *[]){"resident", place->socket, NULL}, &output, now_ms() + START_SECONDS * 1000);
    free(output.bytes);
    return call(place->socket);
}

int reach_resident(const struct place *place) {
    if (!*place->socket) return -1;
    int connection = call(place->socket);
    if (connection == ABSENT) {
        int lock = open(format("%s.lock", place->socket), O_RDONLY | O_CREAT | O_CLOEXEC, 0600);
        if (lock >= 0 && lock_in_time(lock)) connection = start_resident(place);
        close(lock);
    }
    return connection < 0 ? -1 : connection;
}

int reach_own_jvm(const struct place *place, enum jvm_kind kind, pid_t *child) {
    int ends[2], output = memfd_create("jvm-output", MFD_CLOEXEC);
    if (output < 0 || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0 ||
        (*child = kind == ON_TERMINAL ? start_terminal_jvm(place, ends[1])
                                      : start_jvm(place, (char *[]){"once", NULL}, kind, ends[1], output)) < 0) {
        complain("cannot start Java: %s", strerror(errno));
        exit(1);
    }
    close(ends[1]);
    if (greets(ends[0])) {
        close(output);
        return ends[0];
    }
    int status = await_exit(*child);
    struct buffer said = {0};
    if (lseek(output, 0, SEEK_SET) == 0) read_up_to(output, &said, 8192);
    write_all(STDERR_FILENO, said.bytes, said.size);
    complain("Java did not start (status %d), so nothing was done; the installation is %s", status, place->root);
    exit(1);
}
