package symq.cli.slurm.accounting;

import java.util.List;
import java.util.Map;
import symq.cli.Caller;
import symq.cli.Cluster;
import symq.cli.command.Arguments;
import symq.cli.command.Failure;
import symq.cli.command.HelpText;
import symq.cli.slurm.accounting.ListRequest.Entity;
import symq.cli.slurm.accounting.ListRequest.Modifier;
import symq.cli.slurm.command.SlurmSyntax;
import symq.model.text.Names;

/** {@code sacctmgr}, as far as it only reads. */
public final class Sacctmgr {
    public static final SlurmSyntax SYNTAX = SlurmSyntax.of(
                    "sacctmgr",
                    "sacctmgr [options] show user|account|association|qos|cluster|tres [NAME] [KEY=VALUES]... [format=FIELDS]",
                    "Lists the site's users, accounts and QOS. It changes nothing: the site file does that.")
            .flag("s:associations", "with each user's or account's associations")
            .with(Table::declareOptions)
            .flag("i:immediate", "ignored: nothing is changed")
            .flag("r:readonly", "ignored: nothing is changed")
            .flag("Q:quiet", "ignored: there is nothing more to leave out")
            .flag("v:verbose", "ignored: there is no more to say")
            .examples("sacctmgr show qos format=name", "sacctmgr -nP show user withassoc format=user,account,qos")
            .build();

    private static final List<String> CHANGES = List.of(
            "add",
            "create",
            "delete",
            "remove",
            "modify",
            "update",
            "archive",
            "clear",
            "load",
            "dump",
            "reconfigure",
            "rollup",
            "shutdown");

    private static final Columns COLUMNS = Columns.declared("""
            Account%10 Acct=Account%10 AdminLevel=Admin%9 Classification=Class%9 Cluster%10 ControlHost%15 ControlPort%12#
            Coordinators=Coord+Accounts%20 DefaultAccount=Def+Acct%10 DefaultQOS=Def+QOS%9 DefaultWCKey=Def+WCKey%10
            Description=Descr%20 FairShare=Share%9# Flags%20 GraceTime%10# GrpCPUMins%11 GrpCPUs%8 GrpJobs%7 GrpMem%7
            GrpNodes%8 GrpSubmitJobs=GrpSubmit%9 GrpTRES%13 GrpTRESMins%13 GrpTRESRunMins%13 GrpWall%11 ID%6#
            MaxCPUs%8 MaxCPUMinsPerJob=MaxCPUMins%11 MaxCPUsPerJob=MaxCPUs%8 MaxCPUsPerUser=MaxCPUsPU%9 MaxJobs%7
            MaxJobsAccrue%13 MaxJobsPA%9 MaxJobsPerAccount=MaxJobsPA%9 MaxJobsPU%9 MaxJobsPerUser=MaxJobsPU%9 MaxNodes%8
            MaxNodesPerJob=MaxNodes%8 MaxNodesPerUser=MaxNodesPU%10 MaxSubmitJobs=MaxSubmit%9 MaxSubmitPA%11
            MaxSubmitJobsPerAccount=MaxSubmitPA%11 MaxSubmitJobsPA=MaxSubmitPA%11 MaxSubmitPU%11
            MaxSubmitJobsPerUser=MaxSubmitPU%11 MaxSubmitJobsPU=MaxSubmitPU%11 MaxTRES%13 MaxTRESMinsPerJob=MaxTRESMins%13
            MaxTRESPerJob=MaxTRES%13 MaxTRESPerNode%14 MaxTRESPA%13 MaxTRESPerAccount=MaxTRESPA%13 MaxTRESPU%13
            MaxTRESPerUser=MaxTRESPU%13 MaxWallDurationPerJob=MaxWall%11 MinTRESPerJob=MinTRES%13 Name%10 NodeCount%9#
            NodeNames=NodeName%-15 Organization=Org%20 ParentID%8# ParentName%10 Partition%10 Preempt%10
            PreemptExemptTime%19 PreemptMode%11 Priority%10# QOSLevel=QOS%20 RPC%5# Shares=Share%9# TRES%20 Type%8
            User%10 UsageFactor%11# UsageThreshold=UsageThres%10
            """);

    private Sacctmgr() {}

    public static int run(Caller caller, Cluster cluster) {
        return SYNTAX.run(caller, arguments -> Fatal.reportedFrom(caller, () -> run(caller, cluster, arguments)));
    }

    private static int run(Caller caller, Cluster cluster, Arguments arguments) {
        List<String> words = arguments.operands();
        if (words.isEmpty()) {
            throw new Failure(Failure.GENERAL, "there is no prompt; give a command, as in sacctmgr show user");
        }
        String verb = words.getFirst();
        if (Lists.abbreviates(verb, "show") || Lists.abbreviates(verb, "list")) {
            list(
                    caller,
                    cluster,
                    arguments,
                    ListRequest.parse(words.subList(1, words.size()), arguments.has("--associations")));
        } else if (Lists.abbreviates(verb, "version")) {
            caller.print("slurm " + SlurmSyntax.SLURM_VERSION + "\n");
        } else if (Lists.abbreviates(verb, "help")) {
            caller.print(HelpText.of(SYNTAX.describe()));
        } else if (CHANGES.stream().anyMatch(change -> Lists.abbreviates(verb, change))) {
            throw new Failure(
                    Failure.GENERAL,
                    Names.brief(verb)
                            + " is not supported: users and accounts need no adding, and limits, groups, budgets"
                            + " and QOS are set in the site file (docs/reference/site/site-file.md)");
        } else {
            throw Fatal.bare("invalid keyword: " + Names.brief(verb) + "; there are show, list, help and version");
        }
        return 0;
    }

    private static void list(Caller caller, Cluster cluster, Arguments arguments, ListRequest request) {
        List<Column> columns = COLUMNS.chosen(
                request.format().isEmpty() ? Lists.items(usualFormat(request)) : request.format(),
                name -> Fatal.bare("Unknown field '" + Names.brief(name) + "'"));
        var table = new Table(
                caller,
                arguments,
                columns.stream().map(column -> fitted(column, request)).toList());
        if (request.entity() != Entity.USERS || !Associations.asksForAllowedAccounts(columns)) {
            new SiteRecords(caller.user(), cluster.state(), request)
                    .all()
                    .filter(row -> meets(row, request.conditions()))
                    .forEach(row -> table.add(field -> row.getOrDefault(field, "")));
        }
        table.send();
    }

    private static boolean meets(Map<String, String> row, Map<String, List<String>> conditions) {
        return conditions.entrySet().stream()
                .allMatch(condition -> Lists.admits(
                        Lists.inLowerCase(condition.getValue()),
                        row.getOrDefault(condition.getKey(), "").strip()));
    }

    /** A tree's indents show only on the left. */
    private static Column fitted(Column column, ListRequest request) {
        return request.has(Modifier.TREE) && column.name().equals("Account") && column.width() == 10
                ? column.withWidth(-20)
                : column;
    }

    private static String usualFormat(ListRequest request) {
        boolean withAssociations = request.has(Modifier.WITHASSOC);
        String coordinators = request.has(Modifier.WITHCOORD) ? ",Coordinators" : "";
        String limits = "MaxJobs,MaxNodes,MaxCPUs,MaxSubmit,MaxWall,MaxCPUMins,QOS,DefaultQOS";
        return switch (request.entity()) {
            case USERS ->
                "User,DefaultAccount,AdminLevel"
                        + (withAssociations ? ",Cluster,Account,Partition,Share,Priority," + limits : "")
                        + coordinators;
            case ACCOUNTS ->
                "Account,Description,Organization"
                        + (withAssociations
                                ? ",Cluster,ParentName,User,Share,Priority,GrpJobs,GrpNodes,GrpCPUs,GrpMem,GrpSubmit,"
                                        + "GrpWall,GrpCPUMins," + limits
                                : "")
                        + coordinators;
            case ASSOCIATIONS -> """
                    Cluster,Account,User,Partition,Share,Priority,GrpJobs,GrpTRES,GrpSubmit,GrpWall,GrpTRESMins,MaxJobs,
                    MaxTRES,MaxTRESPerNode,MaxSubmit,MaxWall,MaxTRESMins,QOS,DefaultQOS,GrpTRESRunMins""";
            case QOS -> """
                    Name,Priority,GraceTime,Preempt,PreemptExemptTime,PreemptMode,Flags%40,UsageThres,UsageFactor,GrpTRES,
                    GrpTRESMins,GrpTRESRunMins,GrpJobs,GrpSubmit,GrpWall,MaxTRES,MaxTRESPerNode,MaxTRESMins,MaxWall,
                    MaxTRESPU,MaxJobsPU,MaxSubmitPU,MaxTRESPA,MaxJobsPA,MaxSubmitPA,MinTRES""";
            case CLUSTERS -> """
                    Cluster,ControlHost,ControlPort,RPC,Share,GrpJobs,GrpTRES,GrpSubmit,MaxJobs,MaxTRES,MaxSubmit,MaxWall,
                    QOS,DefaultQOS""";
            case TRES -> "Type,Name%15,ID";
        };
    }
}
