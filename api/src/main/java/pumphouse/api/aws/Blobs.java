package pumphouse.api.aws;

import java.util.Arrays;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads Base64 as strictly as AWS does: padded, without white space, and with no bits left over. */
final class Blobs {
    private static final Pattern MISPLACED = Pattern.compile("[^A-Za-z0-9+/=]|=(?!=?\\z)");

    private Blobs() {}

    static byte[] decode(String text) {
        if (text.length() % 4 != 0) {
            throw refusal(text, "Base64 encoded length is expected a multiple of 4 bytes but found: " + text.length());
        }
        byte[] bytes;
        try {
            bytes = Base64.getDecoder().decode(text);
        } catch (IllegalArgumentException malformed) {
            Matcher misplaced = MISPLACED.matcher(text);
            throw refusal(text, "Invalid Base64 character: '" + (misplaced.find() ? misplaced.group() : "=") + "'");
        }
        byte[] lastGroup = Arrays.copyOfRange(bytes, bytes.length - bytes.length % 3, bytes.length);
        if (!text.endsWith(Base64.getEncoder().encodeToString(lastGroup))) {
            // The misspelling is AWS's.
            throw refusal(text, "Invalid last non-pad Base64 character dectected");
        }
        return bytes;
    }

    private static AwsException refusal(String text, String reason) {
        return AwsException.serialization(Violations.quote(text) + " can not be converted to a Blob: " + reason);
    }
}
