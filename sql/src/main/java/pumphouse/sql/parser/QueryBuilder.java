package pumphouse.sql.parser;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;
import pumphouse.sql.syntax.From;
import pumphouse.sql.syntax.Name;
import pumphouse.sql.syntax.Query;
import pumphouse.sql.syntax.Query.GroupKind;
import pumphouse.sql.syntax.Query.SetOperator;
import pumphouse.sql.syntax.Statement;
import pumphouse.sql.syntax.Term;
import pumphouse.sql.syntax.Window;
import pumphouse.sql.text.ErrorCode;
import pumphouse.sql.text.Span;
import pumphouse.sql.text.SqlException;

/** Makes the syntax tree of a query. */
final class QueryBuilder {
    private final Places places;
    private final Nesting nesting = new Nesting();
    private final TermBuilder terms;

    QueryBuilder(Places places) {
        this.places = places;
        terms = new TermBuilder(places, nesting, this);
    }

    TermBuilder terms() {
        return terms;
    }

    Query query(SqlParser.QueryContext rule) {
        Span span = places.of(rule);
        Query query = combine(rule.intersection(), rule.setOperator(), this::intersection, span);
        if (rule.orderBy() != null || rule.LIMIT() != null) {
            List<Query.SortItem> keys = rule.orderBy() == null
                    ? List.of()
                    : rule.orderBy().sortItem().stream().map(this::sortItem).toList();
            long limit = rule.LIMIT() == null ? Long.MAX_VALUE : TypeNames.size(rule.INTEGER());
            var first = rule.orderBy() == null
                    ? rule.LIMIT().getSymbol()
                    : rule.orderBy().getStart();
            query = new Query.Ordered(query, keys, limit, rule.TIES() != null, places.between(first, rule.getStop()));
        }
        List<Statement.CreateView> views = rule.namedQuery().stream()
                .map(view -> new Statement.CreateView(
                        places.name(view.name()),
                        false,
                        places.names(view.names()),
                        query(view.subquery().query())))
                .toList();
        return views.isEmpty() ? query : new Query.With(views, query, span);
    }

    private Query intersection(SqlParser.IntersectionContext rule) {
        return combine(rule.simpleQuery(), rule.intersect(), this::simpleQuery, places.of(rule));
    }

    private <R> Query combine(
            List<R> operands, List<? extends ParserRuleContext> operators, Function<R, Query> builder, Span span) {
        Query first = builder.apply(operands.get(0));
        List<Query.Combined> rest = new ArrayList<>();
        for (ParserRuleContext operator : operators) {
            Query operand = builder.apply(operands.get(rest.size() + 1));
            rest.add(new Query.Combined(setOperator(operator), operand, places.of(operator)));
        }
        return rest.isEmpty() ? first : new Query.Combination(first, List.copyOf(rest), span);
    }

    private SetOperator setOperator(ParserRuleContext rule) {
        SetOperator operator = SetOperator.valueOf(places.name(rule).value());
        if (rule.getStop().getType() != SqlParser.ALL) {
            return operator;
        }
        if (operator != SetOperator.UNION) {
            throw new SqlException(
                    ErrorCode.UNSUPPORTED,
                    places.of(rule),
                    operator + " ALL is not supported",
                    "Use " + operator + ", which gives each row once.");
        }
        return SetOperator.UNION_ALL;
    }

    private Query simpleQuery(SqlParser.SimpleQueryContext rule) {
        if (rule.select() != null) {
            return select(rule.select());
        }
        if (rule.subquery() != null) {
            return query(rule.subquery().query());
        }
        List<Term.Row> rows = terms.all(rule.expressions().expression()).stream()
                .map(row -> row instanceof Term.Row values ? values : new Term.Row(List.of(row), row.span()))
                .toList();
        return new Query.Values(rows, places.of(rule));
    }

    private Query select(SqlParser.SelectContext rule) {
        return new Query.Select(
                rule.quantifier() != null && rule.quantifier().DISTINCT() != null,
                rule.item().stream().map(this::item).toList(),
                from(rule.joins()),
                terms.optional(rule.where),
                groupBy(rule),
                terms.optional(rule.having),
                rule.namedWindow().stream()
                        .map(named -> new Query.NamedWindow(places.name(named.name()), window(named.window())))
                        .toList(),
                places.of(rule));
    }

    private Query.Item item(SqlParser.ItemContext rule) {
        return rule.STAR() != null
                ? new Query.Star(places.names(rule.name()), places.of(rule))
                : new Query.Selected(terms.visit(rule.expression()), alias(rule.alias()));
    }

    private @Nullable Name alias(SqlParser.@Nullable AliasContext rule) {
        return rule == null ? null : places.name(rule.getStop());
    }

    private Query.@Nullable GroupBy groupBy(SqlParser.SelectContext rule) {
        if (rule.groupBy != null) {
            return new Query.GroupBy(GroupKind.TUMBLE, keys(rule.groupBy), List.of(), places.of(rule.groupBy));
        }
        SqlParser.WindowedByContext windowed = rule.windowedBy();
        if (windowed == null) {
            return null;
        }
        GroupKind kind = GroupKind.valueOf(places.name(windowed).value());
        return new Query.GroupBy(
                kind, partition(windowed.partitionBy()), terms.all(windowed.sum()), places.of(windowed));
    }

    List<Term> partition(SqlParser.@Nullable PartitionByContext rule) {
        return rule == null ? List.of() : keys(rule.expressions());
    }

    /** Brackets around several keys mean nothing. */
    private List<Term> keys(SqlParser.ExpressionsContext rule) {
        return terms.all(rule.expression()).stream()
                .flatMap(key -> key instanceof Term.Row row ? row.values().stream() : Stream.of(key))
                .toList();
    }

    private Query.SortItem sortItem(SqlParser.SortItemContext rule) {
        boolean descending = rule.DESC() != null;
        boolean nullsFirst = rule.NULLS() == null ? !descending : rule.FIRST() != null;
        return new Query.SortItem(terms.visit(rule.expression()), descending, nullsFirst, terms.optional(rule.sum()));
    }

    private From from(List<SqlParser.JoinsContext> list) {
        return nesting.chain(list.size() - 1, places.of(list.get(0)), () -> {
            From from = joins(list.get(0));
            for (SqlParser.JoinsContext next : list.subList(1, list.size())) {
                from = new From.Join(from, joins(next), false, false, false, List.of(), null, places.of(next));
            }
            return from;
        });
    }

    private From joins(SqlParser.JoinsContext rule) {
        return nesting.chain(rule.join().size(), places.of(rule), () -> {
            From from = source(rule.source());
            for (SqlParser.JoinContext join : rule.join()) {
                from = join(from, join);
            }
            return from;
        });
    }

    private From join(From left, SqlParser.JoinContext rule) {
        boolean natural = rule.NATURAL() != null;
        if ((natural || rule.CROSS() != null) && (rule.ON() != null || rule.USING() != null)) {
            throw new SqlException(
                    ErrorCode.INVALID_JOIN,
                    places.of(rule),
                    "A " + (natural ? "NATURAL" : "CROSS") + " JOIN takes no condition",
                    "Remove the condition, or write a plain JOIN.");
        }
        return new From.Join(
                left,
                source(rule.source()),
                rule.LEFT() != null || rule.FULL() != null,
                rule.RIGHT() != null || rule.FULL() != null,
                natural,
                places.names(rule.names()),
                terms.optional(rule.expression()),
                places.of(rule));
    }

    private From source(SqlParser.SourceContext rule) {
        if (rule.joins() != null) {
            return joins(rule.joins());
        }
        Window window = rule.window() == null ? null : window(rule.window());
        return new From.Aliased(input(rule), window, alias(rule.alias()), places.names(rule.names()), places.of(rule));
    }

    private From.Input input(SqlParser.SourceContext rule) {
        if (rule.CHANGES() != null) {
            return new From.ChangesOf(places.name(rule.name()));
        }
        if (rule.name() != null) {
            return new From.Named(places.name(rule.name()));
        }
        if (rule.subquery() != null) {
            return new From.Subquery(query(rule.subquery().query()));
        }
        Term argument = terms.visit(rule.expression());
        if (argument instanceof Term.Call call) {
            return new From.TableCall(call);
        }
        throw new SqlException(
                ErrorCode.SYNTAX,
                argument.span(),
                "TABLE(...) must hold a call of a table function",
                "For example: TABLE(RANDOM_CUT_FOREST(CURSOR(SELECT STREAM * FROM readings))).");
    }

    Window window(SqlParser.WindowContext rule) {
        Window.Order order = rule.orderBy() == null || isRowtimeOrder(rule.orderBy())
                ? null
                : new Window.Order(
                        rule.orderBy().sortItem().stream().map(this::sortItem).toList(), places.of(rule.orderBy()));
        ParserRuleContext base = rule.name() == null ? rule.bareAlias() : rule.name();
        return new Window(
                base == null ? null : places.name(base),
                partition(rule.partitionBy()),
                order,
                rule.frame() == null ? null : extent(rule.frame()),
                places.of(rule));
    }

    private boolean isRowtimeOrder(SqlParser.OrderByContext rule) {
        Query.SortItem first = sortItem(rule.sortItem(0));
        return rule.sortItem().size() == 1
                && !first.descending()
                && first.key() instanceof Term.Reference reference
                && reference.last().is("ROWTIME");
    }

    private Window.Extent extent(SqlParser.FrameContext rule) {
        Window.Edge start = edge(rule.bound(0));
        Window.Edge end = rule.BETWEEN() == null ? Window.Edge.CURRENT_ROW : edge(rule.bound(1));
        boolean reversed = rule.BETWEEN() == null && start.side() == Window.Side.FOLLOWING;
        return new Window.Extent(rule.ROWS() != null, reversed ? end : start, reversed ? start : end, places.of(rule));
    }

    private Window.Edge edge(SqlParser.BoundContext rule) {
        if (rule.CURRENT() != null) {
            return Window.Edge.CURRENT_ROW;
        }
        Window.Side side = rule.PRECEDING() != null ? Window.Side.PRECEDING : Window.Side.FOLLOWING;
        return new Window.Edge(side, terms.optional(rule.sum()));
    }
}
