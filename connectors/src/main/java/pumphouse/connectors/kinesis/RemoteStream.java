package pumphouse.connectors.kinesis;

import java.io.IOException;
import org.jspecify.annotations.Nullable;
import pumphouse.connectors.Settings;
import pumphouse.connectors.aws.AwsClients;
import software.amazon.awssdk.core.SdkSystemSetting;
import software.amazon.awssdk.services.kinesis.KinesisClient;

/** A client, and the stream that it is for. A request gives either the name or the ARN, and the other is null. */
record RemoteStream(
        KinesisClient client,
        @Nullable String name,
        @Nullable String arn) {
    static RemoteStream open(Settings settings) throws IOException {
        // Every server of this API speaks JSON, and not all have CBOR right. The SDK has no such setting for one
        // client.
        System.getProperties().putIfAbsent(SdkSystemSetting.CBOR_ENABLED.property(), "false");
        String stream = settings.get(KinesisSink.STREAM);
        KinesisClient client = AwsClients.build(KinesisClient.builder(), settings, stream, AwsClients.USUAL_PATIENCE);
        return stream.startsWith("arn:")
                ? new RemoteStream(client, null, stream)
                : new RemoteStream(client, stream, null);
    }
}
