package symq.app.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import symq.model.text.Sizes;
import tools.jackson.databind.JsonNode;

/** What a newcomer does, with no set-up. */
class FirstJobIT {
    @RegisterExtension
    final Lab lab = new Lab();

    @Test
    void theExampleRunsAndTheHostOffersWhatItHas() {
        lab.environment.remove("SYMQ_SPOOL");
        assertThat(lab.sh("qstat")).isEqualTo(new Lab.Result(0, "", ""));
        assertThat(lab.sh("qdel 1").status()).isEqualTo(153);
        assertThat(lab.home().resolve(".local")).as("only qsub makes a spool").doesNotExist();

        Lab.Result result =
                lab.sh("taskset -c \"$(grep -oP 'Cpus_allowed_list:\\s*\\K\\d+' /proc/self/status)\" qsub --follow "
                        + Lab.CHECKOUT.resolve("examples/hello.sh"));

        assertThat(result).isEqualTo(new Lab.Result(0, "Hello from job 1.symq on alpha, with 1 processor(s).\n", ""));
        assertThat(lab.ok("stat -c %a .local/state/symq")).isEqualTo("700");
        assertThat(lab.ok("symq config")).containsPattern("processors = 1\n");
        assertThat(lab.ok("symq verify")).startsWith("ok:");
    }

    @Test
    void firstSubmissionsAtOnceMakeOneSpoolAndOneDaemon() {
        // Two have no resident, so they race as processes and not only as threads.
        Lab.Result raced = lab.sh(
                "for r in no no yes yes; do SYMQ_RESIDENT=$r qsub -- sh -c 'echo $PBS_JOBID >>ran' >>ids & done; wait");
        lab.awaitEmptyQueue();

        assertThat(lab.lines("ids")).as(raced.err()).containsExactlyInAnyOrder("1.symq", "2.symq", "3.symq", "4.symq");
        assertThat(lab.lines("ran")).containsExactlyInAnyOrderElementsOf(lab.lines("ids"));
        assertThat(lab.processes())
                .filteredOn(process -> Lab.procText(process.pid(), "cmdline").contains("\0daemon\0"))
                .hasSize(1);
    }

    @Test
    void aScriptCompilesAndRunsAnOpenMpProgram() {
        lab.ok("symq start --processors 2; cp " + Lab.CHECKOUT.resolve("examples") + "/pi.* .");

        String id = lab.ok("qsub -W block=true pi.pbs");

        assertThat(lab.lines("pi.o1")).containsExactly("pi is about 3.14159265 (2 threads)");
        JsonNode used = lab.job(id).path("resources_used");
        assertThat(used.path("ncpus").asInt()).isEqualTo(2);
        assertThat(used.path("cpupercent").asInt()).isPositive();
        assertThat(Sizes.parse(used.path("mem").asString()).orElseThrow()).isGreaterThan(1 << 20);
    }

    @Test
    void aScriptStartsAtHomeUnderALoginShellAndFindsTheCommands() {
        lab.write(".profile", "export FROM_PROFILE=yes PATH=/usr/bin:/bin\n");

        String out = lab.ok("""
                mkdir work; cd work
                echo 'echo $PWD $PBS_O_WORKDIR $FROM_PROFILE; cat $PBS_NODEFILE; touch $TMPDIR/x && qsub -h -- true' |
                  qsub -S /bin/sh --follow
                """);

        assertThat(out.lines()).containsExactly(lab.home() + " " + lab.home() + "/work yes", "alpha", "2.symq");
    }

    @ParameterizedTest
    @ValueSource(strings = {"C", "C.UTF-8"})
    void argumentsPathsAndVariablesArriveExactly(String locale) {
        lab.environment.put("LANG", locale);
        lab.ok("""
                odd=$'a,b "c"\\n\\xff\\xc3\\xa9 $HOME'
                mkdir "$odd"; cd "$odd"
                export VALUE=$odd; greet() { echo "hi $1"; }; export -f greet
                show='printf "%s|" "$1" "$VALUE" "$PBS_O_WORKDIR"; greet you'
                PBS_O_WORKDIR=$PWD bash -c "$show" - "$odd" >~/expected
                qsub -W block=true -o $'out\\xfe' -- bash -c "$show" - "$odd"
                cmp ~/expected $'out\\xfe'
                printf '#!/bin/bash\\nset -- "$VALUE"\\n%s\\n' "$show" | qsub -V -W block=true -o $'script\\xfe'
                cmp ~/expected $'script\\xfe'
                """);
    }

    @Test
    void whatCouldNeverRunIsRefusedWithNoJobAndNoId() {
        lab.init("[[field]]\nhost = 'alpha'\nprocessors = 4\nmemory = '1gb'\n[queue.short]\nmax_walltime = '10m'\n");
        Map.of(
                        "-l nodes=1:ppn=999", "999",
                        "-l mem=900tb", "4gb",
                        "-q long", "short",
                        "-q short -l walltime=1:00:00", "00:10:00",
                        "-o gone/a.log", "gone",
                        "-l waltime=60", "walltime")
                .forEach((options, named) -> {
                    Lab.Result result = lab.sh("printf '#!/bin/sh\\n#PBS " + options + "\\ntrue\\n' | qsub");
                    assertThat(result.status()).as(options).isNotZero();
                    assertThat(result.out()).isEmpty();
                    assertThat(result.err()).contains(named).hasLineCount(1);
                });

        assertThat(lab.ok("qsub -- true")).isEqualTo("1.symq");
    }

    @Test
    void heldAndPostponedJobsWait() {
        String held = lab.ok("qsub -h -- touch held");
        String later = lab.ok("qsub -a $(date -d tomorrow +%Y%m%d%H%M) -- touch later");
        lab.ok(
                "at=$(( $(date +%s) + 2 )); qsub -W block=true -a $(date -d @$at +%Y%m%d%H%M.%S) -- date +%s; (( $(<date.o3) >= at ))");
        assertThat(lab.job(held).path("job_state").asString()).isEqualTo("H");
        assertThat(lab.job(later).path("job_state").asString()).isEqualTo("W");
        assertThat(lab.home().resolve("held")).doesNotExist();

        lab.ok("qrls " + held);

        assertThat(lab.awaitExit(held)).isZero();
        assertThat(lab.home().resolve("held")).exists();
        assertThat(lab.sh("qstat " + held).status()).isEqualTo(35);
    }
}
