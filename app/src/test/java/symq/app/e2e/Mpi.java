package symq.app.e2e;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;

/** The MPIs that are tested: Debian's two, and two from conda-forge that {@code .ci/run} puts in the cache directory. */
enum Mpi {
    MPICH(".mpich"),
    OPEN_MPI_4(".openmpi"),
    OPEN_MPI_5(""),
    INTEL("");

    /** Of its commands' names. */
    final String suffix;

    Mpi(String suffix) {
        this.suffix = suffix;
    }

    /** Gives the lab its commands, and the variables that its user would have. */
    void activate(Lab lab) {
        lab.environment.putAll(Map.of("OMPI_ALLOW_RUN_AS_ROOT", "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1"));
        switch (this) {
            case MPICH, OPEN_MPI_4 ->
                lab.need("command -v mpiexec%s && command -v mpicc%s".formatted(suffix, suffix), "needs " + this);
            case OPEN_MPI_5 -> {
                useConda(lab, "symq-openmpi5");
                lab.environment.put("OMPI_CC", "cc");
            }
            case INTEL -> {
                assumeTrue(System.getProperty("os.arch").equals("amd64"), "Intel MPI exists only for x86-64");
                Path prefix = useConda(lab, "symq-intel-mpi");
                lab.need("command -v mpicc.mpich", "needs MPICH's header, which has Intel MPI's ABI");
                lab.write("mpicc", """
                        #!/bin/sh
                        exec cc $(mpicc.mpich -show | grep -o ' -I[^ ]*') "$@" -L'%1$s/lib' -Wl,-rpath,'%1$s/lib' -lmpi
                        """.formatted(prefix));
                lab.ok("chmod +x mpicc");
                lab.environment.put("PATH", lab.home() + ":" + lab.environment.get("PATH"));
                lab.environment.put("I_MPI_ROOT", prefix.toString());
                lab.environment.put("FI_PROVIDER_PATH", prefix + "/lib");
            }
        }
    }

    /** Shell text that starts a host's daemon. Open MPI 5 tells hosts apart by the kernel's name for them. */
    String start(String host, String options) {
        String start = "SYMQ_HOST=%s symq start %s".formatted(host, options);
        return this == OPEN_MPI_5 ? "unshare --uts sh -ec \"hostname %s; %s\"".formatted(host, start) : start;
    }

    /** Starts the daemons, and so the jobs, in a network that leads nowhere. */
    void startSite(Lab lab, String site, String daemons) {
        // Open MPI 5's daemons need an interface other than loopback.
        String network =
                "ip link set lo up; ip link add lab type bridge; ip address add 192.0.2.1/24 dev lab; ip link set lab up";
        lab.need(
                Lab.ISOLATED + "sh -ec '" + network + "'",
                "needs ip, and the right to make a network namespace with a bridge");
        activate(lab);
        lab.init(site);
        lab.ok(Lab.ISOLATED + "sh -ec '" + network + "; " + daemons + "'");
    }

    private Path useConda(Lab lab, String name) {
        Path prefix = Path.of(
                Objects.requireNonNullElse(System.getenv("XDG_CACHE_HOME"), System.getenv("HOME") + "/.cache"), name);
        lab.need("test -x '%s/bin/mpiexec'".formatted(prefix), "needs %s in %s".formatted(this, prefix));
        lab.environment.put("PATH", prefix + "/bin:" + lab.environment.get("PATH"));
        return prefix;
    }
}
