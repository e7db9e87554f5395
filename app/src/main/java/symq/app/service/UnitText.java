package symq.app.service;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import symq.model.Limits;
import symq.model.text.OsText;
import symq.spool.store.SpoolException;

/**
 * The text of a personal host's units. A test holds them to those in {@code etc/}, whose comments give the reasons.
 *
 * @param machine the short name of the only one that may run them
 */
record UnitText(String machine) {
    private static final String SPARING_JOBS = """
            RestartSec=5
            Slice=symq.slice
            Delegate=memory pids cpuset
            KillMode=process
            OOMPolicy=continue
            TasksMax=infinity
            """;

    String condition() {
        return "ConditionHost=|" + machine;
    }

    /** The command goes through {@code sh} since systemd refuses many characters in a program's own path. */
    String daemon(String host, String jobsUnit, List<String> command, Map<String, String> variables) {
        return head("symq daemon of host " + host)
                + """
                Wants=%1$s
                After=%1$s

                [Service]
                ExecStart=/bin/sh -c 'exec "$$@"' symq %2$s
                Environment=SYMQ_CGROUP=../%1$s
                %3$s
                Type=notify
                SyslogIdentifier=symq
                Restart=on-failure
                SuccessExitStatus=143
                PrivateTmp=no
                %4$s
                [Install]
                WantedBy=default.target
                """.formatted(
                        jobsUnit,
                        command.stream()
                                .map(word -> quote(word).replace("$", "$$"))
                                .collect(Collectors.joining(" ")),
                        variables.entrySet().stream()
                                .map(variable -> "Environment=" + quote(variable.getKey() + "=" + variable.getValue()))
                                .collect(Collectors.joining("\n")),
                        SPARING_JOBS);
    }

    /** It has the condition too, since systemd starts what a unit wants before it looks at the unit's own. */
    String jobs() {
        return head("cgroups for symq jobs") + """

                [Service]
                ExecStart=/bin/sleep infinity
                ExecStartPost=-/bin/sh -c 'cd "/sys/fs/cgroup$$(sed -n s/^0:://p /proc/$$MAINPID/cgroup)" && \\
                  test -e cgroup.type && mkdir -p idle && echo $$MAINPID >idle/cgroup.procs && \\
                  for name in $$(grep -ow -e memory -e pids -e cpuset cgroup.controllers); do echo +$$name >cgroup.subtree_control; done'
                Type=exec
                Restart=always
                """ + SPARING_JOBS;
    }

    private String head(String description) {
        if (!Limits.isName(machine)) {
            throw new SpoolException("a unit cannot be tied to a machine called '%s'; its name must be %s"
                    .formatted(machine, Limits.NAME_RULE));
        }
        return """
                # Written by symq start --enable, and removed by symq stop --disable.
                [Unit]
                Description=%s
                %s
                %s.*
                StartLimitIntervalSec=0
                """.formatted(description, condition(), condition());
    }

    private static String quote(String word) {
        if (OsText.hasEscapes(word)) {
            throw new SpoolException("a systemd unit cannot hold '%s', which is not UTF-8".formatted(word));
        }
        var text = new StringBuilder("\"");
        for (int at = 0; at < word.length(); at++) {
            char letter = word.charAt(at);
            switch (letter) {
                case '"', '\\' -> text.append('\\').append(letter);
                case '%' -> text.append("%%");
                default -> text.append(letter < ' ' || letter == 0x7f ? "\\x%02x".formatted((int) letter) : letter);
            }
        }
        return text.append('"').toString();
    }
}
