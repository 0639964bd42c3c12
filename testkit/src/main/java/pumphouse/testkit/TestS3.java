package pumphouse.testkit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** S3Proxy in a process of its own. It checks signatures, and keeps each object as a file. */
public final class TestS3 {
    public static final String KEY_ID = "test-key-id";
    public static final String SECRET = "test-secret-of-the-key";

    private static @Nullable TestS3 shared;

    private final ServerFolder folder = new ServerFolder("s3", false);
    private final int port = Ports.free();
    private @Nullable Process process;

    private TestS3() {
        folder.write("s3proxy.properties", """
                s3proxy.endpoint=http://127.0.0.1:%d
                s3proxy.authorization=aws-v4
                s3proxy.identity=%s
                s3proxy.credential=%s
                jclouds.provider=filesystem-nio2
                jclouds.filesystem.basedir=%s
                """.formatted(port, KEY_ID, SECRET, folder.resolve("buckets")));
        newBucket();
    }

    /** The server of this JVM, running. */
    public static synchronized TestS3 shared() {
        if (shared == null) {
            shared = new TestS3();
        }
        shared.start();
        return shared;
    }

    public URI address() {
        return URI.create("http://127.0.0.1:" + port);
    }

    /** Starts it on the same port with the same data, unless it is running. */
    public synchronized void start() {
        if (process == null) {
            process = folder.start(
                    () -> new Socket(InetAddress.getLoopbackAddress(), port).close(),
                    ServerFolder.ofJdk("java"),
                    "-Xmx256m",
                    "-XX:+UseSerialGC",
                    "-XX:TieredStopAtLevel=1",
                    "-jar",
                    ServerFolder.fetched("s3proxy"),
                    "--properties",
                    "s3proxy.properties");
        }
    }

    public synchronized void stop() {
        if (process != null) {
            ServerFolder.stop(process);
            process = null;
        }
    }

    /** Creates a bucket, and gives the folder of its objects. That has the bucket's name. */
    public Path newBucket() {
        try {
            return Files.createDirectories(folder.resolve("buckets").resolve("bucket-" + UUID.randomUUID()));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
