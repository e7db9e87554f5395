package symq.app.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Which shell runs a script, and what its profiles may change. */
class ProfilesIT {
    private static final String SHOW = """
            python
            extra
            /bin/sh -c 'echo "$CUDA_VISIBLE_DEVICES $OMP_NUM_THREADS $ADDED $HYDRA_LAUNCHER $(umask) ${PWD##*/}"'
            /bin/sh -c 'printf %s "$ODD" | cmp - ~/odd && test "$TMPDIR" != /profile && cmp "$0" ~/"$PBS_JOBNAME"' "$0"
            """;

    @RegisterExtension
    final Lab lab = new Lab();

    @BeforeEach
    void writeProfiles() {
        lab.need("command -v zsh && command -v tcsh", "needs zsh and tcsh");
        var sh = new StringBuilder("umask 002; cd /\n");
        var csh = new StringBuilder(sh);
        for (String assignment : List.of(
                "PATH=$HOME/system:/usr/bin:/bin",
                "CUDA_VISIBLE_DEVICES=0,1,2",
                "OMP_NUM_THREADS=64",
                "TMPDIR=/profile",
                "ODD=profile",
                "ADDED=added",
                "HYDRA_LAUNCHER=mine")) {
            sh.append("export " + assignment + "\n");
            csh.append("setenv " + assignment.replace("=", " ").replace("$HOME", "${HOME}") + "\n");
        }
        lab.write(".profile", sh.toString());
        lab.write(".zshenv", sh.toString());
        lab.write(".tcshrc", csh.toString());
        lab.ok("""
                mkdir venv system work
                program() { printf '#!/bin/sh\\necho %s\\n' "$1" >"$1"; chmod +x "$1"; }
                program venv/python; program system/python; program system/extra
                printf 'a \\x27b\\x27 "c" \\\\ !d $e\\n\\xff#' >odd
                symq start --processors 2 --gpus 1
                """);
    }

    @Test
    void whatWasPassedOrAssignedBeatsEveryShellsProfiles() {
        lab.write("plain", SHOW);
        lab.write("login", "#!/bin/bash -le\n" + SHOW);
        lab.write("dash", "#!/bin/sh -l\n" + SHOW);
        lab.write("zsh", "#!/usr/bin/env zsh\n" + SHOW);
        lab.write("tcsh", "#!/usr/bin/tcsh\n" + SHOW);
        lab.write("slurm", "#!/bin/bash --login\n#SBATCH -n 1 --export=ALL,OMP_NUM_THREADS=1\n" + SHOW);
        for (String job : List.of(
                "-S /bin/sh plain",
                "-S /bin/bash plain",
                "-S /usr/bin/zsh plain",
                "-S /usr/bin/tcsh plain",
                "-S /bin/bash login",
                "-S /bin/bash dash",
                "-S /bin/bash zsh",
                "-S /bin/bash tcsh",
                "slurm")) {
            String out = lab.ok("export ODD=$(cat odd) PATH=$HOME/venv:$PATH;"
                    + " qsub -V -l ngpus=1 -W umask=027 -d work --follow " + job);
            // As a login shell, tcsh may first complain that it has no terminal.
            assertThat(out).as(job).endsWith("venv/python\nsystem/extra\n0 1 added mine 0027 work");
        }
    }

    @Test
    void aScriptThatAProfileKeepsFromBeginningHasNotSucceeded() {
        lab.write(".profile", "exit 0\n");
        lab.write("login", "touch ~/ran\n");
        lab.write("own", "#!/bin/bash -l\n#SBATCH -n 1\ntouch ~/ran\n");
        for (String job : List.of("-S /bin/bash login", "own")) {
            String id = lab.ok("qsub " + job);
            assertThat(lab.awaitExit(id)).as(job).isEqualTo(-1);
            assertThat(lab.job(id).path("comment").asString()).contains("the script never began");
        }
        assertThat(lab.sh("test -e ran").status()).isEqualTo(1);
    }

    @Test
    void profilesChangeWhatIsOnlyADefault() {
        lab.write("s.sh", "python; echo \"[$CUDA_VISIBLE_DEVICES] $ODD $ADDED $(umask) $PWD\"\n");
        assertThat(lab.ok("qsub -S /bin/sh -v ODD=given --follow s.sh").lines())
                .containsExactly("system/python", "[] given added 0002 /");
    }

    @Test
    void aScriptWhoseShellReadsProfilesRunsAsWritten() {
        lab.ok("echo 'readonly FIXED=profile; export FIXED; greet() { echo hi; }' >>.profile");
        lab.write("s.sh", "#!/bin/bash -lex\ngreet; echo $LINENO $1 $FIXED; (return 0) || exit 3\n");
        lab.write("s.csh", "#!/usr/bin/tcsh -x\ngoto last\necho skipped\nlast:\necho $1:q\nexit 4\n");
        String submit = "qsub -S /bin/bash -v ODD=secret,FIXED=given -F -word --follow ";
        Lab.Result sh = lab.sh(submit + "s.sh");
        Lab.Result csh = lab.sh(submit + "s.csh");
        assertThat(sh.out() + sh.status()).isEqualTo("hi\n2 -word profile\n3");
        assertThat(csh.out() + csh.status()).isEqualTo("-word\n4");
        assertThat(sh.err() + csh.err()).contains("echo").doesNotContain("secret");
    }

    @Test
    void anInteractiveBashHasWhatItWasGiven() {
        var terminal = ShellWindow.open(lab);
        lab.ok("echo \"PS1='job>'\" >>.profile");
        terminal.enter("qsub -I -S /bin/bash -l ngpus=1 -v ODD=given");
        terminal.await("job>");
        terminal.enter("echo $CUDA_VISIBLE_DEVICES $ODD $ADDED $PBS_ENVIRONMENT ${SYMQ_TERMINAL_KEY-none}; ODD=typed");
        terminal.await("0 given added PBS_INTERACTIVE none");
        terminal.enter("echo $ODD later");
        terminal.await("typed later");
    }

    @Test
    void gridEnginesShellBeatsTheShebang() {
        lab.write("grid.sh", "#!/bin/sh\n#$ -S /bin/bash\nwords=(a b); echo ${words[1]}\n");
        lab.write("strict.sh", "#!/bin/bash -e\n#$ -S /bin/bash\nfalse\ntrue\n");
        lab.write("other.sh", "#!/bin/cat\n#$ -S /bin/bash\n");
        lab.write("pbs.sh", "#!/bin/sh\n#PBS -S /bin/bash\ncat /proc/$$/comm\n");
        assertThat(lab.ok("qsub --follow grid.sh")).isEqualTo("b");
        assertThat(lab.sh("qsub --follow strict.sh").status()).isOne();
        assertThat(lab.ok("qsub --follow other.sh")).startsWith("#!/bin/cat");
        assertThat(lab.ok("qsub --follow pbs.sh")).isEqualTo("sh");
    }
}
