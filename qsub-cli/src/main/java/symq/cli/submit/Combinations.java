package symq.cli.submit;

import java.util.Optional;
import java.util.stream.Stream;
import symq.cli.command.Failure;
import symq.cli.command.Setting;
import symq.cli.command.Zones;
import symq.cli.option.JobOptions;
import symq.cli.option.OptionContext;
import symq.cli.option.Slot;
import symq.model.job.Dialect;
import symq.model.payload.Payload;
import symq.model.site.Site;

/** Refuses those of {@code qsub}'s options that do not go with each other, or with what is to run. */
record Combinations(JobOptions options, OptionContext context) {
    void check(Payload.Program program) {
        if (!(program instanceof Payload.Processes)) {
            Stream.of(
                            options.runFile.from(),
                            options.pragmaFiles.from().stream().findFirst(),
                            options.mpi.from())
                    .flatMap(Optional::stream)
                    .forEach(
                            option -> refuse(
                                    option,
                                    option.name()
                                            + " is for run files: those named *.run that do not begin with #!, or any file after qsub --runfile"));
        }
        if (!options.array.isGiven()) {
            options.mostRunning
                    .from()
                    .ifPresent(option -> refuse(
                            option,
                            nameOf(option) + " is for arrays; add "
                                    + (options.dialect == Dialect.GRID_ENGINE ? "-t" : "-J")));
        }
        if (options.interactive.isGiven()) {
            checkInteractive(program);
        } else if (options.cron.isGiven()) {
            checkRecurring(options.cron.from().orElseThrow());
        } else if (options.follows.isGiven()) {
            options.array
                    .from()
                    .ifPresent(
                            option -> refuse(option, "--follow cannot show an array's many files; use -W block=true"));
        }
    }

    private void checkInteractive(Payload.Program program) {
        Stream.of(options.array.from(), options.cron.from(), options.follows.from())
                .flatMap(Optional::stream)
                .forEach(option -> refuse(option, option.name() + " cannot be used with an interactive job"));
        if (!(program instanceof Payload.Script || program instanceof Payload.Command)) {
            context.problems().add(Failure.usage("-I takes a script or a command, not a run file or an application"));
        }
    }

    private void checkRecurring(Setting cron) {
        Slot.firstGiven(options.notBefore, options.array, options.follows)
                .or(() -> options.conditions.from().stream().findFirst())
                .map(Combinations::nameOf)
                .or(() -> options.waits
                        .from()
                        .filter(_ -> options.waits.sound().orElse(false))
                        .map(option -> option.name().equals("-W") ? "-W block" : option.name()))
                .ifPresent(other -> {
                    refuse(cron, "--cron cannot go with " + other + "; leave one out");
                    // Or the site would say so again.
                    options.cron.spoil(context.problems().failure());
                });
        // People expect their own clock, which a site with no time zone does not follow.
        Site site = context.state().site();
        Zones.of(context.caller())
                .filter(zone -> site.timezone() == null && !zone.normalized().equals(site.zone()))
                .ifPresent(zone -> context.warn()
                        .accept(
                                "--cron is read in UTC; for your own clock, symq apply a site file with timezone = \"%s\""
                                        .formatted(zone)));
    }

    private void refuse(Setting option, String message) {
        context.problems().add(option.refuse(Failure.USAGE, message));
    }

    private static String nameOf(Setting option) {
        return option.name().startsWith("-") ? option.name() : "-W " + option.name();
    }
}
