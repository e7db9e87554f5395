package symq.handler.plan;

import java.nio.file.Path;
import java.util.Set;
import symq.handler.environment.DialectEnvironment;
import symq.handler.environment.JobEnvironment;
import symq.handler.environment.Shells;
import symq.handler.launch.Launch;
import symq.handler.shepherd.Spec;

/** Tells {@code native/shepherd/profiles.c} what to put back once a shell has read its profiles. Pure. */
record AfterProfiles(Launch launch) {
    /** @param spared variables that stay as the shell has them */
    Spec given(Set<String> spared) {
        var given = new Spec();
        var variables = JobEnvironment.overProfiles(launch);
        variables.keySet().removeAll(spared);
        String path = variables.remove("PATH");
        given.add("bin", path != null ? path : DialectEnvironment.commandPath(launch));
        given.addVariables(variables);
        if (launch.payload().directory() != null) {
            given.add("directory", launch.directory());
        }
        int umask = launch.order().spec().output().umask();
        if (isChosen(umask) || launch.orders().settings().safeguards().umask() != null) {
            given.add("umask", umask);
        }
        return given;
    }

    /** The command, in any shell, that acts on such a spec and removes it. */
    String command(Path spec) {
        return Shells.quote(launch.installation().shepherd().toAbsolutePath()) + " --resume " + Shells.quote(spec);
    }

    /** A dialect's default gives way to a profile's, as in the real system. Slurm's is the submitter's own. */
    private boolean isChosen(int umask) {
        return switch (launch.order().spec().dialect()) {
            case PBS -> umask != 077;
            case GRID_ENGINE -> umask != 022;
            case SLURM -> true;
        };
    }
}
