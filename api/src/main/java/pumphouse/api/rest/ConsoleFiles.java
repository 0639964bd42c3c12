package pumphouse.api.rest;

import io.vertx.core.Future;
import io.vertx.core.http.MimeMapping;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/** Serves the built console from the class path: its page at {@code /}, and its other files below {@code /console/}. */
final class ConsoleFiles {
    /** Stands in the page for the nonce that lets the editor add its style sheet. */
    private static final String NONCE = "__CSP_NONCE__";

    /** No part of a path is empty or begins with a dot, so it stays below the root. */
    private static final Pattern PATH = Pattern.compile("/console/((?:[\\w-]++/)*+[\\w@-]++(?:\\.[\\w-]++)++)");

    private final String root;
    private final String policy;
    private final Map<String, Content> loaded = new ConcurrentHashMap<>();

    private record Content(byte[] plain, byte[] gzipped, String tag) {}

    /** {@code root} is a folder of the class path. */
    ConsoleFiles(String root, @Nullable Tiles tiles) {
        this.root = root;
        policy = "default-src 'none'; script-src 'self'; style-src 'self' 'nonce-" + NONCE
                + "'; img-src 'self' data: blob:"
                + (tiles == null ? "" : " " + tiles.origin())
                + "; font-src 'self'; connect-src 'self'; worker-src 'self'; manifest-src 'self'"
                + "; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
    }

    List<Route> routes() {
        return Stream.of("GET", "HEAD")
                .flatMap(method -> Stream.of(
                        new Route(method, "/", null, this::page), new Route(method, "/console/*", null, this::file)))
                .toList();
    }

    private Future<Void> page(Call call) {
        return call.onWorker(() -> read(root + "index.html")
                        .or(() -> read("no-console.html"))
                        .orElseThrow())
                .compose(page -> {
                    String nonce = UUID.randomUUID().toString();
                    call.response()
                            .putHeader("Content-Security-Policy", policy.replace(NONCE, nonce))
                            .putHeader("Referrer-Policy", "strict-origin")
                            .putHeader("Cache-Control", "no-cache");
                    String html = new String(page, StandardCharsets.UTF_8).replace(NONCE, nonce);
                    return call.answer(200, "text/html; charset=utf-8", html.getBytes(StandardCharsets.UTF_8));
                });
    }

    /** The build puts a hash of its content in the name of each asset. */
    private Future<Void> file(Call call) {
        Matcher path = PATH.matcher(call.routing().normalizedPath());
        if (!path.matches()) {
            throw notFound();
        }
        String name = path.group(1);
        String type = Objects.requireNonNullElse(MimeMapping.mimeTypeForFilename(name), "application/octet-stream");
        String withCharset = type.startsWith("text/") ? type + "; charset=utf-8" : type;
        return call.onWorker(() -> loaded.computeIfAbsent(name, this::load)).compose(content -> {
            call.response()
                    .putHeader("Content-Security-Policy", "default-src 'none'; frame-ancestors 'none'")
                    .putHeader("Cache-Control", name.startsWith("assets/") ? "max-age=31536000, immutable" : "no-cache")
                    .putHeader("Vary", "Accept-Encoding")
                    .putHeader("ETag", content.tag);
            if (call.header("If-None-Match").orElse("").contains(content.tag)) {
                return call.answer(304, withCharset, new byte[0]);
            }
            if (call.header("Accept-Encoding").orElse("").contains("gzip")) {
                call.response().putHeader("Content-Encoding", "gzip");
                return call.answer(200, withCharset, content.gzipped);
            }
            return call.answer(200, withCharset, content.plain);
        });
    }

    private Content load(String name) {
        byte[] plain = read(root + name).orElseThrow(ConsoleFiles::notFound);
        ByteArrayOutputStream gzipped = new ByteArrayOutputStream();
        try (OutputStream packer = new GZIPOutputStream(gzipped)) {
            packer.write(plain);
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        return new Content(plain, gzipped.toByteArray(), "W/\"" + UUID.nameUUIDFromBytes(plain) + "\"");
    }

    private static Optional<byte[]> read(String resource) {
        try (InputStream input = ConsoleFiles.class.getResourceAsStream(resource)) {
            return input == null ? Optional.empty() : Optional.of(input.readAllBytes());
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }

    private static RestException notFound() {
        return new RestException(404, "NO_SUCH_ROUTE", "path", "The console has no such file");
    }
}
