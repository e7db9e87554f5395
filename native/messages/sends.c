/* The calls that send a message, for the sake of the send log, and those that start persistent requests. */
#include "messages.h"

void note_send(int64_t count, Handle type, int peer, int tag, Handle comm) {
    int64_t bytes = bytes_of(count, type);
    struct communicator *communicator = abi.tells_truncated_length ? NULL : communicator_of(comm);
    if (communicator) log_send(communicator, peer, tag, bytes);
}

#define SEND(name, Count)                                                                                              \
    STAND_IN(name, (const void *buffer, Count count, Handle type, int peer, int tag, Handle comm),                     \
             (buffer, count, type, peer, tag, comm)) {                                                                 \
        note_send(count, type, peer, tag, comm);                                                                       \
        return real(buffer, count, type, peer, tag, comm);                                                             \
    }
WITH_BOTH_COUNTS(SEND, Send)
WITH_BOTH_COUNTS(SEND, Bsend)
WITH_BOTH_COUNTS(SEND, Ssend)
WITH_BOTH_COUNTS(SEND, Rsend)

#define ISEND(name, Count)                                                                                             \
    STAND_IN(name, (const void *buffer, Count count, Handle type, int peer, int tag, Handle comm, void *request),      \
             (buffer, count, type, peer, tag, comm, request)) {                                                        \
        note_send(count, type, peer, tag, comm);                                                                       \
        return real(buffer, count, type, peer, tag, comm, request);                                                    \
    }
WITH_BOTH_COUNTS(ISEND, Isend)
WITH_BOTH_COUNTS(ISEND, Ibsend)
WITH_BOTH_COUNTS(ISEND, Issend)
WITH_BOTH_COUNTS(ISEND, Irsend)

static void follow(int64_t bytes, int peer, int tag, Handle comm, const void *request) {
    if (abi.tells_truncated_length || peer == abi.no_process) return;
    put_operation(&requests, new_operation((struct operation){.kind = PERSISTENT_SEND, .handle = handle_at(request, 0),
                                                              .communicator = communicator_of(comm), .peer = peer,
                                                              .tag = tag, .bytes = bytes}));
}

#define SEND_INIT(name, Count)                                                                                         \
    STAND_IN(name, (const void *buffer, Count count, Handle type, int peer, int tag, Handle comm, void *request),      \
             (buffer, count, type, peer, tag, comm, request)) {                                                        \
        int error = real(buffer, count, type, peer, tag, comm, request);                                               \
        if (!error) follow(bytes_of(count, type), peer, tag, comm, request);                                           \
        return error;                                                                                                  \
    }
WITH_BOTH_COUNTS(SEND_INIT, Send_init)
WITH_BOTH_COUNTS(SEND_INIT, Bsend_init)
WITH_BOTH_COUNTS(SEND_INIT, Ssend_init)
WITH_BOTH_COUNTS(SEND_INIT, Rsend_init)

/* Open MPI may give a persistent request a new handle as it starts it, so each is started alone. */
static int start(void *request) {
    struct operation *operation = request ? take_operation(&requests, handle_at(request, 0)) : NULL;
    if (!operation) return mpi.Start(request);
    if (operation->kind == PERSISTENT_SEND) {
        log_send(operation->communicator, operation->peer, operation->tag, operation->bytes);
    } else {
        operation->active = true;
        operation->turn = next_turn();
    }
    int error = mpi.Start(request);
    operation->handle = handle_at(request, 0);
    put_operation(&requests, operation);
    return error;
}

STAND_IN(Start, (void *request), (request)) {
    (void)real;
    return start(request);
}

STAND_IN(Startall, (int count, char *handles), (count, handles)) {
    if (count <= 0 || !handles) return real(count, handles);
    int error = 0;
    for (int index = 0; index < count && !error; index++) error = start(handles + index * abi.handle_bytes);
    return error;
}
