package symq.cli.slurm;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import symq.cli.command.Failure;
import symq.cli.command.Setting;
import symq.cli.option.ChunkOptions;
import symq.cli.option.JobOptions;
import symq.cli.option.OptionContext;
import symq.cli.option.ResourceOptions;
import symq.cli.option.ResourceValues;
import symq.cli.slurm.view.Memory;
import symq.model.site.ResourceSpec;

/** Reads the things that Slurm counts by name: GPUs, other generic resources, and licences. */
final class SlurmResources {
    private static final Pattern GPUS = Pattern.compile("(?:([^:,+=\\s]+):)?(\\d{1,6})");
    private static final Pattern GENERIC_GPUS = Pattern.compile("(?:(?!\\d+$)([^:,+=\\s]+)(?::(?=\\d)|$))?(\\d{1,6})?");

    private static final Pattern SIZE_FOR_COUNT = Pattern.compile("(?i)\\d*\\.\\d+|[\\d.]+([gm]i?b?|%)");
    private static final Pattern AMONG_MODELS = Pattern.compile("(?i)(gres[/:])?(gpu|shard):[^:]+(:\\d+)?");

    /** @param from says whether the count is for the job, a node or a task */
    private record Gpus(Setting from, @Nullable String model, int count) {
        boolean isPerTask() {
            return from.name().equals("--gpus-per-task");
        }

        int inChunk(int tasks, int place, int chunks) {
            if (from.name().equals("--gpus") && count > 0 && count < chunks) {
                throw from.illegal("each of the " + chunks + " nodes must have one; ask for more, or for fewer nodes");
            }
            return switch (from.name()) {
                case "--gpus" -> share(count, place, chunks);
                case "--gpus-per-task" -> product(count, tasks);
                default -> count;
            };
        }
    }

    private final ResourceOptions options;
    private final OptionContext context;
    private final List<Gpus> gpus = new ArrayList<>();
    private @Nullable Gpus shards;
    private @Nullable Setting gpuMemory;

    SlurmResources(JobOptions job, OptionContext context) {
        options = job.resources;
        this.context = context;
    }

    /** {@code [MODEL:]COUNT} */
    void readGpus(Setting option) {
        Matcher parts = GPUS.matcher(option.value());
        if (!parts.matches()) {
            throw malformedGpus(option);
        }
        gpus.add(new Gpus(option, parts.group(1), Integer.parseInt(parts.group(2))));
    }

    /** {@code gpu[:MODEL][:COUNT]}, {@code shard[:MODEL][:COUNT]}, {@code gpumem:SIZE} and {@code NAME[:AMOUNT]}, for each node. */
    void readGeneric(Setting option) {
        for (String item : items(option)) {
            String[] parts = item.replaceFirst("^gres[/:]", "")
                    .replaceFirst("=(?=\\d)", ":")
                    .split(":", 2);
            String name = parts[0].toLowerCase(Locale.ROOT);
            context.problems().check(() -> {
                if (name.equals("gpu")) {
                    gpus.add(genericGpus(option, parts.length == 1 ? "" : parts[1]));
                } else if (name.equals("shard") && !isSites(name)) {
                    shards = shards(option, parts.length == 1 ? "" : parts[1]);
                } else if (name.matches("gpu_?mem") && !isSites(name)) {
                    gpuMemory = option.withValue(parts.length == 1 ? "" : parts[1]);
                } else if (!item.equalsIgnoreCase("none")) {
                    readAmount(option, item, name, parts.length == 1 ? "1" : parts[1]);
                }
            });
        }
    }

    /** {@code NAME[@SERVER][:COUNT]}, for the whole job. */
    void readLicences(Setting option) {
        for (String item : items(option)) {
            String[] parts = item.split("[:*]", 2);
            String name = parts[0].split("@", 2)[0].toLowerCase(Locale.ROOT);
            context.problems().check(() -> readAmount(option, item, name, parts.length == 1 ? "1" : parts[1]));
        }
    }

    private static List<String> items(Setting option) {
        List<String> items = option.parts(',');
        if (items.isEmpty()
                || items.stream()
                        .anyMatch(item -> item.contains("|")
                                && !AMONG_MODELS.matcher(item).matches())) {
            throw option.illegal("expected NAME[:AMOUNT], with commas between several");
        }
        return items;
    }

    private boolean isSites(String name) {
        return context.catalog().ignored().contains(name)
                || context.catalog().resource(name).isPresent();
    }

    private static Gpus shards(Setting option, String text) {
        if (SIZE_FOR_COUNT.matcher(text).matches()) {
            throw option.illegal("a shard is 1 GB of a card; give a whole number of them, as in shard:8");
        }
        return genericGpus(option, text);
    }

    /** Slurm's megabytes, but no card is that small, so these were meant as gigabytes. */
    private static long gpuBytes(Setting size) {
        if (size.value().matches("[1-9]\\d?|1[01]\\d")) {
            throw size.illegal("a bare number is megabytes; give a unit, as in gpumem:" + size.value() + "G");
        }
        return SlurmValues.bytes(size);
    }

    private static Gpus genericGpus(Setting option, String text) {
        Matcher parts = GENERIC_GPUS.matcher(text);
        if (!parts.matches()) {
            throw malformedGpus(option);
        }
        return new Gpus(option, parts.group(1), Integer.parseInt(requireNonNullElse(parts.group(2), "1")));
    }

    private void readAmount(Setting option, String item, String name, String amount) {
        if (context.catalog().ignored().contains(name)) {
            options.ignore(item);
            return;
        }
        boolean licence = option.name().equals("--licenses");
        ResourceSpec declared = context.catalog()
                .resource(name)
                .orElseThrow(() -> ResourceValues.unknown(
                        option, name, licence ? List.of() : List.of("gpu", "shard", "gpumem"), context.catalog()));
        if (declared.isSiteWide() != licence) {
            throw option.illegal(name
                    + (licence
                            ? " is counted on each node; ask for it with --gres"
                            : " is counted over the whole site; ask for it with --licenses"));
        }
        options.amount(declared).read(option, _ -> ResourceValues.amount(option, amount, declared));
    }

    boolean asksOfEachNode() {
        return !options.jobWide.amounts().isEmpty()
                || shards != null
                || (gpuMemory != null && !hasGpus())
                || gpus.stream().anyMatch(asked -> !asked.isPerTask());
    }

    boolean hasGpus() {
        return gpus.stream().anyMatch(asked -> asked.count() > 0);
    }

    /** Those of {@code --gpus}; 0 without it. */
    int gpusInJob() {
        return countOf("--gpus").orElse(0);
    }

    /** Those of a job with so many nodes, as far as that can be told without its tasks. */
    int gpusOn(int nodes) {
        return countOf("--gpus")
                .orElseGet(() -> product(
                        nodes,
                        countOf("--gres").or(() -> countOf("--gpus-per-node")).orElse(0)));
    }

    /** {@code --gpus} and {@code --gpus-per-task} together say how many tasks there are. */
    Optional<Integer> tasksImplied() {
        return countOf("--gpus-per-task").filter(each -> each > 0).map(each -> gpusInJob() / each);
    }

    private Optional<Integer> countOf(String option) {
        return gpus.stream()
                .filter(asked -> asked.from().name().equals(option))
                .map(Gpus::count)
                .findFirst();
    }

    /** Several options may ask for them, if they agree. */
    void addGpus(ChunkOptions chunk, int tasks, int place, int chunks) {
        // Tasks may use fewer than their node has.
        boolean ofNode = gpus.stream()
                .anyMatch(asked -> !asked.isPerTask()
                        && asked.inChunk(tasks, place, chunks)
                                >= product(tasks, countOf("--gpus-per-task").orElse(0)));
        Integer agreed = null;
        List<String> agreedModel = null;
        for (Gpus asked : gpus.stream()
                .filter(each -> !(ofNode && each.isPerTask() && each.model() == null))
                .toList()) {
            int count = asked.inChunk(tasks, place, chunks);
            List<String> model =
                    count == 0 || asked.model() == null ? null : ResourceValues.gpuModels(asked.from(), asked.model());
            if ((agreed != null && agreed != count)
                    || (model != null && agreedModel != null && !agreedModel.equals(model))) {
                throw asked.from()
                        .illegal("it does not agree with "
                                + gpus.getFirst().from().assignment() + "; ask for one kind of GPU, once");
            }
            if (agreed == null) {
                agreed = count;
                chunk.gpus.set(asked.from(), count);
            }
            if (model != null) {
                agreedModel = model;
                chunk.gpuModels.set(asked.from(), model);
            }
        }
        addGpuMemory(chunk);
    }

    /** Beside cards or shards, {@code gpumem} is the least that a card must have. Alone it is a share. */
    private void addGpuMemory(ChunkOptions chunk) {
        boolean sharded = shards != null && shards.count() > 0;
        if (shards != null && sharded) {
            if (hasGpus()) {
                throw shards.from().illegal("shards are part of one card; ask for them or for GPUs, not both");
            }
            chunk.gpuShare.set(shards.from(), shards.count() * Memory.SHARD_BYTES);
            if (shards.model() != null) {
                chunk.gpuModels.set(shards.from(), ResourceValues.gpuModels(shards.from(), shards.model()));
            }
        }
        if (gpuMemory != null && (sharded || hasGpus())) {
            chunk.gpuMemory.read(gpuMemory, SlurmResources::gpuBytes);
        } else if (gpuMemory != null) {
            chunk.gpuShare.read(gpuMemory, given -> ResourceValues.gpuShare(given, gpuBytes(given)));
        }
    }

    /** One chunk's part of what the job has in all. */
    static int share(int all, int place, int chunks) {
        return all / chunks + (place < all % chunks ? 1 : 0);
    }

    static int product(int one, int other) {
        return Math.clamp((long) one * other, 0, Integer.MAX_VALUE);
    }

    private static Failure malformedGpus(Setting option) {
        return option.illegal("expected one number of GPUs, with MODEL: before it if need be");
    }
}
