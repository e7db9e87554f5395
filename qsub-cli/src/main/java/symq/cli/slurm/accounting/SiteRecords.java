package symq.cli.slurm.accounting;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import symq.cli.slurm.accounting.Associations.Association;
import symq.cli.slurm.accounting.ListRequest.Modifier;
import symq.cli.slurm.view.Durations;
import symq.cli.slurm.view.HostRanges;
import symq.cli.slurm.view.PreemptionText;
import symq.model.User;
import symq.model.site.QueueSpec;
import symq.model.site.ResourceSpec;
import symq.model.site.Site;
import symq.model.state.State;
import symq.planner.admission.Admission;

/** The rows that {@code sacctmgr} lists, each by the names of its columns. */
record SiteRecords(User caller, State state, ListRequest request) {
    private static final List<String> BUILT_IN_TRES =
            List.of("cpu", "mem", "energy", "node", "billing", "fs/disk", "vmem", "pages");
    private static final int FIRST_OTHER_TRES = 1001;

    Stream<Map<String, String>> all() {
        return switch (request.entity()) {
            case ASSOCIATIONS -> associations().map(this::row);
            case USERS -> associations().filter(each -> each.user() != null).map(this::row);
            case ACCOUNTS ->
                associations()
                        .filter(each -> each.user() == null || request.has(Modifier.WITHASSOC))
                        .map(this::row);
            case CLUSTERS -> Stream.of(cluster());
            case QOS -> qos();
            case TRES -> tres();
        };
    }

    private Stream<Association> associations() {
        List<String> named = request.conditions().getOrDefault("User", List.of());
        return Associations.of(Associations.users(caller, state, named)).stream();
    }

    private Map<String, String> row(Association association) {
        User user = association.user();
        String account = association.account();
        var row = new HashMap<>(shared());
        row.put("Account", request.has(Modifier.TREE) ? association.indentedAccount() : account);
        row.put("Acct", account);
        row.put("Description", account.equals(Associations.ROOT) ? "default root account" : account);
        row.put("Organization", account);
        row.put("ID", association.id());
        row.put("ParentName", user != null || association.isTop() ? "" : Associations.ROOT);
        if (user != null) {
            row.put("User", user.name());
            row.put("DefaultAccount", account);
            row.put("AdminLevel", adminLevel(user));
        }
        return row;
    }

    private String adminLevel(User user) {
        if (user.uid() == 0 || state.mayWrite(user)) {
            return "Administrator";
        }
        return Admission.isOperator(state, user) ? "Operator" : "None";
    }

    private Map<String, String> shared() {
        Site site = state.site();
        return Map.of(
                "Cluster",
                site.name(),
                "FairShare",
                "1",
                "Shares",
                "1",
                "QOSLevel",
                String.join(",", Associations.qosNames(site)));
    }

    private Map<String, String> cluster() {
        var row = new HashMap<>(shared());
        row.put("NodeCount", Integer.toString(state.machine().hosts().size()));
        row.put("NodeNames", HostRanges.sortAndFold(state.machine().hosts()));
        row.put("TRES", "cpu=" + Associations.processors(state));
        return row;
    }

    private Stream<Map<String, String>> qos() {
        List<String> names = Associations.qosNames(state.site());
        return IntStream.range(0, names.size()).mapToObj(at -> {
            Optional<QueueSpec> queue = state.site().queueOrAlias(names.get(at));
            return Map.of(
                    "Name", names.get(at),
                    "ID", Integer.toString(at + 1),
                    "Description", at == 0 ? "Normal QOS default" : names.get(at),
                    "Priority", queue.map(QueueSpec::priority).orElse(0).toString(),
                    "GraceTime", Durations.full(queue.map(PreemptionText::grace).orElse(Duration.ZERO)),
                    "PreemptMode",
                            queue.map(PreemptionText::mode)
                                    .filter(mode -> !mode.equals(PreemptionText.OFF))
                                    .orElse("cluster")
                                    .toLowerCase(Locale.ROOT),
                    "UsageFactor", "1.000000");
        });
    }

    private Stream<Map<String, String>> tres() {
        var names = new ArrayList<>(BUILT_IN_TRES);
        names.add("gres/gpu");
        for (ResourceSpec resource : state.site().catalog().resources()) {
            names.add((resource.isSiteWide() ? "license/" : "gres/") + resource.name());
        }
        return IntStream.range(0, names.size()).mapToObj(at -> {
            String[] parts = names.get(at).split("/", 2);
            int id = at < BUILT_IN_TRES.size() ? at + 1 : FIRST_OTHER_TRES + at - BUILT_IN_TRES.size();
            return Map.of("Type", parts[0], "Name", parts.length > 1 ? parts[1] : "", "ID", Integer.toString(id));
        });
    }
}
