package pumphouse.sql.expression.notation;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Locale;

/** The ways to write binary as text. */
public enum Encoding {
    UTF8,
    HEX,
    BASE64;

    public static Encoding named(String name) {
        return switch (name.toLowerCase(Locale.ROOT)) {
            case "utf8", "utf-8" -> UTF8;
            case "hex" -> HEX;
            case "base64" -> BASE64;
            default -> throw Excerpt.invalid("encoding", name, "it is not utf-8, hex or base64");
        };
    }

    public String toText(byte[] bytes) {
        try {
            return switch (this) {
                case UTF8 ->
                    StandardCharsets.UTF_8
                            .newDecoder()
                            .decode(ByteBuffer.wrap(bytes))
                            .toString();
                case HEX -> HexFormat.of().formatHex(bytes);
                case BASE64 -> Base64.getEncoder().encodeToString(bytes);
            };
        } catch (CharacterCodingException error) {
            throw WordText.unreadable(HEX.toText(bytes), "UTF-8");
        }
    }

    public byte[] toBytes(String text) {
        try {
            return switch (this) {
                case UTF8 -> text.getBytes(StandardCharsets.UTF_8);
                case HEX -> HexFormat.of().parseHex(text);
                case BASE64 -> Base64.getDecoder().decode(text);
            };
        } catch (IllegalArgumentException error) {
            throw WordText.unreadable(text, this);
        }
    }
}
