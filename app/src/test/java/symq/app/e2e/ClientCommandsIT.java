package symq.app.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

/**
 * Clients that are not installed, on a site with a name of 60 characters: each test writes the script that the client writes, runs the commands that it
 * runs, and reads the answers as it does.
 */
class ClientCommandsIT {
    private static final String SITE = "a-server-with-a-long-name_in-a-department_of_example-org_edu";
    private static final String AWAIT_GATE = "until [ -e \"$HOME/gate\" ]; do sleep 0.05; done\n";
    private static final DateTimeFormatter CTIME = DateTimeFormatter.ofPattern("EEE MMM ppd HH:mm:ss uuuu", Locale.US);

    @RegisterExtension
    final Lab lab = new Lab();

    @BeforeEach
    void start() {
        lab.init("name = '" + SITE + "'\n");
        lab.ok("symq start --processors 8");
    }

    @Test
    void nextflowWithEitherExecutor() {
        String task = "echo $PBS_ARRAY_INDEX/$PBS_ARRAYID >>\"$HOME/indices\"\n" + AWAIT_GATE;
        String common = "#!/bin/bash\n#PBS -N nf-ALIGN_1\n#PBS -o " + lab.home()
                + "/.command.log\n#PBS -j oe\n#PBS -q workq\n#PBS -P genomes\n";
        lab.write(
                ".command.run",
                common + "#PBS -l select=1:ncpus=2:mem=256mb\n#PBS -l walltime=01:00:00\n#PBS -l walltime=02:00:00\n"
                        + AWAIT_GATE);
        String single = lab.ok("qsub -N nf-ALIGN_1 .command.run");
        lab.write(".command.run", common + "#PBS -J 0-1\n#PBS -l select=1:ncpus=1:mem=256mb\n" + task);
        String array = lab.ok("qsub -N nf-ALIGN_2 .command.run");
        lab.write(".command.run", common + "#PBS -t 0-1\n#PBS -l nodes=1:ppn=1\n#PBS -l mem=1gb\n" + task);
        String torque = lab.ok("qsub -N nf-ALIGN_3 .command.run");
        lab.awaitLines("indices", 4);

        assertThat(lab.lines("indices")).containsExactlyInAnyOrder("0/0", "1/1", "0/0", "1/1");
        assertThat(lab.job(single).at("/Resource_List/walltime").asString()).isEqualTo("01:00:00");
        for (String query : List.of(
                "qstat -f workq",
                "qstat -f $(qstat -B | grep -E -v '(^Server|^---)' | awk -v ORS=' ' '{print \"@\"$1}')",
                "qstat -f @$(qstat -B -f | grep -E '^Server:' | sed 's/^Server: *//')",
                "qstat -f -1",
                "qstat -f -1 workq")) {
            assertThat(lab.ok(query + " | grep -E '(Job Id:|job_state =)'")
                            .lines()
                            .map(String::strip))
                    .containsExactly(
                            "Job Id: " + single,
                            "job_state = R",
                            "Job Id: " + array,
                            "job_state = B",
                            "Job Id: " + torque,
                            "job_state = B");
        }
        lab.ok("qdel " + single + " '" + array.replace("[]", "[0]") + "' '" + array.replace("[]", "[1]") + "' '"
                + torque + "'");
        Lab.await(() -> lab.ok("qstat -f workq").isEmpty());
    }

    @Test
    void psijAndHyperQueue() {
        lab.write("psij.job", """
                #!/bin/bash
                #PBS -N 005
                #PBS -V
                #PBS -l select=1:ncpus=2:mpiprocs=2:mem=268435456
                #PBS -l place=scatter:shared
                #PBS -l walltime=00:10:00
                #PBS -e /dev/null
                #PBS -o /dev/null
                echo up >>"$HOME/up"
                """ + AWAIT_GATE + "exit 3\n");
        String failing = lab.ok("qsub $HOME/psij.job");
        lab.awaitLines("up", 1);
        String cancelled = lab.ok("sed -i s/shared/exclhost/ psij.job; qsub $HOME/psij.job");
        String poll = "qstat -f -F json -x " + failing + " " + cancelled;
        assertThat(lab.json(poll)
                        .required("Jobs")
                        .valueStream()
                        .map(job -> job.required("job_state").stringValue()))
                .containsExactly("R", "Q");
        assertThat(lab.json(poll).required("Jobs"))
                .allMatch(job -> job.path("comment").isString());
        assertThat(lab.ok("qstat -u $(id -un)")
                        .lines()
                        .skip(2)
                        .map(line -> line.strip().split(" ", 2)[0]))
                .contains(failing, cancelled);
        lab.ok("qdel " + cancelled + "; touch gate");
        lab.awaitState(failing, "F");
        JsonNode ended = lab.json(poll).required("Jobs");
        assertThat(ended)
                .allMatch(job -> job.path("job_state").stringValue().equals("F")
                        && job.path("comment").isString());
        assertThat(ended.get(failing).required("Exit_status").intValue()).isEqualTo(3);
        assertThat(ended.get(failing).required("Job_Name").stringValue()).isEqualTo("005");

        String header =
                "#!/bin/bash\n#PBS -l select=2\n#PBS -N hq-1-1\n#PBS -o %1$s/stdout\n#PBS -e %1$s/stderr\n#PBS -l walltime=00:10:00\n"
                        .formatted(lab.home());
        lab.write("dry.sh", header + "#PBS -h\n\ntrue");
        lab.write(
                "hq.sh",
                header + "\npbsdsh -- bash -l -c 'echo $PBS_ENVIRONMENT >>" + lab.home() + "/workers; "
                        + Lab.INSTALLATION + "/bin/qstat -f $PBS_JOBID -F json >" + lab.home() + "/seen.$$'");
        String dry = lab.ok("qsub dry.sh");
        lab.ok("qdel " + dry);
        String allocation = lab.ok("qsub hq.sh");
        lab.awaitState(allocation, "F");
        JsonNode job = lab.json("qstat -f " + dry + " -f " + allocation + " -F json -x")
                .required("Jobs")
                .required(allocation);
        assertThat(job.required("Exit_status").intValue()).isZero();
        assertThat(date(job.required("mtime").stringValue()))
                .isAfterOrEqualTo(date(job.required("stime").stringValue()));
        assertThat(lab.lines("workers")).containsExactly("PBS_BATCH", "PBS_BATCH");
        JsonNode seen = lab.json("set -- seen*; cat $1").required("Jobs").required(allocation);
        assertThat(seen.at("/Resource_List/walltime").stringValue()).isEqualTo("00:10:00");
        assertThat(seen.at("/resources_used/walltime").stringValue()).matches("\\d\\d:\\d\\d:\\d\\d");
    }

    @Test
    void aiidaAndOpenOnDemand() {
        String header =
                "#!/bin/bash\n#PBS -r n\n#PBS -m n\n#PBS -N aiida-7\n#PBS -V\n#PBS -o _scheduler-stdout.txt\n#PBS -e _scheduler-stderr.txt\n#PBS -p 10\n";
        lab.write(
                "pro.sh",
                header
                        + "#PBS -l walltime=00:30:00\n#PBS -l select=1:mpiprocs=2:ncpus=2:mem=262144kb\ncd \"$PBS_O_WORKDIR\"\n"
                        + AWAIT_GATE);
        lab.write(
                "torque.sh",
                header + "#PBS -l nodes=1:ppn=2,walltime=00:30:00,mem=262144kb\necho up >up\n" + AWAIT_GATE);
        String pro = lab.ok("qsub 'pro.sh'");
        String torque = lab.ok("qsub 'torque.sh'");
        // A job shows as R before its script starts, and one deleted by then gets no signal.
        lab.awaitLines("up", 1);
        lab.awaitState(pro, "R");
        Map<String, Map<String, String>> mine = stanzas(lab.ok("qstat -f -u$(id -un)"));
        assertThat(mine).containsOnlyKeys(pro, torque).allSatisfy((_, job) -> {
            assertThat(job)
                    .containsAllEntriesOf(Map.of(
                            "Job_Name",
                            "aiida-7",
                            "job_state",
                            "R",
                            "exec_host",
                            "alpha/0*2",
                            "Resource_List.nodect",
                            "1",
                            "Resource_List.ncpus",
                            "2",
                            "Resource_List.mpiprocs",
                            "2",
                            "Resource_List.walltime",
                            "00:30:00"));
            assertThat(job.get("resources_used.cput")).matches("\\d\\d:\\d\\d:\\d\\d");
            assertThat(date(job.get("stime"))).isAfterOrEqualTo(date(job.get("ctime")));
        });
        lab.ok("qdel " + torque);
        lab.awaitState(torque, "F");
        Lab.Result some = lab.sh("qstat -f '" + pro + "' '" + torque + "' '99." + SITE + "'");
        assertThat(stanzas(some.out())).containsOnlyKeys(pro);
        assertThat(some.err().lines())
                .hasSize(2)
                .allMatch(line -> line.contains("Unknown Job Id") || line.contains("Job has finished"));
        assertThat(lab.ok("tracejob -v " + torque))
                .contains("Job: " + torque, "Job Queued", "being deleted by", "Exit_status=271");

        String later = lab.ok(
                "echo date | qsub -r y -M a@example.org -m be -N sys-dashboard -o $HOME/output.log -q workq -p 5"
                        + " -a $(date -d tomorrow +%C%y%m%d%H%M.%S) -A lab1 -l walltime=01:00:00 -v A=1,B=2 -j oe -l ncpus=2");
        String array = lab.ok("echo date | qsub -h -J 1-2 -W depend=afterok:" + pro + ",afterany:" + later + " -j oe");
        String first = array.replace("[]", "[1]");
        String second = array.replace("[]", "[2]");
        assertThat(lab.ok("qselect -u nobody,$(id -un)").lines()).containsExactly(pro, later, array);
        assertThat(lab.ok("qselect -T").lines()).containsExactly(pro, later, first, second);
        assertThat(stanzas(lab.ok("qstat -f -t")))
                .containsOnlyKeys(pro, later, array, first, second)
                .allSatisfy((_, job) -> assertThat(job.get("Job_Owner")).endsWith("@alpha"));
        assertThat(stanzas(lab.ok("qhold " + later + "; qstat -f -t " + later)).get(later))
                .containsEntry("job_state", "H");
        assertThat(stanzas(lab.ok("qrls " + later + "; qstat -f -t " + later)).get(later))
                .containsEntry("job_state", "W")
                .containsEntry("Account_Name", "lab1");
        JsonNode host = lab.json("pbsnodes -aSj -F json").at("/nodes/alpha");
        assertThat(host.required("ncpus f/t").stringValue()).isEqualTo("6/8");
        assertThat(host.required("ngpus f/t").stringValue()).matches("\\d+/\\d+");
        lab.ok("qdel " + later);
        for (String command : List.of("qstat -f -t ", "qhold ", "qrls ", "qdel ")) {
            assertThat(lab.sh(command + later).err()).contains("Job has finished");
        }
    }

    @Test
    void batchspawnerWithEitherSpawnerAndAPersonWhoWatches() {
        lab.environment.put("JUPYTERHUB_API_TOKEN", "005");
        String script =
                "#!/bin/sh\n#PBS -q workq@alpha\n#PBS -l walltime=12:00:00\n%s#PBS -N jupyterhub-singleuser\n#PBS -v JUPYTERHUB_API_TOKEN,PATH\n#PBS \n\n"
                        + "set -eu\necho $JUPYTERHUB_API_TOKEN\n" + AWAIT_GATE + "echo done\nexit 4\n";
        lab.write("pbs", script.formatted("#PBS -l select=1:ncpus=8:mem=256mb\n"));
        lab.write("torque", script.formatted("#PBS -l nodes=1:ppn=2\n#PBS -l mem=256mb\n"));
        String pbs = lab.ok("qsub <pbs");
        lab.awaitState(pbs, "R");
        String torque = lab.ok("qsub <torque");
        String xml = "SYMQ_QSTAT=torque qstat -x " + torque;
        assertThat(lab.ok("qstat -fx " + pbs)).contains("job_state = R").containsPattern("exec_host = (alpha)/");
        assertThat(lab.ok("qstat -fx " + torque)).containsPattern("job_state = [QH]");
        assertThat(lab.ok(xml)).containsPattern("<job_state>[QH]</job_state>");
        lab.ok("qdel " + pbs);
        Lab.await(() -> lab.ok(xml).contains("<job_state>R</job_state>"));
        assertThat(lab.ok(xml)).containsPattern("<exec_host>alpha/\\d+");
        assertThat(lab.ok("qstat -fx " + pbs)).contains("job_state = F");

        Lab.await(() -> lab.ok("qpeek " + torque).equals("005"));
        assertThat(lab.sh("qwait --timeout 0.3 " + torque).status()).isEqualTo(124);
        Lab.Result followed = lab.sh(
                "qpeek -f " + torque + " | { read -r first; touch gate; echo $first; cat; }; exit ${PIPESTATUS[0]}");
        assertThat(followed).isEqualTo(new Lab.Result(4, "005\ndone\n", ""));
        assertThat(lab.sh("qwait $(qsub -W depend=afterany:" + torque + " -- true) " + torque))
                .isEqualTo(new Lab.Result(4, "", "qwait: job " + torque + " ended with status 4\n"));
        assertThat(lab.ok(xml)).contains("<job_state>C</job_state>");
    }

    /** Fails on anything before the first heading, and on a line that is no {@code key = value}. */
    private static Map<String, Map<String, String>> stanzas(String text) {
        assertThat(text).startsWith("Job Id: ");
        var jobs = new LinkedHashMap<String, Map<String, String>>();
        text.replace("\n\t", "").lines().filter(line -> !line.isBlank()).forEach(line -> {
            if (line.startsWith("Job Id: ")) {
                jobs.put(line.substring("Job Id: ".length()), new HashMap<>());
            } else {
                assertThat(line).matches(" +\\S+ = .+");
                String[] pair = line.strip().split(" = ", 2);
                jobs.lastEntry().getValue().put(pair[0], pair[1]);
            }
        });
        return jobs;
    }

    private static LocalDateTime date(String ctime) {
        return LocalDateTime.parse(ctime, CTIME);
    }
}
