package pumphouse.sql.planner;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import pumphouse.rows.Field;
import pumphouse.rows.SqlType;
import pumphouse.sql.plan.Plan;
import pumphouse.sql.plan.RecordField;
import pumphouse.sql.text.ErrorCode;
import pumphouse.sql.text.SqlException;

/**
 * The types of discovered fields during one attempt at planning.
 *
 * <p>A sample cannot show whether {@code "2024-05-09T07:30"} was meant as a time or as text, but the SQL can. When types
 * do not match, planning is tried again with another type for one of the fields that were used last. A change that gets
 * planning further is built on, and taken back if it leads nowhere.
 */
final class Guesses {
    private static final int MOST_SUSPECTS = 16;
    private static final int MOST_ATTEMPTS = 300;

    private record Change(RecordField field, SqlType type) {}

    private record Attempt(
            Guesses guesses, @Nullable Plan plan, @Nullable SqlException failure, Iterator<Change> untried) {
        static Attempt of(Guesses guesses, Function<Guesses, Plan> planner) {
            try {
                return new Attempt(guesses, planner.apply(guesses), null, Collections.emptyIterator());
            } catch (SqlException failure) {
                return new Attempt(guesses, null, failure, guesses.changes());
            }
        }

        boolean isMismatch() {
            return failure != null && failure.diagnostic().code() == ErrorCode.TYPE_MISMATCH;
        }

        boolean getsBeyond(Attempt other) {
            return failure == null
                    || (other.failure != null
                            && guesses.uses.size() >= other.guesses.uses.size()
                            && !failure.diagnostic().equals(other.failure.diagnostic()));
        }
    }

    /** Shared by all attempts, so that each input is sampled once. */
    private final Map<String, List<RecordField>> samples;

    private final Map<RecordField, RecordField> changed;
    private final List<RecordField> uses = new ArrayList<>();

    private Guesses(Map<String, List<RecordField>> samples, Map<RecordField, RecordField> changed) {
        this.samples = samples;
        this.changed = changed;
    }

    /** The plan under the first guesses that give one. A mismatch that remains is told in the sample's own types. */
    static Plan settle(Function<Guesses, Plan> planner) {
        Attempt told = Attempt.of(new Guesses(new HashMap<>(), Map.of()), planner);
        Deque<Attempt> path = new ArrayDeque<>(List.of(told));
        for (int count = 0; count < MOST_ATTEMPTS && told.isMismatch() && !path.isEmpty(); count++) {
            Attempt last = path.getFirst();
            if (!last.untried.hasNext()) {
                path.pop();
                continue;
            }
            Attempt next = Attempt.of(last.guesses.with(last.untried.next()), planner);
            if (next.getsBeyond(last)) {
                path.push(next);
                told = next.isMismatch() && next.guesses.blamesChange() ? told : next;
            }
        }
        if (told.plan == null) {
            throw requireNonNull(told.failure);
        }
        return told.plan;
    }

    /** Whether a column is text only because its numbers were in quotes, or had a few other values among them. */
    static boolean isNumberAsText(QueryColumn column) {
        RecordField field = column.guess();
        return field != null
                && field.field().type().kind().isText()
                && field.otherTypes().size() == 1
                && field.otherTypes().get(0).kind().isNumber();
    }

    boolean becameText(QueryColumn column) {
        RecordField field = column.guess();
        return field != null && field.field().type().kind().isText() && changed.containsValue(field);
    }

    /** The fields of the source or table that {@code owner} stands for, with the types of this attempt. */
    Optional<List<RecordField>> fields(String owner, Supplier<Optional<List<RecordField>>> sample) {
        return Optional.ofNullable(
                        samples.computeIfAbsent(owner, name -> sample.get().orElse(null)))
                .map(fields -> fields.stream()
                        .map(field -> changed.getOrDefault(field, field))
                        .toList());
    }

    void noteUse(QueryColumn column) {
        if (column.guess() != null) {
            uses.add(column.guess());
        }
    }

    private Stream<RecordField> usedLast() {
        return IntStream.range(0, uses.size())
                .mapToObj(back -> uses.get(uses.size() - 1 - back))
                .distinct()
                .limit(MOST_SUSPECTS);
    }

    private boolean blamesChange() {
        return usedLast().anyMatch(changed::containsValue);
    }

    /** Changes to text come last, so that a number and a number in quotes are compared as numbers. */
    private Iterator<Change> changes() {
        return usedLast()
                .flatMap(field -> field.otherTypes().stream().map(type -> new Change(field, type)))
                .sorted(Comparator.comparing(change -> change.type.kind().isText()))
                .iterator();
    }

    private Guesses with(Change change) {
        RecordField old = change.field;
        Map<RecordField, RecordField> more = new HashMap<>(changed);
        more.put(old, new RecordField(new Field(old.field().name(), change.type), old.spelling(), old.path(), true));
        return new Guesses(samples, more);
    }
}
