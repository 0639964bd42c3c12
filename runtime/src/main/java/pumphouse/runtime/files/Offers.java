package pumphouse.runtime.files;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import pumphouse.runtime.application.UsageException;
import pumphouse.sql.Names;

/**
 * The inputs that a user has given for sources, or for reference tables, each with or without a name. A name matches
 * exactly, or else ignoring case.
 */
public final class Offers {
    private final List<Offer> offers = new ArrayList<>();
    private @Nullable String ownerOfUnnamed;

    private record Offer(@Nullable String name, Input input) {}

    public Offers add(@Nullable String name, Input input) {
        offers.add(new Offer(name, input));
        return this;
    }

    /** Whether some input has no name, and has not been given to anything. */
    boolean hasUnclaimed() {
        return ownerOfUnnamed == null && offers.stream().anyMatch(offer -> offer.name() == null);
    }

    /** Gives the unnamed inputs to {@code owner}. */
    void claim(String owner) {
        ownerOfUnnamed = owner;
    }

    /** The first input for {@code owner}, while the other owners are not yet known. */
    Optional<Input> first(String owner) {
        return offers.stream()
                .filter(offer -> owner.equalsIgnoreCase(nameOf(offer)))
                .map(Offer::input)
                .findFirst();
    }

    void replace(Input old, Input replacement) {
        offers.replaceAll(offer -> offer.input().equals(old) ? new Offer(offer.name(), replacement) : offer);
    }

    /** Every input, by the one of {@code owners} that it is for. */
    Map<String, List<Input>> assign(String kind, List<String> owners) {
        Map<String, List<Input>> assigned = new LinkedHashMap<>();
        for (Offer offer : offers) {
            String name = nameOf(offer);
            if (name == null) {
                String file = offer.input().name();
                throw new UsageException(
                        owners.isEmpty()
                                ? "The application has no %s to read %s.".formatted(kind, file)
                                : "Say which %s reads %s, as in %s=%s. Use one of: %s."
                                        .formatted(kind, file, owners.get(0), file, String.join(", ", owners)));
            }
            String owner = Names.match(name, owners).orElseThrow(() -> UsageException.unknown(kind, name, owners));
            assigned.computeIfAbsent(owner, key -> new ArrayList<>()).add(offer.input());
        }
        return assigned;
    }

    private @Nullable String nameOf(Offer offer) {
        return offer.name() == null ? ownerOfUnnamed : offer.name();
    }
}
