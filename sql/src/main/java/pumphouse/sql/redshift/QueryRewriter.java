package pumphouse.sql.redshift;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import pumphouse.sql.text.ErrorCode;
import pumphouse.sql.text.Located;
import pumphouse.sql.text.Span;
import pumphouse.sql.text.SqlException;

/** Rewrites a view's SELECT. It reads FROM first, since that says which names are columns, and which of them SUPER. */
final class QueryRewriter {
    private static final Set<String> JOINS = Set.of(",", "JOIN", "INNER", "LEFT", "RIGHT", "FULL", "CROSS", "NATURAL");
    private static final Set<String> OTHER_CLAUSES =
            Set.of("ORDER", "LIMIT", "OFFSET", "QUALIFY", "UNION", "INTERSECT", "EXCEPT", "MINUS");

    private final Tokens tokens;
    private final Inputs inputs;
    private final Findings findings;

    /** What the rewriting of a view, with those that it is built on, has come across. */
    static final class Findings {
        String stream = "";
        boolean readsRefreshTime;
    }

    private QueryRewriter(Tokens tokens, Inputs inputs, Findings findings) {
        this.tokens = tokens;
        this.inputs = inputs;
        this.findings = findings;
    }

    static Relation rewrite(ViewQuery query, Inputs inputs, Findings findings) {
        Tokens tokens = new Tokens(query.text(), query.folding());
        while (tokens.peek().span().start() < query.start()) {
            tokens.next();
        }
        Relation result = new QueryRewriter(tokens, inputs, findings).query(Map.of());
        tokens.expectEnd();
        return result;
    }

    private Relation query(Map<String, Relation> outer) {
        return tokens.nested(() -> {
            Map<String, Relation> named = new HashMap<>(outer);
            for (boolean more = tokens.accept("WITH"); more; more = tokens.accept(",")) {
                String name = tokens.name().value();
                tokens.expect("AS");
                named.put(name, asInput(bracketed(named), name));
            }
            return tokens.peek().is("(") ? bracketed(named) : select(named);
        });
    }

    private Relation bracketed(Map<String, Relation> named) {
        tokens.expect("(");
        Relation query = query(named);
        tokens.expect(")");
        return query;
    }

    private Relation select(Map<String, Relation> named) {
        List<Fragment> sql = new ArrayList<>(List.of(Fragment.of(tokens.expect("SELECT"))));
        Token quantifier = tokens.peek();
        boolean distinct = !tokens.accept("ALL") && tokens.accept("DISTINCT");
        int listStart = tokens.position();
        skipToFrom();
        Relation input = from(named);
        int inputEnd = tokens.position();
        tokens.moveTo(listStart);
        Scope scope = new Scope(input, findings);
        ExpressionRewriter expressions = new ExpressionRewriter(tokens, scope);
        sql.add(list(() -> item(scope, expressions)));
        sql.add(Fragment.of(tokens.expect("FROM")));
        sql.add(input.sql());
        tokens.moveTo(inputEnd);
        condition("WHERE", expressions, sql);
        if (tokens.accept("GROUP BY")) {
            sql.add(Fragment.of("GROUP BY", tokens.peek(-2).span()));
            sql.add(list(() -> key(scope, expressions)));
            if (distinct) {
                throw quantifier.unsupported("A view cannot have both DISTINCT and GROUP BY", "Group by fewer keys.");
            }
        } else if (distinct) {
            String keys = IntStream.rangeClosed(1, scope.items().size())
                    .mapToObj(Integer::toString)
                    .collect(Collectors.joining(", "));
            sql.add(Fragment.of("GROUP BY " + keys, quantifier.span()));
        }
        condition("HAVING", expressions, sql);
        if (tokens.peek().isIn(OTHER_CLAUSES)) {
            throw tokens.peek()
                    .unsupported(
                            "A view of a stream cannot use "
                                    + tokens.peek().text().toUpperCase(Locale.ROOT),
                            "Put it in the queries that read the view.");
        }
        return new Relation(Fragment.join(sql), "", scope.items());
    }

    private void skipToFrom() {
        for (int depth = 0; depth > 0 || !tokens.peek().is("FROM") || isWithinItem(); ) {
            Token token = tokens.expect(next -> !next.isEnd(), "FROM");
            depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
        }
        tokens.next();
    }

    /** Whether the FROM that is next belongs to a path, or to IS DISTINCT FROM. */
    private boolean isWithinItem() {
        return tokens.peek(-1).is(".") || tokens.peek(-1).is("DISTINCT");
    }

    private Relation from(Map<String, Relation> named) {
        Relation input = tokens.peek().is("(") ? asInput(bracketed(named), "") : namedInput(named);
        Relation aliased = alias().map(input::named).orElse(input);
        if (tokens.peek().isIn(JOINS)) {
            throw tokens.peek()
                    .unsupported(
                            "A view reads one stream, and cannot join or unnest",
                            "Join in the queries that read the view.");
        }
        return aliased;
    }

    private Relation namedInput(Map<String, Relation> named) {
        Located first = tokens.name();
        boolean qualified = tokens.accept(".");
        Located name = qualified ? tokens.name() : first;
        if (tokens.peek().is("-")) {
            throw new SqlException(
                    ErrorCode.SYNTAX,
                    name.span(),
                    "A name with a hyphen needs double quotes",
                    "Write it as in s.\"user-logs\".");
        }
        if (qualified && !first.value().equals(Command.VIEW_SCHEMA)) {
            findings.stream = inputs.stream(first, name);
            Map<String, Value.Kind> columns = new LinkedHashMap<>();
            Translation.STREAM_COLUMNS.forEach(column -> columns.put(column, Value.Kind.OTHER));
            return new Relation(
                    Fragment.of(Fragment.quoted(Translation.STREAM_VIEW), name.span()), name.value(), columns);
        }
        Relation defined = qualified ? null : named.get(name.value());
        return defined != null ? defined : asInput(otherView(name), name.value());
    }

    /** A filter that is always true reads each column, so that a record which that view skips is skipped here too. */
    private Relation otherView(Located name) {
        Relation view = rewrite(inputs.view(name), inputs, findings);
        String filter = view.columns().keySet().stream()
                .map(column -> "(" + Fragment.quoted(column) + " IS NULL) IS NOT NULL")
                .collect(Collectors.joining(" AND "));
        Fragment sql =
                Fragment.fill("SELECT * FROM (?) WHERE ?", name.span(), view.sql(), Fragment.of(filter, name.span()));
        return new Relation(sql, "", view.columns());
    }

    private static Relation asInput(Relation query, String name) {
        return new Relation(Fragment.fill("(?)", query.sql().origin(), query.sql()), name, query.columns());
    }

    private Fragment item(Scope scope, ExpressionRewriter expressions) {
        Span place = tokens.peek().span();
        if (tokens.peek(1).is(".")
                && tokens.peek(2).is("*")
                && scope.isQualifier(tokens.name().value())) {
            tokens.next();
        }
        if (tokens.accept("*")) {
            return commaSeparated(scope.all(place).stream()
                    .map(column -> scope.select(column, column.name(), place))
                    .toList());
        }
        Value value = expressions.expression();
        return scope.select(value, alias().orElse(value.name()), place);
    }

    private Optional<String> alias() {
        boolean bare = Keywords.isFreeName(tokens.peek()) && !tokens.peek().isIn(JOINS);
        return bare || tokens.accept("AS") ? Optional.of(tokens.name().value()) : Optional.empty();
    }

    /** An alias becomes its item's number: written out, one of a whole number would be taken for another item's. */
    private Fragment key(Scope scope, ExpressionRewriter expressions) {
        Token first = tokens.peek();
        int start = tokens.position();
        Fragment key = expressions.expression().sql();
        int item =
                first.isName() && tokens.position() == start + 1 ? scope.itemNumber(first.name(tokens.folding())) : 0;
        return item == 0 ? key : Fragment.of(Integer.toString(item), first.span());
    }

    private void condition(String clause, ExpressionRewriter expressions, List<Fragment> sql) {
        if (tokens.peek().is(clause)) {
            sql.add(Fragment.of(tokens.next()));
            sql.add(expressions.expression().scalar());
        }
    }

    private Fragment list(Supplier<Fragment> element) {
        List<Fragment> elements = new ArrayList<>();
        do {
            elements.add(element.get());
        } while (tokens.accept(","));
        return commaSeparated(elements);
    }

    private static Fragment commaSeparated(List<Fragment> elements) {
        return Fragment.join(elements.stream()
                .flatMap(element -> Stream.of(Fragment.of(",", element.origin()), element))
                .skip(1)
                .toList());
    }
}
