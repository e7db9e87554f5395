package symq.cli.slurm.show;

import static java.util.stream.Collectors.joining;

import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import symq.cli.slurm.command.SlurmSyntax;
import symq.cli.slurm.listing.Fields;
import symq.cli.slurm.listing.KnownJobs;
import symq.cli.slurm.view.JobRequest;
import symq.cli.slurm.view.PreemptionText;
import symq.model.Limits;
import symq.model.job.Dialect;
import symq.model.site.ResourceSpec;
import symq.model.site.Site;
import symq.model.state.State;

/** Those of Slurm's settings that clients read and that mean something here, with the value that is nearest the truth. */
final class Configuration {
    private Configuration() {}

    static Map<String, String> of(State state, String host) {
        Site site = state.site();
        var all = new TreeMap<String, String>(String.CASE_INSENSITIVE_ORDER);
        all.put("AccountingStorageEnforce", "none");
        all.put("AccountingStorageType", "accounting_storage/slurmdbd");
        all.put("AccountingStoreFlags", "job_comment");
        all.put("ClusterName", site.name());
        all.put("DefMemPerNode", "UNLIMITED");
        all.put("EnforcePartLimits", "ALL");
        all.put("FirstJobId", "1");
        all.put(
                "GresTypes",
                Stream.concat(
                                Stream.of("gpu"),
                                site.catalog().resources().stream()
                                        .filter(resource -> !resource.isSiteWide())
                                        .map(ResourceSpec::name))
                        .collect(joining(",")));
        all.put("JobAcctGatherType", "jobacct_gather/linux");
        all.put("JobFileAppend", "0");
        all.put("JobRequeue", "1");
        all.put("KillOnBadExit", "0");
        all.put("KillWait", site.settings().killDelayOf(Dialect.SLURM).toSeconds() + " sec");
        all.put("Licenses", Fields.orNull(JobRequest.licences(site.catalog().siteWide())));
        all.put("MaxArraySize", Long.toString(Limits.HIGHEST_INDEX + 1L));
        all.put("MaxMemPerNode", "UNLIMITED");
        all.put("MinJobAge", KnownJobs.MIN_JOB_AGE.toSeconds() + " sec");
        all.put("NEXT_JOB_ID", Long.toString(state.nextJobNumber()));
        all.put("OverTimeLimit", "0 min");
        String modes = site.usableQueues().stream()
                .map(PreemptionText::mode)
                .filter(mode -> !mode.equals(PreemptionText.OFF))
                .distinct()
                .sorted()
                .collect(joining(","));
        all.put("PreemptMode", modes.isEmpty() ? PreemptionText.OFF : modes);
        all.put("PreemptType", modes.isEmpty() ? "preempt/none" : "preempt/partition_prio");
        all.put("PriorityType", "priority/multifactor");
        all.put("PrivateData", "none");
        all.put("SchedulerType", "sched/backfill");
        all.put("SelectType", "select/cons_tres");
        all.put("SelectTypeParameters", "CR_CPU_MEMORY");
        all.put("SLURM_VERSION", SlurmSyntax.SLURM_VERSION);
        all.put("SlurmctldHost[0]", host);
        all.put("SlurmdTimeout", site.settings().hostTimeout().toSeconds() + " sec");
        all.put(
                "SlurmUser",
                state.owner().name() + "("
                        + Integer.toUnsignedString(state.owner().uid()) + ")");
        return all;
    }
}
