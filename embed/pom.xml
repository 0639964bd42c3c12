<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>pumphouse</groupId>
    <artifactId>pumphouse-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>pumphouse-embed</artifactId>
  <description>The Java API: run an application inside a program, or test one</description>

  <dependencies>
    <dependency>
      <groupId>pumphouse</groupId>
      <artifactId>pumphouse-runtime</artifactId>
      <version>${project.version}</version>
      <!-- Only a server needs these. They are large, but for the last, which would silence the program's own logs. -->
      <exclusions>
        <exclusion>
          <groupId>pumphouse</groupId>
          <artifactId>pumphouse-log</artifactId>
        </exclusion>
        <exclusion>
          <groupId>pumphouse</groupId>
          <artifactId>pumphouse-store</artifactId>
        </exclusion>
        <exclusion>
          <groupId>org.duckdb</groupId>
          <artifactId>duckdb_jdbc</artifactId>
        </exclusion>
        <exclusion>
          <groupId>org.slf4j</groupId>
          <artifactId>slf4j-nop</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>
</project>
