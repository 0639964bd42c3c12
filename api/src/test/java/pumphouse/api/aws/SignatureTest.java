package pumphouse.api.aws;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import pumphouse.api.server.Key;
import pumphouse.api.server.Settings;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.http.ContentStreamProvider;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4HttpSigner;
import software.amazon.awssdk.identity.spi.AwsCredentialsIdentity;
import software.amazon.awssdk.services.kinesis.KinesisClient;
import software.amazon.awssdk.services.kinesisanalytics.KinesisAnalyticsClient;
import software.amazon.awssdk.services.kinesisanalyticsv2.KinesisAnalyticsV2Client;

class SignatureTest extends WithClients {
    private static final String LIST = "Kinesis_20131202.ListStreams";

    @Override
    protected Settings usualSettings() {
        return super.usualSettings()
                .withKeys(List.of(
                        new Key("admin", SECRET, Role.ADMIN),
                        new Key("reader", SECRET + "r", Role.READ),
                        new Key("writer", SECRET + "w", Role.WRITE, Set.of("mine"), Set.of())));
    }

    @Test
    void acceptsSignaturesOverBothVersionsOfHttp() {
        kinesis.createStream(request -> request.streamName("s").shardCount(1));

        assertThat(asyncKinesis().listStreams().join().streamNames()).contains("s");
    }

    @Test
    void refusesWrongKeys() {
        assertRefused("UnrecognizedClient", "security token", signingAs("nobody", SECRET)::listStreams);
        assertRefused("InvalidSignature", "does not match", signingAs("admin", "other")::listStreams);
    }

    /** Not through a client, which would set the clock of every other client in this process by the refusal. */
    @Test
    void allowsFifteenMinutesOfSkew() throws Exception {
        SdkHttpRequest signed = sign(listing());
        pass(Duration.ofMinutes(14));
        assertThat(send(signed, LIST, "{}")).contains("StreamNames");

        pass(Duration.ofMinutes(6));
        assertThat(send(signed, LIST, "{}")).contains("Signature expired");

        pass(Duration.ofMinutes(-40));
        assertThat(send(signed, LIST, "{}")).contains("Signature not yet current");
    }

    @Test
    void keysKeepToTheirRolesAndStreams() {
        Stream.of("mine", "other")
                .forEach(name ->
                        kinesis.createStream(request -> request.streamName(name).shardCount(1)));
        KinesisClient reader = signingAs("reader", SECRET + "r");
        KinesisClient writer = signingAs("writer", SECRET + "w");

        assertThat(put(writer, "mine")).isEqualTo("shardId-000000000000");
        assertThat(reader.listStreams().streamNames()).contains("mine", "other");
        assertRefused("AccessDenied", "on the stream other", () -> put(writer, "other"));
        assertRefused("AccessDenied", "ListStreams", writer::listStreams);
        assertRefused("AccessDenied", "PutRecord", () -> put(reader, "mine"));
        assertRefused("AccessDenied", "DeleteStream", () -> reader.deleteStream(request -> request.streamName("mine")));
    }

    @Test
    void onlyAnAdminKeyIsShownAnApplicationsCode() {
        String code = "CREATE OR REPLACE STREAM results (n INTEGER); -- password = 'hunter2'";
        var admin = client(KinesisAnalyticsClient.builder(), server.address(), "admin", SECRET);
        var reader = client(KinesisAnalyticsClient.builder(), server.address(), "reader", SECRET + "r");
        var secondReader = client(KinesisAnalyticsV2Client.builder(), server.address(), "reader", SECRET + "r");
        admin.createApplication(request -> request.applicationName("app").applicationCode(code));

        assertThat(admin.describeApplication(request -> request.applicationName("app"))
                        .applicationDetail()
                        .applicationCode())
                .isEqualTo(code);
        assertThat(List.of(
                        reader.describeApplication(request -> request.applicationName("app"))
                                .toString(),
                        secondReader
                                .describeApplication(request -> request.applicationName("app"))
                                .toString()))
                .allSatisfy(answer ->
                        assertThat(answer).contains("only to an admin key").doesNotContain("hunter2"));
    }

    @Test
    void aSignatureHoldsForOneBodyAndOneAction() throws Exception {
        SdkHttpRequest unsigned = listing();
        SdkHttpRequest signed = sign(unsigned);

        assertThat(send(signed, LIST, "{}")).contains("StreamNames");
        assertThat(send(signed, LIST, "{ }")).contains("InvalidSignatureException");
        assertThat(send(signed, "Kinesis_20131202.DescribeLimits", "{}")).contains("InvalidSignatureException");
        assertThat(send(unsigned, LIST, "{}")).contains("MissingAuthenticationTokenException");
        assertThat(send(unsigned.copy(request -> request.putHeader("Authorization", "AWS4")), LIST, "{}"))
                .contains("IncompleteSignatureException");
    }

    private SdkHttpRequest listing() {
        return SdkHttpRequest.builder()
                .method(SdkHttpMethod.POST)
                .uri(server.address().resolve("/?b=x%20y&a=~"))
                .putHeader(AwsEndpoint.TARGET, LIST)
                .putHeader("Content-Type", Encoding.JSON.contentType())
                .build();
    }

    private static SdkHttpRequest sign(SdkHttpRequest unsigned) {
        return AwsV4HttpSigner.create()
                .sign(request -> request.request(unsigned)
                        .identity(AwsCredentialsIdentity.create("admin", SECRET))
                        .payload(ContentStreamProvider.fromUtf8String("{}"))
                        .putProperty(AwsV4HttpSigner.SERVICE_SIGNING_NAME, "kinesis")
                        .putProperty(AwsV4HttpSigner.REGION_NAME, "eu-west-1"))
                .request();
    }

    private KinesisClient signingAs(String key, String secret) {
        return client(KinesisClient.builder(), server.address(), key, secret);
    }

    private static String put(KinesisClient client, String stream) {
        return client.putRecord(request -> request.streamARN("arn:aws:kinesis:eu-west-1:000000000000:stream/" + stream)
                        .partitionKey("k")
                        .data(SdkBytes.fromUtf8String("x")))
                .shardId();
    }

    private static String send(SdkHttpRequest model, String target, String body) throws Exception {
        HttpRequest.Builder request = HttpRequest.newBuilder(model.getUri()).version(HttpClient.Version.HTTP_1_1);
        model.forEachHeader((name, values) -> {
            if (!name.equalsIgnoreCase("Host")) {
                request.header(name, values.get(0));
            }
        });
        request.setHeader(AwsEndpoint.TARGET, target).POST(HttpRequest.BodyPublishers.ofString(body));
        return HttpClient.newHttpClient()
                .send(request.build(), HttpResponse.BodyHandlers.ofString())
                .body();
    }
}
