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
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import symq.sitefile.SiteFile;

/** What can be checked of the manual without running anything. {@code ManualIT} runs it. */
class PagesTest {
    private static final Map<String, Page> PAGES = Page.all().stream().collect(toMap(Page::name, page -> page));

    @Test
    void indexListsEveryPage() {
        assertThat(PAGES.get("docs/README.md").links().map(link -> "docs/" + link.text()))
                .containsAll(PAGES.keySet().stream()
                        .filter(name -> !name.endsWith("README.md"))
                        .toList());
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
                .as("blocks that need 'run', 'file NAME' or 'skip: REASON'; see docs/contributing.md")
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
    void contributorsPageNamesEveryModuleAndEveryScriptInBench() throws IOException {
        try (Stream<Path> top = Files.list(Page.CHECKOUT);
                Stream<Path> bench = Files.list(Page.CHECKOUT.resolve("bench"))) {
            assertThat(PAGES.get("docs/contributing.md")
                            .inlineCode()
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

    private static boolean resolves(Page from, String link) {
        if (link.startsWith("https://")) {
            return true;
        }
        String[] parts = link.split("#", 2);
        Path here = Path.of(from.name());
        Path target = parts[0].isEmpty() ? here : here.resolveSibling(parts[0]).normalize();
        Page page = PAGES.get(target.toString());
        return parts.length == 1
                ? !target.startsWith("..") && Files.exists(Page.CHECKOUT.resolve(target))
                : page != null && page.anchors().contains(parts[1]);
    }
}
