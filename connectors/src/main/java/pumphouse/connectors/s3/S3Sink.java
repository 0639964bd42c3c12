package pumphouse.connectors.s3;

import java.io.IOException;
import java.util.List;
import pumphouse.connectors.Cargo;
import pumphouse.connectors.Option;
import pumphouse.connectors.OptionType;
import pumphouse.connectors.Settings;
import pumphouse.connectors.aws.AwsOptions;
import pumphouse.connectors.objects.ObjectSink;
import pumphouse.connectors.objects.ObjectStore;

/** The sink {@code s3}. */
public final class S3Sink extends ObjectSink {
    public static final Option<String> BUCKET = Option.required(
            "bucket",
            OptionType.matching("a bucket's name", "[A-Za-z0-9][\\w.-]{1,254}"),
            "The bucket, which must exist.");

    @Override
    public String name() {
        return "s3";
    }

    @Override
    protected List<Option<?>> storeOptions() {
        return AwsOptions.after(BUCKET);
    }

    @Override
    public void check(Settings settings, Cargo cargo) {
        AwsOptions.check(settings);
        super.check(settings, cargo);
    }

    @Override
    protected ObjectStore openStore(Context context) throws IOException {
        return new BucketStore(context.settings());
    }
}
