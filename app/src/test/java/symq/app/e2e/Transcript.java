package symq.app.e2e;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** The commands of a Slurm scenario with their answers, in the form that {@code slurm/README.md} gives. */
record Transcript(List<Exchange> exchanges) {
    /** Lines keep their marks. A reason, if there is one, says why {@code declared} is to be expected of symq. */
    record Exchange(List<String> command, List<String> answer, List<String> reason, List<String> declared) {}

    static Transcript parse(String text) {
        var exchanges = new ArrayList<Exchange>();
        for (String line : text.split("\n", -1)) {
            if (line.startsWith("$ ")) {
                exchanges.add(new Exchange(new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>()));
            }
            if (!line.isEmpty()) {
                Exchange last = exchanges.getLast();
                switch (line.charAt(0)) {
                    case '$' -> last.command().add(line);
                    case '~' -> last.reason().add(line);
                    case '=' -> last.declared().add(line.substring(2));
                    default -> last.answer().add(line);
                }
            }
        }
        return new Transcript(exchanges);
    }

    /** One paragraph for each way in which this transcript of symq's departs from Slurm's. */
    List<String> departuresFrom(Transcript slurm) {
        var departures = new ArrayList<String>();
        for (int i = 0; i < exchanges.size(); i++) {
            Exchange ours = exchanges.get(i);
            String command = String.join("\n", ours.command());
            if (i >= slurm.exchanges.size() || !slurm.exchanges.get(i).command().equals(ours.command())) {
                departures.add(command + "\nwas not recorded at this place; record the scenario again");
                return departures;
            }
            List<String> recorded = slurm.exchanges.get(i).answer();
            boolean deliberate = !ours.reason().isEmpty();
            List<String> expected = deliberate ? ours.declared() : recorded;
            if (!agrees(ours.answer(), expected)) {
                departures.add("%s\n%s:\n%s\nsymq:\n%s"
                        .formatted(
                                command,
                                deliberate ? "declared" : "Slurm",
                                String.join("\n", expected),
                                String.join("\n", ours.answer())));
            } else if (deliberate && agrees(ours.answer(), recorded)) {
                departures.add(command + "\nis declared to differ, but answers as Slurm does");
            }
        }
        if (exchanges.size() < slurm.exchanges.size()) {
            departures.add(
                    String.join("\n", slurm.exchanges.get(exchanges.size()).command()) + "\nwas not reached");
        }
        return departures;
    }

    private static boolean agrees(List<String> answer, List<String> expected) {
        List<String> errors = lines(answer, true);
        List<String> expectedErrors = lines(expected, true);
        return lines(answer, false).equals(lines(expected, false))
                && (expectedErrors.isEmpty() ? errors.isEmpty() : beginInOrder(expectedErrors, errors.iterator()));
    }

    private static List<String> lines(List<String> answer, boolean errors) {
        return answer.stream().filter(line -> line.startsWith("!") == errors).toList();
    }

    private static boolean beginInOrder(List<String> beginnings, Iterator<String> lines) {
        for (String beginning : beginnings) {
            do {
                if (!lines.hasNext()) {
                    return false;
                }
            } while (!lines.next().startsWith(beginning));
        }
        return true;
    }
}
