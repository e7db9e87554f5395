package symq.sitefile;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import symq.model.text.Spelling;

/** The keys that each kind of table takes. */
enum TableKeys {
    TOP(
            "at the top of the file, before any table",
            "name timezone operators manager_timeout host_timeout kill_delay login_shell auto_join active_managers max_reruns rerun_on_silence fence prologue epilogue hook_timeout staging_timeout sendmail allow_root max_processes keep_history keep_failed umask max_queued max_request_rate ignore qos resource field link queue groups mode calendar budget launch bandwidth prefer"),
    FIELD(
            "in a [[field]]",
            "name host processors memory gpus gpu_model gpu_memory gpu_slots exclusive class cluster speed links features resources owners"),
    RESOURCE("in a [resource.NAME]", "count kind"),
    PREFER("in a [[prefer]]", "granularities paradigms except urgent classes"),
    LINK("in a [[link]]", "between"),
    QUEUE(
            "in a [queue.NAME]",
            "default enabled started rerun_on_silence fields default_walltime default_memory max_processors max_walltime priority users groups max_running max_user_processors max_user_gpus aliases max_total_running max_resources max_user_resources max_total_resources preempt grace"),
    MODE(
            "in a [mode.NAME]",
            "policy priority fields closed overrun vacate max_processors max_walltime max_running max_user_processors max_user_gpus max_resources max_user_resources"),
    CALENDAR("in a [[calendar]]", "mode cron days hours dates except users groups"),
    LAUNCH("in a [launch.KEY]", "memory fields class queue env wrapper check_messages"),
    BUDGET("in a [[budget]]", "user group project processor_hours gpu_hours resource_hours per");

    private final String place;
    private final String spelt;

    TableKeys(String place, String spelt) {
        this.place = place;
        this.spelt = spelt;
    }

    void check(Table table) {
        List<String> known = keys();
        for (String key : table.keys()) {
            if (!table.takesMoreProblems()) {
                return;
            }
            String lower = key.toLowerCase(Locale.ROOT);
            if (!known.contains(lower)) {
                table.refuse(key, "unknown key " + Problems.quote(key) + " " + place, advice(lower, known));
            } else if (!key.equals(lower)) {
                table.refuse(key, Problems.quote(key) + " is in the wrong letter case", "write " + lower);
            }
        }
    }

    private static String advice(String key, List<String> known) {
        // Each of these two is a key somewhere, but is likelier a slip for the other than out of place.
        boolean slip = key.matches("resources?") && (known.contains("resource") || known.contains("resources"));
        return Stream.of(values())
                .filter(other -> !slip && other.keys().contains(key))
                .findFirst()
                .map(other -> "it belongs " + other.place)
                .or(() -> Spelling.suggestion(key, known))
                .orElseGet(() -> "the keys there are " + String.join(", ", known));
    }

    private List<String> keys() {
        return List.of(spelt.split(" "));
    }
}
