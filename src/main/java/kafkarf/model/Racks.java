package kafkarf.model;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import kafkarf.message.InputException;
import kafkarf.message.Words;
import org.jspecify.annotations.Nullable;

/**
 * What brokers can be lost together with. A rack's name may be a path, widest first, such as {@code
 * /dc-1/az-1}. Each step of it is a <em>level</em>, and the brokers that share a path down to some
 * level form a <em>domain</em>. The last level is the racks, and any before it are <em>sites</em>.
 * A level that tells no brokers apart is left out.
 *
 * <p>Brokers go by their {@link Brokers#indexOf index} here. With no racks known all share one;
 * else a broker without a rack is alone at every level.
 */
public final class Racks {
  private static final int MOST_LEVELS = 15;

  private final @Nullable Pattern form;
  private final List<String> names;

  /** By level: each broker's domain, and the names of the domains that have one. */
  private final int[][] domains;

  private final List<List<String>> domainNames = new ArrayList<>();
  private final int bitsPerLevel;

  /** The groups of {@code form} are the levels of the names that it matches. */
  Racks(List<Broker> brokers, @Nullable Pattern form) {
    this.form = form;
    names =
        brokers.stream()
            .flatMap(broker -> Stream.ofNullable(broker.rack()))
            .distinct()
            .sorted()
            .toList();
    List<int[]> levels = new ArrayList<>();
    int depth = names.stream().mapToInt(name -> pathOf(name).size()).max().orElse(0);
    for (int steps = 1, known = 1; steps < Math.min(depth, MOST_LEVELS); steps++) {
      UnaryOperator<String> site = siteOf(steps);
      List<String> sites = names.stream().map(site).distinct().sorted().toList();
      if (sites.size() > known) {
        known = sites.size();
        levels.add(number(brokers, site, sites));
      }
    }
    levels.add(number(brokers, rack -> rack, names));
    domains = levels.toArray(int[][]::new);
    bitsPerLevel = 60 / domains.length;
  }

  private List<String> pathOf(String name) {
    Matcher match = form == null ? null : form.matcher(name);
    return match != null && match.matches()
        ? IntStream.rangeClosed(1, match.groupCount())
            .mapToObj(match::group)
            .filter(Objects::nonNull)
            .toList()
        : Stream.of(name.split("/")).filter(step -> !step.isEmpty()).toList();
  }

  /** Every site is spelled alike, however its racks are. */
  private UnaryOperator<String> siteOf(int steps) {
    String root = names.get(0).startsWith("/") ? "/" : "";
    return rack -> pathOf(rack).stream().limit(steps).collect(joining("/", root, ""));
  }

  private int[] number(List<Broker> brokers, UnaryOperator<String> domainOf, List<String> known) {
    domainNames.add(known);
    int[] numbers = new int[brokers.size()];
    for (int b = 0, unnamed = known.size(); b < numbers.length && !known.isEmpty(); b++) {
      String rack = brokers.get(b).rack();
      numbers[b] = rack == null ? unnamed++ : Collections.binarySearch(known, domainOf.apply(rack));
    }
    return numbers;
  }

  @Nullable Pattern form() {
    return form;
  }

  public List<String> names() {
    return names;
  }

  /** The names of a level's domains, by their numbers. */
  public List<String> names(int level) {
    return domainNames.get(level);
  }

  public int levels() {
    return domains.length;
  }

  /** The widest domains; none if the names have no sites. */
  public List<String> sites() {
    return levels() > 1 ? names(0) : List.of();
  }

  /** What replicas may share, for a message. */
  public String noun() {
    return levels() > 1 ? "site or rack" : "rack";
  }

  /** The broker's widest domain, if there are sites and it has a rack. */
  public @Nullable String siteAt(int broker) {
    return domainAt(0, broker) < sites().size() ? sites().get(domainAt(0, broker)) : null;
  }

  public int domainAt(int level, int broker) {
    return domains[level][broker];
  }

  public int rackAt(int broker) {
    return domains[domains.length - 1][broker];
  }

  /** One more than the highest number of a domain. */
  public int count(int level) {
    return Arrays.stream(domains[level]).max().orElse(0) + 1;
  }

  /**
   * How bad it is for two brokers to hold the same partition. Sharing a domain outweighs any number
   * of narrower ones.
   */
  public long closeness(int one, int other) {
    long sum = 0;
    for (int level = 0;
        level < domains.length && domains[level][one] == domains[level][other];
        level++) {
      sum += weightOf(level);
    }
    return sum;
  }

  /** What sharing a domain of this level adds to {@link #closeness}. */
  public long weightOf(int level) {
    return 1L << (bitsPerLevel * (domains.length - 1 - level));
  }

  /** Whether a rack is the place that the operator named, or lies in it. */
  public boolean isIn(@Nullable String rack, String place) {
    return rack != null
        && (rack.equals(place)
            || (!pathOf(place).isEmpty()
                && Collections.indexOfSubList(pathOf(rack), pathOf(place)) == 0));
  }

  /** Refuses a place that no rack is in. */
  public void require(Collection<String> places) {
    for (String place : places) {
      if (names.stream().noneMatch(rack -> isIn(rack, place))) {
        throw new InputException(
            "there is no rack " + Words.quote(place) + ".",
            names.isEmpty()
                ? "No racks are known. Give them with --racks."
                : Words.and(
                    "The racks are " + Words.some(names) + ".",
                    sites().isEmpty() ? null : "The sites are " + Words.some(sites()) + "."));
      }
    }
  }
}
