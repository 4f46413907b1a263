package org.sparsetune.examples;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A Markdown page of the manual: its programs, its fragments of code, its links and its anchors.
 */
record ManualPage(Path file, String text) {
  static final Path ROOT = Path.of("..").toAbsolutePath().normalize();

  private static final String ONE_PROGRAM = "<!-- The Java blocks of this page form one program.";
  private static final Pattern BLOCK = Pattern.compile("(?ms)^```(\\w*)\n(.*?)^```$");
  private static final Pattern LINK = Pattern.compile("\\]\\(([^):]+)\\)");
  private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.*)$");

  record Program(String source, String output) {}

  private record Block(String language, String code) {
    boolean isProgram() {
      return language.equals("java") && code.contains("void main(");
    }
  }

  static List<ManualPage> all() throws IOException {
    try (Stream<Path> docs = Files.list(ROOT.resolve("docs"))) {
      return Stream.concat(
              Stream.of("README.md", "CHANGELOG.md", "examples/README.md").map(ROOT::resolve),
              docs.filter(file -> file.toString().endsWith(".md")).sorted())
          .map(ManualPage::read)
          .toList();
    }
  }

  static ManualPage read(Path file) {
    try {
      return new ManualPage(file, Files.readString(file).replace("\r\n", "\n"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private List<Block> blocks() {
    return BLOCK.matcher(text).results().map(at -> new Block(at.group(1), at.group(2))).toList();
  }

  private List<String> code(String language) {
    return blocks().stream().filter(b -> b.language.equals(language)).map(Block::code).toList();
  }

  /** Returns each block with a main method, and the block of text that follows it. */
  List<Program> programs() {
    if (text.contains(ONE_PROGRAM)) {
      return List.of(new Program(String.join("\n", code("java")), String.join("", code("text"))));
    }
    List<Block> blocks = blocks();
    List<Program> programs = new ArrayList<>();
    for (int i = 0; i < blocks.size(); i++) {
      if (blocks.get(i).isProgram()) {
        boolean isShown = i + 1 < blocks.size() && blocks.get(i + 1).language.equals("text");
        programs.add(new Program(blocks.get(i).code, isShown ? blocks.get(i + 1).code : ""));
      }
    }
    return programs;
  }

  /** Returns the blocks of Java that are only statements. */
  List<String> fragments() {
    return text.contains(ONE_PROGRAM)
        ? List.of()
        : code("java").stream().filter(code -> !code.contains("void main(")).toList();
  }

  private String prose() {
    return BLOCK.matcher(text).replaceAll("");
  }

  /** Returns the links within the repository. */
  List<String> links() {
    return LINK.matcher(prose()).results().map(link -> link.group(1)).toList();
  }

  /** Returns the anchors that GitHub gives the headings. */
  List<String> anchors() {
    return HEADING
        .matcher(prose())
        .results()
        .map(heading -> heading.group(1).toLowerCase(Locale.ROOT))
        .map(title -> title.replaceAll("[^\\p{L}\\d _-]", "").replace(' ', '-'))
        .toList();
  }

  @Override
  public String toString() {
    return ROOT.relativize(file).toString();
  }
}
