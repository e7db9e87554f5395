package symq.cli.submit;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import symq.cli.command.Failure;
import symq.cli.command.Setting;
import symq.cli.command.Settings;
import symq.cli.command.Source;
import symq.cli.resource.ChunkMemory;
import symq.model.payload.Payload;
import symq.model.resource.Chunk;
import symq.model.resource.Resources;
import symq.model.site.LaunchKey;
import symq.model.site.Site;
import symq.model.text.Names;
import symq.model.text.Spelling;

/** What {@code --launch KEY} adds to a job. Whatever the user said wins. */
record LaunchOption(LaunchKey key, Source source) {
    static Optional<LaunchOption> of(Settings settings, Site site) {
        return settings.last("--launch")
                .map(option -> new LaunchOption(
                        find(site, option.value()).orElseThrow(() -> option.illegal(choices(site, option.value()))),
                        option.source()));
    }

    static Optional<LaunchKey> find(Site site, String name) {
        return site.launchKeys().stream().filter(key -> key.name().equals(name)).findFirst();
    }

    static String choices(Site site, String typed) {
        List<String> names = site.launchKeys().stream().map(LaunchKey::name).toList();
        if (names.isEmpty()) {
            return "the site file has no [launch.KEY] table";
        }
        return Spelling.nearest(typed, names)
                .map(near -> "did you mean the launch key " + near + "?")
                .orElseGet(() -> "the launch keys are " + Names.brief(String.join(", ", names)));
    }

    Work applyTo(Work work) {
        List<Setting> settings = new ArrayList<>(work.settings().inOrder());
        if (key.queue() != null) {
            settings.addFirst(new Setting("-q", key.queue(), source));
        }
        return new Work(
                wrapped(work.program()),
                work.defaultName(),
                new Settings(settings, work.settings().dialect()),
                work.kind());
    }

    Resources applyTo(Resources resources) {
        Long each = key.memoryBytes();
        List<Chunk> chunks = each == null || resources.memoryBytes() > 0
                ? resources.chunks()
                : ChunkMemory.orPerProcessor(each, resources.chunks());
        return resources.withChunks(chunks).confinedTo(key.confine(resources.confinement()));
    }

    private Payload.Program wrapped(Payload.Program program) {
        return switch (program) {
            case Payload.Script script ->
                new Payload.Script(script.text(), script.shell(), script.arguments(), key.wrapper());
            case Payload.Command command ->
                new Payload.Command(Stream.concat(key.wrapper().stream(), command.words().stream())
                        .toList());
            case Payload.Processes processes ->
                new Payload.Processes(processes.lines(), key.wrapper(), processes.mpi());
            case Payload.Components _ ->
                throw new Failure(Failure.USAGE, "--launch is not for applications, whose rules choose their fields");
        };
    }
}
