/* The calls that complete or free requests. */

/* A callback's last call seems to come from the library, and no request that is followed may end unseen. */
#define FOR_ANY_CALLER true
#include "messages.h"

#include <stdlib.h>
#include <string.h>

#define ON_STACK 32

/* One call, on some requests. */
struct completion {
    int count;
    void *handles, *statuses;
    struct operation **operations; /* by index; NULL where a request is not followed */
    void *own_statuses;
    struct operation *few_operations[ON_STACK];
    Status few_statuses[ON_STACK];
};

/* Receives that the program freed while they were under way. */
static struct operation *abandoned;
static size_t abandoned_count, next_test_at;

static void begin(struct completion *call, int count, void *handles, void *statuses, int status_count) {
    call->count = handles && count > 0 ? count : 0;
    call->handles = handles;
    call->operations = count > ON_STACK ? allocate(count, sizeof *call->operations) : call->few_operations;
    for (int index = 0; index < call->count; index++)
        call->operations[index] = take_operation(&requests, handle_at(handles, index));
    call->statuses = statuses;
    call->own_statuses = NULL;
    if (statuses == abi.ignored_status) {
        if (status_count > ON_STACK) call->own_statuses = allocate(status_count, sizeof(Status));
        call->statuses = call->own_statuses ? call->own_statuses : call->few_statuses;
    }
    defer_errors();
}

/* Whether the call has filled in what it gives back. */
static bool has_results(int error) { return !error || may_be_truncation(error); }

/* For a call that has a flag, which it may leave unset when it fails. */
static bool is_done(int error, const int *done) { return error ? may_be_truncation(error) : *done != 0; }

static int error_in(const int *status, int error) {
    return error && class_of(error) == abi.in_status ? status[abi.error_field] : error;
}

static struct operation *receive_at(const struct completion *call, const int *indices, int place) {
    int index = indices ? indices[place] : place;
    struct operation *operation = index >= 0 && index < call->count ? call->operations[index] : NULL;
    return operation && operation->active ? operation : NULL;
}

/* The first that was posted is the one to name. Returns its place, or -1. */
static int first_wrong(const struct completion *call, int completed, const int *indices, int error) {
    int first = -1;
    for (int place = 0; place < completed; place++) {
        const struct operation *receive = receive_at(call, indices, place);
        const int *status = status_at(call->statuses, place);
        if (receive && is_wrong(receive, status, error_in(status, error)) &&
            (first < 0 || receive->turn < receive_at(call, indices, first)->turn))
            first = place;
    }
    return first;
}

static void put_back(const struct completion *call, const struct operation *except) {
    for (int index = 0; index < call->count; index++) {
        struct operation *operation = call->operations[index];
        if (!operation || operation == except) continue;
        if (handle_at(call->handles, index) == operation->handle) put_operation(&requests, operation);
        else free_operation(operation);
    }
}

/* The statuses are those of the requests that have completed, which are the first ones if there are no indices. */
static int finish(struct completion *call, int completed, const int *indices, int error) {
    stop_deferring();
    int wrong = first_wrong(call, completed, indices, error);
    struct operation *culprit = wrong < 0 ? NULL : receive_at(call, indices, wrong);
    for (int place = 0; place < completed; place++) {
        struct operation *receive = receive_at(call, indices, place);
        const int *status = status_at(call->statuses, place);
        if (receive && !error_in(status, error) && (!culprit || receive->turn < culprit->turn)) judge(receive, status, 0);
    }
    put_back(call, culprit);
    if (culprit) judge(culprit, status_at(call->statuses, wrong), error_in(status_at(call->statuses, wrong), error));
    if (call->operations != call->few_operations) free(call->operations);
    free(call->own_statuses);
    return raise_deferred(error);
}

STAND_IN(Wait, (void *request, void *status), (request, status)) {
    struct completion call;
    begin(&call, 1, request, status, 1);
    int error = real(request, call.statuses);
    return finish(&call, has_results(error), NULL, error);
}

STAND_IN(Test, (void *request, int *done, void *status), (request, done, status)) {
    struct completion call;
    begin(&call, 1, request, status, 1);
    int error = real(request, done, call.statuses);
    return finish(&call, is_done(error, done), NULL, error);
}

/* For a long message Open MPI gives no error here, but the status has its whole length. */
STAND_IN(Request_get_status, (Handle request, int *done, void *status), (request, done, status)) {
    struct completion call;
    begin(&call, 1, &request, status, 1);
    int error = real(request, done, call.statuses);
    return finish(&call, is_done(error, done), NULL, error);
}

STAND_IN(Waitany, (int count, void *handles, int *index, void *status), (count, handles, index, status)) {
    struct completion call;
    begin(&call, count, handles, status, 1);
    int error = real(count, handles, index, call.statuses);
    return finish(&call, has_results(error), index, error);
}

STAND_IN(Testany, (int count, void *handles, int *index, int *done, void *status), (count, handles, index, done, status)) {
    struct completion call;
    begin(&call, count, handles, status, 1);
    int error = real(count, handles, index, done, call.statuses);
    return finish(&call, has_results(error), index, error);
}

STAND_IN(Waitall, (int count, void *handles, void *statuses), (count, handles, statuses)) {
    struct completion call;
    begin(&call, count, handles, statuses, count);
    int error = real(count, handles, call.statuses);
    return finish(&call, has_results(error) ? count : 0, NULL, error);
}

/* If one has failed and others are pending, MPICH 4.0 says that the errors are in statuses that it has not filled. */
static void fill_statuses(struct completion *call, int pending) {
    for (int index = 0; index < call->count; index++) {
        int *status = status_at(call->statuses, index), done = 0;
        int error = mpi.Request_get_status(handle_at(call->handles, index), &done, status);
        status[abi.error_field] = error || done ? error : pending;
    }
}

STAND_IN(Testall, (int count, void *handles, int *done, void *statuses), (count, handles, done, statuses)) {
    struct completion call;
    begin(&call, count, handles, statuses, count);
    int error = real(count, handles, done, call.statuses);
    if (may_be_truncation(error) && !*done) fill_statuses(&call, error);
    return finish(&call, is_done(error, done) ? count : 0, NULL, error);
}

#define COMPLETE_SOME(name)                                                                                            \
    STAND_IN(name, (int count, void *handles, int *completed, int *indices, void *statuses),                           \
             (count, handles, completed, indices, statuses)) {                                                         \
        struct completion call;                                                                                        \
        begin(&call, count, handles, statuses, count);                                                                 \
        int error = real(count, handles, completed, indices, call.statuses);                                           \
        return finish(&call, has_results(error) ? *completed : 0, indices, error);                                     \
    }
COMPLETE_SOME(Waitsome)
COMPLETE_SOME(Testsome)

/* Returns whether the list has doubled since it was last tested. */
static bool abandon(struct operation *receive) {
    lock_tables();
    receive->next = abandoned;
    abandoned = receive;
    bool doubled = ++abandoned_count >= next_test_at;
    unlock_tables();
    return doubled;
}

static void test_abandoned(bool for_the_last_time) {
    lock_tables();
    struct operation *waiting = abandoned;
    abandoned = NULL;
    abandoned_count = 0;
    unlock_tables();
    while (waiting) {
        struct operation *receive = waiting;
        waiting = receive->next;
        Status status;
        int done = 0, error = test_quietly(&receive->handle, &done, &status);
        if (done || error) judge(receive, status.fields, error);
        if (receive->active && !for_the_last_time) {
            abandon(receive);
        } else {
            if (receive->handle != abi.no_request) mpi.Request_free(&receive->handle);
            free_operation(receive);
        }
    }
    lock_tables();
    next_test_at = 2 * abandoned_count;
    unlock_tables();
}

static bool is_under_way(const struct operation *operation, const void *context) {
    (void)context;
    return operation->active;
}

void settle_unfinished_receives(void) {
    for (struct operation *receive; (receive = take_earliest(&requests, is_under_way, NULL));) abandon(receive);
    test_abandoned(true);
}

STAND_IN(Request_free, (void *request), (request)) {
    struct operation *operation = request ? take_operation(&requests, handle_at(request, 0)) : NULL;
    if (!operation || !operation->active) {
        if (operation) free_operation(operation);
        return real(request);
    }
    memcpy(request, &abi.no_request, abi.handle_bytes);
    if (abandon(operation)) test_abandoned(false);
    return 0;
}
