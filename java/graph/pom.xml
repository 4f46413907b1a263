<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.sparsetune</groupId>
    <artifactId>sparsetune-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>sparsetune-graph</artifactId>
  <name>sparsetune-graph</name>
  <description>Betweenness centrality, SSCA#2 and HPCC RandomAccess</description>

  <dependencies>
    <dependency>
      <groupId>org.sparsetune</groupId>
      <artifactId>sparsetune</artifactId>
    </dependency>
    <dependency>
      <groupId>org.jgrapht</groupId>
      <artifactId>jgrapht-core</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
