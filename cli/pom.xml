<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>pumphouse</groupId>
    <artifactId>pumphouse-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>pumphouse-cli</artifactId>
  <description>The pumphouse command</description>

  <dependencies>
    <dependency>
      <groupId>pumphouse</groupId>
      <artifactId>pumphouse-api</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
    <dependency>
      <groupId>org.jline</groupId>
      <artifactId>jline-reader</artifactId>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <resource>
        <directory>src/main/resources</directory>
      </resource>
      <resource>
        <directory>src/main/filtered</directory>
        <filtering>true</filtering>
      </resource>
    </resources>
  </build>

  <profiles>
    <!-- Gathers the program and its libraries in ${launcher.folder}, for ./pumphouse. -->
    <profile>
      <id>launcher</id>
      <properties>
        <!-- Libraries that only serve needs. They are kept apart, since each jar on the class path delays every start. -->
        <server.groups>io.netty,io.vertx,io.micrometer,io.prometheus,org.hdrhistogram,org.rocksdb</server.groups>
      </properties>
      <build>
        <plugins>
          <!-- Janino's jars are signed. Java checks a signed class at every start, and will not archive it. -->
          <plugin>
            <artifactId>maven-shade-plugin</artifactId>
            <version>3.6.2</version>
            <executions>
              <execution>
                <goals>
                  <goal>shade</goal>
                </goals>
                <configuration>
                  <outputFile>${launcher.folder}/pumphouse-cli.jar</outputFile>
                  <artifactSet>
                    <includes>org.codehaus.janino:*</includes>
                  </artifactSet>
                  <filters>
                    <filter>
                      <artifact>org.codehaus.janino:*</artifact>
                      <excludes>META-INF/**</excludes>
                    </filter>
                  </filters>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-dependency-plugin</artifactId>
            <executions>
              <execution>
                <phase>package</phase>
                <goals>
                  <goal>copy-dependencies</goal>
                </goals>
                <configuration>
                  <includeScope>runtime</includeScope>
                  <excludeGroupIds>org.codehaus.janino,${server.groups}</excludeGroupIds>
                  <outputDirectory>${launcher.folder}</outputDirectory>
                </configuration>
              </execution>
              <execution>
                <id>server</id>
                <phase>package</phase>
                <goals>
                  <goal>copy-dependencies</goal>
                </goals>
                <configuration>
                  <includeScope>runtime</includeScope>
                  <includeGroupIds>${server.groups}</includeGroupIds>
                  <outputDirectory>${launcher.folder}/server</outputDirectory>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
