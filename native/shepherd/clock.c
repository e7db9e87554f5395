/* The clock by which the shepherd times everything. Setting the date does not move it. */
#include "shepherd.h"

#include <time.h>

long long monotonic_ms(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000LL + time.tv_nsec / 1000000;
}
