/*
 * The shepherd's parent. If the shepherd is killed, the job's processes become the keeper's, which kills them. It shares
 * the marker's socket, so the marker refuses connections only when none is left. Meanwhile it keeps the job's files
 * from looking old to whatever cleans /tmp.
 */
#include "shepherd.h"

#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* Early looks catch what a job copies in with its old times. */
#define FIRST_PAUSE_S 2
#define PAUSE_GROWTH 4
#define LONGEST_PAUSE_S 3600
/* The wall clock is read this often, as it also moves while the machine sleeps. */
#define LONGEST_WAIT_S 30
#define KILL_AGAIN_US 20000

static pid_t start_freshening(const char *directory) {
    pid_t helper = fork();
    if (helper != 0) return helper;
    /* The handler may have made it anew. */
    if (!directory || chdir(directory) == 0) freshen_job_files();
    _exit(0);
}

static void await_shepherd(pid_t shepherd, const char *directory) {
    sigset_t child_ended;
    sigemptyset(&child_ended);
    sigaddset(&child_ended, SIGCHLD);
    pid_t helper = -1;
    time_t pause = FIRST_PAUSE_S, freshened = time(NULL);
    while (waitpid(shepherd, NULL, WNOHANG) == 0) {
        if (helper > 0 && waitpid(helper, NULL, WNOHANG) != 0) helper = -1;
        time_t now = time(NULL);
        if (helper < 0 && (now < freshened || now - freshened >= pause)) {
            helper = start_freshening(directory);
            freshened = now;
            pause = pause * PAUSE_GROWTH < LONGEST_PAUSE_S ? pause * PAUSE_GROWTH : LONGEST_PAUSE_S;
        }
        sigtimedwait(&child_ended, NULL, &(struct timespec){.tv_sec = pause < LONGEST_WAIT_S ? pause : LONGEST_WAIT_S});
    }
}

static bool has_descendants(void) {
    pid_t pid;
    while ((pid = waitpid(-1, NULL, WNOHANG | __WALL)) > 0) continue;
    return pid == 0;
}

bool fork_under_keeper(const char *directory) {
    pid_t shepherd = prctl(PR_SET_CHILD_SUBREAPER, 1) == 0 ? fork() : -1;
    if (shepherd <= 0) return shepherd == 0;
    /* So that killing shepherds by their name spares it. */
    prctl(PR_SET_NAME, "symq-keeper");
    await_shepherd(shepherd, directory);
    while (has_descendants()) {
        tree_signal(SIGKILL);
        usleep(KILL_AGAIN_US);
    }
    _exit(0);
}
