package symq.cli.option;

import java.util.List;
import java.util.stream.Stream;
import symq.cli.command.Setting;
import symq.model.dependency.Dependency;
import symq.model.text.Wildcards;

/** Something that a job is to wait for, before the jobs that it names have been looked up. */
public sealed interface Condition {
    /**
     * @param id of a job, an array, a task or a range of tasks, as typed
     * @param count as a {@link Dependency} has it
     * @param option what a refusal calls the option
     */
    record OnJob(Dependency.Kind kind, String id, int count, String option) implements Condition {}

    /** The end, with no error, of each of the user's jobs whose name matches a {@link Wildcards} pattern. */
    record OnNamed(String pattern) implements Condition {}

    /** The end of each of the user's jobs that has this job's name. */
    record OnNamesakes() implements Condition {}

    /** Any one of the others is enough. */
    record AnyWillDo() implements Condition {}

    /** So many later jobs will name this one. */
    record Awaited(int jobs) implements Condition {}

    /** The ids of {@code 12:13[1-9:2]}. */
    static List<String> ids(Setting option, String list) {
        List<String> ids = Stream.of(list.split(":(?!\\d{1,18}[],])", -1))
                .map(String::strip)
                .toList();
        if (ids.contains("")) {
            throw option.illegal("a job id is missing; is a shell variable unset?");
        }
        return ids;
    }
}
