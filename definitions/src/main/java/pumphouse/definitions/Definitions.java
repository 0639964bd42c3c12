package pumphouse.definitions;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import pumphouse.definitions.document.Documents;
import pumphouse.definitions.document.Faults;
import pumphouse.definitions.document.Node;
import pumphouse.definitions.template.Budget;
import pumphouse.definitions.template.Template;
import pumphouse.definitions.template.Value;
import pumphouse.sql.text.Diagnostic;
import pumphouse.sql.text.Span;
import pumphouse.sql.text.SqlText;

/**
 * Reads the files in which AWS defined applications: CreateApplication requests, DescribeApplication answers and
 * CloudFormation templates, in either version of the API.
 */
public final class Definitions {
    private static final int SAMPLE_BYTES = 8192;
    private static final Pattern EXTENSION = Pattern.compile("(?i)\\.(?:json|ya?ml|template)$");

    /** After any comments, a brace or a key: neither can start SQL. */
    private static final Pattern OPENING =
            Pattern.compile("(?:[\\s\\uFEFF]|#.*+|--.*+)*+(?:\\{|[\"']?\\w++[\"']?[ \\t]*+:)");

    private Definitions() {}

    /** Whether a file is to be read as a definition and not as SQL, by its extension or else by how it starts. */
    public static boolean looksLikeDefinition(Path file) {
        if (!Files.isRegularFile(file)) {
            return false;
        }
        if (EXTENSION.matcher(file.toString()).find()) {
            return true;
        }
        try (InputStream input = Files.newInputStream(file)) {
            return OPENING.matcher(new String(input.readNBytes(SAMPLE_BYTES), StandardCharsets.UTF_8))
                    .lookingAt();
        } catch (IOException e) {
            // Whoever goes on to read the file reports why that fails.
            return false;
        }
    }

    /**
     * The SQL applications of a definition, in the order written: at least one, each with a name of its own.
     *
     * @param parameters values for a template's parameters, and for anything else that AWS would have looked up
     * @throws SqlException if the file cannot be read, is wrong, or needs a value that was not given
     */
    public static List<ImportedApplication> read(Path file, Map<String, String> parameters) {
        SqlText text = Documents.read(file, new Span(new SqlText(Faults.printable(file.toString()), ""), 0, 0));
        return read(text, file, parameters);
    }

    /** As {@link #read(Path, Map)}, but no file is read, so the text may come from anyone. */
    public static List<ImportedApplication> read(SqlText text, Map<String, String> parameters) {
        return read(text, null, parameters);
    }

    private static List<ImportedApplication> read(SqlText text, @Nullable Path file, Map<String, String> parameters) {
        Budget budget = new Budget();
        Node document = templateBody(Documents.parse(text));
        if (document instanceof Node.Mapping top) {
            if (top.entries().containsKey("Resources") || top.entries().containsKey("resources")) {
                return new TemplateApplications(new Template(file, document, parameters, budget), budget)
                        .importAll(top.span());
            }
            Value root = Template.literal("The definition", document, budget);
            Application application =
                    Application.of(root.find("ApplicationDetail").orElse(root));
            if (application.isRecognized()) {
                String name =
                        application.name().orElse(file == null ? text.name() : String.valueOf(file.getFileName()));
                List<Diagnostic> warnings = new TreeSet<>(parameters.keySet())
                        .stream()
                                .map(parameter -> Faults.warning(
                                        top.span(),
                                        "The definition has no parameter " + parameter,
                                        "Only templates have parameters."))
                                .toList();
                return List.of(new Importer(budget).translate(name, application).withWarnings(warnings));
            }
        }
        throw Faults.invalid(
                document.span(),
                "This is not the definition of an application",
                "Give a CloudFormation template (with Resources), the output of describe-application (with"
                        + " ApplicationDetail) or a CreateApplication request (with ApplicationName).");
    }

    /**
     * One application, from the JSON of a CreateApplication request or of an ApplicationDetail. No template is evaluated and
     * no file is read, so the text may come from anyone. Its texts are called {@code name} and then "(inputs)",
     * "(ApplicationCode)" or "(outputs)".
     *
     * @throws SqlException if the definition is wrong
     */
    public static ImportedApplication parse(String name, String json) {
        Budget budget = new Budget();
        Value root = Template.literal("The definition", Documents.parse(new SqlText(name, json)), budget);
        return new Importer(budget).needingEveryOutput().translate(name, Application.of(root));
    }

    /** The template inside the output of {@code aws cloudformation get-template}; any other document as it is. */
    private static Node templateBody(Node document) {
        Node body =
                document instanceof Node.Mapping top ? top.entries().getOrDefault("TemplateBody", document) : document;
        return body instanceof Node.Scalar inner && document instanceof Node.Mapping
                ? Documents.parse(new SqlText(inner.span().text().name() + " (TemplateBody)", inner.text()))
                : body;
    }
}
