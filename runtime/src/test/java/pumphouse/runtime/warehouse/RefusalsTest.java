package pumphouse.runtime.warehouse;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;

class RefusalsTest extends WithWarehouse {
    private static final String VIEW = "CREATE MATERIALIZED VIEW v AS ";

    /** The SQLSTATE, part of the message, and the statement with {@code ^} before the words to blame. */
    private static final String CASES = """
            0A000 ; FROM MSK ; CREATE EXTERNAL SCHEMA k FROM ^MSK IAM_ROLE default AUTHENTICATION none CLUSTER_ARN 'arn'
            0A000 ; FROM KAFKA ; CREATE EXTERNAL SCHEMA k FROM ^kafka AUTHENTICATION none URI 'broker:9092'
            0A000 ; only be FROM KINESIS ; CREATE EXTERNAL SCHEMA k FROM ^DATA CATALOG DATABASE 'd'
            42P06 ; already exists ; CREATE EXTERNAL SCHEMA ^"S" FROM KINESIS REGION 'eu-west-1' IAM_ROLE 'arn'
            3F000 ; no external schema ; DROP SCHEMA ^public
            0A000 ; not materialized ; ^CREATE VIEW v AS SELECT 1
            42601 ; YES or NO ; CREATE MATERIALIZED VIEW v AUTO REFRESH ^ON AS SELECT 1
            42601 ; AUTO REFRESH ; ALTER MATERIALIZED VIEW v ^RENAME TO w
            0A000 ; schema public ; CREATE MATERIALIZED VIEW ^s.v AS SELECT 1
            42601 ; Expected FROM ; <view> SELECT 1^
            42P01 ; no stream ; <view> SELECT * FROM s.^nowhere
            42P01 ; no stream ; <view> SELECT * FROM s.^"#clock"
            42601 ; double quotes ; <view> SELECT * FROM s.^user-logs
            42703 ; no column data ; <view> SELECT '😀' AS face, ^data <logs>
            42701 ; Two columns ; <view> SELECT shard_id, ^shard_id <logs>
            42883 ; no function nonsense ; <view> SELECT 1 + ^nonsense(shard_id) <logs>
            42704 ; no type ; <view> SELECT shard_id::^words <logs>
            22023 ; utf-9 ; <view> SELECT ^from_varbyte(kinesis_data, 'utf-9') <logs>
            42803 ; shard_id ; <view> SELECT ^shard_id, count(*) <logs> GROUP BY partition_key
            42804 ; needs a cast ; <view> SELECT json_parse(kinesis_data) p, upper(^p.name) <logs>
            42804 ; needs a cast ; <view> SELECT json_parse(kinesis_data) p <logs> WHERE ^p.name IN ('a', 'b')
            42804 ; needs a cast ; <view> SELECT json_parse(kinesis_data) p <logs> WHERE 'a' = ^p.name
            42804 ; Only a SUPER ; <view> SELECT kinesis_data^.name <logs>
            0A000 ; cannot join ; <view> SELECT * <logs> a ^JOIN s.b ON true
            0A000 ; cannot use ORDER ; <view> SELECT * <logs> ^ORDER BY 1
            0A000 ; window function ; <view> SELECT count(*) ^OVER () <logs>
            0A000 ; subquery ; <view> SELECT * <logs> WHERE shard_id IN (^SELECT 1)
            0A000 ; the time ; <view> SELECT ^getdate() <logs>
            0A000 ; exactly ; <view> SELECT ^count(DISTINCT shard_id) <logs>
            42601 ; end of the statement ; <view> SELECT * <logs>; ^CREATE SINK out FROM v
            """;

    @Test
    void anErrorPointsAtTheUsersOwnWords() {
        SoftAssertions.assertSoftly(softly -> CASES.lines().forEach(line -> {
            List<String> parts = List.of(line.split(" ; ", 3));
            String marked = parts.get(2).replace("<view> ", VIEW).replace(" <logs>", LOGS);
            WarehouseException refusal = refusal(marked.replace("^", ""));
            softly.assertThat(refusal.sqlState()).as(line).isEqualTo(parts.get(0));
            softly.assertThat(refusal.getMessage()).as(line).contains(parts.get(1));
            softly.assertThat(refusal.position()).as(line).isEqualTo(1 + marked.codePointCount(0, marked.indexOf('^')));
        }));
        assertThat(applications.statuses()).isEmpty();
    }

    @Test
    void aViewMayNotGrowWithoutBound() {
        String doubling = IntStream.range(0, 40)
                .mapToObj(column -> ", c%d + c%d AS c%d".formatted(column, column, column + 1))
                .collect(Collectors.joining());

        assertThat(refusal(VIEW + "SELECT 1 AS c0" + doubling + LOGS).sqlState())
                .isEqualTo("54000");
        assertThat(refusal(VIEW + "SELECT " + "(".repeat(5_000) + "1" + ")".repeat(5_000) + LOGS)
                        .sqlState())
                .isEqualTo("54000");
        assertThat(refusal(VIEW + "SELECT json_parse(kinesis_data)" + "[0]".repeat(5_000) + LOGS)
                        .sqlState())
                .isEqualTo("54000");
    }

    @Test
    void otherStatementsAreLeftToTheStore() {
        assertThat(List.of("", "'", "/* DROP SCHEMA s", "SELECT 'DROP SCHEMA s'", "CREATE TABLE t (n INT)"))
                .noneMatch(Warehouse::handles);
        assertThat(execute("-- again\ncreate external schema if not exists s from kinesis"))
                .isEqualTo("CREATE SCHEMA");
    }
}
