package symq.app;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.equivalentTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import symq.handler.staging.StagerInput;
import symq.spool.store.Context;
import symq.spool.store.Layout;
import symq.spool.store.Store;

class ModuleArrowsTest {
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("symq");

    @Test
    void arrowsPointOneWay() {
        layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .ensureAllClassesAreContainedInArchitecture()
                .layer("app")
                .definedBy("symq.app..")
                .layer("qmgr")
                .definedBy("symq.qmgr..")
                .layer("manager")
                .definedBy("symq.manager..")
                .layer("site-file")
                .definedBy("symq.sitefile..")
                .layer("qsub-cli")
                .definedBy("symq.cli..")
                .layer("request-handler")
                .definedBy("symq.handler..")
                .layer("accounting")
                .definedBy("symq.accounting..")
                .layer("spool")
                .definedBy("symq.spool..")
                .layer("planner")
                .definedBy("symq.planner..")
                .layer("calendar-policies")
                .definedBy("symq.calendar..")
                .layer("runfile-parser")
                .definedBy("symq.runfile..")
                .layer("model")
                .definedBy("symq.model..")
                .whereLayer("qmgr")
                .mayOnlyAccessLayers(
                        "qsub-cli",
                        "manager",
                        "site-file",
                        "request-handler",
                        "accounting",
                        "spool",
                        "planner",
                        "calendar-policies",
                        "runfile-parser",
                        "model")
                .whereLayer("qsub-cli")
                .mayOnlyAccessLayers("accounting", "spool", "planner", "calendar-policies", "runfile-parser", "model")
                .whereLayer("manager")
                .mayOnlyAccessLayers("site-file", "spool", "planner", "model")
                .whereLayer("site-file")
                .mayOnlyAccessLayers("calendar-policies", "model")
                .whereLayer("request-handler")
                .mayOnlyAccessLayers("spool", "model")
                .whereLayer("accounting")
                .mayOnlyAccessLayers("spool", "model")
                .whereLayer("spool")
                .mayOnlyAccessLayers("model")
                .whereLayer("planner")
                .mayOnlyAccessLayers("calendar-policies", "model")
                .whereLayer("calendar-policies")
                .mayOnlyAccessLayers("model")
                .whereLayer("runfile-parser")
                .mayOnlyAccessLayers("model")
                .whereLayer("model")
                .mayNotAccessAnyLayer()
                .check(CLASSES);
    }

    @Test
    void onlyTheSpoolKnowsItsLayout() {
        noClasses()
                .that()
                .resideOutsideOfPackage("symq.spool..")
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(Context.class, Store.class, Layout.class)
                .check(CLASSES);
    }

    @Test
    void onlyTheMigrationReadsFormatOne() {
        noClasses()
                .that()
                .resideOutsideOfPackages("symq.spool.format1", "symq.spool.migration")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("symq.spool.format1")
                .check(CLASSES);
    }

    @Test
    void packagesFormNoCircle() {
        slices().matching("symq.(**)").should().beFreeOfCycles().check(CLASSES);
    }

    @Test
    void decisionsUseNoFilesAndNoClock() {
        noClasses()
                .that()
                .resideInAnyPackage("symq.model..", "symq.calendar..", "symq.runfile..", "symq.planner..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("java.nio.file..", "java.nio.channels..", "java.net..")
                .orShould()
                .callMethod(Instant.class, "now")
                .orShould()
                .callMethod(System.class, "currentTimeMillis")
                .orShould()
                .callMethod(System.class, "nanoTime")
                .check(CLASSES);
    }

    /** Otherwise every daemon would load them, and every job pay for it. */
    @Test
    void onlyTheStagersOwnProcessReachesItsLibraries() {
        var stager = resideInAPackage("symq.handler.staging").and(not(equivalentTo(StagerInput.class)));
        noClasses()
                .that(not(stager))
                .should()
                .dependOnClassesThat(stager.or(resideInAnyPackage(
                        "org.apache.commons.vfs2..", "org.apache.commons.compress..", "com.jcraft..")))
                .check(CLASSES);
    }

    @Test
    void commandsReachTheUserOnlyThroughTheirCaller() {
        noClasses()
                .that()
                .resideInAnyPackage("symq.cli..", "symq.app.admin..")
                .should()
                .accessField(System.class, "out")
                .orShould()
                .accessField(System.class, "err")
                .orShould()
                .callMethod(System.class, "getenv", String.class)
                .check(CLASSES);
    }
}
