package pumphouse.connectors;

import org.jspecify.annotations.Nullable;

/**
 * One option of a connector: enough to check it, to read it and to describe it in the manual.
 *
 * @param fallback the default as a user would write it; null if there is none
 * @param secret whether its value is kept out of messages even when it does not come from a variable
 * @param meaning a sentence or two of Markdown, for the manual
 */
public record Option<T>(
        String name,
        OptionType<T> type,
        boolean required,
        @Nullable String fallback,
        boolean secret,
        String meaning) {
    public static <T> Option<T> required(String name, OptionType<T> type, String meaning) {
        return new Option<>(name, type, true, null, false, meaning);
    }

    public static <T> Option<T> optional(String name, OptionType<T> type, String meaning) {
        return new Option<>(name, type, false, null, false, meaning);
    }

    public static <T> Option<T> withDefault(String name, OptionType<T> type, String fallback, String meaning) {
        return new Option<>(name, type, false, fallback, false, meaning);
    }

    public Option<T> asSecret() {
        return new Option<>(name, type, required, fallback, true, meaning);
    }
}
