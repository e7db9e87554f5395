/* Loads libpmix when the first task calls it, and does for its server what only a launcher can. */
#include "pmi.h"
#include "pmix_abi.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/select.h>
#include <sys/socket.h>
#include <unistd.h>

#if defined __x86_64__ && defined __LP64__ && defined __GLIBC__
/* As old_glibc.c explains. These moved from libdl to libc in 2.34. */
__asm__(".symver dlopen, dlopen@GLIBC_2.2.5; .symver dlsym, dlsym@GLIBC_2.2.5; .symver dlerror, dlerror@GLIBC_2.2.5");
#endif

#define STOP_SECONDS 3

/* From the library's thread to ours. A pipe keeps so small a write whole. */
struct request {
    enum { ABORT, LOG, FENCE, LOCAL_FENCE } kind;
    uint32_t rank;
    struct bytes data;
    pmix_done *done;
    pmix_fenced *fenced;
    void *token;
};

struct pmix_library pmix;
static int requests[2] = {-1, -1}, listener = -1;
static char *directory;
static struct request fence;
static pid_t first_caller;
static const struct caller *last_caller;

static int hand_over(struct request request) {
    return write(requests[1], &request, sizeof request) == sizeof request ? PMIX_SUCCESS : PMIX_NOT_SUPPORTED;
}

static int on_connected(const struct pmix_process *process, void *task, pmix_done *done, void *token) {
    (void)process, (void)done, (void)token;
    ((struct task *)task)->admitted = true;
    return PMIX_DONE_AT_ONCE;
}

static int on_finalized(const struct pmix_process *process, void *task, pmix_done *done, void *token) {
    (void)process, (void)done, (void)token;
    ((struct task *)task)->finalized = true;
    return PMIX_DONE_AT_ONCE;
}

static int on_abort(const struct pmix_process *process, void *task, int code, const char *message, struct pmix_process *victims,
                    size_t count, pmix_done *done, void *token) {
    (void)task, (void)code, (void)message, (void)victims, (void)count;
    return hand_over((struct request){.kind = ABORT, .rank = process->rank, .done = done, .token = token});
}

static bool are_local(const struct pmix_process *members, size_t count) {
    for (const struct pmix_process *member = members; member < members + count; member++)
        if (member->rank >= (uint32_t)step.size ? step.host_count > 1 : step.host_of[member->rank] != step.here) return false;
    return true;
}

/* Called once this host's members have all entered. Across hosts, only the whole world can fence. */
static int on_fence(const struct pmix_process *members, size_t count, const struct pmix_info *wishes, size_t wish_count,
                    char *data, size_t size, pmix_fenced *fenced, void *token) {
    (void)wishes, (void)wish_count;
    struct request request = {.kind = are_local(members, count) ? LOCAL_FENCE : FENCE, .fenced = fenced, .token = token};
    bool whole = count == (size_t)step.size || (count == 1 && members->rank == PMIX_EVERY_RANK);
    if (request.kind == FENCE && !whole) return PMIX_NOT_SUPPORTED;
    bytes_add(&request.data, data, size);
    return hand_over(request);
}

/* Open MPI 5 leaves it to its launcher to print its errors. */
static void on_log(const struct pmix_process *process, const struct pmix_info *entries, size_t count, const struct pmix_info *wishes,
                   size_t wish_count, pmix_done *done, void *token) {
    (void)wishes, (void)wish_count;
    struct request request = {.kind = LOG, .rank = process->rank, .done = done, .token = token};
    for (const struct pmix_info *entry = entries; entry < entries + count; entry++)
        if (entry->value.type == PMIX_STRING && entry->value.as.text && strncmp(entry->key, "pmix.log.std", strlen("pmix.log.std")) == 0)
            bytes_add(&request.data, entry->value.as.text, strlen(entry->value.as.text));
    hand_over(request);
}

/* If there is this callback at all, the library removes the shared memory that a killed task has left. */
static int on_job_control(const struct pmix_process *process, const struct pmix_process *targets, size_t count,
                          const struct pmix_info *wishes, size_t wish_count, void *done, void *token) {
    (void)process, (void)targets, (void)count, (void)wishes, (void)wish_count, (void)done, (void)token;
    return PMIX_NOT_SUPPORTED;
}

static void finish_fence(struct bytes all) { fence.fenced(PMIX_SUCCESS, all.data, all.size, fence.token, free, all.data); }

int pmix_requests(void) { return requests[0]; }

void pmix_take_request(void) {
    struct request request;
    if (read(requests[0], &request, sizeof request) != sizeof request) return;
    if (request.kind == LOCAL_FENCE) {
        request.fenced(PMIX_SUCCESS, request.data.data, request.data.size, request.token, free, request.data.data);
        return;
    }
    if (request.kind == FENCE) {
        fence = request;
        round_begin('x', request.data.data, request.data.size, finish_fence);
    }
    const struct task *task = task_of(request.rank);
    if (request.kind == ABORT && task) run_abort(task);
    if (request.kind == LOG && task && request.data.size > 0) dprintf(task->errors, "%s", request.data.data);
    if (request.done) request.done(PMIX_SUCCESS, request.token);
    bytes_free(&request.data);
}

/* Open MPI 4 may have a copy of its own, with a prefix to its names. */
static void *function(void *library, const char *name) {
    void *found = dlsym(library, name);
    return found ? found : dlsym(library, format("OPAL_MCA_PMIX3X_%s", name));
}

static bool load(const char *path) {
    void *library = path ? dlopen(path, RTLD_NOW | RTLD_GLOBAL) : NULL;
    return library && (pmix.init = function(library, "PMIx_server_init")) &&
           (pmix.finalize = function(library, "PMIx_server_finalize")) &&
           (pmix.register_world = function(library, "PMIx_server_register_nspace")) &&
           (pmix.register_client = function(library, "PMIx_server_register_client")) &&
           (pmix.fold_hosts = function(library, "PMIx_generate_regex")) &&
           (pmix.fold_ranks = function(library, "PMIx_generate_ppn")) && (pmix.describe = function(library, "PMIx_Error_string"));
}

static void note_first_caller(pid_t pid) { first_caller = pid; }

/* The caller's own is sure to match it, and may be the only one on the host. */
static bool load_for(const struct caller *caller) {
    const char *chosen = getenv("SYMQ_PMIX_LIBRARY");
    if (chosen && *chosen) return load(chosen);
    each_holder(&caller->far_end, 1, note_first_caller);
    return load(loaded_library(first_caller, "libpmix.so")) || load(loaded_library(first_caller, "mca_pmix_pmix3x.so")) ||
           load("libpmix.so.2");
}

/* These are for a client, and would mislead a server. */
static void forget_variables(void) {
    static const char *const names[] = {"PMIX_NAMESPACE", "PMIX_RANK", "PMIX_SERVER_TMPDIR", "PMIX_SYSTEM_TMPDIR"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) unsetenv(names[i]);
    setenv("PMIX_MCA_gds", "hash", 1);
    setenv("PMIX_MCA_psec", "native", 1);
    /* Compressed, the lists of hosts and ranks would be no strings. */
    setenv("PMIX_MCA_preg", "^compress", 1);
}

static bool is_task_port(int descriptor) {
    for (struct task *task = tasks; task < tasks + task_count; task++)
        if (task->listener == descriptor) return true;
    return false;
}

static int find_listener(void) {
    for (int descriptor = 0; descriptor < FD_SETSIZE; descriptor++) {
        int listens = 0;
        getsockopt(descriptor, SOL_SOCKET, SO_ACCEPTCONN, &listens, &(socklen_t){sizeof listens});
        if (listens && loopback_port(descriptor) > 0 && !is_task_port(descriptor)) return descriptor;
    }
    errno = ENOTSOCK;
    return -1;
}

static bool make_directory(void) {
    const char *parent = getenv("TMPDIR");
    directory = mkdtemp(format("%s/symq-pmix.XXXXXX", parent && *parent ? parent : "/tmp"));
    if (!directory) directory = mkdtemp(format("/tmp/symq-pmix.XXXXXX"));
    return directory;
}

/* Returns what went wrong, or null. */
static const char *start(const struct caller *caller) {
    static struct pmix_callbacks callbacks = {.connected = on_connected, .finalized = on_finalized, .abort = on_abort,
                                              .fence = on_fence, .log = on_log, .job_control = on_job_control};
    if (!load_for(caller)) {
        const char *cause = dlerror();
        return format("%s; install libpmix (version 3 or later), or name it in SYMQ_PMIX_LIBRARY", cause ? cause : "not found");
    }
    if (!make_directory() || pipe2(requests, O_CLOEXEC) != 0) return strerror(errno);
    forget_variables();
    int status = pmix_start_server(&callbacks, directory);
    if (status != PMIX_SUCCESS) return pmix.describe(status);
    /* Its port believes what a caller says of itself, and waits for one that says nothing. So only we may reach it. */
    if ((listener = find_listener()) < 0 || !loopback_guard(listener)) return format("its port: %s", strerror(errno));
    status = pmix_describe_world(directory);
    return status == PMIX_SUCCESS ? NULL : pmix.describe(status);
}

const char *pmix_attach(struct caller *caller) {
    static const char *trouble;
    if (!trouble && listener < 0) trouble = start(caller);
    if (trouble) return trouble;
    last_caller = caller;
    return (caller->upstream = loopback_connect(listener)) < 0 ? strerror(errno) : NULL;
}

void pmix_detach(struct caller *caller) {
    /* Its port is the one that is let in, and is about to be anybody's. */
    if (caller == last_caller) loopback_guard(listener);
    close(caller->upstream);
    caller->upstream = -1;
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *place) {
    (void)facts, (void)kind, (void)place;
    remove(path);
    return 0;
}

void pmix_stop(void) {
    if (!directory) return;
    /* The library may be waiting for tasks that were killed. */
    sigset_t alarm_only;
    sigemptyset(&alarm_only);
    sigaddset(&alarm_only, SIGALRM);
    sigprocmask(SIG_UNBLOCK, &alarm_only, NULL);
    alarm(STOP_SECONDS);
    if (listener >= 0) pmix.finalize();
    nftw(directory, remove_entry, 16, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}
