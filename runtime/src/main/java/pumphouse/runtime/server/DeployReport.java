package pumphouse.runtime.server;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a deploy did.
 *
 * @param kept the pumps whose state goes on
 * @param rebuilt the pumps whose state, and the tables whose rows, were made anew from the retained log
 * @param warmedFrom the log time of the oldest record that they were given; null if there was none
 * @param warnings each ready to print
 */
public record DeployReport(
        String name,
        boolean created,
        List<String> kept,
        List<String> rebuilt,
        @Nullable Long warmedFrom,
        List<String> warnings) {
    DeployReport withWarnings(List<String> more) {
        return new DeployReport(
                name,
                created,
                kept,
                rebuilt,
                warmedFrom,
                Stream.concat(warnings.stream(), more.stream()).toList());
    }
}
