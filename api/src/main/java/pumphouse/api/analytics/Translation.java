package pumphouse.api.analytics;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import pumphouse.api.aws.AwsException;
import pumphouse.definitions.Definitions;
import pumphouse.definitions.ImportedApplication;
import pumphouse.formats.Layouts;
import pumphouse.sql.Environment;
import pumphouse.sql.SqlCompiler;
import pumphouse.sql.plan.Options;
import pumphouse.sql.plan.Plan;
import pumphouse.sql.plan.RecordField;
import pumphouse.sql.text.Diagnostic;
import pumphouse.sql.text.Span;
import pumphouse.sql.text.SqlException;
import pumphouse.sql.text.SqlText;

/** Turns a definition into SQL and checks it, and tells what is wrong in the API's terms. */
final class Translation {
    static final String BAD_CODE = "CodeValidationException";

    private static final String CODE_TEXT = " (" + Definition.CODE + ")";
    private static final Pattern ENDS_WITH_FROM = Pattern.compile("(?i)\\bFROM\\s*+\\z");
    private static final Pattern JOINS = Pattern.compile("(?i)[^;]*?\\bJOIN\\b");

    /** The code reads something that a later call may add, so it can be checked no further yet. */
    private static final class NotAddedYet extends RuntimeException {}

    private Translation() {}

    /** Whether deployed SQL came from a definition of this API, rather than from files. */
    static boolean gave(String application, List<SqlText> texts) {
        return texts.stream().anyMatch(text -> text.name().equals(application + CODE_TEXT));
    }

    /** The SQL of an application that is to run, and so must be complete. */
    static ImportedApplication whole(Definition definition) {
        Resources.check(definition);
        if (definition.text(Definition.CODE).orElse("").isBlank()) {
            throw AwsException.invalidArgument("The application " + definition.name() + " has no code to run");
        }
        ImportedApplication application = parse(definition.json(), definition.name());
        compile(application.texts(), Environment.NONE);
        return application;
    }

    /**
     * Checks an application that is not running. It is built by several calls in any order, so its code may read an input or
     * a table that it lacks, and its outputs may name streams that the code lacks.
     */
    static void checkDraft(Definition definition) {
        Resources.check(definition);
        ObjectNode draft = definition.json().deepCopy().without(Part.OUTPUT.listMember());
        List<SqlText> texts = parse(draft, definition.name()).texts();
        compile(texts.stream().filter(text -> !isCode(text)).toList(), Environment.NONE);
        try {
            compile(texts, new Environment() {
                @Override
                public Optional<List<RecordField>> discoverUndeclaredSource(String name, Options options) {
                    if (definition.all(Part.INPUT).isEmpty() || mayBeTable(options.owner())) {
                        throw new NotAddedYet();
                    }
                    return Optional.empty();
                }
            });
        } catch (NotAddedYet incomplete) {
            // The rest is checked when that is added, or at the start.
        }
    }

    /** Only a place in the user's own code is worth showing: the other texts are generated. */
    static AwsException refusal(SqlException wrong) {
        Diagnostic diagnostic = wrong.diagnostic();
        return isCode(diagnostic.span().text())
                ? new AwsException(BAD_CODE, diagnostic.render())
                : AwsException.invalidArgument(withoutPlace(diagnostic));
    }

    static String withoutPlace(Diagnostic diagnostic) {
        return diagnostic.message() + ". " + diagnostic.hint();
    }

    private static ImportedApplication parse(ObjectNode json, String name) {
        return Definitions.parse(name, json.toString());
    }

    private static void compile(List<SqlText> texts, Environment environment) {
        if (!texts.isEmpty()) {
            Plan plan = SqlCompiler.compile(texts, environment);
            plan.sources().forEach(source -> Layouts.check(source.layout()));
            plan.references().forEach(table -> Layouts.check(table.layout()));
        }
    }

    private static boolean isCode(SqlText text) {
        return text.name().endsWith(CODE_TEXT);
    }

    /** A table can only be joined, so a name that stands alone after FROM is none. */
    private static boolean mayBeTable(Span name) {
        String code = name.text().content();
        return !ENDS_WITH_FROM.matcher(code).region(0, name.start()).find()
                || JOINS.matcher(code).region(name.end(), code.length()).lookingAt();
    }
}
