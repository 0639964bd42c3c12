package pumphouse.sql.expression;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import pumphouse.sql.FunctionLibrary;

class JavaFunctionTest {
    /** Has a type that SQL lacks. */
    public static final class Lists implements FunctionLibrary {
        public int size(List<String> items) {
            return items.size();
        }
    }

    /** Has a name that SQL has. */
    public static final class Roots implements FunctionLibrary {
        public double sqrt(double number) {
            return Math.sqrt(number);
        }
    }

    @Test
    void aMethodThatCannotBeCalledIsNamed() {
        assertThatThrownBy(() -> JavaFunction.of(List.of(new Lists())))
                .hasMessageContaining("Lists.size has the type List");
        assertThatThrownBy(() -> JavaFunction.of(List.of(new Roots())))
                .hasMessageContaining("another function called SQRT");
    }
}
