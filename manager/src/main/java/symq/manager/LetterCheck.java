package symq.manager;

import java.util.List;
import symq.model.User;
import symq.model.request.Reason;
import symq.model.request.Refusal;
import symq.model.request.Request;
import symq.model.state.State;
import symq.planner.admission.Admission;
import symq.sitefile.SiteFile;
import symq.spool.requests.Letter;

/** What a command checks before it sends a request, checked again, since a request file need not come from one. */
public final class LetterCheck {
    private LetterCheck() {}

    public static List<Reason> problemsWith(State state, User sender, Letter letter) {
        return switch (letter) {
            case Letter.Submission submission -> Admission.problemsWith(submission.spec(), submission.payload());
            // Reading a site takes time, which not everyone may have a manager spend.
            case Letter.Change(Request.ApplySite apply)
            when !Admission.isOperator(state, sender) ->
                Admission.decide(state, sender, apply).answer().refusals().stream()
                        .map(Refusal::reason)
                        .toList();
            case Letter.Change(Request.ApplySite apply) ->
                SiteFile.problemWith(apply.site())
                        .<Reason>map(why -> new Reason.Reported(Reason.Reporter.SITE_FILE, why))
                        .stream()
                        .toList();
            case Letter.Change _ -> List.of();
        };
    }
}
