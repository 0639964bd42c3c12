package pumphouse.sql.redshift;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import pumphouse.sql.Names;
import pumphouse.sql.text.ErrorCode;
import pumphouse.sql.text.Located;
import pumphouse.sql.text.SqlException;

/**
 * Rewrites expressions. Operators are copied as they stand, so nothing here knows their precedence: paths and casts,
 * which are all that change, bind tighter than any.
 */
final class ExpressionRewriter {
    private static final Set<String> ARITHMETIC = Keywords.words("+ - * / % || ::");
    private static final Set<String> COMPARISONS = Keywords.words("= <> != < <= > >=");
    private static final Set<String> BEFORE_CONDITION = Keywords.words("AND OR NOT");
    private static final Set<String> CONSTANTS = Keywords.words("TRUE FALSE UNKNOWN");
    private static final Set<String> CLOCKS =
            Keywords.words("CURRENT_DATE CURRENT_TIME CURRENT_TIMESTAMP LOCALTIME LOCALTIMESTAMP SYSDATE GETDATE NOW");

    private final Tokens tokens;
    private final Scope scope;
    private final CastRewriter casts;
    private final CallRewriter calls;

    ExpressionRewriter(Tokens tokens, Scope scope) {
        this.tokens = tokens;
        this.scope = scope;
        casts = new CastRewriter(tokens);
        calls = new CallRewriter(tokens, this::expression);
    }

    Value expression() {
        return tokens.nested(() -> {
            List<Fragment> sql = new ArrayList<>();
            while (true) {
                boolean beginsCondition = sql.isEmpty();
                while (tokens.peek().isIn(Keywords.OPERATORS) || startsPhrase()) {
                    beginsCondition = tokens.peek().isIn(BEFORE_CONDITION);
                    operator(sql);
                }
                Value operand = operand();
                if (operand.isSuper() && beginsCondition) {
                    operand = compared(operand);
                }
                boolean last = !tokens.peek().isIn(Keywords.OPERATORS) && !startsPhrase();
                if (last && sql.isEmpty()) {
                    return operand;
                }
                sql.add(isNullTest() && beginsCondition ? operand.sql() : operand.scalar());
                if (last) {
                    return Value.plain(Fragment.join(sql), Value.UNNAMED);
                }
            }
        });
    }

    private boolean startsPhrase() {
        return (tokens.peek().is("AT") && tokens.peek(1).is("TIME"))
                || (tokens.peek().is("DISTINCT") && tokens.peek(1).is("FROM"));
    }

    private void operator(List<Fragment> sql) {
        int words = tokens.peek().is("AT") ? 3 : tokens.peek().is("DISTINCT") ? 2 : 1;
        for (; words > 0; words--) {
            sql.add(Fragment.of(tokens.next()));
        }
    }

    private boolean isNullTest() {
        return tokens.peek().is("IS")
                && tokens.peek(tokens.peek(1).is("NOT") ? 2 : 1).is("NULL");
    }

    /** Takes in a comparison with a literal, if one follows. Values of different types are unequal, and have no order. */
    private Value compared(Value json) {
        Token sign = tokens.peek();
        int length = tokens.peek(1).is("-") ? 3 : 2;
        Token literal = tokens.peek(length - 1);
        boolean truth = literal.is("TRUE") || literal.is("FALSE");
        if (!sign.isIn(COMPARISONS)
                || !(literal.isString() || literal.isNumber() || truth)
                || tokens.peek(length).isIn(ARITHMETIC)) {
            return json;
        }
        List<Fragment> comparison = new ArrayList<>();
        for (; length > 0; length--) {
            comparison.add(Fragment.of(tokens.next()));
        }
        // A DOUBLE tells whole numbers apart up to 15 digits.
        String number = literal.isInteger() && literal.text().length() > 15 ? "BIGINT" : "DOUBLE";
        String template =
                "CASE WHEN JSON_TYPEOF(?) = '%s' THEN SUPER_CAST(?, NULL::%s) ? WHEN ? IS NOT NULL THEN %s END"
                        .formatted(
                                truth ? "boolean" : literal.isString() ? "string" : "number",
                                truth ? "BOOLEAN" : literal.isString() ? "VARCHAR" : number,
                                sign.is("=") ? "FALSE" : sign.is("<>") || sign.is("!=") ? "TRUE" : "NULL");
        Fragment sql = json.sql();
        return Value.plain(
                Fragment.fill(template, sql.origin(), sql, sql, Fragment.join(comparison), sql), Value.UNNAMED);
    }

    private Value operand() {
        Value value = primary();
        while (true) {
            Token suffix = tokens.peek();
            if (tokens.accept("::")) {
                value = casts.cast(value);
            } else if (tokens.accept(".")) {
                Token attribute = tokens.expect(Token::isName, "the name of an attribute");
                Fragment key = Fragment.of(Names.literal(attribute.attribute(tokens.folding())), attribute.span());
                value = member(value, suffix, key, attribute.name(tokens.folding()));
            } else if (tokens.accept("[")) {
                value = member(value, suffix, expression().scalar(), value.name());
                tokens.expect("]");
            } else {
                return value;
            }
        }
    }

    private static Value member(Value json, Token suffix, Fragment step, String name) {
        if (!json.isSuper()) {
            throw new SqlException(
                    ErrorCode.TYPE_MISMATCH,
                    suffix.span(),
                    "Only a SUPER value has attributes and items",
                    "Make one with json_parse.");
        }
        return new Value(
                Fragment.fill("SUPER_MEMBER(?, ?)", json.sql().origin(), json.sql(), step), name, Value.Kind.SUPER);
    }

    private Value primary() {
        Token first = tokens.peek();
        if (first.isLiteral() || first.isIn(CONSTANTS) || first.is("NULL")) {
            return new Value(
                    Fragment.of(tokens.next()), Value.UNNAMED, first.is("NULL") ? Value.Kind.NULL : Value.Kind.OTHER);
        } else if (first.is("(")) {
            return brackets();
        } else if (first.is("SELECT") || first.is("WITH")) {
            throw first.unsupported(
                    "A view of a stream cannot have a subquery here", "Put it in the queries that read the view.");
        } else if (first.isIn(CLOCKS) && !scope.hasColumn(first.name(tokens.folding()))) {
            throw first.unsupported("A view cannot depend on the time at which it is read", "Use refresh_time.");
        } else if (!Keywords.isFreeName(first)) {
            throw tokens.expected("a value");
        } else if (first.is("CASE")) {
            return choice();
        } else if (tokens.accept("CAST (")) {
            Value value = expression();
            tokens.expect("AS");
            Value cast = casts.cast(value);
            tokens.expect(")");
            return cast;
        } else if (tokens.peek(1).is("(")) {
            return calls.call();
        }
        return casts.isTypedLiteral() ? casts.typedLiteral() : column();
    }

    private Value column() {
        Located name = tokens.name();
        Token next = tokens.peek(1);
        boolean qualified = scope.isQualifier(name.value())
                && tokens.peek().is(".")
                && next.isName()
                && (!scope.hasColumn(name.value()) || scope.hasColumn(next.name(tokens.folding())));
        if (qualified) {
            tokens.next();
        }
        return scope.find(qualified ? tokens.name() : name);
    }

    /** One value, or the list that follows IN. */
    private Value brackets() {
        List<Fragment> sql = new ArrayList<>(List.of(Fragment.of(tokens.next())));
        boolean isList = tokens.peek(-2).is("IN");
        Value first = expression();
        sql.add(isList ? first.scalar() : first.sql());
        while (tokens.peek().is(",")) {
            sql.add(Fragment.of(tokens.next()));
            sql.add(expression().scalar());
        }
        sql.add(Fragment.of(tokens.expect(")")));
        return new Value(Fragment.join(sql), first.name(), first.kind());
    }

    private Value choice() {
        List<Fragment> sql = new ArrayList<>(List.of(Fragment.of(tokens.next())));
        if (!tokens.peek().is("WHEN")) {
            sql.add(expression().scalar());
        }
        List<Value> results = new ArrayList<>();
        while (true) {
            Token keyword = tokens.expect("WHEN", "THEN", "ELSE", "END");
            sql.add(Fragment.of(keyword));
            if (keyword.is("END")) {
                return Value.choice(Fragment.join(sql), "case", results);
            }
            Value part = expression();
            sql.add(keyword.is("WHEN") ? part.scalar() : part.sql());
            if (!keyword.is("WHEN")) {
                results.add(part);
            }
        }
    }
}
