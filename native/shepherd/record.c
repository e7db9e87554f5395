#include "checksum.h"
#include "shepherd.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define TEXT_BYTES (RECORD_BYTES - CHECKSUM_DIGITS)

static char letter_of(const struct record *record) {
    if (record->state == RUNNING && record->loan) return 'S';
    if (record->state == EXITED && record->warned) return 'x';
    if (record->state == RELEASED && record->warned) return 'l';
    return record->state;
}

/* Numbers have fixed widths, so a read that overlaps a write still parses. Only an end needs its checksum to match. */
void record_format(const struct record *record, char text[RECORD_BYTES]) {
    memset(text, 0, RECORD_BYTES);
    char letter = letter_of(record);
    int length = snprintf(text, TEXT_BYTES, "%c %04d %010d %018lld %018lld %018lld %018lld", letter,
                          letter == 'S' ? record->loan : record->status, record->session, record->wall_ms,
                          record->cpu_ms, record->memory_bytes, record->virtual_bytes);
    const struct failure *failure = &record->failure;
    if (record->state == FAILED)
        snprintf(text + length, TEXT_BYTES - length, " %s %s: %s", failure->step, failure->subject,
                 strerror(failure->error));
    else if (*record->remark) snprintf(text + length, TEXT_BYTES - length, " remark %s", record->remark);
    block_seal(text, RECORD_BYTES);
}

bool record_fork_failure(struct record *record) {
    record->state = FAILED;
    record->failure = (struct failure){.step = "fork", .error = errno, .subject = "the job"};
    return false;
}

/* In place, so that it needs no free space. */
bool record_write(int fd, const struct record *record) {
    char text[RECORD_BYTES];
    record_format(record, text);
    return pwrite(fd, text, sizeof text, 0) == sizeof text;
}
