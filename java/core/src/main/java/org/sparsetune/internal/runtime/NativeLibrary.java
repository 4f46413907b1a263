package org.sparsetune.internal.runtime;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import org.sparsetune.internal.bindings.Abi;

/** Loads each native library once, when it is first needed, and picks the instruction set. */
public final class NativeLibrary {
  private static final String PATH_PROPERTY = "sparsetune.library";
  private static final String FOLDER_PROPERTY = "sparsetune.tmpdir";
  private static final String ISA_PROPERTY = "sparsetune.isa";
  private static final String KERNELS = "sparsetune";
  private static final String OPENMP_RUNTIME = "libstmp.so.1";

  public static final Availability<Isa> ISA = load(KERNELS, List.of(), NativeLibrary::pickIsa);

  private NativeLibrary() {}

  private static final class GraphLibrary {
    static final Availability<Isa> LOADED = load("sparsetune-graph", List.of(), () -> ISA);
  }

  /** Loads the graph kernels, and returns their instruction set. */
  public static Availability<Isa> graphKernels() {
    return ISA.value() == null ? ISA : GraphLibrary.LOADED;
  }

  /** The runtime may pin the thread that loads it, so only {@link OpenMp} calls this. */
  static Availability<Isa> loadOpenMp() {
    return load("sparsetune-openmp", List.of(OPENMP_RUNTIME), () -> ISA);
  }

  private static Availability<Isa> load(
      String name, List<String> companions, Supplier<Availability<Isa>> afterLoading) {

    String library = System.mapLibraryName(name);
    String explicit = System.getProperty(PATH_PROPERTY);
    try {
      if (explicit != null) {
        Path path = Path.of(explicit).toAbsolutePath();
        System.load((name.equals(KERNELS) ? path : path.resolveSibling(library)).toString());
      } else if (!loadBundled(library, companions)) {
        return Availability.missing("the jar has no library for " + platform(), null);
      }
      return afterLoading.get();
    } catch (IllegalCallerException e) {
      Module module = NativeLibrary.class.getModule();
      return Availability.missing(
          "native access is denied (start Java with --enable-native-access=%s)"
              .formatted(module.isNamed() ? module.getName() : "ALL-UNNAMED"),
          e);
    } catch (IOException | LinkageError | InvalidPathException e) {
      String remedy =
          explicit != null
              ? "check -D" + PATH_PROPERTY
              : "if the temporary folder is unusable, name another with -D" + FOLDER_PROPERTY;
      return Availability.missing("the library did not load (" + e + "; " + remedy + ")", e);
    }
  }

  private static String platform() {
    String system = System.getProperty("os.name", "").toLowerCase(Locale.ROOT).split(" ", -1)[0];
    return system + "-" + System.getProperty("os.arch", "").replace("amd64", "x86_64");
  }

  private static boolean loadBundled(String library, List<String> companions) throws IOException {
    String resources = "/org/sparsetune/native/" + platform() + "/";
    if (NativeLibrary.class.getResource(resources + library) == null) {
      return false;
    }
    Path parent =
        Path.of(System.getProperty(FOLDER_PROPERTY, System.getProperty("java.io.tmpdir")));
    Path folder = createPrivateFolder(parent).toAbsolutePath();
    List<String> names = new ArrayList<>(companions);
    names.add(library);
    try {
      for (String name : names) {
        try (InputStream resource = NativeLibrary.class.getResourceAsStream(resources + name)) {
          if (resource != null) {
            Files.copy(resource, folder.resolve(name));
          }
        }
      }
      System.load(folder.resolve(library).toString());
      return true;
    } finally {
      names.forEach(name -> delete(folder.resolve(name)));
      delete(folder);
    }
  }

  /**
   * The JDK's own method would start the security providers for a random name, which takes a new
   * JVM 11 ms. A name that is taken, by a link too, is refused and never used.
   */
  private static Path createPrivateFolder(Path parent) throws IOException {
    if (parent.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      try {
        return Files.createDirectory(
            parent.resolve("sparsetune" + System.nanoTime()),
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
      } catch (FileAlreadyExistsException e) {
        // Nobody can foresee the name that follows.
      }
    }
    return Files.createTempDirectory(parent, "sparsetune");
  }

  /** A loaded library no longer needs its file, except on Windows. */
  private static void delete(Path path) {
    if (Files.exists(path) && !path.toFile().delete()) {
      path.toFile().deleteOnExit();
    }
  }

  private static Availability<Isa> pickIsa() {
    if (Abi.st_abi_version() != Abi.ST_ABI_VERSION()) {
      return Availability.missing("the library belongs to another version of sparsetune", null);
    }
    List<Isa> supported = Isa.supported();
    String wanted = System.getProperty(ISA_PROPERTY, supported.getLast().label());
    for (Isa isa : supported) {
      if (isa.label().equalsIgnoreCase(wanted)) {
        return Availability.of(isa);
      }
    }
    return Availability.missing(
        "-D%s=%s names no instruction set of this machine; available: %s"
            .formatted(ISA_PROPERTY, wanted, supported.stream().map(Isa::label).toList()),
        null);
  }
}
