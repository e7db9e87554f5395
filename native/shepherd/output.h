/* output.c: a job's stdout and stderr files. */
#pragma once

#include "output_lock.h"
#include "shepherd.h"

/* In the shepherd, after the last child that had the output has ended. */
void output_release(const struct spec *spec);
void append_as_owner(const struct spec *spec, const char *line); /* to the job's stderr */
/* While the job runs: a file server that hangs must not hold up its end. The caller reaps a helper that is slow. */
void append_as_owner_briefly(const struct spec *spec, const char *line);

/* The rest need the owner's rights. A stream is "stdout" or "stderr". */

/* The file that the stream goes to: the spec's, unless the job had to take one beside it. */
const char *output_path(const struct spec *spec, const char *stream);
/* An attempt's first opening, which deals with what is there already. Gives -1 and errno if it fails. */
int output_open_first(const struct spec *spec, const char *stream);
int output_open(const char *path);
