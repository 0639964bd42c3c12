package pumphouse.api.kinesis;

import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import pumphouse.api.aws.AwsException;
import pumphouse.api.aws.Fields;
import pumphouse.api.streams.Streams;
import pumphouse.log.StreamInfo;

/**
 * A shard iterator, or a listing's {@code NextToken}. It holds all that the next call needs, so the server remembers none,
 * and one outlives a restart. It grants nothing, so its checksum only has to catch accidents.
 *
 * @param kind the operation that takes it
 * @param parts only the last may have a space
 */
record Token(String kind, long issuedAt, List<String> parts) {
    static final long LIFE_MILLIS = 300_000;

    private static final String VERSION = "1";
    private static final int HEADER_PARTS = 3;

    static String issue(String kind, long now, Object... parts) {
        String text = VERSION + " " + kind + " " + now
                + Stream.of(parts).map(part -> " " + part).collect(Collectors.joining());
        return Base64.getEncoder().encodeToString(sealed(text).getBytes(StandardCharsets.UTF_8));
    }

    /** Empty unless {@link #issue} made it, for this kind, of that many parts. */
    static Optional<Token> read(String kind, int partCount, String encoded) {
        try {
            String whole = new String(Base64.getDecoder().decode(encoded), StandardCharsets.UTF_8);
            String text = whole.substring(0, Math.max(0, whole.lastIndexOf(' ')));
            List<String> words = List.of(text.split(" ", HEADER_PARTS + partCount));
            if (!whole.equals(sealed(text))
                    || !text.startsWith(VERSION + " " + kind + " ")
                    || words.size() != HEADER_PARTS + partCount) {
                return Optional.empty();
            }
            return Optional.of(
                    new Token(kind, Long.parseLong(words.get(2)), words.subList(HEADER_PARTS, words.size())));
        } catch (IllegalArgumentException malformed) {
            return Optional.empty();
        }
    }

    /** The token of a listing, if the request has one. */
    static Optional<Token> next(String kind, int partCount, Fields request, long now) {
        return request.optionalText("NextToken").map(text -> {
            Token token =
                    read(kind, partCount, text).orElseThrow(() -> AwsException.invalidArgument("Invalid NextToken."));
            if (token.isExpired(now)) {
                throw new AwsException("ExpiredNextTokenException", "The NextToken has expired: it lasts 300 seconds.");
            }
            return token;
        });
    }

    boolean isExpired(long now) {
        return now - issuedAt > LIFE_MILLIS;
    }

    String text(int index) {
        return parts.get(index);
    }

    long number(int index) {
        try {
            return Long.parseLong(text(index));
        } catch (NumberFormatException forged) {
            throw AwsException.invalidArgument("Invalid token for " + kind + ".");
        }
    }

    /** The stream whose name and id are the first two parts, unless it has been deleted since. */
    Optional<StreamInfo> stream(Streams streams) {
        return streams.lookUp(text(0)).filter(stream -> stream.id() == number(1));
    }

    private static String sealed(String text) {
        CRC32 checksum = new CRC32();
        checksum.update(text.getBytes(StandardCharsets.UTF_8));
        return text + " " + Long.toHexString(checksum.getValue());
    }
}
