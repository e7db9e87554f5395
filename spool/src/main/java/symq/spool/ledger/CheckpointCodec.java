package symq.spool.ledger;

import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import symq.model.job.Job;
import symq.model.state.Snapshot;
import symq.spool.store.DamagedFileException;
import symq.spool.store.Envelope;
import symq.spool.store.Gzip;

/**
 * A checkpoint as gzipped lines: the state without its jobs, and then a line of jobs for each stretch of job numbers.
 *
 * <p>Each line is a gzip member of its own, and the last file's are remembered. Most of a deep queue stands still, so the
 * work of the next file follows what has changed, and no buffer ever holds the whole text.
 */
public final class CheckpointCodec {
    static final int NUMBERS_PER_LINE = 256;

    /** @param jobs how many follow, since a gzip file that has lost its last members is still a sound one */
    public record Heading(Link link, Snapshot state, int jobs) {}

    @SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
    private record Member(List<Job> jobs, byte[] compressed) {}

    private final Envelope envelope;
    private Map<Long, Member> remembered = Map.of();

    CheckpointCodec(Envelope envelope) {
        this.envelope = envelope;
    }

    synchronized byte[] encode(Checkpoints.Checkpoint checkpoint) {
        List<Job> jobs = checkpoint.state().jobs();
        var file = new ByteArrayOutputStream();
        file.writeBytes(line(new Heading(checkpoint.link(), checkpoint.state().withJobs(List.of()), jobs.size())));
        var members = new HashMap<Long, Member>();
        for (int from = 0, to = 0; from < jobs.size(); from = to) {
            long stretch = stretchOf(jobs.get(from));
            while (to < jobs.size() && stretchOf(jobs.get(to)) == stretch) {
                to++;
            }
            List<Job> some = jobs.subList(from, to);
            Member member = remembered.get(stretch);
            if (member == null || !member.jobs().equals(some)) {
                member = new Member(List.copyOf(some), line(Families.of(some)));
            }
            members.put(stretch, member);
            file.writeBytes(member.compressed());
        }
        remembered = members;
        return file.toByteArray();
    }

    Checkpoints.Checkpoint decode(byte[] compressed, Path file) {
        var heading = new ArrayList<Heading>(1);
        var jobs = new ArrayList<Job>();
        Gzip.forEachLine(compressed, file, line -> {
            if (heading.isEmpty()) {
                heading.add(envelope.open(line, Heading.class, file));
            } else {
                jobs.addAll(envelope.open(line, Families.class, file).jobs());
            }
        });
        if (heading.isEmpty() || heading.getFirst().jobs() != jobs.size()) {
            throw new DamagedFileException(file + " is damaged: it does not hold all its lines");
        }
        return new Checkpoints.Checkpoint(
                heading.getFirst().link(), heading.getFirst().state().withJobs(jobs));
    }

    Heading heading(byte[] compressed, Path file) {
        return envelope.open(Gzip.firstLine(compressed, file), Heading.class, file);
    }

    private byte[] line(Object body) {
        return Gzip.compress(List.of(envelope.seal(body)));
    }

    private static long stretchOf(Job job) {
        return job.id().number() / NUMBERS_PER_LINE;
    }
}
