/* A step's server on one host: one loop over its tasks, their ports and their calls. */
#include "pmi.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#ifndef SYS_pidfd_open
#define SYS_pidfd_open 434
#endif
/* Some versions of libpmix use select, so the low descriptors are left to it. */
#define FIRST_DESCRIPTOR 128
#define REQUEST_BYTES (64 << 10)
#define RETRY_US 200000

struct task *tasks;
int task_count;
static struct caller *callers;
static int caller_count;
static long long last_start_ms;

static int move_up(int descriptor) {
    int moved = fcntl(descriptor, F_DUPFD_CLOEXEC, FIRST_DESCRIPTOR);
    if (moved < 0) return descriptor;
    close(descriptor);
    return moved;
}

/* Whatever else the first task inherited, such as its output, somebody may be waiting to see closed. */
static void detach(int door) {
    int nothing = open("/dev/null", O_RDWR);
    for (int standard = 0; standard <= STDERR_FILENO; standard++) dup2(nothing, standard);
    DIR *open_now = opendir("/proc/self/fd");
    for (struct dirent *entry; open_now && (entry = readdir(open_now));) {
        int descriptor = atoi(entry->d_name);
        if (descriptor > STDERR_FILENO && descriptor != door && descriptor != dirfd(open_now)) close(descriptor);
    }
    if (open_now) closedir(open_now);
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0) setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
}

static void list_tasks(void) {
    for (int rank = 0; rank < step.size; rank++) task_count += step.host_of[rank] == step.here;
    struct task *next = tasks = allocate(task_count, sizeof *tasks);
    for (int rank = 0; rank < step.size; rank++)
        if (step.host_of[rank] == step.here) *next++ = (struct task){.rank = rank, .errors = -1, .listener = -1, .pidfd = -1};
}

static void add_caller(struct task *task, int socket, ino_t far_end) {
    struct caller *caller = allocate(1, sizeof *caller);
    *caller = (struct caller){.task = task, .socket = move_up(socket), .upstream = -1, .far_end = far_end, .next = callers};
    callers = caller;
    caller_count++;
}

/* In this order: a client that finds its server gone may go on alone, and must be killed first. */
static void hang_up(struct caller *caller) {
    run_end(caller);
    close(caller->socket);
    caller->socket = -1;
    if (caller->upstream >= 0) pmix_detach(caller);
}

static void forget_closed_callers(void) {
    for (struct caller **link = &callers, *caller; (caller = *link);) {
        if (caller->socket >= 0) {
            link = &caller->next;
            continue;
        }
        *link = caller->next;
        bytes_free(&caller->unread);
        store_forget(caller);
        free(caller->awaited);
        free(caller);
        caller_count--;
    }
}

struct task *task_of(int rank) {
    for (struct task *task = tasks; task < tasks + task_count; task++)
        if (task->rank == rank) return task;
    return NULL;
}

static void welcome(int front) {
    struct ucred peer;
    int passed[MOST_PASSED], rank = -1;
    if (!is_own_user(front) || getsockopt(front, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer}) != 0) return;
    int count = receive_descriptors(front, &rank, passed);
    struct task *task = task_of(rank);
    if (!task || task->pid || count < 2) {
        while (count > 0) close(passed[--count]);
        return;
    }
    task->pid = peer.pid;
    task->ended = false;
    task->errors = move_up(passed[0]);
    task->listener = move_up(passed[1]);
    task->pidfd = move_up(syscall(SYS_pidfd_open, peer.pid, 0));
    if (count > 2) add_caller(task, passed[2], 0);
    last_start_ms = now_ms();
}

static int take_call(int listener) {
    int call = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
    if (call < 0 && (errno == EMFILE || errno == ENFILE)) {
        world_fail(0, "MPI's start-up service has run out of descriptors; raise the hard limit of open files");
        usleep(RETRY_US);
    }
    return call;
}

static void answer_door(int door) {
    int front = take_call(door);
    if (front < 0) return;
    welcome(front);
    close(front);
}

static void answer_port(struct task *task) {
    int call = take_call(task->listener);
    if (call < 0) return;
    ino_t far_end = loopback_caller(call);
    if (far_end) add_caller(task, call, far_end);
    else close(call);
}

static void identify(struct caller *caller) {
    if (caller->protocol != UNKNOWN || caller->unread.size < strlen("cmd=")) return;
    caller->protocol = strncmp(caller->unread.data, "cmd=", strlen("cmd=")) == 0 ? PMI_1 : PMIX;
    if (caller->protocol != PMIX || !run_begin(caller)) return;
    const char *trouble = pmix_attach(caller);
    if (!trouble) {
        caller->upstream = move_up(caller->upstream);
        return;
    }
    /* One that is meant to be alone may well manage without. */
    if (step.mode != SINGLE) world_fail(0, "task %d needs a PMIx server, which cannot be started: %s", caller->task->rank, trouble);
    hang_up(caller);
}

static void hear_caller(struct caller *caller) {
    static char chunk[REQUEST_BYTES];
    ssize_t size = read(caller->socket, chunk, sizeof chunk);
    if (size <= 0) {
        hang_up(caller);
        return;
    }
    bytes_add(&caller->unread, chunk, size);
    identify(caller);
    if (caller->protocol == PMIX) {
        if (caller->upstream >= 0) send_all(caller->upstream, caller->unread.data, caller->unread.size);
        bytes_free(&caller->unread);
    }
    while (caller->protocol == PMI_1 ? pmi1_answer(caller) : caller->protocol == PMI_2 && pmi2_answer(caller)) continue;
    if (caller->unread.size > REQUEST_BYTES) {
        world_fail(0, "task %d sent a PMI request of over %d bytes", caller->task->rank, REQUEST_BYTES);
        hang_up(caller);
    }
}

static void hear_upstream(struct caller *caller) {
    static char chunk[REQUEST_BYTES];
    ssize_t size = read(caller->upstream, chunk, sizeof chunk);
    if (size > 0) send_all(caller->socket, chunk, size);
    else hang_up(caller);
}

static bool is_readable(int descriptor) { return poll(&(struct pollfd){.fd = descriptor, .events = POLLIN}, 1, 0) > 0; }

static void see_off(struct task *task) {
    for (struct caller *caller = callers; caller; caller = caller->next) {
        /* Its last words may be the reason. */
        while (caller->task == task && caller->socket >= 0 && is_readable(caller->socket)) hear_caller(caller);
        if (caller->task == task && caller->socket >= 0) hang_up(caller);
    }
    task->ended = true;
    int *descriptors[] = {&task->errors, &task->listener, &task->pidfd};
    for (size_t i = 0; i < sizeof descriptors / sizeof *descriptors; i++) {
        if (*descriptors[i] >= 0) close(*descriptors[i]);
        *descriptors[i] = -1;
    }
    world_note_end(task);
}

/* A kernel without pidfd_open is asked each time round. */
static bool is_over(const struct task *task, bool pidfd_ready) {
    if (!task->pid) return job_is_ending() || now_ms() - last_start_ms > START_MS;
    return task->pidfd >= 0 ? pidfd_ready : process_has_ended(task->pid);
}

static struct pollfd reading(int descriptor) { return (struct pollfd){.fd = descriptor, .events = POLLIN}; }

/* Returns whether there was any traffic. */
static bool serve_once(int door, int pause_ms) {
    struct pollfd *watched = allocate(2 * (1 + caller_count + task_count), sizeof *watched), *next = watched;
    *next++ = reading(door);
    *next++ = reading(pmix_requests());
    for (struct caller *caller = callers; caller; caller = caller->next) {
        *next++ = reading(caller->socket);
        *next++ = reading(caller->upstream);
    }
    for (struct task *task = tasks; task < tasks + task_count; task++) {
        *next++ = reading(task->listener);
        *next++ = reading(task->pidfd);
    }
    bool traffic = poll(watched, next - watched, pause_ms) > 0;

    if (watched[1].revents) pmix_take_request();
    next = watched + 2;
    for (struct caller *caller = callers; caller; caller = caller->next, next += 2) {
        if (next[0].revents) hear_caller(caller);
        if (next[1].revents && caller->upstream >= 0) hear_upstream(caller);
    }
    for (struct task *task = tasks; task < tasks + task_count; task++, next += 2) {
        if (next[0].revents) answer_port(task);
        if (!task->ended && is_over(task, next[1].revents)) see_off(task);
    }
    if (watched[0].revents) answer_door(door);
    forget_closed_callers();
    free(watched);
    return traffic;
}

static bool has_tasks(void) {
    for (struct task *task = tasks; task < tasks + task_count; task++)
        if (!task->ended) return true;
    return false;
}

_Noreturn void serve_host(int door) {
    detach(door);
    fcntl(door, F_SETFL, O_NONBLOCK);
    list_tasks();
    last_start_ms = now_ms();
    for (int pause_ms = 0; has_tasks();) {
        bool traffic = serve_once(door, pause_ms);
        traffic |= exchange_look();
        world_check();
        pause_ms = next_pause(pause_ms, traffic);
    }
    close(door);
    while (!exchange_leave() && !job_is_ending()) usleep(RETRY_US);
    pmix_stop();
    _exit(0);
}
