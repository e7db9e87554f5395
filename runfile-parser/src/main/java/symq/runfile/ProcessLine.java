package symq.runfile;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import symq.model.resource.Ranks;

/** Reads one {@code [COUNT:] program [arguments] [| PROCESSORS] [+DISTANCE]}. */
final class ProcessLine {
    private static final int MOST_PROCESSOR = 999_999_999;
    private static final int MOST_HOPS = 1_000_000;
    private static final Pattern LIKE_WISH = Pattern.compile("\\+([-.]?\\d[\\d.,]*)?");

    /** @param plain whether it was written with no quote or backslash */
    private record Word(String text, int start, boolean plain) {
        boolean isLikeWish() {
            return plain && LIKE_WISH.matcher(text).matches();
        }
    }

    private final SourceText source;
    private final String text;
    private final int end;
    private int at;

    ProcessLine(SourceText source, int start) {
        this.source = source;
        this.text = source.text();
        this.end = source.lineEnd(start);
        this.at = start;
    }

    /**
     * @param room how many more processes the file may have
     * @param anchor of a wish that names none itself
     * @param pinned the line that pins each processor so far, to which this line's are added
     */
    RunFile.Line read(int number, int room, @Nullable Integer anchor, Map<Integer, Integer> pinned) {
        int start = at;
        int count = readCount();
        if (count > room) {
            throw source.fault(start, "a run file may have at most " + RunFile.MOST_PROCESSES + " processes");
        }
        int program = skipBlanks();
        List<Word> words = readWords();
        Word wish = !words.isEmpty() && words.getLast().isLikeWish() ? words.removeLast() : null;
        if (words.isEmpty() || words.getFirst().text().isEmpty()) {
            throw source.fault(program, "expected a program");
        }
        List<Integer> pins = List.of();
        Integer near = anchor;
        if (take('|')) {
            if (wish != null) {
                throw source.fault(wish.start(), "a wish goes after the processor; quote this if it is an argument");
            }
            int list = skipBlanks();
            pins = readProcessors();
            wish = readWishAfterPins();
            if (wish == null) {
                pin(pins, count, number, list, pinned);
            } else if (pins.size() == 1) {
                near = pins.getFirst();
                pins = List.of();
            } else {
                throw source.fault(list, "a wish has one processor as its anchor; to pin these, drop " + wish.text());
            }
        }
        return new RunFile.Line(
                new Ranks.Line(number, count, pins, wish == null ? null : new Ranks.Wish(hops(wish), near)),
                words.stream().map(Word::text).toList(),
                program);
    }

    private int readCount() {
        int start = at;
        boolean negative = take('-');
        String digits = readDigits();
        skipBlanks();
        if (!take(':')) {
            at = start;
            return 1;
        }
        int count = Numbers.saturated(digits);
        if (negative || count == 0) {
            throw source.fault(start, "the count must be 1 or more; put # before a line to leave it out");
        }
        return count;
    }

    private List<Word> readWords() {
        var words = new ArrayList<Word>();
        for (skipBlanks(); !endsWord(); skipBlanks()) {
            int start = at;
            var word = new StringBuilder();
            while (!endsWord()) {
                char next = text.charAt(at++);
                if (next == '"' || next == '\'') {
                    readQuoted(next, word);
                } else if (next != '\\') {
                    word.append(next);
                } else if (source.skipBlanks(at, end) < end) {
                    word.append(text.charAt(at++));
                } else {
                    throw source.fault(at - 1, "a process takes one line, which a backslash does not continue");
                }
            }
            words.add(new Word(word.toString(), start, word.length() == at - start));
        }
        return words;
    }

    private boolean endsWord() {
        return at == end || "#|".indexOf(text.charAt(at)) >= 0 || SourceText.isBlank(text.codePointAt(at));
    }

    private void readQuoted(char quote, StringBuilder word) {
        int opened = at - 1;
        while (!take(quote)) {
            if (at == end) {
                throw source.fault(opened, "this quote is not closed");
            }
            if (quote == '"' && (text.startsWith("\\\"", at) || text.startsWith("\\\\", at))) {
                at++;
            }
            word.append(text.charAt(at++));
        }
    }

    private List<Integer> readProcessors() {
        var processors = new ArrayList<Integer>();
        do {
            int start = skipBlanks();
            int first = readProcessor();
            int last = take('-') ? readProcessor() : first;
            if (last < first) {
                throw source.fault(start, "this range runs backwards; write %d-%d".formatted(last, first));
            }
            if (processors.size() + last - first >= RunFile.MOST_PROCESSES) {
                throw source.fault(start, "a run file may pin at most " + RunFile.MOST_PROCESSES + " processors");
            }
            IntStream.rangeClosed(first, last).forEach(processors::add);
        } while (take(','));
        return List.copyOf(processors);
    }

    private int readProcessor() {
        int start = skipBlanks();
        String digits = readDigits();
        if (digits.isEmpty()) {
            throw source.fault(start, "expected a processor's number; there is no shell, so quote a | in an argument");
        }
        if (text.startsWith("+", at)) {
            throw source.fault(at, "put a blank before the wish");
        }
        int processor = Numbers.saturated(digits);
        if (processor > MOST_PROCESSOR) {
            throw source.fault(start, "no site has a processor with such a number");
        }
        skipBlanks();
        return processor;
    }

    private @Nullable Word readWishAfterPins() {
        List<Word> rest = readWords();
        Word wish = !rest.isEmpty() && rest.getFirst().isLikeWish() ? rest.removeFirst() : null;
        if (!rest.isEmpty() || text.startsWith("|", at)) {
            throw source.fault(
                    rest.isEmpty() ? at : rest.getFirst().start(),
                    "only +DISTANCE may follow the processors, which are listed like 4,6,8-11");
        }
        return wish;
    }

    private void pin(List<Integer> pins, int count, int number, int list, Map<Integer, Integer> pinned) {
        if (pins.size() != count) {
            throw source.fault(
                    list,
                    "the line's count is %d, so it must pin as many processors, not %d".formatted(count, pins.size()));
        }
        for (int processor : pins) {
            Integer earlier = pinned.put(processor, number);
            if (earlier != null) {
                throw source.fault(
                        list, "processor %d is pinned twice, first on line %d".formatted(processor, earlier));
            }
        }
    }

    private int hops(Word wish) {
        String digits = wish.text().substring(1);
        if (!digits.matches("\\d+") || Numbers.saturated(digits) > MOST_HOPS) {
            throw source.fault(
                    wish.start(), "a wish is 0 to " + MOST_HOPS + " hops, as in +2; quote this if it is an argument");
        }
        return Numbers.saturated(digits);
    }

    private String readDigits() {
        int start = at;
        while (at < end && text.charAt(at) >= '0' && text.charAt(at) <= '9') {
            at++;
        }
        return text.substring(start, at);
    }

    private int skipBlanks() {
        at = source.skipBlanks(at, end);
        return at;
    }

    private boolean take(char wanted) {
        boolean found = at < end && text.charAt(at) == wanted;
        at += found ? 1 : 0;
        return found;
    }
}
