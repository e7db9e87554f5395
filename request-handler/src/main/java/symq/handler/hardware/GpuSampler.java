package symq.handler.hardware;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import symq.model.site.Hardware;
import symq.model.text.OsText;
import symq.spool.disk.UserDatabase;

/**
 * Makes a {@link GpuLook} of the answers that {@link NvidiaSmi} last had. It asks more only about processes that are new, and
 * for each one's utilization where that is wanted. For the same thread.
 */
public final class GpuSampler {
    /** Without names, which their owners choose, so that no name can pass for another's figures. */
    static final List<String> PROCESSES = SmiRow.ofProcesses("pid,used_memory");

    private static final List<String> NAMES = SmiRow.ofProcesses("pid,process_name");
    private static final List<String> UTILIZATIONS = List.of("pmon", "-c", "1", "-s", "u");
    private static final Pattern OWN_UTILIZATION =
            Pattern.compile("\\s*(\\d{1,4})\\s+(\\d{1,9})\\s+\\S+\\s+(\\d{1,3})\\s.*");
    private static final int MOST_NAME_CHARS = 64;

    /** A process on a card. */
    private record Key(String card, int pid) {}

    /** @param device the card, or its instance; null if that is not known */
    private record Identity(@Nullable String device, boolean draws, Hardware.Outsider whose, boolean contained) {}

    private final NvidiaSmi smi;
    private final Path proc;
    private final Map<Key, Identity> identities = new HashMap<>();
    /** A question that has hung once would make every look late. */
    private final Set<List<List<String>>> givenUp = new HashSet<>();

    private boolean hasLooked;

    public GpuSampler(NvidiaSmi smi) {
        this(smi, Path.of("/proc"));
    }

    GpuSampler(NvidiaSmi smi, Path proc) {
        this.smi = smi;
        this.proc = proc;
    }

    /** @param eachProcess whether to ask for the utilization of each process, which takes the driver a second */
    public GpuLook look(boolean eachProcess) {
        NvidiaSmi.Answers answers = smi.answers();
        if (answers.cards().isEmpty()) {
            // The whole driver is at fault, and may come back sound.
            givenUp.clear();
        }
        var memory = new LinkedHashMap<Key, SmiRow>();
        SmiRow.in(answers.processes(), 2).forEach(row -> memory.put(keyOf(row), row));
        var lineages = new HashMap<Integer, List<Integer>>();
        memory.keySet().forEach(key -> lineages.computeIfAbsent(key.pid(), pid -> ProcessStatus.lineage(proc, pid)));
        // It is not known yet whose a newcomer is. The first look only holds up the daemon's start, and counts for no
        // job.
        boolean wanted = eachProcess || (hasLooked && !identities.keySet().containsAll(memory.keySet()));
        hasLooked = true;
        identify(memory.keySet());
        Map<Key, Integer> own =
                wanted && answers.cards().stream().anyMatch(card -> isBusyWithSeveral(card, memory.keySet()))
                        ? ownUtilizations()
                        : Map.of();

        var clients = new HashMap<String, List<GpuLook.Client>>();
        memory.forEach((key, row) -> {
            Identity identity = requireNonNull(identities.get(key));
            if (identity.device() != null) {
                clients.computeIfAbsent(identity.device(), _ -> new ArrayList<>())
                        .add(new GpuLook.Client(
                                key.pid(),
                                row.bytes(1),
                                own.get(key),
                                identity.draws(),
                                identity.whose(),
                                lineages.getOrDefault(key.pid(), List.of()),
                                identity.contained()));
            }
        });
        return new GpuLook(answers.at(), devices(answers.cards(), clients));
    }

    private Map<String, GpuLook.Device> devices(List<SmiRow> cards, Map<String, List<GpuLook.Client>> clients) {
        var devices = new HashMap<String, GpuLook.Device>();
        for (SmiRow card : cards) {
            String uuid = card.uuid();
            if (uuid == null || card.fault() != null) {
                continue;
            }
            Integer percent = card.number(1);
            devices.put(
                    uuid,
                    new GpuLook.Device(
                            percent == null || percent > 100 ? null : percent,
                            card.bytes(2),
                            clients.getOrDefault(uuid, List.of())));
            for (NvidiaSmi.Instance instance : smi.instancesOf(uuid)) {
                List<GpuLook.Client> there = clients.getOrDefault(instance.uuid(), List.of());
                long used = there.stream()
                        .mapToLong(client -> requireNonNullElse(client.usedBytes(), 0L))
                        .sum();
                devices.put(instance.uuid(), new GpuLook.Device(null, used, there));
            }
        }
        return devices;
    }

    private static boolean isBusyWithSeveral(SmiRow card, Set<Key> processes) {
        return requireNonNullElse(card.number(1), 0) > 0
                && processes.stream()
                                .filter(key -> key.card().equals(card.first()))
                                .count()
                        > 1;
    }

    private static Key keyOf(SmiRow row) {
        return new Key(row.first(), requireNonNullElse(row.number(0), 0));
    }

    private void identify(Set<Key> present) {
        identities.keySet().retainAll(present);
        if (identities.size() == present.size()) {
            return;
        }
        List<List<String>> answers = askUnlessGivenUp(List.of(NAMES, SmiReport.OF_PROCESSES));
        var names = new HashMap<Key, SmiRow>();
        SmiRow.in(answers.get(0), 2).forEach(row -> names.putIfAbsent(keyOf(row), row));
        SmiReport report = SmiReport.parse(answers.get(1));
        present.forEach(key -> identities.computeIfAbsent(key, _ -> identity(key, names.get(key), report)));
    }

    private Identity identity(Key key, @Nullable SmiRow named, SmiReport report) {
        Optional<GpuOrder.Card> card = smi.placeOf(key.card());
        Optional<SmiReport.Client> client = report.clients().stream()
                .filter(listed -> listed.pid() == key.pid()
                        && card.filter(known -> known.bus().equalsIgnoreCase(listed.bus()))
                                .isPresent())
                .findFirst();
        List<NvidiaSmi.Instance> instances = smi.instancesOf(key.card());
        String device = instances.isEmpty()
                ? key.card()
                : instances.stream()
                        .filter(instance -> client.filter(listed -> listed.ids().equals(instance.ids()))
                                .isPresent())
                        .map(NvidiaSmi.Instance::uuid)
                        .findFirst()
                        .orElse(null);
        Optional<ProcessStatus> status = ProcessStatus.of(proc, key.pid());
        String program = Optional.ofNullable(named)
                .map(row -> row.text(1))
                .map(name -> name.split(" -", 2)[0])
                // A blank in a path cannot be told from one before an operand.
                .filter(name -> status.isEmpty() || !(name.startsWith("/") && name.contains(" ")))
                .or(() -> status.map(ProcessStatus::name))
                .map(GpuSampler::shortName)
                .filter(name -> !name.isEmpty())
                .orElse(null);
        return new Identity(
                device,
                client.filter(SmiReport.Client::draws).isPresent(),
                new Hardware.Outsider(status.map(known -> userName(known.uid())).orElse(null), program),
                status.filter(ProcessStatus::contained).isPresent());
    }

    /** Everyone reads it, and some programs put their arguments in their name. */
    private static String shortName(String name) {
        String path = name.split("\\s", 2)[0];
        String file = path.substring(path.lastIndexOf('/') + 1);
        return OsText.printable(file.codePoints()
                .limit(MOST_NAME_CHARS)
                .mapToObj(Character::toString)
                .collect(Collectors.joining()));
    }

    private static String userName(int uid) {
        return UserDatabase.withUid(uid)
                .map(account -> OsText.printable(account.name()))
                .orElse(Integer.toUnsignedString(uid));
    }

    /** Has none for a process that did nothing, nor on a card that cannot tell: both show a dash. */
    private Map<Key, Integer> ownUtilizations() {
        var percentages = new HashMap<Key, Integer>();
        for (String line : askUnlessGivenUp(List.of(UTILIZATIONS)).getFirst()) {
            Matcher row = OWN_UTILIZATION.matcher(line);
            if (row.matches()) {
                smi.order().cards().stream()
                        .filter(card -> card.number() == Integer.parseInt(row.group(1)))
                        .forEach(card -> percentages.put(
                                new Key(card.uuid(), Integer.parseInt(row.group(2))), Integer.valueOf(row.group(3))));
            }
        }
        return percentages;
    }

    private List<List<String>> askUnlessGivenUp(List<List<String>> calls) {
        try {
            if (!givenUp.contains(calls)) {
                return smi.ask(calls);
            }
        } catch (TimeoutException hung) {
            givenUp.add(calls);
        } catch (IOException justRemoved) {
            // The next listing finds that out.
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
        return Collections.nCopies(calls.size(), List.of());
    }
}
