package symq.app.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import symq.model.JobId;
import symq.model.User;
import symq.model.job.Job;
import symq.model.payload.PayloadChanges;
import symq.model.request.Answer;
import symq.model.request.Reason;
import symq.model.request.Request;
import symq.model.request.Rule;
import symq.model.request.Ticket;
import symq.model.state.State;
import symq.spool.Spool;
import symq.spool.disk.RealDisk;
import symq.spool.requests.Inbox;
import symq.spool.requests.Letter;
import symq.spool.store.Envelope;
import symq.spool.store.SpoolPlace;
import symq.spool.store.Ticker;

/** A failed job's kept script and variables on a shared spool, with real accounts that are made for the test. */
class SharedAgainIT {
    private static final String SEARCH = "grep -rlsa 'hunter[23]' \"$SYMQ_SPOOL\" \"$SYMQ_LOCAL_DIR\"";

    @RegisterExtension
    final Lab lab = new Lab();

    private final UnixAccounts accounts = new UnixAccounts(lab);
    private final String prefix = "symqtest" + ProcessHandle.current().pid();
    private final String service = prefix + "ks";
    private final String ann = prefix + "ka";
    private final String bob = prefix + "kb";

    @BeforeEach
    void makeSite() {
        accounts.make("/bin/sh", service, ann, bob);
        lab.environment.put(
                "PATH",
                "%s/symq/bin:%1$s/symq/slurm-bin:%1$s/stubs:/usr/sbin:/usr/bin:/sbin:/bin".formatted(lab.root()));
        lab.write("site.toml", "operators = ['%s']\n[[field]]\nhost = 'alpha'\nprocessors = 2\n".formatted(bob));
        lab.ok("symq init --shared --owner %s; symq apply site.toml; symq start".formatted(service));
    }

    @Test
    void onlyItsOwnerHasAnythingOfItAndOnlyForKeepFailed() throws IOException {
        lab.write("../job.sh", """
                #!/bin/sh
                # hunter2
                echo $SLURM_ARRAY_TASK_ID $SLURM_MEM_PER_NODE $1 ${#TOKEN} $MENDED
                [ $SLURM_ARRAY_TASK_ID != 2 ] || [ $MENDED ]
                """);
        accounts.as(ann, "cp ../job.sh .; TOKEN=hunter3 sbatch -W -a 1-3 --mem=100 -o out.%A.%a job.sh arg; rm job.sh");
        Lab.await(() -> lab.sh(SEARCH).out().matches("[^\n]*/payloads/kept/[^\n]*\n"));

        // Bob is even an operator.
        assertThat(accounts.as(bob, SEARCH).out()).isEmpty();
        assertThat(accounts.as(bob, "cat " + lab.ok(SEARCH)).err()).contains("Permission denied");
        assertThat(accounts.as(
                                bob,
                                "qstat -xft 1; tracejob 1; scontrol write batch_script 1 -; sacct -aB -j 1; sacct -a --env-vars -j 1")
                        .out())
                .contains(ann)
                .doesNotContain("hunter");
        assertThat(accounts.as(bob, "qsub --again 1").err()).contains("belongs to " + ann);
        assertRequestsOfBobsOwnMakingAreRefused();

        Lab.Result again =
                accounts.as(ann, "qsub --again 1 -l mem=200mb -v MENDED=yes -W block=true && cat out.1.2 out.4.*");
        assertThat(again.out().lines()).as(again.err()).containsExactly("4[].symq", "2 100 arg 7", "2 200 arg 7 yes");

        lab.ok("qmgr -c 'set server keep_failed = 1s'");
        Lab.await(() -> lab.sh(SEARCH).out().isEmpty());
        assertThat(accounts.as(ann, "qsub --again 1").err()).contains("no longer kept");
        assertThat(lab.ok("symq verify")).endsWith("2 jobs, 4 attempts");
    }

    /** One names Ann's job, and one her payload. */
    private void assertRequestsOfBobsOwnMakingAreRefused() throws IOException {
        Spool spool = Spool.open(
                        new SpoolPlace(lab.spool(), "test", new RealDisk(lab.spool()), Ticker.SYSTEM, new Random()))
                .orElseThrow();
        State state = spool.ledger().refresh();
        Job job = spool.ledger().finished().find(JobId.of(1).array()).orElseThrow();
        var byJob =
                new Ticket(new User(Integer.parseInt(lab.ok("id -u " + bob)), bob), "a".repeat(16), state.position());
        Map<String, Request> requests = Map.of(
                byJob.key(),
                new Request.SubmitAgain(job.id(), job.spec(), false, PayloadChanges.NONE),
                "b".repeat(16),
                new Request.Submit(job.spec(), false, job.payload(), List.of()));
        for (var each : requests.entrySet()) {
            var content = new Inbox.Content(each.getKey(), state.position(), new Letter.Change(each.getValue()));
            Files.write(lab.root().resolve("request"), new Envelope(spool.id()).seal(content));
            assertThat(accounts.as(
                                    bob,
                                    "umask 027; cd \"$SYMQ_SPOOL\"/inbox; cat %s/request > .%s && mv .%2$s %2$s.ready"
                                            .formatted(lab.root(), each.getKey()))
                            .err())
                    .isEmpty();
        }

        Lab.await(() -> spool.ledger().refresh().answerTo(byJob).isPresent()
                && Files.exists(lab.spool().resolve("inbox/" + "b".repeat(16) + ".rejected")));
        assertThat(spool.ledger().refresh().answerTo(byJob))
                .contains(Answer.refused(List.of(Reason.of(Rule.NOT_OWNER))));
        assertThat(spool.ledger().refresh().nextJobNumber()).isEqualTo(state.nextJobNumber());
    }
}
