package symq.app.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * The tarball and the Debian package, for a user other than root on a machine with no checkout, no JDK and a name that
 * resolves to nothing. That machine is a set of namespaces, with overlays that keep the real one as it is.
 */
class PackagesIT {
    private static final String MACHINE = """
            set -e -o pipefail
            for directory in /usr /etc /var /opt; do
              mkdir -p layers$directory/{upper,work}
              mount -t overlay overlay $directory \\
                -o "lowerdir=$directory,upperdir=$PWD/layers$directory/upper,workdir=$PWD/layers$directory/work"
            done
            cp "$CHECKOUT"/app/target/symq-*.{tar.gz,deb} .
            for hidden in /run "$CHECKOUT" "$JDK" /usr/lib/jvm; do
              [ ! -d "$hidden" ] || mount -t tmpfs hidden "$hidden"
            done
            hostname nameless
            if getent hosts nameless || java -version; then exit 1; fi
            unset SYMQ_HOST
            PATH=/usr/sbin:/usr/bin:/sbin:/bin HOME=$PWD/user SYMQ_SPOOL=$PWD/user/spool
            install -d -o nobody user
            user() { (cd user; setpriv --reuid nobody --regid nogroup --clear-groups "$@"); }
            daemon() { user symq status --json | grep -oP '"pid" *: *\\K\\d+' | head -n 1; }
            await() { until "$@"; do sleep 0.1; done; }
            """;

    @RegisterExtension
    final Lab lab = new Lab();

    @BeforeEach
    void findPackages() {
        lab.environment.put("CHECKOUT", Lab.CHECKOUT.toString());
        lab.environment.put("JDK", System.getProperty("java.home"));
        lab.need("ls \"$CHECKOUT\"/app/target/symq-*.{tar.gz,deb}", "-Dquick builds no packages");
        lab.need("[ $(id -u) = 0 ] && unshare --mount --uts --net true", "needs root, for namespaces");
    }

    @Test
    void tarballRunsFromAReadOnlyPathWithASpace() {
        lab.need("command -v openssl ip", "openssl or iproute2 is not installed");
        lab.write("app.xml", """
                <?xml version="1.0" encoding="ISO-2022-CN"?>
                <application name="one"><component name="only" run="s" command="true"/></application>
                """);
        String said = onBareMachine("""
                mkdir 'my tools'; tar -C 'my tools' -xf symq-*.tar.gz
                mount --bind -o ro 'my tools' 'my tools'
                top=$(echo "$PWD"/my\\ tools/symq-*)
                PATH=$top/bin:$PATH
                user qsub --follow "$top/examples/hello.sh"
                echo "$(user symq --version) from ${top##*/}"
                echo "mapped: $(grep -c -m 1 symq.aot /proc/"$(daemon)"/maps)"
                user qsub -W block=true,stagein=copy@"$top/NOTICE" -o staged -- head -n 1 copy
                cat user/staged
                user qsub -h ../app.xml
                user "$(user symq slurm-path)/sbatch" --wait -o slurm --wrap 'srun echo "task $SLURM_PROCID of sbatch"'
                cat user/slurm
                ip link set lo up
                openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost -keyout key -out cert
                echo fetched over TLS >served
                openssl s_server -quiet -WWW -accept 127.0.0.1:4433 -key key -cert cert </dev/null &>server.log &
                trap "kill $!" EXIT
                mkdir -p /etc/ssl/certs; cp cert /etc/ssl/certs/ca-certificates.crt
                user qsub --follow -W stagein=served@https://localhost:4433/served -- cat served
                echo "certificate stores: $(find "$top" -name 'cacerts*' | wc -l)"
                user qacct --jobs
                user env TERM=xterm script -qec qmgr /dev/null <<<'list server
                quit'
                user symq stop
                grep -v Xlog "$top/lib/jvm.args" >args
                "$top/lib/java" -XX:AOTCache="$top/lib/symq.aot" -cp "$top/lib/class-path.zip" -Xlog:aot+codecache+init @args || true
                ls "$top"/{share/man/man1/qsub.1,docs/reference/site/installing.md,etc/symq.service,lib/runtime/legal/java.base/LICENSE}
                for jar in "$top"/lib/*.jar; do
                  name=${jar##*/}
                  [[ $name == symq-* ]] || grep -q "^  ${name%-[0-9]*} " "$top/NOTICE" || echo "no notice for $name"
                done
                """);
        assertThat(said)
                .contains(
                        "on nameless, with",
                        "mapped: 1",
                        "symq is the work of",
                        "task 0 of sbatch",
                        "fetched over TLS",
                        "certificate stores: 0",
                        "total_jobs",
                        "AOT Code Cache is empty")
                .containsPattern("symq (\\d\\S+) from symq-\\1\n")
                .containsPattern("nobody.*hello|hello.*nobody")
                .doesNotContain("no notice");
    }

    @Test
    void debianPackageYieldsToARivalAndKillsNoJob() {
        lab.need("command -v dpkg", "dpkg is not installed");
        String said = onBareMachine("""
                # Other packages' triggers, such as man-db's, are slow.
                apply() { dpkg --force-unsafe-io --no-triggers "$@" >>dpkg.log; dpkg --triggers-only symq >>dpkg.log 2>&1 || true; }
                links() { find /usr/{bin,share/man/man1,share/bash-completion} -lname '/usr/lib/symq/*' | wc -l; }
                is_replaced() { local now; now=$(daemon) && [[ $now != "$1" ]]; }
                for name in $(dpkg-deb -c symq-[0-9]*.deb | grep -oP 'symq/bin/\\K\\w+(?= ->)'); do
                  rm -f /usr/{,local/}{,s}bin/$name /usr/share/man/man1/$name.1.gz
                done
                if [[ $(uname -m) == x86_64 && $(getconf GNU_LIBC_VERSION) < 'glibc 2.38' ]]; then
                  dpkg-deb -f symq-[0-9]*.deb Depends | grep -F 'libc6 (>= 2.28)'
                fi
                mkdir -p rival/{DEBIAN,usr/bin}
                printf '%s\\n' 'Package: rival' 'Version: 1' 'Architecture: all' 'Maintainer: R' 'Description: r' >rival/DEBIAN/control
                ln -s echo rival/usr/bin/qsub
                dpkg-deb -b rival >/dev/null

                apply --force-overwrite -i rival.deb symq-[0-9]*.deb
                echo "beside a rival: $(qsub theirs), $(links) links"
                apply -r rival
                echo "alone: $(readlink /usr/bin/qdel /usr/share/man/man1/qsub.1.gz | xargs)"

                apply --force-conflicts --force-overwrite -i symq-slurm-*.deb 2>/dev/null
                echo "for Slurm: $(readlink -f /usr/bin/sbatch /usr/share/man/man1/srun.1.gz | xargs), $(user symq slurm-path)"
                user env SYMQ_SPOOL="$PWD/user/other" sh -ec 'sbatch -W -o slurm --wrap "echo by sbatch"; cat slurm; symq stop'
                apply -r symq-slurm

                echo older >/usr/lib/symq/lib/build-id
                user qsub -o lasting -- sh -c 'touch began; until [ -e go ]; do sleep 0.1; done; echo survived'
                await test -e user/began
                old=$(daemon)
                echo "mapped: $(grep -c -m 1 symq.aot /proc/"$old"/maps)"
                apply -i symq-[0-9]*.deb
                await is_replaced "$old"
                user qselect -s R | grep -q '^1'

                apply --force-overwrite -i rival.deb
                echo "a rival came: $(qsub theirs), $(links) links"
                apply -r symq
                echo "removed: $(qsub theirs), $(ls -d /usr/lib/symq /usr/bin/symq 2>/dev/null | wc -l) left"
                touch user/go
                await grep survived user/lasting
                """);
        assertThat(said.lines())
                .contains(
                        "beside a rival: theirs, 0 links",
                        "alone: /usr/lib/symq/bin/qdel /usr/lib/symq/share/man/man1/qsub.1.gz",
                        "for Slurm: /usr/lib/symq/libexec/symq-client /usr/lib/symq/share/man/man1/srun.1.gz, /usr/lib/symq/slurm-bin",
                        "by sbatch",
                        "mapped: 1",
                        "a rival came: theirs, 0 links",
                        "removed: theirs, 0 left",
                        "survived");
    }

    private String onBareMachine(String script) {
        lab.write("script", MACHINE + script);
        return lab.ok("unshare --mount --uts --net bash script");
    }
}
