<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>symq</groupId>
    <artifactId>symq-parent</artifactId>
    <version>2.0.0</version>
  </parent>
  <artifactId>symq-qsub-cli</artifactId>
  <description>The users' commands, script directives and output formats.</description>

  <dependencies>
    <dependency>
      <groupId>symq</groupId>
      <artifactId>symq-spool</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>symq</groupId>
      <artifactId>symq-runfile-parser</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>symq</groupId>
      <artifactId>symq-planner</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
    <dependency>
      <groupId>tools.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
    </dependency>
    <dependency>
      <groupId>symq</groupId>
      <artifactId>symq-accounting</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
