package symq.qmgr.edit;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import symq.model.text.Names;
import symq.qmgr.syntax.CommandErrors;
import symq.qmgr.syntax.Directive;
import symq.qmgr.syntax.Noun;

/** PBS's {@code max_run} and {@code max_run_res.NAME}, each of which stands for a limit on all users and one on each. */
public final class EntityLimits {
    private static final Pattern ATTRIBUTE = Pattern.compile("max_run(?:_res(\\..+))?", Pattern.CASE_INSENSITIVE);
    private static final Pattern ENTRY =
            Pattern.compile("\\s*\\[\\s*(o:PBS_ALL|u:PBS_GENERIC)\\s*(?:=\\s*(\\S+?)\\s*)?]\\s*");

    private EntityLimits() {}

    /** The plain terms that this one stands for; itself if it is of another attribute. */
    public static List<Directive.Term> expand(Noun noun, Directive.Term term) {
        Matcher attribute = ATTRIBUTE.matcher(term.attribute());
        if (!attribute.matches()) {
            return List.of(term);
        }
        String perUser = attribute.group(1) == null ? "max_user_run" : "max_user_res" + attribute.group(1);
        String total = noun == Noun.MODE ? "max_total_running" : term.attribute();
        if (term.operator().isEmpty()) {
            return (noun == Noun.MODE ? Stream.of(perUser) : Stream.of(total, perUser))
                    .map(name -> new Directive.Term(name, "", ""))
                    .toList();
        }
        var terms = new ArrayList<Directive.Term>();
        boolean removing = term.operator().equals("-=");
        for (String text : term.value().split(",", -1)) {
            Matcher entry = ENTRY.matcher(text);
            if (!entry.matches() || (entry.group(2) == null && !removing)) {
                throw CommandErrors.of(
                        "%s takes only a limit for each user, such as [u:PBS_GENERIC=4], or for all together, such as [o:PBS_ALL=20]",
                        Names.brief(term.attribute()));
            }
            String name = entry.group(1).startsWith("o") ? total : perUser;
            terms.add(removing ? new Directive.Term(name, "", "") : new Directive.Term(name, "=", entry.group(2)));
        }
        return terms;
    }

    /** A value as it is typed for the attribute of this name. */
    static String spelt(String attribute, String value) {
        return ATTRIBUTE.matcher(attribute).matches() ? "[o:PBS_ALL=" + value + "]" : value;
    }
}
