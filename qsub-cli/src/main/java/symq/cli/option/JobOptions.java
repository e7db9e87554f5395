package symq.cli.option;

import java.time.Instant;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import symq.cli.command.Problems;
import symq.cli.command.Setting;
import symq.model.job.ArraySpec;
import symq.model.job.Dialect;
import symq.model.job.Hold;
import symq.model.job.Label;
import symq.model.job.Labels;
import symq.model.job.Output;
import symq.model.job.WarningSignal;
import symq.model.request.Change;
import symq.model.site.LaunchKey;
import symq.model.staging.Staging;

/** All that options can say of a job, new or old, in no front end's words. */
public final class JobOptions {
    private final Slots slots = new Slots();
    private final Map<Label, Slot<String>> labels = new EnumMap<>(Label.class);

    public final Dialect dialect;
    public final ResourceOptions resources;

    public final Slot<String> name = slots.slot(Change.Name::new);
    /** None for the default one. */
    public final Slot<List<String>> queues = slots.slot(Change.Queues::new);

    public final Slot<String> project = slots.slot(Change.Project::new);
    public final Slot<Integer> priority = slots.slot(Change.Priority::new);
    public final Slot<Instant> notBefore = slots.slot(Change.NotBefore::new);
    public final Slot<Boolean> rerunnable = slots.slot(Change.Rerunnable::new);
    public final Slot<Boolean> preemptible = slots.slot(Change.Preemptible::new);
    public final Slot<Integer> continuations = slots.slot(Change.Continuations::new);
    public final Slot<Integer> retries = slots.slot(Change.Retries::new);
    public final Slot<WarningSignal> warningSignal = slots.slot(Change.Warning::new);
    public final Slot<Boolean> notified = slots.slot(Change.Notified::new);
    public final Slot<List<Hold>> holds = slots.slot(Change.Holds::new);
    public final Slot<List<Labels.MailOccasion>> mailOn = slots.slot(Change.MailOn::new);
    public final Slot<List<Labels.KeptFile>> keep = slots.slot(Change.Keep::new);
    public final Slot<Output.Join> join = slots.slot(Change.Join::new);
    public final Slot<Integer> umask = slots.slot(Change.Umask::new);
    public final Slot<PathPattern> stdout = slots.slot();
    public final Slot<PathPattern> stderr = slots.slot();
    public final Slot<PathPattern> stdin = slots.slot();
    public final Slot<Boolean> appends = slots.slot();
    public final Slot<Boolean> makesDirectories = slots.slot();
    public final Slot<ArraySpec> array = slots.slot();
    public final Slot<Integer> mostRunning = slots.slot();
    public final Slot<String> cron = slots.slot();
    public final Slot<Boolean> interactive = slots.slot();
    public final SlotList<List<Condition>> conditions = new SlotList<>();

    /** Whether the job stays in the queue once a condition can never be met. */
    public final Slot<Boolean> lingers = slots.slot();

    // How its program starts.
    public final Slot<PathPattern> startDirectory = slots.slot();
    /** What the job is told that it was submitted from. */
    public final Slot<PathPattern> submitDirectory = slots.slot();

    public final Slot<String> shell = slots.slot();
    public final Slot<List<String>> scriptArguments = slots.slot();
    public final Slot<LaunchKey> launchKey = slots.slot();
    public final Slot<Boolean> wholeEnvironment = slots.slot();
    public final SlotList<Map<String, String>> variables = new SlotList<>();
    /** Those that the job's dialect sets and only its submitter can work out. */
    public final Map<String, String> dialectVariables = new LinkedHashMap<>();
    /** Each is the direction of the transfer that its setting's value spells. */
    public final SlotList<Staging.Direction> transfers = new SlotList<>();

    // For run files.
    public final Slot<Boolean> runFile = slots.slot();
    public final Slot<Boolean> mpi = slots.slot();
    public final Slot<Boolean> checksMessages = slots.slot();
    public final SlotList<String> pragmaFiles = new SlotList<>();

    // What the command does once the job is in.
    public final Slot<Boolean> quiet = slots.slot();
    public final Slot<Boolean> waits = slots.slot();
    public final Slot<Boolean> follows = slots.slot();

    /** @param resourceSlots have the dialect's rule for a resource that two directives give */
    public JobOptions(Dialect dialect, Slots resourceSlots) {
        this.dialect = dialect;
        resources = new ResourceOptions(resourceSlots);
    }

    public Slot<String> label(Label label) {
        return labels.computeIfAbsent(label, _ -> slots.slot(text -> new Change.Labelled(label, text)));
    }

    /** A slot of a front end's own, whose failure is reported with the others. */
    public <T> Slot<T> newSlot() {
        return slots.slot();
    }

    /** Conditions add up, but any on the command line replace the directives'. */
    public void addConditions(Setting option, Function<Setting, List<Condition>> reader) {
        if (!option.source().isDirective()) {
            var _ = conditions.dropDirectives();
        }
        conditions.read(option, reader);
    }

    /** Whether it asks for something that only a job which may run again can have. */
    public boolean asksToRunAgain() {
        return preemptible.sound().orElse(false)
                || continuations.sound().orElse(0) > 0
                || retries.sound().orElse(0) > 0;
    }

    /** Of the sound options that mean the same for any job. */
    public List<Change> changes() {
        return Stream.concat(slots.changes(), resources.changes()).toList();
    }

    /** Adds the failure of each value that no other has replaced. */
    public void reportTo(Problems problems) {
        slots.reportTo(problems);
        resources.reportTo(problems);
        conditions.reportTo(problems);
        variables.reportTo(problems);
    }
}
