/*
 * symq-shepherd runs one attempt of a job and outlives whoever asked for it. It holds no policy: the handler decides
 * everything and writes it in a spec. An attempt's directory holds
 *
 *   spec     what to run; read once and removed
 *   record   usage so far, and then the end; the handler reserves its space
 *   started  the start marker, which is also the socket that the shepherd listens on until it ends
 *   job/     the owner's files: script, node file, TMPDIR
 *   scratch  the path of TMPDIR, if that is on another disk
 *   groups   the cgroups that were made for it
 *   pid      the shepherd's, if the job has GPUs, by which the handler knows the processes on them
 *   gpu-use  the handler's count of what they did
 *   task.*   the spec of a task that is still to be started
 *
 * On a job's other hosts the spec has no program. The shepherd then only sets up job/, and stands by for tasks.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

#define MARKER "started"
#define JOB_DIRECTORY "job"
#define TASK_PREFIX "task."
/* In job/, a symbolic link whose text is the pid of a run file's process. */
#define RANK_PREFIX "rank."

/* spec.c: a sequence of KEY NUL LENGTH NUL BYTES NUL, in which a key may repeat. */
struct entry {
    char *key, *value;
    size_t length;
};
struct spec {
    struct entry *entries;
    size_t count;
};
bool spec_parse(char *bytes, size_t size, struct spec *spec); /* a NUL must follow the bytes */
bool spec_read(const char *path, struct spec *spec);
/* For one that ends in its checksum. Sets errno to EBADMSG if it is damaged. */
bool spec_read_sealed(const char *path, struct spec *spec);
bool spec_read_from(int fd, struct spec *spec);
void spec_free(struct spec *spec); /* of one that was read from a file */
char *spec_text(const struct spec *spec, const char *key);      /* NULL if absent */
long long spec_number(const struct spec *spec, const char *key); /* -1 if absent */
char **spec_list(const struct spec *spec, const char *key);     /* ends with NULL */

/* record.c */
#define RECORD_BYTES 1024
#define NOT_RUN (-1) /* the status of a script that never began */
struct failure {
    char step[16];
    int error;
    char subject[640];
};
struct record {
    enum { RUNNING = 'R', EXITED = 'X', RELEASED = 'L', FAILED = 'F', DECLINED = 'D', CUT_SHORT = 'H' } state;
    int status;
    pid_t session;
    long long wall_ms, cpu_ms, memory_bytes, virtual_bytes;
    bool warned;    /* its script, or with none its tasks, were there when a warning or a grace came: 'x' or 'l' in the file */
    int loan;       /* 0, or the one for which it stands still: in the file, 'S' with this for a status */
    bool succeeded; /* the script ended by itself with status 0; not in the file */
    long long began_ms; /* since 1970; not in the file */
    struct failure failure;
    char remark[800]; /* on a limit or steps that failed; one that is DECLINED had a step fail by the host's fault */
};
bool record_fork_failure(struct record *record); /* returns false */
void record_format(const struct record *record, char text[RECORD_BYTES]);
bool record_write(int fd, const struct record *record);

/* tree.c: the descendants of this process. */
struct tree_usage {
    long long cpu_ms, memory_bytes, virtual_bytes, threads;
};
struct tree_usage tree_measure(void);
long long tree_own_memory(void); /* slow: without files' pages, and with each shared page counted once */
void tree_signal(int signal);
/* All below a relay, which is this process or a child that has not been reaped, but for processes of this name. */
#define GUARD_NAME "symq-guard"
void tree_signal_task(pid_t relay, int signal);
void tree_signal_branch(pid_t root, int signal); /* nothing, unless the root is a descendant */
bool tree_runs(const char *program);
bool tree_stands_still(void); /* after SIGSTOP */

/* cgroup.c */
enum controller { MEMORY, PIDS, CPUSET, DEVICES, CONTROLLERS };
void cgroups_make(const struct spec *spec);
void cgroups_join(void); /* in a child, before it becomes the owner */
bool cgroup_holds(enum controller controller);
bool cgroups_can_close_devices(char version, char *home); /* tried with a child that does nothing */
bool cgroup_killed_for_memory(long long limit);
bool cgroup_refused_fork(long long limit);
void cgroups_remove(void);
void cgroups_share_sweeps(void); /* among all who are forked from now on, so that a burst of jobs makes one */
void cgroups_sweep(void); /* removes the empty ones beside ours whose shepherds have died */
/* For a killed shepherd's attempt, in its directory. */
void cgroups_print_members(int fd); /* each pid is followed by a space */
void cgroups_clear_after_shepherd(void);

/* device_filter.c */
bool filter_devices(const char *group, int major, char **minors);

/* share.c: the limits on memory and processes, each -1 if there is none. */
#define OVER_MEMORY (-27)
struct share {
    long long memory, processes;
    bool looked_over; /* at the last comparison */
    int status;       /* 0 until a limit is passed; then the job's */
    char excess[96];
};
struct share share_of(const struct spec *spec);
bool share_is_polled(const struct share *share);
void share_ask_kernel(struct share *share);
void share_compare(struct share *share, struct tree_usage live);
void share_over_gpu(struct share *share, int used_mb, int limit_mb); /* only the handler can see that */

/* message_check.c */
#define WRONG_MESSAGE (-43)
#define UNCHECKED (-44)
int message_fault(const struct spec *spec, char *line, size_t size); /* the job's status, or 0 if there is no fault */
bool lacks_check_mark(const struct spec *spec); /* false unless the job must have run a program under the check */

/* owner.c: taking the rights of the job's owner. */
bool become_owner(uid_t uid, gid_t gid, const char *name);

/* job_files.c: in the attempt's directory. */
void find_scratch(void); /* before either of the next two */
void clear_job_files(void);
void freshen_job_files(void);
bool is_scratch_name(const char *path);
void remove_owners_directory(const char *path);

/* child.c */
enum part { WHOLE_START, FILES_ONLY, PROGRAM_ONLY }; /* Steps come between the second and the third. */
void restore_signals(void);
_Noreturn void start_job(const struct spec *spec, enum part part, int failure_pipe);
_Noreturn void start_relay(const struct spec *spec, int task);
_Noreturn void resume_after_login(const char *spec_path);

/* tasks.c */
#define EVERY_STEP (-1)
#define STEP_KILLED (SIGRTMAX - 1) /* tells a relay why its task is about to die */
void start_waiting_tasks(const struct spec *spec);
void forget_relay(pid_t reaped);
bool has_relays(void);
void signal_relays(int signal);
void signal_tasks_of(long long step, int signal);

/* recipients.c: an addressed signal is one number that also says who is to get it. */
int signal_number(int addressed);
bool reaches_script(int addressed);
bool reaches_tasks(int addressed);
void signal_recipients(int addressed, pid_t script); /* 0 for a script that is elsewhere, or has been reaped */

/* notices.c: false if the spec has no words for the occasion. */
bool give_notice(const struct spec *spec, const char *occasion);

/* control.c: the socket. A message is three 32-bit integers in the host's byte order. */
#define MAX_CLIENTS 16
/*
 * The handler alone may also send 'W' and 'C', the limits on walltime and CPU time as seconds and milliseconds, 'A',
 * the walltime after which the job is warned, 'P', with 1 to suspend the job and 0 to resume it, 'G', the milliseconds
 * of grace within which the job must make way, 'D' once the attempt's result no longer counts, 'R' when it has made
 * the attempt's directory anew, and 'M', the MiB that the job has of a GPU and the smaller share that it was given.
 * Repeating any of these changes nothing.
 *
 * A 'P' whose second number is not 0 asks for a loan of the job's processors, and numbers it. It is answered with the
 * record once the job is off them. The only other thing that the shepherd sends is its last record.
 */
struct message {
    int32_t verb;   /* 'K' to kill, 'S' to signal, 'T' to look for tasks */
    int32_t first;  /* K: milliseconds before SIGKILL, or -1 for the spec's. S: the signal's place in the orders */
    int32_t second; /* K: why: 'D' deleted, 'R' to run again, 'H' a host is lost, or 0. S: the addressed signal */
};
struct deferred {
    struct message message;
    bool from_handler;
};
struct control {
    int listener, clients[MAX_CLIENTS], client_count;
    uid_t owner;
    bool from_handler; /* of the last message: it came from root or the handler, not just from the job's owner */
    bool told_to_kill, disowned;
    bool in_grace;
    long long grace_over_at; /* by monotonic_ms */
    int loan;                /* 0 unless one is asked for */
    bool loan_unanswered;
    struct deferred *deferred;
    size_t deferred_count, deferred_taken;
    char *directory; /* the attempt's, by name */
    int record_fd;
};
bool control_claim_marker(struct control *control);
bool control_receive(struct control *control, struct message *message);
void control_receive_for_later(struct control *control); /* while a step runs: the message is for the script */
bool control_has_deferred(const struct control *control);
void control_wait(const struct control *control, int also, int timeout_ms);
void control_send_record(const struct control *control, const struct record *record);
/* Answers for a loan, and keeps the record true for a later handler. */
void control_settle_loan(struct control *control, struct record *record, bool off_processors);
bool control_is_abandoned(const struct control *control);

/* clock.c */
long long monotonic_ms(void);

/* signals.c: times are those of monotonic_ms. */
#define SIGNAL_SPREAD_MS 1000 /* Signals that are sent to many processes together arrive within this. */
int signals_open(void); /* readable when a child has ended, or the shepherd is told to */
void signals_take(int signals);
bool terminated_since(long long since);
/* Waits for that to come true. The second limit holds while no handler is waiting for us. */
bool await_termination(struct control *control, long long since, long long patience, long long unattended_patience);
bool looks_terminated(int status); /* as from wait */
bool handles_sigterm(pid_t pid);   /* a zombie too */

/* keeper.c: returns only in the child, or if there is none. */
bool fork_under_keeper(const char *directory);

/* steps.c: what comes before and after the script. False means that it must not start, and the record says why. */
bool prepare_job(const struct spec *spec, struct control *control, struct record *record, const int failures[2]);
bool run_steps_before(const struct spec *spec, struct control *control, struct record *record);
void run_steps_after(const struct spec *spec, struct control *control, struct record *record);

/* step_child.c: the descriptor takes a line on why the step failed. */
_Noreturn void start_step(const struct spec *spec, const struct spec *step, const struct record *record, int why);

#define LAST_CHANCE_MS 500 /* from the signal that ends a grace to SIGKILL */

/* watch.c: follows the job until no process of it is left, and fills in the record. */
void watch_job(const struct spec *spec, struct control *control, int record_fd, struct record *record);

/* attempt.c: returns an errno if the start marker was not claimed. Closes `started` once it is. */
int run_attempt(int started);
