package pumphouse.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final List<String> MODULES = List.of(
            "rows",
            "sql",
            "definitions",
            "formats",
            "engine",
            "log",
            "store",
            "connectors",
            "runtime",
            "flink",
            "api",
            "cli");
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .withImportOption(location -> !location.contains("testkit"))
            .importPackages("pumphouse");

    @Test
    void aModuleDependsOnlyOnThoseBeforeIt() {
        String[] packages =
                MODULES.stream().map(module -> "pumphouse." + module + "..").toArray(String[]::new);
        noClasses().should().resideOutsideOfPackages(packages).check(CLASSES);
        for (int index = 0; index < packages.length - 1; index++) {
            noClasses()
                    .that()
                    .resideInAPackage(packages[index])
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(Arrays.copyOfRange(packages, index + 1, packages.length))
                    .allowEmptyShould(true)
                    .check(CLASSES);
        }
    }

    @Test
    void theEngineUsesNoThreadsFilesOrClock() {
        noClasses()
                .that()
                .resideInAPackage("pumphouse.engine..")
                .should()
                .dependOnClassesThat()
                .haveNameMatching(
                        "java\\.(lang\\.Thread|util\\.Timer|util\\.concurrent\\..*(Executor|Pool|Future).*"
                                + "|io\\.(RandomAccess)?File.*|nio\\.(file|channels)\\..*|net\\..*|time\\.(Clock|InstantSource))")
                .orShould()
                .callMethodWhere(com.tngtech.archunit.base.DescribedPredicate.describe(
                        "reads the clock or starts threads",
                        call -> call.getTarget()
                                .getFullName()
                                .matches("java\\..*\\.(currentTimeMillis|nanoTime|now|parallel\\w*)\\(.*")))
                .check(CLASSES);
    }
}
