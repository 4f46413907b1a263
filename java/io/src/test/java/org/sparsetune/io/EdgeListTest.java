package org.sparsetune.io;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.sparsetune.CsrMatrix;
import org.sparsetune.io.EdgeListOptions.HashLines;
import org.sparsetune.io.EdgeListSummary.Column;
import org.sparsetune.io.GraphFile.HeaderRow;

/** In the tables, a slash ends a line and a tilde is a tab. */
class EdgeListTest {
  private static final EdgeListOptions DEFAULTS = EdgeListOptions.defaults();

  @TempDir Path folder;

  private GraphFile read(String lines, EdgeListOptions options) throws IOException {
    String text = lines.replace('/', '\n').replace('~', '\t');
    return GraphFile.read(Files.writeString(folder.resolve("g.txt"), text), options, 1, _ -> {});
  }

  private void assertEdges(String lines, EdgeListOptions options, String expected)
      throws IOException {
    assertThat(GraphFileTest.edges(read(lines, options)))
        .containsExactlyInAnyOrder(expected.split("; "));
  }

  private void assertRefused(String lines, String... words) {
    assertThatThrownBy(() -> read(lines, DEFAULTS))
        .isInstanceOf(MatrixFormatException.class)
        .hasMessageContainingAll(words);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '!',
      quoteCharacter = '`',
      value = {
        // Floats are the same vertices as whole numbers, but codes and versions are text.
        "source,target/0,1.0/1,2.0! 0>1; 1>2",
        "1.000000000000000000e+00 2.000000000000000000e+00/2 1e+05! 1>2; 2>100000",
        "from;to/1;2,0/2;3,0! 1>2; 2>3",
        "0,1.000/1,2.000! 0>1; 1>2",
        "from;to/3;3.000/3.000;12! 3>3000; 3000>12",
        "from;to/3;3 000/3 000;12! 3>3000; 3000>12",
        "１,2/2,1! 1>2; 2>1",
        "007,7/7,1e5! 007>7; 7>1e5",
        "from,to/1,1.0/1.0,1.1/1.1,1.10! 1>1.0; 1.0>1.1; 1.1>1.10",
        // Labels pick the columns.
        "caller,callee,start,end/a,b,10,20/b,c,30,40! a>b; b>c",
        "start,end,Sender ID,Receiver ID/10,20,a,b/30,40,b,c! a>b; b>c",
        "head relation tail/a likes b/b knows c! a>b; b>c",
        "from,to,src_city,dst_city/a,b,x,y/b,c,y,z! a>b; b>c",
        "# edges from to/1 2 7/2 3 8! 1>2; 2>3",
        "tail,head/a,b/b,c! a>b; b>c",
        "protein1 protein2 score/a b 900/b c 150! a>b; b>c",
        "Gene_B~Gene_A/b~a/c~b! a>b; b>c",
        "src_port,dst_port,src_ip,dst_ip/1,2,a,b/3,4,b,c! a>b; b>c",
        "flight,airline,from,to/1,x,a,b/2,y,b,c! a>b; b>c",
        "name,road,start_node,end_node/x,y,1,2/z,y,2,3! 1>2; 2>3",
        "id,source,target,start,end/9,a,b,2001,2002/8,b,c,2003,2004! a>b; b>c",
        "start,end/2001,2002/2002,2003! 2001>2002; 2002>2003",
        "who,friend,minutes/a,b,3/b,c,4! a>b; b>c",
        "id,parent,weight/1,2,5/2,3,5! 1>2; 2>3",
        "# time dst src/7 2 1/8 3 2! 1>2; 2>3",
        "#node1~node2/a~b/b~c! a>b; b>c",
        "from,to/a,b/from,to/b,c! a>b; b>c",
        // A first row like the others is an edge.
        "node1,node2/node2,node3! node1>node2; node2>node3",
        "src1,dst1/src2,dst1! src1>dst1; src2>dst1",
        "u1 u2/u3 u4! u1>u2; u3>u4",
        "a,b,1/c,d,2! a>b; c>d",
        "0,1/1,2! 0>1; 1>2",
        "0 1/2 3! 0>1; 2>3",
        "source,target/source,a/source,target! source>a; source>target",
        // Names may start with # or %.
        "source~target/#java~#jvm/#jvm~gc/# note/gc~#java! #java>#jvm; #jvm>gc; gc>#java",
        "source,target/\"#1 Fan\",\"Bob\"/#2 Fan,Bob/%x,Bob! #1 Fan>Bob; #2 Fan>Bob; %x>Bob",
        "`#java #jvm/#jvm #gc`! #java>#jvm; #jvm>#gc",
        "`#my graph/a b/b c`! a>b; b>c",
        "from,to/a,b/#checked, mostly/b,c! a>b; b>c",
        "1,2 # first/2,3! 1>2; 2>3",
        "1 2/#2 9/2 3 # last! 1>2; 2>3",
        "\"# Directed, by hand\",/1,2/2,3! 1>2; 2>3",
        // Row numbers are no vertices.
        "\"from\" \"to\"/\"1\" \"New York\" \"b\"/\"2\" \"b\" \"c\"! New York>b; b>c",
        "\"x\" \"y\"/\"7\" 1 2/\"3\" 2 3! 1>2; 2>3",
        "from~to~weight/1~10~20~0.5/2~20~30~0.7! 10>20; 20>30",
        "from to/1 1 2/2 2 3! 1>2; 2>3",
        "from to/r1 a b/r2 b c! a>b; b>c",
        "from to/1 a b/2 b c! a>b; b>c",
        ",source,target/0,1,2/1,2,3! 1>2; 2>3",
        ",who,friend/0,a,b/1,b,c! a>b; b>c",
        ",0,1/0,5,6/1,6,7/2,7,8! 5>6; 6>7; 7>8",
        "#,u,v/1,1,2/2,2,3! 1>2; 2>3",
        "Unnamed: 0,x,y/0,1,2/1,2,3! 1>2; 2>3",
        // Further columns are ignored.
        "source,target/a,b,5/b,c,7! a>b; b>c",
        "source,target/1,2,0.5/2,3,0.7! 1>2; 2>3",
        "a b friend/b c enemy! a>b; b>c",
        "10.0.0.1,web,80/10.0.0.2,db,80! 10.0.0.1>web; 10.0.0.2>db",
        "1 101 5/2 102 1! 1>101; 2>102",
        "1 2~0,5/2 3~0,7! 1>2; 2>3",
        "1,~2/2,~3! 1>2; 2>3",
        "from,to,note/a,b,\"two/# lines\"/\"b\",c,! a>b; b>c",
        "from,to/NA,ZA/ZA,BW! NA>ZA; ZA>BW",
        // Each column of KONECT's bipartite files numbers its own side.
        "% bip unweighted/1 1/1 2/2 2! left 1>right 1; left 1>right 2; left 2>right 2",
        "Source,Target,Type/a,b,Undirected/b,c,Directed! a>b; b>a; b>c",
        "i j/j k! i>j; j>k",
        // METIS lists each edge at both ends, and one listing is kept.
        "4 4/2 4/1 3/2 4/1 3! 2>1; 3>2; 4>1; 4>3",
        "% a path/4 2//3/% its middle/2 4/3! 3>2; 4>3",
        "3 3 001/2 5 3 1/1 5 3 2/1 1 2 2! 2>1; 3>1; 3>2",
        "3 3 10/7 2 3/8 1 3/9 1 2! 2>1; 3>1; 3>2",
        "3 1 111 2/1 7 7 2 9/1 7 7 1 9/1 7 7! 2>1",
        "p sp 3 2/a 1 2 5/a 2 3 5! 1>2; 2>3",
        "c roads, \"old\" ones/c/p edge 3 2/n 1 7/e 1 2/e 2 3! 1>2; 2>3",
        "p tw 3 2/1 2/2 3! 1>2; 2>3",
        "c d/c e! c>d; c>e"
      })
  void readsWhatIsUnambiguous(String lines, String expected) throws IOException {
    assertEdges(lines, DEFAULTS, expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '!',
      value = {
        "person,friend,start,end/a,b,10,20/b,c,30,40! may be times! person! FRIEND",
        "who,firm,from,to/a,b,2001-03-04,2002-01-01/b,c,2003-01-01,2004-01-01! may be times! 1! 2",
        "who,firm,from,to/a,b,3,7/b,c,1,9! may be times! who! firm",
        "head,tail/a,b/b,c! either way! head! tail",
        "src_city,dst_city,src_ip,dst_ip/x,y,a,b/y,z,b,c! more than one pair! src_ip! dst_ip",
        "date,who,friend/2020-01-01,a,b/2020-01-02,b,c! column 1 (date)! who! friend",
        "a likes b/b knows c! .sif! 1! 3",
        "a -> b/b -> c! relations! 1! 3",
        "0,a,b/1,b,c! may number! 2! 3",
        "e a b/e b c! or tag the rows! 2! 3",
        "x,y,src_city,dst_city/a,b,p,q/b,c,q,r! the ends may be! x! y",
        "x,a,b/y,b,c! also holds names! 2! 3",
        "0.5 a b/0.7 b c! also holds names! 2! 3"
      })
  void asksForTheColumnsAndThenReadsThem(String lines, String doubt, String source, String target)
      throws IOException {
    assertRefused(lines, doubt, "--source and --target");
    assertEdges(lines, DEFAULTS.columns(source, target), "a>b; b>c");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "LINK,A,B,a0/1,1,2,0.5/2,1,3,0.7/3,2,3,0.1",
        "pipe,up,down/3,1,2/1,1,3/2,2,3",
        "1 1 2/2 1 3/3 2 3",
        "L1,1,2/L2,1,3/L3,2,3"
      })
  void aColumnThatNumbersTheRowsIsNotSilentlyAnEnd(String lines) throws IOException {
    assertRefused(lines, "may number", "--source and --target");
    assertEdges(lines, DEFAULTS.columns("2", "3"), "1>2; 1>3; 2>3");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '!',
      value = {
        "0,1/5,6/6,7! 5>6; 6>7! 0>1",
        "0 1/a b/b c! a>b; b>c! 0>1",
        "0,1,2/1,3,0.5/3,4,1.0! 1>3; 3>4! 0>1",
        "who friend/a b/b c! a>b; b>c! who>friend",
        "who,friend/a,b/c,d! a>b; c>d! who>friend",
        "4 3/1 2/2 3/3 4! 1>2; 2>3; 3>4! 4>3",
        "3 3 2/1 2 7/2 3 7! 1>2; 2>3! 3>3"
      })
  void asksAboutTheFirstRowAndThenReadsIt(String lines, String below, String first)
      throws IOException {
    assertRefused(lines, "line 1", "--header present");
    assertEdges(lines, DEFAULTS.header(HeaderRow.PRESENT), below);
    assertEdges(lines, DEFAULTS.header(HeaderRow.ABSENT), below + "; " + first);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '!',
      value = {
        "a b/#x b/b c! #x>b",
        "#x~b/a~b/b~c! #x>b",
        "from~to/a~b/#a~c/b~c! #a>c",
        "from, to/a, b/#x, y/b, c! #x>y"
      })
  void asksAboutAHashLineAndThenReadsIt(String lines, String edge) throws IOException {
    assertRefused(lines, "--hash-lines");
    assertEdges(lines, DEFAULTS.hashLines(HashLines.COMMENTS), "a>b; b>c");
    assertEdges(lines, DEFAULTS.hashLines(HashLines.EDGES), "a>b; b>c; " + edge);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '!',
      quoteCharacter = '`',
      value = {
        "4 4/2 4/1 3/2 4/1 2! no valid METIS file",
        "3 2/2/1 3/1! name it .graph",
        "p sp 3 3/a 1 2 5/a 2 3 5! announces 3 edges, but the file has 2",
        "p sp 3 1/a 1 4 5! line 2: vertex '4' is outside 1..3",
        "p sp 3 1/e 1 2! line 2: expected a DIMACS edge",
        "p cnf 3 1/1 2 0! DIMACS problem 'cnf' is not read",
        "p sp 2000000000 1/a 1 2 3! memory",
        "0 1 0/1 0 1/0 1 0! adjacency table",
        "0.0,2.5,0.0/2.5,0.0,1.0/0.0,1.0,0.0! adjacency table",
        "name,x,y,z/a,0,1,0/b,1,0,1! adjacency table",
        "a,b,c/0,1,0/1,0,1/0,1,0! adjacency table",
        "a 0 1 0/b 1 0 1/c 0 1 0! adjacency table",
        ",a,b/a,3,1/b,1,4! adjacency table",
        ",0,1,2/0,0,1,0/1,1,0,1/2,0,1,0! adjacency table",
        "\"a\" \"b\" \"c\"/\"a\" 0 1 0/\"b\" 1 0 1/\"c\" 0 1 0! adjacency table",
        "+1 1:0.5 3:1/-1 2:1 3:1! libsvm",
        "1 3:1/0 2:1! libsvm",
        "a pp b/a pp c! Cytoscape .sif",
        "a~binds~b/a~binds~c! Cytoscape .sif",
        "1 -> 2/2 -> 3! relations",
        "*Vertices 2/*Edges/1 2! Pajek",
        "digraph g {/a -> b/}! Graphviz",
        "graph [/node [! GML",
        "(1, 2)/(2, 3)! Python",
        "[[1,2],[2,3]]! JSON",
        "1: 2 3/2: 1 3! adjacency list",
        "from,to/1,2,5/2,3,7! one more cell than the header",
        "Report,2024/source,target/1,2! line 2: 'source,target' seems to be the header",
        "source,target/1,2/2,NaN! line 3: expected the two ends",
        "source,target/a,b/Smith, J,b! line 3: this row has 3 columns",
        "#NAME?~2/2~3! line 1: expected the two ends",
        "from,to/-,-/1,2! line 2: expected the two ends",
        "a 1 2 5/a 2 3 5! tag the rows",
        ",b,c! no edges",
        "Source,Target,Type/a,b,Undirect/b,c,Undirected! line 2: the column Type",
        "from,to/1,2/2,3/Total,2! line 4: 'Total'",
        "1,2/#2,9/2,3! --hash-lines"
      })
  void refusesByName(String lines, String cause) {
    assertRefused(lines, cause);
  }

  private static String lines(int count, IntFunction<String> line) {
    return IntStream.range(0, count).mapToObj(line).collect(Collectors.joining("/"));
  }

  @Test
  void judgesFilesThatAreLongerThanThePreview() throws IOException {
    int n = 1500;
    String cycle =
        n + " " + n + "/" + lines(n, v -> ((v + 1) % n + 1) + " " + ((v + n - 1) % n + 1));
    assertThat(read(cycle, DEFAULTS).directionReason()).contains("METIS");
    assertRefused(lines(n, v -> "0 ".repeat(v) + "1" + " 0".repeat(n - 1 - v)), "adjacency table");
    String path = lines(n, v -> v + "x," + (v + 1) + "x");
    assertRefused("ann,bob/" + path, "may be a header");
    assertThat(read("ann,bob/" + path + "/bob,0x", DEFAULTS).matrix().nonzeros()).isEqualTo(n + 2);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '!',
      value = {
        "Source,Target,Type/a,b,Undirected/b,c,undirected! true! column Type",
        "Source,Target,Type/a,b,Directed! false! column Type",
        "Source,Target,Type/a,b,friend! false! does not declare",
        "% bip unweighted/1 1! true! % bip",
        "% asym unweighted/1 2! false! % asym"
      })
  void saysWhyAGraphHasItsDirection(String lines, boolean undirected, String reason)
      throws IOException {
    GraphFile graph = read(lines, DEFAULTS);
    assertThat(graph.undirected()).isEqualTo(undirected);
    assertThat(graph.edgeList())
        .extracting(EdgeListSummary::directionReason)
        .asString()
        .contains(reason);
  }

  @Test
  void summarisesWhatItUsedAndWhatItSkipped() throws IOException {
    assertThat(read("# a//to,from,Weight,year/1,2,3,2020/,,/# b/2,3,4,2021//", DEFAULTS).edgeList())
        .isEqualTo(
            new EdgeListSummary(
                new Column(2, "from"),
                new Column(1, "to"),
                "the file does not declare a direction",
                null,
                List.of(new Column(3, "Weight")),
                1,
                2,
                3));
    for (String lines : List.of("1 2 0.5", "1 2 {'weight': 2}")) {
      assertThat(read(lines, DEFAULTS).edgeList())
          .extracting(EdgeListSummary::ignoredWeights)
          .isEqualTo(List.of(new Column(3, null)));
    }
  }

  @Test
  void columnsMustExistAndDiffer() throws IOException {
    assertEdges("0,1/5,6/6,7", DEFAULTS.columns("1", "0"), "6>5; 7>6");
    assertThatThrownBy(() -> read("a,b/1,2", DEFAULTS.columns("a", "c")))
        .hasMessageContaining("no column 'c' in 'a,b'");
    assertThatThrownBy(() -> read("1,2", DEFAULTS.columns("1", "3")))
        .hasMessageContaining("1 to 2");
    assertThatThrownBy(() -> read("a,b/1,2", DEFAULTS.columns("a", "1")))
        .hasMessageContaining("both");
  }

  @Test
  void refusesSifByItsNameAndTextThatIsNotUtf8() throws IOException {
    Path sif = Files.writeString(folder.resolve("net.SIF"), "a binds b\n");
    assertThatThrownBy(() -> GraphFile.read(sif, DEFAULTS, 1, _ -> {}))
        .hasMessageContaining(".sif");
    Path latin = Files.writeString(folder.resolve("latin.csv"), "a,b\nb,Zoë\n", ISO_8859_1);
    assertThatThrownBy(() -> GraphFile.read(latin, DEFAULTS, 1, _ -> {}))
        .hasMessageContaining("line 2: the file is not UTF-8");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '!',
      quoteCharacter = '`',
      value = {
        "from,to,year,km/a,b,2001,2.5/b,c,2002,4/a,b,2003,2.5/a,b,2003,9",
        "from;to;id;Weight/a;b;1;9/a;b;2;2,5/b;c;3;4/a;b;4;2,5/c;c;5;0",
        "a b {'weight': 2.5}/b c {'hue': 1, 'weight': 4}/a b {'weight': 2.5}",
        "% asym/a b 2.5 7/b c 4 8/a b 2.5 9"
      })
  void keepsTheLeastWeightOfEachEdgeAndCountsItsListings(String lines) throws IOException {
    GraphFile graph = read(lines, DEFAULTS.weighted(true));
    CsrMatrix weights = graph.weights().orElseThrow();
    int a = graph.indexOf("a");
    int b = graph.indexOf("b");
    assertThat(weights.get(a, b)).isEqualTo(2.5);
    assertThat(weights.get(b, graph.indexOf("c"))).isEqualTo(4);
    assertThat(graph.matrix().get(a, b)).isEqualTo(2);
    assertThat(read(lines, DEFAULTS).weights()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '!',
      value = {
        "from,to/a,b! no column seems to hold weights",
        "from,to,cost,length/a,b,1,2! name their column with --weight",
        "from,to,w/a,b,1/b,c,0! line 3: the weight '0' is no length",
        "from,to,w/a,b,1/b,c,! line 3: a number is missing",
        "from~to~w/a~b~1,5! decimals need a point"
      })
  void refusesWeightsThatAreNoLengths(String lines, String cause) {
    assertThatThrownBy(() -> read(lines, DEFAULTS.weighted(true)))
        .isInstanceOf(MatrixFormatException.class)
        .hasMessageContaining(cause);
  }

  @Test
  void findsAVertexByAnySpellingOfItsName() throws IOException {
    GraphFile list = read("from,to,a,b/7,New York,1,2/New York,2.0,3,4", DEFAULTS.weight("b"));
    assertThat(Stream.of("7", " New York", "2", "2.0").map(list::indexOf))
        .containsExactly(0, 1, 2, 2);
    assertThat(list.weights().orElseThrow().get(1, 2)).isEqualTo(4);
    GraphFile numbered = read("p sp 3 1/a 1 2 5", DEFAULTS);
    assertThat(numbered.indexOf("3")).isEqualTo(2);
    for (String name : List.of("", "0", "4", "Paris")) {
      assertThatThrownBy(() -> list.indexOf(name)).hasMessageContaining("no vertex");
      assertThatThrownBy(() -> numbered.indexOf(name)).hasMessageContaining("no vertex");
    }
  }
}
