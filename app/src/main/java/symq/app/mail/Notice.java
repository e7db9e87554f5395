package symq.app.mail;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import symq.cli.status.job.SilentHost;
import symq.cli.wording.EndWords;
import symq.cli.wording.PreemptionWords;
import symq.model.JobId;
import symq.model.event.Event;
import symq.model.job.Job;
import symq.model.job.Label;
import symq.model.job.Labels.MailOccasion;
import symq.model.job.MailAddress;
import symq.model.outcome.Cause;
import symq.model.outcome.Ending;
import symq.model.outcome.Outcome;
import symq.model.outcome.Setback;
import symq.model.site.Host;
import symq.model.state.Replay;
import symq.model.state.State;
import symq.model.text.OsText;
import symq.model.text.Times;

/** One message, in PBS's form. Nothing that a user chose stands in a header but addresses, which are plain. */
record Notice(List<String> recipients, String text) {
    private static final String PREEMPTION = "Preemption: ";

    /** The mail that an entry calls for. It replays nothing unless some job wants mail of that kind. */
    static List<Notice> allFor(State before, List<Event> events, State after) {
        var notices = new ArrayList<Notice>();
        State state = null;
        int replayed = 0;
        for (int i = 0; i < events.size(); i++) {
            Event event = events.get(i);
            if (mayCallForMail(event, before)) {
                State start = state == null ? before.entering(after.position(), after.time()) : state;
                state = Replay.replay(start, events.subList(replayed, i));
                replayed = i;
                if (event instanceof Event.Started started) {
                    addBegins(state, started, notices);
                } else if (event instanceof Event.Finished finished) {
                    Job job = Replay.finishedJob(state, finished);
                    addEnd(state, job, finished.outcome(), isDeletedByOwner(job, finished.outcome(), events), notices);
                } else if (event instanceof Event.Requeued(var attempt, Setback(Cause.Preempted cause, var _))) {
                    addPreemption(state, attempt.job(), cause, notices);
                }
            }
            if (event instanceof Event.ContactChanged changed && changed.contact() == Host.Contact.LOST) {
                addSilence(after, changed.host(), notices);
            }
        }
        return notices;
    }

    private static boolean mayCallForMail(Event event, State before) {
        return switch (event) {
            case Event.Started started -> mayWant(before, started.attempt().job(), MailOccasion.BEGIN);
            case Event.Finished(var job, var outcome) ->
                isClean(outcome)
                        ? mayWant(before, job, MailOccasion.END)
                        : mayWant(before, job, MailOccasion.ABORT, MailOccasion.END, MailOccasion.FAILURE);
            case Event.Requeued(var attempt, Setback(Cause.Preempted _, var _)) ->
                mayWant(before, attempt.job(), MailOccasion.ABORT);
            default -> false;
        };
    }

    private static boolean isClean(Outcome outcome) {
        return outcome.succeeded() && outcome.causes().isEmpty();
    }

    /** A job that the entry itself submits is not there to be asked. */
    private static boolean mayWant(State before, JobId id, MailOccasion... occasions) {
        return before.job(id)
                .or(() -> id.isTask() ? before.job(id.array()) : Optional.empty())
                .map(job -> Stream.of(occasions).anyMatch(points(job, before)::contains))
                .orElse(true);
    }

    /** PBS's default holds only where the site has set mail up: elsewhere, nobody gets mail unasked. */
    private static List<MailOccasion> points(Job job, State state) {
        List<MailOccasion> asked = job.spec().labels().mailOn();
        return asked.isEmpty() && state.site().settings().hooks().sendmail() != null
                ? List.of(MailOccasion.ABORT)
                : asked;
    }

    private static boolean wants(Job job, State state, MailOccasion point) {
        List<MailOccasion> points = points(job, state);
        return points.contains(point) && (!job.id().isTask() || points.contains(MailOccasion.EACH_TASK));
    }

    private static void addBegins(State state, Event.Started started, List<Notice> notices) {
        JobId id = started.attempt().job();
        Optional<Job> array = id.isTask() ? state.job(id.array()) : Optional.empty();
        array.filter(whole -> !whole.hasStarted() && wants(whole, state, MailOccasion.BEGIN))
                .ifPresent(whole -> notices.add(about(whole, state, List.of("Begun execution"))));
        state.job(id)
                .or(() -> array.map(whole -> whole.task(id.index())))
                .filter(job -> wants(job, state, MailOccasion.BEGIN) && job.retried() == 0)
                .ifPresent(job -> {
                    var lines = new ArrayList<>(List.of(
                            "Begun execution",
                            "exec_host=" + started.slices().getFirst().host()));
                    Optional.ofNullable(state.keptRooms().get(id))
                            .flatMap(room ->
                                    PreemptionWords.on(state.site().name()).displaced(room.displaced()))
                            .ifPresent(clause -> lines.add(PREEMPTION + clause));
                    notices.add(about(job, state, lines));
                });
    }

    /** Giving way is routine, so it is not for those who have mail by default, or who only want to hear of failure. */
    private static void addPreemption(State state, JobId id, Cause.Preempted cause, List<Notice> notices) {
        state.job(id)
                .filter(job -> wants(job, state, MailOccasion.ABORT)
                        && !job.spec().labels().mailOn().isEmpty()
                        && !wants(job, state, MailOccasion.FAILURE))
                .ifPresent(job -> notices.add(about(
                        job,
                        state,
                        List.of(
                                "Queued again",
                                PREEMPTION
                                        + PreemptionWords.on(state.site().name())
                                                .requeued(cause)))));
    }

    /** Whoever would hear of a job's end hears that it may never come. An array gets one message. */
    private static void addSilence(State state, String host, List<Notice> notices) {
        state.jobsOn(host).stream()
                .map(job -> job.id().isTask() ? job.id().array() : job.id())
                .distinct()
                .flatMap(id -> state.job(id).stream())
                .filter(job -> Stream.of(MailOccasion.ABORT, MailOccasion.END, MailOccasion.FAILURE)
                        .anyMatch(point -> wants(job, state, point)))
                .forEach(job -> Optional.ofNullable(SilentHost.notes(
                                        state, job.id()::equals, state.site().zone())
                                .get(host))
                        .ifPresent(note -> notices.add(about(job, state, List.of("Waiting for a silent host", note)))));
    }

    /** An array's outcome does not say who deleted its tasks, but the entry that ends it does. */
    private static boolean isDeletedByOwner(Job job, Outcome outcome, List<Event> entry) {
        String owner = job.owner().name();
        return outcome.causes().equals(List.of(new Cause.Deleted(owner)))
                || (outcome.causes().equals(List.of(new Cause.AllTasksDeleted()))
                        && entry.stream()
                                .anyMatch(event -> event instanceof Event.TasksDropped dropped
                                        && dropped.array().equals(job.id())
                                        && dropped.by().equals(owner)));
    }

    private static void addEnd(State state, Job job, Outcome outcome, boolean byOwner, List<Notice> notices) {
        Integer status = outcome.exitStatus();
        // An array's remark counts its failed tasks, and a script that fails was not aborted.
        boolean remarked = job.id().isArray()
                ? job.progress().aborted() > 0
                : !outcome.causes().isEmpty();
        boolean ran = status != null;
        boolean bySymq = !(outcome.ending() instanceof Ending.Exited || outcome.ending() instanceof Ending.Signalled);
        boolean wanted = (!byOwner && (bySymq || remarked) && wants(job, state, MailOccasion.ABORT))
                || (ran && wants(job, state, MailOccasion.END))
                || (ran && !outcome.succeeded() && wants(job, state, MailOccasion.FAILURE));
        if (!wanted) {
            return;
        }
        var lines = new ArrayList<>(
                EndWords.inMail(outcome, !byOwner && bySymq, state.site().name()));
        if (ran) {
            lines.add("Exit_status=" + status);
        }
        // An array has used nothing itself.
        if (ran && !job.id().isArray()) {
            lines.add("resources_used.cput=" + Times.format(outcome.usage().cpuTime()));
            lines.add("resources_used.mem=" + (outcome.usage().peakMemoryBytes() >> 10) + "kb");
            lines.add("resources_used.walltime=" + Times.format(outcome.usage().walltime()));
        }
        String preemptions = PreemptionWords.on(state.site().name()).all(job);
        if (!preemptions.isEmpty()) {
            lines.add(PREEMPTION + preemptions);
        }
        notices.add(about(job, state, lines));
    }

    /** A request may not have come through {@code qsub}, so addresses are checked again. */
    private static Notice about(Job job, State state, List<String> news) {
        List<String> recipients =
                MailAddress.split(requireNonNullElse(
                                job.spec().labels().get(Label.MAIL_TO),
                                job.owner().name()))
                        .stream()
                        .filter(MailAddress::isPlain)
                        .distinct()
                        .toList();
        String id = job.id().on(state.site().name());
        Stream<String> head = Stream.of(
                // A line each, since a header's line has a limit.
                "To: " + String.join(",\n ", recipients),
                "Subject: PBS JOB " + id,
                "Auto-Submitted: auto-generated",
                "MIME-Version: 1.0",
                "Content-Type: text/plain; charset=UTF-8",
                "Content-Transfer-Encoding: 8bit",
                "");
        Stream<String> body = Stream.concat(
                Stream.of(
                        "PBS Job Id: " + id,
                        "Job Name:   " + job.spec().name(),
                        "Job Owner:  " + job.owner().name()),
                news.stream());
        return new Notice(
                recipients,
                Stream.concat(head, body.map(OsText::printable)).collect(Collectors.joining("\n", "", "\n")));
    }
}
