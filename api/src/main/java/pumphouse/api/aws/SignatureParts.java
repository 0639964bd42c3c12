package pumphouse.api.aws;

import io.vertx.core.http.HttpServerRequest;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Checks that a request which claims to be signed has all the parts of a signature. It takes no key, and proves nothing. */
final class SignatureParts {
    private static final String ALGORITHM = "X-Amz-Algorithm";
    private static final List<String> IN_HEADER = List.of("Credential", "Signature", "SignedHeaders");
    private static final List<String> IN_QUERY =
            List.of(ALGORITHM, "X-Amz-Credential", "X-Amz-Signature", "X-Amz-SignedHeaders", "X-Amz-Date");
    private static final Pattern HEADER_SEPARATOR = Pattern.compile("[ ,]");
    private static final Pattern QUERY_SEPARATOR = Pattern.compile("&");

    /** These schemes carry the secret itself, which an error must not repeat. */
    private static final Pattern SECRET = Pattern.compile("(?i)^(Bearer|Basic) .*");

    private SignatureParts() {}

    /** An unsigned request passes. */
    static void requireComplete(HttpServerRequest request) {
        String header = request.getHeader("Authorization");
        Map<String, String> query = parameters(Objects.requireNonNullElse(request.query(), ""), QUERY_SEPARATOR);
        if (header != null && query.containsKey(ALGORITHM)) {
            throw Signature.invalid(
                    "Found both '" + ALGORITHM + "' as a query-string param and 'Authorization' as HTTP header.");
        } else if (header != null) {
            requireInHeader(header, request);
        } else if (query.containsKey(ALGORITHM)) {
            String faults = missing(IN_QUERY, query, "AWS query-string parameters must include '", "'. ");
            if (!faults.isEmpty()) {
                throw Signature.incomplete(faults + "Re-examine the query-string parameters.");
            }
        }
    }

    private static void requireInHeader(String header, HttpServerRequest request) {
        String faults = missing(
                IN_HEADER, parameters(header, HEADER_SEPARATOR), "Authorization header requires '", "' parameter. ");
        if (request.getHeader("X-Amz-Date") == null && request.getHeader("Date") == null) {
            faults += "Authorization header requires existence of either a 'X-Amz-Date' or a 'Date' header. ";
        }
        if (!faults.isEmpty()) {
            throw Signature.incomplete(
                    faults + "Authorization=" + SECRET.matcher(header).replaceFirst("$1 ..."));
        }
    }

    /** A sentence for each name that has no value. */
    private static String missing(List<String> names, Map<String, String> given, String before, String after) {
        return names.stream()
                .filter(name -> given.getOrDefault(name, "").isEmpty())
                .map(name -> before + name + after)
                .collect(Collectors.joining());
    }

    private static Map<String, String> parameters(String text, Pattern separator) {
        Map<String, String> values = new HashMap<>();
        for (String parameter : separator.split(text, -1)) {
            String[] sides = parameter.split("=", 2);
            values.put(sides[0], sides.length == 1 ? "" : sides[1]);
        }
        return values;
    }
}
