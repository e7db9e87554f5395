package symq.cli.gridengine;

import static java.util.Objects.requireNonNullElse;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import symq.cli.command.Setting;

/**
 * The value of {@code -pe}. A site defines none here, so the name alone says whether the slots share a host.
 *
 * @param slots the lower end of a range
 */
record ParallelEnvironment(String name, int slots) {
    private static final Pattern FORM = Pattern.compile("(\\S+) (?=-?\\d)(\\d{0,9})(?:-(\\d{0,9}))?");
    private static final Pattern ONE_HOST =
            Pattern.compile("(?i)(?!.*mpi).*(smp|thread|omp|openmp|shm|share|core|serial|local|node).*");

    static ParallelEnvironment parse(Setting option) {
        Matcher parts = FORM.matcher(option.value());
        if (parts.matches()) {
            int least = parts.group(2).isEmpty() ? 1 : Integer.parseInt(parts.group(2));
            String most = requireNonNullElse(parts.group(3), "");
            if (least > 0 && (most.isEmpty() || Integer.parseInt(most) >= least)) {
                return new ParallelEnvironment(parts.group(1), least);
            }
        }
        throw option.illegal("expected a name and a number of slots, as in -pe smp 4");
    }

    boolean isOnOneHost() {
        return ONE_HOST.matcher(name).matches();
    }
}
