/*
 * Usage: messages WAY BYTES
 * The last rank sends so many bytes to rank 0, which asks for 96 in that way. With "all" it tries every way in turn.
 */
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ASKED 96
#define TAG 7
#define MANY 100
#define ROOM (1 << 21)
#define IS(name) (strcmp(way, name) == 0)

static const char *const WAYS[] = {
    "recv",     "wildcards", "wait",     "test",    "waitany",  "testany",  "waitsome", "testsome",
    "waitall",  "testall",   "status",   "freed",   "restart",  "startall", "sendrecv", "replace",
    "mprobe",   "improbe",   "derived",  "inter",   "freedcomm", "returning", "handler", "stream",
    "reversed", "othercomm", "large",    NULL};
static char in[ROOM], out[ROOM];
static int rank, last, handled;

static void die(MPI_Comm *comm, int *error, ...) { MPI_Abort(*comm, *error); }
static void count(MPI_Comm *comm, int *error, ...) { handled += comm && *error; }

/* Among many requests that are right. */
static void complete(const char *way, MPI_Request request, MPI_Comm comm, int peer) {
    MPI_Request all[MANY];
    int done = 0, index, indices[MANY];
    for (int n = 0; n < MANY; n++) {
        if (n == MANY / 2) all[n] = request;
        else MPI_Irecv(in + 1000 + 200 * n, n, MPI_CHAR, peer, TAG + 1, comm, &all[n]);
    }
    MPI_Status statuses[MANY];
    if (IS("test")) while (!done) MPI_Test(&all[MANY / 2], &done, MPI_STATUS_IGNORE);
    if (IS("waitany")) do MPI_Waitany(MANY, all, &index, MPI_STATUS_IGNORE); while (index != MPI_UNDEFINED);
    if (IS("testany")) do MPI_Testany(MANY, all, &index, &done, statuses); while (!done || index != MPI_UNDEFINED);
    if (IS("waitsome")) while (done != MPI_UNDEFINED) MPI_Waitsome(MANY, all, &done, indices, statuses);
    if (IS("testsome")) while (done != MPI_UNDEFINED) MPI_Testsome(MANY, all, &done, indices, statuses);
    if (IS("testall")) while (!done) MPI_Testall(MANY, all, &done, statuses);
    if (IS("status")) while (!done) MPI_Request_get_status(request, &done, MPI_STATUS_IGNORE);
    if (IS("freed")) MPI_Request_free(&all[MANY / 2]);
    if (IS("wait")) MPI_Wait(&all[MANY / 2], MPI_STATUS_IGNORE);
    /* Through a variable, or gcc takes MPICH's constant for an array of no size. */
    MPI_Status *volatile ignored = MPI_STATUSES_IGNORE;
    MPI_Waitall(MANY, all, ignored);
}

static void receive(const char *way, MPI_Comm *comm, MPI_Comm other, int peer) {
    MPI_Request request, second;
    MPI_Message message;
    MPI_Status status;
    int found = 0;
    if (IS("recv") || IS("inter") || IS("returning") || IS("handler") || IS("aborting")) {
        MPI_Recv(in, ASKED, MPI_CHAR, peer, TAG, *comm, &status);
    } else if (IS("wildcards")) {
        MPI_Recv(in, ASKED / 8, MPI_DOUBLE, MPI_ANY_SOURCE, MPI_ANY_TAG, *comm, MPI_STATUS_IGNORE);
    } else if (IS("restart") || IS("startall")) {
        MPI_Recv_init(in, ASKED, MPI_CHAR, peer, TAG, *comm, &request);
        MPI_Wait(&request, &status);
        for (int round = 0; round < 3; round++) {
            IS("restart") ? MPI_Start(&request) : MPI_Startall(1, &request);
            MPI_Wait(&request, MPI_STATUS_IGNORE);
        }
        MPI_Request_free(&request);
    } else if (IS("sendrecv")) {
        MPI_Sendrecv(out, 5, MPI_CHAR, peer, TAG, in, ASKED, MPI_CHAR, peer, TAG, *comm, MPI_STATUS_IGNORE);
    } else if (IS("replace")) {
        MPI_Sendrecv_replace(in, ASKED, MPI_CHAR, MPI_PROC_NULL, TAG, peer, TAG, *comm, &status);
    } else if (IS("mprobe")) {
        MPI_Mprobe(peer, TAG, *comm, &message, MPI_STATUS_IGNORE);
        MPI_Mrecv(in, ASKED, MPI_CHAR, &message, &status);
    } else if (IS("improbe")) {
        while (!found) MPI_Improbe(MPI_ANY_SOURCE, TAG, *comm, &found, &message, &status);
        MPI_Imrecv(in, ASKED, MPI_CHAR, &message, &request);
        MPI_Wait(&request, &status);
    } else if (IS("derived")) {
        MPI_Datatype column;
        MPI_Type_vector(6, 8, 100, MPI_CHAR, &column);
        MPI_Type_commit(&column);
        MPI_Irecv(in, 2, column, peer, TAG, *comm, &request);
        MPI_Type_free(&column);
        MPI_Wait(&request, &status);
    } else if (IS("freedcomm")) {
        MPI_Irecv(in, ASKED, MPI_CHAR, MPI_ANY_SOURCE, TAG, *comm, &request);
        MPI_Comm_free(comm);
        MPI_Wait(&request, &status);
    } else if (IS("stream")) {
        for (int n = 0; n < 5000; n++) MPI_Recv(in, 200 + n % 7, MPI_CHAR, peer, TAG, *comm, &status);
        MPI_Recv(in, ASKED, MPI_CHAR, peer, TAG, *comm, &status);
        MPI_Recv(in + 1000, 300, MPI_CHAR, peer, TAG, *comm, &status);
    } else if (IS("reversed")) {
        MPI_Irecv(in + 1000, 500000, MPI_CHAR, peer, TAG, *comm, &second);
        MPI_Irecv(in, ASKED, MPI_CHAR, peer, TAG, *comm, &request);
        MPI_Wait(&request, &status);
        MPI_Wait(&second, &status);
    } else if (IS("othercomm")) {
        MPI_Recv(in, ASKED, MPI_CHAR, peer, TAG, *comm, &status);
        MPI_Recv(in + 1000, 50, MPI_CHAR, peer, TAG, other, &status);
    } else if (IS("large")) {
#if MPI_VERSION >= 4
        MPI_Recv_c(in, ASKED, MPI_CHAR, peer, TAG, *comm, &status);
#else
        MPI_Recv(in, ASKED, MPI_CHAR, peer, TAG, *comm, &status);
#endif
    } else {
        MPI_Irecv(in, ASKED, MPI_CHAR, peer, TAG, *comm, &request);
        complete(way, request, *comm, peer);
    }
}

static void send(const char *way, MPI_Comm comm, MPI_Comm other, int peer, int bytes) {
    MPI_Request request = MPI_REQUEST_NULL;
    if (IS("restart") || IS("startall")) {
        MPI_Send_init(out, ASKED, MPI_CHAR, peer, TAG, comm, &request);
        for (int round = 0; round < 2; round++) MPI_Start(&request), MPI_Wait(&request, MPI_STATUS_IGNORE);
        MPI_Request_free(&request);
    }
    for (int n = 0; IS("stream") && n < 5000; n++) MPI_Send(out, 200 + n % 7, MPI_CHAR, peer, TAG, comm);
    if (IS("reversed")) MPI_Isend(out, 500000, MPI_CHAR, peer, TAG, comm, &request);
    if (IS("othercomm")) MPI_Isend(out, 50, MPI_CHAR, peer, TAG, other, &request);
    if (IS("sendrecv")) MPI_Sendrecv(out, bytes, MPI_CHAR, peer, TAG, in, 5, MPI_CHAR, peer, TAG, comm, MPI_STATUS_IGNORE);
    else if (IS("wildcards")) MPI_Ssend(out, bytes / 8, MPI_DOUBLE, peer, TAG, comm);
    else MPI_Send(out, bytes, MPI_CHAR, peer, TAG, comm);
    if (IS("stream")) MPI_Send(out, 300, MPI_CHAR, peer, TAG, comm);
    int among_many = strncmp(way, "wait", 4) == 0 || strncmp(way, "test", 4) == 0 || IS("status") || IS("freed");
    for (int n = 0; among_many && n < MANY; n++)
        if (n != MANY / 2) MPI_Send(out, n, MPI_CHAR, peer, TAG + 1, comm);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

/* On a communicator that numbers the ranks backwards, or on one between rank 0 and the rest. */
static void try_way(const char *way, int bytes) {
    MPI_Comm comm, other;
    MPI_Errhandler handler;
    MPI_Comm_split(MPI_COMM_WORLD, IS("inter") && rank > 0, last - rank, &other);
    if (IS("inter")) MPI_Intercomm_create(other, 0, MPI_COMM_WORLD, rank ? 0 : last, 1, &comm);
    else MPI_Comm_dup(other, &comm);
    if (IS("returning")) MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
    #if MPI_VERSION >= 4
    if (IS("aborting")) MPI_Comm_set_errhandler(comm, MPI_ERRORS_ABORT);
#endif
    if (IS("handler")) MPI_Comm_create_errhandler(die, &handler), MPI_Comm_set_errhandler(comm, handler);
    memset(in, 0, ASKED);
    if (rank == 0) receive(way, &comm, other, 0);
    if (rank == last) send(way, comm, other, IS("inter") ? 0 : last, bytes);
    if (comm != MPI_COMM_NULL) MPI_Comm_free(&comm);
    MPI_Comm_free(&other);
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 0) printf("%s %d %d\n", way, in[1], in[7]);
}

static void *exchange(void *tag) {
    char mine[64] = "", theirs[64];
    MPI_Request requests[2];
    MPI_Status statuses[2];
    for (int n = 0, bytes = 8 + *(int *)tag; n < 200; n++) {
        MPI_Irecv(theirs, bytes, MPI_CHAR, rank, *(int *)tag, MPI_COMM_WORLD, &requests[0]);
        MPI_Isend(mine, bytes, MPI_CHAR, rank, *(int *)tag, MPI_COMM_WORLD, &requests[1]);
        MPI_Waitall(2, requests, statuses);
    }
    return NULL;
}

static int dismiss(MPI_Comm comm, int key, void *value, void *state) {
    (void)comm, (void)key, (void)value, (void)state;
    return MPI_Send(out, 1, MPI_CHAR, last, TAG, MPI_COMM_WORLD);
}

/* What is right, and might look wrong. */
static void try_the_rest(void) {
    MPI_Request request;
    MPI_Status status;
    int cancelled, tags[] = {0, 1, 2};
    MPI_Recv(in, ASKED, MPI_CHAR, MPI_PROC_NULL, TAG, MPI_COMM_WORLD, &status);
    MPI_Irecv(in, ASKED, MPI_CHAR, MPI_ANY_SOURCE, TAG, MPI_COMM_WORLD, &request);
    MPI_Cancel(&request);
    MPI_Wait(&request, &status);
    MPI_Test_cancelled(&status, &cancelled);

    pthread_t threads[3];
    for (int n = 0; n < 3; n++) pthread_create(&threads[n], NULL, exchange, &tags[n]);
    for (int n = 0; n < 3; n++) pthread_join(threads[n], NULL);

    MPI_File file;
    MPI_Datatype stripes;
    MPI_Type_vector(1000, 1, last + 1, MPI_CHAR, &stripes);
    MPI_Type_commit(&stripes);
    MPI_File_open(MPI_COMM_WORLD, "striped", MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL, &file);
    MPI_File_set_view(file, rank, MPI_CHAR, stripes, "native", MPI_INFO_NULL);
    MPI_File_write_all(file, out, 1000, MPI_CHAR, &status);
    MPI_File_close(&file);
    MPI_Type_free(&stripes);

    MPI_Errhandler handler;
    MPI_Comm_get_errhandler(MPI_COMM_WORLD, &handler);
    int fatal = handler == MPI_ERRORS_ARE_FATAL;
    MPI_Errhandler_free(&handler);
    MPI_Comm_create_errhandler(count, &handler);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
    int error = MPI_Send(out, 1, MPI_CHAR, last + 1, TAG, MPI_COMM_WORLD);
    if (rank == 0) printf("cancelled %d, fatal %d, failed %d, handled %d\n", cancelled, fatal, error != 0, handled);

    /* The last rank is dismissed from within rank 0's MPI_Finalize. */
    int key;
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, dismiss, &key, NULL);
    if (rank == 0) MPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
    if (rank == last) MPI_Recv(in, 1, MPI_CHAR, 0, TAG, MPI_COMM_WORLD, &status);
}

int main(int words, char **word) {
    if (words != 3) return 2;
    const char *way = word[1];
    int provided;
    MPI_Init_thread(&words, &word, IS("all") ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &last);
    last--;
    for (int n = 0; n < ROOM; n++) out[n] = n % 100;
    for (const char *const *each = WAYS; *each; each++)
        if (IS("all") || IS(*each)) try_way(*each, atoi(word[2]));
    if (IS("all")) try_the_rest();
    /* Not among the others, since MPICH 4.0 by itself fails at this handler. */
    if (IS("aborting")) try_way(way, atoi(word[2]));
    MPI_Request forgotten;
    if (IS("forgotten") && rank == 0) MPI_Irecv(in, ASKED, MPI_CHAR, last, TAG, MPI_COMM_WORLD, &forgotten);
    if (IS("forgotten") && rank == last) MPI_Send(out, atoi(word[2]), MPI_CHAR, 0, TAG, MPI_COMM_WORLD);
    if (IS("badrank")) MPI_Send(out, 1, MPI_CHAR, last + 1, TAG, MPI_COMM_WORLD);
    return MPI_Finalize();
}
