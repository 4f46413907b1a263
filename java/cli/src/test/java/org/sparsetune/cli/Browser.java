package org.sparsetune.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.gson.Gson;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jsoup.Jsoup;

/** Opens a report in headless Chromium, which ./test installs, and tells what a reader sees. */
final class Browser {
  /**
   * @param firstScreen the text of the headings and paragraphs that show without scrolling
   * @param inked for each chart, how many of its pixels have the colour of its first series
   */
  record View(List<String> errors, String firstScreen, List<Integer> inked, int overflow) {}

  private static final String LISTENER =
      """
      <script>
      const errors = [];
      addEventListener("error", (event) => errors.push(event.message));
      addEventListener("securitypolicyviolation", (event) => errors.push(event.blockedURI));
      addEventListener("load", () => {
        const shown = [...document.querySelectorAll("h1, h2, p, td")]
          .filter((part) => part.getBoundingClientRect().bottom <= innerHeight);
        const inked = [...document.querySelectorAll("canvas")].map((canvas) => {
          const pixels = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
          return new Uint32Array(pixels.data.buffer).filter((pixel) => pixel === 0xffb27200).length;
        });
        const root = document.documentElement;
        document.title = JSON.stringify({
          errors,
          firstScreen: shown.map((part) => part.innerText).join(" "),
          inked,
          overflow: root.scrollWidth - root.clientWidth,
        });
      });
      </script>
      """;

  private Browser() {}

  /** Checks that the page runs without errors, draws each chart and fits a narrow window. */
  static View open(Path page) throws IOException, InterruptedException {
    Optional<Path> chromium =
        Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
            .flatMap(folder -> Stream.of("chromium", "chrome").map(name -> Path.of(folder, name)))
            .filter(Files::isExecutable)
            .findFirst();
    assumeTrue(chromium.isPresent(), "chromium is not on the PATH");

    Path folder = Files.createTempDirectory(page.toAbsolutePath().getParent(), "browser");
    Path watched = folder.resolve("page.html");
    Files.writeString(watched, Files.readString(page).replace("<head>", "<head>" + LISTENER));
    List<String> command = new ArrayList<>(List.of(chromium.get().toString()));
    command.addAll(
        List.of(
            "--headless",
            "--disable-gpu",
            "--disable-quic",
            "--no-first-run",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
            "--host-resolver-rules=MAP * ~NOTFOUND",
            "--window-size=640,900",
            "--user-data-dir=" + folder.resolve("profile")));
    if (System.getProperty("user.name").equals("root")) {
      command.add("--no-sandbox"); // it does not start as root otherwise
    }
    command.addAll(List.of("--dump-dom", watched.toUri().toString()));

    Path dom = folder.resolve("dom.html");
    Path log = folder.resolve("log.txt");
    Process browser =
        new ProcessBuilder(command)
            .redirectOutput(dom.toFile())
            .redirectError(log.toFile())
            .start();
    try {
      assertThat(browser.waitFor(2, TimeUnit.MINUTES)).as("chromium ended").isTrue();
    } finally {
      browser.destroyForcibly();
    }
    assertThat(browser.exitValue()).as(Files.readString(log)).isZero();

    View view = new Gson().fromJson(Jsoup.parse(dom).title(), View.class);
    assertThat(view.errors()).isEmpty();
    assertThat(view.inked()).allMatch(pixels -> pixels > 50);
    assertThat(view.overflow()).isZero();
    return view;
  }
}
