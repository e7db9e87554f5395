package symq.cli.control;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import symq.cli.Caller;
import symq.cli.Cluster;
import symq.cli.command.Failure;
import symq.cli.command.Setting;
import symq.cli.command.Syntax;
import symq.cli.option.JobOptions;
import symq.cli.option.OptionContext;
import symq.cli.pbs.PbsOptions;
import symq.cli.pbs.Purpose;
import symq.cli.request.IgnoredWords;
import symq.cli.request.JobChanges;
import symq.cli.script.QsubOptions;
import symq.cli.wording.PbsError;
import symq.cli.wording.Refusals;
import symq.model.JobId;
import symq.model.job.Job;
import symq.model.job.Labels;
import symq.model.request.Alteration;
import symq.model.request.Answer;
import symq.model.request.Request;
import symq.model.state.State;

/** {@code qalter} and {@code qmove}. */
public final class Qalter {
    /** Each new try has learnt of one more job that has finished. */
    private static final int TRIES = 20;

    public static final Syntax SYNTAX = PbsOptions.withLabels(
                    Syntax.of(
                                    "qalter",
                                    "qalter OPTION... ID...",
                                    "Changes jobs. The values are written as for qsub, and what is not named stays. Of a running job,"
                                            + " only walltime, cput, mail, retries, holds and the name can change.")
                            .option(
                                    "-l",
                                    "LIST",
                                    "resources: walltime=2:00:00,mem=8gb or select=2:ncpus=8; matlab=1; feature=ib; hostlist=n1+n2")
                            .option("-N", "NAME", "the job's name; its output files keep theirs")
                            .option("-q", "QUEUE", "the queue, or several, as qmove")
                            .option("--exclude", "HOSTS", "the hosts that it must not run on; empty for none")
                            .option("-o", "PATH", "file or directory for standard output")
                            .option("-e", "PATH", "file or directory for standard error")
                            .option("-j", "oe|eo|n", "join both streams into the output file, the error file, or not")
                            .option("-a", "TIME", "start no sooner than [[[[CC]YY]MM]DD]hhmm[.SS]")
                            .option("-h", "uos|n", "all the holds that the job is to have; n for none")
                            .option("-p", "N", "priority among the owner's jobs, -1024 to 1023")
                            .option("-r", "y|n", "whether the job may run again")
                            .option("--signal", "SIGNAL@SECONDS", "the warning before its walltime is up")
                            .flag("--preemptible", "give way to other jobs by being queued again")
                            .flag("--no-preemptible", "no longer do so")
                            .option("--continue", "N", "how often in all it is queued again when its walltime is up")
                            .option("--retries", "N", "how often in all it is queued again when it fails")
                            .option("-t", "%N", "how many of an array's tasks may run at once")
                            .option("-P", "PROJECT", "a project label")
                            .option("-m", "EVENTS", "when mail is sent")
                            .option("-k", "STREAMS", "recorded; output always goes straight to its file")
                            .option(
                                    "-W",
                                    "LIST",
                                    "depend=afterok:12 replaces the dependencies, and depend= drops them; max_run_subjobs=N; umask=022; group_list=lab"))
            .unsupported("-J", "changing an array's indices")
            .unsupported("-v", "changing a job's variables")
            .unsupported("-V", "changing a job's variables")
            .unsupported("-S", "changing a job's shell")
            .unsupported("-d", "changing where a job starts")
            .unsupported("-F", "changing a script's arguments")
            .unsupported("-u", "changing a job's owner")
            .unsupported("-c", "checkpoints")
            .unsupported("-R", "changing which output files are removed")
            .unsupported("--cron", "changing when a job recurs")
            .unsupported("--launch", "changing a launch key")
            .examples(
                    "qalter -l walltime=4:00:00 12",
                    "qalter -N fit -l ncpus=8,mem=16gb 12 13",
                    "qalter -W depend=afterok:11 12",
                    "qalter -t %20 '14[]'")
            .build();

    public static final Syntax QMOVE = Syntax.of(
                    "qmove",
                    "qmove QUEUE ID...",
                    "Moves jobs that are not running to another queue, or lets them wait in several: short,long.")
            .examples("qmove long 12 13", "qmove R4 12")
            .build();

    private Qalter() {}

    public static int run(Caller caller, Cluster cluster) {
        return SYNTAX.run(caller, arguments -> {
            if (arguments.options().isEmpty()) {
                throw Failure.usage("no option says what to change");
            }
            return alter(caller, cluster, arguments.settings(), arguments.operands());
        });
    }

    public static int move(Caller caller, Cluster cluster) {
        return QMOVE.run(caller, arguments -> {
            List<String> operands = arguments.operands();
            if (operands.size() < 2) {
                throw Failure.usage("give a queue and at least one job id");
            }
            return alter(
                    caller,
                    cluster,
                    List.of(Setting.typed("-q", operands.getFirst())),
                    operands.subList(1, operands.size()));
        });
    }

    private static int alter(Caller caller, Cluster cluster, List<Setting> settings, List<String> operands) {
        Set<String> warned = new HashSet<>();
        OptionContext context = QsubOptions.context(caller, cluster, warning -> {
            if (warned.add(warning)) {
                caller.complain("warning: " + warning);
            }
        });
        JobOptions options = QsubOptions.read(Purpose.ALTERATION, settings, context);
        options.resources
                .processLimitsGiven()
                .forEach(limit -> context.problems()
                        .add(limit.illegalItem(
                                "a limit on processes is set when the job is submitted, and cannot be altered")));
        var changes = new JobChanges(options, cluster, context);
        var targets = new Targets(caller, cluster, operands);
        targets.askOfRanges(range -> {
            throw range.badState("change the whole array, " + range.array() + ", or a task that has started");
        });
        // Options may mean different things for different jobs, but seldom do.
        var alike = new LinkedHashMap<Alteration, List<Job>>();
        targets.forEachLive(job ->
                alike.computeIfAbsent(changes.of(job), _ -> new ArrayList<>()).add(job));
        alike.forEach((change, jobs) -> targets.trying(() -> {
            List<JobId> ids = jobs.stream().map(Job::id).toList();
            Answer answer = cluster.ask(new Request.Alter(ids, change));
            for (int tries = 1; tries < TRIES && isOutdated(answer); tries++) {
                answer = cluster.ask(new Request.Alter(ids, changes.afresh().of(jobs.getFirst())));
            }
            targets.report(answer);
            IgnoredWords.warning(newlyIgnored(jobs.getFirst(), cluster.state())).ifPresent(context.warn());
        }));
        return targets.status();
    }

    private static boolean isOutdated(Answer answer) {
        return answer.refusals().stream().anyMatch(refusal -> Refusals.error(refusal) == PbsError.TARGET_FINISHED);
    }

    private static List<Labels.Foreign> newlyIgnored(Job before, State after) {
        return after.job(before.id()).stream()
                .flatMap(job -> job.spec().labels().foreign().stream())
                .filter(word -> !before.spec().labels().foreign().contains(word))
                .toList();
    }
}
