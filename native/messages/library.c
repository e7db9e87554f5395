/* Finds the MPI library, wherever the program has loaded it, and knows the two binary interfaces. */
#include "messages.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#define VERSION_BYTES 8192
#define CALL_SITES 1024

struct abi abi;
struct library_calls mpi;
static void *library, *library_base;

/* Intel MPI, MVAPICH and Cray's have it too. */
static const struct abi MPICH = {
    .handle_bytes = 4,        .status_bytes = 20,           .source_field = 2,
    .tag_field = 3,           .error_field = 4,             .any_source = -2,
    .no_process = -1,         .truncated = 14,              .in_status = 17,
    .world = 0x44000000,      .self = 0x44000001,           .byte = 0x4c00010d,
    .no_info = 0x1c000000,    .no_request = 0x2c000000,     .errors_are_fatal = 0x54000000,
    .cancelled_field = 1,     .ignored_status = (void *)1, .errors_abort = 0x54000003,
};

/* The program may have its own copy of the object, which is then the one that counts. */
static Handle object_named(const char *name) {
    void *global = dlsym(RTLD_DEFAULT, name);
    return (Handle)(global ? global : dlsym(library, name));
}

static struct abi open_mpi(void) {
    return (struct abi){
        .handle_bytes = sizeof(void *),
        .status_bytes = 4 * sizeof(int) + sizeof(size_t),
        .source_field = 0,
        .tag_field = 1,
        .error_field = 2,
        .cancelled_field = 3,
        .any_source = -1,
        .no_process = -2,
        .truncated = 15,
        .in_status = 18,
        .world = object_named("ompi_mpi_comm_world"),
        .self = object_named("ompi_mpi_comm_self"),
        .byte = object_named("ompi_mpi_byte"),
        .no_info = object_named("ompi_mpi_info_null"),
        .no_request = object_named("ompi_request_null"),
        .errors_are_fatal = object_named("ompi_mpi_errors_are_fatal"),
        .errors_abort = object_named("ompi_mpi_errors_abort"),
        .fatal = dlsym(library, "ompi_mpi_errors_are_fatal_comm_handler"),
        .tells_truncated_length = true,
        .destroys_before_raising = true,
    };
}

static Dl_info object_at(const void *address) {
    Dl_info object;
    return address && dladdr(address, &object) ? object : (Dl_info){.dli_fname = ""};
}

struct loaded {
    size_t skipped;
    const char *name;
};

static int name_one(struct dl_phdr_info *object, size_t size, void *wanted) {
    (void)size;
    struct loaded *loaded = wanted;
    loaded->name = object->dlpi_name;
    return loaded->skipped-- == 0;
}

/* Python loads it in a scope of its own, where RTLD_NEXT does not look. dlopen is not safe within dl_iterate_phdr. */
static void *find_version_function(void) {
    for (size_t index = 0;; index++) {
        struct loaded loaded = {.skipped = index};
        if (!dl_iterate_phdr(name_one, &loaded)) return NULL;
        void *object = dlopen(*loaded.name ? loaded.name : NULL, RTLD_LAZY | RTLD_NOLOAD);
        if (!object) continue;
        void *function = dlsym(object, "PMPI_Get_library_version");
        dlclose(object);
        if (function) return function;
    }
}

static void *own_function(const char *name) {
    void *function = dlsym(library, name);
    if (!function) cannot_check("its MPI library lacks %s", name);
    return function;
}

static void find_library(void) {
    int (*get_version)(char *, int *) = find_version_function();
    Dl_info object = object_at(get_version);
    void *found = get_version ? dlopen(object.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    if (!found) cannot_check("its MPI is no shared library with a profiling interface");
    library = found;
    library_base = object.dli_fbase;

    static char version[VERSION_BYTES];
    int length;
    get_version(version, &length);
    /* Either can be built with the standard's own interface, which is neither of these. */
    bool known = !strstr(basename(object.dli_fname), "mpi_abi") && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__;
    if (known && dlsym(library, "ompi_mpi_comm_world")) abi = open_mpi();
    else if (known && (strstr(version, "MPICH") || strstr(version, "Intel(R) MPI") || strstr(version, "MVAPICH"))) abi = MPICH;
    else cannot_check("%s has the binary interface of neither MPICH nor Open MPI", basename(object.dli_fname));
    abi.has_large_counts = dlsym(library, "PMPI_Recv_c") != NULL;
#define LOOK_UP(name, parameters) mpi.name = own_function("PMPI_" #name);
    LIBRARY_CALLS(LOOK_UP)
}

void resolve(struct entry *entry) {
    if (!library) find_library();
    void *next = dlsym(RTLD_NEXT, entry->name + strlen("P"));
    entry->tool = next && object_at(next).dli_fbase != library_base ? next : NULL;
    /* A program that finds our large-count function by a weak symbol calls it, though its library has none. */
    char name[64] = "";
    size_t length = strlen(entry->name);
    bool large = strcmp(entry->name + length - 2, "_c") == 0;
    memcpy(name, entry->name, large && !abi.has_large_counts ? length - 2 : length);
    entry->own = own_function(name);
}

/* dladdr is slow, so each place is asked about once. A slot holds the address, and below it the answer. */
bool is_librarys_code(const void *address) {
    static _Atomic uint64_t known[CALL_SITES];
    uint64_t place = (uintptr_t)address;
    _Atomic uint64_t *slot = &known[(place ^ place >> 10) % CALL_SITES];
    uint64_t answer = atomic_load_explicit(slot, memory_order_relaxed);
    if (answer >> 1 != place) {
        Dl_info object = object_at(address);
        bool plugin = strncmp(basename(object.dli_fname), "mca_", strlen("mca_")) == 0;
        answer = place << 1 | (object.dli_fbase == library_base || plugin);
        atomic_store_explicit(slot, answer, memory_order_relaxed);
    }
    return answer & 1;
}

/* These three read the usual cases off MPICH's handles and statuses, since asking would cost as much as a message. */
static bool is_mpich(void) { return abi.world == MPICH.world; }

int64_t bytes_of(int64_t count, Handle type) {
    if (count > INT_MAX && !abi.has_large_counts) cannot_check("it passes a count that its MPI library cannot take");
    if (is_mpich() && (uint32_t)type >> 24 == MPICH.byte >> 24) return count * (type >> 8 & 0xff);
    int64_t size = 0;
    if (count > 0) mpi.Type_size_x(type, &size);
    return count * size;
}

int64_t bytes_in(const int *status) {
    if (is_mpich() && !status[abi.cancelled_field]) return (uint32_t)status[0];
    int64_t bytes;
    mpi.Get_elements_x(status, abi.byte, &bytes);
    return bytes;
}

/* MPICH keeps the upper part of the length in that field too. */
bool was_cancelled(const int *status) {
    int cancelled = 0;
    if (status[abi.cancelled_field]) mpi.Test_cancelled(status, &cancelled);
    return cancelled;
}

int class_of(int error) {
    int class = error;
    if (error) mpi.Error_class(error, &class);
    return class;
}

bool may_be_truncation(int error) {
    int class = class_of(error);
    return class == abi.truncated || class == abi.in_status;
}
