package org.sparsetune.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.sparsetune.CsrMatrix;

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
        "0 1 2/3 4 5/6 7 8/9 10 11",
        "z,y,x/2,1,0/5,4,3/8,7,6/11,10,9",
        "id,x,y,z/1,0,1,2/2,3,4,5/5,6,7,8/6,9,10,11",
        "# y x z/1 0 2/4 3 5/7 6 8/10 9 11",
        "Name;Z (mm);X (mm);Y (mm);u_x/a;2,0;0;1;7/b;5;3;4;7/c;8;6;7;7/d;11;9;10;",
        "T,Points:0,Points:1,Points:2/7,0,1,2/7,3,4,5/7,6,7,8/7,9,10,11",
        "Node Number~X Location (m)~Y Location (m)~Z Location (m)/1~0~1~2/2~3~4~5/3~6~7~8/4~9~10~11",
        "node,east,north,up/1,0,1,2/2,3,4,5/3,6,7,8/4,9,10,11",
        "1, 0., 1., 2./2, 3., 4., 5./3, 6., 7., 8./4, 9., 10., 11.",
        "0,1,2/0.0,1.0,2.0/3.0,4.0,5.0/6.0,7.0,8.0/9.0,10.0,11.0",
        ",0,1,2/0,0,1,2/1,3,4,5/2,6,7,8/3,9,10,11",
        "\"y\" \"x\" \"z\"/\"1\" 1 0 2/\"2\" 4 3 5/\"3\" 7 6 8/\"4\" 10 9 11",
        "0 3 6 9/1 4 7 10/2 5 8 11",
        "%%MatrixMarket matrix array real general/4 3/0/3/6/9/1/4/7/10/2/5/8/11"
      })
  void coordinatesAreReadByLabel(String lines) throws IOException {
    NodePositions nodes = MatrixFiles.readCoordinates(file(lines));
    assertThat(nodes.dimensions()).isEqualTo(3);
    assertThat(nodes.values()).containsExactly(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11);
  }

  @ParameterizedTest
  @CsvSource({"PRESENT, 4", "ABSENT, 5"})
  void theOptionSettlesADenseTablesHeader(GraphFile.HeaderRow header, int rows) throws IOException {
    Path file = file("0,1,2,3/4,-1,0,0/-1,4,-1,0/0,-1,4,-1/0,0,-1,4");
    EdgeListOptions options = EdgeListOptions.defaults().header(header);
    assertThat(MatrixFiles.load(file, options, 1, _ -> {}).matrix().rows()).isEqualTo(rows);
  }

  @Test
  void aNumberedPlaneIsNoSolid() throws IOException {
    NodePositions nodes = MatrixFiles.readCoordinates(file("id,y,x/1,1,0/2,3,2"));
    assertThat(nodes.dimensions()).isEqualTo(2);
    assertThat(nodes.values()).containsExactly(0, 1, 2, 3);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '!',
      value = {
        "id,x,y/2,0,0/1,1,0! line 3: node 1 follows node 2",
        "old x,old y,new x,new y/0,0,1,1! several columns could hold the nodes' x",
        "a,b,c,d/0.5,0,1,1/1.5,0,1,1! label them x, y and z",
        "name,x,y/a,0,0/Mean,0,0! 'Mean'",
        ",0.5,0/1,0,2! line 1: a number is missing",
        "0 0/1 0 2! line 2: this row has 3 numbers"
      })
  void doubtfulCoordinatesAreRefused(String lines, String cause) {
    assertThatThrownBy(() -> MatrixFiles.readCoordinates(file(lines)))
        .isInstanceOf(MatrixFormatException.class)
        .hasMessageContaining(cause);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '!',
      value = {
        "Job_STIF1.mtx! 1 1 4.0e+00/2 1 1.0e+00/1 2 2.0e+00/2 2 3.0e+00! [[4, 2], [1, 3]]",
        "Job_STIF1.mtx! 1 1 4/2 1 1/2 2 3! [[4, 1], [1, 3]]",
        "job.sti! 1 1 4/1 2 1/2 2 3! [[4, 1], [1, 3]]",
        "lower.mtx! 1,1,4/2,1,1/2,2,3! [[4, 0], [1, 3]]"
      })
  void bareTripletsLoadUnderTheNamesThatProgramsGiveThem(String name, String lines, String expected)
      throws IOException {
    assertThat(shown(MatrixFiles.read(Files.move(file(lines), folder.resolve(name)))))
        .isEqualTo(expected);
  }

  @Test
  void nodesAndDegreesOfFreedomAreNoIndices() throws IOException {
    Path file = Files.move(file("-1,1, -1,1, 4.0/7,1, -1,1, 1.0"), folder.resolve("Job_STIF1.mtx"));
    assertThatThrownBy(() -> MatrixFiles.read(file)).hasMessageContaining("FORMAT=COORDINATE");
  }

  private static String shown(CsrMatrix matrix) {
    return Arrays.deepToString(MatrixFilesTest.dense(matrix)).replace(".0", "");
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
        "group,load/a,1/b,-2.5/,3",
        "node,Total/1,1/2,-2.5/3,3",
        "%%MatrixMarket vector coordinate real general/3 3/3 3/1 1/2 -2.5",
        "%%MatrixMarket vector array real general/3/1/-2.5/3",
        "%%MatrixMarket vector array real general/3 1/1/-2.5/3",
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
        "b;/2.500;/4,5;! the point in '2.500' may mark thousands",
        "b;/1.200,5;! without a mark between the thousands",
        "force! found only 'force'",
        "# none! no numbers",
        "[1, 2]! JSON",
        "name,load/a,1/b,2/Total,3! line 4: 'Total' seems to label a total",
        "node,load/1,1/2,2/GRAND TOTAL:,3! 'GRAND TOTAL:'",
        ",b/0,1/1,2/All,3! 'All'",
        "a 1/b 2/Sum 3! 'Sum'",
        "name,load/a,1/East Total,1/b,2! line 3",
        "load,name/1,a/2,b/3,Total! line 4: 'Total'",
        "1/2/Total/3! 'Total'",
        "name,load/a,1/b,2/,3! line 4: ',3' has no label"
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
        "1 1 4.0/2 2 3.0/3 3 5.0! [[4, 0, 0], [0, 3, 0], [0, 0, 5]]! counted from 1",
        "i,j,x/1,1,4/2,2,3/3,3,5! [[4, 0, 0], [0, 3, 0], [0, 0, 5]]! counted from 1",
        "1 2 1/2 1 3/3 2 2/4 1 1! [[0, 1], [3, 0], [0, 2], [1, 0]]! counted from 1",
        // Dense, as pandas, R and MATLAB's writetable label it.
        "0,1/4.0,-1.0/1.0,3.0/! [[4, -1], [1, 3]]! dense",
        ",0,1/0,4.5,1.0/1,1.0,3.0! [[4.5, 1], [1, 3]]! dense",
        "\"V1\" \"V2\"/\"1\" 4 -1/\"2\" 1 3! [[4, -1], [1, 3]]! dense",
        ",a,b/a,4,-1/b,1,3! [[4, -1], [1, 3]]! dense",
        "Var1,Var2,Var3,Var4/1,0,0,2/0,1,0,0/0,0,1,0/0,0,0,1! [[1, 0, 0, 2], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]]! dense",
        "0,1,2,3/0.5,1.0,2.0,4.0! [[0.5, 1, 2, 4]]! dense",
        "source,target,weight/1,3,5.5/2,1,7! [[0, 0, 5.5], [7, 0, 0], [0, 0, 0]]! edge list",
        "# Undirected/0 1/1 0/2 1! [[0, 1, 0], [1, 0, 1], [0, 1, 0]]! edge list",
        "1 2 {'weight': 2}/2 3 {'weight': 3}/3 1 {}! [[0, 2, 0], [0, 0, 3], [1, 0, 0]]! row, column",
        "from,to/b,a/b,a! [[0, 2], [0, 0]]! names first come",
        "90000000001 7! [[0, 1], [0, 0]]! names first come",
        "4 -1 0/-1 4 -1/0 -1 4! [[4, -1, 0], [-1, 4, -1], [0, -1, 4]]! dense",
        "2 1 001/2 5/1 5! [[0, 5], [5, 0]]! ''",
        "p sp 2 1/a 1 2 5! [[0, 5], [0, 0]]! ''"
      })
  void aTableOrAGraphIsAMatrix(String lines, String expected, String reading) throws IOException {
    MatrixFile file = MatrixFiles.load(file(lines), 1, _ -> {});
    assertThat(shown(file.matrix())).isEqualTo(expected);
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
        "4 1 0/2 5 2/0 1 3! dense matrix, or three entries",
        "4.0e+00 1.0e+00 0.5e+00/2.0e+00 5.0e+00 2.0e+00/0.0e+00 1.0e+00 3.0e+00! or three entries",
        "4 1 0.5/2 5 2.5/1 1 3.5! or three entries",
        "V1,V2,V3/4,1,0/2,5,2/0,1,3! line 2: this may be a dense matrix",
        "4,1/1,3! dense matrix, or two edges",
        "LINK,A,B,a0/1,1,2,5/2,2,3,5/3,3,1,5/4,1,3,5! or a list of edges",
        "0,1,2/4,1,0/1,4,1/0,1,4! may be pandas' header",
        "0,1,2/4,-1,0/-1,4,-1/0,-1,4! may be pandas' header",
        ",a,b,Total/a,4,-1,3/b,-1,3,2/Total,3,2,5! 'Total' seems to label a total",
        "2 4 3/1 1 4/2 4 3/1 2 1! lost its banner",
        "4,5;-1 200,5;0/1;3;2/0,5;0;2! line 1: '-1 200,5' is not a number",
        "0.5,1,0,1/1,n:a,0,2/0,0,2,1/1,0,0,7! line 2: 'n:a' is not a number",
        "1 1 4/2 2 3/x 2 5/3 3 1! 'x' is no index",
        "row,col,value/3000000000,1,4! 3000000000 is outside",
        "row,col,value/2000000000,2000000000,4! memory"
      })
  void aDoubtfulMatrixIsRefused(String lines, String cause) {
    assertThatThrownBy(() -> MatrixFiles.read(file(lines)))
        .isInstanceOf(MatrixFormatException.class)
        .hasMessageContaining(cause);
  }
}
