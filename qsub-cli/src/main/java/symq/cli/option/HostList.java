package symq.cli.option;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import symq.cli.command.Failure;
import symq.model.Limits;

/** Reads {@code login,n[01-04,7]}. A range keeps the width of its first number. */
public final class HostList {

    private static final int LONGEST_NAME = 64;
    private static final String EXPECTED = "expected names of hosts, which may have ranges, as in n[01-04,7]";
    private static final Pattern RANGE = Pattern.compile("(\\d{1,9})(?:-(\\d{1,9}))?");

    private final Function<String, Failure> refusal;
    private final List<String> hosts = new ArrayList<>();

    private HostList(Function<String, Failure> refusal) {
        this.refusal = refusal;
    }

    /** Each host once, in the order written. Commas, blanks and plus signs separate them. */
    public static List<String> read(String text, Function<String, Failure> refusal) {
        List<String> hosts = readAll(text, refusal);
        if (hosts.isEmpty()) {
            throw refusal.apply(EXPECTED);
        }
        return hosts.stream().distinct().toList();
    }

    /** As {@link #read}, but a host that is there twice stays so, and there may be none. */
    public static List<String> readAll(String text, Function<String, Failure> refusal) {
        var list = new HostList(refusal);
        int start = 0;
        boolean inRange = false;
        for (int at = 0; at <= text.length(); at++) {
            if (at == text.length() || (!inRange && ", +".indexOf(text.charAt(at)) >= 0)) {
                if (at > start) {
                    list.add("", text.substring(start, at));
                }
                start = at + 1;
            } else {
                inRange = text.charAt(at) == '[' || (inRange && text.charAt(at) != ']');
            }
        }
        return List.copyOf(list.hosts);
    }

    /** Every range makes the name longer, so its limit also bounds the recursion. */
    private void add(String head, String rest) {
        int open = rest.indexOf('[');
        if (open < 0) {
            if (!Limits.isName(head + rest)) {
                throw malformed();
            }
            if (hosts.size() == Limits.HOSTS_PER_LIST) {
                throw refusal.apply("the limit is " + Limits.HOSTS_PER_LIST + " hosts");
            }
            hosts.add(head + rest);
            return;
        }
        int close = rest.indexOf(']', open);
        if (close < 0 || head.length() + open >= LONGEST_NAME) {
            throw malformed();
        }
        String before = head + rest.substring(0, open);
        String after = rest.substring(close + 1);
        for (String part : rest.substring(open + 1, close).split(",", -1)) {
            Matcher range = RANGE.matcher(part);
            if (!range.matches()) {
                throw malformed();
            }
            int first = Integer.parseInt(range.group(1));
            int last = range.group(2) == null ? first : Integer.parseInt(range.group(2));
            if (last < first) {
                throw refusal.apply("the range " + part + " runs backwards");
            }
            for (int number = first; number <= last; number++) {
                String digits = Integer.toString(number);
                add(before + "0".repeat(Math.max(0, range.group(1).length() - digits.length())) + digits, after);
            }
        }
    }

    private Failure malformed() {
        return refusal.apply(EXPECTED);
    }
}
