package symq.model.state;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.pcollections.TreePMap;
import symq.model.Indices;
import symq.model.JobId;
import symq.model.Position;
import symq.model.User;
import symq.model.agenda.Agenda;
import symq.model.dependency.Dependency;
import symq.model.dependency.OpenConditions;
import symq.model.event.Event;
import symq.model.event.Learning;
import symq.model.job.Application;
import symq.model.job.ArraySpec;
import symq.model.job.Attempt;
import symq.model.job.Component;
import symq.model.job.Job;
import symq.model.job.JobKind;
import symq.model.job.KeptRoom;
import symq.model.job.PayloadRef;
import symq.model.job.TaskHosts;
import symq.model.job.Tasks;
import symq.model.request.Answer;
import symq.model.request.Past;
import symq.model.request.Ticket;
import symq.model.resource.Amounts;
import symq.model.resource.Slice;
import symq.model.site.ConsoleChanges;
import symq.model.site.Field;
import symq.model.site.ForcedMode;
import symq.model.site.Host;
import symq.model.site.Machine;
import symq.model.site.QueueSpec;
import symq.model.site.Site;

/**
 * The whole cluster as of one ledger entry, less its finished jobs.
 *
 * <p>Immutable, and cheap to derive from: a new state shares almost everything with the old. The fields are not final
 * only so that {@link Replay} can fill in a fresh {@link #copy} before anyone sees it.
 */
public final class State {
    public static final State EMPTY = new State(new Snapshot(
            Position.NONE,
            Instant.EPOCH,
            new Event.Founded(new User(-1, ""), false, Learning.NONE),
            0,
            Site.unconfigured(),
            1,
            0,
            Agenda.EMPTY,
            UsageHistory.NONE,
            List.of(),
            List.of(),
            List.of(),
            null,
            List.of(),
            null,
            List.of(),
            List.of()));

    Position position;
    Instant time;
    Event.Founded founding;
    int level;
    Site site;
    Machine machine;
    long nextJobNumber;
    long horizon;
    UsageHistory usageHistory;
    Agenda agenda;

    @Nullable
    ForcedMode forcedMode;

    @Nullable
    ConsoleChanges amendments;

    Spending spending;
    TreePMap<String, Host> hosts = TreePMap.empty();
    TreePMap<String, Event.Answered> answers = TreePMap.empty();
    TreePMap<Integer, HiddenJobs> hidden = TreePMap.empty();
    TreePMap<JobId, KeptRoom> keptRooms = TreePMap.empty();
    JobTable jobs = JobTable.EMPTY;
    private boolean fresh;

    public State(Snapshot snapshot) {
        position = snapshot.position();
        time = snapshot.time();
        founding = snapshot.founding();
        level = snapshot.level();
        site = snapshot.site();
        nextJobNumber = snapshot.nextJobNumber();
        horizon = snapshot.horizon();
        usageHistory = snapshot.usageHistory();
        agenda = snapshot.agenda();
        forcedMode = snapshot.forcedMode();
        amendments = snapshot.amendments();
        spending = new Spending(snapshot.spending());
        for (Host host : snapshot.hosts()) {
            hosts = hosts.plus(host.name(), host);
        }
        for (Event.Answered answered : snapshot.answers()) {
            answers = answers.plus(answered.ticket().id(), answered);
        }
        for (HiddenJobs each : snapshot.hidden()) {
            hidden = hidden.plus(each.uid(), each);
        }
        for (KeptRoom room : snapshot.keptRooms()) {
            keptRooms = keptRooms.plus(room.job(), room);
        }
        jobs = JobTable.of(snapshot.jobs());
        machine = new Machine(site, hosts, autoJoin());
    }

    private State(State other) {
        position = other.position;
        time = other.time;
        founding = other.founding;
        level = other.level;
        site = other.site;
        machine = other.machine;
        nextJobNumber = other.nextJobNumber;
        horizon = other.horizon;
        usageHistory = other.usageHistory;
        agenda = other.agenda;
        forcedMode = other.forcedMode;
        amendments = other.amendments;
        spending = other.spending;
        hosts = other.hosts;
        answers = other.answers;
        hidden = other.hidden;
        keptRooms = other.keptRooms;
        jobs = other.jobs;
    }

    State copy() {
        return new State(this);
    }

    public Snapshot snapshot() {
        return new Snapshot(
                position,
                time,
                founding,
                level,
                site,
                nextJobNumber,
                horizon,
                agenda,
                usageHistory,
                List.copyOf(hosts.values()),
                List.copyOf(answers.values()),
                List.copyOf(jobs()),
                forcedMode,
                spending.totals(),
                amendments,
                List.copyOf(hidden.values()),
                List.copyOf(keptRooms.values()));
    }

    /** The state at the start of a new entry, whose events take this position and time. */
    public State entering(Position entry, Instant at) {
        State next = copy();
        next.position = entry;
        next.time = at;
        next.fresh = true;
        return next;
    }

    /** Whether no event has been applied since {@link #entering}. */
    public boolean isFresh() {
        return fresh;
    }

    public Position position() {
        return position;
    }

    /** The time on the clock of whoever wrote the last entry. */
    public Instant time() {
        return time;
    }

    public Event.Founded founding() {
        return founding;
    }

    /** Who owns the spool's files. */
    public User owner() {
        return founding.owner();
    }

    /** Whether this user's commands can write the ledger themselves. Root does so with the owner's rights. */
    public boolean mayWrite(User user) {
        return user.uid() == owner().uid() || user.uid() == 0;
    }

    /** How much of what the format has gained may be written here. */
    public int level() {
        return level;
    }

    public boolean shared() {
        return founding.shared();
    }

    public Site site() {
        return site;
    }

    /** Empty unless the console has changed the site since a file was last applied. */
    public Optional<ConsoleChanges> amendments() {
        return Optional.ofNullable(amendments);
    }

    /** The last mode that an operator forced, which may have lapsed. */
    public Optional<ForcedMode> forcedMode() {
        return Optional.ofNullable(forcedMode);
    }

    public Spending spending() {
        return spending;
    }

    public boolean autoJoin() {
        return requireNonNullElse(site.settings().autoJoin(), !founding.shared());
    }

    public Agenda agenda() {
        return agenda;
    }

    /** A queue of the site, or of a reservation. */
    public Optional<QueueSpec> queue(String name) {
        return agenda.behind(name).isPresent() ? Optional.of(QueueSpec.unlimited(name)) : site.queue(name);
    }

    public Machine machine() {
        return machine;
    }

    public long nextJobNumber() {
        return nextJobNumber;
    }

    /**
     * Whether this id was given out, and the job has since left for the history. Once nothing with its number is live,
     * only the history knows whether that was an array, and which tasks it had.
     */
    public boolean hasFinished(JobId id) {
        Job array = jobs.all().get(id.array());
        if (array != null) {
            return array.indices().has(id.index()) && jobOrTask(id).isEmpty();
        }
        return id.number() >= 1 && id.number() < nextJobNumber && !jobs.all().containsKey(JobId.of(id.number()));
    }

    /** Whether listings leave this job out, as its owner or an operator has asked. */
    public boolean hides(Job job) {
        HiddenJobs ofOwner = hidden.get(job.owner().uid());
        return job.outcome() != null && ofOwner != null && ofOwner.has(job.id().number());
    }

    /** The oldest head that a request or a new job's payload may have seen. */
    public long horizon() {
        return horizon;
    }

    public Optional<Answer> answerTo(Ticket ticket) {
        return Optional.ofNullable(answers.get(ticket.id())).map(Event.Answered::answer);
    }

    /** By name. */
    public Collection<Host> hosts() {
        return hosts.values();
    }

    public Optional<Host> host(String name) {
        return Optional.ofNullable(hosts.get(name));
    }

    /** False too for a host that has never been heard from. */
    public boolean takesJobs(String host) {
        Host known = hosts.get(host);
        return known != null && known.takesJobs();
    }

    /** Whether a live job has this payload. An array shares one with its tasks, and a recurring job with its firings. */
    public boolean needs(PayloadRef payload) {
        return jobs.payloadUsers().containsKey(payload);
    }

    /** How many live jobs the user has. An array counts as one. */
    public int jobCountOf(User user) {
        return jobs.perOwner().getOrDefault(user.uid(), 0);
    }

    /** The live jobs, by id. */
    public Collection<Job> jobs() {
        return jobs.all().values();
    }

    public Optional<Job> job(JobId id) {
        return Optional.ofNullable(jobs.all().get(id));
    }

    /** A live job, or a task that has yet to start. */
    public Optional<Job> jobOrTask(JobId id) {
        return job(id).or(() -> job(id.array())
                .filter(array -> array.progress().unstarted().has(id.index()))
                .map(array -> array.task(id.index())));
    }

    /** Users may write a live array's id without its brackets, and name one of its tasks by that task's own number. */
    public JobId resolve(JobId id) {
        Map.Entry<JobId, Job> nearest = id.isTask() ? null : jobs.all().floorEntry(id.array());
        if (nearest == null || nearest.getKey().equals(id.array())) {
            return nearest == null ? id : id.array();
        }
        return id.isArray() ? id : nearest.getValue().taskNumbered(id.number()).orElse(id);
    }

    /** The tasks of this array that have started and not finished, by index. */
    public Collection<Job> liveTasks(JobId array) {
        return jobs.all().subMap(array.task(0), array.array()).values();
    }

    /** The uids, in order, of those who have a job that {@link Job#wantsStart}. */
    public Set<Integer> usersWaiting() {
        return jobs.wantingStart().keySet();
    }

    /**
     * A user's jobs that {@link Job#wantsStart}, in runs of those that differ in nothing that bears on where or when they
     * start. Each run is by id. There is a lane of runs, by their first jobs, for each queue, and another for its preemptible jobs.
     */
    public List<Collection<SimilarJobs>> lanesOf(int uid) {
        return jobs.wantingStart().getOrDefault(uid, WaitingJobs.EMPTY).lanes().values().stream()
                .map(TreePMap::values)
                .toList();
    }

    /** All of {@link #lanesOf}, one after another. */
    public List<SimilarJobs> lineOf(int uid) {
        return lanesOf(uid).stream().flatMap(Collection::stream).toList();
    }

    /** What a planner may start for a job in a line, in order: at most so many. For an array, its next tasks. */
    public List<Job> startable(Job job, int most) {
        Tasks tasks = job.progress();
        return switch (job.kind()) {
            case Application application ->
                application.ready(tasks).stream().limit(most).map(job::task).toList();
            case ArraySpec array ->
                nextTasks(job, Math.min(most, array.room(tasks))).stream()
                        .map(job::task)
                        .toList();
            case JobKind.Single _, JobKind.Interactive _, JobKind.Recurring _, JobKind.Task _ ->
                most > 0 ? List.of(job) : List.of();
        };
    }

    private static List<Integer> nextTasks(Job array, int most) {
        Tasks tasks = array.progress();
        Indices free =
                tasks.held().none() ? tasks.unstarted() : tasks.unstarted().minus(tasks.held());
        OpenConditions open = array.waits().conditions();
        return open.isEmpty()
                ? free.lowest(most)
                : free.stream()
                        .filter(index -> !open.holdBackTask(index))
                        .limit(Math.max(0, most))
                        .boxed()
                        .toList();
    }

    /** The live application that this id names a component of. */
    public Optional<Job> applicationOf(JobId id) {
        return id.isTask() ? job(id.array()).filter(array -> array.kind() instanceof Application) : Optional.empty();
    }

    public Optional<Component> componentOf(JobId id) {
        return applicationOf(id).map(parent -> ((Application) parent.kind()).component(id.index()));
    }

    /** No job that wants to start can do so on fewer processors. */
    public long narrowestWaiting() {
        long narrowest = Long.MAX_VALUE;
        for (WaitingJobs line : jobs.wantingStart().values()) {
            narrowest = Math.min(narrowest, line.widths().firstKey());
        }
        return narrowest;
    }

    public boolean anyWantsStart() {
        return !jobs.wantingStart().isEmpty();
    }

    public UsageHistory usageHistory() {
        return usageHistory;
    }

    /** Under one of {@link UsageHistory}'s keys, in seconds of the whole machine. */
    public double recentUse(String key, Instant now) {
        return usageHistory.useAt(key, now, founding.learning());
    }

    /** What current attempts hold of the resources that are counted over the whole site, suspended and stranded ones too. */
    public Amounts siteWideInUse() {
        return jobs.siteWideInUse();
    }

    /** What current attempts have been given of a field's pools. */
    public Amounts pooledInUse(Field field) {
        return Slice.pooledIn(tenantsOn(field.host()).stream()
                .flatMap(tenant -> tenant.slices().stream())
                .filter(slice -> slice.field().equals(field.name())));
    }

    /** How many of a host's processors current attempts have been given. */
    public int busyProcessorsOn(String host) {
        return jobs.byHost().getOrDefault(host, HostTenants.NONE).busy();
    }

    /** The jobs that have a current attempt, by id. */
    public Collection<Job> jobsUnderWay() {
        return jobs.underWay().values();
    }

    /** Whether any job that was submitted as preemptible has a current attempt. */
    public boolean anyPreemptibleUnderWay() {
        return jobs.preemptions().preemptible() > 0;
    }

    /** The jobs whose attempts {@link Attempt#lendsProcessors}, by id. */
    public Collection<Job> jobsLending() {
        return jobs.preemptions().suspended().values();
    }

    /** By the id of the job that each is kept for. */
    public Map<JobId, KeptRoom> keptRooms() {
        return keptRooms;
    }

    /** The jobs whose current attempt has a part on this host, by id. */
    public List<Job> jobsOn(String host) {
        return tenantsOn(host).stream().map(Tenant::job).toList();
    }

    /** By job id. */
    public List<Tenant> tenantsOn(String host) {
        return jobs.byHost().getOrDefault(host, HostTenants.NONE).tenants();
    }

    public void forEachTenant(Consumer<Tenant> action) {
        jobs.byHost().values().forEach(tenancy -> tenancy.tenants().forEach(action));
    }

    /** For an open condition: whether its job has ended in error, so that only a release lifts it. */
    public boolean isStalled(Dependency condition) {
        return condition.kind() == Dependency.Kind.AFTER_UNLESS_ERROR && hasFinished(condition.job());
    }

    /** A bare number finds an array or a task too, and a task that was deleted unstarted is told from its array. */
    public Past past(JobId id, Function<JobId, Optional<Job>> history) {
        Optional<Job> job = history.apply(id);
        if (job.isEmpty() && id.isTask()) {
            job = job(id.array())
                    .or(() -> history.apply(id.array()))
                    .filter(array ->
                            array.id().equals(id.array()) && array.indices().has(id.index()))
                    .map(array -> array.droppedTask(id.index()));
        } else if (job.isEmpty() && !id.isArray()) {
            job = history.apply(id.array())
                    .flatMap(array -> array.taskNumbered(id.number())
                            .map(task -> Optional.ofNullable(past(task, history).job()))
                            .orElse(Optional.of(array)));
        } else if (id.isArray()) {
            job = job.filter(array -> array.id().equals(id));
        }
        return new Past(id, job.orElse(null));
    }

    /** The hosts that get no more of this array's tasks; none for any other job. */
    public List<TaskHosts.Streak> hostsBarredTo(Job array) {
        return array.progress()
                .hosts()
                .barred(suspects -> liveTasks(array.id()).stream()
                        .map(Job::attempt)
                        .anyMatch(attempt -> attempt != null
                                && !suspects.contains(attempt.primary().host())));
    }
}
