package kafkarf.format.input;

import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.dataformat.csv.CsvFactory;
import com.fasterxml.jackson.dataformat.csv.CsvParser;
import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import kafkarf.message.Words;

/** Reads rows of broker ids and racks as people type them and spreadsheets save them. */
final class RackTable {
  private static final int LONGEST_ROW = 4096;
  private static final String SEPARATORS = "\t;,|=: ";
  private static final Set<String> ID_TITLES =
      Set.of("id", "brokerid", "nodeid", "broker", "node", "brokers");
  private static final Set<String> RACK_TITLES =
      Set.of("rack", "brokerrack", "rackid", "rackname", "racks", "zone", "az", "availabilityzone");

  private static final Set<String> CAPACITY_TITLES =
      Set.of("capacity", "disk", "diskcapacity", "disksize");

  private static final Set<String> ROLE_TITLES =
      Set.of("role", "roles", "processroles", "type", "nodetype");
  private static final Set<String> ADDRESS_TITLES =
      Set.of("host", "hostname", "address", "endpoint", "ip", "port");

  /** Receives each row of the table. A cell that the table does not have is passed as "". */
  interface Rows {
    void add(String id, String rack, String capacity);
  }

  private final Rows rows;
  private char separator;
  private int idColumn = -1;
  private int rackColumn = -1;
  private int capacityColumn = -1;
  private int roleColumn = -1;
  private int columns;
  private boolean started;

  RackTable(Rows rows) {
    this.rows = rows;
  }

  void read(String line) {
    String text = line.strip();
    if (text.length() > LONGEST_ROW) {
      throw new IllegalArgumentException(
          "the row is longer than the limit of " + LONGEST_ROW + " characters");
    }
    if (text.startsWith("#")
        || text.startsWith("```")
        || text.matches("[-:;,|=\"\\s]*+")
        || readHeader(line)) {
      return;
    }
    if (idColumn >= 0) {
      List<String> cells = split(line, separator);
      if (cells.size() <= Math.max(idColumn, rackColumn)
          || cells.stream().skip(columns).anyMatch(cell -> !cell.isEmpty())) {
        throw new IllegalArgumentException(
            "the row " + Words.quote(text) + " does not have the columns of its header");
      }
      // A controller holds no replicas.
      if (!cell(cells, roleColumn).equalsIgnoreCase("controller")) {
        rows.add(cells.get(idColumn), cells.get(rackColumn), cell(cells, capacityColumn));
      }
    } else if (!readPair(text)
        && (started || text.matches("\\W*+\\d.*|.*[\t;,|=]\\W*+\\d++\\W*+"))) {
      // A line that is not a row is skipped only as a title: it must come before the rows, and must
      // not look like one.
      throw new IllegalArgumentException(
          Words.quote(text)
              + " is not a broker id and a rack; a table with other columns needs the header"
              + " id,rack");
    }
  }

  private static String cell(List<String> cells, int column) {
    return column >= 0 && column < cells.size() ? cells.get(column) : "";
  }

  private boolean readHeader(String line) {
    for (int i = 0; i < SEPARATORS.length(); i++) {
      List<String> titles =
          split(line, SEPARATORS.charAt(i)).stream()
              .map(cell -> cell.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", ""))
              .toList();
      int id = column(titles, ID_TITLES);
      int rack = column(titles, RACK_TITLES);
      if (id >= 0 && rack >= 0 && (SEPARATORS.charAt(i) != ' ' || titles.size() <= 2)) {
        separator = SEPARATORS.charAt(i);
        idColumn = id;
        rackColumn = rack;
        roleColumn = column(titles, ROLE_TITLES);
        capacityColumn = column(titles, CAPACITY_TITLES);
        columns = titles.size();
        return true;
      }
      if (id >= 0 && rack < 0 && titles.size() == 2 && column(titles, ADDRESS_TITLES) >= 0) {
        throw new IllegalArgumentException("this table has addresses, and no rack column");
      }
    }
    return false;
  }

  /**
   * Returns the index of the column that has one of the known titles, or -1. If several have, the
   * most exact title wins: "id" over "broker", "rack" over "zone".
   */
  private static int column(List<String> titles, Set<String> known) {
    int found = -1;
    for (int i = 0; i < titles.size(); i++) {
      String title = titles.get(i);
      if (known.contains(title) && (found < 0 || title.endsWith("id") || title.endsWith("rack"))) {
        found = i;
      }
    }
    return found;
  }

  private boolean readPair(String text) {
    for (int i = 0; i < SEPARATORS.length(); i++) {
      char candidate = SEPARATORS.charAt(i);
      List<String> all = split(text, candidate);
      List<String> cells = all.stream().filter(cell -> !cell.isEmpty()).toList();
      if (all.size() > 1 && !cells.isEmpty() && RackReader.isId(cells.get(0))) {
        if (cells.size() > 2) {
          return false;
        }
        rows.add(
            cells.get(0), cells.size() == 2 ? cells.get(1).replaceFirst("\\s#.*", "") : "", "");
        started = true;
        return true;
      }
    }
    return false;
  }

  private static List<String> split(String line, char separator) {
    String text = separator == ' ' ? line.strip().replaceAll("\\s++", " ") : line;
    if (text.indexOf('"') < 0) {
      return Arrays.stream(text.split("\\" + separator, -1)).map(String::strip).toList();
    }
    List<String> cells = new ArrayList<>();
    try (CsvParser parser =
        new CsvFactory().enable(CsvParser.Feature.TRIM_SPACES).createParser(text)) {
      parser.setSchema(CsvSchema.emptySchema().withColumnSeparator(separator));
      for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
        if (token == JsonToken.VALUE_STRING) {
          cells.add(parser.getText().strip());
        }
      }
      return cells;
    } catch (IOException e) {
      // The quotes do not fit this separator.
      return List.of();
    }
  }
}
