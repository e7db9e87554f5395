package symq.app.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Spools on the real sshfs, whose server is a local process. */
class FilesystemsIT {
    @RegisterExtension
    final Lab lab = new Lab();

    @BeforeEach
    void prepare() {
        lab.need(
                "command -v sshfs && [ -x /usr/lib/openssh/sftp-server -a -w /dev/fuse ] && [ $(id -u) = 0 ]",
                "needs root, sshfs and openssh-sftp-server");
        lab.write("no-ssh", "#!/bin/sh\nexec /usr/lib/openssh/sftp-server\n");
        lab.ok("chmod +x no-ssh; mkdir disk share");
        lab.finallyRun("umount -l share");
        lab.environment.put("SYMQ_SPOOL", lab.home() + "/disk/spool");
    }

    private void mount(String options) {
        lab.ok("sshfs -o ssh_command=$PWD/no-ssh%s localhost:$PWD/disk share >/dev/null 2>&1".formatted(options));
    }

    private Lab.Result onBeta(String script) {
        return lab.sh("export SYMQ_HOST=beta SYMQ_SPOOL=$PWD/share/spool; " + script);
    }

    private void assertRefused(String... commands) {
        for (String command : commands) {
            Lab.Result refused = onBeta(command);
            assertThat(refused.status()).as(command).isNotZero();
            assertThat(refused.err()).contains("fuse.sshfs", "ignores fsync on a directory", "SYMQ_SPOOL");
        }
    }

    @Test
    void noSpoolIsMadeOnSshfsAndNoJobIsTakenThere() {
        mount(",dir_cache=no");

        assertRefused("symq init", "symq start", "qsub -- true");
        assertThat(lab.home().resolve("disk")).isEmptyDirectory();

        lab.ok("symq init");
        Lab.await(() -> onBeta("symq config").status() == 0);
        assertRefused("symq start", "qsub -- true");
        assertThat(onBeta("symq doctor").out()).containsPattern("fail +filesystem .*fuse.sshfs");
        assertThat(onBeta("qstat && symq backup saved.zip").status()).isZero();
    }

    @Test
    void staleListingsAreFoundBetweenHostsWhateverTheFilesystemIsCalled() {
        lab.init("");
        lab.ok("symq start --processors 1; SYMQ_HOST=gamma symq start --role manager");
        mount(",subtype=unheardof,fsname=unheardof,dcache_dir_timeout=600,dcache_stat_timeout=0");

        Lab.Result doctor = onBeta("symq doctor");
        Lab.Result start = onBeta("symq start");

        assertThat(doctor.status()).isOne();
        assertThat(doctor.out())
                .containsPattern("fail +other hosts +this host's listings .* lack what alpha, gamma wrote");
        assertThat(start.status()).isOne();
        assertThat(start.err()).contains("lack what", "no caching of directories");
        assertThat(lab.ok("symq doctor")).containsPattern("ok +other hosts +1 saw a new file");
        assertThat(lab.ok("find disk -name '.call.*' -o -name '.answer.*'")).isEmpty();
    }

    @Test
    void anUnknownFilesystemWithFreshListingsIsTaken() {
        lab.init("");
        lab.ok("symq start --processors 1");
        mount(",subtype=unheardof,fsname=unheardof,dir_cache=no");

        Lab.Result joined = onBeta("symq start --role manager && symq doctor");

        assertThat(joined.status()).as(joined.out() + joined.err()).isZero();
        assertThat(joined.out()).containsPattern("ok +other hosts +1 saw a new file");
        assertThat(lab.ok("symq doctor")).containsPattern("ok +other hosts +1 saw a new file");
    }
}
