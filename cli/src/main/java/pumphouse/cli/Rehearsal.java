package pumphouse.cli;

import java.io.ByteArrayOutputStream;
import java.io.InputStream;

/**
 * Runs the examples once and discards their output. The launcher does this after a build, while the JVM records which
 * classes get loaded, so that later starts find them ready in an archive.
 */
public final class Rehearsal {
    private Rehearsal() {}

    /** Takes the folder of the examples. */
    public static void main(String[] arguments) {
        String examples = arguments[0];
        String traffic = examples + "/traffic";
        String taxi = examples + "/taxi";
        rehearse("run", traffic, "--input", traffic + "/sample/0800.xml", "--output", "speeds", "--format", "table");
        rehearse("run", traffic + "/aws/template.yaml", "--input", traffic + "/aws/sample.jsonl");
        rehearse("run", taxi, "--input", taxi + "/sample.csv", "--output", "rides", "--format", "csv");
        rehearse("check", traffic, "--explain");
        rehearse("discover", traffic + "/aws/sample.jsonl");
        rehearse("discover", taxi + "/sample.csv");
        rehearse("test", examples);
    }

    private static void rehearse(String... command) {
        Pumphouse.execute(Terminal.of(InputStream.nullInputStream(), new ByteArrayOutputStream(), System.err), command);
    }
}
