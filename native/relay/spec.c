/* A task's spec has the form of an attempt's. */
#include "../shepherd/spec.c"
