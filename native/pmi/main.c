/* The front: symq-pmi PROGRAM [ARGUMENT]... */
#include "pmi.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#define DOOR_TRIES 5000
#define DOOR_PAUSE_US 1000

static char **program;

/* Or ps, and whoever looks for the program by name, would take the server for a task. */
static void forget_program(void) {
    for (char **word = program; *word; word++) memset(*word, 0, strlen(*word));
}

/* Twice removed, so that the task's program has no child that it does not know of, and apart from its signals. */
static bool start_server(int door) {
    sigset_t all, usual;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &usual);
    pid_t child = fork();
    if (child == 0) {
        setsid();
        forget_program();
        pid_t server = fork();
        if (server == 0) serve_host(door);
        _exit(server < 0 ? errno : 0);
    }
    int status = 0;
    if (child > 0) waitpid(child, &status, 0);
    if (status != 0) errno = WEXITSTATUS(status);
    sigprocmask(SIG_SETMASK, &usual, NULL);
    return child > 0 && status == 0;
}

/*
 * Whoever binds the name starts the server. Others can read an abstract name once it is bound, so each host has a key
 * of its own: several may be on one machine.
 */
static int reach_server(void) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path + 1, sizeof address.sun_path - 1, "symq-pmi.%s", step.hosts[step.here].key);
    socklen_t length = offsetof(struct sockaddr_un, sun_path) + 1 + strlen(address.sun_path + 1);
    for (int try = 0; try < DOOR_TRIES; try++) {
        int door = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
        if (door < 0) return -1;
        if (connect(door, (struct sockaddr *)&address, length) == 0) {
            errno = EACCES;
            return is_own_user(door) ? door : -1;
        }
        if (bind(door, (struct sockaddr *)&address, length) != 0) usleep(DOOR_PAUSE_US);
        else if (listen(door, SOMAXCONN) != 0 || !start_server(door)) return -1;
        close(door);
    }
    return -1;
}

/* SYMQ_PMI_VARIABLES lets the handler take them away again from a job or task that this one starts. */
static void offer(const char *name, const char *value) {
    const char *earlier = getenv("SYMQ_PMI_VARIABLES");
    setenv("SYMQ_PMI_VARIABLES", earlier ? format("%s,%s", earlier, name) : name, 1);
    setenv(name, value, 1);
}

/*
 * A port, unlike a descriptor, survives a wrapper that closes what it does not know. PMI_RANK and PMI_SIZE stay unset,
 * since some libraries take them to mean that MPI is in use.
 */
static void offer_pmi(int port, int rank) {
    offer("PMI_PORT", format("127.0.0.1:%d", port));
    offer("PMI_ID", format("%d", rank));
}

static void offer_pmix(int port, int rank) {
    offer("PMIX_NAMESPACE", step.world);
    offer("PMIX_RANK", format("%d", rank));
    offer("PMIX_HOSTNAME", step.hosts[step.here].name);
    /* The name of the variable tells a client which versions of the protocol it may speak. */
    char *server = format("%s.server.%d;tcp4://127.0.0.1:%d", step.world, step.here, port);
    static const char *const versions[] = {"21", "3", "4", "41"};
    for (size_t i = 0; i < sizeof versions / sizeof *versions; i++) offer(format("PMIX_SERVER_URI%s", versions[i]), server);
    offer("PMIX_SECURITY_MODE", "native");
    /* The other stores are files that a server makes before its clients start. */
    offer("PMIX_GDS_MODULE", "hash");
    /* Open MPI 4 asks these whether it is alone before it looks for a server, and may be built without the second. */
    offer("OMPI_MCA_schizo", "^orte,slurm");
    /* Left to choose, MPICH 5 aborts at the sight of PMIX_NAMESPACE. */
    if (!getenv("MPIR_CVAR_PMI_VERSION")) offer("MPIR_CVAR_PMI_VERSION", "1");
}

static void offer_descriptor(int descriptor, int rank) {
    offer("PMI_FD", format("%d", dup(descriptor)));
    offer("PMI_RANK", format("%d", rank));
    offer("PMI_SIZE", format("%d", step.size));
    offer("PMI_JOBID", step.world);
}

static bool join(int rank) {
    int server = reach_server();
    int listener = server < 0 ? -1 : loopback_listen();
    int pair[2] = {-1, -1};
    bool inherits = step.mode == DESCRIPTOR;
    if (listener < 0 || (inherits && socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, pair) != 0)) return false;
    /* There is no answer to wait for: a call that comes early waits at the port. */
    if (!send_descriptors(server, rank, (int[]){STDERR_FILENO, listener, pair[0]}, inherits ? 3 : 2)) return false;
    offer_pmi(loopback_port(listener), rank);
    offer_pmix(loopback_port(listener), rank);
    if (inherits) offer_descriptor(pair[1], rank);
    return true;
}

int main(int count, char **words) {
    int rank = count < 2 ? -1 : step_read();
    if (rank < 0) {
        fputs("symq-pmi is a part of srun and is not run by hand\n", stderr);
        return 2;
    }
    program = words + 1;
    unsetenv("SYMQ_PMI_STEP");
    if (step.mode == OFF) {
        /* With this, Open MPI 4 aborts unless it finds a server. That is also why a single task has one. */
        unsetenv("SLURM_STEP_ID");
    } else if (!join(rank) && step.mode != SINGLE) {
        fprintf(stderr, "srun: error: %s: task %d cannot be offered MPI's start-up service on 127.0.0.1: %s; " ALONE_HINT "\n",
                step.hosts[step.here].name, rank, strerror(errno));
        return 1;
    }
    /* The relay has looked for it along PATH. */
    execv(*program, program);
    int cause = errno;
    fprintf(stderr, "slurmstepd-%s: error: execve(): %s: %s%s\n", step.hosts[step.here].name, *program, strerror(cause),
            getenv("PATH") ? "" : " (the task has no PATH; try srun --export=ALL)");
    return cause;
}
