package symq.app.crowd;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import symq.model.event.Event;
import symq.model.host.Pulse;
import symq.model.site.Hooks;
import symq.model.site.Safeguards;
import symq.model.site.Site;
import symq.model.state.Decision;
import symq.spool.hosts.HostFiles;
import symq.spool.hosts.Startups;

/** In pretended time, so that the counts depend on the code alone. */
class SiteSizeTest {
    private final Clockwork clockwork = new Clockwork.Pretended();

    @TempDir
    Path work;

    /** From 334 hosts on nothing slows down further, so these are the costs of any larger site too. */
    @Test
    void theCallsOfALargeSiteStayWithinBounds() {
        var crowd = new Crowd(work.resolve("spool"), 340, clockwork);

        Tally.Counts idle = crowd.idleFor(Duration.ofSeconds(10));
        Crowd.Flow flow = crowd.flow(40, Duration.ofSeconds(6), idle);

        assertThat(idle.total()).as("%s", idle).isBetween(2.0, 3.4);
        assertThat(idle.of("create")).as("%s", idle).isLessThan(0.55);
        assertThat(flow.jobsPerSecond()).isBetween(36.0, 44.0);
        assertThat(flow.calls().total()).as("%s", flow).isLessThan(63);
        assertThat(flow.calls().of("create") + flow.calls().of("create, forced"))
                .as("%s", flow)
                .isLessThan(6);
    }

    @Test
    void restingManagersShowAsAliveAndTakeOverWhenARackFails() {
        var crowd = new Crowd(work.resolve("spool"), 16, clockwork);
        HostFiles files = crowd.login.hostFiles();
        assertThat(active(crowd)).containsExactly(1, 2, 3, 4);
        assertThat(working(crowd)).containsExactly(1, 2, 3, 4, 5, 6);
        Pulse before = files.pulse("node0016", Startups.Role.MANAGER).orElseThrow();
        clockwork.runFor(Duration.ofSeconds(2));
        assertThat(files.pulse("node0016", Startups.Role.MANAGER).orElseThrow().beat())
                .isGreaterThan(before.beat());

        crowd.members.getFirst().die();
        assertThat(crowd.runUntil("a deputy takes over", () -> active(crowd).equals(List.of(2, 3, 4, 5))))
                .isLessThanOrEqualTo(12);
        crowd.runUntil("the next one wakes", () -> working(crowd).contains(7));
        assertThat(working(crowd)).endsWith(7);

        crowd.members.subList(0, 9).forEach(Member::die);
        assertThat(crowd.runUntil("others take over", () -> active(crowd).equals(List.of(10, 11, 12, 13))))
                .isLessThanOrEqualTo(45);
        crowd.runUntil("the dead hosts are silent", () -> crowd.hostsUp() == 7);
        crowd.runUntil("the last one rests again", () -> !working(crowd).contains(16));
    }

    @Test
    void restingManagersHearThatMoreAreWanted() {
        var crowd = new Crowd(work.resolve("spool"), 10, clockwork);
        Site.Settings usual = Site.Settings.DEFAULT;
        var settings = new Site.Settings(
                usual.managerTimeout(),
                usual.hostTimeout(),
                usual.killDelay(),
                true,
                null,
                9,
                usual.maxReruns(),
                Hooks.NONE,
                Safeguards.NONE);
        var site = Site.of("symq", settings, List.of(), List.of());

        var _ = crowd.login.ledger().commit(_ -> Decision.of(List.of(Event.SiteApplied.fromFile(site, "ann"))));

        crowd.runUntil("nine are active", () -> active(crowd).equals(List.of(1, 2, 3, 4, 5, 6, 7, 8, 9)));
        assertThat(crowd.hostsUp()).isEqualTo(10);
    }

    private static List<Integer> active(Crowd crowd) {
        return numbers(crowd, Member::isActive);
    }

    /** Those whose last heartbeat does not say that they rest. */
    private static List<Integer> working(Crowd crowd) {
        HostFiles files = crowd.login.hostFiles();
        return numbers(
                crowd, member -> !files.heartbeat(member.name).orElseThrow().isResting());
    }

    private static List<Integer> numbers(Crowd crowd, Predicate<Member> wanted) {
        return crowd.members.stream()
                .filter(wanted)
                .map(member -> crowd.members.indexOf(member) + 1)
                .toList();
    }
}
