package symq.app.discover;

import static java.util.Objects.requireNonNullElse;

import java.io.StringReader;
import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.MissingResourceException;
import java.util.TreeMap;
import java.util.regex.Pattern;
import javax.xml.XMLConstants;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.jspecify.annotations.Nullable;
import symq.cli.command.Failure;
import symq.model.Limits;
import symq.model.site.Hardware;
import symq.model.text.Names;
import symq.model.text.OsText;
import symq.model.text.Sizes;
import symq.model.text.TextFile;

/** Reads the XML that hwloc's {@code lstopo} saves, in its formats 1 and 2. */
public final class Lstopo {
    public static final int MAX_FILE_BYTES = 64 << 20;

    private static final int MOST_DEPTH = 64;
    private static final int MOST_NOTE_CHARS = 58;
    private static final String REMEDY = "; make it with: lstopo --of xml FILE";
    private static final Pattern DATA_CACHE = Pattern.compile("(L\\d)?Cache");
    private static final Pattern NVIDIA_CONTROLLER = Pattern.compile("030[02] \\[10de:.*");
    private static final Pattern CPU_SET = Pattern.compile("[,\\p{XDigit}x]{1,30000}");

    /** @param host null if the file names none */
    public record Saved(@Nullable String host, Hardware hardware, List<Integer> cpuNumbers) {}

    /** An open {@code object} element. Its parts are those that the CPUs below it share, or null. */
    private static final class Part {
        String type = "";

        @Nullable
        Part core;

        @Nullable
        Part cache;

        int node;
        boolean hasOwnNode;

        @Nullable
        Map<String, String> gpu;
    }

    private final String name;
    private final XMLStreamReader xml;
    private final Deque<Part> open = new ArrayDeque<>();
    private final Map<Integer, Part> cpus = new TreeMap<>();
    private final List<Map<String, String>> gpus = new ArrayList<>();
    private BigInteger allowed = BigInteger.ONE.negate();
    private boolean nodesAreLeaves;
    private long memoryBytes;
    private @Nullable String host;

    private Lstopo(String name, XMLStreamReader xml) {
        this.name = name;
        this.xml = xml;
    }

    /** @throws Failure saying what is wrong with the file */
    public static Saved parse(String name, byte[] content) {
        if (content.length > MAX_FILE_BYTES) {
            throw new Failure(Failure.GENERAL, name + " is larger than the limit of " + Sizes.format(MAX_FILE_BYTES));
        }
        String text = TextFile.decode(content)
                .orElseThrow(() -> new Failure(Failure.GENERAL, name + ": " + TextFile.WRONG_ENCODING + REMEDY));
        // Every such file names a DTD. It is skipped unread, so no entity can be declared.
        XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
        factory.setProperty(XMLConstants.ACCESS_EXTERNAL_DTD, "");
        try {
            return new Lstopo(name, factory.createXMLStreamReader(new StringReader(text.strip()))).read();
        } catch (XMLStreamException malformed) {
            String line = malformed.getLocation() == null
                    ? ""
                    : ":" + Math.max(1, malformed.getLocation().getLineNumber());
            String why = String.valueOf(malformed.getMessage()).replaceFirst("(?s)^.*?Message: ", "");
            throw new Failure(Failure.GENERAL, name + line + ": not well-formed XML (" + why + ")" + REMEDY);
        } catch (MissingResourceException unworded) {
            // The JDK lacks the text of some of its own complaints, such as InvalidCharInDTD.
            throw new Failure(Failure.GENERAL, name + ": not well-formed XML (" + unworded.getKey() + ")" + REMEDY);
        }
    }

    private Saved read() throws XMLStreamException {
        boolean atRoot = true;
        while (xml.hasNext()) {
            int event = xml.next();
            if (event == XMLStreamConstants.START_ELEMENT) {
                start(xml.getLocalName(), atRoot);
                atRoot = false;
            } else if (event == XMLStreamConstants.END_ELEMENT
                    && xml.getLocalName().equals("object")) {
                open.pop();
            }
        }
        if (cpus.isEmpty()) {
            throw new Failure(Failure.GENERAL, name + ": it has no usable processor (an object of type PU)" + REMEDY);
        }
        return new Saved(host, hardware(), List.copyOf(cpus.keySet()));
    }

    private void start(String element, boolean atRoot) {
        if (atRoot && !element.equals("topology")) {
            throw refusal("the root is <" + Names.brief(element) + ">, not <topology>");
        }
        switch (element) {
            case "topology" ->
                nodesAreLeaves =
                        !attribute("version").isEmpty() && !attribute("version").startsWith("1");
            case "object" -> enter();
            case "info" -> note(attribute("name"), attribute("value"));
            default -> {}
        }
    }

    private void enter() {
        if (open.size() >= MOST_DEPTH) {
            throw refusal("objects are nested more than " + MOST_DEPTH + " deep");
        }
        Part parent = open.isEmpty() ? new Part() : open.element();
        var part = new Part();
        part.type = attribute("type");
        part.core = part.type.equals("Core") ? part : parent.core;
        boolean isCache = DATA_CACHE.matcher(part.type).matches()
                && !attribute("cache_type").equals("2");
        part.cache = isCache && parent.cache == null ? part : parent.cache;
        part.node = parent.node;
        part.gpu = parent.gpu;
        if (!attribute("local_memory").isEmpty()) {
            memoryBytes = Math.min(Sizes.MAX_BYTES, memoryBytes + number("local_memory", Sizes.MAX_BYTES));
        }
        switch (part.type) {
            case "Machine" -> allowed = cpuSet(attribute("allowed_cpuset"));
            case "NUMANode" -> addNode(part);
            case "PU" -> addCpu(part);
            case "PCIDev" ->
                part.gpu = NVIDIA_CONTROLLER.matcher(attribute("pci_type")).matches() ? addGpu() : null;
            case "OSDev" -> part.gpu = part.gpu == null && attribute("name").matches("cuda\\d+") ? addGpu() : part.gpu;
            default -> {}
        }
        open.push(part);
    }

    /** In format 1 a node holds its CPUs. In format 2 it hangs beside them, and the first is the ordinary memory. */
    private void addNode(Part node) {
        node.node = (int) number("os_index", Integer.MAX_VALUE);
        open.stream()
                .filter(above -> !above.type.equals("MemCache"))
                .findFirst()
                .filter(owner -> nodesAreLeaves && !owner.hasOwnNode)
                .ifPresent(owner -> {
                    owner.node = node.node;
                    owner.hasOwnNode = true;
                });
    }

    private void addCpu(Part cpu) {
        int number = (int) number("os_index", Limits.PROCESSORS_PER_HOST - 1);
        if (allowed.testBit(number) && cpus.put(number, cpu) != null) {
            throw refusal("processor " + number + " appears twice, but the file must be of one machine");
        }
    }

    private Map<String, String> addGpu() {
        if (gpus.size() == Limits.GPUS_PER_HOST) {
            throw refusal("there are more than " + Limits.GPUS_PER_HOST + " GPUs");
        }
        gpus.add(new HashMap<>());
        return gpus.getLast();
    }

    private void note(String key, String value) {
        Map<String, String> gpu = open.isEmpty() ? null : open.element().gpu;
        String text = OsText.printable(value.substring(0, Math.min(value.length(), MOST_NOTE_CHARS)))
                .strip();
        if (gpu != null && !text.isEmpty()) {
            gpu.putIfAbsent(key, text);
        } else if (key.equals("HostName")) {
            host = value.split("\\.", 2)[0];
        }
    }

    private Hardware hardware() {
        Map<Object, Integer> cores = new HashMap<>();
        Map<Object, Integer> caches = new HashMap<>();
        List<Hardware.Cpu> places = cpus.values().stream()
                .map(cpu -> new Hardware.Cpu(
                        cores.computeIfAbsent(cpu.core == null ? cpu : cpu.core, _ -> cores.size()),
                        caches.computeIfAbsent(
                                cpu.cache == null ? Integer.valueOf(cpu.node) : cpu.cache, _ -> caches.size()),
                        cpu.node))
                .toList();
        List<Hardware.Gpu> devices = gpus.stream()
                .map(info -> new Hardware.Gpu(
                        info.get("NVIDIAUUID"),
                        info.containsKey("GPUModel") ? info.get("GPUModel") : info.get("PCIDevice")))
                .toList();
        return new Hardware(places.size(), memoryBytes, devices, places);
    }

    /** Words of 32 bits, the highest first, where an empty one is zero. Anything else allows all. */
    private static BigInteger cpuSet(String text) {
        if (!CPU_SET.matcher(text).matches()) {
            return BigInteger.ONE.negate();
        }
        BigInteger set = BigInteger.ZERO;
        for (String word : text.split(",", -1)) {
            if (!word.matches("(0x\\p{XDigit}{1,8})?")) {
                return BigInteger.ONE.negate();
            }
            set = set.shiftLeft(Integer.SIZE).add(BigInteger.valueOf(word.isEmpty() ? 0 : Long.decode(word)));
        }
        return set;
    }

    private long number(String key, long most) {
        String text = attribute(key);
        if (!text.matches("[0-9]{1,18}") || Long.parseLong(text) > most) {
            throw refusal("%s is '%s', not a number from 0 to %d".formatted(key, Names.brief(text), most));
        }
        return Long.parseLong(text);
    }

    private String attribute(String key) {
        return requireNonNullElse(xml.getAttributeValue(null, key), "").strip();
    }

    private Failure refusal(String what) {
        return new Failure(Failure.GENERAL, name + ":" + xml.getLocation().getLineNumber() + ": " + what + REMEDY);
    }
}
