package symq.cli.slurm.accounting;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import symq.cli.command.Arguments;

/** The fields of {@code sacct}, and which of them were asked for. */
final class SacctColumns {
    static final Columns LISTED = Columns.declared("""
            Account%10 AdminComment%15 AllocCPUS%10# AllocNodes%10 AllocTRES%10 AssocID%7# AveCPU%10 AveCPUFreq%10
            AveDiskRead%14 AveDiskWrite%14 AvePages%10 AveRSS%10 AveVMSize%10 BlockID%16 Cluster%10 Comment%14
            Constraints%19 ConsumedEnergy%14 ConsumedEnergyRaw%17# Container%19 CPUTime%10# CPUTimeRAW%10# DBIndex%-10#
            DerivedExitCode%15 Elapsed%10# ElapsedRaw%10# Eligible%19@ End%19@ ExitCode%8 Flags%19 GID%6# Group%9
            JobID%-12 JobIDRaw%-12 JobName%10 Layout%9 MaxDiskRead%12 MaxDiskReadNode%15 MaxDiskReadTask%15#
            MaxDiskWrite%12 MaxDiskWriteNode%16 MaxDiskWriteTask%16# MaxPages%8 MaxPagesNode%12 MaxPagesTask%14#
            MaxRSS%10 MaxRSSNode%10 MaxRSSTask%10# MaxVMSize%10 MaxVMSizeNode%14 MaxVMSizeTask%14# McsLabel%12 MinCPU%10
            MinCPUNode%10 MinCPUTask%10# NCPUS%10# NNodes%8 NodeList%15 NTasks%8# Partition%10 Priority%10# QOS%10
            QOSRAW%6# Reason%22 ReqCPUFreq%10 ReqCPUFreqGov%13 ReqCPUFreqMax%13 ReqCPUFreqMin%13 ReqCPUS%8# ReqMem%10
            ReqNodes%8 ReqTRES%10 Reservation%20 ReservationId%8# Reserved%10# ResvCPU%10# ResvCPURAW%10# Start%19@
            State%10 Submit%19@ SubmitLine%20 Suspended%10# SystemComment%15 SystemCPU%10 Timelimit%10 TimelimitRaw%10
            TotalCPU%10 TRESUsageInAve%14 TRESUsageInMax%14 TRESUsageInMaxNode%18 TRESUsageInMaxTask%18
            TRESUsageInMin%14 TRESUsageInMinNode%18 TRESUsageInMinTask%18 TRESUsageInTot%14 TRESUsageOutAve%15
            TRESUsageOutMax%15 TRESUsageOutMaxNode%19 TRESUsageOutMaxTask%19 TRESUsageOutMin%15 TRESUsageOutMinNode%19
            TRESUsageOutMinTask%19 TRESUsageOutTot%15 UID%6# User%9 UserCPU%10 WCKey%10 WCKeyID%10# WorkDir%20
            """);

    /** Those of later releases. */
    private static final Columns LATER = Columns.declared("""
            Extra%20 FailedNode%10 Licenses%10 Planned%10# PlannedCPU%10# PlannedCPURAW%10# Restarts%8# StdErr%20
            StdIn%20 StdOut%20
            """);

    private static final Columns KNOWN = LISTED.followedBy(LATER);

    private static final String USUAL = "JobID,JobName,Partition,Account,AllocCPUS,State,ExitCode";
    private static final String BRIEF = "JobID,State,ExitCode";
    private static final String LONG = """
            JobID,JobIDRaw,JobName,Partition,MaxVMSize,MaxVMSizeNode,MaxVMSizeTask,AveVMSize,MaxRSS,MaxRSSNode,
            MaxRSSTask,AveRSS,MaxPages,MaxPagesNode,MaxPagesTask,AvePages,MinCPU,MinCPUNode,MinCPUTask,AveCPU,NTasks,
            AllocCPUS,Elapsed,State,ExitCode,AveCPUFreq,ReqCPUFreqMin,ReqCPUFreqMax,ReqCPUFreqGov,ReqMem,ConsumedEnergy,
            MaxDiskRead,MaxDiskReadNode,MaxDiskReadTask,AveDiskRead,MaxDiskWrite,MaxDiskWriteNode,MaxDiskWriteTask,
            AveDiskWrite,ReqTRES,AllocTRES,TRESUsageInAve,TRESUsageInMax,TRESUsageInMaxNode,TRESUsageInMaxTask,
            TRESUsageInMin,TRESUsageInMinNode,TRESUsageInMinTask,TRESUsageInTot,TRESUsageOutMax,TRESUsageOutMaxNode,
            TRESUsageOutMaxTask,TRESUsageOutAve,TRESUsageOutTot""";

    private SacctColumns() {}

    /** @param preferred the caller's own default */
    static List<Column> chosen(Arguments arguments, Optional<String> preferred) {
        String format = String.join(",", arguments.values("--format"))
                + (arguments.has("--brief") ? "," + BRIEF : "")
                + (arguments.has("--long") ? "," + LONG : "");
        boolean asked = arguments.anyOf("--format", "--brief", "--long").isPresent();
        return KNOWN.chosen(
                Lists.items(asked ? format : preferred.orElse(USUAL)).stream()
                        .flatMap(SacctColumns::expanded)
                        .toList(),
                SacctColumns::unknown);
    }

    /** {@code ALL} has the abbreviations that fit it, and its width goes for every field. */
    private static Stream<String> expanded(String item) {
        String name = item.split("%", 2)[0];
        return Lists.abbreviates(name, "ALL")
                ? LISTED.names().stream().map(each -> each + item.substring(name.length()))
                : Stream.of(item);
    }

    private static RuntimeException unknown(String name) {
        return switch (name.toLowerCase(Locale.ROOT)) {
            case "allocgres" -> Fatal.of("AllocGRES has been removed, please use AllocTRES");
            case "reqgres" -> Fatal.of("ReqGRES has been removed, please use ReqTRES");
            default -> Columns.unknown(name);
        };
    }
}
