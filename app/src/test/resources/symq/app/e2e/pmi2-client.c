/* Through Slurm's libpmi2, each rank prints what the next one has put, and the first of its host. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int PMI2_Init(int *spawned, int *size, int *rank, int *application);
int PMI2_Job_GetId(char *id, int room);
int PMI2_KVS_Put(const char *key, const char *value);
int PMI2_KVS_Fence(void);
int PMI2_KVS_Get(const char *id, int source, const char *key, char *value, int room, int *length);
int PMI2_Info_PutNodeAttr(const char *key, const char *value);
int PMI2_Info_GetNodeAttr(const char *key, char *value, int room, int *found, int wait);
int PMI2_Info_GetJobAttr(const char *key, char *value, int room, int *found);
int PMI2_Finalize(void);

#define MUST(call) if (call) return fprintf(stderr, "%s failed\n", #call), 1

int main(void) {
    int spawned, size, rank, application, found;
    char id[256], key[32], own[32], next[32], first[32], mapping[64];
    MUST(PMI2_Init(&spawned, &size, &rank, &application));
    MUST(PMI2_Job_GetId(id, sizeof id));
    sprintf(key, "key%d", rank);
    sprintf(own, "v;=%d", rank);
    MUST(PMI2_KVS_Put(key, own));
    if (strcmp(getenv("SLURM_LOCALID"), "0") == 0) MUST(PMI2_Info_PutNodeAttr("first", key));
    MUST(PMI2_Info_GetNodeAttr("first", first, sizeof first, &found, 1));
    MUST(PMI2_KVS_Fence());
    sprintf(key, "key%d", (rank + 1) % size);
    MUST(PMI2_KVS_Get(id, -1, key, next, sizeof next, &found));
    MUST(PMI2_Info_GetJobAttr("PMI_process_mapping", mapping, sizeof mapping, &found));
    printf("%d/%d %s %s %s\n", rank, size, next, first, mapping);
    return PMI2_Finalize();
}
