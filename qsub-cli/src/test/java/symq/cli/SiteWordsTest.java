package symq.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import symq.cli.FakeCaller.Result;
import symq.cli.command.Problems;
import symq.model.event.Event;
import symq.model.job.Demand;
import symq.model.job.JobSpec;
import symq.model.job.Labels;
import symq.model.request.Request;
import symq.model.resource.Amounts;
import symq.model.resource.Confinement;
import symq.model.resource.Features;
import symq.model.resource.Resources;
import symq.model.site.Catalog;
import symq.model.site.FieldSpec;
import symq.model.site.QueueSpec;
import symq.model.site.ResourceSpec;
import symq.model.site.Site;
import symq.planner.admission.Admission;

/** Asking for a site's own resources, features, hosts and queues, in each dialect. In the tables, " / " separates directives. */
class SiteWordsTest extends CommandFixture {
    private static final long GB = 1L << 30;

    private void declareWords() {
        List<FieldSpec> fields = Stream.of("n1", "n2")
                .map(host -> FieldSpec.wholeHost(host, host).with(it -> {
                    it.features = List.of("ib", host.equals("n1") ? "AVX2" : "avx512");
                    it.resources = Amounts.NONE.with("scratch", 500 * GB);
                }))
                .toList();
        cluster.apply(Event.SiteApplied.fromFile(
                cluster.state().site().with(it -> {
                    it.fields = fields;
                    it.catalog = new Catalog(
                            List.of(
                                    new ResourceSpec("matlab", ResourceSpec.Unit.PIECES, 5L),
                                    new ResourceSpec("scratch", ResourceSpec.Unit.BYTES, null)),
                            List.of("jobfs", "tmem", "wd"),
                            List.of("high"));
                }),
                "ann"));
    }

    private Result submitLines(String prefix, String directives, String... options) {
        return submit(
                "#!/bin/sh\n" + prefix + " " + directives.replace(" / ", "\n" + prefix + " ") + "\ndate\n", options);
    }

    private JobSpec accepted(String prefix, String directives, String... options) {
        assertThat(submitLines(prefix, directives, options).err()).isEmpty();
        return cluster.job(cluster.state().nextJobNumber() - 1).spec();
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            -l MATLAB=2                               ; #SBATCH ; --licenses=matlab@flex:2
            -l matlab=1                               ; #SBATCH ; -L matlab
            -l scratch=100gb                          ; #SBATCH ; --gres=scratch:100G
            -l scratch=1gb,ngpus=2,gpu_model=a100     ; #SBATCH ; --gres=gpu:a100:2,scratch:1G
            -l select=2:ncpus=1:scratch=9gb,place=scatter ; #SBATCH ; -N2 --gres=scratch:9G
            -l feature='ib&(AVX2|avx512)'             ; #SBATCH ; --constraint='ib&(AVX2|avx512)'
            -l feature=ib:avx512                      ; #SBATCH ; -C ib,avx512
            -l feature=ib,avx2=true                   ; #SBATCH ; -C ib&AVX2
            -l hostlist=n1+n2,ncpus=1                 ; #SBATCH ; -N1 --nodelist=n[1-2]
            -l select=2,place=scatter,hostlist=n1+n2  ; #SBATCH ; -w n1,n2
            --exclude n[2-3]                          ; #SBATCH ; -x n2,n3
            -q short,workq                            ; #SBATCH ; -p short,workq
            -q short,workq                            ; #$      ; -q sh*,workq
            --exclude n1,n2x                          ; #$      ; -l h=!(n1|n2x)
            --exclude n1,n2x                          ; #$      ; -l h=!n1&!n2x
            -l hostlist=n1+n2                         ; #$      ; -l hostname=n*
            -q short -l host=n2 --exclude n1          ; #$      ; -q short@n2 / -l h=!n1
            -l matlab=1,feature=ib,walltime=60        ; #$      ; -l matlab=1,ib,h_rt=60
            """)
    void eachDialectAsksForTheSame(String pbs, String prefix, String other) {
        declareWords();
        Demand demand = accepted("#PBS", pbs).demand();
        // The dialects differ in whether a job is rerunnable by default.
        assertThat(accepted(prefix, other).demand().with(its -> its.rerunnable = true))
                .isEqualTo(demand)
                .isNotEqualTo(accepted("#PBS", "-N plain").demand());
    }

    @Test
    void aChunkHasItsOwnAmountsAndFeaturesAndTheJobItsLicences() {
        declareWords();
        Resources asked = accepted(
                        "#PBS", "-l select=1:scratch=100gb:ib=True+2:feature=AVX2|avx512,scratch=1gb,matlab=2")
                .resources();
        assertThat(asked.siteWide()).isEqualTo(Amounts.NONE.with("matlab", 2));
        assertThat(asked.chunks()).map(chunk -> chunk.amounts().get("scratch")).containsExactly(100 * GB, GB);
        assertThat(asked.chunks()).map(chunk -> chunk.needs().features().text()).containsExactly("ib", "AVX2|avx512");
        assertThat(accepted("#PBS", "-l nodes=1:ppn=8:ib:AVX2").resources().chunks())
                .singleElement()
                .satisfies(chunk -> {
                    assertThat(chunk.needs().features().text()).isEqualTo("ib&AVX2");
                    assertThat(chunk.processors()).isEqualTo(8);
                });
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            `#PBS`    ; -l matlb=1               ; 187 ; did you mean matlab? An operator can declare it
            `#PBS`    ; -l select=1:model=old    ; 187 ; ignore = ["model"]
            `#PBS`    ; -l select=1:matlab=1     ; 166 ; put a comma before it
            `#PBS`    ; -l matlab=some           ; 166 ; whole number
            `#PBS`    ; -l matlab=6              ; 188 ; matlab
            `#PBS`    ; -l scratch=100           ; 166 ; give a unit
            `#PBS`    ; -l scratch=9tb           ; 188 ; scratch
            `#PBS`    ; -l nodes=1:fast          ; 187 ; fast
            `#PBS`    ; -l feature=ib&           ; 166 ; expected names of features
            `#PBS`    ; -l hostlist=n1+n9        ; 214 ; n9
            `#PBS`    ; -l qos=low               ; 166 ; low
            `#PBS`    ; -l pvmem=0               ; 166 ; above zero
            `#PBS`    ; -q short,week            ; 170 ; week
            `#SBATCH` ; --gres=matlab:1          ; 2   ; --licenses
            `#SBATCH` ; -L scratch:1G            ; 2   ; --gres
            `#SBATCH` ; -L ansys                 ; 187 ; [resource.ansys]
            `#SBATCH` ; -C [ib|AVX2]             ; 2   ; expected names of features
            `#SBATCH` ; -x n[2-1]                ; 2   ; backwards
            `#$`      ; -l h=!n1|n2              ; 166 ; expected hosts
            `#$`      ; -l h=gpu*                ; 166 ; no host
            """)
    void whatTheSiteLacksIsRefusedWithItsLineAlone(String prefix, String directive, int status, String words) {
        declareWords();
        Result result = submitLines(prefix, (prefix.equals("#SBATCH") ? "-c 2" : "-l walltime=60") + " / " + directive);
        assertRefused(result, status, words, "(line 3: " + prefix + " " + directive + ")");
        assertThat(result.err()).hasLineCount(1);
    }

    @Test
    void anIgnoredResourceIsNotedAndATerminalIsTold() {
        declareWords();
        caller.terminal = true;
        assertThat(submitLines("#PBS", "-l jobfs=9gb,wd / -l select=1:tmem=4G"))
                .isEqualTo(new Result(
                        0,
                        "1.lab\n",
                        "qsub: warning: ignored on this site: resource jobfs=9gb, resource wd, resource tmem=4G\n"));
        assertThat(cluster.job(1).spec().resources().total().declared()).isEmpty();
        assertThat(submitLines("#SBATCH", "--gres=jobfs:9G").err()).contains("resource jobfs:9G");
    }

    @Test
    void anotherNameForAGpusModelIsRead() {
        assertThat(accepted("#PBS", "-l select=1:ngpus=1:gpu_type=a100").resources())
                .isEqualTo(
                        accepted("#PBS", "-l select=1:ngpus=1:gpu_model=a100").resources());
    }

    @Test
    void aSiteThatDeclaresNoLabelsOfAKindNotesThem() {
        caller.terminal = true;
        assertThat(submitLines("#PBS", "-l nodes=1:fast:ppn=2,qos=short -W group_list=chem@far,bio")
                        .err())
                .contains("feature fast", "qos short", "group bio")
                .hasLineCount(1);
        assertThat(cluster.job(1).spec().resources().processors()).isEqualTo(2);
        assertThat(type("qalter -l feature=big 1").err())
                .isEqualTo("qalter: warning: ignored on this site: feature big\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            `#PBS` ; -l pvmem=1mb                  ; as 1048576 1048576
            `#PBS` ; -l file=2kb,pcput=1:00        ; fsize 2048 2048, cpu 60 60
            `#$`   ; -l s_vmem=1M -pe smp 2        ; as 2097152 -1
            `#$`   ; -l s_fsize=1K,h_fsize=2K      ; fsize 1024 2048
            `#$`   ; -l h_stack=INFINITY,h_core=0  ; stack -1 -1, core 0 0
            `#$`   ; -l s_cpu=:1:,h_descriptors=64 ; cpu 60 -1, nofile 64 64
            """)
    void standardLimitsGoToTheJobsProcesses(String prefix, String directive, String expected) {
        accepted(prefix, directive);
        assertThat(cluster.lastPayload.limits().asked())
                .map(limit -> limit.name() + " " + limit.soft() + " " + limit.hard())
                .containsExactly(expected.split(", ", -1));
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            -l matlab=1,scratch=1gb          ; -l matlab=2            ; -l matlab=2,scratch=1gb
            -l matlab=1                      ; -l matlab=0            ; -N job
            -l nodes=1:ib:ppn=1:scratch=1gb  ; -l ppn=4               ; -l nodes=1:ib:ppn=4:scratch=1gb
            -l select=2:mem=1gb              ; -l scratch=2gb         ; -l select=2:mem=1gb:scratch=2gb
            -l feature=ib --exclude n1       ; -l feature=,h=!n2      ; --exclude n2
            -l hostlist=n1                   ; -l hostlist=n2,qos=high ; -l hostlist=n2,qos=high
            -l walltime=60                   ; -q short,workq         ; -l walltime=60 -q short,workq
            """)
    void qalterTakesThemToo(String before, String change, String after) {
        declareWords();
        type("qsub -N job " + before + " -- date");
        assertThat(type("qalter " + change + " 1")).isEqualTo(SILENT);
        type("qsub -N job " + after + " -- date");
        assertThat(cluster.job(1).spec()).isEqualTo(cluster.job(2).spec());
    }

    @Test
    void aLimitOnProcessesCannotBeAlteredOrReserved() {
        type("qsub -- date");
        assertThat(type("qalter -l pvmem=1gb 1").err()).contains("pvmem=1gb", "cannot be altered");
        assertThat(type("pbs_rsub -R 1400 -D 1h -l file=1gb").err()).contains("file=1gb", "a limit for jobs");
    }

    @Test
    void aReservationAndARunFileTakeThem() {
        declareWords();
        caller.create("/work/proj/w", "");
        caller.executables.add("/work/proj/w");
        assertThat(submitFile("job.run", "2:w\n#PBS -l matlab=1,scratch=1gb,feature=ib\n")
                        .err())
                .isEmpty();
        assertThat(cluster.job(1).spec().resources().total().declared())
                .isEqualTo(Map.of("matlab", 1L, "scratch", 2 * GB));
        assertThat(type("pbs_rsub -R 1400 -D 1h -l ncpus=2,matlab=2,feature=ib --exclude n1")
                        .err())
                .isEmpty();
        Resources reserved =
                ((Request.Reserve.ForJobs) ((Request.Reserve) cluster.requests.getLast()).purpose()).resources();
        assertThat(reserved.siteWide()).isEqualTo(Amounts.NONE.with("matlab", 2));
        assertThat(reserved.confinement())
                .isEqualTo(Confinement.ANYWHERE
                        .withFeatures(new Features.Has("ib"))
                        .withExcludedHosts(List.of("n1")));
    }

    @Test
    void everyProblemIsListedOnceInTheOrderOfItsLine() {
        declareWords();
        Result result = submitLines(
                "#PBS",
                "-q week / -l waltime=60,ncpus=x / -N 'a / -o gone/log / -l feature=fast / -W depend=afterok:7 / -l matlab=9 / -j both");
        assertRefused(result, 170, "week");
        assertThat(result.err().lines())
                .map(line -> line.replaceFirst("^qsub: .*\\(line (\\d+): .*", "$1"))
                .containsExactly("2", "3", "3", "4", "5", "6", "7", "8", "9");
    }

    @Test
    void oneMistakeDoesNotMakeOthers() {
        for (String directives : List.of(
                "-l ngpus=x,gpu_model=a100",
                "-J 5-1 -W max_run_subjobs=2",
                "-l nodes=2:ppn=x,ncpus=4",
                "-l select=2,ncpus=999",
                "--cron @daily -J 1-2")) {
            assertThat(submitLines("#PBS", directives).err()).hasLineCount(1);
        }
        assertThat(submitLines("#SBATCH", "-D gone -e err").err()).hasLineCount(1);
        caller.readOnly.add("/work/proj");
        assertThat(submit("date").err()).hasLineCount(1);
    }

    private JobSpec altered(String options) {
        assertThat(type("qalter " + options + " 1").err()).isEmpty();
        return cluster.job(1).spec();
    }

    private void changeSite(Consumer<Site.Builder> change) {
        var request = new Request.ApplySite(cluster.state().site().with(change), null, null);
        Admission.decide(cluster.state(), cluster.state().owner(), request)
                .events()
                .forEach(cluster::apply);
    }

    @Test
    void anAlterationKeepsTheAmountsAndFeaturesThatItDoesNotName() {
        declareWords();
        accepted("#PBS", "-l ncpus=2,scratch=10gb,feature=ib");

        assertThat(altered("-l procs=3").resources().total().get("scratch")).isEqualTo(30 * GB);
        assertThat(altered("-l nodes=2").resources().total().get("scratch")).isEqualTo(20 * GB);
        assertThat(altered("-l nodes=1,scratch=0").resources().total().declared())
                .isEmpty();
        assertThat(altered("-l avx512=true")
                        .resources()
                        .confinement()
                        .features()
                        .text())
                .isEqualTo("ib&avx512");
    }

    @Test
    void aResourceThatTheSiteHasWithdrawnCanBeTakenOffAJob() {
        declareWords();
        accepted("#PBS", "-l matlab=4,scratch=1gb");
        changeSite(site -> site.catalog = new Catalog(List.of(), List.of("scratch"), List.of()));

        assertThat(type("qalter -l matlb=0 1").err()).contains("Unknown resource: matlb");
        assertThat(altered("-l matlab=0,scratch=0").resources().total().declared())
                .isEmpty();
    }

    @Test
    void jobsFollowARenamedQueueThatKeepsItsNameAsAnAlias() {
        accepted("#PBS", "-q short");
        changeSite(site ->
                site.queues = List.of(QueueSpec.unlimited("fast").with(queue -> queue.aliases = List.of("short"))));

        assertThat(cluster.job(1).queue()).isEqualTo("fast");
    }

    @Test
    void aSiteWithNoQueuesNotesAScriptsServerButNotATypedOne() {
        changeSite(site -> site.queues = List.of());

        assertThat(accepted("#PBS", "-q batch@pbs.uni.example").labels().foreign())
                .containsExactly(new Labels.Foreign(Labels.Foreign.Kind.QUEUE, "batch@pbs.uni.example"));
        assertThat(submitLines("#PBS", "-N a", "-q", "batch@pbs.uni.example").err())
                .contains("this site is lab");
    }

    @Test
    void oneProblemHidesNoOther() {
        declareWords();

        assertThat(submitLines("#SBATCH", "--nonsense=x -p nope --rubbish").err())
                .hasLineCount(3)
                .contains("option '--nonsense", "option '--rubbish", "Unknown queue: nope");
        assertThat(submitLines("#PBS", "-l matlab=9,scratch=9tb").err())
                .hasLineCount(2)
                .contains("9 matlab");
        assertThat(submitLines("#PBS", "-l ib=false").err()).contains("it is a feature");
    }

    @Test
    void aFloodOfProblemsIsCutShort() {
        Result result = submitLines(
                "#PBS",
                IntStream.range(0, 5000).mapToObj(n -> "-l other" + n + "=1").collect(Collectors.joining(" / ")));
        assertThat(result.err()).hasLineCount(Problems.MOST_LISTED + 1).endsWith("only 50 are listed\n");
    }

    @Property(seed = "1", tries = 400)
    void anyRequestMakesAJobOrNamesItsLine(@ForAll("requests") String directive) {
        var site = new SiteWordsTest();
        site.declareWords();
        Result result = site.submit(directive + "\ndate\n");
        if (result.status() == 0) {
            assertThat(site.type("qstat -f 1").out()).startsWith("Job Id: 1.lab");
        } else {
            assertThat(result.err().lines()).isNotEmpty().allMatch(line -> line.contains("(line 1: "));
        }
    }

    @Provide
    Arbitrary<String> requests() {
        var openings = Arbitraries.of(
                "#PBS -l ",
                "#PBS -l select=",
                "#PBS -l nodes=",
                "#PBS -l feature=",
                "#PBS -l hostlist=",
                "#PBS -q ",
                "#$ -l h=",
                "#$ -q ",
                "#$ -l s_vmem=",
                "#SBATCH --gres=",
                "#SBATCH -L ",
                "#SBATCH -C ",
                "#SBATCH -w ",
                "#SBATCH -x ");
        var pieces = Arbitraries.of(
                "1 2 9gb ib n n1 matlab scratch jobfs gpu short = : , + & | ! ( ) [ ] - * @".split(" ", -1));
        return Combinators.combine(openings, pieces.list().ofMinSize(1).ofMaxSize(6))
                .as((opening, value) -> opening + String.join("", value));
    }
}
