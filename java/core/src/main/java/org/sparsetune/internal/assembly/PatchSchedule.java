package org.sparsetune.internal.assembly;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.sparsetune.internal.matrix.CsrCells;

/**
 * Cuts a mesh into patches of neighbouring elements, whose rows stay in the cache while they are
 * summed, and sorts the patches into phases. No two patches of a phase share an unknown, so threads
 * need no locks. All of it follows from the mesh alone, and so does the order of each sum.
 */
final class PatchSchedule {
  // The entries of a patch's element matrices. Small meshes still get patches for several threads.
  private static final int MIN_ENTRIES = 1 << 12;
  private static final int MAX_ENTRIES = 1 << 17;
  private static final int PATCHES_WANTED = 256;

  /** Each patch's elements, phase by phase. */
  final int[][] elements;

  /** Each phase's first patch, and then the number of patches. */
  final int[] phases;

  @SuppressWarnings("ArrayRecordComponent") // never compared
  private record Coloured(int colour, int[] elements) {}

  /** Takes the transpose of the mesh's incidence matrix. */
  PatchSchedule(Connectivity mesh, CsrCells elementsOf) {
    List<Coloured> patches = colour(mesh, new PatchGrowth(mesh, elementsOf).patches());
    patches.sort(Comparator.comparingInt(Coloured::colour));

    elements = new int[patches.size()][];
    int[] starts = new int[patches.size() + 1];
    int count = 0;
    for (int p = 0; p < elements.length; p++) {
      elements[p] = patches.get(p).elements;
      int colour = patches.get(p).colour;
      if (p == 0 || colour == Long.SIZE || colour != patches.get(p - 1).colour) {
        starts[count++] = p;
      }
    }
    starts[count] = elements.length;
    phases = Arrays.copyOf(starts, count + 1);
  }

  /** Colours greedily. A patch that finds none of 64 colours free gets a phase to itself. */
  private static List<Coloured> colour(Connectivity mesh, List<int[]> patches) {
    long[] coloursAt = new long[mesh.size];
    List<Coloured> coloured = new ArrayList<>();
    for (int[] patch : patches) {
      long taken = mark(mesh, patch, coloursAt, 0);
      mark(mesh, patch, coloursAt, Long.lowestOneBit(~taken));
      coloured.add(new Coloured(Long.numberOfTrailingZeros(~taken), patch));
    }
    return coloured;
  }

  /** Adds a colour to a patch's unknowns, and returns all the colours that they then have. */
  private static long mark(Connectivity mesh, int[] patch, long[] coloursAt, long colour) {
    long all = 0;
    for (int element : patch) {
      for (int k = mesh.start[element]; k < mesh.start[element + 1]; k++) {
        if (mesh.unknowns[k] >= 0) {
          coloursAt[mesh.unknowns[k]] |= colour;
          all |= coloursAt[mesh.unknowns[k]];
        }
      }
    }
    return all;
  }

  /** Grows each patch breadth first. The search goes on from the rim of the earlier ones. */
  private static final class PatchGrowth {
    private final Connectivity mesh;
    private final CsrCells elementsOf;
    private final boolean[] isTaken;

    /** How many of each unknown's elements have been looked at. */
    private final int[] seen;

    private final int[] order;
    private int taken;
    private long entries;

    // Every element before these two is done with: one counts in the order, one in the mesh.
    private int rim;
    private int firstFree;

    PatchGrowth(Connectivity mesh, CsrCells elementsOf) {
      this.mesh = mesh;
      this.elementsOf = elementsOf;
      isTaken = new boolean[mesh.elements()];
      seen = new int[mesh.size];
      order = new int[mesh.elements()];
    }

    List<int[]> patches() {
      long total = 0;
      for (int element = 0; element < order.length; element++) {
        total += mesh.entriesOf(element);
      }
      int wanted = Math.clamp(total / PATCHES_WANTED, MIN_ENTRIES, MAX_ENTRIES);

      List<int[]> patches = new ArrayList<>();
      while (taken < order.length) {
        int first = taken;
        entries = 0;
        for (int head = first; entries < wanted && taken < order.length; ) {
          if (head == taken) {
            takeSeed();
          } else if (!takeNeighbour(order[head])) {
            head++;
          }
        }
        // The caller's own data on the elements is then read in ascending order.
        int[] patch = Arrays.copyOfRange(order, first, taken);
        Arrays.sort(patch);
        patches.add(patch);
      }
      return patches;
    }

    private void takeSeed() {
      for (; rim < taken; rim++) {
        if (takeNeighbour(order[rim])) {
          return;
        }
      }
      while (isTaken[firstFree]) {
        firstFree++;
      }
      take(firstFree);
    }

    private boolean takeNeighbour(int element) {
      for (int k = mesh.start[element]; k < mesh.start[element + 1]; k++) {
        int unknown = mesh.unknowns[k];
        // The last entry of each row is the identity's.
        while (unknown >= 0 && seen[unknown] < elementsOf.rowLength(unknown) - 1) {
          int other = elementsOf.column(elementsOf.rowStart(unknown) + seen[unknown]++);
          if (!isTaken[other]) {
            take(other);
            return true;
          }
        }
      }
      return false;
    }

    private void take(int element) {
      isTaken[element] = true;
      order[taken++] = element;
      entries += mesh.entriesOf(element);
    }
  }
}
