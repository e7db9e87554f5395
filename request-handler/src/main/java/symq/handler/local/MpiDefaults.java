package symq.handler.local;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** The variables that make a plain {@code mpiexec} start its ranks through {@code pbs_tmrsh}. The user's own win. */
final class MpiDefaults {
    /** Lists what was set here, so that a job or task which inherits the values does not take them for the user's. */
    static final String RECEIPT = "SYMQ_MPI_DEFAULTS";

    private static final Pattern SEPARATOR = Pattern.compile("[\\s:]");

    private MpiDefaults() {}

    static void addTo(Map<String, String> variables, Launch launch) {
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
        String agent = launch.installation().bin().resolve("pbs_tmrsh").toString();
        Map<String, String> defaults = new TreeMap<>();
        defaults.put("HYDRA_LAUNCHER", "rsh");
        defaults.put("HYDRA_LAUNCHER_EXEC", agent);
        // Otherwise mpiexec copies the first host's TMPDIR and GPUs over every rank's.
        defaults.put("HYDRA_ENV", "none");

        // Open MPI splits this at blanks and colons. The bare name is on the job's PATH.
        defaults.put("OMPI_MCA_plm_rsh_agent", SEPARATOR.matcher(agent).find() ? "pbs_tmrsh" : agent);
        defaults.put("OMPI_MCA_plm_rsh_no_tree_spawn", "1");
        defaults.put("OMPI_MCA_orte_default_hostfile", launch.nodeFile().toString());
        // A host that is listed once would get a rank for each of its cores.
        defaults.put("OMPI_MCA_orte_set_default_slots", "1");
        defaults.put("OMPI_MCA_orte_keep_fqdn_hostnames", "1");
        defaults.put("OMPI_MCA_rmaps_base_oversubscribe", "1");
        // It would bind from the machine's first core on, whatever CPUs the job has.
        defaults.put("OMPI_MCA_hwloc_base_binding_policy", "none");

        if (launch.hostsShareMachine()) {
            defaults.put("HYDRA_IFACE", "lo");
            defaults.put("OMPI_MCA_oob_tcp_if_include", "lo");
            defaults.put("OMPI_MCA_btl_tcp_if_include", "lo");
            // Shared memory segments are named for the machine and the rank within a host, and would collide.
            defaults.put("OMPI_MCA_btl", "self,tcp");
        }
        return defaults;
    }

    private static String stamp(String name, String value) {
        return Integer.toHexString((name + "=" + value).hashCode());
    }
}
