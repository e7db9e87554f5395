package symq.app;

import symq.model.User;
import symq.model.site.Site;
import symq.spool.disk.SystemGroups;
import symq.spool.json.Json;

/** Has a second core do the slow first use of what every command needs, while the JVM's main thread reads its request. */
final class HeadStart {
    private HeadStart() {}

    static void take() {
        Thread.ofPlatform().name("head-start").daemon().start(() -> {
            // The parser's constants, and the model's annotations.
            var _ = Json.read(Json.write(Site.Settings.DEFAULT), Site.Settings.class);
            // The links to the C library.
            var _ = SystemGroups.addedTo(new User(0, "root"));
        });
    }
}
