package pumphouse.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import pumphouse.benchmarks.job.Answer;
import pumphouse.benchmarks.job.Job;
import pumphouse.benchmarks.job.Laps;

class ContendersTest {
    @ParameterizedTest
    @CsvSource({
        "TRAFFIC, PUMPHOUSE",
        "TRAFFIC, TWO_THREADS",
        "NARROW_FEW_KEYS, PUMPHOUSE",
        "NARROW_MANY_KEYS, PUMPHOUSE"
    })
    void pumphouseAgreesWithTheLoop(Job job, Contender contender) throws Exception {
        Laps laps = job.laps(7, 10_000);

        Answer answer = contender.run(job, laps).answer();

        assertThat(answer)
                .isEqualTo(Contender.LOOP.run(job, job.laps(1, 70_000)).answer());
        assertThat(answer.rows()).isGreaterThan(1_000);
        assertThat(laps.nanos()).hasSize(7);
    }

    @Test
    void theChecksumIgnoresTheOrderOfRowsAndNothingElse() {
        Answer answer = answerOf(1, 2, 3, 4);

        assertThat(answerOf(3, 4, 1, 2)).isEqualTo(answer);
        assertThat(List.of(answerOf(2, 1, 3, 4), answerOf(1, 4, 3, 2), answerOf(1, 2, 3, 5)))
                .doesNotContain(answer);
    }

    @Test
    void anotherAnswerFailsTheRun() {
        Measurement measurement = new Measurement("One", 1, List.of(1L), answerOf(1, 2));

        assertThatThrownBy(() -> measurement.checkAgainst("Two", answerOf(1, 3)))
                .hasMessageStartingWith("The answers differ");
    }

    private static Answer answerOf(long... pairs) {
        Answer.Builder answer = new Answer.Builder();
        for (int index = 0; index < pairs.length; index += 2) {
            answer.add(pairs[index]).add(pairs[index + 1]).endRow();
        }
        return answer.build();
    }
}
