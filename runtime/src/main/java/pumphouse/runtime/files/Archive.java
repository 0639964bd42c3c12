package pumphouse.runtime.files;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import pumphouse.connectors.Incoming;
import pumphouse.connectors.objects.ArchiveReader;

/** The files of a raw archive, as an input. They have no bytes of their own to open: see {@code ArchiveRun}. */
public record Archive(List<Path> files) implements Input.Opener {
    static final int SAMPLE_RECORDS = 200;

    /** Empty if the file or folder is no archive. */
    public static Optional<Input> at(Path path) throws IOException {
        List<Path> files = ArchiveReader.filesOf(path);
        return files.isEmpty() ? Optional.empty() : Optional.of(Input.finished(path.toString(), new Archive(files)));
    }

    public static Optional<Archive> in(Input input) {
        return input.opener() instanceof Archive archive ? Optional.of(archive) : Optional.empty();
    }

    /** Its first records. */
    List<Incoming> sample() throws IOException {
        List<Incoming> records = new ArrayList<>();
        try (ArchiveReader reader = new ArchiveReader(files)) {
            for (ArchiveReader.Entry entry; records.size() < SAMPLE_RECORDS && (entry = reader.next()) != null; ) {
                records.add(Incoming.of(entry.shard(), entry.key(), entry.data()));
            }
        }
        return records;
    }

    @Override
    public InputStream open() throws IOException {
        throw new IOException(files.get(0) + " is part of a raw archive, which is not read as a file");
    }
}
