package pumphouse.api.postgres;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A statement that has been understood, and can be run any number of times. */
interface Command {
    /** {@code parameters} has the types that are known without the client's word; it may be short. */
    record Description(List<PgType> parameters, List<Attribute> columns) {}

    /** Does no work yet. */
    Execution bind(List<@Nullable Object> parameters);

    /** Has no effect. */
    default Description describe() {
        try (Execution execution = bind(List.of())) {
            return new Description(List.of(), execution.columns());
        }
    }

    /** One that returns no rows: {@code effect} does the work, and gives the command tag. */
    static Command of(Supplier<String> effect) {
        return parameters -> new Execution() {
            private @Nullable String tag;

            @Override
            public List<Attribute> columns() {
                return List.of();
            }

            @Override
            public @Nullable Object @Nullable [] next() {
                if (tag == null) {
                    tag = effect.get();
                }
                return null;
            }

            @Override
            public String tag(long rowCount) {
                return requireNonNull(tag);
            }
        };
    }

    static Command of(String tag, Runnable effect) {
        return of(() -> {
            effect.run();
            return tag;
        });
    }
}
