package symq.runfile.application;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import symq.model.job.Application;
import symq.model.job.Component;
import symq.model.text.OsText;
import symq.model.text.Sizes;
import symq.runfile.SourceException;

/** An application as its user wrote it: the graph, and the commands, which are private. */
public final class ApplicationFile {
    /** Linux's limit on one argument, less room for what is put in front. */
    private static final int LONGEST_COMMAND_BYTES = 120 << 10;

    private final Optional<String> name;
    private final Application application;
    private final List<Element> tags;
    private final List<String> commands;

    private ApplicationFile(Element root) {
        if (!root.tag().equals("application")) {
            throw root.fault("the outermost element must be <application>, not " + Element.quote(root.tag()));
        }
        name = root.text("name").filter(text -> !text.isEmpty());
        var graph = new Graph(root);
        List<Integer> order = graph.order();
        tags = order.stream().map(graph::component).toList();
        application = new Application(order.stream()
                .map(written -> ComponentTag.read(
                        graph.component(written),
                        graph.edgesInto(written).stream()
                                .map(edge -> new Component.Input(order.indexOf(edge.from()), edge.bytes()))
                                .toList()))
                .toList());
        commands = tags.stream().map(ApplicationFile::command).toList();
    }

    /** Whether a file of this name is taken for an application. */
    public static boolean isNamedLikeOne(String file) {
        return file.toLowerCase(Locale.ROOT).endsWith(".xml");
    }

    /**
     * @param file as messages are to show it
     * @throws SourceException for the first fault
     */
    public static ApplicationFile parse(String file, byte[] content) {
        return new ApplicationFile(XmlTree.root(XmlText.decode(file, content)));
    }

    public Optional<String> name() {
        return name;
    }

    public Application application() {
        return application;
    }

    /** By component. */
    public List<String> commands() {
        return commands;
    }

    /** For a fault that only shows against a site. */
    public SourceException faultOf(int component, String problem) {
        return tags.get(component).fault(problem);
    }

    public SourceException faultOfCommand(int component, String problem) {
        return tags.get(component).fault("command", problem);
    }

    private static String command(Element tag) {
        String command = tag.required("command");
        if (OsText.encode(command).length > LONGEST_COMMAND_BYTES) {
            throw tag.fault(
                    "command", "a command's limit is " + Sizes.format(LONGEST_COMMAND_BYTES) + "; put it in a script");
        }
        return command;
    }
}
