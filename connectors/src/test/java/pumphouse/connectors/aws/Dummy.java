package pumphouse.connectors.aws;

import java.net.URI;
import pumphouse.testkit.TestS3;

/** Options that point a connector at a server of the test's. */
public final class Dummy {
    private Dummy() {}

    public static String at(URI endpoint) {
        return "endpoint = '%s', region = 'eu-west-1', access_key_id = '%s', secret_access_key = '%s'"
                .formatted(endpoint, TestS3.KEY_ID, TestS3.SECRET);
    }
}
