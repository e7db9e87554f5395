/* What srun says of its tasks, in Slurm's words. */
#include "steps.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

typedef bool alike(const struct step_task *, const struct step_task *);

/* "task 1", or "tasks 0,2-3": this one, and the later ones that are like it, which it also marks. */
static char *group_of(const struct step *step, int first, alike *is_like, bool *marked) {
    char *ranges, *text;
    size_t size;
    FILE *list = open_memstream(&ranges, &size);
    if (!list) abort();
    int members = 0;
    for (int from = first, to; from < step->count; from = to + 1) {
        for (to = from; to < step->count && !marked[to] && is_like(&step->tasks[first], &step->tasks[to]); to++)
            marked[to] = true;
        if (to > from) fprintf(list, to - from > 1 ? "%s%d-%d" : "%s%d", members ? "," : "", from, to - 1);
        members += to - from;
    }
    fclose(list);
    text = format("task%s %s", members > 1 ? "s" : "", ranges);
    free(ranges);
    return text;
}

static bool *new_marks(const struct step *step) {
    bool *marks = calloc(step->count, sizeof *marks);
    if (!marks) abort();
    return marks;
}

static bool ended_alike(const struct step_task *one, const struct step_task *other) {
    return one->node == other->node && one->state.status == other->state.status && one->state.signal == other->state.signal;
}

void tell_failures(struct step *step) {
    bool *told = new_marks(step);
    for (int i = 0; i < step->count; i++) {
        struct step_task *task = &step->tasks[i];
        told[i] = task->reported || task->stage == TASK_RUNNING || task->state.status == 0;
        task->reported |= task->stage != TASK_RUNNING;
    }
    for (int i = 0; i < step->count; i++) {
        if (told[i]) continue;
        const struct step_task *task = &step->tasks[i];
        char *group = group_of(step, i, ended_alike, told);
        if (task->state.signal)
            say("error: %s: %s: %s%s", task->host, group, strsignal(task->state.signal),
                task->state.dumped_core ? " (core dumped)" : "");
        else say("error: %s: %s: Exited with exit code %d", task->host, group, task->state.status);
        free(group);
    }
    free(told);
}

static const char *state_of(const struct step_task *task) {
    return task->stage == TASK_RUNNING ? "running" : task->state.status ? "exited abnormally" : "exited";
}

static bool in_one_state(const struct step_task *one, const struct step_task *other) {
    return strcmp(state_of(one), state_of(other)) == 0;
}

void tell_states(const struct step *step) {
    bool *told = new_marks(step);
    for (int running = 1; running >= 0; running--) {
        for (int i = 0; i < step->count; i++) {
            if (told[i] || (step->tasks[i].stage == TASK_RUNNING) != running) continue;
            char *group = group_of(step, i, in_one_state, told);
            inform(&step->spec, "StepId=%s %s: %s", step->name, group, state_of(&step->tasks[i]));
            free(group);
        }
    }
    free(told);
}

void tell_cancelled(const struct step *step, bool out_of_time) {
    char when[32];
    strftime(when, sizeof when, "%FT%T", localtime(&(time_t){time(NULL)}));
    const char *host = step->tasks->host;
    const char *cause = out_of_time ? " DUE TO TIME LIMIT" : attempt_is_requeued(&step->spec) ? " DUE TO JOB REQUEUE" : "";
    dprintf(STDERR_FILENO, "slurmstepd-%s: error: *** STEP %s ON %s CANCELLED AT %s%s ***\n", host, step->name, host, when,
            cause);
}
