package symq.model.job;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Where a job's mail may go: a login name or a plain address, and never an option, a file or a command. */
public final class MailAddress {
    private static final Pattern PLAIN = Pattern.compile("[\\w$][\\w$.'%+=~{}#-]*(@[\\w${}.-]+)?");

    private MailAddress() {}

    public static List<String> split(String list) {
        return Stream.of(list.split("[,\\s]+", -1))
                .filter(address -> !address.isEmpty())
                .toList();
    }

    public static boolean isPlain(String address) {
        return PLAIN.matcher(address).matches();
    }
}
