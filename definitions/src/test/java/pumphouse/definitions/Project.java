package pumphouse.definitions;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.Assertions;
import pumphouse.sql.text.Diagnostic;
import pumphouse.sql.text.SqlException;

/** A folder of definition files that a test writes and then reads. */
record Project(Path folder) {
    /** One application, written in each of the forms that AWS had. */
    static List<String> samples() {
        return List.of(
                "create-v1.json",
                "create-v2.json",
                "describe-v1.json",
                "describe-v2.json",
                "stack-v1.template",
                "stack-v2.json");
    }

    static String sample(String name) {
        try (InputStream input = Project.class.getResourceAsStream("/definitions/" + name)) {
            return new String(input.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A template that ends with an application whose code is {@code code}. */
    static String withCode(String code) {
        return """
                Resources:
                  App:
                    Type: AWS::KinesisAnalytics::Application
                    Properties:
                      ApplicationCode: %s
                """.formatted(code);
    }

    Path write(String name, String content) {
        try {
            Files.createDirectories(folder.resolve(name).getParent());
            return Files.writeString(folder.resolve(name), content);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    ImportedApplication read(String definition) {
        return read(definition, Map.of());
    }

    ImportedApplication read(String definition, Map<String, String> parameters) {
        List<ImportedApplication> applications = Definitions.read(write("stack", definition), parameters);
        assertThat(applications).hasSize(1);
        return applications.get(0);
    }

    /** The report of the error in a definition, with the folder left out of its file names. */
    String error(String definition) {
        return local(Assertions.catchThrowableOfType(SqlException.class, () -> read(definition))
                .getMessage());
    }

    String local(String text) {
        return text.replace(folder + folder.getFileSystem().getSeparator(), "");
    }

    static List<String> warnings(ImportedApplication application) {
        return application.warnings().stream().map(Diagnostic::message).toList();
    }
}
