package pumphouse.sql.redshift;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import pumphouse.sql.text.ErrorCode;
import pumphouse.sql.text.Span;
import pumphouse.sql.text.SqlException;

/**
 * Generated SQL in which each piece knows the user's words that it stands for. Fragments share their parts, so joining
 * them copies no text.
 *
 * @param length of the whole, with a blank after each piece
 */
record Fragment(String text, Span origin, List<Fragment> following, long length) {
    private static final int LONGEST = 1 << 20;

    Fragment {
        if (length > LONGEST) {
            throw new SqlException(
                    ErrorCode.LIMIT_EXCEEDED,
                    origin,
                    "With its names written out, the view is over 1 MB of SQL",
                    "Split it into several views.");
        }
    }

    static Fragment of(Token token) {
        return of(token.text(), token.span());
    }

    static Fragment of(String text, Span origin) {
        return new Fragment(text, origin, List.of(), text.length() + 1L);
    }

    /** Always in quotes, since a view folds a bare name to lower case and a query to upper. */
    static String quoted(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    /** Takes at least one. */
    static Fragment join(List<Fragment> parts) {
        return new Fragment(
                "",
                parts.get(0).origin,
                List.copyOf(parts),
                1 + parts.stream().mapToLong(Fragment::length).sum());
    }

    /** The template, with a part for each {@code ?} in it. */
    static Fragment fill(String template, Span origin, Fragment... parts) {
        String[] between = template.split("\\?", -1);
        List<Fragment> all = new ArrayList<>();
        for (int index = 0; index < parts.length; index++) {
            all.add(of(between[index], origin));
            all.add(parts[index]);
        }
        all.add(of(between[parts.length], origin));
        return join(all);
    }

    /** The pieces that have text, in order. */
    List<Fragment> pieces() {
        List<Fragment> pieces = new ArrayList<>();
        Deque<Fragment> waiting = new ArrayDeque<>(List.of(this));
        while (!waiting.isEmpty()) {
            Fragment next = waiting.pop();
            if (!next.text.isBlank()) {
                pieces.add(next);
            }
            for (int index = next.following.size() - 1; index >= 0; index--) {
                waiting.push(next.following.get(index));
            }
        }
        return pieces;
    }
}
