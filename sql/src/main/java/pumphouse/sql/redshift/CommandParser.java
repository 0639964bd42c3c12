package pumphouse.sql.redshift;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.stream.Stream;
import pumphouse.sql.text.Located;
import pumphouse.sql.text.Span;
import pumphouse.sql.text.SqlText;

/** Reads Redshift's statements. Of a view's query it finds only the start. */
public final class CommandParser {
    private static final List<String> OPENINGS = List.of(
            "CREATE EXTERNAL SCHEMA",
            "DROP SCHEMA",
            "CREATE MATERIALIZED VIEW",
            "REFRESH MATERIALIZED VIEW",
            "ALTER MATERIALIZED VIEW",
            "DROP MATERIALIZED VIEW",
            "CREATE VIEW",
            "CREATE OR REPLACE VIEW");

    private final Tokens tokens;

    private CommandParser(Tokens tokens) {
        this.tokens = tokens;
    }

    /** Whether the statement begins as one of these does. */
    public static boolean recognizes(String statement) {
        return OPENINGS.stream().anyMatch(new Tokens(new SqlText("", statement), new Folding(false, false))::accept);
    }

    /** Throws {@link SqlException} at the first fault. */
    public static Command parse(SqlText statement, Folding folding) {
        return new CommandParser(new Tokens(statement, folding)).command();
    }

    private Command command() {
        Token first = tokens.peek();
        String opening = OPENINGS.stream()
                .filter(tokens::accept)
                .findFirst()
                .orElseThrow(() -> tokens.expected("a statement about an external schema or a materialized view"));
        Command command = switch (opening) {
            case "CREATE EXTERNAL SCHEMA" -> createSchema();
            case "DROP SCHEMA" -> dropSchemas();
            case "CREATE MATERIALIZED VIEW" -> createView();
            case "REFRESH MATERIALIZED VIEW" -> refresh();
            case "ALTER MATERIALIZED VIEW" -> alterView();
            case "DROP MATERIALIZED VIEW" -> dropViews();
            default ->
                throw first.unsupported(
                        "A view that is not materialized cannot be created here",
                        "Write CREATE MATERIALIZED VIEW, or put the query in a WITH clause.");
        };
        if (!(command instanceof Command.CreateView)) {
            tokens.expectEnd();
        }
        return command;
    }

    private Command createSchema() {
        boolean ifNotExists = tokens.accept("IF NOT EXISTS");
        Located name = tokens.name();
        tokens.expect("FROM");
        Token service = tokens.expect(Token::isName, "KINESIS");
        if (!service.is("KINESIS")) {
            throw service.unsupported(
                    service.is("MSK") || service.is("KAFKA")
                            ? "FROM " + service.text().toUpperCase(Locale.ROOT)
                                    + " is not supported: the server has no Kafka connector"
                            : "An external schema can only be FROM KINESIS",
                    "Write FROM KINESIS, which names the server's own durable streams.");
        }
        while (tokens.accept("REGION") || tokens.accept("IAM_ROLE")) {
            tokens.expect(value -> value.isString() || value.is("DEFAULT"), "text in single quotes");
        }
        return new Command.CreateSchema(name, ifNotExists);
    }

    private Command createView() {
        Located name = tokens.viewName();
        boolean autoRefresh = false;
        while (true) {
            if (tokens.accept("AUTO REFRESH")) {
                autoRefresh = yesOrNo();
            } else if (!storageOption()) {
                break;
            }
        }
        tokens.expect("AS");
        Span query = tokens.peek().span();
        return new Command.CreateView(name, autoRefresh, new ViewQuery(query.text(), query.start(), tokens.folding()));
    }

    /** Passes one, if it is next. They say how Redshift lays rows out, which means nothing here. */
    private boolean storageOption() {
        if (tokens.accept("BACKUP")) {
            yesOrNo();
        } else if (tokens.accept("DISTSTYLE")) {
            tokens.expect("EVEN", "ALL", "KEY", "AUTO");
        } else if (Stream.of("DISTKEY", "SORTKEY", "COMPOUND SORTKEY", "INTERLEAVED SORTKEY")
                .anyMatch(tokens::accept)) {
            tokens.expect("(");
            do {
                tokens.expect(key -> key.isName() || key.isInteger(), "a column's name or number");
            } while (tokens.accept(","));
            tokens.expect(")");
        } else {
            return false;
        }
        return true;
    }

    private Command refresh() {
        Located name = tokens.viewName();
        // A view reads its stream itself, so there is never another to refresh first.
        cascades();
        return new Command.Refresh(name);
    }

    private Command alterView() {
        Located name = tokens.viewName();
        if (!tokens.accept("AUTO REFRESH")) {
            throw tokens.expected("AUTO REFRESH");
        }
        return new Command.AlterView(name, yesOrNo());
    }

    private Command dropSchemas() {
        boolean ifExists = tokens.accept("IF EXISTS");
        return new Command.DropSchemas(list(tokens::name), ifExists, cascades());
    }

    private Command dropViews() {
        boolean ifExists = tokens.accept("IF EXISTS");
        return new Command.DropViews(list(tokens::viewName), ifExists, cascades());
    }

    private List<Located> list(Supplier<Located> name) {
        List<Located> names = new ArrayList<>();
        do {
            names.add(name.get());
        } while (tokens.accept(","));
        return names;
    }

    private boolean cascades() {
        return !tokens.accept("RESTRICT") && tokens.accept("CASCADE");
    }

    private boolean yesOrNo() {
        return tokens.expect("YES", "NO").is("YES");
    }
}
