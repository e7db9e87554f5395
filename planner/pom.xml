<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>symq</groupId>
    <artifactId>symq-parent</artifactId>
    <version>2.0.0</version>
  </parent>
  <artifactId>symq-planner</artifactId>
  <description>Every decision, with no I/O and no clock.</description>

  <dependencies>
    <dependency>
      <groupId>symq</groupId>
      <artifactId>symq-model</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>symq</groupId>
      <artifactId>symq-calendar-policies</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <!-- Brings jmh-core. Only bench/planning runs the generator. -->
      <groupId>org.openjdk.jmh</groupId>
      <artifactId>jmh-generator-annprocess</artifactId>
      <version>1.37</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
