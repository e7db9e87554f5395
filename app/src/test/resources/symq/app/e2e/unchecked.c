/* unchecked PROGRAM [WORD]...: starts it as ssh would, with nothing of the message check. Link it statically. */
#include <stdlib.h>
#include <unistd.h>

int main(int count, char **words) {
    unsetenv("LD_PRELOAD");
    if (!getenv("KEEP_BARRIERS")) unsetenv("MPIR_CVAR_BCAST_INTRA_ALGORITHM"), unsetenv("OMPI_MCA_hook");
    return count < 2 || execv(words[1], words + 1);
}
