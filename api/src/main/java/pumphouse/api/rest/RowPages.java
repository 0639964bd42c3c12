package pumphouse.api.rest;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;
import pumphouse.formats.JsonRows;
import pumphouse.formats.ValueText;
import pumphouse.rows.Batch;
import pumphouse.rows.Column;
import pumphouse.rows.Schema;
import pumphouse.rows.SqlType;
import pumphouse.rows.WordColumn;
import pumphouse.runtime.watch.RecentRows;
import pumphouse.runtime.watch.RowPage;
import pumphouse.runtime.watch.WatchedOutput;

/** The one form in which the newest rows of any stream are asked for and given. */
final class RowPages {
    private RowPages() {}

    /** Gives the rows after a cursor. */
    interface Pager {
        RowPage page(@Nullable String cursor, int mostRows);
    }

    static ObjectNode answer(Call call, Pager pager) {
        call.expectOnly("after", "limit");
        RowPage page = pager.page(call.parameter("after").orElse(null), (int)
                Call.number("limit", call.parameter("limit").orElse("100"), 1, RowPage.MOST_ROWS));
        ObjectNode answer = Json.object();
        answer.set("columns", columns(page.schema()));
        ArrayNode rows = answer.putArray("rows");
        Column rowtimes = new WordColumn(page.rowtimes());
        for (int row = 0; row < page.rows().size(); row++) {
            rows.addObject()
                    .put("rowtime", ValueText.of(SqlType.TIMESTAMP, rowtimes, row))
                    .putRawValue("values", values(page.schema(), page.rows(), row));
        }
        return answer.put("skipped", page.skipped()).put("next", page.next());
    }

    /** Those of the stream that the route's path names. */
    static ObjectNode answer(Call call, WatchedOutput output) {
        String stream = call.routing().pathParam("stream");
        RecentRows rows = output.rowsOf(stream)
                .orElseThrow(
                        () -> new RestException(404, "NO_SUCH_STREAM", "stream", "The SQL has no stream " + stream));
        return answer(call, rows::page);
    }

    static ArrayNode columns(Schema schema) {
        ArrayNode columns = Json.MAPPER.createArrayNode();
        schema.fields()
                .forEach(field -> columns.addObject()
                        .put("name", field.name())
                        .put("type", field.type().toString()));
        return columns;
    }

    static RawValue values(Schema schema, Batch rows, int row) {
        return new RawValue(new String(JsonRows.toBytes(schema, rows, row), StandardCharsets.UTF_8));
    }
}
