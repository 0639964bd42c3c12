package pumphouse.api.postgres;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The statements that concern only the session: transactions, settings, cursors and prepared statements. */
final class SessionCommands {
    private final Variables variables;
    private final Transaction transaction;
    private final Handles handles;
    private final Function<Statement, Command> queries;

    /** {@code queries} understands the query of a cursor. */
    SessionCommands(
            Variables variables, Transaction transaction, Handles handles, Function<Statement, Command> queries) {
        this.variables = variables;
        this.transaction = transaction;
        this.handles = handles;
        this.queries = queries;
    }

    /** Null if the statement is of another kind. */
    @Nullable
    Command parse(Statement statement) {
        Words words = new Words(statement);
        if (words.isAtEnd()) {
            return Command.of(() -> "");
        } else if (words.skip("begin work", "begin transaction", "begin", "start transaction")) {
            return modes(words, "BEGIN", transaction::begin);
        } else if (words.skip("commit", "end")) {
            words.skip("work", "transaction");
            words.end();
            return Command.of(() -> transaction.end(true));
        } else if (words.skip("rollback", "abort")) {
            words.skip("work", "transaction");
            return words.isAtEnd() ? Command.of(() -> transaction.end(false)) : rollBackTo(words);
        } else if (words.skip("savepoint")) {
            return named(words, "SAVEPOINT", transaction::save);
        } else if (words.skip("release savepoint", "release")) {
            return named(words, "RELEASE", transaction::release);
        } else if (words.skip("set transaction", "set session characteristics as transaction")) {
            return modes(words, "SET", () -> {});
        } else if (words.skip("set")) {
            return set(words);
        } else if (words.skip("reset all")) {
            return whole(words, "RESET", variables::resetAll);
        } else if (words.skip("reset")) {
            String name = settingName(words);
            return whole(words, "RESET", () -> transaction.set(name, null, false));
        } else if (words.skip("show")) {
            return show(words);
        } else if (words.skip("discard all")) {
            return whole(words, "DISCARD ALL", () -> {
                handles.closePortals();
                handles.closeStatements();
                variables.resetAll();
            });
        } else if (words.skip("deallocate prepare all", "deallocate all")) {
            return whole(words, "DEALLOCATE ALL", handles::closeStatements);
        } else if (words.skip("deallocate prepare", "deallocate")) {
            return named(words, "DEALLOCATE", handles::closeStatement);
        } else if (words.skip("declare")) {
            return declare(words);
        } else if (words.skip("fetch")) {
            return fetch(words);
        } else if (words.skip("close all")) {
            return whole(words, "CLOSE CURSOR ALL", handles::closePortals);
        } else if (words.skip("close")) {
            return named(words, "CLOSE CURSOR", handles::closePortal);
        }
        return null;
    }

    private static Command whole(Words words, String tag, Runnable effect) {
        words.end();
        return Command.of(tag, effect);
    }

    private static Command named(Words words, String tag, Consumer<String> effect) {
        String name = words.lastName();
        return Command.of(tag, () -> effect.accept(name));
    }

    private Command rollBackTo(Words words) {
        words.expect("to savepoint", "to");
        return named(words, "ROLLBACK", transaction::rollBackTo);
    }

    private static Command modes(Words words, String tag, Runnable effect) {
        while (!words.isAtEnd()) {
            if (words.skip("isolation level repeatable read", "isolation level serializable")) {
                throw new PgException(
                        PgException.NOT_SUPPORTED,
                        "The only isolation level is READ COMMITTED. To see tables at one moment, read them in one query");
            }
            words.expect(
                    "isolation level read committed",
                    "isolation level read uncommitted",
                    "read only",
                    "read write",
                    "deferrable",
                    "not deferrable",
                    ",");
        }
        return Command.of(tag, effect);
    }

    private Command set(Words words) {
        boolean isLocal = !words.skip("session") && words.skip("local");
        String name = settingName(words);
        words.skip("to", "=");
        if (words.skip("default", "local")) {
            return whole(words, "SET", () -> transaction.set(name, null, isLocal));
        }
        List<String> values = new ArrayList<>();
        do {
            values.add(words.value());
        } while (words.skip(","));
        return whole(words, "SET", () -> transaction.set(name, String.join(", ", values), isLocal));
    }

    private static String settingName(Words words) {
        if (words.skip("time zone")) {
            return Variables.TIME_ZONE;
        } else if (words.skip("transaction isolation level")) {
            return Variables.ISOLATION;
        } else if (words.skip("names")) {
            return "client_encoding";
        }
        String name = words.name();
        return words.skip(".") ? name + "." + words.name() : name;
    }

    private Command show(Words words) {
        String name = Variables.spelling(settingName(words));
        words.end();
        if (name.equals("all")) {
            return parameters -> shown(
                    List.of("name", "setting"),
                    variables.all().entrySet().stream()
                            .map(entry -> new Object[] {Variables.spelling(entry.getKey()), entry.getValue()}));
        }
        return parameters -> shown(List.of(name), Stream.of(name).map(key -> new Object[] {variables.get(key)}));
    }

    private static Execution shown(List<String> names, Stream<Object[]> lines) {
        Iterator<Object[]> rows = lines.iterator();
        return new Execution() {
            @Override
            public List<Attribute> columns() {
                return names.stream()
                        .map(name -> new Attribute(name, PgType.TEXT, -1))
                        .toList();
            }

            @Override
            public @Nullable Object @Nullable [] next() {
                return rows.hasNext() ? rows.next() : null;
            }

            @Override
            public String tag(long rowCount) {
                return "SHOW";
            }
        };
    }

    private Command declare(Words words) {
        String name = words.name();
        words.skip("no scroll");
        words.expect("cursor for", "cursor without hold for");
        Statement query = words.rest();
        Prepared prepared = new Prepared(query, queries.apply(query), List.of());
        return parameters -> Command.of("DECLARE CURSOR", () -> {
                    transaction.requireOpen("DECLARE");
                    handles.add(name, new Portal(prepared, prepared.bind(parameters), Formats.TEXT));
                })
                .bind(parameters);
    }

    private Command fetch(Words words) {
        words.skip("forward", "next");
        long mostRows = words.skip("all") ? Long.MAX_VALUE : words.count().orElse(1);
        words.skip("from", "in");
        String name = words.lastName();
        return parameters -> new Execution() {
            private final Execution cursor = handles.portal(name).execution();
            private long left = mostRows;

            @Override
            public List<Attribute> columns() {
                return cursor.columns();
            }

            @Override
            public @Nullable Object @Nullable [] next() {
                return left-- > 0 ? cursor.next() : null;
            }

            @Override
            public String tag(long rowCount) {
                return "FETCH " + rowCount;
            }
        };
    }
}
