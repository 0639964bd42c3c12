package pumphouse.runtime.script;

import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;
import pumphouse.formats.Decoded;
import pumphouse.formats.RecordDecoder;
import pumphouse.sql.plan.Source;
import pumphouse.sql.text.Located;

/** One record of a script, with what the log would know about it. */
record LoggedRecord(
        Source source, long time, int shard, @Nullable String key, Located text) {
    /** Decodes the record under its place in the script, so that a message is the same in a step of any size. */
    Decoded decode(RecordDecoder decoder) {
        String place = text.span().text().name() + ":" + text.span().line();
        return decoder.decode(place, List.of(text.value().getBytes(StandardCharsets.UTF_8)));
    }
}
