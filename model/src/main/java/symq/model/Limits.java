package symq.model;

import java.time.Duration;
import java.util.regex.Pattern;

/** The stated limits on input. Each is far above real use; beyond it a command refuses at once. */
public final class Limits {
    public static final int SCRIPT_BYTES = 16 << 20;
    /** A job's variables and arguments together, which is about what Linux lets a program start with. */
    public static final int ENVIRONMENT_BYTES = 2 << 20;

    public static final int PATH_BYTES = 4095;
    /** Job names, accounts, projects and the like. */
    public static final int LABEL_CHARS = 236;

    public static final int COMMENT_CHARS = 1024;
    public static final int CHUNKS_PER_JOB = 100_000;
    public static final int PROCESSORS_PER_JOB = 1_000_000;
    /** In one job's list, also once its patterns have been expanded. */
    public static final int QUEUES_PER_JOB = 100;

    /** In the list of those that a job is kept to, and in that of those that it is kept off. */
    public static final int HOSTS_PER_LIST = 10_000;

    /** Of the site's own resources, for the whole job and in each chunk. */
    public static final int RESOURCES_PER_JOB = 100;

    /** Room for all of a job's resources, notes and other attributes at once. */
    public static final int CHANGES_PER_ALTERATION = 300;

    /** Names in one condition on features. */
    public static final int FEATURES_PER_CONDITION = 100;

    /** How deep the brackets of such a condition go. */
    public static final int FEATURE_DEPTH = 10;

    /** Other sites' words that are kept with a job, each of {@link #COMMENT_CHARS} at most. */
    public static final int NOTES_PER_JOB = 100;

    public static final int JOBS_PER_REQUEST = 100_000;
    public static final int REFUSALS_KEPT = 100;
    public static final int TASKS_PER_ARRAY = 100_000_000;

    /** For an array whose tasks have numbers of their own, which soon add up to more than 32 bits hold. */
    public static final int NUMBERED_TASKS_PER_ARRAY = 4_000_001;

    public static final int HIGHEST_INDEX = 999_999_999;

    /** In one list of indices, and in what is left of an array's. */
    public static final int ARRAY_RANGES = 10_000;

    /** Where each index has to be looked at: in a listing, and in ranges that overlap or cut across an array's step. */
    public static final int TASKS_NAMED_SINGLY = 1_000_000;

    public static final int DEPENDENCIES_PER_JOB = 10_000;
    public static final int RUNONE_JOBS = 100;

    public static final int APPLICATION_BYTES = 4 << 20;
    public static final int COMPONENTS = 500;

    /** Between an application's components, once composites have been opened out. */
    public static final int CONNECTIONS = 10_000;

    public static final int PROCESSORS_PER_COMPONENT = CHUNKS_PER_JOB;

    public static final int TASKS_PER_COMMAND = 10_000;
    /** Of one attempt. More wait. */
    public static final int STEPS_AT_ONCE = 1000;
    /** Of one attempt's ended steps, the first. Later ones run, but leave no record. */
    public static final int STEPS_KEPT = 10_000;

    public static final int SIGNALS_PER_ATTEMPT = 10_000;

    /** After so many runs that came to nothing, a rerun is refused, and a job is no longer queued again to make way. */
    public static final int REQUEUES_PER_JOB = 1000;

    /** Of one job, by its own wish. */
    public static final int CONTINUATIONS = REQUEUES_PER_JOB;

    public static final int RETRIES = 100;

    public static final Duration LONGEST_GRACE = Duration.ofDays(1);

    /** Runs of consecutive job numbers that a user may keep out of listings. */
    public static final int HIDDEN_RANGES_PER_USER = 10_000;
    /** Reservations and maintenance windows that have not ended. */
    public static final int RESERVATIONS = 200;

    public static final int USERS_PER_RESERVATION = 1000;

    public static final int RECURRING_JOBS_PER_USER = 100;

    public static final int REQUEST_BYTES = 128 << 20;
    /** Names, values and brackets in a request's JSON. Each takes far more memory than it takes bytes. */
    public static final int REQUEST_TOKENS = 5_000_000;
    /** Of one user's requests, as each manager reads them. */
    public static final int REQUEST_BYTES_PER_SECOND = 4 << 20;
    /** Rejected requests that are kept to be looked at. */
    public static final int QUARANTINED_FILES = 100;

    public static final int QUARANTINED_FILE_BYTES = 1 << 20;
    public static final int SITE_FILE_BYTES = 4 << 20;
    public static final int PROCESSORS_PER_HOST = 65_536;
    public static final int GPUS_PER_HOST = 1024;

    /** Alternatives in one request. */
    public static final int GPU_MODELS = 32;

    /** Less would hold no CUDA context, and put thousands of jobs on one card. */
    public static final long LEAST_GPU_SHARE_BYTES = 128L << 20;

    public static final int FIELDS_PER_LAUNCH_KEY = 1000;

    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9_][A-Za-z0-9_.-]{0,63}");
    /** Says what {@link #isName} accepts, for error messages. */
    public static final String NAME_RULE = "up to 64 letters, digits, '_', '.' and '-', not starting with '.' or '-'";

    private Limits() {}

    /** Whether the text can name a site, host, field or queue: these go into file names and job ids. */
    public static boolean isName(String text) {
        return NAME.matcher(text).matches();
    }
}
