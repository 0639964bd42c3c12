package pumphouse.cli.demo;

import java.io.IOException;
import java.time.Duration;

/** Invents the records of one example, and sends them as its real source would. Confined to one thread. */
interface Feed {
    /** How far back it begins, so that charts and maps are full at once. */
    Duration history();

    /** Sends what happened from {@code from} up to, but without, {@code to}. Both are whole seconds since 1970. */
    void play(long from, long to) throws IOException;
}
