package symq.app.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The commands on a user's own machine, through OpenSSH. The lab's home is the login host's. */
class RemoteIT {
    private static final String ODD = "a b'\"$HOME`id`!\\*;\né";

    @RegisterExtension
    final Lab lab = new Lab();

    @Test
    void commandsWorkAsOnTheLoginHost() throws IOException {
        lab.init("name = 'lab'\n");
        lab.write(".bashrc", "echo Welcome");
        try (Sshd sshd = Sshd.start(lab, Map.of("SYMQ_SPOOL", "/not/this/one"))) {
            String laptop = laptop(sshd);
            lab.write("laptop/job.sh", "pwd; exit 255\n");
            lab.write("job.sh", "echo the login host has another script of this name");
            lab.write("laptop/odd", ODD);

            assertThat(lab.sh(laptop + "qsub -W block=true -d . job.sh")).isEqualTo(new Lab.Result(255, "1.lab\n", ""));
            assertThat(lab.lines("job.sh.o1")).containsExactly(lab.home().toString());
            assertThat(lab.ok(laptop + "qsub --follow -o ~/../out -- printf %s \"$(cat odd)\""))
                    .isEqualTo(ODD);
            assertThat(lab.ok(laptop + "echo pwd | SYMQ_REMOTE_DIR='~/laptop' qsub --follow -d ."))
                    .isEqualTo(lab.home() + "/laptop");

            // Only a command that wants stdin takes it.
            assertThat(lab.ok(laptop + "echo kept | { qstat; cat; }")).isEqualTo("kept");
            assertThat(lab.sh(laptop + "qstat 99")).isEqualTo(lab.sh("qstat 99"));
            assertThat(lab.sh(laptop + "qsub site.toml").err()).contains("site.toml: No such file");
            assertThat(lab.sh(laptop + "SYMQ_REMOTE_BIN=/none qstat").err())
                    .contains("/none/symq", "cannot connect to server");
            assertThat(lab.ok(laptop
                            + "SYMQ_SPOOL='ssh://%s@[127.0.0.1]:%d/~/../spool' qstat -x"
                                    .formatted(sshd.user(), sshd.port())))
                    .contains("3.lab");

            lab.ok(laptop + "{ qsub -h -W block=true job.sh || echo status $?; } >../waited 2>&1 &");
            lab.awaitLines("waited", 1);
            sshd.dropConnections();
            Lab.await(() -> lab.lines("waited").contains("status 1"));
            assertThat(lab.lines("waited")).anyMatch(line -> line.contains("the outcome is unknown"));
            Lab.await(() -> lab.processes().stream()
                    .noneMatch(process -> Lab.procText(process.pid(), "cmdline").contains("--far")));

            Files.writeString(sshd.knownHosts(), "");
            Lab.Result stranger = lab.sh(laptop + "qsub job.sh");
            assertThat(stranger.status()).isEqualTo(1);
            assertThat(stranger.err())
                    .contains("Host key verification failed", "qsub: cannot connect to server ssh://login/");
        }
    }

    @Test
    void commandsThatNeedATerminalGetOne() throws IOException {
        var terminal = ShellWindow.open(lab);
        lab.init("name = 'lab'\n");
        try (Sshd sshd = Sshd.start(lab, Map.of("PATH", "/usr/bin:/bin"))) {
            lab.need(
                    "ssh -F '%s' -tt login true".formatted(sshd.clientConfig()),
                    "sshd can give no terminal here without root");
            terminal.enter(laptop(sshd) + "clear; qsub -h -- true");
            terminal.await("1.lab\nqsub: submitted from \\S+:" + lab.home() + "; output files");

            lab.write("laptop/job.sh", "#PBS -I -N desk -S /bin/bash\n");
            terminal.enter("qsub job.sh; echo status $?");
            terminal.await("qsub: job 2.lab ready");
            assertThat(lab.processes())
                    .as("the script, on a command line")
                    .noneMatch(process -> Lab.procText(process.pid(), "cmdline")
                            .contains(HexFormat.of().formatHex("-N desk".getBytes(UTF_8))));
            assertThat(lab.ok("ls -A")).doesNotContain(".symq-request");
            terminal.enter("echo $PBS_JOBNAME $(stty size); exit 5");
            terminal.await("desk 40 100.*2.lab completed\nstatus 5");

            terminal.enter("clear; symq top; echo status $?");
            terminal.await("\\? help");
            terminal.tmux().keys("q");
            terminal.await("status 0");

            terminal.enter("clear; qmgr; echo status $?");
            terminal.await("Qmgr:");
            terminal.tmux().keys("C-d");
            terminal.await("status 0");

            String running = lab.ok("qsub -- sleep 600");
            lab.awaitState(running, "R");
            terminal.enter("clear; symq attach 3 -- sh -c 'echo in $PBS_JOBID; exit 4'; echo status $?");
            terminal.await("in 3.lab.*status 4");
            lab.ok("qdel 3");

            terminal.enter("clear; qsub -I -- cat");
            terminal.await("4.lab ready");
            sshd.dropConnections();
            terminal.await("cannot connect to server");
            lab.awaitState("4.lab", "F");
        }
    }

    @Test
    void refusesAnAddressBeforeRunningSsh() {
        lab.write("ssh", "#!/bin/sh\ntouch ~/ran");
        lab.ok("chmod +x ssh");
        for (String address :
                List.of("", "/x", "-oX/x", "me@-x/x", "a b/x", "h:0/x", "h:/x", "h:path", "me:secret@h/x", "@h/x")) {
            Lab.Result result = lab.sh("PATH=~:$PATH SYMQ_SPOOL='ssh://" + address + "' qstat");
            assertThat(result.err()).as(address).contains("ssh://[USER@]HOST[:PORT]/PATH");
            assertThat(result.status()).isEqualTo(1);
        }
        assertThat(lab.home().resolve("ran")).doesNotExist();
    }

    /** Shell text that moves there. ssh looks for its configuration in the real home, whatever HOME says. */
    private String laptop(Sshd sshd) {
        lab.ok("mkdir -p laptop/bin");
        lab.write("laptop/bin/ssh", "#!/bin/sh\nexec /usr/bin/ssh -F " + sshd.clientConfig() + " \"$@\"");
        lab.ok("chmod +x laptop/bin/ssh");
        return "cd laptop; export HOME=$PWD PATH=$PWD/bin:$PATH SYMQ_SPOOL=ssh://login$SYMQ_SPOOL; ";
    }
}
