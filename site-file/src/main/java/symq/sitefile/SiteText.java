package symq.sitefile;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.tomlj.Toml;
import symq.model.resource.Amounts;
import symq.model.site.Budget;
import symq.model.site.CalendarRule;
import symq.model.site.Catalog;
import symq.model.site.ComponentRules;
import symq.model.site.Field;
import symq.model.site.FieldSpec;
import symq.model.site.Hooks;
import symq.model.site.JobLimits;
import symq.model.site.LaunchKey;
import symq.model.site.Mode;
import symq.model.site.QueueSpec;
import symq.model.site.ResourceSpec;
import symq.model.site.RunLimits;
import symq.model.site.Safeguards;
import symq.model.site.Site;
import symq.model.state.State;
import symq.model.text.Sizes;
import symq.model.text.Times;

/** Writes the site in force as a site file. */
public final class SiteText {
    private static final String JOINED = """

            # The hosts below joined by themselves and are not in the site file. Applying this
            # text declares them, and fixes their processors and memory at what is shown. Take out
            # processors, memory and gpus for a field that follows its host's hardware.
            """;

    private final List<Section> sections = new ArrayList<>();

    private final Catalog catalog;

    private SiteText(Catalog catalog) {
        this.catalog = catalog;
    }

    /** Parses back to the state's site, plus a field for each host that joined by itself. */
    public static String render(State state) {
        String text = Section.write(sections(state.site()));
        if (state.site().settings().autoJoin() == null) {
            text = text.replaceFirst("(?m)^active_managers", "# auto_join = " + state.autoJoin() + "\n$0");
        }
        List<Section> joined = state.machine().fields().stream()
                .filter(field -> !field.declared())
                .map(SiteText::declaring)
                .toList();
        return joined.isEmpty() ? text : text + JOINED + Section.write(joined);
    }

    public static String render(FieldSpec field) {
        return section(field).text();
    }

    /** The site's tables, in the order of its file. They are the caller's to change. */
    public static List<Section> sections(Site site) {
        var out = new SiteText(site.catalog());
        out.top(site);
        site.catalog().resources().forEach(out::resource);
        site.fields().forEach(out::field);
        site.links()
                .forEach(link -> out.heading(Section.Kind.LINK, "").key("between", List.of(link.from(), link.to())));
        site.queues().forEach(out::queue);
        out.groups(site.groups());
        site.modes().forEach(out::mode);
        site.calendar().forEach(out::rule);
        site.budgets().forEach(out::budget);
        site.launchKeys().forEach(out::launchKey);
        requireNonNullElse(ComponentRules.of(site).preferences(), List.<ComponentRules.Preference>of())
                .forEach(out::preference);
        return out.sections;
    }

    /** The table that would declare a field that joined by itself. */
    public static Section declaring(Field field) {
        return section(declaration(field));
    }

    /** The table that would declare such a field and leave its hardware to its host. */
    public static Section declaringNameOf(Field field) {
        return section(field.spec());
    }

    /** What tells a budget from the others: {@code user:ann:month}. */
    public static String nameOf(Budget.Account account) {
        return Table.word(account.kind()) + ":" + account.name() + ":" + Table.word(account.per());
    }

    private static Section section(FieldSpec field) {
        var out = new SiteText(Catalog.EMPTY);
        out.field(field);
        return out.sections.getFirst();
    }

    private static FieldSpec declaration(Field field) {
        long each = field.memoryBytes() / field.processors();
        long rounded = each >= 1 << 20 ? each & -(1L << 20) : each;
        Long memory = rounded > 0 ? Long.valueOf(rounded) : null;
        Integer gpus =
                field.gpus().isEmpty() ? null : Integer.valueOf(field.gpus().size());
        return field.spec().with(it -> it.stated = new FieldSpec.Stated(field.processors(), memory, gpus, null, null));
    }

    private void top(Site site) {
        heading(Section.Kind.SERVER, "");
        Site.Settings settings = site.settings();
        key("name", site.name());
        key("timezone", site.timezone());
        key("operators", site.operators());
        key("manager_timeout", settings.managerTimeout());
        key("host_timeout", settings.hostTimeout());
        key("kill_delay", settings.killDelay());
        key("login_shell", settings.loginShell());
        key("auto_join", settings.autoJoin());
        key("active_managers", settings.activeManagers());
        key("max_reruns", settings.maxReruns());
        Hooks hooks = settings.hooks();
        key("prologue", hooks.prologue());
        key("epilogue", hooks.epilogue());
        key("hook_timeout", hooks.hookTimeout());
        key("staging_timeout", hooks.stagingTimeout());
        key("sendmail", hooks.sendmail());
        key("fence", hooks.fence());
        Safeguards safeguards = settings.safeguards();
        key("rerun_on_silence", safeguards.rerunOnSilence());
        key("allow_root", safeguards.allowRoot());
        key("max_processes", safeguards.maxProcesses());
        key("keep_history", safeguards.keepHistory());
        key("keep_failed", safeguards.keepFailed());
        key("umask", safeguards.umask() == null ? null : "%03o".formatted(safeguards.umask()));
        key("max_queued", safeguards.maxQueued());
        key("max_request_rate", safeguards.maxRequestRate());
        list("ignore", catalog.ignored());
        list("qos", catalog.qos());
        ComponentRules rules = ComponentRules.of(site);
        key("bandwidth", rules.bandwidth() == null ? null : Sizes.format(rules.bandwidth()));
        key("prefer", List.of().equals(rules.preferences()) ? List.of() : null);
    }

    private void resource(ResourceSpec resource) {
        heading(Section.Kind.RESOURCE, resource.name());
        key("kind", resource.unit() == ResourceSpec.Unit.BYTES ? ResourceTables.Kind.SIZE : null);
        key("count", resource.count() == null ? null : amount(resource.name(), resource.count()));
    }

    private void field(FieldSpec field) {
        heading(Section.Kind.FIELD, field.name());
        key("name", field.name());
        key("host", field.host());
        key("processors", field.stated().processors());
        sizeEach("memory", field.stated().memoryBytes());
        key("gpus", field.stated().gpus());
        key("gpu_model", field.stated().gpuModel());
        sizeEach("gpu_memory", field.stated().gpuMemoryBytes());
        key("gpu_slots", field.gpuSlots() == 1 ? null : field.gpuSlots());
        key("exclusive", field.exclusive() ? true : null);
        key("class", field.traits().machineClass());
        key("cluster", field.traits().cluster());
        key("speed", field.traits().speed());
        key("links", field.traits().links());
        list("features", field.features());
        list("owners", field.owners());
        amounts("resources", field.resources().byName(), Map.of());
    }

    private void queue(QueueSpec queue) {
        heading(Section.Kind.QUEUE, queue.name());
        key("default", queue.isDefault() ? true : null);
        list("aliases", queue.aliases());
        key("enabled", queue.takesJobs() ? null : false);
        key("started", queue.startsJobs() ? null : false);
        key("rerun_on_silence", queue.rerunOnSilence());
        list("fields", queue.fields());
        key("default_walltime", queue.defaults().walltime());
        sizeEach("default_memory", queue.defaults().memoryBytes());
        perJob(queue.perJob());
        key("priority", queue.priority() == 0 ? null : queue.priority());
        key("preempt", queue.givingWay().manner());
        key("grace", queue.givingWay().grace());
        list("users", queue.access().users());
        list("groups", queue.access().groups());
        perUser(queue.perUser());
        key("max_total_running", queue.total().jobs());
        amounts("max_total_resources", queue.total().amounts().byName(), Map.of());
    }

    private void groups(Map<String, List<String>> groups) {
        if (!groups.isEmpty()) {
            heading(Section.Kind.GROUPS, "");
        }
        groups.forEach((name, users) -> key(Toml.joinKeyPath(List.of(name)), users));
    }

    private void mode(Mode mode) {
        heading(Section.Kind.MODE, mode.name());
        key("policy", mode.policy());
        key("priority", mode.priority() == 0 ? null : mode.priority());
        list("fields", mode.fields());
        key("closed", mode.closed() ? true : null);
        key("overrun", mode.overrun() ? true : null);
        key("vacate", mode.vacate() ? true : null);
        perJob(mode.perJob());
        perUser(mode.perUser());
    }

    private void perUser(RunLimits limits) {
        key("max_running", limits.jobs());
        amounts(
                "max_user_resources",
                limits.amounts().byName(),
                Map.of(Amounts.PROCESSORS, "max_user_processors", Amounts.GPUS, "max_user_gpus"));
    }

    private void perJob(JobLimits limits) {
        amounts("max_resources", limits.amounts().byName(), Map.of(Amounts.PROCESSORS, "max_processors"));
        key("max_walltime", limits.walltime());
    }

    /** @param ownKeys for the resources that are written outside the table */
    private void amounts(String table, Map<String, Long> byName, Map<String, String> ownKeys) {
        byName.forEach((name, amount) -> key(ownKeys.getOrDefault(name, table + "." + name), amount(name, amount)));
    }

    private Object amount(String resource, long amount) {
        return catalog.isSize(resource) ? Sizes.format(amount) : amount;
    }

    private void rule(CalendarRule rule) {
        heading(Section.Kind.CALENDAR, "");
        key("mode", rule.mode());
        key("cron", rule.cron());
        key("days", rule.days());
        key("hours", rule.hours());
        list("dates", rule.dates());
        list("except", rule.except());
        list("users", rule.users());
        list("groups", rule.groups());
    }

    private void budget(Budget budget) {
        heading(Section.Kind.BUDGET, nameOf(budget.account()));
        key(Table.word(budget.account().kind()), budget.account().name());
        budget.hours()
                .forEach((name, hours) -> key(
                        switch (name) {
                            case Amounts.PROCESSORS -> "processor_hours";
                            case Amounts.GPUS -> "gpu_hours";
                            default -> "resource_hours." + name;
                        },
                        hours));
        key("per", budget.account().per());
    }

    private void launchKey(LaunchKey launch) {
        heading(Section.Kind.LAUNCH, launch.name());
        sizeEach("memory", launch.memoryBytes());
        list("fields", launch.fields());
        key("class", launch.machineClass());
        key("queue", launch.queue());
        list("wrapper", launch.wrapper());
        key("check_messages", launch.checksMessages() ? true : null);
        new TreeMap<>(launch.env()).forEach((name, value) -> key("env." + name, value));
    }

    private void preference(ComponentRules.Preference row) {
        heading(Section.Kind.PREFER, "");
        list("granularities", row.granularities().stream().map(Table::word).toList());
        list("paradigms", row.paradigms());
        list("except", row.except());
        key("urgent", row.urgent());
        key("classes", row.classes());
    }

    private void list(String key, List<String> values) {
        key(key, values.isEmpty() ? null : values);
    }

    private SiteText heading(Section.Kind kind, String name) {
        sections.add(new Section(kind, name));
        return this;
    }

    private void sizeEach(String key, @Nullable Long bytes) {
        key(key, bytes == null ? null : Sizes.format(bytes));
    }

    private void key(String key, @Nullable Object value) {
        if (value != null) {
            sections.getLast().values().put(key, plain(value));
        }
    }

    private static Object plain(Object value) {
        return switch (value) {
            case Duration time ->
                Times.format(time)
                        + (time.toMillisPart() == 0 ? "" : String.format(Locale.ROOT, ".%03d", time.toMillisPart()));
            case Enum<?> constant -> Table.word(constant);
            case List<?> list -> list.stream().map(SiteText::plain).toList();
            default -> value;
        };
    }
}
