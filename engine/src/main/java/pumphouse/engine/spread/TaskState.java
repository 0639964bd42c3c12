package pumphouse.engine.spread;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;
import pumphouse.engine.Part;
import pumphouse.engine.state.Frozen;
import pumphouse.engine.state.SavedState;
import pumphouse.engine.state.StateInput;
import pumphouse.engine.state.StateOutput;
import pumphouse.engine.state.StateSink;
import pumphouse.sql.Explain;

/**
 * A copy of one task's state, which any thread may turn into bytes, one key group at a time. The bytes of each key group
 * stand alone, so a task may be restored from those of any number of earlier tasks.
 *
 * <p>They hold a format version, the generation and a digest of its plan, and then for each operator its part, its
 * number, what it shares among key groups and its entries in this one.
 */
public final class TaskState {
    /** The owner of what a task keeps for itself, which every generation takes over. */
    static final Key OWN = new Key(Part.of(""), 0);

    private static final int FORMAT_VERSION = 1;

    private final Blueprint blueprint;
    private final Map<Key, List<Frozen>> frozen;
    private @Nullable Map<Key, List<StateSink>> written;
    private long digest;

    /** Operator number {@code index} of a part. */
    record Key(Part part, int index) {}

    TaskState(Blueprint blueprint, Map<Key, List<Frozen>> frozen) {
        this.blueprint = blueprint;
        this.frozen = frozen;
    }

    /** State that belongs to no key, for the first task of a stage. It is read back as one entry. */
    static Frozen inFirstKeyGroup(Consumer<StateOutput> content) {
        return sink -> sink.entry(0, 0, content);
    }

    /** The first call does the slow work for all key groups. */
    public synchronized byte[] toBytes(int keyGroup) {
        if (written == null) {
            written = new LinkedHashMap<>();
            for (Map.Entry<Key, List<Frozen>> operator : frozen.entrySet()) {
                written.put(
                        operator.getKey(),
                        operator.getValue().stream().map(TaskState::write).toList());
            }
            digest = digestOf(blueprint);
        }
        StateOutput output = new StateOutput();
        LongStream.of(FORMAT_VERSION, blueprint.generation(), digest).forEach(output::writeLong);
        written.forEach((key, sinks) -> {
            output.writeValue(key.part.stream());
            output.writeValue(key.part.pump());
            output.writeLong(key.index);
            output.writeLong(sinks.size());
            for (StateSink sink : sinks) {
                output.writeNested(sink.shared());
                output.writeNested(sink.group(keyGroup));
            }
        });
        return output.toBytes();
    }

    /**
     * The state that a task may take from the bytes of its key groups.
     *
     * @throws IllegalArgumentException if they are of another format version, or of another plan in the same generation
     */
    static Map<Key, List<SavedState>> read(Blueprint blueprint, List<byte[]> keyGroups) {
        Set<Part> kept = new HashSet<>(blueprint.kept());
        kept.add(OWN.part);
        long digest = keyGroups.isEmpty() ? 0 : digestOf(blueprint);
        Map<Key, List<Gathered>> gathered = new HashMap<>();
        for (byte[] bytes : keyGroups) {
            StateInput input = new StateInput(bytes, 0, bytes.length);
            boolean samePlan = readHeader(input, blueprint.generation(), digest);
            while (input.hasMore()) {
                Part part = new Part(String.valueOf(input.readValue()), String.valueOf(input.readValue()));
                Key key = new Key(part, input.readInt());
                List<Gathered> fresh =
                        Stream.generate(Gathered::new).limit(input.readInt()).toList();
                List<Gathered> pieces =
                        samePlan || kept.contains(part) ? gathered.computeIfAbsent(key, first -> fresh) : fresh;
                pieces.forEach(piece -> piece.add(input));
            }
        }
        Map<Key, List<SavedState>> saved = new HashMap<>();
        gathered.forEach((key, pieces) ->
                saved.put(key, pieces.stream().map(Gathered::toState).toList()));
        return saved;
    }

    /** Returns whether the state is of this generation. */
    private static boolean readHeader(StateInput input, long generation, long digest) {
        long version = input.readLong();
        if (version != FORMAT_VERSION) {
            throw new IllegalArgumentException(
                    "The saved state has format version " + version + ", which this program cannot read");
        }
        boolean sameGeneration = input.readLong() == generation;
        if (input.readLong() != digest && sameGeneration) {
            throw new IllegalArgumentException(
                    "The saved state is of another plan. Deploy the application again, as a new generation");
        }
        return sameGeneration;
    }

    private static long digestOf(Blueprint blueprint) {
        CRC32 digest = new CRC32();
        digest.update(Explain.of(blueprint.plan()).getBytes(UTF_8));
        return digest.getValue();
    }

    private static StateSink write(Frozen state) {
        StateSink sink = new StateSink();
        state.write(sink);
        return sink;
    }

    /** One piece of state, from several key groups. */
    private static final class Gathered {
        private final ByteArrayOutputStream shared = new ByteArrayOutputStream();
        private final List<StateInput> groups = new ArrayList<>();

        void add(StateInput input) {
            shared.writeBytes(input.readBytes());
            groups.add(input.readNested());
        }

        SavedState toState() {
            return SavedState.of(shared.toByteArray(), groups);
        }
    }
}
