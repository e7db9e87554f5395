package symq.app.place;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import symq.cli.wording.MisfitWords;
import symq.model.job.Component;
import symq.model.resource.Resources;
import symq.model.site.ComponentRules;
import symq.model.site.Field;
import symq.model.site.QueueSpec;
import symq.model.state.State;
import symq.planner.components.ClusterRule;
import symq.planner.components.Forecast;
import symq.runfile.application.ApplicationFile;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Where an application would run on an idle site, for {@code symq place}. */
public final class ApplicationDrawing {
    private static final int BAR_WIDTH = 30;

    private final Forecast forecast;
    private final ComponentRules rules;

    private ApplicationDrawing(Forecast forecast, ComponentRules rules) {
        this.forecast = forecast;
        this.rules = rules;
    }

    /** @throws SourceException for a component that could never run in the site's default queue */
    public static ApplicationDrawing of(ApplicationFile file, State state) {
        QueueSpec queue = state.site().defaultQueue();
        List<Component> components = file.application().components();
        for (int index = 0; index < components.size(); index++) {
            Component component = components.get(index);
            Optional<String> never = ClusterRule.misfit(state, queue, component, component.request(Resources.DEFAULT))
                    .map(MisfitWords::of);
            if (never.isPresent()) {
                throw file.faultOf(index, "component " + component.name() + ": " + never.get());
            }
        }
        ComponentRules rules = ComponentRules.of(state.site());
        List<Field> fields = state.machine().fields().stream()
                .filter(field -> queue.mayUse(field.name()))
                .toList();
        return new ApplicationDrawing(
                Forecast.of(file.application(), fields, rules)
                        .orElseThrow(
                                () -> new IllegalStateException("each component fits, yet the search placed none")),
                rules);
    }

    public String json() {
        ObjectNode root = JsonMapper.shared().createObjectNode();
        ArrayNode components = root.putArray("components");
        for (Forecast.Placed placed : forecast.components()) {
            ObjectNode one =
                    components.addObject().put("name", placed.component().name());
            placed.fields().stream().map(Field::name).forEach(one.putArray("fields")::add);
            placed.fields().stream().map(Field::host).distinct().forEach(one.putArray("hosts")::add);
            one.put("start_s", rounded(placed.start())).put("estimate_s", rounded(placed.seconds()));
        }
        root.put("estimate_s", rounded(forecast.seconds())).put("exhaustive", forecast.exhaustive());
        return JsonMapper.shared().writeValueAsString(root) + "\n";
    }

    public String text() {
        var rows = new ArrayList<List<String>>();
        rows.add(List.of("component", "procs", "class", "start", "takes", "", "fields"));
        forecast.components().stream().map(this::row).forEach(rows::add);
        String format = IntStream.range(0, rows.getFirst().size() - 1)
                .map(column -> rows.stream()
                        .mapToInt(row -> row.get(column).length())
                        .max()
                        .orElseThrow())
                .mapToObj(width -> "%-" + width + "s  ")
                .collect(Collectors.joining("", "", "%s\n"));
        return rows.stream().map(row -> format.formatted(row.toArray())).collect(Collectors.joining())
                + "\nEstimated time: " + clock(forecast.seconds())
                + (forecast.exhaustive() ? "\n" : " (the search was cut short, so a quicker placement may exist)\n");
    }

    private List<String> row(Forecast.Placed placed) {
        List<String> classes =
                placed.fields().stream().map(ComponentRules::classOf).distinct().toList();
        List<String> preferred = rules.classesFor(placed.component());
        String shown = classes.stream().map(name -> name.isEmpty() ? "-" : name).collect(Collectors.joining(","));
        boolean missed = !preferred.isEmpty() && !shown.equals("-") && !shown.equals(preferred.getFirst());
        return List.of(
                placed.component().name(),
                placed.component().processors() + (placed.component().needsGpu() ? "+GPU" : ""),
                shown + (missed ? " (prefers " + preferred.getFirst() + ")" : ""),
                clock(placed.start()),
                clock(placed.seconds()),
                bar(placed),
                placed.fields().stream().map(Field::name).collect(Collectors.joining(", ")));
    }

    private String bar(Forecast.Placed placed) {
        double scale = forecast.seconds() == 0 ? 0 : BAR_WIDTH / forecast.seconds();
        int from = Math.clamp(Math.round(placed.start() * scale), 0, BAR_WIDTH - 1);
        int to = Math.clamp(Math.round((placed.start() + placed.seconds()) * scale), from + 1, BAR_WIDTH);
        return ".".repeat(from) + "#".repeat(to - from) + ".".repeat(BAR_WIDTH - to);
    }

    private static String clock(double seconds) {
        long whole = Math.round(seconds);
        return String.format(Locale.ROOT, "%02d:%02d:%02d", whole / 3600, whole / 60 % 60, whole % 60);
    }

    private static double rounded(double seconds) {
        return Math.rint(seconds * 1000) / 1000;
    }
}
