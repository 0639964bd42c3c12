package pumphouse.engine.expression.library;

import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Keeps what was last made from some text, so that a constant pattern is compiled once. */
final class Prepared<T> {
    private final BiFunction<String, @Nullable String, T> maker;
    private String text = "";
    private @Nullable String option;
    private @Nullable T made;

    Prepared(Function<String, T> maker) {
        this((text, option) -> maker.apply(text));
    }

    private Prepared(BiFunction<String, @Nullable String, T> maker) {
        this.maker = maker;
    }

    static <T> Prepared<T> withOption(BiFunction<String, @Nullable String, T> maker) {
        return new Prepared<>(maker);
    }

    T from(String newText) {
        return from(newText, null);
    }

    T from(String newText, @Nullable String newOption) {
        if (made == null || !newText.equals(text) || !Objects.equals(newOption, option)) {
            made = maker.apply(newText, newOption);
            text = newText;
            option = newOption;
        }
        return made;
    }
}
