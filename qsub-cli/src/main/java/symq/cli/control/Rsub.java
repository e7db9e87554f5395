package symq.cli.control;

import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import symq.cli.Caller;
import symq.cli.Cluster;
import symq.cli.command.Arguments;
import symq.cli.command.Failure;
import symq.cli.command.Problems;
import symq.cli.command.Setting;
import symq.cli.command.Syntax;
import symq.cli.option.JobOptions;
import symq.cli.option.OptionContext;
import symq.cli.option.ResourceOptions;
import symq.cli.pbs.Purpose;
import symq.cli.pbs.StartTime;
import symq.cli.request.IgnoredWords;
import symq.cli.resource.Sizing;
import symq.cli.script.QsubOptions;
import symq.model.job.Label;
import symq.model.request.Answer;
import symq.model.request.Request;
import symq.model.resource.Amounts;
import symq.model.resource.Confinement;
import symq.model.resource.Features;
import symq.model.resource.Resources;
import symq.model.text.Names;
import symq.model.text.Times;

/** Makes a reservation or a maintenance window. */
public final class Rsub {
    public static final Syntax SYNTAX = Syntax.of(
                    "pbs_rsub",
                    "pbs_rsub -R START (-E END | -D DURATION) [-N NAME] (-l LIST [-U USERS] | --hosts HOST...)",
                    "Sets resources aside for a time, and prints the id. Jobs use them with qsub -q. For operators.")
            .option("-R", "START", "[[[[CC]YY]MM]DD]hhmm[.SS]")
            .option("-E", "END", "in the same form")
            .option("-D", "DURATION", "such as 2:00:00 or 2h")
            .option(
                    "-l",
                    "LIST",
                    "resources, as for qsub: select=2:ncpus=8:mem=16gb,place=scatter; matlab=2; feature=ib")
            .option("--exclude", "HOSTS", "reserve nothing on these hosts")
            .option("-N", "NAME", "the reservation's name")
            .option("-U", "USERS", "who may submit to it besides you: ann,bob")
            .flag("--hosts", "a maintenance window: the hosts that follow start no job that would run into it")
            .unsupported("-r", "recurring reservations")
            .unsupported("-G", "lists of groups")
            .unsupported("-H", "lists of submitting hosts")
            .unsupported("-I", "waiting for the decision, which is made at once")
            .unsupported("-q", "choosing the queue")
            .unsupported("-m", "mail")
            .unsupported("-M", "mail")
            .unsupported("-W", "further attributes")
            .unsupported("--job", "reservations made from jobs")
            .examples(
                    "pbs_rsub -R 1400 -D 2:00:00 -l select=2:ncpus=8 -N class -U ann,bob",
                    "pbs_rsub -R 03150800 -E 03151200 --hosts n1 n2")
            .build();

    private Rsub() {}

    public static int run(Caller caller, Cluster cluster) {
        return SYNTAX.run(caller, arguments -> {
            Request.Reserve request = read(
                    arguments, QsubOptions.context(caller, cluster, warning -> caller.complain("warning: " + warning)));
            cluster.prepareToSubmit().ifPresent(warning -> caller.complain("warning: " + warning));
            String site = cluster.state().site().name();
            Answer answer = cluster.ask(request);
            if (answer.reservation() == null) {
                var problems = new Problems();
                answer.refusals().forEach(refusal -> problems.add(Failure.of(refusal)));
                throw problems.failure();
            }
            caller.print(answer.reservation() + "." + site + " CONFIRMED\n");
            return 0;
        });
    }

    private record Period(Instant start, Instant end) {}

    private static Request.Reserve read(Arguments arguments, OptionContext context) {
        checkForm(arguments);
        Problems problems = context.problems();
        Optional<Period> period = problems.attempt(() -> period(arguments, context));
        JobOptions options = QsubOptions.read(
                Purpose.RESERVATION,
                arguments.settings().stream()
                        .filter(option -> List.of("-l", "--exclude", "-N").contains(option.name()))
                        .toList(),
                context);
        Optional<Resources> resources = problems.attempt(() -> resources(options, context));
        Optional<List<String>> users = problems.attempt(() -> arguments.settings().stream()
                .filter(option -> option.name().equals("-U"))
                .flatMap(Rsub::users)
                .distinct()
                .toList());
        problems.throwIfAny();
        IgnoredWords.warning(options.resources.ignored()).ifPresent(context.warn());
        return new Request.Reserve(
                options.name.sound().orElse(null),
                period.orElseThrow().start(),
                period.orElseThrow().end(),
                arguments.has("--hosts")
                        ? new Request.Reserve.ForMaintenance(arguments.operands())
                        : new Request.Reserve.ForJobs(users.orElseThrow(), resources.orElseThrow()));
    }

    private static Period period(Arguments arguments, OptionContext context) {
        Setting first = arguments.setting("-R").orElseThrow();
        ZonedDateTime now = context.nowFor(first);
        Instant start = StartTime.of(first, now);
        return new Period(
                start,
                arguments
                        .setting("-E")
                        .map(option ->
                                StartTime.of(option, start.isAfter(context.now()) ? start.atZone(now.getZone()) : now))
                        .orElseGet(() -> endAfter(start, arguments.setting("-D").orElseThrow(), context.now())));
    }

    private static void checkForm(Arguments arguments) {
        if (!arguments.has("-R") || arguments.has("-E") == arguments.has("-D")) {
            throw Failure.usage("give -R, and one of -E and -D");
        }
        if (arguments.has("--hosts") == arguments.has("-l")) {
            throw Failure.usage("give either -l with the resources to reserve, or --hosts for maintenance");
        }
        if (arguments.has("--hosts") && (arguments.operands().isEmpty() || arguments.has("-U"))) {
            throw Failure.usage("--hosts needs a host or more, and takes no jobs, so no -U");
        }
        if (arguments.has("--hosts") && arguments.has("--exclude")) {
            throw Failure.usage("--exclude goes with -l; leave those hosts out of --hosts");
        }
        if (!arguments.has("--hosts") && !arguments.operands().isEmpty()) {
            throw Failure.usage(
                    "stray word '" + Names.brief(arguments.operands().getFirst()) + "'");
        }
    }

    /** A start within the past minute means now, and loses none of the duration. */
    private static Instant endAfter(Instant start, Setting duration, Instant now) {
        Duration length = Times.parse(duration.value())
                .filter(Duration::isPositive)
                .orElseThrow(() -> duration.illegal("expected a time such as 1:30:00, above zero"));
        return (start.isBefore(now) && start.plusSeconds(60).isAfter(now) ? now : start).plus(length);
    }

    private static Resources resources(JobOptions options, OptionContext context) {
        ResourceOptions asked = options.resources;
        Stream.concat(
                        Stream.of(asked.walltime, asked.cpuTime, asked.jobWide.virtualMemory)
                                .flatMap(slot -> slot.from().stream()),
                        asked.processLimitsGiven().stream())
                .forEach(limit -> context.problems()
                        .add(limit.illegalItem("it is a limit for jobs; a reservation's length is -D or -E")));
        options.label(Label.QOS)
                .from()
                .ifPresent(qos -> context.problems().add(qos.illegalItem("it is a label for jobs")));
        Map<String, Long> siteWide = new HashMap<>();
        asked.siteWide()
                .forEach((name, amount) -> siteWide.put(name, amount.sound().orElse(0L)));
        return Resources.of(Sizing.of(asked, context))
                .withSiteWide(Amounts.of(siteWide))
                .confinedTo(Confinement.ANYWHERE
                        .withFeatures(asked.features.sound().orElse(Features.any()))
                        .withHosts(asked.onlyHosts.sound().orElse(List.of()))
                        .withExcludedHosts(asked.excludedHosts.sound().orElse(List.of())));
    }

    private static Stream<String> users(Setting option) {
        List<String> users = option.parts(',');
        if (users.isEmpty() || users.stream().anyMatch(user -> user.matches("[+-].*|.*[*\\s].*"))) {
            throw option.illegal("expected plain user names, such as ann,bob");
        }
        return users.stream();
    }
}
