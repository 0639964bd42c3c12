package pumphouse.connectors.folder;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes files one after another, each in its own order. */
final class PlainRound implements Round {
    private final Iterator<Watch.Job> jobs;
    private final Ledger ledger;
    private final Cutting cutting;
    private final boolean timed;
    private final Deque<Item> ready = new ArrayDeque<>();
    private @Nullable Reading reading;

    PlainRound(List<Watch.Job> jobs, Ledger ledger, Cutting cutting, boolean timed) {
        this.jobs = jobs.iterator();
        this.ledger = ledger;
        this.cutting = cutting;
        this.timed = timed;
    }

    @Override
    public @Nullable Item peek() throws IOException {
        while (ready.isEmpty() && (reading != null || jobs.hasNext())) {
            if (reading == null) {
                open(jobs.next());
            } else {
                read(reading);
            }
        }
        return ready.peek();
    }

    @Override
    public void take(Item item) {
        ready.remove();
        item.file().taken = item.ordinal() + 1;
        ledger.noteChange(item.file());
    }

    @Override
    public void close() throws IOException {
        Reading open = reading;
        reading = null;
        if (open != null) {
            open.close();
        }
    }

    private void open(Watch.Job job) throws IOException {
        try {
            reading = new Reading(job, cutting, timed);
        } catch (IOException unreadable) {
            ledger.complain(job.file(), unreadable);
        }
    }

    private void read(Reading open) throws IOException {
        try {
            List<Item> items = open.next();
            if (items != null) {
                ready.addAll(items);
                return;
            }
            open.finish(ledger);
        } catch (IOException unreadable) {
            ledger.complain(open.file(), unreadable);
        }
        close();
    }
}
