/* Sends a signal to some of a job's processes. symq.model.job.Signals makes the numbers that say which. */
#include "shepherd.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define UNIT 256

/* Ranks count up from ALL, and steps down from STEPS. */
enum { ALL = 0, SCRIPT = -1, STEPS = -2 };

int signal_number(int addressed) { return (addressed % UNIT + UNIT) % UNIT; }

static int code_of(int addressed) { return (addressed - (long long)signal_number(addressed)) / UNIT; }

bool reaches_script(int addressed) { return code_of(addressed) == ALL || code_of(addressed) == SCRIPT; }

bool reaches_tasks(int addressed) { return code_of(addressed) != SCRIPT; }

/* Every host is told, and only the one that has the process finds its note. */
static void signal_rank(int rank, int signal) {
    char note[64], pid[16] = {0};
    snprintf(note, sizeof note, JOB_DIRECTORY "/" RANK_PREFIX "%d", rank);
    if (readlink(note, pid, sizeof pid - 1) > 0) tree_signal_branch(atoi(pid), signal);
}

void signal_recipients(int addressed, pid_t script) {
    int signal = signal_number(addressed), code = code_of(addressed);
    if (code == ALL) tree_signal(signal);
    else if (code > ALL) signal_rank(code - ALL - 1, signal);
    else if (code == STEPS) signal_tasks_of(EVERY_STEP, signal);
    else if (code < STEPS) signal_tasks_of(STEPS - 1 - code, signal);
    else if (script > 0) kill(script, signal);
}
