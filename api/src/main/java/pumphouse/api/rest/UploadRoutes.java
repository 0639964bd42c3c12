package pumphouse.api.rest;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.vertx.core.Future;
import java.io.ByteArrayInputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import pumphouse.definitions.Definitions;
import pumphouse.definitions.ImportedApplication;
import pumphouse.definitions.document.Documents;
import pumphouse.formats.InputException;
import pumphouse.log.NewRecord;
import pumphouse.log.StreamInfo;
import pumphouse.log.StreamLog;
import pumphouse.log.Transaction;
import pumphouse.runtime.files.FileContents;
import pumphouse.runtime.files.Input;
import pumphouse.runtime.files.Sample;
import pumphouse.runtime.server.ApplicationControl;
import pumphouse.sql.plan.Options;
import pumphouse.sql.plan.RecordLayout;
import pumphouse.sql.text.Diagnostic;
import pumphouse.sql.text.Span;
import pumphouse.sql.text.SqlText;

/** The routes whose body is a file as a person has it, and whose parameter {@code file} is its name. */
record UploadRoutes(StreamLog log, ApplicationControl applications) {
    private static final int FAULTS_SHOWN = 5;

    /** Puts the file's records, all or none, in the form that the stream's application reads. */
    Future<Void> put(Call call) {
        return call.answerWith(200, () -> {
            call.expectOnly("file");
            StreamInfo stream = call.stream(log);
            FileContents file = reading(() -> FileContents.read(
                    nameOf(call),
                    call.body(),
                    StreamRoutes.declaredLayout(applications, stream).orElse(null)));
            if (!file.isWhole()) {
                throw new RestException(
                        413, "TOO_LARGE", "body", "The file has " + FileContents.EXCESS + ". Use pumphouse put");
            }
            List<NewRecord> records = file.records().stream()
                    .map(data -> new NewRecord(IngestBody.keyFrom(data), data))
                    .toList();
            log.ingest(new Transaction().append(stream, records)).join();
            ObjectNode answer = Json.object()
                    .put("records", records.size())
                    .put("unreadable", file.faults().size());
            file.faults().stream().limit(FAULTS_SHOWN).forEach(answer.putArray("warnings")::add);
            return answer;
        });
    }

    static Future<Void> discover(Call call) {
        return call.answerWith(200, () -> {
            call.expectOnly("file", "name");
            String file = nameOf(call);
            String name = call.parameter("name")
                    .orElse(file.replaceFirst("(?<=.)\\..*", "").replaceAll("\\W+", "_"));
            if (!name.matches("[\\w.-]{1,128}")) {
                throw RestException.invalid(
                        "name", "name must be 1 to 128 letters, digits, dots, hyphens and underscores");
            }
            Sample sample = reading(() -> Sample.of(
                    Input.finished(file, () -> new ByteArrayInputStream(call.body())),
                    new Options(Map.of(), new Span(new SqlText(file, ""), 0, 0))));
            return Json.object()
                    .put("sql", sample.declaration(name))
                    .put("name", name)
                    .put("stream", name)
                    .set("columns", RowPages.columns(new RecordLayout(sample.fields(), sample.options()).schema()));
        });
    }

    static Future<Void> importDefinition(Call call) {
        return call.answerWith(200, () -> {
            call.expectOnly("file", "parameter");
            Map<String, String> parameters = new LinkedHashMap<>();
            for (String parameter : call.routing().queryParams().getAll("parameter")) {
                String[] parts = parameter.split("=", 2);
                if (parts.length < 2) {
                    throw RestException.invalid("parameter", "parameter must be NAME=VALUE");
                }
                parameters.put(parts[0], parts[1]);
            }
            ObjectNode answer = Json.object();
            Definitions.read(textOf(call), parameters).stream()
                    .map(UploadRoutes::describe)
                    .forEach(answer.putArray("applications")::add);
            return answer;
        });
    }

    private static ObjectNode describe(ImportedApplication application) {
        ObjectNode json = Json.object().put("name", application.name()).put("sql", application.sql());
        application.warnings().stream().map(Diagnostic::render).forEach(json.putArray("warnings")::add);
        return json.set("streams", DeclaredStreams.toJson(application.streams()));
    }

    private static SqlText textOf(Call call) {
        if (call.body().length > Documents.LARGEST_FILE_MEGABYTES << 20) {
            throw new RestException(
                    413, "TOO_LARGE", "body", "A definition may have " + Documents.LARGEST_FILE_MEGABYTES + " MB");
        }
        try {
            String text = StandardCharsets.UTF_8
                    .newDecoder()
                    .decode(ByteBuffer.wrap(call.body()))
                    .toString();
            return new SqlText(nameOf(call), text.replaceFirst("^\uFEFF", ""));
        } catch (CharacterCodingException binary) {
            throw RestException.invalid("body", nameOf(call) + " is not UTF-8 text. Save it as UTF-8");
        }
    }

    private static String nameOf(Call call) {
        return call.parameter("file").filter(name -> !name.isEmpty()).orElse("sample");
    }

    private static <T> T reading(Callable<T> work) throws Exception {
        try {
            return work.call();
        } catch (InputException unreadable) {
            throw RestException.invalid("body", String.valueOf(unreadable.getMessage()));
        }
    }
}
