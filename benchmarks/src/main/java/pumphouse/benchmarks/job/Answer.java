package pumphouse.benchmarks.job;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import it.unimi.dsi.fastutil.longs.Long2LongMap;
import it.unimi.dsi.fastutil.longs.Long2LongOpenHashMap;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import pumphouse.rows.Batch;
import pumphouse.rows.ObjectColumn;
import pumphouse.rows.WordColumn;

/** A result, reduced to its number of rows and a checksum of all their values that ignores the order of the rows. */
public record Answer(long rows, long checksum) {
    private static final long NULL = 0x5bd1e995_9e3779b9L;
    private static final long MIXER = 0x9e3779b97f4a7c15L;

    /** Spreads every bit of a number over all the others. */
    static long scramble(long number) {
        long mixed = (number ^ (number >>> 31)) * MIXER;
        mixed = (mixed ^ (mixed >>> 29)) * 0xbf58476d1ce4e5b9L;
        return mixed ^ (mixed >>> 32);
    }

    /**
     * Takes a result value by value, in the order of its columns. A timestamp is given as its milliseconds. Its time
     * counts against whoever calls it, so it does as little as it can until {@link #build}.
     */
    public static final class Builder {
        private static final VarHandle WORDS =
                MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

        /** {@link String#hashCode} takes a char at a time, but is kept with the string, and short ones recur. */
        private static final int SHORT_TEXT = 24;

        private static final int CHANGES_PER_CHUNK = 1 << 15;

        private final int keyColumns;

        /** Where there is a key: the hash of each row's key, and then that of the row. */
        private final List<LongBuffer> changes = new ArrayList<>();

        private LongBuffer lastChanges = LongBuffer.allocate(0);
        private byte[] characters = {};
        private long rows;
        private long checksum;
        private long row;
        private long key;
        private int column;

        public Builder() {
            this(0);
        }

        /** If {@code keyColumns} is not 0, a row replaces the one that has the same values in that many first columns. */
        public Builder(int keyColumns) {
            this.keyColumns = keyColumns;
        }

        public Builder add(long value) {
            row = extend(row, value);
            key = ++column == keyColumns ? row : key;
            return this;
        }

        public Builder add(@Nullable String text) {
            return add(hash(text));
        }

        public Builder addNull() {
            return add(NULL);
        }

        public void endRow() {
            endRow(key, row);
            row = 0;
            column = 0;
        }

        /** Takes whole rows. */
        public void addRows(Batch batch) {
            long[] hashes = new long[batch.size()];
            long[] keys = hashes;
            for (int index = 0; index < batch.width(); index++) {
                if (batch.column(index) instanceof WordColumn words) {
                    extend(hashes, words);
                } else {
                    extend(hashes, (ObjectColumn) batch.column(index));
                }
                keys = index + 1 == keyColumns ? hashes.clone() : keys;
            }
            for (int index = 0; index < hashes.length; index++) {
                endRow(keys[index], hashes[index]);
            }
        }

        /** Takes rows that are JSON objects, and closes the parser. */
        public void addRows(JsonParser json) throws IOException {
            try (json) {
                for (JsonToken token = json.nextToken(); token != null; token = json.nextToken()) {
                    switch (token) {
                        case VALUE_NUMBER_INT -> add(json.getLongValue());
                        case VALUE_STRING -> add(json.getText());
                        case VALUE_NULL -> addNull();
                        case END_OBJECT -> endRow();
                        default -> {}
                    }
                }
            }
        }

        public Answer build() {
            if (keyColumns == 0) {
                return new Answer(rows, checksum);
            }
            Long2LongMap lastRows = new Long2LongOpenHashMap();
            for (LongBuffer chunk : changes) {
                for (int index = 0; index < chunk.position(); index += 2) {
                    lastRows.put(chunk.get(index), chunk.get(index + 1));
                }
            }
            return new Answer(
                    lastRows.size(),
                    lastRows.values().longStream().map(Answer::scramble).sum());
        }

        private void endRow(long keyHash, long rowHash) {
            if (keyColumns == 0) {
                checksum += scramble(rowHash);
                rows++;
                return;
            }
            if (!lastChanges.hasRemaining()) {
                lastChanges = LongBuffer.allocate(2 * CHANGES_PER_CHUNK);
                changes.add(lastChanges);
            }
            lastChanges.put(keyHash).put(rowHash);
        }

        private static void extend(long[] hashes, WordColumn column) {
            for (int index = 0; index < hashes.length; index++) {
                hashes[index] = extend(hashes[index], column.nulls()[index] ? NULL : column.values()[index]);
            }
        }

        private void extend(long[] hashes, ObjectColumn column) {
            for (int index = 0; index < hashes.length; index++) {
                hashes[index] = extend(hashes[index], hash((String) column.get(index)));
            }
        }

        private static long extend(long hash, long value) {
            return (hash + value + 1) * MIXER;
        }

        @SuppressWarnings("deprecation") // It takes the low byte of each char, which for these events is all there is.
        private long hash(@Nullable String text) {
            if (text == null || text.length() <= SHORT_TEXT) {
                return text == null ? NULL : text.hashCode();
            }
            int length = text.length();
            characters = characters.length < length ? new byte[2 * length] : characters;
            text.getBytes(0, length, characters, 0);
            long hash = length;
            for (int at = 0; at < length - Long.BYTES; at += Long.BYTES) {
                hash = Long.rotateLeft(hash, 29) + (long) WORDS.get(characters, at) * MIXER;
            }
            return extend(Long.rotateLeft(hash, 29), (long) WORDS.get(characters, length - Long.BYTES));
        }
    }
}
