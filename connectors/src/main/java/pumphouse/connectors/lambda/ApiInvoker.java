package pumphouse.connectors.lambda;

import pumphouse.connectors.aws.AwsClients;
import java.time.Duration;
import java.io.IOException;
import software.amazon.awssdk.services.lambda.model.InvokeResponse;
import software.amazon.awssdk.services.lambda.LambdaClient;
import pumphouse.connectors.Settings;

import software.amazon.awssdk.core.SdkBytes;
/** Calls a function through Lambda's API. */
final class ApiInvoker implements Invoker {
    private final LambdaClient client;
    private final String function;

    ApiInvoker(Settings settings, String function, Duration patience) {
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
        } catch (software.amazon.awssdk.core.exception.SdkException failure) {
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
