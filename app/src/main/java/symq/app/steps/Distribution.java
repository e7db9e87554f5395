package symq.app.steps;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import symq.cli.command.Setting;

/**
 * The order in which ranks go to a step's hosts. Pure.
 *
 * @param plane how many ranks in a row a host gets at its turn
 * @param arbitrary whether a list names each rank's host instead
 */
record Distribution(int plane, boolean arbitrary, boolean packs) {
    static final Distribution BLOCK = new Distribution(Integer.MAX_VALUE, false, false);

    private static final Pattern METHOD = Pattern.compile(
            "(block|cyclic|arbitrary|unknown|\\*|plane=([1-9]\\d{0,5})|(?:no)?pack)([:,](block|f?cyclic|\\*|(no)?pack)){0,3}");

    static Distribution read(Setting option) {
        String text = option.value().toLowerCase(Locale.ROOT);
        Matcher method = METHOD.matcher(text);
        if (!method.matches()) {
            throw option.illegal("expected block, cyclic, plane=N or arbitrary");
        }
        int plane = method.group(2) != null
                ? Integer.parseInt(method.group(2))
                : method.group(1).equals("cyclic") ? 1 : BLOCK.plane();
        return new Distribution(plane, method.group(1).equals("arbitrary"), text.matches("(.*[:,])?pack.*"));
    }

    /** For each rank, the place of its host. */
    List<Integer> ranks(List<Integer> tasksByHost) {
        int[] left = tasksByHost.stream().mapToInt(Integer::intValue).toArray();
        int all = tasksByHost.stream().mapToInt(Integer::intValue).sum();
        var hosts = new ArrayList<Integer>();
        for (int at = 0; hosts.size() < all; at = (at + 1) % left.length) {
            for (int turn = Math.min(plane, left[at]); turn > 0; turn--, left[at]--) {
                hosts.add(at);
            }
        }
        return hosts;
    }
}
