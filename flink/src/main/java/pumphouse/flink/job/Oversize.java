package pumphouse.flink.job;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import pumphouse.formats.sort.BatchCodec;
import pumphouse.log.NewRecord;
import pumphouse.log.kafka.KafkaSettings;
import pumphouse.rows.Batch;
import pumphouse.rows.Column;
import pumphouse.rows.ObjectColumn;
import pumphouse.sql.plan.Plan;

/** Keeps from Kafka the records that it would refuse: the job would fail, and start again at the same one, for ever. */
public final class Oversize {
    /** Of a record's data. The rest of a batch is for its key and headers. */
    public static final int MOST_BYTES = KafkaSettings.MOST_BATCH_BYTES - (1 << 20);

    /** An error with both of these fits in any format, though every character of its message be escaped. */
    private static final int MOST_DATA_DIGITS = MOST_BYTES - (1 << 20);

    private static final int MOST_MESSAGE_CHARACTERS = 1 << 16;
    private static final int MESSAGE = Plan.ERROR_SCHEMA.names().indexOf("MESSAGE");
    private static final int DATA_ROW = Plan.ERROR_SCHEMA.names().indexOf("DATA_ROW");

    private Oversize() {}

    static boolean fits(NewRecord record) {
        return record.data().length <= MOST_BYTES;
    }

    static String reason(NewRecord record, String destination) {
        return "A row of %s bytes was not written to %s. On a cluster, a row may have %s"
                .formatted(record.data().length, destination, MOST_BYTES);
    }

    /** The rows that may not fit once {@link BatchCodec} has encoded them, which gives less than twice their weight. */
    static IntStream suspectsIn(Batch rows) {
        return IntStream.range(0, rows.size()).filter(row -> 2 * BatchCodec.weight(rows, row) > MOST_BYTES);
    }

    /** The same rows, but that those of {@code error_stream} are cut to fit, and then say so. */
    static Batch cutIfErrors(String stream, Batch rows) {
        if (!stream.equals(Plan.ERROR_STREAM)) {
            return rows;
        }
        Column messages = new ObjectColumn(rows.size());
        Column quotes = new ObjectColumn(rows.size());
        for (int row = 0; row < rows.size(); row++) {
            String message = Objects.toString(rows.column(MESSAGE).get(row), "");
            String digits = Objects.toString(rows.column(DATA_ROW).get(row), "");
            if (message.codePointCount(0, message.length()) > MOST_MESSAGE_CHARACTERS) {
                message = message.substring(0, message.offsetByCodePoints(0, MOST_MESSAGE_CHARACTERS)) + "...";
            }
            if (digits.length() > MOST_DATA_DIGITS) {
                message +=
                        " (DATA_ROW has the first %s of %s bytes)".formatted(MOST_DATA_DIGITS / 2, digits.length() / 2);
                digits = digits.substring(0, MOST_DATA_DIGITS);
            }
            messages.set(row, message);
            quotes.set(row, digits);
        }
        List<Column> columns = new ArrayList<>(rows.columns());
        columns.set(MESSAGE, messages);
        columns.set(DATA_ROW, quotes);
        return new Batch(rows.size(), columns);
    }
}
