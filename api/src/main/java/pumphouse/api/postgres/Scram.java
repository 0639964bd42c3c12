package pumphouse.api.postgres;

import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.crypto.Mac;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import javax.crypto.spec.SecretKeySpec;
import pumphouse.api.aws.Role;

/**
 * The server's side of SCRAM-SHA-256 (RFC 5802 and 7677), without channel binding.
 *
 * <p>There is one user, whose password is the secret of any key. So all secrets get the same salt, and a proof is tried
 * against each. Secrets are printable ASCII, which SASLprep leaves alone.
 */
final class Scram {
    static final String MECHANISM = "SCRAM-SHA-256";

    private static final int ITERATIONS = 4096;
    private static final int HASH_BYTES = 32;
    private static final String HMAC = "HmacSHA256";
    private static final Pattern FIRST = Pattern.compile("([ny],,)(n=[^,]*,r=([\\p{Graph}&&[^,]]+)(?:,.*)?)");
    private static final Pattern LAST = Pattern.compile("(c=([^,]*),r=([^,]*)(?:,.*)?),p=([A-Za-z0-9+/]{43}=)");

    private final SecureRandom random = new SecureRandom();
    private final Map<String, Role> roles;
    private final Map<String, byte[]> saltedSecrets = new ConcurrentHashMap<>();
    private final byte[] salt = randomBytes();

    /** A client that has proved itself, and the server's proof in return. */
    record Proven(Role role, String reply) {}

    /** {@code roles} has the role of each secret. */
    Scram(Map<String, Role> roles) {
        this.roles = Map.copyOf(roles);
    }

    boolean isNeeded() {
        return !roles.isEmpty();
    }

    /** One attempt, from the client's first message on. */
    final class Exchange {
        private final Matcher first;
        private final String nonce;

        Exchange(String clientFirst) {
            first = parse(FIRST, clientFirst);
            nonce = first.group(3) + base64(randomBytes());
        }

        String challenge() {
            return "r=" + nonce + ",s=" + base64(salt) + ",i=" + ITERATIONS;
        }

        /** Empty for a wrong password. */
        Optional<Proven> verify(String clientLast) {
            Matcher last = parse(LAST, clientLast);
            if (!last.group(2).equals(base64(first.group(1).getBytes(StandardCharsets.UTF_8)))
                    || !last.group(3).equals(nonce)) {
                throw malformed();
            }
            String conversation = first.group(2) + "," + challenge() + "," + last.group(1);
            byte[] proof = Base64.getDecoder().decode(last.group(4));
            Proven proven = null;
            for (Map.Entry<String, Role> key : roles.entrySet()) {
                byte[] salted = saltedSecrets.computeIfAbsent(key.getKey(), Scram.this::salted);
                if (MessageDigest.isEqual(proof, proof(salted, conversation))) {
                    proven = new Proven(key.getValue(), "v=" + base64(hmac(hmac(salted, "Server Key"), conversation)));
                }
            }
            return Optional.ofNullable(proven);
        }
    }

    private static byte[] proof(byte[] salted, String conversation) {
        byte[] clientKey = hmac(salted, "Client Key");
        byte[] proof = hmac(built(() -> MessageDigest.getInstance("SHA-256").digest(clientKey)), conversation);
        for (int index = 0; index < HASH_BYTES; index++) {
            proof[index] ^= clientKey[index];
        }
        return proof;
    }

    private byte[] salted(String secret) {
        return built(() -> SecretKeyFactory.getInstance("PBKDF2With" + HMAC)
                .generateSecret(new PBEKeySpec(secret.toCharArray(), salt, ITERATIONS, HASH_BYTES * Byte.SIZE))
                .getEncoded());
    }

    private static byte[] hmac(byte[] key, String text) {
        return built(() -> {
            Mac mac = Mac.getInstance(HMAC);
            mac.init(new SecretKeySpec(key, HMAC));
            return mac.doFinal(text.getBytes(StandardCharsets.UTF_8));
        });
    }

    private interface Hashing {
        byte[] hash() throws GeneralSecurityException;
    }

    private static byte[] built(Hashing hashing) {
        try {
            return hashing.hash();
        } catch (GeneralSecurityException missing) {
            throw new IllegalStateException("every JDK has SHA-256", missing);
        }
    }

    private byte[] randomBytes() {
        byte[] bytes = new byte[18];
        random.nextBytes(bytes);
        return bytes;
    }

    private static String base64(byte[] bytes) {
        return Base64.getEncoder().encodeToString(bytes);
    }

    private static Matcher parse(Pattern pattern, String message) {
        Matcher matcher = pattern.matcher(message);
        if (!matcher.matches()) {
            throw malformed();
        }
        return matcher;
    }

    private static PgException malformed() {
        return new PgException(PgException.PROTOCOL_VIOLATION, "The SCRAM message is malformed");
    }
}
