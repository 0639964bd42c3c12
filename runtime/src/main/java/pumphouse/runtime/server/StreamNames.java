package pumphouse.runtime.server;

import pumphouse.connectors.CommonOptions;
import pumphouse.connectors.Settings;
import pumphouse.sql.Names;
import pumphouse.sql.plan.Options;

/** Which durable stream a source or a sink of the connector {@code stream} stands for. */
final class StreamNames {
    private StreamNames() {}

    /** The option {@code stream}, or else the statement's own name as it was typed. */
    static String of(Options options, Host host) {
        Settings settings = new Settings(options, host);
        return settings.find(CommonOptions.STREAM)
                .or(() -> CommonOptions.STREAM.type().reader().apply(Names.spelling(options.owner())))
                .orElseThrow(() -> settings.invalid(
                        CommonOptions.STREAM,
                        "'" + Names.spelling(options.owner()) + "' cannot be the name of a durable stream",
                        "Give the option stream = 'name', of "
                                + CommonOptions.STREAM.type().description() + "."));
    }
}
