package symq.cli.slurm;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import symq.cli.command.Setting;
import symq.cli.option.Condition;
import symq.model.dependency.Dependency;

/** Reads the value of {@code --dependency}. */
final class SlurmDependencies {
    private static final Pattern CLAUSE =
            Pattern.compile("(?:(after(?:any|ok|notok|corr|burstbuffer)?):)?(\\d.*)", Pattern.CASE_INSENSITIVE);
    private static final Pattern JOB = Pattern.compile("(\\d[^\\s+=]*?)(?:_\\*)?(?:\\+(\\d{1,6}))?");

    private SlurmDependencies() {}

    static List<Condition> read(Setting option) {
        boolean any = option.value().contains("?");
        if (any && option.value().contains(",")) {
            throw option.illegal("',' for all and '?' for any cannot be mixed");
        }
        List<Condition> conditions = new ArrayList<>();
        for (String clause : option.parts(any ? '?' : ',')) {
            if (clause.equalsIgnoreCase("singleton")) {
                conditions.add(new Condition.OnNamesakes());
            } else if (!clause.equals("0")) {
                conditions.addAll(onJobs(option, clause));
            }
        }
        if (any) {
            if (conditions.stream()
                    .anyMatch(each ->
                            !(each instanceof Condition.OnJob on) || on.kind() == Dependency.Kind.AFTER_COUNTERPART)) {
                throw option.illegal("singleton and aftercorr cannot be among the choices of '?'");
            }
            conditions.add(new Condition.AnyWillDo());
        }
        return conditions;
    }

    private static List<Condition.OnJob> onJobs(Setting option, String clause) {
        Matcher parts = CLAUSE.matcher(clause);
        if (!parts.matches()) {
            throw option.illegal("expected singleton, or after, afterany, afterok, afternotok or aftercorr with job"
                    + " ids, as in afterok:12:13");
        }
        Dependency.Kind kind = switch (requireNonNullElse(parts.group(1), "").toLowerCase(Locale.ROOT)) {
            case "after" -> Dependency.Kind.AFTER_PENDING;
            case "afterok" -> Dependency.Kind.AFTEROK;
            case "afternotok" -> Dependency.Kind.AFTER_UNSUCCESSFUL;
            case "aftercorr" -> Dependency.Kind.AFTER_COUNTERPART;
            default -> Dependency.Kind.AFTERANY;
        };
        return Condition.ids(option, parts.group(2)).stream()
                .map(id -> onJob(option, kind, id))
                .toList();
    }

    private static Condition.OnJob onJob(Setting option, Dependency.Kind kind, String text) {
        Matcher job = JOB.matcher(text);
        if (!job.matches() || (job.group(2) != null && kind != Dependency.Kind.AFTER_PENDING)) {
            throw option.illegal("expected job ids, such as 12 or 12_3; only after takes +MINUTES");
        }
        return new Condition.OnJob(
                kind, job.group(1), Integer.parseInt(requireNonNullElse(job.group(2), "0")), option.name());
    }
}
