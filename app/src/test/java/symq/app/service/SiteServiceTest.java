package symq.app.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import symq.app.locate.Address;
import symq.app.locate.SpoolNotes;
import symq.app.session.Session;
import symq.model.User;

class SiteServiceTest {
    @TempDir
    Path directory;

    @Test
    void nothingIsEnabledWhereSystemdIsInstalledButDoesNotRun() throws IOException {
        Path systemctl = Files.writeString(directory.resolve("systemctl"), """
                #!/bin/sh
                case $* in
                  *' enable '*) : >"${0%/*}/enabled" ;;
                  *) echo 'System has not been booted with systemd'; exit 1 ;;
                esac
                """);
        Files.setPosixFilePermissions(systemctl, PosixFilePermissions.fromString("rwx------"));
        var service = new SiteService(
                root(), new Address(directory, "n1", true, new SpoolNotes(null, null, "n1", 0), _ -> {}));

        assertThatThrownBy(() -> service.enable(List.of()))
                .hasMessageContainingAll("nothing was enabled", "not been booted", "plain symq start");
        assertThat(directory.resolve("enabled")).doesNotExist();
    }

    private Session root() {
        return (Session) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Session.class},
                (_, method, _) -> switch (method.getName()) {
                    case "variable" -> Optional.empty();
                    case "environment" -> Map.of("PATH", directory.toString());
                    case "user" -> new User(0, "root", List.of());
                    default -> throw new UnsupportedOperationException(method.getName());
                });
    }
}
