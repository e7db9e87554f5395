/* A step's task is followed as an attempt is. */
#include "../shepherd/tree.c"
