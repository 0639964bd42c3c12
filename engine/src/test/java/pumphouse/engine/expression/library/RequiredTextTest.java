package pumphouse.engine.expression.library;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class RequiredTextTest {
    private static final List<String> PARTS = List.of(
            "a", "b", "ab", "=", "\\.", "\\\\", "\\[", "\\d", "\\b", ".", "^", "$", "|", "?", "*", "+", "{2}", "{0,1}",
            "(", ")", "(?:", "(?i)", "(?=", "(a|^)", "[ab]", "[^a]", "[]a]", "[a\\]b]", "[a[b]]", "]", "\\1", "😀");
    private static final List<String> CHARACTERS = List.of("a", "b", "A", "=", ".", "\\", "[", "]", "1", "😀");

    @Test
    void findsTheTextAndHowFarAMatchReachesBeforeIt() {
        assertThat(RequiredText.of("(&|^)id=([^&]*)")).isEqualTo(new RequiredText("id=", 10));
        assertThat(RequiredText.of("\\w+@example\\.coms?")).isEqualTo(new RequiredText("@example.com", -1));
    }

    @Test
    void skippingAheadChangesNoMatch() {
        Random random = new Random(1);
        int skips = 0;
        for (int round = 0; round < 20_000; round++) {
            String regex = pick(random, PARTS, 1 + random.nextInt(6));
            Pattern pattern;
            try {
                pattern = Pattern.compile(regex);
            } catch (PatternSyntaxException invalid) {
                continue;
            }
            RequiredText required = RequiredText.of(regex);
            for (int attempt = 0; attempt < 10; attempt++) {
                String subject = pick(random, CHARACTERS, random.nextInt(14));
                int start = required.earliestStart(subject, 0);
                skips += start > 0 ? 1 : 0;
                String found = start == RequiredText.NOWHERE ? "none" : firstMatch(pattern.matcher(subject), start);
                assertThat(found).as("%s in %s", regex, subject).isEqualTo(firstMatch(pattern.matcher(subject), 0));
            }
        }
        assertThat(skips).isGreaterThan(1_000);
    }

    private static String firstMatch(Matcher matcher, int from) {
        return matcher.find(from) ? matcher.start() + "-" + matcher.end() : "none";
    }

    private static String pick(Random random, List<String> choices, int count) {
        return random.ints(count, 0, choices.size()).mapToObj(choices::get).collect(Collectors.joining());
    }
}
