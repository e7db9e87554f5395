package symq.app.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** With stand-ins for systemd's commands. {@code bench/services} boots the real thing. */
class ServiceIT {
    private static final String UNITS = ".config/systemd/user";

    @RegisterExtension
    final Lab lab = new Lab();

    @BeforeEach
    void standInForSystemd() {
        lab.ok("mkdir fake");
        lab.write("fake/loginctl", """
                #!/bin/sh
                [ ! -e ~/refuse ] || { echo 'Access denied' >&2; exit 1; }
                echo Linger=yes
                """);
        lab.write("fake/systemctl", """
                #!/bin/bash
                [[ ! -e ~/absent ]] || { echo 'Failed to connect to bus' >&2; exit 1; }
                shift 2
                cd ~/%s 2>/dev/null
                case $1 in
                  enable) mkdir -p default.target.wants; ln -sf "../$2" default.target.wants ;;
                  disable) rm "default.target.wants/$2" ;;
                  restart)
                    rm -f ~/ready
                    perl -MSocket -e 'socket S, AF_UNIX, SOCK_DGRAM, 0; bind S, pack_sockaddr_un "$ENV{HOME}/ready";
                      $ENV{NOTIFY_SOCKET} = "$ENV{HOME}/ready"; fork or exec @ARGV; recv S, $_, 99, 0; print "$_\\n"' \\
                      symq start --service $(grep -o -e '--processors=[0-9]*' "$2") >>~/starts 2>>~/journal ;;
                esac
                """.formatted(UNITS));
        lab.ok("chmod +x fake/*");
        lab.environment.merge("PATH", lab.home() + "/fake:", (path, fake) -> fake + path);
    }

    @Test
    void anEnabledHostIsOnlyEverStartedThroughItsUnitUntilItIsDisabled() {
        lab.need("command -v perl", "needs perl");
        lab.init("");
        String job = lab.ok("qsub -- sh -c 'until [ -e gate ]; do sleep 0.1; done'");
        lab.awaitState(job, "R");

        Lab.Result enabled = lab.sh("symq start --enable --processors 3");
        assertThat(enabled.out()).contains("alpha started as manager+handler, with 3", "symq stop --disable undoes");
        assertThat(enabled.err()).contains("1 running job(s) stay in the login session");
        assertThat(lab.lines("starts")).containsExactly("READY=1");

        lab.kill(lab.daemonPid("alpha", "handler"));
        lab.ok("qsub -h -- true");
        assertThat(lab.lines("starts")).hasSize(2);

        assertThat(lab.ok("symq stop")).contains("will start it at the next boot");
        assertThat(lab.sh("symq start --processors 1").err()).contains("add --enable to change");
        assertThat(lab.ok("symq start")).endsWith("with 3 processor(s)");
        assertThat(lab.lines("starts")).hasSize(3);
        lab.ok("touch gate");
        assertThat(lab.awaitExit(job)).isZero();

        lab.ok("cp -a %1$s ours; sed -i 's/^ConditionHost=|/&other-/' %1$s/*.service".formatted(UNITS));
        assertThat(lab.sh("symq start --enable").err()).contains("alpha is enabled on another machine");
        lab.ok("cp ours/*.service " + UNITS);

        assertThat(lab.ok("symq stop --disable")).contains("alpha stopped", "no longer starts it");
        assertThat(lab.ok("find %s ! -type d".formatted(UNITS))).isEmpty();
    }

    @Test
    void whatCannotWorkIsRefusedAndLeavesNothing() {
        assertThat(lab.sh("symq start --service").err()).contains("check that it is mounted");
        assertThat(lab.spool()).doesNotExist();
        assertThat(lab.sh("symq start --enable --foreground").err()).contains("only one of");

        assertThat(lab.sh("touch refuse; symq start --enable").err())
                .contains("nothing was enabled", "Access denied", "loginctl enable-linger");
        assertThat(lab.sh("mv refuse absent; symq start --enable").err())
                .contains("nothing was enabled", "no systemd user manager", "plain symq start");
        assertThat(lab.home().resolve(UNITS)).doesNotExist();
    }
}
