package symq.app.steps;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import symq.app.steps.StepPlacer.Part;
import symq.cli.command.Failure;
import symq.cli.command.Setting;
import symq.model.text.Names;

/** Which of its step's CPUs and GPUs each task gets. Pure. */
record Bindings(boolean bindsCpus, GpuChoice gpuChoice) {
    private static final Pattern CPU_TYPE = Pattern.compile(
            "q|quiet|v|verbose|no|none|rank|rank_ldom|(thread|core|socket|ldom|board)s?|(map|mask)_(cpu|ldom):.*|(0x)?[\\da-f]+(\\*\\d+)?");
    private static final Pattern IN_GROUPS = Pattern.compile("(single|per_task):([1-9]\\d{0,5})");
    private static final Pattern LISTED = Pattern.compile("(map|mask)_gpu:(.+)");
    private static final Pattern ITEM = Pattern.compile("(0x)?([\\da-f]{1,256})(?:\\*([1-9]\\d{0,2}))?");

    /** Places among the step's GPUs on the host, for a task by its place there. */
    interface GpuChoice {
        IntStream of(int local, int gpus);
    }

    static Bindings read(SrunOptions options) {
        List<String> types = options.setting("--cpu-bind")
                .map(option -> option.withValue(option.value().toLowerCase(Locale.ROOT))
                        .parts(','))
                .orElse(List.of());
        types.stream().filter(CPU_TYPE.asMatchPredicate().negate()).findFirst().ifPresent(type -> {
            throw new Failure(
                    Failure.GENERAL,
                    "unrecognized --cpu-bind argument \"" + Names.brief(type)
                            + "\"; expected none, cores, threads or the like");
        });
        return new Bindings(
                !types.contains("none") && !types.contains("no"),
                options.setting("--gpu-bind").map(Bindings::gpuChoice).orElseGet(() -> implied(options)));
    }

    /** Steps that overlap would all choose the same CPUs, so their tasks may use any of the job's. */
    List<Integer> processors(StepDemand demand, Part part, int local) {
        List<Integer> all = part.processors();
        int each = demand.cpus().perTask();
        if (demand.overlaps()) {
            return List.of();
        }
        return bindsCpus && (long) each * part.tasks() == all.size()
                ? all.subList(local * each, (local + 1) * each)
                : all;
    }

    List<Integer> gpus(Part part, int local) {
        List<Integer> all = part.gpus();
        return all.isEmpty()
                ? all
                : gpuChoice
                        .of(local, all.size())
                        .mapToObj(place -> all.get(place % all.size()))
                        .distinct()
                        .toList();
    }

    private static GpuChoice implied(SrunOptions options) {
        Optional<String> perTask = options.setting("--gpus-per-task")
                .map(option -> "per_task:" + option.value().replaceFirst(".*:", ""));
        return perTask.or(() -> options.setting("--ntasks-per-gpu").map(option -> "single:" + option.value()))
                .filter(IN_GROUPS.asMatchPredicate())
                .map(type -> gpuChoice(Setting.typed("--gpu-bind", type)))
                .orElse((_, gpus) -> IntStream.range(0, gpus));
    }

    private static GpuChoice gpuChoice(Setting option) {
        String type = option.value().toLowerCase(Locale.ROOT).replaceFirst("^verbose,?", "");
        Matcher groups = IN_GROUPS.matcher(type);
        if (groups.matches()) {
            int size = Integer.parseInt(groups.group(2));
            return groups.group(1).equals("single")
                    ? (local, _) -> IntStream.of(local / size)
                    : (local, gpus) -> IntStream.range(0, Math.min(size, gpus)).map(i -> local * (size % gpus) + i);
        }
        Matcher listed = LISTED.matcher(type);
        if (listed.matches()) {
            List<BigInteger> masks =
                    masks(option.withValue(listed.group(2)), listed.group(1).equals("map"));
            return (local, _) -> {
                BigInteger mask = masks.get(local % masks.size());
                return IntStream.range(0, mask.bitLength()).filter(mask::testBit);
            };
        }
        if (!List.of("", "none", "closest").contains(type)) {
            throw option.illegal("expected none, closest, single:N, per_task:N, map_gpu:LIST or mask_gpu:LIST");
        }
        return (_, gpus) -> IntStream.range(0, gpus);
    }

    private static List<BigInteger> masks(Setting list, boolean areIndices) {
        var masks = new ArrayList<BigInteger>();
        for (String text : list.value().split(",", -1)) {
            Matcher item = ITEM.matcher(text);
            if (!item.matches() || (areIndices && !item.group(2).matches("\\d{1,3}"))) {
                throw list.illegal("expected numbers, as in map_gpu:0,1 or mask_gpu:0x3,0xc");
            }
            var value = new BigInteger(item.group(2), areIndices && item.group(1) == null ? 10 : 16);
            masks.addAll(Collections.nCopies(
                    item.group(3) == null ? 1 : Integer.parseInt(item.group(3)),
                    areIndices ? BigInteger.ONE.shiftLeft(value.intValue()) : value));
        }
        return masks;
    }
}
