package pumphouse.runtime.server;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import pumphouse.sql.Lengths;
import pumphouse.sql.plan.Options;
import pumphouse.sql.plan.ReferenceTable;

/** Tells when a reference table with the option {@code refresh} has a changed file. Confined to one thread at a time. */
public final class Refreshes {
    private final Allowances allowances;
    private final Map<List<String>, Long> lastChecked = new HashMap<>();

    public Refreshes(Allowances allowances) {
        this.allowances = allowances;
    }

    /** Reads the files that are due. Throws if one cannot be read, and then waits its interval before trying again. */
    public boolean hasChangedFile(StoredApplication stored, Program program, long now) {
        String folder = stored.folder();
        Host host = new Host(folder == null ? null : Path.of(folder), allowances);
        boolean changed = false;
        for (ReferenceTable table : program.plan().references()) {
            Options options = table.layout().options();
            StoredApplication.StoredFile file = stored.references().get(table.name());
            Optional<Long> interval = options.find("refresh").map(Lengths::millis);
            List<String> key = List.of(stored.name(), table.name());
            if (file != null
                    && !file.uploaded()
                    && interval.isPresent()
                    && now - lastChecked.computeIfAbsent(key, first -> now) >= interval.get()) {
                lastChecked.put(key, now);
                changed |= !Registry.holds(
                        file, host.read(options.find("path").orElseThrow()).content());
            }
        }
        return changed;
    }
}
