package symq.app.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A site's prologue, epilogue and mail. */
class HooksIT {
    @RegisterExtension
    final Lab lab = new Lab();

    private void program(String name, String text) {
        lab.write(name, "#!/bin/bash\ncd '" + lab.home() + "'\n" + text);
        lab.ok("chmod 755 " + name);
    }

    private String hooks() {
        return "prologue = '%1$s/prologue'\nepilogue = '%1$s/epilogue'\n".formatted(lab.home());
    }

    private String comment(String id) {
        return lab.job(id).path("comment").asString();
    }

    @Test
    void hooksRunRoundEveryKindOfEnd() {
        program("prologue", """
                IFS='|'; echo "before $* ${CHOSEN-}"
                case $4 in
                  refused) exit 1 ;;
                  again) [ -e tried ] || { touch tried; exit 2; } ;;
                  stuck) echo > stuck; sleep 600 ;;
                esac
                """);
        program("epilogue", "IFS='|'; echo \"after $*\"; echo \"$4 ${10}\" >> ends; [ $4 != messy ]");
        lab.init(hooks() + "[[field]]\nname = 'alpha'\nprocessors = 8\n");
        lab.ok("symq start");
        Function<String, String> submit = rest -> lab.ok("qsub -j oe -N " + rest);
        String plain = submit.apply("plain -o plain -A lab -l walltime=600 -v CHOSEN=1 -- sh -c 'echo script; exit 3'");
        String refused = submit.apply("refused -- touch ran");
        String again = submit.apply("again -- true");
        String late = submit.apply("late -l walltime=1 -- sleep 600");
        String messy = submit.apply("messy -- true");
        String stuck = submit.apply("stuck -- touch ran");
        String deleted = submit.apply("deleted -- sh -c 'echo > running; sleep 600'");
        lab.awaitLines("stuck", 1);
        lab.awaitLines("running", 1);
        lab.ok("qdel " + stuck + " " + deleted);
        lab.awaitEmptyQueue();

        String who = Pattern.quote(plain + "|" + lab.ok("echo \"$(id -un)|$(id -gn)\"") + "|plain|");
        String limits = "ncpus=1,nodect=1,walltime=00:10:00\\|";
        assertThat(String.join("\n", lab.lines("plain")))
                .matches("before " + who + limits + "\\w+\\|lab \nscript\nafter " + who + "[1-9]\\d*\\|" + limits
                        + "cput=[0-9:]{8},mem=\\d+kb,vmem=\\d+kb,walltime=[0-9:]{8}\\|\\w+\\|lab\\|3");
        assertThat(lab.lines("ends"))
                .containsExactlyInAnyOrder(
                        "plain 3",
                        "refused -1",
                        "again -1",
                        "again 0",
                        "late -29",
                        "messy 0",
                        "stuck 271",
                        "deleted 271");
        assertThat(lab.home().resolve("ran")).doesNotExist();
        assertThat(Stream.of(plain, refused, again, late, messy).map(lab::awaitExit))
                .containsExactly(3, -1, 0, -29, 0);
        assertThat(comment(refused)).endsWith("prologue failed: it exited with status 1");
        assertThat(comment(again)).contains("Job requeued", "prologue failed: it exited with status 2");
        assertThat(comment(messy)).endsWith("epilogue failed: it exited with status 1");

        lab.ok("symq config > now.toml; sed -i '1i hook_timeout = \"200ms\"' now.toml; symq apply now.toml");
        lab.ok("qsub -N stuck -- touch ran");
        Lab.await(() -> lab.ok("pbsnodes -l").contains("offline"));
        assertThat(lab.ok("pbsnodes alpha")).contains("longer than its limit of 0.2 s");
    }

    @Test
    void onASharedSpoolHooksAreRootsAndStagingIsTheOwners() {
        lab.need("[ $(id -u) = 0 ] && id nobody && id daemon", "needs root");
        // The checkout may be in a private home.
        lab.ok("cp -a '%s' ../symq; chmod -R a+rX ../symq".formatted(Lab.INSTALLATION));
        lab.environment.put("PATH", lab.root() + "/symq/bin:/usr/sbin:/usr/bin:/sbin:/bin");
        program("prologue", "id -un");
        program("epilogue", "id -un");
        lab.write("site.toml", "login_shell = false\nauto_join = true\n" + hooks());
        lab.ok("""
                chmod 755 .; chmod 777 epilogue; mkdir -m 777 open; echo x > public; chmod 644 public; echo x > private; chmod 600 private
                symq init --shared --owner daemon --config site.toml; symq start""");
        String id = lab.ok("cd open; setpriv --reuid nobody --regid nogroup --clear-groups"
                + " qsub -j oe -o out -W stagein=a@$HOME/public,b@$HOME/private -- true");
        assertThat(lab.awaitExit(id)).isEqualTo(-1);
        assertThat(lab.ok("stat -c %U open/a open/out; ls open")).isEqualTo("nobody\nnobody\na\nout");
        assertThat(lab.lines("open/out")).hasSize(3).startsWith("root");
        assertThat(comment(id)).containsIgnoringCase("permission denied").contains("epilogue must belong to root");
    }

    @Test
    void eachEventIsMailedOnce() {
        lab.init("");
        assertThat(lab.sh("symq doctor").out()).containsPattern("note +mail +there is no program");
        assertThat(lab.sh("qsub -m abe -W block=true -- true").status()).isZero();
        assertThat(lab.sh("qsub -M -oQ/tmp -- true").err()).contains("illegal -M value");

        program("mock", """
                text=$(cat); mkdir -p mail; echo "$text" > mail/$$
                echo "$* $(sed -n 's/^Job Name: *//p; /^Begun\\|^Exec\\|^Abort/p' <<<"$text" | paste -sd ' ')" >> sent
                """);
        lab.ok("""
                symq config > now.toml; sed -i "1i sendmail = '$HOME/mock'" now.toml; symq apply now.toml
                qsub -N quiet -- false
                qsub -N never -m n -l walltime=1 -- sleep 600
                qdel $(qsub -N own -h -- true)
                qdel $(qsub -N owns -h -J 1-2 -- true)
                qsub -N limited -M l -J 1-2 -l walltime=1 -- sleep 600
                qsub -N retried -m b -M r --retries 1 -- false
                qsub -N 'Bcc:é' -m abe -M ann@example.org,bob -- true
                qsub -N array -m be -M a -J 1-3 -- true
                qsub -N tasks -m je -M t -J 1-2 -- true
                first=$(qsub -N fails -h -m f -M f -- false)
                qsub -N orphan -M o -W depend=afterok:$first -- true
                qrls $first""");
        lab.awaitEmptyQueue();
        lab.ok("qsub -N last -l walltime=1 -- sleep 600");
        lab.awaitEmptyQueue();
        lab.awaitLines("sent", 12);
        assertThat(lab.lines("sent"))
                .containsExactlyInAnyOrder(
                        "-oi -- ann@example.org bob Bcc:é Begun execution",
                        "-oi -- ann@example.org bob Bcc:é Execution terminated",
                        "-oi -- a array Begun execution",
                        "-oi -- a array Execution terminated",
                        "-oi -- t tasks Execution terminated",
                        "-oi -- t tasks Execution terminated",
                        "-oi -- t tasks Execution terminated",
                        "-oi -- f fails Execution terminated",
                        "-oi -- l limited Execution terminated",
                        "-oi -- r retried Begun execution",
                        "-oi -- o orphan Aborted by PBS Server",
                        "-oi -- " + lab.ok("id -un") + " last Aborted by PBS Server");
        assertThat(lab.ok("sed -s '/^$/,$d' mail/*"))
                .contains("Subject: PBS JOB ")
                .doesNotContain("Bcc");
    }
}
