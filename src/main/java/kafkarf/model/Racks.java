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
 * The racks and sites of a cluster: the groups of brokers that can fail together. A rack's name may
 * be a path, widest part first, such as {@code /dc-1/az-1}. Each step of the path is a
 * <em>level</em>, and the brokers that share a path down to some level form a <em>domain</em>. The
 * domains of the last level are the racks, and those of any earlier level are <em>sites</em>. A
 * level that tells no brokers apart is left out.
 *
 * <p>This class identifies brokers by their {@link Brokers#indexOf index}. If no broker has a rack,
 * all are in one domain. Otherwise a broker without a rack is in a domain of its own at every
 * level.
 */
public final class Racks {
  private static final int MOST_LEVELS = 15;

  private final @Nullable Pattern form;
  private final List<String> names;

  /**
   * The number of the failure domain (site or rack) that each broker is in, by level of the rack
   * path and then by broker index.
   */
  private final int[][] domains;

  private final List<List<String>> domainNames = new ArrayList<>();
  private final int bitsPerLevel;

  /**
   * Works out the levels and domains from the brokers' rack names. A name that {@code form} matches
   * is split into the pattern's groups, and any other name at its slashes.
   */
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

  /**
   * Returns a function from a rack's name to the name of its site, which is the first {@code steps}
   * parts of the path. All sites are written alike, with or without a leading slash, even if the
   * rack names differ in that.
   */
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

  /**
   * The names of the failure domains (sites or racks) at one level of the rack path, indexed by
   * domain number.
   */
  public List<String> names(int level) {
    return domainNames.get(level);
  }

  public int levels() {
    return domains.length;
  }

  /** The names of the sites at the widest level. Empty if the rack names have only one level. */
  public List<String> sites() {
    return levels() > 1 ? names(0) : List.of();
  }

  /**
   * The word that messages use for a failure domain: "site or rack" if there are sites, and
   * otherwise "rack".
   */
  public String noun() {
    return levels() > 1 ? "site or rack" : "rack";
  }

  /**
   * The name of the widest site of the broker at this index. Null if there are no sites, or the
   * broker has no rack.
   */
  public @Nullable String siteAt(int broker) {
    return domainAt(0, broker) < sites().size() ? sites().get(domainAt(0, broker)) : null;
  }

  public int domainAt(int level, int broker) {
    return domains[level][broker];
  }

  public int rackAt(int broker) {
    return domains[domains.length - 1][broker];
  }

  /**
   * How many failure domains (sites or racks) there are at one level of the rack path. The domains
   * are numbered from zero.
   */
  public int count(int level) {
    return Arrays.stream(domains[level]).max().orElse(0) + 1;
  }

  /**
   * Scores how bad it is for the brokers at two indexes to have replicas of the same partition; 0
   * if they share no domain. Sharing a wider domain, such as a site, outweighs sharing any number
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

  /**
   * How much it adds to two brokers' {@link #closeness} that they share a failure domain (a site or
   * rack) at this level of the rack path. Wider levels weigh more.
   */
  public long weightOf(int level) {
    return 1L << (bitsPerLevel * (domains.length - 1 - level));
  }

  /**
   * Whether a rack is the rack or site that the operator named, or lies inside it. For example,
   * {@code /dc-1/az-1} is in {@code /dc-1}.
   */
  public boolean isIn(@Nullable String rack, String place) {
    return rack != null
        && (rack.equals(place)
            || (!pathOf(place).isEmpty()
                && Collections.indexOfSubList(pathOf(rack), pathOf(place)) == 0));
  }

  /**
   * Throws {@link InputException} if one of the names is neither a rack nor a site of this cluster.
   */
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
