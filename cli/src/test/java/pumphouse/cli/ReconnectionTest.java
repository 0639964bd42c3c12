package pumphouse.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.nio.charset.StandardCharsets;
import java.time.InstantSource;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import pumphouse.api.server.Server;
import pumphouse.api.server.Settings;

/** The server stops in the middle of a command, and comes back once the command says that it is trying again. */
class ReconnectionTest extends WithServer {
    @BeforeEach
    void createStream() {
        server.log().createStream("events", 1, stream -> stream).join();
    }

    @Test
    void putGoesOnAfterARestart() {
        InputStream first = new ByteArrayInputStream("{\"n\":1}\n".getBytes(StandardCharsets.UTF_8)) {
            @Override
            public void close() {
                server.close();
            }
        };
        InputStream in = new SequenceInputStream(
                first, new ByteArrayInputStream("{\"n\":2}\n".getBytes(StandardCharsets.UTF_8)));
        OutputStream err = onFirstLine(this::startAgain);

        assertThat(execute(
                        Terminal.of(in, OutputStream.nullOutputStream(), err),
                        "put",
                        "events",
                        "--input-format",
                        "json"))
                .isZero();

        assertThat(err.toString()).startsWith("Trying again");
        output("events").prints("{\"n\":1}", "{\"n\":2}");
    }

    @Test
    void tailGoesOnAfterARestartAndRepeatsNothing() {
        commandWithInput("{\"n\":1}", "put", "events").exits(0);
        OutputStream out = onFirstLine(server::close);
        OutputStream err = onFirstLine(() -> {
            startAgain();
            commandWithInput("{\"n\":2}", "put", "events").exits(0);
        });

        assertThat(execute(
                        Terminal.of(InputStream.nullInputStream(), out, err),
                        "tail",
                        "events",
                        "--from",
                        "earliest",
                        "-n",
                        "2"))
                .isZero();

        assertThat(out).hasToString("{\"n\":1}\n{\"n\":2}\n");
    }

    private void startAgain() {
        server = Server.start(
                Settings.of(folder.resolve("data"), server.address().getPort()), InstantSource.system());
    }

    private int execute(Terminal terminal, String... arguments) {
        return Pumphouse.execute(
                terminal,
                Stream.concat(Stream.of(arguments), Stream.of("--server=" + server.address()))
                        .toArray(String[]::new));
    }

    private static OutputStream onFirstLine(Runnable action) {
        AtomicBoolean done = new AtomicBoolean();
        return new ByteArrayOutputStream() {
            @Override
            public void flush() {
                if (!done.getAndSet(true)) {
                    action.run();
                }
            }
        };
    }
}
