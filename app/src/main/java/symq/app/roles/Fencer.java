package symq.app.roles;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import symq.app.mail.SitePrograms;
import symq.model.site.Host;
import symq.model.site.Site;
import symq.model.state.State;
import symq.model.text.OsText;
import symq.planner.attempts.InferredEnds;
import symq.spool.Spool;
import symq.spool.disk.Failures;
import symq.spool.store.Ticker;

/** Runs the site's fence program for lost hosts that have jobs, and takes its success as proof that they have ended. */
final class Fencer {
    private static final Logger LOG = LoggerFactory.getLogger(Fencer.class);
    private static final int COMPLAINT_BYTES = 1000;

    /** @param attempts those that the host had before, since it may be switched on again and get more */
    private record Run(Process program, InferredEnds attempts, Duration began) {}

    private final Spool spool;
    private final Predicate<String> stewards;
    private final Map<String, Run> runs = new HashMap<>();
    private final Map<String, Duration> lastTried = new HashMap<>();

    Fencer(Spool spool, Predicate<String> stewards) {
        this.spool = spool;
        this.stewards = stewards;
    }

    /** Never waits for a program. */
    void step() {
        Site.Settings settings = spool.ledger().known().site().settings();
        runs.values().removeIf(run -> isOver(run, settings.hooks().timeForHook()));
        lastTried.values().removeIf(tried -> since(tried).compareTo(settings.hostTimeout()) >= 0);
        if (settings.hooks().fence() != null
                && spool.ledger().known().hosts().stream().anyMatch(this::isDue)) {
            State state = spool.ledger().refresh();
            state.hosts().stream().filter(this::isDue).forEach(host -> begin(state, host.name()));
        }
    }

    private boolean isDue(Host host) {
        return host.contact() == Host.Contact.LOST
                && stewards.test(host.name())
                && !runs.containsKey(host.name())
                && !lastTried.containsKey(host.name());
    }

    private void begin(State state, String host) {
        String program = state.site().settings().hooks().fence();
        InferredEnds attempts = InferredEnds.ofAll(state, host, "switched off by the fence program");
        lastTried.put(host, Ticker.SYSTEM.elapsed());
        if (program == null || attempts.attempts().isEmpty()) {
            return;
        }
        Optional<String> flaw = SitePrograms.flawOf(Path.of(program), state.shared());
        if (flaw.isPresent()) {
            LOG.warn("host {} is not fenced: {}", host, flaw.get());
            return;
        }
        try {
            Process started = new ProcessBuilder(program, host)
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .start();
            runs.put(host, new Run(started, attempts, Ticker.SYSTEM.elapsed()));
            started.getOutputStream().close();
        } catch (IOException failure) {
            LOG.warn("host {} is not fenced: {}: {}", host, program, Failures.reason(failure));
        }
    }

    private boolean isOver(Run run, Duration limit) {
        String host = run.attempts().host();
        if (run.program().isAlive()) {
            if (since(run.began()).compareTo(limit) < 0) {
                return false;
            }
            List<ProcessHandle> children = run.program().descendants().toList();
            run.program().destroyForcibly();
            children.forEach(ProcessHandle::destroyForcibly);
            LOG.warn("host {} is not fenced: the program took longer than hook_timeout", host);
        } else if (run.program().exitValue() != 0) {
            LOG.warn(
                    "host {} is not fenced: the program exited with status {} {}",
                    host,
                    run.program().exitValue(),
                    complaintOf(run.program()));
        } else {
            spool.ledger().known().host(host).ifPresent(fenced -> LastReport.enter(spool, fenced));
            var _ = spool.ledger().commit(run.attempts()::decide);
            LOG.info("host {} is fenced", host);
        }
        lastTried.put(host, Ticker.SYSTEM.elapsed());
        return true;
    }

    /** Only what is there already, as something that it started may keep the pipe open. */
    private static String complaintOf(Process program) {
        try (InputStream errors = program.getErrorStream()) {
            return OsText.printable(OsText.decode(errors.readNBytes(Math.min(errors.available(), COMPLAINT_BYTES)))
                    .strip());
        } catch (IOException closed) {
            return "";
        }
    }

    private static Duration since(Duration earlier) {
        return Ticker.SYSTEM.elapsed().minus(earlier);
    }
}
