package symq.cli.slurm;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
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
import symq.model.site.ResourceSpec;

/** Reads the things that Slurm counts by name: GPUs, other generic resources, and licences. */
final class SlurmResources {
    private static final Pattern GPUS = Pattern.compile("(?:([^:,+=\\s]+):)?(\\d{1,6})");
    private static final Pattern GENERIC_GPUS = Pattern.compile("(?:(?!\\d+$)([^:,+=\\s]+)(?::(?=\\d)|$))?(\\d{1,6})?");

    /** @param from says whether the count is for the job, a node or a task */
    private record Gpus(Setting from, @Nullable String model, int count) {
        int inChunk(int tasks, int chunks) {
            if (from.name().equals("--gpus") && count % chunks != 0) {
                throw from.illegal("they do not divide among " + chunks + " nodes; use --gpus-per-node");
            }
            return switch (from.name()) {
                case "--gpus" -> count / chunks;
                case "--gpus-per-task" -> SlurmAllocation.product(count, tasks);
                default -> count;
            };
        }
    }

    private final ResourceOptions options;
    private final OptionContext context;
    private final List<Gpus> gpus = new ArrayList<>();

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

    /** {@code gpu[:MODEL][:COUNT]} and {@code NAME[:AMOUNT]}, for each node. */
    void readGeneric(Setting option) {
        for (String item : items(option)) {
            String[] parts = item.replaceFirst("^gres[/:]", "").split(":", 2);
            String name = parts[0].toLowerCase(Locale.ROOT);
            context.problems().check(() -> {
                if (name.equals("gpu")) {
                    readGenericGpus(option, parts.length == 1 ? "" : parts[1]);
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
        if (items.isEmpty() || option.value().contains("|")) {
            throw option.illegal("expected NAME[:AMOUNT], with commas between several");
        }
        return items;
    }

    private void readGenericGpus(Setting option, String text) {
        Matcher parts = GENERIC_GPUS.matcher(text);
        if (!parts.matches()) {
            throw malformedGpus(option);
        }
        gpus.add(new Gpus(option, parts.group(1), Integer.parseInt(requireNonNullElse(parts.group(2), "1"))));
    }

    private void readAmount(Setting option, String item, String name, String amount) {
        if (context.catalog().ignored().contains(name)) {
            options.ignore(item);
            return;
        }
        boolean licence = option.name().equals("--licenses");
        ResourceSpec declared = context.catalog()
                .resource(name)
                .orElseThrow(() ->
                        ResourceValues.unknown(option, name, licence ? List.of() : List.of("gpu"), context.catalog()));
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
                || gpus.stream().anyMatch(asked -> !asked.from().name().equals("--gpus-per-task"));
    }

    /** Several options may ask for them, if they agree. */
    void addGpus(ChunkOptions chunk, int tasks, int chunks) {
        for (Gpus asked : gpus) {
            int count = asked.inChunk(tasks, chunks);
            String model = count == 0 ? null : asked.model();
            if (chunk.gpus.sound().filter(earlier -> earlier != count).isPresent()
                    || (model != null
                            && chunk.gpuModel
                                    .sound()
                                    .filter(earlier -> !earlier.equals(model))
                                    .isPresent())) {
                throw asked.from()
                        .illegal("it does not agree with "
                                + gpus.getFirst().from().assignment() + "; ask for one kind of GPU, once");
            }
            chunk.gpus.setIfAbsent(asked.from(), count);
            if (model != null) {
                chunk.gpuModel.set(
                        asked.from(), ResourceValues.name(asked.from().withValue(model)));
            }
        }
    }

    private static Failure malformedGpus(Setting option) {
        return option.illegal("expected one number of GPUs, with MODEL: before it if need be");
    }
}
