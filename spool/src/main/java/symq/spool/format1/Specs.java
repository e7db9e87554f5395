package symq.spool.format1;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** Rewrites what a job asks for and holds. */
final class Specs {
    private static final Map<Character, String> MAIL_LETTERS =
            Map.of('n', "NEVER", 'b', "BEGIN", 'e', "END", 'a', "ABORT", 'f', "FAILURE", 'j', "EACH_TASK");
    private static final Map<Character, String> KEEP_LETTERS = Map.of('o', "STDOUT", 'e', "STDERR", 'd', "DIRECT");

    private Specs() {}

    static void spec(Tree spec, String dialect) {
        Tree demand = spec.child("demand");
        Tree labels = spec.child("labels");
        spec.put("kind", takeKind(spec)).put("dialect", dialect);
        resources(spec.get("resources"));
        spec.takeText("queue").ifPresent(queue -> demand.putTexts("queues", List.of(queue)));
        spec.moveTo(demand, "resources", "priority", "notBefore", "rerunnable");
        labels.moveTo(demand, "project")
                .moveAs("account", labels.child("texts"), "ACCOUNT")
                .moveAs("mailUsers", labels.child("texts"), "MAIL_TO");
        labels.takeText("mailPoints").ifPresent(letters -> labels.putTexts("mailOn", mailOccasions(letters)));
        labels.takeText("keepFiles").ifPresent(letters -> labels.putTexts("keep", words(letters, KEEP_LETTERS)));
    }

    static void resources(Tree resources) {
        resources
                .moveTo(resources.child("size"), "chunks", "arrangement", "sharing", "sized")
                .moveTo(resources.child("size"), "virtualMemoryBytes", "processMemoryBytes")
                .moveTo(resources.child("time"), "walltime", "cpuTime");
        size(resources.get("size"));
    }

    static void slice(Tree slice) {
        slice.moveAs("memoryBytes", slice.child("pooled"), "memory");
    }

    private static Tree takeKind(Tree spec) {
        boolean interactive = spec.get("labels")
                .take("interactive")
                .map(JsonNode::booleanValue)
                .orElse(false);
        Optional<Tree> recurring =
                spec.takeText("cron").map(cron -> Tree.member("Recurring").put("cron", cron));
        return spec.takeTree("array")
                .map(Specs::parent)
                .or(() -> recurring)
                .orElseGet(() -> Tree.member(interactive ? "Interactive" : "Single"));
    }

    private static Tree parent(Tree array) {
        if (array.has("application")) {
            return Tree.member("Application")
                    .put("components", array.get("application").list("components"));
        }
        Tree kind = Tree.member("Array");
        array.moveTo(kind, "indices", "most").moveAs("torque", kind, "knownByTasks");
        return kind;
    }

    private static void size(Tree size) {
        for (Tree chunk : size.list("chunks")) {
            chunk.moveTo(chunk.child("amounts"), "processors", "gpus")
                    .moveAs("memoryBytes", chunk.child("amounts"), "memory")
                    .moveTo(chunk.child("needs"), "host");
            chunk.takeText("gpuModel")
                    .ifPresent(model -> chunk.child("needs").child("gpu").putTexts("models", List.of(model)));
        }
    }

    /** Letters that ask for no mail must not become an empty list, which stands for the default. */
    private static List<String> mailOccasions(String letters) {
        List<String> occasions = words(letters, MAIL_LETTERS);
        return occasions.isEmpty() ? List.of("NEVER") : occasions;
    }

    private static List<String> words(String letters, Map<Character, String> meanings) {
        return letters.chars()
                .distinct()
                .mapToObj(letter -> meanings.get((char) letter))
                .filter(Objects::nonNull)
                .toList();
    }
}
