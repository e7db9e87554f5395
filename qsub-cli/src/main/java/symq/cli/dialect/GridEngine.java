package symq.cli.dialect;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import symq.cli.command.Arguments;
import symq.cli.command.Failure;
import symq.cli.command.Setting;
import symq.cli.command.Syntax;
import symq.model.Limits;
import symq.model.job.JobId;
import symq.model.text.Names;

/** Grid Engine's options. Those that PBS has no other use for may be given for any job. */
public final class GridEngine {
    /** On the command line, any of these makes a script with no directives Grid Engine's. */
    private static final Set<String> OWN =
            Set.of("-cwd", "-wd", "-pe", "-tc", "-terse", "-sync", "-hold_jid", "-b", "-now", "-hard");

    private final boolean itsOwnJob;
    private final Translation context;
    private final List<Setting> result = new ArrayList<>();
    private final GridEngineResources resources;

    private GridEngine(boolean itsOwnJob, Translation context) {
        this.itsOwnJob = itsOwnJob;
        this.context = context;
        resources = new GridEngineResources(itsOwnJob);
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
                        "-notify",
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

    /** @param itsOwnJob whether Grid Engine's defaults hold, and its meanings of options that PBS also has */
    static List<Setting> translate(List<Setting> settings, boolean itsOwnJob, Translation context) {
        var reader = new GridEngine(itsOwnJob, context);
        if (itsOwnJob) {
            reader.result.add(Translation.byDefault("-W", "umask=022"));
            reader.result.add(Translation.byDefault("-r", "n"));
            reader.result.add(Translation.byDefault("-m", "n"));
        }
        settings.forEach(reader::read);
        reader.result.addAll(reader.resources.settings());
        return reader.result;
    }

    private void read(Setting option) {
        switch (option.name()) {
            case "-cwd" -> result.add(option.as("-d", "."));
            case "-wd" -> result.add(option.as("-d", option.value()));
            case "-tc" -> result.add(option.as("-W", "max_run_subjobs=" + option.oneItem()));
            case "-sync" -> result.add(option.as("-W", "block=" + isYes(option)));
            case "-hold_jid" -> holdFor(option);
            case "-pe" -> resources.setParallel(option);
            case "-l" -> resources.add(option);
            case "-terse", "-hard" -> {}
            case "-now" -> refuseIf(isYes(option), option, "starting at once or not at all");
            case "-b" -> refuseIf(isYes(option) && option.source().isDirective(), option, "in a directive");
            case "-R" -> refuseIf(!option.value().matches("(?i)y|yes|n|no"), option, "removing output files");
            default -> {
                if (itsOwnJob) {
                    readShared(option);
                } else {
                    result.add(option);
                }
            }
        }
    }

    private void readShared(Setting option) {
        String value = option.value();
        switch (option.name()) {
            case "-t" -> result.add(option.as("-J", value));
            case "-j" -> result.add(value.matches("(?i)oe|eo") ? option : option.as("-j", isYes(option) ? "oe" : "n"));
            case "-o", "-e" -> result.add(option.as(option.name(), value.replaceFirst("^:", "")));
            case "-w" -> refuseIf(!value.matches("[ewn]"), option, "checking a job without submitting it");
            // There is no mail on suspension.
            case "-m" -> result.add(option.as("-m", value.equals("s") ? "n" : value.replace("s", "")));
            case "-q" -> queue(option);
            default -> result.add(option);
        }
    }

    private void queue(Setting option) {
        String[] parts = option.oneItem().split("@", 2);
        if (!parts[0].equals("*")) {
            result.add(option.as("-q", parts[0]));
        }
        if (parts.length > 1 && !parts[1].equals("*")) {
            resources.add(option.as("-l", "host=" + parts[1]));
        }
    }

    private void holdFor(Setting option) {
        if (option.parts(',').isEmpty()) {
            throw option.illegal("a job is missing; is a shell variable unset?");
        }
        String id =
                "(?i)\\d+(\\[\\d*])?(\\." + Pattern.quote(context.state().site().name()) + ")?";
        for (String job : option.parts(',')) {
            if (job.matches(id)) {
                result.add(option.as("-W", "depend=hold_jid:" + job));
                continue;
            }
            if (job.length() > Limits.LABEL_CHARS) {
                throw option.illegal("a name's limit is " + Limits.LABEL_CHARS + " characters");
            }
            List<Setting> waits = context.afterJobsNamed("hold_jid", name -> matches(job, name), option);
            // A step may exit with 100 before the next is submitted. Grid Engine would still have it in the queue.
            List<JobId> failed = context.lastFailedNamed(name -> matches(job, name));
            failed.forEach(each -> result.add(option.as("-W", "depend=hold_jid:" + each)));
            if (waits.isEmpty() && failed.isEmpty()) {
                context.warn().accept("-hold_jid " + job + " holds nothing: you have no unfinished job of that name");
            }
            result.addAll(waits);
        }
    }

    /** With {@code *} and {@code ?}. A regular expression could take exponential time over many stars. */
    static boolean matches(String pattern, String name) {
        int at = 0;
        int star = -1;
        int resume = 0;
        for (int next = 0; next < name.length(); ) {
            if (pattern.startsWith("*", at)) {
                star = ++at;
                resume = next;
            } else if (at < pattern.length()
                    && (pattern.charAt(at) == '?' || pattern.charAt(at) == name.charAt(next))) {
                at++;
                next++;
            } else if (star >= 0) {
                at = star;
                next = ++resume;
            } else {
                return false;
            }
        }
        return pattern.chars().skip(at).allMatch(rest -> rest == '*');
    }

    private static void refuseIf(boolean refused, Setting option, String purpose) {
        if (refused) {
            throw option.refuse(
                    Failure.USAGE,
                    option.name() + " " + Names.brief(option.value()) + " (" + purpose + ") is not supported");
        }
    }
}
