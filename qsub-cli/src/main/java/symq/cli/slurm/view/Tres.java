package symq.cli.slurm.view;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.LongFunction;
import symq.model.resource.Amounts;
import symq.model.resource.Slice;
import symq.model.site.Catalog;
import symq.model.site.ResourceSpec;

/**
 * Slurm's list of trackable resources. What there is none of is left out.
 *
 * @param catalog tells licences and sizes from the site's other resources
 */
public record Tres(Amounts amounts, long nodes, Catalog catalog) {
    /** Of one job that has these slices: its shares of GPUs count as {@code gres/shard}. */
    public Tres holding(List<Slice> slices) {
        return new Tres(Shards.inPlaceOfGpus(amounts, slices), nodes, catalog);
    }

    /** As squeue and scontrol order it: {@code cpu=2,mem=4G,node=1,billing=2,gres/gpu=1}. */
    public String text() {
        return joined(byName(Memory::text));
    }

    /** As sacct orders it: {@code billing=2,cpu=2,gres/gpu=1,mem=4G,node=1}. */
    public String sorted(LongFunction<String> size) {
        return joined(new TreeMap<>(byName(size)));
    }

    /** @param size words a number of bytes */
    public Map<String, String> byName(LongFunction<String> size) {
        var all = new LinkedHashMap<String, String>();
        put(all, "cpu", amounts.processors(), Long::toString);
        put(all, "mem", amounts.memoryBytes(), size);
        put(all, "node", nodes, Long::toString);
        put(all, "billing", amounts.processors(), Long::toString);
        put(all, "gres/gpu", amounts.gpus(), Long::toString);
        amounts.declared().forEach((name, amount) -> {
            boolean licence =
                    catalog.resource(name).filter(ResourceSpec::isSiteWide).isPresent();
            put(all, (licence ? "license/" : "gres/") + name, amount, catalog.isSize(name) ? size : Long::toString);
        });
        return all;
    }

    private static void put(Map<String, String> all, String name, long amount, LongFunction<String> words) {
        if (amount > 0) {
            all.put(name, words.apply(amount));
        }
    }

    public static String joined(Map<String, String> byName) {
        var text = new StringJoiner(",");
        byName.forEach((name, amount) -> text.add(name + "=" + amount));
        return text.toString();
    }
}
