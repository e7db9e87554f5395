package symq.cli.slurm.accounting;

import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import symq.cli.Caller;
import symq.cli.Cluster;
import symq.cli.command.Arguments;
import symq.cli.slurm.accounting.Associations.Association;
import symq.cli.slurm.command.Clusters;
import symq.cli.slurm.command.SlurmSyntax;
import symq.model.User;
import symq.model.state.State;
import symq.model.state.UsageHistory;

/** {@code sshare}: each user's recent use of the machine, as the scheduler counts it. All shares are equal. */
public final class Sshare {
    public static final SlurmSyntax SYNTAX = SlurmSyntax.of(
                    "sshare", "sshare [OPTION]", "Shows users' recent use of the machine.")
            .flag("a:all", "every user, and not only you")
            .option("u:users", "NAMES", "these users")
            .option("A:accounts", "NAMES", "these accounts")
            .flag("U:Users", "leave out the accounts' own rows")
            .flag("l:long", "more fields")
            .flag("m:partition", "with the field Partition")
            .option("o:format", "FIELDS", "these fields, each perhaps with a width: User,RawUsage%14")
            .flag("e:helpformat", "list the fields")
            .with(Table::declareOptions)
            .option("M:clusters", "NAMES", "this site's name, or all")
            .flag("v:verbose", "ignored: there is no more to say")
            .examples("sshare -a -U -o User,RawUsage,FairShare")
            .build();

    private static final Columns COLUMNS = Columns.declared("""
            Account%-20 Cluster%10 EffectvUsage%13# FairShare%10# GrpTRESMins%30 GrpTRESRaw%30 ID%6# LevelFS%10#
            NormShares%11# NormUsage%11# Partition%12 RawShares%10# RawUsage%11# TRESRunMins%30 User%10
            """);

    private static final String USUAL = "RawShares,NormShares,RawUsage,EffectvUsage,FairShare";
    private static final String LONG =
            "RawShares,NormShares,RawUsage,NormUsage,EffectvUsage,FairShare,LevelFS,GrpTRESMins,TRESRunMins";

    private final State state;
    private final int users;

    /** In seconds of the whole machine. */
    private final double allUse;

    private final Map<String, Double> useByUser;

    private Sshare(State state, List<User> everyone, Instant now) {
        this.state = state;
        users = everyone.size();
        allUse = state.recentUse(UsageHistory.EVERYONE, now);
        useByUser = everyone.stream()
                .collect(Collectors.toMap(User::name, user -> state.recentUse(UsageHistory.userKey(user), now)));
    }

    public static int run(Caller caller, Cluster cluster) {
        return SYNTAX.run(caller, arguments -> {
            if (arguments.has("--helpformat")) {
                caller.print(COLUMNS.listing(17));
            } else {
                print(caller, cluster, arguments);
            }
            return 0;
        });
    }

    private static void print(Caller caller, Cluster cluster, Arguments arguments) {
        String usual = "Account,User," + (arguments.has("--partition") ? "Partition," : "")
                + (arguments.has("--long") ? LONG : USUAL);
        List<Column> columns = COLUMNS.chosen(
                arguments.has("--format") ? Lists.of(arguments, "--format") : Lists.items(usual), Columns::unknown);
        State state = cluster.state();
        Clusters.require(arguments, state.site().name());
        List<String> named = Lists.of(arguments, "--users");
        List<User> everyone = Associations.users(caller.user(), state, named);
        Set<String> shown = arguments.has("--all")
                ? Set.of()
                : Lists.inLowerCase(named.isEmpty() ? List.of(caller.user().name()) : named);
        Set<String> accounts = Lists.inLowerCase(Lists.of(arguments, "--accounts"));
        boolean usersOnly = arguments.has("--Users");

        var shares = new Sshare(state, everyone, cluster.now());
        var table = new Table(caller, arguments, columns);
        if (!usersOnly || !Associations.asksForAllowedAccounts(columns)) {
            Associations.of(everyone).stream()
                    .filter(row -> row.user() == null ? !usersOnly : Lists.admits(shown, row.userName()))
                    .filter(row -> Lists.admits(accounts, row.account()))
                    .forEach(row -> table.add(field -> shares.value(field, row, !usersOnly)));
        }
        table.send();
    }

    private String value(String field, Association row, boolean asTree) {
        double use = row.isTop() ? allUse : useByUser.getOrDefault(row.account(), 0.0);
        double part = allUse == 0 ? 0 : use / allUse;
        return switch (field) {
            case "Account" -> asTree ? row.indentedAccount() : row.account();
            case "User" -> row.userName();
            case "Cluster" -> state.site().name();
            case "ID" -> row.id();
            case "RawUsage" -> Long.toString(Math.round(use * Associations.processors(state)));
            case "EffectvUsage", "NormUsage" -> fraction(part);
            case "RawShares" -> row.isTop() ? "" : "1";
            case "NormShares" -> row.isTop() ? "" : fraction(1.0 / users);
            case "FairShare" -> row.user() == null ? "" : fraction(Math.pow(0.5, part * users));
            case "LevelFS" -> row.isTop() ? "" : part == 0 ? "inf" : fraction(1 / (part * users));
            default -> "";
        };
    }

    private static String fraction(double value) {
        return String.format(Locale.ROOT, "%.6f", value);
    }
}
