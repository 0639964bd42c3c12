package pumphouse.api.aws;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A shape with named members. A member that it does not declare is skipped, and a null one is absent. */
public final class Structure extends Shape {
    private final List<Member> members;
    private final Map<String, Integer> indexes = new HashMap<>();

    record Member(String name, Shape shape, Predicate<Fields> required) {}

    Structure(List<Member> members) {
        this.members = List.copyOf(members);
        for (Member member : members) {
            if (indexes.put(member.name(), indexes.size()) != null) {
                throw new IllegalArgumentException("two members are named " + member.name());
            }
        }
    }

    /** A copy with one more member. */
    public Structure required(String name, Shape shape) {
        return with(new Member(name, shape, fields -> true));
    }

    /** A copy with one more member, which is required where the member {@code alternative} is absent. */
    public Structure requiredUnless(String alternative, String name, Shape shape) {
        return with(new Member(name, shape, fields -> !fields.has(alternative)));
    }

    /** A copy with one more member. */
    public Structure optional(String name, Shape shape) {
        return with(new Member(name, shape, fields -> false));
    }

    @Override
    Fields read(JsonParser input) throws IOException {
        if (input.currentToken() != JsonToken.START_OBJECT) {
            throw unexpected(input, "Expected null");
        }
        @Nullable Object[] values = new Object[members.size()];
        for (String name; (name = input.nextFieldName()) != null; ) {
            int index = indexOf(name);
            if (input.nextToken() == JsonToken.VALUE_NULL || index < 0) {
                input.skipChildren();
            } else {
                values[index] = members.get(index).shape().read(input);
            }
        }
        return new Fields(this, values);
    }

    @Override
    void check(Object structure, Violations violations) {
        for (int index = 0; index < members.size(); index++) {
            Member member = members.get(index);
            Object value = ((Fields) structure).at(index);
            violations.enter(member.name());
            if (value != null) {
                member.shape().check(value, violations);
            } else if (member.required().test((Fields) structure)) {
                violations.add(null, "Member must not be null");
            }
            violations.leave();
        }
    }

    List<Member> members() {
        return members;
    }

    /** Negative if there is no such member. */
    int indexOf(String name) {
        return indexes.getOrDefault(name, -1);
    }

    private Structure with(Member member) {
        List<Member> longer = new ArrayList<>(members);
        longer.add(member);
        return new Structure(longer);
    }
}
