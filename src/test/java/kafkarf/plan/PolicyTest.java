package kafkarf.plan;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.regex.PatternSyntaxException;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import kafkarf.lab.Seeded;
import kafkarf.model.Topic;
import org.junit.jupiter.api.Test;

@Seeded
class PolicyTest {
  private static final List<String> PARTS =
      List.of(
          "ab", "abc", "b", "c", "-", ".", "\\.", ".*", ".*", ".+", "?", "*", "+", "{2}", "{0,1}",
          "[ab]", "[^c]", "(a|bc)", "(?:abc)", "(?i)", "(?!ab)", "|", "\\w", "\\Qb\\E", "^", "$",
          "(", ")", "[", "]");

  private static TopicPattern anyPattern(Random random) {
    try {
      return TopicPattern.of(
          random
              .ints(1 + random.nextInt(5), 0, PARTS.size())
              .mapToObj(PARTS::get)
              .collect(joining()));
    } catch (PatternSyntaxException e) {
      return anyPattern(random);
    }
  }

  private static List<String> names(Random random) {
    List<String> parts = List.of("a", "b", "c", "ab", "abc", "-", ".", "B");
    return Stream.generate(
            () ->
                random
                    .ints(1 + random.nextInt(4), 0, parts.size())
                    .mapToObj(parts::get)
                    .collect(joining()))
        .limit(300)
        .toList();
  }

  @Test
  void theIndexFindsWhatTryingEveryPatternWould() {
    for (int seed = 0; seed < 1_000 / Seeded.FEWER; seed++) {
      Random random = new Random(seed);
      List<TopicPattern> patterns = Stream.generate(() -> anyPattern(random)).limit(8).toList();
      PatternIndex index = new PatternIndex();
      IntStream.range(0, patterns.size()).forEach(rank -> index.add(rank, patterns.get(rank)));
      for (String name : names(random)) {
        int first =
            IntStream.range(0, patterns.size())
                .filter(i -> name.matches(patterns.get(i).text()))
                .findFirst()
                .orElse(PatternIndex.NONE);
        if (index.first(name, pattern -> pattern.matches(name, new MatchBudget())) != first) {
          throw new AssertionError(name + " should have matched " + patterns.get(first).text());
        }
      }
    }
  }

  @Test
  void aPatternIsCalledHiddenOnlyIfNoNameGetsPastTheEarlierOne() {
    Random random = new Random(1);
    List<String> names = names(random);
    int hidden = 0;
    for (int i = 0; i < 50_000; i++) {
      TopicPattern earlier = anyPattern(random);
      TopicPattern later = anyPattern(random);
      if (!Topic.isLegalName(later.text()) && earlier.covers(later, new MatchBudget())) {
        hidden++;
        assertThat(names)
            .as("%s before %s", earlier.text(), later.text())
            .noneMatch(
                name ->
                    later.matches(name, new MatchBudget())
                        && !earlier.matches(name, new MatchBudget()));
      }
    }
    assertThat(hidden).isGreaterThan(100);
  }
}
