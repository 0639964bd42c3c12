package pumphouse.api.rest;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.vertx.core.Vertx;
import io.vertx.ext.web.Router;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import pumphouse.api.aws.Role;
import pumphouse.api.server.Key;
import pumphouse.api.server.Settings;

class ConsoleFilesTest extends WithConsole {
    private static final String SECRET = "0123456789abcdef";

    @Test
    void servesThePageUnderAStrictPolicyAndLetsOnlyAssetsBeCached() throws IOException {
        Answer page = send("GET /").has(200);
        assertThat(page.response().body()).contains("A console for tests");
        assertThat(page.header("Content-Type")).isEqualTo("text/html; charset=utf-8");
        assertThat(page.header("Cache-Control")).isEqualTo("no-cache");
        assertThat(page.header("Content-Security-Policy"))
                .contains("default-src 'none'", "script-src 'self';", "frame-ancestors 'none'")
                .doesNotContain("unsafe", "http");
        String nonce = page.header("Content-Security-Policy").replaceFirst(".*'nonce-([^']+)'.*", "$1");
        assertThat(page.response().body()).contains("nonce=\"" + nonce + "\"");
        assertThat(send("GET /").response().body()).doesNotContain(nonce);
        send("HEAD /").has(200);

        HttpResponse<InputStream> script = HTTP.sendAsync(
                        request(
                                "GET /console/assets/main-1a2B.js",
                                HttpRequest.BodyPublishers.noBody(),
                                "Accept-Encoding",
                                "br, gzip"),
                        HttpResponse.BodyHandlers.ofInputStream())
                .join();
        assertThat(new GZIPInputStream(script.body())).hasContent("export const built = true;");
        assertThat(script.headers().firstValue("Content-Type")).hasValue("text/javascript; charset=utf-8");
        assertThat(script.headers().firstValue("Cache-Control")).hasValue("max-age=31536000, immutable");
        send(
                        "GET /console/assets/main-1a2B.js",
                        "",
                        "If-None-Match",
                        script.headers().firstValue("ETag").orElseThrow())
                .has(304);
        for (String other : List.of(
                "assets",
                "assets/",
                "assets/none.js",
                "../api/rest/openapi.json",
                "%2e%2e/api/rest/openapi.json",
                "..%2fapi/rest/openapi.json")) {
            send("GET /console/" + other).has(404);
        }
    }

    @Test
    void aBuildWithNoConsoleSaysWhy() {
        Route page = new ConsoleFiles("/not/built/", null).routes().get(0);
        Vertx vertx = Vertx.vertx();
        try {
            Router router = Router.router(vertx);
            router.get("/")
                    .handler(routing ->
                            page.handler().apply(new Call(routing, new byte[0])).onFailure(routing::fail));
            int port = vertx.createHttpServer()
                    .requestHandler(router)
                    .listen(0, "127.0.0.1")
                    .await()
                    .actualPort();
            assertThat(send("GET http://127.0.0.1:" + port + "/")
                            .has(200)
                            .response()
                            .body())
                    .contains("no Node.js");
        } finally {
            vertx.close().await();
        }
    }

    @Test
    void theSessionTellsTheRoleOfAKeyAndGivesTilesOnlyToReaders() {
        assertThat(get("/api/session")).hasToString("{\"keys\":false,\"key\":null,\"role\":\"admin\",\"tiles\":null}");

        restart(Settings.of(folder.resolve("data"), 0)
                .withKeys(List.of(new Key("viewer", SECRET, Role.READ)))
                .withTiles(new Tiles("https://{s}.tiles.example/{z}/{x}/{y}.png?key=1", "Example")));

        assertThat(send("GET /").has(200).header("Content-Security-Policy"))
                .contains("img-src 'self' data: blob: https://*.tiles.example;");
        assertThat(send("GET /api/session", "", "Authorization", "Bearer wrong")
                        .has(200)
                        .json())
                .isEqualTo(get("/api/session"))
                .hasToString("{\"keys\":true,\"key\":null,\"role\":null,\"tiles\":null}");
        JsonNode viewer = send("GET /api/session", "", "Authorization", "Bearer " + SECRET)
                .json();
        assertThat(lines(JSON.createArrayNode().add(viewer), "key", "role", "tiles/attribution"))
                .containsExactly("viewer read Example");
        send("GET /api/alerts").has(401);
        send("POST /api/previews", "{}", "Authorization", "Bearer " + SECRET).has(403);
    }
}
