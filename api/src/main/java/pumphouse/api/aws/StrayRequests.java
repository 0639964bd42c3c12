package pumphouse.api.aws;

import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;

/** Refuses requests that are in neither {@link Encoding}. AWS answers them in the forms of its older protocols. */
final class StrayRequests {
    private static final String PLAIN_JSON = "application/json";
    private static final String UNKNOWN = "UnknownOperationException";
    private static final String ADVICE =
            "Use POST, an X-Amz-Target such as Kinesis_20131202.ListStreams, and the Content-Type "
                    + Encoding.JSON.contentType() + " or " + Encoding.CBOR.contentType();

    private StrayRequests() {}

    /** Whether it has answered the request. A POST with no body is left to fail as an ordinary call. */
    static boolean refuse(HttpServerRequest request, String target, String mediaType, Buffer body) {
        boolean posted = request.method().equals(HttpMethod.POST);
        if (posted && (body.length() == 0 || Encoding.of(mediaType).isPresent())) {
            return false;
        }
        HttpServerResponse response = request.response();
        if (posted && mediaType.equals(PLAIN_JSON)) {
            refusePlainJson(response, body);
        } else if (posted && target.contains(".")) {
            AwsException.unworded(UNKNOWN, ADVICE, 404).describeIn(response).end("<" + UNKNOWN + "/>\n");
        } else {
            AwsException.unworded("AccessDeniedException", ADVICE, 403)
                    .describeIn(response)
                    .end("""
                    <AccessDeniedException>
                      <Message>Unable to determine service/operation name to be authorized</Message>
                    </AccessDeniedException>
                    """);
        }
        return true;
    }

    private static void refusePlainJson(HttpServerResponse response, Buffer body) {
        AwsException error = AwsException.unworded(UNKNOWN, ADVICE, 404);
        try {
            Encoding.JSON.read(Shape.structure(), body.getBytes());
        } catch (AwsException unreadable) {
            error = unreadable;
        }
        Members envelope = Members.of("Output", Members.of("__type", "com.amazon.coral.service#" + error.type()))
                .with("Version", "1.0");
        error.describeIn(response)
                .putHeader("Content-Type", PLAIN_JSON)
                .end(Buffer.buffer(Encoding.JSON.write(envelope)));
    }
}
