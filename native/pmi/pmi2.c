/*
 * PMI-2, which a caller asks for in PMI-1's first line. A message is its length in six columns, and then NAME=VALUE; for
 * each field. A semicolon in a value is doubled, and is stored so.
 */
#include "pmi.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#define LENGTH_COLUMNS 6

/* To be freed. Empty if the request has no such field. */
static char *field(const char *request, const char *name) {
    size_t length = strlen(name);
    while (*request) {
        const char *end = request;
        while (*end && (*end != ';' || end[1] == ';')) end += *end == ';' ? 2 : 1;
        if (strncmp(request, name, length) == 0 && request[length] == '=')
            return format("%.*s", (int)(end - request - length - 1), request + length + 1);
        request = *end ? end + 1 : end;
    }
    return format("%s", "");
}

__attribute__((format(printf, 3, 4))) static void reply(struct caller *caller, const char *command, const char *pattern, ...) {
    va_list values;
    va_start(values, pattern);
    char *fields;
    if (vasprintf(&fields, pattern, values) < 0) abort();
    va_end(values);
    char *message = format("cmd=%s-response;%s", command, fields);
    dprintf(caller->socket, "%-*zu%s", LENGTH_COLUMNS, strlen(message), message);
    free(message);
    free(fields);
}

static void reply_value(struct caller *caller, const char *command, const char *value) {
    if (value) reply(caller, command, "rc=0;found=TRUE;value=%s;", value);
    else reply(caller, command, "rc=0;found=FALSE;");
}

void pmi2_release(struct caller *caller) { reply(caller, "kvs-fence", "rc=0;"); }

static void answer_those_waiting(void) {
    for (struct task *task = tasks; task < tasks + task_count; task++) {
        struct caller *caller = task->running;
        const char *value = caller && caller->awaited ? store_get_local(caller->awaited) : NULL;
        if (!value) continue;
        reply_value(caller, "info-getnodeattr", value);
        free(caller->awaited);
        caller->awaited = NULL;
    }
}

static void get_local(struct caller *caller, const char *request, const char *key) {
    char *wait = field(request, "wait");
    if (store_get_local(key) || strcasecmp(wait, "TRUE") != 0) reply_value(caller, "info-getnodeattr", store_get_local(key));
    else if (!caller->awaited) caller->awaited = format("%s", key);
    free(wait);
}

static void finalize(struct caller *caller) {
    run_finalize(caller);
    reply(caller, "finalize", "rc=0;");
    /* The task's next program may inherit the same socket. */
    caller->protocol = PMI_1;
}

static void answer(struct caller *caller, const char *request) {
    char *command = field(request, "cmd"), *key = field(request, "key"), *value = field(request, "value");
    if (strcmp(command, "fullinit") == 0)
        reply(caller, command, "rc=0;pmi-version=2;pmi-subversion=0;rank=%d;size=%d;appnum=0;debugged=FALSE;pmiverbose=FALSE;",
              caller->task->rank, step.size);
    else if (strcmp(command, "job-getid") == 0) reply(caller, command, "rc=0;jobid=%s;", step.world);
    else if (strcmp(command, "kvs-put") == 0) reply(caller, command, "rc=%d;", !store_put(caller, key, value));
    else if (strcmp(command, "kvs-get") == 0) reply_value(caller, command, store_get(caller, key));
    else if (strcmp(command, "kvs-fence") == 0) store_barrier(caller);
    else if (strcmp(command, "info-getjobattr") == 0) reply_value(caller, command, store_fact(key));
    else if (strcmp(command, "info-putnodeattr") == 0) reply(caller, command, "rc=%d;", !store_put_local(key, value));
    else if (strcmp(command, "info-getnodeattr") == 0) get_local(caller, request, key);
    else if (strcmp(command, "finalize") == 0) finalize(caller);
    else if (strcmp(command, "abort") == 0) run_abort(caller->task);
    else run_refuse(caller, command);
    if (strcmp(command, "info-putnodeattr") == 0) answer_those_waiting();
    free(command);
    free(key);
    free(value);
}

bool pmi2_answer(struct caller *caller) {
    if (caller->unread.size < LENGTH_COLUMNS) return false;
    char columns[LENGTH_COLUMNS + 1] = {0};
    size_t length = strtoul(memcpy(columns, caller->unread.data, LENGTH_COLUMNS), NULL, 10);
    if (caller->unread.size - LENGTH_COLUMNS < length) return false;
    char *request = format("%.*s", (int)length, caller->unread.data + LENGTH_COLUMNS);
    bytes_drop(&caller->unread, LENGTH_COLUMNS + length);
    answer(caller, request);
    free(request);
    return true;
}
