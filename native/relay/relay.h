/*
 * symq-relay carries a task's streams and status between hosts. Both of its ends run as the job's owner, and need no
 * daemon once the task has started. They share one directory of the spool for each task, which holds
 *
 *   claimed  made by the serving end, so that a request delivered twice runs once
 *   out.N    records from the serving end; in.N, records to it. The reader deletes them
 *   damaged.out.N, damaged.in.N  a record that its reader has given up on. The attaching end then ends the task
 *   kill     made by the attaching end, to end the task. So does removing the directory
 *   signal.N made by the attaching end. The serving end deletes it, and sends signal N
 *   alive    made by symq attach, as a sign of life. The serving end deletes it
 */
#pragma once

#include <dirent.h>
#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

#define CANNOT_RUN 127
#define NEVER LLONG_MAX

/* system.c */
__attribute__((format(printf, 1, 2))) char *format(const char *pattern, ...);
long long now_ms(void);
/* How long to wait before the next look: hardly at all after traffic, and longer the longer there is none. */
int next_pause(int last_ms, bool traffic);
/* By the signal itself, so that a job that is this command gets the status of a killed job, and a shell's loop stops. */
_Noreturn void die_of(int number);
/* That, with no core, and although the signal may be blocked. */
_Noreturn void die_quietly_of(int number);
bool write_fully(int fd, const char *bytes, size_t size);
/* For appending, and emptied first unless `keep`. Makes the directories that it lacks. */
int open_output(const char *path, bool keep);
/* In a job's program: the directory of its stream, whose secret part this variable holds. NULL anywhere else. */
char *own_stream(const char *variable);
bool is_shepherd(pid_t sender);
/* Takes each signal from a shepherd. SIGTERM alone may be a user's; with SIGCONT it is the end. */
bool means_job_is_ending(int number);
/* Returns only on failure, with the status to exit with. */
int become_or_complain(char **program);

/* channel.c */
#define RECORD_DATA_BYTES (1 << 20)
#define ALIVE "alive"
#define ALIVE_EVERY_MS 5000
enum kind {
    STDIN = '0', STDOUT = '1', STDERR = '2',
    CLOSE = 'C',  /* the end of stdin */
    STATUS = 'S', /* the status, while something that the program left behind still holds its output open */
    OVER = 'X',   /* the status, and the last record */
    SETTINGS = 'T', READY = 'R', /* see terminal.h */
    USAGE = 'U',  /* of a step's task, while it runs */
    ENDING = 'E', /* the shepherd is ending the job */
    CANCELLED = 'K', /* the shepherd has killed the step */
};
/* The data of STATUS, OVER and USAGE. */
struct task_state {
    uint8_t status, signal, dumped_core;
    int64_t cpu_ms, memory_bytes, virtual_bytes;
};
struct packet {
    uint32_t checksum; /* of the rest */
    enum kind kind;
    uint32_t size; /* so that a stale idea of the file's length loses nothing */
    char data[RECORD_DATA_BYTES];
};
struct channel {
    const char *directory, *sends, *receives;
    unsigned long long sent, received;
    /* As of the last look. Bit N of `arrived` stands for record `received` + N. */
    uint64_t arrived;
    uint64_t signals; /* bit N - 1 for signal N */
    int unread;
    bool claimed, kill_asked, alive_marked, gone;
    char *damaged; /* the path of a record that either end has given up on */
    long long unsound_since; /* when the next record was first read and found wrong, or 0 */
};
DIR *list_afresh(const char *directory); /* past a network filesystem's cache */
void channel_look(struct channel *channel);
bool channel_has_room(const struct channel *channel);
bool channel_receive(struct channel *channel, struct packet *packet);
/* These set errno on failure, and may be tried again. */
bool channel_make(const struct channel *channel);
bool channel_send(struct channel *channel, struct packet *packet);
bool channel_mark(const struct channel *channel, const char *name);
bool channel_signal(const struct channel *channel, int number);
void channel_unmark(const struct channel *channel, const char *name);
int channel_take_signal(struct channel *channel); /* 0 if the last look found no more */
void channel_remove(const struct channel *channel);

/* serve.c: runs the task whose spec is on stdin. */
int serve(void);

/* ranks.c: a run file's processes. The name is of their plan's directory. */
int run_ranks(const char *name); /* all of this host's, until the first fails */
int run_mpiexec(char *size, char *name);
int run_mpi_rank(const char *name);

/* pmi.c: becomes symq-pmi. The first word gives way to its name. */
int become_pmi(char **words);

/* inherit.c: becomes the program, with these variables, which commas separate, as the parent process has them. */
int run_inheriting(char *names, char **program);

/* pty.c: the arguments are TERM shell|command WORD... For a shell, the word $SHELL stands for the owner's.
 * SYMQ_TERMINAL_KEY is the secret part of the stream's name. */
int serve_terminal(char **arguments);

/* keyboard.c */
int attend_terminal(const char *spool, const char *name, const char *job);

/* attach.c: the arguments are LETTERS SPOOL, and then HOST NAME LABEL for each task. */
int attach(int count, char **arguments);

/* attachment.c */
int attend_attachment(int count, char **words);

/* See steps.h. */
int attend_step(int count, char **words);
int run_in_allocation(int count, char **words);
int hold_job(bool attended);
