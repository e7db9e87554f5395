package symq.accounting;

import java.util.List;
import symq.model.outcome.Cause;

/** How a front end words the causes of an end, for the index's column {@code remark}. */
public interface RemarkWords {
    String of(List<Cause> causes);
}
