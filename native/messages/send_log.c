/*
 * Both ends count the messages of each channel, which is a pair of processes and a tag. The sender notes each change of
 * length in a ring, which is an MPI window. So the receiver of a truncated message can read the ring and find it by its
 * number, while a right program passes nothing. Where the log could mean two lengths, it gives neither.
 */
#include "messages.h"

#define TAG_CLASSES 251 /* Tags share channels, since a program may use a new one for each step. */
#define RING_SIZE 4096
#define MODE_NOCHECK 1024
#define SENDER_SECONDS 20

/* Messages that follow each other in a channel and are alike. */
struct run {
    int32_t receiver, tag;
    int64_t bytes;
    uint64_t communicator;  /* tells the sender's apart; 0 in a place that was never used */
    uint64_t first, digest; /* the count and the digest of the channel's messages before these */
};

/* The digest is a sum, so it agrees at both ends once the same messages have arrived, in any order. */
struct tally {
    uint64_t count, digest;
};

struct channel {
    struct tally sent, arrived;
    uint64_t run;       /* the number of the latest that was sent, from 1 */
    uint64_t last_turn; /* among the receives that have been counted */
};

static struct run ring[RING_SIZE];
static uint64_t runs;
static struct channel **channels; /* by peer */
static Handle window;
static bool logging;

void send_log_start(void) {
    if (abi.tells_truncated_length) return;
    channels = allocate(world.size, sizeof *channels);
    mpi.Win_create(ring, sizeof ring, 1, abi.no_info, abi.world, &window);
    mpi.Win_lock_all(MODE_NOCHECK, window);
    logging = true;
}

/* No process gets past this while another may still want to read its log. */
void send_log_finish(void) {
    if (!logging) return;
    logging = false;
    mpi.Win_unlock_all(window);
    mpi.Win_free(&window);
}

static struct channel *channel_of(int peer, int tag) {
    if (!channels[peer]) channels[peer] = allocate(TAG_CLASSES, sizeof **channels);
    return &channels[peer][tag % TAG_CLASSES];
}

static uint64_t digest_of(int tag, int64_t bytes) {
    uint64_t mixed = ((uint64_t)bytes << 31 ^ tag) * UINT64_C(0x9e3779b97f4a7c15);
    return (mixed ^ mixed >> 29) * UINT64_C(0xbf58476d1ce4e5b9);
}

static void count(struct tally *tally, int tag, int64_t bytes) {
    tally->count++;
    tally->digest += digest_of(tag, bytes);
}

void log_send(struct communicator *communicator, int peer, int tag, int64_t bytes) {
    int receiver = logging && tag >= 0 ? world_rank(communicator, peer) : -1;
    if (receiver < 0) return;
    lock_tables();
    struct channel *channel = channel_of(receiver, tag);
    const struct run *last = &ring[channel->run % RING_SIZE];
    /* A long run is noted again before other channels' runs push it out. */
    if (!channel->run || runs - channel->run > RING_SIZE / 2 || last->tag != tag || last->bytes != bytes ||
        last->communicator != (uintptr_t)communicator) {
        channel->run = ++runs;
        ring[runs % RING_SIZE] =
            (struct run){receiver, tag, bytes, (uintptr_t)communicator, channel->sent.count, channel->sent.digest};
    }
    count(&channel->sent, tag, bytes);
    unlock_tables();
}

void log_arrival(int sender, int tag, int64_t bytes, uint64_t turn) {
    if (!logging) return;
    lock_tables();
    struct channel *channel = channel_of(sender, tag);
    count(&channel->arrived, tag, bytes);
    if (turn > channel->last_turn) channel->last_turn = turn;
    unlock_tables();
}

/* Keeps the runs of one channel, and returns how many they are. The sender answers when it next calls MPI. */
static int read_log(int sender, int tag, struct run *log) {
    Handle request = 0;
    Status status;
    int error = mpi.Rget(log, sizeof ring, abi.byte, sender, 0, sizeof ring, abi.byte, window, &request), kept = 0;
    if (error || !completes_within(SENDER_SECONDS, &request, &status, &error) || error) return 0;
    for (const struct run *run = log; run < log + RING_SIZE; run++)
        if (run->communicator && run->receiver == world.rank && run->tag % TAG_CLASSES == tag % TAG_CLASSES)
            log[kept++] = *run;
    return kept;
}

static const struct run *run_holding(uint64_t number, const struct run *log, int size) {
    const struct run *found = NULL;
    for (const struct run *run = log; run < log + size; run++)
        if (run->first <= number && (!found || run->first > found->first)) found = run;
    return found;
}

/* On one communicator, messages with one tag arrive in order. */
static bool is_overtaking(const struct run *later, uint64_t from, const struct run *log, int size) {
    for (const struct run *run = log; run < log + size; run++)
        if (run->first >= from && run->first < later->first && run->tag == later->tag &&
            run->communicator == later->communicator)
            return true;
    return false;
}

int64_t truncated_length(int sender, int tag, int64_t asked, uint64_t turn) {
    if (!logging || sender < 0 || tag < 0) return UNKNOWN_LENGTH;
    lock_tables();
    struct channel channel = *channel_of(sender, tag);
    unlock_tables();
    struct run *log = allocate(RING_SIZE, sizeof *log);
    int size = read_log(sender, tag, log);

    /* If just the first so many have arrived, it is the next. If not, it may be any that was ever sent. */
    const struct run *next = run_holding(channel.arrived.count, log, size);
    bool in_order = next && channel.last_turn < turn &&
                    next->digest + (channel.arrived.count - next->first) * digest_of(next->tag, next->bytes) ==
                        channel.arrived.digest;
    if (!in_order && !run_holding(0, log, size)) return UNKNOWN_LENGTH;
    uint64_t from = in_order ? next->first : 0;
    int64_t length = UNKNOWN_LENGTH;
    for (const struct run *run = log; run < log + size; run++) {
        if (run->first < from || run->tag != tag || run->bytes <= asked) continue;
        if (in_order && is_overtaking(run, from, log, size)) continue;
        if (length != UNKNOWN_LENGTH && length != run->bytes) return UNKNOWN_LENGTH;
        length = run->bytes;
    }
    return length;
}
