package symq.cli.usage;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import symq.accounting.Accounts;
import symq.accounting.Run;
import symq.cli.wording.ChunkWords;
import symq.cli.wording.GpuUseWords;
import symq.cli.wording.ResourceWords;
import symq.model.outcome.Ending;
import symq.model.outcome.ExitStatus;
import symq.model.outcome.Usage;
import symq.model.resource.Slice;
import symq.model.text.OsText;
import symq.model.text.Times;

/** PBS's accounting log: {@code MM/DD/YYYY HH:MM:SS;TYPE;ID;key=value ...}. */
final class PbsLog {
    private static final DateTimeFormatter STAMP = DateTimeFormatter.ofPattern("MM/dd/uuuu HH:mm:ss", Locale.ROOT);
    private static final String SEPARATORS = ";=\"'%";

    private final Accounts.Outline outline;
    private final Run run;
    private final StringJoiner fields = new StringJoiner(" ");

    private PbsLog(Accounts.Outline outline, Run run) {
        this.outline = outline;
        this.run = run;
    }

    static String lines(Accounts.Outline outline, Accounts.Moment moment, Run run) {
        return switch (moment) {
            case SUBMITTED -> new PbsLog(outline, run).request().resources().line(run.submitted(), "Q");
            case STARTED ->
                new PbsLog(outline, run).request().placed().resources().line(requireNonNull(run.started()), "S");
            case ENDED -> ending(outline, run, requireNonNull(run.end()));
        };
    }

    private static String ending(Accounts.Outline outline, Run run, Run.End end) {
        String deletedBy = end.deletedBy();
        Integer status = end.exitStatus();
        String lines = "";
        if (deletedBy != null) {
            lines = new PbsLog(outline, run)
                    .put("requestor", deletedBy + "@" + outline.site())
                    .line(end.at(), "D");
        } else if (!end.requeued() && wasAborted(ExitStatus.ending(status))) {
            lines = new PbsLog(outline, run).put("comment", end.remark()).line(end.at(), "A");
        }
        return end.requeued() || status != null
                ? lines
                        + new PbsLog(outline, run)
                                .request()
                                .placed()
                                .resources()
                                .used(end)
                                .line(end.at(), end.requeued() ? "R" : "E")
                : lines;
    }

    private static boolean wasAborted(Ending ending) {
        return ending instanceof Ending.NotRun
                || ending instanceof Ending.Aborted
                || ending instanceof Ending.LaunchFailed;
    }

    private PbsLog request() {
        put("user", run.user()).put("group", run.group());
        if (run.account() != null) {
            put("account", run.account());
        }
        put("project", run.project()).put("jobname", run.name()).put("queue", run.queue());
        put("ctime", run.submitted().getEpochSecond())
                .put("qtime", run.submitted().getEpochSecond())
                .put("etime", run.eligible().getEpochSecond());
        return this;
    }

    private PbsLog resources() {
        Run.Request asked = run.request();
        var byName = new TreeMap<String, String>(Map.of("ncpus", "0"));
        asked.amounts()
                .byName()
                .forEach((resource, amount) -> byName.put(
                        ResourceWords.name(resource), ResourceWords.value(resource, amount, outline.catalog())));
        byName.forEach((name, value) -> put("Resource_List." + name, value));
        if (asked.walltime() != null) {
            put("Resource_List.walltime", Times.format(asked.walltime()));
        }
        return this;
    }

    private PbsLog placed() {
        if (run.started() != null) {
            put("start", run.started().getEpochSecond());
            // Made of the names of hosts, fields and resources, which hold no separators.
            fields.add("exec_host=" + ChunkWords.execHost(run.slices()))
                    .add("exec_vnode=" + ChunkWords.execVnode(run.slices(), outline.catalog()));
            put(
                    "Resource_List.nodect",
                    run.slices().stream().map(Slice::chunk).distinct().count());
        }
        return this;
    }

    private PbsLog used(Run.End end) {
        put("session", end.session()).put("end", end.at().getEpochSecond());
        if (end.exitStatus() != null) {
            put("Exit_status", end.exitStatus());
        }
        Usage usage = end.usage();
        if (usage != null) {
            put(
                    "resources_used.cpupercent",
                    100
                            * usage.cpuTime().toMillis()
                            / Math.max(1, usage.walltime().toMillis()));
            put("resources_used.cput", Times.format(usage.cpuTime()));
            GpuUseWords.resourcesUsed(usage.gpus()).forEach((name, value) -> put("resources_used." + name, value));
            put("resources_used.mem", ChunkWords.kilobytes(usage.peakMemoryBytes()));
            put("resources_used.vmem", ChunkWords.kilobytes(usage.peakVirtualBytes()));
        }
        if (run.started() != null) {
            put("resources_used.ncpus", run.request().amounts().processors());
            put("resources_used.walltime", Times.format(requireNonNull(run.length())));
            put("run_count", run.number());
        }
        if (run.preemptions().requeue() != null) {
            put("made_way_for", run.preemptions().requeue().madeWayFor());
        }
        return this;
    }

    /** Readers split at blanks and semicolons whatever the quoting, so those are written as in a URL. */
    private PbsLog put(String key, Object value) {
        var field = new StringBuilder(key).append('=');
        value.toString().codePoints().forEach(point -> {
            String character = Character.toString(point);
            if (SEPARATORS.contains(character)
                    || Character.isSpaceChar(point)
                    || Character.isISOControl(point)
                    || !OsText.printable(character).equals(character)) {
                field.append(HexFormat.of().withPrefix("%").withUpperCase().formatHex(OsText.encode(character)));
            } else {
                field.append(character);
            }
        });
        fields.add(field);
        return this;
    }

    private String line(Instant at, String type) {
        return STAMP.format(at.atZone(outline.zone())) + ";" + type + ";"
                + run.job().on(outline.site()) + ";" + fields + "\n";
    }
}
