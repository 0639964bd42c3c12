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
        "Q0, 138000, 23f99547fd55834e",
        "Q1, 138000, de8da2850934deae",
        "Q2, 598, 91c92c0e7f50e1ca",
        "Q3, 959, 4c89284eb3d61131",
        "Q4, 5, 7dfbff5bcade0748",
        "Q5, 12, 7ebf3b689c095d56",
        "Q7, 2, 4ff065b767119955",
        "Q8, 1263, 4aa43eedb292f785",
        "Q9, 8410, c4bf6672ac6c7a8f",
        "Q10, 138000, 7de1c7d0510d3ed0",
        "Q11, 2926, b2be361517aeb4e6",
        "Q13, 83965, 8fb91ca731055dc1",
        "Q14, 38895, bb5048bb9ee4ceee",
        "Q15, 1, e819f6881fe2c29f",
        "Q16, 9992, fa708ae09814104e",
        "Q17, 9000, 15e7054397ec83a3",
        "Q18, 42814, 622c0f10c69a1bf",
        "Q19, 65872, d0255a0af3d0f9f6",
        "Q20, 22912, 435f0cd8cc13a70e",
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
