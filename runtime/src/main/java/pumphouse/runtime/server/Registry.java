package pumphouse.runtime.server;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import pumphouse.log.LogException;
import pumphouse.log.StreamInfo;
import pumphouse.log.StreamLog;
import pumphouse.log.Transaction;
import pumphouse.log.Writes;
import pumphouse.runtime.connect.StoredJson;

/** Where applications are in the log: their definitions, cursors, files and streams. */
public final class Registry {
    /** Heartbeats and outages, for every application. */
    public static final String CLOCK_STREAM = StreamInfo.HIDDEN + "clock";

    private static final String APPLICATIONS = "application/";
    private static final String CURSORS = "cursor/";
    private static final String STATE_LIMITS = "state-limit/";
    private static final String LAST_GENERATION = "generation";
    private static final String FILE = "file-";

    private final StreamLog log;

    /** How far an application's output has been committed. A writer that expects another generation is refused. */
    record Cursor(long generation, long position) {
        byte[] toBytes() {
            return ByteBuffer.allocate(2 * Long.BYTES)
                    .putLong(generation)
                    .putLong(position)
                    .array();
        }
    }

    public Registry(StreamLog log) {
        this.log = log;
    }

    static String cursorKey(String application) {
        return CURSORS + application;
    }

    /** Holds the errors that are to be replayed. */
    public static String controlStream(String application) {
        return StreamInfo.HIDDEN + "control/" + application;
    }

    /** The durable stream that holds an in-application stream which has no sink. */
    public static String outputStream(String application, String stream) {
        return application + "." + stream;
    }

    public List<StoredApplication> all() {
        return log.values(APPLICATIONS).values().stream().map(Registry::decode).toList();
    }

    public Optional<StoredApplication> find(String name) {
        return log.value(APPLICATIONS + name).map(Registry::decode);
    }

    Cursor cursor(String application) {
        ByteBuffer stored = ByteBuffer.wrap(log.value(cursorKey(application)).orElseThrow());
        return new Cursor(stored.getLong(), stored.getLong());
    }

    StateLimit stateLimit(String application) {
        return log.value(STATE_LIMITS + application)
                .map(stored -> new StateLimit(ByteBuffer.wrap(stored).getLong()))
                .orElse(StateLimit.USUAL);
    }

    void save(String application, StateLimit limit) {
        Writes.await(log.commit(new Transaction()
                .put(
                        STATE_LIMITS + application,
                        ByteBuffer.allocate(Long.BYTES).putLong(limit.bytes()).array())));
    }

    long nextGeneration() {
        long next = 1
                + log.value(LAST_GENERATION)
                        .map(stored -> ByteBuffer.wrap(stored).getLong())
                        .orElse(0L);
        Writes.await(log.commit(new Transaction()
                .put(
                        LAST_GENERATION,
                        ByteBuffer.allocate(Long.BYTES).putLong(next).array())));
        return next;
    }

    /** Puts a generation in force, at {@code position}, in one write with all that {@code opening} holds. */
    void begin(StoredApplication application, long position, Transaction opening) {
        Writes.await(log.commit(saving(application, opening)
                .put(cursorKey(application.name()), new Cursor(application.generation(), position).toBytes())));
    }

    public void save(StoredApplication application) {
        Writes.await(log.commit(saving(application)));
    }

    public void remove(String name) {
        Writes.await(log.commit(new Transaction()
                .delete(APPLICATIONS + name)
                .delete(cursorKey(name))
                .delete(STATE_LIMITS + name)
                .delete(ErrorReplays.cursorKey(name))));
        log.stream(controlStream(name)).ifPresent(control -> Writes.await(log.deleteStream(control)));
    }

    /** The stream of that name, made with one shard if there is none. */
    public StreamInfo ensureStream(String name) {
        try {
            return log.stream(name).orElseGet(() -> Writes.await(log.createStream(name, 1, stream -> stream)));
        } catch (LogException failure) {
            return log.stream(name).orElseThrow(() -> failure);
        }
    }

    StoredApplication.StoredFile store(Deployment.File file, boolean uploaded) {
        String blob = FILE + Digests.sha256(file.content());
        if (!log.snapshots()
                .load(blob)
                .map(content -> Arrays.equals(content, file.content()))
                .orElse(false)) {
            log.snapshots().save(blob, file.content());
        }
        return new StoredApplication.StoredFile(file.name(), blob, uploaded);
    }

    static boolean holds(StoredApplication.StoredFile stored, byte[] content) {
        return stored.blob().equals(FILE + Digests.sha256(content));
    }

    public Deployment.File load(StoredApplication.StoredFile file) {
        return log.snapshots()
                .load(file.blob())
                .filter(content -> holds(file, content))
                .map(content -> new Deployment.File(file.name(), content))
                .orElseThrow(() -> new ApplicationException(
                        ApplicationException.Reason.INVALID,
                        "The stored copy of " + file.name() + " is missing or damaged. Deploy the application again"));
    }

    /** Deletes the files and snapshots that no application uses. No deploy may be under way. */
    public void sweep() {
        List<StoredApplication> applications = all();
        Set<String> files = applications.stream()
                .flatMap(application -> Stream.concat(
                        application.references().values().stream(), application.samples().values().stream()))
                .map(StoredApplication.StoredFile::blob)
                .collect(Collectors.toSet());
        log.snapshots().names().stream()
                .filter(name -> name.startsWith(FILE) && !files.contains(name))
                .forEach(log.snapshots()::delete);
        Checkpoints.deleteAllBut(
                log, applications.stream().map(StoredApplication::generation).collect(Collectors.toSet()));
    }

    public static Transaction saving(StoredApplication application) {
        return saving(application, new Transaction());
    }

    public static Transaction saving(StoredApplication application, Transaction transaction) {
        return transaction.put(APPLICATIONS + application.name(), StoredJson.encode(application));
    }

    private static StoredApplication decode(byte[] stored) {
        return StoredJson.decode(stored, StoredApplication.class, StoredApplication.FORMAT_VERSION, "An application");
    }
}
