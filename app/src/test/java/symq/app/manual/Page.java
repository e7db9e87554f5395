package symq.app.manual;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.commonmark.node.Code;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.Heading;
import org.commonmark.node.HtmlBlock;
import org.commonmark.node.Image;
import org.commonmark.node.Link;
import org.commonmark.node.Node;
import org.commonmark.node.Text;
import org.commonmark.parser.IncludeSourceSpans;
import org.commonmark.parser.Parser;

/**
 * The README, the changelog, or a page of the manual.
 *
 * @param name its path in the checkout
 * @param nodes all of its parts, in the order of the text
 */
public record Page(String name, List<Node> nodes) {
    static final Path CHECKOUT = Path.of(System.getProperty("symq.checkout"));

    private static final Parser PARSER = Parser.builder()
            .includeSourceSpans(IncludeSourceSpans.BLOCKS_AND_INLINES)
            .build();
    private static final Pattern HIDDEN = Pattern.compile("<!-- test:\\s(.*)-->", Pattern.DOTALL);

    /** @param place the page and line, for messages */
    record Span(String place, String text) {}

    public static List<Page> all() {
        try (Stream<Path> docs = Files.walk(CHECKOUT.resolve("docs"))) {
            var pages = new ArrayList<Page>();
            for (Path file : Stream.concat(
                            Stream.of(CHECKOUT.resolve("README.md"), CHECKOUT.resolve("CHANGELOG.md")), docs.sorted())
                    .filter(file -> file.toString().endsWith(".md"))
                    .toList()) {
                pages.add(new Page(
                        CHECKOUT.relativize(file).toString(),
                        below(PARSER.parse(Files.readString(file))).toList()));
            }
            return pages;
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** Its fenced blocks, and the shell text of its test comments. */
    public List<Block> blocks() {
        var blocks = new ArrayList<Block>();
        for (Node node : nodes) {
            if (node instanceof FencedCodeBlock fenced) {
                String[] info = fenced.getInfo().split(" ", 2);
                blocks.add(new Block(place(node), info[0], info.length > 1 ? info[1] : "", fenced.getLiteral()));
            } else if (node instanceof HtmlBlock html) {
                Matcher hidden = HIDDEN.matcher(html.getLiteral().strip());
                if (hidden.matches()) {
                    blocks.add(new Block(place(node), "sh", "run", hidden.group(1)));
                }
            }
        }
        return blocks;
    }

    /** What stands between backticks. A table's cell escapes its bars. */
    Stream<Span> inlineCode() {
        return every(Code.class)
                .map(code -> new Span(place(code), code.getLiteral().replace("\\|", "|")));
    }

    Stream<Span> links() {
        return Stream.concat(
                every(Link.class).map(link -> new Span(place(link), link.getDestination())),
                every(Image.class).map(image -> new Span(place(image), image.getDestination())));
    }

    /** Its headings, as GitHub spells them in links. */
    List<String> anchors() {
        return every(Heading.class)
                .map(heading -> below(heading)
                        .map(node -> switch (node) {
                            case Text text -> text.getLiteral();
                            case Code code -> code.getLiteral();
                            default -> "";
                        })
                        .collect(joining()))
                .map(title -> title.toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\p{L}\\p{N} _-]", "")
                        .replace(' ', '-'))
                .toList();
    }

    @Override
    public String toString() {
        return name;
    }

    private <T extends Node> Stream<T> every(Class<T> kind) {
        return nodes.stream().filter(kind::isInstance).map(kind::cast);
    }

    private String place(Node node) {
        return name + ":" + (node.getSourceSpans().getFirst().getLineIndex() + 1);
    }

    private static Stream<Node> below(Node parent) {
        return Stream.iterate(parent.getFirstChild(), Objects::nonNull, Node::getNext)
                .flatMap(child -> Stream.concat(Stream.of(child), below(child)));
    }
}
