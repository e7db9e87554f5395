package symq.app.admin.hosts;

import java.util.ArrayList;
import java.util.Locale;
import java.util.Optional;
import picocli.CommandLine.Command;
import symq.app.admin.subcommand.Subcommand;
import symq.app.doctor.AccountChecks;
import symq.app.doctor.FilesystemChecks;
import symq.app.doctor.Finding;
import symq.app.doctor.HostChecks;
import symq.app.doctor.MemoryOffers;
import symq.app.doctor.PeerChecks;
import symq.app.localfiles.CgroupNote;
import symq.app.localfiles.HostDirectory;
import symq.app.locate.MissingSpoolException;
import symq.app.startstop.UntrackedJobs;
import symq.handler.hardware.JobCgroups;
import symq.model.job.Job;
import symq.model.site.Host;
import symq.model.state.State;
import symq.spool.Spool;
import symq.spool.disk.UserDatabase;
import symq.spool.store.SpoolException;

@Command(
        name = "doctor",
        description =
                "Test this host, the spool's filesystem, and the other hosts' view of it and clocks, and say what to fix. Exits 1 if jobs cannot run safely.",
        footer = {"  symq doctor     run it on each host"})
public final class Doctor extends Subcommand {
    @Override
    public int run(Desk desk) {
        var findings = new ArrayList<Finding>();
        State state = State.EMPTY;
        Optional<JobCgroups> cgroups = Optional.empty();
        try {
            Spool spool = desk.spool();
            state = spool.ledger().refresh();
            findings.add(new Finding(
                    Finding.Level.OK,
                    "spool",
                    "%s, at entry %d".formatted(spool.root(), state.position().number())));
            findings.addAll(
                    FilesystemChecks.of(spool, state.mayWrite(desk.session().user())));
            findings.addAll(PeerChecks.of(
                    spool,
                    state,
                    desk.address().host(),
                    state.mayWrite(desk.session().user())));
            if (state.shared()) {
                findings.addAll(AccountChecks.of(
                        state.jobs().stream().map(Job::owner),
                        uid -> UserDatabase.withUid(uid).isPresent()));
            }
            for (String host : state.machine().hosts()) {
                MemoryOffers.excessOn(state, host)
                        .ifPresent(excess -> findings.add(new Finding(Finding.Level.WARN, "memory", excess)));
            }
            desk.untrackedJobs(spool)
                    .notice()
                    .ifPresent(notice -> findings.add(new Finding(Finding.Level.WARN, "old jobs", notice)));
            cgroups = cgroupsOfHandler(desk, spool, state);
        } catch (MissingSpoolException missing) {
            findings.add(new Finding(Finding.Level.FAIL, "spool", UntrackedJobs.explain(desk.session(), missing)));
        } catch (SpoolException unusable) {
            findings.add(new Finding(Finding.Level.FAIL, "spool", String.valueOf(unusable.getMessage())));
        }
        findings.addAll(HostChecks.of(desk.session(), desk.address().host(), state, cgroups));
        for (Finding finding : findings) {
            desk.say("%-4s  %-11s  %s"
                    .formatted(finding.level().name().toLowerCase(Locale.ROOT), finding.topic(), finding.text()));
        }
        return findings.stream().anyMatch(finding -> finding.level() == Finding.Level.FAIL) ? 1 : 0;
    }

    private static Optional<JobCgroups> cgroupsOfHandler(Desk desk, Spool spool, State state) {
        String host = desk.address().host();
        if (state.host(host).filter(known -> known.contact() == Host.Contact.UP).isEmpty()) {
            return Optional.empty();
        }
        try {
            return new CgroupNote(HostDirectory.of(desk.session(), spool, host).attempts(state.shared())).read();
        } catch (SpoolException noLocalDirectory) {
            // The host's checks report that.
            return Optional.empty();
        }
    }
}
