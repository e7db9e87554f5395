package symq.model.staging;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import symq.model.JobId;

class StagingTest {
    private static final Staging HERE = new Staging(List.of(), List.of(), "/work", List.of("login.example.org"));

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a@login:/d/x                        | /d/x
            a@LOCALHOST:x                       | /work/x
            a@/d/100%                           | /d/100%
            a@d/x@y                             | /work/d/x@y
            a@file:///d/x%20y                   | /d/x y
            a@store:/d/x                        | sftp://store/d/x
            a@bob@login:~/x                     | sftp://bob@login/~/x
            a@SFTP://bob:p@ss@[::1]:2222/d/x    | sftp://bob@[::1]:2222/d/x
            a@http://bob:pw@web/é x?token=1#top | http://web/%c3%a9%20x
            a@zip:/d/all.zip!/./in//x           | /d/all.zip!/in/x
            a@tgz:store:all.tgz                 | sftp://store/~/all.tgz
            """)
    void readsEachKindOfStorage(String text, String shown) {
        assertThat(HERE.read(text, Staging.Direction.IN).shownStorage()).isEqualTo(shown);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            IN  | a                        | expected the job's path
            IN  | sftp://bob@host/x        | expected the job's path
            IN  | a@host:                  | no path follows
            IN  | a@ftp://host/x           | ftp:// is not supported
            IN  | a@sftp://host:70000/x    | a port is
            IN  | a@sftp://host            | expected sftp://
            IN  | a@host:http://web/x      | straight after
            IN  | a@/d\\x                  | backslash
            IN  | a@~/x                    | not expanded
            IN  | a@file:///x%00           | control character
            IN  | a@zip:/all.zip!/../x     | cannot hold '..'
            OUT | a@http://web/x           | only be read
            OUT | a@zip:/all.zip!/x        | only be read
            """)
    void refusesWithAReason(Staging.Direction direction, String text, String why) {
        assertThatThrownBy(() -> HERE.read(text, direction)).hasMessageContaining(why);
    }

    @Test
    void fillsInATasksNames() {
        String text = Staging.ofJob(
                "$TMPDIR/x@/d/^array_index^/${PBS_JOBID}", JobId.of(7).array().task(3), "lab");
        assertThat(HERE.read(text, Staging.Direction.IN))
                .isEqualTo(new Transfer("x", true, new Storage.Local("/d/3/7[3].lab"), null));
    }

    @Property(tries = 500, seed = "1")
    void aPasswordIsReadAndNeverShown(
            @ForAll @Chars({'@', ':', '?', '#', '$', '!', '=', ' ', 'x'}) @StringLength(max = 6) String odd) {
        String password = "SECRET" + odd + "SECRET";
        String text = "a@sftp://bob:" + password + "@host/x";
        Transfer transfer = HERE.read(text, Staging.Direction.IN);
        assertThat(transfer.storage())
                .isEqualTo(new Storage.Sftp(new Storage.Login("bob", password), "host", 22, "/x"));
        assertThat(transfer + Staging.withoutSecrets("-Wstagein=" + text + "," + text))
                .doesNotContain("SECRET");
    }
}
