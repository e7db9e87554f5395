package symq.accounting.report;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** A colour for each of the heaviest users, the same in every chart, and grey for the rest. */
final class Palette {
    static final String REST = "rest";
    private static final int COLOURS = 8;

    private final List<String> users;
    private final int others;

    Palette(ReportTotals totals) {
        users = ReportTotals.ranked(totals.users).stream()
                .limit(COLOURS)
                .map(account -> account.name)
                .toList();
        others = totals.users.size() - users.size();
    }

    static String key(String style, String html) {
        return "<span><i class=\"" + style + "\"></i><bdi>" + html + "</bdi></span>";
    }

    /** A layer for each user who has a colour and any of the load, and one for the rest. */
    List<AreaChart.Layer> layers(LoadSeries all, Map<String, LoadSeries> byUser) {
        var layers = new ArrayList<AreaChart.Layer>();
        double[] rest = all.means();
        for (String user : users) {
            LoadSeries own = byUser.get(user);
            if (own != null) {
                double[] means = own.means();
                Arrays.setAll(rest, step -> rest[step] - means[step]);
                layers.add(new AreaChart.Layer(styleOf(user), PageText.name(user), means));
            }
        }
        if (layers.size() < byUser.size()) {
            layers.add(new AreaChart.Layer(REST, "others", rest));
        }
        return layers;
    }

    String styleOf(String user) {
        return users.contains(user) ? "u" + users.indexOf(user) : REST;
    }

    String legend() {
        var legend = new StringBuilder("<p class=\"legend\"><b>Users</b>");
        users.forEach(user -> legend.append(key(styleOf(user), PageText.name(user))));
        return legend + (others > 0 ? key(REST, PageText.count(others, "other")) : "") + "</p>\n";
    }
}
