/* What the message check has left for us. native/messages/messages.h describes the files. */
#include "rights.h"

#include <stdio.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

int message_fault(const struct spec *spec, char *line, size_t size) {
    const char *path = spec_text(spec, "check_fault");
    char text[400];
    ssize_t length = path ? readlink(path, text, sizeof text - 1) : -1;
    if (length < 2) return 0;
    text[length] = 0;
    /* The owner may have written anything, and it goes into the ledger. */
    for (unsigned char *letter = (unsigned char *)text; *letter; letter++)
        if (*letter < ' ' || *letter > '~') *letter = '?';
    snprintf(line, size, "%s", text + 1);
    return *text == 'W' ? WRONG_MESSAGE : UNCHECKED;
}

/* One may be in the spool, where root has no rights. */
bool lacks_check_mark(const struct spec *spec) {
    if (!spec_text(spec, "check_mark")) return false;
    pid_t helper = fork();
    if (helper == 0) {
        uid_t owner = spec_number(spec, "uid");
        if (!borrow_rights(spec)) _exit(1);
        struct stat mark;
        for (char **path = spec_list(spec, "check_mark"); *path; path++)
            if (lstat(*path, &mark) == 0 && mark.st_uid == owner) _exit(0);
        _exit(1);
    }
    int status;
    return helper < 0 || waitpid(helper, &status, 0) < 0 || status != 0;
}
