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
 * A topic as a flag or a policy names it: by its name or, if no topic has that name, by a regular
 * expression for the whole name.
 */
public final class TopicPattern {
  /** What it takes to start a match, and to compare two patterns, beside reading one character. */
  private static final int STEPS_TO_START = 10;

  private static final int STEPS_TO_COMPARE = 1_000;

  /** One match gets only a part of the budget, so that a runaway pattern is refused at once. */
  private static final int STEPS_FOR_A_NAME = 50_000_000;

  private final String text;
  private final @Nullable Pattern pattern;

  /** What every match looks like: the characters that it must have, and * for anything else. */
  private final String shape;

  private TopicPattern(String text, @Nullable Pattern pattern, String shape) {
    this.text = text;
    this.pattern = pattern;
    this.shape = shape;
  }

  /** Throws PatternSyntaxException. */
  public static TopicPattern of(String text) {
    return new TopicPattern(text, Pattern.compile(text), shapeOf(text));
  }

  /**
   * The terms in the values of a flag, in order. No name has a comma, so that parts them unless it
   * is inside a pattern's brackets.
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

  /** Only ever a name. */
  public static TopicPattern named(String name) {
    return new TopicPattern(name, null, name);
  }

  /**
   * Every part that is not a plain character becomes a dot, while a comma stands for a real dot.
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

  /** The runs of characters that every match contains. */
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

  /** Java's matcher can backtrack for ever, and is stopped only by the text that it reads. */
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

  /** Whether it is sure to match whatever another does. Where that is hard to tell, it is not. */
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
    // No character of ours matches a NUL, so only a wildcard can take the place of the other's.
    return text.replace("\\.", "").replaceAll("\\.[*+]", "").matches("[\\w-]*")
        && Stream.of("\0", "")
            .map(fill -> other.shape.replace("*", fill))
            .allMatch(example -> matches(example.isEmpty() ? "\0" : example, budget));
  }

  /** The regular expression for what the shell would make of a text. */
  static String fromShell(String text) {
    return text.replaceAll("(?<![.)\\]])\\*", ".*").replaceAll("(?<![.)\\]*(])\\?", ".");
  }

  /** Such as logs-*, which is valid, and matches no more than "logs" and some dashes. */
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

  /** For a term that {@link #looksLikeShellPattern}. */
  static Notice shellPatternWarning(String term) {
    return Problem.SHELL_PATTERN.notice(
        "%s is a regular expression, where * repeats the character before it."
            .formatted(Words.quote(term)),
        "For any text, write %s.".formatted(Words.quote(fromShell(term))));
  }
}
