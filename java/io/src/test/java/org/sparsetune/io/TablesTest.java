package org.sparsetune.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Vectors and matrices in columns of text. In the tables, a slash ends a line and a tilde is a tab.
 */
class TablesTest {
  @TempDir Path folder;

  private Path file(String lines) throws IOException {
    return Files.writeString(
        folder.resolve("t.txt"), lines.replace('/', '\n').replace('~', '\t').replace("N:A", "N/A"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "1/-2.5/3",
        "\uFEFFforce\r/1\r/-2.5\r/\r/3\r/",
        "# the right side/1.0e+00/-2.5D0/3",
        "1 -2.5 3",
        "load,note/1,ok/\u22122.5,odd/3,ok",
        "1,-2.5,3/",
        "b,/1,/-2.5,/3,",
        ",0/7,1/8,-2.5/9,3",
        "0,1.0/1,-2.5/2,3.0",
        "node,load/1,1/2,-2.5/3,3",
        "name,load/a,1/b,-2.5/c,3",
        "\"x\"/\"1\" 1/\"2\" -2.5/\"3\" 3",
        ";b/0;1/1;-2,5/2;3"
      })
  void aVectorIsAColumnOrARow(String lines) throws IOException {
    assertThat(MatrixFiles.readVector(file(lines))).containsExactly(1, -2.5, 3);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '!',
      value = {
        "0,5/1,5/2,5! decimals need a point",
        "b/1/2,5! line 3: '2,5' is not a number; decimals",
        "1/#N:A/3! line 2: '#N/A' is not a number",
        "x,y/0.5,1/0.7,2! pick one",
        "i,x/0,1.5/2,2.5! line 3",
        "1/2 3! line 2: expected one number a line",
        "force! found only 'force'",
        "# none! no numbers",
        "[1, 2]! JSON"
      })
  void aDoubtfulVectorIsRefused(String lines, String cause) {
    assertThatThrownBy(() -> MatrixFiles.readVector(file(lines)))
        .isInstanceOf(MatrixFormatException.class)
        .hasMessageContaining(cause);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '!',
      value = {
        "row,col,value/0,2,5/1,0,7/0,2,0.5! [[0, 0, 5.5], [7, 0, 0]]! counted from 0",
        ",j,i,x/0,3,1,5.5/1,1,2,7! [[0, 0, 5.5], [7, 0, 0]]! counted from 1",
        "row;col;value/1;3;5,5/2;1;7! [[0, 0, 5.5], [7, 0, 0]]! row, column and value",
        "1.0000000e+00 1.0000000e+00 2000/2 3 0! [[2000, 0, 0], [0, 0, 0]]! counted from 1",
        "1 1 4/2 2 3/3 3 5! [[4, 0, 0], [0, 3, 0], [0, 0, 5]]! counted from 1",
        "source,target,weight/1,3,5.5/2,1,7! [[0, 0, 5.5], [7, 0, 0], [0, 0, 0]]! edge list",
        "# Undirected/0 1/1 0/2 1! [[0, 1, 0], [1, 0, 1], [0, 1, 0]]! edge list",
        "from,to/b,a/b,a! [[0, 2], [0, 0]]! names first come",
        "90000000001 7! [[0, 1], [0, 0]]! names first come",
        "4 -1 0/-1 4 -1/0 -1 4! [[4, -1, 0], [-1, 4, -1], [0, -1, 4]]! dense",
        "2 1 001/2 5/1 5! [[0, 5], [5, 0]]! ''",
        "p sp 2 1/a 1 2 5! [[0, 5], [0, 0]]! ''"
      })
  void aTableOrAGraphIsAMatrix(String lines, String expected, String reading) throws IOException {
    MatrixFile file = MatrixFiles.load(file(lines), 1, _ -> {});
    assertThat(Arrays.deepToString(MatrixFilesTest.dense(file.matrix())).replace(".0", ""))
        .isEqualTo(expected);
    assertThat(file.readAs()).contains(reading);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '!',
      value = {
        "1 1 4 0.5/2 2 3 0.5! complex",
        "hello world! mere text",
        "row,col,value/1,1,4/2,2,x! line 3: 'x' is not a number",
        "row,col,value/1,1,4/2,2! line 3: a number is missing",
        "row,col,value/1,1,4/2.5,1,3! '2.5' is no index",
        "row,col,value/-1,1,4! '-1' is no index",
        "4 1 0/1 3 1/0 1 2! dense matrix, or three entries",
        "row,col,value/3000000000,1,4! 3000000000 is outside",
        "row,col,value/2000000000,2000000000,4! memory"
      })
  void aDoubtfulMatrixIsRefused(String lines, String cause) {
    assertThatThrownBy(() -> MatrixFiles.read(file(lines)))
        .isInstanceOf(MatrixFormatException.class)
        .hasMessageContaining(cause);
  }
}
