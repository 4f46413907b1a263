package org.sparsetune.layout;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * An assignment.
 *
 * @param formula its right side in C, with {@code @k@} for read k and {@code #k#} for number k
 * @param numbers the whole numbers, such as loop variables, that it uses as values
 */
record Statement(int line, Access target, String formula, List<Access> reads, List<Affine> numbers)
    implements Node {
  private static final Pattern OPERAND = Pattern.compile("([@#])(\\d+)\\1");

  @Override
  public Statement with(Map<String, Affine> values) {
    return new Statement(
        line,
        target.with(values),
        formula,
        reads.stream().map(read -> read.with(values)).toList(),
        numbers.stream().map(number -> number.with(values)).toList());
  }

  @Override
  public Stream<Site> sites(List<Loop> outer) {
    return Stream.concat(
        reads.stream().distinct().map(read -> new Site(line, read, false, outer)),
        Stream.of(new Site(line, target, true, outer)));
  }

  /** Returns the right side, given the C for each kind of operand. */
  String value(Function<Access, String> read, Function<Affine, String> number) {
    return OPERAND
        .matcher(formula)
        .replaceAll(
            operand -> {
              int k = Integer.parseInt(operand.group(2));
              return operand.group(1).equals("@")
                  ? read.apply(reads.get(k))
                  : "(double)(" + number.apply(numbers.get(k)) + ")";
            });
  }
}
