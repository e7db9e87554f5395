#include "rights.h"
#include "shepherd.h"

#include <errno.h>
#include <grp.h>
#include <unistd.h>

static bool refuses_root;

void refuse_root(void) { refuses_root = true; }

/* The one place where a process gets the rights of a job's owner. With no name, it has no supplementary groups. */
static bool take_ids(uid_t uid, gid_t gid, const char *name, bool for_good) {
    if (uid == 0 && refuses_root) {
        errno = EPERM;
        return false;
    }
    if (uid == geteuid()) return true;
    if ((name ? initgroups(name, gid) : setgroups(0, NULL)) != 0) return false;
    return for_good ? setgid(gid) == 0 && setuid(uid) == 0 : setegid(gid) == 0 && seteuid(uid) == 0;
}

bool become_owner(uid_t uid, gid_t gid, const char *name) { return take_ids(uid, gid, name, true); }

bool borrow_owners_rights(uid_t uid, gid_t gid, const char *name) { return take_ids(uid, gid, name, false); }

bool borrow_rights(const struct spec *spec) {
    return borrow_owners_rights(spec_number(spec, "uid"), spec_number(spec, "gid"), spec_text(spec, "user"));
}
