/* unchecked PROGRAM [WORD]...: starts it without the message check, and for MPICH as ssh would. Link it statically. */
#include <stdlib.h>
#include <unistd.h>

int main(int count, char **words) {
    unsetenv("LD_PRELOAD");
    if (!getenv("KEEP_BARRIERS")) unsetenv("MPIR_CVAR_IEXSCAN_INTRA_ALGORITHM"), unsetenv("MPIR_CVAR_CH4_COMM_CONNECT_TIMEOUT");
    return count < 2 || execv(words[1], words + 1);
}
