package pumphouse.engine.spread;

import pumphouse.engine.state.KeyHashes;

/**
 * A task's place in its application.
 *
 * @param task its number in its stage, from 0
 * @param tasks how many each stage has, but for the clock, which is alone
 */
public record Seat(int stage, int task, int tasks, Post post) {
    /** Carries parcels. Those from one task to another must arrive in order, each once. */
    @FunctionalInterface
    public interface Post {
        void send(int stage, int task, byte[] parcel);
    }

    /** The first key group that a task owns. It owns those up to the next task's. */
    public static int firstKeyGroup(int task, int tasks) {
        return (task * KeyHashes.KEY_GROUPS + tasks - 1) / tasks;
    }

    int tasksOf(int otherStage) {
        return otherStage == Cut.CLOCK ? 1 : tasks;
    }
}
