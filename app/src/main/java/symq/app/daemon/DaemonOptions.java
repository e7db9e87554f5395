package symq.app.daemon;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import symq.app.liveness.HostRole;
import symq.app.liveness.Liveness;
import symq.app.localfiles.HostDirectory;
import symq.app.locate.Address;
import symq.spool.hosts.Startups.Overrides;
import symq.spool.hosts.Startups.Role;

/**
 * What a command hands to the daemon's JVM.
 *
 * @param socket where it is to serve commands, if anywhere
 */
public record DaemonOptions(
        Address address,
        HostDirectory directory,
        @Nullable Path socket,
        Set<Role> roles,
        Overrides overrides,
        Keeper keeper) {

    /** Who starts the next daemon when this one must be replaced. */
    public enum Keeper {
        /** It is in the background. */
        ITSELF,
        /** It is in the foreground. */
        CALLER,
        SYSTEMD
    }

    private static final String ABSENT = "-";

    public List<String> mainArguments() {
        return List.of(
                Liveness.DAEMON_MODE,
                address.host(),
                HostRole.words(roles),
                address.root().toString(),
                directory.path().toString(),
                Objects.toString(socket, ABSENT),
                Objects.toString(overrides.processors(), ABSENT),
                Objects.toString(overrides.gpus(), ABSENT),
                keeper.name(),
                Objects.toString(overrides.visibleGpus(), ABSENT));
    }

    /** Reads what {@link #mainArguments} gives, less the mode. */
    public static DaemonOptions parse(List<String> words) {
        Set<Role> roles = EnumSet.allOf(Role.class);
        roles.removeIf(role -> !words.get(1).contains(role.word()));
        return new DaemonOptions(
                new Address(Path.of(words.get(2)), words.get(0)),
                new HostDirectory(Path.of(words.get(3))),
                words.get(4).equals(ABSENT) ? null : Path.of(words.get(4)),
                roles,
                new Overrides(
                        number(words.get(5)), number(words.get(6)), words.get(8).equals(ABSENT) ? null : words.get(8)),
                Keeper.valueOf(words.get(7)));
    }

    boolean foreground() {
        return keeper != Keeper.ITSELF;
    }

    /** The options with which {@code symq start} gives the same daemon; none for the usual one. */
    public List<String> startOptions() {
        var arguments = new ArrayList<String>();
        if (roles.size() == 1) {
            arguments.add("--role=" + HostRole.words(roles));
        }
        Optional.ofNullable(overrides.processors()).ifPresent(count -> arguments.add("--processors=" + count));
        Optional.ofNullable(overrides.gpus()).ifPresent(count -> arguments.add("--gpus=" + count));
        return arguments;
    }

    private static @Nullable Integer number(String word) {
        return word.equals(ABSENT) ? null : Integer.valueOf(word);
    }
}
