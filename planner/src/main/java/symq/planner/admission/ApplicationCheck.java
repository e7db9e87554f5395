package symq.planner.admission;

import java.util.List;
import java.util.stream.IntStream;
import symq.model.Limits;
import symq.model.job.Application;
import symq.model.job.Component;
import symq.model.resource.Resources;
import symq.model.text.Sizes;
import symq.model.text.Times;

/** The bounds of an application in a request, which need not come from a front end. */
final class ApplicationCheck {
    private ApplicationCheck() {}

    static boolean isSound(Application application, Resources resources) {
        List<Component> components = application.components();
        return !components.isEmpty()
                && components.size() <= Limits.COMPONENTS
                && components.stream().mapToLong(each -> each.inputs().size()).sum() <= Limits.CONNECTIONS
                && components.stream().map(Component::name).distinct().count() == components.size()
                && IntStream.range(0, components.size()).allMatch(index -> isSound(components.get(index), index))
                && resources.processors() == 1
                && resources.gpus() == 0
                && resources.ranks() == null;
    }

    private static boolean isSound(Component component, int index) {
        boolean single =
                component.run() == Component.Run.SERIAL || component.granularity() == Component.Granularity.FINE;
        return Limits.isName(component.name())
                && component.paradigm().length() <= Limits.LABEL_CHARS
                && component.processors() >= 1
                && component.processors() <= (single ? 1 : Limits.PROCESSORS_PER_COMPONENT)
                && !component.work().isNegative()
                && component.work().compareTo(Times.MAX) <= 0
                && component.inputs().stream()
                        .allMatch(input -> input.from() >= 0
                                && input.from() < index
                                && input.bytes() >= 0
                                && input.bytes() <= Sizes.MAX_BYTES);
    }
}
