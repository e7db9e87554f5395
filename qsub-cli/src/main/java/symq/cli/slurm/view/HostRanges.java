package symq.cli.slurm.view;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.StringJoiner;

/** Folds names of hosts into {@code n[01-03,7],gpu1}, which {@code HostList} reads. */
public final class HostRanges {
    private static final int MOST_DIGITS = 9;

    /** By what comes before the last number, then by how that is padded, and then by its value. */
    public static final Comparator<String> ORDER = Comparator.comparing(
            Name::of,
            Comparator.comparing(Name::prefix)
                    .thenComparingInt(name -> name.digits().length())
                    .thenComparing(Name::digits));

    /** @param digits those that it ends in; perhaps none */
    private record Name(String prefix, String digits) {
        static Name of(String host) {
            int start = host.length();
            while (start > 0 && host.charAt(start - 1) >= '0' && host.charAt(start - 1) <= '9') {
                start--;
            }
            return host.length() - start > MOST_DIGITS
                    ? new Name(host, "")
                    : new Name(host.substring(0, start), host.substring(start));
        }

        boolean sharesBracketsWith(Name other) {
            return !digits.isEmpty() && !other.digits.isEmpty() && prefix.equals(other.prefix);
        }

        /** With the next number, padded to the same width. */
        boolean isFollowedBy(Name other) {
            String next = Integer.toString(Integer.parseInt(digits) + 1);
            return other.digits.equals("0".repeat(Math.max(0, digits.length() - next.length())) + next);
        }
    }

    private HostRanges() {}

    /** In the order given: only neighbours are folded. */
    public static String fold(Collection<String> hosts) {
        if (hosts.size() == 1) {
            return hosts.iterator().next();
        }
        var text = new StringJoiner(",");
        List<Name> family = new ArrayList<>();
        for (String host : hosts) {
            Name name = Name.of(host);
            if (!family.isEmpty() && !family.getLast().sharesBracketsWith(name)) {
                text.add(bracketed(family));
                family.clear();
            }
            family.add(name);
        }
        return family.isEmpty() ? "" : text.add(bracketed(family)).toString();
    }

    public static String sortAndFold(Collection<String> hosts) {
        return fold(hosts.stream().sorted(ORDER).toList());
    }

    private static String bracketed(List<Name> family) {
        Name first = family.getFirst();
        if (family.size() == 1) {
            return first.prefix() + first.digits();
        }
        var ranges = new StringJoiner(",", first.prefix() + "[", "]");
        int start = 0;
        for (int end = 0; end < family.size(); end++) {
            if (end == family.size() - 1 || !family.get(end).isFollowedBy(family.get(end + 1))) {
                ranges.add(family.get(start).digits()
                        + (end == start ? "" : "-" + family.get(end).digits()));
                start = end + 1;
            }
        }
        return ranges.toString();
    }
}
