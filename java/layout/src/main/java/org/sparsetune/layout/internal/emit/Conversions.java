package org.sparsetune.layout.internal.emit;

import org.sparsetune.layout.internal.nest.Access;
import org.sparsetune.layout.internal.nest.Affine;
import org.sparsetune.layout.internal.nest.Names;
import org.sparsetune.layout.internal.nest.Variable;
import org.sparsetune.layout.internal.place.ArrayPlace;
import org.sparsetune.layout.internal.place.Copy;
import org.sparsetune.layout.internal.place.Placement;

/** Writes the loops that copy the caller's arrays into a placement's memory, and back. */
record Conversions(Code code, Placement placement, Placement rows) {
  void pack(ArrayPlace array) {
    Access element = Access.everyElement(array.variable);
    each(array.variable, element, () -> code.line(placed(element) + " = " + plain(element) + ";"));
    for (Copy copy : placement.copiesOf(array.name())) {
      Access place = Access.everyElement(placement.array(copy.name()).variable);
      Access source = copy.sourceOf(place);
      Affine index = source.subscripts().get(copy.dimension());
      String inside =
          "if (%1$s >= 0 && %1$s < %2$s)"
              .formatted(Code.of(index), array.variable.shape().get(copy.dimension()));
      each(
          placement.array(copy.name()).variable,
          source,
          () -> code.block(inside, () -> code.line(placed(place) + " = " + plain(source) + ";")));
    }
  }

  void unpack(ArrayPlace array) {
    Access element = Access.everyElement(array.variable);
    each(array.variable, element, () -> code.line(plain(element) + " = " + placed(element) + ";"));
  }

  static String start(ArrayPlace array) {
    return "(" + array.variable.type() + " *)(memory + " + array.startByte / Double.BYTES + ")";
  }

  private String placed(Access element) {
    return "("
        + start(placement.array(element.array()))
        + ")["
        + new Addresses(placement).offset(element)
        + "]";
  }

  private String plain(Access element) {
    return new Addresses(rows).element(element);
  }

  /**
   * Loops over a shape. The last row of a flattened array may end early, at the caller's element.
   */
  private void each(Variable shape, Access callers, Runnable body) {
    Variable array = rows.array(callers.array()).variable;
    Runnable nest =
        array.shape().equals(array.extents())
            ? body
            : () ->
                code.block(
                    "if (" + new Addresses(rows).offset(callers) + " < " + array.elements() + ")",
                    body);
    for (int d = shape.shape().size() - 1; d >= 0; d--) {
      String header =
          Code.header(Names.inC(Names.index(d)), "0", String.valueOf(shape.shape().get(d)), 1);
      Runnable inner = nest;
      nest = () -> code.block(header, inner);
    }
    if (!shape.shape().isEmpty()) {
      code.line("#pragma omp parallel for schedule(static)");
    }
    nest.run();
  }
}
