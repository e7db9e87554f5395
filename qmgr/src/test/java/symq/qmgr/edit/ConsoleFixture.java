package symq.qmgr.edit;

import java.nio.charset.StandardCharsets;
import java.util.List;
import symq.model.User;
import symq.model.event.Event;
import symq.model.event.Learning;
import symq.model.request.Request;
import symq.model.site.Site;
import symq.model.state.Replay;
import symq.model.state.State;
import symq.planner.admission.Admission;
import symq.qmgr.syntax.Directive;
import symq.qmgr.syntax.Noun;
import symq.qmgr.syntax.Script;
import symq.qmgr.syntax.Statement;
import symq.qmgr.syntax.Verb;
import symq.sitefile.SiteFile;

/** A site that files and typed commands change, through the real admission. */
abstract class ConsoleFixture {
    static final User OWNER = new User(1, "ops");

    State state = founded();

    static State founded() {
        return Replay.replay(State.EMPTY, new Event.Founded(OWNER, true, Learning.NONE));
    }

    static Site parse(String file) {
        return SiteFile.parse("site.toml", file.getBytes(StandardCharsets.UTF_8));
    }

    void file(String text) {
        state = Replay.replay(
                state,
                Admission.decide(state, OWNER, new Request.ApplySite(parse(text), null, null))
                        .events());
    }

    Site type(String script) {
        for (Statement statement : Script.parse(script)) {
            List<Statement.Token> tokens = statement.tokens();
            Directive directive = Directive.parse(
                    Verb.of(tokens.get(0).text()),
                    Noun.of(tokens.get(1).text()),
                    tokens.subList(2, tokens.size()),
                    "symq");
            var request = new Request.ApplySite(SiteEdit.apply(state, directive), state.site(), "typed");
            state = Replay.replay(state, Admission.decide(state, OWNER, request).events());
        }
        return state.site();
    }
}
