package symq.cli.wording;

import static symq.cli.wording.PbsError.BAD_STATE;
import static symq.cli.wording.PbsError.EXPIRED;
import static symq.cli.wording.PbsError.ILLEGAL_VALUE;
import static symq.cli.wording.PbsError.JOB_FINISHED;
import static symq.cli.wording.PbsError.NOT_RERUNNABLE;
import static symq.cli.wording.PbsError.OVERTAKEN;
import static symq.cli.wording.PbsError.OVER_LIMIT;
import static symq.cli.wording.PbsError.QUEUE_DISABLED;
import static symq.cli.wording.PbsError.RESERVATION_REFUSED;
import static symq.cli.wording.PbsError.RUNNING;
import static symq.cli.wording.PbsError.SITE_CHANGED;
import static symq.cli.wording.PbsError.SYSTEM;
import static symq.cli.wording.PbsError.TARGET_FINISHED;
import static symq.cli.wording.PbsError.TOO_MANY_JOBS;
import static symq.cli.wording.PbsError.UNAUTHORIZED;
import static symq.cli.wording.PbsError.UNKNOWN_HOST;
import static symq.cli.wording.PbsError.UNKNOWN_JOB;
import static symq.cli.wording.PbsError.UNKNOWN_QUEUE;
import static symq.cli.wording.PbsError.UNKNOWN_RESERVATION;
import static symq.cli.wording.PbsError.UNKNOWN_RESOURCE;

import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import symq.cli.wording.PbsError.Worded;
import symq.model.JobId;
import symq.model.Limits;
import symq.model.agenda.Firing;
import symq.model.request.Attribute;
import symq.model.request.Reason;
import symq.model.request.Refusal;
import symq.model.request.Rule;
import symq.model.text.Names;
import symq.model.text.Sizes;
import symq.model.text.Times;

/** A refusal as PBS's error, and the cause and the remedy that follow its message. */
public final class Refusals {
    private static final int IDS_SHOWN = 5;

    private final @Nullable JobId job;

    private Refusals(@Nullable JobId job) {
        this.job = job;
    }

    public static PbsError error(Refusal refusal) {
        return new Refusals(refusal.job()).word(refusal.reason()).error();
    }

    /** May be empty. */
    public static String detail(Refusal refusal) {
        return new Refusals(refusal.job()).word(refusal.reason()).detail();
    }

    /** A clause that stands without its error's message. */
    public static String clause(Reason reason) {
        Worded worded = new Refusals(null).word(reason);
        return reason instanceof Reason.Unknown unknown
                        && (unknown.noun() == Reason.Noun.RESOURCE
                                || unknown.noun() == Reason.Noun.HOST
                                || unknown.noun() == Reason.Noun.QUEUE)
                ? "unknown " + unknown.noun().name().toLowerCase(Locale.ROOT) + " " + worded.detail()
                : worded.detail();
    }

    /** Why a recurring job's firing was skipped. */
    public static String clause(Firing.Skipped why, String siteName) {
        return switch (why) {
            case Firing.Held _ -> "the job was held";
            case Firing.Overlapped(var earlier) -> earlier.on(siteName) + " had not finished";
            case Firing.Refused(var reason) -> clause(reason);
            case Firing.Migrated(var text) -> text;
        };
    }

    private Worded word(Reason reason) {
        return switch (reason) {
            case Reason.Broken(var rule) -> word(rule);
            case Reason.Blocked(var obstacle, var name) -> word(obstacle, name);
            case Reason.OutOfRange(var attribute) -> ILLEGAL_VALUE.with(nameOf(attribute) + " is out of range");
            case Reason.TooLarge(long processors, long chunks) ->
                OVER_LIMIT.with("%d processors in %d chunks, but the limit for one job is %d in %d"
                        .formatted(processors, chunks, Limits.PROCESSORS_PER_JOB, Limits.CHUNKS_PER_JOB));
            case Reason.Unknown unknown -> word(unknown);
            case Reason.WrongScope(var name, boolean siteWide) ->
                ILLEGAL_VALUE.with((siteWide
                                ? "%s is counted over the whole site; ask for it outside select, as -l %1$s=N"
                                : "%s is counted by field; ask for it in a chunk, as -l select=1:%1$s=N")
                        .formatted(name));
            case Reason.QueueDisabled(var queue, var open) ->
                QUEUE_DISABLED.with("queue %s takes no new jobs; %s".formatted(queue, instead(open)));
            case Reason.NotQueueUser(var user, var queue, var open) ->
                UNAUTHORIZED.with(
                        "%s is not among the users or groups of queue %s; %s".formatted(user, queue, instead(open)));
            case Reason.NotReservationUser(var id, var owner) ->
                UNAUTHORIZED.with(
                        "reservation %s is for %s and the users that pbs_rstat -f lists".formatted(id, owner));
            case Reason.TooManyJobs(var user, long jobs, int most) ->
                TOO_MANY_JOBS.with(
                        "%s has %d unfinished jobs, and max_queued is %d; wait for some to end, or use an array"
                                .formatted(user, jobs, most));
            case Reason.OverCap cap -> word(cap);
            case Reason.OverWalltime(var queue, var asked, var most) ->
                OVER_LIMIT.with("walltime=%s, but queue %s allows %s per job; ask for less or choose another queue"
                        .formatted(Times.format(asked), queue, Times.format(most)));
            case Reason.OutlastsReservation(var id, var asked, var left) ->
                OVER_LIMIT.with("walltime=%s, but reservation %s has %s left for it; ask for less, or give no walltime"
                        .formatted(Times.format(asked), id, Times.format(left)));
            case Reason.DoesNotFit(var misfit) -> OVER_LIMIT.with(MisfitWords.of(misfit));
            case Reason.Barred(var violation) -> OVER_LIMIT.with(ViolationWords.sentence(violation));
            case Reason.InQueue(var queue, var why) -> word(why).after("in queue " + queue + ": ");
            case Reason.OfComponent(int _, var name, var why) -> word(why).after("component " + name + ": ");
            case Reason.BadDependency(var condition, var flaw, var site) ->
                word(flaw).after("depend=" + DependWords.of(condition, site) + " ");
            case Reason.Frozen(var attributes) ->
                RUNNING.with(attributes.stream().map(Refusals::frozenNameOf).collect(Collectors.joining("; "))
                        + ": only walltime, cput, mail, retries, holds and the name can change now");
            case Reason.NoSuchSignal(int signal) -> ILLEGAL_VALUE.with("there is no signal " + signal);
            case Reason.NoSuchRank(int rank, long ranks) ->
                ILLEGAL_VALUE.with("it has no process " + rank + ", only 0 to " + (ranks - 1));
            case Reason.NoSuchGpu(String host, int device, int gpus) ->
                ILLEGAL_VALUE.with("host %s has no GPU %d; %s"
                        .formatted(
                                host, device, gpus == 0 ? "it has none" : "symq gpus lists its " + gpus + ", from 0"));
            case Reason.ForcedTooLong(long days) ->
                ILLEGAL_VALUE.with("a mode is forced for more than no time and at most " + days + " days");
            case Reason.HostHasJobs(var host, int jobs, var first, var site) ->
                BAD_STATE.with(
                        "%d job(s) are still on %s, such as %s; let them end, or if it is down, run symq dead %2$s"
                                .formatted(jobs, host, first.on(site)));
            case Reason.Overbooked(var others) ->
                RESERVATION_REFUSED.with("too little is left at that time beside %s; see pbs_rstat"
                        .formatted(Names.some(others, IDS_SHOWN)));
            case Reason.JobsMayLast(var jobs, int more, var site) ->
                RESERVATION_REFUSED.with(
                        "running jobs may last into it, by their walltime or for lack of one: %s%s; start later, or end them"
                                .formatted(
                                        jobs.stream().map(id -> id.on(site)).collect(Collectors.joining(", ")),
                                        more == 0 ? "" : " and " + more + " more"));
            case Reason.Unbookable(var why) -> RESERVATION_REFUSED.with(clause(why));
            case Reason.Reported(var by, var text) ->
                switch (by) {
                    case CRON -> ILLEGAL_VALUE.with("--cron: " + text);
                    case SITE_FILE -> ILLEGAL_VALUE.with(text);
                    case KEPT_PAYLOAD -> BAD_STATE.with(text);
                    case SPOOL -> SYSTEM.with("the manager says: " + text);
                };
            case Reason.More(long jobs, var like) -> word(like).error().with("for " + jobs + " more of the jobs named");
            case Reason.Migrated(var code, var text) ->
                PbsError.valueOf(code.name()).with(text);
        };
    }

    private Worded word(Rule rule) {
        return switch (rule) {
            case WAITED_TOO_LONG -> EXPIRED.with("it waited too long for a manager");
            case UNREADABLE -> SYSTEM.with("the manager could not read it; see its log");
            case UNDECIDABLE -> ILLEGAL_VALUE.with("the manager could not decide it; see its log");
            case TOO_MANY_JOBS_NAMED ->
                ILLEGAL_VALUE.with("one command takes " + Limits.JOBS_PER_REQUEST + " jobs at most");
            case SUBMISSION_STALLED -> EXPIRED.with("the submission stalled for too long; submit it again");
            case NO_JOBS_AS_ROOT ->
                UNAUTHORIZED.with(
                        "a shared spool runs no jobs as root; submit as an ordinary user, or set allow_root in the site file");
            case RUN_FILE_PLACES_ITSELF ->
                ILLEGAL_VALUE.with(
                        "pins, wishes and pragmas say where a run file's processes go; place= may only be free, excl or exclhost");
            case INTERACTIVE_NOT_RERUNNABLE -> ILLEGAL_VALUE.with("an interactive job cannot be rerunnable");
            case RECURRING_STANDS_ALONE ->
                ILLEGAL_VALUE.with("a recurring job can have no start time, array or dependency");
            case TOO_MANY_RECURRING ->
                OVER_LIMIT.with(
                        "a user may have " + Limits.RECURRING_JOBS_PER_USER + " recurring jobs; end one with qdel");
            case NO_FIRING_LEFT -> ILLEGAL_VALUE.with("--cron: all the times that it names have passed");
            case RESERVATION_IN_LIST ->
                ILLEGAL_VALUE.with("a reservation cannot be one of several queues; name it alone");
            case PREEMPTIBLE_MUST_RERUN ->
                ILLEGAL_VALUE.with(
                        "a --preemptible job gives way by being queued again, so it must be rerunnable, and cannot be interactive");
            case RETRIED_MUST_RERUN ->
                ILLEGAL_VALUE.with(
                        "--retries queues the job again, so it must be rerunnable, and cannot be interactive");
            case CONTINUED_MUST_RERUN ->
                ILLEGAL_VALUE.with(
                        "--continue queues the job again, so it must be rerunnable, and cannot be interactive");
            case GPU_SHARE_NOT_EXCLUSIVE ->
                ILLEGAL_VALUE.with("an exclusive job gets whole cards, so it cannot ask for a share of one");
            case GPU_SHARE_NOT_RESERVED ->
                ILLEGAL_VALUE.with("a reservation holds whole cards, which its jobs may then share; ask with ngpus");
            case PREEMPTIBLE_IN_RESERVATION ->
                ILLEGAL_VALUE.with("the jobs of a reservation never give way, so they cannot be --preemptible");
            case NO_SUCH_JOB -> UNKNOWN_JOB.with("");
            case JOB_FINISHED -> JOB_FINISHED.with("");
            case NOT_OWNER -> UNAUTHORIZED.with("");
            case NOT_RUNNING -> BAD_STATE.with("it is not running");
            case MAKING_WAY ->
                BAD_STATE.with("it is suspended to make way, and resumes by itself when it has its processors back");
            case NOT_SUSPENDED -> BAD_STATE.with("it is not suspended");
            case SUSPENDED -> BAD_STATE.with("it is suspended; resume or delete it");
            case ENDING -> BAD_STATE.with("it is ending");
            case NOT_RERUNNABLE -> NOT_RERUNNABLE.with("");
            case TOO_MANY_REQUEUES ->
                BAD_STATE.with("it has been queued again " + Limits.REQUEUES_PER_JOB + " times, which is the limit");
            case TAKES_NO_SIGNAL -> BAD_STATE.with("");
            case TOO_MANY_SIGNALS ->
                BAD_STATE.with("a run takes " + Limits.SIGNALS_PER_ATTEMPT + " signals at most; qdel still ends it");
            case HAS_NO_RANKS -> ILLEGAL_VALUE.with("--rank is for the jobs of run files");
            case OPERATORS_HOLD -> UNAUTHORIZED.with("only operators set or release holds other than u");
            case HOLDS_ARE_THE_ARRAYS -> BAD_STATE.with("holds are on the whole array" + itsArray());
            case TASKS_OUT_OF_RANGE -> ILLEGAL_VALUE.with("the range of tasks is out of bounds");
            case TOO_MANY_RANGES ->
                ILLEGAL_VALUE.with("that would leave it in more than " + Limits.ARRAY_RANGES
                        + " pieces; delete whole ranges, or have the script skip those tasks");
            case OPERATORS_HIDE_OTHERS -> UNAUTHORIZED.with("only operators hide the jobs of other users");
            case HIDDEN_OUT_OF_RANGE -> ILLEGAL_VALUE.with("the jobs to hide are out of range");
            case ALTER_THE_ARRAY -> BAD_STATE.with("change the whole array" + itsArray());
            case NOT_AN_ARRAY -> ILLEGAL_VALUE.with("max_run_subjobs is for arrays");
            case RUNNING_CANNOT_MOVE -> BAD_STATE.with("a running job cannot move");
            case TASKS_UNDER_WAY -> BAD_STATE.with("some of its tasks are under way");
            case APPLICATION_IS_FIXED ->
                ILLEGAL_VALUE.with("an application's resources are those of its file; submit it again");
            case COMPONENT_IS_FIXED -> ILLEGAL_VALUE.with("of a component's resources, only time limits can change");
            case RECURRING_CANNOT_WAIT -> ILLEGAL_VALUE.with("a recurring job can have no start time or dependency");
            case STARTED_CANNOT_WAIT -> BAD_STATE.with("depend cannot change once a job has started");
            case OPERATORS_RAISE_LIMITS -> UNAUTHORIZED.with("only an operator can raise the cput of a running job");
            case WALLTIME_USED_UP ->
                ILLEGAL_VALUE.with(
                        "it has run for longer than that, and would end at once; a day is 24:00:00. To end it, delete it");
            case WARNED_TO_CONTINUE ->
                BAD_STATE.with(
                        "it has had its warning, so this run ends and --continue starts the next; lengthen that one");
            case TOO_MANY_DEPENDENCIES ->
                OVER_LIMIT.with("one command sets " + Limits.TASKS_NAMED_SINGLY + " dependencies at most");
            case TARGET_FINISHED -> TARGET_FINISHED.with("one that -W depend names, just now; try again");
            case SITE_CHANGED ->
                SITE_CHANGED.with("someone else has just changed the site, so nothing was changed; try again");
            case COMMAND_TOO_LONG ->
                ILLEGAL_VALUE.with("a command is recorded in " + Limits.COMMENT_CHARS + " characters");
            case COMMENT_TOO_LONG -> ILLEGAL_VALUE.with("a comment may have " + Limits.COMMENT_CHARS + " characters");
            case BAD_PERIOD ->
                ILLEGAL_VALUE.with("the end must be after the start, in the future, and before the year 10000");
            case BAD_NAME -> ILLEGAL_VALUE.with("a name has 1 to " + Limits.LABEL_CHARS + " characters");
            case NO_HOSTS_NAMED -> ILLEGAL_VALUE.with("give either resources, or hosts for maintenance");
            case TOO_MANY_USERS ->
                ILLEGAL_VALUE.with("a reservation lists " + Limits.USERS_PER_RESERVATION + " users at most");
            case TOO_MANY_RESERVATIONS ->
                RESERVATION_REFUSED.with("a site holds " + Limits.RESERVATIONS + " at most; delete one with pbs_rdel");
            case TOO_FEW_HOSTS_UP -> RESERVATION_REFUSED.with("too few hosts are up and on line; see pbsnodes -l");
        };
    }

    private static Worded notLonger(String consequence) {
        return OVER_LIMIT.with("with that walltime it would " + consequence + "; ask for less, or ask an operator");
    }

    private static Worded word(Reason.Obstacle obstacle, String name) {
        return switch (obstacle) {
            case OPERATORS_ONLY ->
                UNAUTHORIZED.with("only the account " + name + " and the site file's operators may do this");
            case LONGER_DELAYS_JOB -> notLonger("delay job " + name + ", for which room is booked");
            case LONGER_MEETS_RESERVATION -> notLonger("run into " + name + ", which pbs_rstat shows");
            case LONGER_OUTLASTS_RESERVATION -> notLonger("pass the end of reservation " + name);
            case LONGER_IN_CLOSED_FIELD -> notLonger("run on into a mode that does not allow field " + name);
            case LONGER_OVER_BUDGET -> notLonger("pass the budget of " + name);
            case NOT_HOSTS_OWNER ->
                UNAUTHORIZED.with("only the owners of " + name + " and the site file's operators may do this");
            case PERSONAL_SPOOL -> UNAUTHORIZED.with("this is the personal spool of " + name + "; submit as that user");
            case QUEUE_GONE -> UNKNOWN_QUEUE.with("its queue " + name + " is gone");
            case QUEUE_HAS_JOBS ->
                BAD_STATE.with(
                        "queue " + name + " still has jobs; set enabled = False, and let them end or delete them");
            case SITE_HAS_JOBS ->
                BAD_STATE.with("a new name would change the ids of unfinished jobs; keep name = \"" + name
                        + "\" until the queue is empty");
            case HOST_NEVER_STARTED -> UNKNOWN_HOST.with(name + " has never been started, so it takes no jobs");
            case HOST_HEARD_FROM -> BAD_STATE.with(name + " has just been heard from, so it is not dead");
            case HOST_DECLARED ->
                BAD_STATE.with("the site file has fields on " + name + "; take them out and run symq apply first");
            case HOST_UP -> BAD_STATE.with(name + " is up and would join again; run symq stop there first");
            case RESERVATION_ENDS_FIRST -> OVER_LIMIT.with("reservation " + name + " ends before the job could start");
            case RESERVATION_TOO_SMALL ->
                OVER_LIMIT.with("it does not fit what reservation " + name + " holds; see pbs_rstat -f " + name);
        };
    }

    private static Worded word(Reason.Flaw flaw) {
        return switch (flaw) {
            case NO_SUCH_JOB -> UNKNOWN_JOB.with("names no job");
            case JUST_FINISHED -> OVERTAKEN.with("names no job");
            case NO_ARRAY -> ILLEGAL_VALUE.with("names no array");
            case TOO_FEW_TASKS -> ILLEGAL_VALUE.with("counts more tasks than the array has");
            case RECURRING ->
                ILLEGAL_VALUE.with("names a recurring job, which never runs itself; name one of its firings");
            case OTHERS_JOB -> UNAUTHORIZED.with("names a job of another user");
            case TASK -> ILLEGAL_VALUE.with("names a task; name its array");
            case TOO_LATE -> JOB_FINISHED.with("comes too late");
            case NOT_EXPECTED ->
                BAD_STATE.with("names a job that expects no more; submit that one with -W depend=on:COUNT");
            case TOO_MANY_RIVALS -> OVER_LIMIT.with("makes a set of more than " + Limits.RUNONE_JOBS + " jobs");
            case CIRCLE -> ILLEGAL_VALUE.with("closes a circle of jobs that wait for each other");
            case ONLY_AT_SUBMISSION -> ILLEGAL_VALUE.with("can be given only when the job is submitted");
            case NEVER_MET -> ILLEGAL_VALUE.with("can never be met");
        };
    }

    private static Worded word(Reason.Unknown unknown) {
        String name = unknown.name();
        return switch (unknown.noun()) {
            case QUEUE -> UNKNOWN_QUEUE.with(name + advice(unknown, "queues"));
            case FEATURE -> UNKNOWN_RESOURCE.with("no field has the feature " + name + advice(unknown, "features"));
            case QOS -> ILLEGAL_VALUE.with("unknown QOS " + name + advice(unknown, "QOS"));
            case GROUP -> ILLEGAL_VALUE.with("unknown group " + name + advice(unknown, "groups"));
            case RESOURCE -> UNKNOWN_RESOURCE.with(name + advice(unknown, "site's own resources"));
            case HOST ->
                UNKNOWN_HOST.with(name
                        + (unknown.nearest() == null ? "; pbsnodes -a lists the hosts" : advice(unknown, "hosts")));
            case MODE -> ILLEGAL_VALUE.with("unknown mode " + name + advice(unknown, "modes"));
            case RESERVATION -> UNKNOWN_RESERVATION.with(name);
        };
    }

    private static Worded word(Reason.OverCap cap) {
        String name = ResourceWords.name(cap.resource());
        return OVER_LIMIT.with("%s=%s, but queue %s allows %s per job; ask for %s or choose another queue"
                .formatted(
                        name,
                        cap.bytes() ? Sizes.format(cap.asked()) : cap.asked(),
                        cap.queue(),
                        cap.bytes() ? Sizes.format(cap.most()) : cap.most(),
                        cap.bytes() ? "less" : "fewer"));
    }

    private static String advice(Reason.Unknown unknown, String plural) {
        return (unknown.choices().isEmpty() ? "" : "; the " + plural + " are: " + String.join(", ", unknown.choices()))
                + (unknown.nearest() == null ? "" : "; did you mean " + unknown.nearest() + "?");
    }

    private static String instead(List<String> queues) {
        return queues.isEmpty() ? "ask an operator" : "use -q with one of: " + String.join(", ", queues);
    }

    private String itsArray() {
        return job == null ? "" : ", " + job.array();
    }

    private static String frozenNameOf(Attribute attribute) {
        return switch (attribute) {
            case ROOM -> "processors, memory or placement";
            case OUTPUT -> "output files";
            case LABELS -> "account, project, Keep_Files or another label";
            default -> nameOf(attribute);
        };
    }

    private static String nameOf(Attribute attribute) {
        return switch (attribute) {
            case NAME -> "Job_Name";
            case QUEUE -> "the list of queues";
            case ROOM -> "Resource_List";
            case WALLTIME -> "walltime";
            case CPU_TIME -> "cput";
            case SITE_RESOURCES -> "the amount of a site's resource";
            case FEATURES -> "the list of features";
            case HOSTS -> "the list of hosts";
            case EXCLUDED_HOSTS -> "the list of excluded hosts";
            case OUTPUT -> "Output_Path, Error_Path or umask";
            case LABELS -> "a label";
            case COMMENT -> "the comment";
            case PROJECT -> "project";
            case PRIORITY -> "Priority";
            case RERUNNABLE -> "Rerunable";
            case PREEMPTIBLE -> "Preemptible";
            case CONTINUATIONS -> "Continue";
            case RETRIES -> "Retries";
            case MAIL -> "Mail_Points or Mail_Users";
            case SIGNALS -> "Warning_Signal";
            case START_TIME -> "Execution_Time";
            case HOLDS -> "Hold_Types";
            case DEPENDENCIES -> "depend";
            case ARRAY -> "array_indices_submitted";
            case APPLICATION -> "the application";
            case RECURRENCE -> "--cron";
            case RUN_FILE -> "the run file";
            case SUBMIT_DIRECTORY -> "PBS_O_WORKDIR";
            case WARNINGS -> "Submit_warnings";
            case PROGRAM -> "the script or command";
            case DIRECTORY -> "the directory";
            case VARIABLES -> "Variable_List";
            case STAGING -> "stagein or stageout";
            case SCRIPT_PATH -> "the script's path";
            case PROCESS_LIMITS -> "ulimit or nice";
        };
    }
}
