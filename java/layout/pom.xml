<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.sparsetune</groupId>
    <artifactId>sparsetune-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>sparsetune-layout</artifactId>
  <name>sparsetune-layout</name>
  <description>Data layouts that place array elements in the bank of the thread that uses them</description>

  <dependencies>
    <dependency>
      <groupId>org.sparsetune</groupId>
      <artifactId>sparsetune</artifactId>
    </dependency>
    <dependency>
      <groupId>org.ojalgo</groupId>
      <artifactId>ojalgo</artifactId>
    </dependency>
    <dependency>
      <groupId>org.sparsetune</groupId>
      <artifactId>sparsetune-io</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
