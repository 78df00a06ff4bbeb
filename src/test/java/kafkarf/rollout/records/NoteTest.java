package kafkarf.rollout.records;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import kafkarf.model.Setting;
import kafkarf.model.SettingKey;
import org.junit.jupiter.api.Test;

class NoteTest {
  private static final List<String> RATES =
      List.of("1", "999999999", "1000000000", "9223372036854775807");

  private static Note anyNote(Random random) {
    Map<SettingKey, Optional<String>> earlier = new HashMap<>();
    for (int broker : List.of(0, 1, 2, 3, 5, 6, 1001, Integer.MAX_VALUE)) {
      for (Setting rate : Setting.RATES) {
        if (random.nextInt(4) > 0) {
          earlier.put(
              SettingKey.of(rate, broker),
              Optional.of(RATES.get(random.nextInt(RATES.size())))
                  .filter(own -> random.nextInt(5) == 0));
        }
      }
    }
    return new Note(
        random.nextBoolean()
            ? null
            : new Note.MinIsr(1, random.nextInt(2, 5), random.nextBoolean()),
        random.nextBoolean() ? null : 1,
        random.nextBoolean() ? null : Note.UncleanWas.INHERITED,
        Map.of(
            Setting.LEADER_REPLICAS,
            Note.Entries.of(List.of("0:" + random.nextInt(9)), random.nextBoolean() ? "" : "0:90")),
        new NotedRates(Set.copyOf(RATES.subList(0, random.nextInt(RATES.size() + 1))), earlier));
  }

  @Test
  void aNoteReadsBackInAnyOrderAndAmongOtherEntries() {
    Random random = new Random(1);
    for (int i = 0; i < 500; i++) {
      Note note = anyNote(random);
      List<String> entries = new ArrayList<>(note.pairs());
      assertThat(entries)
          .as("Kafka takes only ints")
          .allMatch(
              pair ->
                  Stream.of(pair.split(":", -1))
                      .allMatch(half -> Long.parseLong(half) <= Integer.MAX_VALUE));
      entries.addAll(List.of("0:1", "7:1001"));
      Collections.shuffle(entries, random);
      assertThat(Note.in(entries)).isEqualTo(note);
    }
  }

  @Test
  void aThousandNeighbouringBrokersTakeTwoPairs() {
    Map<SettingKey, Optional<String>> earlier = new HashMap<>();
    IntStream.range(0, 1000)
        .forEach(
            broker ->
                Setting.RATES.forEach(
                    rate -> earlier.put(SettingKey.of(rate, broker), Optional.empty())));
    assertThat(new Note(null, null, null, Map.of(), new NotedRates(Set.of(), earlier)).pairs())
        .containsExactly("1:2010000000", "0:2013100000", "999:2013200000");
  }

  @Test
  void theEntriesOfARunAreFoundAmongSomebodysOrNotAtAll() {
    Note.Entries ours = Note.Entries.of(List.of("0:2", "1:3"), "0:90");
    assertThat(ours.in(List.of("0:90", "0:2", "1:3", "5:91"))).containsExactly("0:2", "1:3");
    assertThat(ours.in(List.of("0:2", "0:90", "1:3"))).isNull();
    assertThat(Note.Entries.of(List.of("0:2"), null).in(List.of("2:95"))).isNull();
  }

  @Test
  void aNoteOfALaterVersionIsKnownButNotRead() {
    assertThat(Note.in(List.of("1:2020000000"))).isNull();
    assertThat(Note.isNewerPair("1:2020000000")).isTrue();
    assertThat(Note.isNewerPair("1:1001")).isFalse();
  }
}
