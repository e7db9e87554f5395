/*
 * Usage: gpu MIB PERCENT [COMMAND...]
 * Prints the UUID of each device that CUDA shows, takes that much memory on the first, and computes there for about that
 * part of the time, until it is ended. With a command, it becomes that instead of computing.
 */
#include <cstdio>
#include <cstdlib>
#include <unistd.h>

static void check(cudaError_t result, const char *what) {
    if (result == cudaSuccess) return;
    fprintf(stderr, "cannot %s: %s\n", what, cudaGetErrorString(result));
    exit(100);
}

__global__ void spin(long long cycles) {
    for (long long start = clock64(); clock64() - start < cycles;) {}
}

static void print_uuid(int device) {
    cudaDeviceProp properties;
    check(cudaGetDeviceProperties(&properties, device), "read a device's properties");
    printf("GPU");
    for (int i = 0; i < 16; i++)
        printf(i == 0 || i == 4 || i == 6 || i == 8 || i == 10 ? "-%02x" : "%02x", (unsigned char)properties.uuid.bytes[i]);
    printf("\n");
}

int main(int count, char **arguments) {
    if (count < 3) {
        fputs("usage: gpu MIB PERCENT [COMMAND...]\n", stderr);
        return 2;
    }
    size_t bytes = (size_t)atol(arguments[1]) << 20;
    int percent = atoi(arguments[2]), devices;
    void *memory;
    check(cudaGetDeviceCount(&devices), "count the devices");
    check(cudaMalloc(&memory, bytes), "take the memory");
    check(cudaMemset(memory, 1, bytes), "fill the memory");
    for (int device = 0; device < devices; device++) print_uuid(device);
    fflush(stdout);
    if (count > 3) {
        execvp(arguments[3], arguments + 3);
        perror(arguments[3]);
        return 127;
    }
    /* A round is about 100 ms on a card that runs at 1.5 GHz. */
    for (;; usleep((100 - percent) * 1000)) {
        if (percent > 0) spin<<<1, 1>>>(percent * 1500000LL);
        check(cudaDeviceSynchronize(), "compute");
    }
}
