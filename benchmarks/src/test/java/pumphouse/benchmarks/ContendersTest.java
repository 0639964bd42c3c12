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
import pumphouse.benchmarks.job.NexmarkQuery;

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

    /** Each answer is the one that Flink SQL gives for the same events. */
    @ParameterizedTest
    @CsvSource({
        "Q0, 138000, 4effe8b0696c1ca0",
        "Q1, 138000, 90adcbc6d1ec573d",
        "Q2, 598, 91c92c0e7f50e1ca",
        "Q3, 959, 4c89284eb3d61131",
        "Q4, 5, 7dfbff5bcade0748",
        "Q5, 12, 7ebf3b689c095d56",
        "Q7, 2, 14185117d5cf6eb2",
        "Q8, 1263, 4aa43eedb292f785",
        "Q9, 8410, 702c782bcacc4f94",
        "Q10, 138000, c7a93d181ece8ff5",
        "Q11, 2926, b2be361517aeb4e6",
        "Q13, 83965, 8fb91ca731055dc1",
        "Q14, 38895, 54c3effaca7723d3",
        "Q15, 1, e819f6881fe2c29f",
        "Q16, 9992, fa708ae09814104e",
        "Q17, 9000, 15e7054397ec83a3",
        "Q18, 42814, cec68dd64413a3e4",
        "Q19, 65872, c74ea33acab62ef7",
        "Q20, 22912, cefd309ff2591c4a",
        "Q21, 131058, 23ab1371f8c30903",
        "Q22, 138000, adb16c24a577a28b"
    })
    void pumphouseAnswersNexmarkAsFlinkDoes(NexmarkQuery query, long rows, String checksum) throws Exception {
        assertThat(Contender.PUMPHOUSE.run(query, query.laps(3, 50_000)).answer())
                .isEqualTo(new Answer(rows, Long.parseUnsignedLong(checksum, 16)));
    }

    @Test
    void aRowReplacesTheOneWithItsKey() {
        Answer.Builder answer = new Answer.Builder(1);
        answer.add(1).add(9).endRow();
        answer.add(3).add(4).endRow();
        answer.add(1).add(2).endRow();

        assertThat(answer.build()).isEqualTo(answerOf(1, 2, 3, 4));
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
