/* The relay's helpers serve here too. */
#include "../relay/system.c"
