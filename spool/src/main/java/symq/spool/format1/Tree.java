package symq.spool.format1;

import java.util.List;
import java.util.Optional;
import tools.jackson.core.exc.StreamReadException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** A JSON object that is being rewritten. Asking for a value of the wrong kind throws a {@code JacksonException}. */
record Tree(ObjectNode node) {
    static Tree empty() {
        return new Tree(JsonNodeFactory.instance.objectNode());
    }

    /** A member of a sealed interface. */
    static Tree member(String type) {
        return empty().put("type", type);
    }

    String type() {
        return text("type");
    }

    boolean has(String name) {
        return node.has(name);
    }

    List<String> names() {
        return List.copyOf(node.propertyNames());
    }

    String text(String name) {
        JsonNode value = node.required(name);
        if (!value.isString()) {
            throw new StreamReadException(name + " is not text");
        }
        return value.stringValue();
    }

    Tree get(String name) {
        return new Tree(node.required(name).asObject());
    }

    Optional<Tree> find(String name) {
        return has(name) ? Optional.of(get(name)) : Optional.empty();
    }

    /** None if the list is left out. */
    List<Tree> list(String name) {
        return has(name)
                ? node.get(name)
                        .asArray()
                        .valueStream()
                        .map(item -> new Tree(item.asObject()))
                        .toList()
                : List.of();
    }

    /** The object under this name, which is added if there is none. */
    Tree child(String name) {
        return new Tree(node.withObjectProperty(name));
    }

    Optional<JsonNode> take(String name) {
        return Optional.ofNullable(node.remove(name));
    }

    void drop(String... names) {
        node.remove(List.of(names));
    }

    Optional<String> takeText(String name) {
        return take(name).map(JsonNode::stringValue);
    }

    Optional<Tree> takeTree(String name) {
        return take(name).map(value -> new Tree(value.asObject()));
    }

    /** Moves those of these fields that it has. */
    Tree moveTo(Tree other, String... names) {
        for (String name : names) {
            moveAs(name, other, name);
        }
        return this;
    }

    Tree moveAs(String name, Tree other, String otherName) {
        take(name).ifPresent(value -> other.node.set(otherName, value));
        return this;
    }

    Tree put(String name, String text) {
        node.put(name, text);
        return this;
    }

    Tree put(String name, int number) {
        node.put(name, number);
        return this;
    }

    Tree put(String name, double number) {
        node.put(name, number);
        return this;
    }

    Tree put(String name, Tree tree) {
        node.set(name, tree.node);
        return this;
    }

    Tree put(String name, List<Tree> trees) {
        ArrayNode list = node.putArray(name);
        trees.forEach(tree -> list.add(tree.node));
        return this;
    }

    Tree putTexts(String name, List<String> texts) {
        texts.forEach(node.putArray(name)::add);
        return this;
    }

    Tree copy() {
        return new Tree(node.deepCopy());
    }
}
