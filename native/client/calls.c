#include "client.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static int skip(int fd, int64_t offset) {
    if (offset == 0 || lseek(fd, offset, SEEK_SET) >= 0) return 0;
    if (errno != ESPIPE) return errno;
    struct buffer skipped = {0};
    int error = read_up_to(fd, &skipped, (size_t)offset);
    free(skipped.bytes);
    return error;
}

/* Gives its length. */
static int64_t put_content(struct buffer *reply, int fd, int error, int64_t limit) {
    struct buffer content = {0};
    if (!error) error = read_up_to(fd, &content, (size_t)limit);
    put_text(reply, error ? strerror(error) : "");
    put_bytes(reply, content.bytes, content.size);
    free(content.bytes);
    return (int64_t)content.size;
}

/* Whether a command has been given input that cannot be read again. */
static bool input_is_spent;

/* The whole of stdin, as a reply, if the connection was lost while it was read. */
static struct buffer undelivered;

static bool pass_stdin(int connection, int64_t limit) {
    struct buffer reply = {0};
    if (holds_undelivered_input()) {
        append(&reply, undelivered.bytes, undelivered.size);
    } else if (put_content(&reply, STDIN_FILENO, 0, limit) < limit && !input_is_spent) {
        append(&undelivered, reply.bytes, reply.size);
    }
    input_is_spent = true;
    if (!send_frame(connection, REPLY, &reply)) return false;
    free(undelivered.bytes);
    undelivered = (struct buffer){0};
    return true;
}

bool holds_undelivered_input(void) {
    return undelivered.size > 0;
}

void read_file(struct buffer *call, struct buffer *reply) {
    char *path = take_text(call);
    int64_t offset = take_number(call), limit = take_number(call);
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    put_content(reply, fd, fd < 0 ? errno : skip(fd, offset), limit);
    if (fd >= 0 && lseek(fd, 0, SEEK_CUR) < 0) input_is_spent = true;
    close(fd);
    free(path);
}

static void save_file(struct buffer *call, struct buffer *reply) {
    char *path = take_text(call);
    size_t size;
    const char *bytes = take_bytes(call, &size);
    int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NOCTTY, 0666);
    int error = fd < 0 ? errno : write_all(fd, bytes, size);
    if (fd >= 0 && close(fd) != 0 && !error) error = errno;
    put_text(reply, error ? strerror(error) : "");
    free(path);
}

/* Names a symq.cli.Caller.FileKind. Opening makes NFS check what it has cached: a directory's names, a file's size. */
static const char *look_afresh(const char *path, struct stat *facts) {
    char *copy = format("%s", path);
    close(open(dirname(copy), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    free(copy);
    if (stat(path, facts) != 0) return errno == ENOENT || errno == ENOTDIR ? "MISSING" : "UNREACHABLE";
    if (!S_ISREG(facts->st_mode)) return S_ISDIR(facts->st_mode) ? "DIRECTORY" : "SPECIAL";
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    fstat(fd, facts);
    close(fd);
    return "REGULAR";
}

static void inspect(struct buffer *call, struct buffer *reply) {
    char *path = take_text(call);
    struct stat facts = {0};
    put_text(reply, look_afresh(path, &facts));
    put_number(reply, access(path, S_ISDIR(facts.st_mode) ? W_OK | X_OK : W_OK) == 0);
    put_number(reply, access(path, X_OK) == 0);
    put_number(reply, facts.st_size);
    put_number(reply, (int64_t)facts.st_ino);
    put_number(reply, (int64_t)facts.st_dev);
    free(path);
}

static void describe_account(struct buffer *reply) {
    struct passwd *entry = getpwuid(geteuid());
    put_text(reply, entry ? entry->pw_name : "");
    put_text(reply, entry ? entry->pw_dir : "");
}

static void spawn(struct buffer *call, struct buffer *reply, const struct place *place) {
    struct buffer output = {0};
    put_number(reply, spawn_jvm(place, take_list(call), &output, NO_DEADLINE));
    put_bytes(reply, output.bytes, output.size);
    free(output.bytes);
}

static bool write_failed;

void write_output(struct buffer *call) {
    int fd = take_number(call) == STDOUT_FILENO ? STDOUT_FILENO : STDERR_FILENO;
    size_t size;
    const char *bytes = take_bytes(call, &size);
    int error = write_all(fd, bytes, size);
    if (!error) return;
    if (!write_failed && fd == STDOUT_FILENO)
        complain("cannot write the output: %s; the command was carried out all the same, so look with qstat",
                 strerror(error));
    write_failed = true;
    if (error == EPIPE) exit(1); /* SIGPIPE is ignored, or it would have ended us. */
}

int status_after_output(int status) {
    return status == 0 && write_failed ? 1 : status;
}

static void attend_job(struct buffer *call, struct buffer *reply, const struct place *place) {
    char **arguments = take_list(call);
    put_number(reply, attend(place, arguments));
    for (char **word = arguments; *word; word++) free(*word);
    free(arguments);
}

bool answer_call(int connection, enum frame_type type, struct buffer *call, const struct place *place) {
    struct buffer reply = {0};
    switch (type) {
    case READ_STDIN: return pass_stdin(connection, take_number(call));
    case READ_FILE: read_file(call, &reply); break;
    case SAVE_FILE: save_file(call, &reply); break;
    case INSPECT: inspect(call, &reply); break;
    case ACCOUNT: describe_account(&reply); break;
    case SPAWN: spawn(call, &reply, place); break;
    case CLAIM: break;
    case ATTEND: attend_job(call, &reply, place); break;
    default: return false;
    }
    return send_frame(connection, REPLY, &reply);
}
