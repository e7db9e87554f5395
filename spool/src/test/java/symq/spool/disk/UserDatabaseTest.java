package symq.spool.disk;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import symq.model.User;

class UserDatabaseTest {
    @Test
    void anAccountIsFoundByNameAndByNumber() {
        Account root = UserDatabase.withUid(0).orElseThrow();

        assertThat(root.user()).isEqualTo(new User(0, "root"));
        assertThat(root.home()).startsWith("/");
        assertThat(UserDatabase.named("root")).contains(root);
        assertThat(UserDatabase.named("0")).contains(root);
        assertThat(UserDatabase.groupsOf(0)).startsWith("root");
    }

    @Test
    void strangersAreAbsent() {
        assertThat(List.of("", "no such user", "-x", "4294967296", "4000000123"))
                .allSatisfy(name -> assertThat(UserDatabase.named(name)).isEmpty());
        assertThat(UserDatabase.groupsOf(-1234)).isEmpty();
    }
}
