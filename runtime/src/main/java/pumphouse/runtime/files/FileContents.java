package pumphouse.runtime.files;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import pumphouse.sql.plan.Options;
import pumphouse.sql.plan.RecordLayout;
import pumphouse.sql.text.Span;
import pumphouse.sql.text.SqlText;

/**
 * The first {@link FileRecords} of a file that is held in memory.
 *
 * @param faults a message for each record that could not be read
 * @param isWhole false if the file has more, or holds too much once it is unpacked
 */
public record FileContents(List<byte[]> records, List<String> faults, boolean isWhole) {
    public static final int MOST_RECORDS = 500_000;
    public static final int MOST_BYTES = 48 << 20;

    /** Ends the sentence "The file has", for one that is not whole. */
    public static final String EXCESS = "over %d records, over %d MB of them, or one over %d MB"
            .formatted(MOST_RECORDS, MOST_BYTES >> 20, FileRecords.LARGEST_RECORD >> 20);

    /** Stops the reading. */
    private static final class Full extends RuntimeException {}

    /**
     * Reads no more than {@link #MOST_RECORDS} and {@link #MOST_BYTES}.
     *
     * @param source as in {@link FileRecords}
     * @throws InputException if the file cannot be read at all
     */
    public static FileContents read(String name, byte[] content, @Nullable RecordLayout source) {
        List<byte[]> records = new ArrayList<>();
        List<String> faults = new ArrayList<>();
        AtomicLong bytes = new AtomicLong();
        FileRecords.Destination destination = record -> {
            if (record.length > FileRecords.LARGEST_RECORD
                    || records.size() == MOST_RECORDS
                    || bytes.addAndGet(record.length) > MOST_BYTES) {
                throw new Full();
            }
            records.add(record);
        };
        try {
            new FileRecords(source, new Options(Map.of(), new Span(new SqlText(name, ""), 0, 0)))
                    .read(Input.finished(name, () -> new ByteArrayInputStream(content)), destination, fault -> {
                        if (faults.size() == MOST_RECORDS || bytes.addAndGet(fault.length()) > MOST_BYTES) {
                            throw new Full();
                        }
                        faults.add(fault);
                    });
            return new FileContents(records, faults, true);
        } catch (Full full) {
            return new FileContents(records, faults, false);
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
    }

    /** The faults of what is not among the records. The others come up again when their records are decoded. */
    public List<String> omissions() {
        return faults.stream()
                .filter(fault -> fault.endsWith(FileRecords.LEFT_OUT))
                .toList();
    }
}
