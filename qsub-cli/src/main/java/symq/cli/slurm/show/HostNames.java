package symq.cli.slurm.show;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import symq.cli.Caller;
import symq.cli.command.Failure;
import symq.cli.option.HostList;
import symq.cli.slurm.command.SlurmSyntax;
import symq.cli.slurm.view.HostRanges;
import symq.model.text.Names;
import symq.model.text.OsText;

/** Unfolds and folds lists of hosts. It needs no spool. */
record HostNames(Caller caller) {
    private static final int FILE_BYTES = 1 << 20;

    /** As in Slurm, it exits with 0 whatever is wrong. */
    int unfold(Optional<String> given) {
        Optional<String> list =
                given.or(() -> caller.variable("SLURM_JOB_NODELIST")).or(() -> caller.variable("SLURM_NODELIST"));
        if (list.isEmpty()) {
            SlurmSyntax.error(caller, "host list is empty; name one, or run this in a job");
        }
        list.flatMap(this::read)
                .filter(hosts -> !hosts.isEmpty())
                .ifPresent(hosts -> caller.print(String.join("\n", hosts) + "\n"));
        return 0;
    }

    /** @param given a list, or the absolute path of a file that holds one */
    int fold(Optional<String> given, boolean sorted) {
        if (given.isEmpty()) {
            SlurmSyntax.say(caller, "invalid encode argument; name the hosts, or the absolute path of a file of them");
            return Failure.GENERAL;
        }
        Optional<List<String>> hosts = given.flatMap(list -> list.startsWith("/") ? content(list) : Optional.of(list))
                .flatMap(this::read);
        hosts.ifPresent(
                names -> caller.print((sorted ? HostRanges.sortAndFold(names) : HostRanges.fold(names)) + "\n"));
        return hosts.isPresent() ? 0 : Failure.GENERAL;
    }

    private Optional<String> content(String path) {
        try {
            byte[] bytes = caller.read(path, 0, FILE_BYTES + 1);
            if (bytes.length > FILE_BYTES) {
                throw new IOException("the limit is " + FILE_BYTES + " bytes");
            }
            return Optional.of(OsText.decode(bytes));
        } catch (IOException unreadable) {
            SlurmSyntax.say(caller, "Can not open " + Names.brief(path) + ": " + unreadable.getMessage());
            return Optional.empty();
        }
    }

    private Optional<List<String>> read(String list) {
        try {
            return Optional.of(HostList.readAll(list.replaceAll("\\s", " "), why -> new Failure(Failure.GENERAL, why)));
        } catch (Failure malformed) {
            SlurmSyntax.say(caller, "Invalid hostlist: " + Names.brief(list) + ": " + malformed.getMessage());
            return Optional.empty();
        }
    }
}
