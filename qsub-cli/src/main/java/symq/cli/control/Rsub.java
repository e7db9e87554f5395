package symq.cli.control;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import symq.cli.Caller;
import symq.cli.Cluster;
import symq.cli.command.Arguments;
import symq.cli.command.Failure;
import symq.cli.command.Setting;
import symq.cli.command.Settings;
import symq.cli.command.Syntax;
import symq.cli.option.OptionValues;
import symq.cli.option.StartTime;
import symq.cli.resource.ResourceList;
import symq.cli.resource.ResourceRequest;
import symq.model.request.Answer;
import symq.model.request.Refusal;
import symq.model.request.Request;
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
            .option("-l", "LIST", "resources, as for qsub: select=2:ncpus=8:mem=16gb,place=scatter")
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
            Request.Reserve request = read(caller, arguments, cluster.now());
            cluster.prepareToSubmit().ifPresent(warning -> caller.complain("warning: " + warning));
            String site = cluster.state().site().name();
            Answer answer = cluster.ask(request);
            if (answer.reservation() == null) {
                Refusal refusal = answer.refusals().getFirst();
                throw Failure.of(refusal);
            }
            caller.print(answer.reservation() + "." + site + " CONFIRMED\n");
            return 0;
        });
    }

    private static Request.Reserve read(Caller caller, Arguments arguments, Instant now) {
        checkForm(arguments);
        Settings settings = Settings.of(List.of(), arguments);
        Instant start = StartTime.of(settings.last("-R").orElseThrow(), caller, now);
        Instant from = start.isAfter(now) ? start : now;
        Instant end = settings.last("-E")
                .map(option -> StartTime.of(option, caller, from))
                .orElseGet(() -> endAfter(start, settings.last("-D").orElseThrow(), now));
        return new Request.Reserve(
                settings.last("-N").map(OptionValues::name).orElse(null),
                settings.all("-U").stream().flatMap(Rsub::users).distinct().toList(),
                start,
                end,
                arguments.has("--hosts") ? null : resources(caller, settings),
                arguments.operands());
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

    private static Resources resources(Caller caller, Settings settings) {
        Consumer<String> warn = warning -> caller.complain("warning: " + warning);
        ResourceList list = ResourceList.ofJob(settings.all("-l"), warn);
        list.anyOf("walltime", "cput", "vmem").ifPresent(resource -> {
            throw resource.illegalItem("it is a limit for jobs; a reservation's length is -D or -E");
        });
        return ResourceRequest.read(list, warn);
    }

    private static Stream<String> users(Setting option) {
        List<String> users = option.parts(',');
        if (users.isEmpty() || users.stream().anyMatch(user -> user.matches("[+-].*|.*[*\\s].*"))) {
            throw option.illegal("expected plain user names, such as ann,bob");
        }
        return users.stream();
    }
}
