package pumphouse.runtime.server;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import pumphouse.engine.Changes;
import pumphouse.engine.Counts;
import pumphouse.engine.Part;
import pumphouse.runtime.connect.ConnectorStatus;
import pumphouse.sql.Names;
import pumphouse.sql.plan.Plan;
import pumphouse.sql.syntax.Wording;
import pumphouse.sql.text.SqlException;

/**
 * A stored application and its program.
 *
 * @param failure why it cannot be compiled, yet or any more; null if it has a program
 */
public record Compilation(
        StoredApplication stored,
        @Nullable Program program,
        @Nullable RuntimeException failure) {
    private static final Counts NOTHING = new Counts(0, 0, 0, 0);

    /** What its runner says of it. The fields are as in {@link ApplicationStatus}. */
    public record Activity(
            ApplicationStatus.State state,
            @Nullable String problem,
            List<String> notices,
            long lagMillis,
            Map<Part, Counts> counts,
            Map<Part, Long> sizes) {}

    public static Compilation of(StoredApplication stored, Program program) {
        return new Compilation(stored, program, null);
    }

    public static Compilation failed(StoredApplication stored, RuntimeException why) {
        return new Compilation(stored, null, why);
    }

    /** What {@code next} can keep of the state of {@code old}. */
    public static Changes changes(@Nullable Compilation old, Program next) {
        if (old == null || !old.stored.hasBegun()) {
            return new Changes(Set.of(), List.of());
        }
        Plan nothing = new Plan(List.of(), List.of(), List.of(), List.of(), List.of(), List.of());
        return Changes.between(old.compiled().map(Program::plan).orElse(nothing), next.plan());
    }

    public Optional<Program> compiled() {
        return Optional.ofNullable(program);
    }

    /** The stream whose first record it waits for. */
    public Optional<String> awaitedStream() {
        return failure instanceof Materials.NoSampleYet waiting ? Optional.of(waiting.stream()) : Optional.empty();
    }

    /** What must fetch records for it: for one that waits for a sample, that of the sample. */
    public List<Supply> supplies() {
        return failure instanceof Materials.NoSampleYet waiting
                ? waiting.supply().stream().toList()
                : compiled().map(Program::supplies).orElse(List.of());
    }

    /** The sink of that name which a driver runs. */
    public Dispatch dispatch(String sink) {
        List<Dispatch> dispatches = compiled().map(Program::dispatches).orElse(List.of());
        List<String> names =
                dispatches.stream().map(dispatch -> dispatch.sink().name()).toList();
        String found = Names.match(sink, names)
                .orElseThrow(() -> new ApplicationException(
                        ApplicationException.Reason.NOT_FOUND,
                        "The application %s has no sink %s with a connector. %s"
                                .formatted(stored.name(), sink, Wording.suggest(sink, names, "sinks"))));
        return dispatches.get(names.indexOf(found));
    }

    public ApplicationStatus status(
            Function<Program, Activity> activity,
            ApplicationStatus.@Nullable Tables tables,
            List<ConnectorStatus> connectors) {
        String errorStream = Registry.outputStream(stored.name(), Plan.ERROR_STREAM);
        if (program == null) {
            ApplicationStatus.State stalled =
                    awaitedStream().isPresent() ? ApplicationStatus.State.WAITING : ApplicationStatus.State.FAILING;
            ApplicationStatus.State state = stored.running() ? stalled : ApplicationStatus.State.STOPPED;
            String problem = SqlException.messageWithoutSql(requireNonNull(failure));
            return new ApplicationStatus(
                    stored.name(),
                    state,
                    problem,
                    List.of(),
                    0,
                    List.of(),
                    errorStream,
                    List.of(),
                    List.of(),
                    List.of(),
                    connectors,
                    tables);
        }
        Activity progress = activity.apply(program);
        Plan plan = program.plan();
        return new ApplicationStatus(
                stored.name(),
                stored.running() ? progress.state() : ApplicationStatus.State.STOPPED,
                stored.running() ? progress.problem() : null,
                progress.notices(),
                progress.lagMillis(),
                program.inputs(),
                errorStream,
                plan.sources().stream()
                        .map(source -> stage(source.name(), Part.of(source.name()), progress))
                        .toList(),
                plan.streams().stream()
                        .flatMap(stream -> stream.pumps().stream()
                                .map(pump -> stage(pump.name(), new Part(stream.name(), pump.name()), progress)))
                        .toList(),
                program.outlets().stream()
                        .map(outlet -> delivery(outlet, progress))
                        .toList(),
                connectors,
                tables);
    }

    private static ApplicationStatus.Stage stage(String name, Part part, Activity progress) {
        return new ApplicationStatus.Stage(
                name,
                progress.counts().getOrDefault(part, NOTHING),
                progress.sizes().getOrDefault(part, 0L));
    }

    private static ApplicationStatus.Delivery delivery(Outlet outlet, Activity progress) {
        long rows = outlet.stream().equals(Plan.ERROR_STREAM)
                ? progress.counts().values().stream().mapToLong(Counts::errors).sum()
                : progress.counts()
                        .getOrDefault(Part.of(outlet.stream()), NOTHING)
                        .rowsOut();
        return new ApplicationStatus.Delivery(outlet.name(), outlet.stream(), outlet.target(), rows);
    }
}
