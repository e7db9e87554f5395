package symq.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import symq.cli.FakeCaller.Result;
import symq.model.event.Event;
import symq.model.payload.Payload;
import symq.model.resource.Resources;
import symq.model.site.Hooks;
import symq.model.site.Safeguards;
import symq.model.site.Site;
import symq.model.text.OsText;

class QsubTest extends CommandFixture {
    @ParameterizedTest
    @ValueSource(strings = {"qsub", "qsub -"})
    void readsTheScriptFromStdin(String line) {
        caller.stdin = OsText.encode("date\n");
        assertThat(type(line)).isEqualTo(new Result(0, "1.lab\n", ""));
        assertThat(attributes())
                .containsEntry("Job_Name", "STDIN")
                .containsEntry("Output_Path", "login:/work/proj/STDIN.o1");
        assertThat(scriptToRun()).isEqualTo("date\n");
        assertThat(cluster.lastPayload.directory()).isNull();
        assertThat(cluster.job(1).spec().resources()).isEqualTo(Resources.DEFAULT);
        assertThat(cluster.job(1).spec().output().umask()).isEqualTo(0077);
    }

    @Test
    void aCommandKeepsItsWordsDirectoryAndEnvironment() {
        String raw = OsText.decode(new byte[] {'a', (byte) 0xFF, ',', '\n'});
        caller.environment.putAll(Map.of("BASH_FUNC_f%%", "() { a,b\n}", "RAW", raw, "TMPDIR", "/scratch"));
        run("qsub", "-z", "--", "./my prog", "--help", "--", "@file", "", raw);
        assertThat(caller.printed()).isEmpty();
        assertThat(cluster.lastPayload.program())
                .isEqualTo(new Payload.Command(List.of("./my prog", "--help", "--", "@file", "", raw)));
        assertThat(cluster.lastPayload.directory()).isEqualTo("/work/proj");
        assertThat(cluster.lastPayload.variables()).containsAllEntriesOf(caller.environment);
        assertThat(cluster.job(1).spec().name()).isEqualTo("my_prog");
    }

    @Test
    void aJobDoesNotInheritTheIdentityOfTheJobThatSubmitsIt() {
        List<String> identity =
                List.of("PBS_JOBID", "PBS_NODEFILE", "SYMQ_ATTEMPT", "TMPDIR", "NCPUS", "CUDA_VISIBLE_DEVICES");
        identity.forEach(name -> caller.environment.put(name, "outer"));
        caller.environment.putAll(Map.of("PBS_O_WORKDIR", "/outer", "KEPT", "yes"));
        submit("date", "-V");
        assertThat(cluster.lastPayload.variables())
                .doesNotContainValue("outer")
                .containsEntry("KEPT", "yes")
                .containsEntry("PBS_O_WORKDIR", "/work/proj");
    }

    @Test
    void variablesMayHoldCommas() {
        caller.environment.putAll(Map.of("COPIED", "p,q", "PRIVATE", "no"));
        submit("#PBS -v LOST=1\n", "-v", "A='x,y',B=c\\,d=e,COPIED", "-v", "C=it's \\n,D=");
        assertThat(cluster.lastPayload.variables())
                .containsAllEntriesOf(Map.of("A", "x,y", "B", "c,d=e", "COPIED", "p,q", "C", "it's \\n", "D", ""))
                .doesNotContainKeys("LOST", "PRIVATE");
        submit("#PBS -v A='x,y', B=c\\,d,\"C=1,D='2,3'\"\n");
        assertThat(cluster.lastPayload.variables())
                .containsAllEntriesOf(Map.of("A", "x,y", "B", "c,d", "C", "1", "D", "2,3"));
    }

    @Test
    void theCommandLineBeatsDirectivesResourceByResource() {
        submit("#PBS -N old -l walltime=$T,ncpus=2\n", "-N", "new", "-l", "walltime=60", "-l", "walltime=120");
        assertThat(attributes()).containsAllEntriesOf(Map.of("Job_Name", "new", "walltime", "00:02:00", "ncpus", "2"));
    }

    @Test
    void valuesMayLookLikeOptions() {
        submit("date", "-p", "-5", "-N", "-h", "-A", "--", "-o=x", "-Vjoe", "-P", "${sys:user.name}");
        assertThat(attributes())
                .containsAllEntriesOf(
                        Map.of("Priority", "-5", "Job_Name", "-h", "Account_Name", "--", "Hold_Types", "n"))
                .containsAllEntriesOf(
                        Map.of("Output_Path", "login:/work/proj/=x", "Join_Path", "oe", "project", "${sys:user.name}"));
        assertThat(scriptToRun()).isEqualTo("date");
    }

    @Test
    void thePrefixCanBeChanged() {
        String script = "#PBS -N pbs\n#X -N x\n#Y -N y\n";
        caller.environment.put("PBS_DPREFIX", "#X");
        submit(script);
        submit(script, "-C", "#Y");
        submit(script, "-C", "");
        assertThat(cluster.state().jobs()).map(job -> job.spec().name()).containsExactly("x", "y", "job.sh");
    }

    @Test
    void aScriptTakesAShellAndArguments() {
        submit("date", "-S", "/bin/zsh", "-F", "a 'b, c' #d", "-W", "umask=027");
        assertThat(cluster.lastPayload.program())
                .isEqualTo(new Payload.Script("date", "/bin/zsh", List.of("a", "b, c", "#d"), List.of()));
        assertThat(cluster.job(1).spec().output().umask()).isEqualTo(0027);
    }

    @ParameterizedTest
    @CsvSource({
        "UTC, 1000, 2027-03-02T10:00:00Z",
        "UTC, 0905, 2027-03-02T09:05:00Z",
        "UTC, 0904.30, 2027-03-03T09:04:30Z",
        "UTC, 011200, 2027-04-01T12:00:00Z",
        "UTC, 02291200, 2028-02-29T12:00:00Z",
        "UTC, 2001011200, 2020-01-01T12:00:00Z",
        ":Europe/Berlin, 202707011200, 2027-07-01T10:00:00Z",
        "JST-9, 1900, 2027-03-02T10:00:00Z"
    })
    void aStartTimeIsTheNextSuchInTheCallersZone(String zone, String time, Instant expected) {
        caller.environment.put("TZ", zone);
        submit("date", "-a", time);
        assertThat(cluster.job(1).spec().demand().notBefore()).isEqualTo(expected);
    }

    @Test
    void aBadCommandLineMakesNothing() {
        assertRefused(type("qsub absent.sh"), 1, "absent.sh: No such file or directory");
        assertRefused(type("qsub job.sh -N x"), 2, "must come last", "usage: qsub");
        assertRefused(type("qsub --"), 2, "no command");
        assertRefused(type("qsub -I"), 1, "must be a terminal");
        assertRefused(submit("date", "-N", "n".repeat(237)), 2, "illegal -N value", "236");
        assertRefused(submit("date", "-o", "d/".repeat(3000)), 2, "4095");
        assertRefused(submit("date", "-v", "BIG=" + "x".repeat(1 << 17)), 1, "BIG", "128kb");
        IntStream.range(0, 30).forEach(i -> caller.environment.put("V" + i, "x".repeat(100_000)));
        assertRefused(submit("date", "-V"), 1, "the limit is 2mb");
        caller.readOnly.add("/work/proj");
        assertRefused(submit("date"), 1, "/work/proj is not writable");
        caller.directory = null;
        assertRefused(type("qsub -- date"), 1, "directory has been deleted");
        assertThat(cluster.prepared).isFalse();
    }

    @Test
    void warnsThatASiteWithNoZoneReadsCronInUtc() {
        caller.terminal = true;
        caller.environment().put("TZ", "UTC");
        assertThat(submit("#PBS --cron @daily\ndate").err()).isEmpty();
        caller.environment().put("TZ", "Asia/Tokyo");
        assertThat(submit("#PBS --cron @daily\ndate").err()).contains("read in UTC", "Asia/Tokyo");
    }

    @Test
    void theClustersWarningGoesOnlyToATerminal() {
        cluster.warning = "no daemon runs";
        assertThat(submit("date").err()).isEmpty();
        caller.terminal = true;
        assertThat(submit("date").err()).isEqualTo("qsub: warning: no daemon runs\n");
    }

    @Test
    void theUsersProcessIsAskedAboutEachPathOnce() {
        assertThat(type("qsub -o log -e log -- date").status()).isZero();

        assertThat(caller.inspected).containsExactly("/work/proj/log", "/work/proj");
    }

    @Test
    void aSitesUmaskServesTheJobsThatNameNone() {
        Site site = cluster.state().site();
        cluster.apply(Event.SiteApplied.fromFile(
                site.with(it -> it.settings = new Site.Settings(
                        Duration.ofSeconds(10),
                        Duration.ofMinutes(5),
                        null,
                        true,
                        null,
                        4,
                        5,
                        Hooks.NONE,
                        Safeguards.NONE.with(guards -> guards.umask = 0002))),
                "ann"));

        submit("true");
        submit("#$ -cwd\ntrue");
        submit("true", "-W", "umask=077");
        type("sbatch --wrap=true");

        assertThat(cluster.state().jobs())
                .map(job -> job.spec().output().umask())
                .containsExactly(0002, 0002, 0077, caller.umask());
    }
}
