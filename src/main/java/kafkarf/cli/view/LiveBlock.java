package kafkarf.cli.view;

import java.util.List;

/** Lines at the bottom of a terminal that are drawn again in place. */
public final class LiveBlock {
  private final Terminal terminal;
  private int drawn;

  public LiveBlock(Terminal terminal) {
    this.terminal = terminal;
  }

  /**
   * Replaces the lines drawn before with these lines. Each is cut to the width of the screen,
   * because a line that wrapped would throw off the count of lines to erase.
   */
  public void draw(List<String> lines) {
    terminal.err().print(drawn > 0 ? "\r\u001b[" + drawn + "A\u001b[J" : "");
    terminal.toStderr(
        lines.stream()
            .map(line -> line.substring(0, Math.min(line.length(), terminal.columns() - 1)))
            .toList());
    drawn = lines.size();
  }

  public void clear() {
    draw(List.of());
  }
}
