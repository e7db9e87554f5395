#include "relay.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The client puts words that ps must not show in one variable, which it repeats. Returns how many there are. */
static int private_words(char ***words) {
    static const char prefix[] = "SYMQ_RELAY_WORD=";
    int variables = 0, count = 0;
    while (environ[variables]) variables++;
    if (!(*words = calloc(variables + 1, sizeof **words))) abort();
    for (char **variable = environ; *variable; variable++)
        if (strncmp(*variable, prefix, strlen(prefix)) == 0) (*words)[count++] = *variable + strlen(prefix);
    return count;
}

int main(int count, char **arguments) {
    char **words;
    int hidden = private_words(&words);
    if (count == 2 && strcmp(arguments[1], "--serve") == 0) return serve();
    if (count == 2 && hidden >= 5 && hidden % 3 == 2 && strcmp(arguments[1], "--attach") == 0) return attach(hidden, words);
    if (count == 3 && strcmp(arguments[1], "--ranks") == 0) return run_ranks(arguments[2]);
    if (count == 4 && strcmp(arguments[1], "--mpiexec") == 0) return run_mpiexec(arguments[2], arguments[3]);
    if (count == 3 && strcmp(arguments[1], "--mpi-rank") == 0) return run_mpi_rank(arguments[2]);
    if (count >= 3 && strcmp(arguments[1], "--pmi") == 0) return become_pmi(arguments + 1);
    if (count >= 4 && strcmp(arguments[1], "--inherit") == 0) return run_inheriting(arguments[2], arguments + 3);
    if (count >= 5 && strcmp(arguments[1], "--terminal") == 0) return serve_terminal(arguments + 2);
    if (count == 2 && hidden == 3 && strcmp(arguments[1], "--keyboard") == 0) return attend_terminal(words[0], words[1], words[2]);
    if (count == 2 && hidden > 0 && strcmp(arguments[1], "--attachment") == 0) return attend_attachment(hidden, words);
    if (count == 2 && hidden > 0 && strcmp(arguments[1], "--step") == 0) return attend_step(hidden, words);
    if (count == 2 && hidden > 0 && strcmp(arguments[1], "--allocation") == 0) return run_in_allocation(hidden, words);
    if (count == 3 && strcmp(arguments[1], "--hold") == 0) return hold_job(strcmp(arguments[2], "attended") == 0);
    fputs("symq-relay is a part of qsub, srun, pbsdsh, pbs_tmrsh and symq attach, and is not run by hand\n", stderr);
    return 2;
}
