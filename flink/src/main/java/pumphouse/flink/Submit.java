package pumphouse.flink;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * The child process through which a server submits a job: {@code Submit JOB_CLASS_PATH DESCRIPTION}. It prints the job's id, or
 * fails with one line.
 */
public final class Submit {
    private Submit() {}

    public static void main(String[] arguments) {
        try {
            List<String> jars = JobJars.of(arguments[0]);
            System.out.println(JobMain.submitRemotely(Files.readAllBytes(Path.of(arguments[1])), jars));
        } catch (Exception failure) {
            System.err.println(causeOf(failure));
            System.exit(1);
        }
        System.exit(0);
    }

    /** The JobManager's own causes come as the text of a stack trace. */
    static String causeOf(Throwable failure) {
        Throwable root = failure;
        while (root.getCause() != null && !(root instanceof IllegalArgumentException)) {
            root = root.getCause();
        }
        List<String> lines = (root instanceof IllegalArgumentException
                        ? String.valueOf(root.getMessage())
                        : root.toString())
                .lines()
                .toList();
        return lines.stream()
                .filter(line -> line.startsWith("Caused by: "))
                .reduce((earlier, later) -> later)
                .map(line -> line.substring("Caused by: ".length()))
                .orElse(lines.get(0));
    }
}
