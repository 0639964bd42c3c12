package pumphouse.connectors.file;

import java.util.List;
import pumphouse.connectors.Option;
import pumphouse.connectors.OptionType;
import pumphouse.connectors.objects.ObjectSink;
import pumphouse.connectors.objects.ObjectStore;

/** The sink {@code file}. */
public final class FileSink extends ObjectSink {
    static final Option<String> PATH =
            Option.required("path", OptionType.PATH, "The folder to write below. It is made if need be.");

    @Override
    public String name() {
        return "file";
    }

    @Override
    protected List<Option<?>> storeOptions() {
        return List.of(PATH);
    }

    @Override
    protected ObjectStore openStore(Context context) {
        return new FolderStore(
                context.settings().path(PATH),
                context.writer(),
                folder -> context.settings().checkPath(folder.toString(), PATH));
    }
}
