package pumphouse.definitions.template;

import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import pumphouse.definitions.document.Documents;
import pumphouse.definitions.document.Faults;
import pumphouse.definitions.document.Node;
import pumphouse.sql.text.Located;
import pumphouse.sql.text.Span;
import pumphouse.sql.text.SqlException;
import pumphouse.sql.text.SqlText;

/**
 * The Serverless Framework's variables: {@code ${file(path)}}, {@code ${file(path):key}}, {@code ${self:key}} and lists of
 * fallbacks. Every other source, such as {@code opt:} or {@code env:}, is known only if it is given as a parameter.
 */
final class ServerlessVariables {
    /** A variable with none inside it, so that nested ones are filled from the inside out. */
    private static final Pattern VARIABLE =
            Pattern.compile("\\$\\{((?:file\\(|(?:self|opt|env|param|sls|aws|ssm|cf|s3):(?!:))[^{}]*+)}");

    private static final Pattern ALTERNATIVE = Pattern.compile("(?:'[^']*+'|\"[^\"]*+\"|[^,])++");
    private static final Pattern FILE = Pattern.compile("file\\(['\"]?([^'\")]*+)['\"]?\\)(?::(.*))?");
    private static final Pattern CONSTANT = Pattern.compile("'[^']*+'|\"[^\"]*+\"|[\\d.]++|true|false");
    private static final Pattern STRUCTURED_FILE = Pattern.compile("(?i)\\.(?:ya?ml|json)$");
    private static final List<String> PROJECT_FILES = List.of("serverless.yml", "serverless.yaml", "serverless.json");

    private final @Nullable Path definition;
    private final Node document;
    private final Arguments arguments;
    private final Budget budget;
    private final Map<Path, Node> files = new HashMap<>();

    ServerlessVariables(@Nullable Path definition, Node document, Arguments arguments, Budget budget) {
        this.definition = definition;
        this.document = document;
        this.arguments = arguments;
        this.budget = budget;
    }

    /** The node itself unless it is text with variables. */
    Node fill(Node node) {
        if (!(node instanceof Node.Scalar text)) {
            return node;
        }
        budget.spend(text.span(), text.text().length());
        if (!VARIABLE.matcher(text.text()).find()) {
            return text;
        }
        return budget.step(text.span(), () -> fill(Interpolation.fill(text, VARIABLE, budget, this::firstKnown)));
    }

    private Node firstKnown(Located variable) {
        List<SqlException> reasons = new ArrayList<>();
        Matcher alternatives = ALTERNATIVE.matcher(variable.value());
        while (alternatives.find()) {
            Located source = new Located(alternatives.group().strip(), variable.span());
            Optional<Node> value =
                    budget.step(source.span(), () -> Value.ifKnown(() -> Optional.of(lookUp(source)), reasons::add));
            if (value.isPresent()) {
                return value.get();
            }
        }
        throw reasons.get(0);
    }

    private Node lookUp(Located source) {
        String name = source.value();
        Optional<Node> given = arguments.find(source);
        if (given.isPresent()) {
            return given.get();
        }
        if (CONSTANT.matcher(name).matches()) {
            return new Node.Scalar(source.span(), name.replaceAll("^['\"]|['\"]$", ""));
        }
        Matcher file = FILE.matcher(name);
        if (file.matches()) {
            Node content = load(locate(file.group(1), source.span()), source.span());
            return descend(content, Objects.requireNonNullElse(file.group(2), ""), source);
        }
        if (name.startsWith("self:")) {
            return descend(project(source.span()), name.substring("self:".length()), source);
        }
        throw unknown(source);
    }

    private Node descend(Node root, String path, Located source) {
        Node node = root;
        for (String key : path.isEmpty() ? new String[0] : path.split("\\.", -1)) {
            node = fill(node) instanceof Node.Mapping mapping
                    ? mapping.entries().get(key)
                    : null;
            if (node == null || node instanceof Node.Absent) {
                throw unknown(source);
            }
        }
        return fill(node);
    }

    private static SqlException unknown(Located source) {
        return Arguments.missing(source, "The value of ${" + source.value() + "} is not known");
    }

    /** The project's own file, which is the definition itself unless that is one of the project's fragments. */
    private Node project(Span blame) {
        if (document instanceof Node.Mapping top && top.entries().containsKey("service")) {
            return document;
        }
        return projectFile().map(file -> load(file, blame)).orElse(document);
    }

    private Optional<Path> projectFile() {
        return folders()
                .flatMap(folder -> PROJECT_FILES.stream().map(folder::resolve))
                .filter(Files::isRegularFile)
                .findFirst();
    }

    /** A path counts from the project's root. With no project file to mark that, it is the nearest folder that fits. */
    private Path locate(String path, Span blame) {
        try {
            return projectFile()
                    .map(project -> project.resolveSibling(path))
                    .or(() -> folders()
                            .map(folder -> folder.resolve(path))
                            .filter(Files::isRegularFile)
                            .findFirst())
                    .map(this::asTheUserWouldName)
                    .filter(Files::isRegularFile)
                    .orElseThrow(() -> Faults.invalid(
                            blame,
                            "There is no file " + path,
                            definition == null
                                    ? "A definition that names other files must be imported by the command, in its folder."
                                    : "The path counts from the folder that holds serverless.yml."));
        } catch (InvalidPathException e) {
            throw Faults.invalid(blame, path + " is not a path", "Remove the characters that a file name cannot have.");
        }
    }

    private Path asTheUserWouldName(Path file) {
        return definition != null && definition.isAbsolute()
                ? file.normalize()
                : Path.of("").toAbsolutePath().relativize(file.normalize());
    }

    private Stream<Path> folders() {
        return definition == null
                ? Stream.empty()
                : Stream.iterate(
                        definition.toAbsolutePath().normalize().getParent(), Objects::nonNull, Path::getParent);
    }

    private Node load(Path file, Span blame) {
        return files.computeIfAbsent(file, unused -> {
            SqlText text = Documents.read(file, blame);
            budget.spend(blame, text.content().length());
            return STRUCTURED_FILE.matcher(file.toString()).find()
                    ? Documents.parse(text)
                    : new Node.Scalar(
                            new Span(text, 0, text.content().length()), text.content(), new Node.Margin(0, 0));
        });
    }
}
