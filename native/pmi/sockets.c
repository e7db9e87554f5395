/* Any user can reach a loopback port or an abstract name, so here is how a caller's user is known. */
#include "pmi.h"

#include <errno.h>
#include <linux/filter.h>
#include <linux/inet_diag.h>
#include <linux/netlink.h>
#include <linux/sock_diag.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#define IP_SOURCE_OFFSET 12

static int close_failed(int socket) {
    int cause = errno;
    close(socket);
    errno = cause;
    return -1;
}

static struct sockaddr_in loopback(int port) {
    return (struct sockaddr_in){.sin_family = AF_INET, .sin_port = htons(port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
}

static int bound_socket(int flags) {
    int made = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | flags, 0), on = 1;
    if (made < 0) return -1;
    setsockopt(made, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    struct sockaddr_in address = loopback(0);
    return bind(made, (struct sockaddr *)&address, sizeof address) == 0 ? made : close_failed(made);
}

int loopback_listen(void) {
    int listener = bound_socket(SOCK_NONBLOCK);
    return listener < 0 || listen(listener, SOMAXCONN) == 0 ? listener : close_failed(listener);
}

int loopback_port(int socket) {
    struct sockaddr_in address = {0};
    socklen_t length = sizeof address;
    bool named = getsockname(socket, (struct sockaddr *)&address, &length) == 0 && address.sin_family == AF_INET;
    return named ? ntohs(address.sin_port) : -1;
}

/* False if the kernel cannot be asked. */
static bool ask_kernel(const struct sockaddr_in *far, int near_port, uid_t *user, ino_t *inode) {
    struct {
        struct nlmsghdr header;
        struct inet_diag_req_v2 body;
    } question = {
        {.nlmsg_len = sizeof question, .nlmsg_type = SOCK_DIAG_BY_FAMILY, .nlmsg_flags = NLM_F_REQUEST},
        {.sdiag_family = AF_INET, .sdiag_protocol = IPPROTO_TCP, .idiag_states = ~0U,
         .id = {.idiag_sport = far->sin_port, .idiag_src = {far->sin_addr.s_addr}, .idiag_dport = htons(near_port),
                .idiag_dst = {htonl(INADDR_LOOPBACK)}, .idiag_cookie = {INET_DIAG_NOCOOKIE, INET_DIAG_NOCOOKIE}}},
    };
    struct {
        struct nlmsghdr header;
        struct inet_diag_msg body;
    } answer;
    int kernel = socket(AF_NETLINK, SOCK_DGRAM | SOCK_CLOEXEC, NETLINK_SOCK_DIAG);
    if (kernel < 0) return false;
    bool answered = send(kernel, &question, sizeof question, 0) > 0 && recv(kernel, &answer, sizeof answer, 0) == sizeof answer &&
                    answer.header.nlmsg_type == SOCK_DIAG_BY_FAMILY;
    close(kernel);
    /* For want of the connection, the kernel may answer with a socket that listens on the same port. */
    if (!answered || answer.body.idiag_state == TCP_LISTEN) return false;
    *user = answer.body.idiag_uid;
    *inode = answer.body.idiag_inode;
    return true;
}

/* The same, for a kernel without sock_diag. It reads every socket of the machine. */
static bool search_table(const struct sockaddr_in *far, int near_port, uid_t *user, ino_t *inode) {
    FILE *table = fopen("/proc/net/tcp", "re");
    if (!table) return false;
    bool found = false;
    for (char line[256]; !found && fgets(line, sizeof line, table);) {
        unsigned address, port, other_address, other_port;
        unsigned long number = 0;
        found = sscanf(line, "%*d: %x:%x %x:%x %*s %*s %*s %*s %u %*s %lu", &address, &port, &other_address, &other_port, user,
                       &number) == 6 &&
                address == far->sin_addr.s_addr && port == ntohs(far->sin_port) && other_address == htonl(INADDR_LOOPBACK) &&
                (int)other_port == near_port;
        *inode = number;
    }
    fclose(table);
    return found;
}

ino_t loopback_caller(int connection) {
    struct sockaddr_in far = {0};
    socklen_t length = sizeof far;
    if (getpeername(connection, (struct sockaddr *)&far, &length) != 0) return 0;
    uid_t user;
    ino_t inode;
    int port = loopback_port(connection);
    bool found = ask_kernel(&far, port, &user, &inode) || search_table(&far, port, &user, &inode);
    /* A socket that is already closed seems to be root's, but has no inode. */
    return found && user == geteuid() ? inode : 0;
}

/* A TCP socket's filter sees each packet from its TCP header on, and a connection keeps the filter that let it in. */
static bool admit_only(int listener, unsigned port) {
    struct sock_filter code[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, SKF_NET_OFF + IP_SOURCE_OFFSET),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, INADDR_LOOPBACK, 0, 3),
        BPF_STMT(BPF_LD | BPF_H | BPF_ABS, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, port, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, UINT_MAX),
        BPF_STMT(BPF_RET | BPF_K, 0),
    };
    struct sock_fprog program = {sizeof code / sizeof *code, code};
    return setsockopt(listener, SOL_SOCKET, SO_ATTACH_FILTER, &program, sizeof program) == 0;
}

bool loopback_guard(int listener) { return admit_only(listener, UINT_MAX); }

/* The new socket's port stays admitted, since the handshake's last packet may still be on its way. */
int loopback_connect(int listener) {
    int made = bound_socket(0);
    if (made < 0) return -1;
    struct sockaddr_in address = loopback(loopback_port(listener));
    bool connected = admit_only(listener, loopback_port(made)) && connect(made, (struct sockaddr *)&address, sizeof address) == 0;
    return connected ? made : close_failed(made);
}

bool is_own_user(int unix_socket) {
    struct ucred peer;
    socklen_t length = sizeof peer;
    return getsockopt(unix_socket, SOL_SOCKET, SO_PEERCRED, &peer, &length) == 0 && peer.uid == geteuid();
}

bool send_all(int socket, const void *data, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t sent = send(socket, (const char *)data + done, size - done, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR) return false;
        if (sent > 0) done += sent;
    }
    return true;
}

union passed {
    struct cmsghdr header;
    char room[CMSG_SPACE(MOST_PASSED * sizeof(int))];
};

bool send_descriptors(int socket, int number, const int *descriptors, int count) {
    union passed passed = {.room = {0}};
    passed.header = (struct cmsghdr){.cmsg_len = CMSG_LEN(count * sizeof(int)), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    memcpy(CMSG_DATA(&passed.header), descriptors, count * sizeof(int));
    struct msghdr message = {.msg_iov = &(struct iovec){&number, sizeof number}, .msg_iovlen = 1, .msg_control = &passed,
                             .msg_controllen = CMSG_SPACE(count * sizeof(int))};
    return sendmsg(socket, &message, MSG_NOSIGNAL) == sizeof number;
}

int receive_descriptors(int socket, int *number, int descriptors[MOST_PASSED]) {
    union passed passed;
    struct msghdr message = {.msg_iov = &(struct iovec){number, sizeof *number}, .msg_iovlen = 1, .msg_control = &passed,
                             .msg_controllen = CMSG_LEN(MOST_PASSED * sizeof(int))};
    if (recvmsg(socket, &message, MSG_CMSG_CLOEXEC) != sizeof *number || !CMSG_FIRSTHDR(&message)) return 0;
    int count = (passed.header.cmsg_len - CMSG_LEN(0)) / sizeof(int);
    memcpy(descriptors, CMSG_DATA(&passed.header), count * sizeof(int));
    return count;
}
