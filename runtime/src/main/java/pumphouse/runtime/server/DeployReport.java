package pumphouse.runtime.server;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import pumphouse.engine.Changes;
import pumphouse.engine.Part;
import pumphouse.sql.plan.Table;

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
    /** {@code filled} are the tables that are made anew. */
    public static DeployReport of(
            Program program, boolean created, Changes changes, @Nullable Long warmedFrom, List<Placement> filled) {
        List<String> kept = changes.kept().stream()
                .filter(part -> part.isPump() && !isOfView(part, program))
                .map(Part::pump)
                .toList();
        return new DeployReport(
                program.name(),
                created,
                kept,
                Stream.concat(
                                changes.rebuilt().stream()
                                        .filter(part -> !isOfView(part, program))
                                        .map(Part::name),
                                filled.stream().map(Placement::table))
                        .toList(),
                warmedFrom,
                program.warnings());
    }

    public static DeployReport waiting(Deployment deployment, boolean created, Materials.NoSampleYet waiting) {
        return new DeployReport(
                deployment.name(),
                created,
                List.of(),
                List.of(),
                null,
                List.of(waiting.getMessage() + ". The SQL is checked then."));
    }

    public DeployReport withWarnings(List<String> more) {
        return new DeployReport(
                name,
                created,
                kept,
                rebuilt,
                warmedFrom,
                Stream.concat(warnings.stream(), more.stream()).toList());
    }

    /** A view's pump is none that its author wrote. */
    private static boolean isOfView(Part part, Program program) {
        return program.plan().tableFedBy(part.stream()).filter(Table::isView).isPresent();
    }
}
