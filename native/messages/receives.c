/* The calls that ask for a message. */
#include "messages.h"

static struct operations probed;

/* It is not active if there is nothing to check, since the library will take nothing, or will report an error. */
static struct operation asking(int64_t count, Handle type, int source, int tag, Handle comm) {
    struct communicator *communicator = source == abi.no_process ? NULL : communicator_of(comm);
    if (!communicator) return (struct operation){0};
    return (struct operation){.kind = RECEIVE, .active = true, .communicator = communicator, .peer = source, .tag = tag,
                              .bytes = bytes_of(count, type), .turn = next_turn()};
}

static int *status_or(int *status, Status *own) { return status == abi.ignored_status ? own->fields : status; }

static int conclude(struct operation *receive, const int *status, int error) {
    stop_deferring();
    if (receive->active) judge(receive, status, error);
    return raise_deferred(error);
}

/* The arguments are those of the blocking call, but for its status. */
#define RECEIVE_NOW(receive, ...)                                                                                      \
    Status own;                                                                                                        \
    int *seen = status_or(status, &own);                                                                               \
    defer_errors();                                                                                                    \
    return conclude(&receive, seen, real(__VA_ARGS__, seen))

#define RECV(name, Count)                                                                                              \
    STAND_IN(name, (void *buffer, Count count, Handle type, int source, int tag, Handle comm, int *status),            \
             (buffer, count, type, source, tag, comm, status)) {                                                       \
        struct operation receive = asking(count, type, source, tag, comm);                                             \
        RECEIVE_NOW(receive, buffer, count, type, source, tag, comm);                                                  \
    }
WITH_BOTH_COUNTS(RECV, Recv)

#define SENDRECV(name, Count)                                                                                          \
    STAND_IN(name,                                                                                                     \
             (const void *sent, Count sent_count, Handle sent_type, int peer, int sent_tag, void *buffer, Count count, \
              Handle type, int source, int tag, Handle comm, int *status),                                             \
             (sent, sent_count, sent_type, peer, sent_tag, buffer, count, type, source, tag, comm, status)) {          \
        note_send(sent_count, sent_type, peer, sent_tag, comm);                                                        \
        struct operation receive = asking(count, type, source, tag, comm);                                             \
        RECEIVE_NOW(receive, sent, sent_count, sent_type, peer, sent_tag, buffer, count, type, source, tag, comm);     \
    }
WITH_BOTH_COUNTS(SENDRECV, Sendrecv)

#define SENDRECV_REPLACE(name, Count)                                                                                  \
    STAND_IN(name,                                                                                                     \
             (void *buffer, Count count, Handle type, int peer, int sent_tag, int source, int tag, Handle comm,        \
              int *status),                                                                                            \
             (buffer, count, type, peer, sent_tag, source, tag, comm, status)) {                                       \
        note_send(count, type, peer, sent_tag, comm);                                                                  \
        struct operation receive = asking(count, type, source, tag, comm);                                             \
        RECEIVE_NOW(receive, buffer, count, type, peer, sent_tag, source, tag, comm);                                  \
    }
WITH_BOTH_COUNTS(SENDRECV_REPLACE, Sendrecv_replace)

static int follow(struct operation receive, bool started, const void *request, int error) {
    if (error || !receive.active) return error;
    receive.handle = handle_at(request, 0);
    receive.active = started;
    put_operation(&requests, new_operation(receive));
    return 0;
}

#define RECEIVE_LATER(name, Count, started)                                                                            \
    STAND_IN(name, (void *buffer, Count count, Handle type, int source, int tag, Handle comm, void *request),          \
             (buffer, count, type, source, tag, comm, request)) {                                                      \
        struct operation receive = asking(count, type, source, tag, comm);                                             \
        return follow(receive, started, request, real(buffer, count, type, source, tag, comm, request));               \
    }
#define IRECV(name, Count) RECEIVE_LATER(name, Count, true)
#define RECV_INIT(name, Count) RECEIVE_LATER(name, Count, false)
WITH_BOTH_COUNTS(IRECV, Irecv)
WITH_BOTH_COUNTS(RECV_INIT, Recv_init)

/* A matching probe takes the message out of line and gives its length, so it is checked before it is received. */
static void note_probed(Handle comm, const void *message, const int *status) {
    if (status[abi.source_field] == abi.no_process) return;
    struct operation found = {.kind = PROBED, .handle = handle_at(message, 0), .communicator = communicator_of(comm),
                              .peer = status[abi.source_field], .bytes = bytes_in(status)};
    log_arrival(world_rank(found.communicator, found.peer), status[abi.tag_field], found.bytes, next_turn());
    put_operation(&probed, new_operation(found));
}

STAND_IN(Mprobe, (int source, int tag, Handle comm, void *message, int *status), (source, tag, comm, message, status)) {
    Status own;
    int *seen = status_or(status, &own), error = real(source, tag, comm, message, seen);
    if (!error) note_probed(comm, message, seen);
    return error;
}

STAND_IN(Improbe, (int source, int tag, Handle comm, int *found, void *message, int *status),
         (source, tag, comm, found, message, status)) {
    Status own;
    int *seen = status_or(status, &own), error = real(source, tag, comm, found, message, seen);
    if (!error && *found) note_probed(comm, message, seen);
    return error;
}

static void compare_probed(const void *message, int64_t asked) {
    struct operation *found = message ? take_operation(&probed, handle_at(message, 0)) : NULL;
    if (!found) return;
    if (found->bytes != asked) wrong_length(world_rank(found->communicator, found->peer), found->bytes, asked);
    free_operation(found);
}

#define MRECV(name, Count)                                                                                             \
    STAND_IN(name, (void *buffer, Count count, Handle type, void *message, void *status_or_request),                   \
             (buffer, count, type, message, status_or_request)) {                                                      \
        compare_probed(message, bytes_of(count, type));                                                                \
        return real(buffer, count, type, message, status_or_request);                                                  \
    }
WITH_BOTH_COUNTS(MRECV, Mrecv)
WITH_BOTH_COUNTS(MRECV, Imrecv)
