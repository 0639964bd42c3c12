package pumphouse.api.aws;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.dataformat.cbor.databind.CBORMapper;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import pumphouse.log.LogException;
import software.amazon.awssdk.core.SdkBytes;

/** The bytes on the wire, and requests that no SDK would send. */
class ProtocolTest extends WithClients {
    private static final String JSON = "application/x-amz-json-1.1";
    private static final String CBOR = "application/x-amz-cbor-1.1";

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    @BeforeEach
    void createStream() {
        kinesis.createStream(request -> request.streamName("s").shardCount(1));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            ListStreams   | {"Limit":"2"}                        | Serialization    | can not be converted to an Integer
            ListStreams   | {"Limit":0}                          | Validation       | 1 validation error detected: Value '0' at 'limit' failed to satisfy constraint: Member must have value greater than or equal to 1
            ListStreams   | {"NextToken":"abc"}                  | InvalidArgument  | Invalid NextToken
            DeleteStream  | {"StreamName":null}                  | Validation       | Value null at 'streamName'
            DeleteStream  | {"StreamName":""}                    | Validation       | 2 validation errors
            DeleteStream  | {"StreamName":"t","Extra":[{}]}      | ResourceNotFound | Stream t under account 000000000000 not found.
            PutRecords    | {"StreamName":"s","Records":{}}      | Serialization    | Start of structure or map
            PutRecords    | {"StreamName":"s","Records":[null]}  | Validation       | /Records/0
            PutRecords    | {"StreamName":"s","Records":[]}      | Validation       | Value '[]' at 'records'
            PutRecords    | {"StreamName":"s","Records":[{"Data":"","PartitionKey":"a"},{"Data":""}]} | Validation | 'records.2.member.partitionKey'
            PutRecord     | {"StreamName":"s","PartitionKey":"a","Data":"a*bc"}                       | Serialization | 'a*bc' can not be converted to a Blob: Invalid Base64 character: '*'
            PutRecord     | {"Data":"YQ"}                        | Serialization    | multiple of 4 bytes but found: 2
            PutRecord     | {"Data":"YQ==YQ=="}                  | Serialization    | Invalid Base64 character: '='
            PutRecord     | {"Data":"YR=="}                      | Serialization    | Invalid last non-pad
            PutRecord     | {"Data":"YWJ="}                      | Serialization    | Invalid last non-pad
            AddTagsToStream | {"StreamName":"s","Tags":{"a":"5%"}}    | InvalidArgument | Failed to add tags to stream s
            RemoveTagsFromStream | {"StreamName":"s","TagKeys":["%"]} | InvalidArgument | Failed to remove tags from stream s
            PutRecord     | {"StreamName":"s","PartitionKey":"a","Data":"","ExplicitHashKey":"340282366920938463463374607431768211456"} | InvalidArgument | [0, 2^128-1]
            AddTagsToStream | {"StreamName":"s","Tags":{"":"a"}} | Validation       | Map keys must satisfy
            GetRecords    | {"ShardIterator":"AAAA"}             | InvalidArgument  | Invalid ShardIterator.
            GetShardIterator | {"StreamName":"s","ShardId":"0","ShardIteratorType":"NEXT"}   | Validation       | enum value set
            GetShardIterator | {"StreamName":"s","ShardId":"1","ShardIteratorType":"LATEST"} | ResourceNotFound | Shard shardId-000000000001 in stream s
            """)
    void refusesBadRequests(String action, String body, String type, String message) throws Exception {
        HttpResponse<byte[]> response = post(action, JSON, body.getBytes(StandardCharsets.UTF_8));

        JsonNode error = new ObjectMapper().readTree(response.body());
        assertThat(response.statusCode()).isEqualTo(400);
        assertThat(error.path("__type").asText()).isEqualTo(type + "Exception");
        assertThat(error.path("message").asText() + error.path("Message").asText())
                .contains(message);
        assertThat(server.log()
                        .read(server.log().stream("s").orElseThrow(), 0, 0, 1, 1)
                        .records())
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            Launch      | {}             | UnknownOperation | Kinesis_20131202.Launch
            ListStreams | ~~             | Serialization    | one JSON object
            ListStreams | {"Limit":      | Serialization    | end-of-input
            ListStreams | {} {}          | Serialization    | goes on after
            ListStreams | {"Limit":1e99} | Serialization    | out of range
            ListStreams | {"Limit":aжb}  | Serialization    | Unrecognized token
            """)
    void givesSomeCausesOnlyInAHeader(String action, String body, String type, String cause) throws Exception {
        HttpResponse<byte[]> response = post(action, JSON + "; charset=utf-8", body.getBytes(StandardCharsets.UTF_8));

        assertThat(response.statusCode()).isEqualTo(400);
        assertThat(response.body())
                .asString(StandardCharsets.UTF_8)
                .isEqualTo("{\"__type\":\"" + type + "Exception\"}");
        assertThat(response.headers().firstValue("x-amzn-ErrorMessage").orElseThrow())
                .contains(cause);
        assertThat(response.headers().firstValue("x-amz-id-2").orElseThrow())
                .isBase64()
                .hasSize(96);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            POST | application/json | {} | 404 | {"Output":{"__type":"com.amazon.coral.service#UnknownOperationException"},"Version":"1.0"}
            POST | application/json | {  | 400 | service#SerializationException
            POST | text/plain       | {} | 404 | <UnknownOperationException/>
            PUT  | application/x-amz-json-1.1 | {} | 403 | <AccessDeniedException>
            """)
    void refusesOtherProtocols(String method, String contentType, String body, int status, String answer)
            throws Exception {
        HttpRequest request = call("ListStreams", contentType)
                .method(method, HttpRequest.BodyPublishers.ofString(body))
                .build();

        HttpResponse<String> response = http.send(request, HttpResponse.BodyHandlers.ofString());

        assertThat(response.statusCode()).isEqualTo(status);
        assertThat(response.body()).contains(answer);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            /                   | AWS4 Credential=a, SignedHeaders=b,Signature=c | StreamNames
            /                   | AWS4 Credential=a Signature=c | requires 'SignedHeaders' parameter. Authorization=AWS4 Credential=a
            /                   | Bearer secret                 | Authorization=Bearer ..."
            /?X-Amz-Algorithm   | AWS4                          | InvalidSignatureException
            /?X-Amz-Algorithm=a |                               | "message":"AWS query-string parameters must include 'X-Amz-Credential'.
            /?X-Amz-Date=a      |                               | StreamNames
            """)
    void withoutKeysASignatureIsWholeOrAbsent(String path, @Nullable String authorization, String answer)
            throws Exception {
        HttpRequest.Builder request = call("ListStreams", JSON)
                .uri(server.address().resolve(path))
                .header("X-Amz-Date", "20260101T000000Z")
                .POST(HttpRequest.BodyPublishers.ofString("{}"));
        if (authorization != null) {
            request.header("Authorization", authorization);
        }

        assertThat(http.send(request.build(), HttpResponse.BodyHandlers.ofString())
                        .body())
                .contains(answer);
    }

    @Test
    void answersInCborWhenNothingSaysOtherwise() throws Exception {
        HttpResponse<byte[]> response = post("ListStreams", "text/plain", new byte[0]);

        assertThat(new CBORMapper().readTree(response.body())).hasToString("{\"__type\":\"SerializationException\"}");
    }

    @Test
    void aListingGoesOnAfterANameWithASpace() {
        server.log().createStream("app.two words", 1, UnaryOperator.identity()).join();

        assertThat(kinesis.listStreamsPaginator(request -> request.limit(1)).stream()
                        .flatMap(page -> page.streamNames().stream()))
                .containsSubsequence("app.two words", "s");
    }

    @Test
    void answersBrokenCborInCbor() throws Exception {
        HttpResponse<byte[]> response = post("ListStreams", CBOR, new byte[] {(byte) 0xbf, 0x65, 'L'});

        assertThat(response.headers().firstValue("Content-Type")).contains(CBOR);
        assertThat(new CBORMapper().readTree(response.body()).path("__type").asText())
                .isEqualTo("SerializationException");
    }

    @Test
    void timesAreSecondsInJsonAndTaggedMillisecondsInCbor() throws Exception {
        long second = now.get() / 1000;
        for (String data : List.of("early", "late")) {
            pass(Duration.ofMillis(123));
            kinesis.putRecord(
                    request -> request.streamName("s").partitionKey("k").data(SdkBytes.fromUtf8String(data)));
        }

        String iterator = new ObjectMapper()
                .readTree(json("GetShardIterator", """
                        {"StreamName":"s","ShardId":"0","ShardIteratorType":"AT_TIMESTAMP","Timestamp":%s.246}""".formatted(second)))
                .path("ShardIterator")
                .asText();

        assertThat(json("GetRecords", "{\"ShardIterator\":\"" + iterator + "\"}"))
                .containsOnlyOnce("SequenceNumber")
                .contains("\"ApproximateArrivalTimestamp\":" + second + ".246,\"Data\":\"bGF0ZQ==\"");
        byte[] cbor = post("GetRecords", CBOR, new CBORMapper().writeValueAsBytes(Map.of("ShardIterator", iterator)))
                .body();
        assertThat(HexFormat.of().formatHex(cbor))
                .contains("c11b" + HexFormat.of().toHexDigits(now.get()));
    }

    @Test
    void hiddenStreamsCannotBeReached() {
        server.log().createStream("#own", 1, UnaryOperator.identity()).join();

        assertThat(kinesis.listStreams().streamNames()).contains("s").noneMatch(name -> name.startsWith("#"));
        assertRefused(
                "ResourceNotFound",
                "#own",
                () -> kinesis.describeStream(
                        request -> request.streamARN("arn:aws:kinesis:eu-west-1:000000000000:stream/#own")));
    }

    @Test
    void aWriteThatFailsIsNotAcknowledged() throws Exception {
        server.log().close();

        HttpResponse<byte[]> response = post("PutRecords", JSON, """
                {"StreamName":"s","Records":[{"PartitionKey":"a","Data":""}]}""".getBytes(StandardCharsets.UTF_8));

        assertThat(response.statusCode()).isEqualTo(503);
    }

    @ParameterizedTest
    @EnumSource(names = {"OVERLOADED", "DISK_FULL", "UNAVAILABLE"})
    void clientsAreToldToRetry(LogException.Reason reason) {
        AwsException error = AwsException.of(new CompletionException(new LogException(reason, "why")));

        assertThat(error).hasMessage("why").returns(503, AwsException::status);
    }

    private String json(String action, String body) throws Exception {
        return new String(
                post(action, JSON, body.getBytes(StandardCharsets.UTF_8)).body(), StandardCharsets.UTF_8);
    }

    private HttpRequest.Builder call(String action, String contentType) {
        return HttpRequest.newBuilder(server.address())
                .header(AwsEndpoint.TARGET, "Kinesis_20131202." + action)
                .header("Content-Type", contentType);
    }

    private HttpResponse<byte[]> post(String action, String contentType, byte[] body) throws Exception {
        HttpRequest request = call(action, contentType)
                .POST(HttpRequest.BodyPublishers.ofByteArray(body))
                .build();
        return http.send(request, HttpResponse.BodyHandlers.ofByteArray());
    }
}
