package symq.cli.status.gpus;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import symq.accounting.gpus.GpuStatus;
import symq.cli.command.JsonText;
import symq.model.host.GpuReading;
import symq.model.site.Hardware;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** {@code symq gpus --json}. Every key is always there, with null for what is not known. */
public final class GpuJson {
    private GpuJson() {}

    public static String of(List<GpuStatus> cards, String site) {
        ObjectNode document = JsonNodeFactory.instance.objectNode();
        ArrayNode gpus = document.putArray("gpus");
        cards.forEach(card -> describe(gpus.addObject(), card, site));
        return document.toPrettyString() + "\n";
    }

    private static void describe(ObjectNode out, GpuStatus card, String site) {
        Hardware.Gpu gpu = card.gpu();
        out.put("host", card.field().host())
                .put("index", card.index())
                .put("uuid", text(gpu.uuid()))
                .put("model", text(gpu.model()))
                .put("memory_bytes", known(gpu.memoryBytes()))
                .put("state", card.condition().word());
        ArrayNode jobs = out.putArray("jobs");
        card.holders().forEach(holder -> jobs.add(holder.job().id().on(site)));
        List<String> obstacles = GpuTable.obstacles(card);
        out.put("utilization", card.utilization())
                .put("memory_used_bytes", card.usedBytes())
                .put("memory_shared_bytes", card.sharedBytes())
                .put("field", card.field().name())
                .put("reason", obstacles.isEmpty() ? null : text(String.join("; ", obstacles)))
                .put("drained_by", text(card.drainedBy()));
        ArrayNode holders = out.putArray("holders");
        card.holders().forEach(holder -> describe(holders.addObject(), holder, site));
        ArrayNode outsiders = out.putArray("outsiders");
        if (card.reading() != null) {
            card.reading().outsiders().forEach(process -> describe(outsiders.addObject(), process));
        }
    }

    private static void describe(ObjectNode out, GpuStatus.Holder holder, String site) {
        Optional<GpuReading.Holder> live = Optional.ofNullable(holder.live());
        out.put("job", holder.job().id().on(site))
                .put("name", text(holder.job().spec().name()))
                .put("user", text(holder.job().owner().name()))
                .put("share_bytes", known(holder.shareBytes()))
                .put("memory_used_bytes", live.map(GpuReading.Holder::usedBytes).orElse(null))
                .put("idle_seconds", live.map(it -> it.idleFor().toSeconds()).orElse(null));
    }

    private static void describe(ObjectNode out, GpuReading.OutsideProcess process) {
        out.put("pid", process.pid())
                .put("user", text(process.whose().user()))
                .put("program", text(process.whose().program()))
                .put("memory_used_bytes", process.usedBytes());
    }

    private static @Nullable Long known(long bytes) {
        return bytes == 0 ? null : bytes;
    }

    private static @Nullable String text(@Nullable String raw) {
        return raw == null ? null : JsonText.of(raw);
    }
}
