module example {
  requires org.sparsetune.io;
}
