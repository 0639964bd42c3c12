package pumphouse.connectors.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.Test;

class StoredSeenTest {
    @Test
    void readsVersion1() throws IOException {
        Seen seen = Seen.decode("""
                {"version":1,"url":"aa","document":"bb","etag":"cc","modified":"dd"}
                """.getBytes(StandardCharsets.UTF_8));

        assertThat(List.of(seen.url(), seen.document(), seen.etag(), seen.modified()))
                .containsExactly("aa", "bb", "cc", "dd");
    }
}
