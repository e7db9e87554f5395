/* SYMQ_PMI_STEP is MODE NAME SIZE MAPPING and then HOST KEY for each host, as MpiPrefix.java writes it. */
#include "pmi.h"

#include <stdlib.h>
#include <string.h>

#define MOST_TASKS 65535 /* PMIx counts a host's in 16 bits */

struct step step;

/* It is (vector,(FIRST_HOST,HOSTS,RANKS_EACH),...). */
static bool expand_mapping(void) {
    if (strncmp(step.mapping, "(vector,", strlen("(vector,")) != 0) return false;
    const char *at = step.mapping + strlen("(vector");
    step.host_of = allocate(step.size, sizeof *step.host_of);
    for (int rank = 0; rank < step.size;) {
        int first, hosts, each, length = 0;
        if (sscanf(at, ",(%d,%d,%d)%n", &first, &hosts, &each, &length) != 3 || length == 0) return false;
        if (first < 0 || hosts < 1 || each < 1 || hosts > step.host_count - first) return false;
        for (int host = first; host < first + hosts; host++)
            for (int i = 0; i < each && rank < step.size; i++) step.host_of[rank++] = host;
        at += length;
    }
    return true;
}

static bool read_mode(const char *word) {
    static const char *const words[] = {[PORT] = "port", [DESCRIPTOR] = "descriptor", [SINGLE] = "single", [OFF] = "off"};
    for (step.mode = PORT; step.mode <= OFF; step.mode++)
        if (strcmp(word, words[step.mode]) == 0) return true;
    return false;
}

int step_read(void) {
    const char *text = getenv("SYMQ_PMI_STEP"), *own = getenv("SLURM_PROCID");
    if (!text || !own) return -1;
    char *rest = format("%s", text);
    if (!read_mode(strsep(&rest, " "))) return -1;
    step.name = strsep(&rest, " ");
    const char *size = strsep(&rest, " ");
    step.mapping = strsep(&rest, " ");
    if (!rest) return -1;
    step.hosts = allocate(strlen(rest) + 1, sizeof *step.hosts);
    while (rest) {
        struct host *host = &step.hosts[step.host_count++];
        host->name = strsep(&rest, " ");
        if (!(host->key = strsep(&rest, " "))) return -1;
    }
    step.size = atoi(size);
    int rank = atoi(own);
    if (rank < 0 || rank >= step.size || step.size > MOST_TASKS || !expand_mapping()) return -1;
    step.world = format("symq.%s", step.name);
    step.here = step.host_of[rank];
    return rank;
}
