/* Each host may have symq in another place, so srun names the relay, and the relay finds symq-pmi beside itself. */
#include "relay.h"

#include <libgen.h>
#include <limits.h>
#include <unistd.h>

int become_pmi(char **words) {
    /* Not realpath: an upgrade may have replaced this program, and its directory is still right. */
    char self[PATH_MAX] = {0};
    if (readlink("/proc/self/exe", self, sizeof self - 1) < 0) return CANNOT_RUN;
    words[0] = format("%s/symq-pmi", dirname(self));
    return become_or_complain(words);
}
