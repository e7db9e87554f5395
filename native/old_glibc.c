/*
 * Lets a program that is built with glibc 2.33 or later run with an older one, by standing in for the few functions
 * that were given new symbols then. It is linked into every program.
 */
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#if defined __x86_64__ && defined __LP64__ && defined __GLIBC__ && (__GLIBC__ > 2 || __GLIBC_MINOR__ >= 33)
#define HIDDEN __attribute__((visibility("hidden")))

/* Here glibc's struct stat is the kernel's. */
HIDDEN int stat(const char *path, struct stat *facts) {
    return (int)syscall(SYS_newfstatat, AT_FDCWD, path, facts, 0);
}

HIDDEN int lstat(const char *path, struct stat *facts) {
    return (int)syscall(SYS_newfstatat, AT_FDCWD, path, facts, AT_SYMLINK_NOFOLLOW);
}

HIDDEN int fstatat(int directory, const char *path, struct stat *facts, int flags) {
    return (int)syscall(SYS_newfstatat, directory, path, facts, flags);
}

HIDDEN int fstat(int fd, struct stat *facts) {
    return (int)syscall(SYS_fstat, fd, facts);
}

/* Given no init function, an old glibc runs none of the program's constructors. These programs have none. */
int old_start(void *entry, int count, char **words, void *init, void *fini, void *loader_fini, void *stack_end);
__asm__(".symver old_start, __libc_start_main@GLIBC_2.2.5");

HIDDEN int __libc_start_main(void *entry, int count, char **words, void *init, void *fini, void *loader_fini,
                             void *stack_end) {
    return old_start(entry, count, words, init, fini, loader_fini, stack_end);
}
#endif
