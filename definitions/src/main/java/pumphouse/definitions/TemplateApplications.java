package pumphouse.definitions;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import pumphouse.definitions.document.Faults;
import pumphouse.definitions.template.Budget;
import pumphouse.definitions.template.Template;
import pumphouse.definitions.template.Value;
import pumphouse.sql.text.Diagnostic;
import pumphouse.sql.text.Span;
import pumphouse.sql.text.SqlException;

/** Gathers each SQL application of a template with the outputs and reference data that name it. */
final class TemplateApplications {
    private final Template template;
    private final Budget budget;
    private final List<Diagnostic> warnings = new ArrayList<>();
    private final Map<String, Member> byLogicalId = new LinkedHashMap<>();
    private final Map<String, Member> byName = new HashMap<>();

    private record Member(Value resource, String name, Application application) {}

    TemplateApplications(Template template, Budget budget) {
        this.template = template;
        this.budget = budget;
    }

    List<ImportedApplication> importAll(Span document) {
        List<Value> resources = resources("Application");
        resources.forEach(this::add);
        if (byLogicalId.isEmpty()) {
            throw resources.isEmpty()
                    ? noApplication(document)
                    : Importer.notSql(Application.of(resources.get(0).get("Properties"))
                            .foreignRuntime()
                            .orElseThrow());
        }
        attach("Output", Application::attachedOutputs);
        attach("ReferenceDataSource", Application::attachedTables);
        List<ImportedApplication> imported =
                byLogicalId.values().stream().map(this::translate).toList();
        List<DeclaredStream> streams = DeclaredStream.allIn(template, warnings);
        warnings.addAll(template.warnings());
        budget.spend(document, (long) warnings.size() * imported.size());
        return imported.stream()
                .map(application -> application.withWarnings(warnings).withStreams(streams))
                .toList();
    }

    private ImportedApplication translate(Member member) {
        List<Diagnostic> assumptions = template.assumptionsOf(member.application()::code);
        return new Importer(budget)
                .translate(member.name(), member.application())
                .withWarnings(assumptions);
    }

    /** A part of the template that could not be read is the likeliest reason, so that comes first. */
    private SqlException noApplication(Span document) {
        return template.skippedParts().stream()
                .findFirst()
                .orElseGet(
                        () -> Faults.invalid(
                                document,
                                "The template defines no application",
                                "It needs a resource of type AWS::KinesisAnalytics::Application or AWS::KinesisAnalyticsV2::Application."));
    }

    private List<Value> resources(String kind) {
        return template.resources(Set.of("AWS::KinesisAnalytics::" + kind, "AWS::KinesisAnalyticsV2::" + kind));
    }

    private void add(Value resource) {
        Application application = new Application(resource.get("Properties"), new ArrayList<>(), new ArrayList<>());
        Optional<Value> runtime = application.foreignRuntime();
        if (runtime.isPresent()) {
            warnings.add(Faults.warning(
                    runtime.get().span(),
                    resource.name() + " is not an SQL application, and is left out",
                    "Run it on Flink."));
            return;
        }
        String name =
                application.name().filter(given -> !byName.containsKey(given)).orElse(resource.name());
        Member member = new Member(resource, name, application);
        byLogicalId.put(resource.name(), member);
        byName.putIfAbsent(name, member);
    }

    private void attach(String kind, Function<Application, List<Value>> list) {
        for (Value resource : resources("Application" + kind)) {
            Value properties = resource.get("Properties");
            Optional<Member> owner = owner(properties);
            if (owner.isEmpty()) {
                warnings.add(Faults.warning(
                        properties.span(),
                        resource.name() + " belongs to no SQL application of this template, and is left out",
                        "Make its ApplicationName a Ref to the application."));
            } else if (isCreatedWith(resource, owner.get().resource())) {
                list.apply(owner.get().application())
                        .add(properties.unevaluated(kind).orElseGet(() -> properties.get(kind)));
            }
        }
    }

    private Optional<Member> owner(Value properties) {
        Optional<Value> written = properties.unevaluated("ApplicationName");
        Optional<String> name = Value.ifKnown(() -> written.map(Value::text));
        return written.flatMap(Value::referent)
                .map(byLogicalId::get)
                .or(() -> name.map(byName::get))
                .or(() -> onlyMember()
                        .filter(only ->
                                name.isEmpty() || only.application().name().isEmpty()));
    }

    private Optional<Member> onlyMember() {
        return byLogicalId.size() == 1 ? byLogicalId.values().stream().findFirst() : Optional.empty();
    }

    /**
     * An application is imported whatever its own condition says, since the user asks to run it. So a part is left out
     * only for a different condition, and one that is known to be false.
     */
    private boolean isCreatedWith(Value part, Value application) {
        return Value.ifKnown(() -> part.find("Condition")
                        .filter(condition ->
                                !application.find("Condition").map(Value::text).equals(Optional.of(condition.text())))
                        .map(template::holds))
                .orElse(true);
    }
}
