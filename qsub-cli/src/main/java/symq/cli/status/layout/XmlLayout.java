package symq.cli.status.layout;

import java.util.Map;
import java.util.stream.Stream;
import symq.model.text.OsText;

/** TORQUE's {@code qstat -x}: all on one line, with a finished job in state C. */
public final class XmlLayout {
    private XmlLayout() {}

    public static void print(Page page, Stream<NamedAttributes> jobs) {
        page.add("<?xml version=\"1.0\"?>\n<Data>");
        jobs.forEach(job -> {
            page.add("<Job>" + element("Job_Id", job.name()));
            String group = "";
            for (Map.Entry<String, Attributes.Value> attribute :
                    job.attributes().entries()) {
                int dot = attribute.getKey().indexOf('.');
                String wanted = attribute.getKey().substring(0, Math.max(0, dot));
                String text = attribute.getValue().text();
                page.add(between(group, wanted))
                        .add(
                                dot < 0
                                        ? asTorque(attribute.getKey(), text)
                                        : element(attribute.getKey().substring(dot + 1), text));
                group = wanted;
            }
            page.add(between(group, "") + "</Job>").sendIfFull();
        });
        page.add("</Data>").endLine();
    }

    private static String between(String group, String next) {
        return group.equals(next)
                ? ""
                : (group.isEmpty() ? "" : "</" + group + ">") + (next.isEmpty() ? "" : "<" + next + ">");
    }

    private static String asTorque(String name, String value) {
        return switch (name) {
            case "job_state" ->
                element(name, value.replace('F', 'C').replace('X', 'C').replace('B', 'R'));
            case "Exit_status" -> element("exit_status", value);
            default -> element(name, value);
        };
    }

    /** XML has no way to hold U+FFFE and U+FFFF. */
    private static String element(String name, String value) {
        String text = OsText.printable(value)
                .replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace("\ufffe", "\\ufffe")
                .replace("\uffff", "\\uffff");
        return "<" + name + ">" + text + "</" + name + ">";
    }
}
