package kafkarf.cli;

import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import kafkarf.cli.view.Terminal;
import kafkarf.kafka.Connector;

/**
 * Loads the classes that kafka-rf needs, so that the launcher can make a class-data archive that
 * shortens every later start. It runs one command, and loads the classes of the other commands. It
 * connects to nothing.
 */
public final class WarmUp {
  private WarmUp() {}

  public static void main(String[] args)
      throws IOException, URISyntaxException, ClassNotFoundException {
    Terminal terminal = Terminal.ofProcess();
    Main.commandLine(terminal);
    load(Main.class, "kafkarf/.*");
    load(
        Connector.clientClass(),
        "org/apache/kafka/(clients(/admin(/internals)?)?|common(/(config|errors|internals|metrics|metrics/stats|network|protocol|protocol/types|requests|utils|utils/internals))?)/[^/]*");
    Connector.loadProtocol();
    System.exit(Main.run(terminal, args));
  }

  /** Loads the classes whose paths match a pattern, from the jar that {@code neighbour} is in. */
  private static void load(Class<?> neighbour, String paths)
      throws IOException, URISyntaxException, ClassNotFoundException {
    Pattern wanted = Pattern.compile("(" + paths + ")\\.class");
    try (JarFile jar =
        new JarFile(
            Path.of(neighbour.getProtectionDomain().getCodeSource().getLocation().toURI())
                .toFile())) {
      for (JarEntry entry : Collections.list(jar.entries())) {
        Matcher name = wanted.matcher(entry.getName());
        if (name.matches()) {
          Class.forName(name.group(1).replace('/', '.'), false, neighbour.getClassLoader());
        }
      }
    }
  }
}
