/*
 * Keeps the check in every program that the job starts, with this host's paths, whatever a script or a launcher does
 * to the variables. A program that it cannot get into, such as a static one, meets the barriers: values with which MPI
 * refuses to start, and which only our MPI_Init takes away. The handler sets the same ones, in MessageCheck.java.
 *
 * The exec functions may be called after vfork, so they use the stack alone.
 */
#include "messages.h"

#include <dlfcn.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define PRELOAD "LD_PRELOAD"
#define SEPARATORS " :"
#define BARRIER "symq-cannot-check-the-messages-of-this-program"
#define MPICH_BARRIER "MPIR_CVAR_IEXSCAN_INTRA_ALGORITHM"
#define INTEL_BARRIER "MPIR_CVAR_CH4_COMM_CONNECT_TIMEOUT"
#define OPEN_MPI_BARRIER "OMPI_MCA_hook"

enum { FAULT, MARK, ALOUD, FIRST_BARRIER, KEPT = FIRST_BARRIER + 3 };
static const char *const NAMES[KEPT] = {"SYMQ_CHECK_FAULT", "SYMQ_CHECK_MARK", "SYMQ_CHECK_ALOUD",
                                        MPICH_BARRIER,      INTEL_BARRIER,     OPEN_MPI_BARRIER};
static char *kept[KEPT] = {
    [FIRST_BARRIER] = MPICH_BARRIER "=" BARRIER, INTEL_BARRIER "=" BARRIER, OPEN_MPI_BARRIER "=" BARRIER};
static const char *own_path;

typedef int Spawn(pid_t *, const char *, const posix_spawn_file_actions_t *, const posix_spawnattr_t *, char *const *,
                  char *const *);
static struct {
    int (*execve)(const char *, char *const *, char *const *), (*execvpe)(const char *, char *const *, char *const *);
    int (*fexecve)(int, char *const *, char *const *), (*system)(const char *);
    FILE *(*popen)(const char *, const char *);
    Spawn *posix_spawn, *posix_spawnp;
} libc;

static char *value_in(char *variable, const char *name) {
    size_t length = strlen(name);
    return strncmp(variable, name, length) == 0 && variable[length] == '=' ? variable + length + 1 : NULL;
}

static char *look_up(char *const *variables, const char *name) {
    char *value = NULL;
    for (; !value && variables && *variables; variables++) value = value_in(*variables, name);
    return value;
}

/* Also on demand, since another library's constructor may run before this one. */
__attribute__((constructor)) static void remember(void) {
    if (own_path) return;
    for (int index = FAULT; index < FIRST_BARRIER; index++) {
        char *value = look_up(environ, NAMES[index]);
        kept[index] = value ? strdup(value - strlen(NAMES[index]) - 1) : NULL;
    }
#define FIND(name) libc.name = dlsym(RTLD_NEXT, #name)
    FIND(execve), FIND(execvpe), FIND(fexecve), FIND(system), FIND(popen), FIND(posix_spawn), FIND(posix_spawnp);
    Dl_info self;
    own_path = dladdr(&own_path, &self) ? self.dli_fname : "";
}

static const char *setting(int index) {
    remember();
    return kept[index] ? value_in(kept[index], NAMES[index]) : NULL;
}

const char *fault_path(void) { return setting(FAULT); }
const char *mark_path(void) { return setting(MARK); }
bool speaks_aloud(void) { return setting(ALOUD) != NULL; }

char *variable_named(const char *name) { return look_up(environ, name); }

void lift_barriers(void) {
    for (int index = FIRST_BARRIER; index < KEPT; index++) unsetenv(NAMES[index]);
}

/* AddressSanitizer would refuse to start after another library, for fear that it has a malloc. This has none. */
EXPORTED const char *__asan_default_options(void) { return "verify_asan_link_order=0"; }

static size_t preload_bytes(const char *theirs) { return sizeof PRELOAD "=:" + strlen(theirs) + strlen(own_path); }

/* Ours goes last, so that a profiling tool sees the program's calls first. Another host's copy is left out. */
static char *join_preload(char *joined, const char *theirs) {
    const char *own_name = basename(own_path);
    size_t name_length = strlen(own_name);
    char *end = stpcpy(joined, PRELOAD "=");
    for (size_t length; (length = strcspn(theirs += strspn(theirs, SEPARATORS), SEPARATORS)); theirs += length)
        if (length < name_length || strncmp(theirs + length - name_length, own_name, name_length) != 0)
            end = stpcpy(mempcpy(end, theirs, length), ":");
    strcpy(end, own_path);
    return joined;
}

static const char *preload_in(char *const *variables) {
    const char *theirs = look_up(variables, PRELOAD);
    return theirs ? theirs : "";
}

static size_t count_of(char *const *words) {
    size_t count = 0;
    while (words && words[count]) count++;
    return count;
}

static bool is_ours(char *variable) {
    for (int index = 0; index < KEPT; index++)
        if (value_in(variable, NAMES[index])) return true;
    return value_in(variable, PRELOAD) != NULL;
}

static char **with_check(char *const *given, char **variables, char *preload) {
    char **next = variables;
    *next++ = join_preload(preload, preload_in(given));
    for (int index = 0; index < KEPT; index++)
        if (kept[index]) *next++ = kept[index];
    for (; given && *given; given++)
        if (!is_ours(*given)) *next++ = *given;
    *next = NULL;
    return variables;
}

#define RETURN_WITH_CHECK(function, given, ...)                                                                        \
    remember();                                                                                                        \
    char *variables[count_of(given) + KEPT + 2], preload[preload_bytes(preload_in(given))];                            \
    return libc.function(__VA_ARGS__, with_check(given, variables, preload))

EXPORTED int execve(const char *path, char *const *words, char *const *given) {
    RETURN_WITH_CHECK(execve, given, path, words);
}

EXPORTED int execvpe(const char *name, char *const *words, char *const *given) {
    RETURN_WITH_CHECK(execvpe, given, name, words);
}

EXPORTED int fexecve(int program, char *const *words, char *const *given) {
    RETURN_WITH_CHECK(fexecve, given, program, words);
}

EXPORTED int posix_spawn(pid_t *pid, const char *path, const posix_spawn_file_actions_t *actions,
                         const posix_spawnattr_t *attributes, char *const *words, char *const *given) {
    RETURN_WITH_CHECK(posix_spawn, given, pid, path, actions, attributes, words);
}

EXPORTED int posix_spawnp(pid_t *pid, const char *name, const posix_spawn_file_actions_t *actions,
                          const posix_spawnattr_t *attributes, char *const *words, char *const *given) {
    RETURN_WITH_CHECK(posix_spawnp, given, pid, name, actions, attributes, words);
}

EXPORTED int execv(const char *path, char *const *words) { return execve(path, words, environ); }
EXPORTED int execvp(const char *name, char *const *words) { return execvpe(name, words, environ); }

static int exec_listed(int (*exec)(const char *, char *const *, char *const *), bool variables_follow,
                       const char *program, const char *first, va_list rest) {
    size_t count = 1;
    va_list counting;
    va_copy(counting, rest);
    while (va_arg(counting, char *)) count++;
    va_end(counting);
    char *words[count + 1];
    words[0] = (char *)first;
    for (size_t index = 1; index <= count; index++) words[index] = va_arg(rest, char *);
    return exec(program, words, variables_follow ? va_arg(rest, char **) : environ);
}

#define EXEC_LISTED(name, exec, variables_follow)                                                                      \
    EXPORTED int name(const char *program, const char *first, ...) {                                                   \
        va_list rest;                                                                                                  \
        va_start(rest, first);                                                                                         \
        int failed = exec_listed(exec, variables_follow, program, first, rest);                                        \
        va_end(rest);                                                                                                  \
        return failed;                                                                                                 \
    }
EXEC_LISTED(execl, execve, false)
EXEC_LISTED(execle, execve, true)
EXEC_LISTED(execlp, execvpe, false)

/* For the two that start a shell with this process's own variables. The shell adds the barriers. */
static void mend_own_environment(void) {
    remember();
    const char *theirs = preload_in(environ);
    char preload[preload_bytes(theirs)];
    if (!strstr(theirs, own_path)) setenv(PRELOAD, value_in(join_preload(preload, theirs), PRELOAD), 1);
    for (int index = FAULT; index < FIRST_BARRIER; index++)
        if (kept[index] && !look_up(environ, NAMES[index])) putenv(kept[index]);
}

EXPORTED int system(const char *line) { return mend_own_environment(), libc.system(line); }
EXPORTED FILE *popen(const char *line, const char *mode) { return mend_own_environment(), libc.popen(line, mode); }
