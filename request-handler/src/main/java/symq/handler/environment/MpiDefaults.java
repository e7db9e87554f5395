package symq.handler.environment;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import symq.handler.launch.Launch;
import symq.model.resource.Slice;

/** The variables that make a plain {@code mpiexec} start its ranks through {@code pbs_tmrsh}. The user's own win. */
final class MpiDefaults {
    /** Lists what was set here, so that a job or task which inherits the values does not take them for the user's. */
    static final String RECEIPT = "SYMQ_MPI_DEFAULTS";

    /** Lists what leads a step's task to its MPI world. A job or task that it starts is no member of that. */
    private static final String OFFERED = "SYMQ_PMI_VARIABLES";

    private static final Pattern SEPARATOR = Pattern.compile("[\\s:]");

    /** Open MPI's components that would take the job's variables for those of a real batch system. */
    private static final String OTHER_LAUNCHERS = "^slurm,tm";

    private static final String OTHER_ALLOCATORS = "^slurm,tm,pbs,gridengine";

    /** The variables that a task has from its host rather than from its caller. */
    private static final List<String> HOSTS_OWN = List.of("""
            SYMQ_HOST SYMQ_SPOOL SYMQ_SEATS TMPDIR TMP HOSTNAME NCPUS
            CUDA_VISIBLE_DEVICES CUDA_DEVICE_ORDER SYMQ_GPUS SYMQ_GPU_SHARE
            PBS_JOBCOOKIE PBS_NODEFILE PBS_GPUFILE PBS_NODENUM PBS_VNODENUM PE_HOSTFILE SGE_JOB_SPOOL_DIR SGE_ROOT
            SGE_BINARY_PATH SGE_ARCH ARC
            SLURMD_NODENAME SLURM_TOPOLOGY_ADDR SLURM_NODEID SLURM_CPUS_ON_NODE SLURM_GPUS_ON_NODE SLURM_JOB_GPUS
            SLURM_STEP_GPUS""".split("\\s+", -1));

    private MpiDefaults() {}

    static void addTo(Map<String, String> variables, Launch launch) {
        String offered = variables.remove(OFFERED);
        if (offered != null) {
            List.of(offered.split(",", -1)).forEach(variables::remove);
        }
        String earlier = variables.get(RECEIPT);
        if (earlier != null) {
            Set<String> inherited = Set.copyOf(List.of(earlier.split(",", -1)));
            variables
                    .entrySet()
                    .removeIf(variable -> inherited.contains(stamp(variable.getKey(), variable.getValue())));
        }
        var receipt = new ArrayList<String>();
        of(launch).forEach((name, value) -> {
            // Open MPI refuses to have interfaces both included and excluded.
            if (!variables.containsKey(name) && !variables.containsKey(name.replace("_include", "_exclude"))) {
                variables.put(name, value);
                receipt.add(stamp(name, value));
            }
        });
        variables.put(RECEIPT, String.join(",", receipt));
    }

    private static Map<String, String> of(Launch launch) {
        Map<String, String> defaults = new TreeMap<>();
        addMpich(defaults, launch);
        addIntel(defaults, launch);
        addOpenMpi4(defaults, launch);
        addOpenMpi5(defaults, launch);
        return defaults;
    }

    private static void addMpich(Map<String, String> defaults, Launch launch) {
        defaults.put("HYDRA_RMK", "pbs");
        defaults.put("HYDRA_LAUNCHER", "rsh");
        defaults.put("HYDRA_LAUNCHER_EXEC", agent(launch));
        // Otherwise mpiexec copies the first host's TMPDIR and GPUs over every rank's.
        defaults.put("HYDRA_ENV", "none");
        if (launch.hostsShareMachine()) {
            defaults.put("HYDRA_IFACE", "lo");
        }
    }

    private static void addIntel(Map<String, String> defaults, Launch launch) {
        defaults.put("I_MPI_HYDRA_RMK", "pbs");
        defaults.put("I_MPI_HYDRA_BOOTSTRAP", "rsh");
        defaults.put("I_MPI_HYDRA_BOOTSTRAP_EXEC", agent(launch));
        // Jobs that are not bound would all pin their ranks to the same CPUs.
        defaults.put("I_MPI_PIN", "0");
        if (launch.order().slices().stream().map(Slice::host).distinct().count() > 1) {
            // No variable stands for -genvnone, but this one puts a program before each rank, which undoes the copying.
            var names = new TreeSet<>(HOSTS_OWN);
            names.addAll(launch.installation().variables().keySet());
            Path relay = launch.installation().relay();
            defaults.put("I_MPI_GTOOL", "%s --inherit %s:all".formatted(relay, String.join(",", names)));
        }
        if (launch.hostsShareMachine()) {
            defaults.put("I_MPI_HYDRA_IFACE", "lo");
        }
    }

    private static void addOpenMpi4(Map<String, String> defaults, Launch launch) {
        defaults.put("OMPI_MCA_plm", OTHER_LAUNCHERS);
        defaults.put("OMPI_MCA_ras", OTHER_ALLOCATORS);
        defaults.put("OMPI_MCA_plm_rsh_disable_qrsh", "1");
        defaults.put("OMPI_MCA_plm_rsh_agent", openMpiAgent(launch));
        defaults.put("OMPI_MCA_plm_rsh_no_tree_spawn", "1");
        defaults.put("OMPI_MCA_orte_default_hostfile", launch.nodeFile().toString());
        // A host that is listed once would get a rank for each of its cores.
        defaults.put("OMPI_MCA_orte_set_default_slots", "1");
        defaults.put("OMPI_MCA_orte_keep_fqdn_hostnames", "1");
        defaults.put("OMPI_MCA_rmaps_base_oversubscribe", "1");
        // It would bind from the machine's first core on, whatever CPUs the job has.
        defaults.put("OMPI_MCA_hwloc_base_binding_policy", "none");
        if (launch.hostsShareMachine()) {
            defaults.put("OMPI_MCA_oob_tcp_if_include", "lo");
            defaults.put("OMPI_MCA_btl_tcp_if_include", "lo");
            // Shared memory segments are named for the machine and the rank within a host, and would collide.
            defaults.put("OMPI_MCA_btl", "self,tcp");
        }
    }

    /** Its launcher, PRRTE, has the same settings under other names. Its daemons never use the loopback interface. */
    private static void addOpenMpi5(Map<String, String> defaults, Launch launch) {
        defaults.put("PRTE_MCA_plm", OTHER_LAUNCHERS);
        defaults.put("PRTE_MCA_ras", OTHER_ALLOCATORS);
        defaults.put("PRTE_MCA_plm_ssh_disable_qrsh", "1");
        defaults.put("PRTE_MCA_plm_ssh_agent", openMpiAgent(launch));
        defaults.put("PRTE_MCA_plm_ssh_no_tree_spawn", "1");
        defaults.put("PRTE_MCA_prte_default_hostfile", launch.nodeFile().toString());
        defaults.put("PRTE_MCA_prte_set_default_slots", "1");
        defaults.put("PRTE_MCA_prte_keep_fqdn_hostnames", "1");
        defaults.put("PRTE_MCA_rmaps_default_mapping_policy", "slot:oversubscribe");
        defaults.put("PRTE_MCA_hwloc_default_binding_policy", "none");
    }

    private static String agent(Launch launch) {
        return launch.installation().bin().resolve("pbs_tmrsh").toString();
    }

    /** Open MPI splits this at blanks and colons. The bare name is on the job's PATH. */
    private static String openMpiAgent(Launch launch) {
        return SEPARATOR.matcher(agent(launch)).find() ? "pbs_tmrsh" : agent(launch);
    }

    private static String stamp(String name, String value) {
        return Integer.toHexString((name + "=" + value).hashCode());
    }
}
