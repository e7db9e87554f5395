package symq.handler.hardware;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.model.Limits;
import symq.model.site.Hardware.Gpu;
import symq.model.text.OsText;

/**
 * Asks {@code nvidia-smi} for the devices that a job can be given, and for their health. For one thread, which a sick
 * driver can hold for a minute.
 *
 * <p>Each field has a query of its own, because a driver refuses the whole of one that names a field unknown to it. The
 * exit status is no guide: with one card lost it is not 0, though the others are listed.
 */
public final class NvidiaSmi {
    private static final int MOST_QUOTED_CHARS = 200;

    /** A card that needs a reset still tells its name. Only a live reading such as this fails. */
    private static final String LIVE_READING = "pstate";

    /** A value that the driver cannot tell is a remark in brackets. Any other line is a complaint. */
    private static final Pattern ROW = Pattern.compile("\\s*(GPU-[\\w-]+|\\[[^]]*])\\s*,\\s*(.*?)\\s*");

    private static final Pattern FAULT = Pattern.compile("\\[(GPU is lost|GPU requires reset|Unknown Error)]|ERR!");
    private static final Pattern LOSS = Pattern.compile("Unable to determine the device handle|GPU is lost");

    private static final Pattern INSTANCE =
            Pattern.compile("\\s+(MIG \\S+)\\s+Device\\s+\\d+: \\(UUID: (MIG-[\\w/-]+)\\)\\s*");

    private record Row(
            @Nullable String uuid,
            @Nullable String value,
            @Nullable String fault) {}

    /** @param devices itself, or its MIG instances */
    private record Card(@Nullable String uuid, List<Gpu> devices) {}

    private final TimedProgram program;
    private final @Nullable GpuChoice choice;

    /** The UUID that each chosen number first stood for, since numbers shift when a card goes. */
    private final Map<String, String> numbered = new HashMap<>();

    private GpuListing last = GpuListing.UNANSWERED;

    /** What the live readings said for {@link #last}; null if they did not come. */
    private @Nullable List<Row> lastHealth;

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

    /** As {@link #list}, but with one query if no card has come, gone, failed or recovered since. */
    public GpuListing recheck() {
        List<Row> before = lastHealth;
        lastHealth = null;
        try {
            if (before != null && before.equals(health(ask(query(LIVE_READING))))) {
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

    private GpuListing listAfresh() throws IOException, TimeoutException, InterruptedException {
        List<List<String>> answers =
                program.run(List.of(query("name"), query("mig.mode.current"), query(LIVE_READING)));
        List<String> answer = answers.getFirst();
        List<Row> names = rows(answer);
        if (names.isEmpty()) {
            return answer.stream()
                    .filter(line -> !line.isBlank())
                    .findFirst()
                    .map(NvidiaSmi::listsNone)
                    .orElse(GpuListing.UNKNOWN);
        }
        List<Row> health = health(answers.get(2));
        List<Card> cards = cards(names, rows(answers.get(1)), health);
        List<String> losses = answer.stream()
                .filter(LOSS.asPredicate())
                .map(line -> "nvidia-smi has lost a GPU: " + quoted(line))
                .toList();
        var warnings = new ArrayList<>(losses);
        List<Gpu> gpus = (choice == null
                        ? cards.stream().flatMap(card -> card.devices().stream())
                        : chosen(choice, cards, !losses.isEmpty(), warnings).stream())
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

    private List<Card> cards(List<Row> names, List<Row> modes, List<Row> health)
            throws IOException, TimeoutException, InterruptedException {
        List<String> split = modes.stream()
                .filter(mode -> "Enabled".equals(mode.value()))
                .flatMap(mode -> Stream.ofNullable(mode.uuid()))
                .toList();
        List<String> listing = split.isEmpty() ? List.of() : ask(List.of("-L"));
        var cards = new ArrayList<Card>();
        for (Row card : names) {
            String fault = Stream.concat(Stream.of(card), health.stream())
                    .filter(row -> Objects.equals(row.uuid(), card.uuid()))
                    .flatMap(row -> Stream.ofNullable(row.fault()))
                    .findFirst()
                    .orElse(null);
            Stream<Gpu> devices = card.uuid() != null && split.contains(card.uuid())
                    ? instances(card, listing)
                    : Stream.of(new Gpu(card.uuid(), card.value()));
            cards.add(new Card(
                    card.uuid(), devices.map(gpu -> gpu.withFault(fault)).toList()));
        }
        return cards;
    }

    /** CUDA cannot use a GPU in MIG mode, only its instances, which the listing has indented below it. */
    private static Stream<Gpu> instances(Row card, List<String> listing) {
        String model = card.value() == null ? "" : card.value() + " ";
        return listing.stream()
                .dropWhile(line -> !line.contains("(UUID: " + card.uuid() + ")"))
                .skip(1)
                .map(INSTANCE::matcher)
                .takeWhile(Matcher::matches)
                .map(instance -> new Gpu(instance.group(2), model + instance.group(1)));
    }

    private Set<Gpu> chosen(GpuChoice choice, List<Card> cards, boolean someLost, List<String> warnings)
            throws IOException, TimeoutException, InterruptedException {
        // A lost card keeps its number, though it has no row.
        Map<String, String> uuids = new HashMap<>();
        if (someLost) {
            rows(ask(query("index"))).forEach(row -> putIfKnown(uuids, row.value(), row.uuid()));
        } else {
            for (int number = 0; number < cards.size(); number++) {
                putIfKnown(uuids, Integer.toString(number), cards.get(number).uuid());
            }
        }
        var chosen = new LinkedHashSet<Gpu>();
        for (String name : choice.names()) {
            putIfKnown(numbered, name, uuids.get(name));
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

    private static void putIfKnown(Map<String, String> map, @Nullable String key, @Nullable String value) {
        if (key != null && value != null) {
            map.putIfAbsent(key, value);
        }
    }

    private static GpuListing listsNone(String complaint) {
        return GpuListing.failed("nvidia-smi lists no GPU: " + quoted(complaint));
    }

    private static String quoted(String line) {
        return OsText.printable(line.substring(0, Math.min(line.length(), MOST_QUOTED_CHARS)));
    }

    private List<String> ask(List<String> arguments) throws IOException, TimeoutException, InterruptedException {
        return program.run(List.of(arguments)).getFirst();
    }

    private static List<String> query(String field) {
        return List.of("--query-gpu=uuid," + field, "--format=csv,noheader");
    }

    /** Without the readings themselves, which change all the time. */
    private static List<Row> health(List<String> answer) {
        return rows(answer).stream()
                .map(row -> new Row(row.uuid(), null, row.fault()))
                .toList();
    }

    private static List<Row> rows(List<String> answer) {
        return answer.stream()
                .map(ROW::matcher)
                .filter(Matcher::matches)
                .filter(row -> !row.group(1).equals("[GPU is lost]"))
                .map(row -> new Row(known(row.group(1)), known(row.group(2)), faultIn(row.group())))
                .toList();
    }

    private static @Nullable String faultIn(String line) {
        Matcher fault = FAULT.matcher(line);
        return fault.find() ? "nvidia-smi says " + fault.group() : null;
    }

    private static @Nullable String known(String value) {
        return value.isEmpty() || value.startsWith("[") ? null : value;
    }
}
