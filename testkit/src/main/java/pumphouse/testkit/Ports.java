package pumphouse.testkit;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/**
 * Finds ports for servers that must be told theirs, or that must come back on the same one. They lie below those that the
 * system gives to clients and to servers on port 0, so none of these can take one while its server is down.
 */
public final class Ports {
    private static final int LOWEST = 10_000;
    private static final int COUNT = 22_000;

    /** It starts at random, so that builds which share a machine keep apart. */
    private static final AtomicInteger NEXT = new AtomicInteger(new Random().nextInt(COUNT));

    private Ports() {}

    /** A loopback port that was free a moment ago, and that this JVM has not been given before. */
    public static int free() {
        return IntStream.generate(() -> LOWEST + NEXT.getAndIncrement() % COUNT)
                .limit(COUNT)
                .filter(Ports::isFree)
                .findFirst()
                .orElseThrow();
    }

    private static boolean isFree(int port) {
        try {
            new ServerSocket(port, 1, InetAddress.getLoopbackAddress()).close();
            return true;
        } catch (IOException taken) {
            return false;
        }
    }
}
