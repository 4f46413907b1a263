<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.sparsetune</groupId>
    <artifactId>sparsetune-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>sparsetune-examples</artifactId>
  <name>sparsetune-examples</name>
  <description>Whole jobs to read and to run</description>

  <dependencies>
    <dependency>
      <groupId>org.sparsetune</groupId>
      <artifactId>sparsetune-io</artifactId>
    </dependency>
    <!-- For the manual's code, which the tests compile. -->
    <dependency>
      <groupId>org.sparsetune</groupId>
      <artifactId>sparsetune-graph</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.sparsetune</groupId>
      <artifactId>sparsetune-layout</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
