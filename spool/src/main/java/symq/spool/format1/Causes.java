package symq.spool.format1;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Turns the sentences that said why a job ended, or was queued again, into causes. Any other text is kept whole. */
final class Causes {
    /** @param fields one for each of the pattern's groups */
    private record Sentence(String cause, Pattern pattern, List<String> fields) {
        static Sentence of(String cause, String pattern, String... fields) {
            return new Sentence(cause, Pattern.compile(pattern, Pattern.DOTALL), List.of(fields));
        }
    }

    private static final String NAME = "([^\\s;]+)";
    private static final String COUNT = "(\\d{1,9})";
    private static final String FATE = "component " + NAME + ", which (?:was deleted|ended with status (-?\\d{1,9}))";

    private static final List<Sentence> SENTENCES = List.of(
            Sentence.of("DeletedUnheard", "deleted by " + NAME + " with no word from host " + NAME, "by", "host"),
            Sentence.of("TaskDropped", "deleted before it started"),
            Sentence.of("Deleted", "deleted by ([^;]+)", "by"),
            Sentence.of("Rerun", "rerun by ([^;]+)", "by"),
            Sentence.of("NotStarted", "host " + NAME + " did not start it", "host"),
            Sentence.of("LaunchFailed", "launch failed on host ([^\\s:]+): (.*)", "host", "detail"),
            Sentence.of("LostOn", "lost on host ([^\\s:]+): (.*)", "host", "detail"),
            Sentence.of("HostDown", "host " + NAME + " was lost or stopped", "host"),
            Sentence.of("HostSilent", "host " + NAME + " was lost", "host"),
            Sentence.of("NotRerunnable", "it is not rerunnable"),
            Sentence.of("NoRerunsLeft", "no reruns are left"),
            Sentence.of("AllTasksDeleted", "all its tasks were deleted"),
            Sentence.of(
                    "TasksFailed",
                    "of " + COUNT + " tasks, " + COUNT + " failed(?: and " + COUNT + " did not run)?",
                    "tasks",
                    "failed",
                    "deleted"),
            Sentence.of("ComponentFailed", FATE, "name", "ending"),
            Sentence.of("ComponentsNotRun", COUNT + " of " + COUNT + " components did not run", "count", "of"),
            Sentence.of("InputFailed", "it depends on " + FATE, "name", "ending"),
            Sentence.of("InputDeleted", "it, or a component that it depends on, was deleted"),
            Sentence.of("NoFiringLeft", "no firing is left"),
            Sentence.of("EndLost", "the end of its run was lost when the spool was restored or repaired"));

    private static final Pattern DEPENDENCY_LOST =
            Pattern.compile("its dependency (?<kind>after(?:ok|notok|any|start)?array|after(?:ok|notok|any)?|runone)"
                    + ":(?<job>\\d+(?:\\[\\d*])?)(?:\\[(?<count>\\d{1,9})])?\\.\\S+ can never be met, as "
                    + "(?:that job ended with status (?<status>-?\\d{1,9})|that job did not run|that job started first"
                    + "|too few of its tasks are left)");

    /** A host's own words may hold semicolons, so a remark is split only where symq joined one. */
    private static final Pattern JOINED = Pattern.compile(
            "(deleted by [^;]+|" + FATE + "|.*(?=; (?:it is not rerunnable|no reruns are left)$)); (?<rest>.+)",
            Pattern.DOTALL);

    private static final Pattern OVERLAPPED = Pattern.compile("(\\d+)\\.\\S+ had not finished");

    private static final int SIGNAL_BASE = 256;

    private Causes() {}

    static void outcome(Tree outcome) {
        outcome.put(
                "ending",
                ending(outcome.take("exitStatus").map(JsonNode::intValue).orElse(null)));
        var causes = new ArrayList<Tree>();
        String rest = outcome.takeText("remark").orElse("");
        for (Matcher joined = JOINED.matcher(rest); joined.matches(); joined = JOINED.matcher(rest)) {
            causes.add(cause(joined.group(1)));
            rest = joined.group("rest");
        }
        if (!rest.isEmpty()) {
            causes.add(cause(rest));
        }
        outcome.put("causes", causes);
    }

    static void setback(Tree setback) {
        String reason = setback.takeText("reason").orElse("");
        Tree cause = cause(reason);
        // The job goes on avoiding that host, whatever the reason's words.
        setback.put(
                "cause",
                setback.takeText("failedOn")
                        .filter(_ -> !cause.type().equals("LaunchFailed"))
                        .map(host ->
                                Tree.member("LaunchFailed").put("host", host).put("detail", reason))
                        .orElse(cause));
    }

    /** Why a recurring job's firing was skipped. */
    static Tree skip(String why) {
        Matcher overlap = OVERLAPPED.matcher(why);
        if (overlap.matches()) {
            return Tree.member("Overlapped").put("earlier", overlap.group(1));
        }
        return why.equals("the job was held")
                ? Tree.member("Held")
                : Tree.member("Migrated").put("text", why);
    }

    static Tree cause(String clause) {
        for (Sentence sentence : SENTENCES) {
            Matcher match = sentence.pattern().matcher(clause);
            if (match.matches()) {
                Tree cause = Tree.member(sentence.cause());
                for (int i = 0; i < sentence.fields().size(); i++) {
                    String field = sentence.fields().get(i);
                    Optional<String> text = Optional.ofNullable(match.group(i + 1));
                    switch (field) {
                        case "ending" ->
                            cause.put(field, ending(text.map(Integer::valueOf).orElse(null)));
                        case "tasks", "failed", "deleted", "count", "of" ->
                            cause.put(field, text.map(Integer::valueOf).orElse(0));
                        default -> cause.put(field, text.orElse(""));
                    }
                }
                return cause;
            }
        }
        Matcher lost = DEPENDENCY_LOST.matcher(clause);
        return lost.matches() ? dependencyLost(lost) : Tree.member("Reported").put("text", clause);
    }

    private static Tree dependencyLost(Matcher lost) {
        Tree condition = Tree.empty()
                .put("kind", lost.group("kind").toUpperCase(Locale.ROOT))
                .put("job", lost.group("job"))
                .put("count", Integer.parseInt(requireNonNullElse(lost.group("count"), "0")));
        String status = lost.group("status");
        return Tree.member("DependencyLost")
                .put("condition", condition)
                .put("target", ending(status == null ? null : Integer.valueOf(status)));
    }

    private static Tree ending(@Nullable Integer status) {
        return switch (status) {
            case null -> Tree.member("NotRun");
            case -1 -> Tree.member("LaunchFailed");
            case -4 -> Tree.member("Aborted");
            case -27 -> Tree.member("OverLimit").put("limit", "MEMORY");
            case -28 -> Tree.member("OverLimit").put("limit", "CPU_TIME");
            case -29 -> Tree.member("OverLimit").put("limit", "WALLTIME");
            case -40 -> Tree.member("OverLimit").put("limit", "PROCESSES");
            default ->
                status > SIGNAL_BASE
                        ? Tree.member("Signalled").put("signal", status - SIGNAL_BASE)
                        : Tree.member("Exited").put("code", status);
        };
    }
}
