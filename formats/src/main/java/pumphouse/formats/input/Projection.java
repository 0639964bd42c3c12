package pumphouse.formats.input;

import java.util.List;
import java.util.Set;
import pumphouse.formats.value.Conventions;
import pumphouse.sql.plan.RecordField;
import pumphouse.sql.plan.RecordLayout;

/** A layout, and which of its fields the reader's caller wants. */
public record Projection(RecordLayout layout, Set<Integer> wanted, FormatOptions options) {
    public Projection {
        wanted = Set.copyOf(wanted);
    }

    public List<RecordField> fields() {
        return layout.fields();
    }

    /** Whether a field's values are looked at. A declared one always is, so that unused columns still reject rows. */
    public boolean reads(int field) {
        return wanted.contains(field) || !fields().get(field).discovered();
    }

    public RowCollector collector() {
        return collector(options.conventions());
    }

    public RowCollector collector(Conventions conventions) {
        return new RowCollector(this, conventions);
    }
}
