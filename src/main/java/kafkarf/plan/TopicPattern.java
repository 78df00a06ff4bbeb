package kafkarf.plan;

import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import kafkarf.message.InputException;
import kafkarf.message.Notice;
import kafkarf.message.Problem;
import kafkarf.message.Words;
import kafkarf.model.Topic;
import org.jspecify.annotations.Nullable;

/**
 * A topic name or pattern, as given in a flag or a policy. It stands for the topic of exactly that
 * name or, if there is none, is a regular expression for the whole name.
 */
public final class TopicPattern {
  /**
   * What starting one match costs in a {@link MatchBudget}, where reading one character costs 1.
   */
  private static final int STEPS_TO_START = 10;

  /**
   * What comparing two patterns counts for in the {@link MatchBudget}, the limit on work that keeps
   * pattern matching from hanging a command.
   */
  private static final int STEPS_TO_COMPARE = 1_000;

  /**
   * The most steps that matching one name may take. It is only a part of the budget, so that a
   * runaway pattern is refused at once.
   */
  private static final int STEPS_FOR_A_NAME = 50_000_000;

  private final String text;
  private final @Nullable Pattern pattern;

  /**
   * An outline of every match: the characters that a match must have, and * for anything else. The
   * shape of {@code orders-[0-9]} is {@code orders-*}.
   */
  private final String shape;

  private TopicPattern(String text, @Nullable Pattern pattern, String shape) {
    this.text = text;
    this.pattern = pattern;
    this.shape = shape;
  }

  /**
   * Compiles a name or a regular expression. Throws PatternSyntaxException if the text is not a
   * valid one.
   */
  public static TopicPattern of(String text) {
    return new TopicPattern(text, Pattern.compile(text), shapeOf(text));
  }

  /**
   * Splits the values of a flag at commas into names and patterns, and sorts them. No topic name
   * has a comma, so a comma separates two terms unless it is escaped or inside a pattern's
   * brackets.
   */
  public static SortedSet<String> terms(List<String> values) {
    SortedSet<String> terms = new TreeSet<>();
    for (String value : values) {
      List<String> parts =
          Stream.of(value.split("(?<!\\\\),(?![^{]*}|[^\\[]*]|[^(]*\\))"))
              .map(String::strip)
              .filter(part -> !part.isEmpty())
              .toList();
      terms.addAll(parts.isEmpty() ? List.of(value) : parts);
    }
    return terms;
  }

  /** A pattern that matches exactly this name, and is never read as a regular expression. */
  public static TopicPattern named(String name) {
    return new TopicPattern(name, null, name);
  }

  /**
   * Works out the {@link #shape} of a regular expression, or "*" if the expression is too complex.
   * During the work, a dot stands for each part that is not a plain character, and a comma for a
   * literal dot.
   */
  private static String shapeOf(String text) {
    String flat = text.replace("\\.", ",").replace("\\-", "-").replaceAll("\\\\[dw]", ".");
    if (flat.contains("\\")) {
      return "*";
    }
    flat =
        flat.replaceAll("\\[\\^?[^\\[\\]^][^\\[\\]]*]", ".")
            .replaceAll("\\((?:\\?:)?(?!\\?)[^()\\[]*\\)", ".")
            .replaceAll("[\\w.,-](?:[?*]|\\{[\\d,]+})|\\+(?![?*{])", ".")
            .replaceAll("^\\^|\\$$", "");
    return flat.matches("[\\w.,-]*") ? flat.replace('.', '*').replace(',', '.') : "*";
  }

  public String text() {
    return text;
  }

  boolean isOnlyAName() {
    return pattern == null;
  }

  /** The pieces of literal text that every topic name which matches this pattern contains. */
  List<String> literals() {
    return List.of(shape.split("\\*", -1));
  }

  boolean matches(String name, MatchBudget budget) {
    budget.spend(STEPS_TO_START);
    try {
      return pattern == null
          ? text.equals(name)
          : pattern.matcher(new CountedName(name, budget)).matches();
    } catch (StackOverflowError e) {
      throw tooHard(text, name);
    }
  }

  /**
   * A topic name that counts the characters which the matcher reads, and throws when there are too
   * many. Java's matcher can backtrack for ever, and only the text that it reads can stop it.
   */
  private final class CountedName implements CharSequence {
    private final String name;
    private final MatchBudget budget;
    private int steps;

    CountedName(String name, MatchBudget budget) {
      this.budget = budget;
      this.name = name;
    }

    @Override
    public char charAt(int index) {
      if (++steps > STEPS_FOR_A_NAME || !budget.spend(1)) {
        throw tooHard(text, name);
      }
      return name.charAt(index);
    }

    @Override
    public int length() {
      return name.length();
    }

    @Override
    public CharSequence subSequence(int start, int end) {
      return name.substring(start, end);
    }
  }

  /**
   * Whether this pattern is sure to match every name that the other pattern matches. False where
   * that is hard to tell.
   */
  boolean covers(TopicPattern other, MatchBudget budget) {
    if (!budget.spend(STEPS_TO_COMPARE)) {
      throw tooHard(text, other.text);
    }
    if (text.equals(other.text) || Topic.isLegalName(text)) {
      return text.equals(other.text);
    }
    if (Topic.isLegalName(other.text)) {
      return matches(other.text, budget);
    }
    // Try the other pattern's shape with a NUL, and with nothing, for each *. No literal character
    // matches a NUL, so only a wildcard of this pattern can.
    return text.replace("\\.", "").replaceAll("\\.[*+]", "").matches("[\\w-]*")
        && Stream.of("\0", "")
            .map(fill -> other.shape.replace("*", fill))
            .allMatch(example -> matches(example.isEmpty() ? "\0" : example, budget));
  }

  /**
   * Translates a shell pattern into a regular expression: {@code logs-*} becomes {@code logs-.*}.
   */
  static String fromShell(String text) {
    return text.replaceAll("(?<![.)\\]])\\*", ".*").replaceAll("(?<![.)\\]*(])\\?", ".");
  }

  /**
   * Whether the text looks like a shell pattern, such as {@code logs-*}. That is a valid regular
   * expression, but matches only "logs" and any number of dashes.
   */
  static boolean looksLikeShellPattern(String text) {
    return text.matches("[\\w.-]*[\\w-]\\*");
  }

  private static InputException tooHard(String pattern, String topic) {
    return new InputException(
        "matching topics takes too many steps; it was given up at the pattern %s and %s."
            .formatted(Words.quote(pattern), Words.quote(topic)),
        "Write patterns without one repetition inside or after another, as .*.* has, and use fewer"
            + " of them.");
  }

  /**
   * The warning for a term that {@link #looksLikeShellPattern}, with the regular expression that
   * was probably meant.
   */
  static Notice shellPatternWarning(String term) {
    return Problem.SHELL_PATTERN.notice(
        "%s is a regular expression, where * repeats the character before it."
            .formatted(Words.quote(term)),
        "For any text, write %s.".formatted(Words.quote(fromShell(term))));
  }
}
