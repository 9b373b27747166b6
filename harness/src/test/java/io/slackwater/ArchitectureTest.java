package io.slackwater;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.simpleName;
import static com.tngtech.archunit.core.domain.properties.CanBeAnnotated.Predicates.annotatedWith;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.slackwater.http.HttpReader;
import io.slackwater.live.ClusterWatch;
import io.slackwater.live.FlinkRest;
import io.slackwater.replay.Engine;
import io.slackwater.replay.TapeDriver;
import io.slackwater.replay.Tracer;
import io.slackwater.tape.Tape;
import java.time.Instant;
import java.util.List;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.state.OperatorStateStore;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  /** A package may use only those before it. */
  private static final List<String> ORDER =
      List.of(
          ("strategy message time settings http event decode policy incoming multiplex limit files"
                  + " tape finding rows runner jar testkit sql"
                  + " hazard seam window watermark ledger freshness input output profile kafka filesystem job run"
                  + " scenario capture live replay engine analysis report cli")
              .split(" "));

  private static final JavaClasses SOURCE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .withImportOption(location -> !location.contains("-tests.jar"))
          .importPackages("io.slackwater");

  @Test
  void importsRunOneWay() {
    noClasses().should().resideOutsideOfPackages(packages(ORDER)).check(SOURCE);
    for (int i = 0; i < ORDER.size() - 1; i++) {
      noClasses()
          .that()
          .resideInAnyPackage(packages(ORDER.subList(i, i + 1)))
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(packages(ORDER.subList(i + 1, ORDER.size())))
          .check(SOURCE);
    }
  }

  @Test
  void subPackagesFormNoCycle() {
    slices().matching("io.slackwater.(**)").should().beFreeOfCycles().check(SOURCE);
  }

  @Test
  void onlyTheCommandLinePicksAnEngine() {
    noClasses()
        .that()
        .resideOutsideOfPackages("..engine..", "..cli..")
        .should()
        .dependOnClassesThat()
        .areAssignableTo(JavaClass.Predicates.implement(Engine.class))
        .check(SOURCE);
  }

  @Test
  void onlyAnalysesAskForAPassOverATape() {
    noClasses()
        .that()
        .resideOutsideOfPackages("..replay..", "..engine..", "..analysis..")
        .should()
        .dependOnClassesThat()
        .belongToAnyOf(TapeDriver.class)
        .check(SOURCE);
  }

  @Test
  void aRendererTakesAFinishedResult() {
    noClasses()
        .that()
        .resideInAPackage("..report..")
        .should()
        .dependOnClassesThat()
        .belongToAnyOf(Tape.class, Engine.class, Tracer.class)
        .check(SOURCE);
  }

  @Test
  void aRunningJobIsJudgedByItsSamplesAlone() {
    noClasses()
        .that()
        .resideInAnyPackage("..analysis..", "..report..")
        .should()
        .dependOnClassesThat()
        .belongToAnyOf(FlinkRest.class, ClusterWatch.class, HttpReader.class)
        .check(SOURCE);
  }

  @Test
  void oneClassSendsEveryHttpRequest() {
    noClasses()
        .that()
        .doNotBelongToAnyOf(HttpReader.class)
        .should()
        .dependOnClassesThat()
        .resideInAPackage("java.net.http")
        .check(SOURCE);
  }

  @Test
  void theSweepSharesNoWindowingCodeWithFlink() {
    noClasses()
        .that()
        .resideInAPackage("..engine.sweep..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "org.apache.flink..", "io.slackwater.watermark..", "io.slackwater.engine.flink..")
        .check(SOURCE);
  }

  @Test
  void onlyTheSeamUsesWhatFlinkMarksInternal() {
    // The Kafka sink's public interface hands this one to every serializer.
    var internal =
        not(simpleName("KafkaSinkContext"))
            .and(annotatedWith("org.apache.flink.annotation.Internal"));
    noClasses()
        .that()
        .resideOutsideOfPackage("..seam..")
        .should()
        .dependOnClassesThat(internal)
        .check(SOURCE);
  }

  /**
   * Flink fails a checkpoint if a source has union state, and only some of its tasks have ended.
   */
  @Test
  void onlyOperatorsAfterTheShuffleHaveUnionState() {
    noClasses()
        .that()
        .resideOutsideOfPackage("..window..")
        .should()
        .callMethod(OperatorStateStore.class, "getUnionListState", ListStateDescriptor.class)
        .check(SOURCE);
  }

  @Test
  void aReplayNeverReadsTheWallClock() {
    noClasses()
        .that()
        .resideInAnyPackage(
            packages(
                List.of(
                    "watermark",
                    "window",
                    "ledger",
                    "scenario",
                    "replay",
                    "runner",
                    "jar",
                    "sql",
                    "engine",
                    "analysis",
                    "report")))
        .should()
        .callMethod(System.class, "currentTimeMillis")
        .orShould()
        .callMethod(System.class, "nanoTime")
        .orShould()
        .callMethod(Instant.class, "now")
        .check(SOURCE);
  }

  private static String[] packages(List<String> names) {
    return names.stream().map(name -> "io.slackwater." + name + "..").toArray(String[]::new);
  }
}
