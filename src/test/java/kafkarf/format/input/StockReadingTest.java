package kafkarf.format.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import kafkarf.lab.Seeded;
import kafkarf.lab.StockTools;
import kafkarf.model.Assignment;
import kafkarf.model.Topic;
import org.junit.jupiter.api.Test;

/** Holds check's reading of a file against the parser of kafka-reassign-partitions.sh itself. */
@Seeded
class StockReadingTest {
  private static final List<String> SLIPS =
      List.of(
          ",",
          "\"",
          "'",
          "\u201c",
          "\u00a0",
          "\ufeff",
          "\u200b",
          "\u001b[0m",
          "\n",
          "\r\n",
          "\t",
          " ",
          "0",
          "1",
          "-",
          ".0",
          "e0",
          "null",
          "{",
          "}",
          "[",
          "]",
          ":",
          "// why\n",
          "# why\n",
          "```\n",
          "\\",
          "x",
          "\"note\":1,",
          "\"version\":2,",
          "99999999999");

  private static String generated(Random random) {
    String gap = List.of("", " ", "\n  ").get(random.nextInt(3));
    String entries =
        IntStream.range(0, 1 + random.nextInt(3))
            .mapToObj(
                p -> {
                  List<Integer> brokers =
                      random.ints(0, 9).distinct().limit(1 + random.nextInt(3)).boxed().toList();
                  String dirs =
                      random.nextBoolean()
                          ? ""
                          : ",\"log_dirs\":" + Collections.nCopies(brokers.size(), "\"any\"");
                  return "{\"topic\":\"t\","
                      + gap
                      + "\"partition\":"
                      + p
                      + ",\"replicas\":"
                      + brokers
                      + dirs
                      + "}";
                })
            .collect(joining("," + gap));
    return "{"
        + gap
        + (random.nextBoolean() ? "\"version\":1," : "")
        + "\"partitions\":["
        + entries
        + gap
        + "]}";
  }

  private static String damaged(String file, Random random) {
    int at = random.nextInt(file.length() + 1);
    int end = Math.min(file.length(), at + random.nextInt(3));
    return switch (random.nextInt(8)) {
      case 0 -> file.substring(0, at);
      case 1 -> file.substring(0, at) + file.substring(end);
      case 2 -> file + "\n" + generated(random);
      default ->
          file.substring(0, at) + SLIPS.get(random.nextInt(SLIPS.size())) + file.substring(end);
    };
  }

  private static Map<String, String> asText(Map<?, ?> lists) {
    return lists.entrySet().stream()
        .collect(toMap(e -> e.getKey().toString(), e -> e.getValue().toString().replace(" ", "")));
  }

  @Test
  void bothAcceptTheSameFilesAndReadTheSameLists() {
    int accepted = 0;
    List<String> disagreements = new ArrayList<>();
    for (int seed = 0; seed < 20_000 / Seeded.FEWER; seed++) {
      Random random = new Random(seed);
      String text = seed % 10 == 0 ? generated(random) : damaged(generated(random), random);
      byte[] raw = text.getBytes(UTF_8);
      Map<?, ?> stock = StockTools.listsIn(raw);
      Assignment ours = StockReading.of("file", raw);
      if (ours.rejections().isEmpty() && stock != null) {
        accepted++;
        assertThat(asText(ours.targets())).as(text).isEqualTo(asText(stock));
      } else if (stock == null
          ? ours.rejections().isEmpty() || ours.readInPart()
          : !ours.readInPart() && !namesWhatCannotExist(stock)) {
        disagreements.add(text.replace("\n", "\\n") + " " + stock + " " + ours.rejections());
      }
    }
    assertThat(disagreements.stream().limit(12)).as("%d disagree", disagreements.size()).isEmpty();
    assertThat(accepted).isBetween(3_000 / Seeded.FEWER, 10_000 / Seeded.FEWER);
  }

  /** The stock parser lets these through, and the tool fails when it looks them up. */
  private static boolean namesWhatCannotExist(Map<?, ?> lists) {
    return lists.entrySet().stream()
        .anyMatch(
            entry -> {
              var id = (org.apache.kafka.common.TopicPartition) entry.getKey();
              return !Topic.isLegalName(id.topic())
                  || id.partition() < 0
                  || entry.getValue().toString().contains("-");
            });
  }
}
