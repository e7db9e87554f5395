#include "client.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { KEPT_OUTPUT_BYTES = 1 << 20 };

static void add(struct buffer *words, const char *word) {
    append(words, &word, sizeof word);
}

static const char *flags_for(const char *mode, enum jvm_kind kind) {
    if (kind == SPAWNED_ALONE) return "alone";
    if (strcmp(mode, "daemon") == 0) return "daemon";
    return strcmp(mode, "once") == 0 ? "jvm" : "lasting";
}

_Noreturn void become_jvm(const struct place *place, char **arguments, enum jvm_kind kind) {
    unsetenv("JAVA_TOOL_OPTIONS");
    unsetenv("_JAVA_OPTIONS");
    unsetenv("JDK_JAVA_OPTIONS");
    setenv("LC_ALL", "C.UTF-8", 1);
    char *java = format("%s/lib/java", place->root), *cache = format("%s/lib/symq.aot", place->root);
    struct buffer words = {0};
    add(&words, java);
    add(&words, format("-Dsymq.home=%s", place->root));
    if (kind != IN_PLACE) add(&words, kind == ON_TERMINAL ? "-Dsymq.terminal=true" : "-Dsymq.spawned=true");
    if (access(cache, R_OK) == 0) add(&words, format("-XX:AOTCache=%s", cache));
    add(&words, "-cp");
    add(&words, format("%s/lib/class-path.zip", place->root));
    add(&words, format("@%s/lib/%s.args", place->root, flags_for(*arguments, kind)));
    while (*arguments) add(&words, *arguments++);
    add(&words, NULL);
    execv(java, (char **)words.bytes);
    complain("cannot run %s, which should be a link to the java of JDK 25 or later: %s", java, strerror(errno));
    _exit(127);
}

static void close_all_but_standard(void) {
#ifdef SYS_close_range
    if (syscall(SYS_close_range, 3, ~0U, 0) == 0) return;
#endif
    for (long fd = sysconf(_SC_OPEN_MAX) - 1; fd > STDERR_FILENO; fd--) close((int)fd);
}

static void reset_signals(void) {
    sigset_t none;
    sigemptyset(&none);
    for (int number = 1; number < NSIG; number++) signal(number, SIG_DFL);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

/* These would end a JVM that outlives its caller. A job is given its own. */
static void lift_limits(void) {
    static const int deadly[] = {RLIMIT_CPU, RLIMIT_AS, RLIMIT_DATA, RLIMIT_FSIZE};
    for (size_t i = 0; i < sizeof deadly / sizeof *deadly; i++) {
        struct rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};
        if (setrlimit(deadly[i], &limit) == 0 || getrlimit(deadly[i], &limit) != 0) continue;
        limit.rlim_cur = limit.rlim_max;
        setrlimit(deadly[i], &limit);
    }
}

pid_t start_jvm(const struct place *place, char **arguments, enum jvm_kind kind, int input, int output) {
    signal(SIGCHLD, SIG_DFL); /* Were it ignored, the child's status would be lost. */
    pid_t child = fork();
    if (child != 0) return child;
    if (input < 0) input = open("/dev/null", O_RDONLY);
    if (setsid() < 0 || chdir("/") < 0) _exit(127);
    if (dup2(input, STDIN_FILENO) < 0 || dup2(output, STDOUT_FILENO) < 0 || dup2(output, STDERR_FILENO) < 0) _exit(127);
    close_all_but_standard();
    reset_signals();
    umask(022);
    if (strcmp(*arguments, "once") != 0) lift_limits();
    /* Ctrl-C does not reach another session, and a busy command may not notice for long that its caller has gone. */
    if (kind == SPAWNED_ALONE) prctl(PR_SET_PDEATHSIG, SIGTERM);
    become_jvm(place, arguments, kind);
}

int await_exit(pid_t child) {
    int status;
    while (waitpid(child, &status, 0) < 0) {
        if (errno != EINTR) return 127;
    }
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

/* A JVM says that it is ready with a NUL byte: the end of the pipe alone could also mean that it is dying. */
static int await_readiness(pid_t child, int from, struct buffer *output, int64_t deadline_ms) {
    while (readable_by(from, deadline_ms)) {
        char block[4096];
        ssize_t count = read(from, block, sizeof block);
        if (count <= 0) return await_exit(child);
        char *ready = memchr(block, '\0', (size_t)count);
        if (output->size < KEPT_OUTPUT_BYTES) append(output, block, (size_t)(ready ? ready - block : count));
        if (ready) return STILL_RUNNING;
    }
    kill(child, SIGKILL);
    return 128 + SIGKILL;
}

int spawn_jvm(const struct place *place, char **arguments, struct buffer *output, int64_t deadline_ms) {
    int ends[2] = {-1, -1};
    pid_t child = pipe2(ends, O_CLOEXEC) == 0 ? start_jvm(place, arguments, SPAWNED, -1, ends[1]) : -1;
    if (child < 0) {
        char *message = format("cannot start Java: %s\n", strerror(errno));
        append(output, message, strlen(message));
    }
    close(ends[1]);
    int status = child < 0 ? 127 : await_readiness(child, ends[0], output, deadline_ms);
    close(ends[0]);
    return status;
}
