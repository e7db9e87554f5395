package symq.sitefile;

import static java.util.Objects.requireNonNullElse;

import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import symq.model.Limits;
import symq.model.site.FieldSpec;
import symq.model.site.Hooks;
import symq.model.site.Mode;
import symq.model.site.QueueSpec;
import symq.model.site.Safeguards;
import symq.model.site.Site;
import symq.model.text.Sizes;
import symq.model.text.Spelling;

/** Reads and checks a site file. */
public final class SiteFile {
    private static final int MOST_MANAGERS = 1000;
    private static final int MOST_RERUNS = 1000;
    /** Linux has no more process ids than this. */
    private static final int MOST_PROCESSES = 1 << 22;

    private static final int MOST_PER_USER = 10_000_000;
    private static final Pattern OFFSET = Pattern.compile("[+-](0\\d|1[0-4]):[0-5]\\d");

    private SiteFile() {}

    /**
     * @param fileName as messages are to show it
     * @throws SiteFileException listing what is wrong, by line
     */
    public static Site parse(String fileName, byte[] content) {
        var problems = new Problems(fileName);
        if (content.length > Limits.SITE_FILE_BYTES) {
            problems.add(
                    1,
                    "the file is larger than the limit of " + Sizes.format(Limits.SITE_FILE_BYTES),
                    "check that it is the site file");
            problems.throwIfAny();
        }
        Table top = TomlSyntax.parse(content, problems);
        var resources = new ResourceTables(top);
        List<FieldSpec> fields = FieldTables.read(top, resources);
        List<Site.Link> links = LinkTables.links(top, fields, !problems.any());
        TableKeys.TOP.check(top);
        List<Mode> modes = CalendarTables.modes(top, fields, resources);
        List<QueueSpec> queues = QueueTables.read(top, fields, resources);
        var site = new Site(
                name(top),
                timezone(top),
                NameLists.users(top, "operators"),
                settings(top),
                fields,
                links,
                queues,
                NameLists.groups(top),
                modes,
                CalendarTables.rules(top, modes),
                BudgetTables.read(top, resources),
                LaunchTables.read(top, fields, queues),
                PreferenceTables.read(top, fields),
                resources.catalog());
        problems.throwIfAny();
        return site;
    }

    /** Why no site file could have given this site, if none could. */
    public static Optional<String> problemWith(Site site) {
        String problem = "no site file gives that site";
        try {
            byte[] text = Section.write(SiteText.sections(site)).getBytes(StandardCharsets.UTF_8);
            return parse("", text).equals(site) ? Optional.empty() : Optional.of(problem);
        } catch (SiteFileException invalid) {
            return Optional.of(problem + ": " + invalid.firstProblem());
        }
    }

    public static boolean canNameResource(String name) {
        return ResourceTables.isFreeName(name);
    }

    private static String name(Table top) {
        String name = requireNonNullElse(top.name("name"), Site.DEFAULT_NAME);
        if (name.contains(".")) {
            top.refuse(
                    "name", "the site's name has a dot, which in a job id ends the number", "use '-' or '_' instead");
        }
        return name;
    }

    private static @Nullable String timezone(Table top) {
        String zone = top.text("timezone");
        if (zone != null
                && !OFFSET.matcher(zone).matches()
                && !ZoneId.getAvailableZoneIds().contains(zone)) {
            top.refuse(
                    "timezone",
                    "unknown timezone " + Problems.quote(zone),
                    Spelling.suggestion(zone, ZoneId.getAvailableZoneIds())
                            .orElse("give a name such as \"Europe/Berlin\" or \"UTC\""));
        }
        return zone;
    }

    private static Site.Settings settings(Table top) {
        Site.Settings usual = Site.Settings.DEFAULT;
        return new Site.Settings(
                requireNonNullElse(top.time("manager_timeout"), usual.managerTimeout()),
                requireNonNullElse(top.time("host_timeout"), usual.hostTimeout()),
                top.timeOrZero("kill_delay"),
                requireNonNullElse(top.flag("login_shell"), usual.loginShell()),
                top.flag("auto_join"),
                requireNonNullElse(top.count("active_managers", 1, MOST_MANAGERS), usual.activeManagers()),
                requireNonNullElse(top.count("max_reruns", 0, MOST_RERUNS), usual.maxReruns()),
                hooks(top),
                safeguards(top));
    }

    private static Safeguards safeguards(Table top) {
        return Safeguards.NONE.with(it -> {
            it.allowRoot = top.flag("allow_root");
            it.maxProcesses = top.count("max_processes", 1, MOST_PROCESSES);
            it.keepHistory = top.time("keep_history");
            it.umask = top.umask("umask");
            it.keepFailed = top.timeOrZero("keep_failed");
            it.maxQueued = top.count("max_queued", 1, MOST_PER_USER);
            it.maxRequestRate = top.count("max_request_rate", 1, MOST_PER_USER);
            it.rerunOnSilence = top.flag("rerun_on_silence");
        });
    }

    private static Hooks hooks(Table top) {
        return Hooks.NONE.with(it -> {
            it.prologue = program(top, "prologue");
            it.epilogue = program(top, "epilogue");
            it.hookTimeout = top.time("hook_timeout");
            it.stagingTimeout = top.time("staging_timeout");
            it.sendmail = program(top, "sendmail");
            it.fence = program(top, "fence");
        });
    }

    private static @Nullable String program(Table top, String key) {
        String path = top.text(key);
        if (path != null && !path.startsWith("/")) {
            top.refuse(
                    key,
                    key + " is not a full path",
                    "name one program, with no arguments, such as \"/etc/symq/" + key + "\"");
        }
        return path;
    }
}
