/* Version 2 of cgroups has no list of devices. It asks a BPF program instead, which only root may attach. */
#include "shepherd.h"

#include <fcntl.h>
#include <linux/bpf.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#define MAX_MINORS 256

enum { VERDICT, CONTEXT, TYPE, MAJOR, MINOR }; /* registers */

static struct bpf_insn load(int target, int offset) {
    return (struct bpf_insn){.code = BPF_LDX | BPF_MEM | BPF_W, .dst_reg = target, .src_reg = CONTEXT, .off = offset};
}

static struct bpf_insn compute(int operation, int target, int value) {
    return (struct bpf_insn){.code = BPF_ALU64 | operation | BPF_K, .dst_reg = target, .imm = value};
}

static struct bpf_insn skip_if(int subject, int relation, int value, int instructions) {
    return (struct bpf_insn){.code = BPF_JMP | relation | BPF_K, .dst_reg = subject, .imm = value, .off = instructions};
}

/* Returns the descriptor of a program that refuses these character devices, and no others. */
static int load_program(int major, char **minors) {
    struct bpf_insn code[MAX_MINORS + 16], *next = code;
    int count = 0;
    while (count < MAX_MINORS && minors[count]) count++;
    *next++ = load(TYPE, offsetof(struct bpf_cgroup_dev_ctx, access_type));
    *next++ = compute(BPF_AND, TYPE, 0xffff);
    *next++ = load(MAJOR, offsetof(struct bpf_cgroup_dev_ctx, major));
    *next++ = load(MINOR, offsetof(struct bpf_cgroup_dev_ctx, minor));
    *next++ = compute(BPF_MOV, VERDICT, 0);
    *next++ = skip_if(TYPE, BPF_JNE, BPF_DEVCG_DEV_CHAR, count + 1);
    *next++ = skip_if(MAJOR, BPF_JNE, major, count);
    for (int i = 0; i < count; i++) *next++ = skip_if(MINOR, BPF_JEQ, atoi(minors[i]), count - i);
    *next++ = compute(BPF_MOV, VERDICT, 1);
    *next++ = (struct bpf_insn){.code = BPF_JMP | BPF_EXIT};

    union bpf_attr request;
    memset(&request, 0, sizeof request);
    request.prog_type = BPF_PROG_TYPE_CGROUP_DEVICE;
    request.insns = (uintptr_t)code;
    request.insn_cnt = next - code;
    request.license = (uintptr_t) "";
    return syscall(SYS_bpf, BPF_PROG_LOAD, &request, sizeof request);
}

bool filter_devices(const char *group, int major, char **minors) {
    int program = load_program(major, minors), directory = open(group, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    union bpf_attr request;
    memset(&request, 0, sizeof request);
    request.target_fd = directory;
    request.attach_bpf_fd = program;
    request.attach_type = BPF_CGROUP_DEVICE;
    request.attach_flags = BPF_F_ALLOW_MULTI; /* so that a group made inside cannot override it */
    bool attached = syscall(SYS_bpf, BPF_PROG_ATTACH, &request, sizeof request) == 0;
    close(program);
    close(directory);
    return attached;
}
