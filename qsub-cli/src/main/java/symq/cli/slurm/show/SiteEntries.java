package symq.cli.slurm.show;

import static java.util.stream.Collectors.joining;
import static symq.cli.slurm.listing.Fields.orNull;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import symq.cli.slurm.command.SlurmSyntax;
import symq.cli.slurm.view.Durations;
import symq.cli.slurm.view.HostRanges;
import symq.cli.slurm.view.JobRequest;
import symq.cli.slurm.view.Memory;
import symq.cli.slurm.view.Partition;
import symq.cli.slurm.view.PreemptionText;
import symq.cli.slurm.view.ReservationText;
import symq.cli.slurm.view.SlurmNode;
import symq.cli.slurm.view.TimeFormat;
import symq.cli.slurm.view.Tres;
import symq.model.agenda.Reservation;
import symq.model.resource.Amounts;
import symq.model.site.QueueSpec;
import symq.model.state.State;

/** Nodes, partitions, reservations and licences, as {@code scontrol show} has them. */
record SiteEntries(State state, Instant now, TimeFormat times) {
    /** @param detailed whether to add which GPUs are taken */
    Entry of(SlurmNode node, boolean detailed) {
        long cpus = node.total().processors();
        var entry = new Entry()
                .line(
                        "NodeName=%s CoresPerSocket=%s ",
                        node.name(), node.cores().perSocket())
                .line(
                        "CPUAlloc=%s CPUEfctv=%s CPUTot=%s CPULoad=N/A",
                        node.taken().processors(), cpus, cpus)
                .line("AvailableFeatures=%s", orNull(node.features()))
                .line("ActiveFeatures=%s", orNull(node.features()))
                .line("Gres=%s", orNull(node.gres()));
        if (detailed) {
            entry.line("GresDrain=N/A").line("GresUsed=%s", orNull(node.gresUsed()));
        }
        String partitions = Partition.all(state, List.of(node)).stream()
                .filter(partition -> !partition.nodes().isEmpty())
                .map(Partition::name)
                .collect(joining(","));
        var taken = tres(node.taken(), 0).byName(Memory::text);
        taken.remove("billing");
        return entry.line("NodeAddr=%s NodeHostName=%s Version=%s", node.name(), node.name(), SlurmSyntax.SLURM_VERSION)
                .line(
                        "RealMemory=%s AllocMem=%s FreeMem=N/A Sockets=%s Boards=1",
                        Memory.megabytes(node.total().memoryBytes()),
                        Memory.megabytes(node.taken().memoryBytes()),
                        node.cores().sockets())
                .line(
                        "State=%s ThreadsPerCore=%s TmpDisk=0 Weight=1 Owner=N/A MCS_label=N/A",
                        node.state().withFlags(), node.cores().threads())
                .lineIf("Partitions", partitions.isEmpty() ? "" : partitions + " ")
                .line("BootTime=None SlurmdStartTime=None")
                .line("LastBusyTime=Unknown")
                .line("CfgTRES=%s", tres(node.total(), 0).text())
                .line("AllocTRES=%s", Tres.joined(taken))
                .line("CapWatts=n/a")
                .line("CurrentWatts=0 AveWatts=0")
                .line("ExtSensorsJoules=n/s ExtSensorsWatts=0 ExtSensorsTemp=n/s")
                .lineIf("Reason", node.reason());
    }

    Entry of(Partition partition) {
        QueueSpec queue = partition.queue();
        List<String> groups = queue.access().groups();
        Duration usualTime = queue.defaults().walltime();
        Long usualMemory = queue.defaults().memoryBytes();
        Amounts total = partition.nodes().stream().map(SlurmNode::total).reduce(Amounts.NONE, Amounts::plus);
        return new Entry()
                .line("PartitionName=%s", partition.name())
                .line(
                        "AllowGroups=%s AllowAccounts=ALL AllowQos=ALL",
                        groups.isEmpty() ? "ALL" : String.join(",", groups))
                .line("AllocNodes=ALL Default=%s QoS=N/A", partition.isDefault() ? "YES" : "NO")
                .line(
                        "DefaultTime=%s DisableRootJobs=NO ExclusiveUser=NO GraceTime=%s Hidden=NO",
                        usualTime == null ? "NONE" : Durations.full(usualTime),
                        PreemptionText.grace(queue).toSeconds())
                .line(
                        "MaxNodes=UNLIMITED MaxTime=%s MinNodes=0 LLN=NO MaxCPUsPerNode=UNLIMITED",
                        Durations.full(queue.perJob().walltime()))
                .line(
                        "Nodes=%s",
                        orNull(HostRanges.fold(
                                partition.nodes().stream().map(SlurmNode::name).toList())))
                .line("PriorityJobFactor=1 PriorityTier=%s RootOnly=NO ReqResv=NO OverSubscribe=NO", partition.tier())
                .line("OverTimeLimit=NONE PreemptMode=%s", PreemptionText.mode(queue))
                .line(
                        "State=%s TotalCPUs=%s TotalNodes=%s SelectTypeParameters=NONE",
                        partition.state(), total.processors(), partition.nodes().size())
                .line("JobDefaults=(null)")
                .line(
                        "%s MaxMemPerNode=UNLIMITED",
                        usualMemory == null
                                ? "DefMemPerNode=UNLIMITED"
                                : "DefMemPerCPU=" + Memory.megabytes(usualMemory))
                .line("TRES=%s", orNull(tres(total, partition.nodes().size()).text()));
    }

    Entry of(Reservation reservation) {
        List<String> hosts = ReservationText.hosts(reservation);
        long cpus = reservation.forMaintenance()
                ? hosts.stream().mapToLong(state.machine()::processorsOn).sum()
                : state.machine().processorsHeld(reservation.slices());
        return new Entry()
                .line(
                        "ReservationName=%s StartTime=%s EndTime=%s Duration=%s",
                        ReservationText.name(reservation),
                        times.text(reservation.start()),
                        times.text(reservation.end()),
                        ReservationText.duration(reservation))
                .line(
                        "Nodes=%s NodeCnt=%s CoreCnt=%s Features=(null) PartitionName=(null) Flags=%s",
                        HostRanges.sortAndFold(hosts),
                        hosts.size(),
                        cpus,
                        reservation.forMaintenance() ? "MAINT,SPEC_NODES" : "SPEC_NODES")
                .line("TRES=cpu=%s", cpus)
                .line(
                        "Users=%s Groups=(null) Accounts=(null) Licenses=%s State=%s BurstBuffer=(null) Watts=n/a",
                        Stream.concat(Stream.of(reservation.owner().name()), reservation.users().stream())
                                .distinct()
                                .collect(joining(",")),
                        orNull(JobRequest.licences(reservation.siteWide())),
                        ReservationText.state(reservation, now))
                .line("MaxStartDelay=(null)");
    }

    /** Its two lines. */
    List<String> ofLicence(String name) {
        long total = state.site().catalog().siteWide().get(name);
        long used = state.siteWideInUse().get(name);
        long reserved = state.agenda().reservations().stream()
                .filter(reservation -> reservation.covers(now))
                .mapToLong(reservation -> reservation.siteWide().get(name))
                .sum();
        return List.of(
                "LicenseName=" + name,
                "Total=" + total + " Used=" + used + " Free=" + Math.max(0, total - used) + " Reserved=" + reserved
                        + " Remote=no");
    }

    private Tres tres(Amounts amounts, long nodes) {
        return new Tres(amounts, nodes, state.site().catalog());
    }
}
