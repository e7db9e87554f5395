package symq.runfile;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The clauses of a file's {@code #pragma streamap resource} lines, which say which processes need a GPU. */
public final class Pragmas {
    public static final int MOST_BYTES = 8 << 20;
    private static final int MOST_CLAUSES = 10_000;

    private static final Pattern OURS = Pattern.compile("(?i)# *pragma +(streamm?ap)\\b *(resource\\b)?");
    private static final Pattern FIXED_FORM = Pattern.compile("(?is).*\\.(f|for|ftn|f77|fpp)");
    private static final Pattern FREE_FORM = Pattern.compile("(?is).*\\.(f(90|95|03|08|18|23)|cuf)");

    /** A colon after {@code (?} or in {@code [[:digit:]]} is the expression's own. */
    private static final Pattern COLON = Pattern.compile("(?<!\\(\\?|\\[):(?!]) *([^ ,]*)");

    private record Clause(TaskSet tasks, boolean gpu, LogicalLine line, int index) {}

    private final List<Clause> clauses = new ArrayList<>();
    private long weight;

    private Pragmas() {}

    /**
     * Reads Fortran if the name's ending says so, and otherwise C, C++ or CUDA.
     *
     * @throws SourceException also if the file has no such pragma
     */
    public static Pragmas ofSource(String name, byte[] bytes) {
        SourceText source = SourceText.of(name, bytes, MOST_BYTES);
        boolean fixedForm = FIXED_FORM.matcher(name).matches();
        Pragmas pragmas = of(
                fixedForm || FREE_FORM.matcher(name).matches()
                        ? FortranSource.directives(source, fixedForm)
                        : CSource.directives(source));
        if (pragmas.clauses.isEmpty()) {
            throw new SourceException(name, "it has no '#pragma streamap resource' line outside comments and strings");
        }
        return pragmas;
    }

    static Pragmas of(List<LogicalLine> directives) {
        var pragmas = new Pragmas();
        directives.forEach(pragmas::read);
        return pragmas;
    }

    static boolean isOurs(LogicalLine directive) {
        return OURS.matcher(directive.text()).lookingAt();
    }

    /** For each of a job's processes, from the clauses in order: a later one wins. */
    void applyTo(@Nullable GpuNeed[] needs) {
        for (Clause clause : clauses) {
            GpuNeed need = clause.gpu() ? problem -> clause.line().fault(clause.index(), problem) : null;
            boolean named = false;
            for (int task = 0; task < needs.length; task++) {
                if (clause.tasks().members().test(task)) {
                    needs[task] = need;
                    named = true;
                }
            }
            if (!named) {
                throw clause.line()
                        .fault(clause.index(), "this names none of the job's processes, 0 to " + (needs.length - 1));
            }
        }
    }

    /** The clause that gave a process its GPU. */
    interface GpuNeed {
        SourceException fault(String problem);
    }

    private void read(LogicalLine line) {
        String text = line.text();
        Matcher head = OURS.matcher(text);
        if (!head.lookingAt()) {
            return;
        }
        if (!head.group(1).equalsIgnoreCase("streamap")) {
            throw line.fault(head.start(1), "the pragma is spelled streamap, with one m");
        }
        if (head.group(2) == null) {
            throw line.fault(head.end(), "expected 'resource', as in #pragma streamap resource 8-11:G");
        }
        int at = head.end();
        do {
            at = skip(text, readClause(line, text, skip(text, at, " ")), " ,");
        } while (at < text.length());
    }

    private int readClause(LogicalLine line, String text, int start) {
        Matcher colon = COLON.matcher(text);
        String tasks = colon.find(start) ? text.substring(start, colon.start()).strip() : "";
        if (tasks.isEmpty() || tasks.replaceFirst(" {0,9}- {0,9}", "-").contains(" ")) {
            throw line.fault(start, "expected TASKS:C or TASKS:G, as in 0-7:C, 8-11:G");
        }
        if (tasks.matches("[\\d-]+,[\\d,-]*")) {
            throw line.fault(start, "each number or range needs its own resource, as in 1:G, 3:G");
        }
        if (!colon.group(1).matches("[CGcg]")) {
            throw line.fault(colon.start(1), "the resource is C for a CPU or G for a GPU");
        }
        if (clauses.size() == MOST_CLAUSES) {
            throw line.fault(start, "a file may have " + MOST_CLAUSES + " clauses");
        }
        TaskSet set = TaskSet.parse(tasks, TaskSet.MOST_WEIGHT - weight, problem -> line.fault(start, problem));
        weight += set.weight();
        clauses.add(new Clause(set, colon.group(1).equalsIgnoreCase("G"), line, start));
        return colon.end();
    }

    private static int skip(String text, int from, String characters) {
        int at = from;
        while (at < text.length() && characters.indexOf(text.charAt(at)) >= 0) {
            at++;
        }
        return at;
    }
}
