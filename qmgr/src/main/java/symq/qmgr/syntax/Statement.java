package symq.qmgr.syntax;

import java.util.ArrayList;
import java.util.List;

/**
 * One command, cut into tokens.
 *
 * @param line where it starts in its script
 * @param unclosed whether a quote in it was left open
 */
public record Statement(int line, String text, List<Token> tokens, boolean unclosed) {
    /**
     * @param sign a comma or an assignment's operator, outside quotes
     * @param glued whether no space comes before it
     */
    public record Token(String text, boolean sign, boolean glued) {
        public boolean isComma() {
            return sign && text.equals(",");
        }

        public boolean isOperator() {
            return sign && !isComma();
        }
    }

    /** As a shell would split it, for another command's arguments. */
    public List<String> words() {
        var words = new ArrayList<String>();
        tokens.forEach(
                token -> words.add((token.glued() && !words.isEmpty() ? words.removeLast() : "") + token.text()));
        return words;
    }

    public List<String> wordsAfter(int count) {
        return words().stream().skip(count).toList();
    }
}
