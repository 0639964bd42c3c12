package pumphouse.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import pumphouse.runtime.application.Application;

/** The arguments that name an application. */
public final class ApplicationOptions {
    @Parameters(
            index = "0",
            paramLabel = "APP",
            description = "A .sql file, a folder of them, or an AWS definition (CloudFormation, CreateApplication or"
                    + " DescribeApplication).")
    public Path path = Path.of("");

    @Option(names = "--application", paramLabel = "NAME", description = "Which of a template's applications to use.")
    @Nullable
    String name;

    @Option(names = "--parameter", paramLabel = "NAME=VALUE", description = "A CloudFormation parameter.")
    Map<String, String> parameters = new LinkedHashMap<>();

    /** The application that is named, or else all that the path holds. */
    public List<Application> readAll() throws IOException {
        List<Application> all = Application.readAll(path, parameters);
        return name == null ? all : List.of(Application.choose(all, Application::name, name));
    }

    public Application readOne() throws IOException {
        return Application.choose(readAll(), Application::name, name);
    }
}
