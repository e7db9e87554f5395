/* load LIBRARY [WORD]: calls the library's function `run`. It is not linked to MPI, and loads it as mpi4py does. */
#include <dlfcn.h>
#include <stdio.h>

int main(int count, char **words) {
    void *library = dlopen(words[1], RTLD_NOW | RTLD_GLOBAL);
    int (*run)(const char *) = library ? dlsym(library, "run") : NULL;
    if (run) return run(count > 2 ? words[2] : "");
    fprintf(stderr, "%s\n", dlerror());
    return 1;
}
