/* Stands in front of each task of a step. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int main(int count, char **words) {
    if (count < 2) return 2;
    unsetenv("SYMQ_PMI_STEP");
    execvp(words[1], words + 1);
    perror(words[1]);
    return 127;
}
