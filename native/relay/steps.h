/*
 * What srun and salloc become. Their words are KEY=VALUE, which make a spec:
 *
 *   spool, job, quiet
 *   first_host, orders, attempt, orders_after  the job's; where its orders are, and how they name the attempt
 *   hold     the stream of the job's program, if the job is only there for this command
 *   note, ticket  the path, less its ending, of what is written for the step's record; and what that knows it by
 *
 * and those that each file here names. The command forks a guard, which gives signs of life even while the command is
 * stopped or its output is blocked, and gives back the step's room and the job even if the command is killed.
 */
#pragma once

#include "../shepherd/shepherd.h"
#include "relay.h"

/* An end as symq.model.outcome.ExitStatus numbers it. */
enum { SIGNALLED = 256, LOST = -4, OUT_OF_TIME = -29 };

/* words.c */
struct spec spec_of_words(int count, char **words);
/* A line on stderr after the command's name. `inform` is silent if the spec says quiet. */
__attribute__((format(printf, 1, 2))) void say(const char *pattern, ...);
#define inform(spec, ...) (spec_text(spec, "quiet") ? (void)0 : say(__VA_ARGS__))

/* guard.c */
struct progress {
    int end; /* until the command sets these two, they are those of one that was killed */
    bool cancelled;
    long long cpu_ms, memory_bytes, virtual_bytes;
    int largest, largest_node; /* the task with the most memory, or -1 */
    struct task_state largest_state;
};
/* Returns memory that the guard shares. `abandon`, unless NULL, runs before all else is given back. */
volatile struct progress *guard_start(const struct spec *spec, void (*abandon)(void));
void guard_finish(void);

/* orders.c: whether the job's first host has let go of the attempt. */
bool attempt_is_requeued(const struct spec *spec); /* whether it is being ended so that its job can run again */
bool attempt_is_over_now(const struct spec *spec);
bool attempt_is_over(const struct spec *spec); /* as of a moment ago, and so cheap enough for every turn of a loop */

struct step_task {
    struct channel channel;
    const char *host;
    int node;
    char *draft, *request, *refused;
    bool takes_input, owed_input;
    enum { TASK_RUNNING, TASK_LINGERING, TASK_DONE } stage;
    bool lost, reported;
    struct task_state state;
};
struct step {
    struct spec spec;
    const char *name; /* 12.0 */
    struct step_task *tasks;
    int count;
};

/* step_streams.c */
bool streams_open(const struct step *step);
void streams_take_terminal(struct step *step);
void streams_give_terminal_back(void);
void streams_resized(void);
/* False if nobody reads it any more. When a signal comes meanwhile, `goes_on` says whether to write the rest. */
bool streams_print(const struct packet *packet, bool (*goes_on)(void));
/* Pauses, unless there is input to forward. */
bool streams_forward_input(struct step *step, int pause_ms);

/* step_messages.c */
void tell_failures(struct step *step);
void tell_states(const struct step *step);
void tell_cancelled(const struct step *step, bool out_of_time);
