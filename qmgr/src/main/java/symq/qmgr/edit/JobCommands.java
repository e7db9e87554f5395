package symq.qmgr.edit;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import symq.model.text.Names;
import symq.qmgr.syntax.CommandErrors;
import symq.qmgr.syntax.Directive;

/** Turns {@code set job} into {@code qalter}'s arguments. Attributes are named as {@code qstat -f} shows them. */
public final class JobCommands {
    private static final String RESOURCE = "Resource_List.";

    private static final Map<String, String> OPTIONS = new TreeMap<>(Map.ofEntries(
            Map.entry("Account_Name", "-A"),
            Map.entry("Error_Path", "-e"),
            Map.entry("Execution_Time", "-a"),
            Map.entry("Hold_Types", "-h"),
            Map.entry("Job_Name", "-N"),
            Map.entry("Join_Path", "-j"),
            Map.entry("Keep_Files", "-k"),
            Map.entry("Mail_Points", "-m"),
            Map.entry("Mail_Users", "-M"),
            Map.entry("Output_Path", "-o"),
            Map.entry("Priority", "-p"),
            Map.entry("Rerunable", "-r"),
            Map.entry("depend", "-W"),
            Map.entry("max_run_subjobs", "-W"),
            Map.entry("project", "-P"),
            Map.entry("queue", "-q"),
            Map.entry("umask", "-W")));

    private JobCommands() {}

    public static List<String> of(Directive directive) {
        return Stream.of(directive.terms().stream().flatMap(JobCommands::option), directive.names().stream())
                .flatMap(words -> words)
                .toList();
    }

    private static Stream<String> option(Directive.Term term) {
        String attribute = term.attribute();
        if (!term.operator().equals("=")) {
            throw CommandErrors.of("a job's attributes take =, not %s", term.operator());
        }
        if (attribute.regionMatches(true, 0, RESOURCE, 0, RESOURCE.length())) {
            return Stream.of("-l", attribute.substring(RESOURCE.length()) + "=" + term.value());
        }
        Map.Entry<String, String> known = OPTIONS.entrySet().stream()
                .filter(entry -> entry.getKey().equalsIgnoreCase(attribute))
                .findFirst()
                .orElseThrow(() -> CommandErrors.of(
                        "cannot set '%s' of a job; only %sNAME, %s",
                        Names.brief(attribute), RESOURCE, String.join(", ", OPTIONS.keySet())));
        return Stream.of(known.getValue(), (known.getValue().equals("-W") ? known.getKey() + "=" : "") + term.value());
    }
}
