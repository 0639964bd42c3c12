package pumphouse.runtime.server;

import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import pumphouse.engine.Part;

/** How much memory an application's state may take. Past it the application pauses, which changes none of its results. */
record StateLimit(long bytes) {
    /** State grows by half at a time, and a snapshot copies it, so it can need three times this for a moment. */
    static final StateLimit USUAL = new StateLimit(Runtime.getRuntime().maxMemory() / 4);

    private static final List<String> UNITS = List.of("B", "KB", "MB", "GB");

    /** Why an application with that much state in each part must pause, if it must. */
    Optional<String> breach(String application, Map<Part, Long> state) {
        long total = state.values().stream().mapToLong(Long::longValue).sum();
        if (total <= bytes) {
            return Optional.empty();
        }
        Map.Entry<Part, Long> largest = Collections.max(state.entrySet(), Map.Entry.comparingByValue());
        Part part = largest.getKey();
        return Optional.of(
                ("Its state of %s is over its limit of %s, and %s holds %s of it. Nothing is lost: the log keeps its"
                                + " input. Raise the limit with 'pumphouse start %s --state-limit SIZE', or deploy SQL that keeps less")
                        .formatted(
                                text(total),
                                text(bytes),
                                part.isPump()
                                        ? "the pump " + part.pump()
                                        : "the merge of the pumps into " + part.stream(),
                                text(largest.getValue()),
                                application));
    }

    private static String text(long size) {
        int unit = Math.min(UNITS.size() - 1, (Long.SIZE - 1 - Long.numberOfLeadingZeros(Math.max(1, size))) / 10);
        return String.format(Locale.ROOT, "%.1f %s", size / Math.pow(1024, unit), UNITS.get(unit));
    }
}
