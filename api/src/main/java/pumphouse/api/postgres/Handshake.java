package pumphouse.api.postgres;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongConsumer;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import pumphouse.api.aws.Role;

/** Opens a connection: encryption, the start-up message, and the password. A refusal is a {@link PgException}. */
final class Handshake {
    private static final int MOST_BYTES = 10_000;
    private static final int MAJOR_VERSION = 3;
    private static final int CANCEL_REQUEST = 1234 << 16 | 5678;
    private static final int TLS_REQUEST = 1234 << 16 | 5679;
    private static final int GSS_REQUEST = 1234 << 16 | 5680;
    private static final int AUTHENTICATED = 0;
    private static final int SASL = 10;
    private static final int SASL_CONTINUE = 11;
    private static final int SASL_FINAL = 12;

    private final Wire wire;
    private final @Nullable SSLContext tls;
    private final Scram scram;

    /** Who has come, and the settings that they ask for. */
    record Client(Role role, Map<String, String> settings) {}

    Handshake(Wire wire, @Nullable SSLContext tls, Scram scram) {
        this.wire = wire;
        this.tls = tls;
        this.scram = scram;
    }

    /** Empty if the connection came only to cancel a statement: {@code cancel} has then been given its session's key. */
    Optional<Client> run(LongConsumer cancel) throws IOException {
        while (true) {
            Message opening = wire.readOpening(MOST_BYTES);
            int code = opening.integer();
            if (code == CANCEL_REQUEST) {
                cancel.accept((long) opening.integer() << Integer.SIZE | Integer.toUnsignedLong(opening.integer()));
                return Optional.empty();
            } else if (code == TLS_REQUEST && tls != null && !wire.isEncrypted()) {
                wire.answer('S');
                wire.encrypt(tls);
            } else if (code == TLS_REQUEST || code == GSS_REQUEST) {
                wire.answer('N');
            } else {
                return Optional.of(admit(code, opening));
            }
        }
    }

    private Client admit(int version, Message startup) throws IOException {
        if (version >>> 16 != MAJOR_VERSION) {
            throw new PgException(PgException.NOT_SUPPORTED, "The server speaks version 3 of PostgreSQL's protocol");
        }
        if (tls != null && !wire.isEncrypted()) {
            throw new PgException(PgException.NOT_AUTHORIZED, "The server needs TLS. Connect with sslmode=verify-full");
        }
        Map<String, String> settings = new LinkedHashMap<>();
        for (String name = startup.string(); !name.isEmpty(); name = startup.string()) {
            settings.put(name, startup.string());
        }
        declineExtensions(version, settings);
        if (!PostgresPort.NAME.equals(settings.remove("user"))) {
            throw new PgException(PgException.NOT_AUTHORIZED, "The only user is " + PostgresPort.NAME);
        }
        Role role = scram.isNeeded() ? authenticate() : Role.ADMIN;
        if (role == Role.WRITE) {
            throw new PgException(PgException.NOT_AUTHORIZED, "The key lacks the role read");
        }
        String database = settings.remove("database");
        if (database != null && !database.isEmpty() && !database.equals(PostgresPort.NAME)) {
            throw new PgException(PgException.UNKNOWN_DATABASE, "The only database is " + PostgresPort.NAME);
        }
        wire.begin('R').integer(AUTHENTICATED).end();
        return new Client(role, settings);
    }

    /** Tells a newer client to go on with 3.0 and none of the protocol's options. */
    private void declineExtensions(int version, Map<String, String> settings) {
        List<String> options = settings.keySet().stream()
                .filter(name -> name.startsWith("_pq_."))
                .toList();
        if (version != MAJOR_VERSION << 16 || !options.isEmpty()) {
            wire.begin('v').integer(MAJOR_VERSION << 16).integer(options.size());
            options.forEach(wire::string);
            options.forEach(settings::remove);
            wire.end();
        }
    }

    private Role authenticate() throws IOException {
        wire.begin('R').integer(SASL).string(Scram.MECHANISM).letter('\0').end();
        Message first = response();
        byte[] greeting = first.string().equals(Scram.MECHANISM) ? first.value() : null;
        if (greeting == null) {
            throw new PgException(PgException.PROTOCOL_VIOLATION, "The only mechanism is " + Scram.MECHANISM);
        }
        Scram.Exchange exchange = scram.new Exchange(Message.text(greeting));
        send(SASL_CONTINUE, exchange.challenge());
        Scram.Proven proven = exchange.verify(Message.text(response().rest()))
                .orElseThrow(() -> new PgException(
                        PgException.WRONG_PASSWORD, "The password is not the secret of any of the server's keys"));
        send(SASL_FINAL, proven.reply());
        return proven.role();
    }

    private void send(int step, String text) {
        wire.begin('R')
                .integer(step)
                .bytes(text.getBytes(StandardCharsets.UTF_8))
                .end();
    }

    private Message response() throws IOException {
        wire.flush();
        Message response = wire.read(MOST_BYTES);
        if (response.type() != 'p') {
            throw new PgException(PgException.PROTOCOL_VIOLATION, "The server expected a SASL response");
        }
        return response;
    }
}
