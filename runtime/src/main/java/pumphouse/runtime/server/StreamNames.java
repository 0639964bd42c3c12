package pumphouse.runtime.server;

import java.util.Optional;
import pumphouse.sql.Names;
import pumphouse.sql.plan.Options;
import pumphouse.sql.text.ErrorCode;
import pumphouse.sql.text.Located;
import pumphouse.sql.text.SqlException;

/** Which durable stream a source or a sink of the connector {@code stream} stands for. */
final class StreamNames {
    private StreamNames() {}

    /** The option {@code stream}, or else the statement's own name as it was typed. */
    static String of(Options options, Host host) {
        Located name =
                options.find("stream").orElseGet(() -> new Located(Names.spelling(options.owner()), options.owner()));
        String stream = host.expand(name);
        if (!stream.matches("[A-Za-z0-9_.-]{1,128}")) {
            throw new SqlException(
                    ErrorCode.INVALID_OPTION,
                    name.span(),
                    "'" + name.value() + "' cannot be the name of a durable stream",
                    "Give the option stream = 'name', of up to 128 letters, digits, dots, hyphens and underscores.");
        }
        return stream;
    }

    /** Empty for the connector {@code stream}, which is the default. */
    static Optional<Located> otherConnector(Options options) {
        return options.find("connector").filter(connector -> !connector.value().equalsIgnoreCase("stream"));
    }

    static SqlException unavailable(Located connector) {
        return new SqlException(
                ErrorCode.UNSUPPORTED,
                connector.span(),
                "The server has no connector '" + connector.value() + "'",
                "Leave the option out to use a durable stream, which the Kinesis, Firehose and REST APIs write and read.");
    }
}
