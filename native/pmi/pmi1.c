/* PMI-1: a request and its answer are each a line of NAME=VALUE, with blanks between. */
#include "pmi.h"

#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

#define MOST_FIELDS 16

struct request {
    char *fields[MOST_FIELDS];
    int count;
};

static const char *field(const struct request *request, const char *name) {
    size_t length = strlen(name);
    for (int i = 0; i < request->count; i++)
        if (strncmp(request->fields[i], name, length) == 0 && request->fields[i][length] == '=')
            return request->fields[i] + length + 1;
    return "";
}

/* SIGPIPE is blocked, and a caller that has gone is noticed when it is next read. */
#define reply(caller, ...) dprintf((caller)->socket, __VA_ARGS__)

void pmi1_release(struct caller *caller) { reply(caller, "cmd=barrier_out\n"); }

static void initialize(struct caller *caller, const struct request *request) {
    if (!run_begin(caller)) return;
    if (strcmp(field(request, "pmi_version"), "2") == 0) {
        caller->protocol = PMI_2;
        reply(caller, "cmd=response_to_init pmi_version=2 pmi_subversion=0 rc=0\n");
    } else {
        reply(caller, "cmd=response_to_init pmi_version=1 pmi_subversion=1 rc=0\n");
    }
}

static void get(struct caller *caller, const char *key) {
    const char *value = store_get(caller, key);
    if (value) reply(caller, "cmd=get_result rc=0 msg=success value=%s\n", value);
    else reply(caller, "cmd=get_result rc=-1 msg=key_not_found value=unknown\n");
}

static void finalize(struct caller *caller) {
    run_finalize(caller);
    reply(caller, "cmd=finalize_ack\n");
}

/* MPICH waits to be killed, or for the line to go dead. */
static void abort_run(struct caller *caller) {
    run_abort(caller->task);
    if (step.mode == SINGLE) shutdown(caller->socket, SHUT_WR);
}

static void answer(struct caller *caller, const struct request *request) {
    const char *command = field(request, "cmd");
    if (strcmp(command, "initack") == 0)
        reply(caller, "cmd=initack\ncmd=set size=%d\ncmd=set rank=%d\ncmd=set debug=0\n", step.size, caller->task->rank);
    else if (strcmp(command, "init") == 0) initialize(caller, request);
    else if (strcmp(command, "get_maxes") == 0)
        reply(caller, "cmd=maxes kvsname_max=256 keylen_max=%d vallen_max=%d\n", KEY_BYTES, VALUE_BYTES);
    else if (strcmp(command, "get_appnum") == 0) reply(caller, "cmd=appnum appnum=0\n");
    else if (strcmp(command, "get_my_kvsname") == 0) reply(caller, "cmd=my_kvsname kvsname=%s\n", step.world);
    else if (strcmp(command, "get_universe_size") == 0) reply(caller, "cmd=universe_size size=%d\n", step.size);
    else if (strcmp(command, "put") == 0)
        reply(caller, "cmd=put_result %s\n",
              store_put(caller, field(request, "key"), field(request, "value")) ? "rc=0 msg=success" : "rc=-1 msg=too_much");
    else if (strcmp(command, "get") == 0) get(caller, field(request, "key"));
    else if (strcmp(command, "barrier_in") == 0) store_barrier(caller);
    else if (strcmp(command, "finalize") == 0) finalize(caller);
    else if (strcmp(command, "abort") == 0) abort_run(caller);
    else run_refuse(caller, *command ? command : field(request, "mcmd"));
}

bool pmi1_answer(struct caller *caller) {
    char *line = caller->unread.data, *end = caller->unread.size > 0 ? memchr(line, '\n', caller->unread.size) : NULL;
    if (!end) return false;
    *end = '\0';
    struct request request = {0};
    for (char *rest = line, *word; request.count < MOST_FIELDS && (word = strsep(&rest, " "));)
        if (*word) request.fields[request.count++] = word;
    answer(caller, &request);
    bytes_drop(&caller->unread, end + 1 - line);
    return true;
}
