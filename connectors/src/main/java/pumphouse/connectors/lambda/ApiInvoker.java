package pumphouse.connectors.lambda;

import java.io.IOException;
import java.time.Duration;
import pumphouse.connectors.Settings;
import pumphouse.connectors.aws.AwsClients;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.lambda.LambdaClient;
import software.amazon.awssdk.services.lambda.model.InvokeResponse;

/** Calls a function through Lambda's API. */
final class ApiInvoker implements Invoker {
    private final LambdaClient client;
    private final String function;

    ApiInvoker(Settings settings, String function, Duration patience) throws IOException {
        this.function = function;
        client = AwsClients.build(LambdaClient.builder(), settings, function, patience);
    }

    /** A function that throws is answered with the status 200 too, and only a header tells. */
    @Override
    public byte[] invoke(byte[] event) throws IOException {
        InvokeResponse response;
        try {
            response = client.invoke(
                    request -> request.functionName(function).payload(SdkBytes.fromByteArrayUnsafe(event)));
        } catch (SdkException failure) {
            throw new IOException("The function " + function + " could not be called", failure);
        }
        byte[] answer = response.payload().asByteArrayUnsafe();
        if (response.functionError() != null) {
            throw new IOException("The function " + function + " failed: " + Invoker.excerpt(answer));
        }
        return answer;
    }

    @Override
    public void close() {
        client.close();
    }
}
