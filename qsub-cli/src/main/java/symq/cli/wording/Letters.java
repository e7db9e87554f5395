package symq.cli.wording;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import symq.model.job.Labels;

/** PBS's letters for when mail is sent and which files are kept. */
public final class Letters {
    private Letters() {}

    public static String ofMail(List<Labels.MailOccasion> occasions) {
        return occasions.isEmpty() ? "a" : occasions.stream().map(Letters::of).collect(Collectors.joining());
    }

    public static String ofKept(List<Labels.KeptFile> files) {
        return files.isEmpty() ? "n" : files.stream().map(Letters::of).collect(Collectors.joining());
    }

    /** Letters that stand for none, as {@code n} and Torque's {@code p} do, are passed over. */
    public static List<Labels.MailOccasion> mail(String letters) {
        List<Labels.MailOccasion> occasions = read(letters, Labels.MailOccasion.values(), Letters::of);
        return occasions.isEmpty() ? List.of(Labels.MailOccasion.NEVER) : occasions;
    }

    public static List<Labels.KeptFile> kept(String letters) {
        return read(letters, Labels.KeptFile.values(), Letters::of);
    }

    private static <T> List<T> read(String letters, T[] all, Function<T, String> letterOf) {
        return letters.chars()
                .distinct()
                .mapToObj(Character::toString)
                .flatMap(letter ->
                        Stream.of(all).filter(each -> letterOf.apply(each).equals(letter)))
                .toList();
    }

    private static String of(Labels.MailOccasion occasion) {
        return switch (occasion) {
            case NEVER -> "n";
            case BEGIN -> "b";
            case END -> "e";
            case ABORT -> "a";
            case FAILURE -> "f";
            case EACH_TASK -> "j";
        };
    }

    private static String of(Labels.KeptFile file) {
        return switch (file) {
            case STDOUT -> "o";
            case STDERR -> "e";
            case DIRECT -> "d";
        };
    }
}
