package kafkarf.cli.view;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.RecordComponent;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import kafkarf.lab.TestFiles;
import kafkarf.message.Reason;
import kafkarf.plan.BadRequest;
import kafkarf.plan.guard.Guard;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A reason without a sentence would fail only when it is first printed, perhaps in mid-run. */
class WordingTest {
  private static final Path SOURCE = Path.of("src/main/java");

  private static Stream<Class<?>> withNested(Class<?> type) {
    return Stream.concat(
        Stream.of(type), Stream.of(type.getDeclaredClasses()).flatMap(WordingTest::withNested));
  }

  /**
   * By key: the names that its sentence may use. Null for an enum constant, which uses its
   * holder's.
   */
  private static Map<String, List<String>> reasons() {
    Map<String, List<String>> reasons = new TreeMap<>();
    TestFiles.contents(SOURCE).keySet().stream()
        .filter(path -> !path.endsWith("package-info.java"))
        .map(path -> path.replace(".java", "").replace('/', '.'))
        .<Class<?>>map(name -> TestFiles.unchecked(() -> Class.forName(name)))
        .flatMap(WordingTest::withNested)
        .filter(type -> Reason.class.isAssignableFrom(type) && !type.isInterface())
        .forEach(
            type -> {
              String key = type.getCanonicalName().substring(type.getPackageName().length() + 1);
              if (type.isEnum()) {
                Stream.of(type.getEnumConstants())
                    .forEach(constant -> reasons.put(key + "." + constant, null));
              } else {
                reasons.put(
                    key,
                    Stream.of(type.getRecordComponents()).map(RecordComponent::getName).toList());
              }
            });
    return reasons;
  }

  @Test
  void everyReasonHasASentenceThatUsesOnlyItsComponentsAndNoSentenceIsLeftOver()
      throws IOException {
    Properties sentences = new Properties();
    try (InputStream file = Wording.class.getResourceAsStream("reasons.properties")) {
      sentences.load(file);
    }
    Map<String, List<String>> reasons = reasons();
    assertThat(sentences.stringPropertyNames()).containsAll(reasons.keySet());
    Pattern onlyAtTheKeyboard =
        Pattern.compile("Warning\\.(Replace|AddThenReplace|TooHot|DropsIntoElr|.*\\.(cure|risk))");
    assertThat(sentences.stringPropertyNames())
        .as("a warning that names a flag has other words for an approver")
        .filteredOn(key -> key.startsWith("Warning.") && !onlyAtTheKeyboard.matcher(key).matches())
        .noneMatch(
            key -> sentences.getProperty(key + ".risk", sentences.getProperty(key)).contains("--"));
    for (String key : sentences.stringPropertyNames()) {
      String reason = key.replaceFirst("\\.(cure|risk)$", "");
      assertThat(reasons.containsKey(reason) || key.startsWith("Guard.")).as(key).isTrue();
      if (reasons.get(reason) != null) {
        assertThat(
                Pattern.compile("\\{(\\w+)")
                    .matcher(sentences.getProperty(key))
                    .results()
                    .map(match -> match.group(1)))
            .as(key)
            .isSubsetOf(reasons.get(reason));
      }
    }
  }

  @ParameterizedTest
  @EnumSource(Guard.class)
  void everyGuardHasACure(Guard guard) {
    assertThat(Wording.cure(guard)).endsWith(".");
  }

  @Test
  void aUsersTextIsNeverTakenForAPlaceholder() {
    assertThat(Wording.of(new BadRequest.UnknownRack("{known} $1", List.of("a"))))
        .isEqualTo("there is no rack '{known} $1'.");
  }
}
