package pumphouse.runtime.cluster;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import pumphouse.log.LogException;
import pumphouse.log.StreamInfo;
import pumphouse.log.kafka.KafkaLog;
import pumphouse.runtime.server.Deployment;
import pumphouse.runtime.server.Dispatch;
import pumphouse.runtime.server.Program;
import pumphouse.runtime.server.Registry;
import pumphouse.runtime.server.StoredApplication;
import pumphouse.runtime.server.StoredSink;
import pumphouse.sql.plan.StreamDefinition;

/** Tells Flink what a generation is, in terms of topics. */
record Descriptions(KafkaLog log, StoredApplication stored, Program program, Assignment assignment) {
    /** The consumer group that shows how far an application's checkpoints have come in its input. */
    static String groupOf(KafkaLog log, String application, Assignment assignment) {
        return log.settings().prefix() + "-" + application + "-" + assignment.lineage();
    }

    JobDescription with(Map<String, String> flinkSettings) {
        return new JobDescription(
                JobDescription.FORMAT_VERSION,
                stored.name(),
                stored.generation(),
                stored.startTime(),
                stored.texts(),
                contents(stored.references()),
                contents(stored.samples()),
                assignment.kept(),
                log.settings().properties(),
                flinkSettings,
                groupOf(log, stored.name(), assignment),
                Roster.inputsOf(program).stream().map(this::input).toList(),
                outputs(),
                sinks(),
                topicOf(TablesTopic.ensure(log, stored.name()).stream().name()),
                stored.tables().stream()
                        .map(table -> new JobDescription.Feed(
                                table.in(program.plan()).table().feed(), table.storage(), table.slots()))
                        .toList());
    }

    private JobDescription.Input input(String stream) {
        Assignment.Origin origin = requireNonNull(assignment.inputs().get(stream));
        List<JobDescription.Reader> readers = program.intakes().stream()
                .filter(intake -> intake.stream().equals(stream))
                .map(intake -> new JobDescription.Reader(
                        intake.source().name(),
                        intake.share().index(),
                        intake.share().sources(),
                        requireNonNull(stored.startAfter().get(intake.source().name()))))
                .toList();
        return new JobDescription.Input(
                origin.number(),
                kindOf(stream),
                topicOf(stream),
                stream,
                origin.streamId(),
                origin.startOffsets(),
                readers);
    }

    private JobDescription.Kind kindOf(String stream) {
        if (stream.equals(Registry.controlStream(stored.name()))) {
            return JobDescription.Kind.CONTROL;
        }
        return program.intakes().stream()
                        .anyMatch(intake ->
                                intake.supply() != null && intake.stream().equals(stream))
                ? JobDescription.Kind.CONNECTOR
                : JobDescription.Kind.PLAIN;
    }

    /** A sink of raw records reads its source's stream, and needs nothing of the job. */
    private List<JobDescription.SinkOutput> sinks() {
        List<JobDescription.SinkOutput> sinks = new ArrayList<>();
        for (Dispatch dispatch : program.dispatches()) {
            StoredSink sink = requireNonNull(stored.sinks().get(dispatch.sink().name()));
            if (!sink.isRaw()) {
                sinks.add(new JobDescription.SinkOutput(
                        dispatch.sink().name(),
                        topicOf(sink.stream()),
                        dispatch.cargo().schema().names(),
                        sink.startAfter()));
            }
        }
        return sinks;
    }

    private List<JobDescription.Output> outputs() {
        List<JobDescription.Output> outputs = new ArrayList<>();
        program.outlets()
                .forEach(outlet -> outputs.add(new JobDescription.Output(
                        outlet.stream(),
                        topicOf(outlet.target()),
                        find(outlet.target()).shards().size(),
                        outlet.format(),
                        outlet.schema().names(),
                        outlet.keepsErrorsOf(stored.name()))));
        program.plan().streams().stream()
                .filter(StreamDefinition::isAlert)
                .forEach(alert -> outputs.add(new JobDescription.Output(
                        alert.name(),
                        topicOf(requireNonNull(assignment.alerts().get(alert.name()))),
                        1,
                        "json",
                        FiringAlerts.columnsOf(alert),
                        false)));
        return outputs;
    }

    private Map<String, Deployment.File> contents(Map<String, StoredApplication.StoredFile> files) {
        Map<String, Deployment.File> contents = new TreeMap<>();
        files.forEach((name, file) -> contents.put(name, new Registry(log).load(file)));
        return contents;
    }

    private StreamInfo find(String stream) {
        return log.stream(stream).orElseThrow(() -> LogException.noSuchStream(stream));
    }

    private String topicOf(String stream) {
        return log.settings().topicOf(stream);
    }
}
