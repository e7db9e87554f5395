package symq.handler.hardware;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.model.Limits;
import symq.model.site.Hardware;
import symq.model.site.Hardware.Gpu;
import symq.model.text.OsText;
import symq.spool.store.Ticker;

/**
 * Asks {@code nvidia-smi} for the devices that a job can be given, and for their health. For one thread, which a sick
 * driver can hold for a minute.
 *
 * <p>A field that old drivers lack has a query of its own, because they refuse the whole of one that names it. The exit status
 * is no guide: with one card lost it is not 0, though the others are listed.
 */
public final class NvidiaSmi {
    private static final int MOST_QUOTED_CHARS = 200;

    /** A card that needs a reset still tells its name. Only a live reading such as its power state fails. */
    private static final List<String> LIVE = SmiRow.ofCards("pstate,utilization.gpu,memory.used");

    private static final List<String> NAMES = SmiRow.ofCards("name");
    private static final List<String> MODES = SmiRow.ofCards("mig.mode.current");
    private static final List<String> PLACES = SmiRow.ofCards("index,pci.bus_id,memory.total");

    private static final List<String> RESERVED = SmiRow.ofCards("memory.reserved");
    private static final Pattern LOSS = Pattern.compile("Unable to determine the device handle|GPU is lost");

    private static final Pattern INSTANCE =
            Pattern.compile("\\s+(MIG \\S+)\\s+Device\\s+(\\d{1,3}): \\(UUID: (MIG-[\\w/-]+)\\)\\s*");

    /**
     * The live readings that came with the last listing, for {@link GpuSampler}.
     *
     * @param cards each one's power state, utilization and used memory
     */
    record Answers(Duration at, List<SmiRow> cards, List<String> processes) {}

    /** @param ids as in {@link SmiReport}; empty if they are not known */
    record Instance(String card, String uuid, String profile, String ids, long memoryBytes) {}

    private record Health(String card, @Nullable String fault) {}

    /** @param devices itself, or its MIG instances */
    private record Card(@Nullable String uuid, List<Gpu> devices) {}

    private final TimedProgram program;
    private final @Nullable GpuChoice choice;

    /** The UUID that each chosen number first stood for, since numbers shift when a card goes. */
    private final Map<String, String> numbered = new HashMap<>();

    private GpuListing last = GpuListing.UNANSWERED;
    private Answers answers = new Answers(Duration.ZERO, List.of(), List.of());
    private GpuOrder order = GpuOrder.UNKNOWN;
    private List<Instance> instances = List.of();
    private Map<Integer, List<Integer>> distances = Map.of();

    private boolean linksHung;

    /** What the live readings said for {@link #last}; null if they did not come. */
    private @Nullable List<Health> lastHealth;

    NvidiaSmi(String program, Duration timeout, @Nullable GpuChoice choice) {
        this.program = new TimedProgram(program, timeout);
        this.choice = choice;
    }

    /** @param choice null for all cards */
    public static NvidiaSmi installed(@Nullable GpuChoice choice) {
        return new NvidiaSmi("nvidia-smi", Duration.ofSeconds(20), choice);
    }

    /** One lost card does not hide the rest. */
    public GpuListing list() {
        lastHealth = null;
        return recheck();
    }

    /** As {@link #list}, but with just the two live queries if no card has come, gone, failed or recovered since. */
    public GpuListing recheck() {
        List<Health> before = lastHealth;
        lastHealth = null;
        answers = new Answers(Ticker.SYSTEM.elapsed(), List.of(), List.of());
        try {
            if (before != null && before.equals(takeLive(ask(List.of(LIVE, GpuSampler.PROCESSES))))) {
                lastHealth = before;
            } else {
                last = listAfresh();
            }
        } catch (IOException notInstalled) {
            last = GpuListing.UNKNOWN;
        } catch (TimeoutException hung) {
            last = listsNone(String.valueOf(hung.getMessage()));
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
        return last;
    }

    /** As of the last listing that had any card. */
    public GpuOrder order() {
        return order;
    }

    Answers answers() {
        return answers;
    }

    List<Instance> instancesOf(String card) {
        return instances.stream()
                .filter(instance -> instance.card().equals(card))
                .toList();
    }

    List<List<String>> ask(List<List<String>> calls) throws IOException, TimeoutException, InterruptedException {
        return program.run(calls);
    }

    /** Keeps the first two of these answers, and gives what they say without the figures, which change all the time. */
    private List<Health> takeLive(List<List<String>> live) {
        answers = new Answers(answers.at(), SmiRow.in(live.get(0), 3), live.get(1));
        return answers.cards().stream()
                .map(card -> new Health(card.first(), card.fault()))
                .toList();
    }

    private GpuListing listAfresh() throws IOException, TimeoutException, InterruptedException {
        List<List<String>> all = ask(List.of(LIVE, GpuSampler.PROCESSES, NAMES, MODES, PLACES, RESERVED));
        List<String> answer = all.get(2);
        List<SmiRow> names = SmiRow.in(answer, 1);
        if (names.isEmpty()) {
            return answer.stream()
                    .filter(line -> !line.isBlank())
                    .findFirst()
                    .map(NvidiaSmi::listsNone)
                    .orElse(GpuListing.UNKNOWN);
        }
        List<Health> health = takeLive(all);
        List<Card> cards = cards(names, SmiRow.in(all.get(3), 1), SmiRow.in(all.get(4), 3), SmiRow.in(all.get(5), 1));
        List<String> losses = answer.stream()
                .filter(LOSS.asPredicate())
                .map(line -> "nvidia-smi has lost a GPU: " + quoted(line))
                .toList();
        var warnings = new ArrayList<>(losses);
        List<Gpu> gpus = (choice == null
                        ? cards.stream().flatMap(card -> card.devices().stream())
                        : chosen(choice, cards, warnings).stream())
                .limit(Limits.GPUS_PER_HOST)
                .toList();
        gpus.stream()
                .filter(gpu -> gpu.fault() != null)
                .forEach(gpu -> warnings.add(
                        "%s is out of service: %s".formatted(requireNonNullElse(gpu.uuid(), "a GPU"), gpu.fault())));
        lastHealth = health;
        return new GpuListing(
                gpus,
                choice == null || !losses.isEmpty()
                        ? "nvidia-smi does not list it"
                        : "it is not among those that nvidia-smi lists and " + GpuChoice.VARIABLE + " names",
                !losses.isEmpty(),
                List.copyOf(warnings));
    }

    private List<Card> cards(List<SmiRow> names, List<SmiRow> modes, List<SmiRow> places, List<SmiRow> reserved)
            throws IOException, TimeoutException, InterruptedException {
        List<String> split = modes.stream()
                .filter(mode -> "Enabled".equals(mode.text(0)))
                .flatMap(mode -> Stream.ofNullable(mode.uuid()))
                .toList();
        var placed = new ArrayList<GpuOrder.Card>();
        for (SmiRow place : places) {
            String uuid = place.uuid();
            Integer number = place.number(0);
            if (uuid != null && number != null) {
                placed.add(new GpuOrder.Card(
                        uuid, number, place.values().get(1), faultOf(place) == null, split.contains(uuid)));
            }
        }
        takeOrder(new GpuOrder(List.copyOf(placed)));
        instances = split.isEmpty() ? List.of() : listInstances(split);

        var cards = new ArrayList<Card>();
        for (SmiRow card : names) {
            Stream<Gpu> devices = split.contains(card.first())
                    ? instancesOf(card.first()).stream().map(instance -> asDevice(instance, card.text(0)))
                    : Stream.of(new Gpu(card.uuid(), card.text(0))
                            .withMemory(bytesOf(card, places, 2))
                            .withReserved(bytesOf(card, reserved, 0)));
            cards.add(new Card(
                    card.uuid(),
                    devices.map(gpu -> gpu.withFault(faultOf(card)).withWiring(wiringOf(card)))
                            .toList()));
        }
        return cards;
    }

    /** Links last as long as the cards do. They cannot be read while one is lost, and the old ones then stay. */
    private void takeOrder(GpuOrder found) throws IOException, InterruptedException {
        boolean same = found.equals(order);
        order = found;
        if ((!same || (distances.isEmpty() && !linksHung)) && found.cards().size() > 1) {
            try {
                Map<Integer, List<Integer>> read =
                        GpuLinks.parse(ask(List.of(GpuLinks.QUERY)).getFirst());
                distances = read.isEmpty() ? distances : read;
            } catch (TimeoutException hung) {
                // The cards serve without them.
                linksHung = true;
            }
        }
    }

    private @Nullable String faultOf(SmiRow card) {
        return Stream.concat(Stream.of(card), answers.cards().stream())
                .filter(row -> row.first().equals(card.first()))
                .flatMap(row -> Stream.ofNullable(row.fault()))
                .findFirst()
                .orElse(null);
    }

    private static long bytesOf(SmiRow card, List<SmiRow> rows, int column) {
        return rows.stream()
                .filter(row -> row.uuid() != null && row.first().equals(card.first()))
                .flatMap(row -> Stream.ofNullable(row.bytes(column)))
                .findFirst()
                .orElse(0L);
    }

    private Hardware.@Nullable Wiring wiringOf(SmiRow card) {
        return placeOf(card.first())
                .map(place -> new Hardware.Wiring(place.number(), distances.getOrDefault(place.number(), List.of())))
                .orElse(null);
    }

    Optional<GpuOrder.Card> placeOf(String uuid) {
        return order.cards().stream().filter(card -> card.uuid().equals(uuid)).findFirst();
    }

    /** CUDA cannot use a GPU in MIG mode, only its instances, which the listing has indented below it. */
    private List<Instance> listInstances(List<String> split)
            throws IOException, TimeoutException, InterruptedException {
        List<List<String>> both = ask(List.of(List.of("-L"), SmiReport.WHOLE));
        SmiReport report = SmiReport.parse(both.get(1));
        return split.stream()
                .flatMap(card -> both.getFirst().stream()
                        .dropWhile(line -> !line.contains("(UUID: " + card + ")"))
                        .skip(1)
                        .map(INSTANCE::matcher)
                        .takeWhile(Matcher::matches)
                        .map(line -> instance(card, line, report)))
                .toList();
    }

    private Instance instance(String card, Matcher line, SmiReport report) {
        String bus = placeOf(card).map(GpuOrder.Card::bus).orElse("");
        Optional<SmiReport.Instance> told = report.instances().stream()
                .filter(each -> each.bus().equalsIgnoreCase(bus) && each.index() == Integer.parseInt(line.group(2)))
                .findFirst();
        return new Instance(
                card,
                line.group(3),
                line.group(1),
                told.map(SmiReport.Instance::ids).orElse(""),
                told.map(SmiReport.Instance::memoryBytes).orElse(0L));
    }

    private static Gpu asDevice(Instance instance, @Nullable String card) {
        return new Gpu(instance.uuid(), (card == null ? "" : card + " ") + instance.profile())
                .withMemory(instance.memoryBytes());
    }

    private Set<Gpu> chosen(GpuChoice choice, List<Card> cards, List<String> warnings) {
        Map<String, String> uuids = new HashMap<>();
        order.cards().forEach(card -> uuids.put(Integer.toString(card.number()), card.uuid()));
        var chosen = new LinkedHashSet<Gpu>();
        for (String name : choice.names()) {
            numbered.computeIfAbsent(name, uuids::get);
            List<List<Gpu>> matches = matches(numbered.getOrDefault(name, name), cards);
            if (matches.size() == 1) {
                chosen.addAll(matches.getFirst());
            } else {
                warnings.add("%s names %s, which %s"
                        .formatted(
                                GpuChoice.VARIABLE,
                                name,
                                matches.isEmpty() ? "nvidia-smi does not list" : "begins the UUIDs of several GPUs"));
            }
        }
        return chosen;
    }

    /** The devices of each card or instance whose UUID begins so. */
    private static List<List<Gpu>> matches(String start, List<Card> cards) {
        var matches = new ArrayList<List<Gpu>>();
        for (Card card : cards) {
            if (card.uuid() != null && card.uuid().startsWith(start)) {
                matches.add(card.devices());
            } else {
                card.devices().stream()
                        .filter(gpu -> gpu.uuid() != null && gpu.uuid().startsWith(start))
                        .forEach(gpu -> matches.add(List.of(gpu)));
            }
        }
        return matches;
    }

    private static GpuListing listsNone(String complaint) {
        return GpuListing.failed("nvidia-smi lists no GPU: " + quoted(complaint));
    }

    private static String quoted(String line) {
        return OsText.printable(line.substring(0, Math.min(line.length(), MOST_QUOTED_CHARS)));
    }
}
