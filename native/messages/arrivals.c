/* Compares a message that has arrived with what was asked for. */
#include "messages.h"

#define EARLIER_RECEIVE_SECONDS 10

uint64_t next_turn(void) {
    static uint64_t turns;
    lock_tables();
    uint64_t turn = ++turns;
    unlock_tables();
    return turn;
}

static bool is_truncation(int error) { return error && class_of(error) == abi.truncated; }

static bool has_arrived(const int *status, int error) { return !error && !was_cancelled(status); }

bool is_wrong(const struct operation *receive, const int *status, int error) {
    return is_truncation(error) || (has_arrived(status, error) && bytes_in(status) != receive->bytes);
}

/* If it could have taken the message and did not, it has an earlier one. */
static bool is_ahead(const struct operation *other, const void *truncated) {
    const struct operation *receive = truncated;
    return other->kind == RECEIVE && other->active && other->turn < receive->turn &&
           other->communicator == receive->communicator &&
           (other->peer == receive->peer || other->peer == abi.any_source) &&
           (other->tag == receive->tag || other->tag == ANY_TAG);
}

/* The sender's log tells which message this was only once those before it have been counted. */
static int64_t ask_sender(const struct operation *receive, int sender) {
    for (struct operation *earlier; (earlier = take_earliest(&requests, is_ahead, receive));) {
        Status status;
        int error;
        if (!completes_within(EARLIER_RECEIVE_SECONDS, &earlier->handle, &status, &error)) return UNKNOWN_LENGTH;
        judge(earlier, status.fields, error);
    }
    return truncated_length(sender, receive->tag, receive->bytes, receive->turn);
}

static _Noreturn void name_truncated(struct operation *receive, const int *status) {
    if (receive->peer == abi.any_source) receive->peer = status[abi.source_field];
    if (receive->tag == ANY_TAG) receive->tag = status[abi.tag_field];
    int sender = world_rank(receive->communicator, receive->peer);
    int64_t sent = abi.tells_truncated_length ? bytes_in(status) : ask_sender(receive, sender);
    wrong_length(sender, sent > receive->bytes ? sent : UNKNOWN_LENGTH, receive->bytes);
}

void judge(struct operation *receive, const int *status, int error) {
    receive->active = false;
    if (is_truncation(error)) name_truncated(receive, status);
    if (!has_arrived(status, error)) return;
    int sender = world_rank(receive->communicator, status[abi.source_field]);
    int64_t sent = bytes_in(status);
    if (sent != receive->bytes) wrong_length(sender, sent, receive->bytes);
    log_arrival(sender, status[abi.tag_field], sent, receive->turn);
}
