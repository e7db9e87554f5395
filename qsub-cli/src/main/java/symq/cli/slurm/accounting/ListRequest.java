package symq.cli.slurm.accounting;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import symq.model.text.Names;

/**
 * What follows {@code sacctmgr show}.
 *
 * @param conditions by the column that each is on
 * @param format empty for the usual columns
 */
record ListRequest(Entity entity, Map<String, List<String>> conditions, List<String> format, List<Modifier> modifiers) {

    enum Entity {
        ASSOCIATIONS("ID"),
        ACCOUNTS("Account"),
        CLUSTERS("Cluster"),
        QOS("Name"),
        TRES("Type"),
        USERS("User");

        /** The column that a bare name is looked for in. */
        final String key;

        Entity(String key) {
            this.key = key;
        }
    }

    /** Those after the first three change nothing, as nothing is deleted, inherited or limited here. */
    enum Modifier {
        WITHASSOC,
        WITHCOORD,
        TREE,
        WHERE,
        WITHDELETED,
        WITHRAWQOSLEVEL,
        WITHSUBACCOUNTS,
        WOLIMITS,
        WOPINFO,
        WOPLIMITS,
        ONLYDEFAULTS
    }

    private static final int SHORTEST_MODIFIER = 4;
    private static final List<String> NOT_KEPT = List.of(
            "configuration",
            "events",
            "federations",
            "problems",
            "reservations",
            "resources",
            "runawayjobs",
            "stats",
            "transactions",
            "txn",
            "wckeys");
    private static final List<String> CONDITIONS =
            List.of("Account", "AdminLevel", "Cluster", "DefaultAccount", "ID", "Partition", "User");

    /** @param withAssociations whether {@code -s} was given */
    static ListRequest parse(List<String> words, boolean withAssociations) {
        Entity entity = entity(words.isEmpty() ? "" : words.getFirst());
        var request = new ListRequest(entity, new HashMap<>(), new ArrayList<>(), new ArrayList<>());
        if (withAssociations) {
            request.modifiers.add(Modifier.WITHASSOC);
        }
        words.subList(1, words.size()).forEach(request::take);
        return request;
    }

    boolean has(Modifier modifier) {
        return modifiers.contains(modifier);
    }

    private void take(String word) {
        String[] parts = word.split("=", 2);
        if (parts.length == 1) {
            modifier(word).ifPresentOrElse(modifiers::add, () -> require(entity.key, word));
        } else if (Lists.abbreviates(parts[0], "format")) {
            format.addAll(Lists.items(parts[1]));
        } else if (Lists.abbreviates(parts[0], "names")) {
            require(entity == Entity.TRES ? "Name" : entity.key, parts[1]);
        } else {
            require(column(parts[0], word), parts[1]);
        }
    }

    private void require(String column, String list) {
        conditions.computeIfAbsent(column, _ -> new ArrayList<>()).addAll(Lists.items(list));
    }

    private String column(String name, String condition) {
        return Stream.concat(CONDITIONS.stream(), Stream.of(entity.key))
                .filter(column -> Lists.abbreviates(name, column + "s"))
                .findFirst()
                .orElseThrow(() -> Fatal.bare(" Unknown condition: %s; there are Name, %s"
                        .formatted(Names.brief(condition), String.join(", ", CONDITIONS))));
    }

    private static Optional<Modifier> modifier(String word) {
        return Stream.of(Modifier.values())
                .filter(modifier -> word.length() >= SHORTEST_MODIFIER && Lists.abbreviates(word, modifier.name()))
                .findFirst();
    }

    private static Entity entity(String word) {
        String kept = "associations, accounts, clusters, qos, tres and users";
        for (Entity entity : Entity.values()) {
            if (Lists.abbreviates(word, entity.name())) {
                return entity;
            }
        }
        if (word.equalsIgnoreCase("acct")) {
            return Entity.ACCOUNTS;
        }
        throw NOT_KEPT.stream()
                .filter(name -> Lists.abbreviates(word, name))
                .findFirst()
                .map(name -> Fatal.bare("sacctmgr: error: %s cannot be shown here, only %s".formatted(name, kept)))
                .orElseGet(() -> Fatal.bare("No valid entity in list command; there are " + kept));
    }
}
