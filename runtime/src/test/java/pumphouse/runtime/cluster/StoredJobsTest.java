package pumphouse.runtime.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import pumphouse.engine.Counts;
import pumphouse.engine.Part;
import pumphouse.runtime.connect.ConnectorStatus;
import pumphouse.runtime.server.ApplicationStatus;
import pumphouse.runtime.server.Deployment;
import pumphouse.sql.text.SqlText;

/** What clusters have stored about their jobs must go on being read. */
class StoredJobsTest {
    private static final Part PUMP = new Part("TOTALS", "ADDING");
    private static final String MARKER = """
            {"version":1,"generation":3,"logTime":1000,"counts":[{"part":{"stream":"TOTALS","pump":"ADDING"},
             "counts":{"rowsIn":9,"rowsOut":8,"errors":2,"late":1}}]}""";
    private static final Progress PROGRESS =
            new Progress(1, 3, 1000, List.of(new Progress.PartCounts(PUMP, new Counts(9, 8, 2, 1))));

    @Test
    void aMarkerOfVersion1() {
        assertThat(Progress.read(MARKER.getBytes(UTF_8))).isEqualTo(PROGRESS);
    }

    @Test
    void aLaterVersionIsRefused() {
        assertThatThrownBy(() -> Progress.read("{\"version\":2}".getBytes(UTF_8)))
                .hasMessage("A progress marker has format version 2, which this program cannot read");
    }

    /** A change names the submission that it replaces by writing it again, so that must give the same bytes. */
    @Test
    void aSubmissionOfVersion1() {
        String stored = """
                {"version":1,"job":"0a","lineage":2,"generation":3,"parallelism":4,"phase":"ACCEPTED",\
                "from":{"path":"s3://b/chk-7","generation":2},"problem":null}""";
        Submission submission = new Submission(
                1, "0a", 2, 3, 4, Submission.Phase.ACCEPTED, new Submission.Savepoint("s3://b/chk-7", 2), null);

        assertThat(read(stored, Submission.class, Submission.FORMAT_VERSION)).isEqualTo(submission);
        assertThat(VersionedJson.write(submission)).asString(UTF_8).isEqualTo(stored);
    }

    @Test
    void anAssignmentOfVersion1() {
        String stored = """
                {"version":1,"generation":3,"lineage":2,"kept":[{"stream":"TOTALS","pump":"ADDING"}],
                 "inputs":{"orders":{"number":1,"streamId":77,"startOffsets":[5,6]}},"alerts":{"SLOW":"changes"},
                 "parallelism":4,"isExternal":true,"sinkSeeks":5}""";

        assertThat(read(stored, Assignment.class, Assignment.FORMAT_VERSION))
                .isEqualTo(new Assignment(
                        1,
                        3,
                        2,
                        Set.of(PUMP),
                        Map.of("orders", new Assignment.Origin(1, 77, List.of(5L, 6L))),
                        Map.of("SLOW", "changes"),
                        4,
                        true,
                        5));
    }

    @Test
    void aReportOfVersion1() {
        String stored = """
                {"version":1,"generation":3,"job":"0a","madeAt":2000,"state":"FAILING","problem":"No slots","progress":%s,
                 "connectors":[{"name":"OUT","role":"SINK","connector":"jdbc","stream":"TOTALS","rows":7,"refused":1,
                   "lagMillis":30,"problem":null}],
                 "tables":{"names":["totals"],"lagMillis":40,"problem":null}}""".formatted(MARKER);

        assertThat(read(stored, Report.class, Report.FORMAT_VERSION))
                .isEqualTo(new Report(
                        1,
                        3,
                        "0a",
                        2000,
                        ApplicationStatus.State.FAILING,
                        "No slots",
                        PROGRESS,
                        List.of(new ConnectorStatus(
                                "OUT", ConnectorStatus.Role.SINK, "jdbc", "TOTALS", 7, 1, 30, null)),
                        new ApplicationStatus.Tables(List.of("totals"), 40, null)));
    }

    @Test
    void aDescriptionOfVersion1() {
        String stored = """
                {"version":1,"name":"shop","generation":3,"startTime":500,"texts":[{"name":"shop.sql","content":"--"}],
                 "references":{"PLACES":{"name":"places.csv","content":"YQ=="}},"samples":{},
                 "kept":[{"stream":"TOTALS","pump":"ADDING"}],"kafka":{"bootstrap.servers":"k:1"},
                 "flink":{"parallelism.default":"4"},"group":"p-shop-2",
                 "inputs":[{"number":1,"kind":"PLAIN","topic":"p.orders","stream":"orders","streamId":77,"startOffsets":[5,6],
                   "readers":[{"source":"ORDERS","share":0,"shares":1,"notBefore":400}]}],
                 "outputs":[{"stream":"TOTALS","topic":"p.totals","partitions":2,"format":"json","columns":["n"],"keepsErrors":false}],
                 "sinks":[{"sink":"OUT","topic":"p-out","columns":["n"],"notBefore":450}],
                 "tablesTopic":"p-tables","feeds":[{"stream":"TOTALS","storage":"t1","slots":[0]}]}""";

        assertThat(JobDescription.read(stored.getBytes(UTF_8)))
                .usingRecursiveComparison()
                .isEqualTo(new JobDescription(
                        1,
                        "shop",
                        3,
                        500,
                        List.of(new SqlText("shop.sql", "--")),
                        Map.of("PLACES", new Deployment.File("places.csv", new byte[] {'a'})),
                        Map.of(),
                        Set.of(PUMP),
                        Map.of("bootstrap.servers", "k:1"),
                        Map.of("parallelism.default", "4"),
                        "p-shop-2",
                        List.of(new JobDescription.Input(
                                1,
                                JobDescription.Kind.PLAIN,
                                "p.orders",
                                "orders",
                                77,
                                List.of(5L, 6L),
                                List.of(new JobDescription.Reader("ORDERS", 0, 1, 400)))),
                        List.of(new JobDescription.Output("TOTALS", "p.totals", 2, "json", List.of("n"), false)),
                        List.of(new JobDescription.SinkOutput("OUT", "p-out", List.of("n"), 450)),
                        "p-tables",
                        List.of(new JobDescription.Feed("TOTALS", "t1", List.of(0)))));
    }

    private static <T> T read(String json, Class<T> type, int version) {
        return VersionedJson.read(json.getBytes(UTF_8), type, version, "It");
    }
}
