package pumphouse.connectors.lambda;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.time.Duration;
import java.util.Objects;

/** Posts the event to a URL, such as that of Lambda's Runtime Interface Emulator. No message quotes the URL. */
record UrlInvoker(URI url, Duration patience) implements Invoker {
    private static final int CONNECT_MILLIS = 10_000;

    @Override
    public byte[] invoke(byte[] event) throws IOException {
        HttpURLConnection connection = (HttpURLConnection) url.toURL().openConnection();
        connection.setConnectTimeout(CONNECT_MILLIS);
        connection.setReadTimeout((int) patience.toMillis());
        connection.setInstanceFollowRedirects(false);
        connection.setRequestProperty("Content-Type", "application/json");
        connection.setRequestProperty("Accept", "application/json");
        connection.setDoOutput(true);
        connection.setFixedLengthStreamingMode(event.length);
        int status;
        try (OutputStream request = connection.getOutputStream()) {
            request.write(event);
            request.flush();
            status = connection.getResponseCode();
        } catch (IOException failure) {
            throw new IOException("The function at " + url.getHost() + " could not be called", failure);
        }
        try (InputStream body = status < HttpURLConnection.HTTP_BAD_REQUEST
                ? connection.getInputStream()
                : Objects.requireNonNullElse(connection.getErrorStream(), InputStream.nullInputStream())) {
            byte[] answer = Invoker.readAnswer(body);
            if (status != HttpURLConnection.HTTP_OK || connection.getHeaderField("X-Amz-Function-Error") != null) {
                throw new IOException("The function at %s failed, with the status %d: %s"
                        .formatted(url.getHost(), status, Invoker.excerpt(answer)));
            }
            return answer;
        }
    }
}
