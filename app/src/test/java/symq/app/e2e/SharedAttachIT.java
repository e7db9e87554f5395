package symq.app.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import symq.handler.Attachment;
import symq.model.AttemptId;
import symq.model.JobId;
import symq.model.host.Task;
import symq.spool.Spool;
import symq.spool.disk.RealDisk;
import symq.spool.store.SpoolPlace;
import symq.spool.store.Ticker;

/** Who may attach on a shared spool. Real Unix accounts, made for the test and removed after it. */
class SharedAttachIT {
    @RegisterExtension
    final Lab lab = new Lab();

    private final UnixAccounts accounts = new UnixAccounts(lab);
    private final String prefix = "symqatt" + ProcessHandle.current().pid();
    private final String service = prefix + "s";
    private final String ann = prefix + "a";
    private final String bob = prefix + "b";

    @Test
    void onlyTheOwnerGetsInWhateverTheClientDoes() {
        accounts.make("/bin/bash", service, ann, bob);
        lab.write("site.toml", "operators = ['%s']\n[[field]]\nhost = 'alpha'\nprocessors = 1\n".formatted(bob));
        lab.ok("symq init --shared --owner %s; symq apply site.toml; ROOTS_OWN=1 symq start".formatted(service));
        String id = accounts.as(ann, "qsub -v SECRET=anns -- sleep 600").out().strip();
        lab.awaitState(id, "R");

        assertThat(accounts.as(ann, "symq attach 1 -- sh -c 'echo $(id -un) $SECRET $ROOTS_OWN' </dev/null"))
                .isEqualTo(new Lab.Result(0, ann + " anns\n", ""));
        var refused = new Lab.Result(
                1, "", "symq: job %s belongs to %s, and only its owner can attach to it\n".formatted(id, ann));
        assertThat(accounts.as(bob, "symq attach 1 -- id")).isEqualTo(refused);
        assertThat(lab.sh("symq attach 1 -- id")).isEqualTo(refused);

        Spool spool = Spool.open(
                        new SpoolPlace(lab.spool(), "test", new RealDisk(lab.spool()), Ticker.SYSTEM, new Random()))
                .orElseThrow();
        List<Path> others = Stream.of(bob, service, "root")
                .map(user -> askWithoutTheClient(spool, user))
                .toList();
        Path own = askWithoutTheClient(spool, ann);
        Lab.await(() -> Files.exists(own.resolve("claimed")));
        assertThat(others).noneMatch(stream -> Files.exists(stream.resolve("claimed")));
        assertThat(lab.ok("find $SYMQ_LOCAL_DIR -name '*.log' -exec cat {} +"))
                .contains("uid %s has no such attempt".formatted(lab.ok("id -u " + bob)), "uid 0 has no such attempt");
    }

    /** Returns the request's stream once the handler has dealt with it. Anyone could write there, so the sender alone differs. */
    private Path askWithoutTheClient(Spool spool, String sender) {
        Task task =
                Attachment.request(new AttemptId(JobId.of(1), 1), spool.tasks().newKey(), List.of("id"), Map.of());
        spool.tasks().draft("alpha", task);
        Path stream = spool.tasks().stream(task);
        lab.ok("cd $SYMQ_SPOOL/tasks/alpha; chmod 777 %s; chown %s .%s; mv .%3$s %3$s"
                .formatted(stream, sender, task.name()));
        Lab.await(() -> Files.notExists(lab.spool().resolve("tasks/alpha/" + task.name())));
        return stream;
    }
}
