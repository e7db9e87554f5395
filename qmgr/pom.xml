<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>symq</groupId>
    <artifactId>symq-parent</artifactId>
    <version>1.0.0</version>
  </parent>
  <artifactId>symq-qmgr</artifactId>
  <description>The manager loop, the site file and the operator's console.</description>

  <dependencies>
    <dependency>
      <groupId>symq</groupId>
      <artifactId>symq-spool</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>symq</groupId>
      <artifactId>symq-planner</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.tomlj</groupId>
      <artifactId>tomlj</artifactId>
    </dependency>
    <dependency>
      <groupId>symq</groupId>
      <artifactId>symq-qsub-cli</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.jline</groupId>
      <artifactId>jline</artifactId>
      <version>3.30.17</version>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli-shell-jline3</artifactId>
      <version>4.7.7</version>
    </dependency>
  </dependencies>
</project>
