package symq.app.steps;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import symq.cli.Caller;
import symq.cli.command.Arguments;
import symq.cli.command.Failure;
import symq.model.text.OsText;

/**
 * For {@code bench/fuzz}: the first line is what follows {@code srun}, with tabs between the words. The rest is every file
 * that those name, such as a list of hosts or of programs.
 */
public final class StepsFuzzer {
    private StepsFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) {
        String[] lineAndFile = (OsText.decode(input) + "\n").split("\n", 2);
        try {
            // No argument of a process can hold a NUL.
            Arguments typed = Srun.SYNTAX.parse(List.of((lineAndFile[0] + "\tprogram").split("[\t\0]", -1)));
            if (!typed.operands().isEmpty()) {
                size(StepPlan.read(new SrunOptions(typed, typed), reading(OsText.encode(lineAndFile[1]))));
            }
        } catch (Failure refused) {
            // It names the option.
        }
    }

    private static void size(StepPlan plan) {
        var _ = StepSizer.size(plan.options(), plan.hosts(), StepSizerTest.JOB, 12);
        var _ = plan.streams().of(StepTextsTest.SEAT, StepTextsTest.NAMES, 12);
        var _ = plan.options().all().value("--export").map(list -> StepVariables.exported(list, Map.of("A", "1")));
        var _ = Bindings.read(plan.options()).gpuChoice().of(3, 2).toArray();
        var _ = plan.commands(4);
    }

    private static Caller reading(byte[] file) {
        InvocationHandler answers = (proxy, method, arguments) -> switch (method.getName()) {
            case "read" -> file;
            case "environment" -> Map.of();
            case "isTerminal" -> true;
            default -> InvocationHandler.invokeDefault(proxy, method, arguments);
        };
        return (Caller) Proxy.newProxyInstance(Caller.class.getClassLoader(), new Class<?>[] {Caller.class}, answers);
    }
}
