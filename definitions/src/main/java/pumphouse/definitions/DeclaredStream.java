package pumphouse.definitions;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import pumphouse.definitions.document.Faults;
import pumphouse.definitions.template.Template;
import pumphouse.definitions.template.Value;
import pumphouse.sql.text.Diagnostic;

/**
 * A stream that a template creates.
 *
 * @param retention null if the template gives none
 * @param firehose whether it is a delivery stream
 */
public record DeclaredStream(
        String name, int shards, @Nullable Duration retention, boolean firehose) {
    public static final int MOST_SHARDS = 10_000;

    private static final String KINESIS = "AWS::Kinesis::Stream";
    private static final String FIREHOSE = "AWS::KinesisFirehose::DeliveryStream";
    private static final int ON_DEMAND_SHARDS = 4;
    private static final int MOST_RETENTION_HOURS = 8760;

    /** One that needs a value which is not known is left out, with a warning: the application can run without it. */
    static List<DeclaredStream> allIn(Template template, List<Diagnostic> warnings) {
        List<DeclaredStream> streams = new ArrayList<>();
        for (Value resource : template.resources(Set.of(KINESIS, FIREHOSE))) {
            Value.ifKnown(
                            () -> resource.find("Condition")
                                            .map(template::holds)
                                            .orElse(true)
                                    ? Optional.of(of(resource))
                                    : Optional.empty(),
                            reason -> warnings.add(Faults.leftOut(reason, "the stream " + resource.name())))
                    .ifPresent(streams::add);
        }
        return streams;
    }

    private static DeclaredStream of(Value resource) {
        Optional<Value> properties = resource.find("Properties");
        String name = Template.physicalName(resource);
        if (!name.matches("[\\w.-]{1,128}")) {
            throw Faults.invalid(
                    resource.span(),
                    "'" + name + "' cannot be the name of a stream",
                    "Use up to 128 letters, digits, dots, hyphens and underscores.");
        }
        if (resource.get("Type").text().equals(FIREHOSE)) {
            return new DeclaredStream(name, 1, null, true);
        }
        int shards = properties
                .flatMap(given -> given.find("ShardCount"))
                .map(count -> count.integer(1, MOST_SHARDS))
                .orElse(ON_DEMAND_SHARDS);
        Duration retention = properties
                .flatMap(given -> given.find("RetentionPeriodHours"))
                .map(hours -> Duration.ofHours(hours.integer(1, MOST_RETENTION_HOURS)))
                .orElse(null);
        return new DeclaredStream(name, shards, retention, false);
    }
}
