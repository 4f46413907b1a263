module example {
  requires org.sparsetune.graph;
  requires org.sparsetune.io;
  requires org.sparsetune.layout;
}
