package pumphouse.engine.state;

import static java.util.Objects.requireNonNull;

import java.lang.invoke.VarHandle;
import java.lang.reflect.Array;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Lets another thread copy state as it was at one moment, while its owner goes on changing it.
 *
 * <p>{@link #freeze} copies nothing. From then on the owner saves each page of slots before it first writes to it. The
 * other thread copies the whole state, changes and all, and lays the saved pages over that; then the owner stops saving.
 * So a step pays for the pages that it touches, and never for the size of the state.
 *
 * @param <T> arrays that hold something for each slot
 */
final class CopyOnWrite<T> {
    private static final int PAGE_SLOTS = 64;

    private final Arrangement<T> arrangement;
    private @Nullable Moment<T> moment;

    /** How to handle a {@code T}. */
    interface Arrangement<T> {
        int slots(T state);

        T allocate(int slots);

        void copy(T from, int fromSlot, T to, int toSlot, int count);
    }

    /** The pages that have changed since one freeze, and before the next, as they were. */
    private static final class Moment<T> {
        final T live;

        /** Null once the copy has been made. */
        volatile @Nullable AtomicReferenceArray<T> saved;

        /** The copy of a later freeze, which stands in for {@link #live}. */
        volatile @Nullable Supplier<T> later;

        Moment(T live, int pages) {
            this.live = live;
            saved = new AtomicReferenceArray<>(pages);
        }
    }

    CopyOnWrite(Arrangement<T> arrangement) {
        this.arrangement = arrangement;
    }

    /** For one array, with {@code width} elements for each slot. */
    static <A> CopyOnWrite<A> ofArray(IntFunction<A> allocate, int width) {
        return new CopyOnWrite<>(new Arrangement<>() {
            @Override
            public int slots(A array) {
                return width == 0 ? 0 : Array.getLength(array) / width;
            }

            @Override
            public A allocate(int slots) {
                return allocate.apply(slots * width);
            }

            @Override
            public void copy(A from, int fromSlot, A to, int toSlot, int count) {
                System.arraycopy(from, fromSlot * width, to, toSlot * width, count * width);
            }
        });
    }

    /** Gives {@code live} as it is now, to any thread that asks later. */
    Supplier<T> freeze(T live) {
        Moment<T> next = new Moment<>(live, (arrangement.slots(live) + PAGE_SLOTS - 1) / PAGE_SLOTS);
        Supplier<T> copy = new Copy(next);
        if (moment != null) {
            moment.later = copy;
            VarHandle.storeStoreFence();
        }
        moment = next;
        return copy;
    }

    /** The owner must call this before it changes a slot. */
    void beforeWrite(int slot) {
        if (moment != null) {
            save(moment, slot / PAGE_SLOTS);
        }
    }

    /** Tells that the owner has moved to new arrays, and will not write to the frozen ones again. */
    void replaced() {
        moment = null;
    }

    private void save(Moment<T> frozen, int page) {
        AtomicReferenceArray<T> saved = frozen.saved;
        if (saved == null) {
            moment = null;
        } else if (saved.getPlain(page) == null) {
            saved.set(page, copyOf(frozen.live, page * PAGE_SLOTS, PAGE_SLOTS));
            // Whoever sees the coming write must also find this page.
            VarHandle.storeStoreFence();
        }
    }

    private T copyOf(T state, int first, int most) {
        int count = Math.min(most, arrangement.slots(state) - first);
        T copy = arrangement.allocate(count);
        arrangement.copy(state, first, copy, 0, count);
        return copy;
    }

    /** The owner does not refer to this, so the copy goes when its reader is done. */
    private final class Copy implements Supplier<T> {
        private final Moment<T> frozen;
        private volatile @Nullable T made;

        Copy(Moment<T> frozen) {
            this.frozen = frozen;
        }

        @Override
        public T get() {
            T copy = made;
            return copy != null ? copy : make();
        }

        private synchronized T make() {
            AtomicReferenceArray<T> saved = frozen.saved;
            if (saved == null) {
                return requireNonNull(made);
            }
            T copy = copyOf(frozen.live, 0, Integer.MAX_VALUE);
            VarHandle.acquireFence();
            Supplier<T> later = frozen.later;
            if (later != null) {
                arrangement.copy(later.get(), 0, copy, 0, arrangement.slots(copy));
            }
            for (int page = 0; page < saved.length(); page++) {
                T before = saved.get(page);
                if (before != null) {
                    arrangement.copy(before, 0, copy, page * PAGE_SLOTS, arrangement.slots(before));
                }
            }
            made = copy;
            frozen.saved = null;
            return copy;
        }
    }
}
