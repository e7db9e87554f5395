/* One attempt from start to end. The current directory is the attempt's. */
#include "output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* Later versions of systemd-tmpfiles do not clean a directory that is locked. The descriptor stays open for good. */
static void protect_from_cleaners(const char *directory) {
    int fd = open(directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd >= 0) flock(fd, LOCK_SH | LOCK_NB);
}

/* The sticky bit keeps systemd-tmpfiles from removing it. */
static void note_pid(void) {
    int fd = open("pid", O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (fd < 0) return;
    dprintf(fd, "%d\n", getpid());
    fchmod(fd, S_ISVTX | 0644);
    close(fd);
}

static void run_script(const struct spec *spec, struct control *control, int record_fd, struct record *record,
                       const int failures[2]) {
    cgroups_make(spec);
    if ((record->session = fork()) < 0) {
        record->session = 0;
        record_fork_failure(record);
        cgroups_remove();
        return;
    }
    if (record->session == 0) {
        /* It may block long before its exec would close this. */
        close(control->listener);
        start_job(spec, spec_text(spec, "before") ? PROGRAM_ONLY : WHOLE_START, failures[1]);
    }
    record_write(record_fd, record);
    cgroups_sweep();

    watch_job(spec, control, record_fd, record);
    cgroups_remove();
    if (record->state == RUNNING) record->state = spec_text(spec, "program") || record->status ? EXITED : RELEASED;
    if (read(failures[0], &record->failure, sizeof record->failure) > 0) record->state = FAILED;
}

static void run_job(const struct spec *spec, struct control *control, int record_fd, struct record *record,
                    const int failures[2]) {
    if (!spec_text(spec, "before")) {
        run_script(spec, control, record_fd, record, failures);
    } else {
        if (!prepare_job(spec, control, record, failures)) return;
        if (run_steps_before(spec, control, record)) run_script(spec, control, record_fd, record, failures);
    }
    run_steps_after(spec, control, record);
}

static void shepherd(struct control *control, int record_fd, struct record *record) {
    struct spec spec;
    int failures[2];
    if (!spec_read("spec", &spec) || unlink("spec") != 0 || prctl(PR_SET_CHILD_SUBREAPER, 1) != 0 ||
        pipe2(failures, O_CLOEXEC | O_NONBLOCK) != 0) {
        record_fork_failure(record);
        return;
    }
    control->owner = spec_number(&spec, "uid");
    if (spec_text(&spec, "gpus")) note_pid();
    output_locks_prepare();
    run_job(&spec, control, record_fd, record, failures);
    output_release(&spec);
}

int run_attempt(int started) {
    struct control control = {0};
    int record_fd = open("record", O_WRONLY | O_CLOEXEC | O_NOFOLLOW);
    /* The spec is read only after the claim: a handler that removes it and then sees no marker knows that none will start. */
    if (record_fd < 0 || !control_claim_marker(&control)) return errno;
    close(started);
    control.directory = getcwd(NULL, 0);
    control.record_fd = record_fd;
    protect_from_cleaners(".");
    protect_from_cleaners("..");
    find_scratch();

    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    struct record record = {.state = RUNNING, .began_ms = now.tv_sec * 1000LL + now.tv_nsec / 1000000};
    if (fork_under_keeper(control.directory)) shepherd(&control, record_fd, &record);
    else record_fork_failure(&record);
    record_write(record_fd, &record);
    clear_job_files();

    /* For when the file is gone, or on a full copy-on-write disk. */
    control_send_record(&control, &record);
    return 0;
}
