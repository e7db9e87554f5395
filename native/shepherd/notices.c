/* Tells a job's stderr why the job is being ended. The spec's "notice.OCCASION" has the words, as a format for strftime. */
#include "output.h"

#include <stdio.h>
#include <time.h>

bool give_notice(const struct spec *spec, const char *occasion) {
    char key[32], line[512];
    snprintf(key, sizeof key, "notice.%s", occasion);
    const char *format = spec_text(spec, key);
    struct tm now;
    if (!format || !localtime_r(&(time_t){time(NULL)}, &now) || !strftime(line, sizeof line, format, &now)) return false;
    append_as_owner_briefly(spec, line);
    return true;
}
