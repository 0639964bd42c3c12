package pumphouse.flink.host;

import java.io.IOException;
import java.util.function.Supplier;
import org.apache.flink.api.common.typeutils.SimpleTypeSerializerSnapshot;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.api.common.typeutils.base.TypeSerializerSingleton;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;

/** Asks for a key group's bytes only when Flink writes them, which with state on the heap is on another thread. */
public final class SavedGroupSerializer extends TypeSerializerSingleton<Supplier<byte[]>> {
    private static final BytePrimitiveArraySerializer BYTES = BytePrimitiveArraySerializer.INSTANCE;

    /** Savepoints hold this class's name. */
    public static final class Snapshot extends SimpleTypeSerializerSnapshot<Supplier<byte[]>> {
        public Snapshot() {
            super(SavedGroupSerializer::new);
        }
    }

    @Override
    public boolean isImmutableType() {
        return true;
    }

    @Override
    public Supplier<byte[]> createInstance() {
        return BYTES::createInstance;
    }

    @Override
    public Supplier<byte[]> copy(Supplier<byte[]> from) {
        return from;
    }

    @Override
    public Supplier<byte[]> copy(Supplier<byte[]> from, Supplier<byte[]> reuse) {
        return from;
    }

    @Override
    public void copy(DataInputView source, DataOutputView target) throws IOException {
        BYTES.copy(source, target);
    }

    @Override
    public int getLength() {
        return BYTES.getLength();
    }

    @Override
    public void serialize(Supplier<byte[]> group, DataOutputView target) throws IOException {
        BYTES.serialize(group.get(), target);
    }

    @Override
    public Supplier<byte[]> deserialize(DataInputView source) throws IOException {
        byte[] bytes = BYTES.deserialize(source);
        return () -> bytes;
    }

    @Override
    public Supplier<byte[]> deserialize(Supplier<byte[]> reuse, DataInputView source) throws IOException {
        return deserialize(source);
    }

    @Override
    public TypeSerializerSnapshot<Supplier<byte[]>> snapshotConfiguration() {
        return new Snapshot();
    }
}
