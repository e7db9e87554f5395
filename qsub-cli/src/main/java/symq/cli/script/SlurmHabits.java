package symq.cli.script;

import java.util.Map;
import java.util.regex.Pattern;
import symq.cli.command.Setting;
import symq.cli.option.OptionContext;
import symq.cli.slurm.SlurmJobSyntax;

/** Recognises Slurm's options where {@code qsub}'s are expected, and points to {@code sbatch}. */
final class SlurmHabits {
    private static final String POINTER =
            "is Slurm's; use sbatch, which is in the directory that symq slurm-path prints, or #SBATCH lines";

    /** The letters that both have, with the values that only Slurm's takes. */
    private static final Map<String, Pattern> LOOKALIKES = Map.of(
            "-c", Pattern.compile("\\d+"),
            "-C", Pattern.compile("\\[?[a-z][\\w&|,*\\]-]*"),
            "-t", Pattern.compile("(\\d+-)?\\d+:\\d\\d:\\d\\d|\\d+:\\d\\d"),
            "-p", Pattern.compile("[A-Za-z][\\w,.-]*"),
            "-J", Pattern.compile("[A-Za-z].*"),
            "-a", Pattern.compile("\\d+[-,][\\d,:%-]+"),
            "-d", Pattern.compile("singleton|after[a-z]*:\\d.*"));

    /** For what is most often changed with {@code --again}, which {@code sbatch} lacks. */
    private static final Map<String, String> OWN_FORMS = Map.of(
            "--mem", "-l mem=8gb",
            "--time", "-l walltime=4:00:00",
            "--cpus-per-task", "-l ncpus=4",
            "--gres", "-l ngpus=1",
            "--gpus", "-l ngpus=1",
            "--partition", "-q QUEUE");

    private SlurmHabits() {}

    /** Whether it is one. If so, it has been added to the context's problems. */
    static boolean refuses(Setting option, OptionContext context) {
        if (option.name().equals("-N") && option.value().matches("\\d{1,3}")) {
            context.warn().accept("-N " + option.value() + " names the job; as a number of nodes it " + POINTER);
        }
        Pattern slurms = LOOKALIKES.get(option.name());
        boolean habit = slurms != null && slurms.matcher(option.value()).matches();
        if (habit) {
            context.problems().add(option.illegal("in this form the option " + POINTER));
        }
        return habit;
    }

    /** What is to follow the refusal of an option that {@code qsub} does not have. */
    static String adviceOn(String option) {
        return SlurmJobSyntax.SBATCH.has(option)
                ? ": it " + POINTER + (OWN_FORMS.containsKey(option) ? "; qsub's form is " + OWN_FORMS.get(option) : "")
                : "";
    }
}
