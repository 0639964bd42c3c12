package pumphouse.cli;

import java.io.FilterInputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.atomic.AtomicLong;
import pumphouse.runtime.files.Input;

/**
 * Shows how much of the input files has been read, on the last line of the screen. It appears only once a run has lasted
 * a moment, and gives way to whatever else is written there.
 */
public final class ProgressBar implements AutoCloseable {
    private static final int FIRST_DELAY_MILLIS = 700;
    private static final int PERIOD_MILLIS = 150;
    private static final int CELLS = 24;
    private static final String ERASE_LINE = "\r\033[K";

    private final Terminal terminal;
    private final long totalBytes;
    private final AtomicLong bytesRead = new AtomicLong();
    private final long started = System.nanoTime();
    private final Timer timer = new Timer("progress", true);
    private boolean visible;
    private boolean midLine;
    private boolean closed;

    /** Shows nothing if {@code totalBytes} is 0, or standard error is not a screen. */
    public ProgressBar(Terminal terminal, long totalBytes) {
        this.terminal = terminal;
        this.totalBytes = totalBytes;
        if (terminal.errIsScreen() && totalBytes > 0) {
            TimerTask redraw = new TimerTask() {
                @Override
                public void run() {
                    draw();
                }
            };
            timer.schedule(redraw, FIRST_DELAY_MILLIS, PERIOD_MILLIS);
        }
    }

    /** {@code input}, with its bytes counted as they are read. */
    public Input watch(Input input) {
        return new Input(
                input.name(),
                input.live(),
                () -> new FilterInputStream(input.opener().open()) {
                    @Override
                    public int read(byte[] buffer, int offset, int length) throws IOException {
                        int count = in.read(buffer, offset, length);
                        bytesRead.addAndGet(Math.max(count, 0));
                        return count;
                    }
                });
    }

    /** Standard output, which erases the bar before it writes to the same screen. */
    OutputStream out() {
        return !terminal.outIsScreen()
                ? terminal.out()
                : new FilterOutputStream(terminal.out()) {
                    @Override
                    public void write(byte[] bytes, int offset, int length) throws IOException {
                        synchronized (ProgressBar.this) {
                            erase();
                            out.write(bytes, offset, length);
                            midLine = length == 0 ? midLine : bytes[offset + length - 1] != '\n';
                        }
                    }
                };
    }

    /** One state of the bar, under 80 characters wide. */
    static String render(long read, long total, double seconds) {
        double done = Math.min(1, (double) read / total);
        int filled = (int) (done * CELLS);
        String outlook =
                read == 0 || done == 1 ? "" : String.format(Locale.ROOT, "  %.0f s left", seconds / done - seconds);
        return String.format(
                Locale.ROOT,
                "[%s%s] %3d%%  %,.0f of %,.0f MB%s",
                "#".repeat(filled),
                "-".repeat(CELLS - filled),
                (int) (done * 100),
                read / 1e6,
                total / 1e6,
                outlook);
    }

    private synchronized void draw() {
        if (!closed && !midLine) {
            show(ERASE_LINE + render(bytesRead.get(), totalBytes, (System.nanoTime() - started) / 1e9));
            visible = true;
        }
    }

    private synchronized void erase() {
        if (visible) {
            show(ERASE_LINE);
            visible = false;
        }
    }

    private void show(String text) {
        try {
            terminal.err().write(text.getBytes(StandardCharsets.US_ASCII));
        } catch (IOException screenIsGone) {
            timer.cancel();
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        timer.cancel();
        erase();
    }
}
