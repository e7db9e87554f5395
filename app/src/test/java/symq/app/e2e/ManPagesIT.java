package symq.app.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import symq.app.manual.Generator;

/** The manual pages and bash completion, against what the real commands say of themselves. */
class ManPagesIT {
    private static final Pattern OPTION = Pattern.compile("(?m)^ {2,6}(-[\\w-]+)(?:, (--[\\w-]+))?");

    @RegisterExtension
    final Lab lab = new Lab();

    @BeforeEach
    void generate() throws IOException {
        Generator.main(new String[] {lab.home() + "/share"});
    }

    @Test
    void everyCommandHasACleanPageAndCompletionWithAllItsOptions() {
        lab.need("command -v groff", "groff is not installed");
        lab.environment.compute("PATH", (_, path) -> Lab.INSTALLATION.resolve("slurm-bin") + ":" + path);
        List<String> commands = lab.ok("""
                ls "$(dirname "$(type -P symq)")"
                ls "$(symq slurm-path)"
                symq --help | sed -n '/^Commands:/,/^$/s/^  \\([a-z][a-z-]*\\) .*/symq \\1/p'
                """).lines().toList();
        assertThat(commands).contains("qsub", "sbatch", "qmgr", "symq", "symq start");
        assertThat(lab.ok("ls share/man/man1").lines())
                .containsExactlyInAnyOrderElementsOf(commands.stream()
                        .map(name -> name.replace(' ', '-') + ".1")
                        .toList());
        lab.write("commands", String.join("\n", commands) + "\n");
        lab.ok("""
                . share/bash-completion/completions/symq
                while read -r command; do
                  $command --help >"$command.help" </dev/null
                  groff -man -ww -Tutf8 -P-cbou "share/man/man1/${command/ /-}.1" >"$command.page" 2>>warnings
                  complete -p "${command%% *}"
                  test -e "share/bash-completion/completions/${command%% *}"
                  COMP_WORDS=($command -) COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
                  _symq "${command%% *}" - "${command##* }"
                  printf '%s\\n' "${COMPREPLY[@]}" >"$command.offered"
                done <commands
                """);
        assertThat(lab.lines("warnings")).isEmpty();
        for (String command : commands) {
            List<String> options = OPTION.matcher(String.join("\n", lab.lines(command + ".help")))
                    .results()
                    .flatMap(found -> java.util.stream.Stream.of(found.group(1), found.group(2)))
                    .filter(Objects::nonNull)
                    .toList();
            assertThat(options).as(command).contains("--help");
            assertThat(lab.lines(command + ".offered")).as(command).containsExactlyInAnyOrderElementsOf(options);
            String page = String.join("\n", lab.lines(command + ".page"));
            options.forEach(option -> assertThat(page).containsPattern("(?m)^ +(-\\w, )?" + option + "(?![\\w-])"));
        }
        assertThat(String.join("\n", lab.lines("qsub.page"))).contains("1-100%10", "echo 'sleep 60' | qsub");
        assertThat(String.join("\n", lab.lines("sbatch.page"))).contains("--nice[=N]", "--time TIME");
    }

    @Test
    void tabCompletesInBash() {
        lab.init("");
        lab.ok("qmgr -c 'create queue lengthy'; qsub -h -- true; touch job-script.sh");
        String job = lab.ok("qselect");
        lab.ok("mkdir rival; install /bin/true rival/qhold");
        lab.write("rc", "PATH=~/rival:$PATH; . share/bash-completion/completions/symq; complete -p qhold; PS1='> '\n");
        var terminal = new Tmux(lab);
        terminal.open(100, 10, "bash --rcfile rc");
        terminal.awaitText("qhold: no completion specification");
        Map.of(
                        "symq doc", "symq doctor",
                        "symq help simu", "symq help simulate",
                        "symq start --proc", "symq start --processors",
                        "symq start --role=ha", "symq start --role=handler",
                        "symq drain al", "symq drain alpha",
                        "qsub --foll", "qsub --follow",
                        "qsub -q len", "qsub -q lengthy",
                        "qsub -j o", "qsub -j oe",
                        "qsub -h job-s", "qsub -h job-script.sh",
                        "qdel ", "qdel " + job)
                .forEach((typed, completed) -> {
                    terminal.keys("C-u '" + typed + "' Tab");
                    terminal.awaitText("> " + completed);
                });
    }
}
