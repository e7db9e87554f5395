package symq.cli.usage;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.Locale;
import java.util.StringJoiner;
import symq.accounting.Accounts;
import symq.accounting.Run;
import symq.cli.wording.ChunkWords;
import symq.model.job.ExitStatus;
import symq.model.job.Usage;
import symq.model.resource.Slice;
import symq.model.site.Catalog;
import symq.model.text.OsText;
import symq.model.text.Sizes;
import symq.model.text.Times;

/** PBS's accounting log: {@code MM/DD/YYYY HH:MM:SS;TYPE;ID;key=value ...}. */
final class PbsLog {
    private static final DateTimeFormatter STAMP = DateTimeFormatter.ofPattern("MM/dd/uuuu HH:mm:ss", Locale.ROOT);
    private static final String SEPARATORS = ";=\"'%";

    private final Run run;
    private final StringJoiner fields = new StringJoiner(" ");

    private PbsLog(Run run) {
        this.run = run;
    }

    static String lines(Accounts.Outline outline, Accounts.Moment moment, Run run) {
        return switch (moment) {
            case SUBMITTED -> new PbsLog(run).request().resources().line(outline, run.submitted(), "Q");
            case STARTED ->
                new PbsLog(run).request().placed().resources().line(outline, requireNonNull(run.started()), "S");
            case ENDED -> ending(outline, run, requireNonNull(run.end()));
        };
    }

    private static String ending(Accounts.Outline outline, Run run, Run.End end) {
        String deletedBy = end.deletedBy();
        Integer status = end.exitStatus();
        String lines = "";
        if (deletedBy != null) {
            lines = new PbsLog(run)
                    .put("requestor", deletedBy + "@" + outline.site())
                    .line(outline, end.at(), "D");
        } else if (!end.requeued()
                && (status == null || status == ExitStatus.ABORTED || status == ExitStatus.LAUNCH_FAILED)) {
            lines = new PbsLog(run).put("comment", end.remark()).line(outline, end.at(), "A");
        }
        return end.requeued() || status != null
                ? lines
                        + new PbsLog(run)
                                .request()
                                .placed()
                                .resources()
                                .used(end)
                                .line(outline, end.at(), end.requeued() ? "R" : "E")
                : lines;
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
        if (asked.memoryBytes() > 0) {
            put("Resource_List.mem", Sizes.format(asked.memoryBytes()));
        }
        put("Resource_List.ncpus", asked.processors());
        if (asked.gpus() > 0) {
            put("Resource_List.ngpus", asked.gpus());
        }
        if (asked.walltime() != null) {
            put("Resource_List.walltime", Times.format(asked.walltime()));
        }
        return this;
    }

    private PbsLog placed() {
        if (run.started() != null) {
            put("start", run.started().getEpochSecond());
            // Made of hosts' and fields' names, which hold no separators.
            fields.add("exec_host=" + ChunkWords.execHost(run.slices()))
                    .add("exec_vnode=" + ChunkWords.execVnode(run.slices(), Catalog.EMPTY));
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
            put("resources_used.mem", ChunkWords.kilobytes(usage.peakMemoryBytes()));
            put("resources_used.vmem", ChunkWords.kilobytes(usage.peakVirtualBytes()));
        }
        if (run.started() != null) {
            put("resources_used.ncpus", run.request().processors());
            put("resources_used.walltime", Times.format(Duration.between(run.started(), end.at())));
            put("run_count", run.number());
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

    private String line(Accounts.Outline outline, Instant at, String type) {
        return STAMP.format(at.atZone(outline.zone())) + ";" + type + ";"
                + run.job().on(outline.site()) + ";" + fields + "\n";
    }
}
