package symq.handler.environment;

import java.util.List;
import java.util.regex.Pattern;

/** The file that MPICH's {@code mpiexec -configfile} and Open MPI's {@code mpiexec --app} both read. */
public final class MpiConfig {
    private static final Pattern PLAIN_WORD = Pattern.compile("[\\p{L}\\p{N}_@%+=:,./-]+");

    private MpiConfig() {}

    /**
     * A line for each run of ranks with the same host and command. A word that a shell would not take as it is, is
     * quoted for the reader's sake: neither {@code mpiexec} has a way to write it.
     *
     * @param hosts by rank
     * @param commands by rank
     */
    public static String text(List<String> hosts, List<List<String>> commands) {
        var text = new StringBuilder();
        int first = 0;
        for (int next = 1; next <= hosts.size(); next++) {
            if (next == hosts.size()
                    || !hosts.get(next).equals(hosts.get(first))
                    || !commands.get(next).equals(commands.get(first))) {
                int count = next - first;
                text.append("-n " + count + " -host " + hosts.get(first) + (count > 1 ? ":" + count : ""));
                commands.get(first).forEach(word -> text.append(' ').append(quoted(word)));
                text.append('\n');
                first = next;
            }
        }
        return text.toString();
    }

    private static String quoted(String word) {
        return PLAIN_WORD.matcher(word).matches() && !word.equals(":") ? word : "'" + word.replace("'", "'\\''") + "'";
    }
}
