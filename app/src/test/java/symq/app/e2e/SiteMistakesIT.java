package symq.app.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Commands and site files that an operator is unlikely to have meant. */
class SiteMistakesIT {
    @RegisterExtension
    final Lab lab = new Lab();

    @Test
    void aFileThatDropsEveryQueueNeedsYes() {
        lab.init("[queue.short]\n[queue.long]\n");
        lab.ok("qsub -h -q long -- true; : >empty.toml");
        String config = lab.ok("symq config");

        Lab.Result refused = lab.sh("symq apply empty.toml");

        assertThat(refused.status()).isOne();
        assertThat(refused.err()).contains("would drop queue(s) short, long", "1 unfinished job(s)", "--yes");
        assertThat(lab.sh("echo '[queue.other]' | symq apply -").status()).isOne();
        assertThat(lab.ok("symq config")).isEqualTo(config);
        assertThat(lab.ok("echo '[queue.long]' | symq apply -")).contains("no longer declared: queue(s) short");
        assertThat(lab.ok("symq apply --yes empty.toml")).contains("no longer declared: queue(s) long");
    }

    @Test
    void soDoesAnEmptyFileOnASiteWithOnlyFields() {
        lab.init(Lab.TWO_HOSTS);

        assertThat(lab.sh("symq apply - </dev/null").err()).contains("would drop field(s) alpha, beta", "--yes");
        assertThat(lab.ok("symq config")).contains("beta");
    }

    @Test
    void aBackupOfAnotherSpoolNeedsYes() {
        lab.ok("export SYMQ_SPOOL=$PWD/other; echo 'name = \"other\"' | symq init --config -; symq backup other.zip");
        lab.init("name = 'mine'\n" + Lab.TWO_HOSTS);
        lab.ok("qsub -h -- true");

        Lab.Result refused = lab.sh("symq restore other.zip");

        assertThat(refused.status()).isOne();
        assertThat(refused.out()).contains("job 1.mine", "of the site mine", "nothing has been changed");
        assertThat(refused.err()).contains("another spool", "--yes");
        assertThat(lab.ok("qselect")).isEqualTo("1.mine");
        assertThat(lab.ok("symq restore --yes other.zip >/dev/null; symq config"))
                .contains("\"other\"");
    }

    @Test
    void memoryThatWasMeantAsATotalIsPointedOut() {
        lab.init("[[field]]\nhost = 'alpha'\nprocessors = 16\nmemory = '64tb'\n");

        for (String command : new String[] {"symq start", "symq doctor || :", "symq apply site.toml"}) {
            assertThat(lab.ok("{ %s; } 2>&1".formatted(command)))
                    .containsPattern(
                            "offers 1(pb|024tb) of memory on alpha, which has \\d+[mgt]b: memory is per processor");
        }

        String advice = lab.sh("symq start").err().strip().replaceFirst(".* or write ", "");
        assertThat(lab.ok("sed 's/^memory.*/%s/' site.toml | symq apply - 2>&1; symq start 2>&1".formatted(advice)))
                .doesNotContain("per processor");
    }

    @Test
    void aChangeThatTakesAwayWhatJobsNeedNamesThem() {
        lab.init("resource.matlab.count = 5\nfield = [{ host = 'alpha', processors = 2, features = ['ib', 'old'] }]\n");
        lab.ok("qsub -h -l matlab=4 -- true; qsub -h -l feature=ib -- true; qsub -h -l matlab=1 -- true");
        assertThat(lab.ok("qmgr -c 'set server resources_available.matlab = 2' 2>&1"))
                .containsPattern("1 job\\(s\\) cannot run.*\\n.* 1\\.symq: .*matlab");
        assertThat(lab.ok("symq config | sed 's/\"ib\", //' | symq apply -"))
                .containsPattern("2 job\\(s\\) cannot run.*\\n.* 1\\.symq: .*matlab.*\\n.* 2\\.symq: .*ib");
    }

    @Test
    void aChangeThatTakesAwayWhatAReservationHoldsNamesIt() {
        lab.init("resource.matlab.count = 5\nfield = [{ host = 'alpha', processors = 4 }]\n");
        lab.ok("symq start; pbs_rsub -R 209901010000 -D 1h -l ncpus=3,matlab=4");
        lab.ok("pbs_rsub -R 209901020000 -D 1h -l ncpus=1,matlab=2");

        assertThat(lab.ok("qmgr -c 'set server resources_available.matlab = 4' 2>&1"))
                .isEmpty();
        assertThat(lab.ok("qmgr -c 'set server resources_available.matlab = 3' 2>&1"))
                .contains("reservation R1 is short of 1 matlab on this site")
                .doesNotContain("R2");
        assertThat(lab.ok("symq config | sed 's/processors = 4/processors = 1/' | symq apply -"))
                .contains("reservation R1 is short of 2 processor(s), 1 matlab on this site")
                .doesNotContain("R2");
        assertThat(lab.ok("pbs_rstat -f R1")).contains("comment = short of 2 processor(s), 1 matlab on this site");
        assertThat(lab.ok("qmgr -c 'delete resource matlab' 2>&1")).contains("R2 is short of all its matlab");
    }
}
