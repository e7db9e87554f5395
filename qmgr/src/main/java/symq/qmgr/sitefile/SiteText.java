package symq.qmgr.sitefile;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.tomlj.Toml;
import symq.model.State;
import symq.model.site.Field;
import symq.model.site.FieldSpec;
import symq.model.site.QueueSpec;
import symq.model.site.Site;
import symq.model.text.Sizes;
import symq.model.text.Times;

/** Writes the site in force as a site file. */
public final class SiteText {
    private static final String JOINED = """

            # The hosts below joined by themselves and are not in the site file. Applying this
            # text declares them, and fixes their processors and memory at what is shown.
            """;

    private final StringBuilder text = new StringBuilder();

    private SiteText() {}

    /** Parses back to the state's site, plus a field for each host that joined by itself. */
    public static String render(State state) {
        var out = new SiteText();
        Site site = state.site();
        out.top(site, state.autoJoin());
        site.fields().forEach(out::field);
        site.links().forEach(link -> out.heading("[[link]]").key("between", List.of(link.from(), link.to())));
        site.queues().forEach(out::queue);
        List<Field> joined = state.machine().fields().stream()
                .filter(field -> !field.declared())
                .toList();
        out.text.append(joined.isEmpty() ? "" : JOINED);
        joined.forEach(field -> out.field(declaration(field)));
        return out.text.toString();
    }

    private static FieldSpec declaration(Field field) {
        long each = field.memoryBytes() / field.processors();
        long rounded = each >= 1 << 20 ? each & -(1L << 20) : each;
        Long memory = rounded > 0 ? Long.valueOf(rounded) : null;
        Integer gpus =
                field.gpus().isEmpty() ? null : Integer.valueOf(field.gpus().size());
        return new FieldSpec(
                field.name(), field.host(), field.processors(), memory, gpus, null, 1, false, FieldSpec.Traits.NONE);
    }

    private void top(Site site, boolean autoJoin) {
        Site.Settings settings = site.settings();
        key("name", site.name());
        key("timezone", site.timezone());
        key("operators", site.operators());
        key("manager_timeout", settings.managerTimeout());
        key("host_timeout", settings.hostTimeout());
        key("kill_delay", settings.killDelay());
        key("login_shell", settings.loginShell());
        text.append(settings.autoJoin() == null ? "# " : "");
        key("auto_join", autoJoin);
        key("active_managers", settings.activeManagers());
        key("max_reruns", settings.maxReruns());
    }

    private void field(FieldSpec field) {
        heading("[[field]]");
        key("name", field.name());
        key("host", field.host());
        key("processors", field.processors());
        sizeEach("memory", field.memoryBytes());
        key("gpus", field.gpus());
        key("gpu_model", field.gpuModel());
        key("gpu_slots", field.gpuSlots() == 1 ? null : field.gpuSlots());
        key("exclusive", field.exclusive() ? true : null);
        key("class", field.traits().machineClass());
        key("cluster", field.traits().cluster());
        key("speed", field.traits().speed());
        key("links", field.traits().links());
    }

    private void queue(QueueSpec queue) {
        heading("[" + Toml.joinKeyPath(List.of("queue", queue.name())) + "]");
        key("default", queue.isDefault() ? true : null);
        key("fields", queue.fields().isEmpty() ? null : queue.fields());
        key("default_walltime", queue.defaultWalltime());
        sizeEach("default_memory", queue.defaultMemoryBytes());
        key("max_processors", queue.maxProcessors());
        key("max_walltime", queue.maxWalltime());
    }

    private SiteText heading(String heading) {
        text.append('\n').append(heading).append('\n');
        return this;
    }

    private void sizeEach(String key, @Nullable Long bytes) {
        if (bytes != null) {
            text.append(key).append(" = ").append(literal(Sizes.format(bytes))).append("  # per processor\n");
        }
    }

    private void key(String key, @Nullable Object value) {
        if (value != null) {
            text.append(key).append(" = ").append(literal(value)).append('\n');
        }
    }

    private static String literal(Object value) {
        return switch (value) {
            case String string -> "\"" + Toml.tomlEscape(string) + "\"";
            case Duration time ->
                literal(Times.format(time)
                        + (time.toMillisPart() == 0 ? "" : String.format(Locale.ROOT, ".%03d", time.toMillisPart())));
            case List<?> list -> list.stream().map(SiteText::literal).collect(Collectors.joining(", ", "[", "]"));
            default -> value.toString();
        };
    }
}
