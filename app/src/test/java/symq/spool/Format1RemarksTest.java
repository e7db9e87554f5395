package symq.spool;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import symq.cli.wording.Remarks;
import symq.model.event.Event;
import symq.model.outcome.ExitStatus;
import symq.model.outcome.Setback;
import symq.spool.format1.Format1;
import symq.spool.ledger.Entry;
import symq.spool.store.Checksum;

/** Every sentence that format 1 held becomes causes that today's commands word as it was. */
class Format1RemarksTest {
    private static final String SPOOL = "0123456789abcdef";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                                                                     | ''
            deleted by ann                                                         | Deleted
            deleted by ann; the epilogue failed; twice                             | Deleted Reported
            deleted by ann with no word from host n1.lab                           | DeletedUnheard
            deleted before it started                                              | TaskDropped
            launch failed on host n1: no such file: /a; b                          | LaunchFailed
            launch failed on host n1: a; b; no reruns are left                     | LaunchFailed NoRerunsLeft
            lost on host n1: the host restarted; it is not rerunnable              | LostOn NotRerunnable
            host n2 was lost or stopped; no reruns are left                        | HostDown NoRerunsLeft
            all its tasks were deleted                                             | AllTasksDeleted
            of 10 tasks, 3 failed                                                  | TasksFailed
            of 10 tasks, 0 failed and 2 did not run                                | TasksFailed
            component a, which ended with status -29; component b, which was deleted; 2 of 5 components did not run | ComponentFailed ComponentFailed ComponentsNotRun
            it depends on component a, which ended with status 265                 | InputFailed
            it depends on component a, which was deleted                           | InputFailed
            it, or a component that it depends on, was deleted                     | InputDeleted
            no firing is left                                                      | NoFiringLeft
            the end of its run was lost when the spool was restored or repaired    | EndLost
            its dependency afterok:3.lab can never be met, as that job ended with status -4         | DependencyLost
            its dependency after:3[7].lab can never be met, as that job did not run                 | DependencyLost
            its dependency afternotokarray:3[][2].lab can never be met, as too few of its tasks are left | DependencyLost
            its dependency runone:3.lab can never be met, as that job started first                 | DependencyLost
            it passed its memory limit; stage-out failed                           | Reported
            """)
    void aRemarkIsTypedAndWordedAsBefore(String remark, String causes) {
        var finished = (Event.Finished)
                event("{'type':'Finished','job':'9','outcome':{'usage':{},'remark':'%s'}}".formatted(remark));

        assertThat(finished.outcome().causes().stream()
                        .map(cause -> cause.getClass().getSimpleName())
                        .collect(Collectors.joining(" ")))
                .isEqualTo(causes);
        assertThat(Remarks.of(finished.outcome().causes(), "lab")).isEqualTo(remark);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            rerun by ann                         | Rerun        |
            host n1 did not start it             | NotStarted   |
            host n1 was lost                     | HostSilent   |
            host n1 was lost or stopped          | HostDown     |
            lost on host n1: it restarted        | LostOn       |
            launch failed on host n1: no space   | LaunchFailed | n1
            """)
    void soIsTheReasonForARerun(String reason, String cause, String failedOn) {
        String host = failedOn == null ? "" : "'failedOn':'" + failedOn + "',";
        var requeued =
                (Event.Requeued) event("{'type':'Requeued','attempt':'9-1','setback':{'reason':'%s',%s'counts':true}}"
                        .formatted(reason, host));

        Setback setback = requeued.setback();
        assertThat(setback.cause().getClass().getSimpleName()).isEqualTo(cause);
        assertThat(Remarks.of(setback.cause(), "lab")).isEqualTo(reason);
        assertThat(setback.failedOn()).isEqualTo(failedOn);
        assertThat(setback.counts()).isTrue();
    }

    @Test
    void everyStatusEndsAsItDid() {
        for (int status : List.of(0, 1, 255, 256, 271, -1, -4, -27, -28, -29, -40)) {
            var finished = (Event.Finished)
                    event("{'type':'Finished','job':'9','outcome':{'exitStatus':%d,'usage':{},'remark':''}}"
                            .formatted(status));

            assertThat(finished.outcome().ending()).isEqualTo(ExitStatus.ending(status));
        }
    }

    private static Event event(String json) {
        String entry = "{'position':{'epoch':1,'number':1},'id':'1','parent':'','time':'2027-01-01T00:00:00Z',"
                + "'writer':'n1','events':[" + json + "]}";
        byte[] body = entry.replace('\'', '"').getBytes(UTF_8);
        String line = "{\"spool\":\"%s\",\"crc32c\":\"%s\",\"body\":%s}\n"
                .formatted(SPOOL, Checksum.of(body, 0, body.length), new String(body, UTF_8));
        return new Format1(SPOOL, _ -> Optional.empty())
                .envelope()
                .open(line.getBytes(UTF_8), Entry.class, Path.of("entry"))
                .events()
                .getFirst();
    }
}
