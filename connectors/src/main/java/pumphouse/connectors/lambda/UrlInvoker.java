package pumphouse.connectors.lambda;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import pumphouse.connectors.TryAgain;
import pumphouse.connectors.http.Answer;
import pumphouse.connectors.http.Endpoint;

/** Posts the event to a URL, such as that of Lambda's Runtime Interface Emulator. No message quotes the URL. */
record UrlInvoker(URI url, Duration patience) implements Invoker {
    @Override
    public byte[] invoke(byte[] event) throws IOException {
        Answer answer = post(event);
        byte[] body = Invoker.readAnswer(new ByteArrayInputStream(answer.body()));
        if (answer.status() != 200 || answer.header("X-Amz-Function-Error").isPresent()) {
            throw new IOException("The function at %s failed, with the status %d: %s"
                    .formatted(url.getHost(), answer.status(), Invoker.excerpt(body)));
        }
        return body;
    }

    private Answer post(byte[] event) throws IOException {
        try {
            return new Endpoint(url, List.of(), patience)
                    .post(
                            Map.of("Content-Type", "application/json", "Accept", "application/json"),
                            event,
                            LARGEST_ANSWER);
        } catch (TryAgain failure) {
            throw new IOException("The function at " + url.getHost() + " could not be called", failure);
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
            throw new IOException("The call to the function was interrupted", stopped);
        }
    }
}
