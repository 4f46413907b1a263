<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.sparsetune</groupId>
    <artifactId>sparsetune-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>sparsetune-bom</artifactId>
  <packaging>pom</packaging>
  <name>sparsetune-bom</name>
  <description>One version for all of sparsetune's libraries</description>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>org.sparsetune</groupId>
        <artifactId>sparsetune</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>org.sparsetune</groupId>
        <artifactId>sparsetune-io</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>org.sparsetune</groupId>
        <artifactId>sparsetune-graph</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>org.sparsetune</groupId>
        <artifactId>sparsetune-layout</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>org.sparsetune</groupId>
        <artifactId>sparsetune-spark</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>org.sparsetune</groupId>
        <artifactId>sparsetune-adapters</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <plugins>
      <plugin>
        <!-- Drops the parent, whose versions of other libraries must not reach users. -->
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>flatten-maven-plugin</artifactId>
        <configuration>
          <pomElements>
            <dependencyManagement>interpolate</dependencyManagement>
            <dependencies>remove</dependencies>
          </pomElements>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
