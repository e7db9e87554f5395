/* What the fork server does for a daemon that has given up root, and what it refuses. */
#pragma once

#include "shepherd.h"

/* owner.c: from now on become_owner fails for uid 0, here and in every child. */
void refuse_root(void);

/*
 * owner.c: for work on files that a shepherd waits for with no time limit. The real uid stays root's, so the owner
 * cannot stop the process. Nothing of the owner's may be run this way.
 */
bool borrow_owners_rights(uid_t uid, gid_t gid, const char *name);
bool borrow_rights(const struct spec *spec); /* of its owner */

/* rlimits.c: call while still root, since a hard limit may go up. */
void set_owners_limits(const struct spec *spec);

/* strays.c: for what a killed shepherd left running. */
int print_marked(int fd, const char *cookie); /* the pids whose PBS_JOBCOOKIE it is, each followed by a space */
int kill_stray(const char *pid);              /* both return an errno or 0 */
