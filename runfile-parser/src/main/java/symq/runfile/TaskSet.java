package symq.runfile;

import com.google.re2j.PatternSyntaxException;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The TASKS of a pragma's clause: a number, a range, or a regular expression for whole numbers.
 *
 * @param weight bounds the steps that matching one number takes; 0 for a number or a range
 */
record TaskSet(IntPredicate members, long weight) {
    /** For all of a file's expressions together. RE2 never backtracks, so its time is linear in this. */
    static final int MOST_WEIGHT = 2_000;

    private static final Pattern RANGE = Pattern.compile("(\\d+)(?: *- *(\\d+))?");
    private static final Pattern REPEAT = Pattern.compile("\\{(?:\\d+,)?(\\d+),?}");

    static TaskSet parse(String text, long weightLeft, Function<String, SourceException> fault) {
        Matcher range = RANGE.matcher(text);
        if (range.matches()) {
            int first = Numbers.saturated(range.group(1));
            int last = range.group(2) == null ? first : Numbers.saturated(range.group(2));
            if (Math.max(first, last) >= RunFile.MOST_PROCESSES) {
                throw fault.apply("a job has at most %d processes, numbered from 0".formatted(RunFile.MOST_PROCESSES));
            }
            if (last < first) {
                throw fault.apply("this range runs backwards; write %d-%d".formatted(last, first));
            }
            return new TaskSet(task -> task >= first && task <= last, 0);
        }
        long weight = text.length();
        for (Matcher repeat = REPEAT.matcher(text); weight <= weightLeft && repeat.find(); ) {
            weight *= Math.max(1, Numbers.saturated(repeat.group(1)));
        }
        if (weight > weightLeft) {
            throw fault.apply("regular expressions may take " + MOST_WEIGHT
                    + " characters in all, each multiplied by its {N} counts; use ranges such as 8-11");
        }
        try {
            var pattern = com.google.re2j.Pattern.compile(text);
            return new TaskSet(task -> pattern.matches(Integer.toString(task)), weight);
        } catch (PatternSyntaxException wrong) {
            throw fault.apply("expected a number, a range or a regular expression: " + wrong.getDescription());
        }
    }
}
