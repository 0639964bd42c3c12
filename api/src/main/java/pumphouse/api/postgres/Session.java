package pumphouse.api.postgres;

import java.io.IOException;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import pumphouse.store.StoreException;
import pumphouse.store.query.QueryException;

/** Answers the messages of a client that has been admitted, until it leaves. Confined to the connection's thread. */
final class Session implements AutoCloseable {
    private static final int MOST_MESSAGE_BYTES = 1 << 20;

    private final Wire wire;
    private final Variables variables;
    private final Cancellation cancellation;
    private final Alarm timeout;
    private final Handles handles = new Handles();
    private final Transaction transaction;
    private final Router router;
    private final SessionCommands commands;

    /** After an error in the extended protocol, messages are dropped up to the next Sync. */
    private boolean skipping;

    /** {@code timeout} cancels the statement. */
    Session(Wire wire, Variables variables, Router router, Cancellation cancellation, Alarm timeout) {
        this.wire = wire;
        this.variables = variables;
        this.router = router;
        this.cancellation = cancellation;
        this.timeout = timeout;
        transaction = new Transaction(variables, handles);
        commands = new SessionCommands(variables, transaction, handles, router::query);
    }

    void run() throws IOException {
        ready();
        while (true) {
            Message message = wire.read(MOST_MESSAGE_BYTES);
            char type = message.type();
            if (type == 'X') {
                return;
            } else if ("QPBDECHSF".indexOf(type) < 0) {
                throw new PgException(PgException.PROTOCOL_VIOLATION, "There is no message of type " + (int) type);
            } else if (type == 'S') {
                ready();
            } else if (!skipping) {
                skipping = !attempt(message);
                if (type == 'Q' || type == 'F') {
                    ready();
                }
            }
        }
    }

    @Override
    public void close() {
        handles.closePortals();
        router.close();
    }

    /** Returns whether it went well. */
    private boolean attempt(Message message) {
        cancellation.setBusy(true);
        timeout.set(variables.timeout());
        try {
            answer(message);
            return true;
        } catch (Wire.Broken gone) {
            throw gone;
        } catch (RuntimeException failure) {
            wire.error("ERROR", Objects.requireNonNullElseGet(cancellation.error(), () -> explain(failure)));
        } finally {
            timeout.clear();
            cancellation.setBusy(false);
        }
        transaction.fail();
        handles.closePortal("");
        wire.flush();
        return false;
    }

    private static PgException explain(RuntimeException failure) {
        if (failure instanceof PgException refusal) {
            return refusal;
        } else if (failure instanceof QueryException refusal) {
            return new PgException(refusal.sqlState(), String.valueOf(refusal.getMessage()));
        } else if (failure instanceof StoreException) {
            return new PgException(QueryException.UNREACHABLE, String.valueOf(failure.getMessage()));
        }
        System.getLogger(Session.class.getName()).log(Level.ERROR, "A statement failed", failure);
        return new PgException(PgException.INTERNAL, "The server failed. Its log has the cause");
    }

    private void answer(Message message) {
        switch (message.type()) {
            case 'Q' -> query(message.string());
            case 'P' -> parse(message);
            case 'B' -> bind(message);
            case 'D' -> describe(message);
            case 'E' -> execute(admitted(message.string()), message.integer());
            case 'C' -> release(message);
            case 'H' -> wire.flush();
            default -> throw new PgException(PgException.NOT_SUPPORTED, "Call a function with SELECT");
        }
    }

    private void ready() {
        skipping = false;
        if (!transaction.isOpen()) {
            handles.closePortals();
        }
        variables.report(wire);
        wire.begin('Z').letter(transaction.status()).end();
        wire.flush();
    }

    private void query(String text) {
        handles.closeStatement("");
        handles.closePortal("");
        List<Statement> statements = Lexer.split(text);
        for (Statement statement : statements.isEmpty() ? List.of(Statement.EMPTY) : statements) {
            if (statement.parameterCount() > 0) {
                throw new PgException(PgException.UNKNOWN_PARAMETER, "A simple query has no parameters");
            }
            timeout.set(variables.timeout());
            Prepared prepared = prepare(statement, List.of());
            try (Execution execution = prepared.bind(List.of())) {
                Portal portal = new Portal(prepared, execution, Formats.TEXT);
                if (!execution.columns().isEmpty()) {
                    portal.describe(wire);
                }
                execute(portal, 0);
            }
        }
    }

    private Prepared prepare(Statement statement, List<PgType> declared) {
        transaction.admit(statement);
        Command command = commands.parse(statement);
        return new Prepared(statement, command == null ? router.route(statement) : command, declared);
    }

    private void parse(Message message) {
        String name = message.string();
        List<Statement> statements = Lexer.split(message.string());
        if (statements.size() > 1) {
            throw new PgException(PgException.SYNTAX, "A prepared statement can hold only one statement");
        }
        List<PgType> declared = new ArrayList<>();
        for (int left = message.count(); left > 0; left--) {
            declared.add(PgType.withOid(message.integer()));
        }
        handles.add(name, prepare(statements.isEmpty() ? Statement.EMPTY : statements.get(0), declared));
        wire.begin('1').end();
    }

    private void bind(Message message) {
        String name = message.string();
        Prepared prepared = handles.statement(message.string());
        transaction.admit(prepared.statement());
        Formats formats = Formats.read(message);
        List<PgType> types = prepared.parameterTypes();
        int count = message.count();
        if (count != types.size()) {
            throw new PgException(
                    PgException.PROTOCOL_VIOLATION,
                    "The statement has " + types.size() + " parameters, and was given " + count);
        }
        formats.checkFits(count);
        List<@Nullable Object> values = new ArrayList<>();
        for (int index = 0; index < count; index++) {
            byte[] bytes = message.value();
            if (bytes == null) {
                values.add(null);
            } else if (formats.isBinary(index)) {
                values.add(BinaryValues.read(types.get(index), bytes));
            } else {
                values.add(TextValues.read(types.get(index), Message.text(bytes), variables.zone()));
            }
        }
        handles.add(name, new Portal(prepared, prepared.bind(values), Formats.read(message)));
        wire.begin('2').end();
    }

    private void describe(Message message) {
        if (!namesStatement(message)) {
            admitted(message.string()).describe(wire);
            return;
        }
        Command.Description description = handles.statement(message.string()).describe();
        wire.begin('t').count(description.parameters().size());
        description.parameters().forEach(type -> wire.integer(type.oid()));
        wire.end();
        Formats.TEXT.describe(description.columns(), wire);
    }

    private void execute(Portal portal, int mostRows) {
        portal.execute(mostRows, wire, variables.zone(), cancellation);
    }

    private void release(Message message) {
        if (namesStatement(message)) {
            handles.closeStatement(message.string());
        } else {
            handles.closePortal(message.string());
        }
        wire.begin('3').end();
    }

    private Portal admitted(String name) {
        Portal portal = handles.portal(name);
        transaction.admit(portal.prepared().statement());
        return portal;
    }

    private static boolean namesStatement(Message message) {
        char kind = message.letter();
        if (kind != 'S' && kind != 'P') {
            throw new PgException(PgException.PROTOCOL_VIOLATION, "The message names neither a statement nor a portal");
        }
        return kind == 'S';
    }
}
