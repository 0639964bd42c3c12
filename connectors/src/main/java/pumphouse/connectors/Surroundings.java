package pumphouse.connectors;

import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import pumphouse.connectors.aws.StandIns;
import pumphouse.sql.text.ErrorCode;
import pumphouse.sql.text.Located;
import pumphouse.sql.text.SqlException;

/** The machine, as far as one application may use it. Each method refuses with a {@code SqlException} at the option. */
public interface Surroundings {
    /** The value of a variable that {@code option} names. */
    String variable(String name, Located option);

    /** The file or folder that {@code option} names by {@code path}, which need not exist. */
    Path path(String path, Located option);

    /** The folder in which to run the command of {@code option}, if the application may run one. */
    Path folderForCommand(Located option);

    /** Whether the application is of the machine's own user, and did not come over the network. */
    default boolean isOwn() {
        return true;
    }

    /** What the machine's own user has put in the place of a Lambda function: a URL, a command or another function. */
    default Optional<String> standIn(String function) {
        return Optional.empty();
    }

    /** For an application of the machine's own user, who may name anything. Paths are relative to {@code folder}. */
    static Surroundings of(Path folder, Map<String, String> environment) {
        return of(folder, environment, StandIns.NONE);
    }

    static Surroundings of(Path folder, Map<String, String> environment, StandIns standIns) {
        return new Surroundings() {
            @Override
            public Optional<String> standIn(String function) {
                return standIns.forFunction(function);
            }

            @Override
            public String variable(String name, Located option) {
                String value = environment.get(name);
                if (value == null) {
                    throw new SqlException(
                            ErrorCode.INVALID_OPTION,
                            option.span(),
                            "The environment variable " + name + " is not set",
                            "Set it where Pumphouse runs, and start that again.");
                }
                return value;
            }

            @Override
            public Path path(String path, Located option) {
                return folder.resolve(path);
            }

            @Override
            public Path folderForCommand(Located option) {
                return folder;
            }
        };
    }
}
