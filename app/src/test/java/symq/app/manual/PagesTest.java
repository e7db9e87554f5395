package symq.app.manual;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.SoftAssertions.assertSoftly;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.Paragraph;
import org.junit.jupiter.api.Test;
import symq.sitefile.SiteFile;

/** What can be checked of the manual without running anything. {@code ManualIT} runs it. */
class PagesTest {
    private static final Map<String, Page> PAGES = Page.all().stream().collect(toMap(Page::name, page -> page));
    private static final Pattern PAGE_NAME = Pattern.compile("docs/[\\w/-]+\\.md");
    private static final long WORDS_A_MINUTE = 200;

    @Test
    void indexListsEveryPage() {
        assertThat(PAGES.values().stream()
                        .filter(page -> page.name().matches("docs/.*README.md"))
                        .flatMap(index -> index.links()
                                .map(link -> target(index, link.text()).toString())))
                .containsAll(PAGES.keySet().stream()
                        .filter(name -> name.startsWith("docs/") && !name.equals("docs/README.md"))
                        .toList());
    }

    @Test
    void theGuideIsReadInTwentyMinutes() throws IOException {
        long words = 0;
        for (Page page : guide()) {
            String shown = Files.readString(Page.CHECKOUT.resolve(page.name())).replaceAll("(?s)<!--.*?-->", "");
            words += Pattern.compile("\\S*\\w\\S*").matcher(shown).results().count();
        }
        assertThat(words).isBetween(1L, 20 * WORDS_A_MINUTE);
    }

    @Test
    void eachPageOfTheGuideSoonHasSomethingToPaste() {
        assertThat(guide())
                .isNotEmpty()
                .allSatisfy(page -> assertThat(page.nodes().stream()
                                .takeWhile(node -> !(node instanceof FencedCodeBlock))
                                .filter(Paragraph.class::isInstance))
                        .as(page.name())
                        .hasSizeLessThanOrEqualTo(2));
    }

    @Test
    void pagesThatTheSourceNamesExist() throws IOException {
        var named = new TreeSet<String>();
        try (Stream<Path> tree = Files.walk(Page.CHECKOUT)) {
            for (Path file : tree.filter(file -> Page.CHECKOUT
                                    .relativize(file)
                                    .toString()
                                    .matches("[^/]+/src/main/.*\\.java|native/.*\\.[ch]|bench/[^/]+")
                            && Files.isRegularFile(file))
                    .toList()) {
                PAGE_NAME.matcher(Files.readString(file)).results().forEach(name -> named.add(name.group()));
            }
        }
        assertThat(named).isNotEmpty().isSubsetOf(PAGES.keySet());
    }

    @Test
    void linksAndAnchorsResolve() {
        assertThat(PAGES.values().stream().flatMap(page -> page.links().filter(link -> !resolves(page, link.text()))))
                .isEmpty();
    }

    @Test
    void everyBlockOfCommandsIsRunOrSaysWhyNot() {
        assertThat(blocks().filter(block -> block.isShell()
                                || block.hasPrompts()
                                || !block.mark().isEmpty())
                        .filter(block -> !(block.runs() && block.isShell())
                                && block.file().isEmpty()
                                && !block.isSkippedWithReason())
                        .map(Block::place))
                .as("blocks that need 'run', 'file NAME' or 'skip: REASON'; see docs/internals/contributing.md")
                .isEmpty();
    }

    @Test
    void everyFileThatAPageWritesIsUsedByWhatItRuns() {
        assertSoftly(softly -> PAGES.values().forEach(page -> {
            String run =
                    page.blocks().stream().filter(Block::runs).map(Block::text).collect(joining());
            page.blocks()
                    .forEach(block -> block.file()
                            .ifPresent(file ->
                                    softly.assertThat(run).as(block.place()).contains(file)));
        }));
    }

    @Test
    void everyTomlBlockIsASiteFile() {
        List<Block> sites =
                blocks().filter(block -> block.language().equals("toml")).toList();
        assertThat(sites).isNotEmpty();
        assertSoftly(softly -> sites.forEach(block -> softly.assertThatCode(
                        () -> SiteFile.parse(block.place(), block.text().getBytes(UTF_8)))
                .doesNotThrowAnyException()));
    }

    @Test
    void manualNamesEveryModuleAndEveryScriptInBench() throws IOException {
        try (Stream<Path> top = Files.list(Page.CHECKOUT);
                Stream<Path> bench = Files.list(Page.CHECKOUT.resolve("bench"))) {
            assertThat(Stream.of("docs/internals/contributing.md", "docs/benchmarks/README.md")
                            .flatMap(name -> PAGES.get(name).inlineCode())
                            .map(code -> code.text().split(" ", 2)[0]))
                    .containsAll(Stream.concat(
                                    top.filter(module -> Files.exists(module.resolve("pom.xml"))),
                                    bench.filter(Files::isRegularFile))
                            .map(path -> path.getFileName().toString())
                            .toList());
        }
    }

    @Test
    void findsCommandsWhereverTheShellWould() {
        String text = """
                A='a b' sudo /opt/bin/symq init --owner symq >log; useradd symq  # qsub -x
                qrls -h s $(qselect -N 'a;b') | xargs -r qdel \\
                  -x
                """;
        assertThat(CommandLines.find("", text, true))
                .extracting(shown -> String.join(",", shown.words()))
                .containsExactly("symq,init,--owner,symq", "qrls,-h,s,substituted", "qselect,-N,a;b", "qdel,-x");
    }

    private static Stream<Block> blocks() {
        return PAGES.values().stream().flatMap(page -> page.blocks().stream());
    }

    private static List<Page> guide() {
        return PAGES.values().stream()
                .filter(page -> page.name().startsWith("docs/guide/"))
                .toList();
    }

    private static Path target(Page from, String link) {
        String file = link.split("#", 2)[0];
        Path here = Path.of(from.name());
        return file.isEmpty() ? here : here.resolveSibling(file).normalize();
    }

    private static boolean resolves(Page from, String link) {
        if (link.startsWith("https://")) {
            return true;
        }
        String[] parts = link.split("#", 2);
        Path target = target(from, link);

        Page page = PAGES.get(target.toString());
        return parts.length == 1
                ? !target.startsWith("..") && Files.exists(Page.CHECKOUT.resolve(target))
                : page != null && page.anchors().contains(parts[1]);
    }
}
