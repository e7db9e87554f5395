package symq.cli.status.nodes;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import symq.cli.Caller;
import symq.cli.Cluster;
import symq.cli.command.Arguments;
import symq.cli.command.Failure;
import symq.cli.command.JobLookup;
import symq.cli.command.Syntax;
import symq.cli.status.job.JobFacts;
import symq.cli.status.layout.AttributeFormat;
import symq.cli.status.layout.Attributes;
import symq.cli.status.layout.NamedAttributes;
import symq.cli.status.layout.Page;
import symq.cli.status.selection.Destinations;
import symq.cli.wording.PbsError;
import symq.model.Limits;
import symq.model.request.Refusal;
import symq.model.request.Request;
import symq.model.state.State;
import symq.model.text.OsText;

/** Shows hosts, and takes them off line and back. */
public final class Pbsnodes {
    private static final int NAME_WIDTH = 20;

    public static final Syntax SYNTAX = Syntax.of(
                    "pbsnodes",
                    "pbsnodes [-S [-j]] [-F json|dsv] (-a | -l | HOST... | :FEATURE) | pbsnodes (-o [-C COMMENT] | -r) HOST...",
                    "Shows hosts, or takes them off line and back. Jobs on an offline host run on; it gets no new ones.")
            .flag("-a", "show all hosts")
            .flag("-l", "list the hosts that are down or offline")
            .flag("-S", "a line for each host")
            .flag("-j", "with -S, its jobs and what is free")
            .option("-F", "json|dsv", "as one JSON document, or a line each")
            .option("-D", "TEXT", "the delimiter for -F dsv, in place of |")
            .flag("-o", "take the hosts off line")
            .flag("-r", "put the hosts back on line")
            .option("-C", "COMMENT", "say why the hosts are offline")
            .option("-s", "SITE", "the site, which must be this spool's")
            .flag("-v", "ignored: each host is shown as one vnode")
            .flag("-L", "ignored: names are never cut")
            .examples("pbsnodes -a", "pbsnodes -aSj", "pbsnodes -o -C 'new disk' n3", "pbsnodes -r n3")
            .build();

    private final Caller caller;
    private final Cluster cluster;
    private final Arguments arguments;
    private int status;

    private Pbsnodes(Caller caller, Cluster cluster, Arguments arguments) {
        this.caller = caller;
        this.cluster = cluster;
        this.arguments = arguments;
    }

    public static int run(Caller caller, Cluster cluster) {
        return SYNTAX.run(caller, arguments -> new Pbsnodes(caller, cluster, arguments).run());
    }

    private int run() {
        AttributeFormat format = AttributeFormat.of(arguments);
        boolean changing = arguments.anyOf("-o", "-r", "-C").isPresent();
        checkUsage(changing);
        State state = cluster.state();
        if (!Node.names(state).containsAll(arguments.operands())) {
            state = cluster.freshState();
        }
        for (String server : arguments.values("-s")) {
            if (!JobLookup.isServer(server, state)) {
                throw Destinations.unknownServer(server, state);
            }
        }
        List<Node> nodes = nodes(changing ? state : cluster.withUnrecordedSilence(state));
        if (changing) {
            nodes.forEach(this::change);
        } else {
            show(nodes, format, new JobFacts(cluster, state, cluster.now()));
        }
        return status;
    }

    private void show(List<Node> nodes, AttributeFormat format, JobFacts facts) {
        boolean summary = arguments.has("-S");
        boolean withJobs = arguments.has("-j");
        var page = new Page(caller);
        if (!(format instanceof AttributeFormat.Text)) {
            Function<Node, Attributes> attributes =
                    node -> summary ? NodeTable.summary(node, facts, withJobs) : node.attributes(false);
            format.print(
                    caller,
                    facts.now(),
                    facts.siteName(),
                    AttributeFormat.Subject.HOST,
                    nodes.stream().map(node -> new NamedAttributes(node.name(), attributes.apply(node))));
        } else if (summary && !nodes.isEmpty()) {
            NodeTable.print(page, nodes, facts, withJobs);
        } else {
            nodes.forEach(node -> print(page, node));
        }
        page.send();
    }

    private void checkUsage(boolean changing) {
        String comment = arguments.value("-C").orElse("");
        if (changing && arguments.anyOf("-a", "-l", "-F", "-S").isPresent()) {
            throw Failure.usage("-o, -r and -C change the hosts named, and do not go with -a, -l, -S or -F");
        }
        if (arguments.has("-j") && !arguments.has("-S")) {
            throw Failure.usage("-j needs -S");
        }
        if (arguments.has("-r") && (arguments.has("-o") || !comment.isEmpty())) {
            throw Failure.usage("-r puts a host on line and clears its comment, so it does not go with -o or -C");
        }
        if (arguments.operands().isEmpty() && arguments.anyOf("-a", "-l").isEmpty()) {
            throw Failure.usage(changing ? "no host given" : "name a host, or use -a for all");
        }
        if (comment.length() > Limits.COMMENT_CHARS) {
            throw new Failure(Failure.USAGE, "illegal -C value: the limit is " + Limits.COMMENT_CHARS + " characters");
        }
    }

    private List<Node> nodes(State state) {
        Set<String> known = Node.names(state);
        List<Node> nodes = new ArrayList<>();
        Set<String> names = arguments.operands().isEmpty()
                ? known
                : arguments.operands().stream()
                        .flatMap(operand -> hostsMeant(operand, state))
                        .collect(Collectors.toCollection(LinkedHashSet::new));
        for (String name : names) {
            var node = new Node(name, state);
            if (!known.contains(name)) {
                status = JobLookup.about(PbsError.UNKNOWN_HOST, name).report(caller);
            } else if (!arguments.has("-l") || node.isDown() || node.offline().isPresent()) {
                nodes.add(node);
            }
        }
        return nodes;
    }

    /** TORQUE's {@code :FEATURE} stands for the hosts that have it. With none, it is an unknown host. */
    private static Stream<String> hostsMeant(String operand, State state) {
        List<String> having = !operand.startsWith(":")
                ? List.of()
                : state.machine().hosts().stream()
                        .filter(host -> new Node(host, state).features().contains(operand.substring(1)))
                        .toList();
        return having.isEmpty() ? Stream.of(operand) : having.stream();
    }

    private void change(Node node) {
        if (arguments.anyOf("-o", "-r").isEmpty() && node.offline().isEmpty()) {
            status = new Failure(
                            Failure.GENERAL,
                            node.name() + " is on line, and only an offline host has a comment; add -o")
                    .report(caller);
            return;
        }
        String reason = arguments.has("-r")
                ? null
                : arguments.value("-C").or(node::offline).orElse("");
        for (Refusal refusal :
                cluster.ask(new Request.SetOffline(node.name(), reason, false)).refusals()) {
            status = Failure.of(refusal).report(caller);
        }
    }

    private void print(Page page, Node node) {
        if (arguments.has("-l")) {
            page.left(node.name(), Math.max(NAME_WIDTH, node.name().length())).add(node.condition());
            page.add(node.comment()
                            .map(comment -> " " + OsText.printable(comment))
                            .orElse(""))
                    .endLine();
            return;
        }
        page.add(node.name()).endLine();
        node.attributes(true)
                .forEach((name, value) -> page.add("     " + name + " = " + OsText.printable(value.text()))
                        .endLine());
        page.endLine();
    }
}
