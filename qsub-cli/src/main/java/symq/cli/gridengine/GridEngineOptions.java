package symq.cli.gridengine;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import symq.cli.command.Arguments;
import symq.cli.command.Failure;
import symq.cli.command.Setting;
import symq.cli.command.Syntax;
import symq.cli.option.Condition;
import symq.cli.option.JobOptions;
import symq.cli.option.OptionContext;
import symq.cli.option.OptionValues;
import symq.cli.option.PathPattern;
import symq.cli.wording.Letters;
import symq.model.Indices;
import symq.model.Limits;
import symq.model.dependency.Dependency;
import symq.model.job.Dialect;
import symq.model.job.Labels;
import symq.model.job.Output;
import symq.model.text.Names;

/** Reads Grid Engine's options. Those that PBS has no other use for may be given for any job. */
public final class GridEngineOptions {
    /** On the command line, any of these makes a script with no directives Grid Engine's. */
    private static final Set<String> OWN =
            Set.of("-cwd", "-wd", "-pe", "-tc", "-terse", "-sync", "-hold_jid", "-b", "-now", "-hard");

    private final JobOptions job;
    private final OptionContext context;
    private final GridEngineResources resources;

    public GridEngineOptions(JobOptions job, OptionContext context) {
        this.job = job;
        this.context = context;
        resources = new GridEngineResources(job, context);
    }

    /** Even those refused are declared, or they would read as "-c lear", "-j s" and so on. */
    public static Syntax.Builder withOptions(Syntax.Builder builder) {
        Stream.of(
                        "-ac",
                        "-ar",
                        "-binding",
                        "-ckpt",
                        "-clear",
                        "-dc",
                        "-display",
                        "-dl",
                        "-hold_jid_ad",
                        "-i",
                        "-js",
                        "-jsv",
                        "-masterq",
                        "-pty",
                        "-sc",
                        "-shell",
                        "-soft",
                        "-verify",
                        "-@")
                .forEach(option -> builder.unsupported(option, "a Grid Engine option"));
        return builder.flag("-cwd", "Grid Engine's -d .")
                .option("-wd", "DIRECTORY", "Grid Engine's -d")
                .pair("-pe", "NAME SLOTS", "processors: on one host for a name such as smp, else anywhere")
                .option("-tc", "N", "how many of an array's tasks run at once")
                .option("-hold_jid", "LIST", "start when these jobs have ended, given by id or name")
                .option("-sync", "y|n", "Grid Engine's -W block")
                .option("-b", "y|n", "whether the operands are a command for the shell, not a script")
                .option("-now", "n", "ignored")
                .flag("-notify", "send USR2 in place of TERM, well before KILL, and USR1 before a suspension")
                .flag("-terse", "ignored: only the id is ever printed")
                .flag("-hard", "ignored: every request is hard");
    }

    public static boolean isSpokenIn(Arguments commandLine) {
        return commandLine.options().stream().anyMatch(option -> OWN.contains(option.name()));
    }

    public static boolean isYes(Setting option) {
        return switch (option.value().toLowerCase(Locale.ROOT)) {
            case "y", "yes" -> true;
            case "n", "no" -> false;
            default -> throw option.illegal("expected y or n");
        };
    }

    /** Whether the option is Grid Engine's to read. */
    public boolean read(Setting option) {
        switch (option.name()) {
            case "-cwd" -> job.startDirectory.set(option, PathPattern.HERE);
            case "-wd" -> job.startDirectory.read(option, PathPattern::read);
            case "-tc" -> job.mostRunning.read(option, given -> OptionValues.mostRunning(given, given.value()));
            case "-sync" -> job.waits.read(option, GridEngineOptions::isYes);
            case "-hold_jid" -> job.addConditions(option, this::conditions);
            case "-pe" -> resources.readParallel(option);
            case "-notify" -> job.notified.set(option, true);
            case "-terse", "-hard" -> {}
            case "-now" -> refuseIf(isYes(option), option, "starting at once or not at all");
            case "-b" -> refuseIf(isYes(option) && option.source().isDirective(), option, "in a directive");
            case "-R" -> refuseIf(!option.value().matches("(?i)y|yes|n|no"), option, "removing output files");
            default -> {
                return job.dialect == Dialect.GRID_ENGINE && readWithOwnMeaning(option);
            }
        }
        return true;
    }

    /** Whether this item of {@code -l} is Grid Engine's to read. */
    public boolean readResource(Setting item) {
        return resources.read(item);
    }

    /** Once all options have been read. */
    public void finish() {
        resources.finish();
        if (job.dialect != Dialect.GRID_ENGINE) {
            return;
        }
        job.umask.byDefault(0022);
        job.rerunnable.byDefault(job.asksToRunAgain());
        job.mailOn.byDefault(List.of(Labels.MailOccasion.NEVER));
        job.array.sound().ifPresent(array -> {
            List<Indices.Run> runs = array.indices().runs();
            job.dialectVariables.put(
                    "SGE_TASK_FIRST", Integer.toString(runs.getFirst().first()));
            job.dialectVariables.put(
                    "SGE_TASK_LAST", Integer.toString(runs.getLast().last()));
            job.dialectVariables.put(
                    "SGE_TASK_STEPSIZE",
                    Integer.toString(runs.size() == 1 ? runs.getFirst().step() : 1));
        });
    }

    /** The options that mean something else to PBS. */
    private boolean readWithOwnMeaning(Setting option) {
        String value = option.value();
        switch (option.name()) {
            case "-t" -> job.array.read(option, given -> OptionValues.array(given, false));
            case "-j" -> job.join.read(option, GridEngineOptions::join);
            case "-o" -> job.stdout.read(option, GridEngineOptions::path);
            case "-e" -> job.stderr.read(option, GridEngineOptions::path);
            case "-w" -> refuseIf(!value.matches("[ewn]"), option, "checking a job without submitting it");
            // There is no mail on suspension.
            case "-m" -> job.mailOn.read(option, given -> Letters.mail(OptionValues.letters(given, "abesjfp")));
            case "-q" -> job.queues.read(option, this::queues);
            default -> {
                return false;
            }
        }
        return true;
    }

    private static Output.Join join(Setting option) {
        if (option.value().equalsIgnoreCase("eo")) {
            return Output.Join.INTO_STDERR;
        }
        return option.value().equalsIgnoreCase("oe") || isYes(option) ? Output.Join.INTO_STDOUT : Output.Join.NONE;
    }

    private static PathPattern path(Setting option) {
        return option.value().startsWith(":")
                ? PathPattern.read(option.withValue(option.value().substring(1)))
                : PathPattern.readWithHost(option);
    }

    /** Each is {@code QUEUE} or {@code QUEUE@HOST}, and either part may be a pattern. A lone {@code *} chooses nothing. */
    private List<String> queues(Setting option) {
        List<String[]> instances = option.parts(',').stream()
                .map(part -> part.contains("@") ? part : part + "@*")
                .distinct()
                .map(part -> part.split("@", 2))
                .toList();
        List<String> queues = OptionValues.queues(
                option, instances.stream().map(parts -> parts[0]).toList());
        List<String> hosts =
                instances.stream().map(parts -> parts[1]).distinct().toList();
        if ((long) queues.size() * hosts.size() != instances.size()) {
            throw option.illegal(
                    "a job's hosts cannot differ by queue; give the queues alone, and the hosts with -l h=");
        }
        resources.keepTo(option, hosts);
        return queues.contains("*") ? List.of() : queues;
    }

    private List<Condition> conditions(Setting option) {
        if (option.parts(',').isEmpty()) {
            throw option.illegal("a job is missing; is a shell variable unset?");
        }
        Pattern id = Pattern.compile(
                "(?i)\\d+(\\[\\d*])?(\\." + Pattern.quote(context.state().site().name()) + ")?");
        return option.parts(',').stream()
                .<Condition>map(word -> {
                    if (id.matcher(word).matches()) {
                        return new Condition.OnJob(Dependency.Kind.AFTER_UNLESS_ERROR, word, 0, option.name());
                    }
                    if (word.length() > Limits.LABEL_CHARS) {
                        throw option.illegal("a name's limit is " + Limits.LABEL_CHARS + " characters");
                    }
                    return new Condition.OnNamed(word);
                })
                .toList();
    }

    private static void refuseIf(boolean refused, Setting option, String purpose) {
        if (refused) {
            throw option.refuse(
                    Failure.USAGE,
                    option.name() + " " + Names.brief(option.value()) + " (" + purpose + ") is not supported");
        }
    }
}
