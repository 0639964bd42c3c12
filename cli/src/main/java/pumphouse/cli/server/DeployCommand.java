package pumphouse.cli.server;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import pumphouse.api.rest.DeclaredStreams;
import pumphouse.cli.ApplicationOptions;
import pumphouse.cli.ExitStatus;
import pumphouse.cli.FileArgument;
import pumphouse.cli.Terminal;
import pumphouse.runtime.application.Application;
import pumphouse.runtime.application.UsageException;
import pumphouse.runtime.files.Input;
import pumphouse.sql.Names;
import pumphouse.sql.SqlCompiler;
import pumphouse.sql.plan.Options;
import pumphouse.sql.text.SqlText;

/** {@code pumphouse deploy}. */
@Command(
        name = "deploy",
        header = "Deploy an application to a server, or a new version of one.",
        customSynopsis = "pumphouse deploy APP [OPTION...]",
        description =
                "%nUploads the files of its reference tables, and creates the streams that it needs or that its template"
                        + " declares. A pump that has not changed keeps its state.%n",
        sortOptions = false,
        footer = """

                Examples:
                  pumphouse deploy examples/temperature/temperature.sql
                  pumphouse deploy alerts.sql --name alerts --reference places=places.csv --dry-run
                  pumphouse deploy template.yaml --parameter Stage=prod""")
final class DeployCommand extends ClientCommand {
    /** A request takes 16 MB, and base64 makes a file a third larger. */
    private static final int MOST_UPLOADED_BYTES = 11 << 20;

    private static final int LARGEST_UNPACKED_BYTES = 1 << 20;
    private static final byte GZIP_START = 0x1f;

    @Mixin
    ApplicationOptions applicationOptions = new ApplicationOptions();

    @Option(
            names = "--name",
            paramLabel = "NAME",
            description = "Its name on the server. Default: the definition's, or else the file's or folder's.")
    @Nullable
    String name;

    @Option(
            names = "--reference",
            paramLabel = "[NAME=]FILE",
            description = "The rows of a reference table, in place of its path.")
    List<String> references = new ArrayList<>();

    @Option(
            names = "--from",
            paramLabel = "WHEN",
            description =
                    "Where a new application begins in its input: earliest, latest or a time. Default: as each source says.")
    @Nullable
    String from;

    @Option(
            names = "--backfill",
            paramLabel = "[SOURCE=]ARCHIVE",
            description =
                    "A raw archive on the server, from which new and changed tables and views get what the log no longer holds.")
    List<String> backfill = new ArrayList<>();

    @Option(names = "--dry-run", description = "Tell what would be kept and rebuilt, and change nothing.")
    boolean dryRun;

    @Option(names = "--discard", description = "Go ahead even if stored or undelivered rows would be lost.")
    boolean discard;

    /** What an application that was read from {@code path} is called on a server. */
    static String nameOf(Application application, Path path) {
        String file = String.valueOf(path.toAbsolutePath().normalize().getFileName());
        boolean unnamed =
                application.name().equals(path.toString()) || application.name().equals(file);
        String name = !unnamed
                ? application.name()
                : Files.isDirectory(path) ? file : file.replaceFirst("(?<=.)\\.[^.]*$", "");
        return name.replaceAll("[^\\w.-]", "_");
    }

    @Override
    int run(Client client, Terminal terminal) throws IOException {
        List<Application> applications = name == null && references.isEmpty()
                ? applicationOptions.readAll()
                : List.of(applicationOptions.readOne());
        for (Application application : applications) {
            application.warnings().forEach(warning -> terminal.tell("warning: " + warning.render()));
            String path = Client.applicationPath(name != null ? name : nameOf(application, applicationOptions.path));
            JsonNode report = client.call(
                    "PUT", path + "?dry_run=" + dryRun + "&discard=" + discard, request(application, terminal));
            terminal.print(Reports.ofDeploy(report, terminal::tell));
        }
        return ExitStatus.DONE;
    }

    private ObjectNode request(Application application, Terminal terminal) throws IOException {
        ObjectNode request = Client.JSON.createObjectNode().put("start", from);
        ArrayNode texts = request.putArray("sql");
        application
                .texts()
                .forEach(text -> texts.addObject().put("file", text.name()).put("text", text.content()));
        request.set("streams", DeclaredStreams.toJson(application.streams()));
        SqlText dashboard = application.dashboard();
        if (dashboard != null) {
            try {
                request.set(
                        "dashboard",
                        Client.JSON
                                .reader()
                                .with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                                .readTree(dashboard.content()));
            } catch (JsonProcessingException malformed) {
                throw new IOException(
                        "%s is not JSON at line %d: %s"
                                .formatted(
                                        dashboard.name(),
                                        malformed.getLocation().getLineNr(),
                                        malformed.getOriginalMessage()),
                        malformed);
            }
        }
        for (String given : backfill) {
            FileArgument archive = FileArgument.parse(given, null);
            Path path = Path.of(archive.file());
            request.withArrayProperty("backfill")
                    .addObject()
                    .put("source", archive.name())
                    .put("path", (Files.exists(path) ? path.toAbsolutePath() : path).toString());
        }
        ArrayNode uploads = request.putArray("references");
        int room = MOST_UPLOADED_BYTES;
        for (Map.Entry<String, Input> table : files(application, terminal).entrySet()) {
            Input file = table.getValue();
            byte[] content = pack(file, room);
            room -= content.length;
            uploads.addObject()
                    .put("table", table.getKey())
                    .put("file", file.name())
                    .put("content_base64", content);
            terminal.tell("Uploading " + file.name() + " for " + table.getKey());
        }
        return request;
    }

    /** The file of each table. One that is to be refreshed, or that is not on this machine, is left for the server to read. */
    private Map<String, Input> files(Application application, Terminal terminal) {
        Map<String, Options> declared = SqlCompiler.referenceTables(application.texts());
        Map<String, Input> files = new TreeMap<>();
        declared.forEach((table, options) -> options.find("path")
                .filter(path ->
                        options.find("refresh").isEmpty() && !path.value().contains("${"))
                .map(application::resolve)
                .filter(Files::isRegularFile)
                .ifPresent(file -> files.put(table, Input.of(file))));
        String only = declared.size() == 1 ? declared.keySet().iterator().next() : null;
        for (String reference : references) {
            FileArgument file = FileArgument.parse(reference, only);
            String table = file.name();
            if (table == null) {
                throw new UsageException(
                        "Say which table reads %s, as in --reference NAME=%s.".formatted(reference, reference));
            }
            files.put(Names.match(table, declared.keySet()).orElse(table), file.toInput(terminal));
        }
        return files;
    }

    /** A file's bytes, gzipped if they are many. The server reads either. */
    private static byte[] pack(Input file, int room) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (InputStream content = file.opener().open()) {
            byte[] piece = content.readNBytes(LARGEST_UNPACKED_BYTES);
            try (OutputStream out = piece.length < LARGEST_UNPACKED_BYTES || piece[0] == GZIP_START
                    ? packed
                    : new GZIPOutputStream(packed)) {
                for (; piece.length > 0 && packed.size() <= room; piece = content.readNBytes(LARGEST_UNPACKED_BYTES)) {
                    out.write(piece);
                }
            }
        }
        if (packed.size() > room) {
            throw new IOException(file.name() + " is too large to upload: a deploy takes 11 MB, once compressed."
                    + " Put it in a folder that the server's configuration allows, and give that path.");
        }
        return packed.toByteArray();
    }
}
