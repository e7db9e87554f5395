package symq.model.staging;

import java.util.List;
import symq.model.JobId;
import symq.model.job.Output;

/**
 * A job's transfers, as typed. They may hold passwords, so they belong in its payload.
 *
 * @param directory where the job was submitted, for relative storage paths
 * @param localHosts names of the host where it ran, whose files every host is taken to see
 */
public record Staging(List<String> in, List<String> out, String directory, List<String> localHosts) {
    public static final int MOST_TRANSFERS = 1000;

    public enum Direction {
        IN,
        OUT;

        /** As messages have it. */
        public String label() {
            return this == IN ? "stage-in" : "stage-out";
        }
    }

    public List<String> texts(Direction direction) {
        return direction == Direction.IN ? in : out;
    }

    /** @throws IllegalArgumentException that says what is wrong, in words for the user */
    public Transfer read(String text, Direction direction) {
        return new TransferText(directory, localHosts).read(text, direction);
    }

    /** A transfer with the names that only a running job knows filled in. */
    public static String ofJob(String text, JobId job, String siteName) {
        String id = job.on(siteName);
        String index = job.isTask() ? Integer.toString(job.index()) : Output.INDEX_AS_TYPED;
        return text.replace("${PBS_JOBID}", id).replace("$PBS_JOBID", id).replace(Output.INDEX_AS_TYPED, index);
    }

    /** Whether the text of a transfer shows that each task of an array writes files of its own with it. */
    public static boolean keepsTasksApart(String text, Direction direction) {
        int at = text.indexOf('@');
        String job = text.substring(0, Math.max(at, 0));
        String storage = text.substring(at + 1);
        String from = direction == Direction.IN ? storage : job;
        String to = direction == Direction.IN ? job : storage;
        return namesTask(to)
                || (to.endsWith("/") && namesTask(from.replaceFirst("/+$", "").replaceFirst(".*/", "")));
    }

    /** Whether it differs between the tasks of an array. */
    public static boolean namesTask(String text) {
        return text.contains(Output.INDEX_AS_TYPED) || text.contains("$PBS_JOBID") || text.contains("${PBS_JOBID}");
    }

    /** With the passwords and queries of its well-formed URLs starred out. */
    public static String withoutSecrets(String text) {
        return text.replaceAll("(://[^@:/,]+):[^/,]*@", "$1:***@").replaceAll("(://[^,?]*)\\?[^,]*", "$1?***");
    }

    @Override
    public String toString() {
        return "Staging[%d in, %d out]".formatted(in.size(), out.size());
    }
}
