package pumphouse.api.postgres;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** A client's message, read field by field. To read past its end is a {@link PgException}. */
final class Message {
    private final char type;
    private final ByteBuffer body;

    Message(char type, byte[] body) {
        this.type = type;
        this.body = ByteBuffer.wrap(body);
    }

    static String text(byte[] bytes) {
        try {
            return StandardCharsets.UTF_8
                    .newDecoder()
                    .decode(ByteBuffer.wrap(bytes))
                    .toString();
        } catch (CharacterCodingException malformed) {
            throw new PgException(PgException.BAD_ENCODING, "The text is not valid UTF-8");
        }
    }

    char type() {
        return type;
    }

    char letter() {
        return (char) Byte.toUnsignedInt(having(Byte.BYTES).get());
    }

    /** Sixteen bits, without a sign. */
    int count() {
        return Short.toUnsignedInt(having(Short.BYTES).getShort());
    }

    int integer() {
        return having(Integer.BYTES).getInt();
    }

    /** Up to a zero byte. */
    String string() {
        int end = body.position();
        while (end < body.limit() && body.get(end) != 0) {
            end++;
        }
        String text = text(bytes(end - body.position()));
        letter();
        return text;
    }

    /** A length and that many bytes; null for the length -1. */
    byte @Nullable [] value() {
        int length = integer();
        return length == -1 ? null : bytes(length);
    }

    byte[] rest() {
        return bytes(body.remaining());
    }

    private byte[] bytes(int length) {
        having(length);
        byte[] bytes = new byte[length];
        body.get(bytes);
        return bytes;
    }

    private ByteBuffer having(int length) {
        if (length < 0 || length > body.remaining()) {
            throw new PgException(PgException.PROTOCOL_VIOLATION, "The message is shorter than its fields say");
        }
        return body;
    }
}
