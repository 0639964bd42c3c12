package pumphouse.sql.syntax;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import pumphouse.sql.Names;
import pumphouse.sql.text.Span;

/** Phrases that error messages share. */
public final class Wording {
    private static final int LONGEST_EXCERPT = 60;
    private static final int LONGEST_LIST = 12;

    private Wording() {}

    /** The text of a span on one line, cut short if it is long. */
    public static String excerpt(Span span) {
        int end = Math.min(span.end(), span.start() + LONGEST_EXCERPT);
        String text = span.text().content().substring(span.start(), end);
        return text.replaceAll("[\\s\\p{Cc}]+", " ") + (end < span.end() ? "..." : "");
    }

    /** As in "a, b or c". A long list is cut short. */
    public static String list(Collection<String> items, String conjunction) {
        List<String> shown = new ArrayList<>(items.stream().limit(LONGEST_LIST).toList());
        if (items.size() > LONGEST_LIST) {
            shown.add((items.size() - LONGEST_LIST) + " more");
        }
        if (shown.size() < 2) {
            return String.join("", shown);
        }
        String last = shown.remove(shown.size() - 1);
        return String.join(", ", shown) + " " + conjunction + " " + last;
    }

    /** As in "1 column" and "2 columns". */
    public static String count(int number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }

    /** A hint for a name that was not found: its near misses, or else all the {@code plural} that there are. */
    public static String suggest(String name, Collection<String> candidates, String plural) {
        List<String> quoted = candidates.stream().distinct().map(Names::quote).toList();
        List<String> alike = candidates.stream()
                .filter(name::equalsIgnoreCase)
                .distinct()
                .map(Names::quote)
                .toList();
        if (!alike.isEmpty()) {
            return "Did you mean " + list(alike, "or") + "?";
        }
        return closest(name, candidates)
                .map(match -> "Did you mean " + Names.quote(match) + "?")
                .orElseGet(() -> quoted.isEmpty()
                        ? "There are no " + plural + " here."
                        : "The " + plural + " here are " + list(quoted, "and") + ".");
    }

    /** The candidate that {@code word} is most likely a slip for, if any is near enough. */
    public static Optional<String> closest(String word, Collection<String> candidates) {
        String folded = word.toUpperCase(Locale.ROOT);
        int least = (word.length() < 4 ? 1 : 2) + 1;
        String best = null;
        for (String candidate : candidates) {
            if (Math.abs(candidate.length() - word.length()) < least) {
                int distance = editDistance(folded, candidate.toUpperCase(Locale.ROOT));
                if (distance < least && distance < Math.min(word.length(), candidate.length())) {
                    least = distance;
                    best = candidate;
                }
            }
        }
        return Optional.ofNullable(best);
    }

    /** How many letters must be added, removed, changed or swapped with a neighbour. */
    private static int editDistance(String from, String to) {
        int[][] cost = new int[from.length() + 1][to.length() + 1];
        for (int i = 0; i <= from.length(); i++) {
            for (int j = 0; j <= to.length(); j++) {
                if (i == 0 || j == 0) {
                    cost[i][j] = i + j;
                    continue;
                }
                int change = from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1;
                cost[i][j] = Math.min(cost[i - 1][j - 1] + change, Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
                if (i > 1
                        && j > 1
                        && from.charAt(i - 1) == to.charAt(j - 2)
                        && from.charAt(i - 2) == to.charAt(j - 1)) {
                    cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
                }
            }
        }
        return cost[from.length()][to.length()];
    }
}
