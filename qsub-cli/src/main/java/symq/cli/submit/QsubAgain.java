package symq.cli.submit;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import symq.cli.Caller;
import symq.cli.Cluster;
import symq.cli.command.Arguments;
import symq.cli.command.Failure;
import symq.cli.command.Problems;
import symq.cli.command.Setting;
import symq.cli.option.JobOptions;
import symq.cli.option.OptionContext;
import symq.cli.pbs.PbsOptions;
import symq.cli.request.FailedWork;
import symq.cli.request.Resubmission;
import symq.cli.script.QsubOptions;
import symq.cli.waiting.Tail;
import symq.model.JobId;
import symq.model.request.Request;

/** {@code qsub --again ID}. */
final class QsubAgain {
    private static final String OPTION = "--again";

    /** They say what is to run, which is the old job's to say. */
    private static final List<String> FIXED =
            List.of("-I", "--cron", "--launch", "--runfile", "--pragmas", "--mpi", "-b");

    private static final Pattern NO_CONDITIONS = Pattern.compile("(?i)\\s*depend\\s*=\\s*");

    private QsubAgain() {}

    static boolean isAskedIn(Arguments arguments) {
        return arguments.has(OPTION);
    }

    static int run(Caller caller, Cluster cluster, Arguments arguments) {
        refuseMisuse(arguments);
        var submitter = new Submitter(caller, cluster, PbsOptions::advice);
        OptionContext context = submitter.context();
        FailedWork work = FailedWork.named(arguments.value(OPTION).orElseThrow(), cluster, context);
        JobOptions options = QsubOptions.readOnTop(
                arguments.settings().stream()
                        .filter(option -> !option.name().equals(OPTION) && !liftsConditions(option))
                        .toList(),
                context);
        List<Request.SubmitAgain> requests = new Resubmission(work, options, cluster, context)
                .requests(arguments.settings().stream().noneMatch(QsubAgain::liftsConditions));
        List<Tail> tails = Qsub.tails(caller, options, requests.getFirst().spec());
        var ids = new ArrayList<JobId>();
        for (Request.SubmitAgain request : requests) {
            ids.add(submitter.submit(request));
            Qsub.printId(caller, options, ids.getLast().on(submitter.siteName()));
        }
        StrandedDependants.advice(
                        cluster.state(), caller.user(), requests.getFirst().job(), ids)
                .forEach(caller::complain);
        int status = 0;
        for (JobId id : ids) {
            status = Math.max(status, Qsub.awaitIfAsked(caller, cluster, options, id, submitter.siteName(), tails));
        }
        return status;
    }

    private static boolean liftsConditions(Setting option) {
        return option.name().equals("-W")
                && NO_CONDITIONS.matcher(option.value()).matches();
    }

    private static void refuseMisuse(Arguments arguments) {
        if (!arguments.operands().isEmpty() || arguments.values(OPTION).size() > 1) {
            throw Failure.usage(
                    "--again takes one id, and no script or command: it runs what the job was submitted with");
        }
        var problems = new Problems();
        FIXED.stream()
                .filter(arguments::has)
                .forEach(option -> problems.add(
                        new Failure(Failure.USAGE, option + " cannot go with --again; submit the job anew")));
        arguments
                .anyOf("-J", "-t")
                .ifPresent(option -> problems.add(new Failure(
                        Failure.USAGE,
                        option + " cannot go with --again; name the tasks in the id, as in --again '12[1-5]'")));
        problems.throwIfAny();
    }
}
