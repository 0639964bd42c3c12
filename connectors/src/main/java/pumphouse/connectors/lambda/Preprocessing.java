package pumphouse.connectors.lambda;

import java.util.List;
import pumphouse.connectors.Option;
import pumphouse.connectors.OptionType;
import pumphouse.connectors.Settings;
import pumphouse.connectors.aws.AwsOptions;
import pumphouse.sql.plan.Options;

/** The options with which a source passes its records through a function. */
public final class Preprocessing {
    public static final Option<FunctionTarget> PREPROCESS = Option.optional(
            "preprocess",
            FunctionTarget.TYPE,
            "A function that each record passes through first. See [Preprocessing](preprocess.md).");

    static final Option<String> METADATA = Option.withDefault(
            "preprocess_metadata",
            OptionType.choice("kinesis", "firehose"),
            "kinesis",
            "Whether the function gets `kinesisStreamRecordMetadata` or `kinesisFirehoseRecordMetadata`.");

    /** What a source takes only together with {@link #PREPROCESS}. */
    public static final List<Option<?>> FURTHER_OPTIONS = AwsOptions.after(METADATA);

    private Preprocessing() {}

    public static boolean isAskedBy(Options source) {
        return source.find(PREPROCESS.name()).isPresent();
    }

    /** Throws {@code SqlException}, and reaches nothing. */
    public static void check(Settings settings) {
        if (settings.states(PREPROCESS)) {
            FunctionTarget.check(settings, PREPROCESS);
        }
    }
}
