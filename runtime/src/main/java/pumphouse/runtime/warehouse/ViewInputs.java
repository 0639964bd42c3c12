package pumphouse.runtime.warehouse;

import java.util.ArrayList;
import java.util.List;
import pumphouse.log.StreamInfo;
import pumphouse.log.StreamLog;
import pumphouse.sql.Names;
import pumphouse.sql.redshift.Inputs;
import pumphouse.sql.redshift.ViewQuery;
import pumphouse.sql.text.Located;

/**
 * Looks up what one new view reads, and remembers it.
 *
 * <p>A view that is built on another computes that one's rows again, from the stream. So it is allowed only where they
 * must come out the same.
 */
final class ViewInputs implements Inputs {
    private final StreamLog log;
    private final Catalog catalog;
    private final List<String> bases = new ArrayList<>();
    private String schema = "";

    ViewInputs(StreamLog log, Catalog catalog) {
        this.log = log;
        this.catalog = catalog;
    }

    String schema() {
        return schema;
    }

    List<String> bases() {
        return List.copyOf(bases);
    }

    /** The stream has no record up to this position any more. */
    long firstPosition(String stream) {
        return log.stream(stream).orElseThrow().trimmedThrough();
    }

    @Override
    public String stream(Located external, Located stream) {
        catalog.requireSchema(external);
        schema = external.value();
        List<String> streams = log.streams().stream()
                .filter(each -> !each.isHidden())
                .map(StreamInfo::name)
                .toList();
        if (!streams.contains(stream.value())) {
            throw new WarehouseException(
                    Condition.UNDEFINED_TABLE,
                    "There is no stream " + stream.value(),
                    Names.match(stream.value(), streams)
                            .map("Write \"%s\", after SET enable_case_sensitive_identifier TO true."::formatted)
                            .orElse("Create the stream first, with the REST or the Kinesis API."),
                    stream.span());
        }
        return stream.value();
    }

    @Override
    public ViewQuery view(Located name) {
        StoredView base = catalog.view(name);
        if (base.grouped()) {
            throw cannotBuildOn(name, "it aggregates");
        } else if (!base.autoRefresh()) {
            throw cannotBuildOn(name, "it has no AUTO REFRESH");
        } else if (firstPosition(base.stream()) > base.firstPosition()) {
            throw cannotBuildOn(name, "its stream no longer has all the records that it holds");
        }
        bases.add(base.name());
        return base.viewQuery();
    }

    private static WarehouseException cannotBuildOn(Located name, String reason) {
        return new WarehouseException(
                Condition.FEATURE_NOT_SUPPORTED,
                "No view can be built on %s, because %s".formatted(name.value(), reason),
                "Query it with SELECT, or build the new view on the stream.",
                name.span());
    }
}
