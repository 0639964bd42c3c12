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
    BASE64,
    /** Eight digits for each byte. */
    BINARY;

    public static Encoding named(String name) {
        return switch (name.toLowerCase(Locale.ROOT)) {
            case "utf8", "utf-8" -> UTF8;
            case "hex" -> HEX;
            case "base64" -> BASE64;
            case "binary" -> BINARY;
            default -> throw Excerpt.invalid("encoding", name, "it is not utf-8, hex, base64 or binary");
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
                case BINARY -> toBits(bytes);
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
                case BINARY -> fromBits(text);
            };
        } catch (IllegalArgumentException error) {
            throw WordText.unreadable(text, this);
        }
    }

    private static String toBits(byte[] bytes) {
        StringBuilder bits = new StringBuilder(Byte.SIZE * bytes.length);
        for (byte value : bytes) {
            for (int bit = Byte.SIZE - 1; bit >= 0; bit--) {
                bits.append((value >> bit) & 1);
            }
        }
        return bits.toString();
    }

    /** Zeros in front make up a whole first byte. */
    private static byte[] fromBits(String text) {
        int padding = Math.floorMod(-text.length(), Byte.SIZE);
        byte[] bytes = new byte[(padding + text.length()) / Byte.SIZE];
        for (int index = 0; index < text.length(); index++) {
            int bit = text.charAt(index) - '0';
            if (bit != 0 && bit != 1) {
                throw WordText.unreadable(text, BINARY);
            }
            int place = (padding + index) / Byte.SIZE;
            bytes[place] = (byte) ((bytes[place] << 1) | bit);
        }
        return bytes;
    }
}
