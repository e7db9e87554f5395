package symq.cli.option;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import symq.cli.command.Failure;
import symq.model.Limits;
import symq.model.resource.Features;

/** Reads {@code ib&(avx2|avx512)}. Neither operator binds tighter: they apply from left to right. */
public final class FeatureExpression {

    private final String text;
    private final String ands;
    private final Function<String, Failure> refusal;
    private int at;
    private int names;

    private FeatureExpression(String text, String ands, Function<String, Failure> refusal) {
        this.text = text;
        this.ands = ands;
        this.refusal = refusal;
    }

    /** @param alsoAnd what the dialect may write for {@code &} */
    public static Features read(String text, char alsoAnd, Function<String, Failure> refusal) {
        var reader = new FeatureExpression(text, "&" + alsoAnd, refusal);
        Features features = reader.sequence(0);
        if (reader.at < text.length()) {
            throw reader.malformed();
        }
        if (depth(features) > Limits.FEATURE_DEPTH) {
            throw reader.tooDeep();
        }
        return features;
    }

    private Features sequence(int parentheses) {
        Features result = operand(parentheses);
        while (true) {
            if (takes(ands)) {
                result = result.and(operand(parentheses));
            } else if (takes("|")) {
                result = or(result, operand(parentheses));
            } else {
                return result;
            }
        }
    }

    private Features operand(int parentheses) {
        if (takes("(")) {
            if (parentheses == Limits.FEATURE_DEPTH) {
                throw tooDeep();
            }
            Features inner = sequence(parentheses + 1);
            if (!takes(")")) {
                throw malformed();
            }
            return inner;
        }
        int start = at;
        while (at < text.length() && (ands + "|() ").indexOf(text.charAt(at)) < 0) {
            at++;
        }
        String name = text.substring(start, at);
        if (!Limits.isName(name)) {
            throw malformed();
        }
        if (++names > Limits.FEATURES_PER_CONDITION) {
            throw refusal.apply("the limit is " + Limits.FEATURES_PER_CONDITION + " features");
        }
        return new Features.Has(name);
    }

    /** Passes over blanks, and over one of these characters if it comes next. */
    private boolean takes(String characters) {
        while (text.startsWith(" ", at)) {
            at++;
        }
        boolean next = at < text.length() && characters.indexOf(text.charAt(at)) >= 0;
        at += next ? 1 : 0;
        return next;
    }

    private static Features or(Features left, Features right) {
        List<Features> parts = Stream.of(left, right)
                .flatMap(each -> each instanceof Features.OneOf(var inner) ? inner.stream() : Stream.of(each))
                .distinct()
                .toList();
        return parts.size() == 1 ? parts.getFirst() : new Features.OneOf(parts);
    }

    private static int depth(Features features) {
        List<Features> parts = switch (features) {
            case Features.Has _ -> List.of();
            case Features.AllOf(var all) -> all;
            case Features.OneOf(var some) -> some;
        };
        return parts.stream().mapToInt(part -> 1 + depth(part)).max().orElse(0);
    }

    private Failure malformed() {
        return refusal.apply("expected names of features, joined by & or | and grouped by ( ), as in ib&(avx2|avx512)");
    }

    private Failure tooDeep() {
        return refusal.apply("the limit is " + Limits.FEATURE_DEPTH + " levels of grouping");
    }
}
