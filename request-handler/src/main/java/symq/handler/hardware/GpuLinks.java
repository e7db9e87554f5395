package symq.handler.hardware;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import symq.model.site.Hardware;

/** Reads the table of {@code nvidia-smi topo -m}, whose heading is underlined, and which also has network cards. */
final class GpuLinks {
    static final List<String> QUERY = List.of("topo", "-m");

    private static final Pattern ESCAPE = Pattern.compile("\\e\\[[\\d;]*m");
    private static final Pattern CARD = Pattern.compile("GPU(\\d{1,3})");
    private static final Pattern NVLINKS = Pattern.compile("NV([1-9]\\d{0,2})");

    /** One NVLink. Each further one is a step nearer. */
    private static final int NVLINK = 64;

    private static final Map<String, Integer> DISTANCES =
            Map.of("X", 0, "PIX", 70, "PXB", 75, "PHB", 80, "NODE", 85, "SYS", 90, "SOC", 90);

    private GpuLinks() {}

    /** For each card, its distance to each, all by their numbers. */
    static Map<Integer, List<Integer>> parse(List<String> answer) {
        var distances = new HashMap<Integer, List<Integer>>();
        List<Integer> columns = List.of();
        for (String line : answer) {
            List<String> cells =
                    List.of(ESCAPE.matcher(line).replaceAll("").strip().split("\\s+", -1));
            List<Integer> cards = cells.stream()
                    .map(CARD::matcher)
                    .takeWhile(Matcher::matches)
                    .map(card -> Integer.valueOf(card.group(1)))
                    .toList();
            if (columns.isEmpty()) {
                columns = cards;
            } else if (cards.size() == 1 && cells.size() > columns.size()) {
                distances.put(cards.getFirst(), row(columns, cells.subList(1, cells.size())));
            }
        }
        return distances;
    }

    private static List<Integer> row(List<Integer> columns, List<String> cells) {
        return IntStream.rangeClosed(0, Collections.max(columns))
                .map(columns::indexOf)
                .mapToObj(column -> column < 0 ? Hardware.Wiring.FARTHEST : distance(cells.get(column)))
                .toList();
    }

    private static int distance(String link) {
        Matcher bonded = NVLINKS.matcher(link);
        return bonded.matches()
                ? Math.max(1, NVLINK + 1 - Integer.parseInt(bonded.group(1)))
                : DISTANCES.getOrDefault(link, Hardware.Wiring.FARTHEST);
    }
}
