package pumphouse.formats.input;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import pumphouse.formats.output.Visible;
import pumphouse.formats.value.Conventions;
import pumphouse.formats.value.Conventions.DateOrder;
import pumphouse.sql.plan.Options;
import pumphouse.sql.text.ErrorCode;
import pumphouse.sql.text.Located;
import pumphouse.sql.text.SqlException;

/**
 * The options that say how records are written, checked. What is null was not stated.
 *
 * @param rowDelimiter null for any line end
 * @param encoding null for UTF-8
 */
public record FormatOptions(
        @Nullable Format format,
        @Nullable Located rowPath,
        @Nullable Boolean header,
        @Nullable String delimiter,
        @Nullable String rowDelimiter,
        @Nullable Charset encoding,
        Conventions conventions) {

    /** Reads the options, and throws {@link SqlException} for one that is wrong. */
    public static FormatOptions of(Options options) {
        Conventions conventions = new Conventions(
                options.find("time_zone").map(FormatOptions::zone).orElse(ZoneOffset.UTC),
                options.choice("mapping", "kda").isPresent(),
                options.choice("decimal_mark", ".", ",")
                        .map(mark -> mark.charAt(0))
                        .orElse(Conventions.UNSTATED),
                options.choice("date_order", "dmy", "mdy")
                        .map(order -> DateOrder.valueOf(order.toUpperCase(Locale.ROOT)))
                        .orElse(null),
                null);
        return new FormatOptions(
                options.choice("format", "json", "csv", "tsv", "xml", "text", "bytes")
                        .map(format -> Format.valueOf(format.toUpperCase(Locale.ROOT)))
                        .orElse(null),
                options.find("row_path").orElse(null),
                options.flag("header").orElse(null),
                options.find("delimiter").map(FormatOptions::delimiter).orElse(null),
                options.find("row_delimiter")
                        .map(FormatOptions::delimiter)
                        .filter(delimiter -> !List.of("\n", "\r\n", "\r").contains(delimiter))
                        .orElse(null),
                options.find("encoding")
                        .map(FormatOptions::encoding)
                        .filter(encoding -> !encoding.equals(StandardCharsets.UTF_8))
                        .orElse(null),
                conventions);
    }

    /** Whether KDA's mapping applies to the letter: exact names, CSV by position, and nothing inferred. */
    public boolean kda() {
        return conventions.kda();
    }

    private static String delimiter(Located option) {
        String delimiter =
                option.value().replace("\\t", "\t").replace("\\r", "\r").replace("\\n", "\n");
        if (delimiter.isEmpty() || delimiter.contains("\"")) {
            throw invalid(option, "A delimiter cannot be empty or hold a double quote", "Write it as in ';' or '\\t'.");
        }
        return delimiter.equalsIgnoreCase("tab") ? "\t" : delimiter;
    }

    private static ZoneId zone(Located option) {
        try {
            return ZoneId.of(option.value()).normalized();
        } catch (DateTimeException e) {
            throw invalid(
                    option,
                    "There is no time zone " + Visible.quoted(option.value()),
                    "Use a name such as 'Europe/Brussels', or an offset such as '+05:30'.");
        }
    }

    private static Charset encoding(Located option) {
        try {
            return Charset.forName(option.value());
        } catch (IllegalArgumentException e) {
            throw invalid(
                    option,
                    "There is no encoding " + Visible.quoted(option.value()),
                    "Use a name such as 'UTF-8', 'UTF-16' or 'windows-1252'.");
        }
    }

    private static SqlException invalid(Located option, String message, String hint) {
        return new SqlException(ErrorCode.INVALID_OPTION, option.span(), message, hint);
    }
}
