package symq.accounting.metrics;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import symq.model.text.OsText;

/** Prometheus's text format, version 0.0.4. */
final class Exposition {
    /** The series of one metric. Values with the same labels add up, since a series may appear only once. */
    static final class Family {
        private final String name;
        private final String heading;
        private final List<String> labels;
        private final Map<String, Double> samples = new LinkedHashMap<>();

        private Family(String name, String type, String help, List<String> labels) {
            this.name = name;
            this.heading = "# HELP " + name + " " + help + "\n# TYPE " + name + " " + type + "\n";
            this.labels = labels;
        }

        void add(double value, String... labelValues) {
            samples.merge(series(labelValues), value, Double::sum);
        }

        void raise(double value, String... labelValues) {
            samples.merge(series(labelValues), value, Math::max);
        }

        private String series(String[] values) {
            var series = new StringJoiner(",", name + "{", "}").setEmptyValue(name);
            for (int i = 0; i < labels.size(); i++) {
                series.add(labels.get(i) + "=\""
                        + OsText.printable(values[i]).replace("\\", "\\\\").replace("\"", "\\\"") + "\"");
            }
            return series.toString();
        }
    }

    private final List<Family> families = new ArrayList<>();

    Family gauge(String name, String help, String... labels) {
        families.add(new Family("symq_" + name, "gauge", help, List.of(labels)));
        return families.getLast();
    }

    Family counter(String name, String help) {
        families.add(new Family("symq_" + name + "_total", "counter", help, List.of()));
        return families.getLast();
    }

    String text() {
        var text = new StringBuilder();
        for (Family family : families) {
            text.append(family.samples.isEmpty() ? "" : family.heading);
            family.samples.forEach((series, value) ->
                    text.append(series).append(' ').append(number(value)).append('\n'));
        }
        return text.toString();
    }

    private static String number(double value) {
        return Double.isInfinite(value)
                ? "+Inf"
                : BigDecimal.valueOf(value)
                        .setScale(3, RoundingMode.HALF_UP)
                        .stripTrailingZeros()
                        .toPlainString();
    }
}
