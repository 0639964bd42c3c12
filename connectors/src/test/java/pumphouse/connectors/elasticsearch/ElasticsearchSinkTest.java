package pumphouse.connectors.elasticsearch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.junit.jupiter.api.Test;
import pumphouse.connectors.Bench;
import pumphouse.connectors.Destination;
import pumphouse.connectors.EveryType;
import pumphouse.connectors.Parcel;
import pumphouse.connectors.TryAgain;
import pumphouse.testkit.TestOpenSearch;

class ElasticsearchSinkTest {
    private final TestOpenSearch search = TestOpenSearch.shared();
    private final Bench bench = new Bench();
    private final String index = search.newIndexName();

    @Test
    void mapsEveryTypeSoThatItCanBeSearched() throws Exception {
        try (Destination sink = bench.sink(EveryType.STREAM + sink(""))) {
            sink.deliver(bench.parcel(EveryType.rows(bench)));
        }
        assertThat(bench.refused()).isEmpty();
        assertThat(documents()).hasSize(2);
        JsonNode found = call("POST", "/_search", """
                {"query": {"bool": {"filter": [
                  {"geo_distance": {"distance": "100m", "place": [-73.985, 40.758]}},
                  {"range": {"seen": {"gt": "2021-03-28T02:30:00.122Z", "lt": "2021-03-28T02:30:00.124Z"}}},
                  {"term": {"code": "abc"}}, {"term": {"born": "1500-02-03"}}, {"term": {"flag": true}}]}}}
                """).at("/hits/hits/0/_source");
        assertThat(found.path("a \"b`; --?").asText()).isEqualTo(EveryType.TEXT);
        assertThat(found.path("big").asLong()).isEqualTo(Long.MIN_VALUE);
        assertThat(found.path("ratio").asDouble()).isEqualTo(0.1 + 0.2);
    }

    @Test
    void aParcelThatIsOfferedAgainAddsNothing() throws Exception {
        Parcel parcel = bench.parcelOf("a|1", "a|1");
        deliver("", parcel);
        deliver("", parcel);
        assertThat(documents()).containsExactlyInAnyOrder("1-0 a|1", "1-1 a|1");
    }

    @Test
    void aKeyMakesTheIdUnlessItCannotBeOne() throws Exception {
        deliver(", key = 'k'", bench.parcelOf("a\"/|1", "null|2", "|3", "é".repeat(257) + "|4", "a\"/|5"));
        assertThat(documents()).containsExactly("a\"/ a\"/|5");
        assertThat(bench.refused()).extracting(Parcel.Refusal::row).containsExactly(1, 2, 3);
    }

    @Test
    void aTemplatesMappingIsKeptAndWhatDoesNotFitItIsRefused() throws Exception {
        search.call("PUT", "/_index_template/" + index, """
                {"index_patterns": ["%s"], "template": {"mappings": {"properties": {"k": {"type": "keyword"}, "v": {"type": "integer"}}}}}
                """.formatted(index));
        deliver("", bench.parcelOf("a|1", "b|two", "x".repeat(40_000) + "|3", "d|4"));
        assertThat(documents()).containsExactlyInAnyOrder("1-0 a|1", "1-3 d|4");
        assertThat(bench.refused()).extracting(Parcel.Refusal::row).containsExactly(1, 2);
        assertThat(bench.refused().get(0).reason()).contains("failed to parse field [v]");
    }

    @Test
    void aRequestThatIsTooLargeIsSplit() throws Exception {
        String half = "x".repeat(600_000);
        deliver("", bench.parcelOf("a|" + half, "b|" + half + half, "c|" + half));
        assertThat(documents()).map(document -> document.substring(0, 5)).containsExactlyInAnyOrder("1-0 a", "1-2 c");
        assertThat(bench.refused()).extracting(Parcel.Refusal::row).containsExactly(1);
    }

    @Test
    void aBlockedIndexRefusesNoRowAndADeletedOneIsMappedAgain() throws Exception {
        try (Destination sink = open("")) {
            sink.deliver(bench.parcelOf("a|1"));
            call("PUT", "/_settings", "{\"index.blocks.write\": true}");
            Parcel parcel = bench.parcelOf("b|2");
            assertThatThrownBy(() -> sink.deliver(parcel))
                    .isInstanceOf(TryAgain.class)
                    .hasMessageContaining("cluster_block_exception");
            call("DELETE", "", "");
            sink.deliver(parcel);
        }
        assertThat(bench.refused()).isEmpty();
        assertThat(documents()).containsExactly("2-0 b|2");
        assertThat(call("GET", "/_mapping", "")
                        .path(index)
                        .at("/mappings/properties/k/type")
                        .asText())
                .isEqualTo("keyword");
    }

    @Test
    void aPointIsNotSentToAFieldOfTwoNumbers() throws Exception {
        call("PUT", "/_doc/1", "{\"place\": {\"lat\": 1.5, \"lon\": 2.5}}");
        try (Destination sink = bench.sink(EveryType.STREAM + sink(""))) {
            assertThatThrownBy(() -> sink.deliver(bench.parcel(EveryType.rows(bench))))
                    .hasMessageContaining("[place]");
        }
    }

    private String sink(String options) {
        return "CREATE SINK out FROM s WITH (connector = 'elasticsearch', url = '%s/', index = '%s'%s)"
                .formatted(search.url(), index, options);
    }

    private Destination open(String options) throws Exception {
        return bench.sink("CREATE STREAM s (k VARCHAR, v VARCHAR);" + sink(options));
    }

    private void deliver(String options, Parcel parcel) throws Exception {
        try (Destination sink = open(options)) {
            sink.deliver(parcel);
        }
    }

    private List<String> documents() throws Exception {
        call("POST", "/_refresh", "");
        return call("GET", "/_search", "")
                .at("/hits/hits")
                .valueStream()
                .map(hit ->
                        hit.path("_id").asText() + " " + hit.at("/_source/k").asText() + "|"
                                + hit.at("/_source/v").asText())
                .toList();
    }

    private JsonNode call(String method, String path, String json) throws Exception {
        return Index.JSON.readTree(search.call(method, "/" + index + path, json));
    }
}
